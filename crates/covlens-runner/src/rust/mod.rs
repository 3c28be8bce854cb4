//! Rust. The binary is Cargo's wrapper for rustc, and compiles each of the project's crates from a
//! shadow of its folder that has the instrumented sources.

mod aftermath;
mod cargo;
mod code;
mod command;
mod compiler;
mod detect;
mod doctests;
mod label;
mod lane;
mod mirror;
mod mutation;
mod plan;
mod runtime;
mod selection;
mod workflow;

use std::path::Path;
use std::{env, process};

use anyhow::{Context, Result};
use covlens_model::{ProjectPath, Suite, Test};

use crate::launch::Launch;
use crate::trials::{Venue, WarmStage};
use crate::workflow::{Checkout, Step};
use crate::{Mirror, NewTest, Observed, ProbedFile, ProjectTree, Toolchain};

const NAME: &str = "rust";

pub(crate) struct Rust;

impl Toolchain for Rust {
    fn name(&self) -> &'static str {
        NAME
    }

    fn detect(&self, tree: &ProjectTree) -> Result<Vec<Suite>> {
        Ok(detect::suites(tree))
    }

    fn prepare(&self, launch: &mut Launch) -> Result<()> {
        command::prepare(launch).context("cannot prepare the build for Rust")
    }

    fn review(&self, launch: &Launch, status: u8, observed: &mut Observed) {
        aftermath::review(launch.job, status, observed);
    }

    fn unserved_edit(&self, launch: &Launch, observed: &Observed) -> Option<String> {
        aftermath::unserved_edit(launch.job, observed)
    }

    fn instrument_mirror(&self, mirror: &Mirror) -> Result<()> {
        mirror::instrument(mirror).context("cannot instrument the mirror's Rust sources")
    }

    fn workflow_steps(&self, checkout: &Checkout) -> Result<Vec<Step>> {
        Ok(workflow::steps(checkout))
    }

    fn is_setting(&self, path: &ProjectPath) -> bool {
        selection::is_setting(path)
    }

    fn keeps_up_to_date(&self, path: &ProjectPath) -> bool {
        path.file_name() == "Cargo.lock"
    }

    fn new_test_id(&self, test: &NewTest) -> String {
        selection::new_test_id(test)
    }

    fn arguments(&self, _suite: &Suite, tests: &[&Test], left_out: &[&Test]) -> Vec<String> {
        selection::arguments(tests, left_out)
    }

    fn advice(&self, runtime_started: bool) -> &'static str {
        if runtime_started {
            "Rust ran, but reached none of the project's sources. Check that the command builds \
             this checkout"
        } else {
            "No Rust program took up the runtime. It has to be built under covlens, by Rust 1.82 \
             or later. After `cargo build`, record the program with `covlens run -- ./PROGRAM`"
        }
    }

    fn warm_stage<'a>(
        &self,
        venue: Venue<'a>,
        files: &'a [ProbedFile],
    ) -> Result<Option<Box<dyn WarmStage + 'a>>> {
        Ok(mutation::Stage::new(venue, files)?.map(|it| Box::new(it) as _))
    }

    fn build_error(&self, observed: &Observed, _output: &str) -> Option<String> {
        let mut gaps = observed.gaps.iter();
        gaps.find_map(|gap| Some(gap.split_once(compiler::FAILED_TO_BUILD)?.1.to_owned()))
    }

    fn act_as_shim(&self) {
        let mut words = env::args_os();
        let path = words.next().unwrap_or_default();
        let name = Path::new(&path).file_name().and_then(|it| it.to_str());
        let result = match name.unwrap_or_default() {
            lane::WRAPPER => compiler::wrap(words.collect()),
            lane::MEMBER_WRAPPER => compiler::wrap([path].into_iter().chain(words).collect()),
            lane::RUSTDOC => doctests::wrap(words.collect()),
            lane::DOCTEST_KEEPER => doctests::keep(words.collect()),
            name @ ("cargo" | "rustc") => command::stand_in(name, words.collect()),
            _ => return,
        };
        process::exit(result.unwrap_or_else(|error| {
            eprintln!("error: covlens: {error:#}");
            126
        }));
    }
}

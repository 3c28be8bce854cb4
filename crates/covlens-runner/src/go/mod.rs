//! Go. `GOFLAGS` gives the go command an overlay with the instrumented sources and the runtime, and
//! a wrapper for the tools that it runs.

mod aftermath;
mod command;
mod cover;
mod detect;
mod flags;
mod installation;
mod live;
mod mirror;
mod modules;
mod mutation;
mod overlay;
mod plan;
mod runtime;
mod selection;
mod sources;
mod tools;
mod workflow;

pub use modules::module_path;

use anyhow::{Context, Result};
use covlens_model::{ProjectPath, Suite, Test};

pub use selection::import_path;

use crate::launch::Launch;
use crate::trials::{Venue, WarmStage};
use crate::workflow::{Checkout, Step};
use crate::{Mirror, NewTest, Observed, ProbedFile, ProjectTree, Toolchain};

const NAME: &str = "go";

pub(crate) struct Go;

impl Toolchain for Go {
    fn name(&self) -> &'static str {
        NAME
    }

    fn detect(&self, tree: &ProjectTree) -> Result<Vec<Suite>> {
        Ok(detect::suites(tree))
    }

    fn prepare(&self, launch: &mut Launch) -> Result<()> {
        command::prepare(launch).context("cannot prepare the overlay for Go")
    }

    fn review(&self, launch: &Launch, status: u8, observed: &mut Observed) {
        aftermath::review(launch, status, observed);
    }

    fn instrument_mirror(&self, mirror: &Mirror) -> Result<()> {
        mirror::instrument(mirror).context("cannot instrument the mirror's Go sources")
    }

    fn has_agent(&self) -> bool {
        true
    }

    fn workflow_steps(&self, checkout: &Checkout) -> Result<Vec<Step>> {
        Ok(workflow::steps(checkout))
    }

    fn is_setting(&self, path: &ProjectPath) -> bool {
        selection::is_setting(path)
    }

    fn subtest_separator(&self) -> Option<&'static str> {
        Some("/")
    }

    fn new_test_id(&self, test: &NewTest) -> String {
        selection::new_test_id(test)
    }

    fn arguments(&self, suite: &Suite, tests: &[&Test], left_out: &[&Test]) -> Vec<String> {
        selection::arguments(suite, tests, left_out)
    }

    fn advice(&self, runtime_started: bool) -> &'static str {
        if runtime_started {
            "Go ran, but reached none of the project's sources. Check that the command builds this \
             checkout. After `go build`, record the program with `covlens run -- ./PROGRAM`"
        } else {
            "No Go program took up the runtime. It has to be built under covlens, by Go 1.21 or \
             later on PATH, with no -overlay on the command line. After `go build`, record the \
             program with `covlens run -- ./PROGRAM`"
        }
    }

    fn warm_stage<'a>(
        &self,
        venue: Venue<'a>,
        files: &'a [ProbedFile],
    ) -> Result<Option<Box<dyn WarmStage + 'a>>> {
        Ok(mutation::Stage::new(venue, files)?.map(|it| Box::new(it) as _))
    }

    fn build_error(&self, observed: &Observed, output: &str) -> Option<String> {
        tools::build_error(observed, output)
    }

    fn act_as_shim(&self) {
        mutation::programs::act_as_shim();
        command::act_as_shim();
        tools::act_as_shim();
    }
}

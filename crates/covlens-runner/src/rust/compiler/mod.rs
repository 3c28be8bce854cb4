//! The wrapper for rustc.

mod blame;
mod dependencies;
mod inclusions;
pub mod invocation;
mod output;
mod products;
mod shadow;
mod unit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::cargo::is_named;
use super::lane;
use super::plan::Plan;
use crate::protocol::BUILDING_FILE;
use invocation::Invocation;
use unit::Unit;

/// In a gap, between the crate and the compiler's complaint.
pub const FAILED_TO_BUILD: &str = " failed to build in rustc: ";

/// `words` start with the compiler, or with the wrapper that marks a member of the workspace.
pub fn wrap(mut words: Vec<OsString>) -> Result<i32> {
    let is_member = words
        .first()
        .is_some_and(|it| is_named(it, lane::MEMBER_WRAPPER));
    words.drain(..usize::from(is_member));
    let (program, arguments) = words.split_first().context("no compiler was named")?;
    let invocation = Invocation {
        program: program.clone(),
        arguments: arguments.to_vec(),
    };
    let plan = Plan::read();
    if let Some(plan) = &plan {
        fs::write(plan.run_folder.join(BUILDING_FILE), "")?;
        if let Some((start, package)) = own_crate(plan, &invocation, is_member) {
            return Unit::new(plan, &invocation, start, &package, is_member)?.compile();
        }
    }
    words.splice(..0, plan.and_then(|it| it.wrapper));
    Err(covlens_system::exec(Command::new(&words[0]).args(&words[1..])).into())
}

/// The first file and the package's folder, if this builds a crate of the project in order to run it.
fn own_crate(plan: &Plan, invocation: &Invocation, is_member: bool) -> Option<(PathBuf, PathBuf)> {
    let is_build = invocation.emits("link")
        && invocation.values("--print").is_empty()
        && !is_named(&invocation.program, "clippy-driver");
    let source = env::current_dir()
        .ok()?
        .join(invocation.source().filter(|_| is_build)?);
    let start = source
        .parent()?
        .canonicalize()
        .ok()?
        .join(source.file_name()?);
    let is_by_cargo = invocation.emits("dep-info");
    let package = env::var_os("CARGO_MANIFEST_DIR").filter(|_| is_by_cargo);
    let package = package.map_or(start.parent()?.to_owned(), PathBuf::from);
    let package = package.canonicalize().ok()?;
    let has_sources = |folder: &Path| {
        plan.files
            .iter()
            .any(|it| it.path.under(&plan.root).starts_with(folder))
    };
    let is_own = start.starts_with(&plan.root)
        && !start.starts_with(&plan.lane.folder)
        && (is_member || invocation.value("--cap-lints").is_none() || has_sources(&package));
    is_own.then_some((start, package))
}

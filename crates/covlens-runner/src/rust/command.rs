//! Gets the wrappers to Cargo, also where a script calls that.

use std::ffi::OsString;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use super::aftermath::{STOPS_AT_FAILURE, TESTING};
use super::cargo::{self, Arguments, is_named};
use super::lane::{self, Lane};
use super::plan::{PLAN_VARIABLE, Plan};
use super::{NAME, compiler, runtime};
use crate::launch::{Content, Launch, with_first};
use crate::protocol::is_within_test;
use crate::{runtime_files, shims};

/// Each has a whole build on disk, and one build keeps many cores busy.
const MAX_LANES_FOR_EDITS: usize = 2;

pub fn prepare(launch: &mut Launch) -> Result<()> {
    let job = launch.job;
    if job.known_runtimes.is_some_and(|it| !it.contains(&NAME)) {
        return Ok(());
    }
    let content = job.purpose.content();
    let max_lanes = match content {
        Content::Probes | Content::Switches => usize::MAX,
        Content::Edit if cargo::only_runs_tests(job.command) => MAX_LANES_FOR_EDITS,
        // Two trials would put their programs in one place.
        Content::Edit => 1,
    };
    let (lane, lock) = Lane::take(job.cache_folder, content, max_lanes)?;
    launch.hold(lock);

    let files = job.files.iter();
    let files = files.filter(|it| it.is_probed_in(NAME));
    let users_own = |name: &str, ours: &str| {
        (launch.var(name)).filter(|it| !it.is_empty() && !is_named(it, ours))
    };
    let plan = Plan {
        root: job.root.to_owned(),
        cache_folder: job.cache_folder.to_owned(),
        run_folder: job.run_folder.to_owned(),
        lane,
        content,
        files: files.cloned().collect(),
        wrapper: users_own("RUSTC_WRAPPER", lane::WRAPPER),
        rustdoc: users_own("RUSTDOC", lane::RUSTDOC).unwrap_or("rustdoc".into()),
        runtime: runtime_files::unpack(launch, &[runtime::PROBES, runtime::HARNESS].concat())?,
    };
    let lane = &plan.lane;
    lane.link_shims(&shims::binary()?)?;
    lane.update_stamps(&plan.files, &plan.runtime)?;

    launch.set_var(PLAN_VARIABLE, plan.write()?);
    launch.set_var("RUSTC_WRAPPER", lane.folder.join(lane::WRAPPER));
    launch.set_var(
        "RUSTC_WORKSPACE_WRAPPER",
        lane.folder.join(lane::MEMBER_WRAPPER),
    );
    launch.set_var("RUSTDOC", lane.folder.join(lane::RUSTDOC));
    if job.skipping.is_some() {
        launch.set_var("NEXTEST_NO_TESTS", "pass");
    }
    if is_named(&launch.command[0], "cargo") {
        let arguments = for_cargo(&plan, &launch.command[1..])?;
        launch.command.splice(1.., arguments);
    } else if is_named(&launch.command[0], "rustc") {
        (launch.command).insert(0, lane.folder.join(lane::WRAPPER).into());
    } else {
        launch.set_var("PATH", with_first(&lane.stand_ins(), launch.var("PATH")));
    }
    Ok(())
}

fn for_cargo(plan: &Plan, words: &[OsString]) -> Result<Vec<OsString>> {
    let arguments = Arguments(words);
    if arguments.runs_tests() && !is_within_test() {
        fs::write(plan.run_folder.join(TESTING), "")?;
        if arguments.stops_at_failure() {
            fs::write(plan.run_folder.join(STOPS_AT_FAILURE), "")?;
        }
    }
    let moved = arguments.building_in(&plan.lane.target());
    Ok(moved.unwrap_or_else(|| words.to_vec()))
}

/// For a `cargo` or `rustc` that a script has looked up in `PATH`.
pub fn stand_in(name: &str, mut words: Vec<OsString>) -> Result<i32> {
    let (_, path) = shims::split_path(|folder| folder.with_file_name(lane::WRAPPER).exists());
    let real =
        which::which_in(name, Some(&path), ".").with_context(|| format!("cannot find {name}"))?;
    if name == "rustc" {
        return compiler::wrap([real.into()].into_iter().chain(words).collect());
    }
    if let Some(plan) = Plan::read() {
        words = for_cargo(&plan, &words)?;
    }
    Err(covlens_system::exec(Command::new(real).args(words).env("PATH", path)).into())
}

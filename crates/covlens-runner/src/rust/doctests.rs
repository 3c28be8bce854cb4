//! The wrapper for rustdoc. All doctests of a crate are one test, since rustdoc builds and runs them
//! as it sees fit.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::compiler::invocation::Invocation;
use super::lane::DOCTEST_KEEPER;
use super::mutation::Program;
use super::plan::Plan;
use super::{NAME, label};
use crate::launch::Content;
use crate::protocol::{CONTEXT_VARIABLE, VERSION, is_within_test, line, side_log};

const ID_ENDING: &str = "::doctests";

pub fn is_id(id: &str) -> bool {
    id.ends_with(ID_ENDING)
}

pub fn wrap(arguments: Vec<OsString>) -> Result<i32> {
    let plan = Plan::read();
    let program = plan
        .as_ref()
        .map_or("rustdoc".into(), |it| it.rustdoc.clone());
    let invocation = Invocation { program, arguments };
    let mut rustdoc = Command::new(&invocation.program);
    rustdoc.args(&invocation.arguments);
    let Some(plan) = plan.filter(|_| invocation.has_flag("--test") && !is_within_test()) else {
        return Err(covlens_system::exec(&mut rustdoc).into());
    };

    let package = env::var("CARGO_PKG_NAME").unwrap_or_else(|_| invocation.crate_name());
    let id = format!("{package}{ID_ENDING}");
    let unwanted = fs::read_to_string(plan.run_folder.join("skip")).unwrap_or_default();
    let own_line = line(&["test", &id]);
    if unwanted.split_inclusive('\n').any(|it| it == own_line) {
        return Ok(0);
    }
    match plan.content {
        Content::Switches => keep_all(&plan, &id, rustdoc),
        _ => run_as_test(&plan, &id, &invocation, rustdoc),
    }
}

fn run_as_test(
    plan: &Plan,
    id: &str,
    invocation: &Invocation,
    mut rustdoc: Command,
) -> Result<i32> {
    let count_logs = || fs::read_dir(&plan.run_folder).map(Iterator::count);
    let context = format!("doctests-{}", process::id());
    let home = env::current_dir()?.join(invocation.source().unwrap_or(Path::new("")));
    let mut lines = line(&["covlens", VERSION, NAME]);
    lines += &line(&["test", &context, &u64::MAX.to_string(), id]);
    lines += &line(&["home", &context, &home.to_string_lossy()]);
    lines += &line(&["read-unseen", &context]);
    let libraries = invocation.libraries();
    for input in libraries.iter().flat_map(|it| label::inputs(it)) {
        lines += &line(&["read", &context, &input.to_string_lossy()]);
    }
    let log = side_log::write(&plan.run_folder, &lines)?;

    let (logs_before, start) = (count_logs()?, Instant::now());
    let status = rustdoc
        .env(CONTEXT_VARIABLE, &context)
        .status()
        .context("cannot start rustdoc")?;
    if status.success() && plan.content == Content::Probes && count_logs()? == logs_before {
        // No example ran any of the project's code.
        fs::remove_file(log)?;
        return Ok(0);
    }
    let (outcome, message) = match status.success() {
        true => ("passed", ""),
        false => ("failed", "a doctest failed"),
    };
    let micros = start.elapsed().as_micros().to_string();
    side_log::append(
        &log,
        &line(&["result", &context, outcome, &micros, message]),
    )?;
    Ok(status.code().unwrap_or(1))
}

/// For the warm stage. If that fails, the doctests are not on offer there.
fn keep_all(plan: &Plan, id: &str, mut rustdoc: Command) -> Result<i32> {
    let folder = TempDir::new_in(&plan.run_folder)?.keep();
    rustdoc
        .arg("--test-runtool")
        .arg(plan.lane.folder.join(DOCTEST_KEEPER));
    rustdoc.arg("--test-runtool-arg").arg(&folder);
    rustdoc.args(["--test-runtool-arg", id]);
    if rustdoc
        .env(CONTEXT_VARIABLE, "doctests")
        .status()?
        .success()
    {
        for description in Program::descriptions_in(&folder)? {
            let name = format!(
                "doctest-{}",
                description.file_name().unwrap_or_default().display()
            );
            fs::rename(&description, plan.run_folder.join(name))?;
        }
    }
    Ok(0)
}

/// Runs a doctest for rustdoc, and keeps a copy. `words` are a folder, the id and the command.
pub fn keep(words: Vec<OsString>) -> Result<i32> {
    let [folder, id, path, arguments @ ..] = &words[..] else {
        anyhow::bail!("no doctest was named");
    };
    let copy = PathBuf::from(folder).join(process::id().to_string());
    fs::hard_link(path, &copy).or_else(|_| fs::copy(path, &copy).map(drop))?;
    let status = Command::new(path).args(arguments).status()?;
    // A program with many doctests starts itself for each, by a path in a variable.
    let moved = |value: OsString| {
        if value == *path {
            copy.clone().into()
        } else {
            value
        }
    };
    let program = Program {
        path: copy.clone(),
        arguments: arguments.to_vec(),
        folder: env::current_dir()?,
        env: env::vars_os()
            .map(|(name, value)| (name, moved(value)))
            .collect(),
        tests: [id.to_string_lossy().into_owned()].into(),
        should_fail: !status.success(),
    };
    program.write_beside(&copy)?;
    Ok(status.code().unwrap_or(1))
}

//! Mutants of JavaScript and TypeScript, under real runners.

mod compilers;
mod containment;
mod state;
mod verdicts;

use std::fs;

use super::{Report, mutate};
use crate::javascript::{Tools, project_on};
use crate::support::Project;

fn project(files: &[(&str, &str)]) -> Project {
    project_on(Tools::Usual, files)
}

/// Records `command`, and tries the mutants with one worker. Also gives how often the command was
/// started for that, which is once if the warm stage does all the work.
#[track_caller]
fn mutate_under(project: &Project, command: &str) -> (Report, usize) {
    let counted = format!("run -- sh -c 'echo >> $TMPDIR/starts; exec {command}'");
    project.covlens(&counted).exits(0);
    let starts = project.root.with_file_name("scratch").join("starts");
    fs::write(&starts, "").unwrap();
    let report = mutate(project, "--jobs 1 --afresh");
    (report, fs::read(starts).unwrap().len())
}

/// Each mutant after its status.
fn verdicts(report: &Report) -> Vec<String> {
    let mutants = report.mutants().into_iter();
    mutants
        .map(|it| format!("{} {}", it.status(), it.describe()))
        .collect()
}

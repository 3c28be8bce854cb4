mod containment;
mod loading;
mod runners;
mod verdicts;

use std::fs;

use super::{Report, mutate};
use crate::support::Project;

const UNITTEST: &str = "python -B -m unittest";
const PYTEST: &str = "python -B -m pytest -q -p no:cacheprovider";

/// A test module that starts with this counts how often it is loaded, and what it passes to `note`.
const NOTES: &str = "\
import os, unittest
def note(word):
    with open(os.path.join(os.path.dirname(__file__), '../notes'), 'a') as file:
        print(word, file=file)
note('loaded')
";

/// `app.py` with `test_app.py`.
fn project(app: &str, tests: &str) -> Project {
    let tests = format!("{NOTES}{tests}");
    let mut project = Project::with(&[("app.py", app), ("test_app.py", &tests)]);
    let plugins = "PYTEST_DISABLE_PLUGIN_AUTOLOAD";
    project.env.insert(plugins, "1".to_owned());
    project
}

/// Records `command`, and tries the mutants with one worker. Only that second part leaves notes.
#[track_caller]
fn mutated_under(project: &Project, command: &str) -> Report {
    project.covlens(&format!("run -- {command}")).exits(0);
    project.write("../notes", "");
    mutate(project, "--jobs 1 --afresh")
}

fn times_noted(project: &Project, word: &str) -> usize {
    let notes = fs::read_to_string(project.root.join("../notes")).unwrap();
    notes.lines().filter(|line| *line == word).count()
}

fn statuses(report: &Report) -> Vec<String> {
    let mutants = report.mutants().into_iter();
    mutants
        .map(|it| format!("{} {}", it.describe(), it.status()))
        .collect()
}

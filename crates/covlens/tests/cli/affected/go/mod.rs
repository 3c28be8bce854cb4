mod caches;
mod files;
mod modules;
mod running;
mod sources;
mod test_files;

use serde_json::Value;

use super::{NONE, edit, listed, selected, selected_by, selected_by_new};
use crate::go::project;
use crate::support::Project;

/// A package with code and a test, which no edit elsewhere should select.
const APART: [(&str, &str); 2] = [
    ("apart/apart.go", "package apart\nfunc Use() {}\n"),
    (
        "apart/apart_test.go",
        "package apart\nimport \"testing\"\nfunc TestApart(t *testing.T) { Use() }\n",
    ),
];

/// A module with these files and `APART`, whose tests have all passed in `covlens run`.
#[track_caller]
fn recorded(files: &[(&str, &str)]) -> Project {
    let project = project(&[files, &APART].concat());
    project.covlens("run").exits(0);
    project
}

/// Runs the affected tests, which have to leave nothing to run, and the record of a full run.
#[track_caller]
fn catches_up(project: &Project) {
    project.covlens("affected --run").exits(0);
    assert_eq!(selected(project), NONE);
    let caught_up = whole_record(project);
    project.covlens("run").exits(0);
    assert_eq!(caught_up, whole_record(project));
}

type TestsByLine = Vec<(String, Vec<String>)>;

/// The report, the outcomes, and the tests that reached each line.
fn whole_record(project: &Project) -> (Value, Vec<String>, TestsByLine) {
    let report = project.json("report");
    let mut tests_by_line = Vec::new();
    for file in report["files"].as_array().unwrap() {
        for line in file["covered_lines"].as_array().unwrap() {
            let place = format!("{}:{line}", file["path"].as_str().unwrap());
            tests_by_line.push((place.clone(), project.tests_at(&place)));
        }
    }
    let figures = ["complete", "stale", "totals", "tests", "files"].map(|it| report[it].clone());
    (figures.into(), project.outcomes(), tests_by_line)
}

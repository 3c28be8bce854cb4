//! Linear code sequences and jumps, and complexity.

mod braces;
mod complexity;
mod examples;
mod leaving_out;
mod random;
mod records;

use serde_json::{Value, json};

use crate::support::Project;

/// The lines of a path's start, end and target.
type Path = (u64, u64, Option<u64>);

const TWO_IFS: &str = "\
def grade(a, b):
    if a:
        print('a')
    if b:
        print('b')
    return 0
";

/// Of one function in the report of one file, sorted.
fn missed_paths(report: &Value, function: &str) -> Vec<Path> {
    let all = report["files"][0]["missed_paths"].as_array().unwrap();
    let own = all.iter().filter(|it| it["function"] == function);
    let line = |value: &Value| value.as_u64().unwrap();
    let mut paths =
        Vec::from_iter(own.map(|it| (line(&it["start"]), line(&it["end"]), it["target"].as_u64())));
    paths.sort();
    paths
}

fn function<'r>(report: &'r Value, name: &str) -> &'r Value {
    let mut functions = report["files"][0]["functions"].as_array().unwrap().iter();
    functions.find(|it| it["name"] == name).expect(name)
}

#[track_caller]
fn has_paths(report: &Value, name: &str, covered: u64, total: u64) {
    let expected = json!({ "covered": covered, "total": total });
    assert_eq!(
        function(report, name)["totals"]["paths"],
        expected,
        "{name}"
    );
}

/// Runs a program of one file, which is the command's last word. Returns that file's report.
#[track_caller]
fn measured(project: &Project, command: &str, source: &str) -> Value {
    let file = command.rsplit(' ').next().unwrap();
    project.write(file, source);
    project
        .covlens(&format!("run --paths -- {command}"))
        .exits(0);
    project.json(&format!("report {file}"))
}

#[track_caller]
fn python(source: &str) -> Value {
    measured(&Project::with(&[]), "python main.py", source)
}

#[track_caller]
fn javascript(source: &str) -> Value {
    measured(&Project::with(&[]), "node main.js", source)
}

#[track_caller]
fn go(source: &str) -> Value {
    measured(&crate::go::project(&[]), "go run main.go", source)
}

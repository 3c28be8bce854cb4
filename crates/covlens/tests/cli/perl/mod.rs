mod behaviour;
mod harnesses;
mod loading;
mod measuring;
mod mutating;
mod selecting;

use crate::support::{Output, Project};

/// `a` is on line 2, `b` on line 3, `c` on line 4 and `d` on line 5.
const ABCD: (&str, &str) = (
    "lib/Abcd.pm",
    "package Abcd;
sub a { 1 }
sub b { 2 }
sub c { 3 }
sub d { 4 }
1;
",
);

/// A file of tests whose `body` starts on line 2.
fn test_file(body: &str) -> String {
    format!("use Test::More; use Abcd;\n{body}\ndone_testing;\n")
}

/// `ABCD`, and files of tests by their names and bodies.
fn tested(tests: &[(&str, &str)]) -> Project {
    let project = Project::with(&[ABCD]);
    for (name, body) in tests {
        project.write(&format!("t/{name}.t"), test_file(body));
    }
    project
}

#[track_caller]
fn tests_at(project: &Project, line: u32) -> Vec<String> {
    project.tests_at(&format!("lib/Abcd.pm:{line}"))
}

/// Each as `path: reason`.
fn skipped(project: &Project) -> Vec<String> {
    let report = project.json("report");
    let places = report["skipped"].as_array().unwrap().iter();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    places
        .map(|it| format!("{}: {}", text(&it["path"]), text(&it["reason"])))
        .collect()
}

fn is_complete(project: &Project) -> bool {
    project.json("report")["complete"].as_bool().unwrap()
}

/// Output and status have to be the same, but for our own lines.
#[track_caller]
fn runs_the_same(project: &Project, flags: &str, command: &str) -> Output {
    let plain = project.plain(command);
    let recorded = project.covlens(&format!("run {flags} -- {command}"));
    let lines = recorded.stderr.split_inclusive('\n');
    let theirs = String::from_iter(lines.filter(|it| !it.starts_with("covlens: ")));
    assert_eq!(theirs, plain.stderr, "{command} {flags}");
    assert_eq!(recorded.stdout, plain.stdout, "{command} {flags}");
    assert_eq!(recorded.status, plain.status, "{command} {flags}");
    recorded
}

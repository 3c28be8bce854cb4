//! `covlens import` of other tools' reports.

mod confinement;
mod gates;
mod labels;
mod merging;
mod mutants;
mod paths;
mod records;
mod results;
mod selecting;
mod spectra;
mod tools;

use serde_json::{Value, json};

use crate::support::{Output, Project};

/// In a language that covlens cannot parse. `a` returns on line 2, `b` on line 5 and `c` on line 8.
const ABC: &str = "\
int a() {
  return 1;
}
int b() {
  return 2;
}
int c() {
  return 3;
}
";

/// A project in which each of `paths` holds `ABC`.
fn sources(paths: &[&str]) -> Project {
    Project::with(&Vec::from_iter(paths.iter().map(|&path| (path, ABC))))
}

/// An LCOV record of `ABC`, in which only the `reached` lines ran.
fn lcov(path: &str, reached: &[u32]) -> String {
    let lines = [2, 5, 8].map(|it| format!("DA:{it},{}\n", u8::from(reached.contains(&it))));
    format!("SF:{path}\n{}end_of_record\n", lines.concat())
}

/// LCOV for `lib.c`, in which each test reaches one line.
fn lcov_by_test(tests: &[(&str, u32)]) -> String {
    let record = |&(name, line): &(&str, u32)| format!("TN:{name}\n{}", lcov("lib.c", &[line]));
    tests.iter().map(record).collect()
}

/// Each test with its failure's message, which is empty if it passed.
fn junit(tests: &[(&str, &str)]) -> String {
    let cases = tests.iter().map(|(name, message)| match *message {
        "" => format!("<testcase name='{name}'/>"),
        _ => format!("<testcase name='{name}'><failure message='{message}'/></testcase>"),
    });
    format!("<testsuite>{}</testsuite>", String::from_iter(cases))
}

/// Teamscale's testwise coverage, in which one test passes and reaches line 2 of `lib.c`.
fn teamscale(test: &str) -> String {
    let paths = json!([{"path": "", "files": [{"fileName": "lib.c", "coveredLines": "2"}]}]);
    json!({"tests": [{"uniformPath": test, "result": "PASSED", "paths": paths}]}).to_string()
}

/// Stryker's report of mutants in one file, each by its line and status.
fn stryker(path: &str, mutants: &[(u32, &str)]) -> String {
    let mutants = mutants.iter().map(|(line, status)| {
        let at = |column| json!({"line": line, "column": column});
        let location = json!({"start": at(10), "end": at(11)});
        json!({"mutatorName": "Number", "replacement": "0", "location": location, "status": status})
    });
    json!({"schemaVersion": "1", "files": {path: {"mutants": Vec::from_iter(mutants)}}}).to_string()
}

/// `arguments` start with the name under which the report is saved.
#[track_caller]
fn import(project: &Project, arguments: &str, report: impl AsRef<[u8]>) -> Output {
    project.write(arguments.split(' ').next().unwrap(), report);
    project.covlens(&format!("import {arguments}")).exits(0)
}

/// The record's paths, with a `?` before each that has no source.
#[track_caller]
fn matched(project: &Project) -> Vec<String> {
    let report = project.json("report");
    let files = report["files"].as_array().unwrap().iter().map(|file| {
        let mark = if file["has_source"] == true { "" } else { "?" };
        format!("{mark}{}", file["path"].as_str().unwrap())
    });
    files.collect()
}

fn ratio(covered: u64, total: u64) -> Value {
    json!({"covered": covered, "total": total})
}

/// The ids of the tests that must run, or `all`.
#[track_caller]
fn affected(project: &Project) -> Vec<String> {
    match project.json("affected")["all"] == true {
        true => vec!["all".to_owned()],
        false => project.tests("affected").into_keys().collect(),
    }
}

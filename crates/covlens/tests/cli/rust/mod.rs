mod behaviour;
mod building;
mod measuring;
mod mutating;
mod selecting;
mod testing;

use std::env;
use std::path::Path;

use serde_json::json;

use crate::support::{Output, Project, repository};

const MANIFEST: (&str, &str) = (
    "Cargo.toml",
    "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2024\"\n",
);

/// `a` is on line 1, `b` on line 2, `c` on line 3 and `d` on line 4.
const ABCD: &str = "\
pub fn a() -> u8 { 1 }
pub fn b() -> u8 { 2 }
pub fn c() -> u8 { 3 }
pub fn d() -> u8 { 4 }
";

/// A package, unless `files` has a `Cargo.toml` of its own, with nextest on `PATH` and no network.
pub fn project(files: &[(&str, &str)]) -> Project {
    with_rust(Project::with(&[&[MANIFEST], files].concat()))
}

pub fn with_rust(mut project: Project) -> Project {
    let toolchain = Path::new(env!("CARGO")).parent().unwrap().display();
    let nextest = repository().join(".tools/nextest/bin");
    let path = format!("{toolchain}:{}:{}", project.env["PATH"], nextest.display());
    let home = format!("{}/cargo-home", env!("CARGO_TARGET_TMPDIR"));
    project.env.extend([
        ("PATH", path),
        ("CARGO_HOME", home),
        ("CARGO_NET_OFFLINE", "true".to_owned()),
        ("CARGO_PROFILE_DEV_DEBUG", "false".to_owned()),
    ]);
    project
}

/// The library `ABCD`, with these integration tests in `tests/it.rs`.
fn tested(tests: &str) -> Project {
    project(&[("src/lib.rs", ABCD), ("tests/it.rs", tests)])
}

/// The same, after all of them have passed in `covlens run`.
#[track_caller]
fn recorded(tests: &str) -> Project {
    let project = tested(tests);
    project.covlens("run").exits(0);
    project
}

fn is_complete(project: &Project) -> bool {
    project.json("report")["complete"].as_bool().unwrap()
}

#[track_caller]
fn skips_nothing(project: &Project) {
    assert_eq!(project.json("report")["skipped"], json!([]));
}

/// The reasons, each after its file.
fn skipped(project: &Project) -> Vec<String> {
    let report = project.json("report");
    let all = report["skipped"].as_array().unwrap().iter();
    all.map(|it| {
        format!(
            "{}: {}",
            it["path"].as_str().unwrap(),
            it["reason"].as_str().unwrap()
        )
    })
    .collect()
}

/// What is printed and the status have to be the same. Returns the recorded run's.
#[track_caller]
fn runs_the_same(project: &Project, flags: &str, command: &str) -> Output {
    let plain = project.plain(command);
    let recorded = project.covlens(&format!("run {flags} -- {command}"));
    let theirs = |text: &str| {
        let lines = text.lines().filter(|it| !it.starts_with("covlens: "));
        lines.collect::<Vec<_>>().join("\n")
    };
    assert_eq!(theirs(&recorded.stderr), theirs(&plain.stderr));
    assert_eq!(recorded.stdout, plain.stdout);
    assert_eq!(recorded.status, plain.status);
    recorded
}

mod behaviour;
mod building;
mod endings;
mod measuring;
mod modules;
mod parallel;
mod testing;

use std::process::Command;

use crate::support::{Output, Project, repository};

const MODULE: (&str, &str) = ("go.mod", "module example.com/m\n\ngo 1.26\n");

/// `A` is on line 2, `B` on line 3, `C` on line 4 and `D` on line 5.
const ABCD: (&str, &str) = (
    "m.go",
    "package m
func A() int { return 1 }
func B() int { return 2 }
func C() int { return 3 }
func D() int { return 4 }
",
);

/// A module, unless `files` has a `go.mod` of its own, with Go on `PATH` and no network.
pub fn project(files: &[(&str, &str)]) -> Project {
    with_go(Project::with(&[&[MODULE], files].concat()))
}

pub fn with_go(mut project: Project) -> Project {
    let fetched = repository().join(".tools/go/bin");
    let path = format!("{}:{}", fetched.display(), project.env["PATH"]);
    // Sharing the machine's build cache spares compiling the standard library again.
    let mut question = Command::new("go");
    question.args(["env", "GOCACHE"]).env("PATH", &path);
    let build_cache = Output::of(&mut question).exits(0).stdout;
    project.env.extend([
        ("PATH", path),
        ("GOCACHE", build_cache.trim().to_owned()),
        ("GOPATH", format!("{}/gopath", env!("CARGO_TARGET_TMPDIR"))),
        ("GOPROXY", "off".to_owned()),
        ("GOTOOLCHAIN", "local".to_owned()),
    ]);
    project
}

/// The module with `ABCD` and one test file, which imports `testing` and `imports`.
fn tested(imports: &[&str], tests: &str) -> Project {
    let imports: String = imports.iter().map(|it| format!("; {it:?}")).collect();
    let file = format!("package m\nimport (\"testing\"{imports})\n{tests}\n");
    project(&[ABCD, ("m_test.go", &file)])
}

/// The tests that reached a line, without their packages.
#[track_caller]
fn tests_at(project: &Project, place: &str) -> Vec<String> {
    let ids = project.tests_at(place);
    ids.iter().map(|id| without_package(id)).collect()
}

fn outcomes(project: &Project) -> Vec<String> {
    let outcomes = project.outcomes();
    outcomes.iter().map(|it| without_package(it)).collect()
}

fn without_package(id: &str) -> String {
    id.rsplit('.').next().unwrap().to_owned()
}

fn is_complete(project: &Project) -> bool {
    project.json("report")["complete"].as_bool().unwrap()
}

/// Output and status have to be the same, but for our own lines. Returns the recorded run's.
#[track_caller]
fn runs_the_same(project: &Project, command: &str) -> Output {
    runs_the_same_with("", project, command)
}

#[track_caller]
fn runs_the_same_with(flags: &str, project: &Project, command: &str) -> Output {
    let plain = project.plain(command);
    let mut recorded = project.covlens(&format!("run {flags} -- {command}"));
    let lines = recorded.stderr.split_inclusive('\n');
    let (ours, theirs): (Vec<_>, Vec<_>) = lines.partition(|it| it.starts_with("covlens: "));
    assert_eq!(theirs.concat(), plain.stderr);
    assert_eq!(recorded.stdout, plain.stdout);
    assert_eq!(recorded.status, plain.status);
    recorded.stderr = ours.concat();
    recorded
}

//! Kills at any moment, a disk without room, and commands at once. The last record stays whole.

use std::process::Stdio;
use std::thread;
use std::time::Instant;

use crate::support::{ABCD, COVLENS, Output, Project};

const TESTS: &str = "\
import unittest, lib
class Test(unittest.TestCase):
    def test_a(self): self.assertEqual(lib.a(), 'a')
    def test_b(self): self.assertTrue(lib.b())
";
/// Each gives a record with the same tests and hits.
const WRITERS: [&str; 3] = [
    "run -- python -m unittest",
    "import ../whole.covlens",
    "mutate --afresh",
];

fn recorded() -> Project {
    let project = Project::with(&[("lib.py", ABCD), ("test_lib.py", TESTS)]);
    project.covlens(WRITERS[0]).exits(0);
    project.covlens("export ../whole.covlens").exits(0);
    project
}

#[track_caller]
fn assert_whole(project: &Project, after: &str) {
    assert_eq!(project.json("report")["complete"], true, "{after}");
    assert_eq!(project.lines("lib.py", "missed"), [6, 8], "{after}");
    assert_eq!(project.tests_at("lib.py:4"), ["test_b"], "{after}");
    assert_eq!(
        std::fs::read_to_string(project.root.join("lib.py")).unwrap(),
        ABCD
    );
}

#[track_caller]
fn assert_recovers(project: &Project) {
    let totals = &project.json("mutate")["totals"];
    assert_eq!(totals, &recorded().json("mutate")["totals"]);
    project.covlens(WRITERS[0]).exits(0);
    assert_whole(project, "recovering");
}

#[test]
fn a_kill_at_a_random_moment() {
    let (project, mut random) = (recorded(), fastrand::Rng::with_seed(15));
    for line in WRITERS {
        let start = Instant::now();
        project.covlens(line).exits(0);
        let usual = start.elapsed();
        for _ in 0..covlens_fuzz::rounds(8) {
            let mut command = project.command(COVLENS);
            command
                .args(line.split(' '))
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            let mut child = command.spawn().unwrap();
            // The record is written near the end.
            thread::sleep(usual.mul_f64(random.f64().sqrt()));
            child.kill().unwrap();
            child.wait().unwrap();
            assert_whole(&project, line);
        }
    }
    assert_recovers(&project);
}

/// A limit on the size of files makes writes fail as a full disk does, and needs no privileges.
#[test]
fn writes_that_fail() {
    let project = recorded();
    for line in WRITERS {
        let statuses = [0, 1, 8, 24, 48, 100_000].map(|blocks| {
            let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}");
            let output = Output::of(project.command("sh").args(["-c", &script, COVLENS]));
            assert!(!output.stderr.contains("panicked"), "{}", output.stderr);
            assert_whole(&project, &format!("{script}\n{}", output.stderr));
            output.status
        });
        assert_eq!([statuses[0], statuses[5]], [2, 0], "{line}");
    }
    assert_recovers(&project);
}

#[test]
fn commands_that_run_at_once() {
    let project = recorded();
    thread::scope(|scope| {
        for line in WRITERS.repeat(2) {
            let project = &project;
            scope.spawn(move || {
                project.covlens(line).exits(0);
                assert_whole(project, line);
            });
        }
    });
    assert_recovers(&project);
}

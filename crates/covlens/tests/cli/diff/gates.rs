//! `--fail-under`, and the thresholds in the settings.

use serde_json::json;

use super::*;

#[test]
fn the_gate_compares_the_exact_share_of_changed_lines() {
    let project = library();
    project.write("a.py", "x = 1\nif x: y = 2\ndef f():\n    pass\n");
    project.covlens("run -- python a.py").exits(0);
    project.covlens("diff --fail-under 25").exits(0);
    (project.covlens("diff --fail-under 25.01").exits(1))
        .says("25.0% of the changed lines are covered, less than the 25.01% required");
    project.covlens("diff --lenient --fail-under 75%").exits(0);
    project.covlens("diff --lenient --fail-under 76").exits(1);
    project
        .covlens("diff --fail-under 101")
        .exits(2)
        .says("from 0 to 100");
}

#[test]
fn a_change_without_an_executable_line_passes() {
    let project = library();
    replace(&project, "lib.py", "def d", "# Unused.\ndef d");
    project.write("README.md", "Hello\n");
    record(&project);
    project
        .covlens("diff --fail-under 100")
        .exits(0)
        .prints("No measured line has changed");
}

#[test]
fn a_gate_refuses_a_stale_or_incomplete_record() {
    let project = library();
    record(&project);
    edit(&project, "lib.py", 'a');
    let refused = project
        .covlens("diff --fail-under 0 --format json")
        .exits(2);
    refused
        .says("cannot judge a stale record")
        .prints("\"gates\":null");

    let killed = "run -- python -c 'import lib, os; lib.a(); os.kill(os.getpid(), 9)'";
    project.covlens(killed).exits(137);
    assert_eq!(project.json("diff")["complete"], false);
    project
        .covlens("diff --fail-under 0")
        .exits(2)
        .says("cannot judge an incomplete record");
}

#[test]
fn a_gate_refuses_a_changed_source_that_does_not_parse_unless_it_is_ignored() {
    let project = library();
    project.write("broken.py", "def (:\n");
    record(&project);
    project
        .covlens("diff --fail-under 50")
        .exits(2)
        .says("cannot judge the change to broken.py");
    project.write(
        "covlens.toml",
        "[[threshold]]\nchanged = 50\nignore = ['broken.py']\n",
    );
    project.covlens("diff").exits(0);
}

/// `core` has 6 of 8 lines covered and 1 of 1 changed; `tools` has 0 of 16 and 0 of 1.
fn two_folders() -> Project {
    let project = repository(&[
        ("core/lib.py", ABCD),
        ("tools/a.py", ABCD),
        ("tools/old/b.py", ABCD),
        ("test_lib.py", &TESTS.replace("import", "from core import")),
    ]);
    edit(&project, "core/lib.py", 'a');
    edit(&project, "tools/old/b.py", 'a');
    record(&project);
    project
}

#[test]
fn a_threshold_holds_for_its_paths_less_those_that_it_ignores() {
    let project = two_folders();
    let cases = [
        ("changed = 50", 0, 0),
        ("changed = 51", 1, 0),
        ("changed = 100\npaths = ['core']", 0, 0),
        ("changed = 100\npaths = ['./core/', 'tools/*.py']", 0, 0),
        ("changed = 1\npaths = ['**/b.py']", 1, 0),
        ("changed = 100\nignore = ['old/']", 0, 0),
        ("total = 25", 0, 0),
        ("total = 25.1", 1, 1),
        ("total = 75\nignore = ['tools']", 0, 0),
        ("total = 75\nchanged = 100\npaths = ['core/lib.py']", 0, 0),
        (
            "total = 0\n[[threshold]]\ntotal = 76\npaths = ['core']",
            1,
            1,
        ),
    ];
    for (table, diff, report) in cases {
        project.write("covlens.toml", format!("[[threshold]]\n{table}\n"));
        let statuses = ["diff", "report"].map(|it| project.covlens(it).status);
        assert_eq!(statuses, [diff, report], "{table}");
    }
    project
        .covlens("report")
        .says("75.0% of the lines in core are covered, less than the 76%");
    project.covlens("report core/lib.py").exits(0);
}

#[test]
fn the_flag_and_the_settings_both_hold() {
    let project = two_folders();
    project.write(
        "covlens.toml",
        "[[threshold]]\npaths = ['tools']\nchanged = 10\n",
    );
    let output = project
        .covlens("diff --fail-under 50 --format json")
        .exits(1);
    let answer: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(
        answer["gates"],
        json!([
            {"kind": "changed", "paths": [], "lines": {"covered": 1, "total": 2}, "required": 50.0, "passed": true},
            {"kind": "changed", "paths": ["tools"], "lines": {"covered": 0, "total": 1}, "required": 10.0, "passed": false},
        ])
    );
}

#[test]
fn a_threshold_may_be_lenient_on_its_own() {
    let project = library();
    project.write("a.py", "x = 1 if True else 2\n");
    project.covlens("run -- python a.py").exits(0);
    project.write("covlens.toml", "[[threshold]]\nchanged = 100\n");
    project.covlens("diff").exits(1);
    project.covlens("diff --lenient").exits(0);
    project.write(
        "covlens.toml",
        "[[threshold]]\nchanged = 100\nlenient = true\n",
    );
    project.covlens("diff").exits(0);
}

#[test]
fn a_threshold_that_cannot_hold_is_an_error() {
    let project = two_folders();
    let cases = [
        (
            "paths = ['core']",
            "needs `total`, `changed` or `duplicated`",
        ),
        ("total = 101", "from 0 to 100"),
        ("changed = nan", "from 0 to 100"),
        ("changd = 1", "unknown field `changd`"),
        ("total = 1\npaths = ['cor']", "`cor` matches no source"),
        ("total = 1\npaths = ['']", "`` matches no source"),
        ("total = 1\npaths = ['[']", "[[threshold]] number 1"),
        ("total = 1\nignore = ['*']", "leaves no source"),
    ];
    for (table, message) in cases {
        project.write("covlens.toml", format!("[[threshold]]\n{table}\n"));
        project.covlens("diff").exits(2).says(message);
        project.covlens("report").exits(2).says(message);
    }
}

#[test]
fn tests_that_have_not_run_since_a_change_are_warned_of_and_stop_a_gate() {
    let project = library();
    record(&project);
    edit(&project, "lib.py", 'a');
    project
        .covlens("run --append -- python -m pytest -k test_b")
        .exits(0);
    for command in ["diff", "report", "tests"] {
        project
            .covlens(command)
            .exits(0)
            .says("1 test has not run since a change that affects it");
        assert_eq!(project.json(command)["owed_tests"], 1);
    }
    for command in ["diff --fail-under 0", "report --fail-under 0"] {
        let refused = project.covlens(command).exits(2);
        refused.says("a gate cannot judge while 1 test has not run");
    }
    project.covlens("affected --run").exits(0);
    assert_eq!(project.covlens("diff --fail-under 100").exits(0).stderr, "");
}

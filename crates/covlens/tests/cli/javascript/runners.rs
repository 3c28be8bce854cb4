//! Tests, their outcomes and their hits under each runner.

use super::{
    A, ALL_TOOLS, B, C, D, Tools, assert_complete, common_js_library, module_library, project,
    project_on,
};
use crate::support::Project;

/// The same in every runner but tape, once its words for the shared hook are filled in.
const SUITE: &str = "
    describe('outer', () => {
      BEFORE(() => { lib.c(); });
      afterEach(() => { lib.b(); });
      it('test_passes', async () => { await new Promise((go) => setTimeout(go, 20)); lib.a(); });
      it('test_fails', () => { lib.d(); });
      it.skip('test_skipped', () => { lib.a(); });
    });";

const REQUIRE: &str = "const lib = require('./lib.js');";
const IMPORT: &str = "import * as lib from './lib.js';";
const FROM_NODE: &str = "const { describe, it, before, afterEach } = require('node:test');";

fn with_tests(tools: Tools, tests: &str) -> Project {
    let library = match tests.contains(IMPORT) {
        true => module_library(),
        false => common_js_library(),
    };
    let other = tests.lines().next().unwrap().to_owned() + "it('test_other', () => {});";
    let files = [
        ("lib.js", &*library),
        ("a.test.js", tests),
        ("b.test.js", &other),
    ];
    project_on(tools, &files)
}

fn check_suite(head: &str, before: &str, commands: &[&str]) {
    for tools in ALL_TOOLS {
        let project = with_tests(tools, &(head.to_owned() + &SUITE.replace("BEFORE", before)));
        for command in commands {
            let output = project.covlens(&format!("run -- {command}")).exits(1);
            assert!(!output.stderr.contains("no known test runner"));
            let outcomes = [
                "test_fails failed",
                "test_other passed",
                "test_passes passed",
                "test_skipped skipped",
            ];
            assert_eq!(project.outcomes(), outcomes, "{command} {tools:?}");
            assert_eq!(project.tests_at(A), ["test_passes"]);
            assert_eq!(project.tests_at(B), ["test_fails", "test_passes"]);
            assert_eq!(project.tests_at(D), ["test_fails"]);
            let shared = project.json(&format!("tests {C}"));
            assert_eq!(shared["tests"], serde_json::json!([]));
            assert_eq!(shared["outside_tests"], true);

            let tests = project.tests("tests");
            assert_eq!(tests["test_fails"]["id"], "a.test.js::outer > test_fails");
            assert_eq!(tests["test_fails"]["message"], "Error: from d");
            assert!(tests["test_passes"]["duration_ms"].as_f64().unwrap() > 15.0);
            assert_complete(&project);
        }
    }
}

#[test]
fn jest_is_recorded_in_band_and_in_workers() {
    check_suite(REQUIRE, "beforeAll", &["jest -i", "jest -w 2 --no-cache"]);
}

#[test]
fn vitest_is_recorded_with_and_without_isolation() {
    let commands = ["vitest run --globals", "vitest run --globals --no-isolate"];
    check_suite(IMPORT, "beforeAll", &commands);
}

#[test]
fn mocha_is_recorded_alone_and_in_parallel() {
    let commands = ["mocha '*.test.js'", "mocha --parallel -j 2 '*.test.js'"];
    check_suite(REQUIRE, "before", &commands);
}

#[test]
fn node_test_is_recorded() {
    check_suite(&format!("{REQUIRE}{FROM_NODE}"), "before", &["node --test"]);
}

#[test]
fn a_parent_is_not_credited_with_its_subtests() {
    let on_tape = "require('tape')('test_parent', (t) => {
        lib.a();
        t.test('test_child', (t) => { lib.b(); t.equal(1, 2); t.end(); });
        t.test('test_skipped', { skip: true }, () => {});
        t.end();
    });";
    let on_node = "require('node:test').before(() => { lib.c(); });
    require('node:test')('test_parent', async (t) => {
        await t.test('test_child', () => { lib.b(); throw 1; });
        await t.test('test_skipped', { skip: true }, () => {});
        lib.a();
    });";
    for (tests, parent) in [
        (on_tape, "test_parent passed"),
        (on_node, "test_parent failed"),
    ] {
        for tools in ALL_TOOLS {
            let project = with_tests(tools, &format!("{REQUIRE}{tests}"));
            project.covlens("run -- node a.test.js").exits(1);
            assert_eq!(
                project.outcomes(),
                ["test_child failed", parent, "test_skipped skipped"]
            );
            assert_eq!(project.tests_at(A), ["test_parent"]);
            assert_eq!(project.tests_at(B), ["test_child"]);
            assert!(project.tests_at(C).is_empty());
            let child = &project.tests("tests")["test_child"];
            assert_eq!(child["id"], "a.test.js::test_parent > test_child");
            assert_complete(&project);
        }
    }
}

#[test]
fn concurrent_tests_take_turns_unless_they_are_kept_parallel() {
    let bodies = "
        const pause = (ms) => new Promise((go) => setTimeout(go, ms));
        const first = async () => { await pause(100); lib.a(); await pause(300); };
        const second = async () => { await pause(200); lib.b(); };";
    let marked = "it.concurrent('test_1', first); it.concurrent('test_2', second);";
    let grouped = "describe('all', { concurrency: 2 }, () => { it('test_1', first); it('test_2', second); });";
    let cases = [
        (format!("{REQUIRE}{bodies}{marked}"), "jest a.test.js"),
        (
            format!("{IMPORT}{bodies}{marked}"),
            "vitest run --globals a.test.js",
        ),
        (
            format!("{REQUIRE}{FROM_NODE}{bodies}{grouped}"),
            "node --test a.test.js",
        ),
    ];
    for (tests, command) in cases {
        for tools in ALL_TOOLS {
            let project = with_tests(tools, &tests);
            project.covlens(&format!("run -- {command}")).exits(0);
            assert_eq!(project.tests_at(A), ["test_1"], "{command} {tools:?}");
            assert_eq!(project.tests_at(B), ["test_2"], "{command} {tools:?}");
            project
                .covlens(&format!("run --keep-parallel -- {command}"))
                .exits(0);
            assert_eq!(
                project.tests_at(A),
                ["test_1", "test_2"],
                "{command} {tools:?}"
            );
            assert_complete(&project);
        }
    }
}

#[test]
fn tests_that_wait_for_each_other_point_to_the_flag() {
    let tests = "
        let release;
        const released = new Promise((go) => { release = go; });
        it.concurrent('test_waits', () => released, 200);
        it.concurrent('test_releases', async () => { release(lib.a()); });";
    let project = with_tests(Tools::Usual, &format!("{REQUIRE}{tests}"));
    project
        .covlens("run -- jest -i")
        .exits(1)
        .says("--keep-parallel");
    project.covlens("run --keep-parallel -- jest -i").exits(0);
}

#[test]
fn a_test_that_passes_on_a_retry_is_flaky_and_has_the_hits_of_all_attempts() {
    let test = "
        let tries = 0;
        it('test_flaky', () => { if (tries++) lib.a(); else lib.d(); });";
    let cases = [
        (format!("{REQUIRE}jest.retryTimes(1);{test}"), "jest"),
        (format!("{IMPORT}{test}"), "vitest run --globals --retry 1"),
        (format!("{REQUIRE}{test}"), "mocha --retries 1"),
    ];
    for (tests, command) in cases {
        let project = with_tests(Tools::Usual, &tests);
        project
            .covlens(&format!("run -- {command} a.test.js"))
            .exits(0);
        assert_eq!(project.outcomes(), ["test_flaky flaky"], "{command}");
        assert_eq!(project.json("report")["tests"]["total"], 1);
        assert_eq!(project.tests_at(A), project.tests_at(D));
    }
}

#[test]
fn a_test_file_that_does_not_load_is_an_error_and_a_gap() {
    let tests = "require('./lib.js').d();";
    let project = project(&[("lib.js", &common_js_library()), ("a.test.js", tests)]);
    for command in ["jest", "vitest run", "node --test"] {
        project.covlens(&format!("run -- {command}")).exits(1);
        assert_eq!(project.outcomes(), ["a.test.js error"], "{command}");
        assert_eq!(project.json("report")["complete"], false, "{command}");
    }
}

#[test]
fn mocha_that_stops_at_a_broken_file_leaves_a_gap() {
    let project = with_tests(Tools::Usual, &format!("{REQUIRE}\nlib.d();"));
    project.covlens("run -- mocha a.test.js").exits(1);
    assert_eq!(
        project.json("tests")["tests"][0]["message"],
        "Error: from d"
    );
    assert_eq!(project.json("report")["complete"], false);
}

#[test]
fn a_failure_has_the_frames_of_the_original_lines() {
    let library = "interface Gone {\n  x: 1;\n}\nexport function d() {\n  throw new Error();\n}";
    let tests = "import { d } from './lib';\n\n\nit('test_d', () => {\n  d();\n});";
    let project = project(&[
        (
            ".babelrc",
            r#"{"presets": ["@babel/preset-env", "@babel/preset-typescript"]}"#,
        ),
        ("lib.ts", library),
        ("a.test.ts", tests),
    ]);
    for runner in ["jest", "vitest run --globals", "mocha -r tsx a.test.ts"] {
        // No command shows frames yet, so they are read from the runtime's log.
        let frames = "grep -h ^frame $COVLENS_RUN/*.log | sed s,.*/,,";
        let output = project.covlens(&format!("run -- sh -c '{runner} >&2; {frames}'"));
        assert_eq!(output.stdout, "a.test.ts\t5\nlib.ts\t5\n", "{runner}");
    }
}

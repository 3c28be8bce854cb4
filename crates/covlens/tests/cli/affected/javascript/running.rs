//! `affected --run` and `--format args`, through the real runners.

use std::fs;

use serde_json::Value;

use super::setups::{SETUPS, Sample, one_for_each_runner};
use super::{LIBRARY, recorded_on};
use crate::affected::{edit, selected};
use crate::javascript::{ALL_TOOLS, Tools, assert_complete};
use crate::support::Project;

const COMMON_LIBRARY: &str = "exports.a = () => 1;\nexports.b = () => 2;\n";

/// Lets a test add a line to a log outside of the project.
const NOTE: &str = "const note = (word) => fs.appendFileSync('../ran', `${word}\\n`);";

/// The words noted since the last call, sorted.
fn take_notes(project: &Project) -> Vec<String> {
    let log = project.root.with_file_name("ran");
    let text = fs::read_to_string(&log).unwrap();
    fs::write(log, "").unwrap();
    let mut words: Vec<_> = text.lines().map(str::to_owned).collect();
    words.sort();
    words
}

fn findings(project: &Project, path: &str) -> (Value, Vec<String>, Vec<Vec<String>>) {
    let by_line = (1..=7).map(|line| project.json(&format!("tests {path}:{line}")));
    let ids = |answer: Value| {
        let tests = answer["tests"].as_array().unwrap().iter();
        let mut ids: Vec<_> = tests.map(|test| test["id"].to_string()).collect();
        ids.sort();
        ids
    };
    let files = project.json("report")["files"].take();
    (files, project.outcomes(), by_line.map(ids).collect())
}

#[test]
fn only_the_selected_tests_run_and_the_record_is_that_of_a_full_run() {
    let head = format!(
        "import fs from 'node:fs';
        import {{ add, negate }} from '../lib.js';
        {NOTE}"
    );
    let first = format!(
        "{head}
        test('adds', async () => {{ note('adds'); assert.equal(add(1, 2), 3); }});
        test('negates', async () => {{ note('negates'); negate(1); }});"
    );
    let second = format!("{head}\ntest('idles', async () => note('idles'));");
    let files = [
        ("lib.js", LIBRARY),
        ("test/a.test.js", &first),
        ("test/b.test.js", &second),
    ];
    for setup in SETUPS {
        let sample = Sample::recorded(setup, &files);
        let project = &sample.project;
        take_notes(project);
        sample.edit("lib.js", "a + b", "a - b");
        let words = project.covlens("affected --format args").exits(0).stdout;
        let by_hand = format!("{} {words}", setup.program);
        project.plain(&by_hand).exits(1);
        assert_eq!(take_notes(project), ["adds", "negates"]);

        project.covlens("affected --run").exits(1);
        assert_eq!(take_notes(project), ["adds"]);
        assert_eq!(selected(project), ["adds"]);

        sample.edit("lib.js", "a - b", "a ? a - negate(b) : b");
        project.covlens("affected --run").exits(0);
        assert_eq!(take_notes(project), ["adds"]);
        assert!(selected(project).is_empty());

        // No test names it, so the code is only loaded.
        sample.edit("lib.js", "function add", "function idle() {} function add");
        project.covlens("affected --run").exits(0);
        assert!(take_notes(project).is_empty());
        assert!(selected(project).is_empty());
        assert_complete(project);

        let carried = findings(project, &sample.path("lib.js"));
        project.covlens("run").exits(0);
        assert_eq!(carried, findings(project, &sample.path("lib.js")));
    }
}

#[test]
fn hooks_run_just_for_the_selected_tests_and_only_keeps_its_meaning() {
    let tests = format!(
        "const fs = require('node:fs');
        {NOTE}
        describe.only('needed', () => {{
          BEFORE(() => note('before needed'));
          afterEach(() => note('after each'));
          it.only('a', () => {{ note('a'); lib.a(); }});
          it.only('b', () => {{ note('b'); lib.b(); }});
        }});
        describe.only('needless', () => {{
          BEFORE(() => note('before needless'));
          it.only('c', () => note('c'));
        }});
        it('unfocused', () => note('unfocused'));"
    );
    let required = "const lib = require('./lib.js');";
    let imported = "import * as lib from './lib.js';";
    let from_node =
        format!("{required} const {{ describe, it, before, afterEach }} = require('node:test');");
    for tools in ALL_TOOLS {
        for (script, head, before) in [
            ("jest", required, "beforeAll"),
            ("vitest run --globals", imported, "beforeAll"),
            ("mocha a.test.js", required, "before"),
            ("node --test --test-only", &from_node, "before"),
        ] {
            let tests = head.to_owned() + &tests.replace("BEFORE", before);
            let files = [("lib.js", COMMON_LIBRARY), ("a.test.js", &tests)];
            let project = recorded_on(tools, script, &files);
            let outcomes = project.outcomes();
            take_notes(&project);
            edit(&project, "lib.js", "1", "3");
            project.covlens("affected --run").exits(0);
            let expected = ["a", "after each", "before needed"];
            assert_eq!(take_notes(&project), expected, "{script} {tools:?}");
            assert_eq!(project.outcomes(), outcomes, "{script} {tools:?}");
        }
    }
}

#[test]
fn the_snapshots_of_tests_that_are_left_out_stay() {
    let tests = "
        it('a', () => expect(lib.a()).toMatchSnapshot());
        describe('others', () => {
          it('b', () => expect(lib.b()).toMatchSnapshot());
          it('c', () => expect(lib.b()).toMatchSnapshot('with a hint'));
        });";
    let other = "it('d', () => expect(4).toMatchSnapshot());";
    for tools in ALL_TOOLS {
        for (script, head) in [
            ("jest -u", "const lib = require('./lib.js');"),
            (
                "vitest run --globals -u",
                "import * as lib from './lib.js';",
            ),
        ] {
            let tests = format!("{head}{tests}");
            let files = [
                ("lib.js", COMMON_LIBRARY),
                ("a.test.js", &tests),
                ("b.test.js", other),
            ];
            let project = recorded_on(tools, script, &files);
            let snapshots = || {
                let path = |name| {
                    project
                        .root
                        .join(format!("__snapshots__/{name}.test.js.snap"))
                };
                ["a", "b"].map(|name| fs::read_to_string(path(name)).unwrap())
            };
            let before = snapshots();
            edit(&project, "lib.js", "1", "2 - 1");
            assert_eq!(selected(&project), ["a"], "{script} {tools:?}");
            let output = project.covlens("affected --run").exits(0);
            let text = output.stdout + &output.stderr;
            assert!(
                !text.contains("obsolete") && !text.contains("removed"),
                "{text}"
            );
            assert_eq!(snapshots(), before, "{script} {tools:?}");
        }
    }
}

#[test]
fn a_file_that_failed_to_load_is_whole_again_once_it_is_mended() {
    let tests = "
        import { add } from '../lib.js';
        test('adds', async () => assert.equal(add(1, 2), 3));";
    let files = [
        ("lib.js", LIBRARY),
        ("test/a.test.js", tests),
        ("test/b.test.js", "test('idles', async () => {});"),
    ];
    for setup in one_for_each_runner() {
        let sample = Sample::recorded(setup, &files);
        let project = &sample.project;
        let outcomes = project.outcomes();
        sample.edit("lib.js", "function add", "missing(); function add");
        assert_ne!(project.covlens("affected --run").status, 0);
        assert!(selected(project).contains(&"adds".to_owned()));

        sample.edit("lib.js", "missing(); ", "");
        project.covlens("affected --run").exits(0);
        assert_eq!(project.outcomes(), outcomes);
        assert!(selected(project).is_empty());
        assert_complete(project);
    }
}

#[test]
fn tape_runs_the_tests_that_serve_as_hooks() {
    let tests = "const test = require('tape');
        let lib;
        test('setup', async () => { lib = require('./lib.js'); });
        test('a', async (t) => t.ok(lib.a()));
        test('b', async (t) => t.ok(lib.b(), 'b ran'));";
    let files = [("lib.js", COMMON_LIBRARY), ("a.test.js", tests)];
    let project = recorded_on(Tools::Usual, "tape a.test.js", &files);
    edit(&project, "lib.js", "1", "3");
    let output = project.covlens("affected --run").exits(0);
    assert!(!output.stdout.contains("b ran"), "{}", output.stdout);
}

#[test]
fn a_path_that_looks_like_a_pattern_still_names_its_file() {
    let tests = "it('routes', () => { if (require('../../lib.js').a() !== 1) throw 1; });";
    let files = [("lib.js", COMMON_LIBRARY), ("app/[id]/a.test.js", tests)];
    let project = recorded_on(Tools::Usual, "jest", &files);
    edit(&project, "lib.js", "1", "3");
    let words = project.covlens("affected --format args").exits(0).stdout;
    for program in ["jest", "mocha"] {
        let output = project
            .command(program)
            .args(words.lines())
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("routes"), "{text}");
    }
}

#[test]
fn an_edited_type_runs_vitests_type_tests() {
    let of_types = "import { expectTypeOf, test } from 'vitest';\nimport type { Id } from './id';\n\
                    test('id', () => { expectTypeOf<Id>().toEqualTypeOf<string>(); });\n";
    let options = r#""strict": true, "skipLibCheck": true, "module": "preserve", "target": "esnext", "types": []"#;
    let project = crate::javascript::project_on(
        Tools::Usual,
        &[
            (
                "tsconfig.json",
                &format!(r#"{{ "compilerOptions": {{ {options} }} }}"#),
            ),
            (
                "id.ts",
                "export type Id = string;\nexport const one = () => 1;\n",
            ),
            ("id.test-d.ts", of_types),
            (
                "id.test.ts",
                "import { test } from 'vitest';\nimport { one } from './id';\ntest('one', () => { one(); });\n",
            ),
        ],
    );
    project.covlens("run -- vitest run --typecheck").exits(0);
    project.write(
        "id.ts",
        "export type Id = number;\nexport const one = () => 1;\n",
    );
    project.covlens("affected --run").exits(1);
}

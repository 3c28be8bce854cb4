//! What changes to data, snapshots and settings select.

use super::setups::{SETUPS, Sample};
use super::{IDLE_SOURCE, LIBRARY, recorded_on, selected_by_new};
use crate::affected::selected_by;
use crate::javascript::{ALL_TOOLS, Tools};

#[test]
fn data_selects_its_readers_and_settings_select_all() {
    // No test spells a whole name, so only what they did can select them.
    let tests = "
        import { existsSync, readFileSync, readdirSync } from 'node:fs';
        import { readFile } from 'node:fs/promises';
        import { execSync } from 'node:child_process';
        import { add } from '../lib.js';
        const data = (name) => `data/${name}.txt`;
        test('reads', async () => assert.ok(readFileSync(data('a'))));
        test('awaits', async () => assert.ok(await readFile(data('b'))));
        test('seeks', async () => assert.ok(!existsSync(data('c'))));
        test('lists', async () => assert.ok(readdirSync('cases')));
        test('shells', async () => assert.ok(execSync('cat cases/*')));
        test('adds', async () => assert.ok(add(1, 2)));";
    let files = [
        ("lib.js", LIBRARY),
        ("data/a.txt", "old"),
        ("data/b.txt", "old"),
        ("cases/first.txt", "old"),
        ("README.md", "old"),
        ("test/data.test.js", tests),
    ];
    for setup in SETUPS {
        let sample = Sample::recorded(setup, &files);
        let edited = |path| sample.selected_by(path, "old", "new");
        let added = |path| selected_by_new(&sample.project, path, "{}");
        assert_eq!(edited("data/a.txt"), ["reads", "shells"]);
        assert_eq!(edited("data/b.txt"), ["awaits", "shells"]);
        assert_eq!(added("data/c.txt"), ["seeks", "shells"]);
        assert_eq!(added("cases/second.txt"), ["lists", "shells"]);
        assert!(edited("README.md").is_empty());
        assert!(added("NEWS.md").is_empty());
        for setting in [
            "package-lock.json",
            "tsconfig.json",
            "babel.config.js",
            "jest.config.json",
            "vitest.config.mts",
            ".mocharc.yml",
        ] {
            assert_eq!(added(setting).len(), 6, "{setting}");
        }
    }
}

#[test]
fn json_that_an_earlier_test_loaded_counts_for_later_ones() {
    let tests = |test: &str, load: &str| {
        format!(
            "{test}
            require('./lib.js');
            const load = async (name) => {load};
            it('first', () => load('limits'));
            it('second', () => load('limits'));"
        )
    };
    let from_node = "const { it } = require('node:test');";
    let required = "void require(`./data/${name}.json`)";
    let imported = "void await import(`./data/${name}.json`, { with: { type: 'json' } })";
    for (script, tests) in [
        ("jest", tests("", required)),
        ("vitest run --globals", tests("", imported)),
        ("mocha a.test.js", tests("", required)),
        ("node --test", tests(from_node, imported)),
        ("tsx --test a.test.js", tests(from_node, imported)),
    ] {
        let files = [
            IDLE_SOURCE,
            ("data/limits.json", "[1]"),
            ("data/other.json", "[1]"),
            ("a.test.js", &tests),
        ];
        let project = recorded_on(Tools::Usual, script, &files);
        let edited = |path| selected_by(&project, path, "1", "2");
        assert_eq!(edited("data/limits.json"), ["first", "second"], "{script}");
        assert!(edited("data/other.json").is_empty(), "{script}");
    }
}

#[test]
fn a_snapshot_selects_the_tests_of_its_file() {
    let files = [
        IDLE_SOURCE,
        ("a.test.js", "it('a', () => expect(7).toMatchSnapshot());"),
        (
            "b.test.js",
            "it('b', () => expect(require('./lib.js')).toMatchSnapshot());",
        ),
    ];
    for tools in ALL_TOOLS {
        for script in ["jest --ci=false", "vitest run --globals"] {
            let project = recorded_on(tools, script, &files);
            let path = "__snapshots__/a.test.js.snap";
            assert_eq!(selected_by(&project, path, "7", "8"), ["a"], "{script}");
        }
    }
}

#[test]
fn a_source_map_that_is_sought_for_a_stack_trace_is_no_reading() {
    let library = "exports.fail = () => new Error('a').stack;\nexports.idle = () => 1;";
    let tests = "it('fails', () => { require('./lib.js').fail(); });";
    let files = [("lib.js", library), ("a.test.js", tests)];
    for script in ["jest", "vitest run --globals"] {
        let project = recorded_on(Tools::Usual, script, &files);
        let names = selected_by(&project, "lib.js", "1", "2");
        assert!(names.is_empty(), "{script}");
    }
}

#[test]
fn files_that_vite_turns_into_modules_select_their_importers() {
    let raw = "import text from './lib.js?raw';\nit('raw', () => expect(text).toBeTruthy());";
    let globbing = "const pages = import.meta.glob('./pages/*.md');\nit('globs', () => {});";
    let files = [
        ("lib.js", "export const a = () => 1;"),
        ("pages/first.md", ""),
        ("a.test.js", raw),
        ("b.test.js", globbing),
        ("other.js", "export const b = 1;"),
        ("c.test.js", "import './other.js';\nit('idles', () => {});"),
    ];
    for tools in ALL_TOOLS {
        let project = recorded_on(tools, "vitest run --globals", &files);
        assert_eq!(selected_by(&project, "lib.js", "1", "2"), ["raw"]);
        assert_eq!(selected_by_new(&project, "pages/second.md", ""), ["globs"]);
    }
}

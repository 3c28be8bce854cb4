//! What edits to sources select.

use std::fs;

use super::setups::{SETUPS, Sample, one_for_each_runner};
use super::{IDLE_SOURCE, LIBRARY, recorded_on};
use crate::affected::{selected, selected_by};
use crate::javascript::{ALL_TOOLS, Tools};

const NONE: [&str; 0] = [];

const SHAPES: &str = "\
const SIDES = 4;
function label() {
  return 'shape';
}
const LABEL = label();
class Shape {
  name() {
    return LABEL;
  }
}
class Square extends Shape {
  sides() {
    return SIDES;
  }
}
export { Square };
";

#[test]
fn an_edit_selects_the_tests_that_reach_or_load_it() {
    let library_tests = "
        import { add, negate } from '../lib.js';
        test('adds', async () => assert.equal(add(1, 2), 3));
        test('negates', async () => assert.equal(negate(1), -1));";
    let shape_tests = "
        import { Square } from '../index.js';
        test('names', async () => assert.equal(new Square().name(), 'shape'));
        test('counts', async () => assert.equal(new Square().sides(), 4));";
    let index = "import { Square } from './shapes.js';\nexport { Square };\n";
    let files = [
        ("lib.js", LIBRARY),
        ("shapes.js", SHAPES),
        ("index.js", index),
        ("test/lib.test.js", library_tests),
        ("test/shapes.test.js", shape_tests),
    ];
    for setup in SETUPS {
        let sample = Sample::recorded(setup, &files);
        assert_eq!(selected(&sample.project), NONE);
        assert_eq!(sample.selected_by("lib.js", "a + b", "a - b"), ["adds"]);
        let new_guard = "if (!a) return 0; return -a";
        let guarded = sample.selected_by("lib.js", "return -a", new_guard);
        assert_eq!(guarded, ["negates"]);
        let in_method = sample.selected_by("shapes.js", "return SIDES", "return 5");
        assert_eq!(in_method, ["counts"]);

        sample.assert_selects(["shapes.js", "= 4", "= 5"], "counts");
        sample.assert_selects(["shapes.js", "'shape'", "'form'"], "names");
        sample.assert_selects(["shapes.js", "sides() {", "name() {} sides() {"], "names");
        sample.assert_selects(["index.js", "./shapes", "./lib"], "names");

        let layout = "(\n    a // why\n    + b\n  )";
        assert_eq!(sample.selected_by("lib.js", "a + b", layout), NONE);
        let pragma = "// @ts-nocheck\nfunction add";
        sample.assert_selects(["lib.js", "function add", pragma], "adds");
    }
}

#[test]
fn a_value_that_an_earlier_test_left_behind_counts_for_later_ones() {
    let rates = "
        function compute() {
          return 2;
        }
        export { compute };";
    let cache = "
        import { compute as make } from './rates.js';
        let kept;
        function rate() {
          kept ??= make();
          return kept;
        }
        export { rate };";
    let sizes = "
        function measure() {
          return 3;
        }
        export { measure };";
    let lazy = "
        import { measure as find } from './sizes.js';
        const SIZE = find();
        const UNIT = 'cm';
        export { SIZE, UNIT };";
    let tests = "
        import { compute } from '../rates.js';
        import { measure } from '../sizes.js';
        import { rate } from '../cache.js';
        test('fills', async () => assert.ok(rate()));
        test('uses the cache', async () => assert.equal(rate(), 2));
        test('loads', async () => assert.ok(await import('../lazy.js')));
        test('uses the module', async () => assert.equal((await import('../lazy.js')).SIZE, 3));
        test('calls both', async () => assert.ok(compute() + measure()));";
    let files = [
        ("rates.js", rates),
        ("cache.js", cache),
        ("sizes.js", sizes),
        ("lazy.js", lazy),
        ("test/kept.test.js", tests),
    ];
    for setup in SETUPS {
        let sample = Sample::recorded(setup, &files);
        sample.assert_selects(["lazy.js", "'cm'", "'mm'"], "uses the module");
        sample.assert_selects(["sizes.js", "3", "4"], "uses the module");
        let users = ["calls both", "fills", "uses the cache"];
        assert_eq!(sample.selected_by("rates.js", "2", "4"), users);
    }
}

#[test]
fn a_child_process_counts_for_the_tests_that_it_serves() {
    let program = "
        function greet() {
          return 'hello';
        }
        console.log(greet());";
    let server = "
        function answer(number) {
          return number * 2;
        }
        process.on('message', (number) => process.send(number && answer(number)));";
    let children = "
        import { execSync } from 'node:child_process';
        test('greets', async () => assert.match(`${execSync('node cli.cjs')}`, /hello/));
        test('idles', async () => {});";
    let clients = "
        import { fork } from 'node:child_process';
        let server;
        const ask = (number) => new Promise((answer) => {
          server ??= fork('server.cjs', { execArgv: [] });
          server.once('message', answer).send(number);
        });
        test('starts', async () => assert.equal(await ask(0), 0));
        test('asks', async () => {
          assert.equal(await ask(2), 4);
          server.disconnect();
        });";
    let files = [
        ("cli.cjs", program),
        ("server.cjs", server),
        ("test/children.test.js", children),
        ("test/clients.test.js", clients),
    ];
    for setup in one_for_each_runner() {
        let sample = Sample::recorded(setup, &files);
        assert_eq!(sample.selected_by("cli.cjs", "hello", "bye"), ["greets"]);
        assert_eq!(sample.selected_by("cli.cjs", "log", "error"), ["greets"]);
        sample.assert_selects(["server.cjs", "* 2", "* 3"], "asks");
    }
}

#[test]
fn a_removed_module_selects_the_tests_that_mock_it() {
    let mocking = "jest.mock('./db', () => ({}));\nit('mocks', () => {});";
    let files = [
        ("db.js", "exports.open = () => 1;"),
        ("a.test.js", mocking),
        IDLE_SOURCE,
        ("b.test.js", "it('idles', () => { require('./lib.js'); });"),
    ];
    let project = recorded_on(Tools::Usual, "jest", &files);
    fs::remove_file(project.root.join("db.js")).unwrap();
    assert_eq!(selected(&project), ["mocks"]);
}

#[test]
fn a_global_set_up_counts_for_all_tests() {
    let library = "exports.port = () => {\n  return 80;\n};";
    let start = "const { port } = require('../lib.js');\nmodule.exports = () => { port(); };";
    let files = [
        ("lib.js", library),
        ("test/start.js", start),
        ("a.test.js", "it('a', () => {});"),
        ("b.test.js", "it('b', () => {});"),
    ];
    for tools in ALL_TOOLS {
        let project = recorded_on(tools, "jest -i --globalSetup ./test/start.js", &files);
        assert_eq!(selected_by(&project, "lib.js", "80", "81"), ["a", "b"]);
    }
}

#[test]
fn a_source_selects_the_tests_that_run_what_was_built_from_it() {
    let source = "export const one = (): number => 1;";
    let built = "exports.one = () => 1;";
    let on_build = "require('../dist/lib.js');\nrequire('node:test')('built', () => {});";
    let beside_source = "require('./two.js');\nrequire('node:test')('plain', () => {});";
    let files = [
        ("src/lib.ts", source),
        ("dist/lib.js", built),
        ("lib/two.js", "exports.two = 2;"),
        ("lib/two.test.js", beside_source),
        ("test/lib.test.js", on_build),
    ];
    let project = recorded_on(Tools::Usual, "node --test", &files);
    assert_eq!(selected_by(&project, "src/lib.ts", "1", "2"), ["built"]);
}

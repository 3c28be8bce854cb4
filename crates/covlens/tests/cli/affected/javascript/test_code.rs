//! What edits to tests, their helpers and their mocks select.

use super::setups::{Sample, one_for_each_runner};
use super::{IDLE_SOURCE, LIBRARY, recorded_on, selected_by_new};
use crate::affected::{edit, listed, selected, selected_by};
use crate::javascript::{ALL_TOOLS, Tools};

#[test]
fn new_and_edited_tests_and_the_users_of_a_helper_are_selected() {
    let tests = "
        import { add } from '../lib.js';
        import { one } from '../__fixtures__/numbers.js';
        const two = 2;
        test('adds', async () => assert.equal(add(one, two), 3));
        test('doubles', async () => assert.equal(add(two, two), 4));";
    let files = [
        ("lib.js", LIBRARY),
        ("__fixtures__/numbers.js", "const one = 1;\nexport { one };"),
        ("test/a.test.js", tests),
        ("test/b.test.js", "test('idles', async () => {});"),
    ];
    for setup in one_for_each_runner() {
        let sample = Sample::recorded(setup, &files);
        let path = "test/a.test.js";
        assert_eq!(sample.selected_by(path, "3)", "5)"), ["adds"]);
        assert_eq!(sample.selected_by(path, "= 2", "= 3"), ["adds", "doubles"]);
        assert!(sample.selected_by(path, "= 2", "= /* two */ 2").is_empty());
        sample.assert_selects(["__fixtures__/numbers.js", "1", "2"], "adds");

        sample.edit(path, "'doubles'", "'is \"twice\"'");
        sample.write("test/c.test.js", "test('is new', async () => {});");
        let mut new_ids = listed(&sample.project, "");
        new_ids.sort();
        let expected = [
            sample.path(path) + "::is \"twice\"",
            sample.path("test/c.test.js") + "::is new",
        ];
        assert_eq!(new_ids, expected);

        sample.project.covlens("affected --run").exits(0);
        let ids: Vec<String> = sample.project.tests("tests").into_keys().collect();
        let [renamed, new] = expected;
        let adds = sample.path(path) + "::adds";
        let idles = sample.path("test/b.test.js") + "::idles";
        assert_eq!(ids, [adds, renamed, idles, new]);
        assert!(selected(&sample.project).is_empty());
    }
}

#[test]
fn a_hook_selects_the_tests_of_its_suite() {
    let tests = "
        require('./lib.js');
        describe('outer', () => {
          beforeEach(() => { globalThis.size = 1; });
          describe('inner', () => {
            it('first', () => {});
          });
        });
        it('second', () => {});";
    let files = [IDLE_SOURCE, ("a.test.js", tests)];
    let project = recorded_on(Tools::Usual, "mocha a.test.js", &files);
    let selected_by = |old, new| selected_by(&project, "a.test.js", old, new);
    assert_eq!(selected_by("= 1", "= 2"), ["outer > inner > first"]);
    assert_eq!(
        selected_by("it('first'", "it('third', () => {}); it('first'"),
        ["outer > inner > third"]
    );
}

#[test]
fn a_root_hook_of_mocha_selects_the_tests_of_other_files() {
    let hooked = "beforeEach(() => { globalThis.size = 1; });\nit('a', () => {});";
    let files = [
        IDLE_SOURCE,
        ("test/a.js", hooked),
        ("test/b.js", "it('b', () => require('../lib.js'));"),
    ];
    let project = recorded_on(Tools::Usual, "mocha", &files);
    assert_eq!(selected_by(&project, "test/a.js", "1", "2"), ["a", "b"]);
    let another = "afterEach(() => { throw 1; });\nit('c', () => {});";
    let names = selected_by_new(&project, "test/c.js", another);
    assert_eq!(names, ["a", "b", "c"]);
    let names = selected_by_new(&project, "test/setup.js", "globalThis.size = 3;");
    assert_eq!(names, ["a", "b"]);
}

#[test]
fn a_new_subtest_takes_its_parent_along() {
    let on_tape = "const test = require('tape');
        test('parent', (t) => {
          t.test('old', async () => {});
          t.end();
        });
        test('other', async () => require('./lib.js'));";
    let on_node = "const test = require('node:test');
        test('parent', async (t) => {
          await t.test('old', () => {});
        });
        test('other', () => require('./lib.js'));";
    for (script, tests) in [("tape a.test.js", on_tape), ("node --test", on_node)] {
        for tools in ALL_TOOLS {
            let files = [IDLE_SOURCE, ("a.test.js", tests)];
            let project = recorded_on(tools, script, &files);
            let wait = if tests == on_node { "await" } else { "" };
            let both = format!("t.test('new', async () => {{ throw 1; }}); {wait} t.test('old'");
            edit(&project, "a.test.js", "t.test('old'", &both);
            let family = ["parent", "parent > new", "parent > old"];
            assert_eq!(selected(&project), family, "{script}");
            project.covlens("affected --run").exits(1);
            let new = &project.tests("tests")["a.test.js::parent > new"];
            assert_eq!(new["outcome"], "failed");
        }
    }
}

#[test]
fn mocks_and_set_up_files_select_the_tests_that_may_use_them() {
    let files = [
        ("db.js", "exports.size = () => 1;"),
        ("mail.js", "exports.send = () => 1;"),
        ("__mocks__/db.js", "exports.size = () => 2;"),
        ("prepare.js", "globalThis.limit = 3;"),
        (
            "a.test.js",
            "jest.mock('./db'); jest.mock('./mail');
            it('mocks', () => expect(require('./db').size()).toBe(2));",
        ),
    ];
    let project = recorded_on(Tools::Usual, "jest --setupFiles ./prepare.js", &files);
    let by_edit = selected_by(&project, "__mocks__/db.js", "2", "3");
    assert_eq!(by_edit, ["mocks"]);
    let by_new_mock = selected_by_new(&project, "__mocks__/mail.js", "");
    assert_eq!(by_new_mock, ["mocks"]);
    assert_eq!(selected_by(&project, "prepare.js", "3", "4"), ["mocks"]);
    let docblock = "/** @jest-environment jsdom */ jest.mock('./db')";
    let by_pragma = selected_by(&project, "a.test.js", "jest.mock('./db')", docblock);
    assert_eq!(by_pragma, ["mocks"]);
}

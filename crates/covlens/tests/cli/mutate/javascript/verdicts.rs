//! Verdicts equal those of real edits, whichever runner gives them.

use super::{Tools, mutate_under, project, project_on, verdicts};

const VARIED: &str = "\
const RATES = { low: 1, name: 'tax' }
let calls = 0
class Cart {
  items = []
  add(item, count = 1) {
    if (!item) throw new TypeError('no item')
    calls++
    this.items.push({ ...item, count })
  }
  get total() {
    let sum = 0
    for (const { price, count } of this.items) sum += price * count
    return sum > 10 ? sum - RATES.low : sum
  }
}
const label = (a, b, c) => (a ?? b ?? c).trim()
const isOpen = (shop) => shop && shop.open && !shop.full
module.exports = { Cart, label, isOpen, calls: () => calls }
";

const VARIED_TESTS: &str = "
    const assert = require('assert');
    const { Cart, label, isOpen, calls } = require('./lib.js');
    it('adds up', () => {
      const cart = new Cart();
      cart.add({ price: 6 }, 2);
      assert.equal(cart.total, 11);
      assert.throws(() => cart.add(), TypeError);
    });
    it('counts', () => assert.equal(calls(), 1));
    it('labels', () => assert.equal(label(null, ' b ', 'c'), 'b'));
    it('opens', () => assert.ok(isOpen({ open: true })));";

#[test]
fn verdicts_under_mocha_and_jest_agree_with_real_edits() {
    let project = project(&[("lib.js", VARIED), ("a.test.js", VARIED_TESTS)]);
    let (under_mocha, starts) = mutate_under(&project, "mocha a.test.js");
    assert!(under_mocha.mutants().len() > 20);
    assert_eq!(under_mocha.giving("sum >= 10").status(), "Survived");
    assert_eq!(under_mocha.giving("calls--").killer(), "a.test.js::counts");
    assert_eq!(starts, 1);
    under_mocha.agrees_with_real_edits(&project, "mocha a.test.js");

    let (under_jest, starts) = mutate_under(&project, "jest");
    assert_eq!(verdicts(&under_jest), verdicts(&under_mocha));
    assert_eq!(starts, 1);
}

#[test]
fn each_runner_switches_mutants_in_functions_and_at_import() {
    let library = "const LIMIT = 1;\nexport const isSmall = (n) => n < LIMIT;\n";
    let tests = |runner: &str| {
        format!(
            "import assert from 'node:assert'; import {{ isSmall }} from './lib.mjs'; {runner};
             it('is large', async () => assert.ok(!isSmall(1)));"
        )
    };
    let jest = "node --experimental-vm-modules node_modules/.bin/jest --testMatch **/a.test.mjs";
    let runs = [
        (Tools::Usual, "vitest run", "import { it } from 'vitest'"),
        (Tools::Newer, "vitest run", "import { it } from 'vitest'"),
        (
            Tools::Usual,
            "node --test",
            "import { it } from 'node:test'",
        ),
        (Tools::Usual, "tape a.test.mjs", "import it from 'tape'"),
        (Tools::Newer, jest, ""),
    ];
    for (tools, command, runner) in runs {
        let project = project_on(
            tools,
            &[("lib.mjs", library), ("a.test.mjs", &tests(runner))],
        );
        let (report, starts) = mutate_under(&project, command);
        let expected = ["Killed 1: 1 => 2", "Killed 2: < => <=", "Killed 2: < => >="];
        assert_eq!(verdicts(&report), expected, "{command} {tools:?}");
        assert_eq!(report.giving("= 2").killer(), "a.test.mjs::is large");
        assert_eq!(starts, 1, "{command} {tools:?}");
    }
}

#[test]
fn the_second_runner_of_a_command_gets_cold_trials() {
    let library = "export const a = () => 1;\nexport const b = () => 3;";
    let runs = [
        ("vitest run", "import { it } from 'vitest'"),
        ("node --test", "import { it } from 'node:test'"),
        ("tape", "import it from 'tape'"),
        ("mocha", ""),
    ];
    for (runner, import) in runs {
        let tests = format!(
            "import assert from 'node:assert'; import {{ a, b }} from './lib.mjs'; {import};
             it('checks one', async () => {{ assert.equal(a(), 1); b(); }});"
        );
        let first = "require('tape')('first', async () => {});";
        let project = project(&[
            ("lib.mjs", library),
            ("a.test.mjs", &tests),
            ("test/first.js", first),
        ]);
        let command = format!("sh -c \"node test/first.js && {runner} a.test.mjs\"");
        let (report, starts) = mutate_under(&project, &command);
        assert_eq!(
            verdicts(&report),
            ["Killed 1: 1 => 2", "Survived 2: 3 => 4"],
            "{runner}"
        );
        assert!(starts > 2, "{runner}");
    }
}

#[test]
fn a_subtest_kills_with_what_its_parent_worked_out() {
    let tests = "require('tape')('outer', (outer) => {
        const word = require('./lib.js').word();
        outer.test('inner', (inner) => { inner.equal(word, 'a'); inner.end(); });
    });";
    let project = project(&[
        ("lib.js", "exports.word = () => 'a';"),
        ("a.test.js", tests),
    ]);
    let (report, _) = mutate_under(&project, "node a.test.js");
    assert_eq!(verdicts(&report), ["Killed 1: 'a' => ''"]);
}

#[test]
fn a_test_that_only_the_mutant_declares_can_kill_it() {
    let tests = "const { last } = require('./lib.js');
        for (let n = 0; n <= last; n++) it(`case ${n}`, () => require('assert').ok(n < 2));";
    let project = project(&[("lib.js", "exports.last = 1;"), ("a.test.js", tests)]);
    let (report, _) = mutate_under(&project, "mocha a.test.js");
    assert_eq!(verdicts(&report), ["Killed 1: 1 => 2"]);
}

#[test]
fn child_processes_and_worker_threads_see_the_mutant() {
    let tests = "const { execFileSync } = require('child_process');
        const { Worker } = require('worker_threads');
        it('in a process', () => {
          const text = execFileSync(process.execPath, ['-p', 'require(`./lib.js`).a()'], { env: {} });
          expect(`${text}`).toBe('a\\n');
        });
        it('in a thread', async () => {
          const worker = new Worker(`${__dirname}/test/worker.js`);
          const [code] = await require('events').once(worker, 'exit');
          expect(code).toBe(3);
        });";
    let project = project(&[
        ("lib.js", "exports.a = () => 'a';\nexports.b = () => 3;"),
        ("test/worker.js", "process.exit(require('../lib.js').b());"),
        ("a.test.js", tests),
    ]);
    let (report, starts) = mutate_under(&project, "jest");
    assert_eq!(report.giving("''").killer(), "a.test.js::in a process");
    assert_eq!(report.giving("4").killer(), "a.test.js::in a thread");
    assert_eq!(starts, 1);
}

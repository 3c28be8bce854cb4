// Jest stays, and runs each order's files in its own process. It gives every file a fresh realm.
'use strict';

const { describeFailure } = require('../failures.cjs');
const { Leftovers } = require('./leftovers.cjs');
const { Resident } = require('./resident.cjs');
const { reuseCompiledScripts } = require('./scripts.cjs');

/**
 * @param {import('./witness.cjs').Witness} witness
 * @param {any} TestRunner
 */
function stayInJest(witness, TestRunner) {
  const runTests = TestRunner.prototype.runTests;

  /** @type {(this: any, files: {path: string}[], watcher: unknown, options: unknown) => unknown} */
  TestRunner.prototype.runTests = async function (files, watcher, options) {
    const resident = Resident.claim(witness);
    if (!resident) {
      return runTests.call(this, files, watcher, options);
    }
    reuseCompiledScripts();
    const leftovers = new Leftovers();
    // No reporter listens to this one.
    const runner = new TestRunner(this._globalConfig, this._context);

    for (;;) {
      const order = resident.nextOrder();
      const stopListening = runner.on('test-file-failure', (/** @type {any} */ [, error]) => {
        resident.reportCrash(describeFailure(error).message);
        order.isOver = !order.isSurvey;
      });
      leftovers.takeStock();
      const planned = [...order.files].flatMap((path) => files.filter((it) => it.path === path));
      for (const file of planned) {
        if (!order.isOver) {
          witness.follow(order);
          witness.expectTests();
          await runTests.call(runner, [file], watcher, { serial: true });
          witness.unfollow();
        }
      }
      stopListening();
      const isClean = await leftovers.clear();
      resident.finishOrder({ isSpoiled: witness.takeLastingChildren() || !isClean });
    }
  };
}

module.exports = { stayInJest };

// Jest stays, and runs each order's files in its own process. It gives every file a fresh realm.
'use strict';

const { relative } = require('node:path');
const { describeFailure } = require('../failures.cjs');
const { Leftovers } = require('./leftovers.cjs');
const { Resident } = require('./resident.cjs');
const { reuseCompiledScripts } = require('./scripts.cjs');

/** @typedef {import('./order.cjs').Order} Order */
/** @typedef {import('./witness.cjs').Witness} Witness */
/** @typedef {{path: string}} TestFile */

/**
 * @param {Witness} witness
 * @param {any} TestRunner
 */
function stayInJest(witness, TestRunner) {
  const runTests = TestRunner.prototype.runTests;

  /** @type {(this: any, files: TestFile[], watcher: unknown, options: unknown) => Promise<void>} */
  TestRunner.prototype.runTests = async function (files, watcher, options) {
    const resident = Resident.claim(witness);
    if (!resident) {
      return runTests.call(this, files, watcher, options);
    }
    reuseCompiledScripts();
    // Jest's scheduler does not listen to this one.
    const runner = new TestRunner(this._globalConfig, this._context);
    const stay = new Stay(witness, (file) =>
      runTests.call(runner, [file], watcher, { serial: true }),
    );
    runner.on('test-file-failure', (/** @type {unknown[]} */ [, error]) => stay.crash(error));
    // Jest removes all handlers for each file, and has none of its own once the tests have ended.
    process.on('uncaughtExceptionMonitor', () => {
      if (process.listenerCount('uncaughtException') === 0) {
        process.once('uncaughtException', (error) => stay.crash(error));
      }
    });

    for (;;) {
      const order = resident.nextOrder();
      const planned = [...order.files].flatMap((path) => files.filter((it) => it.path === path));
      resident.finishOrder(await stay.carryOut(order, planned));
    }
  };
}

class Stay {
  #witness;
  #runFile;
  #leftovers = new Leftovers();

  /**
   * @param {Witness} witness
   * @param {(file: TestFile) => Promise<void>} runFile
   */
  constructor(witness, runFile) {
    this.#witness = witness;
    this.#runFile = runFile;
  }

  /**
   * @param {Order} order
   * @param {TestFile[]} files
   */
  async carryOut(order, files) {
    const witness = this.#witness;
    let isSpoiled = false;
    for (const file of files) {
      if (order.isOver) {
        break;
      }
      this.#leftovers.takeStock();
      witness.follow(order);
      witness.expectTests();
      await this.#runFile(file);
      witness.unfollow();
      const path = relative(witness.manifest.root, file.path);
      if (await this.#leftovers.delayTheExit()) {
        this.#noteUntidyEnd(order, path, 'delays-the-exit');
      }
      // Jest sets one too, if a test file logs or imports after its end.
      if (process.exitCode) {
        this.#noteUntidyEnd(order, path, 'sets-a-status');
      }
      isSpoiled = !(await this.#leftovers.clear()) || isSpoiled;
    }
    return { isSpoiled: witness.takeLastingChildren() || isSpoiled };
  }

  /** @param {unknown} error */
  crash(error) {
    const { order, pipes } = this.#witness;
    if (order && !order.isSurvey) {
      pipes.answer('crashed', describeFailure(error).message);
      order.isOver = true;
    }
  }

  /**
   * Only a real run shows whether Jest then hangs or fails.
   * @param {Order} order
   * @param {string} path
   * @param {import('./notes.cjs').Fact} fact
   */
  #noteUntidyEnd(order, path, fact) {
    if (order.isSurvey) {
      order.notes.add(path, fact);
    } else if (order.mutant !== undefined && !order.notes.has(path, fact)) {
      this.#witness.pipes.answer('unfit', `${path} ends untidily`);
      order.isOver = true;
    }
  }
}

module.exports = { stayInJest };

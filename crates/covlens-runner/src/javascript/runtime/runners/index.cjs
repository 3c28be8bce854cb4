// Notices test runners as they are loaded, and attaches to them.
'use strict';

const { readFileSync, statSync } = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const vm = require('node:vm');
const { attachToJest, leaveOutJestFiles, serveJest, watchJestSettings } = require('./jest.cjs');
const { attachToMocha, leaveOutMochaFiles, watchMochaLoading } = require('./mocha.cjs');
const { attachToNodeTest } = require('./node-test.cjs');
const { attachToTape } = require('./tape.cjs');
const { VITEST_FILE, attachToVitest, withVitestHook } = require('./vitest.cjs');

const JEST_TRANSFORM = /\/@jest\/transform\/build\/index\.js$/;
const JEST_CIRCUS = /\/jest-circus\/(build\/)?runner\.js$/;
const JEST_SETTINGS = /\/jest-config\/build\/index\.js$/;
const JEST_SEQUENCER = /\/@jest\/test-sequencer\/build\/index\.js$/;
const MOCHA_RUNNER = /\/mocha\/lib\/runner\.c?js$/;
const MOCHA_MAIN = /\/mocha\/lib\/mocha\.c?js$/;
const TAPE = /\/tape\/lib\/results\.js$/;
const UNKNOWN_RUNNER = /\/node_modules\/(ava|jasmine|jest-jasmine2|qunit|tap|uvu|@hapi\/lab)\//;
const OTHER_COVERAGE = /\/node_modules\/(nyc|c8)\/bin\//;

/**
 * @typedef {object} Runtime
 * @property {import('../recorder.cjs').Recorder} recorder
 * @property {import('../sources.cjs').Sources} sources
 * @property {import('../callers.cjs').Callers} callers
 * @property {import('../reads.cjs').Reads} reads
 * @property {import('../trials/index.cjs').Stage | null} stage Only on a warm stage.
 */

class Runners {
  #runtime;
  #recorder;
  #watchesContexts = false;
  #watchesNodeTest = false;
  #watchesVitest = false;

  /** @param {Runtime} runtime */
  constructor(runtime) {
    this.#runtime = runtime;
    this.#recorder = runtime.recorder;
    const isNodeTestParent = process.execArgv.includes('--test');
    if (isNodeTestParent || process.env.NODE_TEST_CONTEXT) {
      this.#watchNodeTest();
    }
    this.#lookAtMainScript();
  }

  /** With a compiler's hooks, as under tsx, another thread reads the modules that this one runs. */
  #lookAtMainScript() {
    const file = process.argv[1] ?? '';
    try {
      if (!file.includes('/node_modules/') && statSync(file).isFile()) {
        this.beforeCompile(file, readFileSync(file, 'utf8'));
      }
    } catch {
      // Node completes the name itself, or says what is wrong with it.
    }
  }

  /** @param {string} file */
  wantsToPatch(file) {
    return VITEST_FILE.test(file);
  }

  /**
   * @param {string} file
   * @param {string} text
   * @returns {string} The text to run.
   */
  see(file, text) {
    if (!VITEST_FILE.test(file)) {
      this.beforeCompile(file, text);
      return text;
    }
    if (!this.#watchesVitest) {
      this.#watchesVitest = true;
      attachToVitest(this.#runtime);
      this.#watchContexts();
    }
    return withVitestHook(text);
  }

  /**
   * @param {string} file
   * @param {string} text
   */
  beforeCompile(file, text) {
    if (!file.includes('/node_modules/') && /["']node:test["']/.test(text)) {
      this.#watchNodeTest();
    }
  }

  /**
   * @param {string} file
   * @param {{exports: any}} module
   */
  afterCompile(file, module) {
    const { recorder, stage } = this.#runtime;
    stage?.afterCompile(file, module);
    if (JEST_TRANSFORM.test(file)) {
      serveJest(this.#runtime, module);
      this.#watchContexts();
    } else if (JEST_CIRCUS.test(file)) {
      attachToJest(recorder, module);
    } else if (JEST_SETTINGS.test(file)) {
      watchJestSettings(recorder, module);
    } else if (JEST_SEQUENCER.test(file)) {
      leaveOutJestFiles(recorder, module.exports.default);
    } else if (MOCHA_RUNNER.test(file)) {
      attachToMocha(recorder, module.exports.Runner ?? module.exports);
    } else if (MOCHA_MAIN.test(file)) {
      stage?.restartForEachOrder();
      stage?.witness.expectTests();
      watchMochaLoading(recorder, module.exports);
      leaveOutMochaFiles(recorder, module.exports);
    } else if (TAPE.test(file)) {
      stage?.restartForEachOrder();
      stage?.witness.expectTests();
      attachToTape(recorder, module.exports);
    } else if (UNKNOWN_RUNNER.test(file)) {
      const name = UNKNOWN_RUNNER.exec(file)?.[1];
      recorder.sendOnce('note', `covlens does not know ${name}: what it runs counts for no test`);
    } else if (OTHER_COVERAGE.test(file)) {
      recorder.noteOtherCoverage();
    }
  }

  #watchNodeTest() {
    if (!this.#watchesNodeTest) {
      this.#watchesNodeTest = true;
      this.#runtime.stage?.restartForEachOrder();
      attachToNodeTest(this.#recorder);
    }
  }

  /** Jest, jsdom and Vitest's `vm` pools run sources in realms of their own. */
  #watchContexts() {
    if (this.#watchesContexts) {
      return;
    }
    this.#watchesContexts = true;
    vm.createContext = new Proxy(vm.createContext, {
      apply: (createContext, receiver, parameters) => {
        const context = Reflect.apply(createContext, receiver, parameters);
        this.#recorder.exposeIn(context);
        return context;
      },
    });
    syncBuiltinESMExports();
  }
}

module.exports = { Runners };

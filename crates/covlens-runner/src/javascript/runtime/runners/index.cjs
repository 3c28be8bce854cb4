// Notices test runners as they are loaded, and attaches to them.
'use strict';

const { syncBuiltinESMExports } = require('node:module');
const vm = require('node:vm');
const { attachToJest } = require('./jest.cjs');
const { attachToMocha } = require('./mocha.cjs');
const { attachToNodeTest } = require('./node-test.cjs');
const { attachToTape } = require('./tape.cjs');
const { VITEST_FILE, attachToVitest, withVitestHook } = require('./vitest.cjs');

const JEST_RUNTIME = /\/jest-runtime\/build\/index\.js$/;
const JEST_CIRCUS = /\/jest-circus\/(build\/)?runner\.js$/;
const MOCHA = /\/mocha\/lib\/runner\.c?js$/;
const TAPE = /\/tape\/lib\/results\.js$/;
const UNKNOWN_RUNNER = /\/node_modules\/(ava|jasmine|jest-jasmine2|qunit|tap|uvu|@hapi\/lab)\//;
const OTHER_COVERAGE = /\/node_modules\/(nyc|c8)\/bin\//;
const SCRIPT = /\.[cm]?[jt]sx?$/;

class Runners {
  #recorder;
  #sources;
  #watchesContexts = false;
  #watchesNodeTest = false;
  #watchesVitest = false;

  /**
   * @param {import('../recorder.cjs').Recorder} recorder
   * @param {import('../sources.cjs').Sources} sources
   */
  constructor(recorder, sources) {
    this.#recorder = recorder;
    this.#sources = sources;
    const isNodeTestParent = process.execArgv.includes('--test');
    if (isNodeTestParent || process.env.NODE_TEST_CONTEXT) {
      this.#watchNodeTest();
    }
  }

  /**
   * Whether a file that is being read may show that a runner is about to start.
   * @param {string} file
   */
  wantsToSee(file) {
    return file.includes('/node_modules/') ? VITEST_FILE.test(file) : SCRIPT.test(file);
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
      attachToVitest(this.#recorder, this.#sources);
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
    const recorder = this.#recorder;
    if (JEST_RUNTIME.test(file)) {
      this.#watchContexts();
    } else if (JEST_CIRCUS.test(file)) {
      attachToJest(recorder, this.#sources, module);
    } else if (MOCHA.test(file)) {
      attachToMocha(recorder, module.exports.Runner ?? module.exports);
    } else if (TAPE.test(file)) {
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

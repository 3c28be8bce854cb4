// Tells what tests do from what their tools do to find and load code.
//
// What is not known to be a tool's doing counts as the tests'.
'use strict';

const { pathOf } = require('./failures.cjs');
const { callingFiles } = require('./stack.cjs');

const NEAREST_FRAMES = 2;

/** These only pass a call on. */
const GO_BETWEEN = /^node:(fs|child_process|internal\/(fs|child_process|util))|\/graceful-fs\//;

const SNAPSHOTS =
  /\/(jest-snapshot|@jest\/snapshot-utils|@vitest\/snapshot)\/|^node:internal\/test_runner\/snapshot/;

const LOADER =
  /^node:internal\/modules\/|\/(jest-runtime|vite-node)\/|\/module-(runner|evaluator)\.js$|\/\.pnp\./;

/** All that these call on works for them. */
const TOOL = new RegExp(
  [
    '/node_modules/(jest-(haste-map|resolve|config|message-util)|@jest/(transform|reporters))/',
    '/node_modules/@babel/core/lib/config/files/',
    '/node_modules/(ts-jest|ts-node|tsx|@babel/register|(@cspotcode/)?source-map-support)/',
    '/node_modules/(tape/bin/|mocha/lib/cli/(lookup-files|collect-files|config|options))',
    '^node:(assert|internal/(assert|errors|source_map|test_runner/(runner|coverage)))',
  ].join('|'),
);

/** These also call tests, so only their own calls are theirs. */
const RUNNER = /\/node_modules\/(mocha|tape|vitest|@vitest\/[^/]+|jest-[^/]+|@jest\/[^/]+)\//;
const VITE = /\/node_modules\/(rolldown-)?vite\//;

/** Programs that look through a project by themselves, and build nothing for its tests. */
const BYSTANDER = new RegExp(
  '/(npm|npx|pnpm|yarn|corepack|nx|turbo|lerna|jest|vitest|nyc|c8|' +
    'eslint|prettier|standard|xo|jshint|jscs|tsd)(-cli|-[\\d.]+)?(\\.[cm]?js)?$',
);

/**
 * @typedef {'program' | 'loading-module' | 'snapshots' | 'loader' | 'tool' | 'bystander'} Caller
 * A `loading-module` is the program, at work while one of its modules is being loaded.
 */

class Callers {
  #recorder;
  #root;
  #isBystander = BYSTANDER.test(process.argv[1] ?? '') || process.argv.includes('--noEmit');

  /** @param {import('./recorder.cjs').Recorder} recorder */
  constructor(recorder) {
    this.#recorder = recorder;
    this.#root = `${recorder.manifest.root}/`;
  }

  /** This process has a runner that searches the project, whatever program it was started as. */
  expectSearching() {
    this.#isBystander = true;
  }

  /**
   * A call with no frame of the project may still be a library's, on behalf of a test.
   * @param {Function} callee
   * @returns {Caller}
   */
  of(callee) {
    // Most calls come straight from a tool, and a few frames cost far less than all.
    const [nearest = ''] = filesThatCall(callee, NEAREST_FRAMES);
    const plainCaller = this.#byDirectCaller(nearest);
    if (plainCaller) {
      return plainCaller;
    }
    const files = filesThatCall(callee, Infinity);
    return this.#byDirectCaller(files[0] ?? '') ?? this.#byWholeStack(files);
  }

  get #isIdle() {
    return this.#isBystander && !this.#recorder.areTestsUnderWay;
  }

  /**
   * @param {string} file
   * @returns {Caller | undefined}
   */
  #byDirectCaller(file) {
    if (LOADER.test(file)) {
      return 'loader';
    }
    if (SNAPSHOTS.test(file) && this.#recorder.areTestsUnderWay) {
      return 'snapshots';
    }
    const isTool = TOOL.test(file) || RUNNER.test(file) || (this.#isIdle && VITE.test(file));
    return isTool ? 'tool' : undefined;
  }

  /**
   * @param {string[]} files
   * @returns {Caller}
   */
  #byWholeStack(files) {
    const client = files.find((it) => TOOL.test(it) || LOADER.test(it) || this.#isOfProject(it));
    if (client && TOOL.test(client)) {
      return 'tool';
    }
    if (this.#isIdle && !(client && this.#isOfProject(client))) {
      return 'bystander';
    }
    return files.some((it) => LOADER.test(it)) ? 'loading-module' : 'program';
  }

  /** @param {string} place */
  #isOfProject(place) {
    const file = pathOf(place);
    return file.startsWith(this.#root) && !/\/(node_modules|\.yarn)\//.test(file);
  }
}

/**
 * @param {Function} callee
 * @param {number} frameLimit
 */
function filesThatCall(callee, frameLimit) {
  const files = callingFiles(callee, frameLimit);
  return files.filter((it) => it && !it.startsWith(__dirname) && !GO_BETWEEN.test(it));
}

module.exports = { Callers };

// Vitest, through the callbacks of the runner object in each of its workers.
//
// Nothing outside can reach that object, so a call to us is put into the function that starts it.
'use strict';

const vm = require('node:vm');

/** @typedef {import('../recorder.cjs').Recorder} Recorder */
/** @typedef {import('../recorder.cjs').Test} Test */

const VITEST_FILE = /\/node_modules\/(@vitest\/runner|vitest)\/dist\/.*\.m?js$/;
const START_OF_TESTS = /^async function startTests[$\d]*\(\w+, (\w+)\) \{/m;
/** What Vite makes of an import with `?raw` or `?url`. */
const FILE_AS_STRING = /__vite_ssr_export\S*default(__)? = ["']/;

/** @param {string} text */
function withVitestHook(text) {
  return text.replace(START_OF_TESTS, '$&globalThis.__covlens?.vitest?.($1);');
}

/**
 * @param {Recorder} recorder
 * @param {import('../sources.cjs').Sources} sources
 */
function attachToVitest(recorder, sources) {
  const watchedRunners = new WeakSet();
  Reflect.get(globalThis, '__covlens').vitest = (/** @type {any} */ runner) => {
    if (recorder.mayReportTests && !watchedRunners.has(runner)) {
      watchedRunners.add(runner);
      new WorkerRun(recorder).watch(runner);
    }
  };

  // A plugin may have read a source by itself.
  vm.runInThisContext = new Proxy(vm.runInThisContext, {
    apply(run, receiver, parameters) {
      const [code, options] = parameters;
      if (!FILE_AS_STRING.test(code)) {
        sources.expectProbes(`${options?.filename}`, code);
      }
      return Reflect.apply(run, receiver, parameters);
    },
  });
}

class WorkerRun {
  #recorder;
  /** @type {Map<any, Test>} By Vitest's own task for each. */
  #running = new Map();
  #begun = new WeakSet();
  #serialized = new WeakSet();
  #cutShortBy = '';

  /** @param {Recorder} recorder */
  constructor(recorder) {
    this.#recorder = recorder;
  }

  /** @param {any} runner */
  watch(runner) {
    /** @type {Record<string, (subject: any) => void>} */
    const listeners = {
      onBeforeCollect: () => this.#beginSession(runner),
      onBeforeRunSuite: (suite) => this.#beginSuite(suite),
      onBeforeRunTask: (task) => this.#begin(task),
      onAfterRunTask: (task) => this.#end(task),
      onAfterRunFiles: (files) => this.#endSession(runner, files),
    };
    for (const [name, listener] of Object.entries(listeners)) {
      const original = runner[name];
      runner[name] = (/** @type {any[]} */ ...parameters) => {
        this.#endSkippedTests();
        listener(parameters[0]);
        return original?.apply(runner, parameters);
      };
    }
  }

  /** @param {any} runner */
  #beginSession(runner) {
    if (runner.config.coverage?.enabled) {
      this.#recorder.noteOtherCoverage();
    }
    this.#cutShortBy = '';
    this.#recorder.beginSession();
  }

  /** @param {any} suite */
  #beginSuite(suite) {
    if (this.#recorder.manifest.keepParallel) {
      return;
    }
    for (const task of suite.tasks) {
      if (task.concurrent) {
        task.concurrent = false;
        this.#serialized.add(task);
      }
    }
  }

  /** @param {any} task */
  #begin(task) {
    if (task.mode === 'run' || task.mode === 'queued') {
      const options = { wasSerialized: this.#serialized.has(task) };
      const test = this.#recorder.beginTest(task.file.filepath, titlesOf(task), options);
      this.#begun.add(task);
      this.#running.set(task, test);
    }
  }

  /** @param {any} task */
  #end(task) {
    const test = this.#running.get(task);
    if (test) {
      this.#running.delete(task);
      const outcome = outcomeOf(task);
      this.#recorder.endTest(test, outcome, outcome === 'failed' ? errorOf(task) : undefined);
    }
  }

  /** No callback follows a test that skips itself. */
  #endSkippedTests() {
    for (const task of this.#running.keys()) {
      if (task.result?.state === 'skip') {
        this.#end(task);
      }
    }
  }

  /**
   * @param {any} runner
   * @param {any[]} files
   */
  #endSession(runner, files) {
    for (const file of files) {
      this.#reportUnrun(file, file.filepath);
    }
    if (runner.config.bail > 0 && files.some((file) => file.result?.state === 'fail')) {
      this.#cutShortBy = 'Vitest was told to stop after failures (--bail)';
    }
    this.#recorder.endSession(this.#cutShortBy);
  }

  /**
   * @param {any} task
   * @param {string} file
   */
  #reportUnrun(task, file) {
    if (task.type !== 'suite') {
      if (!this.#begun.has(task)) {
        this.#recorder.reportUnrunTest(file, titlesOf(task), outcomeOf(task), errorOf(task));
      }
      return;
    }
    if (errorOf(task)) {
      this.#recorder.reportUnrunTest(file, titlesOf(task), 'error', errorOf(task));
      this.#cutShortBy = 'Vitest could not load a test file, or a shared hook failed';
    }
    for (const child of task.tasks) {
      this.#reportUnrun(child, file);
    }
  }
}

/**
 * @param {any} task
 * @returns {string[]}
 */
function titlesOf(task) {
  return task && !('filepath' in task) ? [...titlesOf(task.suite), task.name] : [];
}

/** @param {any} task */
function errorOf(task) {
  return task.result?.errors?.[0];
}

/** @param {any} task */
function outcomeOf({ result, fails }) {
  if (result?.state === 'fail') {
    return 'failed';
  }
  if (result?.state !== 'pass') {
    return 'skipped';
  }
  if (fails) {
    return 'expected-failure';
  }
  return result.retryCount > 0 ? 'flaky' : 'passed';
}

module.exports = { VITEST_FILE, attachToVitest, withVitestHook };

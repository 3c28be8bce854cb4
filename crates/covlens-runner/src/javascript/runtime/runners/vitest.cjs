// Vitest, through the callbacks of the runner object in each of its workers.
//
// Nothing outside can reach that object, so a call to us is put into the function that starts it.
'use strict';

const vm = require('node:vm');
const { SCRIPT } = require('../reads.cjs');

/** @typedef {import('../recorder.cjs').Recorder} Recorder */
/** @typedef {import('../recorder.cjs').Test} Test */

const VITEST_FILE = /\/node_modules\/(@vitest\/runner|vitest)\/dist\/.*\.m?js$/;
const START_OF_TESTS = /^async function startTests[$\d]*\(\w+, (\w+)\) \{/m;
const START_OF_FILES = /^\s+async runFiles\((\w+), allTestsRun\) \{/m;
const START_OF_RUN = /^\s+async start\(filters\) \{/m;
/** What Vite makes of an import with `?raw` or `?url`. */
const FILE_AS_STRING = /__vite_ssr_export\S*default(__)? = ["']/;
/** What Vite makes of `import.meta.glob`. The pattern is gone by then. */
const GLOB_IMPORT = '/* #__PURE__ */ Object.assign({';

/** @param {string} text */
function withVitestHook(text) {
  return text
    .replace(START_OF_TESTS, '$&globalThis.__covlens?.vitest?.($1);')
    .replace(START_OF_RUN, '$&globalThis.__covlens?.vitestStart?.(this);')
    .replace(START_OF_FILES, '$&$1=await globalThis.__covlens?.vitestFiles?.($1,this)??$1;');
}

/** @param {import('./index.cjs').Runtime} runtime */
function attachToVitest(runtime) {
  const { recorder, callers, stage } = runtime;
  const hooks = Reflect.get(globalThis, '__covlens');
  const watchedRunners = new WeakSet();
  hooks.vitest = (/** @type {any} */ runner) => {
    if (recorder.mayReportTests && !watchedRunners.has(runner)) {
      watchedRunners.add(runner);
      recorder.declareWorker();
      new WorkerRun(recorder).watch(runner);
    }
  };
  hooks.vitestStart = (/** @type {any} */ vitest) => {
    if (recorder.manifest.isTrial && recorder.context === '') {
      keepResultFiles(vitest);
    }
  };
  /** @type {(files: {moduleId: string}[], vitest: any) => Promise<unknown>} */
  hooks.vitestFiles = async (files, vitest) => {
    await stage?.stayInVitest(vitest, files);
    const settings = vitest.config;
    if (settings.coverage?.enabled) {
      recorder.noteOtherCoverage();
    }
    // With fewer files, the others would move to other shards.
    const mayLeaveOut = recorder.mayReportTests && !settings.shard;
    return mayLeaveOut ? recorder.skipping.filesToLoad(files, (file) => file.moduleId) : files;
  };
  callers.expectSearching();
  watchModules(runtime);
}

/**
 * A mutant's coverage and failures must not replace those of the user's last run.
 * @param {any} vitest
 */
function keepResultFiles(vitest) {
  vitest.config.coverage.enabled = false;
  vitest.cache.results.writeToCache = async () => {};
}

/** @param {any} runner */
function keepSnapshotFiles(runner) {
  const { snapshotEnvironment } = runner.config.snapshotOptions;
  snapshotEnvironment.saveSnapshotFile = async () => {};
  snapshotEnvironment.removeSnapshotFile = async () => {};
}

/**
 * The main process reads files for all workers, so only here does it show who uses them.
 * @param {import('./index.cjs').Runtime} runtime
 */
function watchModules({ recorder, sources, reads }) {
  /** @type {ProxyHandler<any>} */
  const handler = {
    apply(run, receiver, parameters) {
      const [code] = parameters;
      const [file, query] = `${parameters.at(-1)?.filename}`.split('?');
      if (!SCRIPT.test(file) || (!code.includes('__covlens') && isFileAsString(code, query))) {
        reads.noteAsset(file);
      } else {
        // A plugin may have read a source by itself.
        sources.expectProbes(file, code);
      }
      if (code.includes(GLOB_IMPORT)) {
        reads.noteAsset(recorder.manifest.root);
      }
      return Reflect.apply(run, receiver, parameters);
    },
  };
  vm.runInThisContext = new Proxy(vm.runInThisContext, handler);
  vm.runInContext = new Proxy(vm.runInContext, handler);
}

/**
 * Before version 4, the name of a module lacks its query.
 * @param {string} code
 * @param {string | undefined} query
 */
function isFileAsString(code, query) {
  return query !== undefined || FILE_AS_STRING.test(code);
}

class WorkerRun {
  #recorder;
  /** @type {Map<any, Test>} By Vitest's own task for each. */
  #running = new Map();
  #begun = new WeakSet();
  #serialized = new WeakSet();
  #leftOut = new WeakSet();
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
      onCollected: (files) => files.forEach((/** @type {any} */ file) => this.#leaveOut(file)),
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
    if (this.#recorder.manifest.isTrial) {
      keepSnapshotFiles(runner);
    }
    this.#cutShortBy = '';
    this.#recorder.beginSession();
  }

  /**
   * By now `.only` has been applied. A suite that is skipped runs no hooks.
   * @param {any} task
   * @returns {boolean} Whether any test in it is left out.
   */
  #leaveOut(task) {
    if (task.type !== 'suite') {
      const isLeftOut = this.#recorder.leavesOut(task.file.filepath, titlesOf(task));
      if (isLeftOut) {
        task.mode = 'skip';
        this.#leftOut.add(task);
      }
      return isLeftOut;
    }
    const hasLeftOut = task.tasks.map(this.#leaveOut, this).includes(true);
    if (hasLeftOut && !task.tasks.some(isToRun)) {
      task.mode = 'skip';
    }
    return hasLeftOut;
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
    if (isToRun(task)) {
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
      if (!this.#begun.has(task) && !this.#leftOut.has(task)) {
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
function isToRun({ mode }) {
  return mode === 'run' || mode === 'queued';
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

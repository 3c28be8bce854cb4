// Mocha, through the events of its runner.
'use strict';

const { resolve } = require('node:path');

/** @typedef {import('../recorder.cjs').Recorder} Recorder */

/**
 * @typedef {object} Attempt
 * @property {import('../recorder.cjs').Test} test
 * @property {import('../recorder.cjs').Outcome} outcome
 * @property {any} runnable
 * @property {unknown} [error]
 */

/**
 * @param {Recorder} recorder
 * @param {any} Runner
 */
function attachToMocha(recorder, Runner) {
  const watchedRunners = new WeakSet();
  const run = Runner.prototype.run;
  Runner.prototype.run = function (/** @type {unknown[]} */ ...parameters) {
    // The main process of `--parallel` has a `run` of its own, and so is not watched.
    if (recorder.mayReportTests && !watchedRunners.has(this)) {
      watchedRunners.add(this);
      new MochaRun(recorder).watch(this);
    }
    return run.apply(this, parameters);
  };
}

/**
 * If a test file does not load, Mocha ends before it has a runner.
 * @param {Recorder} recorder
 * @param {any} Mocha
 */
function watchMochaLoading(recorder, Mocha) {
  Mocha.prototype.loadFilesAsync &&= new Proxy(Mocha.prototype.loadFilesAsync, {
    apply(load, mocha, parameters) {
      if (!recorder.mayReportTests) {
        return Reflect.apply(load, mocha, parameters);
      }
      /** @type {string | undefined} */
      let lastFile;
      mocha.suite.on('pre-require', (/** @type {unknown} */ _, /** @type {string} */ file) => {
        lastFile = resolve(file);
      });
      return Reflect.apply(load, mocha, parameters).catch((/** @type {unknown} */ error) => {
        recorder.beginSession();
        recorder.reportUnrunTest(lastFile, [], 'error', error);
        recorder.endSession('Mocha could not load a test file');
        throw error;
      });
    },
  });
}

/**
 * Only in parallel mode are files on their own. Otherwise one's hooks and `.only` apply to all.
 * @param {Recorder} recorder
 * @param {any} Mocha
 */
function leaveOutMochaFiles(recorder, Mocha) {
  if (!recorder.manifest.isSelective) {
    return;
  }
  const run = Mocha.prototype.run;
  Mocha.prototype.run = function (/** @type {unknown[]} */ ...parameters) {
    if (recorder.mayReportTests && this.options.parallel && !this.isWorker) {
      this.files = recorder.skipping.filesToLoad(this.files, (file) => resolve(file));
    }
    return run.apply(this, parameters);
  };
}

class MochaRun {
  #recorder;
  /** @type {Attempt | undefined} It lasts beyond Mocha's `test end`, for the `afterEach` hooks. */
  #current;
  /** @type {import('../recorder.cjs').Test | undefined} */
  #awaitsRetry;
  /** @type {WeakMap<object, Attempt>} */
  #attempts = new WeakMap();
  #cutShortBy = '';

  /** @param {Recorder} recorder */
  constructor(recorder) {
    this.#recorder = recorder;
  }

  /** @param {import('node:events').EventEmitter & {suite: unknown, abort(): void}} runner */
  watch(runner) {
    /** @type {Record<string, (runnable: any, error: unknown) => void>} */
    const listeners = {
      start: () => {
        this.#recorder.beginSession();
        this.#leaveOutTests(runner.suite);
      },
      suite: () => this.#finish(),
      'suite end': () => this.#finish(),
      hook: (hook) => this.#beginHook(hook),
      test: (test) => {
        this.#begin(test);
        if (this.#recorder.skipping.isOver) {
          test.fn = () => {};
          runner.abort();
        }
      },
      retry: () => (this.#awaitsRetry = this.#current?.test),
      pending: (test) => this.#skip(test),
      fail: (runnable, error) => this.#fail(runnable, error),
      end: () => {
        this.#finish();
        this.#recorder.endSession(this.#cutShortBy);
      },
    };
    for (const [event, listener] of Object.entries(listeners)) {
      runner.prependListener(event, listener);
    }
  }

  /**
   * By now `.only` has been applied. Mocha passes over the hooks of a suite without tests.
   * @param {any} suite
   */
  #leaveOutTests(suite) {
    if (this.#recorder.mayLeaveOutTests) {
      suite.tests = suite.tests.filter(
        (/** @type {any} */ test) => !this.#recorder.leavesOut(test.file, test.titlePath()),
      );
      suite.suites.forEach((/** @type {any} */ inner) => this.#leaveOutTests(inner));
    }
  }

  /** @param {any} hook */
  #beginHook(hook) {
    if (/^"(before|after) all"/.test(hook.title)) {
      this.#finish();
    }
  }

  /** @param {any} runnable */
  #begin(runnable) {
    this.#finish();
    const retried = runnable.currentRetry() > 0 ? this.#awaitsRetry : undefined;
    if (retried) {
      this.#recorder.resumeTest(retried);
    }
    const test = retried ?? this.#recorder.beginTest(runnable.file, runnable.titlePath());
    this.#current = { test, runnable, outcome: retried ? 'flaky' : 'passed' };
    this.#attempts.set(runnable, this.#current);
  }

  /** @param {any} runnable */
  #skip(runnable) {
    if (this.#current && this.#current.runnable === runnable) {
      this.#current.outcome = 'skipped';
    } else {
      this.#finish();
      this.#recorder.reportUnrunTest(runnable.file, runnable.titlePath(), 'skipped');
    }
  }

  /**
   * @param {any} runnable
   * @param {unknown} error
   */
  #fail(runnable, error) {
    const isHook = runnable.type === 'hook';
    if (isHook) {
      this.#cutShortBy = 'a hook failed, so Mocha passed over the rest of its suite';
    } else if (runnable.parent?.bail()) {
      this.#cutShortBy = 'Mocha was told to stop after a failure (--bail)';
    }

    const attempt = isHook ? this.#current : this.#attempts.get(runnable);
    if (!attempt) {
      this.#recorder.reportUnrunTest(runnable.file, runnable.titlePath(), 'error', error);
    } else if (attempt.outcome !== 'failed') {
      attempt.outcome = isHook ? 'error' : 'failed';
      attempt.error = error;
      // A test can fail after its end, as by calling `done` twice.
      if (attempt !== this.#current) {
        this.#recorder.endTest(attempt.test, attempt.outcome, error);
      }
    }
  }

  #finish() {
    if (this.#current) {
      const { test, outcome, error } = this.#current;
      this.#current = undefined;
      this.#recorder.endTest(test, outcome, error);
    }
  }
}

module.exports = { attachToMocha, leaveOutMochaFiles, watchMochaLoading };

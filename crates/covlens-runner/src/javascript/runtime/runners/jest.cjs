// Jest, through the events that jest-circus sends to a test file's environment.
'use strict';

/** @typedef {import('../recorder.cjs').Recorder} Recorder */
/** @typedef {import('../recorder.cjs').Test} Test */

const RETRIES = Symbol.for('RETRY_TIMES');

/**
 * @param {Recorder} recorder
 * @param {{exports: any}} module Exports the function that runs one test file.
 */
function attachToJest(recorder, module) {
  const runFile = module.exports.default ?? module.exports;

  /** @param {any[]} parameters */
  async function runRecordedFile(...parameters) {
    const [settings, , environment, , file] = parameters;
    if (!recorder.mayReportTests) {
      return runFile(...parameters);
    }
    if (settings.collectCoverage) {
      recorder.noteOtherCoverage();
    }
    const run = new FileRun(recorder, file, environment.global);
    const handleTestEvent = environment.handleTestEvent;
    environment.handleTestEvent = (/** @type {any} */ event, /** @type {any} */ state) => {
      run.handle(event, state);
      return handleTestEvent?.call(environment, event, state);
    };

    recorder.beginRealm();
    recorder.beginSession();
    try {
      const result = await runFile(...parameters);
      if (result.testExecError) {
        recorder.reportUnrunTest(file, [], 'error', result.testExecError);
      }
      const mayBail = settings.bail > 0 && result.numFailingTests > 0;
      recorder.endSession(mayBail ? 'Jest was told to stop after failures (--bail)' : '');
      return result;
    } catch (error) {
      recorder.reportUnrunTest(file, [], 'error', error);
      recorder.endSession('Jest could not load a test file');
      throw error;
    } finally {
      recorder.endRealm();
    }
  }

  module.exports = runRecordedFile;
}

/**
 * Files are left out before any of them runs and shows these settings. A trial writes no
 * reports, which would replace the user's with a mutant's.
 * @param {Recorder} recorder
 * @param {{exports: any}} module `jest-config`
 */
function watchJestSettings(recorder, module) {
  const { isSelective, isSwitched, isTrial } = recorder.manifest;
  if (!(isSelective || isTrial) || recorder.context !== '') {
    return;
  }
  const original = module.exports;
  /** @param {unknown[]} parameters */
  async function readConfigs(...parameters) {
    const settings = await original.readConfigs(...parameters);
    if (isTrial) {
      const quiet = { collectCoverage: false, reporters: isSwitched ? [] : [['default', {}]] };
      settings.globalConfig = Object.freeze({ ...settings.globalConfig, ...quiet });
    } else if (settings.globalConfig.collectCoverage) {
      recorder.noteOtherCoverage();
    }
    return settings;
  }
  module.exports = { __esModule: true, ...original, readConfigs };
}

/**
 * Files are sorted once they have been split into shards.
 * @param {Recorder} recorder
 * @param {any} Sequencer
 */
function leaveOutJestFiles(recorder, Sequencer) {
  if (!recorder.manifest.isSelective || !recorder.mayReportTests) {
    return;
  }
  const sort = Sequencer.prototype.sort;
  Sequencer.prototype.sort = function (/** @type {{path: string}[]} */ files) {
    return sort.call(
      this,
      recorder.skipping.filesToLoad(files, (file) => file.path),
    );
  };
}

/**
 * Gives sources their probes on their way to Jest's transformers and its cache.
 * @param {import('./index.cjs').Runtime} runtime
 * @param {{exports: any}} module `@jest/transform`
 */
function serveJest({ recorder, sources, callers, stage }, module) {
  const original = module.exports;
  callers.expectSearching();

  /** @type {(config: unknown, texts?: Map<string, string>) => Promise<unknown>} */
  async function createScriptTransformer(config, texts = new Map()) {
    stage?.fillJestCache(texts);
    const transformer = await original.createScriptTransformer(config, texts);
    /** @type {ProxyHandler<any>} */
    const handler = {
      apply(transform, receiver, [file, options, text]) {
        // Only a test file's own modules come this way, and `setupFiles` come before its run.
        recorder.beginRealm();
        const served = text === undefined ? text : sources.instrumented(file, text);
        if (served === text) {
          return transform.call(receiver, file, options, text);
        }
        // ts-jest may look the text up here, in place of taking what it is given.
        texts.set(file, served);
        const result = transform.call(receiver, file, options, served);
        // A transformer may also read the file itself, or cache by its name.
        const check = (/** @type {any} */ compiled) => {
          sources.expectProbes(file, compiled.code);
          return compiled;
        };
        return result.then ? result.then(check) : check(result);
      },
    };
    transformer.transform = new Proxy(transformer.transform, handler);
    transformer.transformAsync = new Proxy(transformer.transformAsync, handler);
    return transformer;
  }

  module.exports = { __esModule: true, ...original, createScriptTransformer };
}

class FileRun {
  #recorder;
  #file;
  #realm;
  /** @type {Map<object, Test>} By Jest's own entry for each. */
  #tests = new Map();
  /** @type {Set<object>} */
  #serialized = new Set();
  /** @type {Set<object>} */
  #leftOut = new Set();
  /** @type {Set<object>} Those for which a `beforeAll` has failed. */
  #doomed = new Set();
  /** @type {any} */
  #expect;

  /**
   * @param {Recorder} recorder
   * @param {string} file
   * @param {any} realm Its global object.
   */
  constructor(recorder, file, realm) {
    this.#recorder = recorder;
    this.#file = file;
    this.#realm = realm;
  }

  /**
   * @param {any} event
   * @param {any} state
   */
  handle({ name, test: entry, runtimeGlobals }, state) {
    if (this.#leftOut.has(entry)) {
      return;
    }
    switch (name) {
      case 'setup':
        this.#expect = runtimeGlobals?.expect;
        break;
      case 'run_start':
        this.#arrange(state.rootDescribeBlock);
        this.#keepSnapshotFiles();
        break;
      case 'run_finish':
        this.#keepUnusedSnapshots();
        break;
      case 'test_start':
        this.#begin(entry);
        break;
      case 'test_skip':
      case 'test_todo':
        this.#end(entry, 'skipped');
        break;
      case 'test_done':
        this.#endAttempt(entry);
        break;
    }
  }

  /** @param {any} entry */
  #begin(entry) {
    const earlier = this.#tests.get(entry);
    if (entry.errors.length > 0) {
      this.#doomed.add(entry);
    }
    if (this.#recorder.skipping.isOver) {
      entry.mode = 'skip';
    } else if (!earlier) {
      const options = { wasSerialized: this.#serialized.has(entry) };
      this.#tests.set(entry, this.#recorder.beginTest(this.#file, titlesOf(entry), options));
    } else if (entry.invocations > 1) {
      this.#recorder.resumeTest(earlier);
    }
  }

  /**
   * The first failure ends a trial, so there it must be one that no retry follows.
   * @param {any} entry
   */
  #endAttempt(entry) {
    const test = this.#tests.get(entry);
    const mayRetry = entry.invocations <= Number(this.#realm[RETRIES]) && !this.#doomed.has(entry);
    if (test && this.#recorder.manifest.isTrial && entry.errors.length > 0 && mayRetry) {
      this.#recorder.leaveTest(test);
      return;
    }
    this.#end(entry, outcomeOf(entry));
    if (this.#recorder.skipping.isOver) {
      // Jest would take long to write up what nobody reads.
      entry.errors = [];
    }
  }

  /**
   * @param {any} entry
   * @param {import('../recorder.cjs').Outcome} outcome
   */
  #end(entry, outcome) {
    const test = this.#tests.get(entry);
    if (test) {
      this.#recorder.endTest(test, outcome, errorOf(entry));
    }
  }

  #keepSnapshotFiles() {
    if (this.#recorder.manifest.isTrial) {
      this.#expect.getState().snapshotState.save = () => ({ deleted: false, saved: false });
    }
  }

  /** Jest 29 takes a skipped test's snapshots for obsolete if they have a hint. */
  #keepUnusedSnapshots() {
    if (this.#leftOut.size > 0) {
      this.#expect?.getState().snapshotState?._uncheckedKeys?.clear();
    }
  }

  /** @param {any} block */
  #arrange(block) {
    for (const child of block.children) {
      if (child.children) {
        this.#arrange(child);
      } else if (this.#recorder.leavesOut(this.#file, titlesOf(child))) {
        child.mode = 'skip';
        this.#leftOut.add(child);
      } else if (child.concurrent && this.#recorder.manifest.keepParallel) {
        this.#beginWhenCalled(child);
      } else if (child.concurrent) {
        child.concurrent = false;
        this.#serialized.add(child);
      }
    }
  }

  /**
   * Up to version 29, Jest calls a concurrent test before it says that the test starts.
   * @param {any} entry
   */
  #beginWhenCalled(entry) {
    entry.fn = new Proxy(entry.fn, {
      apply: (body, receiver, parameters) => {
        if (!this.#tests.has(entry)) {
          this.#begin(entry);
        }
        return Reflect.apply(body, receiver, parameters);
      },
    });
  }
}

/**
 * @param {any} entry
 * @returns {string[]}
 */
function titlesOf(entry) {
  return entry.parent ? [...titlesOf(entry.parent), entry.name] : [];
}

/** @param {any} entry */
function outcomeOf(entry) {
  if (entry.errors.length > 0) {
    return 'failed';
  }
  if (entry.failing) {
    return 'expected-failure';
  }
  return entry.invocations > 1 ? 'flaky' : 'passed';
}

/**
 * Jest pairs what was thrown with an error that shows where the test is.
 * @param {any} entry
 */
function errorOf(entry) {
  const [first] = entry.errors;
  return Array.isArray(first) ? (first[0] ?? first[1]) : first;
}

module.exports = { attachToJest, leaveOutJestFiles, serveJest, watchJestSettings };

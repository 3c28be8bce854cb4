// node:test, through the methods of its `Test` class.
//
// Its public events come too late to tell hits apart. The class is not exported, but each test is
// an async resource, so the first one shows it to us.
'use strict';

const { createHook } = require('node:async_hooks');
const fs = require('node:fs');
const { resolve } = require('node:path');
const { pathOf } = require('../failures.cjs');
const { callingFiles } = require('../stack.cjs');

/** @typedef {import('../recorder.cjs').Recorder} Recorder */
/** @typedef {import('../recorder.cjs').Test} Test */

/** With this, a file's snapshots are written anew, from the tests that ran. */
const UPDATES_SNAPSHOTS = /--test-update-snapshots/;

/** @param {Recorder} recorder */
function attachToNodeTest(recorder) {
  if (UPDATES_SNAPSHOTS.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`)) {
    recorder.skipping.leaveNothingOut();
    if (recorder.manifest.isTrial) {
      keepSnapshotFiles();
    }
  }
  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type === 'Test' && 'postRun' in resource) {
        hook.disable();
        if (recorder.mayReportTests) {
          new NodeTestRun(recorder).watch(testPrototypeOf(resource));
        }
      }
    },
  });
  hook.enable();
}

function keepSnapshotFiles() {
  fs.writeFileSync = new Proxy(fs.writeFileSync, {
    apply: function write(writeFileSync, receiver, parameters) {
      const isSnapshot = callingFiles(write, 1)[0] === 'node:internal/test_runner/snapshot';
      return isSnapshot ? undefined : Reflect.apply(writeFileSync, receiver, parameters);
    },
  });
}

/**
 * The first resource may be a suite or a hook, whose classes extend `Test`.
 * @param {object} resource
 */
function testPrototypeOf(resource) {
  let prototype = Object.getPrototypeOf(resource);
  while ('postRun' in Object.getPrototypeOf(prototype)) {
    prototype = Object.getPrototypeOf(prototype);
  }
  return prototype;
}

class NodeTestRun {
  #recorder;
  /** @type {WeakMap<object, Test>} By Node's own object for each. */
  #tests = new WeakMap();
  #reported = new WeakSet();
  #serializedParents = new WeakSet();
  #cutShortBy = '';

  /** @param {Recorder} recorder */
  constructor(recorder) {
    this.#recorder = recorder;
  }

  /** @param {any} prototype */
  watch(prototype) {
    /** @type {Record<string, (node: any, proceed: () => any, parameter: any) => unknown>} */
    const wrappers = {
      hasConcurrency: (node, proceed) => this.#limitConcurrency(node, proceed),
      run: (node, proceed) => this.#run(node, proceed),
      runHook: (node, proceed, kind) => this.#runHook(node, proceed, kind),
      postRun: (node, proceed) => this.#postRun(node, proceed),
    };
    for (const [name, wrapper] of Object.entries(wrappers)) {
      prototype[name] = new Proxy(prototype[name], {
        apply: (method, node, parameters) =>
          wrapper(node, () => Reflect.apply(method, node, parameters), parameters[0]),
      });
    }
    this.#recorder.beginSession();
  }

  /**
   * The root's concurrency is that of files, each in its own process. A warm stage times one at a time.
   * @param {any} node
   * @param {() => boolean} proceed
   */
  #limitConcurrency(node, proceed) {
    const { isSwitched, keepParallel } = this.#recorder.manifest;
    if ((node.parent || isSwitched) && node.concurrency > 1 && !keepParallel) {
      node.concurrency = 1;
      this.#serializedParents.add(node);
    }
    return proceed();
  }

  /**
   * @param {any} node
   * @param {() => unknown} proceed
   */
  #run(node, proceed) {
    if (this.#isLeftOut(node)) {
      node.skip('not affected');
      node.fn = () => {};
      node.expectedAssertions = undefined;
      this.#reported.add(node);
    } else if (isTest(node)) {
      const options = {
        parent: this.#enclosingTest(node),
        wasSerialized: this.#serializedParents.has(node.parent),
      };
      this.#tests.set(node, this.#recorder.beginTest(fileOf(node), titlesOf(node), options));
    }
    return proceed();
  }

  /**
   * Subtests always run with their parent, which may go on to check what they did.
   * @param {any} node
   * @returns {boolean}
   */
  #isLeftOut(node) {
    if (!this.#recorder.mayLeaveOutTests || node.error || this.#enclosingTest(node)) {
      return false;
    }
    switch (node.constructor.name) {
      case 'FileTest':
        return this.#recorder.skipping.hasFile(resolve(node.name));
      case 'Suite':
        return (
          node.buildPhaseFinished &&
          node.subtests.length > 0 &&
          node.subtests.every((/** @type {any} */ inner) => this.#isLeftOut(inner))
        );
      default:
        return isTest(node) && this.#recorder.leavesOut(fileOf(node), titlesOf(node));
    }
  }

  /**
   * @param {any} node
   * @returns {Test | undefined}
   */
  #enclosingTest({ parent }) {
    return parent ? (this.#tests.get(parent) ?? this.#enclosingTest(parent)) : undefined;
  }

  /**
   * A file's `before` hooks may run as part of its first test.
   * @param {any} node
   * @param {() => Promise<unknown>} proceed
   * @param {string} kind
   */
  #runHook(node, proceed, kind) {
    if (node.constructor.name === 'Suite' && this.#isLeftOut(node)) {
      return Promise.resolve();
    }
    const isFirstOfFile = kind === 'before' && !node.parent && !this.#reported.has(node.hooks);
    if (!isFirstOfFile) {
      return proceed();
    }
    this.#reported.add(node.hooks);
    this.#recorder.beginSharedHook();
    const end = () => this.#recorder.endSharedHook();
    const running = proceed();
    running.then(end, end);
    return running;
  }

  /**
   * `postRun` settles a test's result, but also starts the next one.
   * @param {any} node
   * @param {() => unknown} proceed
   */
  #postRun(node, proceed) {
    if (this.#reported.has(node)) {
      return proceed();
    }
    this.#reported.add(node);
    const test = this.#tests.get(node);
    if (test) {
      this.#recorder.leaveTest(test);
    }
    const result = proceed();
    if (test) {
      this.#recorder.endTest(test, outcomeOf(node), errorOf(node));
    } else {
      this.#reportUnrun(node);
    }
    return result;
  }

  /** @param {any} node */
  #reportUnrun(node) {
    const kind = node.constructor.name;
    const failedByItself = node.error && node.error.failureType !== 'subtestsFailed';
    if (!node.parent && kind === 'Test') {
      this.#recorder.endSession(this.#cutShortBy);
    } else if (isTest(node)) {
      this.#recorder.reportUnrunTest(fileOf(node), titlesOf(node), outcomeOf(node), errorOf(node));
    } else if (kind === 'FileTest' && failedByItself) {
      // With a test of its own, this process would no longer count for the whole suite.
      this.#recorder.beginRealm();
      this.#recorder.reportUnrunTest(resolve(node.name), [], 'error', errorOf(node));
      this.#recorder.endRealm();
      this.#cutShortBy = 'a test file failed outside of its tests';
    } else if (kind === 'Suite' && failedByItself) {
      this.#recorder.reportUnrunTest(fileOf(node), titlesOf(node), 'error', errorOf(node));
    }
  }
}

/**
 * Suites, hooks and whole files are subclasses.
 * @param {any} node
 */
function isTest(node) {
  return node.constructor.name === 'Test' && Boolean(node.parent) && !node.filtered;
}

/**
 * Under `node --test` a test belongs to the file that was started, also if a helper defines it.
 * @param {any} node
 */
function fileOf(node) {
  const place = process.env.NODE_TEST_CONTEXT ? process.argv[1] : node.loc?.file;
  return place ? pathOf(place) : process.argv[1];
}

/**
 * @param {any} node
 * @returns {string[]}
 */
function titlesOf(node) {
  return node.parent ? [...titlesOf(node.parent), node.name] : [];
}

/** @param {any} node */
function errorOf({ error }) {
  return error?.cause ?? error;
}

/** @param {any} node */
function outcomeOf(node) {
  if (node.skipped) {
    return 'skipped';
  }
  if (node.isTodo) {
    return node.error ? 'expected-failure' : 'skipped';
  }
  if (node.error?.failureType === 'hookFailed') {
    return 'error';
  }
  return node.passed ? 'passed' : 'failed';
}

module.exports = { attachToNodeTest };

// Keeps track of which tests are running, and tells the binary about them.
'use strict';

const { writeSync } = require('node:fs');
const { relative } = require('node:path');
const { Channel, line, now } = require('./channel.cjs');
const exclusions = require('./exclusions.cjs');
const { describeFailure } = require('./failures.cjs');
const { Probes } = require('./probes.cjs');
const { Skipping } = require('./skipping.cjs');

// Taken now, before a test can replace them.
const { env } = process;
const { setTimeout, clearTimeout } = globalThis;

/** A context that no test has. */
const NO_TEST = 'shared';
const STALL_MILLISECONDS = 30_000;
const OVERLAP_ADVICE =
  'concurrent tests run one at a time here; if they wait for each other, pass --keep-parallel';
const OTHER_COVERAGE =
  'another coverage tool ran too, and took our probes for code. Its figures for this run are off, ' +
  'its thresholds may fail, and no test can be left out; give a command without it: ' +
  'covlens run -- COMMAND';
const NO_RUNNER =
  'no known test runner ran, so the record has coverage but no tests. ' +
  'In JavaScript, covlens knows Jest, Vitest, Mocha, node:test and tape';

/** @typedef {'passed' | 'failed' | 'error' | 'skipped' | 'expected-failure' | 'flaky'} Outcome */

/**
 * @typedef {object} Test
 * @property {string} context
 * @property {Test | undefined} parent
 * @property {bigint} resumedAt
 * @property {bigint} nanoseconds Over all its attempts.
 * @property {boolean} wasSerialized Whether it would have overlapped with others in a plain run.
 * @property {boolean} isShared Whether what it does also counts as done outside of tests.
 * @property {NodeJS.Timeout} [stallTimer]
 */

class Recorder {
  #inheritedContext = env.COVLENS_CONTEXT ?? '';
  /** @type {Set<Test>} */
  #running = new Set();
  /** @type {Set<string>} */
  #sentOnce = new Set();
  /** @type {Set<string>} */
  #sentInGroup = new Set();
  /** @type {Set<{starter: Test, isRunning: () => boolean}>} */
  #children = new Set();
  /** @type {Map<string, string>} */
  #pathsFromRoot = new Map();
  #isInRealm = false;
  #testsBegun = 0;
  #openSessions = 0;
  #sharedHooks = 0;
  #channel;
  #probes;

  /** @param {import('./manifest.cjs').Manifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
    this.skipping = new Skipping(manifest);
    this.#channel = new Channel(manifest.runFolder);
    this.#probes = new Probes(this.#channel, manifest.counts);
    this.#probes.context = this.#inheritedContext;
    if (manifest.isLive) {
      this.#probes.reportRepeats();
    }
  }

  get mayLeaveOutTests() {
    return this.manifest.isSelective || exclusions.isAsked;
  }

  get context() {
    return this.#probes.context;
  }

  /** Tests that run inside a test, in this process or a child, are part of the outer one. */
  get mayReportTests() {
    return this.context === '';
  }

  get areTestsUnderWay() {
    return this.context !== '' || this.#openSessions > 0 || this.#isInRealm;
  }

  /**
   * Gives the code in a realm its way to the probes.
   * @param {object} globalObject
   */
  exposeIn(globalObject) {
    if (!Object.hasOwn(globalObject, '__covlens')) {
      Reflect.defineProperty(globalObject, '__covlens', { value: this.#connect, writable: true });
    }
  }

  /** @type {Probes['connect']} */
  #connect = (path, code, probeCount) => {
    if (this.#testsBegun === 0) {
      this.sendOnce('hint', NO_RUNNER);
    }
    return this.#probes.connect(path, code, probeCount);
  };

  openLog() {
    this.#channel.open();
  }

  /** @param {...(string | number)} fields */
  sendOnce(...fields) {
    this.#sendUnlessIn(this.#sentOnce, line(...fields));
  }

  /**
   * @param {string} path
   * @param {{isKept: boolean}} options Whether later tests get what was read without reading it.
   */
  noteRead(path, { isKept }) {
    for (const context of this.#contextsToCredit(isKept)) {
      this.#sendUnlessIn(this.#sentInGroup, line('read', context, path));
    }
  }

  /** @param {{isKept: boolean}} options */
  noteUnseenReads({ isKept }) {
    for (const context of this.#contextsToCredit(isKept)) {
      this.#sendUnlessIn(this.#sentInGroup, line('read-unseen', context));
    }
  }

  /**
   * A process or thread that is still there when a later test begins may serve that one too.
   * @param {() => boolean} isRunning
   */
  noteChild(isRunning) {
    for (const starter of this.#running) {
      this.#children.add({ starter, isRunning });
    }
  }

  /** What this process does outside of tests matters to no other's tests. */
  declareWorker() {
    if (!this.#isInRealm) {
      this.sendOnce('worker');
    }
  }

  beginRealm() {
    if (this.mayReportTests && !this.#isInRealm) {
      this.#switchGroup(true, line('realm'));
    }
  }

  endRealm() {
    if (this.#isInRealm) {
      this.#switchGroup(false, line('realm-end'));
    }
  }

  /**
   * Whether a runner should neither run nor report this test.
   * @param {string | undefined} file
   * @param {string[]} titles
   */
  leavesOut(file, titles) {
    const isNamed = this.manifest.isSelective && this.skipping.hasTest(this.#idOf(file, titles));
    const isLeftOut = isNamed || exclusions.isExcluded(file, titles);
    if (isLeftOut) {
      // A process that is left without tests would seem to serve the whole suite.
      this.declareWorker();
    }
    return isLeftOut;
  }

  noteOtherCoverage() {
    this.sendOnce('note', OTHER_COVERAGE);
    this.skipping.leaveNothingOut();
  }

  beginSession() {
    this.#openSessions += 1;
    this.#probes.flushAtExit();
    this.#switchContext(line('session'));
  }

  /** @param {string} [cutShortBy] Why not all tests ran. */
  endSession(cutShortBy = '') {
    this.#openSessions -= 1;
    this.#switchContext(line('session-end', cutShortBy));
  }

  /**
   * @param {string | undefined} file
   * @param {string[]} titles Of the suites around the test, and its own.
   * @param {{parent?: Test, wasSerialized?: boolean, isShared?: boolean}} [options]
   * @returns {Test}
   */
  beginTest(file, titles, { parent, wasSerialized = false, isShared = false } = {}) {
    this.#reportLastingChildren();
    this.#testsBegun += 1;
    const context = `${this.#channel.name}/${this.#testsBegun}`;
    const test = { context, parent, wasSerialized, isShared, resumedAt: 0n, nanoseconds: 0n };
    const home = file ? line('home', context, file) : '';
    this.resumeTest(test, line('test', context, now(), this.#idOf(file, titles)) + home);
    return test;
  }

  /**
   * @param {Test} test
   * @param {string} [announcement]
   */
  resumeTest(test, announcement = '') {
    this.#running.add(test);
    this.#switchContext(announcement);
    if (test.wasSerialized) {
      test.stallTimer = setTimeout(warnOfStall, STALL_MILLISECONDS).unref();
    }
    test.resumedAt = now();
  }

  /**
   * @param {Test} test
   * @param {string} [announcement]
   */
  leaveTest(test, announcement = '') {
    test.nanoseconds = this.#timeOf(test);
    clearTimeout(test.stallTimer);
    this.#running.delete(test);
    this.#switchContext(announcement);
  }

  /**
   * After a retry, the last result stands.
   * @param {Test} test
   * @param {Outcome} outcome
   * @param {unknown} [error]
   */
  endTest(test, outcome, error) {
    const { message, frames } = describeFailure(error);
    const result = line('result', test.context, outcome, this.#timeOf(test) / 1000n, message);
    const frameLines = frames.map((frame) => line('frame', test.context, frame.file, frame.line));
    this.leaveTest(test, result + frameLines.join(''));
    if (test.wasSerialized && outcome === 'failed') {
      this.sendOnce('note', OVERLAP_ADVICE);
    }
  }

  /**
   * For a skipped test, and for what a runner counts like a test, such as a file that did not load.
   * @param {string | undefined} file
   * @param {string[]} titles
   * @param {Outcome} outcome
   * @param {unknown} [error]
   */
  reportUnrunTest(file, titles, outcome, error) {
    this.endTest(this.beginTest(file, titles), outcome, error);
  }

  /** For set-up that tests share, where a runner does it in the time of one of them. */
  beginSharedHook() {
    this.#sharedHooks += 1;
    this.#switchContext('');
  }

  endSharedHook() {
    this.#sharedHooks -= 1;
    this.#switchContext('');
  }

  #reportLastingChildren() {
    for (const child of this.#children) {
      if (!this.#running.has(child.starter)) {
        this.#children.delete(child);
        if (child.isRunning()) {
          this.sendOnce('lasting', child.starter.context);
        }
      }
    }
  }

  /**
   * @param {string | undefined} file
   * @param {string[]} titles
   */
  #idOf(file, titles) {
    if (file && !this.#pathsFromRoot.has(file)) {
      this.#pathsFromRoot.set(file, relative(this.manifest.root, file));
    }
    const parts = [file && this.#pathsFromRoot.get(file), titles.join(' > ')];
    return parts.filter(Boolean).join('::');
  }

  /**
   * A child of a test has no later tests to keep anything for.
   * @param {boolean} isKept
   */
  #contextsToCredit(isKept) {
    return isKept ? [this.context, this.#inheritedContext] : [this.context];
  }

  /**
   * @param {Set<string>} sent
   * @param {string} message
   */
  #sendUnlessIn(sent, message) {
    if (!sent.has(message)) {
      sent.add(message);
      this.#channel.send(message);
    }
  }

  /**
   * @param {boolean} isRealm
   * @param {string} announcement
   */
  #switchGroup(isRealm, announcement) {
    this.#isInRealm = isRealm;
    this.#probes.flush(announcement);
    this.#probes.beginGroup();
    this.#sentInGroup.clear();
  }

  /** @param {Test} test */
  #timeOf(test) {
    return test.nanoseconds + (this.#running.has(test) ? now() - test.resumedAt : 0n);
  }

  /**
   * A test is not credited with what its subtests run.
   * @param {string} announcement
   */
  #switchContext(announcement) {
    this.#probes.flush(announcement);
    const running = this.#sharedHooks > 0 ? [] : [...this.#running];
    const innermost = running.filter((test) => !running.some((other) => other.parent === test));
    const contexts = innermost.map((it) => (it.isShared ? `${it.context} ${NO_TEST}` : it.context));
    const context = contexts.join(' ') || this.#inheritedContext;
    this.#probes.context = context;
    this.#probes.isBuffering = this.#openSessions > 0;
    env.COVLENS_CONTEXT = context;
  }
}

function warnOfStall() {
  writeSync(2, `covlens: ${OVERLAP_ADVICE}\n`);
}

module.exports = { Recorder };

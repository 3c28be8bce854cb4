// Keeps track of which tests are running, and tells the binary about them.
'use strict';

const { writeSync } = require('node:fs');
const { relative } = require('node:path');
const { Channel, line, now } = require('./channel.cjs');
const { describeFailure } = require('./failures.cjs');
const { Probes } = require('./probes.cjs');

// Taken now, before a test can replace them.
const { env } = process;
const { setTimeout, clearTimeout } = globalThis;

const STALL_MILLISECONDS = 30_000;
const OVERLAP_ADVICE =
  'concurrent tests run one at a time here; if they wait for each other, pass --keep-parallel';
const OTHER_COVERAGE =
  'another coverage tool ran too, and took our probes for code. Its figures for this run are off, ' +
  'and its thresholds may fail; give a command without it: covlens run -- COMMAND';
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
 * @property {NodeJS.Timeout} [stallTimer]
 */

class Recorder {
  #inheritedContext = env.COVLENS_CONTEXT ?? '';
  /** @type {Set<Test>} */
  #running = new Set();
  /** @type {Set<string>} */
  #sentOnce = new Set();
  #testsBegun = 0;
  #openSessions = 0;
  #sharedHooks = 0;
  #channel;
  #probes;

  /** @param {import('./manifest.cjs').Manifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
    this.#channel = new Channel(manifest.runFolder);
    this.#probes = new Probes(this.#channel, manifest.counts);
    this.#probes.context = this.#inheritedContext;
  }

  get context() {
    return this.#probes.context;
  }

  /** Tests that run inside a test, in this process or a child, are part of the outer one. */
  get mayReportTests() {
    return this.context === '';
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
    const message = line(...fields);
    if (!this.#sentOnce.has(message)) {
      this.#sentOnce.add(message);
      this.#channel.send(message);
    }
  }

  noteOtherCoverage() {
    this.sendOnce('note', OTHER_COVERAGE);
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
   * @param {{parent?: Test, wasSerialized?: boolean}} [options]
   * @returns {Test}
   */
  beginTest(file, titles, { parent, wasSerialized = false } = {}) {
    this.#testsBegun += 1;
    const context = `${this.#channel.name}/${this.#testsBegun}`;
    const test = { context, parent, wasSerialized, resumedAt: 0n, nanoseconds: 0n };
    const parts = [file && relative(this.manifest.root, file), titles.join(' > ')];
    this.resumeTest(test, line('test', context, now(), parts.filter(Boolean).join('::')));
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
    const context = innermost.map((test) => test.context).join(' ') || this.#inheritedContext;
    this.#probes.context = context;
    this.#probes.isBuffering = this.#openSessions > 0;
    env.COVLENS_CONTEXT = context;
  }
}

function warnOfStall() {
  writeSync(2, `covlens: ${OVERLAP_ADVICE}\n`);
}

module.exports = { Recorder };

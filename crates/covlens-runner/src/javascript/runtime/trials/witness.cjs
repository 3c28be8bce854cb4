// Takes the recorder's place on a warm stage, and tells the binary how the tests of an order end.
'use strict';

const { relative } = require('node:path');
const { describeFailure } = require('../failures.cjs');
const { Recorder } = require('../recorder.cjs');
const { Allowance } = require('./allowance.cjs');
const { holdsPort } = require('./conflicts.cjs');
const { Order } = require('./order.cjs');
const { Pipes } = require('./pipes.cjs');
const { Switches, fixedSwitch } = require('./switches.cjs');

// Taken now, before a test can replace them.
const { setTimeout } = globalThis;
const { env } = process;

/** How long hooks may clean up after the failure that decides a trial. */
const GRACE_MILLISECONDS = 2000;

/** @typedef {import('../recorder.cjs').Test} Test */
/** @typedef {import('../recorder.cjs').Outcome} Outcome */

class Witness extends Recorder {
  /** @type {Order | undefined} */
  #order;
  /** @type {Switches | undefined} */
  #switches;
  #connect;
  #allowance = new Allowance();
  #earlierConflicts = 0;
  /** @type {WeakMap<Test, string>} */
  #ids = new WeakMap();
  /** @type {{index: number, outcome: Outcome, steps: number, infected?: string} | undefined} */
  #lastResult;
  /** @type {(() => boolean)[]} */
  #children = [];

  /** @param {import('../manifest.cjs').Manifest} manifest */
  constructor(manifest) {
    super(manifest);
    this.pipes = new Pipes(manifest.runFolder);
    const fixed = fixedSwitch(this.pipes);
    this.#connect = () => fixed;
    const order = Order.inherited(manifest);
    if (order) {
      this.follow(order);
      process.on('exit', () => this.#reportLateFindings());
    }
  }

  /** Mocha's parallel workers would all answer at once, so their tests are left to cold trials. */
  get mayReportTests() {
    return this.#order !== undefined && super.mayReportTests && !env.MOCHA_WORKER_ID;
  }

  get order() {
    return this.#order;
  }

  /** Whether a process or thread that was started since the last call is still there. */
  takeLastingChildren() {
    return this.#children.splice(0).some((isRunning) => isRunning());
  }

  /**
   * The realms that are made from now on get fresh switches, for this order.
   * @param {Order} order
   */
  follow(order) {
    this.#order = this.skipping = order;
    this.manifest.isSelective = true;
    this.#switches = new Switches(order, this.pipes);
    this.#connect = this.#switches.connect;
    this.#allowance = new Allowance();
    this.#earlierConflicts = order.count('conflicts');
    this.#lastResult = undefined;
  }

  unfollow() {
    this.#reportLateFindings();
    this.#switches?.close();
    this.endRealm();
  }

  /** From now on, steps count against the limit. */
  expectTests() {
    if (this.mayReportTests) {
      this.#switches?.limitSteps();
    }
  }

  /**
   * Jest copies the own properties of this realm's global object into the realms of tests.
   * @param {object} globalObject
   */
  exposeIn(globalObject) {
    const owner = globalObject === globalThis ? Object.getPrototypeOf(globalThis) : globalObject;
    if (!Object.hasOwn(owner, '__covlens')) {
      Reflect.defineProperty(owner, '__covlens', { value: this.#connect, writable: true });
    }
  }

  /** @param {...(string | number)} fields */
  sendOnce(...fields) {
    const [kind, path, , reason] = fields;
    if (kind === 'unobserved' && this.#order) {
      this.#order.tally('users');
      this.pipes.answer('unfit', `${path} ran without switches: ${reason}`);
    }
  }

  /** @param {() => boolean} isRunning */
  noteChild(isRunning) {
    this.#children.push(isRunning);
  }

  beginSession() {
    super.beginSession();
    this.expectTests();
  }

  endSession() {
    super.endSession();
    this.#reportLateFindings();
  }

  /** @type {Recorder['beginTest']} */
  beginTest(file, titles, options) {
    const test = super.beginTest(file, titles, options);
    const parts = [file && relative(this.manifest.root, file), titles.join(' > ')];
    this.#ids.set(test, parts.filter(Boolean).join('::'));
    this.#switches?.limitSteps();
    this.#announce(test);
    return test;
  }

  /** @type {Recorder['endTest']} */
  endTest(test, outcome, error) {
    this.leaveTest(test);
    const order = this.#order;
    const id = this.#ids.get(test);
    if (!order || id === undefined || order.isOver) {
      return;
    }
    const index = order.indexOf(id);
    const hasFailed = outcome === 'failed' || outcome === 'error';
    const message = hasFailed ? describeFailure(error).message : '';
    if (index !== undefined) {
      this.#reportResult(index, outcome, test.nanoseconds / 1000n, message);
    }
    if (order.isSurvey) {
      this.#takeNotes(order, test, id, hasFailed);
    } else if (hasFailed) {
      this.#weighFailure(order, test, id, message);
    }
    if (test.parent) {
      this.#announce(test.parent);
    }
  }

  /**
   * @param {Order} order
   * @param {Test} test
   * @param {string} id
   * @param {boolean} hasFailed
   */
  #takeNotes({ notes }, test, id, hasFailed) {
    notes.add(id, 'exists');
    if (hasFailed) {
      notes.add(id, 'fails');
    } else if (this.#allowance.take(id, test.nanoseconds)) {
      notes.add(id, 'is-cheap');
    }
  }

  /**
   * @param {Order} order
   * @param {Test} test
   * @param {string} id
   * @param {string} message
   */
  #weighFailure(order, test, id, message) {
    const isPlanned = order.indexOf(id) !== undefined;
    if (!isPlanned && (order.notes.has(id, 'fails') || !order.isConcerned(id))) {
      order.tally('excused-failures');
    } else {
      if (!isPlanned) {
        this.#announce(test);
        this.pipes.answer('crashed', message);
      }
      order.isOver = true;
      order.tally('failures');
      setTimeout(() => this.#order === order && this.pipes.giveUp(), GRACE_MILLISECONDS).unref();
    }
  }

  /**
   * A subtest's time is its parent's, unless it is planned itself.
   * @param {Test} test
   */
  #announce(test) {
    const id = this.#ids.get(test) ?? '';
    const index = this.#order?.indexOf(id) ?? this.#order?.indexAround(id);
    if (index !== undefined && !this.#order?.isOver) {
      this.pipes.answer('begin', index);
    }
  }

  /**
   * @param {number} index
   * @param {Outcome} outcome
   * @param {bigint} microseconds
   * @param {string} message
   */
  #reportResult(index, outcome, microseconds, message) {
    const { steps = 0 } = this.#switches ?? {};
    const infected = this.#infected();
    // Another test may have begun since this one did.
    this.pipes.answer('begin', index);
    if (infected !== undefined) {
      this.pipes.answer('infected', infected);
    }
    if (this.#order?.isSurvey && this.#hasConflicts(this.#order)) {
      this.pipes.answer('solitary');
    }
    this.pipes.answer('result', outcome, microseconds, steps, message);
    this.#lastResult = { index, outcome, steps, infected };
  }

  /** What runs after the last test, such as `afterAll`, goes to that test. */
  #reportLateFindings() {
    const last = this.#lastResult;
    const hasNews = last?.steps !== this.#switches?.steps || last?.infected !== this.#infected();
    if (this.#order?.isSurvey && last && hasNews) {
      this.#reportResult(last.index, last.outcome, 0n, '');
    }
  }

  /** @param {Order} order */
  #hasConflicts(order) {
    return order.count('conflicts') > this.#earlierConflicts || holdsPort(this.manifest.runFolder);
  }

  #infected() {
    const isKnown = this.#order?.isSurvey && this.#switches?.hasSeenAll;
    return isKnown ? this.#switches?.infected : undefined;
  }
}

module.exports = { Witness };

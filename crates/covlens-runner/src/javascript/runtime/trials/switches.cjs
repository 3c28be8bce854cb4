// What switched code calls at each mutant, and in each round of a loop.
'use strict';

/** Code that catches this many errors in a row will not come to an end. */
const MAX_THROWS = 1000;

/** @typedef {(number?: number, differs?: boolean) => boolean} Switch */

/**
 * Serves one set of loaded modules. In a survey its findings add up over their whole life, since a
 * test may depend on what an import or an earlier test has left in them.
 */
class Switches {
  steps = 0;
  /** The mutants that would have given another value, each after a space. */
  infected = '';
  #stepLimit = Infinity;
  #throws = 0;
  #order;
  #pipes;
  /** How many others had run switched code before. */
  #earlierUsers;
  #isUsed = false;

  /**
   * @param {import('./order.cjs').Order} order
   * @param {import('./pipes.cjs').Pipes} pipes
   */
  constructor(order, pipes) {
    this.#order = order;
    this.#pipes = pipes;
    this.#earlierUsers = order.isSurvey ? order.count('users') : 0;
    const on = order.isSurvey ? this.#surveyingSwitch() : this.#tryingSwitch();
    this.connect = () => {
      if (order.isSurvey && !this.#isUsed) {
        this.#isUsed = true;
        order.tally('users');
      }
      return on;
    };
  }

  /** Not if a child process or a worker thread has run switched code too. */
  get hasSeenAll() {
    return this.#order.count('users') === this.#earlierUsers + Number(this.#isUsed);
  }

  /** Only where tests run, since a survey counts no steps elsewhere. */
  limitSteps() {
    if (this.#order.mutant !== undefined && this.#throws === 0) {
      this.steps = 0;
      this.#stepLimit = this.#order.stepLimit;
    }
  }

  /** What still runs after this must not speak for a later order. */
  close() {
    this.#stepLimit = Infinity;
  }

  /** @returns {Switch} */
  #surveyingSwitch() {
    /** @type {Record<number, boolean>} */
    const seen = {};
    return (number = -1, differs = true) => {
      this.steps += 1;
      if (differs && number >= 0 && !seen[number]) {
        seen[number] = true;
        this.infected += ` ${number}`;
      }
      return false;
    };
  }

  /** @returns {Switch} */
  #tryingSwitch() {
    const mutant = this.#order.mutant ?? NaN;
    return (number) => {
      this.steps += 1;
      if (this.steps > this.#stepLimit) {
        this.#interrupt();
      }
      return number === mutant;
    };
  }

  /** The verdict is given first, and each further step throws again, so no `catch` can hide it. */
  #interrupt() {
    if (this.#throws === 0) {
      this.#pipes.answer('endless');
      this.#order.isOver = true;
      this.#order.tally('failures');
    }
    this.#throws += 1;
    if (this.#throws > MAX_THROWS) {
      this.#pipes.giveUp();
    }
    throw new RangeError('covlens stopped this mutant, which seems to run for ever');
  }
}

/**
 * For code that is loaded outside of any order, and so cannot be loaded again with a mutant on.
 * @param {import('./pipes.cjs').Pipes} pipes
 * @returns {Switch}
 */
function fixedSwitch(pipes) {
  /** @type {Record<number, boolean>} */
  const seen = {};
  return (number = -1) => {
    if (number >= 0 && !seen[number]) {
      seen[number] = true;
      pipes.answer('fixed', number);
    }
    return false;
  };
}

module.exports = { Switches, fixedSwitch };

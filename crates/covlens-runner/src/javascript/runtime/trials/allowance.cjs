// Decides in a survey which tests are cheap enough to run along with the later ones of their file.
'use strict';

const { now } = require('../channel.cjs');
const { fileIn } = require('./ids.cjs');

const LEAST_NANOSECONDS = 300_000_000n;

/** Each file's tests may together take as long as it took to get to the first test. */
class Allowance {
  #start = now();
  /** @type {bigint | undefined} */
  #perFile;
  /** @type {Map<string, bigint>} */
  #spent = new Map();

  /**
   * Whether there is room for a test that has just ended.
   * @param {string} id
   * @param {bigint} nanoseconds
   */
  take(id, nanoseconds) {
    const setUp = now() - this.#start - nanoseconds;
    this.#perFile ??= setUp > LEAST_NANOSECONDS ? setUp : LEAST_NANOSECONDS;
    const total = (this.#spent.get(fileIn(id)) ?? 0n) + nanoseconds;
    if (total <= this.#perFile) {
      this.#spent.set(fileIn(id), total);
    }
    return total <= this.#perFile;
  }
}

module.exports = { Allowance };

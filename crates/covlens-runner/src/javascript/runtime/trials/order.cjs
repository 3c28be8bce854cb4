// One order of the binary, as all processes that carry it out see it. It says which tests run.
'use strict';

const { resolve } = require('node:path');
const { Skipping } = require('../skipping.cjs');
const { append, sizeOf, textOf } = require('./files.cjs');
const { fileIn, idsAround } = require('./ids.cjs');
const { Notes } = require('./notes.cjs');

// Taken now, before a test can replace it.
const { env } = process;

/** @typedef {import('../manifest.cjs').Manifest} Manifest */
/** @typedef {'failures' | 'excused-failures' | 'users' | 'conflicts'} Event */

class Order extends Skipping {
  #stem;
  /** @type {Map<string, number>} */
  #indexes = new Map();
  /** @type {Set<string>} The ids of the tests that must run for a planned one to be reached. */
  #parents = new Set();
  /** @type {Map<string, Set<string>>} By file, the planned tests that the runner has yet to show. */
  #ahead = new Map();
  /** @type {Map<string, boolean>} Of each test that the runner has shown, whether it runs. */
  #decided = new Map();

  /**
   * @param {Manifest} manifest
   * @param {string} stem The start of the paths of this order's files.
   * @param {string[][]} lines
   */
  constructor(manifest, stem, lines) {
    super(manifest);
    this.#stem = stem;
    this.notes = new Notes(manifest.runFolder);
    const [kind, number] = lines[lines.length - 1];
    this.isSurvey = kind === 'survey';
    this.mutant = kind === 'try' ? Number(number) : undefined;
    this.stepLimit = 0;
    /** @type {Set<string>} In the order of their first tests. */
    this.files = new Set();
    lines.slice(0, -1).forEach(([, id, home, stepLimit], index) => {
      this.#indexes.set(id, index);
      idsAround(id).forEach((parent) => this.#parents.add(parent));
      this.#ahead.set(fileIn(id), (this.#ahead.get(fileIn(id)) ?? new Set()).add(id));
      this.files.add(resolve(manifest.root, home || fileIn(id)));
      this.stepLimit = Math.max(this.stepLimit, Number(stepLimit));
    });
  }

  /**
   * Passes the order on to the processes and threads that start from now on.
   * @param {Manifest} manifest
   * @param {number} serial
   * @param {string[][]} lines
   */
  static publish(manifest, serial, lines) {
    const stem = `${manifest.runFolder}/order-${serial}`;
    append(stem, JSON.stringify(lines));
    env.COVLENS_ORDER = stem;
    return new Order(manifest, stem, lines);
  }

  /** @param {Manifest} manifest */
  static inherited(manifest) {
    const stem = env.COVLENS_ORDER;
    const text = stem?.startsWith(manifest.runFolder) && textOf(stem);
    return stem && text ? new Order(manifest, stem, JSON.parse(text)) : undefined;
  }

  /** @param {string} id */
  indexOf(id) {
    return this.#indexes.get(id);
  }

  /**
   * The index of the innermost planned test that has this one as a subtest.
   * @param {string} id
   */
  indexAround(id) {
    const parent = idsAround(id).findLast((it) => this.#indexes.has(it));
    return parent === undefined ? undefined : this.#indexes.get(parent);
  }

  /**
   * Whether the test may notice the mutant. Parents and subtests check each other's results, and a
   * test that no survey saw is of the mutant's making.
   * @param {string} id
   */
  isConcerned(id) {
    const isNew = !this.isSurvey && !this.notes.has(id, 'exists');
    const isKin = this.#parents.has(id) || this.indexAround(id) !== undefined;
    return this.#indexes.has(id) || isKin || isNew;
  }

  leaveNothingOut() {}

  /**
   * Runners ask in the order of the file.
   * @param {string} id
   */
  hasTest(id) {
    if (!this.#decided.has(id)) {
      this.#decided.set(id, this.isConcerned(id) || this.#setsTheScene(id));
      this.#pass(id);
    }
    return this.isOver || !this.#decided.get(id);
  }

  /** @param {string} file */
  hasFile(file) {
    return !this.files.has(file) || this.count('failures') > 0;
  }

  /**
   * Counts an event across the processes of this order.
   * @param {Event} event
   */
  tally(event) {
    append(`${this.#stem}.${event}`, '.');
  }

  /** @param {Event} event */
  count(event) {
    return sizeOf(`${this.#stem}.${event}`);
  }

  /**
   * Tests often rely on what earlier ones of their file have done, and most cost less than loading it.
   * @param {string} id
   */
  #setsTheScene(id) {
    const isSubtest = idsAround(id).some((parent) => this.#decided.get(parent));
    const isEarlier = Boolean(this.#ahead.get(fileIn(id))?.size);
    return (isEarlier || isSubtest) && (this.isSurvey || this.notes.has(id, 'is-cheap'));
  }

  /** @param {string} id */
  #pass(id) {
    if (this.isSurvey) {
      this.notes.add(id, 'exists');
    }
    const ahead = this.#ahead.get(fileIn(id));
    ahead?.delete(id);
    if (this.#parents.has(id)) {
      ahead?.forEach((planned) => idsAround(planned).includes(id) && ahead.delete(planned));
    }
  }
}

module.exports = { Order };

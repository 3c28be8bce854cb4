// One order of the binary, as all processes that carry it out see it. It says which tests run.
'use strict';

// Taken now, before a test can mock them.
const { closeSync, openSync, readFileSync, statSync, writeSync } = require('node:fs');
const { dirname, resolve } = require('node:path');
const { Skipping } = require('../skipping.cjs');

const { env } = process;

const FILE_SEPARATOR = '::';
const TITLE_SEPARATOR = ' > ';

/** @typedef {import('../manifest.cjs').Manifest} Manifest */

class Order extends Skipping {
  #manifest;
  #stem;
  /** @type {Map<string, number>} */
  #indexes = new Map();
  /** @type {Set<string>} The ids of the tests that must run for a planned one to be reached. */
  #parents = new Set();
  /** @type {Map<string, Set<string>>} By test file. */
  #surveyNotes = new Map();

  /**
   * @param {Manifest} manifest
   * @param {string} stem The start of the paths of this order's files.
   * @param {string[][]} lines
   */
  constructor(manifest, stem, lines) {
    super(manifest);
    this.#manifest = manifest;
    this.#stem = stem;
    const [kind, number] = lines[lines.length - 1];
    this.isSurvey = kind === 'survey';
    this.mutant = kind === 'try' ? Number(number) : undefined;
    this.stepLimit = 0;
    /** @type {Set<string>} In the order of their first tests. */
    this.files = new Set();
    lines.slice(0, -1).forEach(([, id, home, stepLimit], index) => {
      this.#indexes.set(id, index);
      idsAround(id).forEach((parent) => this.#parents.add(parent));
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
    return stem?.startsWith(manifest.runFolder)
      ? new Order(manifest, stem, JSON.parse(readFileSync(stem, 'utf8')))
      : undefined;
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

  leaveNothingOut() {}

  /**
   * Subtests may check what their parent did. A test that no survey saw is the mutant's making.
   * @param {string} id
   */
  hasTest(id) {
    if (this.isSurvey) {
      this.note(id, 'exists');
    }
    const isNeeded =
      this.#indexes.has(id) ||
      this.#parents.has(id) ||
      this.indexAround(id) !== undefined ||
      (this.mutant !== undefined && !this.isNoted(id, 'exists'));
    return this.isOver || !isNeeded;
  }

  /** @param {string} file */
  hasFile(file) {
    return !this.files.has(file) || this.count('failures') > 0;
  }

  /**
   * Counts an event across the processes of this order.
   * @param {'failures' | 'excused-failures' | 'users'} event
   */
  tally(event) {
    append(`${this.#stem}.${event}`, '.');
  }

  /** @param {'failures' | 'excused-failures' | 'users'} event */
  count(event) {
    return statSync(`${this.#stem}.${event}`, { throwIfNoEntry: false })?.size ?? 0;
  }

  /**
   * Keeps what a survey learns about a test, for the trials of all workers.
   * @param {string} id
   * @param {'exists' | 'fails'} fact
   */
  note(id, fact) {
    if (!this.isNoted(id, fact)) {
      this.#notesOn(id).add(JSON.stringify([fact, id]));
      append(this.#notesFileOf(id), `${JSON.stringify([fact, id])}\n`);
    }
  }

  /**
   * @param {string} id
   * @param {'exists' | 'fails'} fact
   */
  isNoted(id, fact) {
    return this.#notesOn(id).has(JSON.stringify([fact, id]));
  }

  /** @param {string} id */
  #notesOn(id) {
    let notes = this.#surveyNotes.get(fileIn(id));
    if (!notes) {
      const path = this.#notesFileOf(id);
      const exists = statSync(path, { throwIfNoEntry: false });
      notes = new Set(exists ? readFileSync(path, 'utf8').split('\n') : []);
      this.#surveyNotes.set(fileIn(id), notes);
    }
    return notes;
  }

  /**
   * Test files may share one, since a note has the whole id.
   * @param {string} id
   */
  #notesFileOf(id) {
    const name = fileIn(id).replace(/\W/g, '-').slice(-100);
    return `${dirname(this.#manifest.runFolder)}/surveyed-${name}`;
  }
}

/** @param {string} id */
function fileIn(id) {
  return id.split(FILE_SEPARATOR, 1)[0];
}

/**
 * Outermost first.
 * @param {string} id
 */
function idsAround(id) {
  const titles = id.split(TITLE_SEPARATOR);
  return titles.slice(1).map((_, index) => titles.slice(0, index + 1).join(TITLE_SEPARATOR));
}

/**
 * @param {string} path
 * @param {string} text
 */
function append(path, text) {
  const descriptor = openSync(path, 'a');
  writeSync(descriptor, text);
  closeSync(descriptor);
}

module.exports = { Order };

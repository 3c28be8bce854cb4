// What surveys have learnt about tests and their files, kept where the trials of all workers find it.
'use strict';

const { dirname } = require('node:path');
const { append, textOf } = require('./files.cjs');
const { fileIn } = require('./ids.cjs');

const { stringify } = JSON;

const MAX_NAME_LENGTH = 100;

/** @typedef {'exists' | 'fails' | 'is-cheap' | 'delays-the-exit' | 'sets-a-status'} Fact */

class Notes {
  #folder;
  /** @type {Map<string, Set<string>>} The lines of each file of notes. */
  #read = new Map();

  /** @param {string} runFolder */
  constructor(runFolder) {
    this.#folder = dirname(runFolder);
  }

  /**
   * @param {string} id
   * @param {Fact} fact
   */
  add(id, fact) {
    if (!this.has(id, fact)) {
      this.#linesOn(id).add(stringify([fact, id]));
      append(this.#pathFor(id), `${stringify([fact, id])}\n`);
    }
  }

  /**
   * @param {string} id
   * @param {Fact} fact
   */
  has(id, fact) {
    return this.#linesOn(id).has(stringify([fact, id]));
  }

  /** @param {string} id */
  #linesOn(id) {
    const path = this.#pathFor(id);
    const lines = this.#read.get(path) ?? new Set(textOf(path).split('\n'));
    this.#read.set(path, lines);
    return lines;
  }

  /**
   * Test files may share one, since a note has the whole id.
   * @param {string} id
   */
  #pathFor(id) {
    return `${this.#folder}/surveyed-${fileIn(id).replace(/\W/g, '-').slice(-MAX_NAME_LENGTH)}`;
  }
}

module.exports = { Notes };

// What a run of selected tests may leave out.
'use strict';

const { readFileSync } = require('node:fs');
const { fieldsOf } = require('./manifest.cjs');

// Taken now, before a test can replace it.
const { env } = process;

/** nyc, c8 and node:test set these for the processes that they measure. */
const COVERAGE_VARIABLES = ['NYC_CONFIG', 'NODE_V8_COVERAGE'];

class Skipping {
  /** Set once a failure has decided a trial, so that no further test needs to run. */
  isOver = false;
  #manifest;
  /** @type {{tests: Set<string>, files: Set<string>} | undefined} */
  #named;

  /** @param {import('./manifest.cjs').Manifest} manifest */
  constructor(manifest) {
    this.#manifest = manifest;
  }

  /** Another coverage tool would miss its thresholds, and replace its report with a part of it. */
  leaveNothingOut() {
    this.#named = { tests: new Set(), files: new Set() };
  }

  /** @param {string} id */
  hasTest(id) {
    return this.#read().tests.has(id);
  }

  /** @param {string} file An absolute path. */
  hasFile(file) {
    return this.#read().files.has(file);
  }

  /**
   * Runners fail if they have no file, so one stays even if all of its tests are left out.
   * @template T
   * @param {T[]} items
   * @param {(item: T) => string} fileOf
   */
  filesToLoad(items, fileOf) {
    const kept = items.filter((item) => !this.hasFile(fileOf(item)));
    return kept.length > 0 ? kept : items.slice(-1);
  }

  #read() {
    if (!this.#named) {
      const { isSelective, root, runFolder } = this.#manifest;
      const mayLeaveOut = isSelective && !COVERAGE_VARIABLES.some((name) => env[name]);
      const text = mayLeaveOut ? readFileSync(`${runFolder}/skip`, 'utf8') : '';
      this.#named = { tests: new Set(), files: new Set() };
      for (const [kind, name] of text.split('\n').map(fieldsOf)) {
        if (kind === 'test') {
          this.#named.tests.add(name);
        } else if (kind === 'file') {
          this.#named.files.add(`${root}/${name}`);
        }
      }
    }
    return this.#named;
  }
}

module.exports = { Skipping };

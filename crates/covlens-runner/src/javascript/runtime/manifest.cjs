// What the binary tells the runtime: the run's settings, and the sources to measure.
'use strict';

const { readFileSync } = require('node:fs');

/**
 * @typedef {object} Source
 * @property {string} path From the project's root.
 * @property {number} probeCount
 * @property {number} size
 * @property {number} checksum
 * @property {string} code The name of its instrumented code in the cache folder.
 */

/** @type {Record<string, string>} */
const ESCAPED = { t: '\t', n: '\n', '\\': '\\' };

/** @param {string} line */
function fieldsOf(line) {
  return line.split('\t').map((field) => field.replace(/\\(.)/g, (_, letter) => ESCAPED[letter]));
}

class Manifest {
  /** @type {Map<string, Source> | undefined} */
  #sources;
  #fileLines;

  /**
   * @param {string} runFolder
   * @param {string} text
   */
  constructor(runFolder, text) {
    const [head] = text.split('\nfile\t', 1);
    const settings = Object.fromEntries(head.split('\n').map(fieldsOf));
    this.#fileLines = text.slice(head.length);
    this.runFolder = runFolder;
    this.root = String(settings.root);
    this.cacheFolder = String(settings.cache);
    this.counts = settings.counts === '1';
    this.isLive = settings.live === '1';
    this.keepParallel = settings.parallel === '1';
    this.isSelective = settings.selective === '1';
    this.isSwitched = settings.switched === '1';
    /** Whether mutants are being tried, so that only the tests' results matter. */
    this.isTrial = this.isSwitched || 'edited' in settings;
  }

  /** @param {string} file An absolute path. */
  sourceAt(file) {
    if (!file.startsWith(this.root) || file.includes('/node_modules/', this.root.length)) {
      return undefined;
    }
    // Processes such as npm never get here.
    this.#sources ??= this.#readSources();
    return this.#sources.get(file);
  }

  /** @param {string} folder An absolute path that ends in a slash. */
  sourceFilesIn(folder) {
    this.#sources ??= this.#readSources();
    return [...this.#sources.keys()].filter((file) => file.startsWith(folder));
  }

  #readSources() {
    /** @type {Map<string, Source>} */
    const sources = new Map();
    for (const line of this.#fileLines.split('\n')) {
      if (line.startsWith('file\tjavascript\t')) {
        const [, , path, probeCount, size, checksum, code] = fieldsOf(line);
        sources.set(`${this.root}/${path}`, {
          path,
          probeCount: Number(probeCount),
          size: Number(size),
          checksum: Number(checksum),
          code,
        });
      }
    }
    return sources;
  }
}

/**
 * Gives null in a process that has outlived its run.
 * @param {string | undefined} runFolder
 */
function readManifest(runFolder) {
  try {
    return runFolder
      ? new Manifest(runFolder, readFileSync(`${runFolder}/manifest`, 'utf8'))
      : null;
  } catch {
    return null;
  }
}

module.exports = { Manifest, fieldsOf, readManifest };

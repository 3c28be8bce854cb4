// Gives the instrumented text of a source, and reports sources that run without it.
'use strict';

const { readFileSync } = require('node:fs');
const { Builds } = require('./builds.cjs');

const { stringify } = JSON;

/** The gap that the instrumenter leaves for the way to the runtime. */
const CONNECTION = 'COVLENS_CONNECTION';

/** Does nothing, but outlasts any compiler, and so shows that an edited text was served. */
const MARK = '\n;"__covlens" in {};\n';

/** @typedef {import('./manifest.cjs').Source} Source */

class Sources {
  #manifest;
  #recorder;
  #builds;
  /** @type {Map<Source, {original: string, instrumented: string}>} */
  #served = new Map();

  /**
   * @param {import('./manifest.cjs').Manifest} manifest
   * @param {import('./recorder.cjs').Recorder} recorder
   */
  constructor(manifest, recorder) {
    this.#manifest = manifest;
    this.#recorder = recorder;
    this.#builds = new Builds(recorder);
  }

  /** @param {string} file */
  has(file) {
    return this.#manifest.sourceAt(file) !== undefined;
  }

  /**
   * Gives `text` back unless it is what the binary saw in this file.
   * @param {string} file
   * @param {string} text
   */
  instrumented(file, text) {
    const source = this.#manifest.sourceAt(file);
    if (!source) {
      if (!this.#manifest.isTrial) {
        this.#builds.see(file, text);
      }
      return text;
    }
    const served = this.#served.get(source);
    if (served?.original === text) {
      return served.instrumented;
    }
    if (!isOriginal(source, text)) {
      this.expectProbes(file, text);
      return text;
    }
    try {
      const instrumented = this.#readCode(source);
      this.#served.set(source, { original: text, instrumented });
      this.#recorder.openLog();
      return instrumented;
    } catch (error) {
      this.#report(source, `its instrumented code could not be read: ${error}`);
      return text;
    }
  }

  /**
   * @param {string} file
   * @param {string} compiled What is about to run in the file's name.
   */
  expectProbes(file, compiled) {
    const source = this.#manifest.sourceAt(file);
    if (source && !compiled.includes('__covlens')) {
      this.#report(source, 'it changed during the run, or a loader compiled it by itself');
    }
  }

  /** @param {Source} source */
  #readCode({ path, code, probeCount }) {
    const { isTrial, isSwitched, runFolder } = this.#manifest;
    if (isTrial && !isSwitched) {
      return readFileSync(`${runFolder}/edited`, 'utf8') + MARK;
    }
    const text = readFileSync(`${this.#manifest.cacheFolder}/${code}`, 'utf8');
    const gap = text.lastIndexOf(CONNECTION);
    const call = `__covlens(${stringify(path)},"${code}",${probeCount})`;
    const connection = `typeof __covlens=="function"&&${call}`;
    return text.slice(0, gap) + connection + text.slice(gap + CONNECTION.length);
  }

  /**
   * @param {Source} source
   * @param {string} reason
   */
  #report(source, reason) {
    this.#recorder.sendOnce('unobserved', source.path, 1, reason);
  }
}

/**
 * @param {Source} source
 * @param {string} text
 */
function isOriginal(source, text) {
  // Some loaders drop a byte order mark.
  return [text, `\uFEFF${text}`].some(
    (it) => Buffer.byteLength(it) === source.size && crc32(it) === source.checksum,
  );
}

/**
 * Before Node 20.15, zlib gives a checksum only at the end of a gzip stream.
 * @param {string} text
 */
function crc32(text) {
  const zlib = require('node:zlib');
  return zlib.crc32?.(text) ?? zlib.gzipSync(text, { level: 0 }).subarray(-8).readUInt32LE();
}

module.exports = { Sources };

// Notices code that was built from the sources, and runs without probes in their place.
'use strict';

// Taken now, before it is watched or a test can mock it.
const { existsSync } = require('node:fs');

const BUILD_FOLDER = /^(.*\/)?(dist|build)\//;
/** A script in these that is no source is likely to be a compiler's. */
const OUTPUT_FOLDER = /^(.*?\/)??(dist|build|out|lib|es|esm|cjs)\//;
/** Tests are no sources either, and often lie beside them in `lib/`. */
const TEST_IN_LIB = /(^|\/)lib\/.*(\b(test|spec)s?\b|__\w+__\/)/;
const SOURCE_EXTENSIONS = ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx'];

class Builds {
  #recorder;

  /** @param {import('./recorder.cjs').Recorder} recorder */
  constructor(recorder) {
    this.#recorder = recorder;
  }

  /**
   * @param {string} file A script that is being loaded, and is no source.
   * @param {string} text
   */
  see(file, text) {
    const { root } = this.#recorder.manifest;
    if (!file.startsWith(`${root}/`) || file.includes('/node_modules/', root.length)) {
      return;
    }
    const path = file.slice(root.length + 1);
    const folder = BUILD_FOLDER.exec(path)?.[0];
    if (folder) {
      const note = `code in ${folder} ran, and does not count for the sources that it was built from`;
      this.#recorder.sendOnce('note', note);
    }
    if (!text.includes('__covlens')) {
      // The compiler may be no Node program, or have run before, so its reads cannot be relied on.
      for (const source of this.#originsOf(path)) {
        this.#recorder.noteRead(source, { isKept: true });
      }
    }
  }

  /**
   * The sources and tests that a script may have been built from.
   * @param {string} path From the root.
   */
  #originsOf(path) {
    const { manifest } = this.#recorder;
    const file = `${manifest.root}/${path}`;
    const isOther = (/** @type {string} */ twin) => twin !== file;
    const output = OUTPUT_FOLDER.exec(path);
    const outer = `${manifest.root}/${output?.[1] ?? ''}`;
    if (!output || !existsSync(`${outer}package.json`)) {
      return twinsOf(file).filter(isOther);
    }
    const inner = path.slice(output[0].length);
    const twins = [file, `${outer}src/${inner}`, outer + inner].flatMap(twinsOf).filter(isOther);
    return TEST_IN_LIB.test(path) ? twins : [...twins, ...manifest.sourceFilesIn(outer)];
  }
}

/**
 * The scripts with the same path but for their extension.
 * @param {string} file
 */
function twinsOf(file) {
  const stem = file.replace(/\.[cm]?js$/, '');
  const twins = stem === file ? [] : SOURCE_EXTENSIONS.map((it) => `${stem}.${it}`);
  return twins.filter((twin) => existsSync(twin));
}

module.exports = { Builds };

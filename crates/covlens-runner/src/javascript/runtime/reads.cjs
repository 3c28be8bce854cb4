// Reports the project's files that are read as data or looked for, and the folders that are listed.
'use strict';

const fs = require('node:fs');
const { join, resolve } = require('node:path');
const { fileURLToPath } = require('node:url');

// Taken now, before they are watched or a test can mock them.
const { readdirSync } = fs;
const workingFolder = process.cwd.bind(process);

const SCRIPT = /\.[cm]?[jt]sx?$/;
const FOREIGN_FOLDER = /\/(node_modules|\.git|\.covlens)(\/|$)/;

/** Each also stands for its synchronous and its promising form. */
const READERS = ['readFile', 'open', 'openAsBlob', 'createReadStream', 'copyFile', 'cp'];
const SEEKERS = ['access', 'exists', 'stat', 'lstat', 'readlink', 'readdir', 'opendir'];

class Reads {
  #recorder;
  #callers;
  /** One function of `fs` may call another. */
  #isInCall = false;

  /**
   * @param {import('./recorder.cjs').Recorder} recorder
   * @param {import('./callers.cjs').Callers} callers
   */
  constructor(recorder, callers) {
    this.#recorder = recorder;
    this.#callers = callers;
  }

  watchFileSystem() {
    for (const name of [...READERS, ...SEEKERS]) {
      this.#watch(fs, name, name);
      this.#watch(fs, `${name}Sync`, name);
      this.#watch(fs.promises, name, name);
    }
  }

  /**
   * For a module that another process made from this file or folder. It stays loaded for later tests.
   * @param {string} path
   */
  noteAsset(path) {
    if (this.#isOfProject(path)) {
      this.#recorder.noteRead(path, { isKept: true });
    }
  }

  /**
   * @param {any} owner
   * @param {string} property
   * @param {string} operation
   */
  #watch(owner, property, operation) {
    /** @type {(original: Function, receiver: unknown, parameters: any[]) => unknown} */
    const apply = (original, receiver, parameters) => {
      if (this.#isInCall) {
        return Reflect.apply(original, receiver, parameters);
      }
      this.#isInCall = true;
      try {
        this.#see(operation, parameters, apply);
        return Reflect.apply(original, receiver, parameters);
      } finally {
        this.#isInCall = false;
      }
    };
    if (owner[property]) {
      owner[property] = new Proxy(owner[property], { apply });
    }
  }

  /**
   * @param {string} operation
   * @param {unknown[]} parameters
   * @param {Function} callee
   */
  #see(operation, [target, flags], callee) {
    if (typeof target === 'string' && this.#isPlainlyInstalled(target)) {
      return;
    }
    const path = absolutePathOf(target);
    if (!this.#isOfProject(path) || (operation === 'open' && onlyWrites(flags))) {
      return;
    }
    const isData = READERS.includes(operation) && !this.#isCode(path);
    const caller = this.#callers.of(callee);
    const isAfterCode = caller === 'loader' || caller === 'bystander';
    if (caller === 'tool' || (isAfterCode && !isData)) {
      return;
    }
    for (const each of operation === 'cp' ? treeAt(path) : [path]) {
      this.#recorder.noteRead(each, { isKept: caller !== 'program' });
    }
  }

  /**
   * Most paths are, and this is much cheaper than resolving them.
   * @param {string} path
   */
  #isPlainlyInstalled(path) {
    const { root } = this.#recorder.manifest;
    return path.includes('/node_modules/', root.length) && !path.includes('/..');
  }

  /** @param {string} path */
  #isOfProject(path) {
    const { root } = this.#recorder.manifest;
    return `${path}/`.startsWith(`${root}/`) && !FOREIGN_FOLDER.test(path.slice(root.length));
  }

  /** @param {string} path */
  #isCode(path) {
    return SCRIPT.test(path) || this.#recorder.manifest.sourceAt(path) !== undefined;
  }
}

/**
 * Empty for a descriptor, and for what `fs` will reject.
 * @param {any} target
 */
function absolutePathOf(target) {
  try {
    const isText = typeof target === 'string' || Buffer.isBuffer(target);
    if (!isText && !target?.href) {
      return '';
    }
    const path = isText ? target.toString() : fileURLToPath(target.href);
    return path.startsWith('/') ? resolve(path) : resolve(workingFolder(), path);
  } catch {
    return '';
  }
}

/** @param {unknown} flags */
function onlyWrites(flags) {
  if (typeof flags === 'number') {
    return (flags & (fs.constants.O_WRONLY | fs.constants.O_TRUNC)) !== 0;
  }
  return typeof flags === 'string' && /w|a(?!.*\+)/.test(flags);
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function treeAt(path) {
  try {
    const inner = readdirSync(path, { withFileTypes: true })
      .filter((it) => !FOREIGN_FOLDER.test(`/${it.name}`))
      .flatMap((it) => (it.isDirectory() ? treeAt(join(path, it.name)) : join(path, it.name)));
    return [path, ...inner];
  } catch {
    return [path];
  }
}

module.exports = { Reads, SCRIPT };

// Has the binary register the project's sources, and keeps the scripts that it has instrumented.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const { packedBinary } = require('./binary.cjs');

/**
 * @typedef {object} Options
 * @property {string} project Its name on the server.
 * @property {string} [server] Without it and COVLENS_SERVER, nothing is instrumented.
 * @property {string} [lane]
 * @property {string} [service]
 * @property {string} [branch]
 * @property {string} [base]
 * @property {string[]} [sources] As for `--source`.
 * @property {boolean} [paths]
 * @property {string} [binary] By default $COVLENS_BINARY, this package's, or `covlens` on PATH.
 */

const NAMED_FLAGS = /** @type {const} */ ([
  'server',
  'project',
  'lane',
  'service',
  'branch',
  'base',
]);
const OPTIONS = [...NAMED_FLAGS, 'sources', 'paths', 'binary'];
const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
/** The time of a file may lag behind the clock by this much. */
const FILE_TIME_SLACK = 2000;

class Deployment {
  /** @type {Map<string, {original: string, text: string}>} */
  #scripts = new Map();
  /** @type {Map<string, string>} */
  #unmeasured = new Map();
  #madeAt = 0;
  #options;
  #folder;

  /**
   * `null` if no server is named, as in a build for production.
   * @param {Options} options
   * @param {string} folder
   */
  static ifWanted(options, folder) {
    const unknown = Object.keys(options ?? {}).find((name) => !OPTIONS.includes(name));
    if (unknown || !options?.project) {
      const fault = unknown ? `has no option \`${unknown}\`` : 'needs the option `project`';
      throw new Error(`the covlens plugin ${fault}`);
    }
    return options.server || process.env.COVLENS_SERVER ? new Deployment(options, folder) : null;
  }

  /**
   * @param {Options} options
   * @param {string} folder
   */
  constructor(options, folder) {
    this.#options = options;
    this.#folder = folder;
    console.warn(`covlens: this build reports to ${this.#register()}`);
  }

  /**
   * `undefined` for what is no source of the project.
   * @param {string} file
   * @param {string} code
   */
  instrumented(file, code) {
    if (!SCRIPT.test(file) || file.includes('node_modules') || !fs.existsSync(file)) {
      return undefined;
    }
    const real = fs.realpathSync(file);
    const own = withoutMark(code);
    if (this.#scripts.get(real)?.original !== own && this.#isEdited(real)) {
      this.#register();
    }
    const script = this.#scripts.get(real);
    if (script?.original === own) {
      return script.text;
    }
    this.#unmeasured.set(real, fs.readFileSync(real, 'utf8'));
    if (script && !code.includes('__cov')) {
      console.warn(`covlens: ${file} is not measured, since another plugin or loader came first`);
    }
    return undefined;
  }

  /**
   * As under a development server, or a build that watches.
   * @param {string} file
   */
  #isEdited(file) {
    const text = fs.readFileSync(file, 'utf8');
    const script = this.#scripts.get(file);
    if (script) {
      return script.original !== withoutMark(text);
    }
    const isRecent = fs.statSync(file).ctimeMs > this.#madeAt - FILE_TIME_SLACK;
    return isRecent && this.#unmeasured.get(file) !== text;
  }

  /** @returns {string} The address of its lane. */
  #register() {
    this.#madeAt = Date.now();
    const { root, page, scripts } = askBinary(this.#options, this.#folder);
    this.#scripts.clear();
    for (const { path: relative, original, text } of scripts) {
      const script = { original: withoutMark(original), text: withoutMark(text) };
      this.#scripts.set(path.join(root, relative), script);
    }
    return page;
  }
}

/**
 * @param {Options} options
 * @param {string} folder
 */
function askBinary(options, folder) {
  const binary = options.binary ?? process.env.COVLENS_BINARY ?? packedBinary() ?? 'covlens';
  const flags = [
    ...NAMED_FLAGS.filter((name) => options[name]).map((name) => `--${name}=${options[name]}`),
    ...[options.sources ?? []].flat().map((source) => `--source=${source}`),
    ...(options.paths ? ['--paths'] : []),
  ];
  const ended = spawnSync(binary, ['-C', folder, 'instrument', '--for-plugin', ...flags], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (ended.error) {
    throw new Error(`cannot run \`${binary}\`; install covlens, or set COVLENS_BINARY`);
  }
  if (ended.status !== 0) {
    throw new Error(`covlens has failed: ${ended.stderr.trim()}`);
  }
  process.stderr.write(ended.stderr);
  return JSON.parse(ended.stdout);
}

/**
 * Some loaders drop a byte order mark.
 * @param {string} text
 */
function withoutMark(text) {
  return text.replace(/^\uFEFF/, '');
}

/** Test runners read the same configuration, and are no deployment. */
function isUnderTest() {
  return ['JEST_WORKER_ID', 'VITEST', 'COVLENS_RUN'].some((name) => process.env[name]);
}

module.exports = { Deployment, isUnderTest };

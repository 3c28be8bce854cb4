// Passes the runtime and the running test on to children that get an environment of their own.
//
// Others inherit `process.env`. Jest gives its tests a copy of that, which knows of no test.
'use strict';

const childProcess = require('node:child_process');
const workerThreads = require('node:worker_threads');
const { runsOnlyNode, startsOnlyNode } = require('./programs.cjs');

// Taken now, before a test can replace it.
const { env: ownEnv } = process;

const ENDED_THREAD = -1;

/**
 * @param {import('./recorder.cjs').Recorder} recorder
 * @param {import('./callers.cjs').Callers} callers
 * @param {string} preload
 */
function followChildren(recorder, callers, preload) {
  const { runFolder } = recorder.manifest;
  const ourOption = `--require "${preload.replace(/["\\]/g, '\\$&')}"`;

  /** @param {NodeJS.ProcessEnv} env */
  function withRuntime(env) {
    const isAnotherRun = env.COVLENS_RUN && env.COVLENS_RUN !== runFolder;
    if (isAnotherRun) {
      return env;
    }
    const options = `${env.NODE_OPTIONS ?? ''}`;
    /** @type {NodeJS.ProcessEnv} */
    const mended = {};
    // Node also passes on inherited properties.
    for (const name in env) {
      mended[name] = env[name];
    }
    mended.COVLENS_RUN = runFolder;
    mended.COVLENS_CONTEXT = recorder.context;
    if (recorder.manifest.isSwitched) {
      mended.COVLENS_ORDER = ownEnv.COVLENS_ORDER ?? '';
    }
    mended.NODE_OPTIONS = options.includes(ourOption) ? options : `${ourOption} ${options}`.trim();
    return mended;
  }

  /** @param {any} parameter */
  function mendOptions(parameter) {
    const hasEnv = typeof parameter?.env === 'object' && parameter.env !== null;
    return hasEnv ? { ...parameter, env: withRuntime(parameter.env) } : parameter;
  }

  /** @param {Function} spawn The function that was called. */
  function noteOtherProgram(spawn) {
    const caller = callers.of(spawn);
    if (caller === 'program' || caller === 'loading-module') {
      recorder.noteUnseenReads({ isKept: caller === 'loading-module' });
    }
  }

  for (const name of /** @type {const} */ (['spawnSync', 'execSync', 'execFileSync'])) {
    /** @type {ProxyHandler<any>} */
    const handler = {
      apply(spawn, receiver, parameters) {
        if (!isOnlyNode(name, parameters)) {
          noteOtherProgram(/** @type {Function} */ (handler.apply));
        }
        // A test may have put an object of its own here.
        const { env } = process;
        process.env = withRuntime(env);
        try {
          return Reflect.apply(spawn, receiver, parameters.map(mendOptions));
        } finally {
          process.env = env;
        }
      },
    };
    childProcess[name] = new Proxy(childProcess[name], handler);
  }

  // Every asynchronous way to start a process ends here.
  const prototype = /** @type {any} */ (childProcess.ChildProcess.prototype);
  prototype.spawn = new Proxy(prototype.spawn, {
    apply: function start(spawn, child, [options]) {
      const [, ...words] = Array.isArray(options?.args) ? options.args : [];
      if (typeof options?.file === 'string' && !startsOnlyNode([options.file, ...words])) {
        noteOtherProgram(start);
      }
      if (Array.isArray(options?.envPairs)) {
        const env = withRuntime(fromPairs(options.envPairs));
        options.envPairs = toPairs(words.some(setsNodeOptions) ? withShimFirst(env) : env);
      }
      recorder.noteChild(() => !child.killed && (child.exitCode ?? child.signalCode) === null);
      return Reflect.apply(spawn, child, [options]);
    },
  });

  workerThreads.Worker = new Proxy(workerThreads.Worker, {
    construct(Worker, parameters, subclass) {
      const worker = Reflect.construct(Worker, parameters.map(mendOptions), subclass);
      recorder.noteChild(() => worker.threadId !== ENDED_THREAD);
      return worker;
    },
  });
}

/**
 * @param {string} name Of a synchronous way to start a process.
 * @param {any[]} parameters
 */
function isOnlyNode(name, [program, ...rest]) {
  const words = [program, ...(Array.isArray(rest[0]) ? rest[0] : [])];
  const texts = words.map((word) => (typeof word === 'string' ? word : ''));
  const hasShell = name === 'execSync' || rest.some((options) => options?.shell);
  return hasShell ? runsOnlyNode(texts.join(' ')) : startsOnlyNode(texts);
}

/** @param {unknown} word */
function setsNodeOptions(word) {
  return typeof word === 'string' && word.includes('NODE_OPTIONS=');
}

/**
 * Only our `node` can bring the runtime back, and a version manager may have put its own before it.
 * @param {NodeJS.ProcessEnv} env
 */
function withShimFirst(env) {
  const folder = env.COVLENS_NODE_SHIM;
  const hasShim = folder && env.PATH?.split(':').includes(folder);
  return hasShim ? { ...env, PATH: `${folder}:${env.PATH}` } : env;
}

/** @param {string[]} pairs */
function fromPairs(pairs) {
  return Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
}

/** @param {NodeJS.ProcessEnv} env */
function toPairs(env) {
  return Object.entries(env).map(([name, value]) => `${name}=${value}`);
}

module.exports = { followChildren };

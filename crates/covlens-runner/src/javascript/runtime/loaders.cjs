// Serves instrumented text to module loaders, and the original to all else that reads a source.
//
// Loaders and compilers all read through `fs`, so probes are in the text before any of them sees it.
// Node's own loader hooks would miss Vite, and cost a thread in every process.
'use strict';

const fs = require('node:fs');
const Module = require('node:module');
const { fileURLToPath } = require('node:url');
const { SCRIPT } = require('./reads.cjs');
const { callersOf } = require('./stack.cjs');

/** Leaves room for a compiler's hook, or a spy, between Node's loader and us. */
const FRAMES_TO_SEARCH = 6;

/** These match a frame's file and function. Vitest's second read makes the key of its cache. */
const VITE_LOADER = /\/node_modules\/.*vite.* (loadAndTransform|readFileConcurrently)$/;
const NODE_LOADERS = [
  /esm\/load getSource/,
  /cjs\/loader .*(\.js|\.load|loadSource|defaultLoadImpl|getMaybeCachedSource)$/,
];

/** @param {Function} read The function that was called. */
function isCalledByLoader(read) {
  const callers = callersOf(read, FRAMES_TO_SEARCH).map(
    (frame) => `${frame.getFileName()} ${frame.getFunctionName()}`,
  );
  if (VITE_LOADER.test(callers[0])) {
    return true;
  }
  // Below any other part of Node's module system, it is a module's own code that is reading.
  const inNode = callers.find((caller) => caller.startsWith('node:internal/modules/')) ?? '';
  return NODE_LOADERS.some((loader) => loader.test(inNode));
}

/** @param {unknown} target What `fs` was asked to read. */
function fileOf(target) {
  if (target instanceof URL && target.protocol === 'file:') {
    return fileURLToPath(target);
  }
  return typeof target === 'string' ? target : '';
}

/**
 * @param {import('./sources.cjs').Sources} sources
 * @param {import('./runners/index.cjs').Runners} runners
 */
function serveLoaders(sources, runners) {
  /**
   * @param {unknown} target
   * @param {Function} read
   * @returns {((content: string | Buffer) => string | Buffer) | undefined}
   */
  function rewriterFor(target, read) {
    const file = fileOf(target);
    const isOwnScript = SCRIPT.test(file) && !file.includes('/node_modules/');
    const isServed = (isOwnScript || sources.has(file)) && isCalledByLoader(read);
    if (!isServed && !runners.wantsToPatch(file)) {
      return undefined;
    }
    return (content) => {
      const original = content.toString();
      const text = runners.see(file, isServed ? sources.instrumented(file, original) : original);
      if (text === original) {
        return content;
      }
      return typeof content === 'string' ? text : Buffer.from(text);
    };
  }

  /** @type {ProxyHandler<any>} */
  const syncReads = {
    apply(read, receiver, parameters) {
      const rewrite = rewriterFor(parameters[0], /** @type {Function} */ (syncReads.apply));
      const content = Reflect.apply(read, receiver, parameters);
      return rewrite ? rewrite(content) : content;
    },
  };
  /** @type {ProxyHandler<any>} */
  const asyncReads = {
    apply(read, receiver, parameters) {
      const rewrite = rewriterFor(parameters[0], /** @type {Function} */ (asyncReads.apply));
      const content = Reflect.apply(read, receiver, parameters);
      return rewrite ? content.then(rewrite) : content;
    },
  };
  fs.readFileSync = new Proxy(fs.readFileSync, syncReads);
  fs.promises.readFile = new Proxy(fs.promises.readFile, asyncReads);
  watchCommonJs(sources, runners);
}

/**
 * A CommonJS file that a module imports has been read before, in a way that we do not see.
 * @param {import('./sources.cjs').Sources} sources
 * @param {import('./runners/index.cjs').Runners} runners
 */
function watchCommonJs(sources, runners) {
  const prototype = /** @type {any} */ (Module.prototype);
  const compile = prototype._compile;
  /** @type {(this: Module, text: string, file: string, ...rest: unknown[]) => unknown} */
  prototype._compile = function (text, file, ...rest) {
    // A program may compile other text under the name of a source.
    const served = this.filename === file ? sources.instrumented(file, text) : text;
    runners.beforeCompile(file, text);
    const result = compile.call(this, served, file, ...rest);
    runners.afterCompile(file, this);
    return result;
  };
}

module.exports = { serveLoaders };

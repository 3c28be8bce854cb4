// Reads and compiles each module once, where Jest would do so again for every test file.
'use strict';

const { statSync } = require('node:fs');
const v8 = require('node:v8');
const vm = require('node:vm');

const STARTED_AT = Date.now();

/** @type {Map<string, string>} */
const installedTexts = new Map();

/**
 * Adds the installed packages that earlier test files have read. Tests may write such files too.
 * @param {Map<string, string>} texts Jest's cache for one test file.
 */
function reuseInstalledTexts(texts) {
  const { get, set } = Map.prototype;
  texts.get = (file) => get.call(texts, file) ?? installedTexts.get(file);
  texts.set = (file, text) => {
    const isInstalled = file.includes('/node_modules/');
    const status = isInstalled ? statSync(file, { throwIfNoEntry: false }) : undefined;
    if (status && status.ctimeMs < STARTED_AT) {
      installedTexts.set(file, text);
    }
    return set.call(texts, file, text);
  };
}

/** A script is bound to no realm, and holds no state of the code that it has run. */
function reuseCompiledScripts() {
  // With modules, a script keeps the first realm's way to `import()`.
  if (Reflect.has(vm, 'SourceTextModule')) {
    return;
  }
  v8.setFlagsFromString('--no-flush-bytecode');
  const { Script } = vm;
  /** @type {Map<string, {text: string, script: vm.Script}>} */
  const compiled = new Map();

  /** @type {(file: string, text: string, compile: () => vm.Script) => vm.Script} */
  function scriptFor(file, text, compile) {
    const known = compiled.get(file);
    // Comparing a large text takes about as long as running it.
    const isSame = installedTexts.has(file) && known?.text.length === text.length;
    if (known && (isSame || known.text === text)) {
      return known.script;
    }
    const script = compile();
    compiled.set(file, { text, script });
    return script;
  }

  // Up to version 29.
  vm.Script = new Proxy(Script, {
    construct(_, [text, options], subclass) {
      const compile = () => Reflect.construct(Script, [text, options], subclass);
      return isForJest(options) ? scriptFor(options.filename, text, compile) : compile();
    },
  });

  vm.compileFunction = new Proxy(vm.compileFunction, {
    apply(compileFunction, receiver, [text, parameters, options]) {
      if (isForJest(options) && options.parsingContext && !text.startsWith('#!')) {
        const head = `(function (${parameters}) {`;
        const settings = { ...options, columnOffset: -head.length };
        const compile = () => {
          // Only this shows a syntax error as Jest expects it.
          compileFunction(text, parameters, options);
          return new Script(`${head}${text}\n})`, settings);
        };
        const script = scriptFor(options.filename, head + text, compile);
        return script.runInContext(options.parsingContext);
      }
      return Reflect.apply(compileFunction, receiver, [text, parameters, options]);
    },
  });
}

/** @param {any} options */
function isForJest(options) {
  return Boolean(options?.filename && options.importModuleDynamically);
}

module.exports = { reuseCompiledScripts, reuseInstalledTexts };

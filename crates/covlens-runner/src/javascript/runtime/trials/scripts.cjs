// Compiles each module once, where Jest would compile it again for every test file.
'use strict';

const v8 = require('node:v8');
const vm = require('node:vm');

/** A script is bound to no realm, and holds no state of the code that it has run. */
function reuseCompiledScripts() {
  // With modules, a script keeps the first realm's way to `import()`.
  if ('SourceTextModule' in vm) {
    return;
  }
  v8.setFlagsFromString('--no-flush-bytecode');
  const { Script } = vm;
  /** @type {Map<string, {text: string, script: vm.Script}>} */
  const compiled = new Map();

  /** @type {(name: string, text: string, compile: () => vm.Script) => vm.Script} */
  function scriptFor(name, text, compile) {
    let entry = compiled.get(name);
    if (entry?.text !== text) {
      entry = { text, script: compile() };
      compiled.set(name, entry);
    }
    return entry.script;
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
        const script = scriptFor(`${head}${options.filename}`, text, compile);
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

module.exports = { reuseCompiledScripts };

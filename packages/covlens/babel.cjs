// The Babel plugin. Babel parses the instrumented text in the place of the source.
'use strict';

const { Deployment, isUnderTest } = require('./deployment.cjs');
const { makeStamp } = require('./stamp.cjs');

const REPORTER = 'covlens/reporter';
const MODULE_SYNTAX = /^(Import|Export\w+)Declaration$/;

/**
 * @param {any} babel
 * @param {import('./deployment.cjs').Options} options
 * @param {string} folder That of Babel's configuration.
 */
module.exports = function covlens(babel, options, folder) {
  babel.assertVersion('^7.17.0 || ^8.0.0-0');
  if (babel.cache.using(isUnderTest)) {
    return { name: 'covlens' };
  }
  const deployment = Deployment.ifWanted(options, folder);
  babel.addExternalDependency(makeStamp({ outlastsKill: !deployment }));
  if (!deployment) {
    return { name: 'covlens' };
  }

  /** @type {WeakMap<object, string | undefined>} */
  const filesByParserOptions = new WeakMap();
  return {
    name: 'covlens',
    /**
     * @param {{filename?: string}} settings
     * @param {object} parserOptions
     */
    manipulateOptions({ filename }, parserOptions) {
      filesByParserOptions.set(parserOptions, filename);
    },
    /**
     * @param {string} code
     * @param {object} parserOptions
     * @param {(code: string, options: object) => any} parse
     */
    parserOverride(code, parserOptions, parse) {
      const file = filesByParserOptions.get(parserOptions);
      const text = file && deployment.instrumented(file, code);
      if (!text) {
        return undefined;
      }
      const tree = parse(text, parserOptions);
      /** @type {{type: string}[]} */
      const statements = tree.program.body;
      const isModule = statements.some((it) => MODULE_SYNTAX.test(it.type));
      const loading =
        isModule || /\.m[jt]s$/.test(file)
          ? `import "${REPORTER}";`
          : `typeof require == "function" && require("${REPORTER}");`;
      // First, since the script may exit before its end.
      statements.unshift(babel.template.statement.ast(loading));
      return tree;
    },
  };
};

// The Babel plugin. Babel parses the instrumented text in the place of the source.
'use strict';

const { readFileSync } = require('node:fs');

const { Deployment } = require('./deployment.cjs');

const REPORTER = 'covlens/reporter';
const MODULE_SYNTAX = /^(Import|Export\w+)Declaration$/;

/**
 * @param {any} babel
 * @param {import('./deployment.cjs').Options} options
 * @param {string} folder That of Babel's configuration.
 */
module.exports = function covlens(babel, options, folder) {
  babel.assertVersion('^7.17.0 || ^8.0.0-0');
  const deployment = Deployment.ifWanted(options, folder);
  babel.cache.using(() => deployment && readFileSync(deployment.stamp, 'utf8'));
  if (!deployment) {
    return { name: 'covlens' };
  }
  babel.addExternalDependency(deployment.stamp);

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
      /** @type {{type: string}[]} */
      const statements = parse(text, parserOptions).program.body;
      const isModule = statements.some((it) => MODULE_SYNTAX.test(it.type));
      const loading =
        isModule || /\.m[jt]s$/.test(file)
          ? `import "${REPORTER}";`
          : `typeof require == "function" && require("${REPORTER}");`;
      return parse(`${text}\n${loading}`, parserOptions);
    },
  };
};

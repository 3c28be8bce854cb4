// The Vite plugin, for builds and for the development server.
'use strict';

const { readFileSync } = require('node:fs');

const { Deployment, isUnderTest } = require('./deployment.cjs');

const REPORTER = '/@covlens/reporter';
/** An import would break a CommonJS file or a classic worker. */
const MODULE_SYNTAX = /^\s*(import|export)[\s{*"']/m;
const IMPORTED_AS_DATA = /[?&](raw|url|worker|sharedworker|inline)\b/;

/** @param {import('./deployment.cjs').Options} options */
module.exports = function covlens(options) {
  /** @type {Deployment | null} */
  let deployment = null;
  /**
   * @param {string} code
   * @param {string} id
   */
  function transform(code, id) {
    const [file] = id.split('?');
    const text = IMPORTED_AS_DATA.test(id) ? undefined : deployment?.instrumented(file, code);
    if (!text) {
      return undefined;
    }
    const isModule = MODULE_SYNTAX.test(code) && !/\.c[jt]s$/.test(file);
    // Probes add no line, so the lines of a source map stay right.
    return { code: isModule ? `${text}\nimport "${REPORTER}";` : text, map: null };
  }
  const hooks = {
    name: 'covlens',
    enforce: 'pre',
    /** @param {string} id */
    resolveId: (id) => (id === REPORTER ? id : undefined),
    /** @param {string} id */
    load: (id) => (id === REPORTER ? readFileSync(`${__dirname}/reporter.js`, 'utf8') : undefined),
    transform: { order: 'pre', handler: transform },
  };
  return {
    ...hooks,
    /**
     * `vite preview` builds nothing.
     * @param {unknown} _
     * @param {{isPreview?: boolean}} environment
     */
    apply: (_, { isPreview }) => !isPreview && !isUnderTest(),
    /** Workers are bundled apart, with plugins of their own. */
    config: () => ({ worker: { plugins: () => [hooks] } }),
    /** @param {{root: string}} config */
    configResolved({ root }) {
      deployment ??= Deployment.ifWanted(options, root);
    },
    transformIndexHtml: {
      order: 'pre',
      handler: () => deployment && [{ tag: 'script', attrs: { type: 'module', src: REPORTER } }],
    },
  };
};

'use strict';

const { configs } = require('@eslint/js');
const globals = require('globals');

const TRAPS = '**/tests/traps/**';

module.exports = [
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  {
    files: ['**/covlens-{site,server}/assets/*.js'],
    languageOptions: { sourceType: 'script', globals: globals.browser },
  },
  {
    files: ['examples/**/*.js'],
    languageOptions: { sourceType: 'module', globals: globals.browser },
  },
  // These hand functions to the page.
  {
    files: ['**/tests/cli/*/browser/*', 'bench/*.cjs'],
    languageOptions: { globals: globals.browser },
  },
  {
    // Traps break the rules on purpose, and only have to parse.
    ignores: [TRAPS],
    rules: { ...configs.recommended.rules, eqeqeq: 'error', 'prefer-const': 'error' },
  },
];

'use strict';

const { configs } = require('@eslint/js');
const globals = require('globals');

const TRAPS = '**/tests/traps/**';

module.exports = [
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  {
    // Traps break the rules on purpose, and only have to parse.
    ignores: [TRAPS],
    rules: { ...configs.recommended.rules, eqeqeq: 'error', 'prefer-const': 'error' },
  },
];

#!/usr/bin/env node
// The command `covlens`, which starts the binary and ends as that does.
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { isatty } = require('node:tty');

const { PLATFORM, packedBinary } = require('./binary.cjs');

const TROUBLE = 2;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`covlens: ${message}`);
  process.exit(TROUBLE);
}

const binary =
  packedBinary() ?? fail(`this package has no binary for ${PLATFORM}; install it with cargo`);
const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });

// A terminal sends Ctrl-C to the binary too, and a second one would cut the tests' clean-up short.
const hasTerminal = [0, 1, 2].some(isatty);
process.on('SIGINT', () => hasTerminal || child.kill('SIGINT'));
process.on('SIGTERM', () => child.kill('SIGTERM'));
process.on('SIGHUP', () => child.kill('SIGHUP'));

child.on('error', (error) => fail(`cannot start ${binary}: ${error.message}`));
child.on('exit', (status, signal) => {
  process.exit(signal ? 128 + constants.signals[signal] : status);
});

// A file that lasts only as long as this process, for a build to depend on.
//
// Loaders' caches answer without asking Babel. So a later build would get this one's probes and token,
// or their absence, unless something that it depends on is gone.
'use strict';

const { spawn } = require('node:child_process');
const { randomUUID } = require('node:crypto');
const { rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const SWEEPER = `process.stdin.resume().on('close', () => fs.rmSync(process.argv[1], {force: true}))`;

/** @param {{outlastsKill: boolean}} options Whether it may stay if the process is killed. */
function makeStamp({ outlastsKill }) {
  const path = join(tmpdir(), `covlens-${randomUUID()}`);
  writeFileSync(path, '');
  process.on('exit', () => rmSync(path, { force: true }));
  if (!outlastsKill) {
    const sweeper = spawn(process.execPath, ['--eval', SWEEPER, path], {
      detached: true,
      env: {},
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    sweeper.unref();
    /** @type {import('node:net').Socket} */ (sweeper.stdin).unref();
  }
  return path;
}

module.exports = { makeStamp };

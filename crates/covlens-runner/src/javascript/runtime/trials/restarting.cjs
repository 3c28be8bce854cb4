// Mocha, tape and node:test load modules for good, so each order gets a process of its own.
'use strict';

// Taken now, before they are watched or the runner changes them.
const { spawnSync } = require('node:child_process');
const { closeSync, openSync, readFileSync } = require('node:fs');

const START = {
  words: [...process.execArgv, ...process.argv.slice(1)],
  cwd: process.cwd(),
  env: { ...process.env },
};
const QUOTED_CHARACTERS = 2000;

/**
 * Starts this program again for each order, and never returns.
 * @param {import('./resident.cjs').Resident} resident
 * @param {string} runFolder
 */
function restartForEachOrder(resident, runFolder) {
  // A pipe would be kept open by any process that the tests leave behind.
  const errorFile = `${runFolder}/errors`;
  for (;;) {
    const order = resident.nextOrder();
    const errors = openSync(errorFile, 'w');
    const { status, signal } = spawnSync(process.execPath, START.words, {
      cwd: START.cwd,
      env: { ...START.env, COVLENS_ORDER: process.env.COVLENS_ORDER },
      stdio: ['ignore', 'inherit', errors],
    });
    closeSync(errors);
    const isExplained = order.count('failures') + order.count('excused-failures') > 0;
    if (signal || (status !== 0 && !isExplained)) {
      const lastWords = readFileSync(errorFile, 'utf8').slice(-QUOTED_CHARACTERS);
      resident.reportCrash(`the tests ended with ${signal ?? `status ${status}`}\n${lastWords}`);
    }
    resident.finishOrder({ isSpoiled: false });
  }
}

module.exports = { restartForEachOrder };

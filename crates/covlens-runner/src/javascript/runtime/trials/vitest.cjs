// Vitest's main process stays, with all that Vite has compiled. Each order gets fresh workers.
'use strict';

const { describeFailure } = require('../failures.cjs');
const { Resident } = require('./resident.cjs');

class InGivenOrder {
  /** @param {unknown[]} files */
  shard(files) {
    return files;
  }

  /** @param {unknown[]} files */
  sort(files) {
    return files;
  }
}

/**
 * Returns only if this process takes no orders, or is carrying one out.
 * @param {import('./witness.cjs').Witness} witness
 * @param {any} vitest
 * @param {{moduleId: string}[]} files
 */
async function stayInVitest(witness, vitest, files) {
  const resident = Resident.claim(witness);
  if (!resident) {
    return;
  }
  const settings = [vitest, ...vitest.projects].map((it) => it.config);
  settings.forEach(runOneAtATime);
  resident.keepsOrder = settings.every(isolatesFiles);
  vitest.reporters = [];
  vitest.config.shard = undefined;
  vitest.config.sequence.sequencer = InGivenOrder;
  // What it starts must not take the first order for its own.
  await vitest.initializeGlobalSetup(files);

  for (;;) {
    const order = resident.nextOrder();
    settings.forEach((it) => (it.bail = order.isSurvey ? 0 : 1));
    const planned = [...order.files].flatMap((path) => files.filter((it) => it.moduleId === path));
    await vitest.runFiles(planned, false);
    const [error] = vitest.state.getUnhandledErrors();
    if (error && !vitest.config.dangerouslyIgnoreUnhandledErrors) {
      resident.reportCrash(describeFailure(error).message);
    }
    await vitest.pool?.close?.();
    vitest.pool = undefined;
    resident.finishOrder({ isSpoiled: false });
  }
}

/**
 * Otherwise, up to version 3, a pool starts a spare worker that no order can use.
 * @param {any} settings
 */
function runOneAtATime(settings) {
  Object.assign(settings, { fileParallelism: true, minWorkers: 0, maxWorkers: 1 });
  for (const pool of Object.values(settings.poolOptions ?? {})) {
    Object.assign(pool, { minForks: 0, maxForks: 1, minThreads: 0, maxThreads: 1 });
  }
}

/** @param {any} settings */
function isolatesFiles({ isolate, pool, poolOptions }) {
  return (poolOptions?.[pool]?.isolate ?? isolate) !== false;
}

module.exports = { stayInVitest };

// The one process of a command that takes the binary's orders.
'use strict';

const { closeSync, openSync } = require('node:fs');
const { getHeapStatistics } = require('node:v8');
const { isMainThread } = require('node:worker_threads');
const { holdsPort } = require('./conflicts.cjs');
const { Order } = require('./order.cjs');

/** Runners leak, and a mutant must not be blamed when the heap runs out. */
const MAX_HEAP_BYTES = 768 << 20;

class Resident {
  #witness;
  /** Whether a test only ever follows those that it follows in the suite, or shares nothing with. */
  keepsOrder = true;
  #ordersTaken = 0;

  /** @param {import('./witness.cjs').Witness} witness */
  constructor(witness) {
    this.#witness = witness;
  }

  /**
   * Gives nothing if another process was first.
   * @param {import('./witness.cjs').Witness} witness
   */
  static claim(witness) {
    if (witness.order || !isMainThread) {
      return undefined;
    }
    try {
      closeSync(openSync(`${witness.manifest.runFolder}/resident`, 'wx'));
    } catch {
      return undefined;
    }
    witness.pipes.answer('ready');
    return new Resident(witness);
  }

  nextOrder() {
    const { manifest, pipes } = this.#witness;
    this.#ordersTaken += 1;
    const order = Order.publish(manifest, this.#ordersTaken, pipes.nextOrder());
    if (order.isSurvey) {
      pipes.answer('sees-shared-work');
    }
    if (order.isSurvey && this.keepsOrder) {
      pipes.answer('keeps-order');
    }
    return order;
  }

  /** @param {string} message */
  reportCrash(message) {
    this.#witness.pipes.answer('crashed', message);
  }

  /** @param {{isSpoiled: boolean}} state Whether the order left something that the next would see. */
  finishOrder({ isSpoiled }) {
    const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
    const isBloated = used > Math.min(MAX_HEAP_BYTES, limit / 2);
    if (isSpoiled || isBloated || holdsPort(this.#witness.manifest.runFolder)) {
      this.#witness.pipes.giveUp();
    }
    this.#witness.pipes.answer('done');
  }
}

module.exports = { Resident };

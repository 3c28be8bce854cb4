// The two pipes through which a warm stage hears from the binary, and answers it.
'use strict';

// Taken now, before a test can mock them.
const { openSync, readSync, writeSync } = require('node:fs');
const { line } = require('../channel.cjs');
const { fieldsOf } = require('../manifest.cjs');

const CHUNK_BYTES = 1 << 16;
/** An order ends with the first line that names no test. */
const END_OF_ORDER = /(^|\n)(survey|control|try\t\d+)\n$/;

class Pipes {
  #runFolder;
  /** @type {Record<string, number>} */
  #descriptors = {};

  /** @param {string} runFolder */
  constructor(runFolder) {
    this.#runFolder = runFolder;
  }

  /**
   * Any process of the command may answer.
   * @param {...(string | number | bigint)} fields
   */
  answer(...fields) {
    const bytes = Buffer.from(line(...fields));
    for (let sent = 0; sent < bytes.length;) {
      sent += writeSync(this.#open('answers'), bytes, sent);
    }
  }

  /** Ends the order from any of its processes. The binary then kills them all. */
  giveUp() {
    this.answer('retire');
    this.answer('done');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  }

  /** Blocks the thread, so that nothing runs between orders. Gives the fields of each line. */
  nextOrder() {
    const chunks = [];
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      chunks.push(chunk.subarray(0, readSync(this.#open('orders'), chunk)));
      const text = Buffer.concat(chunks).toString();
      if (END_OF_ORDER.test(text)) {
        return text.slice(0, -1).split('\n').map(fieldsOf);
      }
    }
  }

  /**
   * For reading and writing, which never waits for the other end.
   * @param {string} name
   */
  #open(name) {
    return (this.#descriptors[name] ??= openSync(`${this.#runFolder}/${name}`, 'r+'));
  }
}

module.exports = { Pipes };

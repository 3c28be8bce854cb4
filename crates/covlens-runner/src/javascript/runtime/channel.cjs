// This thread's log in the run's folder.
'use strict';

// Taken now, before a test can mock them.
const { openSync, renameSync, writeSync } = require('node:fs');
const { byteLength } = Buffer;
const now = process.hrtime.bigint;

/** @type {Record<string, string>} */
const ESCAPES = { '\t': '\\t', '\n': '\\n', '\\': '\\\\' };

const SET = Uint8Array.of(1);

const TO_ESCAPE = /[\t\n\\]/g;

/** @param {...(string | number | bigint)} fields */
function line(...fields) {
  let text = '';
  for (let index = 0; index < fields.length; index += 1) {
    const field = fields[index];
    text += typeof field === 'number' ? field : `${field}`.replace(TO_ESCAPE, escaped);
    text += index + 1 < fields.length ? '\t' : '\n';
  }
  return text;
}

/** @param {string} character */
function escaped(character) {
  return ESCAPES[character];
}

class Channel {
  name = `${process.pid}-${now()}`;
  #stem;
  /** @type {number | undefined} */
  #descriptor;
  /** @type {number | undefined} */
  #descriptorOfRepeats;
  /** `end` says that this log is all there is, with no shared memory beside it. */
  #unsent = line('covlens', 1, 'javascript') + line('end');
  #hasFailed = false;

  /** @param {string} runFolder */
  constructor(runFolder) {
    this.#stem = `${runFolder}/${this.name}`;
  }

  /** A test may later put a mock in the file system's place, but an open file stays. */
  open() {
    this.send('');
  }

  /**
   * What cannot be written now, as on a full stack, goes with the next message.
   * @param {string} lines
   */
  send(lines) {
    this.#unsent += lines;
    try {
      this.#descriptor ??= openSync(`${this.#stem}.log`, 'a');
      if (writeSync(this.#descriptor, this.#unsent) < byteLength(this.#unsent)) {
        this.#reportLoss();
      }
      this.#unsent = '';
    } catch {
      this.#retryAtExit();
    }
  }

  /**
   * For a hit that the log has already. Lines for these would fill the disk.
   * @param {number} slot
   */
  markAgain(slot) {
    try {
      this.#descriptorOfRepeats ??= openSync(`${this.#stem}.again`, 'w');
      writeSync(this.#descriptorOfRepeats, SET, 0, 1, slot);
    } catch {
      // Only a test case of a lane misses it, and the program must go on.
    }
  }

  #retryAtExit() {
    if (!this.#hasFailed) {
      process.once('exit', () => {
        this.send('');
        if (this.#unsent) {
          this.#reportLoss();
        }
      });
      this.#hasFailed = true;
    }
  }

  /** Renaming needs no room on the disk, and hits without a log tell the binary of a loss. */
  #reportLoss() {
    try {
      renameSync(`${this.#stem}.log`, `${this.#stem}.hits`);
    } catch {
      // The run is over, and its folder gone.
    }
  }
}

module.exports = { Channel, line, now };

// Collects hits. A probe is a gate: only its first pass in each context does any work.
//
// Node has no file-backed memory, and a signal handler would keep a busy process from dying. So a
// hit is written at once, unless a test runner is at work, whose death shows in the log anyway.
'use strict';

const { line } = require('./channel.cjs');

const FIRST_SLOT = 8;
const MILLISECONDS_BETWEEN_REPEATS = 50;

/** @typedef {(index: number) => void} Probe */

/**
 * @typedef {object} LoadedFile
 * @property {string} identity Its fields in a `load` line.
 * @property {number} group The last one in which it was announced.
 * @property {number} firstSlot
 * @property {Uint8Array} gates
 * @property {Uint8Array} seenOutsideTests
 * @property {Float64Array | null} counts
 * @property {boolean} isTouched Whether any gate is closed.
 */

class Probes {
  /** The tests that hits count for, separated by spaces. */
  context = '';
  isBuffering = false;
  #channel;
  #withCounts;
  /** @type {Map<string, {file: LoadedFile, probe: Probe}>} */
  #connected = new Map();
  /** Goes up at each start and end of a realm. */
  #group = 0;
  #enteredContext = '';
  /** @type {LoadedFile[]} */
  #touchedFiles = [];
  #nextSlot = FIRST_SLOT;
  /** A string, since tests may spy on the methods of arrays. */
  #unsentSlots = '';
  #isHolding = false;
  #isExiting = false;
  #flushesAtExit = false;
  #reportsRepeats = false;

  /**
   * @param {import('./channel.cjs').Channel} channel
   * @param {boolean} withCounts
   */
  constructor(channel, withCounts) {
    this.#channel = channel;
    this.#withCounts = withCounts;
  }

  /**
   * The function that a file's probes call. All copies of a module share one.
   * @param {string} path
   * @param {string} code
   * @param {number} probeCount
   */
  connect(path, code, probeCount) {
    const identity = line(path, code, probeCount).slice(0, -1);
    let connected = this.#connected.get(identity);
    if (!connected) {
      const file = this.#newFile(identity, probeCount);
      connected = { file, probe: this.#newProbe(file) };
      this.#connected.set(identity, connected);
    }
    return connected.probe;
  }

  /** Live coverage has to see a line run again, since that may be for another test case. */
  reportRepeats() {
    this.#reportsRepeats = true;
    const openGates = () => {
      if (!this.context && !this.isBuffering) {
        for (let index = 0; index < this.#touchedFiles.length; index += 1) {
          this.#touchedFiles[index].gates.fill(0);
        }
      }
    };
    setInterval(openGates, MILLISECONDS_BETWEEN_REPEATS).unref();
  }

  /** From now on, files and hits outside of tests are reported afresh. */
  beginGroup() {
    this.#group += 1;
  }

  /**
   * @param {string} identity
   * @param {number} probeCount
   * @returns {LoadedFile}
   */
  #newFile(identity, probeCount) {
    const firstSlot = this.#nextSlot;
    this.#nextSlot += probeCount;
    return {
      identity,
      group: -1,
      firstSlot,
      gates: new Uint8Array(probeCount),
      seenOutsideTests: new Uint8Array(probeCount),
      counts: this.#withCounts ? new Float64Array(probeCount) : null,
      isTouched: false,
    };
  }

  /**
   * @param {LoadedFile} file
   * @returns {Probe}
   */
  #newProbe(file) {
    const { gates, counts } = file;
    // The proxy keeps V8 from inlining this rare path at every probe, which is slow to compile.
    const hit = new Proxy(this.#hit.bind(this, file), {});
    if (!counts) {
      return (index) => {
        if (gates[index] === 0) hit(index);
      };
    }
    return (index) => {
      counts[index] += 1;
      if (gates[index] === 0) hit(index);
    };
  }

  /**
   * @param {LoadedFile} file
   * @param {number} index
   */
  #hit(file, index) {
    if (file.group !== this.#group) {
      this.#announce(file);
    }
    file.gates[index] = 1;
    if (!file.isTouched) {
      file.isTouched = true;
      this.#touchedFiles[this.#touchedFiles.length] = file;
    }
    if (this.context) {
      this.#unsentSlots += ` ${file.firstSlot + index}`;
    } else if (!file.seenOutsideTests[index]) {
      file.seenOutsideTests[index] = 1;
      this.#unsentSlots += ` ${file.firstSlot + index}`;
    } else if (this.#reportsRepeats && !this.isBuffering) {
      this.#channel.markAgain(file.firstSlot + index);
    }

    if (this.#isExiting) {
      this.flush('');
    } else if (!this.isBuffering) {
      const lines = this.#takeHits() + this.#holdCounts();
      if (lines) this.#channel.send(lines);
    }
  }

  /**
   * Every file has a probe at its start, so its first hit in a group shows that it was loaded.
   * @param {LoadedFile} file
   */
  #announce(file) {
    const entering = this.context === this.#enteredContext ? '' : line('enter', this.context);
    this.#channel.send(`${entering}load\t${file.identity}\t${file.firstSlot}\n`);
    this.#enteredContext = this.context;
    file.group = this.#group;
    file.seenOutsideTests.fill(0);
  }

  #takeHits() {
    const slots = this.#unsentSlots;
    const message = slots && `hits\t${this.context}\t${slots.slice(1)}\n`;
    this.#unsentSlots = '';
    return message;
  }

  /** Counts change too often to be written at once. */
  #holdCounts() {
    if (!this.#withCounts || this.#isHolding) {
      return '';
    }
    this.#isHolding = true;
    this.flushAtExit();
    return line('hold');
  }

  flushAtExit() {
    if (!this.#flushesAtExit) {
      this.#flushesAtExit = true;
      // A listener that is added while the process exits would never be called.
      this.#isExiting = Reflect.get(process, '_exiting') === true;
      process.on('exit', () => {
        this.#isExiting = true;
        this.flush('');
      });
    }
  }

  /**
   * Hands over all that was seen, and opens the gates again.
   * @param {string} announcement Lines to send in the same write.
   */
  flush(announcement) {
    let lines = this.#takeHits();
    for (const file of this.#touchedFiles) {
      lines += takeCounts(file);
      file.gates.fill(0);
      file.isTouched = false;
    }
    this.#touchedFiles = [];
    if (this.#isHolding) {
      this.#isHolding = false;
      lines += line('end');
    }
    if (lines || announcement) {
      this.#channel.send(lines + announcement);
    }
  }
}

/** @param {LoadedFile} file */
function takeCounts({ counts, firstSlot }) {
  let pairs = '';
  counts?.forEach((count, index) => {
    if (count > 0) {
      pairs += ` ${firstSlot + index}:${count}`;
    }
  });
  counts?.fill(0);
  return pairs && `counts\t${pairs.slice(1)}\n`;
}

module.exports = { Probes };

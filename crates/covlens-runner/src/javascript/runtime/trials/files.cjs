// The small files through which the processes of a warm stage tell each other things.
'use strict';

// Taken now, before a test can mock them.
const { closeSync, openSync, readSync, statSync, writeSync } = require('node:fs');

/**
 * @param {string} path
 * @param {string} text
 */
function append(path, text) {
  const descriptor = openSync(path, 'a');
  writeSync(descriptor, text);
  closeSync(descriptor);
}

/**
 * 0 if there is no such file.
 * @param {string} path
 */
function sizeOf(path) {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/**
 * Empty if there is no such file.
 * @param {string} path
 */
function textOf(path) {
  const bytes = Buffer.alloc(sizeOf(path));
  if (bytes.length > 0) {
    const descriptor = openSync(path, 'r');
    readSync(descriptor, bytes);
    closeSync(descriptor);
  }
  return bytes.toString();
}

module.exports = { append, sizeOf, textOf };

// Turns whatever a test threw into a message and the frames of its stack.
'use strict';

const { resolve } = require('node:path');
const { fileURLToPath } = require('node:url');
const { inspect, stripVTControlCharacters } = require('node:util');

const MAX_MESSAGE_LENGTH = 4000;
// Mocha makes paths relative to the working folder.
const FRAME =
  /^\s+at (?:.*? \(|async )?((?:file:\/\/)?\/.*?|[^:<(\n]+?)(?:\?[^/]*)?:(\d+):\d+\)?$/gm;

/**
 * @param {any} error
 * @returns {{message: string, frames: {file: string, line: number}[]}} Outermost frame first.
 */
function describeFailure(error) {
  if (error === undefined || error === null) {
    return { message: '', frames: [] };
  }
  try {
    const message = stripVTControlCharacters(messageOf(error)).slice(0, MAX_MESSAGE_LENGTH);
    return { message, frames: framesOf(`${error.stack}`) };
  } catch {
    return { message: 'an error that cannot be shown', frames: [] };
  }
}

/** @param {any} error */
function messageOf(error) {
  if (typeof error.message === 'string') {
    return error.name ? `${error.name}: ${error.message}` : error.message;
  }
  return typeof error === 'string' ? error : inspect(error);
}

/** @param {string} stack */
function framesOf(stack) {
  const frames = [...stack.matchAll(FRAME)].map(([, place, line]) => ({
    file: resolve(pathOf(place)),
    line: Number(line),
  }));
  const isTool = (/** @type {string} */ file) =>
    file.includes('/node_modules/') || file.startsWith(__dirname);
  return frames.filter((frame) => !isTool(frame.file)).reverse();
}

/** @param {string} place A path or a file URL. */
function pathOf(place) {
  return place.startsWith('file:') ? fileURLToPath(place) : place;
}

module.exports = { describeFailure, pathOf };

// Finds out who is calling.
'use strict';

const RealError = Error;
const { captureStackTrace } = Error;

const FILE_OF_FRAME = /^ +at (?:async )?(?:.*? \()?(.+):\d+:\d+\)?$/gm;

/**
 * The frames above `callee`, innermost first. None where they can only be had as text.
 * @param {Function} callee
 * @param {number} limit
 * @returns {NodeJS.CallSite[]}
 */
function callersOf(callee, limit) {
  const stack = stackAbove(callee, limit);
  return Array.isArray(stack) ? stack : [];
}

/**
 * The file of each frame above `callee`, innermost first.
 * @param {Function} callee
 * @returns {string[]}
 */
function callingFiles(callee, limit = Infinity) {
  const stack = stackAbove(callee, limit);
  if (Array.isArray(stack)) {
    return stack.map((frame) => frame.getFileName() ?? '');
  }
  return Array.from(`${stack}`.matchAll(FILE_OF_FRAME), ([, file]) => file);
}

/**
 * It is text where `Error` is frozen, and while another stack is being formatted.
 * @param {Function} callee
 * @param {number} limit
 * @returns {NodeJS.CallSite[] | string | undefined}
 */
function stackAbove(callee, limit) {
  const { prepareStackTrace, stackTraceLimit } = RealError;
  /** @type {{stack?: NodeJS.CallSite[] | string}} */
  const holder = {};
  /** @type {ErrorConstructor['prepareStackTrace']} */
  const keepFrames = (_, frames) => frames;
  Reflect.set(RealError, 'prepareStackTrace', keepFrames);
  Reflect.set(RealError, 'stackTraceLimit', limit);
  try {
    captureStackTrace(holder, callee);
    return holder.stack;
  } finally {
    Reflect.set(RealError, 'prepareStackTrace', prepareStackTrace);
    Reflect.set(RealError, 'stackTraceLimit', stackTraceLimit);
  }
}

module.exports = { callersOf, callingFiles };

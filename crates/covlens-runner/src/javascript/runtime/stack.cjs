// Finds out who is calling.
'use strict';

const RealError = Error;
const { captureStackTrace } = Error;

/**
 * The frames above `callee`, innermost first. None where `Error` is frozen.
 * @param {Function} callee
 * @param {number} limit
 * @returns {NodeJS.CallSite[]}
 */
function callersOf(callee, limit) {
  const { prepareStackTrace, stackTraceLimit } = RealError;
  /** @type {{stack?: unknown}} */
  const holder = {};
  /** @type {ErrorConstructor['prepareStackTrace']} */
  const keepFrames = (_, frames) => frames;
  Reflect.set(RealError, 'prepareStackTrace', keepFrames);
  Reflect.set(RealError, 'stackTraceLimit', limit);
  try {
    captureStackTrace(holder, callee);
    return Array.isArray(holder.stack) ? holder.stack : [];
  } finally {
    Reflect.set(RealError, 'prepareStackTrace', prepareStackTrace);
    Reflect.set(RealError, 'stackTraceLimit', stackTraceLimit);
  }
}

module.exports = { callersOf };

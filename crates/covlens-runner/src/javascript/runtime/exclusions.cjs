// Keeps fuzzing, and tests that start the project's tests again, out of a run that asks for that.
'use strict';

const isAsked = process.env.COVLENS_SKIP_NESTED_AND_FUZZING === '1';

const TAG = /(^|\s)@(fuzz|nested)(\s|$)/;
/** How fast-check's `test.prop` ends a title. */
const SEED = /\(with seed=-?\d+\)$/;
const FUZZ_FILE = /[./]fuzz\.[^/]*$/;

/**
 * @param {string | undefined} file
 * @param {string[]} titles
 */
function isExcluded(file, titles) {
  const isMarked = (/** @type {string} */ title) => TAG.test(title) || SEED.test(title);
  return isAsked && (FUZZ_FILE.test(file ?? '') || titles.some(isMarked));
}

module.exports = { isAsked, isExcluded };

// tape, through the events of each test that is added to its results.
'use strict';

const { dirname } = require('node:path');
const { inspect } = require('node:util');
const { pathOf } = require('../failures.cjs');
const { callingFiles } = require('../stack.cjs');

/** @typedef {import('../recorder.cjs').Recorder} Recorder */
/** @typedef {import('../recorder.cjs').Test} Test */

const RUNTIME = dirname(__dirname);

/** tape has no hooks, so tests with such titles serve as them. */
const HOOK_TITLE = /^\W*(set.?up|tear.?down|clean.?up)\b/i;

/**
 * @param {Recorder} recorder
 * @param {any} Results
 */
function attachToTape(recorder, Results) {
  /** @type {WeakMap<object, boolean>} */
  const isRecorded = new WeakMap();
  const push = Results.prototype.push;
  Results.prototype.push = function pushRecorded(/** @type {any} */ tapeTest) {
    if (!isRecorded.has(this)) {
      isRecorded.set(this, recorder.mayReportTests);
      if (recorder.mayReportTests) {
        recorder.beginSession();
        this.once('done', () => recorder.endSession());
      }
    }
    if (isRecorded.get(this)) {
      watch(recorder, tapeTest, declaringFile(pushRecorded), [tapeTest.name]);
    }
    return push.call(this, tapeTest);
  };
}

/**
 * tape itself does not know which file a test is in. It is the one being loaded, also if a helper
 * declares the test.
 * @param {Function} callee
 */
function declaringFile(callee) {
  const files = callingFiles(callee);
  const loader = files.findIndex((it) => it.startsWith('node:internal/modules/'));
  const file = (loader < 0 ? files : files.slice(0, loader)).findLast(
    (it) => /^(\/|file:)/.test(it) && !it.includes('/node_modules/') && !it.startsWith(RUNTIME),
  );
  return file && pathOf(file);
}

/**
 * @param {Recorder} recorder
 * @param {any} tapeTest
 * @param {string | undefined} file
 * @param {string[]} titles
 * @param {Test} [parent]
 */
function watch(recorder, tapeTest, file, titles, parent) {
  const isShared = titles.some((title) => HOOK_TITLE.test(title));
  if (!isShared && recorder.leavesOut(file, titles)) {
    // A skipped test still counts towards its parent's plan.
    tapeTest._skip ||= 'not affected';
    return;
  }
  /** @type {Test | undefined} */
  let test;
  /** @type {import('../recorder.cjs').Outcome} */
  let outcome = tapeTest._skip ? 'skipped' : 'passed';
  /** @type {unknown} */
  let error;
  const end = () => test && recorder.endTest(test, outcome, error);

  tapeTest.prependListener('prerun', () => {
    test ??= recorder.beginTest(file, titles, { parent, isShared });
    if (recorder.skipping.isOver && !isShared) {
      tapeTest._skip ||= 'the trial is decided';
    }
  });
  tapeTest.prependListener('test', (/** @type {any} */ subtest) => {
    watch(recorder, subtest, file, [...titles, subtest.name], test);
  });
  tapeTest.prependListener('result', (/** @type {any} */ result) => {
    const isFailure = typeof result === 'object' && !result.ok && !result.skip;
    if (isFailure && outcome !== 'failed') {
      outcome = result.todo ? 'expected-failure' : 'failed';
      error = failureOf(result);
      if (tapeTest.ended) {
        end();
      }
    }
  });
  tapeTest.prependListener('end', end);
}

/**
 * The error of a comparison holds only its title.
 * @param {any} result
 */
function failureOf(result) {
  const { error, name, operator } = result;
  if (!(error instanceof Error) || error.message !== name || !('expected' in result)) {
    return error ?? name;
  }
  const [expected, actual] = [result.expected, result.actual].map(shown);
  const message = `${name}\n${operator}: expected ${expected}, actual ${actual}`;
  return { name: error.name, message, stack: error.stack };
}

/** @param {unknown} value */
function shown(value) {
  try {
    return inspect(value, { customInspect: false, depth: 6, breakLength: Infinity });
  } catch {
    return 'a value that cannot be shown';
  }
}

module.exports = { attachToTape };

// tape, through the events of each test that is added to its results.
'use strict';

const { pathOf } = require('../failures.cjs');
const { callersOf } = require('../stack.cjs');

/** @typedef {import('../recorder.cjs').Recorder} Recorder */
/** @typedef {import('../recorder.cjs').Test} Test */

const FRAMES_TO_SEARCH = 10;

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
      watch(recorder, tapeTest, callingFile(pushRecorded), [tapeTest.name]);
    }
    return push.call(this, tapeTest);
  };
}

/**
 * tape itself does not know which file a test is in.
 * @param {Function} callee
 */
function callingFile(callee) {
  const files = callersOf(callee, FRAMES_TO_SEARCH).map((frame) => frame.getFileName() ?? '');
  const file = files.find((it) => /^(\/|file:)/.test(it) && !it.includes('/node_modules/'));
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
  /** @type {Test | undefined} */
  let test;
  /** @type {import('../recorder.cjs').Outcome} */
  let outcome = tapeTest._skip ? 'skipped' : 'passed';
  /** @type {unknown} */
  let error;
  const end = () => test && recorder.endTest(test, outcome, error);

  tapeTest.prependListener('prerun', () => {
    test ??= recorder.beginTest(file, titles, { parent });
  });
  tapeTest.prependListener('test', (/** @type {any} */ subtest) => {
    watch(recorder, subtest, file, [...titles, subtest.name], test);
  });
  tapeTest.prependListener('result', (/** @type {any} */ result) => {
    const isFailure = typeof result === 'object' && !result.ok && !result.skip;
    if (isFailure && outcome !== 'failed') {
      outcome = result.todo ? 'expected-failure' : 'failed';
      error = result.error ?? result.name;
      if (tapeTest.ended) {
        end();
      }
    }
  });
  tapeTest.prependListener('end', end);
}

module.exports = { attachToTape };

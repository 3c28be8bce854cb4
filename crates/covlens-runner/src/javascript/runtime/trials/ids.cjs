// The parts of a test's id.
'use strict';

const FILE_SEPARATOR = '::';
const TITLE_SEPARATOR = ' > ';

/** @param {string} id */
function fileIn(id) {
  return id.split(FILE_SEPARATOR, 1)[0];
}

/**
 * The ids that the tests around this one would have, outermost first.
 * @param {string} id
 */
function idsAround(id) {
  const titles = id.split(TITLE_SEPARATOR);
  return titles.slice(1).map((_, index) => titles.slice(0, index + 1).join(TITLE_SEPARATOR));
}

module.exports = { fileIn, idsAround };

// Tells whether a child process is a Node, in which the runtime will see what is read.
'use strict';

// Taken now, before they are watched or a test can mock them.
const { closeSync, openSync, readSync } = require('node:fs');
const { isAbsolute } = require('node:path');

const { execPath } = process;

const SHELL = /(^|\/)(ba|da|z)?sh$/;
/** With any of these, a command line may start more than its first word. */
const SHELL_SYNTAX = /[;&|<`(\n]/;
const FIRST_WORD = /^\s*(["']?)(.*?)\1(\s|$)/;
const SHEBANG_BYTES = 128;

/**
 * @param {string[]} words A program and its arguments.
 * @returns {boolean}
 */
function startsOnlyNode([program, ...rest]) {
  if (SHELL.test(program) && rest[0] === '-c') {
    return runsOnlyNode(rest[1] ?? '');
  }
  return program === execPath || /(^|\/)node$/.test(program) || isNodeScript(program);
}

/** @param {string} commandLine */
function runsOnlyNode(commandLine) {
  const [, , program = ''] = FIRST_WORD.exec(commandLine) ?? [];
  return !SHELL_SYNTAX.test(commandLine) && startsOnlyNode([program]);
}

/**
 * Other paths depend on the child's folder and `PATH`.
 * @param {string} program
 */
function isNodeScript(program) {
  if (!isAbsolute(program)) {
    return false;
  }
  try {
    const start = Buffer.alloc(SHEBANG_BYTES);
    const descriptor = openSync(program, 'r');
    try {
      readSync(descriptor, start);
    } finally {
      closeSync(descriptor);
    }
    return /^#!.*\bnode\b/.test(start.toString());
  } catch {
    return false;
  }
}

module.exports = { runsOnlyNode, startsOnlyNode };

// Preloaded by graph_runtime.py: notes which functions of a CommonJS project call which.
// GRAPH_SOURCE names the project, GRAPH_CALLS the folder to write to, and GRAPH_PARSER Babel's parser.
'use strict';

const { readFileSync, writeFileSync } = require('node:fs');
const { join, relative } = require('node:path');

const { GRAPH_SOURCE, GRAPH_CALLS, GRAPH_PARSER } = process.env;
const { parse } = require(GRAPH_PARSER);

const NOT_OWN = /^\.\.|(^|\/)(node_modules|test)\//;
const FUNCTION = /^(Function(Declaration|Expression)|ArrowFunctionExpression|\w+Method)$/;
const SCHEME = 'probed:';
const TOP_LEVEL = 0;
// Enough to see past any chain of built-in functions.
const FRAMES = 8;

/** @type {Map<string, {start: number, end: number, line: number}[]>} Outer functions come first. */
const functionsByPath = new Map();
/** @type {Map<string, number>} The line of one call for each pair, which is kept as JSON. */
const calls = new Map();

/**
 * @param {any} node A part of a syntax tree.
 * @returns {any[]} The functions in it, each before those that it holds.
 */
function functionsIn(node) {
  if (node === null || typeof node !== 'object') return [];
  const inner = Object.values(node).flatMap(functionsIn);
  return FUNCTION.test(node.type) ? [node, ...inner] : inner;
}

/** @param {string} text */
function functionsOf(text) {
  return functionsIn(parse(text, { allowReturnOutsideFunction: true }).program);
}

/** @param {any} node A function. A method is declared where its name is. */
function lineOf(node) {
  return (node.key ?? node).loc.start.line;
}

/**
 * Adds a probe to the start of each function, and no line break.
 * @param {string} text
 * @param {string} path
 */
function withProbes(text, path) {
  const insertions = functionsOf(text).flatMap((node) => {
    // A generator's body starts when it is first resumed, which is no call.
    if (node.generator) return [];
    const { body } = node;
    const probe = `__noteCall(${JSON.stringify(path)}, ${lineOf(node)})`;
    if (body.type === 'BlockStatement') {
      return [[body.directives.at(-1)?.end ?? body.start + 1, `;${probe};`]];
    }
    return [
      [body.start, `(${probe}, `],
      [body.end, ')'],
    ];
  });
  return insertions
    .sort(([a], [b]) => b - a)
    .reduce((result, [at, added]) => result.slice(0, at) + added + result.slice(at), text);
}

/** @returns {NodeJS.CallSite[]} The stack, from the function whose probe is running. */
function probedStack() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, frames) => frames;
  Error.stackTraceLimit = FRAMES;
  try {
    const holder = {};
    Error.captureStackTrace(holder, noteCall);
    return holder.stack;
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/**
 * @param {string} path
 * @param {number} line Where the function that was called is declared.
 */
function noteCall(path, line) {
  // Built-in functions have no line, and a function that awaits this one did not call it.
  const frame = probedStack().find((it, depth) => depth > 0 && it.getLineNumber() !== null);
  const script = frame?.getScriptNameOrSourceURL();
  if (!script?.startsWith(SCHEME) || frame.isAsync()) return;
  const callerPath = script.slice(SCHEME.length);
  const at = frame.getPosition();
  const caller = functionsByPath.get(callerPath).findLast((it) => it.start <= at && at < it.end);
  const pair = JSON.stringify([
    [callerPath, caller?.line ?? TOP_LEVEL],
    [path, line],
  ]);
  if (!calls.has(pair)) calls.set(pair, frame.getLineNumber());
}

Object.defineProperty(globalThis, '__noteCall', { value: noteCall });

const loadAsUsual = require.extensions['.js'];
require.extensions['.js'] = (loading, filename) => {
  const path = relative(GRAPH_SOURCE, filename);
  if (NOT_OWN.test(path)) return loadAsUsual(loading, filename);
  const text = withProbes(readFileSync(filename, 'utf8'), path);
  functionsByPath.set(
    path,
    functionsOf(text).map((node) => ({ start: node.start, end: node.end, line: lineOf(node) })),
  );
  // A file name would not do: jsonpath compiles a library's code under the name of its own file.
  return loading._compile(`${text}\n//# sourceURL=${SCHEME}${path}`, filename);
};

process.on('exit', () => {
  const seen = {
    files: [...functionsByPath.keys()],
    calls: [...calls].map(([pair, line]) => [...JSON.parse(pair), line]),
  };
  writeFileSync(join(GRAPH_CALLS, `${process.pid}.json`), JSON.stringify(seen));
});

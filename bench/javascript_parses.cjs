// Run by javascript_parsing.py under `covlens run`: parses the instrumented code of each source.
'use strict';

const { readFileSync } = require('node:fs');
const { extname } = require('node:path');
const vm = require('node:vm');

const esbuild = require(process.argv[2]);

const PARSERS = [
  (text) => vm.compileFunction(text.replace(/^#!/, '//')),
  (text) => new vm.SourceTextModule(text),
  (text, path) => {
    const loader = extname(path)
      .replace(/^\.[cm]?/, '')
      .replace(/^js$/, 'jsx');
    esbuild.transformSync(text, { loader });
  },
];

function complaintOf(parse, text, path) {
  try {
    parse(text, path);
    return undefined;
  } catch (error) {
    return error.message;
  }
}

function faultOf(path, instrumented) {
  const original = readFileSync(path, 'utf8');
  // A file without statements gets its one probe on a new last line.
  const isOnlyExtended = instrumented.startsWith(original);
  if (!isOnlyExtended && original.split('\n').length !== instrumented.split('\n').length) {
    return 'the number of lines changed';
  }
  const parsers = /\.[cm]?tsx?$/.test(path) ? PARSERS.slice(-1) : PARSERS;
  const parse = parsers.find((it) => !complaintOf(it, original, path));
  return parse && complaintOf(parse, instrumented, path);
}

const manifest = readFileSync(`${process.env.COVLENS_RUN}/manifest`, 'utf8');
const rows = manifest.split('\n').map((line) => line.split('\t'));
const [, cache] = rows.find(([kind]) => kind === 'cache');
const files = rows.filter(([kind]) => kind === 'file');
const faults = {};
for (const [, , path, , , , code] of files) {
  faults[path] = faultOf(path, readFileSync(`${cache}/${code}`, 'utf8'));
}
console.log(JSON.stringify({ checked: files.length, faults }));

// Loads Tonel packages into Amber, and prints the value of an expression.
// Usage: node amber.cjs EXPRESSION PACKAGE_FOLDER..., with amber and requirejs in NODE_PATH.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const requirejs = require('requirejs');

// Enough for files that are laid out as Pharo writes them. An empty method has its probe before `]`.
const METHOD = /^(\w+)( class)? >> (.*?) \[\r?\n([^]*?^(?:Covlens reach: \d+\. )?)\]/gm;

function bootAmber() {
  const home = path.dirname(require.resolve('amber/package.json'));
  requirejs.config({
    paths: { amber: `${home}/support`, amber_core: `${home}/src` },
    map: { '*': { 'amber/Platform': 'amber_core/Platform-Node' } },
  });
  return new Promise((resolve, reject) => {
    requirejs(['amber/lang', 'amber_core/SUnit'], resolve, reject);
  });
}

function field(text, key) {
  return text.match(new RegExp(`#${key} : [#']*(\\w+)`))?.[1];
}

function variables(text, key) {
  return text.match(new RegExp(`#${key} : \\[([^\\]]*)`))?.[1].match(/\w+/g) ?? [];
}

function defineClass(globals, text, packageName) {
  const superclass = globals[field(text, 'superclass')];
  const defined = superclass._subclass_instanceVariableNames_package_(
    field(text, 'name'),
    variables(text, 'instVars').join(' '),
    packageName,
  );
  defined._class()._instanceVariableNames_(variables(text, 'classInstVars').join(' '));
  return defined;
}

function loadPackage(globals, folder) {
  const packageName = path.basename(folder);
  globals.Smalltalk._createPackage_(packageName);
  const names = fs.readdirSync(folder).filter((name) => name !== 'package.st');
  const texts = names.sort().map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));
  const definitions = texts.filter((text) => field(text, 'superclass'));
  const classes = definitions.map((text) => defineClass(globals, text, packageName));
  for (const [, name, side, pattern, body] of texts.flatMap((text) => [...text.matchAll(METHOD)])) {
    const owner = side ? globals[name]._class() : globals[name];
    globals.Compiler._new()._install_forClass_protocol_(`${pattern}\n${body}`, owner, 'loaded');
  }
  classes.forEach((defined) => defined._initialize());
}

async function main([expression, ...folders]) {
  const amber = await bootAmber();
  amber.initialize();
  folders.forEach((folder) => loadPackage(amber.globals, folder));
  process.stdout.write(String(amber.globals.Compiler._new()._evaluateExpression_(expression)));
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error.messageText ?? error['@messageText'] ?? error);
  process.exit(1);
});

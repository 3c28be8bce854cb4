// Does for the Node services what trace.go does for those in Go. Load it with --require.
'use strict';

const { appendFileSync } = require('node:fs');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { Channel } = require('@grpc/grpc-js');

const root = path.dirname(__dirname);

/** @returns {NodeJS.CallSite[]} */
function callSites() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, sites) => sites;
  Error.stackTraceLimit = Infinity;
  const sites = /** @type {any} */ (new Error().stack);
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return sites;
}

/** The frames of the services' own code, innermost first. */
function stack() {
  return callSites().flatMap((site) => {
    const name = site.getFileName() ?? '';
    const file = name.startsWith('file:') ? fileURLToPath(name) : name;
    const relative = path.relative(root, file);
    const own = path.isAbsolute(file) && !/^(\.\.|node_modules|trace)\//.test(relative);
    return own ? [{ path: relative, line: site.getLineNumber() }] : [];
  });
}

/** @param {string} api */
function record(api) {
  const file = /** @type {string} */ (process.env.SHOP_TRACE);
  appendFileSync(file, `${JSON.stringify({ api, stack: stack() })}\n`);
}

const plainFetch = globalThis.fetch;
/** @type {typeof fetch} */
globalThis.fetch = (input, options) => {
  const { url, method } = input instanceof Request ? input : { url: input, method: 'GET' };
  record(`${options?.method ?? method} ${new URL(url).pathname}`);
  return plainFetch(input, options);
};

const { createCall } = Channel.prototype;
/** @type {typeof createCall} */
Channel.prototype.createCall = function (method, ...rest) {
  record(method.slice(1));
  return createCall.call(this, method, ...rest);
};

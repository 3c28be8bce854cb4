// The way to the runtime from a mirror's sources, which no preloaded hook may have prepared.
'use strict';

const { readManifest } = require('./manifest.cjs');
const { Recorder } = require('./recorder.cjs');

/**
 * @param {string} defaultRunFolder
 * @param {string} path
 * @param {string} code
 * @param {number} probeCount
 * @returns {import('./probes.cjs').Probe | undefined}
 */
module.exports = function connect(defaultRunFolder, path, code, probeCount) {
  if (!('__covlens' in globalThis)) {
    const manifest = readManifest(process.env.COVLENS_RUN || defaultRunFolder);
    if (manifest) {
      new Recorder(manifest).exposeIn(globalThis);
    }
  }
  return Reflect.get(globalThis, '__covlens')?.(path, code, probeCount);
};

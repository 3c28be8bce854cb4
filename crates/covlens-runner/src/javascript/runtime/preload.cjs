// Starts the runtime. Node loads this first in every process and worker thread of a recorded run.
'use strict';

const { Callers } = require('./callers.cjs');
const { followChildren } = require('./children.cjs');
const { serveLoaders } = require('./loaders.cjs');
const { readManifest } = require('./manifest.cjs');
const { Reads } = require('./reads.cjs');
const { Recorder } = require('./recorder.cjs');
const { Runners } = require('./runners/index.cjs');
const { Sources } = require('./sources.cjs');

const manifest = '__covlens' in globalThis ? null : readManifest(process.env.COVLENS_RUN);
if (manifest) {
  const stage = manifest.isSwitched ? new (require('./trials/index.cjs').Stage)(manifest) : null;
  const recorder = stage?.witness ?? new Recorder(manifest);
  const sources = new Sources(manifest, recorder);
  const callers = new Callers(recorder);
  const reads = new Reads(recorder, callers);
  const runners = new Runners({ recorder, sources, callers, reads, stage });
  recorder.exposeIn(globalThis);
  // In this order, loaders call `serveLoaders` directly, as it expects.
  stage?.watchFileSystem(callers);
  if (!manifest.isTrial) {
    reads.watchFileSystem();
  }
  serveLoaders(sources, runners);
  followChildren(recorder, callers, __filename);
}

for (const path of Object.keys(require.cache)) {
  if (path.startsWith(__dirname)) {
    delete require.cache[path];
  }
}

// Keeps compilers from checking the types of switched code, or of the files that use it.
//
// A real edit would be checked, so the binary is told to give survivors a cold trial.
'use strict';

const { env } = process;

/**
 * @param {import('./pipes.cjs').Pipes} pipes
 * @param {any} Transformer
 */
function spareTsJestChecks(pipes, Transformer) {
  const { prototype } = Transformer;
  const { _configsFor: configsFor, getCacheKey } = prototype;
  // What was compiled unchecked must not be served to a plain run.
  prototype.getCacheKey = function (/** @type {unknown[]} */ ...parameters) {
    return `${getCacheKey.apply(this, parameters)}0`;
  };
  const seen = new WeakSet();
  prototype._configsFor = function (/** @type {unknown[]} */ ...parameters) {
    const settings = configsFor.apply(this, parameters);
    if (!seen.has(settings)) {
      seen.add(settings);
      settings.shouldReportDiagnostics = () => false;
      settings.raiseDiagnostics = () => {};
      if (!settings.isolatedModules) {
        pipes.answer('hides-build-errors');
      }
    }
    return settings;
  };
}

/**
 * It reads this when it is registered, which is after it was loaded.
 * @param {import('./pipes.cjs').Pipes} pipes
 */
function spareTsNodeChecks(pipes) {
  env.TS_NODE_LOG_ERROR = 'true';
  pipes.answer('hides-build-errors');
}

module.exports = { spareTsJestChecks, spareTsNodeChecks };

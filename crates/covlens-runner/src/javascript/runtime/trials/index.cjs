// The warm stage, which runs tests on code whose mutants can be switched on.
'use strict';

const { watchForConflicts } = require('./conflicts.cjs');
const { stayInJest } = require('./jest.cjs');
const { Resident } = require('./resident.cjs');
const { restartForEachOrder } = require('./restarting.cjs');
const { reuseInstalledTexts } = require('./scripts.cjs');
const { spareTsJestChecks, spareTsNodeChecks } = require('./type-checks.cjs');
const { stayInVitest } = require('./vitest.cjs');
const { Witness } = require('./witness.cjs');

const JEST_RUNNER = /\/jest-runner\/build\/index\.js$/;
const JEST_RUNTIME = /\/jest-runtime\/build\/index\.js$/;
const TS_JEST = /\/ts-jest\/dist\/(legacy\/)?ts-jest-transformer\.js$/;
const TS_NODE = /\/ts-node\/dist\/index\.js$/;

class Stage {
  /** @param {import('../manifest.cjs').Manifest} manifest */
  constructor(manifest) {
    this.witness = new Witness(manifest);
  }

  /** @param {import('../callers.cjs').Callers} callers */
  watchFileSystem(callers) {
    const { witness } = this;
    if (!witness.order || witness.order.isSurvey) {
      watchForConflicts(callers, witness);
    }
  }

  /**
   * @param {string} file
   * @param {{exports: any}} module
   */
  afterCompile(file, module) {
    if (JEST_RUNNER.test(file)) {
      stayInJest(this.witness, module.exports.default);
    } else if (JEST_RUNTIME.test(file)) {
      // Each failure would have Jest parse them anew, for a stack that nobody reads.
      module.exports.default.prototype.getSourceMaps = () => new Map();
    } else if (TS_JEST.test(file)) {
      spareTsJestChecks(this.witness.pipes, module.exports.TsJestTransformer);
    } else if (TS_NODE.test(file) && this.witness.order) {
      spareTsNodeChecks(this.witness.pipes);
    }
  }

  /** @param {Map<string, string>} texts */
  fillJestCache(texts) {
    reuseInstalledTexts(texts);
  }

  /** For a runner that has just been loaded. Returns only if this process takes no orders. */
  restartForEachOrder() {
    const resident = Resident.claim(this.witness);
    if (resident) {
      restartForEachOrder(resident, this.witness.manifest.runFolder);
    }
  }

  /** @type {(vitest: unknown, files: {moduleId: string}[]) => Promise<void>} */
  stayInVitest(vitest, files) {
    return stayInVitest(this.witness, vitest, files);
  }
}

module.exports = { Stage };

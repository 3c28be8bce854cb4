// Notices in a survey what two trials at once would fight over: a fixed port, or a fixed path.
'use strict';

const fs = require('node:fs');
const { Server } = require('node:net');

/** With the position of the path that each changes. Each also stands for its other forms. */
const WRITERS = {
  appendFile: 0,
  copyFile: 1,
  cp: 1,
  createWriteStream: 0,
  mkdir: 0,
  rename: 1,
  rm: 0,
  symlink: 1,
  unlink: 0,
  writeFile: 0,
};

/**
 * @param {import('../callers.cjs').Callers} callers
 * @param {() => boolean} isSurveying
 * @param {() => void} report
 */
function watchForConflicts(callers, isSurveying, report) {
  /** @type {string[]} Whatever starts with one of these has a random part. */
  const temporaryPrefixes = [];

  /** @type {(owner: any, name: string, see: (parameters: any[], callee: Function) => void) => void} */
  function watch(owner, name, see) {
    owner[name] &&= new Proxy(owner[name], {
      apply: function apply(original, receiver, parameters) {
        if (isSurveying()) {
          see(parameters, apply);
        }
        return Reflect.apply(original, receiver, parameters);
      },
    });
  }

  /** @type {(name: string, see: (parameters: any[], callee: Function) => void) => void} */
  function watchAllForms(name, see) {
    watch(fs, name, see);
    watch(fs, `${name}Sync`, see);
    watch(fs.promises, name, see);
  }

  /** @type {(target: any, callee: Function) => void} */
  function seeWrite(target, callee) {
    const path = typeof target === 'string' ? target : target?.pathname;
    const isOwn = (/** @type {string} */ prefix) => path.includes(prefix);
    if (typeof path === 'string' && !path.startsWith('/dev/') && !temporaryPrefixes.some(isOwn)) {
      const caller = callers.of(callee);
      if (caller === 'program' || caller === 'loading-module') {
        report();
      }
    }
  }

  watchAllForms(
    'mkdtemp',
    ([prefix]) => typeof prefix === 'string' && temporaryPrefixes.push(prefix),
  );
  watchAllForms('open', ([path, flags], callee) => {
    if (typeof flags === 'string' && /[wa+]/.test(flags)) {
      seeWrite(path, callee);
    }
  });
  for (const [name, position] of Object.entries(WRITERS)) {
    watchAllForms(name, (parameters, callee) => seeWrite(parameters[position], callee));
  }
  watch(Server.prototype, 'listen', ([address], callee) => {
    const place = address?.port ?? address?.path ?? address;
    const isPort = typeof place === 'number' || (typeof place === 'string' && /^\d+$/.test(place));
    if (!isPort) {
      seeWrite(place, callee);
    } else if (Number(place) > 0) {
      report();
    }
  });
}

module.exports = { watchForConflicts };

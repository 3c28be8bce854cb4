// Notices in a survey what two trials at once would fight over: a fixed port, or a fixed path.
'use strict';

const fs = require('node:fs');
const { Server } = require('node:net');
const { append, sizeOf } = require('./files.cjs');

const HELD_PORT = 'held-port';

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
 * @param {import('./witness.cjs').Witness} witness
 */
function watchForConflicts(callers, witness) {
  /** @type {string[]} Whatever starts with one of these has a random part. */
  const temporaryPrefixes = [];

  /** @type {(owner: any, name: string, see: (parameters: any[], callee: Function) => void) => void} */
  function watch(owner, name, see) {
    owner[name] &&= new Proxy(owner[name], {
      apply: function apply(original, receiver, parameters) {
        see(parameters, apply);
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

  /** @param {Function} callee */
  function isForProject(callee) {
    return ['program', 'loading-module'].includes(callers.of(callee));
  }

  /** @type {(target: any, callee: Function) => void} */
  function seeWrite(target, callee) {
    const path = typeof target === 'string' ? target : target?.pathname;
    if (witness.order?.isSurvey && typeof path === 'string' && !path.startsWith('/dev/')) {
      const isTemporary = temporaryPrefixes.some((prefix) => path.includes(prefix));
      if (!isTemporary && isForProject(callee)) {
        witness.order.tally('conflicts');
      }
    }
  }

  /** @param {Function} callee */
  function seeFixedPort(callee) {
    if (witness.order) {
      witness.order.tally('conflicts');
    } else if (isForProject(callee)) {
      append(`${witness.manifest.runFolder}/${HELD_PORT}`, '.');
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
      seeFixedPort(callee);
    }
  });
}

/**
 * Whether the command took a fixed port before any order, as a global set-up may. No other run of
 * it can start while this one is there.
 * @param {string} runFolder
 */
function holdsPort(runFolder) {
  return sizeOf(`${runFolder}/${HELD_PORT}`) > 0;
}

module.exports = { holdsPort, watchForConflicts };

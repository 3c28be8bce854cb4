// What tests leave in the process although their realm is gone: timers, servers and patches.
'use strict';

const { Server } = require('node:net');
const timers = require('node:timers');

const { clearTimeout, setImmediate } = timers;

/** All realms share Node's own modules, and these are the ones that tests replace parts of. */
const SHARED_MODULES = [
  'child_process',
  'crypto',
  'dns',
  'fs',
  'fs/promises',
  'http',
  'https',
  'net',
  'os',
  'path',
  'readline',
  'url',
  'util',
];

/** A handle takes a turn or two of the event loop to close. */
const TURNS_TO_CLOSE = 3;

class Leftovers {
  /** @type {Set<NodeJS.Timeout>} */
  #timers = new Set();
  /** @type {Set<Server>} */
  #servers = new Set();
  /** @type {object[]} */
  #shared = [
    ...SHARED_MODULES.map((name) => require(`node:${name}`)),
    Buffer,
    process.stdout,
    process.stderr,
  ];
  /** @type {[string, Function][][]} */
  #functions = [];
  /** @type {string[]} */
  #resources = [];
  #workingFolder = process.cwd();

  constructor() {
    for (const name of /** @type {const} */ (['setTimeout', 'setInterval'])) {
      const watched = new Proxy(timers[name], {
        apply: (start, receiver, parameters) => {
          const timer = Reflect.apply(start, receiver, parameters);
          this.#timers.add(timer);
          return timer;
        },
      });
      Reflect.set(timers, name, watched);
      Reflect.set(globalThis, name, watched);
    }
    Server.prototype.listen = new Proxy(Server.prototype.listen, {
      apply: (listen, server, parameters) => {
        this.#servers.add(server);
        return Reflect.apply(listen, server, parameters);
      },
    });
  }

  takeStock() {
    this.#functions = this.#shared.map(functionsOf);
    this.#resources = process.getActiveResourcesInfo();
  }

  async delayTheExit() {
    return !(await comesTrue(() => !this.#hasNewResources()));
  }

  /** Undoes what it can, and tells whether that was all. */
  clear() {
    this.#shared.forEach((owner, index) => restore(owner, this.#functions[index]));
    process.chdir(this.#workingFolder);
    process.exitCode = undefined;
    return comesTrue(() => {
      this.#timers.forEach((timer) => clearTimeout(timer));
      this.#timers.clear();
      this.#servers.forEach((server) => server.listening || this.#servers.delete(server));
      return this.#servers.size === 0 && !this.#hasNewResources();
    });
  }

  #hasNewResources() {
    const now = process.getActiveResourcesInfo();
    /** @type {(kinds: string[], kind: string) => number} */
    const count = (kinds, kind) => kinds.filter((it) => it === kind).length;
    // The one that runs at this moment is among the immediates.
    const allowed = (/** @type {string} */ kind) =>
      count(this.#resources, kind) + Number(kind === 'Immediate');
    return now.some((kind) => count(now, kind) > allowed(kind));
  }
}

/** @param {() => boolean} condition */
async function comesTrue(condition) {
  for (let turn = 0; turn < TURNS_TO_CLOSE; turn += 1) {
    if (condition()) {
      return true;
    }
    await new Promise((resolve) => setImmediate(resolve));
  }
  return condition();
}

/**
 * Without getters, which may load a module or warn.
 * @param {object} owner
 * @returns {[string, Function][]}
 */
function functionsOf(owner) {
  const properties = Object.entries(Object.getOwnPropertyDescriptors(owner));
  const functions = properties.filter(([, { value }]) => typeof value === 'function');
  return functions.map(([name, { value }]) => [name, value]);
}

/**
 * A function that is new may hide an inherited one, such as a stream's `write`.
 * @param {object} owner
 * @param {[string, Function][]} functions
 */
function restore(owner, functions) {
  const earlier = new Map(functions);
  for (const [name] of functionsOf(owner)) {
    if (!earlier.has(name) && name in Object.getPrototypeOf(owner)) {
      Reflect.deleteProperty(owner, name);
    }
  }
  for (const [name, value] of functions) {
    Reflect.set(owner, name, value);
  }
}

module.exports = { Leftovers };

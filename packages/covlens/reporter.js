// Sends the hits of instrumented scripts to the covlens server, from a page, a worker or Node.
//
// It is also embedded in mirrors as a string, so it imports nothing, and its comments have lines of
// their own.
(() => {
  'use strict';

  /** @typedef {{server: string, token: string, firstSlot: number, hits: Uint8Array}} Script */
  /** @typedef {{from: number, to: number, serial: number, slots: number[]}} Slice */
  /** @typedef {(address: string, body: string) => Promise<string>} Post */

  /** @type {any} */
  const scope = globalThis;
  /** @type {{files: Record<string, Script>, reporter?: boolean}} */
  const all = (scope[Symbol.for('covlens')] ||= { files: {} });
  if (all.reporter) return;
  all.reporter = true;

  const SLICE_MILLISECONDS = 100;
  const BETWEEN_REPORTS = 400;
  const BETWEEN_HEARTBEATS = 5000;
  const AFTER_FAILURE = 2000;
  const PATIENCE = 30000;
  const PATIENCE_AT_EXIT = 1000;
  const MOST_SLICES = 64;
  const MOST_HITS = 1000000;
  // A browser sends at most 64 KiB for a page that is closing.
  const MOST_BYTES_AT_CLOSE = 60000;

  // Taken now, before the program can replace or watch them.
  const { fetch, process } = scope;
  const { now } = Date;
  const { parse, stringify } = JSON;
  const isNode = typeof process?.getBuiltinModule === 'function';

  /** The hits of one deployment that the server has not yet acknowledged. */
  class Backlog {
    /** @param {Script} script */
    constructor({ server, token }) {
      this.address = `${(isNode && process.env.COVLENS_SERVER) || server}`.replace(/\/+$/, '');
      this.address += `/api/v1/hits?token=${token}`;
      /** @type {Slice[]} */
      this.slices = [];
      this.serial = 0;
      /**
       * When the last report was sent, arrived, was answered, and when that answer came.
       * @type {number[] | undefined}
       */
      this.exchange = undefined;
      this.sentAt = 0;
      this.isSending = false;
      this.isFailing = false;
    }

    /**
     * @param {number} from
     * @param {number[]} slots
     */
    add(from, slots) {
      this.serial += 1;
      this.slices.push({ from, to: now(), serial: this.serial, slots });
      const hitCount = () => this.slices.reduce((sum, it) => sum + it.slots.length, 0);
      while (this.slices.length > (hitCount() > MOST_HITS ? 1 : MOST_SLICES)) {
        this.joinClosest();
      }
    }

    /** That blurs when hits came, and loses none. */
    joinClosest() {
      const spans = this.slices.slice(1).map((it, index) => it.to - this.slices[index].from);
      const index = spans.indexOf(Math.min(...spans));
      const [earlier, later] = this.slices.slice(index);
      const slots = Array.from(new Set(earlier.slots.concat(later.slots)));
      this.slices.splice(index, 2, { ...later, from: earlier.from, slots });
    }

    /** @param {Slice[]} slices */
    report(slices) {
      const onTheWire = slices.map(({ from, to, slots }) => {
        slots.sort((a, b) => a - b);
        return { from, to, gaps: slots.map((slot, index) => slot - (slots[index - 1] ?? 0)) };
      });
      return stringify({ sent: now(), exchange: this.exchange, slices: onTheWire });
    }

    sendIfDue() {
      const usualPause = this.slices.length > 0 ? BETWEEN_REPORTS : BETWEEN_HEARTBEATS;
      const pause = this.isFailing ? AFTER_FAILURE : usualPause;
      if (!this.isSending && Math.abs(now() - this.sentAt) >= pause) {
        // The first report only compares the clocks.
        this.send(this.exchange ? this.slices : [], isNode ? postFromNode : postFromBrowser);
      }
    }

    /**
     * @param {Slice[]} slices
     * @param {Post} post
     */
    send(slices, post) {
      const through = slices[slices.length - 1]?.serial ?? 0;
      const sent = now();
      this.sentAt = sent;
      this.isSending = true;
      post(this.address, this.report(slices))
        .then((answer) => {
          const { arrived, answered } = parse(answer);
          if (!arrived) throw new Error('the server has refused');
          this.exchange = [sent, arrived, answered, now()];
          this.slices = this.slices.filter((it) => it.serial > through);
          this.isFailing = false;
        })
        .catch(() => (this.isFailing = true))
        .finally(() => (this.isSending = false));
    }

    sendAtClose() {
      const isTooLarge = () => this.report(this.slices).length > MOST_BYTES_AT_CLOSE;
      while (this.slices.length > 1 && isTooLarge()) {
        this.joinClosest();
      }
      this.send(this.slices, (address, body) => postFromBrowser(address, body, !isTooLarge()));
    }

    /** Nothing asynchronous runs any more, so another process has to do it. */
    sendAtExit() {
      const script = `fetch(process.argv[1], {method: 'POST', body: fs.readFileSync(0)})`;
      const { spawnSync } = process.getBuiltinModule('child_process');
      spawnSync(process.execPath, ['--eval', script, this.address], {
        input: this.report(this.slices),
        env: { ...process.env, NODE_OPTIONS: '' },
        timeout: PATIENCE_AT_EXIT,
      });
    }
  }

  /**
   * With a plain body and no header of ours, the browser needs no preflight.
   * @param {string} address
   * @param {string} body
   * @param {boolean} [keepalive]
   * @returns {Promise<string>}
   */
  function postFromBrowser(address, body, keepalive) {
    const signal = scope.AbortSignal.timeout(PATIENCE);
    const options = { method: 'POST', body, keepalive, signal, credentials: 'omit' };
    return fetch(address, options).then((/** @type {any} */ reply) => reply.text());
  }

  /**
   * Unlike `fetch`, it does not keep the process alive.
   * @type {Post}
   */
  function postFromNode(address, body) {
    return new Promise((resolve, reject) => {
      const http = process.getBuiltinModule(address.startsWith('https:') ? 'https' : 'http');
      const options = { method: 'POST', agent: false, timeout: PATIENCE };
      const request = http.request(address, options, (/** @type {any} */ reply) => {
        let text = '';
        reply.on('data', (/** @type {unknown} */ chunk) => (text += chunk));
        reply.on('error', reject).on('end', () => resolve(text));
      });
      request.on('socket', (/** @type {any} */ socket) => socket.unref());
      request.on('timeout', () => request.destroy());
      request.on('error', reject).end(body);
    });
  }

  /** @type {Map<string, Backlog>} */
  const backlogs = new Map();
  let takenAt = now();

  function collect() {
    const from = takenAt;
    takenAt = now();
    /** @type {Map<Backlog, number[]>} */
    const news = new Map();
    for (const script of Object.values(all.files)) {
      const { token, hits, firstSlot } = script;
      for (let probe = hits.indexOf(1); probe >= 0; probe = hits.indexOf(1, probe)) {
        const backlog = backlogs.get(token) ?? new Backlog(script);
        const slots = news.get(backlog) ?? [];
        backlogs.set(token, backlog);
        news.set(backlog, slots);
        slots.push(firstSlot + probe);
        hits[probe] = 0;
      }
    }
    news.forEach((slots, backlog) => backlog.add(from, slots));
  }

  /** @param {(backlog: Backlog) => void} send */
  function flush(send) {
    collect();
    backlogs.forEach((backlog) => backlog.slices.length > 0 && send(backlog));
  }

  const timer = scope.setInterval(() => {
    collect();
    backlogs.forEach((backlog) => backlog.sendIfDue());
  }, SLICE_MILLISECONDS);

  if (isNode) {
    timer.unref?.();
    const flushAtExit = () => flush((backlog) => backlog.isFailing || backlog.sendAtExit());
    process.on('exit', flushAtExit);
    // The program's own listeners have hits too, so ours has to stay the last.
    process.on('newListener', (/** @type {string} */ event, /** @type {unknown} */ listener) => {
      if (event === 'exit' && listener !== flushAtExit) {
        Promise.resolve().then(() => process.off('exit', flushAtExit).on('exit', flushAtExit));
      }
    });
  } else {
    // The timers of a hidden page are slow, and on a phone it may never get another event.
    const flushAtClose = () => flush((backlog) => backlog.sendAtClose());
    scope.addEventListener?.('pagehide', flushAtClose);
    scope.document?.addEventListener('visibilitychange', flushAtClose);
  }
})();

// Runs in a project whose `lib.js` has the functions a to d, which return on lines 2, 4, 6 and 8.
'use strict';

const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { readFileSync, writeFileSync } = require('node:fs');
const { after } = require('node:test');

const { ROOT, eventually, visit } = require('./server.cjs');

const SHOP = `http://127.0.0.1:${process.env.PORT}/`;
const OPTIONS = {
  root: [SHOP, ROOT],
  start: 'about:blank',
  allowed: /^\[vite\]|WebSocket|ERR_CONNECTION/,
};
let vite;

async function serve(...words) {
  vite = spawn('vite', [...words, '--host=127.0.0.1', `--port=${process.env.PORT}`]);
  await eventually(true, () =>
    fetch(SHOP).then(
      (it) => it.ok,
      () => false,
    ),
  );
}

function stop() {
  return new Promise((resolve) => vite.on('exit', resolve).kill());
}

after(() => vite.kill());

function called() {
  const words = ['report', 'lib.js', '--project=shop', '--format=json'];
  const { files } = JSON.parse(spawnSync(process.env.COVLENS_BINARY, words).stdout);
  return [...'abcd'].filter((_, it) => files[0].covered_lines.includes(2 * it + 2)).join('');
}

visit(
  'the development server reports, and an edited line starts again',
  async (page) => {
    await serve('dev');
    await page.goto(SHOP);
    await page.evaluate(() => [window.lib.a(), window.lib.b()]);
    assert.doesNotMatch(await page.evaluate(() => window.text), /__cov/);
    await eventually('ab', called);

    writeFileSync('lib.js', readFileSync('lib.js', 'utf8').replace("'b'", "'b!'"));
    await page.waitForFunction(() => window.text?.includes('b!'));
    await eventually('a', called);
    await page.evaluate(() => window.lib.b());
    await eventually('ab', called);
    await page.goto('about:blank');
    await stop();
  },
  OPTIONS,
);

visit(
  'a build reports from a worker, and as its page closes',
  async (page) => {
    assert.equal(spawnSync('vite', ['build']).status, 0);
    await serve('preview');
    await page.goto(SHOP);
    await page.evaluate(() => void window.work());
    await eventually('abc', called);

    // No timer comes after this event.
    await page.evaluate(() => addEventListener('beforeunload', () => void window.lib.d()));
    await page.close({ runBeforeUnload: true });
    await eventually('abcd', called);
  },
  OPTIONS,
);

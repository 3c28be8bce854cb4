// Run by live.py beside the example: prints how long a click takes to show in two heatmaps.
'use strict';

const { setTimeout } = require('node:timers/promises');

const [playwright, executablePath, shopAddress, laneAddress, token] = process.argv.slice(2);
const ROUNDS = 20;
const LINES = { 'api/pricing.go': 'return 500', 'web/label.js': 'with ${basket.coupon}' };

async function open(context, address) {
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

async function main() {
  const browser = await require(playwright).chromium.launch({ executablePath });
  const tester = await browser.newContext({
    extraHTTPHeaders: { authorization: `Bearer ${token}` },
  });
  const lane = await open(tester, laneAddress);
  const heatmaps = [];
  for (const [path, text] of Object.entries(LINES)) {
    const address = await lane.getByRole('link', { name: path }).evaluate((it) => it.href);
    heatmaps.push({ path, text, page: await open(tester, address), seconds: [] });
  }
  const turns = ({ page, text }, state) =>
    page.waitForFunction(
      ([selector, wanted]) =>
        [...document.querySelectorAll(selector)].some((it) => it.textContent.includes(wanted)),
      [`.line.${state}`, text],
      { polling: 10 },
    );
  const shop = await open(await browser.newContext(), shopAddress);
  await shop.getByLabel('Coupon').fill('WELCOME');

  for (let round = 0; round < ROUNDS; round += 1) {
    await tester.request.post(`${laneAddress.replace('/projects', '/api/v1/projects')}/reset`);
    await Promise.all(heatmaps.map((it) => turns(it, 'missed')));
    // So that clicks fall on every phase of the timers.
    await setTimeout(round * 37);
    const started = performance.now();
    await shop.getByRole('button').click();
    const note = (heatmap) => heatmap.seconds.push((performance.now() - started) / 1000);
    await Promise.all(heatmaps.map((it) => turns(it, 'covered').then(() => note(it))));
  }
  for (const { path, seconds } of heatmaps) {
    seconds.sort((a, b) => a - b);
    console.log(
      `  ${path}: median ${seconds[ROUNDS / 2].toFixed(2)} s, at most ${seconds.at(-1).toFixed(2)} s`,
    );
  }
  await browser.close();
}

main();

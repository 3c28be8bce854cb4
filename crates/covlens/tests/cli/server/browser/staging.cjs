// Starts the example at $EXAMPLE, and tests its shop as a tester would. No page of covlens is reloaded.
'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { createInterface } = require('node:readline');
const { after } = require('node:test');

const { ROOT, click, eventually, fill, shows, signInAsAdmin, visit } = require('./server.cjs');

const SHOP = `http://127.0.0.1:${process.env.SHOP_PORT}/`;

const example = spawn(process.env.EXAMPLE, {
  env: { ...process.env, ...JSON.parse(process.env.INHERITED) },
  stdio: ['pipe', 'pipe', 'inherit'],
});
const output = createInterface(example.stdout)[Symbol.asyncIterator]();
after(() => example.stdin.end());

async function printed(start) {
  for (let line = await output.next(); !line.done; line = await output.next()) {
    if (line.value.startsWith(start)) {
      return line.value.slice(start.length).trim();
    }
  }
  throw new Error(`the example has ended before "${start}"`);
}

async function started() {
  process.env.COVLENS_TOKEN = await printed('The token:');
  await printed('Deployed:');
  return [ROOT, SHOP];
}

async function open(page, address) {
  const tab = await page.context().newPage();
  tab.on('pageerror', assert.fail);
  await tab.goto(address);
  return tab;
}

async function runCase(lane, name, work) {
  await fill(lane, { 'Name of the case': name });
  await click(lane, 'Start');
  await shows(lane.locator('#running'), name);
  await work();
  await click(lane, 'Stop: passed');
}

async function buy(shop, coupon, label) {
  await fill(shop, { Coupon: coupon });
  await shop.getByRole('button').click();
  await shows(shop.locator('output'), label);
}

/** The page may be loading another version of its text. */
function missedChanges(heatmap) {
  const lines = heatmap.locator('.line.changed.missed > code');
  return () => lines.allInnerTexts().then((all) => all.map((it) => it.trim()), String);
}

visit(
  'changed lines turn green, belong to their cases, and outlast a deployment',
  async (lane) => {
    await signInAsAdmin(lane);
    const heatmapOf = async (path) =>
      open(lane, await lane.getByRole('link', { name: path }).evaluate((it) => it.href));
    const [pricing, label] = [await heatmapOf('api/pricing.go'), await heatmapOf('web/label.js')];
    const requirement = await open(lane, `${ROOT}requirements/Coupons`);
    await shows(requirement.locator('#combined'), '0 of 8');
    const shop = await open(lane, SHOP);

    await runCase(lane, 'Welcome coupon', () => buy(shop, 'WELCOME', '7.00 for 1, with WELCOME'));
    await eventually(
      ['if coupon == "HALF" {', 'return price / 2', 'return 0'],
      missedChanges(pricing),
    );
    await eventually([], missedChanges(label));
    await pricing.locator('.line', { hasText: 'price - discount' }).click();
    await shows(pricing.locator('.current .notes'), 'Reached by 1 test');

    await lane.getByLabel('Filter files').fill('pricing');
    await buy(shop, '', '12.00 for 1');
    await shows(lane.locator('#figures'), '6 of 8');
    assert.deepEqual(await lane.locator('#files tbody a').allInnerTexts(), ['api/pricing.go']);

    await runCase(lane, 'Half price', () => buy(shop, 'HALF', '6.00 for 1, with HALF'));
    await shows(requirement.locator('#combined'), '8 of 8');
    await shows(pricing.locator('.current .notes'), 'Half price');

    example.stdin.write('\n');
    await printed('Deployed:');
    await eventually(['return 300'], missedChanges(pricing));
    await shows(requirement.locator('#combined'), '7 of 8');
    const rowOf = (name) => lane.locator('#table-cases tr', { hasText: name });
    await shows(rowOf('Welcome coupon'), 'Repeat it');
    assert.doesNotMatch(await rowOf('Half price').innerText(), /Repeat it/);

    await runCase(lane, 'Welcome coupon', () => buy(shop, 'WELCOME', '9.00 for 1, with WELCOME'));
    await shows(requirement.locator('#combined'), '8 of 8');
    assert.doesNotMatch(await rowOf('Welcome coupon').innerText(), /Repeat it/);
    await shop.close();
  },
  { root: started(), start: 'projects/shop/lanes/coupons' },
);

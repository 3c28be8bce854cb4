'use strict';

const assert = require('node:assert/strict');

const { follow, shows, visit } = require('./site.cjs');

visit("another tool's mutant shows its exact change", async (page) => {
  await shows(page.locator('#table-mutation tfoot'), '50.0%');
  await follow(page.locator('#survivors a'));
  assert.equal(await page.locator('#L2 .inserted').innerText(), 'return "😀" && é >= 1;');
  await shows(page.locator('#L2 .mutant'), 'killed Relationalbecomes >=');
  await shows(page.locator('#L2 .notes'), 'Runs: 7');
});

visit('a file without its source shows only the lines that are known', async (page) => {
  await follow(page.locator('#table-files').getByText('gone.c'));
  await shows(page.locator('.empty'), 'The record lacks this source');
  assert.deepEqual(await page.locator('.line.missed > a').allInnerTexts(), ['9000000']);
  assert.equal(await page.locator('.line').count(), 1);
});

'use strict';

const assert = require('node:assert/strict');

const { follow, shows, visit } = require('./site.cjs');

const { HOSTILE } = process.env;
const PATH = `${HOSTILE}/${HOSTILE}#?%20.py`;

async function isOnlyText(page) {
  assert.equal(await page.locator('main img, main script, [onerror]').count(), 0);
  assert.ok((await page.title()).includes(HOSTILE));
}

visit('paths, tests, messages and sources are shown as they are', async (page) => {
  await shows(page.locator('#failing-tests .name'), HOSTILE);
  await shows(page.locator('#failing-tests .message'), HOSTILE);
  await shows(page.locator('#table-folders'), HOSTILE);
  await isOnlyText(page);

  await follow(page.locator('#table-files tbody a'));
  assert.equal(await page.locator('h1').textContent(), PATH);
  assert.equal(await page.locator('.line').count(), 2);
  await shows(page.locator('#L2 > code'), '</code></template><img src=x');
  assert.deepEqual(await page.locator('.hidden-character').allInnerTexts(), ['U+202E', 'U+001B']);
  await page.locator('#L2 > button').click();
  await shows(page.locator('.mutant'), HOSTILE);
  await shows(page.locator('.tests'), HOSTILE);
  await isOnlyText(page);

  await follow(page.locator('.tests a'));
  await shows(page.locator('.test-details .message'), HOSTILE);
  await shows(page.locator('.test-details a'), PATH);
  await isOnlyText(page);

  await follow(page.locator('nav').getByText('Blueprint'));
  await shows(page.locator('.boxes h2'), PATH);
  await isOnlyText(page);
});

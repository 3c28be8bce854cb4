// The site has 700 files. `fileN.c` has N % 11 of its ten lines covered, by the test `testN`.
'use strict';

const assert = require('node:assert/strict');

const { follow, shows, visit } = require('./site.cjs');

const files = (page) => page.locator('#table-files');
const heading = (page, title) => files(page).getByRole('button', { name: title, exact: true });
const texts = async (page, selector) =>
  (await files(page).locator(selector).allTextContents()).map((it) => it.trim());
const firstRow = (page) => texts(page, 'tbody tr:first-child td');

async function drag(page, from, to) {
  await heading(page, from).hover();
  await page.mouse.down();
  await heading(page, to).hover();
  await page.mouse.up();
}

visit('a heading sorts all rows by value, up and then down', async (page) => {
  await heading(page, 'Lines').click();
  assert.deepEqual(await firstRow(page), ['app/lib/file11.c', '0.0%', '10']);
  await heading(page, 'Lines').press('Enter');
  assert.deepEqual(await firstRow(page), ['app/lib/file109.c', '100.0%', '0']);
  assert.deepEqual(await texts(page, '[aria-sort=descending]'), ['Lines']);

  await heading(page, 'File').click();
  await heading(page, 'File').click();
  assert.equal((await firstRow(page))[0], 'lib/file700.c');
  assert.equal((await texts(page, 'tr:last-child td:first-child')).at(-1), 'Total');
});

visit('the filter and folders narrow the rows, and more can be shown', async (page) => {
  const rows = files(page).locator('tbody tr');
  await files(page).getByText('Show more').click();
  await files(page).getByText('Show more').click();
  assert.equal(await rows.count(), 700);

  await page.getByLabel('Filter files').first().fill('FILE69 app');
  await shows(files(page).locator('output'), '6 of 700 files');
  assert.equal(await rows.count(), 6);

  await page.locator('#table-folders').getByText('lib/', { exact: true }).click();
  await shows(files(page).locator('output'), '350 of 700 files');
});

visit('a dragged column takes its cells along, sorts, and stays', async (page) => {
  await drag(page, 'Missed', 'File');
  assert.deepEqual(await texts(page, 'th'), ['Missed', 'File', 'Lines']);
  assert.deepEqual(await firstRow(page), ['9', 'app/lib/file1.c', '10.0%']);
  assert.equal((await texts(page, 'tfoot td'))[1], 'Total');
  assert.equal(await files(page).locator('[aria-sort]').count(), 0);

  await page.reload();
  await heading(page, 'Missed').click();
  await files(page).getByLabel('Filter').fill('file700');
  assert.deepEqual(await firstRow(page), ['3', 'lib/file700.c', '70.0%']);
});

visit('the keyboard moves a column too', async (page) => {
  await heading(page, 'File').focus();
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) {
    await page.keyboard.press(`Shift+${key}`);
  }
  assert.deepEqual(await texts(page, 'th'), ['Lines', 'File', 'Missed']);
});

visit('a link finds a test that is not among the first rows', async (page) => {
  await files(page).getByLabel('Filter').fill('file98.c');
  await follow(files(page).getByText('lib/file98.c'));
  await page.locator('#L1 > button').click();
  await follow(page.locator('.notes').getByText('test98'));
  await shows(page.locator('.test-details'), 'lib/file98.c: 10 lines');
});

// A helper with 500 callers, in a service with a hostile name.
'use strict';

const assert = require('node:assert/strict');

const { follow, shows, visit } = require('./site.cjs');

visit(
  'names stay text',
  async (page) => {
    await shows(page.locator('#loose-ties'), process.env.HOSTILE);
    await follow(page.locator('#table-apis a'));
    await shows(page.locator('h1'), process.env.HOSTILE);
    await follow(page.locator('.chain a'));
    await shows(page.locator('#whereabouts'), process.env.HOSTILE);
  },
  { start: 'apis.html' },
);

visit(
  'many callers come a few at a time',
  async (page) => {
    await page.getByRole('searchbox').waitFor();
    await shows(page.locator('.node'), '472 more');
    await page.getByRole('searchbox').fill('HELP');
    await page.locator('#matches a').click();
    await shows(page.locator('.chosen'), 'helper');
    assert.equal(await page.locator('.node').count(), 14);
    await page.getByText('489 more').click();
    await shows(page.locator('.node'), 'caller20');
  },
  { start: 'calls.html' },
);

'use strict';

const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');

const { shows, visit } = require('./site.cjs');

const { HOSTILE } = process.env;

visit('a cause has its badge, and shows in the matrix', async (page) => {
  await shows(page.locator('.headlines a[href="#cpan-testers"]'), '80 of 121');
  const cliff = page.locator('#cpan-testers article').first();
  await shows(cliff, 'Perl too old');
  await shows(cliff.locator('.confidence'), 'high confidence');
  const linux = page.locator('.matrix tr', { hasText: 'linux' }).locator('td');
  assert.deepEqual(await linux.allInnerTexts(), ['✕ 5', '✕ 5', '✓ 5', '✓ 5', '✓ 5', '✓ 5']);
});

visit('a script is downloaded under its name', async (page) => {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download' }).first().click(),
  ]);
  assert.match(download.suggestedFilename(), /^reproduce-00000078-[-\w]+\.sh$/);
  assert.match(readFileSync(await download.path(), 'utf8'), /^cpanm --look /m);
});

visit('what testers wrote stays text', async (page) => {
  await shows(page.locator('#cpan-testers h3'), HOSTILE);
  await shows(page.locator('#cpan-testers .message'), HOSTILE);
  await shows(page.locator('.matrix th'), HOSTILE);
  await shows(page.locator('#table-cpan-failures td'), HOSTILE);
  assert.equal(await page.locator('main img, main script, [onerror]').count(), 0);
});

visit(
  'the section fits a phone',
  async (page) => {
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 375);
  },
  { viewport: { width: 375, height: 700 } },
);

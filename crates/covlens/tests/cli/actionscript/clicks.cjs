// Uses the mirror's application, and saves its console before and after the clicks.
'use strict';

const assert = require('node:assert/strict');
const { writeFileSync } = require('node:fs');
const { pathToFileURL } = require('node:url');

const { shows, visit } = require('../dashboard/browser/site.cjs');

const root = pathToFileURL('../mirror/bin/js-debug/').href;

visit(
  'the application works as it does without probes',
  async (page) => {
    const lines = [];
    page.on('console', (message) => lines.push(message.text()));
    const save = async (path) => {
      await page.evaluate('new Promise((resolve) => setTimeout(resolve, 50))');
      writeFileSync(path, lines.join('\n'));
    };
    await page.reload();
    await shows(page.locator('#total'), 'few {kept}');
    await shows(page.locator('#who'), 'guest');
    await save('../before.log');

    await page.getByText('add(1)', { exact: true }).click({ clickCount: 2 });
    await shows(page.locator('#total'), 'many');
    // Only a binding that is a plain chain of names gives null here.
    assert.equal(await page.locator('#who').textContent(), '');
    await save('../after.log');
  },
  { root, allowed: /__covlens__/ },
);

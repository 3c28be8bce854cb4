// Opens the server at $COVLENS_SERVER.
'use strict';

const assert = require('node:assert/strict');
const { setTimeout } = require('node:timers/promises');
const { isDeepStrictEqual } = require('node:util');

const { follow, shows, visit: visitSite } = require('../../dashboard/browser/site.cjs');

const ROOT = `${process.env.COVLENS_SERVER}/`;

function visit(title, body, options = {}) {
  visitSite(title, body, { root: ROOT, start: '', ...options });
}

function click(page, name) {
  const named = { name, exact: true };
  return follow(page.getByRole('link', named).or(page.getByRole('button', named)));
}

async function fill(scope, fields) {
  for (const [label, value] of Object.entries(fields)) {
    await scope.getByLabel(label, { exact: true }).fill(value);
  }
}

async function signInAsAdmin(page) {
  await page.getByText('Use a token instead').click();
  await fill(page, { Token: process.env.COVLENS_TOKEN });
  await click(page, 'Use the token');
}

async function eventually(expected, present) {
  const deadline = Date.now() + 60_000;
  while (!isDeepStrictEqual(await present(), expected) && Date.now() < deadline) {
    await setTimeout(100);
  }
  assert.deepEqual(await present(), expected);
}

module.exports = { ROOT, click, eventually, fill, follow, shows, signInAsAdmin, visit };

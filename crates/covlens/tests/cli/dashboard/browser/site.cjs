// Opens the site at $SITE in the Chromium on PATH, or at $CHROMIUM.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { after, test } = require('node:test');
const { pathToFileURL } = require('node:url');

const { chromium } = require('playwright-core');

const ROOT = pathToFileURL(`${process.env.SITE}/`).href;

const browser = chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
});
after(async () => (await browser).close());

/** Fails on any error, dialog, request outside the site, or console message that is not `allowed`. */
function visit(title, body, { root = ROOT, start = 'index.html', allowed, ...options } = {}) {
  test(title, async () => {
    const context = await (await browser).newContext(options);
    const page = await context.newPage();
    const bases = [await root].flat();
    const isInside = (address) => bases.some((base) => address.startsWith(base));
    const faults = [];
    page.on('console', (it) => allowed?.test(it.text()) || faults.push(it.text()));
    page.on('pageerror', (it) => faults.push(it.message));
    page.on('dialog', (it) => faults.push(`dialog ${it.message()}`) && it.dismiss());
    page.on('request', (it) => isInside(it.url()) || faults.push(it.url()));
    await page.goto(new URL(start, bases[0]).href);
    await body(page);
    await context.close();
    assert.deepEqual(faults, []);
  });
}

/** Waits until the element shows the text. */
async function shows(locator, text) {
  try {
    await locator.filter({ hasText: text, visible: true }).first().waitFor();
  } catch {
    assert.fail(`no ${JSON.stringify(text)} in ${JSON.stringify(await locator.allInnerTexts())}`);
  }
}

/** Clicks a link to another page, and waits until that has started. */
async function follow(link) {
  const page = link.page();
  await Promise.all([page.waitForEvent('load'), link.first().click()]);
}

module.exports = { follow, shows, visit };

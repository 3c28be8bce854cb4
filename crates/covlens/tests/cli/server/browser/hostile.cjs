'use strict';

const assert = require('node:assert/strict');

const { signInAsAdmin, visit } = require('./server.cjs');

visit(
  'every link leads to a page that fits a phone, and on which no name has become markup',
  async (page) => {
    await signInAsAdmin(page);
    const addresses = new Set([page.url()]);
    let showing = 0;
    for (const address of addresses) {
      const reply = await page.goto(address);
      assert.equal(reply.status(), 200, address);
      assert.equal(await page.locator('img[src=x], script:not([src])').count(), 0, address);
      const width = await page.locator('html').evaluate((it) => it.scrollWidth);
      assert.ok(width <= 390, `${address} is ${width} wide`);
      showing += Number((await page.locator('body').innerText()).includes(process.env.HOSTILE));
      const links = await page.locator('a[href]').evaluateAll((all) => all.map((it) => it.href));
      for (const link of links.filter((it) => !it.endsWith('.svg'))) {
        addresses.add(link.split('#')[0]);
      }
    }
    assert.ok(showing >= 15, `only ${showing} pages show the name`);
  },
  { viewport: { width: 390, height: 800 } },
);

// The APIs and calls of the example shop.
'use strict';

const assert = require('node:assert/strict');

const { follow, shows, visit } = require('./site.cjs');

visit(
  'an API leads to its chain, its cases and its source',
  async (page) => {
    await shows(page.locator('main'), 'Without any test or manual case: 4 of 11');
    await follow(page.getByRole('link', { name: 'POST /api/purchase' }));
    await shows(page.locator('.hop'), 'promotion shop.Promotions/Price');
    await shows(page.locator('#test-cases'), 'buys with a coupon');
    await shows(page.locator('#test-cases'), 'Buy with a coupon is a manual case');
    const step = page.locator('.chain li', { hasText: 'percentOff.discount' });
    await shows(step, '1/1');
    await follow(step.getByRole('link', { name: 'promotion/pricing.go' }));
    await shows(page.locator('h1'), 'promotion/pricing.go');
  },
  { start: 'apis.html' },
);

visit(
  'the picture goes from the services down to a function, and back',
  async (page) => {
    const box = (name) => page.locator('.node', { has: page.getByText(name, { exact: true }) });
    const left = async (name) => (await box(name).boundingBox()).x;
    assert.ok((await left('gateway')) < (await left('order')));
    assert.ok((await left('order')) < (await left('promotion')));
    for (const name of ['order', 'server.go', 'server.Create']) {
      await box(name).click();
    }
    await shows(page.locator('#about'), 'serves shop.Orders/Create');
    assert.ok((await left('purchase')) < (await left('server.Price')));
    assert.equal(await page.locator('.arrows .remote').count(), 3);
    await page.goBack();
    await shows(box('server.Get'), 'shop.Orders/Get');
  },
  { start: 'calls.html' },
);

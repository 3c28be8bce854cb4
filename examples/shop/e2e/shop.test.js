// GET /api/orders/:id has no test, on purpose: it shows how covlens reports an untested API.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startShop } from './services.js';

let shop;

before(async () => {
  shop = await startShop();
});

after(() => shop?.stop());

test('buys with a coupon', async () => {
  const response = await fetch(`${shop.url}/api/purchase`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ userId: '1', productId: '7', quantity: 2, coupon: 'TENOFF' }),
  });
  assert.equal(response.status, 201);
  const order = await response.json();
  assert.equal(order.totalCents, 2160);
});

test('shows a product', async () => {
  const response = await fetch(`${shop.url}/api/products/7`);
  assert.deepEqual(await response.json(), { id: '7', name: 'Teapot', cents: 1200 });
});

test('shows a user', async () => {
  const response = await fetch(`${shop.url}/api/users/2`);
  assert.deepEqual(await response.json(), { id: '2', plan: 'plus' });
});

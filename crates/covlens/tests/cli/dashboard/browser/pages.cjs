'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { extname } = require('node:path');

const { follow, shows, visit } = require('./site.cjs');

const openFile = (page, path) => follow(page.locator('#table-files').getByText(path));
const openPage = (page, name) => follow(page.locator('nav').getByText(name));
const style = (locator, name, part) =>
  locator.evaluate((it, [name, part]) => getComputedStyle(it, part)[name], [name, part]);
const sign = (page, line) => style(page.locator(`#L${line} > button`), 'content', '::before');

visit('the front page opens with what is worth acting on', async (page) => {
  const headings = await page.locator('h2').allInnerTexts();
  assert.deepEqual(headings, ['Worth acting on', 'Coverage', 'Trend', 'Mutation', 'Duplication']);
  await shows(page.locator('#failing-tests'), 'test_shop.py::test_tax');
  await shows(page.locator('.suspects li').first(), 'shop/tax.py:2 return price + 3');
  await shows(page.locator('#survivors'), 'shop/cart.py:9');
  await shows(page.locator('#untested-changes'), 'words.py:1 missed: 1-12');
  await shows(page.locator('#risky-functions'), 'CRAP 42.0');
  assert.equal(await page.locator('.plot .lines circle').count(), 2);
  assert.equal(await page.locator('#table-files tbody .sparkline').count(), 2);
});

visit('a suspect leads to its line, and that to its tests', async (page) => {
  await follow(page.locator('.suspects a'));
  assert.ok(await page.getByLabel('Suspicion').isChecked());
  await shows(page.locator('#L2[data-heat="5"] .notes'), 'Suspect: rank 1');
  await follow(page.locator('#L2 .notes').getByText('test_tax'));
  await shows(page.locator('.test-details'), 'assert 13 == 12');
  await follow(page.locator('.test-details').getByText('shop/cart.py'));
  await shows(page.locator('#chosen-test'), 'test_shop.py::test_tax');
  assert.deepEqual(await page.locator('.line.reached > a').allInnerTexts(), ['3', '6']);
});

visit('a line shows its tests, misses and mutants, and has a link', async (page) => {
  await openFile(page, 'shop/cart.py');
  await shows(page.locator('#L9 .k'), 'if');
  await page.locator('#L9 > code').click();
  assert.match(page.url(), /#L9$/);
  await page.reload();

  const notes = page.locator('#L9 .notes');
  await shows(notes.locator('.tests'), 'test_shop.py::test_discount');
  assert.equal(await notes.locator('.tests li').count(), 1);
  await shows(notes, 'never true');
  const boundary = notes.locator('.mutant', { hasText: 'survived boundary' });
  assert.equal(await boundary.locator('.inserted').innerText(), 'if self.total() >= 100:');
  await page.locator('#L10 > button').click();
  await shows(page.locator('#L10 .notes'), 'the condition at line 9 is true, then line 10 returns');
});

visit('each heatmap tells lines apart by a sign too', async (page) => {
  await openFile(page, 'shop/cart.py');
  const signs = () => Promise.all([6, 9, 10].map((line) => sign(page, line)));
  assert.deepEqual(await signs(), ['"✓"', '"◐"', '"✕"']);
  await page.getByLabel('Mutants').check();
  assert.deepEqual(await signs(), ['"✓"', '"✕"', '"○"']);
  await page.getByRole('radio', { name: 'Changed lines' }).check();
  await shows(page.locator('#source > .empty'), 'has not changed');

  await openPage(page, 'Overview');
  await follow(page.locator('#untested-changes a'));
  assert.ok(await page.getByRole('radio', { name: 'Changed lines' }).isChecked());
  assert.equal(await sign(page, 2), '"✕"');
});

visit('the keyboard walks through the missed lines', async (page) => {
  await openFile(page, 'shop/cart.py');
  for (const key of ['n', 'n', 'p', 'Enter']) {
    await page.keyboard.press(key);
  }
  await shows(page.locator('#L9 .notes'), 'never true');
});

visit('copies are marked, and lead to each other', async (page) => {
  await follow(page.locator('#table-clones').getByText('words.py:1-12'));
  assert.equal(await page.locator('.line.copy').count(), 12);
  await follow(page.locator('.copies a'));
  await shows(page.locator('h1'), 'shop/text.py');
});

visit('tests show what they kill, or that they kill nothing', async (page) => {
  await openPage(page, 'Tests');
  await page.locator('#table-tests').getByText('test_discount').click();
  await shows(page.locator('.test-details'), 'shop/cart.py:11 constant');
  const idle = await page.locator('#table-idle-tests tbody button').allInnerTexts();
  assert.ok(idle.includes('test_shop.py::test_idle'), idle);
  assert.ok(!idle.some((it) => /discount|tax/.test(it)), idle);
});

visit('the blueprint follows the locator, and leads to the source', async (page) => {
  await openPage(page, 'Blueprint');
  const box = (view, name) => page.locator(`.${view} .function`, { hasText: name });
  const cart = page.locator('.boxes section', { hasText: 'Cart shop/cart.py' });
  assert.deepEqual(await cart.locator('span').allInnerTexts(), ['__init__', 'total', 'discount']);
  const total = await box('boxes', 'total').boundingBox();
  const discount = await box('boxes', 'discount').boundingBox();
  assert.ok(total.width > discount.width && total.height < discount.height);

  const heats = () =>
    Promise.all(
      ['added', 'total', 'discount'].map((it) => box('boxes', it).getAttribute('data-heat')),
    );
  await page.getByLabel('Locator').selectOption('ochiai');
  assert.deepEqual(await heats(), ['5', '4', '0']);
  await page.getByLabel('Locator').selectOption('failure-coverage');
  assert.deepEqual(await heats(), ['5', '5', '0']);

  assert.equal(await page.locator('.arrows g').count(), 0);
  await box('boxes', 'discount').hover();
  await page.locator('.arrows .lit').waitFor({ state: 'attached' });

  await page.getByLabel('Treemap').check();
  assert.ok(await box('boxes', 'added').isHidden());
  await follow(box('treemap', 'added'));
  await shows(page.locator('h1'), 'shop/tax.py');
});

visit(
  'the theme follows the system until one is chosen, and is remembered',
  async (page) => {
    const background = () => style(page.locator('body'), 'backgroundColor');
    const dark = await background();
    await page.getByRole('button', { name: 'Dark theme', pressed: true }).press('Enter');
    const light = await background();
    assert.notEqual(light, dark);
    await openFile(page, 'words.py');
    assert.equal(await background(), light);
  },
  { colorScheme: 'dark' },
);

visit(
  'no page is wider than a phone',
  async (page) => {
    const width = () => page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(await width(), 360);
    await follow(page.locator('#survivors a'));
    assert.equal(await width(), 360);
    for (const name of ['Tests', 'Blueprint', 'APIs', 'Calls']) {
      await openPage(page, name);
      assert.equal(await width(), 360);
    }
  },
  { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true },
);

async function serve(folder) {
  const types = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' };
  const server = createServer((request, response) => {
    const path = request.url.split('?')[0].slice(folder.length);
    response.setHeader('Content-Type', types[extname(path)] ?? 'image/svg+xml');
    response.end(readFileSync(`${process.env.SITE}/${path}`));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}${folder}`;
}

visit(
  'the site works in a folder of a static host',
  async (page) => {
    await follow(page.locator('.suspects a'));
    await shows(page.locator('#L2 .tests'), 'test_tax');
    assert.equal(await sign(page, 2), '"●"');
  },
  { root: serve('/team/shop/') },
);

// The tests build on each other: an admin lets a tester in, who then works with a requirement.
'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');

const { ROOT, click, fill, follow, shows, signInAsAdmin, visit } = require('./server.cjs');

const TESTER = { Name: 'tester', Password: 'a long enough password' };
let token;

async function signIn(page) {
  await fill(page, TESTER);
  await click(page, 'Sign in');
}

function gate(percent) {
  const words = ['diff', '--requirement', 'Faster checkout', '--fail-under', percent];
  return spawnSync(process.env.COVLENS, words, { env: { ...process.env, COVLENS_TOKEN: token } })
    .status;
}

visit('the admin adds a person to two projects, and makes a token', async (page) => {
  await signInAsAdmin(page);
  await click(page, 'Admin');
  await fill(page.locator('#people'), TESTER);
  await click(page, 'Add or change');
  for (const project of ['bank', 'shop']) {
    await click(page, 'Projects');
    await click(page, project);
    await click(page, 'Settings');
    await fill(page, { Person: 'Tester' });
    await page.locator('#members select').selectOption('write');
    await click(page, 'Add or change');
    await shows(page.locator('#members li'), 'tester write');
  }
  await fill(page, { 'What it is for': 'the gate' });
  await click(page, 'Create a token');
  token = await page.locator('#token').innerText();
});

visit(
  'a wrong password is told, and the right one leads to the page that was wanted',
  async (page) => {
    await fill(page, { ...TESTER, Password: 'wrong' });
    await click(page, 'Sign in');
    await shows(page.getByRole('alert'), 'is wrong');
    await signIn(page);
    assert.equal(page.url(), `${ROOT}projects/shop`);
    assert.equal(await page.getByRole('link', { name: /Admin|Settings/ }).count(), 0);
    await click(page, 'Account');
    await click(page, 'Sign out');
    await page.goto(`${ROOT}projects/shop`);
    await shows(page.locator('h1'), 'Sign in');
  },
  { start: 'projects/shop', allowed: /status of 403/ },
);

visit('a build shows which tests reach a function', async (page) => {
  await signIn(page);
  await click(page, 'shop');
  await click(page, 'pay');
  await follow(page.locator('#builds td.brief a'));
  await shows(page.locator('#untested-changes'), 'missed: 6');
  await click(page, 'Functions');
  await click(page, 'b');
  assert.deepEqual(await page.locator('tbody a').allInnerTexts(), ['test_lib.py::test_b']);
  await click(page, 'lib.py:3');
  await page.locator('#L4').click();
  await shows(page.locator('#L4 .notes'), 'test_lib.py::test_b');
});

visit(
  'a requirement is created, followed to its missed line, edited and deleted',
  async (page) => {
    await signIn(page);
    await click(page, 'Requirements');
    await click(page, 'New requirement');
    await fill(page, { Name: 'Faster checkout' });
    await click(page, 'Save');
    await shows(page.getByRole('alert'), 'links from 1 to');
    for (const [row, project] of ['shop', 'bank'].entries()) {
      await page.locator('.link select').nth(row).selectOption(project);
      await fill(page.locator('.link').nth(row), { Branch: 'pay' });
    }
    await click(page, 'More rows');
    await click(page, 'Save');
    await shows(page.locator('#combined'), '2 of 3');
    await shows(page.locator('.untested'), 'c lib.py:5');
    assert.deepEqual([gate('66'), gate('67')], [0, 1]);

    await click(page, 'lib.py');
    await page.getByLabel('Only changed lines').check();
    const lines = page.locator('.line').filter({ visible: true });
    assert.deepEqual(await lines.locator('> a').allInnerTexts(), ['2', '6']);
    await page.goBack();

    await click(page, 'Edit');
    await fill(page.locator('.link').first(), { Branch: '' });
    await click(page, 'Save');
    await shows(page.locator('#combined'), '1 of 1');
    await click(page, 'Edit');
    await page.getByText('Delete it').click();
    await click(page, 'Delete the requirement');
    await shows(page.locator('main'), 'None is found');
  },
  { allowed: /status of 400/ },
);

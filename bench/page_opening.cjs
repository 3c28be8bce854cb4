// Run by dashboard.py: prints how long each page takes until it is drawn and its script has run.
'use strict';

const { basename } = require('node:path');
const { pathToFileURL } = require('node:url');

const [playwright, executablePath, ...pages] = process.argv.slice(2);
const ROUNDS = 5;

async function openingTime(browser, path) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  const milliseconds = await page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now();
  });
  await page.close();
  return milliseconds;
}

async function main() {
  const browser = await require(playwright).chromium.launch({ executablePath });
  for (const path of pages) {
    const times = [];
    while (times.length < ROUNDS) {
      times.push(await openingTime(browser, path));
    }
    const median = times.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
    console.log(`  ${basename(path)} opens in ${(median / 1000).toFixed(2)} s`);
  }
  await browser.close();
}

main();

// Headless Chromium.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { CHROMIUM, CHROMIUM_FLAGS } from './inputs.js';

export { serve } from './server.js';

const browser = await chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS });
after(() => browser.close());

/** Opens `url`. When the test ends, the console must hold nothing but what the test took from `page.messages`. */
export async function open(test, url, options) {
  const page = await browser.newPage({ viewport: { width: 320, height: 200 }, ...options });
  page.messages = [];
  // The software driver remarks on every screenshot.
  page.on('console', (message) => message.text().includes('GPU stall due to ReadPixels') || page.messages.push(message.text()));
  page.on('pageerror', (error) => page.messages.push(`${error}`));
  test.after(async () => {
    await page.close();
    assert.deepEqual(page.messages, []);
  });
  await page.goto(url);
  return page;
}

export const frames = (page, count = 3) =>
  page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

export async function picture(page, selector) {
  await frames(page);
  return PNG.sync.read(await (selector ? page.locator(selector) : page).screenshot());
}

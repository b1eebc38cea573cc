// Headless Chromium, and servers for the test's folder. CHROMIUM names the browser; by default it is found on the path.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { ROOT, at } from './inputs.js';

const executablePath = process.env.CHROMIUM ?? `${execSync('command -v chromium || command -v chromium-browser || command -v google-chrome')}`.trim();
const browser = await chromium.launch({ executablePath, args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-background-networking'] });
const servers = [];
after(() => Promise.all([browser.close(), ...servers.map((server) => server.close())]));

/** The address of a new server, which sends no CORS headers. */
export async function serve() {
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url, 'http://localhost').pathname);
    const file = name.startsWith('/node_modules/') ? path.join(ROOT, name) : at(name), type = { '.js': 'text/javascript', '.html': 'text/html' }[path.extname(name)];
    fs.readFile(file, (error, bytes) => response.writeHead(error ? 404 : 200, type && { 'content-type': type }).end(bytes));
  });
  servers.push(server);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return `http://127.0.0.1:${server.address().port}`;
}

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

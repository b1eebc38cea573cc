// Chromium, Firefox and WebKit, each as a window that can open a page, run code in it and take its picture. They need a display.
import { execSync, spawn } from 'node:child_process';
import net from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { PNG } from 'pngjs';
import puppeteer from 'puppeteer-core';
import { CHROMIUM, CHROMIUM_FLAGS } from './inputs.js';

const WINDOW = { width: 1000, height: 800 };

async function withPuppeteer(options) {
  const browser = await puppeteer.launch({ ...options, defaultViewport: WINDOW }), page = await browser.newPage();
  return { goto: (url) => page.goto(url), run: (code) => page.evaluate(code), picture: async () => PNG.sync.read(Buffer.from(await page.screenshot())), close: () => browser.close() };
}

async function withWebDriver(program) {
  const probe = net.createServer();
  await new Promise((resolve) => probe.listen(0, '127.0.0.1', resolve));
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  const driver = spawn(program, [`--port=${port}`], { stdio: 'ignore' });
  async function call(path, method, body) {
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  for (let tries = 0; tries < 100 && !(await call('/status', 'GET').catch(() => false)); tries++) await setTimeout(100);
  const session = `/session/${(await call('/session', 'POST', { capabilities: {} })).sessionId}`;
  await call(`${session}/window/rect`, 'POST', { width: WINDOW.width, height: WINDOW.height + 100 });
  return {
    goto: (url) => call(`${session}/url`, 'POST', { url }),
    run: (code) => call(`${session}/execute/sync`, 'POST', { script: `return ${code}`, args: [] }),
    picture: async () => PNG.sync.read(Buffer.from(await call(`${session}/screenshot`, 'GET'), 'base64')),
    close: () => call(session, 'DELETE').finally(() => driver.kill()),
  };
}

export const ENGINES = {
  Chromium: () => withPuppeteer({ executablePath: CHROMIUM, args: [...CHROMIUM_FLAGS, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])] }),
  Firefox: () => withPuppeteer({ browser: 'firefox', executablePath: `${execSync('command -v firefox-esr || command -v firefox')}`.trim() }),
  WebKit: () => withWebDriver('WebKitWebDriver'),
};

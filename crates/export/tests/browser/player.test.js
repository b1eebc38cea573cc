// The flipbook's page and script, in Chromium.
/* global book */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { frames, open, picture } from './browser.js';
import { BUDGETED, at, difference, makeBook, positionAt, read, run, write } from './inputs.js';

makeBook('puff', '--frames 3', 'a-puff-of-smoke-with-a-name-that-is-much-too-long-for-a-phone');
run('export web puff -o puff-player');
write('own.html', '<body style="margin:0;background:#000"><canvas></canvas><script src="puff-player/emberkit.js"></script><script src="puff-player/effect.js"></script>');

const isVisible = ({ data }) => data.some((value, index) => index % 4 === 0 && value > 200);

/** A page with a bare canvas, on which `player` is held at the middle after `before` has run. */
async function own(t, options, before = () => {}) {
  const page = await open(t, `file://${at('own.html')}`, options);
  await page.evaluate(before);
  page.start = () => page.evaluate(() => ((window.player = emberkit.flipbook(document.querySelector('canvas'), book)).set({ age: '0.5', playing: false }), player.ready));
  page.ready = await page.start();
  return page;
}

test('the player matches play, repeats, scrubs, and stops a one-shot at its last key', async (t) => {
  for (const [flags, intervals] of [['--frames 3', 2], ['--frames 3 --two-way --alpha premultiplied --loop', 3], ['--frames 3 --format exr', 2], [BUDGETED], [`--six-way book-frames ${BUDGETED}`]]) {
    makeBook('book', flags);
    run('export web book -o player');
    const page = await open(t, `file://${at('player/index.html')}`, { viewport: { width: 600, height: 400 } });
    assert.equal(await page.evaluate(() => player.ready), true);
    await page.waitForFunction(() => {
      const { age, play } = document.forms[0], last = window.last;
      window.last = age.valueAsNumber;
      return window.last < last && play.textContent === 'Pause';
    });
    await page.getByLabel('Repeat').uncheck();
    await page.waitForFunction(() => document.forms[0].age.value === '1' && document.forms[0].play.textContent === 'Play');
    // The canvas shows what the boxes ever cover, and `play` the whole frame.
    const { boxes = [[0, 0, 1, 1]] } = JSON.parse(fs.readFileSync(at('book/flipbook.json')));
    const [left, top] = [0, 1].map((axis) => Math.round(96 * Math.min(...boxes.map((box) => box[axis]))));
    const [width, height] = [0, 1].map((axis) => Math.round(96 * Math.max(...boxes.map((box) => box[axis] + box[axis + 2]))) - [left, top][axis]);
    await page.addStyleTag({ content: `body { background: #000 } canvas { position: fixed; left: 0; top: 0; width: ${width}px; height: ${height}px; background: #000 }` });
    for (const age of [0.2, 0.9, 1]) {
      await page.getByLabel('Position').fill(`${age}`);
      run(`play book -o wanted.png --backdrop black --at ${intervals ? age * intervals : positionAt('book', age)}`);
      const { data } = read('wanted.png');
      const rows = Array.from({ length: height }, (_, y) => data.subarray(4 * (96 * (top + y) + left)).subarray(0, 4 * width));
      const wanted = { width, height, data: Buffer.concat(rows) };
      const error = difference(await picture(page, 'canvas'), wanted);
      t.diagnostic(`${flags} at ${age}: mean ${error.toFixed(2)}`);
      assert.ok(error < 0.3, `${flags} at ${age}: ${error}`);
    }
  }
});

test('a bare canvas keeps its size, takes an age as text, and can be used again', async (t) => {
  const page = await own(t, { deviceScaleFactor: 1.25 }), before = await picture(page, 'canvas');
  await page.evaluate(() => player.destroy());
  assert.equal(await page.start(), true);
  await frames(page, 10);
  assert.ok(isVisible(before) && difference(before, await picture(page, 'canvas')) === 0);
  page.messages = page.messages.filter((message) => !message.includes('CONTEXT_LOST'));
});

test('a sheet over the largest texture is made to fit, and with no WebGL2 a key is shown', async (t) => {
  const small = await own(t, {}, () => {
    const { getParameter, texImage2D } = WebGL2RenderingContext.prototype;
    Object.assign(WebGL2RenderingContext.prototype, {
      getParameter(name) { return name === this.MAX_TEXTURE_SIZE ? 128 : getParameter.call(this, name); },
      texImage2D(...values) { return Math.max(values.at(-1).width, values.at(-1).height) <= 128 && texImage2D.apply(this, values); },
    });
  });
  assert.ok(small.ready && isVisible(await picture(small)));
  const plain = await own(t, {}, () => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind) { return kind === '2d' ? getContext.call(this, kind) : null; };
  });
  assert.ok(!plain.ready && isVisible(await picture(plain)));
  assert.match(plain.messages.pop(), /no WebGL2/);
});

test('its page fits a phone, and rests on a picture under reduced motion', async (t) => {
  const page = await open(t, `file://${at('puff-player/index.html')}`, { viewport: { width: 360, height: 700 }, reducedMotion: 'reduce' });
  assert.ok((await page.evaluate(() => player.ready)) && isVisible(await picture(page, 'canvas')));
  assert.ok(await page.evaluate(() => document.forms[0].play.textContent === 'Play' && document.forms[0].age.value > 0));
  for (const control of await page.locator('form > *').all()) {
    const { x, width, height } = await control.boundingBox();
    assert.ok(x >= 0 && x + width <= 360 && height >= 44);
  }
});

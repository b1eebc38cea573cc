import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { frames, open, picture, serve } from './browser.js';
import { BUDGETED, ROOT, at, difference, makeBook, makePhoto, positionAt, read, run, write } from './inputs.js';

makePhoto();
write('title.svg', '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 16"><title>Hot air</title><path d="M2 2h12v12H2zm16 0h12v12H18zm16 0h12v12H34z" fill="#fff"/></svg>');
run('export web photo.png -o titled --title title.svg --amplitude 0.02');

async function hazy(t, name, options) {
  const page = await open(t, name.includes(':') ? name : `file://${at(name)}/index.html`, options);
  assert.equal(await page.evaluate(() => hero.ready), true);
  return page;
}

const held = async (page, seconds) => (await page.evaluate((seconds) => hero.seek(seconds), seconds), picture(page));
const whiteness = ({ data }) => data.filter((value, index) => index % 4 === 0 && value > 250 && data[index + 2] > 250).length;

test('the page matches fx haze, from a file and from a server', async (t) => {
  const server = await serve();
  const cases = ['--maps maps.png --amplitude 0.02 --pointer 1,0.5', '--preset desert', '--preset water --region 0,0.4,1,1', '--maps maps.png --occlusion --depth-test --parallax 0.05 --pointer 1,1'];
  for (const [index, flags] of cases.entries()) {
    run(`export web photo.png -o page ${flags}`);
    const page = await hazy(t, index % 2 ? `${server}/page/index.html` : 'page');
    for (const seconds of [1, 30 * 86400]) {
      run(`fx haze photo.png -o wanted.png --time ${seconds} ${flags}`);
      const found = await held(page, seconds), error = difference(found, read('wanted.png'));
      t.diagnostic(`${flags} at ${seconds} s: mean ${error.toFixed(2)}`);
      assert.ok(error < 1 && difference(found, read('photo.png')) > 2, `${flags}: ${error}`);
    }
  }
});

test('the script is small and typed', (t) => {
  const bytes = gzipSync(fs.readFileSync(at('titled/emberkit.js'))).length;
  t.diagnostic(`${bytes} bytes gzipped`);
  assert.ok(bytes <= 7000, `${bytes} bytes`);
  execFileSync(`${ROOT}/node_modules/.bin/tsc`, ['--allowJs', '--checkJs', '--noEmit', '--strict', '--target', 'es2022', 'titled/emberkit.js'], { cwd: at(''), stdio: 'inherit' });
});

test('it animates and follows the pointer', async (t) => {
  run('export web photo.png -o deep --maps maps.png --amplitude 0 --parallax 0.05');
  const [moving, deep] = [await hazy(t, 'titled'), await hazy(t, 'deep')], before = [await picture(moving), await picture(deep)];
  await deep.mouse.move(310, 100);
  await deep.waitForTimeout(500);
  assert.ok(difference(before[0], await picture(moving)) > 1 && difference(before[1], await picture(deep)) > 5);
});

// pixijs issue 7877.
test('an SVG with only a viewBox lies where CSS puts it, ripples, and stays a heading', async (t) => {
  const page = await hazy(t, 'titled');
  assert.equal(await page.getByRole('heading', { name: 'Hot air' }).count(), 1);
  assert.match(atob((await page.locator('h1 img').getAttribute('src')).split(',')[1]), /<svg[^>]* width="48" height="16"/);
  await page.evaluate(() => hero.set({ amplitude: 0, zoom: 1, parallax: 0 }));
  const flat = await picture(page);
  await page.evaluate(() => hero.set({ amplitude: 0.05, title_ripple: 0 }));
  const steady = await held(page, 1);
  await page.evaluate(() => hero.set({ title_ripple: 1 }));
  assert.ok(difference(steady, await picture(page)) > 1);
  await page.evaluate(() => hero.destroy());
  assert.ok(whiteness(flat) > 6000 && difference(flat, await picture(page)) < 1);
});

test('a title in plain text is drawn as the browser lays it out', async (t) => {
  run('export web photo.png -o worded --maps maps.png --amplitude 0 --title', 'Hot air Горячийвоздухнадпеском');
  const page = await hazy(t, 'worded'), drawn = await picture(page);
  await page.evaluate(() => hero.destroy());
  const plain = await picture(page);
  assert.ok(whiteness(drawn) > 1000 && difference(drawn, plain) < 0.3 * difference(plain, read('photo.png')));
  assert.equal(await page.locator('canvas').count(), 0);
});

// pixijs issue 11685.
test('the photo and the title come back after a lost context', async (t) => {
  const page = await hazy(t, 'titled'), before = await held(page, 1);
  await page.evaluate(() => (window.loss = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context')).loseContext());
  assert.ok(whiteness(await picture(page)) > 6000, 'the plain photo and title stand in');
  await page.evaluate(() => window.loss.restoreContext());
  await page.waitForTimeout(200);
  assert.equal(difference(await picture(page), before), 0);
  page.messages = page.messages.filter((message) => !message.includes('CONTEXT_LOST'));
});

// scenery issue 1585.
test('it follows pixel density and size', async (t) => {
  const page = await hazy(t, 'titled'), session = await page.context().newCDPSession(page);
  await page.evaluate(() => {
    const upload = WebGL2RenderingContext.prototype.texImage2D;
    WebGL2RenderingContext.prototype.texImage2D = function (...values) {
      window.titleWidth = values.at(-1).width;
      upload.apply(this, values);
    };
  });
  const widths = async (width, deviceScaleFactor) => {
    await session.send('Emulation.setDeviceMetricsOverride', { width, height: 200, deviceScaleFactor, mobile: false });
    await page.waitForFunction((wanted) => document.querySelector('canvas').width === wanted, width * deviceScaleFactor, { timeout: 5000 });
    return page.evaluate(() => window.titleWidth);
  };
  const [plain, dense] = [await widths(400, 1), await widths(400, 2)];
  assert.ok(Math.abs(dense - 2 * plain) <= 1, `the title went from ${plain} to ${dense} px`);
});

// jarallax pull request 231.
test('it holds still for readers who ask for less motion', async (t) => {
  const page = await hazy(t, 'titled', { reducedMotion: 'reduce' }), before = await picture(page);
  await page.mouse.move(300, 20);
  await page.waitForTimeout(1000);
  assert.equal(difference(before, await picture(page)), 0);
});

test('it rests when it is off screen', async (t) => {
  const page = await hazy(t, 'titled');
  const draws = async (top) => {
    await page.evaluate((top) => ((document.body.style.height = '2000px'), scrollTo(0, top)), top);
    await frames(page, 5);
    await page.evaluate(() => ((window.draws = 0), (WebGL2RenderingContext.prototype.drawArrays = () => window.draws++)));
    await frames(page, 10);
    return page.evaluate(() => window.draws);
  };
  assert.ok((await draws(1000)) === 0 && (await draws(0)) >= 9);
});

// fake3d issue 2.
test('a photo that WebGL may not read stays as it is, with a message', async (t) => {
  const [own, other] = [await serve(), await serve()];
  for (const [base, photo] of [[`file://${at('')}`, 'photo.png'], [own, `${other}/photo.png`]]) {
    write('foreign.html', `<link rel="icon" href="data:,"><body style="margin:0"><img style="display:block" src="${photo}"><script src="titled/emberkit.js"></script>`);
    const page = await open(t, `${base}/foreign.html`);
    assert.equal(await page.evaluate(() => emberkit.haze(document.images[0]).ready), false);
    assert.equal(difference(await picture(page), read('photo.png')), 0);
    page.messages = page.messages.filter((message) => !message.includes('CONTEXT_LOST'));
    assert.match(page.messages.pop(), /CORS/);
  }
});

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
    if (intervals !== 3) await page.waitForFunction(() => document.forms[0].age.value === '1' && document.forms[0].play.textContent === 'Play');
    // The canvas shows what the boxes ever cover, and `play` the whole frame.
    const { boxes = [[0, 0, 1, 1]] } = JSON.parse(fs.readFileSync(at('book/flipbook.json')));
    const [left, top] = [0, 1].map((axis) => Math.round(96 * Math.min(...boxes.map((box) => box[axis]))));
    const [width, height] = [0, 1].map((axis) => Math.round(96 * Math.max(...boxes.map((box) => box[axis] + box[axis + 2]))) - [left, top][axis]);
    await page.addStyleTag({ content: `canvas { position: fixed; left: 0; top: 0; width: ${width}px; height: ${height}px; background: #000 }` });
    for (const age of [0.2, 0.9, 1]) {
      await page.getByLabel('Position').fill(`${age}`);
      run(`play book -o wanted.png --at ${intervals ? age * intervals : positionAt('book', age)}`);
      // A browser blends sRGB values.
      const { data } = read('wanted.png');
      const rows = Array.from({ length: height }, (_, y) => data.subarray(4 * (96 * (top + y) + left)).subarray(0, 4 * width));
      const wanted = { width, height, data: Buffer.concat(rows).map((value, index, all) => Math.round((value * all[index | 3]) / 255)) };
      const error = difference(await picture(page, 'canvas'), wanted);
      t.diagnostic(`${flags} at ${age}: mean ${error.toFixed(2)}`);
      assert.ok(error < 0.3, `${flags} at ${age}: ${error}`);
    }
  }
});

test('names stay text', async (t) => {
  const name = `"'><script>alert(1)</script> {{name}} \\ 煙`, file = name.replaceAll('/', '');
  fs.copyFileSync(at('photo.png'), at(`${file}.png`));
  run('export web -o odd', `${file}.png`, '--title', name, '--font', `a"; } </style><script>alert(2)</script>`);
  const page = await hazy(t, 'odd');
  assert.deepEqual([await page.title(), await page.locator('h1').textContent(), await page.locator('script').count()], [name, name, 3]);
  makeBook('odd-book', '--frames 3', file);
  run('export web odd-book -o odd-player');
  const player = await open(t, `file://${at('odd-player/index.html')}`);
  assert.ok((await player.evaluate(() => window.player.ready)) && (await player.title()).includes('煙') && (await player.locator('script').count()) === 3);
});

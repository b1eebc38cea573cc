// The living picture's page and script, in Chromium.
/* global options */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { frames, open, picture, serve } from './browser.js';
import { ROOT, at, difference, makeBook, makePhoto, paint, read, run, write } from './inputs.js';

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
  assert.ok(bytes <= 8192, `${bytes} bytes`);
  write('typed.ts', `import { haze } from './titled/emberkit.module.js';
    haze(new Image(), { pattern: 'water' }).set({ amplitude: 0.01 });
    // @ts-expect-error
    haze(new Image(), { pattern: 'fire' });`);
  execFileSync(`${ROOT}/node_modules/.bin/tsc`, ['--noEmit', '--strict', '--target', 'es2022', 'typed.ts'], { cwd: at(''), stdio: 'inherit' });
});

test('the module has named exports, and separate pictures load from a server', async (t) => {
  run('export web photo.png -o apart --separate --maps maps.png --title title.svg');
  const server = await serve(), page = await hazy(t, `${server}/apart/index.html`);
  assert.deepEqual(await page.evaluate(async () => Object.keys(await import('./emberkit.module.js'))), ['haze']);
  for (const name of ['index.html', 'effect.js']) assert.doesNotMatch(`${fs.readFileSync(at(`apart/${name}`))}`, /base64/);
});

test('an edited page takes a new title, and keeps one whose file is no longer exported', async (t) => {
  const edit = (name, from, to) => write(`${name}/index.html`, `${fs.readFileSync(at(`${name}/index.html`))}`.replace(from, to));
  run('export web photo.png -o words --title One');
  edit('words', '>One</h1>', '>Mine</h1>');
  for (const [title, wanted] of [['One', 'Mine'], ['Two', 'Two']]) {
    run(`export web photo.png -o words --title ${title}`);
    assert.equal(await (await hazy(t, 'words')).locator('h1').textContent(), wanted);
  }
  run('export web photo.png -o logo --title title.svg --separate');
  edit('logo', '<body>', '<body><!-- mine -->');
  run('export web photo.png -o logo');
  assert.ok(whiteness(await picture(await hazy(t, 'logo'))) > 6000);
});

test('the element follows its image, and finds separate maps from another folder', async (t) => {
  run('export web photo.png -o beside --separate --maps maps.png');
  write('element.html', '<link rel="icon" href="data:,"><script src="beside/emberkit.js"></script><script src="beside/effect.js"></script><emberkit-haze><img src="photo.png"></emberkit-haze>');
  const page = await open(t, `${await serve()}/element.html`);
  assert.match(await page.evaluate(() => options.maps), /beside\/maps\.png$/);
  await page.waitForSelector('canvas');
  await page.evaluate(() => (document.querySelector('emberkit-haze').innerHTML = '<img src="maps.png">'));
  await page.waitForSelector('img[src="maps.png"] + canvas');
  page.messages = page.messages.filter((message) => !message.includes('CONTEXT_LOST'));
});

test('a mistake in the options is named, and changes nothing', async (t) => {
  const page = await hazy(t, 'titled'), before = await held(page, 1);
  await page.evaluate(() => hero.set({ amplitude: undefined, amplitud: 1, speed: 'fast', pattern: 'fire' }));
  assert.equal(difference(before, await picture(page)), 0);
  assert.equal(await page.evaluate(() => emberkit.haze(document.images[0], { maps: 'missing.png' }).ready), false);
  assert.match(page.messages.splice(0).join('\n'), /no option "amplitud".*"speed" is "fast".*must be sine or.*missing\.png cannot be loaded/s);
});

test('two effects on one photo leave the page as it was', async (t) => {
  const page = await hazy(t, 'titled');
  await page.evaluate(async () => {
    const second = emberkit.haze(document.images[0], { title: document.querySelector('h1') });
    await second.ready;
    hero.destroy();
    second.destroy();
  });
  assert.equal(await page.locator('canvas, [data-emberkit]').count(), 0);
  page.messages = page.messages.filter((message) => !message.includes('CONTEXT_LOST'));
});

test('a title fits every window, sits where it was put, and keeps its words whole', async (t) => {
  write('square.svg', '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4"/></svg>');
  paint('badge.png', 40, 20, () => [255, 255, 255, 255]);
  const long = 'Many warm winds move over the wide dunes while the caravan waits for the evening and the stars above';
  const cases = [[long], ['square.svg'], ['badge.png'], ['Landschaftsfotografie'], ['Into the desert', '--title-center', '0.2,0.9'], ['square.svg', '--title-width', '0.1', '--title-center', '0.1,0.15']];
  for (const flags of cases) {
    run('export web photo.png -o fitting --title', ...flags);
    const page = await hazy(t, 'fitting');
    for (const [width, height] of [[844, 390], [1366, 650], [1920, 950], [360, 740]]) {
      await page.setViewportSize({ width, height });
      const { box, lines } = await page.evaluate(() => {
        const range = new Range();
        hero.seek(0);
        range.selectNodeContents(document.querySelector('h1'));
        return { box: range.getBoundingClientRect().toJSON(), lines: range.getClientRects().length };
      });
      const says = `${flags} at ${width}x${height}: ${JSON.stringify(box)}`;
      assert.ok(box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height && lines <= flags[0].split(' ').length, says);
      if (flags.includes('0.1')) assert.ok(Math.hypot(box.x + box.width / 2 - 0.1 * width, box.y + box.height / 2 - 0.15 * height) < 40 && box.width <= 0.1 * width + 1, says);
      if (flags[0].includes('.')) assert.equal(await page.locator('h1 img').count(), 1);
    }
    await page.close();
  }
});

test('a title stands out from a white photo, reads in its own direction, and takes a colour', async (t) => {
  paint('snow.png', 320, 200, () => [245, 245, 250, 255]);
  const styleOf = async (flags) => {
    run(`export web snow.png -o snowy --title שלום! ${flags}`.trim());
    return (await hazy(t, 'snowy')).locator('h1').evaluate((title) => ['color', 'direction'].map((name) => getComputedStyle(title)[name]));
  };
  assert.deepEqual([await styleOf(''), await styleOf('--title-color #c00000')], [['rgb(18, 18, 18)', 'rtl'], ['rgb(192, 0, 0)', 'rtl']]);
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
  run('export web photo.png -o worded --maps maps.png --amplitude 0 --title-color #ffffff --title', 'Hot air Горячийвоздухнадпеском');
  const page = await hazy(t, 'worded'), drawn = await picture(page);
  await page.evaluate(() => hero.destroy());
  const plain = await picture(page);
  assert.ok(whiteness(drawn) > 100 && difference(drawn, plain) < 0.3 * difference(plain, read('photo.png')));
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

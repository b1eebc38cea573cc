// At zero amplitude, a page must look as it does with no script, in every engine.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { ENGINES } from './engines.js';
import { BUDGETED, difference, makeBook, makePhoto, paint, positionAt, read, run, write } from './inputs.js';
import { LAYOUTS } from './layouts.js';
import { serve } from './server.js';

const SIZE = { width: 640, height: 360 };
const soft = (x, y) => [x * 0.7, 128 + 100 * Math.sin(x / 9 + y / 14), 40 + y];
makePhoto();
paint('soft.png', 320, 200, (x, y) => [...soft(x, y), 255]);
paint('clear.png', 200, 200, (x, y) => [...soft(y, x), Math.max(0, 255 - 2.5 * Math.hypot(x - 100, y - 100))]);
paint('wide.png', 17000, 8, (x) => [...soft(x / 60, 50), 255]);
write('drawing.svg', '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 20"><rect width="30" height="20" fill="#08f"/><circle cx="10" cy="10" r="7"/></svg>');
write('window.html', '<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><iframe style="border:0;height:360px"></iframe>');
run('export web photo.png -o haze');
makeBook('book', BUDGETED);
run('export web book -o player --separate');
const server = await serve();

/** Runs `body` as an async function in the page within the window, and lets the page settle. */
const inPage = (browser, body) => browser.run(`frames[0].eval(${JSON.stringify(`(async () => {
  const found = await (async () => { ${body} })();
  await Promise.all([...document.images].map((image) => image.decode()));
  for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
  return found ?? null;
})()`)})`);

let pages = 0;

async function load(browser, html, scripts) {
  write(`${++pages}.html`, `<!doctype html><meta charset="utf-8"><script>warnings = []; console.warn = (text) => warnings.push(text); onerror = console.warn</script>${scripts}${html}`);
  await browser.run(`new Promise((resolve) => Object.assign(document.querySelector('iframe'), { onload: () => resolve(1), src: '${pages}.html' }).style.width = '480px')`);
}

async function picture(browser, { width, height } = SIZE) {
  const part = new PNG({ width, height });
  PNG.bitblt(await browser.picture(), part, 0, 0, width, height, 0, 0);
  return part;
}

/** The worst mean difference in any tile, so that a small thing out of place counts. */
function worstTile(a, b, side = 40) {
  const tile = (whole, x, y) => { const part = new PNG({ width: side, height: side }); PNG.bitblt(whole, part, x, y, side, side, 0, 0); return part; };
  const corners = Array.from({ length: (a.width / side) * (a.height / side) }, (_, at) => [(at * side) % a.width, side * Math.floor((at * side) / a.width)]);
  return Math.max(...corners.map((corner) => difference(tile(a, ...corner), tile(b, ...corner))));
}

for (const [engine, launch] of Object.entries(ENGINES)) {
  await test(engine, async (t) => {
    const browser = await launch();
    t.after(() => browser.close());
    await browser.goto(`${server}/window.html`);
    for (const [name, { html, then = '', ripples }] of Object.entries(LAYOUTS)) {
      await t.test(name, async (t) => {
        await load(browser, html, '');
        await inPage(browser, then);
        const wanted = await picture(browser);
        await load(browser, html, '<script src="haze/emberkit.js"></script>');
        const ready = await inPage(browser, "return (window.effect = emberkit.haze(document.images[0], { amplitude: 0, parallax: 0, title: document.querySelector('h1') })).ready");
        await inPage(browser, then);
        const error = worstTile(await picture(browser), wanted), warnings = await inPage(browser, 'return warnings');
        const isRippling = await inPage(browser, "return !!document.querySelector('h1[data-emberkit]')");
        t.diagnostic(`${name}: worst tile ${error.toFixed(2)}`);
        // A canvas smooths and places letters a little differently.
        assert.ok(ready && error < (ripples ? 12 : 3), `${error} ${warnings}`);
        assert.ok(isRippling === !!ripples && (ripples || warnings.length === +(ripples === false)), `${isRippling} ${warnings}`);
        await inPage(browser, 'effect.destroy()');
        assert.ok(worstTile(await picture(browser), wanted) < 3, 'after destroy');
      });
    }

    await t.test('the elements need no script of the page\'s own', async () => {
      run('fx haze photo.png -o wanted.png --time 1 --maps maps.png --amplitude 0.02 --title-ripple 0');
      await load(browser, '<body style="margin:0"><emberkit-haze maps="maps.png" amplitude="0.02" title-ripple="0"><img src="photo.png"></emberkit-haze>', '<script src="haze/emberkit.js"></script>');
      assert.ok(await inPage(browser, "const { effect } = document.querySelector('emberkit-haze'); effect.seek(1); return effect.ready"));
      assert.ok(difference(await picture(browser, { width: 320, height: 200 }), read('wanted.png')) < 1);

      run(`play book -o wanted.png --backdrop black --at ${positionAt('book', 0.55)}`);
      const { width, height, middle_x, middle_y } = await (await fetch(`${server}/player/effect.json`)).json();
      const place = [0.5 + middle_x - width / 2, 0.5 - middle_y - height / 2, width, height].map((share) => Math.round(96 * share));
      const style = `position:absolute;${['left', 'top', 'width', 'height'].map((name, at) => `${name}:${place[at]}px`).join(';')}`;
      await load(browser, `<body style="background:#000"><emberkit-flipbook src="player/effect.json" age="0.55" playing="false" style="${style}"></emberkit-flipbook>`, '<script type="module" src="player/emberkit.module.js"></script>');
      assert.ok(await inPage(browser, "return document.querySelector('emberkit-flipbook').effect.ready"));
      const error = difference(await picture(browser, { width: 96, height: 96 }), read('wanted.png'));
      assert.ok(error < 0.5, `${error}`);
    });
  });
}

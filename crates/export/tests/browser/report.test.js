import assert from 'node:assert/strict';
import { test } from 'node:test';
import { frames, open, picture } from './browser.js';
import { at, difference, makeBook, run, write } from './inputs.js';

const NAME = "a'b&c #1";
makeBook('book', '--budget 12KB --frames 3 --report');

async function opened(t, name, viewport) {
  const page = await open(t, `file://${at(name)}`, { viewport });
  assert.equal(await page.evaluate(() => player.ready), true);
  return page;
}

test('the report plays three in step from end to end, by keyboard, and the bake is nearest to the source', async (t) => {
  const page = await opened(t, 'book/index.html', { width: 900, height: 700 }), moment = () => frames(page).then(() => page.locator('output').textContent());
  await page.getByLabel('Source frame').press('End');
  await page.getByLabel('Source frame').press('Home');
  assert.match(await moment(), /^0\.00 s, [\d.]+ dB against/);
  await page.keyboard.press('End');
  assert.match(await moment(), /^0\.27 s/);
  await page.keyboard.press('ArrowLeft');
  assert.match(await moment(), /^0\.23 s/);
  const [source, baked, plain] = [await picture(page, '.source canvas'), await picture(page, '.baked canvas'), await picture(page, '.plain canvas')];
  t.diagnostic(`${difference(source, baked)} against ${difference(source, plain)}`);
  assert.ok(source.data.some((value, index) => index % 4 === 0 && value > 200) && difference(source, baked) < Math.min(3, difference(source, plain)));
  await page.getByRole('button', { name: 'Worst moment' }).press('Enter');
  const least = await page.evaluate(() => Math.min(...JSON.parse(document.getElementById('data').text)[1].errors.map((error) => error[1])));
  assert.ok((await moment()).includes(`, ${least.toFixed(1)} dB`));
});

test('the report of a pack fits a phone, leads to each bake, and keeps names as text', async (t) => {
  write('emberkit.toml', `[platform.pc]\nbudget = "30KB"\n[platform.mobile]\nbudget = "12KB"\n[flipbook."${NAME}"]\ninput = "book-frames"`);
  run('build --report');
  const page = await open(t, `file://${at('baked/index.html')}`, { viewport: { width: 360, height: 700 } });
  assert.equal(await page.getByRole('cell', { name: NAME }).count(), 1);
  await page.getByRole('link').last().click();
  const bake = page.frame('bake');
  await bake.waitForURL(/mobile/);
  assert.equal(await bake.evaluate(() => player.ready), true);
  assert.equal(await bake.locator('h1').textContent(), NAME);
  for (const shown of [page, bake]) assert.ok(await shown.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

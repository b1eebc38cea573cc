import { flipbook } from '../targets/web/flipbook.js';

/** @typedef {{book: Parameters<typeof flipbook>[1] & {aspect: number}, keys: number[], errors: [number, number][]}} Contender Times are ages. */

/**
 * The one of `items` that is nearest in time to `age`.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} ageOf
 * @param {number} age
 */
const nearest = (items, ageOf, age) => items.reduce((best, item) => (Math.abs(ageOf(item) - age) < Math.abs(ageOf(best) - age) ? item : best));

/** @type {(id: string, path: string) => void} */
const trace = (id, path) => document.getElementById(id)?.setAttribute('d', path);

/**
 * @param {Contender} baked
 * @param {Contender} plain
 */
function drawGraph(baked, plain) {
  const least = Math.min(60, ...[baked, plain].flatMap(({ errors }) => errors.map(([, decibels]) => decibels)));
  /** @param {Contender} contender */
  const curve = ({ errors }) => errors.map(([age, decibels], at) => `${at ? 'L' : 'M'}${age} ${0.88 - 0.82 * 10 ** ((least - decibels) / 20)}`).join('');
  trace('baked', curve(baked));
  trace('plain', curve(plain));
  trace('keys', baked.keys.map((age) => `M${age} 1V0.93`).join(''));
}

/**
 * Plays the source, the bake and the plain flipbook in step, under the page's controls.
 * @param {[Contender, Contender, Contender]} contenders
 */
export function report(contenders) {
  const [source, baked, plain] = contenders, { seconds, loop, aspect } = baked.book;
  const { frame, play, worst, speed, backdrop, moment } = /** @type {Record<string, HTMLInputElement>} */ (/** @type {unknown} */ (document.forms[0].elements));
  document.body.style.setProperty('--aspect', `${aspect}`);
  // A loop ends on its first frame, so that the seam can be stepped over.
  const frames = loop ? [...source.keys, 1] : source.keys, canvases = document.querySelectorAll('canvas');
  // Followers ask for each frame after the leader has, or they would show its last age.
  /** @type {ReturnType<typeof flipbook>[]} */
  const followers = [source, plain].map(({ book }, at) => flipbook(canvases[2 * at], book, () => play.textContent === 'Pause' && followers[at].set({})));
  const leader = flipbook(canvases[1], baked.book, (state) => {
    const shown = nearest(frames, (age) => age, state.age);
    queueMicrotask(() => followers.forEach((player, at) => player.set({ age: at ? state.age : shown, playing: false })));
    frame.valueAsNumber = frames.indexOf(shown);
    play.textContent = state.playing ? 'Pause' : 'Play';
    trace('now', `M${state.age} 0V1`);
    const scores = [baked, plain].flatMap(({ errors }) => errors.filter(([age]) => Math.abs(age - shown) < 1e-6).map(([, decibels]) => `${decibels.toFixed(1)} dB`));
    moment.value = [`${(state.age * seconds).toFixed(2)} s`, scores.join(' against ')].filter(Boolean).join(', ');
  });

  const hold = (/** @type {number} */ age) => leader.set({ age, playing: false });

  drawGraph(baked, plain);
  frame.max = `${frames.length - 1}`;
  frame.oninput = () => hold(frames[frame.valueAsNumber]);
  play.onclick = () => leader.set({ playing: play.textContent === 'Play' });
  worst.disabled = !baked.errors.length;
  worst.onclick = () => hold(baked.errors.reduce((a, b) => (b[1] < a[1] ? b : a))[0]);
  backdrop.onchange = () => (document.body.style.setProperty('--backdrop', backdrop.value), leader.set({}));
  speed.onchange = () => leader.set({ speed: +speed.value });
  leader.set({ speed: +speed.value, repeat: true });
  const ready = Promise.all([leader, ...followers].map((player) => player.ready)).then((all) => all.every(Boolean));
  ready.then((runs) => runs || (moment.value = 'This browser cannot play these sheets; its console says why.'));
  return { ready };
}

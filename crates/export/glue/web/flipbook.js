import { FLIPBOOK_GLSL } from './generated.js';
import { explain, load, stage } from './stage.js';

/**
 * @typedef {{color: string, motion: string, columns: number, rows: number, keys: number, loop: number, strength: number,
 *   two_way: number, straight: number, gain: number, seconds: number}} Book
 * @typedef {{age: number, playing: boolean, speed: number, motion: boolean}} State `age` runs from 0 to 1.
 */

const GLUE = `uniform FlipbookLayout book;uniform sampler2D colors,vectors;uniform float age,straight,gain;
vec4 flipbook_motion(vec2 uv){return textureLod(vectors,uv,0.);}
vec4 shade(vec2 uv){FlipbookTaps taps=flipbook_taps(book,flipbook_position(book,age),uv);vec2 x=dFdx(uv)/book.grid,y=dFdy(uv)/book.grid;
vec4 c=mix(textureGrad(colors,taps.leaving,x,y),textureGrad(colors,taps.arriving,x,y),taps.t);return vec4(c.rgb*gain*mix(1.,c.a,straight),c.a);}`;

/**
 * Plays a flipbook in a canvas that CSS gives a size. A one-shot stops at its last key.
 * @param {HTMLCanvasElement} canvas
 * @param {Book} book
 * @param {(state: State) => void} [watch] Called for every frame.
 */
export function flipbook(canvas, book, watch) {
  /** @type {State} */
  const state = { age: 0, playing: !matchMedia('(prefers-reduced-motion: reduce)').matches, speed: 1, motion: true };
  /** @type {ReturnType<typeof stage> | undefined} */
  let shown;
  let gone = false;

  /** @type {Parameters<typeof stage>[3]} */
  function step(seconds) {
    if (state.playing) {
      const age = state.age + (seconds * state.speed) / book.seconds;
      state.age = book.loop ? age % 1 : Math.min(age, 1);
      state.playing = state.age < 1;
    }
    watch?.(state);
    const { columns, rows, keys, loop, two_way, straight, gain } = book, strength = book.strength * +state.motion;
    return [{ grid: [columns, rows], keys, intervals: keys - 1 + loop, strength, two_way, straight, gain, age: state.age, colors: 0, vectors: 1 }, state.playing];
  }

  async function start() {
    const sheets = await Promise.all([book.color, book.motion].map(load));
    if (gone) return false;
    const upload = () => sheets.forEach((sheet, unit) => shown?.upload(unit, sheet, { srgb: !unit, data: true, repeat: true }));
    shown = stage(canvas, FLIPBOOK_GLSL + GLUE, (lost) => lost && upload(), step);
    upload();
    return true;
  }

  return {
    /** Whether it started. */
    ready: start().catch(explain),
    /** @param {Partial<State>} changes */
    set(changes) {
      if (changes.playing && state.age >= 1) state.age = 0;
      Object.assign(state, changes);
      shown?.wake();
    },
    destroy() {
      gone = true;
      shown?.destroy();
    },
  };
}

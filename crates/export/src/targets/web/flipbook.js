import { FLIPBOOK_GLSL } from './generated.js';
import { explain, load, stage } from './stage.js';

/**
 * @typedef {{color: string, motion: string, columns: number, rows: number, keys: number, loop: number, strength: number,
 *   two_way: number, straight: number, gain: number, seconds: number, additive?: number, insets?: number[], table?: number[][]}} Book
 * @typedef {{age: number, playing: boolean, speed: number, motion: boolean}} State `age` runs from 0 to 1.
 */

/** @param {number[][]} table */
const glue = (table) => `uniform Flipbook book;uniform sampler2D colors,vectors;uniform float age;
const vec4 TABLE[]=vec4[](${table.map((row) => `vec4(${row.map(Number)})`)});
vec4 flipbook_table(int row){return TABLE[row];}
vec4 flipbook_motion(vec2 uv){return textureLod(vectors,uv,0.);}
vec4 flipbook_sheet(uint role,vec2 uv,vec4 steps){return textureGrad(colors,uv,steps.xy,steps.zw);}
vec4 shade(vec2 uv){return flipbook_play(book,age,uv,vec4(dFdx(uv),dFdy(uv)));}`;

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
    const { columns, rows, keys, loop, two_way, straight, gain, additive = 0, insets = [0, 0, 0, 0] } = book, strength = book.strength * +state.motion;
    return [{ grid: [columns, rows], keys, intervals: keys - 1 + loop, strength, two_way, straight, gain, additive, insets, age: state.age, colors: 0, vectors: 1 }, state.playing];
  }

  async function start() {
    const sheets = await Promise.all([book.color, book.motion].map(load));
    if (gone) return false;
    const upload = () => sheets.forEach((sheet, unit) => shown?.upload(unit, sheet, { srgb: !unit, data: true, repeat: true }));
    shown = stage(canvas, FLIPBOOK_GLSL + glue(book.table ?? [[0]]), (lost) => lost && upload(), step);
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

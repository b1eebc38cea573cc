import { FLIPBOOK_GLSL } from './generated.js';
import { explain, load, stage } from './stage.js';

/**
 * @typedef {{color: string, motion: string, columns: number, rows: number, keys: number, loop: number, strength: number,
 *   two_way: number, straight: number, gain: number, seconds: number, lighting?: string, six_way?: number,
 *   additive?: number, insets?: number[], table?: number[][]}} Book
 * @typedef {{age: number, playing: boolean, speed: number, motion: boolean}} State `age` runs from 0 to 1.
 */

/** @param {Book} book */
const glue = ({ table = [[0]], six_way }) => `uniform Flipbook book;uniform sampler2D colors,vectors,negative;uniform float age;
const vec4 TABLE[]=vec4[](${table.map((row) => `vec4(${row.map(Number)})`)});
vec4 flipbook_table(int row){return TABLE[row];}
vec4 flipbook_motion(vec2 uv){return textureLod(vectors,uv,0.);}
vec4 flipbook_sheet(uint role,vec2 uv,vec4 steps){return role==0u?textureGrad(colors,uv,steps.xy,steps.zw):textureGrad(negative,uv,steps.xy,steps.zw);}
vec4 shade(vec2 uv){vec4 steps=vec4(dFdx(uv),dFdy(uv));return ${six_way ? `flipbook_studio(flipbook_surface_on_quad(
FlipbookEffect(book,vec2(0),vec2(0),float(${+six_way}),1.,vec4(0),0.),flipbook_moment(book,age),uv,steps,1.))` : 'flipbook_play(book,age,uv,steps)'};}`;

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
    return [{ grid: [columns, rows], keys, intervals: keys - 1 + loop, strength, two_way, straight, gain, additive, insets, age: state.age, colors: 0, vectors: 1, negative: book.six_way ? 2 : 0 }, state.playing];
  }

  async function start() {
    const sheets = await Promise.all([book.color, book.motion, ...(book.lighting ? [book.lighting] : [])].map(load));
    if (gone) return false;
    const upload = () => sheets.forEach((sheet, unit) => shown?.upload(unit, sheet, { srgb: unit !== 1, data: true, repeat: true }));
    shown = stage(canvas, FLIPBOOK_GLSL + glue(book), (lost) => lost && upload(), step);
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

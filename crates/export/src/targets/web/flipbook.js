/** @import { Book, Player, PlayerState } from './emberkit.js' */
import { define } from './element.js';
import { FLIPBOOK_GLSL } from './generated.js';
import { checked, explain } from './options.js';
import { fitted, load, stage } from './stage.js';

const USUAL = { age: 0, playing: true, speed: 1, motion: true, repeat: false };

// A browser blends sRGB values, which would thin soft smoke. So `shade` blends light over the page's own colour, and gives the
// most transparent pixel from which the browser gets that result.
/** @param {Book} book */
const glue = ({ table = [[0]], six_way }) => `uniform Flipbook book;uniform sampler2D colors,vectors,negative;uniform float age;uniform vec3 page;
const vec4 TABLE[]=vec4[](${table.map((row) => `vec4(${row.map(Number)})`)});
vec4 flipbook_table(int row){return TABLE[row];}
vec4 flipbook_motion(vec2 uv){return textureLod(vectors,uv,0.);}
vec4 flipbook_sheet(uint role,vec2 uv,vec4 steps){return role==0u?textureGrad(colors,uv,steps.xy,steps.zw):textureGrad(negative,uv,steps.xy,steps.zw);}
vec4 shade(vec2 uv){vec4 steps=vec4(dFdx(uv),dFdy(uv)),c=${six_way ? `flipbook_studio(flipbook_surface_on_quad(
FlipbookEffect(book,vec2(0),vec2(0),float(${+six_way}),1.,vec4(0),0.),flipbook_moment(book,age),uv,steps,1.))` : 'flipbook_play(book,age,uv,steps)'};
vec3 seen=color_encode_srgb(min(c.rgb+(1.-c.a)*color_decode_srgb(page),1.)),need=abs(seen-page)/(mix(page,1.-page,step(page,seen))+1e-3);
float a=max(c.a,color_peak(need));return vec4(seen-(1.-a)*page,a);}`;

/** @type {Map<string, number[]>} */
const mixtures = new Map();

/**
 * The sRGB colour that the backgrounds behind `element` come to.
 * @param {Element} element
 */
function colorBehind(element) {
  const layers = [];
  for (let at = /** @type {Element | undefined} */ (element); at; at = at.parentElement ?? /** @type {ShadowRoot} */ (at.getRootNode()).host) layers.unshift(getComputedStyle(at).backgroundColor);
  layers.unshift(getComputedStyle(document.documentElement).colorScheme === 'dark' ? '#121212' : '#fff');
  if (!mixtures.has(`${layers}`)) {
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
    for (const fillStyle of layers) Object.assign(pen, { fillStyle }).fillRect(0, 0, 1, 1);
    mixtures.set(`${layers}`, [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((byte) => byte / 255));
  }
  return mixtures.get(`${layers}`) ?? [];
}

/**
 * Draws the key that is nearest to the book's poster, for a browser with no WebGL2.
 * @param {HTMLCanvasElement} canvas
 * @param {Book} book
 * @param {HTMLImageElement} sheet
 */
function drawStill(canvas, { columns, rows, keys, poster = 0.3, table = [], loop }, sheet) {
  const later = table.findIndex(([age], row) => row % 2 === 0 && age >= poster - 1e-5), key = later < 0 ? Math.round(poster * (keys - 1 + loop)) % keys : later / 2;
  const [width, height] = [sheet.width / columns, sheet.height / rows], [x, y, across, down] = table[2 * key + 1] ?? [0, 0, 1, 1];
  [canvas.width, canvas.height] = [width / across, height / down];
  canvas.getContext('2d')?.drawImage(sheet, (key % columns) * width, Math.floor(key / columns) * height, width, height, x * canvas.width, y * canvas.height, width, height);
}

/** @type {WeakMap<HTMLCanvasElement, Promise<WEBGL_lose_context>>} A browser has few contexts, so a player that ends gives its own up. */
const givenUp = new WeakMap();

/** @type {(canvas: HTMLCanvasElement, type: string) => Promise<void>} */
const after = (canvas, type) => new Promise((resolve) => canvas.addEventListener(type, (event) => (event.preventDefault(), setTimeout(resolve)), { once: true }));

/**
 * Plays a flipbook in a canvas. A one-shot stops at its last key.
 * @param {HTMLCanvasElement} canvas
 * @param {Book} book
 * @param {(state: PlayerState) => void} [watch] Called for every frame.
 * @returns {Player}
 */
export function flipbook(canvas, book, watch) {
  const isCalm = matchMedia('(prefers-reduced-motion: reduce)').matches;
  // An explosion's first picture is empty.
  const state = { ...USUAL, age: isCalm ? (book?.poster ?? 0.3) : 0, playing: !isCalm, repeat: !!book?.loop };
  /** @type {ReturnType<typeof stage> | undefined} */
  let shown;
  let gone = false, insets = book?.insets ?? [0, 0, 0, 0];

  /** @type {Parameters<typeof stage>[3]} */
  function step(seconds) {
    if (state.playing) {
      const age = state.age + (seconds * state.speed) / book.seconds;
      state.age = state.repeat ? age - Math.floor(age) : Math.max(0, Math.min(age, 1));
      state.playing = state.repeat || (age >= 0 && age < 1) || (age === 1 && state.speed < 0);
    }
    watch?.(state);
    const { columns, rows, keys, loop, two_way, straight, gain, additive = 0 } = book, strength = book.strength * +state.motion;
    const units = { colors: 0, vectors: 1, negative: book.six_way ? 2 : 0 };
    return [{ ...units, grid: [columns, rows], keys, intervals: keys - 1 + loop, strength, two_way, straight, gain, additive, insets, age: state.age, page: colorBehind(canvas) }, state.playing];
  }

  async function start() {
    if (!(canvas instanceof HTMLCanvasElement && book?.color)) throw new Error('it needs a <canvas> element, and the `book` of an export');
    const images = await Promise.all([book.color, book.motion, ...(book.lighting ? [book.lighting] : [])].map(load));
    if (!canvas.style.contain) {
      const ratio = book.aspect ?? 1, hasRatio = !getComputedStyle(canvas).aspectRatio.includes('auto');
      Object.assign(canvas.style, { contain: 'size', containIntrinsicSize: `${canvas.width}px ${canvas.width / ratio}px`, aspectRatio: hasRatio ? canvas.style.aspectRatio : `${ratio}` });
    }
    const loss = await givenUp.get(canvas);
    if (loss && givenUp.delete(canvas)) await Promise.all([after(canvas, 'webglcontextrestored'), loss.restoreContext()]);
    if (gone) return false;
    if (!canvas.getContext('webgl2', { antialias: false, depth: false })) drawStill(canvas, book, images[0]);
    /** @type {(HTMLImageElement | ImageBitmap)[]} */
    let sheets = [];
    const upload = () => sheets.forEach((sheet, unit) => shown?.upload(unit, sheet, { srgb: unit !== 1, repeat: true }));
    const { largest, wake } = (shown = stage(canvas, FLIPBOOK_GLSL + glue(book), (lost) => lost && upload(), (seconds, calm) => step(sheets.length ? seconds : 0, calm)));
    sheets = await Promise.all(images.map((image) => fitted(image, largest)));
    insets = insets.map((inset, at) => inset * Math.max(1, (at % 2 ? images[at >> 1].height : images[at >> 1].width) / largest));
    if (gone) return false;
    upload();
    wake();
    return true;
  }

  return {
    ready: start().catch(explain),
    set(given) {
      const changes = checked(given, USUAL);
      if (changes.playing && state.age >= 1) state.age = 0;
      Object.assign(state, changes);
      shown?.wake();
    },
    destroy() {
      const loss = gone ? null : shown?.destroy();
      if (loss) givenUp.set(canvas, after(canvas, 'webglcontextlost').then(() => loss));
      gone = true;
    },
  };
}

/**
 * The book in the JSON file at `src`, with its sheets' addresses made whole.
 * @param {string} src
 * @returns {Promise<Book>}
 */
async function loadBook(src) {
  const response = await fetch(src).catch(() => undefined), found = await response?.json().catch(() => undefined);
  if (!found?.color) throw new Error(`${src} cannot be loaded; it must be the effect.json of an export, on a server`);
  for (const slot of ['color', 'motion', 'lighting']) found[slot] &&= new URL(found[slot], response?.url).href;
  return found;
}

define('emberkit-flipbook', 'src', USUAL, (element, { src, ...options }) => {
  const canvas = document.createElement('canvas'), root = element.shadowRoot ?? element.attachShadow({ mode: 'open' }), look = new CSSStyleSheet();
  look.replaceSync(':host(:not([hidden])){display:inline-grid;grid:100%/100%}canvas{display:block;width:100%;height:100%}');
  root.adoptedStyleSheets = [look];
  root.replaceChildren(canvas);
  const started = (src ? loadBook(src) : Promise.resolve(typeof book === 'object' ? book : undefined)).then((found) => flipbook(canvas, /** @type {Book} */ (found)));
  /** @type {Player} */
  const player = {
    ready: started.then((inner) => inner.ready, explain),
    set: (changes) => void started.then((inner) => inner.set(changes), () => {}),
    destroy: () => void started.then((inner) => inner.destroy(), () => {}),
  };
  player.set(options);
  return player;
});

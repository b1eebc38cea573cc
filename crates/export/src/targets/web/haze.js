/** @import { Haze, HazeOptions } from './emberkit.js' */
import { define } from './element.js';
import { CHOICES, HAZE_DEFAULTS, HAZE_GLSL, WAVE_RATES } from './generated.js';
import { checked, explain, warn } from './options.js';
import { contentBox, decode, fitted, load, stage } from './stage.js';
import { MARK, hide, placeIn, standIn, stylesOf, uncover } from './stand-in.js';
import { paint, strokesOf } from './title.js';

// The effect runs in the photo's uv, of which `crop` is the part that the canvas spans. A browser blends the title's sRGB values.
const GLUE = `uniform HazeParams p;uniform sampler2D photo,maps,title;uniform vec4 phases,crop,box;uniform vec2 size;
vec4 haze_scene(vec2 uv){vec4 c=textureLod(photo,uv,0.);return vec4(color_encode_srgb(c.rgb),c.a);}
vec2 haze_maps(vec2 uv){return textureLod(maps,uv,0.).xy;}
float haze_distance(vec2 uv){return 1./(.1+.9*haze_maps(uv).x);}
vec4 haze_title(vec2 uv){return textureLod(title,((uv-crop.xy)/crop.zw-box.xy)/box.zw,0.);}
vec4 shade(vec2 uv){uv=crop.xy+uv*crop.zw;return uv==clamp(uv,0.,1.)?haze_picture(p,uv,phases,size):haze_title(uv);}`;

// After any of these, the photo's styles or the title may be other than they were.
const EVENTS = 'resize scroll load pointerover pointerout focusin focusout transitionrun transitionend animationstart animationend';
// Around the title, for its shadows, in CSS pixels.
const TITLE_MARGIN = 96;

/** @type {WeakMap<HTMLImageElement, () => void>} What ends the effect that a photo has. */
const endings = new WeakMap();

/**
 * Makes a photo ripple. The photo and the title stay in the page, and show whenever the effect cannot.
 * @param {HTMLImageElement} photo
 * @param {HazeOptions} [options]
 * @returns {Haze}
 */
export function haze(photo, { maps: mapsUrl, title, ...given } = {}) {
  const params = { ...HAZE_DEFAULTS, ...checked(given, HAZE_DEFAULTS, CHOICES) }, canvas = document.createElement('canvas');
  const sheet = document.createElement('canvas'), pen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext('2d'));
  /** @type {ReturnType<typeof stage> | undefined} */
  let shown;
  /** @type {TexImageSource} */
  let maps = new ImageData(new Uint8ClampedArray(4).fill(255), 1);
  /** @type {Record<string, string>} What each part was last made from. */
  let made = {};
  /** @type {Animation[]} */
  let lifts = [];
  let layout = {}, time = 0, pending = 0, held = false, gone = false, aim = [0, 0], eased = [0, 0];

  /** @type {(part: string, from: unknown) => boolean} */
  const isNew = (part, from) => made[part] !== (made[part] = JSON.stringify(from));

  /** Leaves the page as the browser draws it. */
  function withdraw() {
    canvas.remove();
    lifts.forEach((lift) => lift.cancel());
    for (const element of [photo, title]) if (element) hide(element, false);
  }

  /** Follows the photo's styles now, and the rest in the next frame. */
  function follow() {
    pending = 0;
    if (gone || !canvas.isConnected) return;
    if (!photo.isConnected) return withdraw();
    if (photo.nextSibling !== canvas) photo.after(canvas);
    const styles = stylesOf(photo), label = photo.alt;
    if (isNew('styles', [styles, label])) Object.assign(canvas, { style: styles, role: 'img', ariaLabel: label, ariaHidden: `${!label}` });
    lifts.forEach((lift) => lift.cancel());
    lifts = uncover(canvas);
    shown?.wake(true);
  }

  /** WebKit draws nothing of a photo that it is still decoding for the page. */
  const redraw = () => photo.decode().then(() => (made.photo = '', follow()), follow);

  /** @param {boolean} lost */
  function reset(lost) {
    if (lost) {
      made = {};
      shown?.upload(1, maps, {});
      standIn(canvas, photo);
      return follow();
    }
    if (!photo.isConnected) return;
    const frame = contentBox(canvas), place = placeIn(photo, frame), density = canvas.width / frame.width, largest = shown?.largest ?? 1;
    if (!(place.width * place.height * frame.height > 0)) return title && hide(title, false);
    // The browser scales the photo, as it would have, so the two look alike.
    const size = [place.width, place.height].map((side) => Math.min(Math.ceil(side * density - 0.5), largest) || 1);
    if (photo.complete && isNew('photo', [photo.currentSrc, size])) {
      [sheet.width, sheet.height] = size;
      Object.assign(pen, { imageSmoothingQuality: size[0] < photo.naturalWidth ? 'medium' : 'low' }).drawImage(photo, 0, 0, size[0], size[1]);
      shown?.upload(0, sheet, { srgb: true, picture: true });
    }
    const crop = [-place.x / place.width, -place.y / place.height, frame.width / place.width, frame.height / place.height];
    layout = { ...layout, crop, size, ...resetTitle(density, largest) };
  }

  /** @type {(density: number, largest: number) => object | undefined} */
  function resetTitle(density, largest) {
    /** @type {ReturnType<typeof strokesOf>} */
    let strokes = [];
    try {
      if (title?.isConnected) strokes = strokesOf(title, canvas, pen);
    } catch (cause) {
      if (isNew('cause', cause)) warn(`the title does not ripple, because ${cause}`);
    }
    if (title) hide(title, strokes.length > 0 && 'title');
    if (!isNew('title', [strokes.map(([text, ...rest]) => [typeof text === 'string' ? text : text.currentSrc, rest]), canvas.width, canvas.height, document.fonts.status])) return;
    const pixels = [canvas.width, canvas.height], places = strokes.map(([, place]) => place);
    const corner = [0, 1].map((axis) => Math.floor((Math.min(pixels[axis], ...places.map((place) => place[axis])) - TITLE_MARGIN) * density));
    const size = [0, 1].map((axis) => Math.min(largest, Math.max(1, ...places.map((place) => Math.ceil((place[axis] + place[axis + 2] + TITLE_MARGIN) * density) - corner[axis]))));
    [sheet.width, sheet.height] = size;
    pen.setTransform(density, 0, 0, density, -corner[0], -corner[1]);
    paint(pen, strokes, density);
    shown?.upload(2, sheet, { picture: true });
    return { box: [...corner, ...size].map((length, at) => length / pixels[at % 2]) };
  }

  /** @type {Parameters<typeof stage>[3]} */
  function step(seconds, calm) {
    const moving = !held && !calm;
    if (moving) {
      time += seconds;
      eased = eased.map((value, axis) => value + (aim[axis] - value) * (1 - Math.exp(-4 * seconds)));
    }
    const values = Object.fromEntries(Object.entries(params).map(([name, value]) => [name, CHOICES[name]?.indexOf(`${value}`) ?? value]));
    // Reduced here, in double precision, so that it stays smooth for ever.
    const phases = WAVE_RATES.map((rate) => (rate * params.speed * time) % (2 * Math.PI));
    return [{ crop: [0, 0, 1, 1], size: [1, 1], box: [0, 0, 1, 1], ...values, ...layout, phases, pointer: eased.map((value, axis) => value + params.pointer[axis]), photo: 0, maps: 1, title: 2 }, moving];
  }

  function destroy() {
    if (!gone && shown) withdraw();
    gone = true;
    shown?.destroy();
  }

  /** @param {AbortSignal} signal */
  function listen(signal) {
    const soon = () => (pending ||= requestAnimationFrame(follow));
    const changes = new MutationObserver((records) => records.some(({ target, attributeName }) => target !== canvas && attributeName !== MARK) && soon());
    changes.observe(photo.getRootNode(), { subtree: true, childList: true, attributes: true, characterData: true });
    signal.addEventListener('abort', () => changes.disconnect());
    for (const type of EVENTS.split(' ')) addEventListener(type, ({ target }) => target !== photo && soon(), { signal, capture: true, passive: true });
    photo.addEventListener('load', redraw, { signal });
    document.fonts.addEventListener('loadingdone', soon, { signal });
    canvas.addEventListener('webglcontextlost', withdraw, { signal });
    // It goes on from the photo, so that each listener hears it once.
    canvas.addEventListener('click', (event) => (event.stopPropagation(), photo.dispatchEvent(new MouseEvent('click', event)), event.preventDefault()), { signal });
    addEventListener('pointermove', ({ clientX, clientY }) => {
      const { x, y, width, height } = canvas.getBoundingClientRect();
      aim = [(clientX - x) / width, (clientY - y) / height].map((share) => Math.max(-1, Math.min(1, 2 * share - 1)) || 0);
    }, { signal, passive: true });
  }

  async function start() {
    if (!(photo instanceof HTMLImageElement) || (title && !(title instanceof Element))) throw new Error('it needs an <img>, and a title must be an element');
    await decode(photo);
    if (/\.gif$|^data:image\/gif/i.test(photo.currentSrc)) throw new Error('a GIF would stop playing');
    const loaded = mapsUrl && (await load(mapsUrl));
    // The least that WebGL2 promises.
    if (loaded) maps = await fitted(loaded, 2048);
    if (gone) return false;
    endings.get(photo)?.();
    endings.set(photo, destroy);
    shown = stage(canvas, HAZE_GLSL + GLUE, reset, step);
    reset(true);
    shown.draw();
    listen(shown.signal);
    await redraw();
    return true;
  }

  return {
    ready: start().catch((error) => (destroy(), explain(error))),
    set(changes) {
      Object.assign(params, checked(changes, HAZE_DEFAULTS, CHOICES));
      shown?.wake();
    },
    seek(seconds) {
      held = seconds !== undefined;
      time = checked({ seconds }, { seconds: 0 }).seconds ?? time;
      shown?.wake();
    },
    destroy,
  };
}

define('emberkit-haze', 'maps', HAZE_DEFAULTS, (element, options) => {
  const title = /** @type {HTMLElement | null} */ (element.querySelector('h1,h2,h3,h4,h5,h6'));
  return haze([...element.querySelectorAll('img')].filter((image) => !title?.contains(image))[0], { ...options, title });
});

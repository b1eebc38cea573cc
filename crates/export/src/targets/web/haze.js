/** @import { HazeParams } from './generated.js' */
import { CHOICES, HAZE_DEFAULTS, HAZE_GLSL, WAVE_RATES } from './generated.js';
import { explain, load, stage } from './stage.js';

// The effect runs in the photo's uv, of which `crop` is the part that shows.
const GLUE = `uniform HazeParams p;uniform sampler2D photo,maps,title;uniform vec4 phases,crop,box;uniform vec2 size;uniform float level;
vec4 haze_scene(vec2 uv){vec4 c=textureLod(photo,uv,level);return vec4(c.rgb,1)*c.a;}
vec2 haze_maps(vec2 uv){return textureLod(maps,uv,0.).xy;}
float haze_distance(vec2 uv){return 1./(.1+.9*haze_maps(uv).x);}
vec4 haze_title(vec2 uv){vec4 c=color_unpremultiply(textureLod(title,((uv-crop.xy)/crop.zw-box.xy)/box.zw,0.));return vec4(color_decode_srgb(c.rgb),1)*c.a;}
vec4 shade(vec2 uv){return haze_picture(p,crop.xy+uv*crop.zw,phases,size);}`;

/**
 * Paints an element's images and text as CSS has laid them out.
 * @param {CanvasRenderingContext2D} pen
 * @param {Node} node
 */
function paint(pen, node) {
  if (node instanceof HTMLImageElement) {
    const { x, y, width, height } = node.getBoundingClientRect();
    pen.shadowColor = 'transparent';
    pen.drawImage(node, x, y, width, height);
  } else if (node instanceof Text && node.parentElement) {
    const style = getComputedStyle(node.parentElement), range = new Range();
    const [, shade = 'transparent', ...lengths] = /^(.+?\)) (\S+)px (\S+)px (\S+)px/.exec(style.textShadow) ?? [];
    const [shadowOffsetX = 0, shadowOffsetY = 0, shadowBlur = 0] = lengths.map((length) => +length * devicePixelRatio);
    const font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    Object.assign(pen, { font, fillStyle: style.color, letterSpacing: style.letterSpacing, shadowColor: shade, shadowOffsetX, shadowOffsetY, shadowBlur });
    // A word at a time, cut where a line breaks within it.
    for (const word of node.data.matchAll(/\S+/g)) {
      for (let start = word.index, end, last = start + word[0].length; start < last; start = end) {
        range.setStart(node, start);
        for (end = last; range.setEnd(node, end), end > start + 1 && range.getBoundingClientRect().height > 1.2 * range.getClientRects()[0]?.height;) end--;
        const text = style.textTransform === 'uppercase' ? `${range}`.toUpperCase() : `${range}`, { x, y } = range.getBoundingClientRect();
        pen.fillText(text, x, y + pen.measureText(text).fontBoundingBoxAscent);
      }
    }
  }
  node.childNodes.forEach((child) => paint(pen, child));
}

/**
 * Makes a photo ripple. The photo and the title stay in the page, and show whenever the effect cannot.
 * @param {HTMLImageElement} photo
 * @param {Partial<HazeParams> & {maps?: string | null, title?: HTMLElement | null}} [options]
 */
export function haze(photo, { maps: mapsUrl, title, ...given } = {}) {
  const params = { ...HAZE_DEFAULTS, ...given }, canvas = document.createElement('canvas'), sheet = document.createElement('canvas');
  const opacity = title?.style.opacity ?? '';
  /** @type {ReturnType<typeof stage> | undefined} */
  let shown;
  /** @type {TexImageSource} */
  let maps = new ImageData(new Uint8ClampedArray(4).fill(255), 1);
  let layout = {}, time = 0, held = false, gone = false, aim = [0, 0], eased = [0, 0];

  /** @param {boolean} on */
  function show(on) {
    canvas.style.opacity = on ? '' : '0';
    if (title) title.style.opacity = on ? '0' : opacity;
  }

  function place() {
    const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = photo;
    Object.assign(canvas.style, { position: 'absolute', pointerEvents: 'none', left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    shown?.wake(true);
  }

  /** @param {boolean} lost */
  function reset(lost) {
    if (lost) {
      shown?.upload(0, photo, { srgb: true });
      shown?.upload(1, maps, { data: true });
      return;
    }
    const frame = canvas.getBoundingClientRect(), style = getComputedStyle(photo), pixels = [canvas.width, canvas.height];
    const scales = [pixels[0] / photo.naturalWidth, pixels[1] / photo.naturalHeight], scale = Math.max(...scales);
    const span = scales.map((own) => (style.objectFit === 'cover' ? own / scale : 1));
    const corner = style.objectPosition.split(' ').map((share, axis) => ((1 - span[axis]) * parseFloat(share)) / 100);
    // The title's own pixels, with a margin for its shadow.
    const rect = title?.getBoundingClientRect() ?? new DOMRect(), density = pixels[0] / frame.width || 1, margin = title ? 48 : 0;
    const box = [rect.x - frame.x - margin, rect.y - frame.y - margin, rect.width + 2 * margin + 1, rect.height + 2 * margin + 1].map((length) => Math.round(length * density));
    [, , sheet.width, sheet.height] = box;
    const pen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext('2d'));
    pen.setTransform(density, 0, 0, density, -frame.x * density - box[0], -frame.y * density - box[1]);
    if (title) paint(pen, title);
    shown?.upload(2, sheet, { premultiply: true });
    layout = { crop: [...corner, ...span], size: pixels.map((side, axis) => side / span[axis]), box: box.map((length, at) => length / pixels[at % 2]), level: -Math.log2(scale) - 0.5 };
    show(true);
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
    return [{ ...values, ...layout, phases, pointer: eased.map((value, axis) => value + params.pointer[axis]), photo: 0, maps: 1, title: 2 }, moving];
  }

  function destroy() {
    gone = true;
    shown?.destroy();
    canvas.remove();
    show(false);
  }

  async function start() {
    await Promise.all([photo, ...(title?.querySelectorAll('img') ?? [])].map((image) => image.decode()));
    if (mapsUrl) maps = await load(mapsUrl);
    await document.fonts.ready;
    if (gone) return false;
    canvas.ariaHidden = 'true';
    photo.after(canvas);
    place();
    const { signal } = shown = stage(canvas, HAZE_GLSL + GLUE, reset, step);
    reset(true);
    shown.draw();
    const follower = new ResizeObserver(place);
    for (const element of [photo, photo.parentElement, title]) if (element) follower.observe(element);
    signal.addEventListener('abort', () => follower.disconnect());
    canvas.addEventListener('webglcontextlost', () => show(false), { signal });
    photo.addEventListener('load', () => [reset(true), place()], { signal });
    addEventListener('pointermove', ({ clientX, clientY }) => {
      const { x, y, width, height } = canvas.getBoundingClientRect();
      aim = [(clientX - x) / width, (clientY - y) / height].map((share) => Math.max(-1, Math.min(1, 2 * share - 1)) || 0);
    }, { signal, passive: true });
    return true;
  }

  return {
    /** Whether the effect started. */
    ready: start().catch((error) => (destroy(), explain(error))),
    /** @param {Partial<HazeParams>} changes */
    set(changes) {
      Object.assign(params, changes);
      shown?.wake();
    },
    /** Holds it at a time, or with none lets it run. @param {number} [seconds] */
    seek(seconds) {
      held = seconds !== undefined;
      time = seconds ?? time;
      shown?.wake();
    },
    destroy,
  };
}

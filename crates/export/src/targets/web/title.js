// A title is painted again in the canvas, but only if that gives just what the browser would draw.
import { contentBox } from './stage.js';
import { overlap } from './stand-in.js';

/**
 * @typedef {[text: string | HTMLImageElement, place: number[], pen?: object, shadows?: string[]]} Stroke
 */

// Styles that change an element with all that is in it, and then those that a canvas does not paint. Each with its plain value.
const GROUP_STYLES = { filter: 'none', opacity: '1', mixBlendMode: 'normal', clipPath: 'none', clip: 'auto', rotate: 'none', scale: 'none', visibility: 'visible' };
const BOX_STYLES = { backgroundImage: 'none', backgroundColor: 'rgba(0, 0, 0, 0)', boxShadow: 'none', backdropFilter: 'none' };
const TEXT_STYLES = { textDecorationLine: 'none', webkitTextStrokeWidth: '0px', borderWidth: '0px', writingMode: 'horizontal-tb' };

/** @type {(element: Element, plain: object) => string | undefined} The first style that is not as in `plain`. */
function unusual(element, plain) {
  const style = /** @type {Record<string, string>} */ (/** @type {unknown} */ (getComputedStyle(element)));
  return Object.entries(plain).find(([name, value]) => (style[name] ?? value) !== value)?.[0];
}

/** @type {(element: Element) => boolean} */
const hasPseudo = (element) => ['::before', '::after'].some((part) => !/^(none|normal)$/.test(getComputedStyle(element, part).content));

/** @type {(element: Element | null, top: Element) => Element[]} The element and its ancestors below `top`. */
const chain = (element, top) => (element && element !== top ? [element, ...chain(element.parentElement, top)] : []);

/** @type {(elements: Element[]) => number} How high the outermost of them lifts the rest. */
const layerOf = (elements) => elements.map((element) => getComputedStyle(element)).reduce((layer, { zIndex, position }) => (zIndex !== 'auto' ? +zIndex + 0.5 : layer || (position === 'static' ? 0 : 0.5)), 0);

/**
 * Why `title` cannot be painted in `canvas`, if it cannot.
 * @param {HTMLElement} title
 * @param {HTMLCanvasElement} canvas
 */
function obstacle(title, canvas) {
  let top = /** @type {Element} */ (canvas);
  while (top.parentElement && !top.contains(title)) top = top.parentElement;
  const [over, under, parts] = [chain(title, top), chain(canvas, top), [title, ...title.querySelectorAll('*')]];
  const range = new Range();
  range.selectNodeContents(title);
  const [box, frame] = [range, canvas].map((part) => part.getBoundingClientRect());
  const style = [...over, ...under].map((element) => unusual(element, GROUP_STYLES)).concat(parts.map((part) => unusual(part, { ...GROUP_STYLES, ...BOX_STYLES, ...TEXT_STYLES }))).find(Boolean);
  /** @type {(element: Element) => unknown} */
  const overlaps = (element) => overlap(element, range) && !parts.includes(element) && element !== canvas
    && (hasPseudo(element) || (!element.contains(canvas) && (unusual(element, BOX_STYLES) || element.matches('img,svg,video,canvas'))));
  const lift = layerOf(over) - layerOf(under) || (canvas.compareDocumentPosition(title) & Node.DOCUMENT_POSITION_FOLLOWING);
  return style ? `of the style ${style}`
    : !top.contains(title) || box.left < frame.left - 1 || box.top < frame.top - 1 || box.right > frame.right + 1 || box.bottom > frame.bottom + 1 ? 'it is not within the photo'
    : parts.some((part) => hasPseudo(part) || part.matches('svg,video,canvas,input,button')) ? 'it is more than text'
    : [...over, ...under, ...parts].some((part) => part.getAnimations().some(({ playState }) => playState === 'running') || !/^(none|matrix\(1, 0, 0, 1,)/.test(getComputedStyle(part).transform)) ? 'it is animated or transformed'
    : lift <= 0 || [top, ...top.querySelectorAll('*')].some(overlaps) ? 'something else overlaps it' : '';
}

/**
 * The images and words in `title`, from the corner of `canvas`'s content. It throws the reason if they would not be faithful.
 * @param {HTMLElement} title
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2D} pen
 */
export function strokesOf(title, canvas, pen) {
  const cause = obstacle(title, canvas), frame = canvas.getBoundingClientRect(), inner = contentBox(canvas), range = new Range();
  if (cause) throw cause;
  /** @type {(part: Element | Range) => number[]} */
  function placeOf(part) {
    const { x, y, width, height } = part.getBoundingClientRect();
    return [x - frame.x - inner.x, y - frame.y - inner.y, width, height].map((length) => Math.round(length * 16) / 16);
  }
  /** @type {(node: Node) => Stroke[]} */
  function within(node) {
    if (node instanceof HTMLImageElement) return node.naturalWidth ? [[node, placeOf(node)]] : [];
    if (!(node instanceof Text && node.parentElement)) return [...node.childNodes].flatMap(within);
    const style = getComputedStyle(node.parentElement), { direction, textTransform } = style, strokes = [];
    const font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const look = { font, direction, fillStyle: style.webkitTextFillColor, letterSpacing: style.letterSpacing.replace('normal', '0px'), textAlign: 'left' };
    // A word at a time, cut where a line breaks within it.
    for (const word of node.data.matchAll(/\S+/g)) {
      for (let start = word.index, end, last = start + word[0].length; start < last; start = end) {
        range.setStart(node, start);
        for (end = last; range.setEnd(node, end), end > start + 1 && range.getBoundingClientRect().height > 1.2 * range.getClientRects()[0]?.height;) end--;
        const text = textTransform === 'uppercase' ? `${range}`.toUpperCase() : textTransform === 'lowercase' ? `${range}`.toLowerCase() : `${range}`, place = placeOf(range);
        if (!place[2]) continue;
        if (textTransform === 'capitalize' || Math.abs(Object.assign(pen, look).measureText(text).width - place[2]) > 2) throw `a canvas spells "${text}" otherwise`;
        strokes.push(/** @type {Stroke} */ ([text, place, look, style.textShadow.match(/\w+\(.*?\)[^,]*/g)?.reverse()]));
      }
    }
    return strokes;
  }
  return within(title);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Stroke[]} strokes
 * @param {number} density
 */
export function paint(pen, strokes, density) {
  // Shadows go under every word. Each is cast by a copy of its word that lies out of sight.
  const AWAY = 1e4;
  for (const isShadow of [true, false]) {
    for (const [text, [x, y, width, height], look, shadows = []] of strokes) {
      for (const shadow of isShadow ? shadows : ['#0000) 0 0 0']) {
        const [color, lengths] = shadow.split(') '), [across, down, blur] = lengths.split(' ').map((length) => parseFloat(length) * density);
        Object.assign(pen, look, { shadowColor: isShadow ? `${color})` : color, shadowOffsetX: across + AWAY * density, shadowOffsetY: down, shadowBlur: blur });
        if (typeof text === 'string') pen.fillText(text, x - +isShadow * AWAY, y + pen.measureText(text).fontBoundingBoxAscent);
        else pen.drawImage(text, x, y, width, height);
      }
    }
  }
}

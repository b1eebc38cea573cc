// A canvas is a replaced element, as an image is. With the image's styles, and in its place among its siblings, it is laid out,
// clipped and stacked just as the image was. So only styles are followed, and never positions.

export const MARK = 'data-emberkit';

/** @type {CSSStyleSheet | undefined} */
let hiding;

/**
 * Hides a photo or a title, or shows it again, and leaves its own styles alone. A title stays there to be read and selected.
 * @param {Element} element
 * @param {'photo' | 'title' | false} as
 */
export function hide(element, as) {
  const sheets = /** @type {Document} */ (element.getRootNode()).adoptedStyleSheets;
  if (!hiding) (hiding = new CSSStyleSheet()).replaceSync(`[${MARK}=photo]{display:none!important}[${MARK}=title]{mask:linear-gradient(#0000,#0000)!important}`);
  if (sheets && !sheets.includes(hiding)) sheets.push(hiding);
  if (as) element.setAttribute(MARK, as);
  else element.removeAttribute(MARK);
}

/**
 * Hides `photo`, and returns the styles that make a canvas take its place.
 * @param {HTMLImageElement} photo
 */
export function stylesOf(photo) {
  const style = getComputedStyle(photo), { naturalWidth: width, naturalHeight: height } = photo;
  hide(photo, false);
  const { display, minWidth, minHeight } = style, transform = photo.computedStyleMap?.().get('transform') ?? style.transform;
  // With no box, its lengths are given as they were written, and not in pixels.
  hide(photo, 'photo');
  const all = [...style].map((name) => `${name}:${style.getPropertyValue(name)};`).join('');
  const ratio = style.aspectRatio.includes('auto') ? `${width}/${height}` : style.aspectRatio;
  return `${all}display:${display};min-width:${minWidth};min-height:${minHeight};transform:${transform};aspect-ratio:${ratio};
    contain:size;contain-intrinsic-size:${width}px ${height}px;object-fit:fill;object-position:0 0`;
}

/**
 * Puts `canvas` in the place of `photo`. It fails if that would move anything.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLImageElement} photo
 */
export function standIn(canvas, photo) {
  const place = (/** @type {Element} */ element) => Object.values(element.getBoundingClientRect().toJSON());
  const before = place(photo), times = photo.getAnimations().map((animation) => animation.currentTime);
  canvas.style.cssText = stylesOf(photo);
  photo.after(canvas);
  canvas.getAnimations().forEach((animation, at) => (animation.currentTime = times[at] ?? 1e9));
  if (place(canvas).some((length, at) => Math.abs(length - before[at]) > 1)) throw new Error('a canvas cannot be laid out as the photo is');
}

/** @type {(part: Element | Range, other: Element | Range) => boolean} */
export function overlap(part, other) {
  const [a, b] = [part, other].map((each) => each.getBoundingClientRect());
  return a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
}

/**
 * WebKit alone draws a WebGL canvas over the plain content that follows it. This lifts that back, until it is cancelled.
 * @param {HTMLCanvasElement} canvas
 */
export function uncover(canvas) {
  const lifts = [];
  for (let at = /** @type {Element | null} */ (canvas); at && /Apple/.test(navigator.vendor) && getComputedStyle(at).position === 'static'; at = at.parentElement) {
    for (let next = at.nextElementSibling; next; next = next.nextElementSibling) {
      if (overlap(next, canvas)) lifts.push(next.animate({ isolation: 'isolate' }, { fill: 'both' }));
    }
  }
  return lifts;
}

/**
 * Where `object-fit` and `object-position` put `photo` in a `box`.
 * @param {HTMLImageElement} photo
 * @param {DOMRect} box
 */
export function placeIn(photo, { width, height }) {
  const { objectFit, objectPosition } = getComputedStyle(photo), natural = [photo.naturalWidth, photo.naturalHeight], room = [width, height];
  const scales = room.map((side, axis) => side / natural[axis]), least = Math.min(...scales);
  const scale = { cover: Math.max(...scales), contain: least, none: 1, 'scale-down': Math.min(least, 1) }[objectFit];
  const size = scale ? natural.map((side) => side * scale) : room;
  const parts = objectPosition.match(/calc\(.*?\)|\S+/g) ?? [];
  const { e: x, f: y } = new DOMMatrix(`translate(${parts.map((part, axis) => part.replace(/[-\d.]+%/g, (share) => `${(parseFloat(share) * (room[axis] - size[axis])) / 100}px`))})`);
  return new DOMRect(x, y, size[0], size[1]);
}

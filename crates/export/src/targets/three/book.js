import { CompressedTexture, DataTexture, FloatType, LinearFilter, LinearMipmapLinearFilter, NoColorSpace, RED_GREEN_RGTC2_Format, RGBAFormat, RGBA_BPTC_Format, RepeatWrapping, SRGBColorSpace, TextureLoader, Vector4 } from 'three';

/**
 * @typedef {'color' | 'motion' | 'lighting' | 'emission'} Slot
 * @typedef {{file: string, blocks: 'bc7' | 'bc5', width: number, height: number, levels: number[]}} Packed
 * @typedef {{columns: number, rows: number, keys: number, loop: number, strength: number, two_way: number, straight: number,
 *   gain: number, seconds: number, aspect: number, width: number, height: number, middle_x: number, middle_y: number,
 *   additive?: number, insets?: number[], table?: number[][], base?: number, lit?: number, six_way?: number, ranges?: number[],
 *   packed?: Partial<Record<Slot, Packed>>} & Partial<Record<Slot, string>>} Book
 * @typedef {import('three').Texture} Texture
 */

const FORMATS = { bc7: RGBA_BPTC_Format, bc5: RED_GREEN_RGTC2_Format };

/** @type {Record<Packed['blocks'], boolean> | undefined} */
let readable;

/** Which blocks this browser's GPU reads. */
function readableBlocks() {
  if (readable) return readable;
  const gl = document.createElement('canvas').getContext('webgl2');
  readable = { bc7: !!gl?.getExtension('EXT_texture_compression_bptc'), bc5: !!gl?.getExtension('EXT_texture_compression_rgtc') };
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return readable;
}

/** @param {URL} address */
async function fetched(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status} ${response.statusText}`);
  return response;
}

/**
 * The levels are the last bytes of the DDS file.
 * @param {Packed} packed
 * @param {URL} address
 */
async function loadPacked({ file, blocks, width, height, levels }, address) {
  const bytes = await (await fetched(new URL(file, address))).arrayBuffer();
  let end = bytes.byteLength - levels.reduce((sum, length) => sum + length);
  const mipmaps = levels.map((length, level) => ({ data: new Uint8Array(bytes, (end += length) - length, length), width: Math.max(width >> level, 1), height: Math.max(height >> level, 1) }));
  return Object.assign(new CompressedTexture(mipmaps, width, height, FORMATS[blocks]), { needsUpdate: true });
}

/**
 * The JSON file that the export wrote, and its sheets: compressed as they were baked, or else as PNG.
 * @param {string | URL} url
 */
export async function loadBook(url) {
  const address = new URL(url, document.baseURI);
  /** @type {Book} */
  const book = await (await fetched(address)).json();
  /** @param {Slot} slot */
  const load = (slot) => {
    const packed = book.packed?.[slot], plain = book[slot];
    if (packed && readableBlocks()[packed.blocks]) return loadPacked(packed, address);
    return plain ? new TextureLoader().loadAsync(new URL(plain, address).href) : undefined;
  };
  const [colors, vectors, lighting, emission] = await Promise.all([load('color'), load('motion'), load('lighting'), load('emission')]);
  if (!colors || !vectors) throw new Error(`${address}: names no sheets; export the flipbook again`);
  return { book, colors, vectors, lighting, emission };
}

/**
 * Sets a sheet up as the kernel reads it.
 * @param {Texture | undefined} sheet
 * @param {boolean} isColor
 * @param {boolean} hasMips
 */
export function asSheet(sheet, isColor, hasMips) {
  const generateMipmaps = hasMips && !(sheet instanceof CompressedTexture), minFilter = hasMips ? LinearMipmapLinearFilter : LinearFilter;
  return sheet ? Object.assign(sheet, { flipY: false, wrapS: RepeatWrapping, wrapT: RepeatWrapping, colorSpace: isColor ? SRGBColorSpace : NoColorSpace, generateMipmaps, minFilter }) : null;
}

/** @param {Book} book */
export function tableOf({ table = [[0, 0, 0, 0]] }) {
  const width = Math.min(table.length, 2);
  return Object.assign(new DataTexture(new Float32Array(table.flat()), width, table.length / width, RGBAFormat, FloatType), { needsUpdate: true });
}

/**
 * The arguments of the kernel's `flipbook_effect`.
 * @param {Book} book
 */
export function rowsOf(book) {
  const { keys, width, height, additive = 0, six_way = 0, lit = 0, base = 0, insets = [0, 0, 0, 0], ranges = [0, 0, 0, 0] } = book;
  const cells = [book.columns, book.rows, keys, keys - 1 + book.loop], playback = [book.strength, book.two_way, book.straight, book.gain];
  const quad = [book.middle_x - width / 2, -book.middle_y - height / 2, width, height];
  return [cells, playback, insets, ranges, quad, [additive, six_way, lit, base]].map((row) => new Vector4(...row));
}

import { Color, CustomBlending, DataTexture, FloatType, LinearFilter, OneFactor, OneMinusSrcAlphaFactor, PlaneGeometry, RGBAFormat, RepeatWrapping, SRGBColorSpace, ShaderMaterial, TextureLoader, Vector2, Vector4 } from 'three';
import { FLIPBOOK_GLSL } from './generated.js';

/**
 * @typedef {{columns: number, rows: number, keys: number, loop: number, strength: number, two_way: number, straight: number,
 *   gain: number, seconds: number, aspect: number, width: number, height: number, middle_x: number, middle_y: number,
 *   additive?: number, insets?: number[], table?: number[][]}} Book
 */

const vertexShader = /* glsl */ `
  #include <common>
  #include <logdepthbuf_pars_vertex>
  uniform float age;
  attribute float particleAge;
  varying vec3 uvAndAge;
  void main() {
    uvAndAge = vec3(uv.x, 1.0 - uv.y, age + particleAge);
    #include <begin_vertex>
    #include <project_vertex>
    #include <logdepthbuf_vertex>
  }`;

const fragmentShader = /* glsl */ `${FLIPBOOK_GLSL}
  #include <logdepthbuf_pars_fragment>
  uniform Flipbook book;
  uniform sampler2D colors, vectors;
  uniform highp sampler2D table;
  uniform float opacity, additive;
  uniform vec3 color;
  varying vec3 uvAndAge;
  vec4 flipbook_motion(vec2 uv) { return textureLod(vectors, uv, 0.0); }
  vec4 flipbook_sheet(uint role, vec2 uv, vec4 steps) { return textureGrad(colors, uv, steps.xy, steps.zw); }
  vec4 flipbook_table(int row) { return texelFetch(table, ivec2(row & 1, row >> 1), 0); }
  void main() {
    #include <logdepthbuf_fragment>
    vec4 light = flipbook_play(book, uvAndAge.z, uvAndAge.xy, vec4(dFdx(uvAndAge.xy), dFdy(uvAndAge.xy))) * vec4(color, 1.0 - additive);
    // The curves below are for straight colour. Light that covers nothing is added as it would look on black.
    float cover = light.a > 0.0 ? color_unpremultiply(light).a : 1.0;
    gl_FragColor = vec4(light.rgb / cover, cover);
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
    gl_FragColor = vec4(gl_FragColor.rgb * cover, light.a) * opacity;
  }`;

/** @param {number[][]} rows */
function tableOf(rows) {
  const width = Math.min(rows.length, 2);
  return Object.assign(new DataTexture(new Float32Array(rows.flat()), width, rows.length / width, RGBAFormat, FloatType), { needsUpdate: true });
}

/** Plays a motion-vector flipbook on any mesh with UVs. */
export class FlipbookMaterial extends ShaderMaterial {
  /**
   * Loads the JSON file that the export wrote, and its sheets.
   * @param {string | URL} url
   */
  static async load(url) {
    const address = new URL(url, document.baseURI), response = await fetch(address);
    if (!response.ok) throw new Error(`${address}: ${response.status} ${response.statusText}`);
    const book = await response.json();
    const [colors, vectors] = await Promise.all([book.color, book.motion].map((name) => new TextureLoader().loadAsync(new URL(name, address).href)));
    return new FlipbookMaterial(book, colors, vectors);
  }

  /**
   * @param {Book} book
   * @param {import('three').Texture} colors
   * @param {import('three').Texture} vectors
   * @param {import('three').Texture} [table] The book's table, if another material has it already.
   */
  constructor(book, colors, vectors, table = tableOf(book.table ?? [[0, 0, 0, 0]])) {
    const sheet = { flipY: false, wrapS: RepeatWrapping, wrapT: RepeatWrapping };
    Object.assign(colors, sheet, { colorSpace: SRGBColorSpace });
    Object.assign(vectors, sheet, { generateMipmaps: false, minFilter: LinearFilter });
    const { keys, strength, two_way, straight, gain, additive = 0, insets = [0, 0, 0, 0] } = book;
    const cells = { grid: new Vector2(book.columns, book.rows), keys, intervals: keys - 1 + book.loop, strength, two_way };
    const played = { cells, straight, gain, additive, insets: new Vector4(...insets) };
    const values = { book: played, colors, vectors, table, age: 0, opacity: 1, additive: 0, color: new Color(1, 1, 1) };
    const uniforms = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));
    super({ uniforms, vertexShader, fragmentShader, transparent: true, depthWrite: false });
    Object.assign(this, { blending: CustomBlending, blendSrc: OneFactor, blendDst: OneMinusSrcAlphaFactor });
    Object.assign(this.defaultAttributeValues, { particleAge: [0] });
    /** Its layout, with its length in `seconds` and a cell's `aspect`. */
    this.book = book;
  }

  /** From 0 to 1 over the effect. A geometry's `particleAge` attribute is added to it. A one-shot stops at 1, and a loop repeats. */
  get age() {
    return this.uniforms.age.value;
  }

  /** @param {number} age */
  set age(age) {
    this.uniforms.age.value = age;
  }

  /** A quad that shows the effect where it lay in a source frame one unit high, however the bake cropped it. */
  quad() {
    const { width, height, middle_x, middle_y } = this.book;
    return new PlaneGeometry(width, height).translate(middle_x, middle_y, 0);
  }

  /** A material with its own age, which shares the sheets. */
  clone() {
    const copy = new FlipbookMaterial(this.book, this.uniforms.colors.value, this.uniforms.vectors.value, this.uniforms.table.value);
    return /** @type {this} */ (copy);
  }
}

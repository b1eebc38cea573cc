import { Color, CustomBlending, LinearFilter, OneFactor, OneMinusSrcAlphaFactor, PlaneGeometry, RepeatWrapping, SRGBColorSpace, ShaderMaterial, TextureLoader, Vector2 } from 'three';
import { FLIPBOOK_GLSL } from './generated.js';

/**
 * @typedef {{columns: number, rows: number, keys: number, loop: number, strength: number, two_way: number, straight: number,
 *   gain: number, seconds: number, aspect: number, width: number, height: number, middle_x: number, middle_y: number}} Book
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
  uniform FlipbookLayout book;
  uniform sampler2D colors, vectors;
  uniform float straight, gain, opacity, additive;
  uniform vec3 color;
  varying vec3 uvAndAge;
  vec4 flipbook_motion(vec2 uv) { return textureLod(vectors, uv, 0.0); }
  void main() {
    #include <logdepthbuf_fragment>
    FlipbookTaps taps = flipbook_taps(book, flipbook_position(book, uvAndAge.z), uvAndAge.xy);
    vec2 x = dFdx(uvAndAge.xy) / book.grid, y = dFdy(uvAndAge.xy) / book.grid;
    vec4 mixed = mix(textureGrad(colors, taps.leaving, x, y), textureGrad(colors, taps.arriving, x, y), taps.t);
    // The curves below are for straight colour.
    gl_FragColor = color_unpremultiply(vec4(mixed.rgb * color * gain * mix(1.0, mixed.a, straight), mixed.a));
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
    gl_FragColor = vec4(gl_FragColor.rgb * gl_FragColor.a, mixed.a * (1.0 - additive)) * opacity;
  }`;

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
   */
  constructor(book, colors, vectors) {
    const sheet = { flipY: false, wrapS: RepeatWrapping, wrapT: RepeatWrapping };
    Object.assign(colors, sheet, { colorSpace: SRGBColorSpace });
    Object.assign(vectors, sheet, { generateMipmaps: false, minFilter: LinearFilter });
    const { keys, strength, two_way, straight, gain } = book;
    const layout = { grid: new Vector2(book.columns, book.rows), keys, intervals: keys - 1 + book.loop, strength, two_way };
    const values = { book: layout, colors, vectors, straight, gain, age: 0, opacity: 1, additive: 0, color: new Color(1, 1, 1) };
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
    const copy = new FlipbookMaterial(this.book, this.uniforms.colors.value, this.uniforms.vectors.value);
    return /** @type {this} */ (copy);
  }
}

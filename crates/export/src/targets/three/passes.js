/** @import { Camera, Texture, WebGLRenderer, WebGLRenderTarget } from 'three' */
/** @import { EdgesParams, HazeParams } from './generated.js' */
import { Color, Matrix4, SRGBColorSpace, Vector2 } from 'three';
import { ShaderPass } from 'three/addons/postprocessing/ShaderPass.js';
import { CHOICES, EDGES_DEFAULTS, EDGES_GLSL, HAZE_DEFAULTS, HAZE_GLSL, WAVE_RATES } from './generated.js';

// The kernels' v runs down, and three's runs up.
const vertexShader = /* glsl */ `
  varying vec2 place;
  void main() {
    place = vec2(uv.x, 1.0 - uv.y);
    gl_Position = vec4(position.xy, 0.0, 1.0);
  }`;

const SHARED = /* glsl */ `
  uniform sampler2D tDiffuse, depths;
  uniform mat4 unproject;
  uniform float hasDepth, depthStart, extent;
  uniform vec2 size;
  varying vec2 place;
  vec4 tap(sampler2D picture, vec2 uv) { return textureLod(picture, vec2(uv.x, 1.0 - uv.y), 0.0); }
  float distanceAt(vec2 uv) {
    vec4 seen = unproject * vec4(0.0, 0.0, mix(depthStart, 1.0, tap(depths, uv).x), 1.0);
    return -seen.z / seen.w;
  }`;

/** @template {object} Params */
class EffectPass extends ShaderPass {
  /**
   * @param {string} fragmentShader
   * @param {Params} params
   */
  constructor(fragmentShader, params) {
    const names = ['p', 'tDiffuse', 'depths', 'unproject', 'hasDepth', 'depthStart', 'extent', 'size', 'phases', 'maps', 'hasMaps', 'normals', 'hasNormals'];
    super({ uniforms: Object.fromEntries(names.map((name) => [name, { value: null }])), vertexShader, fragmentShader });
    /** Any of these can change every frame. */
    this.params = params;
    /** With a `depthTexture` on the composer's target, this turns on the use of depth. @type {Camera | null} */
    this.camera = null;
  }

  /**
   * @param {WebGLRenderer} renderer
   * @param {WebGLRenderTarget} source
   * @param {Record<string, unknown>} own Uniforms besides the shared ones.
   * @param {object} [overrides] Parameters that the kernel takes in another form.
   */
  prepare(renderer, source, own, overrides) {
    /** @param {[string, unknown]} entry */
    const numbered = ([name, value]) => [name, CHOICES[name]?.indexOf(`${value}`) ?? (Array.isArray(value) ? value : Number(value))];
    const projection = this.camera?.projectionMatrix.elements;
    const values = {
      ...own,
      p: { ...Object.fromEntries(Object.entries(this.params).map(numbered)), ...overrides },
      size: new Vector2(source.width, source.height),
      depths: source.depthTexture,
      hasDepth: Number(Boolean(this.camera && source.depthTexture)),
      unproject: this.camera?.projectionMatrixInverse ?? new Matrix4(),
      depthStart: renderer.state.buffers.depth.getReversed() ? 0 : -1,
      extent: projection?.[11] === 0 ? 2 / projection[5] : 0,
    };
    for (const [name, value] of Object.entries(values)) this.uniforms[name].value = value;
  }
}

/** Heat haze, for an EffectComposer. It goes before the OutputPass. @extends {EffectPass<HazeParams>} */
export class HazePass extends EffectPass {
  /** @param {Partial<HazeParams>} [params] */
  constructor(params) {
    super(/* glsl */ `${HAZE_GLSL}${SHARED}
      uniform HazeParams p;
      uniform sampler2D maps;
      uniform float hasMaps;
      uniform vec4 phases;
      vec4 haze_scene(vec2 uv) { return tap(tDiffuse, uv); }
      vec2 haze_maps(vec2 uv) { return mix(vec2(1.0), tap(maps, uv).xy, hasMaps); }
      float haze_distance(vec2 uv) { return hasDepth > 0.0 ? distanceAt(uv) : 1.0 / (0.1 + 0.9 * haze_maps(uv).x); }
      vec4 haze_title(vec2 uv) { return vec4(0.0); }
      void main() { gl_FragColor = haze_picture(p, place, phases, size); }`, { ...HAZE_DEFAULTS, ...params });
    /** In seconds. Set it every frame. */
    this.time = 0;
    /** Depth in red and strength in green, with no colour space. @type {Texture | null} */
    this.maps = null;
  }

  /** @type {ShaderPass['render']} */
  render(renderer, target, source, ...rest) {
    const phases = WAVE_RATES.map((rate) => (rate * this.params.speed * this.time) % (2 * Math.PI));
    this.prepare(renderer, source, { phases, maps: this.maps, hasMaps: Number(Boolean(this.maps)) });
    super.render(renderer, target, source, ...rest);
  }
}

/** Edges, for an EffectComposer. It goes before bloom and the OutputPass. @extends {EffectPass<EdgesParams>} */
export class EdgesPass extends EffectPass {
  /** @param {Partial<EdgesParams>} [params] */
  constructor(params) {
    super(/* glsl */ `${EDGES_GLSL}${SHARED}
      uniform EdgesParams p;
      uniform sampler2D normals;
      uniform float hasNormals;
      vec4 edges_scene(vec2 uv) { return tap(tDiffuse, uv); }
      float edges_distance(vec2 uv) { return hasDepth > 0.0 ? distanceAt(uv) : 1.0; }
      vec3 edges_normal(vec2 uv) { return (tap(normals, uv).xyz * 2.0 - 1.0) * hasNormals; }
      void main() { gl_FragColor = edges_picture(p, place, size, extent); }`, { ...EDGES_DEFAULTS, ...params });
    /** The scene as a MeshNormalMaterial draws it, for creases. @type {Texture | null} */
    this.normals = null;
  }

  /** @type {ShaderPass['render']} */
  render(renderer, target, source, ...rest) {
    const [red, green, blue] = this.params.edge_color;
    const edge_color = new Color().setRGB(red, green, blue, SRGBColorSpace);
    this.prepare(renderer, source, { normals: this.normals, hasNormals: Number(Boolean(this.normals)) }, { edge_color });
    super.render(renderer, target, source, ...rest);
  }
}

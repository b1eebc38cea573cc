import { Color, CustomBlending, OneFactor, OneMinusSrcAlphaFactor, PlaneGeometry, ShaderMaterial, UniformsLib, UniformsUtils } from 'three';
import { asSheet, loadBook, rowsOf, tableOf } from './book.js';
import { ambientOf } from './environment.js';
import { FLIPBOOK_GLSL, FLIPBOOK_LOOK } from './generated.js';

/** @import { Book, Texture } from './book.js' */

const shared = /* glsl */ `${FLIPBOOK_GLSL}
  #include <common>
  uniform vec4 rows[6];
  uniform sampler2D colors, vectors, lighting, glow;
  uniform highp sampler2D table;
  varying vec2 quadUv;
  varying vec3 viewPosition;
  varying vec4 tint;
  flat varying vec3 positionAndGains;
  flat varying vec4 frame;
  #define EFFECT flipbook_effect(rows[0], rows[1], rows[2], HAS_PASSES ? rows[3] : vec4(0.0), rows[4], rows[5] * vec4(1.0, vec2(HAS_PASSES), 1.0))
  vec4 flipbook_motion(vec2 uv) { return textureLod(vectors, uv, 0.0); }
  vec4 flipbook_table(int row) { return texelFetch(table, ivec2(row & 1, row >> 1), 0); }
  vec4 flipbook_sheet(uint role, vec2 uv, vec4 steps) {
    if (role == FLIPBOOK_LIGHTING) return textureGrad(lighting, uv, steps.xy, steps.zw);
    if (role == FLIPBOOK_EMISSION) return textureGrad(glow, uv, steps.xy, steps.zw);
    return textureGrad(colors, uv, steps.xy, steps.zw);
  }`;

const vertexShader = /* glsl */ `${shared}
  #include <logdepthbuf_pars_vertex>
  uniform float age, upright, pivotAtBase;
  attribute float particleAge;
  #ifdef SPRITES
    attribute vec4 placeAndSize, spriteTint;
    attribute float spriteRotation;
  #endif
  void main() {
    FlipbookEffect effect = EFFECT;
    FlipbookMoment moment = flipbook_moment(effect.book, age + particleAge);
    positionAndGains = vec3(moment.position, moment.gains);
    frame = moment.frame;
    quadUv = vec2(uv.x, 1.0 - uv.y);
    #ifdef SPRITES
      quadUv = flipbook_tight(moment, quadUv);
      FlipbookAxes axes = flipbook_billboard(viewMatrix[1].xyz, upright, spriteRotation, 0.0);
      vec2 point = flipbook_point(effect, quadUv, pivotAtBase) * placeAndSize.w * length(modelMatrix[1].xyz);
      vec4 mvPosition = modelViewMatrix * vec4(placeAndSize.xyz, 1.0) + vec4(axes.right * point.x + axes.up * point.y, 0.0);
      gl_Position = projectionMatrix * mvPosition;
      tint = spriteTint;
    #else
      #include <begin_vertex>
      #include <project_vertex>
      tint = vec4(1.0);
    #endif
    viewPosition = mvPosition.xyz;
    #include <logdepthbuf_vertex>
  }`;

const fragmentShader = /* glsl */ `${shared}
  #include <logdepthbuf_pars_fragment>
  #include <lights_pars_begin>
  uniform mat4 projectionMatrix;
  uniform float opacity, additive, emission, softness, nearFade, hasDepth, environmentIntensity, fogDensity, fogNear, fogFar;
  uniform vec3 color, fogColor;
  uniform highp sampler2D depth, environment;

  vec3 lightOn(FlipbookSurface surface, FlipbookAxes axes) {
    vec3 sum = ambientLightColor + textureLod(environment, vec2(0.5), 0.0).rgb * (PI * environmentIntensity);
    #ifdef USE_LIGHT_PROBES
      sum += getLightProbeIrradiance(lightProbe, -axes.away);
    #endif
    IncidentLight one;
    #define ADD sum += one.color * flipbook_response(surface.positive, surface.negative, axes, one.direction)
    #if NUM_DIR_LIGHTS > 0
      for (int at = 0; at < NUM_DIR_LIGHTS; at++) { getDirectionalLightInfo(directionalLights[at], one); ADD; }
    #endif
    #if NUM_POINT_LIGHTS > 0
      for (int at = 0; at < NUM_POINT_LIGHTS; at++) { getPointLightInfo(pointLights[at], viewPosition, one); ADD; }
    #endif
    #if NUM_SPOT_LIGHTS > 0
      for (int at = 0; at < NUM_SPOT_LIGHTS; at++) { getSpotLightInfo(spotLights[at], viewPosition, one); ADD; }
    #endif
    #if NUM_HEMI_LIGHTS > 0
      for (int at = 0; at < NUM_HEMI_LIGHTS; at++) sum += getHemisphereLightIrradiance(hemisphereLights[at], -axes.away);
    #endif
    return sum * RECIPROCAL_PI;
  }

  float distanceBehind() {
    vec4 clip = projectionMatrix * vec4(viewPosition, 1.0);
    float stored = textureLod(depth, 0.5 + 0.5 * clip.xy / clip.w, 0.0).x;
    #if defined(USE_LOGDEPTHBUF) || defined(USE_LOGARITHMIC_DEPTH_BUFFER)
      if (!isOrthographic) return exp2(2.0 * stored / logDepthBufFC) - 1.0;
    #endif
    #if !defined(USE_REVERSEDEPTHBUF) && !defined(USE_REVERSED_DEPTH_BUFFER)
      stored = 2.0 * stored - 1.0;
    #endif
    return (stored * projectionMatrix[3].w - projectionMatrix[3].z) / (stored * projectionMatrix[2].w - projectionMatrix[2].z);
  }

  void main() {
    #include <logdepthbuf_fragment>
    FlipbookEffect effect = EFFECT;
    vec4 steps = vec4(dFdx(quadUv), dFdy(quadUv));
    FlipbookAxes axes = flipbook_plane(dFdx(viewPosition), dFdy(viewPosition), steps, isOrthographic ? vec3(0.0, 0.0, -1.0) : viewPosition);
    FlipbookSurface surface = flipbook_surface_on_quad(effect, FlipbookMoment(positionAndGains.x, positionAndGains.yz, frame), quadUv, steps, emission);
    surface = flipbook_tinted(surface, vec4(color * tint.rgb, 1.0), additive);
    vec4 light = flipbook_lit(surface, effect.lit > 0.0 ? lightOn(surface, axes) : vec3(0.0));
    // The curves below are for straight colour.
    float cover = flipbook_cover(light), away = -viewPosition.z;
    gl_FragColor = vec4(light.rgb / cover, cover);
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
    gl_FragColor = vec4(gl_FragColor.rgb * cover, light.a);
    #if defined(FOG_EXP2)
      gl_FragColor = flipbook_fogged(gl_FragColor, vec4(fogColor, 1.0 - exp(-pow2(fogDensity * away))));
    #elif defined(USE_FOG)
      gl_FragColor = flipbook_fogged(gl_FragColor, vec4(fogColor, smoothstep(fogNear, fogFar, away)));
    #endif
    float near = projectionMatrix[2].w == 0.0 ? 0.0 : nearFade;
    gl_FragColor *= opacity * tint.a * flipbook_fade(axes.height, softness * hasDepth, near, away, distanceBehind());
  }`;

/**
 * Plays a motion-vector flipbook on any mesh with UVs. Its look is in `uniforms`: `color`, `opacity`, `additive`, `emission`,
 * `softness` and `nearFade`, and for sprites `upright` and `pivotAtBase`.
 */
export class FlipbookMaterial extends ShaderMaterial {
  /**
   * Loads the JSON file that the export wrote, and its sheets.
   * @param {string | URL} url
   */
  static async load(url) {
    const { book, colors, vectors, ...passes } = await loadBook(url);
    return new FlipbookMaterial(book, colors, vectors, passes);
  }

  /**
   * @param {Book} book
   * @param {Texture} colors
   * @param {Texture} vectors
   * @param {{lighting?: Texture, emission?: Texture, table?: Texture}} [more] Its passes, and a table that another material has.
   */
  constructor(book, colors, vectors, { lighting, emission, table = tableOf(book) } = {}) {
    const sheets = { colors: asSheet(colors, true, true), vectors: asSheet(vectors, false, false), lighting: asSheet(lighting, !!book.six_way, true), glow: asSheet(emission, true, true) };
    const look = { ...FLIPBOOK_LOOK, color: new Color(1, 1, 1), opacity: 1, additive: 0, emission: 1, upright: 0, pivotAtBase: 1 };
    const own = Object.entries({ ...sheets, ...look, table, rows: rowsOf(book), age: 0, depth: null, hasDepth: 0, environment: null, environmentIntensity: 0 }).map(([name, value]) => [name, { value }]);
    const uniforms = { ...UniformsUtils.merge([UniformsLib.lights, UniformsLib.fog]), ...Object.fromEntries(own) };
    super({ uniforms, vertexShader, fragmentShader, defines: { HAS_PASSES: `${!!(book.lit || emission)}` }, transparent: true, depthWrite: false, lights: true, fog: true });
    Object.assign(this, { blending: CustomBlending, blendSrc: OneFactor, blendDst: OneMinusSrcAlphaFactor });
    Object.assign(this.defaultAttributeValues, { particleAge: [0] });
    /** Its layout, with its length in `seconds` and a cell's `aspect`. */
    this.book = book;
  }

  /**
   * three.js hands a scene's environment only to its own materials.
   * @param {import('three').WebGLRenderer} renderer
   * @param {import('three').Scene} scene
   */
  onBeforeRender(renderer, { environment, environmentIntensity }) {
    const ambient = this.book.lit && environment ? ambientOf(renderer, environment) : null;
    this.uniforms.environment.value = ambient;
    this.uniforms.environmentIntensity.value = ambient ? environmentIntensity : 0;
  }

  /** From 0 to 1 over the effect. A geometry's `particleAge` attribute is added to it. A one-shot stops at 1, and a loop repeats. */
  get age() {
    return this.uniforms.age.value;
  }

  /** @param {number} age */
  set age(age) {
    this.uniforms.age.value = age;
  }

  /** The depth of the solid scene, such as a `SceneDepth`'s texture. With it, the effect fades where it meets a surface. */
  get depth() {
    return this.uniforms.depth.value;
  }

  /** @param {Texture | null} texture */
  set depth(texture) {
    this.uniforms.depth.value = texture;
    this.uniforms.hasDepth.value = texture ? 1 : 0;
  }

  /** A quad that shows the effect where it lay in a source frame one unit high, however the bake cropped it. */
  quad() {
    const { width, height, middle_x, middle_y } = this.book;
    return new PlaneGeometry(width, height).translate(middle_x, middle_y, 0);
  }

  /** A material with its own age and look, which shares the sheets. */
  clone() {
    const { colors, vectors, lighting, glow, table } = this.uniforms;
    const copy = new FlipbookMaterial(this.book, colors.value, vectors.value, { lighting: lighting.value, emission: glow.value, table: table.value });
    copy.depth = this.depth;
    return /** @type {this} */ (copy);
  }
}

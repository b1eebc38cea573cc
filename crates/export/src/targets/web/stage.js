/** @typedef {Record<string, number | boolean | number[]>} Uniforms */

/**
 * Fills `canvas` with the GLSL function `vec4 shade(vec2 uv)`, which gives premultiplied linear light.
 * @param {HTMLCanvasElement} canvas
 * @param {string} glsl
 * @param {(lost: boolean) => void} reset Uploads what depends on the layout or, after a lost context, everything.
 * @param {(seconds: number, calm: boolean) => [Uniforms, boolean]} step Gives the uniforms, and whether more frames are needed.
 */
export function stage(canvas, glsl, reset, step) {
  const gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext('webgl2', { antialias: false, depth: false }));
  if (!gl) throw new Error('this browser has no WebGL2');
  const stop = new AbortController(), { signal } = stop, calm = matchMedia('(prefers-reduced-motion: reduce)');
  /** @type {WebGLProgram} */
  let program;
  let request = 0, last = 0, density = 0, seen = true, stale = true;

  function build() {
    program = gl.createProgram();
    [
      'out vec2 uv;void main(){uv=vec2(gl_VertexID&1,gl_VertexID>>1)*2.;gl_Position=vec4(uv.x*2.-1.,1.-uv.y*2.,0,1);}',
      `${glsl}in vec2 uv;out vec4 result;void main(){vec4 c=color_unpremultiply(shade(uv));result=vec4(color_encode_srgb(min(c.rgb,1.)),1)*c.a;}`,
    ].forEach((source, at) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(at ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
      gl.shaderSource(shader, `#version 300 es\nprecision highp float;precision highp int;precision highp sampler2D;${source}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error('its shader did not compile');
    gl.useProgram(program);
    for (const unit of [0, 1, 2]) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    }
  }

  function draw(now = last) {
    cancelAnimationFrame(request);
    request = 0;
    if (gl.isContextLost()) return;
    if (stale || density !== devicePixelRatio) {
      density = devicePixelRatio;
      canvas.width = Math.max(1, Math.round(canvas.clientWidth * density));
      canvas.height = Math.max(1, Math.round(canvas.clientHeight * density));
      gl.viewport(0, 0, canvas.width, canvas.height);
      reset(false);
      stale = false;
    }
    const [uniforms, moving] = step(last && Math.min((now - last) / 1000, 0.25), calm.matches);
    for (let at = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); at--;) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, at));
      const place = gl.getUniformLocation(program, name), value = [uniforms[name.replace(/.*\./, '')]].flat().map(Number);
      if (type === gl.UNSIGNED_INT) gl.uniform1uiv(place, value);
      else if (type === gl.SAMPLER_2D) gl.uniform1iv(place, value);
      else gl[/** @type {'uniform1fv'} */ (`uniform${value.length}fv`)](place, value);
    }
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    last = moving && seen ? now : 0;
    if (moving) wake();
  }

  /** Asks for a frame. After a change of layout, pass true. */
  function wake(changed = false) {
    stale ||= changed;
    if (seen && !request && !signal.aborted) request = requestAnimationFrame(draw);
  }

  function followDensity() {
    wake(true);
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', followDensity, { once: true, signal });
  }

  build();
  const sizes = new ResizeObserver(() => wake(true));
  const sight = new IntersectionObserver((entries) => {
    seen = entries[entries.length - 1].isIntersecting;
    wake();
  });
  sizes.observe(canvas);
  sight.observe(canvas);
  followDensity();
  calm.addEventListener('change', () => wake(), { signal });
  canvas.addEventListener('webglcontextlost', (event) => event.preventDefault(), { signal });
  canvas.addEventListener('webglcontextrestored', () => {
    build();
    reset(true);
    wake(true);
  }, { signal });

  return {
    wake, draw, signal,
    /**
     * @param {number} unit
     * @param {TexImageSource} source
     * @param {{srgb?: boolean, data?: boolean, premultiply?: boolean, repeat?: boolean}} how
     */
    upload(unit, source, { srgb, data, premultiply, repeat }) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, data ? gl.NONE : gl.BROWSER_DEFAULT_WEBGL);
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, !!premultiply);
      gl.texImage2D(gl.TEXTURE_2D, 0, srgb ? gl.SRGB8_ALPHA8 : gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, source);
      if (srgb) gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, srgb ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
      for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, repeat ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    },
    destroy() {
      stop.abort();
      cancelAnimationFrame(request);
      sizes.disconnect();
      sight.disconnect();
      gl.getExtension('WEBGL_lose_context')?.loseContext();
    },
  };
}

/** @param {string} url */
export async function load(url) {
  const image = new Image();
  image.crossOrigin = 'anonymous';
  image.src = url;
  await image.decode();
  return image;
}

/** @param {Error} error */
export function explain(error) {
  const cause = error.name === 'SecurityError' ? 'WebGL may not read the picture; serve it from this site, or with CORS headers and a crossorigin attribute' : error.message;
  console.warn(`emberkit is not running: ${cause}`);
  return false;
}

/** @typedef {Record<string, number | boolean | number[]>} Uniforms */

/**
 * The box inside an element's padding, from its outer corner, in CSS pixels.
 * @param {Element} element
 */
export function contentBox(element) {
  const style = getComputedStyle(element), [left, top, right, bottom] = [style.paddingLeft, style.paddingTop, style.paddingRight, style.paddingBottom].map(parseFloat);
  return new DOMRect(element.clientLeft + left, element.clientTop + top, element.clientWidth - left - right, element.clientHeight - top - bottom);
}

/**
 * Fills `canvas` with the GLSL function `vec4 shade(vec2 uv)`, which gives premultiplied sRGB. The canvas must have size
 * containment, or its pixels would feed back into its layout.
 * @param {HTMLCanvasElement} canvas
 * @param {string} glsl
 * @param {(lost: boolean) => void} reset Uploads what depends on the layout or, after a lost context, everything.
 * @param {(seconds: number, calm: boolean) => [Uniforms, boolean]} step Gives the uniforms, and whether more frames are needed.
 */
export function stage(canvas, glsl, reset, step) {
  const gl = /** @type {WebGL2RenderingContext} */ (canvas.getContext('webgl2', { antialias: false, depth: false }));
  if (!gl) throw new Error('this browser has no WebGL2');
  const stop = new AbortController(), { signal } = stop, calm = matchMedia('(prefers-reduced-motion: reduce)');
  const largest = Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), 8192);
  /** @type {WebGLProgram} */
  let program;
  let request = 0, last = 0, density = 0, seen = true, stale = true;

  function build() {
    program = gl.createProgram();
    [
      'out vec2 uv;void main(){uv=vec2(gl_VertexID&1,gl_VertexID>>1)*2.;gl_Position=vec4(uv.x*2.-1.,1.-uv.y*2.,0,1);}',
      `${glsl}in vec2 uv;out vec4 result;void main(){result=shade(uv);}`,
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
      const { width, height } = contentBox(canvas), scale = Math.min(density, largest / Math.max(width, height));
      const pixels = [width, height].map((side) => Math.max(1, Math.round(side * scale) || 1));
      if (`${pixels}` !== `${[canvas.width, canvas.height]}`) [canvas.width, canvas.height] = pixels;
      gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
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
  // At once, or the old pixels would be stretched for a frame.
  const sizes = new ResizeObserver(() => ((stale = true), draw()));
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
    wake, draw, signal, largest,
    /**
     * @param {number} unit
     * @param {TexImageSource} source
     * @param {{srgb?: boolean, picture?: boolean, repeat?: boolean}} how A picture is premultiplied, and anything else is a sheet that is taken as it is.
     */
    upload(unit, source, { srgb, picture, repeat }) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, !!picture);
      gl.texImage2D(gl.TEXTURE_2D, 0, srgb ? gl.SRGB8_ALPHA8 : gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, source);
      if (srgb && !picture) gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, srgb && !picture ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
      for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, repeat ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    },
    /** Returns what can bring the canvas's context back. */
    destroy() {
      stop.abort();
      cancelAnimationFrame(request);
      sizes.disconnect();
      sight.disconnect();
      const loss = gl.getExtension('WEBGL_lose_context');
      loss?.loseContext();
      return loss;
    },
  };
}

/** @param {string} url */
export async function load(url) {
  const image = Object.assign(new Image(), { crossOrigin: 'anonymous', src: url });
  await decode(image);
  return image;
}

/**
 * `image`, made smaller if a side is over `largest`.
 * @param {HTMLImageElement} image
 * @param {number} largest
 */
export function fitted(image, largest) {
  const [resizeWidth, resizeHeight] = [image.width, image.height].map((side) => Math.min(side, largest));
  if (Math.max(image.width, image.height) <= largest) return image;
  return createImageBitmap(image, { resizeWidth, resizeHeight, resizeQuality: 'high', premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
}

/** @param {HTMLImageElement} image */
export const decode = (image) => image.decode().catch(() => {
  throw new Error(`${image.src.slice(0, 200)} cannot be loaded`);
});

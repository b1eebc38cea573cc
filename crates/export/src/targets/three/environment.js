import { HalfFloatType, Mesh, MeshPhysicalMaterial, OrthographicCamera, Scene, SphereGeometry, WebGLRenderTarget } from 'three';

/** @import { Texture, WebGLRenderer } from 'three' */

/** @type {WeakMap<Texture, {target: WebGLRenderTarget, version: number}>} */
const measured = new WeakMap();

/**
 * A texture whose middle holds the ambient light of an `environment`: a white ball under it, seen from above.
 * @param {WebGLRenderer} renderer
 * @param {Texture} environment
 */
export function ambientOf(renderer, environment) {
  const { target = new WebGLRenderTarget(2, 2, { type: HalfFloatType }), version } = measured.get(environment) ?? {};
  if (version === environment.version) return target.texture;
  const ball = new Mesh(new SphereGeometry(0.8), new MeshPhysicalMaterial({ specularIntensity: 0 })), before = renderer.getRenderTarget();
  const camera = new OrthographicCamera(-1, 1, 1, -1, -1, 1).rotateX(-Math.PI / 2);
  renderer.setRenderTarget(target);
  renderer.clear();
  renderer.render(Object.assign(new Scene().add(ball), { environment }), camera);
  renderer.setRenderTarget(before);
  for (const part of [ball.geometry, ball.material]) part.dispose();
  measured.set(environment, { target, version: environment.version });
  return target.texture;
}

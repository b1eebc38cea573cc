import { Color, DepthTexture, DynamicDrawUsage, InstancedBufferGeometry, InstancedInterleavedBuffer, InterleavedBufferAttribute, Matrix4, Mesh, PlaneGeometry, Vector2, Vector3, WebGLRenderTarget } from 'three';

/**
 * @import { Camera, Object3D, WebGLRenderer } from 'three'
 * @import { FlipbookMaterial } from './flipbook.js'
 * @typedef {{position: Vector3, size: number, rotation: number, color: Color, opacity: number, speed: number, age: number}} Sprite
 *   `size` is the source frame's height, `rotation` is anticlockwise in radians, and `age` runs from 0 to 1.
 */

/** @type {[string, number][]} */
const ATTRIBUTES = [['placeAndSize', 4], ['spriteTint', 4], ['spriteRotation', 1], ['particleAge', 1]];
const STRIDE = 10;
const toView = new Matrix4();

/** Many billboards of one flipbook, in one draw. */
export class FlipbookSprites extends Mesh {
  /** @type {Sprite[]} */
  sprites = [];
  #numbers;
  #book;

  /**
   * @param {FlipbookMaterial} material It gets the same uniforms, so set the look on that.
   * @param {number} [capacity] The most that can play at once. The oldest makes room.
   */
  constructor(material, capacity = 1024) {
    const { index, attributes } = new PlaneGeometry(), geometry = Object.assign(new InstancedBufferGeometry(), { index, attributes, instanceCount: 0 });
    const own = Object.assign(material.clone(), { uniforms: material.uniforms });
    own.defines.SPRITES = '';
    super(geometry, own);
    this.#book = material.book;
    this.#numbers = new InstancedInterleavedBuffer(new Float32Array(STRIDE * capacity), STRIDE).setUsage(DynamicDrawUsage);
    let offset = 0;
    for (const [name, size] of ATTRIBUTES) geometry.setAttribute(name, new InterleavedBufferAttribute(this.#numbers, size, (offset += size) - size));
    this.frustumCulled = false;
  }

  /**
   * Starts one. A one-shot plays once and is removed. A loop starts anywhere, and runs until it is taken out of `sprites`.
   * @param {Partial<Sprite>} [values]
   * @returns {Sprite} Change it at any time.
   */
  emit(values = {}) {
    const sprite = { size: 1, rotation: 0, opacity: 1, speed: 1, age: this.#book.loop ? Math.random() : 0, ...values, position: new Vector3(), color: new Color(values.color ?? 0xffffff) };
    if (values.position) sprite.position.copy(values.position);
    if (this.sprites.push(sprite) > this.#numbers.count) this.sprites.shift();
    return sprite;
  }

  /**
   * Call it for every frame.
   * @param {number} seconds Since the last call.
   * @param {Camera} [camera] To draw them from back to front.
   */
  update(seconds, camera) {
    const { loop, seconds: length } = this.#book, { array } = this.#numbers;
    for (const sprite of this.sprites) sprite.age += (seconds * sprite.speed) / length - (loop ? Math.floor(sprite.age) : 0);
    let order = (this.sprites = loop ? this.sprites : this.sprites.filter(({ age }) => age <= 1));
    if (camera) {
      for (const object of [this, camera]) object.updateWorldMatrix(true, false);
      const { 2: x, 6: y, 10: z } = toView.copy(camera.matrixWorld).invert().multiply(this.matrixWorld).elements;
      order = [...order].sort(({ position: a }, { position: b }) => x * (a.x - b.x) + y * (a.y - b.y) + z * (a.z - b.z));
    }
    order.forEach(({ position, size, color, opacity, rotation, age }, at) => {
      array.set([position.x, position.y, position.z, size, color.r, color.g, color.b, opacity, rotation, age], at * STRIDE);
    });
    /** @type {InstancedBufferGeometry} */ (this.geometry).instanceCount = order.length;
    this.#numbers.needsUpdate = true;
  }
}

/** The depth of all that writes depth in a scene, for a flipbook material's `depth`. It draws the scene once more. */
export class SceneDepth {
  #target = new WebGLRenderTarget(1, 1, { depthTexture: new DepthTexture(1, 1) });

  get texture() {
    return this.#target.depthTexture;
  }

  /**
   * Call it before the frame is drawn.
   * @param {WebGLRenderer} renderer
   * @param {Object3D} scene
   * @param {Camera} camera
   */
  render(renderer, scene, camera) {
    const { x, y } = renderer.getDrawingBufferSize(new Vector2()), before = renderer.getRenderTarget();
    /** @type {Set<import('three').Material>} */
    const hidden = new Set();
    scene.traverseVisible((object) => {
      if (object instanceof Mesh) for (const material of [object.material].flat()) if (material.visible && !material.depthWrite) hidden.add(material);
    });
    for (const material of hidden) material.visible = false;
    this.#target.setSize(x, y);
    renderer.setRenderTarget(this.#target);
    renderer.clear();
    renderer.render(scene, camera);
    renderer.setRenderTarget(before);
    for (const material of hidden) material.visible = true;
  }

  dispose() {
    this.#target.dispose();
  }
}

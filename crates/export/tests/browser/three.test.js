import assert from 'node:assert/strict';
import { test as once } from 'node:test';
import { open, picture, serve } from './browser.js';
import { BUDGETED, difference, makeBook, makePhoto, makeRig, positionAt, read, run, write } from './inputs.js';
import { AMBIENT, SHOTS, SIZE, makeSixWay, staged } from './stage.js';

const VERSIONS = ['three', 'three-oldest'];
for (const version of VERSIONS) {
  const imports = { three: `/node_modules/${version}/build/three.module.js`, 'three/addons/': `/node_modules/${version}/examples/jsm/`, 'emberkit-three': '/package/index.js' };
  write(`${version}.html`, `<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script type="importmap">${JSON.stringify({ imports })}</script>`);
}
const server = await serve();

/** Runs in the newest three.js, and in the oldest that the package promises. */
const test = (name, body) => VERSIONS.forEach((version) => once(`${name} (${version})`, (t) => body(Object.assign(t, { version }))));

/** Runs `draw(kit, ...values)` in a new page, and returns what it drew. `kit` has three.js, the package, a renderer and a composer. */
async function drawn(t, [width, height], draw, ...values) {
  const page = await open(t, `${server}/${t.version}.html`, { viewport: { width, height } });
  await page.evaluate(async ([source, values]) => {
    const addons = ['loaders/GLTFLoader', 'postprocessing/EffectComposer', 'postprocessing/RenderPass', 'postprocessing/OutputPass'];
    const kit = Object.assign({}, ...(await Promise.all(['three', 'emberkit-three', ...addons.map((name) => `three/addons/${name}.js`)].map((name) => import(name)))));
    const renderer = new kit.WebGLRenderer({ preserveDrawingBuffer: true }), scene = new kit.Scene(), camera = new kit.OrthographicCamera(-0.5, 0.5, 0.5, -0.5, -9, 9);
    renderer.setSize(innerWidth, innerHeight);
    document.body.append(renderer.domElement);
    const composer = new kit.EffectComposer(renderer);
    composer.addPass(new kit.RenderPass(scene, camera));
    await (0, eval)(source)({ ...kit, renderer, scene, camera, composer }, ...values);
    composer.addPass(new kit.OutputPass());
    composer.render();
  }, [`${draw}`, values]);
  return picture(page);
}

test('the flipbook material matches play', async (t) => {
  for (const [flags, age, position] of [['--frames 3', 0.3, 0.6], ['--frames 3', 1.5, 2], ['--frames 3 --two-way --alpha premultiplied --loop', 1.5, 1.5]]) {
    makeBook('book', flags, '煙');
    run('export three book -o package');
    run(`play book -o wanted.png --backdrop black --at ${position}`);
    const found = await drawn(t, [96, 96], async (kit, age) => {
      const material = (await kit.FlipbookMaterial.load('package/assets/煙.json')).clone();
      material.age = age;
      kit.scene.add(new kit.Mesh(new kit.PlaneGeometry(), material));
    }, age);
    const error = difference(found, read('wanted.png'));
    t.diagnostic(`${flags}: mean ${error.toFixed(2)}`);
    assert.ok(error < 0.3, `${flags}: ${error}`);
  }
});

test('a bake to a budget matches play', async (t) => {
  makeBook('budgeted', BUDGETED, 'small');
  run('export three budgeted -o package');
  run(`play budgeted -o wanted.png --backdrop black --at ${positionAt('budgeted', 0.55)}`);
  const found = await drawn(t, [96, 96], async (kit) => {
    const material = await kit.FlipbookMaterial.load('package/assets/small.json');
    material.age = 0.55;
    kit.scene.add(new kit.Mesh(material.quad(), material));
  });
  const error = difference(found, read('wanted.png'));
  t.diagnostic(`mean ${error.toFixed(2)}`);
  assert.ok(error < 0.3, `${error}`);
});

test('sprites are lit, softened and fogged as render does it', async (t) => {
  makeSixWay();
  run('export three lit -o package');
  const show = (shot) => drawn(t, SIZE, async (kit, shot, ambient) => {
    const camera = new kit.PerspectiveCamera(35, innerWidth / innerHeight, 0.1, 50), srgb = (color) => new kit.Color().setRGB(...color, kit.SRGBColorSpace);
    camera.position.set(...shot.camera);
    camera.lookAt(...shot.target);
    kit.composer.passes[0].camera = camera;
    // three.js squares the depth, so this agrees where the sprite is, and the floor has a fog of its own.
    if (shot.fog) kit.scene.fog = new kit.FogExp2('#808890', Math.sqrt(shot.fog / camera.position.length()));
    const lamp = new kit.PointLight(srgb(shot.color), 5 * Math.PI);
    lamp.position.set(...shot.lamp);
    const floor = new kit.Mesh(new kit.PlaneGeometry(6, 6).rotateX(-Math.PI / 2), new kit.ShaderMaterial({
      uniforms: { fog: { value: new kit.Color('#808890') }, density: { value: shot.fog } },
      vertexShader: 'varying vec4 seen; void main() { seen = modelViewMatrix * vec4(position, 1.0); gl_Position = projectionMatrix * seen; }',
      fragmentShader: 'varying vec4 seen; uniform vec3 fog; uniform float density; void main() { gl_FragColor = vec4(fog * (1.0 - exp(-density * length(seen.xyz))), 1.0); }',
    }));
    const material = await kit.FlipbookMaterial.load('package/assets/ball.json'), sprites = new kit.FlipbookSprites(material), depth = new kit.SceneDepth();
    if (!material.uniforms.colors.value.isCompressedTexture) throw new Error('the sheet was unpacked');
    kit.scene.add(lamp, floor, sprites, new kit.DirectionalLight(0xffffff, shot.sun * Math.PI), new kit.AmbientLight(new kit.Color(...ambient), Math.PI));
    material.depth = depth.texture;
    material.uniforms.upright.value = +shot.upright;
    sprites.emit({ position: new kit.Vector3(...shot.place), size: shot.height, rotation: shot.rotation });
    sprites.update(shot.age * material.book.seconds, camera);
    depth.render(kit.renderer, kit.scene, camera);
  }, shot, AMBIENT);
  for (const [at, [name, wanted, limit]] of staged()(0.03).entries()) {
    const error = difference(await show(SHOTS[at]), wanted);
    t.diagnostic(`${name}: mean ${error.toFixed(2)}`);
    assert.ok(error < limit, `${name}: ${error}`);
  }
});

test('an environment lights a sprite as ambient light does', async (t) => {
  makeSixWay();
  run('export three lit -o package');
  const show = (isEnvironment) => drawn(t, [96, 96], async (kit, isEnvironment) => {
    const material = Object.assign(await kit.FlipbookMaterial.load('package/assets/ball.json'), { age: 0.9 }), color = new kit.Color(0.9, 0.5, 0.2);
    if (isEnvironment) kit.scene.environment = new kit.PMREMGenerator(kit.renderer).fromScene(Object.assign(new kit.Scene(), { background: color })).texture;
    kit.scene.add(new kit.Mesh(material.quad(), material), new kit.AmbientLight(color, isEnvironment ? 0 : Math.PI));
  }, isEnvironment);
  const [found, wanted] = [await show(true), await show(false)];
  assert.ok(wanted.data.filter((value, at) => at % 4 === 0 && value > 100).length > 1000 && difference(found, wanted) < 1, `${difference(found, wanted)}`);
});

test('a thousand sprites take one draw, and a one-shot ends, with or without BC7', async (t) => {
  makeBook('budgeted', BUDGETED, 'small');
  run('export three budgeted -o package');
  const show = (hasBlocks) => drawn(t, [96, 96], async (kit, hasBlocks) => {
    const { getExtension } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getExtension = function (name) { return hasBlocks || !name.includes('compression') ? getExtension.call(this, name) : null; };
    const material = await kit.FlipbookMaterial.load('package/assets/small.json'), sprites = new kit.FlipbookSprites(material);
    for (let at = 0; at < 1000; at++) sprites.emit({ position: new kit.Vector3((at % 10) / 10 - 0.5, (at % 7) / 7 - 0.5, at / 1000), size: 0.4, speed: at < 990 ? 3 : 1 });
    kit.scene.add(sprites);
    const found = [0.1, 0.4].flatMap((share) => {
      sprites.update(share * material.book.seconds, kit.camera);
      kit.renderer.render(kit.scene, kit.camera);
      return [kit.renderer.info.render.calls, kit.renderer.info.render.triangles];
    });
    if (`${found}` !== '1,2000,1,20' || !!material.uniforms.colors.value.isCompressedTexture !== hasBlocks) throw new Error(`${found}`);
  }, hasBlocks);
  const [packed, plain] = [await show(true), await show(false)];
  assert.ok(packed.data.filter((value) => value > 50).length > 10_000 && difference(packed, plain) < 1.5, `${difference(packed, plain)}`);
});

test('the quad puts a cropped flipbook where it lay in the source', async (t) => {
  makeBook('whole', '--frames 3 --range 0-4');
  makeBook('cropped', '--frames 3 --range 0-4 --crop');
  run('export three cropped -o package');
  run('play whole -o wanted.png --backdrop black --at 1');
  const show = (isFitted) => drawn(t, [96, 96], async (kit, isFitted) => {
    const material = await kit.FlipbookMaterial.load('package/assets/puff.json');
    material.age = 0.5;
    kit.scene.add(new kit.Mesh(isFitted ? material.quad() : new kit.PlaneGeometry(), material));
  }, isFitted);
  assert.ok(difference(await show(true), read('wanted.png')) < 0.3);
  assert.ok(difference(await show(false), read('wanted.png')) > 10, 'control: a plain quad should not match');
});

test('a skinned mesh and its shadow match pose', async (t) => {
  makeRig();
  run('export three rig.gltf -o package');
  const show = (file, method) => drawn(t, [256, 256], async (kit, file, method) => {
    const { scene: model } = await new kit.GLTFLoader().loadAsync(file), sun = new kit.DirectionalLight(0xffffff, 3);
    const wall = new kit.Mesh(new kit.PlaneGeometry(9, 9).translate(0, 0, -1.5), new kit.MeshLambertMaterial());
    model.traverse((mesh) => {
      mesh.castShadow = true;
      if (method && mesh.isSkinnedMesh) kit.setSkinning(mesh, method);
    });
    kit.renderer.shadowMap.enabled = sun.castShadow = wall.receiveShadow = true;
    sun.position.set(-2, 0.5, 3);
    kit.scene.add(model, wall, sun);
    kit.camera.zoom = 0.3;
    kit.camera.updateProjectionMatrix();
  }, file, method);
  const posed = {};
  for (const method of ['linear', 'dual-quaternion', 'centers']) {
    run(`pose rig.gltf -o ${method}.glb --method ${method}`);
    posed[method] = await show(`${method}.glb`);
    const error = difference(await show('package/assets/rig.glb', method), posed[method]);
    t.diagnostic(`${method}: mean ${error.toFixed(3)}`);
    assert.ok(error < 0.03, `${method}: ${error}`);
  }
  assert.ok(difference(posed.linear, posed.centers) > 0.5 && difference(posed['dual-quaternion'], posed.centers) > 0.2, 'the methods look alike');
});

test('the passes match fx', async (t) => {
  makePhoto();
  run('export three -o package');
  const cases = [
    ['haze --maps maps.png --time 2 --pattern turbulence --amplitude 0.02 --pointer 1,0.5', 'HazePass', { pattern: 'turbulence', amplitude: 0.02, pointer: [1, 0.5] }],
    ['edges --sensitivity 2 --edge-color 1,0.8,0.1 --detector sobel', 'EdgesPass', { sensitivity: 2, edge_color: [1, 0.8, 0.1], detector: 'sobel' }],
  ];
  for (const [command, name, params] of cases) {
    run(`fx ${command} photo.png -o wanted.png`);
    const found = await drawn(t, [320, 200], async (kit, name, params) => {
      const [map, maps] = await Promise.all(['photo.png', 'maps.png'].map((file) => new kit.TextureLoader().loadAsync(file)));
      map.colorSpace = kit.SRGBColorSpace;
      kit.scene.add(new kit.Mesh(new kit.PlaneGeometry(), new kit.MeshBasicMaterial({ map })));
      kit.composer.addPass(Object.assign(new kit[name](params), { time: 2, maps }));
    }, name, params);
    const error = difference(found, read('wanted.png'));
    t.diagnostic(`${name}: mean ${error.toFixed(2)}`);
    assert.ok(error < 1, `${name}: ${error}`);
  }
});

test('edges come from depth when the pass has a camera', async (t) => {
  run('export three -o package');
  const { data } = await drawn(t, [64, 64], (kit) => {
    for (const target of [kit.composer.renderTarget1, kit.composer.renderTarget2]) target.depthTexture = new kit.DepthTexture(64, 64);
    kit.scene.add(new kit.Mesh(new kit.PlaneGeometry(0.5, 0.5), new kit.MeshBasicMaterial({ color: 0 })));
    kit.composer.addPass(Object.assign(new kit.EdgesPass({ lines: 'geometry', threshold: 0 }), { camera: kit.camera }));
  });
  assert.deepEqual([...Array(64).keys()].filter((x) => data[4 * (64 * 32 + x)] > 128), [15, 16, 47, 48]);
});

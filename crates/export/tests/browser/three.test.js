import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, picture, serve } from './browser.js';
import { BUDGETED, difference, makeBook, makePhoto, makeRig, positionAt, read, run, write } from './inputs.js';

const imports = { three: '/node_modules/three/build/three.module.js', 'three/addons/': '/node_modules/three/examples/jsm/', 'emberkit-three': '/package/index.js' };
write('three.html', `<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script type="importmap">${JSON.stringify({ imports })}</script>`);
const server = await serve();

/** Runs `draw(kit, ...values)` in a new page, and returns what it drew. `kit` has three.js, the package, a renderer and a composer. */
async function drawn(t, [width, height], draw, ...values) {
  const page = await open(t, `${server}/three.html`, { viewport: { width, height } });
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

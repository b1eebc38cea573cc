// Draws each export, unedited, in a real Godot, and compares it with emberkit's own picture. scripts/test-godot runs it.
//
//   GODOT=path/to/godot node bench/godot/compare.js [RENDERING_METHOD...]
import fs from 'node:fs';
import { BUDGETED, at, difference, judge, makeBook, makePhoto, makeRig, paint, positionAt, read, run, write } from '../../crates/export/tests/browser/inputs.js';
import { AMBIENT, SHOTS, SIZE, controls, makeSixWay, staged } from '../../crates/export/tests/browser/stage.js';
import { importAll, runScript } from './project.js';

const RENDERERS = process.argv.length > 2 ? process.argv.slice(2) : ['forward_plus', 'mobile', 'gl_compatibility'];
const METHODS = ['dual-quaternion', 'centers'];
makePhoto();
makeRig();
makeSixWay();
makeBook('shot', '--frames 3', '煙 puff');
makeBook('loop', '--frames 3 --two-way --alpha premultiplied --loop', 'loop');
makeBook('budgeted', BUDGETED, 'budgeted');
makeBook('stock', '--budget 9KB --stock', 'stock');
makeBook('whole', '--frames 3', 'whole');
makeBook('added', '--frames 3 --blend additive', 'added');
for (const input of ['shot', 'loop', 'budgeted', 'stock', 'added', 'lit', 'rig.gltf', 'photo.png --maps maps.png']) run(`export godot ${input} -o game`);
run('export godot lit -o game --mobile --name phone');
const promised = JSON.parse(run('flipbook positive --six-way negative -o large --size 1024 --format dds --json')).texture_bytes;
run('export godot large -o game --name large');
run('export godot large -o game --mobile --name large_phone');
for (const method of ['linear', ...METHODS]) run(`pose rig.gltf -o game/${method}.glb --method ${method}`);
// The rig in each kind of material that glTF has, with the script left at its defaults.
paint('cloth.png', 32, 32, (x, y) => [255 - 6 * x, 128 + 90 * Math.sin(y), 230, (x + y) % 16 < 8 ? 255 : 70]);
const cloth = { index: 0 }, woven = { baseColorTexture: cloth, baseColorFactor: [1, 0.6, 0.3, 1], metallicFactor: 0 };
const MATERIALS = {
  glowing: { pbrMetallicRoughness: { metallicRoughnessTexture: cloth }, emissiveTexture: cloth, emissiveFactor: [1, 0.4, 0], occlusionTexture: cloth },
  masked: { pbrMetallicRoughness: woven, alphaMode: 'MASK', doubleSided: true },
  blended: { pbrMetallicRoughness: woven, alphaMode: 'BLEND' },
  unlit: { pbrMetallicRoughness: { baseColorTexture: { ...cloth, extensions: { KHR_texture_transform: { scale: [2, 3] } } } }, extensions: { KHR_materials_unlit: {} } },
};
for (const [name, material] of Object.entries(MATERIALS)) {
  const more = { materials: [material], textures: [{ source: 0 }], images: [{ uri: 'cloth.png' }], extensionsUsed: ['KHR_materials_unlit', 'KHR_texture_transform'] };
  write(`${name}.gltf`, JSON.stringify({ ...JSON.parse(fs.readFileSync(at('rig.gltf'))), ...more }));
  run(`export godot ${name}.gltf -o game`);
  run(`pose ${name}.gltf -o game/dressed/${name}.glb --method centers`);
}
fs.copyFileSync(at('rig.gltf'), at('game/unbaked.gltf'));
fs.copyFileSync(at('photo.png'), at('game/photo.png'));
write('game/stage.json', JSON.stringify({ size: SIZE, ambient: AMBIENT, shots: SHOTS }));
importAll();

function made(command, blendsInSrgb) {
  run(`${command} -o wanted.png`);
  const picture = read('wanted.png');
  if (blendsInSrgb) picture.data = picture.data.map((value, index) => Math.round((value * picture.data[index | 3]) / 255));
  return picture;
}

function check(name, isRight, found) {
  console.log(`${name.padEnd(20)} ${found}${isRight ? '' : ', which is wrong'}`);
  if (!isRight) process.exitCode = 1;
}

const drawn = (name) => read(`game/drawn_${name}.png`);
const shots = staged();
console.log(`controls: a hard edge and a lamp on the wrong side are ${controls().map((error) => error.toFixed(2)).join(' and ')} from render`);

for (const renderer of RENDERERS) {
  const isCompatibility = renderer === 'gl_compatibility';
  const inScene = (command) => (isCompatibility ? made(command, true) : made(`${command} --backdrop black`));
  console.log(`\n${runScript('draw.gd', renderer).match(/^(Godot Engine|Vulkan|OpenGL).*/gm)?.join('\n')}`);
  judge(drawn, [
    ['flipbook_3d', inScene('play shot --at 0.6'), 0.5],
    ['flipbook_3d_loop', inScene('play loop --at 1.5'), 0.5],
    ['flipbook_budgeted', inScene(`play budgeted --at ${positionAt('budgeted', 0.55)}`), 0.5],
    ['flipbook_stock', inScene('play whole --at 0'), 1.5],
    ['flipbook_additive', made('play added --at 0.6 --backdrop black'), 0.5],
    ['flipbook_2d', made('play shot --at 0.6', true), 0.5],
    ['flipbook_2d_ended', made('play shot --at 2', true), 0.5],
    ['flipbook_2d_scene', made(`play budgeted --at ${positionAt('budgeted', 0.55)}`, true), 1],
    // A canvas interpolates sRGB values.
    ['haze', made('fx haze photo.png --maps maps.png --time 1 --amplitude 0.02'), 1.5],
    ['edges', made('fx edges photo.png --sensitivity 2 --edge-color 1,0.8,0.1'), 1],
    ...METHODS.map((method) => [method, drawn(`posed_${method}`), 0.1]),
    ...Object.keys(MATERIALS).map((name) => [`${name}.glb`, drawn(`posed_${name}.glb`), 0.1]),
    ['unbaked', drawn('posed_dual-quaternion'), 0.1],
  ]);
  console.log(`control: linear blending is ${difference(drawn('posed_linear'), drawn('centers')).toFixed(3)} from centers`);

  runScript('stage.gd', renderer);
  // Compatibility blends sRGB values, so soft edges differ.
  const rows = shots(isCompatibility ? 0.3 : 0.03);
  judge(drawn, [...rows, rows[0].with(0, 'left_phone')]);
  const { memory, slow, loop, once, starts, canvas } = JSON.parse(fs.readFileSync(at('game/found.json')));
  for (const [name, bytes] of Object.entries(memory)) check(`memory, ${name}`, Math.abs(bytes / promised - 1) < 0.1, `${(bytes / promised).toFixed(3)} of the bake's`);
  check('slow motion', slow.every((light, frame) => light !== slow[frame - 1]), `${new Set(slow).size} pictures in ${slow.length} frames`);
  check('loop', Math.min(...loop) > 0.5 * Math.max(...loop) && new Set(loop).size > 4, `its faintest frame has ${(Math.min(...loop) / Math.max(...loop)).toFixed(2)} of its brightest`);
  check('loop, starts', new Set(starts).size > 1, `${new Set(starts).size} in ${starts.length}`);
  check('one-shot', once[3] > 0 && once.slice(16).every((light) => light === 0), `${once.filter(Boolean).length} of ${once.length} frames`);
  check('2D lamp', canvas[0] > 1.2 * canvas[1], `the near side has ${(canvas[0] / canvas[1]).toFixed(2)} of the far side's light`);
}

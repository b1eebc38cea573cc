// Draws each export in a real Godot, and compares it with emberkit's own picture. Godot exits 0 on a shader error, so its
// log is judged too. Needs xvfb-run:
//
//   GODOT=path/to/godot node bench/godot/compare.js [RENDERING_METHOD]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { BUDGETED, at, difference, judge, makeBook, makePhoto, makeRig, positionAt, read, run, write } from '../../crates/export/tests/browser/inputs.js';

const RENDERER = process.argv[2] ?? 'forward_plus';
const METHODS = ['dual-quaternion', 'centers'];
makePhoto();
makeRig();
makeBook('shot', '--frames 3', '煙 puff');
makeBook('loop', '--frames 3 --two-way --alpha premultiplied --loop', 'loop');
makeBook('budgeted', BUDGETED, 'budgeted');
makeBook('added', '--frames 3 --blend additive', 'added');
for (const input of ['shot', 'loop', 'budgeted', 'added', 'rig.gltf', 'photo.png --maps maps.png']) run(`export godot ${input} -o game`);
for (const method of ['linear', ...METHODS]) run(`pose rig.gltf -o game/${method}.glb --method ${method}`);
fs.copyFileSync(at('photo.png'), at('game/photo.png'));
fs.copyFileSync(new URL('draw.gd', import.meta.url), at('game/draw.gd'));
write('game/project.godot', 'config_version=5\n[rendering]\nenvironment/defaults/default_clear_color=Color(0, 0, 0, 1)\n');

// Godot's own loader must take our DDS files as they are.
makeBook('stock', '--budget 9KB --stock', 'stock');
for (const sheet of ['budgeted/budgeted_color', 'budgeted/budgeted_motion', 'stock/stock_motion']) fs.copyFileSync(at(`${sheet}.dds`), at(`game/${sheet.split('/')[1]}.dds`));

let log = '';
for (const flags of [['--headless', '--quiet', '--import'], ['--rendering-method', RENDERER, '--audio-driver', 'Dummy', '--fixed-fps', '30', '--script', 'draw.gd']]) {
  const { stdout, stderr, error } = spawnSync('xvfb-run', ['-a', process.env.GODOT ?? 'godot', '--path', at('game'), ...flags], { timeout: 240_000 });
  log += `${stdout}${stderr}${error ?? ''}`;
}
console.log(log.match(/^(Godot Engine|Vulkan|OpenGL).*/gm)?.slice(-2).join('\n'));
if (/SHADER ERROR|SCRIPT ERROR|Failed load/.test(log)) {
  console.log(log);
  process.exit(1);
}

function made(command, blendsInSrgb) {
  run(`${command} -o wanted.png`);
  const picture = read('wanted.png');
  if (blendsInSrgb) picture.data = picture.data.map((value, index) => Math.round((value * picture.data[index | 3]) / 255));
  return picture;
}

const inScene = (command) => (RENDERER === 'gl_compatibility' ? made(command, true) : made(`${command} --backdrop black`));
const drawn = (name) => read(`game/drawn_${name}.png`);
judge(drawn, [
  ['flipbook_3d', inScene('play shot --at 0.6'), 0.5],
  ['flipbook_3d_loop', inScene('play loop --at 1.5'), 0.5],
  ['flipbook_budgeted', inScene(`play budgeted --at ${positionAt('budgeted', 0.55)}`), 0.5],
  ['flipbook_additive', made('play added --at 0.6 --backdrop black'), 0.5],
  ['flipbook_particles', inScene('play shot --at 1'), 1],
  ['flipbook_2d', made('play shot --at 0.6', true), 0.5],
  ['flipbook_2d_ended', made('play shot --at 2', true), 0.5],
  // A canvas interpolates sRGB values.
  ['haze', made('fx haze photo.png --maps maps.png --time 1 --amplitude 0.02'), 1.5],
  ['edges', made('fx edges photo.png --sensitivity 2 --edge-color 1,0.8,0.1'), 1],
  ...METHODS.map((method) => [method, drawn(`posed_${method}`), 0.1]),
]);
console.log(`control: linear blending is ${difference(drawn('posed_linear'), drawn('centers')).toFixed(3)} from centers`);

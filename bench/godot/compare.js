// Draws each export in a real Godot, and compares it with emberkit's own picture. Godot exits 0 on a shader error, so its
// log is judged too. Needs xvfb-run:
//
//   GODOT=path/to/godot node bench/godot/compare.js [RENDERING_METHOD]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { at, difference, judge, makeBook, makePhoto, makeRig, read, run, write } from '../../crates/export/tests/browser/inputs.js';

const METHODS = ['dual-quaternion', 'centers'];
makePhoto();
makeRig();
makeBook('shot', '--frames 3', '煙 puff');
makeBook('loop', '--frames 3 --two-way --alpha premultiplied --loop', 'loop');
for (const input of ['shot', 'loop', 'rig.gltf', 'photo.png --maps maps.png']) run(`export godot ${input} -o game`);
for (const method of ['linear', ...METHODS]) run(`pose rig.gltf -o game/${method}.glb --method ${method}`);
fs.copyFileSync(at('photo.png'), at('game/photo.png'));
fs.copyFileSync(new URL('draw.gd', import.meta.url), at('game/draw.gd'));
write('game/project.godot', 'config_version=5\n[rendering]\nenvironment/defaults/default_clear_color=Color(0, 0, 0, 1)\n');

let log = '';
for (const flags of [['--headless', '--quiet', '--import'], ['--rendering-method', process.argv[2] ?? 'forward_plus', '--audio-driver', 'Dummy', '--fixed-fps', '30', '--script', 'draw.gd']]) {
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

const drawn = (name) => read(`game/drawn_${name}.png`);
judge(drawn, [
  ['flipbook_3d', made('play shot --at 0.6 --backdrop black'), 0.5],
  ['flipbook_3d_loop', made('play loop --at 1.5 --backdrop black'), 0.5],
  ['flipbook_particles', made('play shot --at 1 --backdrop black'), 1],
  ['flipbook_2d', made('play shot --at 0.6', true), 0.5],
  ['flipbook_2d_ended', made('play shot --at 2', true), 0.5],
  // A canvas interpolates sRGB values.
  ['haze', made('fx haze photo.png --maps maps.png --time 1 --amplitude 0.02'), 1.5],
  ['edges', made('fx edges photo.png --sensitivity 2 --edge-color 1,0.8,0.1'), 1],
  ...METHODS.map((method) => [method, drawn(`posed_${method}`), 0.1]),
]);
console.log(`control: linear blending is ${difference(drawn('posed_linear'), drawn('centers')).toFixed(3)} from centers`);

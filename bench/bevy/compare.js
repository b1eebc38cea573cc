// Builds the Bevy export into a small program, and compares what that draws with emberkit's own pictures:
//
//   node bench/bevy/compare.js
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { BUDGETED, ROOT, at, difference, judge, makeBook, makeRig, positionAt, read, run, write } from '../../crates/export/tests/browser/inputs.js';
import { AMBIENT, SHOTS, SIZE, makeSixWay, staged } from '../../crates/export/tests/browser/stage.js';

makeRig();
makeSixWay();
makeBook('shot', '--frames 3', '煙 puff');
makeBook('budgeted', BUDGETED, 'budgeted');
for (const book of ['shot', 'budgeted', 'lit']) run(`export wgsl ${book} -o export`);
for (const method of ['linear', 'dual-quaternion', 'centers']) run(`pose rig.gltf -o export/bevy/assets/${method}.glb --method ${method}`);
run('skin rig.gltf -o export/bevy/assets/baked.glb');
fs.copyFileSync(at('rig.gltf'), at('export/bevy/assets/rig.gltf'));
fs.copyFileSync(new URL('Cargo.toml', import.meta.url), at('export/bevy/Cargo.toml'));
for (const file of ['main.rs', 'stage.rs']) fs.copyFileSync(new URL(file, import.meta.url), at(`export/bevy/src/${file}`));
write('export/bevy/stage.json', JSON.stringify({ size: SIZE, ambient: AMBIENT, shots: SHOTS }));

const { status, stderr } = spawnSync('cargo', ['run', '--quiet', '--target-dir', path.join(ROOT, 'target/bevy')], { cwd: at('export/bevy') });
if (status !== 0 || /ERROR/.test(stderr)) {
  console.log(`${stderr}`);
  process.exit(1);
}

function played(position, book = 'shot') {
  run(`play ${book} --at ${position} --backdrop black -o wanted.png`);
  return read('wanted.png');
}

const drawn = (name) => read(`export/bevy/drawn_${name}.png`);
judge(drawn, [
  ['flipbook', played(0.6), 0.5],
  ['flipbook_ended', played(2), 0.5],
  ['flipbook_budgeted', played(positionAt('budgeted', 0.55), 'budgeted'), 0.5],
  ['flipbook_shadow', drawn('wall'), 0.01],
  ['rig.gltf', drawn('dual-quaternion.glb'), 0.1],
  ['rig.gltf_prepass', drawn('dual-quaternion.glb_prepass'), 0.1],
  ['baked.glb', drawn('centers.glb'), 0.03],
  ['baked.glb_prepass', drawn('centers.glb_prepass'), 0.03],
  ...staged()(0.03),
]);
console.log(`control: linear blending is ${difference(drawn('linear.glb'), drawn('rig.gltf')).toFixed(3)} from dual quaternions, and those ${difference(drawn('rig.gltf'), drawn('baked.glb')).toFixed(3)} from centers`);

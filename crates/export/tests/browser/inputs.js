// Runs the command, and makes its inputs. EMBERKIT names the program; by default it is the debug build.
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { PNG } from 'pngjs';

export const ROOT = path.resolve(new URL('../../../..', import.meta.url).pathname);
const PROGRAM = process.env.EMBERKIT ?? path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/emberkit');

/** CHROMIUM names the browser; by default it is found on the path. */
export const CHROMIUM = process.env.CHROMIUM ?? `${execSync('command -v chromium || command -v chromium-browser || command -v google-chrome || true')}`.trim();
export const CHROMIUM_FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-background-networking'];

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'emberkit-'));
process.on('exit', () => process.env.KEEP || fs.rmSync(folder, { recursive: true }));

export const at = (name) => path.join(folder, name);
export const read = (name) => PNG.sync.read(fs.readFileSync(at(name)));

export function write(name, contents) {
  fs.mkdirSync(path.dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), contents);
}

/** `words` are split at spaces, and `more` are not. */
export const run = (words, ...more) => execFileSync(PROGRAM, [...words.split(' '), ...more], { cwd: folder });

export function paint(name, width, height, pixel) {
  const picture = new PNG({ width, height });
  for (let index = 0; index < width * height; index++) picture.data.set(pixel(index % width, Math.floor(index / width)), 4 * index);
  write(name, PNG.sync.write(picture));
}

/** The mean difference of red, green and blue, out of 255. */
export function difference(a, b) {
  if (a.width !== b.width || a.height !== b.height) throw new Error(`${a.width}x${a.height} against ${b.width}x${b.height}`);
  return a.data.reduce((sum, value, index) => sum + (index % 4 < 3 ? Math.abs(value - b.data[index]) : 0), 0) / (3 * a.width * a.height);
}

/** Prints how far each picture that an engine drew is from the one wanted, and fails the run if that is over its limit. */
export function judge(drawn, rows) {
  for (const [name, wanted, limit] of rows) {
    const error = difference(drawn(name), wanted);
    console.log(`${name.padEnd(20)} mean ${error.toFixed(3)} of 255, ${error < limit ? 'within' : 'OVER'} the limit of ${limit.toFixed(2)}`);
    if (!(error < limit)) process.exitCode = 1;
  }
}

/** photo.png, 320 by 200, and maps.png. */
export function makePhoto() {
  paint('photo.png', 320, 200, (x, y) => [x * 0.7, 128 + 100 * Math.sin(x / 5 + y / 9), ((x >> 4) + (y >> 4)) % 2 ? 60 : 170, 255]);
  paint('maps.png', 160, 100, (x, y) => [y * 2.5, Math.min(255, x * 3), 0, 255]);
}

/** A flipbook of 96 px cells, in which a soft, striped disc crosses from the top left. */
export function makeBook(output, flags, name = 'puff') {
  for (let frame = 0; frame < 9; frame++) {
    paint(`${output}-frames/${name}_${frame}.png`, 96, 96, (x, y) => {
      const [u, v] = [x - 30 - 4 * frame, y - 34 - 3 * frame];
      return [240, 150 + 90 * Math.sin(u / 3), 120 + 5 * v * (Math.abs(v) < 24), 255 * Math.max(0, Math.min(1, (22 - Math.hypot(u, v)) / 6))];
    });
  }
  run(`flipbook ${output}-frames -o ${output} ${flags}`);
}

/** Flags for a flipbook of format 2, whose keys have times and boxes, and are compressed. */
export const BUDGETED = '--budget 9KB --frames 4';

/** The position in keys of the one-shot in `book` at `age`. */
export function positionAt(book, age) {
  const { times, boxes } = JSON.parse(fs.readFileSync(at(`${book}/flipbook.json`)));
  if (!times || !boxes) throw new Error(`${book} has no times or no boxes`);
  const key = Math.min(times.findLastIndex((time) => time <= age), times.length - 2);
  return key + (age - times[key]) / (times[key + 1] - times[key]);
}

/** rig.gltf: a tube along y, whose upper joint is stretched, twisted and bent, under a moved root. */
export function makeRig() {
  const [positions, normals, uvs, weights, indices] = [[], [], [], [], []], [rings, sides] = [41, 24];
  for (let ring = 0; ring < rings; ring++) {
    for (let side = 0; side < sides; side++) {
      const [y, angle] = [ring / 20 - 1, (2 * Math.PI * side) / sides], t = Math.max(0, Math.min(1, 0.5 + y));
      positions.push(0.25 * Math.cos(angle), y, 0.25 * Math.sin(angle));
      normals.push(Math.cos(angle), 0, Math.sin(angle));
      uvs.push(side / sides, ring / rings);
      weights.push(1 - t * t * (3 - 2 * t), t * t * (3 - 2 * t), 0, 0);
      const [a, b] = [side, (side + 1) % sides].map((step) => ring * sides + step);
      if (ring + 1 < rings) indices.push(a, a + sides, b, b, a + sides, b + sides);
    }
  }
  const joints = weights.map((_, index) => Number(index % 4 === 1));
  const lists = [[positions, 'VEC3'], [normals, 'VEC3'], [uvs, 'VEC2'], [weights, 'VEC4'], [joints, 'VEC4', Uint16Array], [indices, 'SCALAR', Uint16Array]];
  const buffers = lists.map(([values, , Type = Float32Array]) => Buffer.from(new Type(values).buffer));
  const accessors = lists.map(([values, type, Type], bufferView) => ({ bufferView, type, count: values.length / (+type[3] || 1), componentType: Type ? 5123 : 5126 }));
  Object.assign(accessors[0], { min: [-0.25, -1, -0.25], max: [0.25, 1, 0.25] });
  const turn = [0.55, 0.65, 0.3, 0.43].map((part, _, all) => part / Math.hypot(...all));
  write('rig.gltf', JSON.stringify({
    asset: { version: '2.0' },
    buffers: buffers.map((bytes) => ({ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString('base64')}` })),
    bufferViews: buffers.map((bytes, buffer) => ({ buffer, byteLength: bytes.length })),
    accessors,
    materials: [{ doubleSided: false, pbrMetallicRoughness: { metallicFactor: 0 } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1, TEXCOORD_0: 2, WEIGHTS_0: 3, JOINTS_0: 4 }, indices: 5, material: 0 }] }],
    skins: [{ joints: [1, 2] }],
    nodes: [{ name: 'tube', mesh: 0, skin: 0 }, { name: 'lower', children: [2], translation: [-0.2, 0.1, 0] }, { name: 'upper', rotation: turn, scale: [1, 1.15, 1] }],
    scenes: [{ nodes: [0, 1] }],
    scene: 0,
  }));
}

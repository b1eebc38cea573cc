// One scene that every engine draws: a six-way effect sunk into a floor, under lamps that move, and in fog.
// The floor and the sky are black, since engines shade those in their own ways.
import { difference, paint, read, run, write } from './inputs.js';

export const SIZE = [192, 144];

const USUAL = { camera: [0, 1.6, 4.5], target: [0, 0.6, 0], place: [0, -0.35, 0], height: 2.4, age: 0.55, rotation: 0, upright: false, fog: 0, sun: 0, lamp: [-2, 1, 0.5], color: [1, 0.3, 0.2] };

/** Colours are sRGB. A lamp has an intensity of 5, and a sun shines from straight above. */
export const SHOTS = Object.entries({
  left: {},
  right: { lamp: [2, 1, 0.5], color: [0.2, 0.5, 1], age: 0.8 },
  behind: { lamp: [0.2, 1.2, -2], color: [1, 1, 1] },
  sun: { sun: 1, age: 0.1 },
  orbit: { camera: [3.2, 3, -2.2], upright: true },
  turned: { rotation: 1.2, place: [0.8, 0.3, 0] },
  fog: { fog: 0.2, age: 0.3 },
  near: { camera: [0, 0.7, 0.7] },
}).map(([name, shot]) => ({ name, ...USUAL, ...shot }));

/** What `render` takes for even light from all around, at the stage's `ambient` of a quarter. */
export const AMBIENT = [0.285, 0.3, 0.34].map((light) => light / 4);

/** Bakes a ball of smoke that swells, with a hot spot that cools, into the folder `lit`. */
export function makeSixWay(flags = '--budget 60KB') {
  for (let frame = 0; frame < 13; frame++) {
    for (const [map, side] of [['positive', 1], ['negative', -1]]) {
      paint(`${map}/ball_${frame}.png`, 128, 128, (x, y) => {
        const radius = 26 + 2 * frame, [u, v] = [(x - 64) / radius, (88 - 2 * frame - y) / radius], far = Math.hypot(u, v);
        const facing = (along) => 255 * Math.max(0, Math.min(1, 0.45 + 0.55 * along * side + 0.08 * Math.sin(9 * u) * Math.sin(7 * v)));
        const opacity = Math.max(0, Math.min(1, 4 * (1 - far))), heat = Math.max(0, 0.4 - 0.05 * frame - 0.6 * far);
        return [facing(u), facing(v), side > 0 ? 255 * Math.min(1, far ** 4) : 170, 255 * (side > 0 ? opacity : heat)];
      });
    }
  }
  run(`flipbook positive --six-way negative -o lit --name ball ${flags}`);
}

const corners = Buffer.from(new Float32Array([-3, 0, -3, -3, 0, 3, 3, 0, -3, 3, 0, -3, -3, 0, 3, 3, 0, 3]).buffer);
write('floor.gltf', JSON.stringify({
  asset: { version: '2.0' },
  buffers: [{ byteLength: corners.length, uri: `data:application/octet-stream;base64,${corners.toString('base64')}` }],
  bufferViews: [{ buffer: 0, byteLength: corners.length }],
  accessors: [{ bufferView: 0, type: 'VEC3', count: 6, componentType: 5126, min: [-3, 0, -3], max: [3, 0, 3] }],
  materials: [{ pbrMetallicRoughness: { baseColorFactor: [0, 0, 0, 1] }, extensions: { KHR_materials_unlit: {} } }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
  nodes: [{ mesh: 0 }],
  scenes: [{ nodes: [0] }],
}));

/** What `render` draws for `shot`. `more` is added to its sprite. */
function rendered({ camera, target, place, height, age, rotation, upright, fog, sun, lamp, color }, more = '') {
  write('stage.toml', `size = "${SIZE.join('x')}"
    background = "#000000"
    floor = "off"
    ambient = 0.25
    fog = ${fog}
    fog_color = "#808890"
    camera = { position = [${camera}], target = [${target}], fov = 35 }
    sun = { elevation = 90, color = "#ffffff", intensity = ${sun} }
    lamp = [{ position = [${lamp}], color = [${color}], intensity = 5 }]
    model = [{ file = "floor.gltf" }]
    [[sprite]]
    flipbook = "lit"
    pivot = "base"
    position = [${place}]
    height = ${height}
    rotation = ${(rotation * 180) / Math.PI}
    upright = ${upright}
    start = ${-age * 0.4}
    ${more}`);
  run('render stage.toml --time 0 -o wanted.png');
  return read('wanted.png');
}

/** Rows for `judge`: each shot may differ from `render` by this `share` of the light that the effect adds, and by rounding. */
export function staged() {
  const shots = SHOTS.map((shot) => [shot.name, rendered(shot)]).map((row, at) => [...row, difference(row[1], rendered(SHOTS[at], 'opacity = 0'))]);
  return (share) => shots.map(([name, picture, light]) => [name, picture, share * light + 0.15]);
}

/** How far wrong pictures are from the first shot: with a hard edge at the floor, and with the lamp on the other side. */
export function controls() {
  const [shot] = SHOTS;
  return [rendered(shot, 'softness = 0'), rendered({ ...shot, lamp: [2, 1, 0.5] })].map((wrong) => difference(wrong, rendered(shot)));
}

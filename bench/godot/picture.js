// Draws the README's picture: the demo's explosion, exported and unedited, in Godot.
//
//   GODOT=path/to/godot node bench/godot/picture.js DEMO_FOLDER picture.png
import fs from 'node:fs';
import path from 'node:path';
import { at, run } from '../../crates/export/tests/browser/inputs.js';
import { importAll, runScript } from './project.js';

const [demo, output] = process.argv.slice(2);
run('export godot -o game --name explosion', path.resolve(demo, 'lit'));
importAll();
runScript('picture.gd', 'forward_plus');
fs.copyFileSync(at('game/drawn_picture.png'), output);

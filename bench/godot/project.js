// Runs scripts in a real Godot, on the project in the folder `game`. GODOT names the program, and xvfb-run must be there.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { at, write } from '../../crates/export/tests/browser/inputs.js';

/** Godot exits 0 on a shader error, so its log is judged. */
function godot(...flags) {
  const { stdout, stderr, error } = spawnSync('xvfb-run', ['-a', process.env.GODOT ?? 'godot', '--path', at('game'), ...flags], { timeout: 300_000, maxBuffer: Infinity });
  const log = `${stdout}${stderr}`;
  if (error || /SHADER ERROR|SCRIPT ERROR|Failed load|Parse Error|Error loading/.test(log)) throw new Error(`${error ?? ''}${log}`);
  return log;
}

export function importAll() {
  write('game/project.godot', 'config_version=5\n[rendering]\nenvironment/defaults/default_clear_color=Color(0, 0, 0, 1)\ntextures/vram_compression/import_etc2_astc=true\n');
  for (const script of ['viewports', 'draw', 'stage', 'picture']) fs.copyFileSync(new URL(`${script}.gd`, import.meta.url), at(`game/${script}.gd`));
  godot('--headless', '--quiet', '--import');
}

/** Returns the log. */
export const runScript = (script, renderer) => godot('--rendering-method', renderer, '--audio-driver', 'Dummy', '--fixed-fps', '30', '--script', script);

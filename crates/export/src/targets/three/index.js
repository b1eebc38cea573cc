export { FlipbookMaterial } from './flipbook.js';
export { EdgesPass, HazePass } from './passes.js';
export { setSkinning } from './skinning.js';
export { FlipbookSprites, SceneDepth } from './sprites.js';

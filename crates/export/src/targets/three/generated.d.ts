// What `emberkit export three` writes as generated.js. Its own types list every parameter.
export interface HazeParams { speed: number; pointer: number[] }
export interface EdgesParams { edge_color: number[] }
export const FLIPBOOK_GLSL: string;
export const FLIPBOOK_LOOK: { softness: number; nearFade: number };
export const SKINNING_GLSL: string;
export const HAZE_GLSL: string;
export const EDGES_GLSL: string;
export const HAZE_DEFAULTS: HazeParams;
export const EDGES_DEFAULTS: EdgesParams;
export const CHOICES: Record<string, string[]>;
export const WAVE_RATES: number[];

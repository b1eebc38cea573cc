// What `emberkit export web` writes in front of these modules. Its own HazeParams lists every parameter.
export interface HazeParams { speed: number; pointer: number[] }
export const HAZE_GLSL: string;
export const FLIPBOOK_GLSL: string;
export const HAZE_DEFAULTS: HazeParams;
export const CHOICES: Record<string, string[]>;
export const WAVE_RATES: number[];
declare global {
  /** What effect.js declares, if the page loads it. */
  const book: import('./emberkit.js').Book;
}

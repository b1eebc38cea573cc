// The types of emberkit.module.js.
import type { HazeParams } from './generated.js';

/** What both effects have. */
export interface Effect<Values> {
  /** Whether it started. If not, the page stays as the browser draws it, and the console says why. */
  ready: Promise<boolean>;
  /** A name or a value that it cannot take is left out, and named in the console. */
  set(changes: Partial<Values>): void;
  destroy(): void;
}

export interface HazeOptions extends Partial<HazeParams> {
  /** The address of a picture with depth in red, and the ripple's strength in green. */
  maps?: string | null;
  /** A heading on the photo, to ripple with it. */
  title?: HTMLElement | null;
}

export interface Haze extends Effect<HazeParams> {
  /** Holds it at a time, or with none lets it run. */
  seek(seconds?: number): void;
}

/** A flipbook, as effect.js and effect.json have it. */
export interface Book {
  color: string; motion: string; lighting?: string;
  columns: number; rows: number; keys: number; loop: number; seconds: number; aspect?: number; poster?: number;
  strength: number; two_way: number; straight: number; gain: number; six_way?: number; additive?: number; insets?: number[]; table?: number[][];
}

export interface PlayerState {
  /** From 0 to 1 over the effect. */
  age: number;
  playing: boolean;
  speed: number;
  /** Without its vectors, it cross-fades. */
  motion: boolean;
  /** Whether it starts again at its end. By default a loop does. */
  repeat: boolean;
}

export type Player = Effect<PlayerState>;

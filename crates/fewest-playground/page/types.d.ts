// What the worker's jobs return. `src/` and the library's `draw/diagram.rs` write it.

export type Point = [number, number];
export type View = [number, number, number, number];
/** Rows of `.`, `#` and labels. */
export type Marks = string[][];
export type Count = "moves" | "runs" | "length";

export interface Sketch {
  start: Marks;
  /** Null if only the text can state it. */
  goal: Marks | null;
  walls: [Point, Point][];
  blocks: boolean;
}

export interface Piece {
  label: string;
  colour: string;
  svg: string;
  /** The middles of the cells that it covers. It is drawn round the first. */
  cells: Point[];
  name: string;
  isGone: boolean;
}

export interface Diagram {
  task: string;
  view: View;
  board: string;
  rings: string;
  goal: { svg: string; view: View; heading: string; isSparse: boolean } | null;
  pieces: Piece[];
  moves: { piece: number; to: Point; name: string }[];
  cost: string;
  count: Count;
  sketch: Sketch | null;
}

export interface Reading {
  title: string | null;
  /** Null unless it is a rule's name. */
  rule: string | null;
  count: Count;
  diagram: Diagram | null;
  undrawn: string | null;
}

export interface Summary {
  status: "optimal" | "feasible" | "impossible" | "unknown";
  cost: string | null;
  bound: string | null;
}

export interface Reply<T> {
  value?: T;
  error?: { message: string; place: Point | null };
}

export interface Solution {
  summary: Summary;
  headline: string;
  stopped: string | null;
  json: string;
  html: Reply<string>;
  svg: Reply<string>;
}

export interface Progress {
  cost?: number;
  bound: number;
  positions?: number;
}

export interface Card {
  name: string;
  task: string;
  text: string;
  diagram: Diagram;
}

/** Each job, with what it takes and what it gives. */
export interface Jobs {
  gallery: [object, { style: string; cards: Card[] }];
  read: [{ text: string }, Reading];
  write: [{ text: string; change: Change }, string];
  open: [{ name: string; files: [string, number][]; agents: number | null }, { text: string; hasMore: boolean }];
  solve: [{ text: string }, Solution];
  check: [{ text: string; answer: string }, { ruling: "verified" | "not checked" | "false"; text: string }];
  play: [{ text: string; moves: number[] }, { diagram: Diagram; isSolved: boolean }];
  hint: [{ text: string; moves: number[] }, { summary: Summary; moves: number[] }];
  generate: [{ text: string; unique: boolean; seed: number }, { text: string; cost: string } | null];
}

export type Change = { sketch: Sketch } | { title: string } | { moves: string } | { count: string };

declare global {
  /** In the worker, and with `unpack` in the host. */
  const wasm_bindgen: {
    (options: { module_or_path: ArrayBuffer }): Promise<unknown>;
    unpack(packed: Uint8Array): Uint8Array<ArrayBuffer>;
    initSync(options: { module: WebAssembly.Module }): void;
    run(job: string, attachment: Uint8Array): string;
  };
}

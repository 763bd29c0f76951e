// What the worker's jobs return. `src/` and the library's `draw/diagram.rs` write it. Then what the shelf stores.

export type Point = [number, number];
export type View = [number, number, number, number];
/** Rows of `.`, `#` and labels. */
export type Marks = string[][];
export type Count = "moves" | "runs" | "length" | "pushes";
export type Role = "pusher" | "crate" | "peg";

export interface Sketch {
  start: Marks;
  /** Null if only the text can state it. */
  goal: Marks | null;
  walls: [Point, Point][];
  blocks: boolean;
  /** Of a hexagonal board: the first row that begins half a cell late. */
  indented?: number | null;
  /** The first label that has each role. */
  roles?: Partial<Record<Role, string | null>>;
  /** The labels that a tool has just brought in, and whose rules the text still lacks. */
  newRoles?: Record<string, Role>;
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

/** Its lists have the middles of cells. */
export interface Move {
  piece: number;
  to: Point;
  name: string;
  via: Point[];
  pushes: Point[];
  captures: Point[];
}

export interface DeadEnd {
  reason: string;
  /** Those of the pieces that the reason is about, as `[x, y]`. */
  cells: Point[];
}

export interface Diagram {
  task: string;
  view: View;
  board: string;
  rings: string;
  goal: { svg: string; view: View; heading: string; isSparse: boolean } | null;
  pieces: Piece[];
  moves: Move[];
  cost: string;
  count: Count;
  isHex: boolean;
  hasPushes: boolean;
  hasCaptures: boolean;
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

export interface Opened {
  text: string;
  hasMore: boolean;
}

/** Each job, with what it takes and what it gives. */
export interface Jobs {
  gallery: [object, { style: string; cards: Card[] }];
  read: [{ text: string }, Reading];
  write: [{ text: string; change: Change }, string];
  open: [{ name: string; files: [string, number][]; agents: number | null; level?: number }, Opened | { levels: number }];
  solve: [{ text: string }, Solution];
  check: [{ text: string; answer: string }, { ruling: "verified" | "not checked" | "false"; text: string }];
  compare: [{ text: string; other: string }, boolean];
  play: [{ text: string; moves: string[] }, { diagram: Diagram; offered: string[]; isSolved: boolean; canGoOn: boolean }];
  hint: [{ text: string; moves: string[] }, { summary: Summary; first: number | null; moves: string[] }];
  deadend: [{ text: string; moves: string[] }, DeadEnd | null];
  walk: [{ text: string; moves: string[]; from: Point; to: Point }, string[]];
  name: [{ text: string; indices: number[] }, string[]];
  generate: [{ text: string; unique: boolean; seed: number }, { text: string; cost: string } | null];
}

export type Change = { sketch: Sketch } | { title: string } | { moves: string } | { count: string };

// The shelf's records. Every later release must open them, so a field may be added and none may change its meaning.

interface Stored<Kind> {
  kind: Kind;
  puzzle: string;
  /** The puzzle's id in its own record, and the version's in the others. */
  id: string;
  /** Milliseconds since 1970, or below zero if the date is unknown. Of two records with one key, the later counts. */
  changed: number;
}

export interface PuzzleRecord extends Stored<"puzzle"> {
  /** The versions along which Undo and Redo go. The puzzle may have others. */
  line: string[];
  index: number;
  /** Changes that are still to be made to the current version. */
  unwritten: Change[];
  isDeleted?: true;
}

export type Cause =
  | "new" | "example" | "file" | "link" | "typing" | "drawing" | "title" | "setting" | "start" | "rival" | "rescue" | "legacy";

/** What a list needs of a version. Its text may be large, and has a record of its own. */
export interface VersionRecord extends Stored<"version"> {
  made: number;
  cause: Cause;
  title: string | null;
  /** The text's length. */
  size: number;
}

export interface TextRecord extends Stored<"text"> {
  text: string;
  /** What was drawn, if the text came from that. It need not be a valid puzzle. */
  sketch: Sketch | null;
}

export interface Game {
  /**
   * A move is named by its two cells, in JSON: `[[0,1],[1,1]]`. A third item has its `via`, `pushes` and `captures`
   * if it has any, and `goesOn` if it is a part of the move before it.
   */
  steps: (string[] | "restart")[];
  /** How many steps are taken. The rest were undone. */
  at: number;
}

export interface GameRecord extends Stored<"game">, Game {
  /** The tab that wrote it, and the `changed` of the last game of another tab that this one goes on from. */
  writer: string;
  base: number;
}

export interface Records {
  puzzle: PuzzleRecord;
  version: VersionRecord;
  text: TextRecord;
  game: GameRecord;
}

export type AnyRecord = Records[keyof Records];

/** A puzzle's records, by id, with the text of its current version alone. */
export interface Contents {
  puzzle: PuzzleRecord;
  versions: Map<string, VersionRecord>;
  games: Map<string, GameRecord>;
  body: TextRecord;
}

declare global {
  /** In the worker. */
  const wasm_bindgen: {
    initSync(options: { module: WebAssembly.Module }): void;
    run(job: string, attachment: Uint8Array): string;
  };
}

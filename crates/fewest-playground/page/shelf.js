// The shelf: the user's puzzles, each with its versions and their games. `types.d.ts` describes the records.

import { ask } from "page/engine.js";
import { load, save } from "page/store.js";

/** @import { Cause, Contents, GameRecord, PuzzleRecord, Sketch, TextRecord, VersionRecord } from "./types" */

export const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => (byte % 36).toString(36)).join("");

let lastStamp = 0;

/** The time, but later than the record that is replaced, in case the clock was set back. @param {{ changed: number }} [replaced] */
export function stamp(replaced) {
  lastStamp = Math.max(Date.now(), lastStamp + 1, (replaced?.changed ?? 0) + 1);
  return lastStamp;
}

/** The id of the version that a puzzle is at. @param {PuzzleRecord} puzzle */
export const headOf = (puzzle) => puzzle.line[puzzle.index];

/** @param {string | null | undefined} title */
export const nameFor = (title) => title?.trim() || "Untitled puzzle";

/**
 * @param {string} puzzle @param {string} text
 * @param {{ cause: Cause, title?: string | null, sketch?: Sketch | null, id?: string, changed?: number }} details
 * @returns {[VersionRecord, TextRecord]}
 */
export function versionRecords(puzzle, text, { cause, title = null, sketch = null, id = newId(), changed = stamp() }) {
  return [
    { kind: "version", puzzle, id, changed, made: changed, cause, title, size: text.length },
    { kind: "text", puzzle, id, changed, text, sketch },
  ];
}

/** A puzzle of one version, which is not saved yet. @param {string} text @param {Cause} cause @returns {Contents} */
export function begin(text, cause) {
  const id = newId();
  const [version, body] = versionRecords(id, text, { cause });
  return {
    puzzle: { kind: "puzzle", puzzle: id, id, changed: version.changed, line: [version.id], index: 0, unwritten: [] },
    versions: new Map([[version.id, version]]),
    games: new Map(),
    body,
  };
}

let hasAskedToPersist = false;

/** Saves a puzzle of one version. @param {Contents} contents */
export function put({ puzzle, versions, games, body }) {
  save(...versions.values(), body, ...games.values(), puzzle);
  // Without this, a browser that runs short of room may clear the storage by itself.
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

/** @param {string} puzzle @param {string} version @returns {Promise<TextRecord | undefined>} */
export const textOf = async (puzzle, version) => (await load("text", puzzle, version))[0];

/** @template {{ id: string }} T @param {T[]} records */
const indexed = (records) => new Map(records.map((record) => [record.id, record]));

/** Null if the puzzle is not on the shelf. @param {string} id @returns {Promise<Contents | null>} */
export async function contentsOf(id) {
  const [puzzle] = await load("puzzle", id, id);
  if (!puzzle || puzzle.isDeleted) return null;
  const [versions, games, body] = await Promise.all([load("version", id), load("game", id), textOf(id, headOf(puzzle))]);
  return body ? { puzzle, versions: indexed(versions), games: indexed(games), body } : null;
}

/** Each puzzle with the version that it is at, and when it was last changed or played. The latest comes first. */
export async function list() {
  const puzzles = (await load("puzzle")).filter((puzzle) => !puzzle.isDeleted);
  const entries = await Promise.all(puzzles.map(async (puzzle) => {
    const [[version], games] = await Promise.all([load("version", puzzle.id, headOf(puzzle)), load("game", puzzle.id)]);
    const used = games.reduce((latest, game) => Math.max(latest, game.changed), puzzle.changed);
    return version ? [{ puzzle, version, games: indexed(games), used }] : [];
  }));
  return entries.flat().sort((one, other) => other.used - one.used);
}

/** The id of the latest puzzle that has this very text. @param {string} text */
export async function find(text) {
  for (const { puzzle, version } of await list()) {
    if (version.size === text.length && (await textOf(puzzle.id, version.id))?.text === text) return puzzle.id;
  }
  return null;
}

/** Puts a text on the shelf, unless it is there. @param {string} text @param {Cause} cause @returns {Promise<string>} Its id. */
export async function add(text, cause) {
  const twin = await find(text);
  if (twin) return twin;
  const contents = begin(text, cause);
  put(contents);
  return contents.puzzle.id;
}

/** @param {string} id */
export const isDeleted = async (id) => (await load("puzzle", id, id))[0]?.isDeleted === true;

/** A mark stays in the puzzle's place, so that no other tab brings it back. @param {string} id */
export function remove(id) {
  save({ kind: "puzzle", puzzle: id, id, changed: stamp(), line: [], index: 0, unwritten: [], isDeleted: true });
}

/**
 * The game of the version that a puzzle is at. A game goes on through changes that leave the puzzle as it was, such as
 * a new title or comment.
 * @param {PuzzleRecord} puzzle @param {Map<string, GameRecord>} games @param {string} text
 */
export async function gameOf(puzzle, games, text) {
  const played = puzzle.line.slice(0, puzzle.index + 1).findLast((id) => games.has(id));
  if (played === undefined) return null;
  const game = games.get(played) ?? null;
  if (played === headOf(puzzle)) return game;
  const other = (await textOf(puzzle.id, played))?.text ?? "";
  return (await ask("compare", { text, other }).catch(() => false)) ? game : null;
}

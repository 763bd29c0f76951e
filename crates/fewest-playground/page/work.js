// The puzzle in hand: the version on show, what the library makes of it, and every change to it.

import { ask, Refusal } from "page/engine.js";
import { NO_GAME } from "page/game.js";
import { begin, contentsOf, gameOf, isDeleted, newId, put, stamp, textOf, versionRecords } from "page/shelf.js";
import { save, storage, trouble } from "page/store.js";

/** @import { AnyRecord, Cause, Change, Contents, Game, GameRecord, Reading, Sketch } from "./types" */

/** Tells this tab's games from those of other tabs. */
const WRITER = newId();

export const work = {
  /** @type {Contents | null} */
  contents: null,
  /** The name in the address of a puzzle that goes on the shelf with its first change or move. @type {string | null} */
  draft: null,
  /** Grows whenever the version on show, or its game, becomes another. */
  epoch: 0,
  /** What the library made of `readText`: one of the two. @type {Reading | null} */
  reading: null,
  /** @type {Refusal | null} */
  refusal: null,
  /** @type {string | null} */
  readText: null,
};

/**
 * Has these events:
 * - `taken` when another puzzle, or none, is in hand;
 * - `text` as soon as the text is another, and `change` when it has been read;
 * - `shelved` when a draft goes on the shelf, and `deleted` when the puzzle has left it and is a draft;
 * - `overtaken` when another tab's change was not made on top of the version that was on show.
 */
export const changes = new EventTarget();

/** Changes that the library has yet to write into the text. @type {{ change: Change, streak?: object }[]} */
let unwritten = [];
/** The version that was last made here. Another change of its streak amends it. @type {{ id?: string, streak?: object }} */
let latest = {};
let saves = 0;

/** @param {string} name */
const emit = (name) => changes.dispatchEvent(new Event(name));

/** @returns {{ text: string, sketch: Sketch | null }} */
export const current = () => work.contents?.body ?? { text: "", sketch: null };

/** The drawing of the current version, if it has one. */
export const sketch = () => work.reading?.diagram?.sketch ?? current().sketch;

/** The title as it was last typed or read. */
export function title() {
  const typed = unwritten.flatMap(({ change }) => ("title" in change ? [change.title] : []));
  return typed.at(-1) ?? work.contents?.versions.get(work.contents.body.id)?.title ?? null;
}

/** @type {Promise<unknown>} */
let turns = Promise.resolve();

/** Does something when all that was asked for before it is done. @template T @param {() => T | Promise<T>} act */
export function inTurn(act) {
  const done = turns.then(act);
  turns = done.catch(() => {});
  return done;
}

/** The text, with all the changes that were asked for so far. */
export const settledText = () => inTurn(() => current().text);

/** Puts a draft on the shelf. */
export function shelve() {
  if (!work.contents || work.draft === null) return;
  put(work.contents);
  work.draft = null;
  emit("shelved");
}

/** @param {AnyRecord[]} records */
function keep(...records) {
  saves++;
  save(...records);
}

/** Saves where the puzzle stands, in one go with the records that this needs. @param {Contents} contents @param {AnyRecord[]} records */
function keepPuzzle(contents, ...records) {
  contents.puzzle = { ...contents.puzzle, changed: stamp(contents.puzzle), unwritten: unwritten.map(({ change }) => change) };
  keep(...records, contents.puzzle);
}

async function read() {
  const { text } = current();
  const outcome = text === work.readText ? { reading: work.reading, refusal: work.refusal } : await ask("read", { text }).then(
    (reading) => ({ reading, refusal: null }),
    (error) => ({ reading: null, refusal: error instanceof Refusal ? error : new Refusal(String(error)) }),
  );
  const { contents } = work;
  if (text !== contents?.body.text) return;
  Object.assign(work, outcome, { readText: text });
  const version = contents.versions.get(contents.body.id);
  if (version && outcome.reading && outcome.reading.title !== version.title) {
    const titled = { ...version, title: outcome.reading.title, changed: stamp(version) };
    contents.versions.set(version.id, titled);
    if (work.draft === null) keep(titled);
  }
  emit("change");
}

function turnToText() {
  work.epoch++;
  emit("text");
  return read();
}

/** Takes a puzzle in hand, or none. Call it in turn. @param {Contents | null} contents @param {string | null} draft */
export async function take(contents, draft = null) {
  Object.assign(work, { contents, draft, reading: null, refusal: null, readText: null });
  unwritten = contents?.puzzle.unwritten.map((change) => ({ change })) ?? [];
  emit("taken");
  if (contents) await turnToText();
}

/**
 * Makes a text the current version. The one before stays, unless both are of one `streak` and it has no game.
 * @param {string} text @param {{ cause: Cause, sketch?: Sketch | null, streak?: object, title?: string | null }} details
 */
export async function commit(text, { streak, ...details }) {
  const { contents } = work;
  if (!contents || text === contents.body.text) return;
  shelve();
  const { puzzle, body, versions, games } = contents;
  const amends = streak !== undefined && streak === latest.streak && body.id === latest.id && !games.has(body.id);
  const id = amends ? body.id : newId();
  const [version, next] = versionRecords(puzzle.id, text, { title: title(), ...details, id, changed: stamp(versions.get(body.id)) });
  const line = [...puzzle.line.slice(0, amends ? puzzle.index : puzzle.index + 1), id];
  versions.set(id, version);
  contents.body = next;
  contents.puzzle = { ...puzzle, line, index: line.length - 1 };
  latest = { id, streak };
  keepPuzzle(contents, version, next);
  await turnToText();
}

/** Has the library write each change that waits. Call it in turn. */
export async function writeChanges() {
  const { contents } = work;
  while (contents && unwritten.length > 0) {
    const [{ change, streak }, { text }] = [unwritten[0], current()];
    const drawn = "sketch" in change ? change.sketch : sketch();
    const written = await ask("write", { text, change }).catch((error) => {
      unwritten = [];
      keepPuzzle(contents);
      throw error;
    });
    // What the user typed meanwhile must not be written over.
    if (text !== current().text) continue;
    unwritten.shift();
    if (written === text) keepPuzzle(contents);
    if ("title" in change) await commit(written, { cause: "title", sketch: drawn, streak, title: change.title });
    else await commit(written, { cause: "sketch" in change ? "drawing" : "setting", sketch: drawn });
  }
}

/** Stores a change at once, so that a reload cannot come before it. @param {Change} change @param {object} [streak] */
function owe(change, streak) {
  if (!work.contents) return;
  shelve();
  // The first change may be with the library already.
  const replacesLast = streak !== undefined && unwritten.length > 1 && unwritten.at(-1)?.streak === streak;
  if (replacesLast) unwritten.pop();
  unwritten.push({ change, streak });
  keepPuzzle(work.contents);
}

/** Changes one key of the text. @param {Change} change @param {object} [streak] */
export function set(change, streak) {
  owe(change, streak);
  return inTurn(writeChanges);
}

/** Changes the drawing. `make` is called when the changes before it have been read, so none is lost. @param {() => Sketch | null} make */
export function redraw(make) {
  return inTurn(async () => {
    if (work.readText !== current().text) await read();
    const drawn = make();
    if (drawn) owe({ sketch: drawn });
    await writeChanges();
  });
}

/** Shows a version. One that Undo and Redo do not reach comes after the current one. @param {string | undefined} id */
async function turnTo(id) {
  const { contents } = work;
  if (!contents || id === undefined || id === contents.body.id) return;
  const body = await textOf(contents.puzzle.id, id);
  if (!body) throw new Refusal("the browser cannot give back that version");
  const { line, index } = contents.puzzle;
  const reached = line.includes(id) ? line : [...line.slice(0, index + 1), id];
  contents.puzzle = { ...contents.puzzle, line: reached, index: reached.indexOf(id) };
  contents.body = body;
  latest = {};
  keepPuzzle(contents);
  await turnToText();
}

/** @param {string} id */
export const revisit = (id) => inTurn(() => turnTo(id));

/** Undoes, with -1, or redoes. @param {number} by */
export const travel = (by) => inTurn(() => turnTo(work.contents?.puzzle.line[work.contents.puzzle.index + by]));

/** @returns {Promise<Game>} */
export async function gameInHand() {
  const { contents } = work;
  return (contents && (await gameOf(contents.puzzle, contents.games, contents.body.text))) ?? NO_GAME;
}

/** Makes this the game of the current version. @param {Game} game */
export function keepGame({ steps, at }) {
  const { contents } = work;
  if (!contents) return;
  shelve();
  const { puzzle, id } = contents.body;
  const before = contents.games.get(id);
  const base = before?.writer === WRITER ? before.base : before?.changed ?? 0;
  /** @type {GameRecord} */
  const game = { kind: "game", puzzle, id, changed: stamp(before), steps, at, writer: WRITER, base };
  contents.games.set(id, game);
  work.epoch++;
  keep(game);
}

/** What is on show of a deleted puzzle stays in this tab, as a draft. @param {Contents} contents */
function rescue({ puzzle, body, versions, games }) {
  const draft = begin(body.text, "rescue");
  const { id } = draft.body;
  const [version, game] = [draft.versions.get(id), games.get(body.id)];
  draft.body.sketch = body.sketch;
  if (version) version.title = versions.get(body.id)?.title ?? null;
  if (game) draft.games.set(id, { ...game, puzzle: draft.puzzle.id, id });
  Object.assign(work, { contents: draft, draft: puzzle.id });
  emit("deleted");
  emit("change");
}

/** What a tab shows of a puzzle, apart from the text. @param {Contents} contents */
const outline = ({ puzzle, games }) => JSON.stringify([puzzle.line, puzzle.index, puzzle.line.map((id) => games.get(id)?.changed)]);

let isFollowDue = false;

/** Takes in what other tabs have done to the puzzle. */
async function follow() {
  isFollowDue = false;
  const [before, savesBefore] = [work.contents, saves];
  if (!before || work.draft !== null) return;
  const stored = await contentsOf(before.puzzle.id);
  // A puzzle that the browser will not give back may still be there.
  const isGone = !stored && (trouble !== "refused" || (await isDeleted(before.puzzle.id)));
  if (saves !== savesBefore) return followSoon();
  if (isGone) rescue(before);
  if (!stored) return;
  work.contents = stored;
  if (stored.body.text === before.body.text && outline(stored) === outline(before)) return;
  if (!stored.puzzle.line.includes(before.body.id)) emit("overtaken");
  await turnToText();
}

function followSoon() {
  if (!isFollowDue) inTurn(follow);
  isFollowDue = true;
}

storage.addEventListener("change", followSoon);

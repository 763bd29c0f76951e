// The user's work: the puzzle, its earlier versions, and the game in hand. It is kept in the browser's storage.

import { notify } from "page/dom.js";
import { ask, Refusal } from "page/engine.js";

/** @import { Change, Reading, Sketch } from "./types" */

/**
 * @typedef {object} Version
 * @property {string} text
 * @property {Sketch | null} sketch What was drawn, if the text came from that. It need not be a valid puzzle.
 * @property {number[][]} turns The moves played, in the groups in which they are undone.
 */

const KEY = "fewest-playground-1";
const MOST_VERSIONS = 200;
/** Browsers store about five million characters. Older versions are kept only within these. */
const ROOM = 1e6;

export const work = {
  /** @type {Version[]} */
  versions: [],
  index: -1,
  /** What the library made of `readText`: one of the two. @type {Reading | null} */
  reading: null,
  /** @type {Refusal | null} */
  refusal: null,
  /** @type {string | null} */
  readText: null,
};

/** Has a `change` event whenever the current version has been read. */
export const changes = new EventTarget();

/** @returns {Version} */
export const current = () => work.versions[work.index] ?? { text: "", sketch: null, turns: [] };

/** The drawing of the current version, if it has one. */
export const sketch = () => work.reading?.diagram?.sketch ?? current().sketch;

let hasWarned = false;

export function store() {
  let [first, size] = [work.index, 0];
  while (first > 0 && (size += JSON.stringify(work.versions[first - 1]).length) < ROOM) first--;
  try {
    localStorage.setItem(KEY, JSON.stringify(work.versions.slice(first, work.index + 1)));
  } catch {
    if (!hasWarned) notify("This browser cannot keep the puzzle over a reload. Save it as a file.", { kind: "fault" });
    hasWarned = true;
  }
}

export async function restore() {
  try {
    /** @type {Version[]} */
    const versions = JSON.parse(localStorage.getItem(KEY) ?? "[]");
    work.versions = versions.filter((version) => typeof version.text === "string" && Array.isArray(version.turns));
  } catch {
    // Storage that is closed or damaged has nothing to give back.
  }
  work.index = work.versions.length - 1;
  if (work.index >= 0) await read();
}

async function read() {
  const { text } = current();
  const outcome = await ask("read", { text }).then(
    (reading) => ({ reading, refusal: null }),
    (error) => ({ reading: null, refusal: error instanceof Refusal ? error : new Refusal(String(error)) }),
  );
  if (text !== current().text) return;
  Object.assign(work, outcome, { readText: text });
  changes.dispatchEvent(new Event("change"));
}

/**
 * Makes a text the current version. The one before stays within reach of Undo, unless this `amends` it.
 * @param {string} text @param {{ sketch?: Sketch | null, amends?: boolean }} options
 */
export async function commit(text, { sketch = null, amends = false } = {}) {
  if (work.index < 0 || text !== current().text) {
    const kept = work.versions.slice(0, work.index + (amends ? 0 : 1));
    work.versions = [...kept, { text, sketch, turns: [] }].slice(-MOST_VERSIONS);
    work.index = work.versions.length - 1;
    store();
  }
  await read();
}

/** @type {Promise<unknown>} */
let edits = Promise.resolve();

/**
 * Changes one part of the text. Each change is worked out after the one before has been read, so none is lost.
 * @param {() => Change | null} make
 */
export function edit(make) {
  const done = edits.then(async () => {
    const change = make();
    if (!change) return;
    const drawn = "sketch" in change ? change.sketch : sketch();
    await commit(await ask("write", { text: current().text, change }), { sketch: drawn });
  });
  edits = done.catch(() => {});
  return done;
}

/** Undoes, with -1, or redoes. @param {number} by */
export async function travel(by) {
  if (!work.versions[work.index + by]) return;
  work.index += by;
  store();
  await read();
}

// Saving and loading records. A record counts from the moment it is saved, and waits here until the database has it.
// So the shelf works in a tab whose browser will not store, for as long as the tab is open.

import * as database from "page/database.js";
import { isJournal, takeOver, writeJournal } from "page/journal.js";

/** @import { AnyRecord, Records } from "./types" */

/** In milliseconds. Each further wait is twice as long. */
const FIRST_RETRY = 2000;

/** Has a `change` event when records may have changed behind this tab's back, and a `trouble` event when `trouble` has. */
export const storage = new EventTarget();

/** Why work is not being stored. @type {"full" | "refused" | null} */
export let trouble = null;

/** The records that wait, by key. @type {Map<string, AnyRecord>} */
const waiting = new Map();
/** The puzzles that did not fit. They may be large, so a change to another puzzle does not try them again. @type {Set<string>} */
const unfit = new Set();
const otherTabs = openChannel();
const state = { isFlushing: false, isFlushDue: false, isUnreadable: false, retryTimer: 0, retryDelay: FIRST_RETRY };

/** A browser that blocks storage may refuse the channel too. */
function openChannel() {
  try {
    return new BroadcastChannel("fewest-playground");
  } catch {
    return null;
  }
}

/** @param {AnyRecord} record */
const nameOf = (record) => database.keyOf(record).join("/");

const announce = () => storage.dispatchEvent(new Event("change"));

/** @param {typeof trouble} cause */
function report(cause) {
  if (cause === trouble) return;
  trouble = cause;
  storage.dispatchEvent(new Event("trouble"));
}

/** Adds a record, unless a later one has its key. @param {Map<string, AnyRecord>} records @param {AnyRecord} record */
function merge(records, record) {
  if (database.supersedes(record, records.get(nameOf(record)))) records.set(nameOf(record), record);
}

/** @param {AnyRecord} record */
function hold(record) {
  if (database.isDeletion(waiting.get(`puzzle/${record.puzzle}/${record.puzzle}`))) return;
  if (database.isDeletion(record)) {
    for (const [name, { puzzle }] of waiting) if (puzzle === record.puzzle) waiting.delete(name);
    unfit.clear();
  }
  unfit.delete(record.puzzle);
  merge(waiting, record);
}

/** The records must not be changed afterwards. @param {AnyRecord[]} records */
export function save(...records) {
  records.forEach(hold);
  state.retryDelay = FIRST_RETRY;
  flush();
  if (records.some(database.isDeletion)) announce();
}

/**
 * The records of a kind: all of them, those of a puzzle, or the one with an id.
 * @template {keyof Records} K
 * @param {K} kind @param {string[]} rest The puzzle and the id. @returns {Promise<Records[K][]>}
 */
export async function load(kind, ...rest) {
  const parts = [kind, ...rest];
  const held = () => [...waiting.values()].filter((record) => parts.every((part, index) => part === database.keyOf(record)[index]));
  // A record may move to the database, and another may come, while the database is read.
  const heldBefore = held();
  const stored = state.isUnreadable ? [] : await database.read(parts).catch(() => {
    state.isUnreadable = true;
    report("refused");
    return [];
  });
  /** @type {Map<string, AnyRecord>} */
  const found = new Map();
  for (const record of [...stored, ...heldBefore, ...held()]) merge(found, record);
  return /** @type {Records[K][]} */ ([...found.values()]);
}

/** @param {string} puzzle */
async function writePuzzle(puzzle) {
  const records = [...waiting.values()].filter((record) => record.puzzle === puzzle);
  if (records.some(database.isDeletion)) await database.erase(puzzle);
  const isAllWritten = await database.write(puzzle, records);
  for (const record of records) {
    if (waiting.get(nameOf(record)) === record) waiting.delete(nameOf(record));
  }
  otherTabs?.postMessage(null);
  if (!isAllWritten) announce();
}

/** @param {any} error @returns {typeof trouble} */
const causeOf = (error) => (error?.name === "QuotaExceededError" ? "full" : "refused");

/** Deletions come first, since they make room, and then the smallest. */
function puzzlesToWrite() {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const record of waiting.values()) {
    const size = database.isDeletion(record) ? -1 : record.kind === "text" ? record.text.length : 0;
    if (!unfit.has(record.puzzle)) sizes.set(record.puzzle, (sizes.get(record.puzzle) ?? 0) + size);
  }
  return [...sizes].sort((one, other) => one[1] - other[1]).map(([puzzle]) => puzzle);
}

/** Each puzzle is written by itself, so that one which does not fit keeps no other out. @returns {Promise<typeof trouble>} */
async function writeAll() {
  const wasUnreadable = state.isUnreadable;
  try {
    await database.connect();
  } catch (error) {
    state.isUnreadable = true;
    return causeOf(error);
  }
  state.isUnreadable = false;
  if (wasUnreadable) announce();
  /** @type {typeof trouble} */
  let failure = null;
  for (const puzzle of puzzlesToWrite()) {
    // It is marked beforehand, so that a change or a deletion during the write lifts the mark.
    unfit.add(puzzle);
    const cause = await writePuzzle(puzzle).then(() => null, causeOf);
    if (cause !== "full") unfit.delete(puzzle);
    failure = cause ?? failure;
  }
  return failure ?? (unfit.size > 0 ? "full" : null);
}

async function flush() {
  state.isFlushDue = true;
  if (state.isFlushing) return;
  state.isFlushing = true;
  while (state.isFlushDue) {
    state.isFlushDue = false;
    report(await writeAll());
  }
  state.isFlushing = false;
  clearTimeout(state.retryTimer);
  if (waiting.size > 0) {
    state.retryTimer = setTimeout(() => {
      state.retryDelay *= 2;
      retry();
    }, state.retryDelay);
  } else {
    state.retryDelay = FIRST_RETRY;
    writeJournal([]);
  }
}

/** Tries to write all that waits. */
export function retry() {
  unfit.clear();
  flush();
}

/** Takes in what other tabs have done, and what they left undone. */
function catchUp() {
  takeOver().forEach(hold);
  flush();
  announce();
}

const leave = () => writeJournal([...waiting.values()]);

otherTabs?.addEventListener("message", announce);
addEventListener("storage", ({ key, newValue }) => isJournal(key) && newValue !== null && catchUp());
// A tab that the browser has put to sleep hears no messages.
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", () => (document.hidden ? leave() : catchUp()));
addEventListener("pagehide", leave);
// The browser asks the user only if leaving would lose work.
addEventListener("beforeunload", (event) => leave() || event.preventDefault());
catchUp();

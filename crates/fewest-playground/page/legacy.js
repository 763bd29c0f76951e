// Puts on the shelf what version 0.2.0 left in `localStorage`: one list of versions, in which one puzzle follows another.
//
// The list is left as it is, for a copy of that page which may still be in use. A puzzle's id is made from its versions,
// so each is taken once, and one that the user has deleted stays deleted.

import { ask } from "page/engine.js";
import { versionRecords } from "page/shelf.js";
import { load, save } from "page/store.js";

/** @import { AnyRecord, Sketch } from "./types" */

/**
 * @typedef {object} OldVersion
 * @property {string} text
 * @property {Sketch | null} sketch
 * @property {number[][]} turns Each move is an index into the legal moves of its position.
 */

const KEY = "fewest-playground-1";
const TITLE = /(?:^[ \t]*title[ \t]*=|"title"\s*:)[ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'(.*?)')/im;
/** What its New button wrote. */
const NEW_PUZZLE = 'title = "My puzzle"\nstart = """\nA....\n.##..\n.....\n....B\n"""\ngoal = """\nB....\n.##..\n.....\n....A\n"""\n';

/** @returns {OldVersion[]} */
function oldVersions() {
  try {
    /** @type {OldVersion[]} */
    const versions = JSON.parse(localStorage.getItem(KEY) ?? "[]");
    return versions.filter((version) => typeof version?.text === "string" && Array.isArray(version.turns));
  } catch {
    // Storage that is closed or damaged has nothing to give back.
    return [];
  }
}

/** A guess, which also serves for a text that the library refuses. @param {string} text */
function titleIn(text) {
  const [, basic, literal] = text.match(TITLE) ?? [];
  return basic ?? literal ?? null;
}

/** Whether a version was made by editing the one before it. @param {OldVersion} before @param {OldVersion} version */
function isEdit({ text: old }, { text, sketch }) {
  if (text === NEW_PUZZLE) return false;
  if (sketch || old === NEW_PUZZLE) return true;
  const [oldTitle, title] = [titleIn(old), titleIn(text)];
  if (oldTitle !== null && title !== null) return title === oldTitle || text.replace(TITLE, "") === old.replace(TITLE, "");
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return 2 * (head + tail) >= shorter;
}

/** The length and a hash. Web Crypto's digests are missing on a host without HTTPS. @param {OldVersion[]} versions */
function idOf(versions) {
  const json = JSON.stringify(versions);
  let hash = 0;
  for (let index = 0; index < json.length; index++) hash = (hash * 65599 + json.charCodeAt(index)) % (2 ** 31 - 1);
  return `old-${json.length.toString(36)}-${hash.toString(36)}`;
}

/** The turns with their moves' names. @param {OldVersion} version */
async function stepsOf({ text, turns }) {
  if (turns.length === 0) return [];
  const names = await ask("name", { text, indices: turns.flat() }).catch(() => /** @type {string[]} */ ([]));
  return turns.map((turn) => names.splice(0, turn.length)).filter((step) => step.length > 0);
}

/** @param {string} puzzle @param {OldVersion[]} versions @param {number} first The stamp of the first version. */
async function recordsOf(puzzle, versions, first) {
  /** @type {AnyRecord[]} */
  const records = [];
  const line = versions.map((_, index) => String(index));
  for (const [index, version] of versions.entries()) {
    const [{ text, sketch }, id, changed] = [version, line[index], first + index];
    records.push(...versionRecords(puzzle, text, { cause: "legacy", title: titleIn(text), sketch, id, changed }));
    const steps = await stepsOf(version);
    if (steps.length > 0) records.push({ kind: "game", puzzle, id, changed, steps, at: steps.length, writer: "legacy", base: 0 });
  }
  const index = line.length - 1;
  records.push({ kind: "puzzle", puzzle, id: puzzle, changed: first + index, line, index, unwritten: [] });
  return records;
}

export async function shelveLegacy() {
  const versions = oldVersions();
  const firsts = [...versions.keys()].filter((index) => index === 0 || !isEdit(versions[index - 1], versions[index]));
  for (const [number, first] of firsts.entries()) {
    const group = versions.slice(first, firsts[number + 1]);
    const id = idOf(group);
    const isKnown = (await load("puzzle", id, id)).length > 0;
    // The list has no dates. Stamps below zero keep its order, and yield to anything that is done here.
    if (!isKnown) save(...(await recordsOf(id, group, first - versions.length)));
  }
}

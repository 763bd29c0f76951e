// Records that have not reached the database when their tab goes away.
//
// A page that closes cannot wait for IndexedDB, but `localStorage` writes at once. Each tab has a key of its own there,
// and whichever tab finds a journal takes it over.

/** @import { AnyRecord } from "./types" */

const PREFIX = "fewest-playground-journal-";
const OWN_KEY = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");

/** The journals that were taken over, as they were then. Each stays until its records are safe. @type {Map<string, string>} */
const taken = new Map();

/** @param {string | null} key */
export const isJournal = (key) => key !== null && key.startsWith(PREFIX);

/** @param {any} record */
const isRecord = (record) => [record?.kind, record?.puzzle, record?.id].every((part) => typeof part === "string");

/** The records in other tabs' journals that this tab has not seen. @returns {AnyRecord[]} */
export function takeOver() {
  try {
    const keys = Object.keys(localStorage).filter((key) => isJournal(key) && key !== OWN_KEY);
    return keys.flatMap(take);
  } catch {
    // A browser that blocks `localStorage` has no journals.
    return [];
  }
}

/** @param {string} key @returns {AnyRecord[]} */
function take(key) {
  const journal = localStorage.getItem(key);
  if (journal === null || journal === taken.get(key)) return [];
  taken.set(key, journal);
  try {
    return JSON.parse(journal).filter(isRecord);
  } catch {
    // A damaged journal must not hide the others.
    return [];
  }
}

/** Makes these the records that still wait, and says whether the browser took them. @param {AnyRecord[]} records */
export function writeJournal(records) {
  try {
    if (records.length > 0) localStorage.setItem(OWN_KEY, JSON.stringify(records));
    else localStorage.removeItem(OWN_KEY);
    for (const [key, journal] of taken) {
      if (localStorage.getItem(key) === journal) localStorage.removeItem(key);
    }
    taken.clear();
    return true;
  } catch {
    return records.length === 0;
  }
}

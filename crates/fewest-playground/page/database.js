// The shelf's records in IndexedDB. Any number of tabs write here, so each write looks at what it replaces.

/** @import { AnyRecord, GameRecord } from "./types" */

const NAME = "fewest-playground";
const STORE = "records";
const KINDS = ["puzzle", "version", "text", "game"];
/** In milliseconds. A browser may leave a request to open unanswered. */
const PATIENCE = 15000;

/** @type {Promise<IDBDatabase> | null} */
let connection = null;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, 1);
    setTimeout(() => reject(new Error("the database does not answer")), PATIENCE);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: ["kind", "puzzle", "id"] });
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const database = request.result;
      // The user cleared the site's data, or a later release needs the database for itself.
      database.onclose = database.onversionchange = () => {
        database.close();
        connection = null;
      };
      resolve(database);
    };
  });
}

/** After a failure, the next call tries again. */
export function connect() {
  return (connection ??= open().catch((error) => {
    connection = null;
    throw error;
  }));
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Makes all of the changes or none. @template T @param {(store: IDBObjectStore) => T | Promise<T>} change */
async function transact(change) {
  const transaction = (await connect()).transaction(STORE, "readwrite");
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const changed = (async () => change(transaction.objectStore(STORE)))().catch((error) => {
    if (transaction.error) throw transaction.error;
    transaction.abort();
    throw error;
  });
  const [result, end] = await Promise.allSettled([changed, ended]);
  if (result.status === "rejected") throw result.reason;
  if (end.status === "rejected") throw end.reason;
  return result.value;
}

/** The keys that begin with these parts. An array sorts after every string. @param {string[]} parts */
const under = (parts) => IDBKeyRange.bound(parts, [...parts, []]);

/** @param {AnyRecord} record */
export const keyOf = ({ kind, puzzle, id }) => [kind, puzzle, id];

/** @param {AnyRecord | undefined} record */
export const isDeletion = (record) => record?.kind === "puzzle" && record.isDeleted === true;

/** Whether a record is to take the place of another with its key. @param {AnyRecord} record @param {AnyRecord | undefined} other */
export function supersedes(record, other) {
  if (!other || isDeletion(record)) return true;
  return !isDeletion(other) && record.changed >= other.changed;
}

/** @param {string[]} parts The beginning of a key. @returns {Promise<AnyRecord[]>} */
export async function read(parts) {
  return resultOf((await connect()).transaction(STORE).objectStore(STORE).getAll(under(parts)));
}

/**
 * Where two tabs played on without knowing of each other, the game that is replaced gets a version of its own.
 * @param {IDBObjectStore} store @param {GameRecord} kept @param {GameRecord} replaced
 */
async function keepRival(store, kept, replaced) {
  if (kept.writer === replaced.writer || kept.base >= replaced.changed) return;
  const [version, text] = await Promise.all(["version", "text"].map((kind) => resultOf(store.get([kind, replaced.puzzle, replaced.id]))));
  if (!version || !text) return;
  const id = `${replaced.writer}-${replaced.changed}`;
  store.put({ ...version, id, made: replaced.changed, cause: "rival" });
  store.put({ ...text, id });
  store.put({ ...replaced, id });
}

/**
 * Writes records of one puzzle. The result is false if another tab has written a later one, or has deleted the puzzle.
 * @param {string} puzzle @param {AnyRecord[]} records
 */
export function write(puzzle, records) {
  return transact(async (store) => {
    if (isDeletion(await resultOf(store.get(["puzzle", puzzle, puzzle])))) return false;
    let isAllWritten = true;
    for (const record of records) {
      /** @type {AnyRecord | undefined} */
      const stored = await resultOf(store.get(keyOf(record)));
      const isLater = supersedes(record, stored);
      if (isLater) store.put(record);
      else isAllWritten = false;
      if (record.kind === "game" && stored?.kind === "game") await (isLater ? keepRival(store, record, stored) : keepRival(store, stored, record));
    }
    return isAllWritten;
  });
}

/** Removes a puzzle's records. It writes nothing, so a full database allows it. @param {string} puzzle */
export function erase(puzzle) {
  return transact((store) => KINDS.forEach((kind) => store.delete(under([kind, puzzle]))));
}

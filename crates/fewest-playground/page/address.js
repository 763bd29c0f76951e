// The address, which names the screen and the puzzle: `#play/klotski`. So each tab has its own, and Back and a reload work.

import { complain, notify } from "page/dom.js";
import { Refusal } from "page/engine.js";
import { readLink } from "page/files.js";
import { add, begin, contentsOf, find, list, nameFor } from "page/shelf.js";
import { changes, inTurn, take, title, work, writeChanges } from "page/work.js";

/** @import { Cause } from "./types" */

/** In characters. */
const LONGEST_NAME = 28;

/** The puzzles that every address may name, though they are on no shelf. @type {Map<string, { text: string, cause: Cause }>} */
export const drafts = new Map();

export const place = {
  screen: "gallery",
  /** The address that was last followed. While the browser has another, that one is still to be followed. */
  hash: "",
};

/** Has a `change` event when an address has been followed. */
export const places = new EventTarget();

/** The address of the puzzle in hand on a screen. @param {string} screen */
export const addressOf = (screen) => `#${screen}/${work.draft ?? work.contents?.puzzle.id}`;

/** The state has the id that a draft will have on the shelf, so that Back finds it there. */
function writeAddress() {
  const isGallery = place.screen === "gallery";
  history.replaceState(isGallery ? null : work.contents?.puzzle.id, "", isGallery ? "#gallery" : addressOf(place.screen));
  place.hash = location.hash;
}

/** Takes a puzzle from the shelf, if it is there. @param {string | null | undefined} id */
async function takeShelved(id) {
  if (!id) return false;
  if (id === work.contents?.puzzle.id) return true;
  const contents = await contentsOf(id);
  if (!contents) return false;
  await take(contents);
  await writeChanges().catch(complain);
  return true;
}

/** Without a name, it is the puzzle in hand, or else the latest. @param {string | undefined} name */
async function takeNamed(name) {
  if (!name) return work.contents !== null || takeShelved((await list())[0]?.puzzle.id);
  if (name === work.draft) return true;
  const draft = drafts.get(name);
  if (!draft) {
    if (await takeShelved(name)) return true;
    throw new Refusal("this address names a puzzle that is not on this browser's shelf; Share makes a link that works anywhere");
  }
  // An example that is on the shelf unchanged goes on with its game.
  const isTaken = draft.cause === "example" && (await takeShelved(await find(draft.text)));
  if (!isTaken) await take(begin(draft.text, draft.cause), name);
  return true;
}

/** Takes the puzzle that an address names, and gives the screen. @param {string} hash @param {unknown} state */
async function resolve(hash, state) {
  const code = hash.match(/^#puzzle=(.*)/)?.[1];
  if (code !== undefined) {
    await takeShelved(await add(await readLink(code), "link"));
    return work.refusal ? "make" : "play";
  }
  const [, screen, name] = hash.match(/^#(play|solve|make)(?:\/(.+))?$/) ?? [];
  if (!screen) return "gallery";
  const isTaken = (typeof state === "string" && (await takeShelved(state))) || (await takeNamed(name));
  return isTaken ? screen : "gallery";
}

/** Says where the puzzle is that has left the screen. @param {string} name @param {string} address */
function pointBack(name, address) {
  const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME).trimEnd()}…` : name;
  notify(`“${short}” is on your shelf in the gallery.`, { action: ["Back to it", () => go(address)] });
}

/** Follows the browser's address. */
export function route() {
  const [{ hash }, { state }] = [location, history];
  return inTurn(async () => {
    const id = work.draft === null ? work.contents?.puzzle.id : undefined;
    const [name, address] = [nameFor(title()), addressOf(place.screen === "make" ? "make" : "play")];
    // Someone who picks from the shelf, or goes Back, knows where the last puzzle is.
    const isFromShelf = place.screen === "gallery" && !hash.startsWith("#puzzle=") && !drafts.has(hash.split("/")[1]);
    try {
      place.screen = await resolve(hash, state);
    } catch (error) {
      complain(error);
      if (!work.contents) place.screen = "gallery";
    }
    if (id !== undefined && id !== work.contents?.puzzle.id && state === null && !isFromShelf) pointBack(name, address);
    if (location.hash === hash) writeAddress();
    places.dispatchEvent(new Event("change"));
  });
}

/** @param {string} address */
export function go(address) {
  if (address !== location.hash) history.pushState(null, "", address);
  return route();
}

for (const name of ["shelved", "deleted"]) {
  changes.addEventListener(name, () => location.hash === place.hash && writeAddress());
}

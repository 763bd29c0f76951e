// The gallery: the user's shelf, and the examples.

import { byId, element, paint, shape } from "page/dom.js";
import { dateOf, previewOf } from "page/preview.js";
import { contentsOf, gameOf, list, nameFor, remove } from "page/shelf.js";
import { storage } from "page/store.js";

/** @import { Card } from "./types" */
/** @typedef {Awaited<ReturnType<typeof list>>[number]} Entry */

const deleting = /** @type {HTMLDialogElement} */ (byId("deleting"));

/** The shelf's items by what they show. An item that stays keeps its picture and the focus. @type {Map<string, HTMLElement>} */
let items = new Map();
let listings = 0;

/** An example's name in the address. @param {Card} card */
export const slugOf = ({ name }) => name.toLowerCase().replaceAll("'", "").replace(/\W+/g, "-");

/** @param {Card} card */
function exampleOf(card) {
  const { name, task, diagram } = card;
  const picture = shape("svg", { "aria-hidden": "true" });
  paint(picture, diagram);
  const link = (/** @type {string} */ label, /** @type {string} */ screen) => (
    element("a", { className: `button ${screen}`, ariaLabel: `${label} ${name}`, href: `#${screen}/${slugOf(card)}` }, label)
  );
  const play = link("Play", "play");
  return element(
    "li",
    {},
    element("div", { className: "picture", onclick: () => play.click() }, picture),
    element("h3", {}, name),
    element("p", {}, task),
    element("div", { className: "row" }, play, link("Solve", "solve")),
  );
}

/** @param {Card[]} cards */
export function showExamples(cards) {
  byId("cards").replaceChildren(...cards.map(exampleOf));
}

/** A title that was typed just before a tab closed is not in the text yet. @param {Entry} entry */
function nameOf({ puzzle, version }) {
  const typed = puzzle.unwritten.flatMap((change) => ("title" in change ? [change.title] : []));
  return nameFor(typed.at(-1) ?? version.title);
}

/** @param {string} id @param {string} name */
async function askToDelete(id, name) {
  const contents = await contentsOf(id);
  if (!contents) return;
  const { versions, games } = contents;
  const history = versions.size === 1 ? "its only version" : `all its ${versions.size} versions`;
  const played = games.size === 0 ? "" : games.size === 1 ? " and its game" : " and its games";
  byId("doomed").textContent = name;
  byId("doomed-parts").textContent = `The puzzle leaves your shelf, with ${history}${played}. This cannot be undone.`;
  byId("delete").onclick = () => remove(id);
  deleting.showModal();
}

/** @param {Entry} entry */
function itemOf(entry) {
  const { puzzle, version, games, used } = entry;
  const name = nameOf(entry);
  const { picture, status } = previewOf(version, (text) => gameOf(puzzle, games, text));
  const link = (/** @type {string} */ label, /** @type {string} */ screen) => (
    element("a", { className: `button ${screen}`, ariaLabel: `${label} your ${name}`, href: `#${screen}/${puzzle.id}` }, label)
  );
  const play = link("Play", "play");
  picture.onclick = () => play.click();
  const bin = element("button", { className: "delete", ariaLabel: `Delete your ${name}`, onclick: () => askToDelete(puzzle.id, name) }, "Delete");
  return element(
    "li",
    {},
    picture,
    element("h3", { title: name }, name),
    element("p", {}, status, element("span", {}, dateOf(used))),
    element("div", { className: "row" }, play, link("Edit", "make"), bin),
  );
}

export async function showShelf() {
  const listing = ++listings;
  const entries = await list();
  if (listing !== listings) return;
  items = new Map(entries.map((entry) => {
    const key = [entry.puzzle.id, entry.version.id, entry.version.changed, entry.used].join();
    return [key, items.get(key) ?? itemOf(entry)];
  }));
  const [wanted, shown] = [[...items.values()], byId("own").children];
  const isSame = wanted.length === shown.length && wanted.every((item, index) => item === shown[index]);
  if (!isSame) byId("own").replaceChildren(...wanted);
  byId("shelf").hidden = byId("examples-name").hidden = byId("resume").hidden = entries.length === 0;
  if (entries.length === 0) return;
  byId("resume").setAttribute("href", `#play/${entries[0].puzzle.id}`);
  byId("resume-name").textContent = nameOf(entries[0]);
}

storage.addEventListener("change", () => byId("gallery").hidden || showShelf());

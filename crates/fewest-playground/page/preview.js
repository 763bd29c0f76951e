// What stands for a stored version in a list: a small picture, its game and its date.

import { amount, element, paint, shape } from "page/dom.js";
import { ask } from "page/engine.js";
import { movesOf, NO_GAME } from "page/game.js";
import { textOf } from "page/shelf.js";

/** @import { Game, VersionRecord } from "./types" */

/** In characters. Reading a longer text would hold up the page, for a picture too small to make out. */
const LONGEST_PICTURED = 20000;
const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** What to do when a picture first comes into view. @type {WeakMap<Element, () => void>} */
const painters = new WeakMap();
const watcher = new IntersectionObserver((sightings) => {
  for (const { target } of sightings.filter((sighting) => sighting.isIntersecting)) {
    watcher.unobserve(target);
    painters.get(target)?.();
  }
});

/** @param {number} stamp */
export const dateOf = (stamp) => (stamp > 0 ? DATES.format(stamp) : "From an earlier release");

/**
 * The picture of a version's position, and a line about its game. Both are filled in when they come into view.
 * @param {VersionRecord} version @param {(text: string) => Promise<Game | null | undefined>} findGame
 */
export function previewOf(version, findGame) {
  const sheet = shape("path", { d: "M7 3h7l4 4v14H7zM14 3v4h4M10 12h5M10 16h5" });
  const svg = shape("svg", { "aria-hidden": "true", class: "blank", viewBox: "-6 -6 37 36" }, sheet);
  const picture = element("span", { className: "picture" }, svg);
  const status = element("span", { className: "status" });

  async function fill() {
    const text = (await textOf(version.puzzle, version.id))?.text ?? "";
    const moves = movesOf((await findGame(text)) ?? NO_GAME);
    if (moves.length > 0) status.textContent = `Played ${amount(String(moves.length), "moves")}`;
    if (text.length > LONGEST_PICTURED) return;
    const unplayed = async () => ({ diagram: (await ask("read", { text })).diagram, isSolved: false });
    const { diagram, isSolved } = await ask("play", { text, moves }).catch(unplayed);
    if (!diagram) return;
    svg.classList.remove("blank");
    paint(svg, diagram);
    if (moves.length === 0) return;
    status.textContent = `${isSolved ? "Solved in" : "Played"} ${amount(diagram.cost, diagram.count)}`;
    status.classList.toggle("won", isSolved);
  }

  painters.set(picture, () => fill().catch(() => {
    status.textContent = "The text has an error";
    status.classList.add("lost");
  }));
  watcher.observe(picture);
  return { picture, status };
}

// The list of all the versions of the puzzle in hand, with those that Undo and Redo do not reach.

import { byId, complain, element } from "page/dom.js";
import { dateOf, previewOf } from "page/preview.js";
import { contentsOf, nameFor } from "page/shelf.js";
import { inTurn, revisit, work } from "page/work.js";

/** @import { Cause, Contents, VersionRecord } from "./types" */

/** @type {Record<Cause, string>} */
const CAUSES = {
  new: "New puzzle",
  example: "Taken from the gallery",
  file: "Opened from a file",
  link: "Opened from a link",
  typing: "Typed",
  drawing: "Drawn",
  title: "Renamed",
  setting: "Setting changed",
  start: "Another start",
  rival: "Played in another tab",
  rescue: "Kept after it was deleted",
  legacy: "Kept",
};

const dialog = /** @type {HTMLDialogElement} */ (byId("history"));

/** @param {Contents} contents @param {VersionRecord} version */
function rowOf({ body, games }, version) {
  const { picture, status } = previewOf(version, async () => games.get(version.id));
  const onclick = () => {
    dialog.close();
    revisit(version.id).catch(complain);
  };
  const details = element("span", {}, `${CAUSES[version.cause]} · `, element("time", {}, dateOf(version.made)));
  const ariaCurrent = version.id === body.id ? "true" : null;
  return element("li", {}, element("button", { onclick, ariaCurrent }, picture, element("b", {}, nameFor(version.title)), details, status));
}

export async function showHistory() {
  // The store may have versions that this tab has not heard of.
  const contents = await inTurn(() => work.contents && contentsOf(work.contents.puzzle.id));
  const versions = [...(contents?.versions.values() ?? [])].sort((one, other) => other.made - one.made);
  byId("versions").replaceChildren(...(contents ? versions.map((version) => rowOf(contents, version)) : []));
  byId("has-history").hidden = !contents;
  byId("no-history").hidden = Boolean(contents);
  dialog.showModal();
  /** @type {HTMLElement | null} */ (dialog.querySelector("[aria-current]"))?.focus();
}

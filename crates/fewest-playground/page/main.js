// The way between the screens, and the buttons that several of them have.

import { addressOf, drafts, go, place, places, route } from "page/address.js";
import { amount, byId, complain, control, element, emphasised, notify, sentence } from "page/dom.js";
import { ask, LongJob, Refusal } from "page/engine.js";
import { readFiles } from "page/files.js";
import { showExamples, showShelf, slugOf } from "page/gallery.js";
import { showHistory } from "page/history.js";
import { shelveLegacy } from "page/legacy.js";
import { showMake } from "page/make.js";
import { leavePlay, showPlay } from "page/play.js";
import { add, nameFor } from "page/shelf.js";
import { dropStaleWork, showSolve } from "page/solve.js";
import { showWarning } from "page/warning.js";
import { changes, commit, current, inTurn, revisit, settledText, shelve, take, title, work } from "page/work.js";

const NEW_PUZZLE = `title = "My puzzle"
start = """
A....
.##..
.....
....B
"""
goal = """
B....
.##..
.....
....A
"""
`;

/** @type {Record<string, (() => void) | undefined>} */
const SCREENS = { play: showPlay, solve: showSolve, make: showMake };

/** @type {LongJob<"generate"> | null} */
let search = null;
/** From when a puzzle is taken in hand until its address has been followed. */
let isOpening = false;

function linkScreens() {
  for (const name of Object.keys(SCREENS)) {
    for (const link of document.querySelectorAll(`[data-to="${name}"]`)) link.setAttribute("href", addressOf(name));
  }
}

function show() {
  const screen = work.contents ? place.screen : "gallery";
  const name = nameFor(title());
  const obstacle = screen === "play" || screen === "solve" ? work.refusal ?? (screen === "play" ? work.reading?.undrawn : null) : null;
  const shown = isOpening ? "opening" : obstacle ? "obstacle" : screen;
  document.body.dataset.screen = screen;
  document.title = screen === "gallery" ? "fewest playground" : `${name} · fewest`;
  byId("name").textContent = name;
  for (const id of ["gallery", "opening", "obstacle", ...Object.keys(SCREENS)]) byId(id).hidden = id !== shown;
  for (const id of Object.keys(SCREENS)) byId(`to-${id}`).ariaCurrent = id === screen ? "page" : null;
  byId("obstacle-text").replaceChildren(...emphasised(obstacle ? sentence(obstacle) : ""));
  linkScreens();
  dropStaleWork();
  if (shown !== "play") leavePlay();
  if (shown === "gallery") showShelf();
  else if (work.readText === current().text) SCREENS[shown]?.();
}

/** Ends what was said and sought about the last puzzle. */
function turnOver() {
  search?.cancel();
  byId("notice").replaceChildren();
  isOpening = work.contents !== null;
  show();
}

function arrive() {
  isOpening = false;
  show();
  scrollTo(0, 0);
}

function reportDeletion() {
  if (place.screen === "gallery") return void inTurn(() => (place.screen === "gallery" ? take(null) : undefined));
  notify("This puzzle was deleted from your shelf. This tab has the last of it.", { kind: "fault", action: ["Keep it", shelve] });
}

/** @param {boolean} unique */
async function findStart(unique) {
  const text = await settledText();
  const { reading } = work;
  if (!reading) return complain(new Refusal("mend the puzzle first"));
  search?.cancel();
  const job = (search = new LongJob("generate", { text, unique, seed: Math.floor(Math.random() * 2 ** 32) }));
  const dismiss = notify("Measuring every start that can reach the goal…", { kind: "busy", action: ["Stop", () => job.cancel()] });
  try {
    const found = await job.result.finally(dismiss);
    if (job.isCancelled || text !== current().text) return;
    if (!found) return void notify(unique ? "No start has a single shortest solution." : "No start can reach this goal.");
    const before = work.contents?.body.id ?? "";
    await commit(found.text, { cause: "start" });
    const kind = unique ? "Of the starts with one shortest solution, none" : "No start";
    notify(`This takes ${amount(found.cost, reading.count)}. ${kind} takes more.`, { action: ["Undo", () => revisit(before).catch(complain)] });
  } catch (error) {
    if (!job.isCancelled) complain(error);
  }
}

/** @param {FileList | null | undefined} files */
async function openFiles(files) {
  try {
    const found = files?.length ? await readFiles([...files]) : null;
    if (found) await go(`#solve/${await add(found.text, "file")}`);
    if (found?.hasMore) notify("The file has several puzzles. This is the first.");
  } catch (error) {
    complain(error);
  }
}

async function begin() {
  showWarning();
  const { style, cards } = await ask("gallery", {});
  document.head.prepend(element("style", {}, style));
  for (const card of cards) drafts.set(slugOf(card), { text: card.text, cause: "example" });
  await shelveLegacy();
  // The shelf stands above the examples, and would push them away under the pointer if it came later.
  await showShelf();
  showExamples(cards);
  addEventListener("hashchange", route);
  await route();
}

drafts.set("new", { text: NEW_PUZZLE, cause: "new" });
places.addEventListener("change", arrive);
changes.addEventListener("taken", turnOver);
changes.addEventListener("change", show);
changes.addEventListener("shelved", linkScreens);
changes.addEventListener("deleted", reportDeletion);
changes.addEventListener("overtaken", () => {
  notify("Another tab has changed this puzzle. What you had here is in its history.", { kind: "fault", action: ["History", showHistory] });
});
for (const [name, act] of Object.entries({
  new: () => go("#make/new"),
  history: showHistory,
  open: () => byId("picker").click(),
  harder: () => findStart(false),
  unique: () => findStart(true),
})) {
  for (const button of document.querySelectorAll(`[data-do="${name}"]`)) button.addEventListener("click", act);
}
byId("picker").addEventListener("change", () => openFiles(control("picker").files).then(() => (control("picker").value = "")));
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  openFiles(event.dataTransfer.files);
});
begin().catch((error) => notify(`The playground cannot start in this browser. ${sentence(error)}`, { kind: "fault" }));

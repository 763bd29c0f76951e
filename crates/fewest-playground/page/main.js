// The gallery, and the way between the screens. The address names the screen, so that Back works.

import { amount, byId, complain, control, element, emphasised, notify, paint, sentence, shape } from "page/dom.js";
import { ask, LongJob, Refusal } from "page/engine.js";
import { readFiles, readLink } from "page/files.js";
import { showMake } from "page/make.js";
import { leavePlay, showPlay } from "page/play.js";
import { dropStaleWork, showSolve } from "page/solve.js";
import { changes, commit, current, restore, travel, work } from "page/work.js";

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

function show() {
  const asked = location.hash.slice(1);
  const screen = work.index >= 0 && Object.hasOwn(SCREENS, asked) ? asked : "gallery";
  const title = work.reading?.title ?? "Untitled puzzle";
  const obstacle = screen === "play" || screen === "solve" ? work.refusal ?? (screen === "play" ? work.reading?.undrawn : null) : null;
  document.body.dataset.screen = screen;
  document.title = screen === "gallery" ? "fewest playground" : `${title} · fewest`;
  byId("name").textContent = byId("resume-name").textContent = title;
  byId("resume").hidden = work.index < 0;
  for (const name of ["gallery", ...Object.keys(SCREENS)]) byId(name).hidden = name !== screen || Boolean(obstacle);
  for (const name of Object.keys(SCREENS)) byId(`to-${name}`).ariaCurrent = name === screen ? "page" : null;
  byId("obstacle").hidden = !obstacle;
  byId("obstacle-text").replaceChildren(...emphasised(obstacle ? sentence(obstacle) : ""));
  dropStaleWork();
  if (screen !== "play") leavePlay();
  if (!obstacle && work.readText === current().text) SCREENS[screen]?.();
}

/** @type {LongJob<"generate"> | null} */
let search = null;

/** Ends what was said and sought about the puzzle in hand. */
function turnOver() {
  search?.cancel();
  byId("notice").replaceChildren();
}

/** @param {string} text @param {string} screen */
async function open(text, screen) {
  turnOver();
  await commit(text);
  location.hash = screen;
}

async function route() {
  const code = location.hash.match(/^#puzzle=(.*)/)?.[1];
  if (code !== undefined) {
    let screen = work.index >= 0 ? "#make" : "#gallery";
    try {
      const [text, hadWork] = [await readLink(code), work.index >= 0];
      const isNew = text !== current().text;
      await commit(text);
      screen = work.refusal ? "#make" : "#play";
      if (hadWork && isNew) notify("This puzzle came with the link.", { action: ["Back to mine", () => travel(-1)] });
    } catch (error) {
      complain(error);
    }
    history.replaceState(null, "", screen);
  }
  show();
  scrollTo(0, 0);
}

/** @param {import("./types").Card} card */
function cardOf({ name, task, text, diagram }) {
  const picture = shape("svg", { "aria-hidden": "true" });
  paint(picture, diagram);
  const button = (/** @type {string} */ label, /** @type {string} */ screen) => (
    element("button", { className: screen, ariaLabel: `${label} ${name}`, onclick: () => open(text, screen) }, label)
  );
  return element(
    "li",
    {},
    element("div", { className: "picture", onclick: () => open(text, "play") }, picture),
    element("h3", {}, name),
    element("p", {}, task),
    element("div", { className: "row" }, button("Play", "play"), button("Solve", "solve")),
  );
}

/** @param {boolean} unique */
async function findStart(unique) {
  const [{ text }, { reading }] = [current(), work];
  if (!reading) return complain(new Refusal("mend the puzzle first"));
  search?.cancel();
  const job = (search = new LongJob("generate", { text, unique, seed: Math.floor(Math.random() * 2 ** 32) }));
  const dismiss = notify("Measuring every start that can reach the goal…", { kind: "busy", action: ["Stop", () => job.cancel()] });
  try {
    const found = await job.result.finally(dismiss);
    if (job.isCancelled || text !== current().text) return;
    if (!found) return void notify(unique ? "No start has a single shortest solution." : "No start can reach this goal.");
    await commit(found.text);
    const kind = unique ? "Of the starts with one shortest solution, none" : "No start";
    notify(`This takes ${amount(found.cost, reading.count)}. ${kind} takes more.`, { action: ["Undo", () => travel(-1)] });
  } catch (error) {
    if (!job.isCancelled) complain(error);
  }
}

/** @param {FileList | null | undefined} files */
async function openFiles(files) {
  try {
    const found = files?.length ? await readFiles([...files]) : null;
    if (found) await open(found.text, "solve");
    if (found?.hasMore) notify("The file has several puzzles. This is the first.");
  } catch (error) {
    complain(error);
  }
}

async function begin() {
  const [{ style, cards }] = await Promise.all([ask("gallery", {}), restore()]);
  document.head.prepend(element("style", {}, style));
  byId("cards").replaceChildren(...cards.map(cardOf));
  changes.addEventListener("change", show);
  addEventListener("hashchange", route);
  await route();
}

for (const [name, act] of Object.entries({
  new: () => open(NEW_PUZZLE, "make"),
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

// The screen that solves: progress, Stop, the checker's ruling, and the player of `fewest show`.

import { byId, control, element, emphasised, grouped, paint, sentence, svgById } from "page/dom.js";
import { LongJob } from "page/engine.js";
import { current, work } from "page/work.js";

/** @import { Progress, Solution } from "./types" */

const RULINGS = { verified: "Verified by the checker", "not checked": "Not fully checked", false: "The checker finds it false" };

const solver = {
  /** The text that all this is about. @type {string | null} */
  text: null,
  /** @type {LongJob<"solve"> | LongJob<"check"> | null} */
  job: null,
  /** @type {Solution | null} */
  solution: null,
};

/** The answer to the current puzzle, if it has been solved. */
export const solution = () => (solver.text === current().text ? solver.solution : null);

/** @param {number} since */
function elapsed(since) {
  const seconds = (performance.now() - since) / 1000;
  return `${seconds.toFixed(seconds < 1 ? 2 : 1)} s`;
}

/** @param {"solving" | "checking" | "done" | "failed"} phase @param {string} text */
function showPhase(phase, text) {
  byId("solve").dataset.phase = phase;
  byId("phase").textContent = text;
  control("stop").disabled = false;
}

/** @param {Progress} progress */
function showProgress({ cost, bound, positions }) {
  byId("live-plan").textContent = cost === undefined ? "none yet" : grouped(cost);
  byId("live-bound").textContent = grouped(bound);
  byId("live-share").style.width = `${cost ? (100 * bound) / cost : 0}%`;
  byId("live-positions").textContent = positions ? `${grouped(positions)} positions seen` : "";
}

/** @param {Solution} found */
function showAnswer({ html, headline }) {
  if (html.value === undefined) {
    const why = `${sentence(html.error?.message)} The answer can still be saved.`;
    return byId("answer").replaceChildren(element("div", { className: "bare" }, element("h2", {}, headline), element("p", {}, why)));
  }
  const frame = element("iframe", { title: "The answer", srcdoc: html.value });
  frame.sandbox.add("allow-scripts");
  frame.addEventListener("load", () => frame.focus({ preventScroll: true }));
  byId("answer").replaceChildren(frame);
}

/** @param {string} text @param {Solution} found @param {string} outcome */
async function check(text, found, outcome) {
  const job = (solver.job = new LongJob("check", { text, answer: found.json }));
  showPhase("checking", `${outcome} Checking…`);
  // On a phone the player needs the room of the header.
  if (!byId("solve").hidden) byId("solve").scrollIntoView({ block: "end" });
  const report = await job.result.catch((error) => ({ ruling: /** @type {const} */ ("not checked"), text: sentence(error) }));
  if (job.isCancelled) return;
  showPhase("done", outcome);
  Object.assign(byId("ruling"), { hidden: false, className: report.ruling.replace(" ", "-"), open: false });
  byId("ruling-name").textContent = RULINGS[report.ruling];
  byId("ruling-text").replaceChildren(...report.text.split("\n").map((line) => element("p", {}, ...emphasised(line))));
}

async function solve() {
  const [{ text }, began, diagram] = [current(), performance.now(), work.reading?.diagram];
  solver.job?.cancel();
  const job = new LongJob("solve", { text }, showProgress);
  Object.assign(solver, { text, job, solution: null });
  byId("ruling").hidden = true;
  byId("answer").replaceChildren();
  if (diagram) paint(svgById("waiting"), diagram);
  else svgById("waiting").replaceChildren();
  showProgress({ bound: 0 });
  showPhase("solving", "Solving…");
  const clock = setInterval(() => (byId("live-time").textContent = elapsed(began)), 100);
  try {
    const found = await job.result.finally(() => clearInterval(clock));
    if (job.isCancelled) return;
    solver.solution = found;
    showAnswer(found);
    const verb = found.stopped === "memory" ? "The browser's memory ran out after" : found.stopped ? "Stopped after" : "Answered in";
    await check(text, found, `${verb} ${elapsed(began)}.`);
  } catch (error) {
    if (!job.isCancelled) showPhase("failed", sentence(error));
  }
}

/** Work goes on while another screen is on show, unless the puzzle changes. */
export function dropStaleWork() {
  if (solver.text === current().text) return;
  solver.job?.cancel();
  solver.text = null;
}

export function showSolve() {
  if (solver.text !== current().text) solve();
}

byId("again").addEventListener("click", solve);
byId("stop").addEventListener("click", () => {
  solver.job?.stop();
  control("stop").disabled = true;
});

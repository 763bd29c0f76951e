// The screen on which the user plays: the count, undo and hints.

import { amount, byId, CELL, control, distance, emphasised, grouped, sentence, svgById } from "page/dom.js";
import { ask, LongJob } from "page/engine.js";
import { choose, moveTowards, press, showTable, table } from "page/table.js";
import { current, store, work } from "page/work.js";

/** @import { Point, Summary } from "./types" */

/** In milliseconds. */
const STEP_TIME = 90;
const UNITS = { moves: "Your moves", runs: "Your runs", length: "Your length" };

const game = {
  /** The text that `best` is for. @type {string | null} */
  text: null,
  /** @type {Summary | null} */
  best: null,
  isSolved: false,
  /** The moves that the hint on show stands for. @type {number[] | null} */
  hint: null,
  /** @type {{ best?: LongJob<"hint">, hint?: LongJob<"hint"> }} */
  jobs: {},
  /** Moves are known by their index in one position, so none is taken until the next is on show. */
  isBusy: false,
};

/** @param {string} text @param {string} tone */
function say(text, tone = "") {
  byId("remark").className = tone;
  byId("remark").replaceChildren(...emphasised(text));
}

function showScore() {
  const [{ best }, { diagram }] = [game, table];
  if (!diagram) return;
  byId("unit").textContent = UNITS[diagram.count];
  byId("yours").textContent = grouped(diagram.cost);
  const [name, value] = !best ? ["Fewest", "…"]
    : best.status === "impossible" ? ["Fewest", "none"]
    : best.cost === null ? ["At least", best.bound ?? "0"]
    : [best.status === "optimal" ? "Fewest" : "Best found", best.cost];
  byId("best-name").textContent = name;
  byId("best").textContent = grouped(value);
  control("back").disabled = control("restart").disabled = current().turns.length === 0;
  control("hint").disabled = game.isSolved;
  if (game.jobs.hint || game.hint) return;
  if (game.isSolved) {
    const isBest = best?.bound === diagram.cost;
    const verdict = isBest ? "Nobody can do better." : best?.status === "optimal" ? `It can be done in ${grouped(best.cost ?? "")}.` : "";
    say(`Solved in ${amount(diagram.cost, diagram.count)}! ${verdict}`, "won");
  } else if (best?.status === "impossible") {
    say("This puzzle has no solution. Solve shows why.", "lost");
  } else if (diagram.moves.length === 0) {
    say("No move is left. Undo, or start again.", "lost");
  } else {
    say(`Drag a piece, or tap it to see its moves.${diagram.count === "runs" ? " Moves of one piece in a row are one run." : ""}`);
  }
}

function dropHint() {
  game.jobs.hint?.cancel();
  game.jobs.hint = undefined;
  game.hint = null;
  byId("hint").textContent = "Hint";
}

async function showPosition() {
  const version = current();
  const { diagram, isSolved } = await ask("play", { text: version.text, moves: version.turns.flat() });
  if (version !== current()) return;
  dropHint();
  game.isSolved = isSolved;
  showTable(diagram);
  showScore();
}

/** Changes the moves played, and shows the position. @param {(turns: number[][]) => void | Promise<void>} change */
async function alter(change) {
  if (game.isBusy) return;
  game.isBusy = true;
  svgById("table").ariaBusy = "true";
  try {
    await change(current().turns);
    await showPosition();
  } catch (error) {
    say(sentence(error), "lost");
  } finally {
    store();
    game.isBusy = false;
    svgById("table").ariaBusy = "false";
  }
}

const pause = () => new Promise((resolve) => setTimeout(resolve, STEP_TIME));

/** A piece that was dragged several cells goes on step by step, for as long as that brings it nearer. @param {number} move @param {Point} [towards] */
function play(move, towards) {
  if (move === table.hinted && !towards) return playHint();
  return alter(async (turns) => {
    const turn = /** @type {number[]} */ ([]);
    turns.push(turn);
    for (let next = /** @type {number | undefined} */ (move); next !== undefined && table.diagram;) {
      const { piece, to } = table.diagram.moves[next];
      const isStep = distance(table.diagram.pieces[piece].cells[0], to) <= CELL;
      turn.push(next);
      table.chosen = piece;
      if (!towards || !isStep || turns !== current().turns) return;
      await showPosition();
      next = moveTowards(piece, towards);
    }
  });
}

function playHint() {
  const moves = game.hint ?? [];
  return alter(async (turns) => {
    const turn = moves.slice(0, 1);
    turns.push(turn);
    for (const move of moves.slice(1)) {
      await showPosition();
      await pause();
      turn.push(move);
    }
  });
}

async function hint() {
  if (game.hint) return playHint();
  if (game.jobs.hint || game.isSolved || game.isBusy) return;
  const job = (game.jobs.hint = new LongJob("hint", { text: current().text, moves: current().turns.flat() }));
  say("Thinking…");
  try {
    const { summary, moves } = await job.result;
    const { diagram } = table;
    if (job.isCancelled || !diagram) return;
    game.jobs.hint = undefined;
    if (summary.status === "impossible") return say("The goal cannot be reached from here.", "lost");
    if (moves.length === 0 || summary.cost === null) return say("No plan was found in a few seconds. Solve looks for longer.", "lost");
    const { piece, name } = diagram.moves[moves[0]];
    const rest = `${summary.status === "optimal" ? "The fewest from here is" : "From here it can be done in"} ${amount(summary.cost, diagram.count)}.`;
    game.hint = moves;
    table.hinted = moves[0];
    choose(piece);
    byId("hint").textContent = "Play it";
    const { label, name: from } = diagram.pieces[piece];
    say(`Move \`${label}\` from ${from} to ${name}${moves.length > 1 ? ", and onwards" : ""}. ${rest}`, "tip");
  } catch (error) {
    if (job.isCancelled) return;
    game.jobs.hint = undefined;
    say(sentence(error), "lost");
  }
}

export function leavePlay() {
  dropHint();
  if (game.best) return;
  game.jobs.best?.cancel();
  game.text = null;
}

export async function showPlay() {
  const [{ text }, diagram] = [current(), work.reading?.diagram];
  byId("task").replaceChildren(...emphasised(diagram?.task ?? ""));
  byId("play-goal").hidden = !diagram?.goal || diagram.goal.isSparse;
  if (diagram?.goal) {
    byId("goal-name").textContent = diagram.goal.heading;
    svgById("goal-view").setAttribute("viewBox", diagram.goal.view.join(" "));
    svgById("goal-view").innerHTML = diagram.goal.svg;
  }
  if (game.text !== text) {
    game.jobs.best?.cancel();
    Object.assign(game, { text, best: null, isSolved: false });
    table.chosen = null;
    const job = (game.jobs.best = new LongJob("hint", { text, moves: [] }));
    job.result.then(({ summary }) => {
      if (job.isCancelled) return;
      game.best = summary;
      showScore();
    }, () => job.isCancelled || (byId("best").textContent = "?"));
  }
  await showPosition().catch((error) => {
    if (diagram) showTable(diagram);
    showScore();
    say(sentence(error), "lost");
  });
}

const back = () => alter((turns) => void turns.pop());
const restart = () => alter((turns) => void turns.splice(0));

table.onMove = play;
byId("back").addEventListener("click", back);
byId("restart").addEventListener("click", restart);
byId("hint").addEventListener("click", hint);
document.addEventListener("keydown", (event) => {
  if (byId("play").hidden || event.altKey || document.querySelector("dialog[open]")) return;
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = event.ctrlKey || event.metaKey ? { z: back } : { u: back, Backspace: back, h: hint };
  keys[event.key]?.();
  if (keys[event.key] || (!event.ctrlKey && !event.metaKey && press(event))) event.preventDefault();
});

// The screen on which the user plays: the count, undo, redo and hints.

import { amount, byId, CELL, control, distance, emphasised, grouped, sentence, svgById } from "page/dom.js";
import { ask, LongJob } from "page/engine.js";
import { movesOf, NO_GAME, withStep, wound } from "page/game.js";
import { choose, moveTowards, press, showTable, table } from "page/table.js";
import { current, gameInHand, keepGame, work } from "page/work.js";

/** @import { Game, Point, Summary } from "./types" */

/** In milliseconds. */
const STEP_TIME = 90;
const UNITS = { moves: "Your moves", runs: "Your runs", length: "Your length" };

const game = {
  /** The text that `best` is for. @type {string | null} */
  text: null,
  /** @type {Summary | null} */
  best: null,
  /** The game on show, and the `work.epoch` that it is of. */
  played: NO_GAME,
  epoch: -1,
  /** The names of the moves on the table. @type {string[]} */
  offered: [],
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
  control("back").disabled = !wound(game.played, -1);
  control("forward").disabled = !wound(game.played, 1);
  control("restart").disabled = movesOf(game.played).length === 0;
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
  } else if (game.played.steps[game.played.at - 1] === "restart") {
    say("You are back at the start. Undo brings back your game.");
  } else if (game.played === NO_GAME && work.contents?.games.size) {
    say("Drag a piece, or tap it to see its moves. History has your game on another version of this puzzle.");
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

/** A position that the library refuses leaves the start on the table, and Undo and Restart at hand. */
async function showPosition() {
  const [{ epoch }, { text }] = [work, current()];
  const played = await gameInHand();
  const refused = (/** @type {unknown} */ error) => ({ diagram: work.reading?.diagram, offered: [], isSolved: false, error });
  const position = await ask("play", { text, moves: movesOf(played) }).catch(refused);
  if (epoch !== work.epoch) return;
  dropHint();
  Object.assign(game, { played, epoch, offered: position.offered, isSolved: position.isSolved });
  if (position.diagram) showTable(position.diagram);
  showScore();
  if ("error" in position) say(sentence(position.error), "lost");
}

/** False while the table is behind a change from elsewhere, such as another tab. */
const isInStep = () => game.epoch === work.epoch;

/** Stores a game and shows it. The result is false if a change from elsewhere has overtaken it. @param {Game} played */
async function advance(played) {
  keepGame(played);
  const { epoch } = work;
  await showPosition();
  return epoch === work.epoch;
}

/** Takes no other move until this change is on show. @param {(before: Game) => Promise<unknown>} change */
async function alter(change) {
  if (game.isBusy || !isInStep()) return;
  game.isBusy = true;
  svgById("table").ariaBusy = "true";
  try {
    await change(game.played);
  } finally {
    game.isBusy = false;
    svgById("table").ariaBusy = "false";
  }
}

const pause = () => new Promise((resolve) => setTimeout(resolve, STEP_TIME));

/** A piece that was dragged several cells goes on step by step, for as long as that brings it nearer. @param {number} move @param {Point} [towards] */
function play(move, towards) {
  if (move === table.hinted && !towards) return playHint();
  return alter(async (before) => {
    const turn = /** @type {string[]} */ ([]);
    for (let next = /** @type {number | undefined} */ (move); next !== undefined && table.diagram;) {
      const { piece, to } = table.diagram.moves[next];
      const isStep = distance(table.diagram.pieces[piece].cells[0], to) <= CELL;
      turn.push(game.offered[next]);
      table.chosen = piece;
      const isShown = await advance(withStep(before, [...turn]));
      next = isShown && towards && isStep ? moveTowards(piece, towards) : undefined;
    }
  });
}

function playHint() {
  const moves = game.hint ?? [];
  return alter(async (before) => {
    const turn = /** @type {string[]} */ ([]);
    for (const move of moves) {
      const { epoch } = work;
      if (turn.length > 0) await pause();
      if (epoch !== work.epoch) return;
      turn.push(game.offered[move]);
      if (!(await advance(withStep(before, [...turn])))) return;
    }
  });
}

async function hint() {
  if (game.hint) return playHint();
  if (game.jobs.hint || game.isSolved || game.isBusy || !isInStep()) return;
  const job = (game.jobs.hint = new LongJob("hint", { text: current().text, moves: movesOf(game.played) }));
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
  await showPosition();
}

/** @param {number} by */
function wind(by) {
  return alter(async (before) => {
    const after = wound(before, by);
    if (after) await advance(after);
  });
}

const back = () => wind(-1);
const forward = () => wind(1);
const restart = () => alter((before) => advance(withStep(before, "restart")));

table.onMove = play;
byId("back").addEventListener("click", back);
byId("forward").addEventListener("click", forward);
byId("restart").addEventListener("click", restart);
byId("hint").addEventListener("click", hint);
document.addEventListener("keydown", (event) => {
  if (byId("play").hidden || event.altKey || document.querySelector("dialog[open]")) return;
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = event.ctrlKey || event.metaKey ? { z: back, Z: forward, y: forward } : { u: back, r: forward, Backspace: back, h: hint };
  keys[event.key]?.();
  if (keys[event.key] || (!event.ctrlKey && !event.metaKey && press(event))) event.preventDefault();
});

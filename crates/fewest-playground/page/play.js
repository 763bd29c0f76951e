// The screen on which the user plays: the count, undo, redo and hints.

import { dead, forgetDeadEnd, lookForDeadEnd } from "page/dead.js";
import { amount, byId, CELL, complain, control, distance, emphasised, grouped, sentence, svgById } from "page/dom.js";
import { ask, LongJob } from "page/engine.js";
import { movesOf, NO_GAME, withStep, wound } from "page/game.js";
import { namedCellAt } from "page/lattice.js";
import { choose, isArrow, moveTowards, press, showCulprits, showJumps, showTable, soleWalker, table } from "page/table.js";
import { current, gameInHand, keepGame, work } from "page/work.js";

/** @import { Diagram, Game, Point, Summary } from "./types" */

/** In milliseconds: the pause after one step, and the most for all those of a walk. */
const STEP_TIME = 90;
const WALK_TIME = 900;
const UNITS = { moves: "Your moves", runs: "Your runs", length: "Your length", pushes: "Your pushes" };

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
  /** Whether the last move is a chain that can go on. */
  canGoOn: false,
  /** The names of the moves that the hint on show stands for. @type {string[] | null} */
  hint: null,
  /** @type {{ best?: LongJob<"hint">, hint?: LongJob<"hint"> }} */
  jobs: {},
  /** Moves are known by their index in one position, so none is taken until the next is on show. */
  isBusy: false,
  /** The arrows that were pressed meanwhile. To lose one would send a pusher astray. @type {string[]} */
  arrows: [],
};

/** @param {string} text @param {string} tone */
function say(text, tone = "") {
  byId("remark").className = tone;
  byId("remark").replaceChildren(...emphasised(text));
}

/** @param {Diagram} diagram */
function advice(diagram) {
  if (game.canGoOn) return "Jump on with the same piece, and it is still one move.";
  const how = soleWalker(diagram) === null ? "Drag a piece, or tap it to see its moves." : "Arrows walk and push. Tap a cell to walk there, or a dot to step or push.";
  return diagram.count === "runs" ? `${how} Moves of one piece in a row are one run.` : how;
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
  showCulprits(dead.found?.cells ?? []);
  if (game.jobs.hint || game.hint) return;
  if (game.isSolved) {
    const isBest = best?.bound === diagram.cost;
    const verdict = isBest ? "Nobody can do better." : best?.status === "optimal" ? `It can be done in ${grouped(best.cost ?? "")}.` : "";
    say(`Solved in ${amount(diagram.cost, diagram.count)}! ${verdict}`, "won");
  } else if (best?.status === "impossible") {
    say("This puzzle has no solution. Solve shows why.", "lost");
  } else if (diagram.moves.length === 0) {
    say("No move is left. Undo, or start again.", "lost");
  } else if (dead.found) {
    say(`The goal cannot be reached from here. ${dead.found.reason && `${sentence(dead.found.reason)} `}Undo, or start again.`, "lost");
  } else if (game.played.steps[game.played.at - 1] === "restart") {
    say("You are back at the start. Undo brings back your game.");
  } else if (game.played === NO_GAME && work.contents?.games.size) {
    say(`${advice(diagram)} History has your game on another version of this puzzle.`);
  } else {
    say(advice(diagram));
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
  const refused = (/** @type {unknown} */ error) => ({ diagram: work.reading?.diagram, offered: [], isSolved: false, canGoOn: false, error });
  const position = await ask("play", { text, moves: movesOf(played) }).catch(refused);
  if (epoch !== work.epoch) return;
  dropHint();
  Object.assign(game, { played, epoch, offered: position.offered, isSolved: position.isSolved, canGoOn: position.canGoOn });
  if (position.diagram) showTable(position.diagram);
  const mayBeDead = (position.diagram?.hasPushes || position.diagram?.hasCaptures) && position.offered.length > 0;
  if (mayBeDead && movesOf(played).length > 0) lookForDeadEnd(text, movesOf(played), showScore);
  else forgetDeadEnd();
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
  while (game.arrows.length > 0 && !game.isBusy) press({ key: game.arrows.shift() ?? "" });
}

/** @param {number} time */
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

/** The result is false if a change from elsewhere has come meanwhile. @param {number} move */
async function showJumpsInStep(move) {
  await showJumps(move);
  return isInStep();
}

/** A piece that was dragged several cells goes on step by step, for as long as that brings it nearer. @param {number} move @param {Point} [towards] */
function play(move, towards) {
  if (move === table.hinted && !towards) return playHint();
  return alter(async (before) => {
    const turn = /** @type {string[]} */ ([]);
    for (let next = /** @type {number | undefined} */ (move); next !== undefined && table.diagram;) {
      const { piece, to } = table.diagram.moves[next];
      const isStep = distance(table.diagram.pieces[piece].cells[0], to) <= 1.01 * CELL;
      turn.push(game.offered[next]);
      table.chosen = piece;
      // A piece that was dragged is at its end already.
      if (!towards && !(await showJumpsInStep(next))) return;
      const isShown = await advance(withStep(before, [...turn]));
      next = isShown && towards && isStep ? moveTowards(piece, towards) : undefined;
    }
  });
}

/** Plays moves one after another, as one step of the game. @param {Game} before @param {string[]} names */
async function playInTurn(before, names) {
  for (let count = 1; count <= names.length; count++) {
    if (count > 1) await pause(Math.min(STEP_TIME, WALK_TIME / names.length));
    if (!isInStep() || !(await advance(withStep(before, names.slice(0, count))))) return;
  }
}

function playHint() {
  const names = game.hint ?? [];
  return alter(async (before) => {
    if (table.hinted !== null) await showJumps(table.hinted);
    await playInTurn(before, names);
  });
}

/** @param {number} piece @param {Point} point */
function walk(piece, point) {
  return alter(async (before) => {
    if (!table.diagram) return;
    const { isHex, pieces } = table.diagram;
    const [middle] = pieces[piece].cells;
    const ends = { from: namedCellAt(middle, isHex, middle), to: namedCellAt(point, isHex, middle) };
    const names = await ask("walk", { text: current().text, moves: movesOf(before), ...ends }).catch(complain);
    if (names?.length === 0 && !game.isSolved && !dead.found) say("No walk leads there.");
    await playInTurn(before, names ?? []);
  });
}

async function hint() {
  if (game.hint) return playHint();
  if (game.jobs.hint || game.isSolved || game.isBusy || !isInStep()) return;
  const job = (game.jobs.hint = new LongJob("hint", { text: current().text, moves: movesOf(game.played) }));
  say("Thinking…");
  try {
    const { summary, first, moves } = await job.result;
    const { diagram } = table;
    if (job.isCancelled || !diagram) return;
    game.jobs.hint = undefined;
    if (summary.status === "impossible") return say("The goal cannot be reached from here.", "lost");
    if (first === null || summary.cost === null) return say("No plan was found in a few seconds. Solve looks for longer.", "lost");
    const { piece, name } = diagram.moves[first];
    const rest = `${summary.status === "optimal" ? "The fewest from here is" : "From here it can be done in"} ${amount(summary.cost, diagram.count)}.`;
    game.hint = moves;
    table.hinted = first;
    choose(piece);
    byId("hint").textContent = "Play it";
    const { label, name: from } = diagram.pieces[piece];
    const onwards = diagram.count === "pushes" && summary.cost !== "0" ? ", and on to the next push" : ", and onwards";
    say(`Move \`${label}\` from ${from} to ${name}${moves.length > 1 ? onwards : ""}. ${rest}`, "tip");
  } catch (error) {
    if (job.isCancelled) return;
    game.jobs.hint = undefined;
    say(sentence(error), "lost");
  }
}

export function leavePlay() {
  forgetDeadEnd();
  game.arrows.length = 0;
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
table.onWalk = walk;
byId("back").addEventListener("click", back);
byId("forward").addEventListener("click", forward);
byId("restart").addEventListener("click", restart);
byId("hint").addEventListener("click", hint);
document.addEventListener("keydown", (event) => {
  if (byId("play").hidden || event.altKey || document.querySelector("dialog[open]")) return;
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = event.ctrlKey || event.metaKey ? { z: back, Z: forward, y: forward } : { u: back, r: forward, Backspace: back, h: hint };
  if (game.isBusy && isArrow(event.key) && table.diagram?.hasPushes) {
    // A key that is held down must not run on after it is let go.
    if (!event.repeat) game.arrows.push(event.key);
    return event.preventDefault();
  }
  keys[event.key]?.();
  if (keys[event.key] || (!event.ctrlKey && !event.metaKey && press(event))) event.preventDefault();
});

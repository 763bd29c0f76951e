// The screen on which a puzzle is made: its text, its settings, and undo.

import { byId, complain, control, element, emphasised, sentence } from "page/dom.js";
import { showDrawing } from "page/drawing.js";
import { commit, current, edit, sketch, travel, work } from "page/work.js";

/** In milliseconds. After a longer pause, typing begins a new step of undo. */
const PAUSE = 1200;

const text = control("text");
/** When the user last typed, and what the text then was. */
const typed = { at: -Infinity, text: "" };

/** The offset of a place whose column counts characters, from 1. @param {import("./types").Point} place */
function offsetOf([line, column]) {
  const lines = text.value.split("\n");
  const above = lines.slice(0, line - 1).reduce((sum, own) => sum + own.length + 1, 0);
  return above + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
}

/** Marks the error's line and character, on a copy of the text that lies under it. */
function showError() {
  const { refusal } = work;
  const place = refusal?.place;
  byId("error").hidden = !refusal;
  text.ariaInvalid = String(Boolean(refusal));
  byId("under").replaceChildren();
  if (!refusal) return;
  const onclick = () => {
    text.focus();
    if (place) text.setSelectionRange(offsetOf(place), offsetOf(place));
  };
  const where = place ? [element("button", { onclick }, `Line ${place[0]}, column ${place[1]}`), " "] : [];
  byId("error").replaceChildren(...where, ...emphasised(sentence(refusal)));
  if (!place) return;
  const [first, at] = [offsetOf([place[0], 1]), offsetOf(place)];
  const line = element("span", {}, text.value.slice(first, at), element("mark", {}, text.value[at]?.replace("\n", "") || " "));
  byId("under").append(text.value.slice(0, first), line);
  alignMarks();
}

function alignMarks() {
  byId("under").style.translate = `${-text.scrollLeft}px ${-text.scrollTop}px`;
}

export function showMake() {
  const { reading } = work;
  // A text area has `\n` alone at the ends of its lines.
  if (text.value !== current().text.replace(/\r\n?/g, "\n")) text.value = current().text;
  if (reading) {
    if (document.activeElement !== byId("title")) control("title").value = reading.title ?? "";
    const isListed = [...byId("rule").querySelectorAll("option")].some((option) => option.value === reading.rule);
    control("rule").value = isListed ? reading.rule ?? "" : "";
    control("count").value = reading.count;
  }
  control("settings").disabled = !reading && !sketch();
  control("undo").disabled = work.index < 1;
  control("redo").disabled = work.index === work.versions.length - 1;
  showError();
  showDrawing();
}

text.addEventListener("input", () => {
  const amends = performance.now() - typed.at < PAUSE && typed.text === current().text;
  Object.assign(typed, { at: performance.now(), text: text.value });
  byId("under").replaceChildren();
  commit(text.value, { amends });
});
text.addEventListener("scroll", alignMarks);

/** @param {string} id @param {(value: string) => import("./types").Change} change */
function setting(id, change) {
  byId(id).addEventListener("change", () => {
    const { value } = control(id);
    edit(() => change(value)).catch(complain);
  });
}

setting("title", (title) => ({ title }));
setting("rule", (moves) => ({ moves }));
setting("count", (count) => ({ count }));
byId("undo").addEventListener("click", () => travel(-1));
byId("redo").addEventListener("click", () => travel(1));
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (byId("make").hidden || event.target === byId("title") || !(event.ctrlKey || event.metaKey)) return;
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  travel(key === "y" || event.shiftKey ? 1 : -1);
});

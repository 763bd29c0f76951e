// The screen on which a puzzle is made: its text, its settings, and undo.

import { byId, complain, control, element, emphasised, sentence } from "page/dom.js";
import { showDrawing } from "page/drawing.js";
import { changes, commit, current, set, sketch, title, travel, work } from "page/work.js";

/** In milliseconds. After a longer pause, typing begins a new step of undo. */
const PAUSE = 1200;

const text = control("text");
/** When the user last typed in the text. The keys of one streak make one version. */
const typed = { at: -Infinity, streak: {}, isOneKey: false };
/** A title is one streak, however long it takes. */
let titleStreak = {};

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

/** The text does not wait to be read, or the user could type on in one that is no longer current. */
function showText() {
  // A text area has `\n` alone at the ends of its lines.
  if (text.value !== current().text.replace(/\r\n?/g, "\n")) text.value = current().text;
  const { line, index } = work.contents?.puzzle ?? { line: [], index: 0 };
  control("undo").disabled = index === 0;
  control("redo").disabled = index >= line.length - 1;
}

export function showMake() {
  const { reading } = work;
  showText();
  if (control("title").value !== (title() ?? "")) control("title").value = title() ?? "";
  if (reading) {
    const isListed = [...byId("rule").querySelectorAll("option")].some((option) => option.value === reading.rule);
    control("rule").value = isListed ? reading.rule ?? "" : "";
    control("count").value = reading.count;
  }
  control("settings").disabled = !reading && !sketch();
  showError();
  showDrawing();
}

changes.addEventListener("text", () => byId("make").hidden || showText());
text.addEventListener("beforeinput", ({ inputType }) => {
  const hasSelection = text.selectionStart !== text.selectionEnd;
  typed.isOneKey = !hasSelection && /^(insertText|insertLineBreak|insertCompositionText|deleteContent)/.test(inputType);
});
text.addEventListener("input", () => {
  // What is pasted over, or deleted at a stroke, must stay within reach of Undo.
  if (!typed.isOneKey || performance.now() - typed.at > PAUSE) typed.streak = {};
  typed.at = performance.now();
  typed.isOneKey = false;
  byId("under").replaceChildren();
  commit(text.value, { cause: "typing", streak: typed.streak });
});
text.addEventListener("scroll", alignMarks);

byId("title").addEventListener("focus", () => (titleStreak = {}));
byId("title").addEventListener("input", () => set({ title: control("title").value }, titleStreak).catch(complain));
byId("rule").addEventListener("change", () => set({ moves: control("rule").value }).catch(complain));
byId("count").addEventListener("change", () => set({ count: control("count").value }).catch(complain));
byId("undo").addEventListener("click", () => travel(-1).catch(complain));
byId("redo").addEventListener("click", () => travel(1).catch(complain));
document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (byId("make").hidden || event.target === byId("title") || !(event.ctrlKey || event.metaKey)) return;
  if (document.querySelector("dialog[open]")) return;
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  travel(key === "y" || event.shiftKey ? 1 : -1).catch(complain);
});

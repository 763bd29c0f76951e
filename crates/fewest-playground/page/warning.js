// The warning that stays at the top of the page for as long as the browser will not store.

import { byId } from "page/dom.js";
import { retry, storage, trouble } from "page/store.js";

const WARNINGS = {
  full: ["The browser's storage is full.", "Your latest changes are not stored. Save them as a file, or delete a puzzle from your shelf."],
  refused: ["This browser will not store your work.", "It may be lost when you close this tab. Save it as a file, or allow this page to store data."],
};

export function showWarning() {
  byId("warning").hidden = trouble === null;
  if (trouble) [byId("warning-cause").textContent, byId("warning-advice").textContent] = WARNINGS[trouble];
}

storage.addEventListener("trouble", showWarning);
byId("retry").addEventListener("click", retry);

// Puzzles in and out: files and links. What cannot be read leaves the user's work as it was.

import { byId, complain, control, notify } from "page/dom.js";
import { ask, Refusal, unwrap } from "page/engine.js";
import { solution } from "page/solve.js";
import { settledText, title } from "page/work.js";

/** In bytes. */
const LARGEST_FILE = 32 << 20;
const LARGEST_LINKED = 4 << 20;
const LONGEST_LINK = 100000;
/** A scenario has up to a thousand rows, and is meant to be tried with its first few. */
const USUAL_AGENTS = 50;

/** The files opened so far, which a puzzle may name, and the one that could not be read without another. */
const opened = { files: /** @type {Map<string, File>} */ (new Map()), waiting: /** @type {File | undefined} */ (undefined) };

/** Asks how many rows of a scenario to take. @param {File} file @returns {Promise<number | null>} */
async function askForAgents(file) {
  const rows = (await file.text()).split("\n").filter((line) => /^\s*\d/.test(line)).length;
  if (rows <= USUAL_AGENTS) return null;
  const dialog = /** @type {HTMLDialogElement} */ (byId("scenario"));
  Object.assign(control("agents"), { max: rows, value: USUAL_AGENTS });
  byId("rows-total").textContent = String(rows);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return control("agents").checkValidity() ? Number(control("agents").value) : USUAL_AGENTS;
}

/** Asks which level of a Sokoban file to take. @param {number} levels @returns {Promise<number>} */
async function askForLevel(levels) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("collection"));
  Object.assign(control("level"), { max: levels, value: 1 });
  byId("levels-total").textContent = String(levels);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return control("level").checkValidity() ? Number(control("level").value) : 1;
}

/** A Sokoban level may have been pasted into the text. @param {string} text */
function endingOf(text) {
  if (text.trimStart().startsWith("{")) return "json";
  return !text.includes("=") && /^[ \t]*#.*[@+].*#/m.test(text) ? "xsb" : "toml";
}

/** The puzzle's text, or null if a file is still to come. @param {File[]} picked */
export async function readFiles(picked) {
  const large = picked.find((file) => file.size > LARGEST_FILE);
  if (large) throw new Refusal(`${large.name} is too large for the browser, which opens 32 MiB; the fewest program reads it`);
  for (const file of picked) opened.files.set(file.name, file);
  const ending = (/** @type {RegExp} */ pattern) => picked.find((file) => pattern.test(file.name));
  const isPart = (/** @type {File} */ file) => /\.(map|geojson|csv|tsv|arcs|edges|lif)$/i.test(file.name);
  const main = ending(/\.(toml|scen)$/i) ?? picked.find((file) => !isPart(file)) ?? opened.waiting;
  if (!main) {
    notify(`${picked[0].name} is a board without pieces. Now open its scenario, or a puzzle that names it.`);
    return null;
  }
  opened.waiting = main;
  const [all, isScenario] = [[...opened.files.values()], /\.scen$/i.test(main.name)];
  if (isScenario && !all.some(isPart)) {
    notify(`${main.name} is a scenario. Now open its map.`);
    return null;
  }
  const agents = isScenario ? await askForAgents(main) : null;
  const bytes = new Uint8Array(await new Blob(all).arrayBuffer());
  /** @type {[string, number][]} */
  const files = all.map((file) => [file.name, file.size]);
  let found = await ask("open", { name: main.name, files, agents }, bytes);
  if ("levels" in found) found = await ask("open", { name: main.name, files, agents, level: await askForLevel(found.levels) }, bytes);
  opened.waiting = undefined;
  return "text" in found ? found : null;
}

/** The text of a link's puzzle. @param {string} code */
export async function readLink(code) {
  try {
    const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    let size = 0;
    const limit = new TransformStream({
      transform: (chunk, out) => ((size += chunk.length) > LARGEST_LINKED ? out.error(new RangeError()) : out.enqueue(chunk)),
    });
    return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit)).text();
  } catch {
    throw new Refusal("this link is broken, or was cut short; your own work is as you left it");
  }
}

async function share() {
  const text = await settledText();
  const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const code = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  if (code.length > LONGEST_LINK || text.length > LARGEST_LINKED / 4) {
    throw new Refusal("this puzzle is too large for a link; save it as a file");
  }
  const safe = code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  control("link").value = `${location.href.split("#")[0]}#puzzle=${safe}`;
  byId("copy").textContent = "Copy";
  /** @type {HTMLDialogElement} */ (byId("sharing")).showModal();
  control("link").select();
}

/** @param {string} text @param {string} ending @param {string} type */
function save(text, ending, type) {
  const words = title()?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["puzzle"];
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: `${words.slice(0, 6).join("-")}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {string} id @param {(found: import("./types").Solution) => void} act */
function onSaveAnswer(id, act) {
  byId(id).addEventListener("click", () => {
    const found = solution();
    try {
      if (found) act(found);
    } catch (error) {
      /** @type {HTMLDialogElement} */ (byId("saving")).close();
      complain(error);
    }
  });
}

byId("share").addEventListener("click", () => share().catch(complain));
byId("copy").addEventListener("click", async () => {
  control("link").select();
  const isCopied = await navigator.clipboard?.writeText(control("link").value).then(() => true, () => false);
  byId("copy").textContent = isCopied ? "Copied" : "Copy it by hand";
});
byId("save").addEventListener("click", () => {
  control("answer-files").disabled = !solution();
  byId("unsolved").hidden = Boolean(solution());
  /** @type {HTMLDialogElement} */ (byId("saving")).showModal();
});
byId("save-puzzle").addEventListener("click", async () => {
  const text = await settledText();
  save(text, endingOf(text), "application/octet-stream");
});
onSaveAnswer("save-answer", (found) => save(found.json, "answer.json", "application/json"));
onSaveAnswer("save-picture", (found) => save(unwrap(found.svg), "svg", "image/svg+xml"));
onSaveAnswer("save-player", (found) => save(unwrap(found.html), "html", "text/html"));

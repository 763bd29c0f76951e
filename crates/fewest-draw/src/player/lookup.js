// @ts-check
// Finding a piece by its name, and a cell's name by pointing at it.

/** Fewer labels than these are found by eye. */
const FEWEST_SOUGHT = 13;

/** Chooses the piece, and has the camera keep it in sight. @param {number} piece */
function seek(piece) {
  choose(piece);
  Object.assign(camera, { follows: false, tracks: true });
}

/** Seeks the first piece of this name after the chosen one. @param {string} text */
function findPiece(text) {
  const name = text.trim();
  const exact = labels.find((/** @type {{name: string}} */ label) => label.name === name);
  const label = exact ?? labels.find((/** @type {{name: string}} */ own) => own.name.toLowerCase() === name.toLowerCase());
  if (!label) {
    choose(null);
    if (name) element("piece").replaceChildren(node("p", `No piece is named “${name}”.`));
    return;
  }
  const number = labels.indexOf(label);
  const next = scene.pieceLabels.indexOf(number, (state.chosen?.piece ?? -1) + 1);
  seek(next < 0 ? scene.pieceLabels.indexOf(number) : next);
}

/** @param {number[]} point @returns {string | null} The name of the cell there. */
function cellAt([x, y]) {
  if (!width) return board.names[board.centres.findIndex((/** @type {number[]} */ [a, b]) => Math.hypot(a - x, b - y) < CELL / 2)] ?? null;
  const [column, row] = [Math.floor(x / CELL), Math.floor(y / CELL)];
  return board.columns[column] && board.rows[row] ? nameOf(row * width + column) : null;
}

/** @param {PointerEvent} event */
function readOut(event) {
  const name = cellAt(boardPoint(event));
  Object.assign(element("readout"), { hidden: name === null, textContent: name });
}

element("find").hidden = labels.length < FEWEST_SOUGHT;
canvas.addEventListener("pointermove", readOut);
canvas.addEventListener("pointerdown", readOut);
canvas.addEventListener("pointerleave", (/** @type {PointerEvent} */ event) => {
  // A finger leaves as soon as it is lifted, before its cell could be read.
  if (event.pointerType === "mouse") element("readout").hidden = true;
});

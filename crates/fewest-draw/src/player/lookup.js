// @ts-check
// Finding a piece or a cell by its name, and a cell's name by pointing at it.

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
  if (pieceCount === 0) return findCell(name);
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

/** Rings the cell or the station of this name on a bare graph, and brings it into sight. @param {string} name */
function findCell(name) {
  /** @type {[string, number[]][]} */
  const known = [...board.names.map((/** @type {string} */ cell, /** @type {number} */ place) => [cell, [place]]), ...board.stations];
  const found = known.find(([other]) => other === name) ?? known.find(([other]) => other.toLowerCase() === name.toLowerCase());
  const places = found?.[1] ?? [];
  element("found").setAttribute("d", places.map((place) => `M${centreOf(place)}h.1`).join(""));
  choose(null);
  if (places.length > 0) {
    const [x, y] = centreOf(places[0]);
    Object.assign(camera, { x, y });
    element("piece").replaceChildren(node("p", `Found ${places.map(fullName).join(", ")}.`));
  } else if (name) {
    element("piece").replaceChildren(node("p", `Nothing is named “${name}”.`));
  }
}

/** @param {number} place @returns {string} Its name on a graph, with those of its stations. */
function fullName(place) {
  /** @type {[string, number[]][]} */
  const stations = board.stations;
  const others = stations.filter(([name, places]) => places.includes(place) && name !== nameOf(place)).map(([name]) => name);
  return others.length > 0 ? `${others.join(", ")} (${nameOf(place)})` : nameOf(place);
}

/** @param {number[]} point @returns {string | null} The name of the nearest cell, and of any that seem to lie on it. */
function graphCellAt([x, y]) {
  /** In pixels. */
  const [REACH, BLUR] = [12, 2];
  /** @type {number[]} */
  const distances = board.centres.map((/** @type {number[]} */ [a, b]) => Math.hypot(a - x, b - y));
  const least = distances.reduce((one, other) => Math.min(one, other));
  if (least > Math.max(CELL / 2, REACH / camera.scale)) return null;
  const places = [...distances.keys()].filter((place) => distances[place] <= least + BLUR / camera.scale);
  return places.slice(0, 4).map(fullName).join(", ");
}

/** @param {number[]} point @returns {string | null} The name of the hexagon there. */
function hexCellAt([x, y]) {
  const row = Math.round((y - CELL / 2) / HEX_ROW);
  const right = Math.floor((2 * x) / CELL);
  const column = [right - 1, right].find((candidate) => isCell(candidate, row));
  return column === undefined ? null : nameOf(row * width + column);
}

/** @param {number[]} point @returns {string | null} The name of the cell there. */
function cellAt([x, y]) {
  if (!width) return graphCellAt([x, y]);
  if (board.isHex) return hexCellAt([x, y]);
  const [column, row] = [Math.floor(x / CELL), Math.floor(y / CELL)];
  return board.columns[column] && board.rows[row] ? nameOf(row * width + column) : null;
}

/** @param {PointerEvent} event */
function readOut(event) {
  const name = cellAt(boardPoint(event));
  Object.assign(element("readout"), { hidden: name === null, textContent: name });
}

element("find").hidden = pieceCount > 0 ? labels.length < FEWEST_SOUGHT : Boolean(width);
if (pieceCount === 0) Object.assign(element("find"), { placeholder: "Find a name", ariaLabel: "Find a cell or a station by its name" });
canvas.addEventListener("pointermove", readOut);
canvas.addEventListener("pointerdown", readOut);
canvas.addEventListener("pointerleave", (/** @type {PointerEvent} */ event) => {
  // A finger leaves as soon as it is lifted, before its cell could be read.
  if (event.pointerType === "mouse") element("readout").hidden = true;
});

// @ts-check
// The stops on a chosen route, and the ring round a piece that waits.

/** @typedef {{piece: number, from: number, until: number}} Wait In frames, where pieces move side by side. */

/** @type {Wait[]} */
const waits = scene.together?.waits ?? [];
/** By piece: the frame with which its last wait ends. */
const lastWaits = new Map(waits.map((wait) => [wait.piece, wait.until]));

/** @param {number} piece @returns {boolean} Whether it has a wait ahead, or is in one. */
function hasWaitLeft(piece) {
  return state.timeline === together && state.time < (lastWaits.get(piece) ?? 0);
}

/** @param {number} hop @returns {string} Words for the stop that it makes, if it makes any. */
function stopWords(hop) {
  return hop in scene.stops ? ` (stop ${scene.stops[hop]})` : "";
}

/** @param {number} piece @returns {{number: number, place: number}[]} Where its moves make stops, in their order. */
function stopsOf(piece) {
  const hops = Array.from(ownHops.subarray(firstHop[piece], firstHop[piece + 1])).filter((hop) => hop in scene.stops);
  return hops.map((hop) => ({ number: scene.stops[hop], place: scene.targets[hop] }));
}

/**
 * Paints a numbered diamond on each stop of a route. The pen counts in the board's units.
 * @param {number} piece
 * @param {string} outline A colour.
 */
function paintStops(piece, outline) {
  const { colour, ink } = labelOf(piece);
  const radius = Math.max(30, 13 / camera.scale);
  /** @type {Map<number, number>} */
  const painted = new Map();
  for (const { number, place } of stopsOf(piece)) {
    // Stops on one place stand side by side.
    const earlier = painted.get(place) ?? 0;
    painted.set(place, earlier + 1);
    const [middle, y] = centreOf(place);
    const x = middle + 1.6 * radius * earlier;
    const diamond = new Path2D(`M${x} ${y - radius}L${x + radius} ${y}L${x} ${y + radius}L${x - radius} ${y}z`);
    Object.assign(pen, { fillStyle: colour, strokeStyle: outline, lineWidth: radius / 7 });
    pen.fill(diamond);
    pen.stroke(diamond);
    const size = (number < 10 ? 1.1 : 0.8) * radius;
    Object.assign(pen, { fillStyle: ink, font: `700 ${size}px ${fontFamily}`, textAlign: "center" });
    pen.fillText(String(number), x, y + 0.35 * size);
  }
}

/**
 * Paints a ring round each piece that waits, which runs out with its wait.
 * @param {(piece: number) => number[]} pointOf A piece's middle on the canvas.
 * @param {number} size A cell's width on the canvas.
 */
function paintWaits(pointOf, size) {
  if (state.timeline !== together) return;
  const TOP = -Math.PI / 2;
  const radius = Math.max(0.48 * size, 8 * devicePixelRatio);
  Object.assign(pen, { strokeStyle: darkScheme.matches ? "#ffffff" : "#1c1f26", lineWidth: radius / 5, lineCap: "butt" });
  for (const { piece, from, until } of waits) {
    if (state.time < from || state.time >= until) continue;
    const [x, y] = pointOf(piece);
    pen.beginPath();
    pen.arc(x, y, radius, TOP, TOP + (2 * Math.PI * (until - state.time)) / (until - from));
    pen.stroke();
  }
}

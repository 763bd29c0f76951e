// The camera, and the canvas with the pieces and the chosen route. The board below it is SVG, and stands still.

const element = (id) => document.getElementById(id);
const stage = element("stage");
const canvas = stage.querySelector("canvas");
const pen = canvas.getContext("2d");

/** In pixels. */
const LARGEST_CELL = 150;
const SMALLEST_PIECE = 7;
const READABLE_CELL = 22;

/** `x` and `y` are the board's point in the middle; `zoom` is 1 where the whole board fits. */
const camera = { x: 0, y: 0, zoom: 1, scale: 1, follows: false, tracks: false, viewBox: "" };
/** Where each piece was last drawn. */
let spots = [];

function fittingScale() {
  const [, , width, height] = board.view;
  return Math.min(stage.clientWidth / width, stage.clientHeight / height, LARGEST_CELL / CELL) || 1;
}

/** Keeps the camera on the board, and points the SVG layers where it looks. */
function aim() {
  const [left, top, width, height] = board.view;
  camera.zoom = Math.max(1, Math.min(camera.zoom, LARGEST_CELL / CELL / fittingScale()));
  camera.scale = fittingScale() * camera.zoom;
  const [across, down] = [stage.clientWidth / camera.scale, stage.clientHeight / camera.scale];
  const within = (at, low, size, seen) => (
    seen >= size ? low + size / 2 : Math.max(low + seen / 2, Math.min(at, low + size - seen / 2))
  );
  camera.x = within(camera.x, left, width, across);
  camera.y = within(camera.y, top, height, down);
  const viewBox = `${camera.x - across / 2} ${camera.y - down / 2} ${across} ${down}`;
  if (viewBox === camera.viewBox) return;
  camera.viewBox = viewBox;
  for (const layer of stage.querySelectorAll(":scope > svg")) layer.setAttribute("viewBox", viewBox);
  stage.classList.toggle("zoomed", camera.zoom > 1);
  element("zoom").hidden = camera.zoom === 1 && camera.scale * CELL > 2 * READABLE_CELL && !board.ink;
  fitInk();
}

/** A long line or a folded board is seen from close by, and the camera goes where the plan does. */
function followIfLong() {
  const isLong = board.naming === "line" || (scene.trips.length > 0 && !scene.hasEffects);
  if (!isLong || hopCount === 0 || fittingScale() * CELL >= READABLE_CELL) return;
  Object.assign(camera, { follows: true, zoom: (1.4 * READABLE_CELL) / CELL / fittingScale() });
}

/** The middle of the current hop, along an axis. It changes steadily, so the camera never jumps. */
function focus(axis) {
  const middle = (frame) => {
    const hop = single.hopsBy[Math.max(1, Math.min(frame, single.length)) - 1];
    return (centreOf(sources[hop])[axis] + centreOf(scene.targets[hop])[axis]) / 2;
  };
  const [frame, share] = [Math.floor(state.time + 0.5), (state.time + 0.5) % 1];
  return middle(frame) * (1 - share) + middle(frame + 1) * share;
}

function boardPoint({ clientX, clientY }) {
  const box = stage.getBoundingClientRect();
  const [dx, dy] = [clientX - box.left - box.width / 2, clientY - box.top - box.height / 2];
  return [camera.x + dx / camera.scale, camera.y + dy / camera.scale];
}

/** Zooms, keeping the board's point `[x, y]` where it is. */
function zoomBy(factor, [x, y] = [camera.x, camera.y]) {
  const before = { ...camera };
  camera.zoom *= factor;
  aim();
  camera.x = x + ((before.x - x) * before.scale) / camera.scale;
  camera.y = y + ((before.y - y) * before.scale) / camera.scale;
}

const leavers = new Set(scene.leavers);
const isGone = (piece) => leavers.has(piece) && state.timeline.next(piece, state.time) === firstHop[piece + 1] && !hasWaitLeft(piece);

function pieceAt(event) {
  const [x, y] = boardPoint(event);
  let [nearest, least] = [null, Math.max(0.55 * CELL, 12 / camera.scale)];
  spots.forEach((spot, piece) => {
    if (isGone(piece)) return;
    const cells = labelOf(piece).skin?.cells ?? [[0, 0]];
    const distance = Math.min(...cells.map(([dx, dy]) => Math.hypot(spot.x + dx * CELL - x, spot.y + dy * CELL - y)));
    if (distance < least) [nearest, least] = [piece, distance];
  });
  return nearest;
}

function strokeRoute(route, colour, width, arcs = () => false) {
  pen.beginPath();
  route.forEach((place, index) => {
    const [x, y] = centreOf(place);
    graph.curves?.[route.lanes[index - 1]]?.forEach((point) => pen.lineTo(...point));
    if (index > 0 && arcs(index - 1)) pen.quadraticCurveTo((x + centreOf(route[index - 1])[0]) / 2, y - 180, x, y);
    else pen.lineTo(x, y);
  });
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round", lineCap: "round" });
  pen.stroke();
}

function drawChosen({ piece, route, shortest }, size) {
  const [text, page] = darkScheme.matches ? ["#eceef2", "#14171d"] : ["#1c1f26", "#ffffff"];
  const thickness = Math.max(9, 3.5 / camera.scale);
  const arcs = (index) => isArc(piece, ownHops[firstHop[piece] + index]);
  if (shortest && costOf(shortest) < costOf(route)) {
    pen.setLineDash([thickness / 2, 1.5 * thickness]);
    strokeRoute(shortest, text, 0.6 * thickness);
    pen.setLineDash([]);
  }
  strokeRoute(route, text, 1.5 * thickness, arcs);
  strokeRoute(route, labelOf(piece).colour, thickness, arcs);
  const ring = (x, y, radius, fill) => {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: fill, strokeStyle: text, lineWidth: thickness / 2 });
    pen.fill();
    pen.stroke();
  };
  ring(...centreOf(route[0]), 1.2 * thickness, text);
  ring(...centreOf(scene.goals[piece] ?? route.at(-1)), 1.7 * thickness, page);
  paintStops(piece, text);
  pen.lineWidth = thickness / 2;
  if (isGone(piece)) return;
  if (labelOf(piece).skin) {
    pen.translate(spots[piece].x, spots[piece].y);
    pen.lineWidth = thickness;
    pen.stroke(new Path2D(labelOf(piece).skin.outline));
  } else if (labelOf(piece).body === "tile") {
    pen.beginPath();
    pen.roundRect(spots[piece].x - 47, spots[piece].y - 47, 94, 94, 14);
    pen.stroke();
  } else {
    ring(spots[piece].x, spots[piece].y, Math.max(0.5 * size, 8 / camera.scale), "transparent");
  }
}

function draw() {
  if (camera.follows && state.timeline === single) [camera.x, camera.y] = [focus(0), focus(1)];
  if (camera.tracks) ({ x: camera.x, y: camera.y } = spotOf(state.chosen.piece));
  aim();
  const [across, down] = [stage.clientWidth, stage.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const scale = camera.scale * devicePixelRatio;
  const [left, top] = [across / 2 - camera.x * scale, down / 2 - camera.y * scale];
  // Pieces grow on a large board, as long as they do not cover it.
  const least = Math.min(SMALLEST_PIECE, Math.sqrt((stage.clientWidth * stage.clientHeight) / (12 * pieceCount)));
  const pixels = Math.max(CELL * scale, least * devicePixelRatio);
  const drawPiece = (piece) => {
    if (isGone(piece)) return;
    if (labelOf(piece).skin) {
      pen.setTransform(scale, 0, 0, scale, left + spots[piece].x * scale, top + spots[piece].y * scale);
      paintBlock(pen, labelOf(piece), pen.globalAlpha);
      return pen.resetTransform();
    }
    const [x, y] = [left + spots[piece].x * scale - pixels / 2, top + spots[piece].y * scale - pixels / 2];
    if (x < -pixels || y < -pixels || x > across || y > down) return;
    if (pixels >= 4) return pen.drawImage(spriteOf(labelOf(piece), Math.ceil(pixels)), x, y, pixels, pixels);
    pen.fillStyle = labelOf(piece).colour;
    pen.fillRect(x, y, pixels, pixels);
  };
  const pointOf = (piece) => [left + spots[piece].x * scale, top + spots[piece].y * scale];
  const drawTag = (piece) => paintTag(piece, pointOf(piece), pixels);

  spots = scene.starts.map((_, piece) => spotOf(piece));
  pen.clearRect(0, 0, across, down);
  pen.globalAlpha = state.chosen && hopCount > 0 ? 0.45 : 1;
  const alpha = pen.globalAlpha;
  spots.forEach((spot, piece) => {
    pen.globalAlpha = alpha * (spot.opacity ?? 1);
    if (!spot.isMoving) drawPiece(piece);
  });
  pen.globalAlpha = alpha;
  spots.forEach((spot, piece) => spot.isMoving && drawPiece(piece));
  if (board.hasTags) spots.forEach((_, piece) => drawTag(piece));
  pen.globalAlpha = 1;
  paintWaits(pointOf, pixels);
  if (!state.chosen) return;
  pen.setTransform(scale, 0, 0, scale, left, top);
  drawChosen(state.chosen, pixels / scale);
  pen.resetTransform();
  drawPiece(state.chosen.piece);
  if (board.hasTags) drawTag(state.chosen.piece);
}


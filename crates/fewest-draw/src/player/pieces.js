// Paints pieces, in the shapes that `backdrop.rs` gives them in SVG.

const labels = scene.labels.map(([name, body, colour, ink, text, fontSize, leaps, rule, skin]) => (
  { name, body, colour, ink, text, fontSize, leaps, skin: scene.skins[skin], offsets: scene.rules[rule] }
));
const labelOf = (piece) => labels[scene.pieceLabels[piece]];
const figures = new Map(scene.figures.all.map((figure) => (
  [figure.name, { body: new Path2D(figure.body + scene.figures.foot), lines: new Path2D(figure.lines) }]
)));
const fontFamily = getComputedStyle(document.body).fontFamily;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/** Paints a piece around the origin, in a cell of 100 that takes `size` pixels. */
function paintPiece(pen, label, size, hasText) {
  const figure = figures.get(label.body);
  const outline = (path) => {
    pen.fill(path);
    pen.stroke(path);
  };
  const shape = new Path2D();
  let textAt = 0;
  pen.fillStyle = label.colour;
  pen.lineJoin = pen.lineCap = "round";
  if (figure) {
    pen.save();
    pen.translate(-50, -50);
    pen.lineWidth = 3;
    pen.strokeStyle = "#15171c";
    outline(figure.body);
    pen.strokeStyle = label.ink;
    pen.stroke(figure.lines);
    pen.restore();
    textAt = 26;
    if (label.text) shape.arc(textAt, textAt, 19, 0, 2 * Math.PI);
    pen.strokeStyle = "#15171c";
  } else {
    if (label.body === "tile") shape.roundRect(-45, -45, 90, 90, 12);
    else shape.arc(0, 0, 41, 0, 2 * Math.PI);
    pen.strokeStyle = darkScheme.matches ? "#ffffff59" : "#1c1f2659";
  }
  // A small piece needs a pixel of outline to stand out from the walls.
  pen.lineWidth = Math.max(figure ? 3 : 2.5, Math.min(110 / size, 16));
  outline(shape);
  if (!hasText) return;
  pen.fillStyle = label.ink;
  pen.font = `700 ${label.fontSize}px ${fontFamily}`;
  pen.textAlign = "center";
  pen.fillText(label.text, textAt, textAt + 0.35 * label.fontSize);
}

function paintBlock(pen, label, alpha) {
  for (const [path, colour, opacity] of label.skin.layers) {
    Object.assign(pen, { fillStyle: colour ?? label.colour, globalAlpha: alpha * opacity });
    pen.fill(new Path2D(path));
  }
  Object.assign(pen, { fillStyle: label.ink, globalAlpha: alpha, font: `700 ${label.fontSize}px ${fontFamily}`, textAlign: "center" });
  for (const [x, y] of label.skin.texts) pen.fillText(label.text, x, y + 0.35 * label.fontSize);
}

/** Each look is painted once for each size, since copying an image is far cheaper than setting text. */
const sprites = { size: 0, byLook: new Map() };

function spriteOf(label, size) {
  if (sprites.size !== size) Object.assign(sprites, { size, byLook: new Map() });
  const hasText = (size * label.fontSize) / CELL >= 5.5;
  const key = hasText ? label : (label.plainLook ??= label.body + label.colour);
  let sprite = sprites.byLook.get(key);
  if (!sprite) {
    sprite = Object.assign(document.createElement("canvas"), { width: size, height: size });
    const pen = sprite.getContext("2d");
    pen.setTransform(size / CELL, 0, 0, size / CELL, size / 2, size / 2);
    paintPiece(pen, label, size, hasText);
    sprites.byLook.set(key, sprite);
  }
  return sprite;
}

/** Whether the hop is drawn as an arc over the row. */
function isArc(piece, hop) {
  const isLong = Math.abs(scene.targets[hop] - sources[hop]) > 1;
  return board.arcs && isLong && labelOf(piece).leaps && !skips.has(single.frames[hop]);
}

/** Where the piece is drawn now, and whether it is on its way. */
function spotOf(piece) {
  const { place, hop } = state.timeline.locate(piece, state.time);
  const [x, y] = centreOf(place);
  if (hop === null) return { x, y, isMoving: false };
  const linear = state.timeline.share(hop, state.time);
  if (isOffBoard(scene.targets[hop])) return { x, y, isMoving: false, opacity: fadingOf(linear) };
  const [toX, toY] = centreOf(scene.targets[hop]);
  // Side by side, a piece that goes straight on should not halt in every cell.
  const share = state.timeline === single ? linear * linear * (3 - 2 * linear) : linear;
  const onCurve = pointOnCurve(hop, share);
  if (onCurve) return { x: onCurve[0], y: onCurve[1], isMoving: true };
  const lift = isArc(piece, hop) ? 4 * 90 * share * (1 - share) : jumpLift(hop, share);
  return { x: x + (toX - x) * share, y: y + (toY - y) * share - lift, isMoving: true };
}


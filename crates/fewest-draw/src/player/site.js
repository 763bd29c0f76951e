// @ts-check
// A graph that is drawn as a map: ink that keeps its size as the board is enlarged, and tags for small vehicles.

/** In pixels: the most that a unit of ink takes, and the smallest text that is read on a piece. */
const LARGEST_INK = 0.46;
const SMALLEST_LABEL = 8;
/** In characters. */
const LONGEST_TAG = 12;

/** Shrinks the ink as the camera comes closer, and shows the tiers of words that then have room. */
function fitInk() {
  if (!board.ink) return;
  // In steps, since each change lays out every word again.
  const halvings = Math.max(0, Math.round(4 * Math.log2((camera.scale * board.ink) / LARGEST_INK)) / 4);
  stage.style.setProperty("--ink", String(2 ** -halvings));
  stage.dataset.tiers = [1, 2, 3, 4].filter((tier) => tier <= halvings).join(" ");
}

/**
 * Writes a piece's label above it, if the piece is too small to hold that.
 * @param {number} piece
 * @param {number[]} point Its middle on the canvas.
 * @param {number} size Its cell's width on the canvas.
 */
function paintTag(piece, [x, y], size) {
  const label = labelOf(piece);
  const isReadable = (size * label.fontSize) / CELL >= SMALLEST_LABEL * devicePixelRatio && !label.text.endsWith("…");
  if (isGone(piece) || isReadable) return;
  const letters = [...label.name];
  const text = letters.length > LONGEST_TAG ? `${letters.slice(0, LONGEST_TAG - 1).join("")}…` : label.name;
  const height = 15 * devicePixelRatio;
  pen.font = `700 ${0.72 * height}px ${fontFamily}`;
  const length = pen.measureText(text).width + 0.6 * height;
  const top = y - 0.41 * size - 1.15 * height;
  pen.beginPath();
  pen.roundRect(x - length / 2, top, length, height, height / 2);
  pen.fillStyle = label.colour;
  pen.fill();
  pen.fillStyle = label.ink;
  pen.textAlign = "center";
  pen.fillText(text, x, top + 0.75 * height);
}

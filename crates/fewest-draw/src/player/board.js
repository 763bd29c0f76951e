// The board's places: where they lie, what they are called, and the shortest route between two.

const CELL = 100;
const board = scene.board;
const width = board.columns?.length;
const placeCount = width ? width * board.rows.length : board.names.length;

const HEX_ROW = 87;

function centreOf(place) {
  if (board.isHex) return [((place % width) + 1) * CELL / 2, Math.floor(place / width) * HEX_ROW + CELL / 2];
  return width ? [((place % width) + 0.5) * CELL, (Math.floor(place / width) + 0.5) * CELL] : board.centres[place];
}

function nameOf(place) {
  if (isOffBoard(place)) return "off the board";
  if (!width) return board.names[place];
  const [x, y] = [board.columns[place % width], board.rows[Math.floor(place / width)]];
  return { squares: x + y, points: `[${x}, ${y}]`, line: x }[board.naming];
}

function isCell(x, y) {
  if (x < 0 || y < 0 || x >= width || y >= board.rows.length) return false;
  return !board.walls || !(((board.walls[y].charCodeAt(Math.floor(x / 6)) - 48) >> x % 6) & 1);
}

function forEachMove(place, offsets, barred, visit) {
  for (const [dx, dy, reach] of offsets) {
    let [x, y] = [(place % width) + dx, Math.floor(place / width) + dy];
    for (let left = reach; left > 0 && isCell(x, y) && !barred.has(y * width + x); x += dx, y += dy, left--) {
      visit(y * width + x, 1);
    }
  }
}

/** A shortest route on the empty board, or null where that has no meaning or would take too long to find. */
function shortestRoute(from, to, piece) {
  if (!width) return cheapestRoute(from, to, piece);
  const { offsets } = labelOf(piece);
  if (!offsets || placeCount > 2 ** 24) return null;
  const barred = new Set(scene.barred.find(([, labels]) => labels.includes(scene.pieceLabels[piece]))?.[0]);
  const [before, costs] = [new Int32Array(placeCount), new Float64Array(placeCount).fill(Infinity)];
  const queue = [from];
  costs[from] = 0;
  for (let head = 0, work = 0; head < queue.length && costs[to] === Infinity; head++) {
    if (work > 1e8) return null;
    forEachMove(queue[head], offsets, barred, (next, cost) => {
      work++;
      if (costs[next] <= costs[queue[head]] + cost) return;
      [before[next], costs[next]] = [queue[head], costs[queue[head]] + cost];
      queue.push(next);
    });
  }
  if (costs[to] === Infinity) return null;
  const route = [to];
  while (route.at(-1) !== from) route.push(before[route.at(-1)]);
  return route.reverse();
}


// The board's places: where they lie, what they are called, and the shortest route between two.

const CELL = 100;
const board = scene.board;
const width = board.columns?.length;
const placeCount = width ? width * board.rows.length : board.names.length;

function centreOf(place) {
  return width ? [((place % width) + 0.5) * CELL, (Math.floor(place / width) + 0.5) * CELL] : board.centres[place];
}

function nameOf(place) {
  if (!width) return board.names[place];
  const [x, y] = [board.columns[place % width], board.rows[Math.floor(place / width)]];
  return { squares: x + y, points: `[${x}, ${y}]`, line: x }[board.naming];
}

function isCell(x, y) {
  if (x < 0 || y < 0 || x >= width || y >= board.rows.length) return false;
  return !board.walls || !(((board.walls[y].charCodeAt(Math.floor(x / 6)) - 48) >> x % 6) & 1);
}

const neighbours = board.names?.map(() => []);
board.edges?.forEach((end, index) => neighbours[end].push(board.edges[index ^ 1]));

function forEachMove(place, offsets, visit) {
  if (!width) return neighbours[place].forEach(visit);
  for (const [dx, dy, rides] of offsets) {
    let [x, y] = [(place % width) + dx, Math.floor(place / width) + dy];
    for (; isCell(x, y); x += dx, y += dy) {
      visit(y * width + x);
      if (!rides) break;
    }
  }
}

/** A shortest route on the empty board, or null where that has no meaning or would take too long to find. */
function shortestRoute(from, to, offsets) {
  if (!offsets || placeCount > 2 ** 24) return null;
  const before = new Int32Array(placeCount).fill(-1);
  const queue = [from];
  before[from] = from;
  for (let head = 0, work = 0; before[to] < 0; head++) {
    if (head === queue.length || work > 1e8) return null;
    forEachMove(queue[head], offsets, (next) => {
      work++;
      if (before[next] >= 0) return;
      before[next] = queue[head];
      queue.push(next);
    });
  }
  const route = [to];
  while (route.at(-1) !== from) route.push(before[route.at(-1)]);
  return route.reverse();
}


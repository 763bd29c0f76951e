// @ts-check
// The lanes of a graph: which one a move takes, where that runs, and the cheapest route for a piece that is alone.

/**
 * A lane's number is its place in `lanes`. The keys from `lengths` on are left out of a plain graph.
 * @typedef {object} Graph
 * @property {number[]} lanes The start and the end of each lane in turn, sorted, and parallel ones by their cost.
 * @property {number[] | null} costs In thousandths, where lengths are counted.
 * @property {number[] | null} [lengths] The same, where they differ from the costs.
 * @property {Record<number, number[][]>} [curves] The points of each lane that is not straight, with its ends.
 * @property {Record<number, string>} [ids] Of the lanes that have a parallel one.
 * @property {Record<number, boolean>} [loads] Whether a lane is only for loaded pieces, or only for the others.
 * @property {Record<number, number>} [types] The one vehicle type that a lane is for.
 * @property {(number | null)[][]} [turns] Three places that may not follow each other, and the type if it is for one.
 * @property {[number, boolean][]} [drivers] By label: its vehicle type, and whether it is loaded.
 * @property {number[][][]} [closed] The ends of some lanes in turn, with the labels that keep out of them.
 * @property {Record<number, number>} [cameFrom] For a start: the place from which its piece came there.
 * @property {number[] | null} [hopLanes] Each hop's lane, where there are parallel ones.
 */

/** @typedef {number[] & {lanes?: number[]}} Route Places, and on a graph the lanes between them. */

/** @type {Graph} */
const graph = scene.board;
const laneCount = (graph.lanes?.length ?? 0) / 2;

/** @param {number} lane */
const laneStart = (lane) => graph.lanes[2 * lane];
/** @param {number} lane */
const laneEnd = (lane) => graph.lanes[2 * lane + 1];
/** @param {number} lane */
const laneCost = (lane) => graph.costs?.[lane] ?? 1;

/** @param {number} from @param {number} to @returns {number} The first lane that is not sorted before these ends. */
function firstLane(from, to) {
  const isBefore = (/** @type {number} */ lane) => laneStart(lane) < from || (laneStart(lane) === from && laneEnd(lane) < to);
  return partition(0, laneCount, isBefore);
}

/** @param {number} hop */
function laneOf(hop) {
  return graph.hopLanes?.[hop] ?? firstLane(sources[hop], scene.targets[hop]);
}

/** @param {number} piece @returns {Route} */
function routeWithLanes(piece) {
  if (!graph.lanes) return routeOf(piece);
  return Object.assign(routeOf(piece), { lanes: Array.from(ownHops.subarray(firstHop[piece], firstHop[piece + 1]), laneOf) });
}

/** @param {Route} route */
function costOf(route) {
  return route.lanes?.reduce((sum, lane) => sum + laneCost(lane), 0) ?? route.length - 1;
}

/** @param {Route} route @returns {number} In thousandths. */
function lengthOf(route) {
  return route.lanes.reduce((sum, lane) => sum + (graph.lengths ?? graph.costs)[lane], 0);
}

/** @param {number} hop @returns {string} Words for the hop's lane, if it is one of several between its places. */
function laneWords(hop) {
  const id = graph.hopLanes && graph.ids[laneOf(hop)];
  return id ? ` by ${id}` : "";
}

/** @param {number} hop @param {number} share @returns {number[] | null} The point so far along the hop, if it is a curve. */
function pointOnCurve(hop, share) {
  const curve = graph.curves?.[laneOf(hop)];
  if (!curve) return null;
  const spans = curve.slice(1).map(([x, y], index) => Math.hypot(x - curve[index][0], y - curve[index][1]));
  let left = share * spans.reduce((sum, span) => sum + span);
  for (const [index, span] of spans.entries()) {
    if (left < span) return curve[index].map((part, axis) => part + ((curve[index + 1][axis] - part) * left) / span);
    left -= span;
  }
  return curve.at(-1);
}

/**
 * @param {number} label
 * @returns {(lane: number, before: number | undefined) => boolean} Whether its pieces may take a lane when they came to
 *   its start from the place `before`.
 */
function permissionsOf(label) {
  const listOf = (/** @type {number[][][]} */ lists) => lists.find(([, labels]) => labels.includes(label))?.[0] ?? [];
  const barred = new Set(listOf(scene.barred));
  const ends = listOf(graph.closed ?? []);
  const closed = new Set(ends.map((end, index) => `${end} ${ends[index ^ 1]}`));
  const [type, isLoaded] = graph.drivers?.[label] ?? [0, false];
  const turns = new Set(graph.turns?.filter((turn) => (turn[3] ?? type) === type).map((turn) => turn.slice(0, 3).join(" ")));
  return (lane, before) => {
    const suits = (graph.types?.[lane] ?? type) === type && (graph.loads?.[lane] ?? isLoaded) === isLoaded;
    if (!suits || barred.has(laneEnd(lane))) return false;
    if (closed.size + turns.size === 0) return true;
    const way = `${laneStart(lane)} ${laneEnd(lane)}`;
    return !closed.has(way) && !turns.has(`${before} ${way}`);
  };
}

/**
 * The search goes from lane to lane, since a forbidden turn depends on the lane before.
 * @param {number} from @param {number} to @param {number} piece
 * @returns {Route | null} Null if it would take too long to find.
 */
function cheapestRoute(from, to, piece) {
  const MOST_WORK = 3e7;
  if (from === to) return Object.assign([from], { lanes: [] });
  const mayTake = permissionsOf(scene.pieceLabels[piece]);
  const costs = new Float64Array(laneCount).fill(Infinity);
  const earlier = new Int32Array(laneCount);
  const isQueued = new Uint8Array(laneCount);
  // Without forbidden turns, only the cheapest way to a place is worth going on from.
  const placeCosts = new Float64Array(placeCount).fill(Infinity);
  const hasTurns = graph.turns?.length > 0;
  // The start stands in the queue as the lane -1. A lane is queued again whenever a cheaper way to it is found.
  const queue = [-1];
  let best = -1;
  let work = 0;
  for (const last of queue) {
    const [place, before, cost] = last < 0 ? [from, graph.cameFrom?.[from], 0] : [laneEnd(last), laneStart(last), costs[last]];
    if (last >= 0) isQueued[last] = 0;
    if (place === to && (best < 0 || cost < costs[best])) best = last;
    for (let lane = firstLane(place, 0); laneStart(lane) === place; lane++) {
      work++;
      const total = cost + laneCost(lane);
      if (total >= (hasTurns ? costs[lane] : placeCosts[laneEnd(lane)]) || !mayTake(lane, before)) continue;
      costs[lane] = total;
      placeCosts[laneEnd(lane)] = total;
      earlier[lane] = last;
      if (!isQueued[lane]) queue.push(lane);
      isQueued[lane] = 1;
    }
    if (work > MOST_WORK) return null;
  }
  if (best < 0) return null;
  const lanes = [];
  for (let lane = best; lane >= 0; lane = earlier[lane]) lanes.push(lane);
  lanes.reverse();
  return Object.assign([from, ...lanes.map(laneEnd)], { lanes });
}

// Where each piece is at any time. Nothing is replayed, so a jump to any time costs one search for each piece.

const scene = JSON.parse(document.getElementById("scene").textContent);
const pieceCount = scene.starts.length;
const hopCount = scene.movers.length;

// The hops of piece p, in order, are ownHops[firstHop[p]] up to ownHops[firstHop[p + 1] - 1].
const firstHop = new Uint32Array(pieceCount + 1);
const ownHops = new Uint32Array(hopCount);
const sources = new Uint32Array(hopCount);
{
  for (const piece of scene.movers) firstHop[piece + 1]++;
  for (let piece = 0; piece < pieceCount; piece++) firstHop[piece + 1] += firstHop[piece];
  const filled = firstHop.slice();
  const places = scene.starts.slice();
  scene.movers.forEach((piece, hop) => {
    ownHops[filled[piece]++] = hop;
    sources[hop] = places[piece];
    places[piece] = scene.targets[hop];
  });
}

/** The first index from `low` up to `high` for which `isPast` is false. */
function partition(low, high, isPast) {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** An order of the hops in time. Hop h ends with `frames[h]`, or at `finishes[h]` just before, and takes `spans[h]` frames, or one. */
class Timeline {
  constructor(frames, spans = [], finishes = [], length = 0) {
    this.finishes = finishes.length ? finishes : frames;
    this.frames = frames;
    this.spans = spans;
    this.length = frames.reduce((a, b) => Math.max(a, b), length);
    this.hopsBy = new Uint32Array(this.length + 1);
    for (const frame of frames) this.hopsBy[frame]++;
    for (let frame = 1; frame <= this.length; frame++) this.hopsBy[frame] += this.hopsBy[frame - 1];
  }

  /** The index into `ownHops` of the piece's first hop that is not over at `time`. */
  next(piece, time) {
    return partition(firstHop[piece], firstHop[piece + 1], (index) => this.finishes[ownHops[index]] <= time);
  }

  /** The place that the piece has last reached, and the hop that it is making, if any. */
  locate(piece, time) {
    const index = this.next(piece, time);
    const place = index > firstHop[piece] ? scene.targets[ownHops[index - 1]] : scene.starts[piece];
    const isMoving = index < firstHop[piece + 1] && this.share(ownHops[index], time) > 0;
    return { place, hop: isMoving ? ownHops[index] : null };
  }

  /** How much of the hop is over at `time`. */
  share(hop, time) {
    return 1 - (this.finishes[hop] - time) / (this.spans[hop] ?? 1);
  }

  /** The time at which as many moves are over as at `time` in `other`. */
  matching(other, time) {
    const done = other.hopsBy[Math.floor(time)];
    return partition(0, this.length, (frame) => this.hopsBy[frame] < done);
  }
}

const single = new Timeline(scene.frames ?? Uint32Array.from(scene.movers, (_, hop) => hop + 1));
const together = scene.together && new Timeline(scene.together.ends, scene.together.spans, scene.together.finishes, scene.together.frames);
const skips = new Set(scene.skips);

/** The piece's start, and then the end of each of its hops. */
function routeOf(piece) {
  const hops = ownHops.subarray(firstHop[piece], firstHop[piece + 1]);
  return [scene.starts[piece], ...Array.from(hops, (hop) => scene.targets[hop]).filter((place) => !isOffBoard(place))];
}

const state = {
  timeline: scene.prefersTimes ? together : single,
  time: 0,
  /** The chosen piece, with its `route` and the `shortest` one that it could take alone. */
  chosen: null,
};


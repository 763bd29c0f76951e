// @ts-check
// The plan as a list that scrolls by itself. Of a long plan, only the rows in sight exist.

/** In pixels. Browsers cannot scroll much further than the second. */
const ROW = 24;
const TALLEST_LIST = 8e6;
/** Up to this many rows are all laid out, and may take several lines each. */
const MOST_WHOLE = 500;

/** The first hop of each entry, and then the number of hops. An entry is a move, or a run where runs count. */
const entryStarts = /** @type {number[]} */ ([]);
scene.movers.forEach((/** @type {number} */ piece, /** @type {number} */ hop) => {
  if (!scene.countsRuns || piece !== scene.movers[hop - 1]) entryStarts.push(hop);
});
entryStarts.push(hopCount);
const entryCount = scene.outline.length || entryStarts.length - 1;

const list = {
  /** @type {Timeline | null} */
  timeline: null,
  /** @type {Uint32Array} The entries, in the order in which they end. */
  order: new Uint32Array(),
  /** The first row that exists, and the row of the frame on show. */
  first: -1,
  current: -1,
  /** Whether the list keeps the current row in sight. It does not while it is being read. */
  follows: true,
};

/** @param {number} entry @returns {number} The frame that shows it. */
function frameOf(entry) {
  return scene.outline[entry]?.[0] ?? state.timeline.frames[entryStarts[entry + 1] - 1];
}

/** @param {number} entry @returns {string} */
function textOf(entry) {
  if (scene.outline.length) return scene.outline[entry][1];
  const [first, end] = [entryStarts[entry], entryStarts[entry + 1]];
  const hops = Array.from({ length: end - first }, (_, index) => first + index);
  const stops = hops.map((hop) => nameOf(scene.targets[hop]) + laneWords(hop) + stopWords(hop));
  return `${labelOf(scene.movers[first]).name}  ${[nameOf(sources[first]), ...stops].join(" → ")}`;
}

/** @param {number} hop @returns {number} The entry that has it. */
function entryOf(hop) {
  return partition(0, entryStarts.length, (/** @type {number} */ entry) => entryStarts[entry] <= hop) - 1;
}

/** How many pixels of rows go by for each pixel that the list is scrolled. */
function scrollGain() {
  const seen = element("scroller").clientHeight;
  return Math.max(1, (entryCount * ROW - seen) / (TALLEST_LIST - seen));
}

/** Makes the rows that are in sight, and marks the current one. Rows stay as they are unless the list was scrolled. */
function layRows() {
  const [scroller, moves] = [element("scroller"), element("moves")];
  const isWhole = entryCount <= MOST_WHOLE;
  const offset = isWhole ? 0 : scroller.scrollTop * scrollGain();
  const first = Math.floor(offset / ROW);
  const count = Math.min(entryCount - first, isWhole ? Infinity : Math.ceil(scroller.clientHeight / ROW) + 1);
  if (first !== list.first || count !== moves.children.length) {
    list.first = first;
    moves.replaceChildren(...Array.from(list.order.subarray(first, first + count), (entry) => {
      const row = node("li", node("span", grouped(entry + 1)), node("span", textOf(entry)));
      row.dataset.frame = String(clickedFrameOf(entry));
      if (!isWhole) row.title = textOf(entry);
      return row;
    }));
  }
  if (!isWhole) moves.style.top = `${scroller.scrollTop - (offset % ROW)}px`;
  moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  moves.children[list.current - first]?.setAttribute("aria-current", "step");
}

/** Scrolls the current row into sight, unless it is there. */
function revealRow() {
  const [scroller, row] = [element("scroller"), Math.max(list.current, 0)];
  const laid = entryCount <= MOST_WHOLE && element("moves").querySelectorAll("li")[row];
  const [top, height] = laid ? [laid.offsetTop, laid.offsetHeight] : [row * ROW, ROW];
  const seenFrom = scroller.scrollTop * scrollGain();
  if (top >= seenFrom && top + height <= seenFrom + scroller.clientHeight) return;
  scroller.scrollTop = (top - Math.max(0, Math.min(ROW, scroller.clientHeight - height))) / scrollGain();
}

/** @param {number} frame */
function listMoves(frame) {
  if (list.timeline !== state.timeline) {
    const order = Uint32Array.from({ length: entryCount }, (_, entry) => entry);
    if (state.timeline !== single) order.sort((one, other) => frameOf(one) - frameOf(other) || one - other);
    Object.assign(list, { timeline: state.timeline, order, first: -1 });
    element("plan").classList.toggle("long", entryCount > MOST_WHOLE);
    if (entryCount > MOST_WHOLE) element("extent").style.height = `${Math.min(entryCount * ROW, TALLEST_LIST)}px`;
    layRows();
  }
  const over = partition(0, entryCount, (/** @type {number} */ row) => frameOf(list.order[row]) <= frame);
  // A run is current from its first move on.
  list.current = state.timeline === single && !scene.outline.length ? entryOf(frame - 1) : over - 1;
  if (list.follows) revealRow();
  layRows();
}

element("scroller").addEventListener("scroll", layRows);
for (const type of ["wheel", "pointerdown", "keydown"]) {
  element("scroller").addEventListener(type, () => (list.follows = false), { passive: true });
}

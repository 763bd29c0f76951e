// The words beside the board. Users' text only ever becomes text nodes.

function node(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function choose(piece) {
  state.chosen = null;
  document.body.classList.toggle("chosen", piece !== null);
  if (piece === null) {
    const hint = hopCount > 0 ? "Click a piece for its route and its detour." : "Click a piece for its goal.";
    return element("piece").replaceChildren(node("p", hint));
  }
  const [label, route, trip] = [labelOf(piece), routeOf(piece), scene.trips[piece]];
  // A folded board is not the real one, so there the detour comes with the scene.
  const shortest = trip || hopCount === 0 ? null : shortestRoute(route[0], route.at(-1), piece);
  state.chosen = { piece, route, shortest };
  const unit = board.lengths ? 1000 : 1;
  const end = hopCount > 0 ? route.at(-1) : scene.goals[piece];
  const facts = [
    ["From", nameOf(route[0])],
    ["To", end === null ? "no single cell" : nameOf(end)],
    ["Moves", hopCount > 0 ? (trip?.moves ?? route.length - 1) : null],
    ["Length", hopCount > 0 && board.lengths ? costOf(route) / 1000 : null],
    ["Alone", shortest && costOf(shortest) / unit],
    ["Detour", trip ? trip.detour : shortest && (costOf(route) - costOf(shortest)) / unit],
  ].filter(([, value]) => value !== null);
  const swatch = node("i");
  swatch.style.background = label.colour;
  const list = node("dl", ...facts.map(([name, value]) => node("div", node("dt", name), node("dd", String(value)))));
  element("piece").replaceChildren(node("strong", swatch, `Piece ${label.name}`), list);
}

/** The plan's entries around the current one. A repeat is one entry. */
function listMoves(frame) {
  const [HEADING, ROW] = [36, 23.6];
  const shown = Math.max(1, Math.floor((element("plan").clientHeight - HEADING) / ROW));
  const count = scene.outline.length || hopCount;
  const entry = (index) => scene.outline[index] ?? [
    index + 1,
    `${labelOf(scene.movers[index]).name}  ${nameOf(sources[index])} → ${nameOf(scene.targets[index])}`,
  ];
  const current = partition(0, count, (index) => entry(index)[0] <= frame) - 1;
  const first = Math.max(0, Math.min(current - (shown >> 1), count - shown));
  const rows = Array.from({ length: Math.min(shown, count) }, (_, offset) => {
    const [frame, text] = entry(first + offset);
    const row = node("li", node("span", String(first + offset + 1)), node("span", text));
    row.dataset.frame = frame;
    if (first + offset === current) row.setAttribute("aria-current", "step");
    return row;
  });
  element("moves").replaceChildren(...rows);
  // Long entries take several lines, and must not push the current one out of sight.
  const isBelow = (row) => row.getBoundingClientRect().bottom > element("plan").getBoundingClientRect().bottom;
  for (let above = 0; above < current - first && isBelow(rows[current - first]); above++) rows[above].remove();
}

const described = { timeline: null, frame: null };

function describe() {
  const { timeline } = state;
  const frame = Math.ceil(state.time);
  if (described.timeline === timeline && described.frame === frame) return;
  Object.assign(described, { timeline, frame });
  const time = (frame) => Number((frame * scene.together.tick).toFixed(3));
  const text = timeline === single
    ? scene.captions[frame - 1] ?? (scene.captions.length ? "Start" : `Move ${frame} of ${timeline.length}`)
    : `Time ${time(frame)} of ${time(timeline.length)}, move ${timeline.hopsBy[frame]} of ${hopCount}`;
  element("counter").textContent = text;
  Object.assign(element("scrub"), { max: timeline.length, value: frame }).setAttribute("aria-valuetext", text);
  element("plan").hidden = timeline !== single || hopCount === 0;
  if (!element("plan").hidden) listMoves(frame);
}


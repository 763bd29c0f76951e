// The words beside the board. Users' text only ever becomes text nodes.

function node(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const grouped = (number) => number.toLocaleString("en", { useGrouping: "min2" });

function choose(piece) {
  state.chosen = null;
  camera.tracks = false;
  document.body.classList.toggle("chosen", piece !== null);
  if (piece === null) {
    const hint = pieceCount === 0 ? "Point at a cell for its name." : hopCount > 0 ? "Click a piece for its route." : "Click a piece for its goal.";
    return element("piece").replaceChildren(node("p", hint));
  }
  const [label, route, trip] = [labelOf(piece), routeWithLanes(piece), scene.trips[piece]];
  // A folded board is not the real one, so there the detour comes with the scene.
  const stops = stopsOf(piece);
  const shortest = trip || hopCount === 0 || stops.length > 0 ? null : shortestRoute(route[0], route.at(-1), piece);
  state.chosen = { piece, route, shortest };
  const unit = board.costs ? 1000 : 1;
  const end = hopCount > 0 ? route.at(-1) : scene.goals[piece];
  const facts = [
    ["From", nameOf(route[0])],
    ["Stops", stops.length > 0 ? stops.at(-1).number : null],
    [isCaptured(piece) ? "Captured on" : "To", end === null ? "no single cell" : nameOf(end)],
    ["Moves", hopCount > 0 ? (trip?.moves ?? route.length - 1) : null],
    ["Length", hopCount > 0 && board.costs ? lengthOf(route) / 1000 : null],
    ["Cost", hopCount > 0 && board.lengths ? costOf(route) / 1000 : null],
    ["Alone", shortest && costOf(shortest) / unit],
    ["Detour", trip ? trip.detour : shortest && (costOf(route) - costOf(shortest)) / unit],
  ].filter(([, value]) => value !== null);
  const swatch = node("i");
  swatch.style.background = label.colour;
  const list = node("dl", ...facts.map(([name, value]) => node("div", node("dt", name), node("dd", String(value)))));
  element("piece").replaceChildren(node("strong", swatch, `Piece ${label.name}`), list);
}

const described = { timeline: null, frame: null };

function describe() {
  const { timeline } = state;
  const frame = Math.ceil(state.time);
  if (described.timeline === timeline && described.frame === frame) return;
  Object.assign(described, { timeline, frame });
  const time = (frame) => grouped(Math.min(frame * scene.together.tick, scene.together.makespan));
  const share = (done, all) => `${grouped(done)} of ${grouped(all)}`;
  let text = `Move ${share(frame, timeline.length)}`;
  if (timeline !== single) {
    text = `Time ${time(frame)} of ${time(timeline.length)}, move ${share(timeline.hopsBy[frame], hopCount)}`;
  } else if (scene.captions.length) {
    text = scene.captions[frame - 1] ?? scene.captions[0].replace(/^Move 1( of \S*[^\s,]).*/, "Move 0$1");
  } else if (scene.countsRuns) {
    text = `Run ${share(entryOf(frame - 1) + 1, entryCount)}, move ${share(frame, hopCount)}`;
  }
  element("counter").textContent = text;
  Object.assign(element("scrub"), { max: timeline.length, value: frame }).setAttribute("aria-valuetext", text);
  element("plan").hidden = hopCount === 0;
  if (!element("plan").hidden) listMoves(frame);
}


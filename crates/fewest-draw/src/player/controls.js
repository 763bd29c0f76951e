// Playing, and the mouse, the fingers and the keyboard.

/** In frames a second. */
const SPEEDS = [0.5, 1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 2500, 10000, 50000];
const STEP_SPEED = 6;
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

/** Time runs towards `target`: the end while playing, or the frame that a step leads to. */
const motion = { target: 0, isPlaying: false, lastTick: null, isRequested: false };

function refresh() {
  if (!motion.isRequested) requestAnimationFrame(tick);
  motion.isRequested = true;
}

function tick(now) {
  // A tab that was hidden goes on from where it was.
  const seconds = Math.min(now - (motion.lastTick ?? now), 100) / 1000;
  const left = motion.target - state.time;
  const reach = seconds * (motion.isPlaying ? Number(element("speed").value) : STEP_SPEED);
  state.time = Math.abs(left) <= reach ? motion.target : state.time + Math.sign(left) * reach;
  const hasArrived = state.time === motion.target;
  Object.assign(motion, { isRequested: false, lastTick: hasArrived ? null : now });
  if (hasArrived) setPlaying(false);
  else refresh();
  describe();
  draw();
}

function setPlaying(isPlaying) {
  motion.isPlaying = isPlaying;
  document.body.classList.toggle("playing", isPlaying);
  element("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
}

function goTo(frame, isAnimated = false) {
  setPlaying(false);
  list.follows = true;
  motion.target = Math.max(0, Math.min(frame, state.timeline.length));
  const lag = isAnimated && !prefersStill.matches ? Math.max(-1, Math.min(motion.target - state.time, 1)) : 0;
  state.time = motion.target - lag;
  refresh();
}

function step(frames) {
  goTo((motion.isPlaying ? Math.round(state.time) : motion.target) + frames, Math.abs(frames) === 1);
}

function playOrPause() {
  if (motion.isPlaying) return goTo(Math.ceil(state.time), true);
  if (state.time === state.timeline.length) state.time = 0;
  motion.target = state.timeline.length;
  list.follows = true;
  setPlaying(true);
  refresh();
}

/** The speed that the user chose, and the frames from which and to which the mode was last switched. */
const kept = { speed: null, from: null, to: null };

function useTimeline(timeline) {
  if (timeline === state.timeline && element("speed").length > 0) return;
  const wasPlaying = motion.isPlaying;
  const now = wasPlaying ? Math.floor(state.time) : motion.target;
  // One step of time holds many moves, so the way back cannot be worked out.
  const frame = now === kept.to ? kept.from : timeline.matching(state.timeline, now);
  Object.assign(kept, { from: now, to: frame });
  state.timeline = timeline;
  element("single").setAttribute("aria-pressed", timeline === single);
  element("together").setAttribute("aria-pressed", timeline === together);
  // At first, a plan takes about half a minute or less. Side by side it may take longer, so that the eye can follow.
  const { length } = timeline;
  const usual = timeline === single ? Math.max(2, length / 40) : Math.max(timeline.spans.length ? 15 : 4, Math.min(length / 40, 15), length / 200);
  const speeds = SPEEDS.filter((speed) => speed <= Math.max(30, length / 2));
  const unit = timeline === single ? "moves" : "steps";
  const first = speeds.find((speed) => speed >= (kept.speed ?? usual)) ?? speeds.at(-1);
  const option = (speed) => new Option(`${speed} ${unit}/s`, speed, false, speed === first);
  element("speed").replaceChildren(...speeds.map(option));
  goTo(frame);
  if (wasPlaying) playOrPause();
}

function changeSpeed(by) {
  const menu = element("speed");
  menu.selectedIndex = Math.max(0, Math.min(menu.selectedIndex + by, menu.length - 1));
  kept.speed = Number(menu.value);
}

function chooseNext(by) {
  if (pieceCount > 0) seek(((state.chosen?.piece ?? (by > 0 ? -1 : 0)) + by + pieceCount) % pieceCount);
}

const actions = {
  first: () => goTo(0),
  back: (event) => step(event.shiftKey ? -10 : -1),
  play: playOrPause,
  forward: (event) => step(event.shiftKey ? 10 : 1),
  last: () => goTo(Infinity),
  single: () => useTimeline(single),
  together: () => useTimeline(together),
  "zoom-in": () => zoomBy(1.5),
  "zoom-out": () => zoomBy(1 / 1.5),
  fit: () => Object.assign(camera, { zoom: 1 }),
};

const keys = {
  " ": actions.play,
  arrowleft: actions.back,
  arrowright: actions.forward,
  home: actions.first,
  end: actions.last,
  arrowup: () => changeSpeed(1),
  arrowdown: () => changeSpeed(-1),
  m: () => together && useTimeline(state.timeline === single ? together : single),
  n: () => chooseNext(1),
  p: () => chooseNext(-1),
  escape: () => choose(null),
  "/": () => element("find").select(),
  "+": actions["zoom-in"],
  "=": actions["zoom-in"],
  "-": actions["zoom-out"],
  0: actions.fit,
};

function listen(target, type, handle, options) {
  target.addEventListener(type, (event) => {
    handle(event);
    refresh();
  }, options);
}

for (const [id, action] of Object.entries(actions)) {
  listen(element(id), "click", (event) => {
    action(event);
    // After a click, Space should play and not press the same button again.
    if (event.detail > 0) element(id).blur();
  });
}
listen(element("scrub"), "input", (event) => goTo(Number(event.target.value)));
listen(element("speed"), "change", (event) => (kept.speed = Number(event.target.value)));
listen(element("find"), "input", (event) => findPiece(event.target.value));
listen(element("find"), "keydown", (event) => {
  if (event.key === "Enter") findPiece(event.target.value);
  if (event.key === "Enter" || event.key === "Escape") event.target.blur();
});
listen(element("moves"), "click", (event) => {
  const row = event.target.closest("li");
  if (!row) return;
  goTo(Number(row.dataset.frame), true);
  // The list stays still under the pointer, and the keys go back to the plan.
  list.follows = false;
  element("scroller").blur();
});
listen(document, "keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  const scrolls = event.target.id === "scroller" && ["ArrowUp", "ArrowDown", "Home", "End"].includes(event.key);
  const isTheirs = scrolls || event.target.id === "find" || (event.key === " " && event.target.matches("button"));
  if (!action || isTheirs || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action(event);
});

/** The last event of each pointer that is down, and how far they have dragged. */
const drag = { pointers: new Map(), distance: 0 };

listen(canvas, "pointerdown", (event) => {
  if (drag.pointers.size === 0) drag.distance = 0;
  drag.pointers.set(event.pointerId, event);
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointermove", (event) => {
  const last = drag.pointers.get(event.pointerId);
  if (!last) return stage.classList.toggle("over-piece", pieceAt(event) !== null);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  const other = [...drag.pointers.values()].find((pointer) => pointer !== last);
  drag.pointers.set(event.pointerId, event);
  drag.distance += apart(event, last);
  if (other) {
    zoomBy(Math.max(apart(event, other), 1) / Math.max(apart(last, other), 1), boardPoint(other));
  } else {
    camera.follows &&= drag.distance < 6;
    camera.tracks &&= drag.distance < 6;
    camera.x -= (event.clientX - last.clientX) / camera.scale;
    camera.y -= (event.clientY - last.clientY) / camera.scale;
  }
  refresh();
});
listen(canvas, "pointerup", (event) => {
  if (drag.pointers.delete(event.pointerId) && drag.distance < 6) choose(pieceAt(event));
});
listen(canvas, "pointercancel", (event) => drag.pointers.delete(event.pointerId));
listen(canvas, "wheel", (event) => {
  // In a notebook, the wheel scrolls the page until the board is zoomed.
  if (element("zoom").hidden || (self !== top && camera.zoom === 1 && !event.ctrlKey)) return;
  event.preventDefault();
  zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), boardPoint(event));
}, { passive: false });
listen(darkScheme, "change", () => sprites.byLook.clear());
new ResizeObserver(() => {
  described.frame = null;
  refresh();
}).observe(stage);

/** For scripts and tests: the frame on show, and each piece's label, cell and point in the window. */
window.fewest = {
  frame: () => state.time,
  pieces: () => spots.map((spot, piece) => {
    const box = stage.getBoundingClientRect();
    return {
      label: labelOf(piece).name,
      cell: nameOf(state.timeline.locate(piece, state.time).place),
      x: box.left + box.width / 2 + (spot.x - camera.x) * camera.scale,
      y: box.top + box.height / 2 + (spot.y - camera.y) * camera.scale,
    };
  }),
};

element("modes").hidden = !together;
choose(null);
useTimeline(state.timeline);
describe();
followIfLong();
draw();

//! An animated image. It moves by SMIL, which works where scripts do not, as in a README.

use std::ops::Range;

use fewest_base::error::Error;
use fewest_base::words::counted;
use rustc_hash::FxHashMap;

use super::backdrop::{self, Backdrop};
use super::caption::Caption;
use super::effects::JUMP_HEIGHT;
use super::geometry::{ARC_HEIGHT, CELL};
use super::legend::Legend;
use super::markup::{emphasised, escaped, grouped, put, wrapped};
use super::roles::Role;
use super::scene::{NOWHERE, Scene};
use super::together::{Together, Wait};

const MOST_MOVES: usize = 20_000;
/// At the highest speed, these take two minutes.
const MOST_FRAMES: u32 = 2_000;
const MOST_PIECES: usize = 2_000;
const MOST_BOARD_BYTES: usize = 1 << 20;
/// The most points of curves that the pieces pass together.
const MOST_BENDS: usize = 200_000;
/// Up to this many frames, each has its number written under the board.
const MOST_COUNTED: u32 = 300;

/// In pixels.
const WIDTH: f64 = 760.0;
const MARGIN: f64 = 28.0;
const INNER: f64 = WIDTH - 2.0 * MARGIN;
const TALLEST_BOARD: f64 = 640.0;
const LARGEST_CELL: f64 = 88.0;
const NOTE_SIZE: f64 = 13.0;
/// A site may be taller, so that its names can be read, and a unit of its ink is at most so large.
const TALLEST_SITE: f64 = 800.0;
const LARGEST_INK: f64 = 0.5;

pub(super) fn image(title: Option<&str>, caption: &Caption, scene: &Scene) -> Result<String, Error> {
    let clock = Clock::new(scene)?;
    let backdrop = Backdrop::new(scene)?;
    if scene.pieces().len() > MOST_PIECES || backdrop.board.len() > MOST_BOARD_BYTES {
        return Err(Error::new(format!(
            "this puzzle is too large for .svg, which holds {MOST_PIECES} pieces and 1 MiB of board; use .html"
        )));
    }

    let mut page = Page { svg: String::new(), y: MARGIN - 6.0 };
    page.paragraph(title.unwrap_or_default(), "title", 22.0, 2);
    page.paragraph(&scene.task(), "note", NOTE_SIZE, 7);
    page.paragraph(&grouped(&caption.headline), &format!("headline {}", caption.tone()), 15.0, 3);
    page.paragraph(&caption.reason, "note", NOTE_SIZE, 8);
    page.paragraph(&caption.clearance, "note", NOTE_SIZE, 2);
    page.y += 16.0;
    page.boards(scene, &backdrop, &stage(scene, &backdrop, &clock), clock.frames > 0);
    if clock.frames > 0 {
        page.progress(scene, &clock, caption.tone());
    }
    page.legend(&backdrop.legend);

    let height = (page.y + MARGIN - 6.0).ceil();
    let name = [title.unwrap_or_default(), &caption.headline].join(" — ");
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"fewest\" role=\"img\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\">\n<title>{}</title>\n<style>\n{}</style>\n\
         <rect class=\"card\" x=\".5\" y=\".5\" width=\"{}\" height=\"{}\" rx=\"12\"/>\n{}</svg>\n",
        escaped(name.trim_matches([' ', '—'])),
        backdrop::STYLE,
        WIDTH - 1.0,
        height - 1.0,
        page.svg
    ))
}

/// One loop of the animation: a look at the start, the frames, and a longer look at the goal.
struct Clock<'a> {
    /// If pieces move side by side.
    times: Option<&'a Together>,
    frames: u32,
    frame_seconds: f64,
}

impl<'a> Clock<'a> {
    const BEFORE: f64 = 1.0;
    const AFTER: f64 = 2.0;
    /// In seconds: what the frames take together, if that is neither too fast nor too slow, and the least for one.
    const PLAYING: f64 = 30.0;
    const SHORTEST_FRAME: f64 = 0.06;

    fn new(scene: &'a Scene) -> Result<Clock<'a>, Error> {
        let animation = &scene.animation;
        let times =
            if animation.frames() > MOST_FRAMES { animation.together.as_ref() } else { animation.preferred_times() };
        let frames = times.map_or(animation.frames(), Together::frames);
        if animation.hops.len() > MOST_MOVES || frames > MOST_FRAMES {
            return Err(Error::new(format!(
                "a plan of {} moves is too long for .svg, which holds {MOST_MOVES} moves in {MOST_FRAMES} steps \
                 of time; use .html",
                animation.parts.last().map_or(animation.hops.len(), |part| part.number as usize)
            )));
        }
        let bends: usize =
            (0..animation.lanes.len()).filter_map(|hop| scene.lane(hop)).map(|lane| lane.via.len()).sum();
        if bends > MOST_BENDS {
            return Err(Error::new(format!(
                "the plan is too winding for .svg, which holds {MOST_BENDS} points of curves; use .html"
            )));
        }
        let slowest = match times {
            Some(together) if together.spans.is_empty() => 0.3,
            Some(_) => Clock::SHORTEST_FRAME,
            None if scene.has(Role::Crate) => 0.3,
            None if animation.captions.is_empty() || !animation.parts.is_empty() => 0.6,
            None => 1.0,
        };
        let frame_seconds = (Clock::PLAYING / f64::from(frames)).clamp(Clock::SHORTEST_FRAME, slowest);
        Ok(Clock { times, frames, frame_seconds })
    }

    fn seconds(&self) -> f64 {
        Clock::BEFORE + f64::from(self.frames) * self.frame_seconds + Clock::AFTER
    }

    /// The share of the loop that has passed after this many frames, without its leading 0.
    fn key(&self, frames: f64) -> String {
        format!("{:.5}", (Clock::BEFORE + frames * self.frame_seconds) / self.seconds())[1..].to_owned()
    }

    fn looping(&self) -> String {
        format!(r#"dur="{:.2}s" repeatCount="indefinite""#, self.seconds())
    }
}

/// One hop of a piece.
#[derive(Clone)]
struct Leg {
    frames: Range<f64>,
    /// The points that it passes between its ends.
    bends: Vec<[i64; 2]>,
    to: [i64; 2],
    /// Whether it skips rounds.
    is_skip: bool,
    /// Whether it is the jump of a move with effects.
    is_jump: bool,
}

/// The board with its goals and its moving pieces.
fn stage(scene: &Scene, backdrop: &Backdrop<'_>, clock: &Clock<'_>) -> String {
    let mut svg = backdrop.board.clone();
    if clock.frames > 0 || !backdrop.has_goal_board() {
        svg += &backdrop.goal_rings();
    }
    let routes = routes(scene, backdrop, clock);
    let captures = scene.animation.hops.iter().filter(|hop| hop.to == NOWHERE);
    let captured_in: FxHashMap<usize, u32> = captures.map(|hop| (hop.piece as usize, hop.frame)).collect();
    for (number, (piece, route)) in scene.pieces().iter().zip(&routes).enumerate() {
        if scene.leaves(number, piece.start, 0) {
            continue;
        }
        let [x, y] = backdrop.geometry.centre(piece.start);
        put!(svg, "\n<g transform=\"translate({x} {y})\">{}", backdrop.piece(piece.label));
        let waits = clock.times.map_or(&[][..], |times| times.waits_of(number as u32));
        if !waits.is_empty() {
            svg += &waiting(waits, backdrop.wait_radius(), clock);
        }
        if let Some(last) = route.last() {
            let has_arcs = scene.look(number).leaps && backdrop.geometry.has_arcs;
            svg += &motion([x, y], route, has_arcs, clock);
            // A plan takes every piece that has an exit out by it.
            if scene.setting.labels[piece.label as usize].exit.is_some() {
                svg += &fading(waits.iter().map(|wait| wait.until).fold(last.frames.end, f64::max), clock);
            }
        }
        if let Some(&frame) = captured_in.get(&number) {
            // The mover is then just past it.
            svg += &fading(f64::from(frame) - 0.35, clock);
        }
        svg += "</g>";
    }
    svg + &backdrop.halos(&scene.marked_starts())
}

/// By piece.
fn routes(scene: &Scene, backdrop: &Backdrop<'_>, clock: &Clock<'_>) -> Vec<Vec<Leg>> {
    let mut routes = vec![Vec::new(); scene.pieces().len()];
    for (index, hop) in scene.animation.hops.iter().enumerate().filter(|(_, hop)| hop.to != NOWHERE) {
        let frames = match clock.times {
            Some(times) => times.during(index),
            None => f64::from(hop.frame - 1)..f64::from(hop.frame),
        };
        let mut bends = Vec::new();
        if let (Some(network), Some(lane)) = (scene.stage.network(), scene.lane(index)) {
            let line = backdrop.geometry.line(network, lane);
            bends = line[1..line.len() - 1].to_vec();
        }
        let is_skip = scene.animation.skips.binary_search(&hop.frame).is_ok();
        let is_jump = scene.animation.is_jump(hop);
        routes[hop.piece as usize].push(Leg { frames, bends, to: backdrop.geometry.centre(hop.to), is_skip, is_jump });
    }
    routes
}

/// A ring round a piece, which is whole when a wait begins and runs out with it.
fn waiting(waits: &[Wait], radius: i64, clock: &Clock<'_>) -> String {
    // The dash is a little longer than the ring, and an offset of its own length hides it.
    let dash = radius * 63 / 10;
    let values = format!("{dash};0;{dash};").repeat(waits.len());
    let times: String =
        waits.iter().flat_map(|wait| [wait.from, wait.from, wait.until]).map(|frame| clock.key(frame) + ";").collect();
    format!(
        "<circle class=\"wait\" r=\"{radius}\" transform=\"rotate(-90)\" stroke-width=\"{}\" stroke-dasharray=\"{dash}\" \
         stroke-dashoffset=\"{dash}\"><animate attributeName=\"stroke-dashoffset\" values=\"{dash};{values}{dash}\" \
         keyTimes=\"0;{times}1\" {}/></circle>",
        radius / 6,
        clock.looping()
    )
}

/// Makes a piece vanish around this frame.
fn fading(frame: f64, clock: &Clock<'_>) -> String {
    let [from, to] = [-0.3, 0.2].map(|after| clock.key(frame + after));
    format!(r#"<animate attributeName="opacity" values="1;1;0;0" keyTimes="0;{from};{to};1" {}/>"#, clock.looping())
}

/// Where a piece is at a time, which is counted in frames. Between two of these it goes straight.
struct Keyframe {
    time: f64,
    point: [i64; 2],
}

fn motion(start: [i64; 2], route: &[Leg], has_arcs: bool, clock: &Clock<'_>) -> String {
    let keyframes = keyframes(start, route, has_arcs, clock);
    let end = route.last().map_or(start, |leg| leg.to);
    let points = [start].into_iter().chain(keyframes.iter().map(|keyframe| keyframe.point)).chain([end]);
    let values = points.map(|[x, y]| format!("{x} {y}")).collect::<Vec<_>>().join(";");
    let times: String = keyframes.iter().map(|keyframe| clock.key(keyframe.time) + ";").collect();
    let is_eased = clock.times.is_none() && !has_arcs && route.iter().all(|leg| leg.bends.is_empty() && !leg.is_jump);
    let easing = if is_eased {
        format!(r#" calcMode="spline" keySplines="{}""#, vec![".4 0 .3 1"; keyframes.len() + 1].join(";"))
    } else {
        String::new()
    };
    format!(
        r#"<animateTransform attributeName="transform" type="translate" values="{values}" keyTimes="0;{times}1"{easing} {}/>"#,
        clock.looping()
    )
}

fn keyframes(start: [i64; 2], route: &[Leg], has_arcs: bool, clock: &Clock<'_>) -> Vec<Keyframe> {
    /// Frames that are nearer than this are one moment.
    const INSTANT: f64 = 1e-6;
    // One at a time, a piece rests for the end of its frame, so that the eye can tell the moves apart.
    let busy_share = if clock.times.is_some() { 1.0 } else { 0.85 };
    let mut keyframes: Vec<Keyframe> = Vec::new();
    let mut from = start;
    for leg in route {
        let begin = leg.frames.start;
        let duration = leg.frames.end - begin;
        match keyframes.as_slice() {
            [.., before, last] if (last.time - begin).abs() < INSTANT => {
                let keeps_speed = |axis: usize| {
                    let came = (from[axis] - before.point[axis]) as f64;
                    let goes = (leg.to[axis] - from[axis]) as f64;
                    came * duration == goes * (last.time - before.time)
                };
                if leg.bends.is_empty() && keeps_speed(0) && keeps_speed(1) {
                    keyframes.pop();
                }
            }
            _ => keyframes.push(Keyframe { time: begin, point: from }),
        }
        let busy = busy_share * duration;
        for (share, point) in leg.waypoints(from, has_arcs) {
            keyframes.push(Keyframe { time: begin + busy * share, point });
        }
        keyframes.push(Keyframe { time: begin + busy, point: leg.to });
        from = leg.to;
    }
    // The image's clock is too coarse for the shortest moves. Of keyframes at one time, the last stays.
    keyframes.reverse();
    keyframes.dedup_by_key(|keyframe| clock.key(keyframe.time));
    keyframes.reverse();
    keyframes
}

impl Leg {
    /// The points of its curve or its arc, each after the share of the way that lies before it.
    fn waypoints(&self, from: [i64; 2], has_arcs: bool) -> Vec<(f64, [i64; 2])> {
        const ARC_POINTS: u32 = 8;
        let line = [&[from], &self.bends[..], &[self.to]].concat();
        let mut waypoints: Vec<_> = shares(&line).into_iter().zip(self.bends.iter().copied()).collect();
        let span = self.to[0] - from[0];
        let is_arc = has_arcs && !self.is_skip && span.abs() > CELL;
        if is_arc || self.is_jump {
            let height = if is_arc { ARC_HEIGHT } else { JUMP_HEIGHT };
            for point in 1..ARC_POINTS {
                let share = f64::from(point) / f64::from(ARC_POINTS);
                let lift = 4.0 * height as f64 * share * (1.0 - share);
                let [x, y] = [0, 1].map(|axis| from[axis] + ((self.to[axis] - from[axis]) as f64 * share) as i64);
                waypoints.push((share, [x, y - lift as i64]));
            }
        }
        waypoints
    }
}

/// The share of a line's length that lies before each of its points but the first.
fn shares(line: &[[i64; 2]]) -> Vec<f64> {
    let mut lengths = Vec::new();
    let mut length = 0.0;
    for pair in line.windows(2) {
        length += ((pair[1][0] - pair[0][0]) as f64).hypot((pair[1][1] - pair[0][1]) as f64);
        lengths.push(length);
    }
    lengths.into_iter().map(|before| before / length.max(1.0)).collect()
}

/// The image, filled from the top.
struct Page {
    svg: String,
    y: f64,
}

impl Page {
    fn paragraph(&mut self, text: &str, class: &str, size: f64, most_lines: usize) {
        // No font can be measured here, so this allows for a wide one.
        let character = size * if class == "note" { 0.53 } else { 0.62 };
        for line in wrapped(text, (INNER / character) as usize, most_lines) {
            self.y += size * 1.45;
            self.text(MARGIN, class, size, &line);
        }
    }

    fn text(&mut self, x: f64, class: &str, size: f64, text: &str) {
        let y = self.y - size * 0.3;
        let text = if class == "note" { emphasised(text, ["tspan"; 2]) } else { escaped(text) };
        put!(self.svg, "<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size}\">{text}</text>\n");
    }

    /// The stage, and the goal beside it or, if the board is flat, below it.
    fn boards(&mut self, scene: &Scene, backdrop: &Backdrop<'_>, stage: &str, is_animated: bool) {
        const GAP: f64 = 36.0;
        let view = backdrop.geometry.view;
        let [.., width, height] = view.map(|part| part as f64);
        let largest = match backdrop.geometry.site() {
            Some(chart) => (TALLEST_SITE / height).min(LARGEST_INK / chart.ink),
            None => (TALLEST_BOARD / height).min(LARGEST_CELL / CELL as f64),
        };
        let fit = |room: f64| (room / width).min(largest);
        let is_flat = backdrop.geometry.is_flat();
        let has_one_goal = scene.goals.total == 1;
        let rings_suffice = is_animated && ((is_flat && has_one_goal) || backdrop.is_sparse());
        if !backdrop.has_goal_board() || rings_suffice {
            self.y += self.board(view, stage, (WIDTH - fit(INNER) * width) / 2.0, fit(INNER), "");
            return;
        }
        let (goals, goal_view) = backdrop.goal_boards();
        // The goals together take the room of one board.
        let shrunk = width / goal_view[2] as f64;
        let heading =
            backdrop.goal_heading() + if scene.frees_some() && has_one_goal { "; others anywhere" } else { "" };
        let name = if is_animated { "Plan" } else { "Start" };
        if is_flat {
            let left = (WIDTH - fit(INNER) * width) / 2.0;
            self.y += self.board(view, stage, left, fit(INNER), name) + 12.0;
            self.y += self.board(goal_view, &goals, left, fit(INNER) * shrunk, &heading);
        } else {
            let ratio = if is_animated && has_one_goal { 0.55 } else { 1.0 };
            let scale = fit((INNER - GAP) / (1.0 + ratio));
            let left = (WIDTH - GAP - scale * width * (1.0 + ratio)) / 2.0;
            let used = self.board(view, stage, left, scale, name);
            self.board(goal_view, &goals, left + scale * width + GAP, scale * ratio * shrunk, &heading);
            self.y += used;
        }
    }

    /// Returns the height that it took.
    fn board(&mut self, view: [i64; 4], content: &str, left: f64, scale: f64, name: &str) -> f64 {
        let [x, y, width, height] = view.map(|part| part as f64 * scale);
        let heading = if name.is_empty() { 0.0 } else { 18.0 };
        if !name.is_empty() {
            let x = left + width / 2.0;
            let y = self.y + 12.0;
            put!(
                self.svg,
                r#"<text class="note" x="{x:.1}" y="{y:.1}" font-size="13" text-anchor="middle">{name}</text>"#
            );
        }
        let x = left - x;
        let y = self.y + heading - y;
        put!(self.svg, "<g transform=\"translate({x:.1} {y:.1}) scale({scale:.8})\">{content}</g>\n");
        heading + height
    }

    fn legend(&mut self, legend: &Legend) {
        const COLUMNS: usize = 3;
        const COLUMN: f64 = INNER / COLUMNS as f64;
        let mut column = COLUMNS;
        if !legend.keys.is_empty() {
            self.y += 6.0;
        }
        for key in &legend.keys {
            let span = ((24.0 + 6.4 * key.meaning.len() as f64) / COLUMN).ceil() as usize;
            if column + span > COLUMNS {
                column = 0;
                self.y += 22.0;
            }
            let x = MARGIN + COLUMN * column as f64;
            let middle = x + 9.0;
            let y = self.y - 8.5;
            put!(self.svg, r#"<g transform="translate({middle:.1} {y:.1}) scale(.4)">{}</g>"#, key.icon);
            self.text(x + 24.0, "note", NOTE_SIZE, &key.meaning);
            column += span;
        }
    }

    fn progress(&mut self, scene: &Scene, clock: &Clock<'_>, tone: &str) {
        self.y += 12.0;
        let bar = format!(r#"x="{MARGIN}" y="{:.1}" height="4" rx="2""#, self.y);
        let begin = clock.key(0.0);
        let end = clock.key(clock.frames.into());
        let looping = clock.looping();
        put!(self.svg, r#"<rect class="track" {bar} width="{INNER}"/><rect class="{tone}" {bar} width="0">"#);
        put!(self.svg, r#"<animate attributeName="width" values="0;0;{INNER};{INNER}" keyTimes="0;{begin};{end};1" "#);
        put!(self.svg, "{looping}/></rect>\n");
        self.y += 26.0;
        if let Some(together) = clock.times {
            let time = if together.spans.is_empty() {
                format!("{} steps", clock.frames)
            } else {
                format!("{} units", together.makespan)
            };
            let text = format!("{}, side by side in {time} of time", counted(scene.animation.hops.len(), "move"));
            self.text(MARGIN, "note", NOTE_SIZE, &text);
        } else if clock.frames > MOST_COUNTED {
            self.text(MARGIN, "note", NOTE_SIZE, "One move at a time");
        } else {
            self.frame_captions(scene, clock);
        }
    }

    /// Each frame's caption, which is seen only during that frame.
    fn frame_captions(&mut self, scene: &Scene, clock: &Clock<'_>) {
        let looping = clock.looping();
        for frame in 1..=clock.frames {
            let until = if frame == clock.frames { "1".to_owned() } else { clock.key(frame.into()) };
            put!(self.svg, r#"<g opacity="0"><animate attributeName="opacity" calcMode="discrete" values="0;1;0" "#);
            put!(self.svg, r#"keyTimes="0;{};{until}" {looping}/>"#, clock.key((frame - 1).into()));
            self.text(MARGIN, "note", NOTE_SIZE, &scene.animation.caption(frame));
            self.svg += "</g>";
        }
    }
}

//! An animated image. It moves by SMIL, which works where scripts do not, as in a README.

use std::ops::Range;

use fewest_base::error::Error;
use fewest_base::words::counted;

use super::backdrop::{self, Backdrop};
use super::caption::Caption;
use super::geometry::CELL;
use super::legend::Legend;
use super::markup::{emphasised, escaped, grouped, put, wrapped};
use super::scene::Scene;
use super::together::Together;

const MOST_MOVES: usize = 20_000;
/// At the fastest pace, these take two minutes.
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
    page.paragraph(&scene.task(), "note", 13.0, 7);
    page.paragraph(&grouped(&caption.headline), &format!("headline {}", caption.tone()), 15.0, 3);
    page.paragraph(&caption.reason, "note", 13.0, 8);
    page.paragraph(&caption.clearance, "note", 13.0, 2);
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

    fn new(scene: &'a Scene) -> Result<Clock<'a>, Error> {
        let film = &scene.film;
        let times = if film.frames() > MOST_FRAMES { film.together.as_ref() } else { film.preferred_times() };
        let frames = times.map_or(film.frames(), Together::frames);
        if film.hops.len() > MOST_MOVES || frames > MOST_FRAMES {
            return Err(Error::new(format!(
                "a plan of {} moves is too long for .svg, which holds {MOST_MOVES} moves in {MOST_FRAMES} steps \
                 of time; use .html",
                film.hops.len()
            )));
        }
        if (0..film.lanes.len()).filter_map(|hop| scene.lane(hop)).map(|lane| lane.via.len()).sum::<usize>()
            > MOST_BENDS
        {
            return Err(Error::new(format!(
                "the plan is too winding for .svg, which holds {MOST_BENDS} points of curves; use .html"
            )));
        }
        let slowest = match times {
            Some(together) if together.spans.is_empty() => 0.3,
            Some(_) => 0.06,
            None if film.captions.is_empty() => 0.6,
            None => 1.0,
        };
        Ok(Clock { times, frames, frame_seconds: (30.0 / f64::from(frames)).clamp(0.06, slowest) })
    }

    fn seconds(&self) -> f64 {
        Clock::BEFORE + f64::from(self.frames) * self.frame_seconds + Clock::AFTER
    }

    /// The share of the loop that has passed after this many frames.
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
}

/// The board with its goals and its moving pieces.
fn stage(scene: &Scene, backdrop: &Backdrop<'_>, clock: &Clock<'_>) -> String {
    let mut routes = vec![Vec::new(); scene.pieces().len()];
    let hops = &scene.film.hops;
    for (index, hop) in hops.iter().enumerate() {
        let frames = clock.times.map_or(f64::from(hop.frame - 1)..hop.frame.into(), |times| times.during(index));
        let line =
            scene.stage.network().zip(scene.lane(index)).map(|(network, lane)| backdrop.geometry.line(network, lane));
        routes[hop.piece as usize].push(Leg {
            frames,
            bends: line.map_or_else(Vec::new, |line| line[1..line.len() - 1].to_vec()),
            to: backdrop.geometry.centre(hop.to),
            is_skip: scene.film.skips.binary_search(&hop.frame).is_ok(),
        });
    }
    let mut svg = backdrop.board.clone();
    if clock.frames > 0 || !backdrop.has_goal_board() {
        svg += &backdrop.goal_rings();
    }
    for (piece, route) in
        routes.iter().enumerate().filter(|&(piece, _)| !scene.leaves(piece, scene.pieces()[piece].start))
    {
        let (look, start) = (scene.look(piece), backdrop.geometry.centre(scene.pieces()[piece].start));
        put!(
            svg,
            "\n<g transform=\"translate({} {})\">{}",
            start[0],
            start[1],
            backdrop.piece(scene.pieces()[piece].label)
        );
        if !route.is_empty() {
            svg += &motion(start, route, look.leaps && backdrop.geometry.has_arcs, clock);
        }
        // A plan takes every piece that has an exit out by it.
        if let Some(Leg { frames, .. }) =
            route.last().filter(|_| scene.setting.labels[scene.pieces()[piece].label as usize].exit.is_some())
        {
            let [from, to] = [-0.3, 0.2].map(|after| clock.key(frames.end + after));
            put!(
                svg,
                r#"<animate attributeName="opacity" values="1;1;0;0" keyTimes="0;{from};{to};1" {}/>"#,
                clock.looping()
            );
        }
        svg += "</g>";
    }
    svg + &backdrop.halos(&scene.marked_starts())
}

fn motion(start: [i64; 2], route: &[Leg], arcs: bool, clock: &Clock<'_>) -> String {
    const ARC_POINTS: u32 = 8;
    /// Frames that are nearer than this are one moment.
    const INSTANT: f64 = 1e-6;
    // One at a time, a piece rests for the end of its frame, so that the eye can tell the moves apart.
    let busy = if clock.times.is_some() { 1.0 } else { 0.85 };
    let is_eased = clock.times.is_none() && !arcs && route.iter().all(|leg| leg.bends.is_empty());
    let mut keys: Vec<(f64, [i64; 2])> = Vec::new();
    let mut from = start;
    for &Leg { ref frames, ref bends, to, is_skip } in route {
        let duration = frames.end - frames.start;
        let (begin, busy) = (frames.start, busy * duration);
        match keys.as_slice() {
            [.., (then, before), (last, _)] if (last - begin).abs() < INSTANT => {
                let goes_straight_on = |axis: usize| {
                    (from[axis] - before[axis]) as f64 * duration == (to[axis] - from[axis]) as f64 * (last - then)
                };
                if bends.is_empty() && goes_straight_on(0) && goes_straight_on(1) {
                    keys.pop();
                }
            }
            _ => keys.push((begin, from)),
        }
        let shares = shares(&[&[from], &bends[..], &[to]].concat());
        keys.extend(shares.into_iter().zip(bends).map(|(share, &bend)| (begin + busy * share, bend)));
        let span = to[0] - from[0];
        for point in (1..ARC_POINTS).filter(|_| arcs && !is_skip && span.abs() > CELL) {
            let share = f64::from(point) / f64::from(ARC_POINTS);
            let lift = 4.0 * 90.0 * share * (1.0 - share);
            keys.push((begin + busy * share, [from[0] + (span as f64 * share) as i64, from[1] - lift as i64]));
        }
        keys.push((begin + busy, to));
        from = to;
    }
    // The image's clock is too coarse for the shortest moves. Of keys at one time, the last stays.
    keys.reverse();
    keys.dedup_by_key(|key| clock.key(key.0));
    keys.reverse();
    let spots = [start].into_iter().chain(keys.iter().map(|key| key.1)).chain([from]);
    let values = spots.map(|[x, y]| format!("{x} {y}")).collect::<Vec<_>>().join(";");
    let times: String = keys.iter().map(|key| clock.key(key.0) + ";").collect();
    let easing = match is_eased {
        true => format!(r#" calcMode="spline" keySplines="{}""#, vec![".4 0 .3 1"; keys.len() + 1].join(";")),
        false => String::new(),
    };
    format!(
        r#"<animateTransform attributeName="transform" type="translate" values="{values}" keyTimes="0;{times}1"{easing} {}/>"#,
        clock.looping()
    )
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
        let (y, text) =
            (self.y - size * 0.3, if class == "note" { emphasised(text, ["tspan"; 2]) } else { escaped(text) });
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
        let is_flat = width > 2.0 * height;
        if !backdrop.has_goal_board() || (is_animated && ((is_flat && scene.goals.total == 1) || backdrop.is_sparse()))
        {
            self.y += self.board(view, stage, (WIDTH - fit(INNER) * width) / 2.0, fit(INNER), "");
            return;
        }
        let (goals, goal_view) = backdrop.goal_boards();
        // The goals together take the room of one board.
        let shrunk = width / goal_view[2] as f64;
        let heading = backdrop.goal_heading()
            + if scene.frees_some() && scene.goals.total == 1 { "; others anywhere" } else { "" };
        let name = if is_animated { "Plan" } else { "Start" };
        if is_flat {
            let left = (WIDTH - fit(INNER) * width) / 2.0;
            self.y += self.board(view, stage, left, fit(INNER), name) + 12.0;
            self.y += self.board(goal_view, &goals, left, fit(INNER) * shrunk, &heading);
        } else {
            let ratio = if is_animated && scene.goals.total == 1 { 0.55 } else { 1.0 };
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
            let (x, y) = (left + width / 2.0, self.y + 12.0);
            put!(
                self.svg,
                r#"<text class="note" x="{x:.1}" y="{y:.1}" font-size="13" text-anchor="middle">{name}</text>"#
            );
        }
        let (x, y) = (left - x, self.y + heading - y);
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
            let (middle, y) = (x + 9.0, self.y - 8.5);
            put!(self.svg, r#"<g transform="translate({middle:.1} {y:.1}) scale(.4)">{}</g>"#, key.icon);
            self.text(x + 24.0, "note", 13.0, &key.meaning);
            column += span;
        }
    }

    fn progress(&mut self, scene: &Scene, clock: &Clock<'_>, tone: &str) {
        self.y += 12.0;
        let bar = format!(r#"x="{MARGIN}" y="{:.1}" height="4" rx="2""#, self.y);
        let (begin, end, looping) = (clock.key(0.0), clock.key(clock.frames.into()), clock.looping());
        put!(self.svg, r#"<rect class="track" {bar} width="{INNER}"/><rect class="{tone}" {bar} width="0">"#);
        put!(self.svg, r#"<animate attributeName="width" values="0;0;{INNER};{INNER}" keyTimes="0;{begin};{end};1" "#);
        put!(self.svg, "{looping}/></rect>\n");
        self.y += 26.0;
        if let Some(together) = clock.times {
            let time = match together.spans.is_empty() {
                true => format!("{} steps", clock.frames),
                false => format!("{} units", together.makespan),
            };
            let text = format!("{}, side by side in {time} of time", counted(scene.film.hops.len(), "move"));
            return self.text(MARGIN, "note", 13.0, &text);
        }
        if clock.frames > MOST_COUNTED {
            return self.text(MARGIN, "note", 13.0, "One move at a time");
        }
        for frame in 1..=clock.frames {
            let until = if frame == clock.frames { "1".to_owned() } else { clock.key(frame.into()) };
            put!(self.svg, r#"<g opacity="0"><animate attributeName="opacity" calcMode="discrete" values="0;1;0" "#);
            put!(self.svg, r#"keyTimes="0;{};{until}" {looping}/>"#, clock.key((frame - 1).into()));
            self.text(MARGIN, "note", 13.0, &scene.film.caption(frame));
            self.svg += "</g>";
        }
    }
}

//! A plan's moves side by side, in frames.

use std::ops::Range;

use fewest_model::answer::Schedule;
use fewest_model::puzzle::{DECIMALS, Finite, Label, Step};
use fewest_model::schedule::stays;

/// Where moves last their lanes' lengths, about this many frames show the whole schedule.
const FRAMES: f64 = 300.0;
/// Times are kept to this share of a frame.
const PRECISION: f64 = 1e4;

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Together {
    /// The first frame by which each hop is over.
    pub(super) ends: Vec<u32>,
    /// How many frames each hop takes, and when it is over. Both are empty if each takes the one frame before its end.
    ///
    /// They are no whole numbers, since vehicles whose moves were rounded to frames could be seen to touch.
    pub(super) spans: Vec<f64>,
    finishes: Vec<f64>,
    /// In order of piece, and then of time.
    pub(super) waits: Vec<Wait>,
    frames: u32,
    /// The time that a frame stands for, and that of the whole schedule.
    tick: f64,
    pub(super) makespan: f64,
}

/// The frames during which a piece is not yet ready, or waits at a stop.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(super) struct Wait {
    pub(super) piece: u32,
    pub(super) from: f64,
    pub(super) until: f64,
}

impl Together {
    /// `None` unless it saves time, or shows speeds or waits.
    pub(super) fn new(puzzle: &Finite, steps: &[Step], movers: &[u32], schedule: &Schedule) -> Option<Together> {
        let times = &schedule.times;
        let last_end = times.iter().map(|timing| timing.end).max()? as f64;
        let one_at_a_time: f64 = times.iter().map(|timing| (timing.end - timing.start) as f64).sum();
        let has_delays = puzzle.board.table().is_some_and(|table| table.has_delays);
        let has_own_times = puzzle.setting.labels.iter().any(Label::has_times);
        if !has_delays && !has_own_times && last_end >= one_at_a_time {
            return None;
        }
        if !has_own_times && schedule.decimals == 0 && last_end <= times.len() as f64 {
            return Some(Together {
                ends: times.iter().map(|timing| timing.end as u32).collect(),
                spans: Vec::new(),
                finishes: Vec::new(),
                waits: Vec::new(),
                frames: last_end as u32,
                tick: 1.0,
                makespan: last_end,
            });
        }

        let stated = |time: i64| time as f64 * thousandths(schedule.decimals);
        let mut waits = waits(puzzle, steps, movers, times.iter().map(|timing| stated(timing.end)));
        let makespan = waits.iter().map(|wait| wait.until).fold(last_end * thousandths(schedule.decimals), f64::max);
        // The first of 1, 2, 5, 10, 20 and so on that needs no more frames than are wanted.
        let ticks = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let tick = ticks.into_iter().find(|tick| makespan / tick <= FRAMES)?;
        let in_parts = |time: f64| (time / tick * PRECISION).round();
        let in_frames = |time: f64| in_parts(time).max(1.0) / PRECISION;
        let span = |start: i64, end: i64| (in_parts(stated(end)) - in_parts(stated(start))).max(1.0) / PRECISION;
        let finishes: Vec<f64> = times.iter().map(|timing| in_frames(stated(timing.end))).collect();
        for wait in &mut waits {
            wait.from = in_parts(wait.from) / PRECISION;
            wait.until = in_frames(wait.until);
        }
        Some(Together {
            ends: finishes.iter().map(|finish| finish.ceil() as u32).collect(),
            spans: times.iter().map(|timing| span(timing.start, timing.end)).collect(),
            finishes,
            waits,
            frames: in_frames(makespan).ceil() as u32,
            tick: tick / thousandths(0),
            makespan: makespan / thousandths(0),
        })
    }

    pub(super) fn frames(&self) -> u32 {
        self.frames
    }

    pub(super) fn waits_of(&self, piece: u32) -> &[Wait] {
        let later = &self.waits[self.waits.partition_point(|wait| wait.piece < piece)..];
        &later[..later.partition_point(|wait| wait.piece == piece)]
    }

    /// The frames during which a hop is made.
    pub(super) fn during(&self, hop: usize) -> Range<f64> {
        let finish = self.finishes.get(hop).copied().unwrap_or(self.ends[hop].into());
        finish - self.spans.get(hop).copied().unwrap_or(1.0)..finish
    }
}

/// The thousandths in one unit of a time that has so many decimals.
fn thousandths(decimals: u32) -> f64 {
    10f64.powi(DECIMALS as i32 - decimals as i32)
}

/// The waits in thousandths, for moves that end at these times.
fn waits(puzzle: &Finite, steps: &[Step], movers: &[u32], ends: impl Iterator<Item = f64>) -> Vec<Wait> {
    let durations = puzzle.durations();
    let unit = thousandths(durations.decimals);
    let mut moves = vec![false; puzzle.pieces.len()];
    for &piece in movers {
        moves[piece as usize] = true;
    }
    let on_start = |piece: usize| {
        let label = puzzle.label_of(piece);
        let start = puzzle.pieces[piece].start;
        let until =
            if moves[piece] { durations.departure(label, start) } else { durations.arrival_in_place(label, start) };
        Wait { piece: piece as u32, from: 0.0, until: until as f64 * unit }
    };
    let mut waits: Vec<Wait> = (0..moves.len()).map(on_start).filter(|wait| wait.until > 0.0).collect();
    for ((&piece, stay), end) in movers.iter().zip(stays(puzzle, steps, movers)).zip(ends) {
        if stay.wait > 0 {
            waits.push(Wait { piece, from: end, until: end + stay.wait as f64 * unit });
        }
    }
    waits.sort_by_key(|wait| wait.piece);
    waits
}

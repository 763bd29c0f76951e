//! A plan's moves side by side, in frames.

use std::ops::Range;

use fewest_model::answer::Schedule;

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
    /// The time that a frame stands for, and that of the whole schedule.
    tick: f64,
    pub(super) makespan: f64,
}

impl Together {
    /// `None` unless it saves time, or shows the lanes' speed limits.
    pub(super) fn new(schedule: &Schedule, has_delays: bool) -> Option<Together> {
        let times = &schedule.times;
        let unit = 10f64.powi(schedule.decimals as i32);
        let makespan = times.iter().map(|timing| timing.end).max()? as f64;
        let one_at_a_time: f64 = times.iter().map(|timing| (timing.end - timing.start) as f64).sum();
        if !has_delays && makespan >= one_at_a_time {
            return None;
        }
        if schedule.decimals == 0 && makespan <= times.len() as f64 {
            let ends = times.iter().map(|timing| timing.end as u32).collect();
            return Some(Together { ends, spans: Vec::new(), finishes: Vec::new(), tick: 1.0, makespan });
        }
        // The first of 1, 2, 5, 10, 20 and so on that needs no more frames than are wanted.
        let ticks = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let tick = ticks.into_iter().find(|tick| makespan / tick <= FRAMES)?;
        let in_parts = |time: i64| (time as f64 / tick * PRECISION).round();
        let spans = times.iter().map(|timing| (in_parts(timing.end) - in_parts(timing.start)).max(1.0) / PRECISION);
        let finishes: Vec<f64> = times.iter().map(|timing| in_parts(timing.end).max(1.0) / PRECISION).collect();
        Some(Together {
            ends: finishes.iter().map(|finish| finish.ceil() as u32).collect(),
            spans: spans.collect(),
            finishes,
            tick: tick / unit,
            makespan: makespan / unit,
        })
    }

    pub(super) fn frames(&self) -> u32 {
        self.ends.iter().copied().max().unwrap_or(0)
    }

    /// The frames during which a hop is made.
    pub(super) fn during(&self, hop: usize) -> Range<f64> {
        let finish = self.finishes.get(hop).copied().unwrap_or(self.ends[hop].into());
        finish - self.spans.get(hop).copied().unwrap_or(1.0)..finish
    }
}

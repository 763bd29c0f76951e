//! A plan's moves side by side, in frames.

use fewest_model::answer::Schedule;

/// Where moves last their lanes' lengths, about this many frames show the whole schedule.
const FRAMES: f64 = 300.0;

#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct Together {
    /// The frame with which each hop ends.
    pub(super) ends: Vec<u32>,
    /// How many frames each hop takes. Empty if each takes one.
    pub(super) spans: Vec<u32>,
    /// The time that a frame stands for.
    pub(super) tick: f64,
}

impl Together {
    /// `None` unless it saves time. `movers` are the pieces that make the moves.
    pub(super) fn new(schedule: &Schedule, movers: &[u32]) -> Option<Together> {
        let (times, unit) = (&schedule.times, 10f64.powi(schedule.decimals as i32));
        let makespan = times.iter().map(|timing| timing.end).max()? as f64;
        if makespan >= times.iter().map(|timing| (timing.end - timing.start) as f64).sum() {
            return None;
        }
        if schedule.decimals == 0 && makespan <= times.len() as f64 {
            return Some(Together {
                ends: times.iter().map(|timing| timing.end as u32).collect(),
                spans: Vec::new(),
                tick: 1.0,
            });
        }
        // The first of 1, 2, 5, 10, 20 and so on that needs no more frames than are wanted.
        let ticks = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
        let tick = ticks.into_iter().find(|tick| makespan / tick <= FRAMES)?;
        let mut last_ends = vec![0; *movers.iter().max()? as usize + 1];
        let frames = times.iter().zip(movers).map(|(timing, &piece)| {
            let [start, end] = [timing.start, timing.end].map(|time| (time as f64 / tick).round() as u32);
            let last = &mut last_ends[piece as usize];
            let start = start.max(*last);
            *last = end.max(start + 1);
            (*last, *last - start)
        });
        let (ends, spans) = frames.unzip();
        Some(Together { ends, spans, tick: tick / unit })
    }

    pub(super) fn frames(&self) -> u32 {
        self.ends.iter().copied().max().unwrap_or(0)
    }

    pub(super) fn span(&self, hop: usize) -> u32 {
        self.spans.get(hop).copied().unwrap_or(1)
    }
}

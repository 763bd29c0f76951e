//! The unit in which trips are timed.

pub(super) type Time = u32;

/// Pieces set out at time 1 at the earliest, so that each holds its start for a while.
pub(super) const FIRST: Time = 1;
pub(super) const NEVER: Time = Time::MAX / 2;
/// The given plan, one move or wait at a time, fits into this many ticks.
pub(super) const MOST_TICKS: u64 = 1 << 28;

/// A tick is one of the board's units, unless times would not fit. Durations are then rounded up, which only makes the
/// exact times earlier.
#[derive(Clone, Copy)]
pub(super) struct Ticks {
    /// In the board's units.
    pub(super) tick: u64,
    /// What a typical move lasts.
    pub(super) typical_move: Time,
}

impl Ticks {
    /// For a plan whose moves last so long, and whose pieces spend so much time `waiting` in all.
    pub(super) fn fitting(durations: impl ExactSizeIterator<Item = u64>, waiting: u128) -> Ticks {
        let moves = durations.len().max(1) as u128;
        let total: u128 = durations.map(u128::from).sum();
        let tick = (total + waiting).div_ceil(MOST_TICKS.into()).max(1);
        Ticks { tick: tick as u64, typical_move: (total / tick / moves).max(1) as Time }
    }

    /// A duration in the board's units, in ticks.
    #[inline]
    pub(super) fn of(self, duration: u64) -> Time {
        duration.div_ceil(self.tick).min(MOST_TICKS) as Time
    }
}

//! What a trip may cost, and what it costs to stay on its goal.

use super::timetable::Visit;

/// A penalty that is never paid.
pub(super) const SOLID: u64 = 1 << 40;
/// The usual price of waste: a step aside and back is then worth a wait of ten moves.
pub(super) const PRICE: u64 = 4;

pub(super) struct Terms<P> {
    pub(super) allowance: u64,
    /// The ticks that a tick's worth of waste counts for, beyond its own time.
    pub(super) price: u64,
    /// The most for the arrival and all charges together.
    pub(super) most: u64,
    /// For running through each piece.
    pub(super) penalty: P,
}

/// Times from which a piece may stay on its goal, each with the penalties for those who come later. The latest is first.
#[derive(Default)]
pub(super) struct Endings(Vec<(u64, u64)>);

impl Endings {
    /// `visits` are the goal's with their sentinel, or none for a piece that leaves there or has a choice.
    pub(super) fn find(&mut self, visits: &[Visit], terms: &Terms<impl Fn(u32) -> u64>) {
        self.0.clear();
        let mut owed = 0;
        for visit in visits.iter().rev().skip(1) {
            self.0.push((u64::from(visit.until) + 1, owed));
            owed += (terms.penalty)(visit.piece);
            if owed > terms.most.min(SOLID - 1) {
                break;
            }
        }
        if owed < SOLID {
            self.0.push((0, owed));
        }
    }

    /// The least that the arrival and those penalties come to, for a piece that cannot be there before `soonest`.
    #[inline]
    pub(super) fn best(&self, soonest: u64) -> u64 {
        let mut best = u64::MAX / 2;
        for &(time, owed) in &self.0 {
            best = best.min(soonest.max(time) + owed);
            if time <= soonest || soonest + owed >= best {
                break;
            }
        }
        best
    }
}

//! The cheapest way to give each box a target of its own, which no plan's pushes can beat.
//!
//! One push changes it by at most 1 towards the targets, so it is a consistent estimate. The same holds for the starts.

use fewest_base::graph::Assignment;

use crate::distances::{Distances, FAR};
use crate::floor::Way;
use crate::sides::Stance;

const NO_ROW: u16 = u16::MAX;

/// The matching of one position, from which those of its successors follow.
pub struct Matching {
    way: Way,
    assignment: Assignment,
    /// By row.
    stances: Vec<Stance>,
    /// By stance.
    rows: Vec<u16>,
    is_kept: Vec<bool>,
    total: u64,
}

impl Matching {
    /// For the far end of this way.
    pub fn new(way: Way, boxes: usize, stances: usize) -> Matching {
        Matching {
            way,
            assignment: Assignment::new(boxes),
            // The stance after the last stands for none.
            stances: vec![stances as Stance; boxes],
            rows: vec![NO_ROW; stances + 1],
            is_kept: vec![false; boxes],
            total: 0,
        }
    }

    /// Matches these boxes, and returns the cost if there is a way. Time O(boxes²) for each one that is new.
    pub fn set(&mut self, stances: &[Stance], distances: &Distances) -> Option<u32> {
        self.is_kept.fill(false);
        for &stance in stances {
            if let Some(is_kept) = self.is_kept.get_mut(usize::from(self.rows[usize::from(stance)])) {
                *is_kept = true;
            }
        }
        let mut row = 0;
        for &stance in stances {
            if self.rows[usize::from(stance)] == NO_ROW {
                while self.is_kept[row] {
                    row += 1;
                }
                self.rows[usize::from(self.stances[row])] = NO_ROW;
                self.rows[usize::from(stance)] = row as u16;
                self.stances[row] = stance;
                self.assignment.set_row(row, distances.row(self.way, stance));
                row += 1;
            }
        }
        self.total = self.assignment.solve();
        let cost = self.changed_by(0);
        if cost.is_none() {
            // The duals are now as large as the missing distances, and would make later bounds worthless.
            *self = Matching::new(self.way, self.stances.len(), self.rows.len() - 1);
        }
        cost
    }

    /// The cost if the box in the stance `from` were in `to`.
    #[inline]
    pub fn after(&mut self, from: Stance, to: Stance, distances: &Distances) -> Option<u32> {
        let change = self.assignment.change(self.rows[usize::from(from)].into(), distances.row(self.way, to));
        self.changed_by(change)
    }

    /// A lower bound on that, in time O(boxes).
    #[inline]
    pub fn at_least(&self, from: Stance, to: Stance, distances: &Distances) -> Option<u32> {
        self.changed_by(self.assignment.least_change(self.rows[usize::from(from)].into(), distances.row(self.way, to)))
    }

    #[inline]
    fn changed_by(&self, change: i64) -> Option<u32> {
        let total = self.total as i64 + change;
        (total < i64::from(FAR / 8)).then_some(total.max(0) as u32)
    }
}

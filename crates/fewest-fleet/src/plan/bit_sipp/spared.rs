//! The visits of the few pieces that a search may not run through, by cell.

use std::ops::Range;

use crate::model::Model;
use crate::plan::reservations::ReservationTable;
use crate::plan::route::Route;
use crate::plan::slots::{Row, span};

const NO_VISIT: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Spared {
    /// Each cell's last entry in `visits`.
    last: Vec<u32>,
    visits: Vec<Visit>,
}

struct Visit {
    cell: u32,
    slots: Range<usize>,
    /// The entry before this one on the same cell.
    before: u32,
}

impl Spared {
    pub(super) fn reset(&mut self, model: &Model, table: &ReservationTable, pieces: &[u32]) {
        self.last.resize(model.cells(), NO_VISIT);
        for visit in self.visits.drain(..) {
            self.last[visit.cell as usize] = NO_VISIT;
        }
        let routes = pieces.iter().filter_map(|&piece| table.routes[piece as usize].as_ref());
        for (cell, enter, leave) in routes.flat_map(Route::stays) {
            let before = self.last[cell as usize];
            self.last[cell as usize] = self.visits.len() as u32;
            self.visits.push(Visit { cell, slots: table.slots.touched(enter, leave), before });
        }
    }

    /// Clears the slots of these visits from a row of the cell.
    #[inline]
    pub(super) fn clear_from(&self, row: &mut Row, cell: u32) {
        let mut entry = self.last[cell as usize];
        while let Some(visit) = self.visits.get(entry as usize) {
            for (word, mask) in span(visit.slots.clone()) {
                row[word] &= !mask;
            }
            entry = visit.before;
        }
    }
}

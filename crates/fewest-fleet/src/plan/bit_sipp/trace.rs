//! Reads a route out of a search's rows, from its end back to the start.

use super::sheets::{Place, Sheets};
use super::task::Task;
use crate::effort::{Effort, NODE};
use crate::plan::route::{Arrival, Route};
use crate::plan::slots::{is_set, last_set};

/// A random route that ends here. Each move comes at one random fraction of its leeway.
pub(super) fn route(sheets: &Sheets, task: Task<'_>, end: Place, effort: &mut Effort<'_>) -> Route {
    let (model, slots) = (task.model, &task.table.slots);
    // Last move first: the cell, and the earliest and latest slots in which it may be entered.
    let mut moves = Vec::with_capacity(end.depth.unsigned_abs() as usize + 8);
    let last = last_set(0, 64 * sheets.words - 1, |word| sheets.reach(end.node)[word]);
    let (mut place, mut slot) = (end, last.expect("the piece gets there"));
    loop {
        // The piece holds the cell in this slot. Find the stretch of slots that are as free or as busy.
        let cell = sheets.nodes[place.node].cell;
        let (busy, is_busy) = (slots.busy(cell), is_set(slots.busy(cell), slot));
        let since = last_set(0, slot, |word| if is_busy { !busy[word] } else { busy[word] }).map_or(0, |last| last + 1);
        if is_busy {
            (place.sheet, place.node) = (sheets.unpaid(place.sheet), sheets.nodes[place.node].unpaid as usize);
        }
        let (neighbours, barred) = (task.graph.adjacent(cell), sheets.barred(place.node));
        let (mut chosen, mut rank) = (None, 0);
        for (sheet, depth) in sheets.layers_before(place.sheet, place.depth) {
            for node in sheets.layer(sheet, depth) {
                let (from, reach) = (sheets.nodes[node], sheets.reach(node));
                let offered = |word: usize| reach[word] & if is_busy { barred[word] } else { u64::MAX };
                if from.breadth > 0
                    && neighbours.contains(&from.cell)
                    && let Some(entry) = last_set(since, slot, offered)
                    && let own = effort.rng.u64(1..)
                    && own > rank
                {
                    (chosen, rank) = (Some((Place { sheet, depth, node }, entry)), own);
                }
            }
        }
        match chosen {
            Some(before) => {
                (place, slot) = before;
                moves.push((cell, if is_busy { slot } else { since }, slot));
            }
            // No step leads into the stretch, so the piece was there before it, or from the start.
            None if since > 0 => slot = since - 1,
            None => break,
        }
    }

    let (fraction, mut earliest) = (effort.rng.usize(..=256), 0);
    let arrive = |(number, &(cell, since, latest)): (usize, &(u32, usize, usize))| {
        earliest = since.max(earliest);
        let slot = (earliest * (256 - fraction) + latest * fraction) / 256;
        Arrival { cell, time: slots.time(slot, number + 1, moves.len()) }
    };
    let start = Arrival { cell: model.start(task.piece), time: 0 };
    let arrivals: Vec<Arrival> = std::iter::once(start).chain(moves.iter().rev().enumerate().map(arrive)).collect();
    effort.work += 2 * NODE * arrivals.len() as u64;
    Route::new(model, task.piece, &arrivals)
}

//! Reads a route out of a search's rows, from its end back to the start.

use super::sheets::{Node, Place, Sheets};
use super::task::Task;
use crate::effort::{Effort, NODE};
use crate::plan::route::{Arrival, Route};
use crate::plan::slots::{is_set, last_set};

/// A move onto a cell, with the earliest and the latest slot in which it may be made.
struct Move {
    cell: u32,
    earliest: usize,
    latest: usize,
}

/// A random route that ends here. Each move comes at one random fraction of its leeway.
pub(super) fn route(sheets: &Sheets, task: Task<'_>, end: Place, effort: &mut Effort<'_>) -> Route {
    let moves = moves_back_from(sheets, task, end, effort);
    let in_256ths = effort.rng.usize(..=256);
    let mut arrivals = Vec::with_capacity(1 + moves.len());
    arrivals.push(Arrival { cell: task.model.start(task.piece), time: 0 });
    let mut earliest = 0;
    for (number, next) in (1..).zip(moves.iter().rev()) {
        earliest = next.earliest.max(earliest);
        let slot = (earliest * (256 - in_256ths) + next.latest * in_256ths) / 256;
        arrivals.push(Arrival { cell: next.cell, time: task.table.slots.time(slot, number, moves.len()) });
    }
    effort.work += 2 * NODE * arrivals.len() as u64;
    Route::new(task.model, task.piece, &arrivals)
}

/// The moves of a random route that ends here, the last first.
fn moves_back_from(sheets: &Sheets, task: Task<'_>, end: Place, effort: &mut Effort<'_>) -> Vec<Move> {
    let mut moves = Vec::with_capacity(end.depth.unsigned_abs() as usize + 8);
    let mut place = end;
    let mut slot =
        last_set(0, 64 * sheets.words - 1, |word| sheets.reach(end.node)[word]).expect("the piece gets there");
    loop {
        // The piece holds the cell in this slot. Find the stretch of slots that are as free or as busy.
        let Node { cell, leg, .. } = sheets.nodes[place.node];
        let busy = task.table.slots.busy(cell);
        let is_busy = is_set(busy, slot);
        let since = last_set(0, slot, |word| if is_busy { !busy[word] } else { busy[word] }).map_or(0, |last| last + 1);
        if is_busy {
            place.sheet = sheets.unpaid(place.sheet);
            place.node = sheets.nodes[place.node].unpaid as usize;
        }
        let neighbours = task.graph.adjacent(cell);
        let barred = sheets.barred(place.node);
        // Each step into the stretch draws a lot, and the highest wins.
        let mut chosen = None;
        let mut highest_lot = 0;
        for (sheet, depth) in sheets.layers_before(place.sheet, place.depth) {
            for node in sheets.layer(sheet, depth) {
                let from = sheets.nodes[node];
                let reach = sheets.reach(node);
                let offered = |word: usize| reach[word] & if is_busy { barred[word] } else { u64::MAX };
                if from.breadth > 0
                    && neighbours.contains(&from.cell)
                    && task.itinerary.leg_after(from.leg, cell) == leg
                    && let Some(entry) = last_set(since, slot, offered)
                {
                    let lot = effort.rng.u64(1..);
                    if lot > highest_lot {
                        highest_lot = lot;
                        chosen = Some((Place { sheet, depth, node }, entry));
                    }
                }
            }
        }
        match chosen {
            Some((before, entry)) => {
                place = before;
                slot = entry;
                moves.push(Move { cell, earliest: if is_busy { slot } else { since }, latest: slot });
            }
            // No step leads into the stretch, so the piece was there before it, or from the start.
            None if since > 0 => slot = since - 1,
            None => return moves,
        }
    }
}

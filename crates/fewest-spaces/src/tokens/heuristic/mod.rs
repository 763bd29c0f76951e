//! The heuristic of A*: a lower bound for a position, and in constant or linear time for each successor.
//!
//! Each class is counted once, by a pattern database, a matching or its nearest targets. No move belongs to
//! two classes, so the parts add up.

pub mod databases;
pub mod distances;

use fewest_base::budget::Stop;
use fewest_base::graph::{Assignment, UNREACHED};
use fewest_base::work::Meter;

use super::space::{Position, StateSpace, Transition};
use databases::{DEAD, Databases};
use distances::Distances;

/// An estimate this large means that no plan exists.
pub const HOPELESS: i64 = UNREACHED as i64 / 2;

#[derive(Clone, Copy)]
pub struct Heuristic<'a> {
    pub space: &'a StateSpace,
    pub distances: &'a Distances,
    pub databases: &'a Databases,
}

/// The matching of one class, kept from the last position because most rows stay the same.
struct Matching {
    assignment: Assignment,
    /// The cell that each row stands for.
    cells: Vec<u32>,
}

/// What one view says of a position.
#[derive(Default)]
struct Reading {
    /// By group: the index into its table.
    indices: Vec<u32>,
    /// The sum of those entries.
    sum: i64,
}

/// The parts of the estimate of one position.
pub struct Estimate {
    matchings: Vec<Option<Matching>>,
    /// By piece: its row in its class's matching.
    rows: Vec<usize>,
    /// What the classes outside the databases add up to.
    rest: i64,
    views: [Reading; 2],
}

#[inline(always)]
fn entry(table: &[u8], index: u32) -> i64 {
    if table[index as usize] == DEAD { i64::from(UNREACHED) } else { i64::from(table[index as usize]) }
}

impl Estimate {
    pub fn new(space: &StateSpace) -> Estimate {
        let matchings = space.classes.iter().map(|_| None).collect();
        Estimate { matchings, rows: vec![0; space.piece_count()], rest: 0, views: Default::default() }
    }

    /// Takes up a position and returns its estimate.
    pub fn of(&mut self, heuristic: Heuristic<'_>, position: &Position, meter: &mut Meter<'_>) -> Result<i64, Stop> {
        let Heuristic { space, distances, databases } = heuristic;
        self.rest = 0;
        for (number, class) in space.classes.iter().enumerate() {
            if class.is_free() || databases.covers(class.pieces.start) {
                continue;
            }
            self.rest += if distances.targets[number].is_empty() {
                let cells = &position.cells[class.pieces.clone()];
                cells.iter().map(|&cell| i64::from(distances.nearest[number][cell as usize])).sum()
            } else {
                self.rematch(heuristic, number, position, meter)?
            };
        }
        for (view, Reading { indices, sum }) in databases.views.iter().zip(&mut self.views) {
            view.index(&position.cells, indices);
            *sum = view.tables.iter().zip(&*indices).map(|(table, &index)| entry(&table.entries, index)).sum();
        }
        meter.spend(space.piece_count() * (4 + 6 * databases.views.len()))?;
        Ok(self.rest + self.views[..databases.views.len()].iter().map(|reading| reading.sum).max().unwrap_or(0))
    }

    fn rematch(
        &mut self,
        heuristic: Heuristic<'_>,
        class: usize,
        position: &Position,
        meter: &mut Meter<'_>,
    ) -> Result<i64, Stop> {
        let pieces = heuristic.space.classes[class].pieces.clone();
        let count = pieces.len();
        let table = &heuristic.distances.targets[class];
        let Matching { assignment, cells } = self.matchings[class]
            .get_or_insert_with(|| Matching { assignment: Assignment::new(count), cells: vec![UNREACHED; count] });
        self.rows[pieces.clone()].fill(usize::MAX);
        for (row, cell) in cells.iter_mut().enumerate() {
            match position.occupant.get(*cell as usize).filter(|&&piece| pieces.contains(&(piece as usize))) {
                Some(&piece) => self.rows[piece as usize] = row,
                None => *cell = UNREACHED,
            }
        }
        let mut row = 0;
        for piece in pieces {
            if self.rows[piece] == usize::MAX {
                while cells[row] != UNREACHED {
                    row += 1;
                }
                self.rows[piece] = row;
                cells[row] = position.cells[piece];
                assignment.set_row(row, &table[cells[row] as usize * count..][..count]);
                meter.spend(30 + 2 * count * count)?;
            }
        }
        Ok(assignment.solve() as i64)
    }

    /// A lower bound for the position after a move. It may be below what [`of`](Self::of) would give there.
    #[inline(always)]
    pub fn after(&self, heuristic: Heuristic<'_>, step: Transition) -> i64 {
        let Heuristic { space, distances, databases } = heuristic;
        let Transition { piece, from, to, .. } = step;
        let class = space.class_of[step.piece] as usize;
        let views = databases.views.iter().zip(&self.views);
        if databases.covers(piece) {
            let changed = views.map(|(view, Reading { indices, sum })| {
                let group = view.group_of[piece] as usize;
                let table = &view.tables[group].entries;
                let weights = view.weights(piece);
                let index = indices[group] - weights[from as usize] + weights[to as usize];
                sum - entry(table, indices[group]) + entry(table, index)
            });
            return self.rest + changed.max().unwrap_or(0);
        }
        let change = match (&self.matchings[class], distances.nearest[class].as_slice()) {
            (Some(matching), _) => {
                let count = matching.cells.len();
                matching
                    .assignment
                    .least_change(self.rows[piece], &distances.targets[class][to as usize * count..][..count])
            }
            (None, []) => 0,
            (None, nearest) => i64::from(nearest[to as usize]) - i64::from(nearest[from as usize]),
        };
        self.rest + change + views.map(|(_, reading)| reading.sum).max().unwrap_or(0)
    }
}

//! Lists the positions that meet the goal, by backtracking, so that a search can also start from them.

use std::cmp::Reverse;

use fewest_base::budget::{Budget, Stop, Ticker};
use fewest_search::Goals;

use super::layout::Layout;
use super::occupancy::Occupancy;

/// Testing a whole position costs about this many tries.
const LEAF: usize = 32;
/// The pieces are set down by recursion, so they must be few.
const MOST_PIECES: usize = 256;

struct Lister<'a, 'b, O: Occupancy> {
    layout: &'a Layout<'a>,
    bodies: &'a [O::Body],
    /// The pieces in the order in which they are set down. A group's stay together.
    order: Vec<usize>,
    /// By group: the placements that some goal admits.
    admitted: Vec<Vec<u32>>,
    covered: O,
    at: Vec<u32>,
    found: &'a mut Goals<'b>,
    tries_left: usize,
    ticker: Ticker<'a>,
}

/// Returns false if that takes more than so many tries.
pub(super) fn list<O: Occupancy>(
    layout: &Layout<'_>,
    bodies: &[O::Body],
    tries: usize,
    found: &mut Goals<'_>,
    budget: &Budget,
) -> Result<bool, Stop> {
    if layout.slots.len() > MOST_PIECES {
        return Ok(false);
    }
    let placements = &layout.placements;
    let puzzle = placements.puzzle;
    let is_admitted = |&number: &usize| placements.all[number].goals != 0;
    let admitted: Vec<Vec<u32>> = (placements.groups.iter())
        .map(|group| group.placements.clone().filter(is_admitted).map(|number| number as u32).collect())
        .collect();
    let mut order: Vec<usize> = (0..layout.slots.len()).collect();
    // Pieces with a place of their own go first, and then the large ones, so that dead ends show early.
    order.sort_by_key(|&piece| {
        let number = layout.slots[piece].group as usize;
        let group = &placements.groups[number];
        let size = puzzle.setting.labels[group.label as usize].offsets().len();
        (admitted[number].len() == group.placements.len(), Reverse(size), number)
    });
    let covered = O::empty(puzzle.board.cell_count());
    let at = vec![0; order.len()];
    let ticker = budget.ticker();
    let mut lister = Lister { layout, bodies, order, admitted, covered, at, found, tries_left: tries, ticker };
    lister.place(0, 0, u64::MAX)
}

impl<O: Occupancy> Lister<'_, '_, O> {
    /// Sets down all pieces after the first `done`, the next on its `skipped`th placement or a later one.
    /// `goals` are those that admit the pieces so far. False once the tries are used up.
    fn place(&mut self, done: usize, skipped: usize, goals: u64) -> Result<bool, Stop> {
        let layout = self.layout;
        let piece = self.order.get(done).copied();
        let group = piece.map(|piece| layout.slots[piece].group as usize);
        let tries = match group {
            Some(group) => 1 + self.admitted[group].len() - skipped,
            None => LEAF + layout.placements.puzzle.choices.len(),
        };
        let Some(tries_left) = self.tries_left.checked_sub(tries) else { return Ok(false) };
        self.tries_left = tries_left;
        self.ticker.spend(tries)?;
        let Some((piece, group)) = piece.zip(group) else {
            let key = layout.pack(self.at.iter().copied());
            if layout.is_goal(&key) {
                (self.found)(&key)?;
            }
            return Ok(true);
        };
        let group_goes_on = piece + 1 < layout.placements.groups[group].pieces.end;
        let cells = layout.placements.puzzle.setting.labels[layout.placements.groups[group].label as usize].offsets();
        for index in skipped..self.admitted[group].len() {
            // A try looks at each cell of a large piece.
            self.ticker.spend(O::work(cells.len()) - 1)?;
            let placement = self.admitted[group][index];
            let body = &self.bodies[placement as usize];
            let goals = goals & layout.placements.all[placement as usize].goals;
            if goals != 0 && self.covered.is_free(body) {
                self.at[piece] = placement;
                self.covered.toggle(body);
                let skipped = if group_goes_on { index + 1 } else { 0 };
                let has_listed_all = self.place(done + 1, skipped, goals)?;
                if !has_listed_all {
                    return Ok(false);
                }
                self.covered.toggle(body);
            }
        }
        Ok(true)
    }
}

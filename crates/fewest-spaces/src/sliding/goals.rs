//! Lists the positions that meet the goal, by backtracking, so that a search can also start from them.

use fewest_base::budget::{Budget, Stop, Ticker};

use super::occupancy::Occupancy;
use super::space::{Key, Space};

struct Packing<'a, O: Occupancy, const W: usize> {
    space: &'a Space<'a, O, W>,
    /// The pieces in the order in which they are set down. A group's stay together.
    order: Vec<usize>,
    /// By group: the placements that some goal admits.
    admitted: Vec<Vec<u32>>,
    covered: O,
    at: Vec<u32>,
    found: Vec<Key<W>>,
    tries_left: usize,
    ticker: Ticker<'a>,
}

/// All of them, or `None` if that takes more than so many tries.
pub(super) fn list<O: Occupancy, const W: usize>(
    space: &Space<'_, O, W>,
    tries: usize,
    budget: &Budget,
) -> Result<Option<Vec<Key<W>>>, Stop> {
    let (placements, puzzle) = (&space.placements, space.placements.puzzle);
    let is_admitted = |&number: &usize| placements.all[number].goals != 0;
    let admitted: Vec<Vec<u32>> = (placements.groups.iter())
        .map(|group| group.placements.clone().filter(is_admitted).map(|number| number as u32).collect())
        .collect();
    let mut order: Vec<usize> = (0..space.fields.len()).collect();
    // Pieces with a place of their own go first, and then the large ones, so that dead ends show early.
    order.sort_by_key(|&piece| {
        let number = space.fields[piece].group as usize;
        let group = &placements.groups[number];
        let size = puzzle.setting.labels[group.label as usize].offsets().len();
        (admitted[number].len() == group.placements.len(), std::cmp::Reverse(size), number)
    });
    let _memory = budget.reserve(tries / LEAF * 2 * size_of::<Key<W>>())?;
    let (covered, at) = (O::empty(puzzle.board.cell_count()), vec![0; order.len()]);
    let mut packing =
        Packing { space, order, admitted, covered, at, found: Vec::new(), tries_left: tries, ticker: budget.ticker() };
    Ok(packing.place(0, 0, u64::MAX)?.then_some(packing.found))
}

/// Testing a whole position costs about this many tries.
const LEAF: usize = 32;

impl<O: Occupancy, const W: usize> Packing<'_, O, W> {
    /// Sets down all pieces after the first `done`, the next on its `skipped`th placement or a later one.
    /// `goals` are those that admit the pieces so far. False once the tries are used up.
    fn place(&mut self, done: usize, skipped: usize, goals: u64) -> Result<bool, Stop> {
        let (space, piece) = (self.space, self.order.get(done).copied());
        let group = piece.map(|piece| space.fields[piece].group as usize);
        let tries = group.map_or(LEAF, |group| 1 + self.admitted[group].len() - skipped);
        let Some(tries_left) = self.tries_left.checked_sub(tries) else { return Ok(false) };
        self.tries_left = tries_left;
        self.ticker.spend(tries)?;
        let Some((piece, group)) = piece.zip(group) else {
            self.found.extend(Some(space.pack(self.at.iter().copied())).filter(|key| space.is_goal(key)));
            return Ok(true);
        };
        let goes_on = piece + 1 < space.placements.groups[group].pieces.end;
        for index in skipped..self.admitted[group].len() {
            let placement = self.admitted[group][index];
            let (body, goals) =
                (&space.bodies[placement as usize], goals & space.placements.all[placement as usize].goals);
            if goals != 0 && self.covered.is_free(body) {
                self.at[piece] = placement;
                self.covered.toggle(body);
                if !self.place(done + 1, if goes_on { index + 1 } else { 0 }, goals)? {
                    return Ok(false);
                }
                self.covered.toggle(body);
            }
        }
        Ok(true)
    }
}

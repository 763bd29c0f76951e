//! The space of the exact search: positions under the board's symmetries, with a move's waste as its cost.
//!
//! Goals may differ in their [potential](crate::potential). So one last move leads from each to the empty board, which
//! no real move gives, and its cost makes up the difference.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{Meter, Work};
use fewest_search::{Goals, Key, Space, Successors};

use crate::moves::Moves;
use crate::potential::Potential;
use crate::set::Bits;
use crate::tables::Tables;

/// On an open board, countless chains end on one cell. The goals are no end to search from if they have more.
const MOST_LAST_MOVES: usize = 1 << 21;
/// The work for each piece of a position, for each move, and for each image of a position.
const PER_PIECE: usize = 20;
const PER_MOVE: usize = 22;
const PER_IMAGE: usize = 5;

#[derive(Clone)]
pub struct Exact<'a, B> {
    tables: &'a Tables<B>,
    pub potential: Potential<B>,
    backward: Option<Moves<B>>,
}

impl<'a, B: Bits> Exact<'a, B> {
    pub fn new(tables: &'a Tables<B>) -> Exact<'a, B> {
        let backward = Moves::backward(&tables.game);
        let goes_back = tables.listed_goals.as_ref().is_some_and(|goals| has_few_last_moves(goals, &backward));
        let potential = Potential::new(&tables.game, &tables.symmetries);
        Exact { tables, potential, backward: goes_back.then_some(backward) }
    }

    fn last_waste(&self, goal: B) -> u64 {
        (self.potential.at_goal - self.potential.of(goal)) as u64
    }

    #[inline(always)]
    fn add(&self, position: B, waste: i64, next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        debug_assert!(waste >= 0);
        if !next.wants(waste as u64, 0) {
            return meter.spend(PER_MOVE);
        }
        next.add_with(&self.tables.canon.of(position).words()[..B::WORDS], waste as u64, 0);
        meter.spend(PER_MOVE + PER_IMAGE * self.tables.canon.symmetries())
    }
}

fn has_few_last_moves<B: Bits>(goals: &[B], backward: &Moves<B>) -> bool {
    let mut left = MOST_LAST_MOVES;
    let mut count = |_, _| {
        left = left.checked_sub(1).ok_or(Stop::Memory)?;
        Ok(())
    };
    let mut stocked = goals.iter().filter_map(|&goal| Some((goal, backward.stock(goal)?)));
    stocked.all(|(goal, stock)| goal.cells().all(|cell| backward.of_piece(goal, cell, stock, &mut count).is_ok()))
}

impl<B: Bits> Space for Exact<'_, B> {
    fn words(&self) -> usize {
        B::WORDS
    }

    fn start(&mut self) -> Key {
        B::narrowed(self.tables.game.start).key()
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let Exact { tables, potential, .. } = &*self;
        let position = B::read(key);
        let Some(stock) = tables.forward.stock(position).filter(|_| position != B::NONE) else { return Ok(()) };
        if tables.is_goal(position) {
            next.add_with(&B::NONE.key(), self.last_waste(position), 0);
        }
        let wide = potential.of_wide(position);
        let openers = potential.wide_cells(position, true);
        for from in position.cells() {
            let least = potential.least_waste_from(from) - i64::from(openers.has(from));
            if next.wants(least.max(0) as u64, 0) {
                let leaving = potential.scale - potential.of_cell(from) - wide;
                tables.forward.of_piece(position, from, stock, &mut |after, to| {
                    self.add(after, leaving + potential.of_cell(to) + potential.of_wide(after), next, meter)
                })?;
                meter.spend(PER_PIECE)?;
            }
        }
        meter.spend(PER_PIECE * 6)
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        B::read(key) == B::NONE
    }

    fn has_costs(&self) -> bool {
        true
    }

    fn lists_predecessors(&self) -> bool {
        self.backward.is_some()
    }

    fn predecessors(&mut self, key: &[u64], earlier: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let Exact { tables, potential, backward } = &*self;
        let backward = backward.as_ref().expect("the space lists predecessors");
        let position = B::read(key);
        if position == B::NONE {
            let mut goals = tables.listed_goals.iter().flatten();
            return goals.try_for_each(|&goal| self.add(goal, self.last_waste(goal) as i64, earlier, meter));
        }
        let Some(stock) = backward.stock(position) else { return Ok(()) };
        let wide = potential.of_wide(position);
        let may_open = potential.wide_cells(position, false) != B::NONE;
        for to in position.cells() {
            let least = potential.least_waste_to(to) - i64::from(may_open);
            if earlier.wants(least.max(0) as u64, 0) {
                let arriving = potential.scale + potential.of_cell(to) + wide;
                backward.of_piece(position, to, stock, &mut |before, from| {
                    self.add(before, arriving - potential.of_cell(from) - potential.of_wide(before), earlier, meter)
                })?;
                meter.spend(PER_PIECE)?;
            }
        }
        meter.spend(PER_PIECE * 6)
    }

    fn goals(&mut self, _: Work, goals: &mut Goals<'_>, _: &Budget) -> Result<bool, Stop> {
        goals(&B::NONE.key()).map(|()| true)
    }
}

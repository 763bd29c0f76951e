//! Depth-first search for a plan below a bound, for pebbles with one or two holes: one iteration of IDA*.
//!
//! Every thread walks the top of the tree, and goes below it only where it has drawn the ticket.

use std::sync::atomic::{AtomicU64, Ordering};

use fewest_base::budget::{Budget, Stop, Ticker};
use fewest_base::machine::in_parallel;
use fewest_model::puzzle::Finite;

use super::ending::Ending;
use super::relaxed::Relaxed;
use crate::scope;

/// The positions that are worth trying: some twenty seconds.
pub(super) const MOST: u64 = 2_000_000_000;
/// The depth of the subtrees that threads share out. There are some thousands of them.
const TOP: u64 = 12;
/// The search recurses.
const DEEPEST: u64 = 1000;
const NOBODY: usize = usize::MAX;

pub(super) fn applies(puzzle: &Finite) -> bool {
    let cells = puzzle.board.cell_count();
    puzzle.features().are_within(scope::DESCENT) && cells <= 64.min(puzzle.pieces.len() + 2)
}

struct Descent<'a> {
    relaxed: &'a Relaxed<'a>,
    /// By piece.
    at: Vec<u32>,
    piece_on: Vec<usize>,
    holes: Vec<u32>,
    indices: Vec<usize>,
    bound: u64,
    positions_left: u64,
    ticker: Ticker<'a>,
    /// The next subtree that nobody has drawn, the one that this thread has, and those that it has come to.
    tickets: &'a AtomicU64,
    ticket: u64,
    subtrees: u64,
}

pub(super) fn search(
    relaxed: &Relaxed<'_>,
    bound: u64,
    most: u64,
    threads: usize,
    budget: &Budget,
) -> Result<Ending, Stop> {
    if bound > DEEPEST {
        return Ok(Ending::TooLarge);
    }
    let tickets = AtomicU64::new(0);
    let threads = if bound > relaxed.at_start().saturating_add(TOP / 2) { threads as u64 } else { 1 };
    let mut positions = 0;
    let mut doubt = None;
    for ending in in_parallel(0..threads, |_| descend(relaxed, bound, most / threads, &tickets, budget)) {
        match ending {
            Ok(Ending::Cleared(seen)) => positions += seen,
            Ok(Ending::Found(_)) => return ending,
            Ok(Ending::TooLarge) | Err(_) => doubt = Some(ending),
        }
    }
    doubt.unwrap_or(Ok(Ending::Cleared(positions)))
}

fn descend(relaxed: &Relaxed<'_>, bound: u64, most: u64, tickets: &AtomicU64, budget: &Budget) -> Result<Ending, Stop> {
    let at = relaxed.start();
    let mut piece_on = vec![NOBODY; relaxed.cells.len()];
    let mut indices = Vec::new();
    for (piece, &cell) in at.iter().enumerate() {
        piece_on[cell as usize] = piece;
    }
    let holes = (0..piece_on.len() as u32).filter(|&cell| piece_on[cell as usize] == NOBODY).collect();
    let sum = relaxed.sum(&at, &mut indices);
    let ticker = budget.ticker();
    let mut descent = Descent {
        relaxed,
        at,
        piece_on,
        holes,
        indices,
        bound,
        positions_left: most,
        ticker,
        tickets,
        ticket: tickets.fetch_add(1, Ordering::Relaxed),
        subtrees: 0,
    };
    let result = if sum < bound { descent.visit(0, sum, None) } else { Ok(()) };
    match result {
        Ok(()) => Ok(Ending::Cleared(most - descent.positions_left)),
        Err(ended) => {
            // No other thread gets another subtree.
            tickets.store(u64::MAX / 2, Ordering::Relaxed);
            ended
        }
    }
}

impl Descent<'_> {
    /// Tries every move but `undoing`. An error ends the whole search.
    fn visit(&mut self, cost: u64, sum: u64, undoing: Option<(u32, u32)>) -> Result<(), Result<Ending, Stop>> {
        let relaxed = self.relaxed;
        if sum == 0 && relaxed.is_goal(&self.at) {
            return Err(Ok(Ending::Found(cost)));
        }
        if cost == TOP && !self.has_ticket_for_next_subtree() {
            return Ok(());
        }
        self.positions_left = self.positions_left.checked_sub(1).ok_or(Ok(Ending::TooLarge))?;
        self.ticker.tick().map_err(Err)?;
        for hole in 0..self.holes.len() {
            let to = self.holes[hole];
            for &from in &relaxed.sources[0][to as usize] {
                let piece = self.piece_on[from as usize];
                if piece == NOBODY || undoing == Some((from, to)) {
                    continue;
                }
                let (sum, index) = relaxed.after(sum, &self.indices, piece, from, to);
                if cost + 1 + sum < self.bound {
                    let old = self.indices[relaxed.places[piece].group];
                    self.shift(piece, hole, index);
                    self.visit(cost + 1, sum, Some((to, from)))?;
                    self.shift(piece, hole, old);
                }
            }
        }
        Ok(())
    }

    /// Counts one more subtree, and draws a new ticket if the last is used up.
    fn has_ticket_for_next_subtree(&mut self) -> bool {
        let subtree = self.subtrees;
        self.subtrees += 1;
        if subtree > self.ticket {
            self.ticket = self.tickets.fetch_add(1, Ordering::Relaxed);
        }
        subtree == self.ticket
    }

    /// Moves a piece into a hole.
    fn shift(&mut self, piece: usize, hole: usize, index: usize) {
        self.piece_on.swap(self.at[piece] as usize, self.holes[hole] as usize);
        std::mem::swap(&mut self.at[piece], &mut self.holes[hole]);
        self.indices[self.relaxed.places[piece].group] = index;
    }
}

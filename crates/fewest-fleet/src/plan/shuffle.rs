//! A random topological order of a plan's moves, in linear time.
//!
//! Each piece keeps its route and each cell its order of visitors. What changes is which safe intervals overlap, and so which
//! routes an insertion can find. The moves come in *rounds*, and a cell changes hands only from one round to a later
//! one. Rounds are spread evenly over time, which restores the room between them.

use fewest_base::budget::Stop;

use super::reservations::ReservationTable;
use super::route::{Arrival, END};
use crate::effort::Effort;
use crate::kinds::NOBODY;
use crate::model::Model;

/// A piece that is free to go on does so in a round with this chance in 256.
const CHANCE_TO_MOVE: u8 = 160;
/// With fewer pieces than this, short runs are tried too.
const FEW_PIECES: usize = 32;

/// How far the replay has come on one cell.
#[derive(Clone, Copy, Default)]
struct Progress {
    visits_over: u32,
    /// The last round in which a visit ended.
    left_in: u32,
}

/// Spreads moves over all time: mostly by their round, and a little by their place, so that no two times are equal.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    per_move: u32,
    per_round: u32,
    backward: bool,
}

impl Spacing {
    pub(super) fn new(moves: usize, rounds: u32, backward: bool) -> Spacing {
        let for_places = END / 16;
        Spacing { per_move: for_places / (moves as u32 + 1), per_round: (END - for_places) / (rounds + 1), backward }
    }

    /// The time of the move with this round and this number, both from 1.
    #[inline]
    pub(super) fn time(self, round: u32, number: u32) -> u32 {
        let elapsed = round * self.per_round + number * self.per_move;
        if self.backward { END - elapsed } else { elapsed }
    }
}

/// One thread's buffer for shuffles. The reservation table's reservation covers it.
#[derive(Default)]
pub(super) struct Shuffler {
    /// By cell. All are 0 between shuffles.
    progress: Vec<Progress>,
}

impl Shuffler {
    /// Plays the plan from its start or from its end. In each round, some of the pieces that are free to go on do so.
    pub(super) fn shuffle(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        effort: &mut Effort<'_>,
    ) -> Result<(), Stop> {
        self.progress.resize(model.cells(), Progress::default());
        let pieces = table.routes.len();
        let moves = table.moves();
        let mut replay = Replay {
            arrivals: table.arrivals(),
            made: vec![0; pieces],
            progress: &mut self.progress,
            rounds: Vec::with_capacity(moves),
            backward: effort.rng.bool(),
            table,
        };
        // Long runs make for few rounds, and leave the cells on the way free for most of the time.
        let longest_run = if pieces < FEW_PIECES { 1 << effort.rng.u32(..8) } else { 16 << effort.rng.u32(..4) };
        let mut ready: Vec<u32> = (0..pieces as u32).filter(|&piece| replay.may_move(piece)).collect();
        let mut later = Vec::new();
        let mut round = 0;
        while !ready.is_empty() {
            round += 1;
            let before = replay.rounds.len();
            let is_alone = ready.len() == 1;
            for piece in ready.drain(..) {
                let run = if is_alone || effort.rng.u8(..) < CHANCE_TO_MOVE { longest_run } else { 0 };
                let is_still_free = replay.run(piece, run, round, &mut later);
                if is_still_free {
                    later.push(piece);
                }
            }
            std::mem::swap(&mut ready, &mut later);
            effort.spend(1 + (replay.rounds.len() - before) / 2)?;
        }
        replay.finish(round, effort)?;
        effort.spend(pieces)?;
        table.cut_into_slots(round, effort)
    }
}

struct Replay<'a> {
    table: &'a mut ReservationTable,
    /// While the plan is played, a move's time is its number, from 1.
    arrivals: Vec<Vec<Arrival>>,
    /// The moves that each piece has made.
    made: Vec<usize>,
    progress: &'a mut [Progress],
    /// The round of each move so far.
    rounds: Vec<u32>,
    backward: bool,
}

impl Replay<'_> {
    /// The places in the piece's route between which it moves next.
    #[inline]
    fn next_move(&self, piece: u32) -> Option<(usize, usize)> {
        let len = self.arrivals[piece as usize].len();
        let made = self.made[piece as usize];
        (made + 1 < len).then(|| if self.backward { (len - 1 - made, len - 2 - made) } else { (made, made + 1) })
    }

    /// The cell's visit that is under way or next, or its sentinel.
    #[inline]
    fn current_visit(&self, cell: u32) -> usize {
        let list = self.table.list(cell);
        let over = self.progress[cell as usize].visits_over as usize;
        if self.backward && over + 1 < list.len() { list.end - 2 - over } else { list.start + over }
    }

    #[inline]
    fn holder(&self, cell: u32) -> u32 {
        self.table.visits[self.current_visit(cell)].piece
    }

    #[inline]
    fn next_cell(&self, piece: u32) -> Option<u32> {
        self.next_move(piece).map(|(_, to)| self.arrivals[piece as usize][to].cell)
    }

    #[inline]
    fn may_move(&self, piece: u32) -> bool {
        self.next_cell(piece).is_some_and(|cell| self.holder(cell) == piece)
    }

    /// Makes up to `run` moves, adds the pieces that this frees to `freed`, and says whether the piece is still free.
    #[inline]
    fn run(&mut self, piece: u32, mut run: u32, round: u32, freed: &mut Vec<u32>) -> bool {
        while let Some((from, to)) = self.next_move(piece) {
            let route = &self.arrivals[piece as usize];
            let left = route[from].cell;
            let entered = route[to].cell;
            if self.holder(entered) != piece {
                return false;
            } else if run == 0 || self.progress[entered as usize].left_in == round {
                return true;
            }
            run -= 1;
            self.rounds.push(round);
            let number = self.rounds.len() as u32;
            let on_left = self.current_visit(left);
            let on_entered = self.current_visit(entered);
            let (earlier, later) = if self.backward { (on_entered, on_left) } else { (on_left, on_entered) };
            self.arrivals[piece as usize][from.max(to)].time = number;
            self.table.visits[earlier].leave = number;
            self.table.visits[later].enter = number;
            self.made[piece as usize] += 1;
            self.progress[left as usize].visits_over += 1;
            self.progress[left as usize].left_in = round;
            let next = self.holder(left);
            if next != NOBODY && next != piece && self.next_cell(next) == Some(left) {
                freed.push(next);
            }
        }
        false
    }

    /// Replaces each move's number by its time, in the routes and in the visits.
    fn finish(self, rounds: u32, effort: &mut Effort<'_>) -> Result<(), Stop> {
        let Replay { table, arrivals, progress, rounds: round_of, backward, .. } = self;
        let spacing = Spacing::new(round_of.len(), rounds, backward);
        // The times 0 and `END` are no move's numbers, and stay.
        let time_of = |number: u32| match round_of.get(number.wrapping_sub(1) as usize) {
            Some(&round) => spacing.time(round, number),
            None => number,
        };
        for (piece, mut arrivals) in arrivals.into_iter().enumerate().filter(|(_, arrivals)| arrivals.len() > 1) {
            effort.spend(1 + arrivals.len() / 8)?;
            for Arrival { cell, time } in &mut arrivals {
                *time = time_of(*time);
                // Somebody has left every cell on a route, or else its last piece is the only one to come.
                let list = table.list(*cell);
                let was_left = progress[*cell as usize].visits_over > 0;
                progress[*cell as usize] = Progress::default();
                if was_left || list.len() == 2 {
                    for visit in &mut table.visits[list] {
                        visit.enter = time_of(visit.enter);
                        visit.leave = time_of(visit.leave);
                    }
                }
            }
            if let Some(route) = &mut table.routes[piece] {
                route.arrivals = arrivals.into();
            }
        }
        Ok(())
    }
}

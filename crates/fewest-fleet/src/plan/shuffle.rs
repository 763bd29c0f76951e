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

/// One thread's room for shuffles. The reservation table's reservation covers it.
#[derive(Default)]
pub(super) struct Shuffler {
    /// For each cell, the visits that are over and the last round in which one ended. All are 0 between shuffles.
    turns: Vec<(u32, u32)>,
}

impl Shuffler {
    /// Plays the plan from its start or from its end. In each round, some of the pieces that are free to go on do so.
    pub(super) fn shuffle(
        &mut self,
        model: &Model,
        table: &mut ReservationTable,
        effort: &mut Effort<'_>,
    ) -> Result<(), Stop> {
        self.turns.resize(model.cells(), (0, 0));
        let (pieces, moves) = (table.routes.len(), table.moves());
        let arrivals =
            table.routes.iter().map(|route| route.as_ref().map_or(Vec::new(), |route| route.arrivals.to_vec()));
        let mut replay = Replay {
            arrivals: arrivals.collect(),
            made: vec![0; pieces],
            turns: &mut self.turns,
            rounds: Vec::with_capacity(moves),
            backward: effort.rng.bool(),
            table,
        };
        // Long runs make for few rounds, and leave the cells on the way free for most of the time.
        let longest_run = if pieces < 32 { 1 << effort.rng.u32(..8) } else { 16 << effort.rng.u32(..4) };
        let mut ready: Vec<u32> = (0..pieces as u32).filter(|&piece| replay.may_move(piece)).collect();
        let (mut later, mut round) = (Vec::new(), 0);
        while !ready.is_empty() {
            round += 1;
            let (before, is_alone) = (replay.rounds.len(), ready.len() == 1);
            for piece in ready.drain(..) {
                let run = if is_alone || effort.rng.u8(..) < 160 { longest_run } else { 0 };
                if replay.run(piece, run, round, &mut later) {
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
    turns: &'a mut [(u32, u32)],
    /// The round of each move so far.
    rounds: Vec<u32>,
    backward: bool,
}

impl Replay<'_> {
    /// The places in the piece's route between which it moves next.
    #[inline]
    fn next_move(&self, piece: u32) -> Option<(usize, usize)> {
        let (len, made) = (self.arrivals[piece as usize].len(), self.made[piece as usize]);
        (made + 1 < len).then(|| if self.backward { (len - 1 - made, len - 2 - made) } else { (made, made + 1) })
    }

    /// The cell's visit that is under way or next, or its sentinel.
    #[inline]
    fn turn(&self, cell: u32) -> usize {
        let (list, over) = (self.table.list(cell), self.turns[cell as usize].0 as usize);
        if self.backward && over + 1 < list.len() { list.end - 2 - over } else { list.start + over }
    }

    #[inline]
    fn holder(&self, cell: u32) -> u32 {
        self.table.visits[self.turn(cell)].piece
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
            let (left, entered) = (route[from].cell, route[to].cell);
            if self.holder(entered) != piece {
                return false;
            } else if run == 0 || self.turns[entered as usize].1 == round {
                return true;
            }
            run -= 1;
            self.rounds.push(round);
            let (number, turns) = (self.rounds.len() as u32, (self.turn(left), self.turn(entered)));
            let (earlier, later) = if self.backward { (turns.1, turns.0) } else { turns };
            self.arrivals[piece as usize][from.max(to)].time = number;
            self.table.visits[earlier].leave = number;
            self.table.visits[later].enter = number;
            self.made[piece as usize] += 1;
            self.turns[left as usize] = (self.turns[left as usize].0 + 1, round);
            let next = self.holder(left);
            if next != NOBODY && next != piece && self.next_cell(next) == Some(left) {
                freed.push(next);
            }
        }
        false
    }

    /// Gives each move its time: mostly by its round, and a little by its place, so that no two are equal.
    fn finish(self, rounds: u32, effort: &mut Effort<'_>) -> Result<(), Stop> {
        let Replay { table, arrivals, turns, rounds: round_of, backward, .. } = self;
        let per_move = END / 16 / (round_of.len() as u32 + 1);
        let per_round = (END - END / 16) / (rounds + 1);
        let time_of = |number: u32| {
            let Some(round) = round_of.get(number.wrapping_sub(1) as usize) else { return number };
            let clock = round * per_round + number * per_move;
            if backward { END - clock } else { clock }
        };
        for (piece, mut arrivals) in arrivals.into_iter().enumerate().filter(|(_, arrivals)| arrivals.len() > 1) {
            effort.spend(1 + arrivals.len() / 8)?;
            for Arrival { cell, time } in &mut arrivals {
                *time = time_of(*time);
                // Somebody has left every cell on a route, or else its last piece is the only one to come.
                let (list, was_left) = (table.list(*cell), std::mem::take(&mut turns[*cell as usize]).0 > 0);
                if was_left || list.len() == 2 {
                    for visit in &mut table.visits[list] {
                        (visit.enter, visit.leave) = (time_of(visit.enter), time_of(visit.leave));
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

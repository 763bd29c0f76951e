//! Among plans of no greater cost, one that is over soon when the pieces move at once. Nothing is proved here.
//!
//! A plan with few moves waits a great deal, but need not. So all trips are planned anew in real time, each within the
//! cost that it had (`rebuild`), and then made earlier a few at a time (`lns`).

mod aim;
mod clock;
mod lns;
mod rebuild;
mod sipp;
mod timetable;
mod worker;

use fastrand::Rng;

use super::effort::Effort;
use super::kinds::Kinds;
use super::model::{MOST_ENTRIES, Model};
use crate::budget::{Budget, Stop};
use crate::puzzle::{Finite, Leapers, Step, Target};
use crate::schedule::movers;
use crate::solve::Options;
use aim::Aim;
use clock::Clock;
use sipp::Sipp;
use timetable::{Timetable, Trip};
use worker::Worker;

/// Fewer moves than this are not worth a second thread.
const MOVES_PER_THREAD: usize = 250;

/// A plan, ready to be made prompt. Each piece keeps the cell on which it ends.
pub(crate) struct Retimer<'a> {
    puzzle: &'a Finite,
    /// On vertices, with the numbers of the pieces for labels.
    given: Vec<Step>,
    clock: Clock<'a>,
    model: Model,
}

impl<'a> Retimer<'a> {
    /// The plan must be legal, and a schedule must apply to the puzzle.
    pub(crate) fn new(
        puzzle: &'a Finite,
        steps: &[Step],
        options: &Options,
        budget: &Budget,
    ) -> Result<Retimer<'a>, Stop> {
        let mut board = Leapers { puzzle }.compact(budget)?;
        let vertex = |cell: u32| board.cells.partition_point(|&other| other < cell) as u32;
        let movers = movers(puzzle, steps).expect("the plan is legal");
        let on_vertices = |(step, label): (&Step, u32)| Step { label, from: vertex(step.from), to: vertex(step.to) };
        let given: Vec<Step> = steps.iter().zip(movers).map(on_vertices).collect();
        board.graph.of_label = board.pieces.iter().map(|piece| board.graph.of_label[piece.label as usize]).collect();
        (0..)
            .zip(&mut board.pieces)
            .for_each(|(label, piece)| (piece.label, piece.goal) = (label, Target::At(piece.start)));
        given.iter().for_each(|step| board.pieces[step.label as usize].goal = Target::At(step.to));
        let kinds = Kinds::new(&board);
        let model = Model::new(board, kinds, Default::default(), MOST_ENTRIES, options.threads, budget)?
            .expect("the plan takes each piece there");
        Ok(Retimer { puzzle, given, clock: Clock::new(puzzle, steps, options.no_follow), model })
    }

    /// No more than the time that each piece needs to where it ends, if moves last what they cost.
    pub(crate) fn distances(&self) -> Option<Vec<u64>> {
        self.clock.follows_cost().then(|| self.model.guides.iter().map(|guide| guide.distances).collect())
    }

    /// A plan that costs at most `ceiling`, as the given one does, if one is found in time that is over sooner.
    pub(crate) fn prompt(&self, ceiling: u64, options: &Options, budget: &Budget) -> Option<Vec<Step>> {
        let (model, moves) = (&self.model, self.given.len());
        let threads = options.threads.min(1 + moves / MOVES_PER_THREAD);
        let _memory = budget.reserve(threads * Timetable::bytes(model.cells(), moves)).ok()?;
        let aim = &Aim::new(model, self.clock, ceiling.min(1 << 62) - model.distances);
        let starts: Vec<_> = model.pieces().map(|piece| Some(model.start(piece))).collect();
        let mut best = timetable::earliest(&self.clock, model, &starts, &self.given);
        for (piece, trip) in (0..).zip(best.iter_mut().flatten()) {
            trip.waste = model.cost_and_extra(piece, trip.stops.iter().map(|stop| stop.cell)).1;
        }
        let (lateness, mut rng) = (aim.total(&best), Rng::with_seed(options.seed));
        let worker = |_| {
            let table = Timetable::new(self.clock, model.cells(), starts.len());
            Worker { table, sipp: Sipp::default(), effort: Effort::new(rng.fork(), 0, budget) }
        };
        let mut workers: Vec<_> = (0..threads).map(worker).collect();
        // A limit only ends the search for a better one.
        _ = self.improve(aim, &mut workers, &mut best);
        (aim.total(&best) < lateness).then(|| {
            let mut steps = model.board.labelled_on_board(timetable::steps(&best));
            steps.iter_mut().for_each(|step| step.label = self.puzzle.pieces[step.label as usize].label);
            steps
        })
    }

    fn improve(&self, aim: &Aim<'_>, workers: &mut [Worker<'_>], best: &mut Vec<Option<Trip>>) -> Result<(), Stop> {
        if aim.total(best) > 0 && !self.puzzle.is_crowded() {
            rebuild::rebuild(aim, &self.given, best.iter().flatten().map(|trip| trip.waste).collect(), workers)?;
            if aim.total(&workers[0].table.trips) < aim.total(best) {
                best.clone_from(&workers[0].table.trips);
            }
        }
        lns::shorten(aim, workers, best)
    }
}

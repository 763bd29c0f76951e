//! Among plans of no greater cost, one that is over soon when the pieces move at once. Nothing is proved here.
//!
//! A plan with few moves waits a great deal, but need not. So all trips are planned anew in real time, each within the
//! cost that it had (`rebuild`), and then made earlier a few at a time (`lns`).

mod aim;
mod alone;
mod clock;
mod given;
mod lns;
mod rebuild;
mod road_sipp;
mod sipp;
mod terms;
mod ticks;
mod timed_roads;
mod timetable;
mod worker;

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_model::puzzle::{Finite, Leapers, Step, Target};
use fewest_model::schedule::movers;
use fewest_portfolio::Options;

use super::effort::Effort;
use super::kinds::Kinds;
use super::model::{MOST_ENTRIES, Model};
use super::plan::route::Route;
use super::roads::Roads;
use aim::Aim;
pub use alone::times_alone;
use clock::Clock;
use given::Given;
use sipp::Sipp;
use timed_roads::TimedRoads;
use timetable::{Timetable, Trip};
use worker::Worker;

/// Fewer moves than this are not worth a second thread.
const MOVES_PER_THREAD: usize = 250;

/// A plan, ready to be made prompt. Each piece keeps the cell on which it ends.
pub struct Retimer<'a> {
    puzzle: &'a Finite,
    given: Given,
    model: Model,
}

impl<'a> Retimer<'a> {
    /// The plan must be legal, and a schedule must apply to the puzzle. `lanes` are its moves', if the board has a table.
    pub fn new(
        puzzle: &'a Finite,
        steps: &[Step],
        lanes: &[u32],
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
        let roads = needs_roads(puzzle).then(|| Roads::new(puzzle, budget)).transpose()?;
        let given = Given { steps: given, lanes: if roads.is_some() { lanes.to_vec() } else { Vec::new() } };
        let model = Model::new(board, kinds, Default::default(), roads, MOST_ENTRIES, options.threads, budget)?
            .expect("the plan takes each piece there");
        Ok(Retimer { puzzle, given, model })
    }

    /// No more than the time that each piece needs to where it ends, if moves last what they cost.
    pub fn distances(&self) -> Option<Vec<u64>> {
        let lasts_its_cost = self.puzzle.setting.count.adds_lengths() || !self.puzzle.board.has_lengths();
        let lasts_its_cost =
            lasts_its_cost && self.puzzle.board.table().is_none_or(|table| !table.has_delays && !table.has_costs);
        lasts_its_cost.then(|| self.model.guides.iter().map(|guide| guide.distances).collect())
    }

    /// A plan that costs at most `ceiling`, as the given one does, if one is found in time that is over sooner.
    ///
    /// It has the lanes of its moves, unless each takes the cheapest.
    pub fn prompt(&self, ceiling: u64, options: &Options, budget: &Budget) -> Option<(Vec<Step>, Vec<u32>)> {
        let (model, moves) = (&self.model, self.given.steps.len());
        let threads = options.threads.min(1 + moves / MOVES_PER_THREAD);
        let goals: Vec<u32> = model.pieces().map(|piece| model.kinds.of(piece).required[0]).collect();
        let timed = |roads| TimedRoads::new(self.puzzle, roads, &goals, &self.given.lanes, options.threads, budget);
        let roads = model.roads.as_ref().map(timed).transpose().ok()?;
        let clock = match &roads {
            Some(roads) => Clock::on_roads(self.puzzle, roads),
            None => Clock::new(self.puzzle, &self.given.steps, options.no_follow),
        };
        let places = roads.as_ref().map_or(model.cells(), |roads| roads.places);
        let held: usize =
            roads.iter().flat_map(|roads| self.given.lanes.iter().map(|&lane| roads.held(lane).len())).sum();
        let _memory = budget.reserve(threads * Timetable::bytes(places, moves + held)).ok()?;
        let aim = &Aim::new(model, clock, ceiling.min(1 << 62) - model.distances);
        let starts: Vec<_> = model.pieces().map(|piece| Some(model.start(piece))).collect();
        let mut best = self.given.earliest(&clock, model, &starts);
        for (piece, trip) in (0..).zip(best.iter_mut().flatten()) {
            trip.waste = match model.roads.as_ref().zip(trip.driven.as_ref()) {
                Some((roads, driven)) => Route::on_roads(model, roads, piece, &trip.stops, driven.lanes.clone()).extra,
                None => model.cost_and_extra(piece, trip.stops.iter().map(|stop| stop.cell)).1,
            };
        }
        let (lateness, mut rng) = (aim.total(&best), Rng::with_seed(options.seed));
        let worker = |_| {
            let table = Timetable::new(clock, places, starts.len());
            Worker { table, sipp: Sipp::default(), effort: Effort::new(rng.fork(), 0, budget) }
        };
        let mut workers: Vec<_> = (0..threads).map(worker).collect();
        // A limit only ends the search for a better one.
        _ = self.improve(aim, &mut workers, &mut best);
        (aim.total(&best) < lateness).then(|| {
            let Given { mut steps, lanes } = Given::of(&best);
            steps.iter_mut().for_each(|step| step.label = self.puzzle.pieces[step.label as usize].label);
            (model.board.on_board(steps), lanes)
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

/// Whether two cells do not tell what a move between them holds and how long it lasts.
fn needs_roads(puzzle: &Finite) -> bool {
    let has_more =
        |table: &fewest_model::puzzle::LaneTable| table.has_parallel_lanes || table.has_delays || table.has_costs;
    puzzle.has_traffic_rules() || puzzle.board.table().is_some_and(has_more)
}

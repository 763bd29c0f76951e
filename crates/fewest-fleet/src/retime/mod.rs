//! Among plans of no greater cost, one that is over soon when the pieces move at once. Nothing is proved here.
//!
//! A plan with few moves waits a great deal, but need not. So all trips are planned anew in real time, each within the
//! cost that it had (`rebuild`), and then made earlier a few at a time (`lns`).

mod alone;
mod clock;
mod given;
mod lns;
mod objective;
mod pace;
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
use fewest_model::puzzle::{Finite, Label, LaneTable, Leapers, Piece, Step, Target};
use fewest_model::schedule::movers;
use fewest_portfolio::Options;
use rustc_hash::FxHashSet;

use super::effort::Effort;
use super::kinds::Kinds;
use super::model::{MOST_ENTRIES, Model};
use super::plan::route::Route;
use super::roads::Roads;
pub use alone::times_alone;
use clock::Clock;
use given::Given;
use objective::Objective;
use pace::Pace;
use sipp::Sipp;
use ticks::Ticks;
use timed_roads::TimedRoads;
use timetable::{Timetable, Trip};
use worker::Worker;

/// Fewer moves than this are not worth a second thread.
const MOVES_PER_THREAD: usize = 250;

/// A plan, ready to be made prompt. Each piece keeps the cell on which it ends, unless it [may choose](choose_ends).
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
        choose_ends(puzzle, &mut board.pieces, &given);
        // Each piece gets a label of its own.
        board.graph.of_label = board.pieces.iter().map(|piece| board.graph.of_label[piece.label as usize]).collect();
        for (label, piece) in (0..).zip(&mut board.pieces) {
            piece.label = label;
        }
        let kinds = Kinds::apart(&board);
        let roads = needs_roads(puzzle).then(|| Roads::new(puzzle, budget)).transpose()?;
        let given = Given { steps: given, lanes: if roads.is_some() { lanes.to_vec() } else { Vec::new() } };
        let model = Model::new(board, kinds, Default::default(), roads, MOST_ENTRIES, options.threads, budget)?
            .expect("the plan takes each piece there");
        Ok(Retimer { puzzle, given, model })
    }

    /// No more than the time that each piece needs to where it ends, if moves last what they cost.
    pub fn distances(&self) -> Option<Vec<u64>> {
        let board = &self.puzzle.board;
        let counts_lengths = self.puzzle.setting.count.adds_lengths() || !board.has_lengths();
        let has_delays_or_costs = board.table().is_some_and(|table| table.has_delays || table.has_costs);
        let has_own_times = self.puzzle.setting.labels.iter().any(Label::has_times);
        let lasts_its_cost = counts_lengths && !has_delays_or_costs && !has_own_times;
        lasts_its_cost.then(|| self.model.guides.iter().map(|guide| guide.distances).collect())
    }

    /// A plan that costs at most `ceiling`, as the given one does, if one is found in time that is over sooner.
    ///
    /// It has the lanes of its moves, unless each takes the cheapest.
    pub fn prompt(&self, ceiling: u64, options: &Options, budget: &Budget) -> Option<(Vec<Step>, Vec<u32>)> {
        let model = &self.model;
        let moves = self.given.steps.len();
        let threads = options.threads.min(1 + moves / MOVES_PER_THREAD);
        let ticks = self.ticks();
        let paces = &Pace::of_pieces(self.puzzle, &model.board.graph.itineraries, ticks, model.roads.is_some());
        let timed = |roads| TimedRoads::new(self.puzzle, roads, &model.kinds, ticks, paces, options.threads, budget);
        let roads = model.roads.as_ref().map(timed).transpose().ok()?;
        let no_follow = options.no_follow || roads.is_some();
        let clock = Clock { paces, roads: roads.as_ref(), typical_move: ticks.typical_move, no_follow };
        let places = roads.as_ref().map_or(model.cells(), |roads| roads.places);
        let held: usize =
            roads.iter().flat_map(|roads| self.given.lanes.iter().map(|&lane| roads.held(lane).len())).sum();
        let _memory = budget.reserve(threads * Timetable::bytes(places, moves + held)).ok()?;
        let objective = &Objective::new(model, clock, ceiling.min(1 << 62) - model.distances);
        let mut best = self.given_trips(&clock);
        let given_lateness = objective.total(&best);
        let mut rng = Rng::with_seed(options.seed);
        let mut workers = Vec::with_capacity(threads);
        for _ in 0..threads {
            let table = Timetable::new(clock, places, best.len());
            workers.push(Worker { table, sipp: Sipp::default(), effort: Effort::new(rng.fork(), 0, budget) });
        }
        // A limit only ends the search for a better one.
        _ = self.improve(objective, &mut workers, &mut best);
        if objective.total(&best) >= given_lateness {
            return None;
        }
        let Given { mut steps, lanes } = Given::of(&best);
        for step in &mut steps {
            step.label = self.puzzle.pieces[step.label as usize].label;
        }
        Some((model.board.on_board(steps), lanes))
    }

    fn ticks(&self) -> Ticks {
        let Retimer { puzzle, given, model } = self;
        let durations = puzzle.durations();
        let lasts = |(index, step): (usize, &Step)| {
            let speed = puzzle.label_of(step.label as usize).speed;
            match &model.roads {
                Some(roads) => durations.along(roads.table.get(given.lanes[index]), speed),
                None => durations.over(puzzle.board.cost(step.from, step.to), speed),
            }
        };
        let waiting = |piece: u32| {
            let departure = durations.departure(puzzle.label_of(piece as usize), puzzle.pieces[piece as usize].start);
            u128::from(departure) + u128::from(durations.at(&model.board.itinerary(piece).stops))
        };
        Ticks::fitting(given.steps.iter().enumerate().map(lasts), model.pieces().map(waiting).sum())
    }

    /// The earliest trips that keep the given plan's order, each with its waste.
    fn given_trips(&self, clock: &Clock<'_>) -> Vec<Option<Trip>> {
        let model = &self.model;
        let starts: Vec<_> = model.pieces().map(|piece| Some(model.start(piece))).collect();
        let mut trips = self.given.earliest(clock, model, &starts);
        for (piece, trip) in (0..).zip(trips.iter_mut().flatten()) {
            trip.waste = match model.roads.as_ref().zip(trip.driven.as_ref()) {
                Some((roads, driven)) => Route::on_roads(model, roads, piece, &trip.path, driven.lanes.clone()).extra,
                None => model.cost_and_extra(piece, trip.path.iter().map(|entered| entered.cell)).1,
            };
        }
        trips
    }

    fn improve(
        &self,
        objective: &Objective<'_>,
        workers: &mut [Worker<'_>],
        best: &mut Vec<Option<Trip>>,
    ) -> Result<(), Stop> {
        if objective.total(best) > 0 && !self.puzzle.is_crowded() {
            rebuild::rebuild(objective, &self.given, best.iter().flatten().map(|trip| trip.waste).collect(), workers)?;
            if objective.total(&workers[0].table.trips) < objective.total(best) {
                best.clone_from(&workers[0].table.trips);
            }
        }
        lns::shorten(objective, workers, best)
    }
}

/// Gives each piece as its goal the cell on which the given moves leave it.
///
/// Among trips with stops, a piece that has a choice keeps it: where it is out of the way depends on who comes after it.
fn choose_ends(puzzle: &Finite, pieces: &mut [Piece<u32>], given: &[Step]) {
    let mut ends: Vec<u32> = pieces.iter().map(|piece| piece.start).collect();
    for step in given {
        ends[step.label as usize] = step.to;
    }
    let leaves = |piece: usize| puzzle.label_of(piece).exit.is_some();
    let exits: FxHashSet<u32> = (0..ends.len()).filter(|&piece| leaves(piece)).map(|piece| ends[piece]).collect();
    let has_stops = puzzle.setting.has_stops();
    for (number, (piece, end)) in pieces.iter_mut().zip(ends).enumerate() {
        let is_alone = puzzle.label_of(number).pieces.len() == 1;
        // An exit becomes the goal of whoever leaves by it, and so is no other piece's to choose.
        let keeps_goal = has_stops && is_alone && !leaves(number) && !exits.contains(&end);
        if !keeps_goal {
            piece.goal = Target::At(end);
        }
    }
}

/// Whether two cells do not tell what a move between them holds and how long it lasts.
fn needs_roads(puzzle: &Finite) -> bool {
    let has_more = |table: &LaneTable| table.has_parallel_lanes || table.has_delays || table.has_costs;
    Roads::are_needed(puzzle) || puzzle.board.table().is_some_and(has_more)
}

//! One piece's part of a plan, and plans as lists of such routes.
//!
//! Times only order the moves. Moves of different pieces that share a time share no cell, so they commute.
//! A macro-move is all the leaps that its piece makes at one time.

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_model::plain::lanes_of;
use fewest_model::puzzle::{Finite, Step};
use fewest_model::schedule::movers;

use crate::model::Model;
use crate::roads::Roads;

/// Pieces start at time 0 and stay on their last cell until this time. Moves come strictly between.
pub(crate) const END: u32 = u32::MAX - 1;

/// Longer plans leave too little room between two times for anything to be inserted.
pub(crate) const MOST_MOVES: usize = 1 << 26;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Arrival {
    pub(crate) cell: u32,
    pub(crate) time: u32,
}

#[derive(Clone)]
pub(crate) struct Route {
    /// The start at time 0, and then one for each move.
    pub(crate) arrivals: Arc<[Arrival]>,
    pub(crate) cost: u64,
    pub(crate) extra: u64,
    /// Whether the piece leaves the board on its last cell.
    pub(crate) leaves: bool,
    /// On roads.
    pub(crate) driven: Option<Arc<Driven>>,
}

/// What a route on roads has besides its cells.
pub(crate) struct Driven {
    /// One for each move.
    pub(crate) lanes: Vec<u32>,
    /// The cells that it passes, each for one instant, unless it stands there then too.
    passes: Vec<Arrival>,
}

/// A route for each piece that is on the board.
pub(crate) type Routes = Vec<Option<Route>>;

impl Route {
    pub(crate) fn new(model: &Model, piece: u32, arrivals: &[Arrival]) -> Route {
        let start = arrivals[0].cell;
        let end = arrivals[arrivals.len() - 1].cell;
        let (cost, extra) = if model.macros.counts_runs {
            let runs = arrivals[1..].chunk_by(|a, b| a.time == b.time).count() as u64;
            (runs, runs - u64::from(!model.is_goal(piece, start)))
        } else {
            let landings = moves(model, piece, arrivals).map(|(_, arrival)| arrival.cell);
            model.cost_and_extra(piece, [start].into_iter().chain(landings))
        };
        Route { arrivals: arrivals.into(), cost, extra, leaves: model.board.leaves_at(piece, end), driven: None }
    }

    /// A route whose moves take these lanes.
    pub(crate) fn on_roads(model: &Model, roads: &Roads, piece: u32, arrivals: &[Arrival], lanes: Vec<u32>) -> Route {
        let mut pose = roads.start(piece);
        let mut cost = 0;
        let mut wasted = 0;
        for &lane in &lanes {
            let taken = model.drives(roads, piece, pose).find(|(drive, _)| drive.lane == lane);
            let (drive, waste) = taken.expect("a route ends on a goal");
            pose = drive.pose;
            cost += drive.cost;
            wasted += waste;
        }
        let leaves = model.board.leaves_at(piece, roads.cell(pose));
        let driven = Some(Arc::new(Driven::new(roads, arrivals, lanes)));
        Route { arrivals: arrivals.into(), cost, extra: wasted + model.surcharge(piece, pose), leaves, driven }
    }

    /// The same moves at other times.
    pub(crate) fn retimed(&self, model: &Model, arrivals: Vec<Arrival>) -> Route {
        let on_roads = model.roads.as_ref().zip(self.driven.as_ref());
        let driven = on_roads.map(|(roads, driven)| Arc::new(Driven::new(roads, &arrivals, driven.lanes.clone())));
        Route { arrivals: arrivals.into(), driven, ..*self }
    }

    fn passes(&self) -> &[Arrival] {
        self.driven.as_ref().map_or(&[], |driven| &driven.passes)
    }

    /// The number of its [stays](Route::stays).
    pub(crate) fn visits(&self) -> usize {
        self.arrivals.len() + self.passes().len()
    }

    #[inline]
    pub(crate) fn moves(&self) -> usize {
        self.arrivals.len() - 1
    }

    pub(crate) fn end(&self) -> u32 {
        self.arrivals[self.moves()].cell
    }

    /// Each cell, with the times at which the piece enters and leaves it. A cell that it passes is held for an instant.
    #[inline]
    pub(crate) fn stays(&self) -> impl Iterator<Item = (u32, u32, u32)> {
        let last = if self.leaves { self.arrivals[self.moves()].time } else { END };
        let leaves = self.arrivals[1..].iter().map(|next| next.time).chain([last]);
        let standing = self.arrivals.iter().zip(leaves).map(|(arrival, leave)| (arrival.cell, arrival.time, leave));
        standing.chain(self.passes().iter().map(|pass| (pass.cell, pass.time, pass.time)))
    }
}

impl Driven {
    fn new(roads: &Roads, arrivals: &[Arrival], lanes: Vec<u32>) -> Driven {
        let mut passes = Vec::new();
        let mut made = 0;
        for together in arrivals[1..].chunk_by(|one, next| one.time == next.time) {
            let time = together[0].time;
            let passed = lanes[made..][..together.len()].iter().flat_map(|&lane| roads.passes(lane));
            passes.extend(passed.map(|&cell| Arrival { cell, time }));
            made += together.len();
        }
        if passes.is_empty() {
            return Driven { lanes, passes };
        }
        let both_ends = arrivals.windows(2).flat_map(|pair| [Arrival { cell: pair[0].cell, ..pair[1] }, pair[1]]);
        let mut stood: Vec<Arrival> = both_ends.collect();
        stood.sort_unstable();
        passes.sort_unstable();
        passes.dedup();
        passes.retain(|pass| stood.binary_search(pass).is_err());
        Driven { lanes, passes }
    }
}

/// The moves as a plan lists them, each with the cell that it leaves. Leaps in a row at one time are one ride.
#[inline]
fn moves<'a>(model: &'a Model, piece: u32, mut arrivals: &'a [Arrival]) -> impl Iterator<Item = (u32, Arrival)> {
    let rays = model.rays(piece);
    std::iter::from_fn(move || {
        let from = arrivals.first()?.cell;
        let first = *arrivals.get(1)?;
        let ray = rays.iter().find(|ray| ray.rides && ray.next(from) == Some(first.cell));
        let is_on = |(cell, arrival): &(u32, &Arrival)| *cell == arrival.cell && arrival.time == first.time;
        let leaps = ray.map_or(1, |ray| ray.from(from).zip(&arrivals[1..]).take_while(is_on).count());
        arrivals = &arrivals[leaps..];
        Some((from, arrivals[0]))
    })
}

/// Whether both are absent, or clones of one route.
#[inline]
pub(crate) fn same(a: &Option<Route>, b: &Option<Route>) -> bool {
    a.as_ref().map(|route| route.arrivals.as_ptr()) == b.as_ref().map(|route| route.arrivals.as_ptr())
}

/// The routes of a plan on the board's cells, less each round trip from a cell that nobody else used meanwhile,
/// unless it makes a stop.
pub(crate) fn from_steps(puzzle: &Finite, model: &Model, steps: &[Step], budget: &Budget) -> Result<Routes, Stop> {
    if let Some(roads) = &model.roads {
        return Ok(from_drives(puzzle, model, roads, steps));
    }
    let cells = &model.board.cells;
    let slots = cells.last().map_or(0, |&cell| cell as usize + 1);
    let mut scratch = budget.reserve(steps.len() * 48 + slots * 4 + cells.len() * 8)?;
    let mut vertex_of = vec![0; slots];
    for (vertex, &cell) in (0..).zip(cells) {
        vertex_of[cell as usize] = vertex;
    }

    let mut recorder = Recorder::new(model);
    let spacing = END / (steps.len() as u32 + 1);
    let mut time = 0;
    let mut ticker = budget.ticker();
    let mut passed = Vec::new();
    for (number, step) in steps.iter().enumerate() {
        let from = vertex_of[step.from as usize];
        let to = vertex_of[step.to as usize];
        let piece = recorder.last_on[from as usize].piece;
        let continues_run = model.macros.counts_runs && number > 0 && steps[number - 1].to == step.from;
        if !continues_run {
            time = (number as u32 + 1) * spacing;
        }
        passed.clear();
        let is_ride = !model.rays(piece).is_empty() && !model.board.way(piece).successors(from).contains(&to);
        if is_ride {
            let is_empty = |cell: &u32| recorder.is_empty(model, *cell);
            let ray = model.rays(piece).iter().find(|ray| ray.from(from).take_while(is_empty).any(|cell| cell == to));
            passed.extend(ray.expect("the plan is legal").from(from).take_while(|&cell| cell != to));
            scratch.grow(passed.len() * 48)?;
        }
        ticker.spend(1 + passed.len())?;
        for cell in passed.iter().copied().chain([to]) {
            recorder.enter(model, piece, Arrival { cell, time });
        }
    }

    let mut routes = Routes::with_capacity(recorder.routes.len());
    for (piece, route) in (0..).zip(recorder.routes) {
        ticker.spend(route.len())?;
        let mut arrivals: Vec<Arrival> = route.iter().map(|&(arrival, _)| arrival).collect();
        // A rider that passes over its exit may as well stop there.
        let last_stop = recorder.legs[piece as usize].first_place as usize;
        if let Some(exit) = arrivals[last_stop..].iter().position(|arrival| model.board.leaves_at(piece, arrival.cell))
        {
            arrivals.truncate(last_stop + exit + 1);
        }
        routes.push(Some(Route::new(model, piece, &arrivals)));
    }
    Ok(routes)
}

/// A piece that entered a cell, and the place of that arrival in its route.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Visitor {
    piece: u32,
    place: u32,
}

/// The leg that a piece is on, and the place in its route at which that began.
#[derive(Clone, Copy, Default)]
struct Leg {
    number: u32,
    first_place: u32,
}

/// Routes that grow leap by leap, and from which idle round trips are cut.
struct Recorder {
    /// By cell. One that nobody has entered has a place that no route has.
    last_on: Vec<Visitor>,
    /// By piece: each arrival, with the cell's visitor before it.
    routes: Vec<Vec<(Arrival, Visitor)>>,
    /// By piece.
    legs: Vec<Leg>,
}

impl Recorder {
    fn new(model: &Model) -> Recorder {
        let mut last_on = vec![Visitor { piece: 0, place: u32::MAX }; model.cells()];
        let mut routes = Vec::new();
        for piece in model.pieces() {
            let cell = model.start(piece);
            routes.push(vec![(Arrival { cell, time: 0 }, last_on[cell as usize])]);
            last_on[cell as usize] = Visitor { piece, place: 0 };
        }
        Recorder { last_on, legs: vec![Leg::default(); routes.len()], routes }
    }

    fn is_empty(&self, model: &Model, cell: u32) -> bool {
        let Visitor { piece, place } = self.last_on[cell as usize];
        let has_gone_on = place as usize + 1 != self.routes[piece as usize].len();
        has_gone_on || model.board.leaves_at(piece, cell)
    }

    #[inline]
    fn enter(&mut self, model: &Model, piece: u32, arrival: Arrival) {
        let route = &mut self.routes[piece as usize];
        let leg = &mut self.legs[piece as usize];
        let number = model.board.itinerary(piece).leg_after(leg.number, arrival.cell);
        if number > leg.number {
            *leg = Leg { number, first_place: route.len() as u32 };
        }
        let before = self.last_on[arrival.cell as usize];
        let is_back = before.piece == piece
            && before.place >= leg.first_place
            && route.get(before.place as usize).is_some_and(|(earlier, _)| earlier.cell == arrival.cell);
        if !is_back {
            self.last_on[arrival.cell as usize] = Visitor { piece, place: route.len() as u32 };
            route.push((arrival, before));
            return;
        }
        let kept = before.place as usize + 1;
        for (place, &(undone, earlier)) in route.iter().enumerate().skip(kept).rev() {
            let last = &mut self.last_on[undone.cell as usize];
            if *last == (Visitor { piece, place: place as u32 }) {
                *last = earlier;
            }
        }
        route.truncate(kept);
    }
}

/// On roads a round trip may have made way for a vehicle that passed, or turned one round, so each is kept.
fn from_drives(puzzle: &Finite, model: &Model, roads: &Roads, steps: &[Step]) -> Routes {
    let start = |piece| (vec![Arrival { cell: model.start(piece), time: 0 }], Vec::new());
    let mut routes: Vec<_> = model.pieces().map(start).collect();
    let movers = movers(puzzle, steps).expect("the plan is legal");
    let spacing = END / (steps.len() as u32 + 1);
    for (((step, lane), piece), number) in steps.iter().zip(lanes_of(puzzle, steps)).zip(movers).zip(1..) {
        let (arrivals, lanes) = &mut routes[piece as usize];
        arrivals.push(Arrival { cell: step.to, time: number * spacing });
        lanes.push(lane);
    }
    let route =
        |(piece, (arrivals, lanes)): (u32, (Vec<_>, _))| Some(Route::on_roads(model, roads, piece, &arrivals, lanes));
    (0..).zip(routes).map(route).collect()
}

/// The bytes for each move that [`to_steps`] needs.
pub(crate) const BYTES_PER_STEP: usize = 16;

/// The plan on the board's cells.
pub(crate) fn to_steps(model: &Model, routes: &Routes) -> Vec<Step> {
    // A counting sort on the top bits of the times leaves only short runs to sort. `label` holds the time for now.
    let present = || (0..).zip(routes).filter_map(|(piece, route)| Some((piece, route.as_ref()?)));
    let each_move = || present().flat_map(|(piece, route)| self::moves(model, piece, &route.arrivals));
    let moves: usize = routes.iter().flatten().map(Route::moves).sum();
    let bucket = |time: u32| ((u64::from(time) * (moves as u64 / 8)) >> 32) as usize;
    let mut next = vec![0u32; moves / 8 + 2];
    for (_, arrival) in each_move() {
        next[bucket(arrival.time) + 1] += 1;
    }
    for index in 1..next.len() {
        next[index] += next[index - 1];
    }
    let mut steps = vec![Step { label: 0, from: 0, to: 0 }; next[next.len() - 1] as usize];
    for (from, arrival) in each_move() {
        let place = &mut next[bucket(arrival.time)];
        steps[*place as usize] = Step { label: arrival.time, from, to: arrival.cell };
        *place += 1;
    }
    for run in steps.chunk_by_mut(|a, b| bucket(a.label) == bucket(b.label)) {
        run.sort_by_key(|step| step.label);
    }
    model.board.labelled_on_board(steps)
}

//! One piece's part of a plan, and plans as lists of such routes.
//!
//! Times only order the moves. Moves of different pieces that share a time share no cell, so they commute.

use std::sync::Arc;

use crate::budget::{Budget, Stop};
use crate::puzzle::Step;
use crate::solve::fleet::model::Model;

/// Pieces start at time 0 and stay on their last cell until this time. Moves come strictly between.
pub(crate) const END: u32 = u32::MAX - 1;

/// Longer plans leave too little room between two times for anything to be inserted.
pub(crate) const MOST_MOVES: usize = 1 << 26;

#[derive(Clone, Copy)]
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
}

/// A route for each piece that is on the board.
pub(crate) type Routes = Vec<Option<Route>>;

impl Route {
    pub(crate) fn new(model: &Model, piece: u32, arrivals: &[Arrival]) -> Route {
        let (cost, extra) = model.cost_and_extra(piece, arrivals.iter().map(|arrival| arrival.cell));
        Route { arrivals: arrivals.into(), cost, extra }
    }

    #[inline]
    pub(crate) fn moves(&self) -> usize {
        self.arrivals.len() - 1
    }

    pub(crate) fn end(&self) -> u32 {
        self.arrivals[self.moves()].cell
    }

    /// Each cell, with the times at which the piece enters and leaves it.
    #[inline]
    pub(crate) fn stays(&self) -> impl Iterator<Item = (u32, u32, u32)> {
        let leaves = self.arrivals[1..].iter().map(|next| next.time).chain([END]);
        self.arrivals.iter().zip(leaves).map(|(arrival, leave)| (arrival.cell, arrival.time, leave))
    }
}

/// Whether both are absent, or clones of one route.
#[inline]
pub(crate) fn same(a: &Option<Route>, b: &Option<Route>) -> bool {
    a.as_ref().map(|route| route.arrivals.as_ptr()) == b.as_ref().map(|route| route.arrivals.as_ptr())
}

/// The routes of a plan on the board's cells, less each round trip from a cell that nobody else used meanwhile.
pub(crate) fn from_steps(model: &Model, steps: &[Step], budget: &Budget) -> Result<Routes, Stop> {
    let cells = &model.board.cells;
    let slots = cells.last().map_or(0, |&cell| cell as usize + 1);
    let _scratch = budget.reserve(steps.len() * 48 + slots * 4 + cells.len() * 8)?;
    let mut vertex_of = vec![0; slots];
    (0..).zip(cells).for_each(|(vertex, &cell)| vertex_of[cell as usize] = vertex);

    // The last piece to enter each cell, and the place of that arrival in its route.
    let mut last_on = vec![(0, u32::MAX); cells.len()];
    let mut routes = Vec::new();
    for piece in model.pieces() {
        let cell = model.start(piece);
        routes.push(vec![(Arrival { cell, time: 0 }, last_on[cell as usize])]);
        last_on[cell as usize] = (piece, 0);
    }
    let spacing = END / (steps.len() as u32 + 1);
    let mut ticker = budget.ticker();
    for (number, step) in (1..).zip(steps) {
        ticker.tick()?;
        let (piece, _) = last_on[vertex_of[step.from as usize] as usize];
        let cell = vertex_of[step.to as usize];
        let (route, before) = (&mut routes[piece as usize], last_on[cell as usize]);
        if before.0 == piece && route.get(before.1 as usize).is_some_and(|(arrival, _)| arrival.cell == cell) {
            while route.len() > before.1 as usize + 1 {
                if let Some((undone, earlier)) = route.pop()
                    && last_on[undone.cell as usize] == (piece, route.len() as u32)
                {
                    last_on[undone.cell as usize] = earlier;
                }
            }
        } else {
            last_on[cell as usize] = (piece, route.len() as u32);
            route.push((Arrival { cell, time: number * spacing }, before));
        }
    }
    let finish = |(piece, route): (u32, Vec<(Arrival, _)>)| {
        ticker.spend(route.len())?;
        Ok(Some(Route::new(model, piece, &route.iter().map(|(arrival, _)| *arrival).collect::<Vec<_>>())))
    };
    (0..).zip(routes).map(finish).collect()
}

/// The bytes for each move that [`to_steps`] needs.
pub(crate) const BYTES_PER_STEP: usize = 16;

/// The plan on the board's cells, in an order in which each piece goes on for as long as it can.
pub(crate) fn in_long_runs(model: &Model, routes: &Routes) -> Vec<Step> {
    let steps = to_steps(model, routes);
    // For each step, the next one on the cell that it leaves and on the cell that it enters.
    let mut followers = vec![[u32::MAX; 2]; steps.len()];
    let mut waits_for = vec![0u8; steps.len()];
    let mut last_on = vec![None; model.board.cells.last().map_or(0, |&cell| cell as usize + 1)];
    for (number, step) in (0u32..).zip(&steps) {
        for (side, cell) in [(0u8, step.from), (1, step.to)] {
            if let Some((before, side)) = last_on[cell as usize].replace((number, side)) {
                followers[before as usize][usize::from(side)] = number;
                waits_for[number as usize] += 1;
            }
        }
    }
    let mut ready: Vec<u32> = (0..steps.len() as u32).filter(|&number| waits_for[number as usize] == 0).collect();
    let mut ordered = Vec::with_capacity(steps.len());
    while let Some(number) = ready.pop() {
        ordered.push(steps[number as usize]);
        for follower in followers[number as usize].into_iter().filter(|&follower| follower != u32::MAX) {
            waits_for[follower as usize] -= 1;
            ready.extend((waits_for[follower as usize] == 0).then_some(follower));
        }
    }
    ordered
}

/// The plan on the board's cells.
pub(crate) fn to_steps(model: &Model, routes: &Routes) -> Vec<Step> {
    // A counting sort on the top bits of the times leaves only short runs to sort. `label` holds the time for now.
    let moves: usize = routes.iter().flatten().map(Route::moves).sum();
    let bucket = |time: u32| ((u64::from(time) * (moves as u64 / 8)) >> 32) as usize;
    let each_move = || routes.iter().flatten().flat_map(|route| route.arrivals.windows(2));
    let mut next = vec![0u32; moves / 8 + 2];
    each_move().for_each(|pair| next[bucket(pair[1].time) + 1] += 1);
    (1..next.len()).for_each(|index| next[index] += next[index - 1]);
    let mut steps = vec![Step { label: 0, from: 0, to: 0 }; moves];
    for pair in each_move() {
        let place = &mut next[bucket(pair[1].time)];
        steps[*place as usize] = Step { label: pair[1].time, from: pair[0].cell, to: pair[1].cell };
        *place += 1;
    }
    for run in steps.chunk_by_mut(|a, b| bucket(a.label) == bucket(b.label)) {
        run.sort_by_key(|step| step.label);
    }
    model.board.labelled_on_board(steps)
}

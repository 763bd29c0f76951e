//! Plans for pieces that have a formula, on a board of any size: each makes its whole trip in turn.
//!
//! A trip is the formula's plan, with up to two single moves before and after it to get round the others. Where
//! no piece can go without a detour, one moves a little way along its own trip, or off another's goal.

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::plain::{Refusal, replay_entries};
use fewest_model::puzzle::{Open, OpenPlan, Piece, Point, Setting, Step, Target};
use fewest_portfolio::{Draft, Incumbent};

use crate::single::Formula;

/// The orders that are tried for a few pieces, on a board too large for the methods of finite boards to be quick.
const ORDERS: usize = 16;
const FEW_PIECES: usize = 16;
const QUICK_CELLS: u64 = 1 << 20;
/// The routes that one order may replay, besides four for each piece.
const SPARE_TRIES: usize = 400;
/// The single moves that may be made in a row to save a detour.
const MOST_SINGLE_MOVES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Trip<'a> {
    pub(super) piece: usize,
    pub(super) formula: Formula,
    pub(super) goal: &'a Point,
}

pub(super) fn plan(
    puzzle: &Open,
    mut trips: Vec<Trip<'_>>,
    budget: &Budget,
    incumbent: &mut Incumbent,
) -> Result<(), Stop> {
    let mut rng = Rng::with_seed(0);
    let is_vast = puzzle.cells_to_lay_out().is_none_or(|cells| cells > QUICK_CELLS);
    let orders = if is_vast && puzzle.pieces.len() <= FEW_PIECES { ORDERS } else { 1 };
    for _ in 0..orders {
        let mut planner = Planner::new(puzzle, budget);
        if planner.make_all(trips.clone(), &mut rng)?
            && let Some(cost) = cost_of(puzzle, &planner.route, budget)?
        {
            incumbent.offer("lone", cost, Some(Draft::Open(planner.route)));
        }
        if incumbent.is_settled() {
            break;
        }
        rng.shuffle(&mut trips);
    }
    Ok(())
}

/// `None` if the route is no plan.
fn cost_of(puzzle: &Open, route: &OpenPlan, budget: &Budget) -> Result<Option<Int>, Stop> {
    match replay_entries(puzzle, &route.entries, budget) {
        Ok(cost) => Ok(Some(cost)),
        Err(Refusal::Illegal(_)) => Ok(None),
        Err(Refusal::Stopped(stop)) => Err(stop),
    }
}

struct Planner<'a> {
    /// The pieces where they stand now, without goals or turns, so that any legal moves are a plan for it.
    now: Open,
    route: OpenPlan,
    tries_left: usize,
    budget: &'a Budget,
}

impl<'a> Planner<'a> {
    fn new(puzzle: &Open, budget: &'a Budget) -> Planner<'a> {
        let pieces = puzzle.pieces.iter().map(|piece| Piece { goal: Target::Anywhere, ..piece.clone() }).collect();
        let setting = Setting { alternate: Vec::new(), ..(*puzzle.setting).clone() }.into();
        let now = Open { setting, space: puzzle.space.clone(), pieces, choices: Vec::new() };
        Planner { now, route: OpenPlan::default(), tries_left: 4 * puzzle.pieces.len() + SPARE_TRIES, budget }
    }

    /// Whether all the trips were made.
    fn make_all(&mut self, mut trips: Vec<Trip<'_>>, rng: &mut Rng) -> Result<bool, Stop> {
        let mut single_moves = 0;
        while !trips.is_empty() {
            let before = trips.len();
            for trip in std::mem::take(&mut trips) {
                if !self.make(trip, 0, false)? && !self.make(trip, 1, false)? {
                    trips.push(trip);
                }
            }
            rng.shuffle(&mut trips);
            if trips.len() < before {
                single_moves = 0;
            } else if single_moves < MOST_SINGLE_MOVES && first(&trips, |trip| self.move_nearer(trip, rng))?.is_some() {
                single_moves += 1;
            } else if let Some(made) = first(&trips, |trip| self.make(trip, 2, true))? {
                trips.remove(made);
            } else if first(&trips, |trip| self.vacate(trip, rng))?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes the trip if it can, with `singles` moves at each end at most, by the shortest such route.
    fn make(&mut self, trip: Trip<'_>, singles: usize, may_detour: bool) -> Result<bool, Stop> {
        let Trip { piece, formula, goal } = trip;
        self.budget.ticker().spend(self.now.pieces.len())?;
        if let Some(occupant) = self.occupant(goal) {
            return Ok(occupant == piece);
        }
        if self.tries_left == 0 {
            return Ok(false);
        }
        let leads = self.walks(piece, self.at(piece), singles);
        let tails = self.walks(piece, goal, singles);
        let mut ways = Vec::new();
        let mut ticker = self.budget.ticker();
        for (lead, tail) in leads.iter().flat_map(|lead| tails.iter().map(move |tail| (lead, tail))) {
            ticker.spend(4 + goal.heap_bytes())?;
            let between = formula.distance(&self.now.space, &lead[lead.len() - 1], &tail[tail.len() - 1]);
            if let Some(moves) = between {
                ways.push((moves + (lead.len() + tail.len()) as i64, lead, tail));
            }
        }
        ways.sort_by(|(one, ..), (other, ..)| one.cmp(other));
        let Some((least, ..)) = ways.first() else { return Ok(false) };
        for (_, lead, tail) in ways.iter().take_while(|(moves, ..)| may_detour || moves == least) {
            // The way there and the way back, undone, take different sides of the rectangle between the ends.
            for (out, back, is_backwards) in [(lead, tail, false), (tail, lead, true)] {
                let mut there = self.along(piece, out);
                let label = self.now.pieces[piece].label;
                formula.plan(&self.now.space, label, &out[out.len() - 1], &back[back.len() - 1], &mut there);
                there.undo(self.along(piece, back));
                let mut route = OpenPlan::default();
                if is_backwards {
                    route.undo(there)
                } else {
                    route = there
                }
                if self.play(piece, route, goal)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Makes one move that is no detour.
    fn move_nearer(&mut self, Trip { piece, formula, goal }: Trip<'_>, rng: &mut Rng) -> Result<bool, Stop> {
        let space = self.now.space.clone();
        let left = formula.distance(&space, self.at(piece), goal);
        self.move_once(piece, rng, |to| formula.distance(&space, to, goal) < left)
    }

    /// Moves another piece off the trip's goal.
    fn vacate(&mut self, trip: Trip<'_>, rng: &mut Rng) -> Result<bool, Stop> {
        let Some(occupant) = self.occupant(trip.goal) else { return Ok(false) };
        self.move_once(occupant, rng, |_| true)
    }

    fn move_once(&mut self, piece: usize, rng: &mut Rng, is_wanted: impl Fn(&Point) -> bool) -> Result<bool, Stop> {
        let mut walks = self.walks(piece, self.at(piece), 1).split_off(1);
        rng.shuffle(&mut walks);
        for walk in walks.iter().filter(|walk| is_wanted(&walk[1])) {
            if self.play(piece, self.along(piece, walk), &walk[1])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds a route of one piece that ends on `end`, if it is legal.
    fn play(&mut self, piece: usize, mut route: OpenPlan, end: &Point) -> Result<bool, Stop> {
        let Some(tries_left) = self.tries_left.checked_sub(1) else { return Ok(false) };
        self.tries_left = tries_left;
        let is_legal = cost_of(&self.now, &route, self.budget)?.is_some();
        if is_legal {
            self.route.entries.append(&mut route.entries);
            self.now.pieces[piece].start = end.clone();
        }
        Ok(is_legal)
    }

    /// The ways from a cell by up to `most` of the piece's offsets, over empty cells. The first stays where it is.
    fn walks(&self, piece: usize, from: &Point, most: usize) -> Vec<Vec<Point>> {
        let motions = self.now.setting.rule(self.now.pieces[piece].label).motions();
        let mut walks = vec![vec![from.clone()]];
        let mut done = 0;
        while let Some(walk) = walks.get(done).filter(|walk| walk.len() <= most).cloned() {
            let cells = motions.iter().map(|motion| walk[walk.len() - 1].plus(&Point::new(motion.dx, motion.dy)));
            let cells = cells.filter(|cell| self.now.space.contains(cell) && self.occupant(cell).is_none());
            walks.extend(cells.map(|cell| [&walk[..], &[cell]].concat()));
            done += 1;
        }
        walks
    }

    fn along(&self, piece: usize, walk: &[Point]) -> OpenPlan {
        let mut route = OpenPlan::default();
        let label = self.now.pieces[piece].label;
        for pair in walk.windows(2) {
            route.step(Step { label, from: pair[0].clone(), to: pair[1].clone() });
        }
        route
    }

    fn at(&self, piece: usize) -> &Point {
        &self.now.pieces[piece].start
    }

    fn occupant(&self, cell: &Point) -> Option<usize> {
        self.now.pieces.iter().position(|piece| piece.start == *cell)
    }
}

/// The index of the first trip for which `attempt` succeeds.
fn first<'a>(
    trips: &[Trip<'a>],
    mut attempt: impl FnMut(Trip<'a>) -> Result<bool, Stop>,
) -> Result<Option<usize>, Stop> {
    for (index, &trip) in trips.iter().enumerate() {
        if attempt(trip)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

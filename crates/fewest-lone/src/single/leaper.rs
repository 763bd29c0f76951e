//! Any one leaper on a board without walls, by Gomory's group relaxation (1969). The work does not grow with the distance.
//!
//! Take a sum a·x + b·y, and the most that a move adds to it. Each move then wastes what it adds less than that. A far
//! goal is reached mostly by one or two *main* moves that waste nothing. If those may be made any number of times, even
//! a negative one, cells that differ by them are the same, and Dijkstra's search over the few that are left finds the
//! least waste. That is a bound, and the optimum if no number comes out negative and the edges leave room.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::answer::evidence::lone::{Lone, Stride};
use fewest_model::plain::{Refusal, replay_entries};
use fewest_model::puzzle::{Open, OpenPlan, Point, Step, features};
use fewest_portfolio::{Draft, Entry, Incumbent, Start, once};
use rustc_hash::FxHashMap;

type Offset = [i64; 2];
/// Products of three coordinates stay far within 64 bits.
const LONGEST_LEAP: i32 = 1 << 10;
/// The cells of one search, which `check` must repeat, and the furthest that a goal may be among them.
const MOST_CELLS: usize = 1 << 18;
const FURTHEST: i64 = 1 << 20;
/// The orders of the moves that are tried, to keep them on the board.
const ORDERS: usize = 200;
/// In cells.
const SMALL_BOARD: u64 = 1 << 12;

pub const LEAPER: Entry = Entry {
    name: "leaper",
    takes: features![OpenBoard, Leaps, Toward, Runs],
    start: Start::Open(|puzzle, _| {
        let [piece] = &puzzle.pieces[..] else { return None };
        let is_short =
            puzzle.setting.rule(0).motions().iter().all(|motion| motion.dx.abs().max(motion.dy.abs()) <= LONGEST_LEAP);
        let trip = piece.goal.fixed().filter(|_| is_short)?.minus(&piece.start);
        // A flood of a small board is as quick, and knows its edges.
        let is_large = puzzle.cells_to_lay_out().is_none_or(|cells| cells > SMALL_BOARD);
        once(is_large, move |budget, incumbent| solve(puzzle, &trip, budget, incumbent))
    }),
};

fn dot(one: Offset, other: Offset) -> i64 {
    one[0] * other[0] + one[1] * other[1]
}

fn along(point: &Point, form: Offset) -> Int {
    &point.x * form[0] + &point.y * form[1]
}

fn normal([x, y]: Offset) -> Offset {
    [-y, x]
}

fn point([x, y]: Offset) -> Point {
    Point::new(x, y)
}

/// For each main move, a sum and a divisor that say how often it goes into an offset.
fn measures(main: &[Offset]) -> Vec<(Offset, i64)> {
    match *main {
        [only] => vec![(only, dot(only, only))],
        [one, other] => vec![(normal(other), dot(normal(other), one)), (normal(one), dot(normal(one), other))],
        _ => Vec::new(),
    }
}

/// How often each main move goes into the offset, and what is left.
fn divided(offset: &Point, main: &[Offset]) -> (Vec<Int>, Point) {
    let times: Vec<Int> =
        measures(main).into_iter().map(|(form, unit)| along(offset, form).div_floor(&unit.into())).collect();
    let rest =
        main.iter().zip(&times).fold(offset.clone(), |rest, (&leap, times)| rest.minus(&point(leap).times(times)));
    (times, rest)
}

/// The sums that are worth trying for this trip, each with its main moves.
fn sums_to_try(leaps: &[Offset], trip: &Point) -> Vec<(Offset, Vec<Offset>)> {
    let leads = |form: Offset, leap: Offset| {
        leaps.iter().all(|&other| dot(form, other) <= dot(form, leap)) && dot(form, leap) >= 0
    };
    let edge = |one: Offset, other: Offset| [other[1] - one[1], one[0] - other[0]];
    let mut pairs: Vec<[Offset; 2]> =
        leaps.iter().flat_map(|&one| leaps.iter().map(move |&other| [one, other])).collect();
    pairs.retain(|&[one, other]| dot(normal(one), other) > 0 && leads(edge(one, other), one));
    // The sums that only this move leads, if it is a corner of the moves' convex hull, added up.
    let corner = |leap: Offset| {
        let edges = pairs.iter().filter(|pair| pair.contains(&leap)).map(|&[one, other]| edge(one, other));
        let forms =
            edges.chain([leap, normal(leap), normal(leap).map(|factor| -factor)]).filter(|&form| leads(form, leap));
        (forms.fold([0, 0], |sum, form| [sum[0] + form[0], sum[1] + form[1]]), vec![leap])
    };
    let around = pairs.iter().filter(|[one, other]| along(trip, normal(*one)) >= 0 && along(trip, normal(*other)) <= 0);
    match around.max_by_key(|[one, other]| dot(normal(*one), *other)) {
        Some(&[one, other]) => {
            vec![(edge(one, other), vec![one, other]), corner(one), corner(other), (edge(one, other), Vec::new())]
        }
        None => leaps
            .iter()
            .max_by_key(|&&leap| along(trip, leap))
            .into_iter()
            .flat_map(|&leap| [corner(leap), (leap, Vec::new())])
            .collect(),
    }
}

fn solve(puzzle: &Open, trip: &Point, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let leaps: Vec<Offset> = puzzle.motions(0).map(|motion| [motion.dx.into(), motion.dy.into()]).collect();
    // A search that has passed far more cells than the board has is lost beyond its edges.
    let cells = puzzle.cells_to_lay_out().map_or(MOST_CELLS, |cells| MOST_CELLS.min(16 * cells as usize));
    for (form, main) in sums_to_try(&leaps, trip) {
        let most = leaps.iter().map(|&leap| dot(form, leap)).max().unwrap_or(0);
        if incumbent.is_settled() || most <= 0 || main.iter().any(|&leap| dot(form, leap) != most) {
            continue;
        }
        let Some((waste, others)) = least_waste(&leaps, form, most, &main, trip, cells, budget)? else { continue };
        if puzzle.setting.count.is_per_move() {
            let bound = (along(trip, form) + waste).div_ceil(&most.into());
            incumbent.offer_bound(
                "lone",
                bound,
                Lone::Stride(Stride { a: form[0], b: form[1], main: main.clone(), waste }.into()),
            );
        }
        let for_main = others.iter().fold(trip.clone(), |rest, &leap| rest.minus(&point(leap)));
        let (times, _) = divided(&for_main, &main);
        if times.iter().all(|times| *times >= 0) {
            arrange(puzzle, main.into_iter().zip(times).collect(), others, budget, incumbent)?;
        }
    }
    Ok(())
}

/// A way to a cell, by its last move. The order is that of the search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    waste: i64,
    moves: usize,
    cell: Offset,
    before: Offset,
    leap: Offset,
}

/// The least waste on the way to the goal, and the moves besides the main ones that have it.
fn least_waste(
    leaps: &[Offset],
    form: Offset,
    most: i64,
    main: &[Offset],
    trip: &Point,
    most_cells: usize,
    budget: &Budget,
) -> Result<Option<(i64, Vec<Offset>)>, Stop> {
    // What is left of an offset without the main moves, if that is not too far.
    let class = |offset: &Point| {
        let (_, rest) = divided(offset, main);
        let rest = [rest.x.to_i64()?, rest.y.to_i64()?];
        rest.iter().all(|coordinate| coordinate.abs() < FURTHEST).then_some(rest)
    };
    let Some(goal) = class(trip) else { return Ok(None) };
    let mut memory = budget.reserve(0)?;
    let mut ticker = budget.ticker();
    let origin = Way { waste: 0, moves: 0, cell: [0, 0], before: [0, 0], leap: [0, 0] };
    let mut queue = BinaryHeap::from([Reverse(origin)]);
    let mut reached = FxHashMap::<Offset, Way>::default();
    while reached.len() < most_cells
        && let Some(Reverse(way)) = queue.pop()
    {
        let Way { waste, moves, cell, .. } = way;
        if reached.contains_key(&cell) {
            continue;
        }
        reached.insert(cell, way);
        if cell == goal {
            let ways_back = std::iter::successors(Some(way), |way| Some(reached[&way.before])).take(moves);
            return Ok(Some((waste, ways_back.map(|way| way.leap).collect())));
        }
        ticker.spend(8 * leaps.len())?;
        memory.resize(128 * (reached.len() + queue.len()))?;
        for &leap in leaps {
            if let Some(next) = class(&point([cell[0] + leap[0], cell[1] + leap[1]]))
                && !reached.contains_key(&next)
            {
                let waste = waste + most - dot(form, leap);
                queue.push(Reverse(Way { waste, moves: moves + 1, cell: next, before: cell, leap }));
            }
        }
    }
    Ok(None)
}

/// Tries orders of the moves until one stays on the board. Two main moves take turns while both last.
fn arrange(
    puzzle: &Open,
    mut main: Vec<(Offset, Int)>,
    others: Vec<Offset>,
    budget: &Budget,
    incumbent: &mut Incumbent,
) -> Result<(), Stop> {
    let mut rng = Rng::with_seed(0);
    for order in 0..ORDERS {
        rng.shuffle(&mut main);
        let mut parts: Vec<(Vec<Offset>, Int)> = others.iter().map(|&leap| (vec![leap], Int::ONE)).collect();
        let take_turns = order % 4 < 3 && main.len() > 1;
        let together = main.iter().map(|(_, times)| times.clone()).min().filter(|_| take_turns).unwrap_or(Int::ZERO);
        let repeats = main.iter().map(|(leap, times)| (vec![*leap], times - &together));
        for (leaps, times) in repeats.chain([(main.iter().map(|&(leap, _)| leap).collect(), together.clone())]) {
            // In halves, so that other moves may come between, far from both ends.
            let half = if order == 0 { Int::ZERO } else { times.div_floor(&2.into()) };
            parts.extend([(leaps.clone(), times - &half), (leaps, half)].into_iter().filter(|(_, times)| *times > 0));
        }
        rng.shuffle(&mut parts);
        let plan = in_sequence(puzzle.pieces[0].start.clone(), parts);
        match replay_entries(puzzle, &plan.entries, budget) {
            Ok(cost) => {
                incumbent.offer("lone", cost, Some(Draft::Open(plan)));
                break;
            }
            Err(Refusal::Illegal(_)) => {}
            Err(Refusal::Stopped(stop)) => return Err(stop),
        }
    }
    Ok(())
}

/// The plan that makes each list of leaps so many times, one list after the other.
fn in_sequence(mut at: Point, parts: Vec<(Vec<Offset>, Int)>) -> OpenPlan {
    let mut plan = OpenPlan::default();
    for (leaps, times) in parts {
        let mut end = at.clone();
        let mut steps = Vec::with_capacity(leaps.len());
        for leap in leaps {
            let to = end.plus(&point(leap));
            steps.push(Step { label: 0, from: end, to: to.clone() });
            end = to;
        }
        let shift = end.minus(&at);
        at = at.plus(&shift.times(&times));
        plan.repeat(times, shift, steps);
    }
    plan
}

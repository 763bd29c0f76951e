//! Pieces that have a formula, each taken as if it were alone.
//!
//! Other pieces and turns only ever take moves away from a leaper or a rider, so the distances add up to a
//! bound. On a roomy board the pieces can mostly keep out of each other's way, and then a plan reaches it.

use fewest_base::budget::{Budget, Stop, Ticker};
use fewest_base::graph::Assignment;
use fewest_base::int::Int;
use fewest_model::answer::evidence::fleet::Prices;
use fewest_model::answer::evidence::lone::Lone;
use fewest_model::puzzle::{Label, Named, Open, Piece, Point};
use fewest_portfolio::Incumbent;

use super::shunt::Trip;
use super::{order, shunt};
use crate::single::Formula;

/// A matching takes time in the cube of the goals. With more, each piece takes the nearest that is left.
const MOST_MATCHED: usize = 256;

/// A goal in a least matching of one label's pieces to its goals.
struct Column {
    /// The piece that takes it, by its place in the label, if there is one of that number.
    row: usize,
    price: i64,
}

/// What the labels so far come to.
struct Total<'a> {
    puzzle: &'a Open,
    destinations: Vec<Option<&'a Point>>,
    ticker: Ticker<'a>,
    sum: Int,
    prices: Vec<Prices>,
    trips: Vec<Trip<'a>>,
    /// The start and the only goal of each piece that may have to step out of its line.
    steppers: Vec<(&'a Point, &'a Point)>,
}

pub(super) fn one_by_one(puzzle: &Open, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let mut total = Total {
        puzzle,
        destinations: order::destinations(puzzle),
        ticker: budget.ticker(),
        sum: Int::ZERO,
        prices: Vec::new(),
        trips: Vec::new(),
        steppers: Vec::new(),
    };
    for (number, label) in (0..).zip(&puzzle.setting.labels) {
        let Some(formula) = Formula::of(puzzle.setting.rule(number)) else { continue };
        let all_reach_goals = total.add(label, formula, budget)?;
        if !all_reach_goals {
            incumbent.prove_impossible("lone", Lone::Formula { rule: formula.name(), reachable: false });
            return Ok(());
        }
    }
    if puzzle.setting.count.is_per_move() {
        let sidesteps = order::sidesteps(&total.steppers);
        let evidence = Lone::FormulaSum { sidesteps, prices: total.prices.into() };
        incumbent.offer_bound("lone", total.sum + Int::from(2 * sidesteps), evidence);
    }
    shunt::plan(puzzle, total.trips, budget, incumbent)
}

impl Total<'_> {
    /// Adds the label's pieces. False if one of them reaches no goal.
    fn add(&mut self, label: &Label, formula: Formula, budget: &Budget) -> Result<bool, Stop> {
        let puzzle = self.puzzle;
        let pieces = &puzzle.pieces[label.pieces.clone()];
        let Some(goals) = Piece::goals_of(pieces) else { return Ok(true) };
        let has_choice = (2..=goals.len()).contains(&pieces.len()) && self.destinations[label.pieces.start].is_none();
        let is_matched = has_choice && goals.len() <= MOST_MATCHED;
        let columns = if is_matched { matched(puzzle, formula, pieces, &goals, budget)? } else { Vec::new() };
        let price = |goal: usize| columns.get(goal).map_or(0, |column| column.price);
        let mut untaken = goals.clone();
        for (row, piece) in label.pieces.clone().enumerate() {
            let start = &puzzle.pieces[piece].start;
            let destination = self.destinations[piece].as_slice();
            let [allowed, free] =
                [&goals, &untaken].map(|goals| if destination.is_empty() { goals } else { destination });
            self.ticker.spend(goals.len() * (1 + start.heap_bytes()))?;
            let priced =
                |(number, goal): (usize, &&Point)| Some(formula.distance(&puzzle.space, start, goal)? + price(number));
            let Some(least) = allowed.iter().enumerate().filter_map(priced).min() else { return Ok(false) };
            self.sum = &self.sum + least;
            if let [goal] = goals[..]
                && matches!(formula.name(), Named::Step | Named::Rook)
            {
                self.steppers.push((start, goal));
            }
            let matched_goal = columns.iter().position(|column| column.row == row).map(|goal| goals[goal]);
            let nearest_free = || formula.nearest(&puzzle.space, start, free.iter().copied()).map(|(_, goal)| goal);
            if let Some(goal) = matched_goal.or_else(nearest_free) {
                untaken.retain(|other| *other != goal);
                self.trips.push(Trip { piece, formula, goal });
            }
        }
        let charged = goals.iter().zip(&columns).filter(|(_, column)| column.price > 0);
        let cells: Vec<_> = charged.map(|(goal, column)| (puzzle.space.name(goal), column.price)).collect();
        self.sum = &self.sum - cells.iter().map(|(_, price)| price).sum::<i64>();
        if !cells.is_empty() {
            self.prices.push(Prices { labels: vec![label.name.clone()], cells });
        }
        Ok(true)
    }
}

/// A column for each goal.
fn matched(
    puzzle: &Open,
    formula: Formula,
    pieces: &[Piece<Point>],
    goals: &[&Point],
    budget: &Budget,
) -> Result<Vec<Column>, Stop> {
    let mut assignment = Assignment::new(goals.len());
    for (row, piece) in pieces.iter().enumerate() {
        budget.check()?;
        let distances: Vec<Option<Int>> =
            goals.iter().map(|goal| formula.distance(&puzzle.space, &piece.start, goal)).collect();
        let least = distances.iter().flatten().min().cloned().unwrap_or(Int::ZERO);
        // Any prices give a bound, so a cost that is cut short only makes it weaker.
        let above_least = |distance: &Option<Int>| u32::try_from((distance.as_ref()? - &least).to_u64()?).ok();
        let costs: Vec<u32> = distances.iter().map(|distance| above_least(distance).unwrap_or(u32::MAX)).collect();
        assignment.set_row(row, &costs);
    }
    assignment.solve();
    Ok(assignment.columns().map(|(row, price)| Column { row, price }).collect())
}

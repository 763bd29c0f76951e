//! Pieces that have a formula, each taken as if it were alone.
//!
//! Other pieces and turns only ever take moves away from a leaper or a rider, so the distances add up to a
//! bound. On a roomy board the pieces can mostly keep out of each other's way, and then a plan reaches it.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Assignment;
use fewest_base::int::Int;
use fewest_model::answer::evidence::fleet::Prices;
use fewest_model::answer::evidence::lone::Lone;
use fewest_model::puzzle::{Named, Open, Piece, Point};
use fewest_portfolio::Incumbent;

use super::shunt::Trip;
use super::{order, shunt};
use crate::single::Formula;

/// A matching takes time in the cube of the goals. With more, each piece takes the nearest that is left.
const MOST_MATCHED: usize = 256;

pub(super) fn one_by_one(puzzle: &Open, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let (mut trips, mut steppers, destinations) = (Vec::new(), Vec::new(), order::destinations(puzzle));
    let (mut sum, mut all_prices, mut ticker) = (Int::ZERO, Vec::new(), budget.ticker());
    for (label, entry) in (0..).zip(&puzzle.setting.labels) {
        let own = &puzzle.pieces[entry.pieces.clone()];
        let (Some(formula), Some(goals)) = (Formula::of(puzzle.setting.rule(label)), Piece::goals_of(own)) else {
            continue;
        };
        let is_matched = (2..=goals.len()).contains(&own.len())
            && goals.len() <= MOST_MATCHED
            && destinations[entry.pieces.start].is_none();
        let columns = if is_matched { matched(puzzle, formula, own, &goals, budget)? } else { Vec::new() };
        let (price, mut left) = (|goal: usize| columns.get(goal).map_or(0, |column| column.1), goals.clone());
        for (row, piece) in entry.pieces.clone().enumerate() {
            let (start, destined) = (&puzzle.pieces[piece].start, destinations[piece].as_slice());
            let [own, untaken] = [&goals, &left].map(|goals| if destined.is_empty() { goals } else { destined });
            ticker.spend(goals.len() * (1 + start.heap_bytes()))?;
            let paid = own
                .iter()
                .enumerate()
                .filter_map(|(number, goal)| Some(formula.distance(&puzzle.space, start, goal)? + price(number)));
            let Some(paid) = paid.min() else {
                incumbent.prove_impossible("lone", Lone::Formula { rule: formula.name(), reachable: false });
                return Ok(());
            };
            sum = sum + paid;
            if let ([goal], Named::Step | Named::Rook) = (&goals[..], formula.name()) {
                steppers.push((start, *goal));
            }
            let goal = columns.iter().position(|column| column.0 == row).map(|goal| goals[goal]);
            if let Some(goal) = goal.or_else(|| Some(formula.nearest(&puzzle.space, start, untaken.iter().copied())?.1))
            {
                left.retain(|other| *other != goal);
                trips.push(Trip { piece, formula, goal });
            }
        }
        let charged = goals.iter().zip(&columns).filter(|(_, column)| column.1 > 0);
        let cells: Vec<_> = charged.map(|(goal, column)| (puzzle.space.name(goal), column.1)).collect();
        sum = sum - cells.iter().map(|cell| cell.1).sum::<i64>();
        all_prices.extend((!cells.is_empty()).then(|| Prices { labels: vec![entry.name.clone()], cells }));
    }
    if puzzle.setting.count.is_per_move() {
        let sidesteps = order::sidesteps(&steppers);
        incumbent.offer_bound(
            "lone",
            sum + Int::from(2 * sidesteps),
            Lone::FormulaSum { sidesteps, prices: all_prices.into() },
        );
    }
    shunt::plan(puzzle, trips, budget, incumbent)
}

/// By goal: the piece that takes it in a least matching, if there is one of that number, and its price.
fn matched(
    puzzle: &Open,
    formula: Formula,
    own: &[Piece<Point>],
    goals: &[&Point],
    budget: &Budget,
) -> Result<Vec<(usize, i64)>, Stop> {
    let mut assignment = Assignment::new(goals.len());
    for (row, piece) in own.iter().enumerate() {
        budget.check()?;
        let distances: Vec<Option<Int>> =
            goals.iter().map(|goal| formula.distance(&puzzle.space, &piece.start, goal)).collect();
        let least = distances.iter().flatten().min().cloned().unwrap_or(Int::ZERO);
        // Any prices give a bound, so a cost that is cut short only makes it weaker.
        let cost =
            |distance: &Option<Int>| distance.as_ref().and_then(|own| u32::try_from((own - &least).to_u64()?).ok());
        assignment.set_row(row, &distances.iter().map(|own| cost(own).unwrap_or(u32::MAX)).collect::<Vec<_>>());
    }
    assignment.solve();
    Ok(assignment.columns().collect())
}

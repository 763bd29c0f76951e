//! Pieces that have a formula, each taken as if it were alone.
//!
//! Other pieces and turns only ever take moves away from a leaper or a rider, so the distances add up to a
//! bound. On a roomy board the pieces can mostly keep out of each other's way, and then a plan reaches it.

use super::order;
use super::shunt;
use super::shunt::Trip;
use crate::answer::evidence::lone::Lone;
use crate::budget::{Budget, Stop};
use crate::int::Int;
use crate::puzzle::{Count, Named, Open, OpenPlan, Piece, Point};
use crate::solve::portfolio::known::Known;
use crate::solve::single::Formula;

/// The answer for one piece that has a formula and a goal.
#[inline]
pub(crate) fn lone(puzzle: &Open, with_plan: bool) -> Option<Known<OpenPlan>> {
    let [piece] = &puzzle.pieces[..] else { return None };
    let formula = Formula::of(&puzzle.setting.rules[0])?;
    let Some((distance, goal)) = nearest(puzzle, formula, &piece.start, piece.goal.cells()?.iter()) else {
        return Some(Known::new("lone", None, Lone::Formula { rule: formula.name(), reachable: false }));
    };
    let mut known = match puzzle.setting.count {
        Count::Moves if distance > 0 => {
            Known::new("lone", Some(distance), Lone::Formula { rule: formula.name(), reachable: true })
        }
        _ => Known { method: "lone", ..super::at_a_glance(puzzle) },
    };
    known.cost = known.bound.clone();
    if with_plan {
        formula.plan(&puzzle.space, 0, &piece.start, goal, known.plan.insert(OpenPlan::default()));
    }
    Some(known)
}

#[inline]
fn nearest<'a>(
    puzzle: &Open,
    formula: Formula,
    start: &Point,
    goals: impl Iterator<Item = &'a Point>,
) -> Option<(Int, &'a Point)> {
    goals.filter_map(|goal| Some((formula.distance(&puzzle.space, start, goal)?, goal))).min()
}

pub(super) fn one_by_one(puzzle: &Open, budget: &Budget, known: &mut Known<OpenPlan>) -> Result<(), Stop> {
    let (mut trips, mut steppers, destinations) = (Vec::new(), Vec::new(), order::destinations(puzzle));
    let (mut sum, mut ticker) = (Int::ZERO, budget.ticker());
    for (label, entry) in (0..).zip(&puzzle.setting.labels) {
        let goals = Piece::goals_of(&puzzle.pieces[entry.pieces.clone()]);
        let (Some(formula), Some(goals)) = (Formula::of(puzzle.setting.rule(label)), goals) else { continue };
        let mut left = goals.clone();
        for piece in entry.pieces.clone() {
            let (start, destined) = (&puzzle.pieces[piece].start, destinations[piece].as_slice());
            let [own, untaken] = [&goals, &left].map(|goals| if destined.is_empty() { goals } else { destined });
            ticker.spend(goals.len() * (1 + start.heap_bytes()))?;
            let Some((distance, _)) = nearest(puzzle, formula, start, own.iter().copied()) else {
                *known = Known::new("lone", None, Lone::Formula { rule: formula.name(), reachable: false });
                return Ok(());
            };
            sum = sum + distance;
            if let ([goal], Named::Step) = (own, formula.name()) {
                steppers.push((start, *goal));
            }
            if let Some((_, goal)) = nearest(puzzle, formula, start, untaken.iter().copied()) {
                left.retain(|other| *other != goal);
                trips.push(Trip { piece, formula, goal });
            }
        }
    }
    if puzzle.setting.count.is_per_move() {
        let sidesteps = order::sidesteps(&steppers);
        known.offer_bound("lone", sum + Int::from(2 * sidesteps), Lone::FormulaSum { sidesteps });
    }
    shunt::plan(puzzle, trips, budget, known)
}

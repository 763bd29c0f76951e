//! Pieces that have a formula, each taken as if it were alone.
//!
//! Other pieces and turns only ever take moves away from a leaper or a rider, so the distances add up to a
//! bound. On a roomy board the pieces often need not meet, and then their own plans in a row reach it.

use crate::answer::evidence::lone::Lone;
use crate::budget::{Budget, Stop};
use crate::int::Int;
use crate::plain::{Refusal, replay_legs};
use crate::puzzle::{Count, Open, Piece, Point, Route};
use crate::solve::known::Known;
use crate::solve::lone::Formula;

/// The answer for one piece that has a formula and a goal.
#[inline]
pub(crate) fn lone(puzzle: &Open, with_plan: bool) -> Option<Known<Route>> {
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
        formula.plan(&puzzle.space, 0, &piece.start, goal, known.plan.insert(Route::default()));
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

pub(super) fn one_by_one(puzzle: &Open, budget: &Budget, known: &mut Known<Route>) -> Result<(), Stop> {
    let mut trips: Vec<(&Piece<Point>, Formula, &Point)> = Vec::new();
    let (mut sum, mut ticker) = (Int::ZERO, budget.ticker());
    for (label, entry) in (0..).zip(&puzzle.setting.labels) {
        let own = &puzzle.pieces[entry.pieces.clone()];
        let (Some(formula), Some(goals)) = (Formula::of(puzzle.setting.rule(label)), Piece::goals_of(own)) else {
            continue;
        };
        let mut left = goals.clone();
        for piece in own {
            ticker.spend(goals.len() * (1 + piece.start.heap_bytes()))?;
            let Some((distance, _)) = nearest(puzzle, formula, &piece.start, goals.iter().copied()) else {
                *known = Known::new("lone", None, Lone::Formula { rule: formula.name(), reachable: false });
                return Ok(());
            };
            sum = sum + distance;
            if let Some((_, goal)) = nearest(puzzle, formula, &piece.start, left.iter().copied()) {
                left.retain(|other| *other != goal);
                trips.push((piece, formula, goal));
            }
        }
    }
    if puzzle.setting.count == Count::Moves {
        known.offer_bound("lone", sum, Lone::FormulaSum);
    }
    // A piece's way there and its way back, undone, take different sides of the rectangle between its ends.
    for (backwards, reversed) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut route = Route::default();
        for index in 0..trips.len() {
            let (piece, formula, goal) = trips[if reversed { trips.len() - 1 - index } else { index }];
            let mut own = Route::default();
            let (from, to) = if backwards { (goal, &piece.start) } else { (&piece.start, goal) };
            formula.plan(&puzzle.space, piece.label, from, to, &mut own);
            if backwards { route.undo(own) } else { route.legs.append(&mut own.legs) }
        }
        match replay_legs(puzzle, &route.legs, budget) {
            Ok(cost) => {
                known.offer_plan("lone", cost, route);
                break;
            }
            Err(Refusal::Stopped(stop)) => return Err(stop),
            Err(Refusal::Illegal(_)) => {}
        }
    }
    Ok(())
}

//! Pieces that have a formula, each taken as if it were alone.
//!
//! Other pieces and turns only ever take moves away from a leaper or a rider, so the distances add up to a
//! bound. On a roomy board the pieces can mostly keep out of each other's way, and then a plan reaches it.

use super::shunt::Trip;
use super::{order, shunt};
use crate::answer::evidence::lone::Lone;
use crate::budget::{Budget, Stop};
use crate::int::Int;
use crate::puzzle::{Named, Open, Piece};
use crate::solve::portfolio::Incumbent;
use crate::solve::single::Formula;

pub(super) fn one_by_one(puzzle: &Open, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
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
            let Some((distance, _)) = formula.nearest(&puzzle.space, start, own.iter().copied()) else {
                incumbent.prove_impossible("lone", Lone::Formula { rule: formula.name(), reachable: false });
                return Ok(());
            };
            sum = sum + distance;
            if let ([goal], Named::Step) = (&goals[..], formula.name()) {
                steppers.push((start, *goal));
            }
            if let Some((_, goal)) = formula.nearest(&puzzle.space, start, untaken.iter().copied()) {
                left.retain(|other| *other != goal);
                trips.push(Trip { piece, formula, goal });
            }
        }
    }
    if puzzle.setting.count.is_per_move() {
        let sidesteps = order::sidesteps(&steppers);
        incumbent.offer_bound("lone", sum + Int::from(2 * sidesteps), Lone::FormulaSum { sidesteps });
    }
    shunt::plan(puzzle, trips, budget, incumbent)
}

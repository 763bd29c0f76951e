//! Tests the evidence of `search`, which is only a claim, by proving it again with simpler means.
//!
//! First comes a sum of distances. Then a search for a cheaper plan, which need not find the optimum and so
//! tries one threshold only. Searches for lower thresholds forecast its size, so a hopeless one is never begun.

mod cheapest;
mod descent;
mod ending;
mod layers;
mod moves;
mod packing;
mod relaxed;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::{Feature, Finite};

use super::finding::{Doubt, Proof};
use super::{boxes, jumps, scope};
pub(super) use ending::Ending;
use layers::Layers;
use relaxed::Relaxed;

/// The positions that are spent on a first look, and on a forecast.
const FIRST_LOOK: u64 = 100_000;

pub(super) fn confirm(puzzle: &Finite, evidence: &Searched, threads: usize, budget: &Budget) -> Result<Proof, Doubt> {
    let (bound, proof) = match *evidence {
        Searched::Search { bound } => (bound, Proof::Bound(bound.into())),
        Searched::Exhausted { .. } => (u64::MAX, Proof::Impossible),
    };
    let features = puzzle.features();
    // The packed searches know no spacing. It only takes moves away, so they can confirm without it, and not refute.
    if puzzle.setting.spacing.is_some()
        && let Ending::Cleared(_) = by_moves(&puzzle.without_spacing(), evidence, bound, threads, budget)?
    {
        return Ok(proof);
    }
    let goes_by_lanes = puzzle.board.network().is_some() && !features.are_within(scope::RELAXED);
    let ending =
        if let Some(level) = boxes::Level::of(puzzle).filter(|_| bound == u64::MAX || !features.has(Feature::Runs)) {
            boxes::search(&level, features.has(Feature::PushCount) || bound == u64::MAX, bound, budget)?
        } else if (goes_by_lanes || features.has(Feature::Stops)) && features.are_within(scope::CHEAPEST) {
            cheapest::search(puzzle, bound, budget)?
        } else if let Some(ending) = jumps::search(puzzle, bound, budget)? {
            ending
        } else {
            by_moves(puzzle, evidence, bound, threads, budget)?
        };
    match ending {
        Ending::Cleared(_) => Ok(proof),
        Ending::Found(cost) => {
            Err(Doubt::False(format!("a search finds a plan of {}", puzzle.setting.count.amount(cost))))
        }
        Ending::TooLarge => Err(Doubt::Unchecked("only a search confirms a search".to_owned())),
    }
}

fn by_moves(puzzle: &Finite, evidence: &Searched, bound: u64, threads: usize, budget: &Budget) -> Result<Ending, Stop> {
    let Some(mut forward) = Relaxed::new(puzzle, budget)? else { return Ok(Ending::TooLarge) };
    if forward.at_start() >= bound {
        return Ok(Ending::Cleared(0));
    }
    let layers = Layers::new(&forward, threads, budget)?;
    let reversed = layers.as_ref().and_then(|_| layers::reversed(puzzle));
    let mut backward = reversed.as_ref().map(|puzzle| Relaxed::new(puzzle, budget)).transpose()?.flatten();
    let fits = layers.as_ref().is_some_and(|layers| match *evidence {
        Searched::Exhausted { positions } => positions <= layers::MOST,
        // Few arrangements of blocks are positions, and their layers stop growing when no forecast would say so.
        Searched::Search { .. } => {
            layers.arrangements() <= 4.0 * layers::MOST as f64 || puzzle.features().has(Feature::Blocks)
        }
    });
    match layers.as_ref().map(|layers| layers.search(&forward, backward.as_ref(), bound, FIRST_LOOK, budget)) {
        None if !descent::applies(puzzle) => return Ok(Ending::TooLarge),
        None | Some(Ok(Ending::TooLarge)) => forward.join_pieces(budget)?,
        Some(ending) => return ending,
    }
    if !fits && descent::applies(puzzle) {
        let attempt = |bound, most| descent::search(&forward, bound, most, threads, budget);
        match unless_hopeless(attempt, forward.at_start()..bound, descent::MOST, 2.0)? {
            Ending::TooLarge => {}
            ending => return Ok(ending),
        }
    }
    let Some(layers) = layers else { return Ok(Ending::TooLarge) };
    if let Some(backward) = &mut backward {
        backward.join_pieces(budget)?;
    }
    let attempt = |bound, most| layers.search(&forward, backward.as_ref(), bound, most, budget);
    // Layers grow ever more slowly, so their forecast errs on the high side.
    if fits {
        attempt(bound, layers::MOST)
    } else {
        unless_hopeless(attempt, forward.at_start()..bound, layers::MOST, 4.0)
    }
}

/// Rules out these costs with up to `most` positions, unless that is forecast to need more than `margin` times as many.
///
/// `attempt` takes a bound, and the most positions to look at.
fn unless_hopeless(
    attempt: impl Fn(u64, u64) -> Result<Ending, Stop>,
    Range { start, end: bound }: Range<u64>,
    most: u64,
    margin: f64,
) -> Result<Ending, Stop> {
    let mut before = 1;
    let mut spent = 0;
    // By twos, since on many boards all plans have one parity.
    for steps_left in (1..=bound.saturating_sub(start.saturating_add(1)) / 2).rev() {
        let size = match attempt(bound - 2 * steps_left, most / 10)? {
            Ending::Cleared(size) => size.max(1),
            ending => return Ok(ending),
        };
        spent += size;
        if spent > FIRST_LOOK.max(most / 1000) {
            let growth = size as f64 / before as f64;
            let forecast = size as f64 * growth.powf(steps_left as f64);
            if forecast > margin * most as f64 {
                return Ok(Ending::TooLarge);
            }
            break;
        }
        before = size;
    }
    attempt(bound, most)
}

//! Tests the evidence of `search`, which is only a claim, by proving it again with simpler means.
//!
//! First comes a sum of distances. Then a search for a cheaper plan, which need not find the optimum and so
//! tries one threshold only. Searches for lower thresholds forecast its size, so a hopeless one is never begun.

mod cheapest;
mod descent;
mod ending;
mod layers;
mod relaxed;
#[cfg(test)]
mod tests;

use ending::Ending;
use relaxed::Relaxed;

use super::finding::{Doubt, Proof};
use super::numbered::arrangements;
use super::scope;
use crate::answer::evidence::search::Searched;
use crate::budget::{Budget, Stop};
use crate::puzzle::Finite;

/// The positions that are spent on a first look, and on a forecast.
const GLANCE: u64 = 100_000;

/// Takes the bound, and the most positions to look at.
type Attempt = fn(&Relaxed<'_>, u64, u64, &Budget) -> Result<Ending, Stop>;

pub(super) fn confirm(puzzle: &Finite, evidence: &Searched, _threads: usize, budget: &Budget) -> Result<Proof, Doubt> {
    let (bound, proof) = match *evidence {
        Searched::Search { bound } => (bound, Proof::Bound(bound.into())),
        Searched::Exhausted { .. } => (u64::MAX, Proof::Impossible),
    };
    let ending = match puzzle.setting.count.adds_lengths() {
        true if puzzle.features().are_within(scope::CHEAPEST) => cheapest::search(puzzle, bound, budget)?,
        _ => by_moves(puzzle, evidence, bound, budget)?,
    };
    match ending {
        Ending::Cleared(_) => Ok(proof),
        Ending::Found(cost) => {
            Err(Doubt::False(format!("a search finds a plan of {}", puzzle.setting.count.amount(cost))))
        }
        Ending::TooLarge => Err(Doubt::Unchecked("only a search confirms a search".to_owned())),
    }
}

fn by_moves(puzzle: &Finite, evidence: &Searched, bound: u64, budget: &Budget) -> Result<Ending, Stop> {
    let Some(mut relaxed) = Relaxed::new(puzzle, budget)? else { return Ok(Ending::TooLarge) };
    let mut ending = match relaxed.at_start() {
        sum if sum >= bound => Ending::Cleared(0),
        _ if !layers::applies(puzzle) && !descent::applies(puzzle) => Ending::TooLarge,
        _ => layers::search(&relaxed, bound, GLANCE, budget)?,
    };
    if ending == Ending::TooLarge && (layers::applies(puzzle) || descent::applies(puzzle)) {
        relaxed.join_pieces(budget)?;
        let fits = match *evidence {
            Searched::Exhausted { positions } => positions <= layers::MOST,
            Searched::Search { .. } => arrangements(puzzle) <= 4.0 * layers::MOST as f64,
        };
        if !fits && descent::applies(puzzle) {
            ending = unless_hopeless(descent::search, &relaxed, bound, (descent::MOST, 2.0), budget)?;
        }
        // Layers grow ever more slowly, so their forecast errs on the high side.
        ending = match ending {
            Ending::TooLarge if fits => layers::search(&relaxed, bound, layers::MOST, budget)?,
            Ending::TooLarge => unless_hopeless(layers::search, &relaxed, bound, (layers::MOST, 20.0), budget)?,
            ending => ending,
        };
    }
    Ok(ending)
}

/// Makes the attempt with up to `most` positions, unless it is forecast to need more than `margin` times that.
fn unless_hopeless(
    attempt: Attempt,
    relaxed: &Relaxed<'_>,
    bound: u64,
    (most, margin): (u64, f64),
    budget: &Budget,
) -> Result<Ending, Stop> {
    let (mut before, mut spent) = (1, 0);
    // By twos, since on many boards all plans have one parity.
    for steps_left in (1..=bound.saturating_sub(relaxed.at_start().saturating_add(1)) / 2).rev() {
        let size = match attempt(relaxed, bound - 2 * steps_left, most / 10, budget)? {
            Ending::Cleared(size) => size.max(1),
            ending => return Ok(ending),
        };
        spent += size;
        if spent > GLANCE.max(most / 1000) {
            if size as f64 * (size as f64 / before as f64).powf(steps_left as f64) > margin * most as f64 {
                return Ok(Ending::TooLarge);
            }
            break;
        }
        before = size;
    }
    attempt(relaxed, bound, most, budget)
}

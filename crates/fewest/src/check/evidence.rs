//! Hands a reason's evidence to the code that tests its kind.

use super::finding::{Doubt, Proof, require};
use super::numbered::finite;
use super::{fetch, fleet, lone, mirror, order, pair, search, verdict};
use crate::answer::evidence::Evidence;
use crate::answer::evidence::basic::Basic;
use crate::answer::evidence::lone::Lone;
use crate::answer::evidence::search::Searched;
use crate::budget::Budget;
use crate::int::Int;
use crate::plain::Position;
use crate::puzzle::{Layout, Puzzle};

pub(super) fn confirm(puzzle: &Puzzle, evidence: &Evidence, budget: &Budget) -> Result<Proof, Doubt> {
    let finite = || finite(puzzle).ok_or_else(|| Doubt::False("its evidence is about a finite board".to_owned()));
    match (evidence, &puzzle.0) {
        (Evidence::Basic(Basic::Misplaced { pieces }), _) => {
            let found = misplaced(puzzle);
            require(found >= *pieces, || format!("only {found} pieces are out of place, not {pieces}"))?;
            Ok(Proof::Bound(found.into()))
        }
        (Evidence::Basic(Basic::Unread | Basic::Fault { .. }), _) => Ok(Proof::Bound(Int::ZERO)),
        (Evidence::Basic(Basic::Malformed { detail }), _) => {
            Err(Doubt::False(format!("its evidence is incomplete: {detail}")))
        }
        (Evidence::Basic(Basic::Unstated { .. }), _) => {
            Err(Doubt::Unchecked("the answer brings no evidence".to_owned()))
        }
        (Evidence::Lone(evidence @ (Lone::Flood { .. } | Lone::Enclosed { .. })), _)
        | (Evidence::Lone(evidence), Layout::Finite(_)) => lone::confirm_finite(&*finite()?, evidence, budget),
        (Evidence::Lone(evidence), Layout::Open(open)) => lone::confirm_open(open, evidence, budget),
        (Evidence::Mirror(evidence), Layout::Open(open)) => mirror::confirm(open, Some(evidence), budget),
        (Evidence::Mirror(_), _) => {
            Err(Doubt::False("its evidence is about three `mirror` pieces on the line".to_owned()))
        }
        (Evidence::Pair(evidence), _) => pair::confirm(&*finite()?, evidence, budget),
        (Evidence::Verdict(evidence), _) => verdict::confirm(&*finite()?, evidence, budget),
        (Evidence::Fetch(evidence), _) => fetch::confirm(&*finite()?, evidence, budget),
        (Evidence::Fleet(evidence), _) => fleet::confirm(&*finite()?, evidence, budget),
        (Evidence::Search(evidence), _) => match finite() {
            Ok(finite) => search::confirm(&finite, evidence, budget),
            Err(_) => Err(Doubt::Unchecked("only a search confirms a search".to_owned())),
        },
    }
}

/// What the checker can prove at little cost with no evidence at all, such as of an answer in text.
///
/// `bound` is what the answer claims, if it is not an impossibility.
pub(super) fn derive(puzzle: &Puzzle, bound: Option<&Int>, budget: &Budget) -> Option<Proof> {
    let suffices = |proof: &Proof| {
        matches!((proof, bound), (Proof::Impossible, _))
            || matches!((proof, bound), (Proof::Bound(proved), Some(bound)) if proved >= bound)
    };
    let on_open = || match &puzzle.0 {
        Layout::Open(open) if mirror::applies(open) => mirror::confirm(open, None, budget).ok(),
        Layout::Open(open) => order::derive(open, budget).or_else(|| lone::sum_of_distances(open, budget).ok()),
        Layout::Finite(_) => None,
    };
    let on_finite = || match finite(puzzle)? {
        finite if finite.pieces.len() == 1 => lone::derive_finite(&finite, budget).ok(),
        finite => search::confirm(&finite, &Searched::Search { bound: bound?.to_u64()? }, budget).ok(),
    };
    let at_a_glance = Some(Proof::Bound(misplaced(puzzle).into()));
    at_a_glance.filter(suffices).or_else(|| on_open().filter(suffices)).or_else(|| on_finite().filter(suffices))
}

fn misplaced(puzzle: &Puzzle) -> u64 {
    (match &puzzle.0 {
        Layout::Finite(finite) => Position::start(&**finite).misplaced(&**finite),
        Layout::Open(open) => Position::start(open).misplaced(open),
    }) as u64
}

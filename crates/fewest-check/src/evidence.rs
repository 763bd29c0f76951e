//! Hands a reason's evidence to the code that tests its kind.

use fewest_base::budget::Budget;
use fewest_base::int::Int;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::basic::Basic;
use fewest_model::answer::evidence::counting::Counting;
use fewest_model::answer::evidence::goals::Goals;
use fewest_model::answer::evidence::lone::Lone;
use fewest_model::answer::evidence::search::Searched;
use fewest_model::plain::Position;
use fewest_model::puzzle::{Feature, Layout, Puzzle};

use super::finding::{Doubt, Proof, require};
use super::numbered::finite;
use super::{boxes, counting, fetch, fleet, jumps, lone, mirror, order, pair, scope, search, verdict};

/// What a reason's evidence proves of a puzzle.
///
/// A kind's test gets the puzzle only if that lies within the kind's scope.
pub fn confirm(puzzle: &Puzzle, evidence: &Evidence, threads: usize, budget: &Budget) -> Result<Proof, Doubt> {
    let admit = |features| scope::of(evidence).map_or(Ok(()), |scope| scope::require(features, scope));
    let finite = || {
        let finite = finite(puzzle).ok_or_else(|| Doubt::False("its evidence is about a finite board".to_owned()))?;
        // A clearance and zones only take moves away, so what is proved without them holds with them.
        let ignores_spacing = scope::of(evidence).is_some_and(|scope| !scope.has(Feature::Clearance));
        let drops_spacing = finite.setting.spacing.is_some() && ignores_spacing;
        let finite = if drops_spacing { finite.without_spacing().into() } else { finite };
        admit(finite.features()).map(|()| finite)
    };
    let open = || match &puzzle.0 {
        Layout::Open(open) => admit(open.features()).map(|()| open),
        Layout::Finite(_) => Err(Doubt::Unchecked("its evidence is about a board without walls".to_owned())),
    };
    match evidence {
        Evidence::Basic(Basic::Misplaced { pieces }) => {
            admit(puzzle.features())?;
            let found = misplaced(puzzle);
            require(found >= *pieces, || format!("only {found} pieces are out of place, not {pieces}"))?;
            Ok(Proof::Bound(bound_by_misplaced(puzzle).into()))
        }
        Evidence::Counting(Counting::Cycles { pieces, cycles }) => {
            admit(puzzle.features())?;
            match &puzzle.0 {
                Layout::Finite(finite) => counting::cycles(&**finite, *pieces, *cycles),
                Layout::Open(open) => counting::cycles(open, *pieces, *cycles),
            }
        }
        Evidence::Counting(Counting::Frozen { piece }) => {
            admit(puzzle.features())?;
            match &puzzle.0 {
                Layout::Finite(finite) => counting::frozen(&**finite, piece),
                Layout::Open(open) => counting::frozen(open, piece),
            }
        }
        Evidence::Counting(Counting::Turns { bound }) => counting::turns(&*finite()?, *bound, budget),
        Evidence::Counting(Counting::Passes { ahead, cells, passes }) => {
            counting::passes(&*finite()?, ahead, *cells, *passes)
        }
        Evidence::Basic(Basic::FreeMoves | Basic::Unread | Basic::Fault { .. }) => Ok(Proof::Bound(Int::ZERO)),
        Evidence::Basic(Basic::Malformed { detail }) => {
            Err(Doubt::False(format!("its evidence cannot be read: {detail}")))
        }
        Evidence::Basic(Basic::Unstated { .. }) => {
            Err(Doubt::Unchecked("the answer brings no whole evidence".to_owned()))
        }
        Evidence::Lone(evidence @ (Lone::Flood { .. } | Lone::Enclosed { .. })) => {
            lone::confirm_finite(&*finite()?, evidence, budget)
        }
        Evidence::Lone(evidence) => lone::confirm_open(open()?, evidence, budget),
        Evidence::Mirror(evidence) => {
            admit(puzzle.features())?;
            mirror::confirm(open()?, Some(evidence), budget)
        }
        Evidence::Pair(evidence) => pair::confirm(&*finite()?, evidence, budget),
        Evidence::Verdict(evidence) => verdict::confirm(&*finite()?, evidence, budget),
        Evidence::Fetch(evidence) => fetch::confirm(&*finite()?, evidence, budget),
        Evidence::Boxes(evidence) => boxes::confirm(&*finite()?, evidence, budget),
        Evidence::Fleet(evidence) => fleet::confirm(&*finite()?, evidence, budget),
        Evidence::Unreachable(evidence) => fleet::unreachable::confirm(&*finite()?, evidence, budget),
        Evidence::Jam(evidence) => fleet::confirm_jam(&*finite()?, evidence, budget),
        Evidence::Jumps(evidence) => jumps::confirm(&*finite()?, evidence, budget),
        Evidence::Goals(Goals::EachGoal { goals, .. }) => {
            admit(puzzle.features())?;
            each_goal(puzzle, goals, threads, budget)
        }
        Evidence::Search(evidence) => match finite() {
            Ok(finite) => search::confirm(&finite, evidence, threads, budget),
            Err(_) => Err(Doubt::Unchecked("only a search confirms a search".to_owned())),
        },
    }
}

/// No rule looks at the goal, so a plan for a list is one for some goal of it.
fn each_goal(puzzle: &Puzzle, reasons: &[serde_json::Value], threads: usize, budget: &Budget) -> Result<Proof, Doubt> {
    let puzzle = &puzzle.as_list().unwrap_or_else(|| puzzle.clone());
    let is_whole = !reasons.is_empty() && reasons.len() == puzzle.choices();
    require(is_whole, || "its evidence does not have one reason for each goal of a list".to_owned())?;
    let mut least = None;
    for (goal, reason) in reasons.iter().enumerate() {
        budget.check()?;
        let about = |why: String| format!("for goal {}, {why}", goal + 1);
        let Ok(Some(evidence)) = Evidence::from_json(reason) else {
            return Err(Doubt::Unchecked(about("the answer brings no whole evidence".to_owned())));
        };
        match confirm(&puzzle.with_goal(goal), &evidence, threads, budget) {
            Ok(Proof::Impossible) => {}
            Ok(Proof::Bound(bound)) => least = least.into_iter().chain([bound]).min(),
            Err(Doubt::False(why)) => return Err(Doubt::False(about(why))),
            Err(Doubt::Unchecked(why)) => return Err(Doubt::Unchecked(about(why))),
        }
    }
    Ok(least.map_or(Proof::Impossible, Proof::Bound))
}

/// Whether the checker's own derivation of this evidence's bound also shows that a plan reaches it.
pub(super) fn is_exact(puzzle: &Puzzle, evidence: &Evidence) -> bool {
    let setting = puzzle.setting();
    let is_alone = setting.labels.len() == 1 && setting.labels[0].pieces.len() == 1;
    match evidence {
        Evidence::Lone(Lone::Formula { rule, .. }) => is_alone && rule.has_formula(),
        Evidence::Lone(Lone::Flood { .. }) => true,
        Evidence::Mirror(_) => setting.alternate.is_empty() && !setting.no_attack,
        _ => false,
    }
}

/// What the checker can prove at little cost with no evidence at all, such as of an answer in text.
///
/// `bound` is what the answer claims, if it is not an impossibility.
pub(super) fn derive(puzzle: &Puzzle, bound: Option<&Int>, threads: usize, budget: &Budget) -> Option<Proof> {
    let suffices = |proof: &Proof| match proof {
        Proof::Impossible => true,
        Proof::Bound(proved) => bound.is_some_and(|bound| proved >= bound),
    };
    let on_open = || match &puzzle.0 {
        Layout::Open(open) if mirror::applies(open) => mirror::confirm(open, None, budget).ok(),
        Layout::Open(open) if open.features().are_within(scope::ARITHMETIC) => {
            order::derive(open, budget).or_else(|| lone::sum_of_distances(open, budget).ok())
        }
        _ => None,
    };
    let on_finite = || match finite(puzzle)? {
        finite if finite.pieces.len() == 1 && finite.features().are_within(scope::FLOOD) => {
            lone::derive_finite(&finite, budget).ok()
        }
        finite => {
            let claim = match bound {
                Some(bound) => Searched::Search { bound: bound.to_u64()? },
                None => Searched::Exhausted { positions: u64::MAX },
            };
            search::confirm(&finite, &claim, threads, budget).ok()
        }
    };
    let by_misplaced = Some(Proof::Bound(bound_by_misplaced(puzzle).into()));
    by_misplaced.filter(suffices).or_else(|| on_open().filter(suffices)).or_else(|| on_finite().filter(suffices))
}

fn bound_by_misplaced(puzzle: &Puzzle) -> u64 {
    match puzzle.features() {
        features if features.are_within(scope::MISPLACED) => misplaced(puzzle),
        features if features.are_within(scope::ANY_MISPLACED) => misplaced(puzzle).min(1),
        _ => 0,
    }
}

fn misplaced(puzzle: &Puzzle) -> u64 {
    let misplaced = match &puzzle.0 {
        Layout::Finite(finite) => Position::start(&**finite).misplaced(&**finite),
        Layout::Open(open) => Position::start(open).misplaced(open),
    };
    misplaced as u64
}

//! The distance between two positions of three checkers, by climbing from both until they meet.
//!
//! Going towards the root, the smaller gap never grows. So the position whose smaller gap is the larger one
//! has no ancestor of the other before its run of jumps ends, and can make the whole run.

use fewest_base::budget::Budget;
use fewest_base::int::Int;
use fewest_model::answer::evidence::lone::Mirror;
use fewest_model::puzzle::{Named, Open, Space};

use super::finding::{Doubt, Proof, require};
use super::scope;

/// Cells from left to right, each with its label.
#[derive(Clone, PartialEq)]
struct Checkers([(Int, u32); 3]);

impl Checkers {
    fn cells(&self) -> [Int; 3] {
        self.0.each_ref().map(|piece| piece.0.clone())
    }

    /// The outer piece that can jump inwards, the step that its pair takes with each jump, and the wider gap.
    fn inward(&self) -> (usize, Int, Int) {
        let (left, right) = (&self.0[1].0 - &self.0[0].0, &self.0[2].0 - &self.0[1].0);
        if left <= right { (0, left, right) } else { (2, -right, left) }
    }

    /// Jumps inwards `times` times, or else as often as the pair can, and returns the number of jumps.
    fn jump(&mut self, times: Option<Int>) -> Int {
        let (outer, step, wide) = self.inward();
        let times = times.unwrap_or_else(|| (wide - 1).div_floor(&step.abs()));
        let shift = step * &times;
        for index in [outer, 1] {
            self.0[index].0 = &self.0[index].0 + &shift;
        }
        if times.is_odd() {
            (self.0[outer].1, self.0[1].1) = (self.0[1].1, self.0[outer].1);
        }
        times
    }
}

fn checkers(puzzle: &Open) -> Option<[Checkers; 2]> {
    let on_row =
        puzzle.space == Space::Line || matches!(&puzzle.space, Space::Rectangle { height, .. } if *height == 1);
    let all_mirror = puzzle.setting.rules.iter().all(|rule| rule.name() == Some(Named::Mirror));
    let sorted = |mut pieces: Vec<(Int, u32)>| {
        pieces.sort();
        pieces.try_into().ok().filter(|_| on_row && all_mirror).map(Checkers)
    };
    let goals =
        puzzle.pieces.iter().map(|piece| Some((piece.goal.fixed()?.x.clone(), piece.label))).collect::<Option<_>>()?;
    Some([sorted(puzzle.pieces.iter().map(|piece| (piece.start.x.clone(), piece.label)).collect())?, sorted(goals)?])
}

pub(super) fn applies(puzzle: &Open) -> bool {
    puzzle.features().are_within(scope::CHECKERS) && checkers(puzzle).is_some()
}

/// Without `evidence`, derives what there is to prove.
pub(super) fn confirm(puzzle: &Open, evidence: Option<&Mirror>, budget: &Budget) -> Result<Proof, Doubt> {
    let both = checkers(puzzle).filter(|_| applies(puzzle));
    let [mut one, mut other] =
        both.ok_or_else(|| Doubt::False("the puzzle is not the moves of three `mirror` pieces on a line".to_owned()))?;
    let (mut distance, mut ticker) = (Int::ZERO, budget.ticker());
    while one.cells() != other.cells() {
        ticker.spend(1 + one.0[0].0.heap_bytes())?;
        let ((outer, step, wide), (_, other_step, other_wide)) = (one.inward(), other.inward());
        let same_run = step == other_step && one.0[2 - outer].0 == other.0[2 - outer].0;
        let jumps = match (&wide - &other_wide).div_exact(&step.abs()).filter(|_| same_run) {
            Some(apart) if apart > 0 => one.jump(Some(apart)),
            Some(apart) => other.jump(Some(-apart)),
            None => {
                let (first, second) =
                    if step.abs() >= other_step.abs() { (&mut one, &mut other) } else { (&mut other, &mut one) };
                Some(first.jump(None)).filter(|jumps| *jumps > 0).unwrap_or_else(|| second.jump(None))
            }
        };
        if jumps == 0 {
            let holds = evidence.is_none_or(|evidence| {
                *evidence == Mirror::Roots { start: one.cells().into(), goal: other.cells().into() }
            });
            require(holds, || "the start and the goal lead to other roots than the evidence says".to_owned())?;
            return Ok(Proof::Impossible);
        }
        distance = distance + jumps;
    }
    let (kind, proof) =
        if one == other { (Mirror::Path, Proof::Bound(distance)) } else { (Mirror::Labels, Proof::Impossible) };
    require(evidence.is_none_or(|evidence| *evidence == kind), || match proof {
        Proof::Bound(_) => "a path leads from the start to the goal".to_owned(),
        Proof::Impossible => "the path to the goal's cells puts other labels on them".to_owned(),
    })?;
    Ok(proof)
}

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

#[derive(Clone, PartialEq)]
struct Checkers {
    /// From left to right.
    cells: [Int; 3],
    labels: [u32; 3],
}

/// The jumps inwards that a position allows.
struct Inward {
    /// The outer piece that can jump: 0 or 2.
    outer: usize,
    /// How far its pair moves with each jump.
    step: Int,
    wider_gap: Int,
}

impl Checkers {
    fn inward(&self) -> Inward {
        let left = &self.cells[1] - &self.cells[0];
        let right = &self.cells[2] - &self.cells[1];
        if left <= right {
            Inward { outer: 0, step: left, wider_gap: right }
        } else {
            Inward { outer: 2, step: -right, wider_gap: left }
        }
    }

    /// Jumps inwards `times` times, or else as often as the pair can, and returns the number of jumps.
    fn jump(&mut self, times: Option<Int>) -> Int {
        let Inward { outer, step, wider_gap } = self.inward();
        let times = times.unwrap_or_else(|| (wider_gap - 1).div_floor(&step.abs()));
        let shift = step * &times;
        for index in [outer, 1] {
            self.cells[index] = &self.cells[index] + &shift;
        }
        if times.is_odd() {
            self.labels.swap(outer, 1);
        }
        times
    }
}

/// Takes one of two positions a run of jumps nearer to the other, and returns their number. It is 0 if both are roots.
fn climb(one: &mut Checkers, other: &mut Checkers) -> Int {
    let ours = one.inward();
    let theirs = other.inward();
    let resting = 2 - ours.outer;
    let is_same_run = ours.step == theirs.step && one.cells[resting] == other.cells[resting];
    if is_same_run && let Some(apart) = (&ours.wider_gap - &theirs.wider_gap).div_exact(&ours.step.abs()) {
        return if apart > 0 { one.jump(Some(apart)) } else { other.jump(Some(-apart)) };
    }
    let (first, second) = if ours.step.abs() >= theirs.step.abs() { (one, other) } else { (other, one) };
    let jumps = first.jump(None);
    if jumps > 0 { jumps } else { second.jump(None) }
}

fn checkers(puzzle: &Open) -> Option<[Checkers; 2]> {
    let on_row =
        puzzle.space == Space::Line || matches!(&puzzle.space, Space::Rectangle { height, .. } if *height == 1);
    let all_mirror = puzzle.setting.rules.iter().all(|rule| rule.name() == Some(Named::Mirror));
    if !on_row || !all_mirror {
        return None;
    }
    let sorted = |mut pieces: Vec<(Int, u32)>| {
        pieces.sort();
        let (cells, labels): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        Some(Checkers { cells: cells.try_into().ok()?, labels: labels.try_into().ok()? })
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
    let mut distance = Int::ZERO;
    let mut ticker = budget.ticker();
    while one.cells != other.cells {
        ticker.spend(1 + one.cells[0].heap_bytes())?;
        let jumps = climb(&mut one, &mut other);
        if jumps == 0 {
            let roots = Mirror::Roots { start: one.cells.into(), goal: other.cells.into() };
            let holds = evidence.is_none_or(|evidence| *evidence == roots);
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

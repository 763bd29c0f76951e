//! The best that is known so far about a puzzle on a finite board. Each stage improves it.

use crate::answer::evidence::Evidence;
use crate::answer::evidence::basic::Basic;
use crate::budget::Progress;
use crate::puzzle::{Count, Finite, Step, misplaced};

pub(crate) struct Best {
    count: Count,
    pub(crate) cost: Option<u64>,
    pub(crate) plan: Option<Vec<Step>>,
    pub(crate) bound: u64,
    pub(crate) impossible: bool,
    pub(crate) evidence: Evidence,
    /// Set once a plan is known to exist, so that an answer without one can say so.
    pub(crate) plan_exists: bool,
    /// The method that last improved anything.
    pub(crate) method: &'static str,
}

impl Best {
    /// What is known at a glance: each piece that is out of place must move.
    pub(crate) fn new(puzzle: &Finite) -> Best {
        let bound = misplaced(&puzzle.setting, &puzzle.pieces, |piece| &puzzle.pieces[piece].start) as u64;
        Best {
            count: puzzle.setting.count,
            cost: (bound == 0).then_some(0),
            plan: (bound == 0).then(Vec::new),
            bound,
            impossible: false,
            evidence: Basic::Misplaced { pieces: bound }.into(),
            plan_exists: false,
            method: "none",
        }
    }

    /// Keeps the plan, which is on the board's cells, if it is the cheapest so far.
    pub(crate) fn offer_plan(&mut self, method: &'static str, steps: Vec<Step>) {
        let cost = cost_of(self.count, &steps);
        if self.cost.is_none_or(|known| cost < known || (cost == known && self.plan.is_none())) {
            (self.cost, self.plan, self.method) = (Some(cost), Some(steps), method);
        }
    }

    /// Notes that a plan of this cost exists, when no plan was asked for.
    pub(crate) fn offer_cost(&mut self, method: &'static str, cost: u64) {
        if self.cost.is_none_or(|known| cost < known) {
            (self.cost, self.plan, self.method) = (Some(cost), None, method);
        }
    }

    /// Keeps the bound, which is in the puzzle's own count, if it is the highest so far.
    pub(crate) fn offer_bound(&mut self, method: &'static str, bound: u64, evidence: impl Into<Evidence>) {
        if bound > self.bound && !self.impossible {
            (self.bound, self.evidence, self.method) = (bound, evidence.into(), method);
        }
    }

    pub(crate) fn prove_impossible(&mut self, method: &'static str, evidence: impl Into<Evidence>) {
        (self.impossible, self.evidence, self.method) = (true, evidence.into(), method);
    }

    /// A plan that there is no time left to replay and to write is not claimed.
    pub(crate) fn withdraw_plan(&mut self) {
        (self.cost, self.plan, self.plan_exists) = (None, None, true);
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.impossible || self.cost.is_some_and(|cost| cost <= self.bound)
    }

    pub(crate) fn progress(&self) -> Progress {
        Progress { cost: self.cost, lower_bound: self.bound, positions: None }
    }
}

/// A legal plan's cost. A move continues a run exactly when it starts where the last one ended.
pub(crate) fn cost_of(count: Count, steps: &[Step]) -> u64 {
    match count {
        Count::Moves => steps.len() as u64,
        Count::Runs => steps.chunk_by(|last, next| last.to == next.from).count() as u64,
    }
}

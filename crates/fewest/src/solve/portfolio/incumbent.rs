//! The incumbent: the cheapest plan and the highest bound so far. Every method improves this one value.

use crate::answer::evidence::Evidence;
use crate::answer::evidence::basic::Basic;
use crate::budget::Progress;
use crate::int::Int;
use crate::plain::{self, World};
use crate::puzzle::{Count, Finite, OpenPlan, Step};
use crate::solve::options::Gap;

/// A plan in the form that its method built.
#[derive(Clone)]
pub(crate) enum Draft {
    /// On the cells of a finite board, or of a rectangle that was laid out.
    Steps(Vec<Step>),
    Open(OpenPlan),
}

pub(crate) struct Incumbent {
    count: Count,
    pub(crate) gap: Gap,
    pub(crate) cost: Option<Int>,
    pub(crate) plan: Option<Draft>,
    pub(crate) bound: Int,
    pub(crate) impossible: bool,
    pub(crate) evidence: Evidence,
    /// Set once a plan is known to exist, so that an answer without one can say so.
    pub(crate) plan_exists: bool,
    /// Set once it is plain that no method's plan fits into memory.
    pub(crate) lacks_room: bool,
    /// The method that last improved anything.
    pub(crate) method: &'static str,
}

impl Incumbent {
    /// What is known at a glance: each piece that is out of place must move.
    pub(crate) fn new(world: &impl World) -> Incumbent {
        let (setting, pieces) = (world.setting(), world.misplaced(|piece| &world.pieces()[piece].start) as u64);
        let mut incumbent = Incumbent::with_bound("none", setting.count, pieces.into(), Basic::Misplaced { pieces });
        if pieces == 0 {
            (incumbent.cost, incumbent.plan) = (Some(Int::ZERO), Some(Draft::Steps(Vec::new())));
        }
        incumbent
    }

    #[inline]
    pub(crate) fn with_bound(method: &'static str, count: Count, bound: Int, evidence: impl Into<Evidence>) -> Self {
        let (evidence, plan_exists, lacks_room) = (evidence.into(), false, false);
        Incumbent {
            count,
            gap: Gap::default(),
            cost: None,
            plan: None,
            bound,
            impossible: false,
            evidence,
            plan_exists,
            lacks_room,
            method,
        }
    }

    /// Any cost on a finite board fits. A greater one is given as `u64::MAX`.
    pub(crate) fn cost(&self) -> Option<u64> {
        self.cost.as_ref().map(|cost| cost.to_u64().unwrap_or(u64::MAX))
    }

    pub(crate) fn bound(&self) -> u64 {
        self.bound.to_u64().unwrap_or(u64::MAX)
    }

    /// The plan, if it is on numbered cells.
    pub(crate) fn steps(&self) -> Option<&[Step]> {
        if let Some(Draft::Steps(steps)) = &self.plan { Some(steps) } else { None }
    }

    /// Keeps the plan, which is on the board's cells, if it is the cheapest so far.
    pub(crate) fn offer_plan(&mut self, method: &'static str, puzzle: &Finite, steps: Vec<Step>) {
        self.offer(method, plain::cost_of(puzzle, &steps).into(), Some(Draft::Steps(steps)));
    }

    /// Keeps the cost if it is the least so far. A method that is asked for no plan need not build one.
    #[inline]
    pub(crate) fn offer(&mut self, method: &'static str, cost: Int, plan: Option<Draft>) {
        if self.cost.as_ref().is_none_or(|known| cost < *known || (cost == *known && self.plan.is_none())) {
            (self.cost, self.plan, self.method) = (Some(cost), plan, method);
        }
    }

    /// Keeps the bound, which is in the puzzle's own count, if it is the highest so far.
    pub(crate) fn offer_bound(&mut self, method: &'static str, bound: impl Into<Int>, evidence: impl Into<Evidence>) {
        let bound = bound.into();
        if bound > self.bound && !self.impossible {
            (self.bound, self.evidence, self.method) = (bound, evidence.into(), method);
        }
    }

    pub(crate) fn prove_impossible(&mut self, method: &'static str, evidence: impl Into<Evidence>) {
        (self.impossible, self.evidence, self.method) = (true, evidence.into(), method);
    }

    /// A plan that the limits leave no time to replay and to write is not claimed.
    pub(super) fn withdraw_plan(&mut self) {
        (self.cost, self.plan, self.plan_exists) = (None, None, true);
    }

    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        self.impossible || self.cost.as_ref().is_some_and(|cost| *cost <= self.gap.ceiling(&self.bound))
    }

    pub(crate) fn progress(&self) -> Progress {
        Progress { cost: self.cost(), lower_bound: self.bound(), positions: None, decimals: self.count.decimals() }
    }
}

//! What the methods found, on a board of either kind, on its way to an [`Answer`].

use crate::answer::evidence::Evidence;
use crate::answer::evidence::basic::Basic;
use crate::answer::{Answer, Plan, Reason, Status};
use crate::budget::Stop;
use crate::int::Int;
use crate::puzzle::Count;

/// `P` is the plan, in the form that the board's methods build.
pub(crate) struct Known<P> {
    pub(crate) method: &'static str,
    pub(crate) cost: Option<Int>,
    pub(crate) plan: Option<P>,
    /// `None` if no plan exists.
    pub(crate) bound: Option<Int>,
    pub(crate) evidence: Evidence,
    pub(crate) plan_exists: bool,
}

impl<P> Known<P> {
    /// A bound, or with `None` an impossibility, and no plan yet.
    #[inline]
    pub(crate) fn new(method: &'static str, bound: Option<Int>, evidence: impl Into<Evidence>) -> Known<P> {
        Known { method, cost: None, plan: None, bound, evidence: evidence.into(), plan_exists: false }
    }

    /// What is left when a method is caught in a false claim: nothing that it said is trusted.
    pub(crate) fn fault(detail: String) -> Known<P> {
        debug_assert!(false, "{detail}");
        Known::new("none", Some(Int::ZERO), Basic::Fault { detail })
    }

    #[inline]
    pub(crate) fn is_settled(&self) -> bool {
        self.bound.is_none() || self.cost == self.bound
    }

    /// A plan that the limits leave no room to build or to replay is not claimed.
    pub(crate) fn withdraw_plan(&mut self) {
        (self.cost, self.plan, self.plan_exists) = (None, None, true);
    }

    #[inline]
    pub(crate) fn answer(self, count: Count, stopped: Option<Stop>, publish: impl FnOnce(P) -> Option<Plan>) -> Answer {
        let status = match (&self.cost, &self.bound) {
            (None, None) => Status::Impossible,
            (None, Some(_)) => Status::Unknown,
            (Some(cost), Some(bound)) if cost == bound => Status::Optimal,
            (Some(cost), Some(bound)) if cost > bound => Status::Feasible,
            _ => return Known::fault("it contradicts the bound".to_owned()).answer(count, None, publish),
        };
        Answer {
            status,
            count,
            stopped: stopped.filter(|_| !self.is_settled()),
            cost: self.cost,
            lower_bound: self.bound,
            method: self.method.into(),
            plan: self.plan.and_then(publish),
            reason: Reason {
                evidence: self.evidence,
                count,
                plan_exists: self.plan_exists && status == Status::Unknown,
            },
        }
    }
}

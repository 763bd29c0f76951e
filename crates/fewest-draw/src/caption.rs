//! What a picture says of an answer, which is never more than is established.

use fewest_base::decimal;
use fewest_base::int::Int;
use fewest_base::words::brief;
use fewest_check::{Claim, Report, Ruling};
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::basic::Basic;
use fewest_model::answer::{Answer, Status};

use super::scene::Scene;
use super::stage::Stage;
use super::traffic_rules;

#[derive(Clone, Debug, Default)]
pub(super) struct Caption {
    pub(super) status: Option<Status>,
    pub(super) headline: String,
    pub(super) reason: String,
    /// A sentence on the clearance that is kept. Empty where only cells are held.
    pub(super) clearance: String,
    /// The plan's cost, the bound and the gap, under their names, as far as they are established.
    pub(super) facts: Vec<(&'static str, String)>,
}

impl Caption {
    /// `replayed` is the cost of the answer's plan. Without a report, the other claims are believed.
    pub(super) fn new(answer: &Answer, replayed: Option<Int>, report: Option<&Report>) -> Caption {
        let holds = |claim: fn(&Report) -> &Option<Claim>| {
            report.is_none_or(|report| claim(report).as_ref().is_some_and(|claim| claim.ruling == Ruling::Verified))
        };
        // A report has no claim about a cost without a plan if the checker has found such a plan itself.
        let is_cost_doubted = report.is_some_and(|report| report.plan.is_some());
        let cost = replayed.or_else(|| answer.cost.clone().filter(|_| !is_cost_doubted));
        let claimed_bound =
            answer.lower_bound.as_ref().or(answer.cost.as_ref().filter(|_| answer.status == Status::Optimal));
        let bound = claimed_bound.filter(|_| holds(|report| &report.bound));
        let is_impossible = answer.status == Status::Impossible && holds(|report| &report.impossible);
        let status = match &cost {
            Some(cost) if Some(cost) == bound => Status::Optimal,
            Some(_) => Status::Feasible,
            None if is_impossible => Status::Impossible,
            None => Status::Unknown,
        };

        let amount = |number: &Int| answer.count.brief_amount(number);
        let written = |number: &Int| brief(&decimal::written(number, answer.count.decimals()));
        let headline = match (&cost, bound, claimed_bound) {
            (Some(cost), None, None) => format!("Legal plan: {}", amount(cost)),
            (Some(cost), None, Some(claimed)) => {
                format!("Legal plan: {}; the claimed bound of {} is not verified", amount(cost), amount(claimed))
            }
            (None, ..) if answer.cost.is_some() => "Not verified: the answer claims a plan, and lists none".to_owned(),
            (None, ..) if answer.status == Status::Impossible && !is_impossible => {
                "Not verified: the answer claims that no plan exists".to_owned()
            }
            (None, None, _) if !is_impossible => "Unknown: no plan, and no verified bound".to_owned(),
            _ => {
                let (lower_bound, cost) = (bound.cloned(), cost.clone());
                let (reason, method) = (answer.reason.clone(), answer.method.clone());
                Answer { status, cost, lower_bound, plan: None, schedule: None, reason, method, ..*answer }.headline()
            }
        };

        // Bare words may say anything, even beside a true claim, so the checker's own account replaces them.
        let is_hearsay =
            matches!(answer.reason.evidence, Evidence::Basic(Basic::Unstated { .. } | Basic::Malformed { .. }));
        let reason = match report.map(|report| report.impossible.as_ref().or(report.bound.as_ref())) {
            Some(Some(claim)) if is_hearsay || claim.ruling != Ruling::Verified => {
                format!("The checker says: {}.", claim.detail.trim_end_matches('.'))
            }
            Some(None) => String::new(),
            _ => answer.reason.to_string(),
        };
        let mut facts = Vec::new();
        facts.extend(cost.as_ref().map(|cost| ("Plan", written(cost))));
        facts.extend(bound.map(|bound| ("Bound", written(bound))));
        facts.extend(
            cost.as_ref().zip(bound).map(|(cost, bound)| ("Gap", written(&(cost - bound)) + &share(cost, bound))),
        );
        Caption { status: Some(status), headline, reason, clearance: String::new(), facts }
    }

    /// A plan is replayed at the puzzle's own clearance, so that is the one which the picture keeps.
    pub(super) fn with_clearance(mut self, scene: &Scene) -> Caption {
        if let (Some(spacing), Stage::Graph(network)) = (&scene.setting.spacing, &scene.stage) {
            let amount = traffic_rules::clearance(network, spacing);
            let remark = match spacing.clearance {
                0 => ", so only cells and zones are held",
                _ if spacing.is_default => ", the default on a site",
                _ => "",
            };
            self.clearance = format!("Clearance: {amount} between vehicles' centres{remark}.");
        }
        self
    }

    /// The style class of the headline.
    pub(super) fn tone(&self) -> &'static str {
        match self.status {
            Some(Status::Optimal) => "optimal",
            Some(Status::Feasible) => "feasible",
            Some(Status::Impossible) => "impossible",
            Some(Status::Unknown) => "unknown",
            None => "plain",
        }
    }
}

/// The gap as a share of the bound, in brackets, if there is one.
fn share(cost: &Int, bound: &Int) -> String {
    match (cost - bound).to_i64().zip(bound.to_i64()) {
        Some((gap @ 1.., bound @ 1..)) => format!(" ({:.2}%)", 100.0 * gap as f64 / bound as f64),
        _ => String::new(),
    }
}

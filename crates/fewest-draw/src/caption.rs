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
        let established = Established::new(answer, replayed, report);
        Caption {
            status: Some(established.status()),
            headline: established.headline(answer),
            reason: reason(answer, report),
            clearance: String::new(),
            facts: established.facts(answer),
        }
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

/// What remains of an answer's claims when those that were not verified are taken away.
struct Established {
    cost: Option<Int>,
    bound: Option<Int>,
    is_impossible: bool,
}

impl Established {
    fn new(answer: &Answer, replayed: Option<Int>, report: Option<&Report>) -> Established {
        let is_verified = |claim: &Option<Claim>| claim.as_ref().is_some_and(|claim| claim.ruling == Ruling::Verified);
        let bound_holds = report.is_none_or(|report| is_verified(&report.bound));
        let impossibility_holds = report.is_none_or(|report| is_verified(&report.impossible));
        // A report has no claim about a cost without a plan if the checker has found such a plan itself.
        let is_cost_doubted = report.is_some_and(|report| report.plan.is_some());
        let believed_cost = if is_cost_doubted { None } else { answer.cost.clone() };
        Established {
            cost: replayed.or(believed_cost),
            bound: if bound_holds { claimed_bound(answer).cloned() } else { None },
            is_impossible: answer.status == Status::Impossible && impossibility_holds,
        }
    }

    fn status(&self) -> Status {
        match &self.cost {
            Some(_) if self.cost == self.bound => Status::Optimal,
            Some(_) => Status::Feasible,
            None if self.is_impossible => Status::Impossible,
            None => Status::Unknown,
        }
    }

    fn headline(&self, answer: &Answer) -> String {
        let amount = |number: &Int| answer.count.brief_amount(number);
        match (&self.cost, &self.bound) {
            (Some(cost), None) => match claimed_bound(answer) {
                None => format!("Legal plan: {}", amount(cost)),
                Some(claimed) => {
                    format!("Legal plan: {}; the claimed bound of {} is not verified", amount(cost), amount(claimed))
                }
            },
            (None, _) if answer.cost.is_some() => "Not verified: the answer claims a plan, and lists none".to_owned(),
            (None, _) if answer.status == Status::Impossible && !self.is_impossible => {
                "Not verified: the answer claims that no plan exists".to_owned()
            }
            (None, None) if !self.is_impossible => "Unknown: no plan, and no verified bound".to_owned(),
            _ => self.as_answer(answer).headline(),
        }
    }

    /// The answer with these claims in place of its own, and without its moves.
    fn as_answer(&self, answer: &Answer) -> Answer {
        Answer {
            status: self.status(),
            cost: self.cost.clone(),
            lower_bound: self.bound.clone(),
            plan: None,
            schedule: None,
            schedule_error: None,
            reason: answer.reason.clone(),
            method: answer.method.clone(),
            ..*answer
        }
    }

    fn facts(&self, answer: &Answer) -> Vec<(&'static str, String)> {
        let written = |number: &Int| brief(&decimal::written(number, answer.count.decimals()));
        let mut facts = Vec::new();
        if let Some(cost) = &self.cost {
            facts.push(("Plan", written(cost)));
        }
        if let Some(bound) = &self.bound {
            facts.push(("Bound", written(bound)));
        }
        if let (Some(cost), Some(bound)) = (&self.cost, &self.bound) {
            facts.push(("Gap", written(&(cost - bound)) + &share(cost, bound)));
        }
        facts
    }
}

/// An answer that calls itself optimal claims its cost as a bound.
fn claimed_bound(answer: &Answer) -> Option<&Int> {
    match &answer.lower_bound {
        None if answer.status == Status::Optimal => answer.cost.as_ref(),
        stated => stated.as_ref(),
    }
}

/// The answer's reason, if it is believed or verified, and else what the checker says of it.
fn reason(answer: &Answer, report: Option<&Report>) -> String {
    let Some(report) = report else { return answer.reason.to_string() };
    let Some(claim) = report.impossible.as_ref().or(report.bound.as_ref()) else { return String::new() };
    // Bare words may say anything, even beside a true claim, so the checker's own account replaces them.
    let is_bare_words =
        matches!(answer.reason.evidence, Evidence::Basic(Basic::Unstated { .. } | Basic::Malformed { .. }));
    if is_bare_words || claim.ruling != Ruling::Verified {
        return format!("The checker says: {}.", claim.detail.trim_end_matches('.'));
    }
    answer.reason.to_string()
}

/// The gap as a share of the bound, in brackets, if there is one.
fn share(cost: &Int, bound: &Int) -> String {
    match (cost - bound).to_i64().zip(bound.to_i64()) {
        Some((gap @ 1.., bound @ 1..)) => format!(" ({:.2}%)", 100.0 * gap as f64 / bound as f64),
        _ => String::new(),
    }
}

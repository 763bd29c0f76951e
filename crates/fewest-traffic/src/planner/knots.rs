//! The vehicles that no attempt could route to their next stop, and the joint searches for them.
//!
//! A vehicle's team starts as itself. Whoever rests in the way of the team's moves joins it, and the search starts again.

use std::collections::BTreeMap;

use fewest_base::budget::Stop;
use fewest_base::work::Meter;
use rustc_hash::FxHashMap;

use super::distances::Distances;
use super::joint::{Joint, Outcome, Team};
use super::trip::Trip;
use crate::plan::Plan;
use crate::site::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The search is not over.
    Open,
    Impossible,
    GaveUp,
}

#[derive(Clone, Debug)]
pub struct Knot {
    pub team: Team,
    pub finding: Finding,
}

#[derive(Default)]
pub struct Knots {
    by_vehicle: BTreeMap<u32, Knot>,
    /// The one search that is under way.
    joint: Option<Joint>,
}

impl Knots {
    pub fn of(&self, vehicle: u32) -> Option<&Knot> {
        self.by_vehicle.get(&vehicle)
    }

    /// Whether the joint search has ended without a way, and nothing is planned for the team that could open one.
    pub fn is_settled(&self, site: &Site, plan: &Plan, vehicle: u32) -> bool {
        let is_at_rest = |&member: &u32| plan.get(member).route.len() == plan.get(member).held;
        self.of(vehicle).is_some_and(|Knot { team, finding }| {
            *finding != Finding::Open && team.is_current(site, plan) && team.members.iter().all(is_at_rest)
        })
    }

    pub fn add(&mut self, site: &Site, plan: &Plan, vehicle: u32) {
        let knot = || Knot { team: Team::new(site, plan, vec![vehicle]), finding: Finding::Open };
        self.by_vehicle.entry(vehicle).or_insert_with(knot);
    }

    /// New stops can change a vehicle's load on its way, and so what it can do for any team that it is in.
    pub fn reopen_with(&mut self, member: u32) {
        for knot in self.by_vehicle.values_mut().filter(|knot| knot.team.members.contains(&member)) {
            knot.finding = Finding::Open;
        }
        self.joint.take_if(|joint| joint.team.members.contains(&member));
    }

    /// Drops the knots of vehicles that have a route to their next stop, and reopens those whose teams have moved.
    pub fn update(&mut self, site: &Site, plan: &Plan) {
        self.by_vehicle.retain(|&vehicle, knot| {
            let vehicle = plan.get(vehicle);
            vehicle.rest(site).made == vehicle.origin.made && vehicle.origin.made == knot.team.leaders_stops()
        });
        for knot in self.by_vehicle.values_mut().filter(|knot| !knot.team.is_current(site, plan)) {
            *knot = Knot { team: Team::new(site, plan, knot.team.members.clone()), finding: Finding::Open };
        }
        self.joint.take_if(|joint| {
            !self.by_vehicle.contains_key(&joint.team.members[0]) || !joint.team.is_current(site, plan)
        });
    }

    /// Searches until no knot is open.
    pub fn untie(
        &mut self,
        site: &Site,
        plan: &mut Plan,
        distances: &mut Distances,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        loop {
            self.update(site, plan);
            let joint = match &mut self.joint {
                Some(joint) => joint,
                None => {
                    let mut knots = self.by_vehicle.values();
                    let Some(knot) = knots.find(|knot| knot.finding == Finding::Open) else { return Ok(()) };
                    let leader = plan.get(knot.team.members[0]);
                    let rest = leader.rest(site);
                    let trip = Trip::new(site, leader, rest, rest.made + 1, distances, meter)?;
                    self.joint.insert(Joint::new(site, plan, knot.team.clone(), trip))
                }
            };
            let outcome = joint.resume(site, plan, meter)?;
            let mut knot = Knot { team: joint.team.clone(), finding: Finding::Open };
            self.joint = None;
            match outcome {
                Outcome::Impossible => knot.finding = Finding::Impossible,
                Outcome::GaveUp => knot.finding = Finding::GaveUp,
                Outcome::Found(moves) => match widened(site, plan, &knot.team, &moves) {
                    Some(team) => knot.team = team,
                    None => {
                        for (vehicle, lane) in moves {
                            let is_added = plan.append(site, vehicle, lane);
                            assert!(is_added, "a joint search makes only legal moves");
                        }
                    }
                },
            }
            self.by_vehicle.insert(knot.team.members[0], knot);
            meter.spend(100 * plan.vehicles.len())?;
        }
    }
}

/// The team with those who rest in the way of its moves, if any do.
fn widened(site: &Site, plan: &Plan, team: &Team, moves: &[(u32, u32)]) -> Option<Team> {
    let resting_on: FxHashMap<u32, u32> =
        plan.numbers().map(|vehicle| (plan.get(vehicle).rest(site).cell, vehicle)).collect();
    let mut members = team.members.clone();
    for cell in moves.iter().flat_map(|&(_, lane)| site.sweeps(lane)) {
        if let Some(&other) = resting_on.get(&cell).filter(|other| !members.contains(other)) {
            members.push(other);
        }
    }
    (members.len() > team.members.len()).then(|| Team::new(site, plan, members))
}

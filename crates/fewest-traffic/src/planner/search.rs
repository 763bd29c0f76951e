//! One vehicle's cheapest route among the others, through its stops and on to a rest.
//!
//! It is A* over a pose, a gap and the number of stops made: safe intervals (Phillips and Likhachev, 2011) with a stage
//! for each stop (Grenouilleau, van Hoeve and Hooker, 2019). A state is expanded again only for an earlier arrival.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::Stop;
use fewest_base::work::Meter;
use rustc_hash::FxHashSet;

use super::gaps::{Gap, Gaps, View};
use super::trip::{STRANDING, Trip, toll_of_making_way};
use crate::clock::{NEVER, Time};
use crate::plan::Step;
use crate::site::Site;

/// On a site with more poses than this, many routes are equally good, and the search leans towards the stop.
const MANY_POSES: usize = 1000;
const GREED: f64 = 1.1;
/// What a route is charged, in typical moves, for each place at which another vehicle would have to make way.
const EVICTION: Time = 4;
const WORK_PER_EXPANSION: usize = 192;
const NO_PARENT: u32 = u32::MAX;

pub struct Request<'a> {
    pub view: View<'a>,
    pub trip: &'a Trip,
    /// No route may cost more.
    pub limit: Time,
    /// The cells on which the route must not end.
    pub keep_clear: &'a FxHashSet<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    lane: u32,
    pose: u32,
    gap: u32,
    made: usize,
    /// When the move to it starts.
    start: Time,
    /// When the vehicle can go on.
    free: Time,
    price: Time,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Queued {
    priority: Time,
    /// Of equals, the one that is nearest to the end goes first.
    estimate: u32,
    node: u32,
}

/// The room for searches, which is kept from one to the next.
pub struct Search {
    gaps: Gaps,
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<Queued>>,
    /// By gap and stage: the earliest time at which it was expanded.
    earliest: Vec<Time>,
    greed: f64,
}

impl Search {
    pub fn new(site: &Site) -> Search {
        let greed = if site.roads.pose_count() > MANY_POSES { GREED } else { 1.0 };
        Search { gaps: Gaps::new(site), nodes: Vec::new(), queue: BinaryHeap::new(), earliest: Vec::new(), greed }
    }

    /// The moves to add to the vehicle's route, if any were found.
    pub fn run(&mut self, request: &Request<'_>, meter: &mut Meter<'_>) -> Result<Option<Vec<Step>>, Stop> {
        let Request { view, trip, .. } = request;
        let vehicle = view.plan.get(view.vehicle);
        let most_nodes = 20_000 + 8 * view.site.roads.pose_count() * (1 + trip.leg_count());
        self.begin(request);
        let mut best: Option<(Time, u32)> = None;
        while let Some(Reverse(queued)) = self.queue.pop() {
            if best.is_some_and(|(price, _)| price <= queued.priority) || self.nodes.len() > most_nodes {
                break;
            }
            let node = self.nodes[queued.node as usize];
            let state = self.state(trip, node.gap, node.made);
            if self.earliest[state] <= node.free {
                continue;
            }
            self.earliest[state] = node.free;
            meter.spend(WORK_PER_EXPANSION)?;
            let can_rest = node.made >= trip.goal() && self.gaps.get(node.gap).high == NEVER;
            if can_rest && !request.keep_clear.contains(&view.site.roads.cell_of(node.pose)) {
                let strands = trip.strands(vehicle.driver(view.site, node.made), node.pose);
                let price = node.price + if strands { STRANDING } else { 0 };
                if price <= request.limit && best.is_none_or(|(least, _)| price < least) {
                    best = Some((price, queued.node));
                }
                if !strands {
                    break;
                }
            }
            self.expand(request, queued.node);
        }
        Ok(best.map(|(_, last)| self.steps_to(view, last)))
    }

    fn begin(&mut self, Request { view, trip, .. }: &Request<'_>) {
        self.gaps.forget();
        self.nodes.clear();
        self.queue.clear();
        self.earliest.clear();
        let start = trip.start;
        let free = start.free.max(view.plan.floor);
        let mut gaps = self.gaps.of_pose(view, start.pose, start.cell);
        // A later gap would leave out those who come to this cell in between.
        let holds_arrival = |gap: Gap| (gap.low..=gap.high).contains(&start.arrival);
        if let Some(gap) = gaps.find(|&gap| holds_arrival(self.gaps.get(gap))) {
            let price = if trip.leg_count() > 0 { free - view.plan.floor } else { 0 };
            self.nodes.push(Node {
                parent: NO_PARENT,
                lane: 0,
                pose: start.pose,
                gap,
                made: start.made,
                start: free,
                free,
                price,
            });
            self.queue.push(Reverse(Queued { priority: 0, estimate: 0, node: 0 }));
        }
    }

    /// An index into `earliest`.
    #[inline]
    fn state(&mut self, trip: &Trip, gap: u32, made: usize) -> usize {
        let stages = 1 + trip.leg_count();
        if self.earliest.len() < self.gaps.len() * stages {
            self.earliest.resize((self.gaps.len() + 64) * stages, NEVER);
        }
        gap as usize * stages + made.min(trip.goal()) - trip.start.made
    }

    fn expand(&mut self, Request { view, trip, limit, .. }: &Request<'_>, parent: u32) {
        let node = self.nodes[parent as usize];
        let vehicle = view.plan.get(view.vehicle);
        let driver = vehicle.driver(view.site, node.made);
        let must_be_gone = self.gaps.get(node.gap).high;
        let eviction = EVICTION * view.site.typical(vehicle.class);
        for lane in driver.lanes_from(node.pose) {
            let road = view.site.roads.get(lane);
            let pace = driver.pace(lane);
            let (made, wait) = vehicle.settle(node.made, road.to);
            let Some(estimate) = trip.estimate(road.pose, made) else { continue };
            for number in self.gaps.of_pose(view, road.pose, road.to) {
                let gap = self.gaps.get(number);
                if gap.high <= node.free + pace.duration {
                    continue;
                }
                let Some((start, lane_evicts)) = self.gaps.departure(view, lane, node.free.max(gap.low), pace.duration)
                else {
                    break;
                };
                let free = start + pace.duration + wait;
                if start + pace.duration > must_be_gone {
                    break;
                }
                let is_on_trip = node.made < trip.goal();
                let cost = if is_on_trip { free - node.free + pace.toll } else { toll_of_making_way(pace.toll) };
                let price = node.price + cost + if gap.evicts || lane_evicts { eviction } else { 0 };
                if price + estimate > *limit {
                    break;
                }
                let state = self.state(trip, number, made);
                if free < gap.high && free < self.earliest[state] {
                    let priority = price + (estimate as f64 * self.greed) as Time;
                    let estimate = estimate.try_into().unwrap_or(u32::MAX);
                    self.queue.push(Reverse(Queued { priority, estimate, node: self.nodes.len() as u32 }));
                    self.nodes.push(Node { parent, lane, pose: road.pose, gap: number, made, start, free, price });
                }
            }
        }
    }

    fn steps_to(&self, view: &View<'_>, last: u32) -> Vec<Step> {
        let vehicle = view.plan.get(view.vehicle);
        let driver = view.site.driver(vehicle.class, vehicle.is_loaded);
        let mut steps = Vec::new();
        let mut node = self.nodes[last as usize];
        while node.parent != NO_PARENT {
            let end = node.start + driver.pace(node.lane).duration;
            steps.push(Step { lane: node.lane, start: node.start, end, wait: node.free - end, made: node.made });
            node = self.nodes[node.parent as usize];
        }
        steps.reverse();
        steps
    }
}

//! The last resort for one vehicle's next stop: a search over the positions of a team, one move at a time.
//!
//! It starts where the routes end, and takes no notice of vehicles outside the team but to prefer moves that miss them.
//! Leaving vehicles out only adds moves, so a search that runs out proves that no way exists from there. It is greedy,
//! and positions in which the leader and the last mover stand as they never did before go first. It can be resumed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use fewest_base::budget::Stop;
use fewest_base::work::Meter;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::trip::Trip;
use crate::clock::Time;
use crate::plan::Plan;
use crate::site::Site;

/// The search gives up at so many positions, or at so many seats in all of them.
const MOST_POSITIONS: usize = 200_000;
const MOST_SEATS: usize = 2_000_000;
/// Weights in a position's score, where a move made counts 1.
const PER_MOVE_LEFT: i64 = 4;
const PER_MOVE_OUT_OF_THE_WAY: i64 = 8;
const PER_OUTSIDER_MET: i64 = 12;
const PER_TRAP: i64 = 10_000;

/// One member's part of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seat {
    pose: u32,
    /// Its stops, from the end of its route on.
    stops_made: u32,
}

/// Vehicles, the leader first, and where their routes ended when they were put together.
#[derive(Clone, Debug)]
pub struct Team {
    pub members: Vec<u32>,
    /// Each one's pose, and the number of stops that it has made by then.
    ends: Vec<(u32, usize)>,
}

impl Team {
    pub fn new(site: &Site, plan: &Plan, members: Vec<u32>) -> Team {
        let rests = members.iter().map(|&member| plan.get(member).rest(site));
        Team { ends: rests.map(|rest| (rest.pose, rest.made)).collect(), members }
    }

    /// The number of stops that the leader had made.
    pub fn leaders_stops(&self) -> usize {
        self.ends[0].1
    }

    pub fn is_current(&self, site: &Site, plan: &Plan) -> bool {
        let rests = self.members.iter().map(|&member| plan.get(member).rest(site));
        rests.map(|rest| (rest.pose, rest.made)).eq(self.ends.iter().copied())
    }
}

pub enum Outcome {
    /// Vehicles and lanes, in the order in which they are driven.
    Found(Vec<(u32, u32)>),
    Impossible,
    GaveUp,
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    member: u32,
    lane: u32,
    /// The part of its score that the way to it decides.
    spent: i64,
}

pub struct Joint {
    pub team: Team,
    trip: Trip,
    typical_price: Time,
    /// For the cells on the leader's best route: the moves that it takes to get off it.
    depths: FxHashMap<u32, i64>,
    outsiders: FxHashSet<u32>,
    /// The positions, one after the other.
    seats: Vec<Seat>,
    nodes: Vec<Node>,
    known: HashTable<u32>,
    /// The leader's pose, a member, and its pose.
    seen_pairs: FxHashSet<(u32, u32, u32)>,
    /// Whether it is nothing new, its score, and its node.
    queue: BinaryHeap<Reverse<(bool, i64, u32)>>,
    /// A node that reaches the stop but strands a vehicle.
    second_best: Option<u32>,
}

impl Joint {
    /// `trip` is the leader's, from the end of its route to its next stop.
    pub fn new(site: &Site, plan: &Plan, team: Team, trip: Trip) -> Joint {
        let leader = plan.get(team.members[0]);
        let way = trip.best_alone(site, leader, |_| 0);
        let outsiders = plan.numbers().filter(|vehicle| !team.members.contains(vehicle));
        let mut joint = Joint {
            typical_price: 2 * site.typical(leader.class),
            depths: depths(site, way.into_iter().flat_map(|lane| site.sweeps(lane)).collect()),
            outsiders: outsiders.map(|vehicle| plan.get(vehicle).rest(site).cell).collect(),
            seats: Vec::new(),
            nodes: Vec::new(),
            known: HashTable::new(),
            seen_pairs: FxHashSet::default(),
            queue: BinaryHeap::new(),
            second_best: None,
            team,
            trip,
        };
        let start: Vec<Seat> = joint.team.ends.iter().map(|&(pose, _)| Seat { pose, stops_made: 0 }).collect();
        if joint.trip.leg_count() > 0 {
            joint.insert(&start, Node { parent: 0, member: 0, lane: 0, spent: 0 });
            joint.queue.push(Reverse((false, 0, 0)));
        }
        joint
    }

    pub fn resume(&mut self, site: &Site, plan: &Plan, meter: &mut Meter<'_>) -> Result<Outcome, Stop> {
        while self.nodes.len() < MOST_POSITIONS && self.seats.len() < MOST_SEATS {
            let Some(Reverse((_, _, node))) = self.queue.pop() else {
                return Ok(self.second_best.map_or(Outcome::Impossible, |last| self.moves_to(last)));
            };
            if let Some(last) = self.expand(site, plan, node) {
                return Ok(self.moves_to(last));
            }
            let size = self.team.members.len();
            meter.spend(size * (400 + 30 * size))?;
        }
        Ok(self.second_best.map_or(Outcome::GaveUp, |last| self.moves_to(last)))
    }

    /// Returns a node in which the leader has made its stop and nobody is stranded, if one move leads to one.
    fn expand(&mut self, site: &Site, plan: &Plan, parent: u32) -> Option<u32> {
        let size = self.team.members.len();
        let mut position = self.seats[parent as usize * size..][..size].to_vec();
        let cells: Vec<u32> = position.iter().map(|seat| site.roads.cell_of(seat.pose)).collect();
        let left_before = self.left(site, plan, &position)?;
        for member in 0..size {
            let vehicle = plan.get(self.team.members[member]);
            let seat = position[member];
            let made_at_start = self.team.ends[member].1;
            let made = made_at_start + seat.stops_made as usize;
            for lane in vehicle.driver(site, made).lanes_from(seat.pose) {
                if site.sweeps(lane).any(|cell| cells.contains(&cell)) {
                    continue;
                }
                let road = site.roads.get(lane);
                position[member] =
                    Seat { pose: road.pose, stops_made: (vehicle.settle(made, road.to).0 - made_at_start) as u32 };
                let Some(left) = self.left(site, plan, &position) else { continue };
                let outsiders_met = site.sweeps(lane).filter(|cell| self.outsiders.contains(cell)).count() as i64;
                let spent = self.nodes[parent as usize].spent + 1 + PER_OUTSIDER_MET * outsiders_met;
                let Some(node) = self.insert(&position, Node { parent, member: member as u32, lane, spent }) else {
                    continue;
                };
                if position[0].stops_made == 0 {
                    let is_new_pair = self.seen_pairs.insert((position[0].pose, member as u32, road.pose));
                    self.queue.push(Reverse((!is_new_pair && left >= left_before, spent + left, node)));
                } else if self.stranded(site, plan, &position) == 0 {
                    return Some(node);
                } else {
                    self.second_best.get_or_insert(node);
                }
            }
            position[member] = seat;
        }
        None
    }

    /// The part of a position's score that is yet to come. `None` if the leader has no way from there.
    fn left(&self, site: &Site, plan: &Plan, position: &[Seat]) -> Option<i64> {
        let made = self.trip.start.made + position[0].stops_made as usize;
        let to_stop = self.trip.estimate(position[0].pose, made)? * PER_MOVE_LEFT / self.typical_price;
        let depths = position[1..].iter().filter_map(|seat| self.depths.get(&site.roads.cell_of(seat.pose)));
        Some(to_stop + PER_MOVE_OUT_OF_THE_WAY * depths.sum::<i64>() + PER_TRAP * self.stranded(site, plan, position))
    }

    /// The number of members that have come into a trap needlessly.
    fn stranded(&self, site: &Site, plan: &Plan, position: &[Seat]) -> i64 {
        let is_stranded = |&member: &usize| {
            let (start, made) = self.team.ends[member];
            let seat = position[member];
            let driver = plan.get(self.team.members[member]).driver(site, made + seat.stops_made as usize);
            match member {
                0 => seat.stops_made > 0 && self.trip.strands(driver, seat.pose),
                _ => driver.is_trap(seat.pose) && !driver.is_trap(start),
            }
        };
        (0..position.len()).filter(is_stranded).count() as i64
    }

    /// The number of the position, unless it is known.
    fn insert(&mut self, position: &[Seat], node: Node) -> Option<u32> {
        let stored = |&number: &u32| &self.seats[number as usize * position.len()..][..position.len()];
        let hash = FxBuildHasher.hash_one(position);
        if self.known.find(hash, |number| stored(number) == position).is_some() {
            return None;
        }
        let number = self.nodes.len() as u32;
        self.known.insert_unique(hash, number, |number| FxBuildHasher.hash_one(stored(number)));
        self.seats.extend(position);
        self.nodes.push(node);
        Some(number)
    }

    fn moves_to(&self, mut last: u32) -> Outcome {
        let mut moves = Vec::new();
        while last != 0 {
            let node = self.nodes[last as usize];
            moves.push((self.team.members[node.member as usize], node.lane));
            last = node.parent;
        }
        moves.reverse();
        Outcome::Found(moves)
    }
}

/// For each of these cells, the fewest moves to one that is not among them. A cell with no such way is left out.
fn depths(site: &Site, cells: FxHashSet<u32>) -> FxHashMap<u32, i64> {
    let roads = &site.roads;
    let has_way_out = |&cell: &u32| roads.leaving(cell).any(|lane| !cells.contains(&roads.get(lane).to));
    let mut layer: Vec<u32> = cells.iter().copied().filter(has_way_out).collect();
    let mut depths = FxHashMap::default();
    let mut depth = 1;
    while !layer.is_empty() {
        depths.extend(layer.iter().map(|&cell| (cell, depth)));
        let entering = layer.iter().flat_map(|&cell| roads.poses_on(cell)).flat_map(|pose| roads.entering(pose));
        layer = entering.map(|&lane| roads.get(lane).from).collect();
        layer.retain(|cell| cells.contains(cell) && !depths.contains_key(cell));
        layer.sort_unstable();
        layer.dedup();
        depth += 1;
    }
    depths
}

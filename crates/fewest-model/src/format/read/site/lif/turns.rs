//! Forbidden rotations as forbidden turns.
//!
//! A vehicle may rotate on a node in the senses that both of its edges allow. One sense is enough for any turn, since
//! it can go the long way round. Without any, the turn is forbidden unless one heading suits both edges and the node.
//!
//! A turn names only three nodes. The file is refused where that cannot say what it means: where parallel edges
//! disagree, where a loop could turn the vehicle, or where the heading depends on edges further back.

use std::collections::BTreeMap;

use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::heading::{Headings, Steering, read_angle};
use crate::format::read::site::layout::Layout;
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::tree::Node;

/// Pairs of an edge into a node and one out of it, where some limit the rotation.
const MOST_TURNS_AT_NODE: usize = 4096;
/// The sets of headings with which a vehicle can end one edge.
const MOST_HEADING_SETS: usize = 64;

/// The senses in which a vehicle may rotate on a node.
#[derive(Clone, Copy)]
pub(super) struct Rotation {
    clockwise: bool,
    counterclockwise: bool,
}

impl Rotation {
    pub(super) const AT_START: &str = "rotationAtStartNodeAllowed";
    pub(super) const AT_END: &str = "rotationAtEndNodeAllowed";

    pub(super) fn read(entry: &Node<'_>, key: &str, policy: &Policy) -> Result<Rotation, Error> {
        match policy.get(entry, key).filter(|node| !node.is_word("")) {
            Some(node) if node.is_word("NONE") => Ok(Rotation { clockwise: false, counterclockwise: false }),
            Some(node) if node.is_word("CW") => Ok(Rotation { clockwise: true, counterclockwise: false }),
            Some(node) if node.is_word("CCW") => Ok(Rotation { clockwise: false, counterclockwise: true }),
            Some(node) if !node.is_word("BOTH") => Err(node.unexpected("\"NONE\", \"CW\", \"CCW\" or \"BOTH\"")),
            _ => Ok(Rotation { clockwise: true, counterclockwise: true }),
        }
    }

    fn is_free(self) -> bool {
        self.clockwise && self.counterclockwise
    }

    fn shares_a_sense(self, other: Rotation) -> bool {
        (self.clockwise && other.clockwise) || (self.counterclockwise && other.counterclockwise)
    }

    fn is_none(self) -> bool {
        !self.clockwise && !self.counterclockwise
    }
}

/// An edge as one vehicle type drives it.
pub(super) struct Way {
    pub(super) ends: [usize; 2],
    /// Where its entry stands in the file.
    pub(super) at: usize,
    pub(super) steering: Steering,
    pub(super) at_start: Rotation,
    pub(super) at_end: Rotation,
}

impl Way {
    fn is_loop(&self) -> bool {
        self.ends[0] == self.ends[1]
    }

    /// The headings at its end, if nothing is known of what came before.
    fn widest(&self) -> Headings {
        self.steering.drive(&Headings::Any)
    }
}

/// The ways that meet at a node, as indices.
#[derive(Clone, Default)]
struct Junction {
    entering: Vec<usize>,
    leaving: Vec<usize>,
    /// Where an edge from the node to itself stands in the file.
    loop_at: Option<usize>,
    limits_rotation: bool,
    theta: Option<f64>,
}

pub(super) struct Turns<'a> {
    ways: &'a [Way],
    /// By node.
    junctions: Vec<Junction>,
}

impl<'a> Turns<'a> {
    /// `thetas` has each node's `theta`.
    pub(super) fn new(ways: &'a [Way], thetas: &[Option<&Node<'_>>]) -> Result<Turns<'a>, Error> {
        let mut junctions = vec![Junction::default(); thetas.len()];
        for (index, way) in ways.iter().enumerate() {
            let [from, to] = way.ends;
            if way.is_loop() {
                junctions[from].loop_at = Some(way.at);
                continue;
            }
            junctions[from].leaving.push(index);
            junctions[from].limits_rotation |= !way.at_start.is_free();
            junctions[to].entering.push(index);
            junctions[to].limits_rotation |= !way.at_end.is_free();
        }
        for (junction, theta) in junctions.iter_mut().zip(thetas) {
            let Some(node) = theta.filter(|_| junction.limits_rotation) else { continue };
            junction.theta = Some(read_angle(node)?);
            if !junction.can_keep_theta(ways) {
                let why = "an edge of this node has another heading, and allows no rotation here";
                return Err(refusal(node.at, &["theta"], why));
            }
        }
        Ok(Turns { ways, junctions })
    }

    pub(super) fn forbid(&self, vehicle: usize, layout: &mut Layout<'_>) -> Result<(), Error> {
        for node in (0..self.junctions.len()).filter(|&node| self.junctions[node].limits_rotation) {
            self.forbid_at(node, vehicle, layout)?;
        }
        self.refuse_longer_memory(layout)
    }

    /// The headings at the end of `next`, for a vehicle that ends `last` with one of these. Empty if it cannot go on.
    fn go_on(&self, last: &Way, headings: &Headings, next: &Way) -> Headings {
        if last.at_end.shares_a_sense(next.at_start) {
            return next.widest();
        }
        next.steering.drive(&headings.keeping(self.junctions[next.ends[0]].theta))
    }

    fn forbid_at(&self, node: usize, vehicle: usize, layout: &mut Layout<'_>) -> Result<(), Error> {
        let junction = &self.junctions[node];
        let name = quoted(&layout.node(node).name);
        if junction.entering.len().saturating_mul(junction.leaving.len()) > MOST_TURNS_AT_NODE {
            let why = format!("the node {name} has more than {MOST_TURNS_AT_NODE} turns");
            return Err(refuse(layout.node(node).at, &why));
        }
        let mut verdicts = BTreeMap::new();
        for last in junction.entering.iter().map(|&index| &self.ways[index]) {
            let headings = last.widest();
            for next in junction.leaving.iter().map(|&index| &self.ways[index]) {
                layout.spend(4)?;
                if !last.at_end.shares_a_sense(next.at_start)
                    && let (Steering::Unreadable(error), _) | (_, Steering::Unreadable(error)) =
                        (&last.steering, &next.steering)
                {
                    return Err(error.clone());
                }
                let is_forbidden = self.go_on(last, &headings, next).is_empty();
                let turn = [last.ends[0], node, next.ends[1]];
                if *verdicts.entry(turn).or_insert(is_forbidden) != is_forbidden {
                    let why = format!("a turn on {name} is allowed by one of two parallel edges, and not by the other");
                    return Err(refuse(next.at, &why));
                }
                if !is_forbidden {
                    continue;
                }
                if let Some(way) = [last, next].into_iter().find(|way| matches!(way.steering, Steering::Unstated(_))) {
                    let why = format!("this edge has no orientation, so it is not known whether {name} can be passed");
                    return Err(refuse(way.at, &why));
                }
                if let Some(at) = junction.loop_at {
                    let why =
                        format!("this edge from {name} to itself may turn a vehicle, and a plan has no such move");
                    return Err(refuse(at, &why));
                }
                layout.forbid_turn(turn, vehicle, next.at)?;
            }
        }
        Ok(())
    }

    /// Follows every route without a rotation, and refuses one that has only allowed turns and yet cannot be driven.
    fn refuse_longer_memory(&self, layout: &mut Layout<'_>) -> Result<(), Error> {
        let is_limited = |way: &Way| !way.is_loop() && self.junctions[way.ends[1]].limits_rotation;
        let starts = self.ways.iter().enumerate().filter(|(_, way)| is_limited(way));
        let mut pending: Vec<(usize, Headings)> = starts.map(|(index, way)| (index, way.widest())).collect();
        let mut seen: Vec<Vec<Headings>> = vec![Vec::new(); self.ways.len()];
        while let Some((index, headings)) = pending.pop() {
            let last = &self.ways[index];
            let widest = last.widest();
            for &next_index in &self.junctions[last.ends[1]].leaving {
                layout.spend(4)?;
                let next = &self.ways[next_index];
                let reached = self.go_on(last, &headings, next);
                let is_missed = reached.is_empty() && !self.go_on(last, &widest, next).is_empty();
                if is_missed || seen[next_index].len() > MOST_HEADING_SETS {
                    let why = "whether a vehicle can take this edge depends on more than the edge before it";
                    return Err(refuse(next.at, why));
                }
                let is_new = !reached.is_empty() && reached != next.widest() && !seen[next_index].contains(&reached);
                if is_new && is_limited(next) {
                    seen[next_index].push(reached.clone());
                    pending.push((next_index, reached));
                }
            }
        }
        Ok(())
    }
}

impl Junction {
    /// Whether each edge that allows no rotation here can have the heading that the node asks for.
    fn can_keep_theta(&self, ways: &[Way]) -> bool {
        let on_node = Headings::Any.keeping(self.theta);
        let can_enter = |way: &Way| !way.at_end.is_none() || !way.widest().keeping(self.theta).is_empty();
        let can_leave = |way: &Way| !way.at_start.is_none() || !way.steering.drive(&on_node).is_empty();
        self.entering.iter().all(|&index| can_enter(&ways[index]))
            && self.leaving.iter().all(|&index| can_leave(&ways[index]))
    }
}

fn refuse(at: usize, why: &str) -> Error {
    refusal(at, &[Rotation::AT_START, Rotation::AT_END], why)
}

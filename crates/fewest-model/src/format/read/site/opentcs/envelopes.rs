//! Vehicle envelopes as zones.
//!
//! An envelope is the area that a vehicle takes up on a point or a path. Two whose envelopes meet on one level cannot
//! be held by two vehicles at once, so together they are a zone. A vehicle within a block takes up the areas of all its
//! members, so there the whole block takes the member's place. An R-tree finds the envelopes that may meet.

use std::collections::BTreeSet;

use fewest_base::error::Error;
use fewest_base::words::quoted;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::blocks::Blocks;
use super::polygon::Polygon;
use super::vehicles::Vehicle;
use super::{Resource, element};
use crate::format::read::site::layout::{FARTHEST, Layout};
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::site::zone::Zone;
use crate::format::read::tree::Node;

const PROPERTY: &str = "vehicleEnvelope";
/// The comparisons of sides, and the members of zones, that each corner of an envelope may lead to.
const WORK_PER_CORNER: usize = 4096;

struct Envelope {
    resource: usize,
    at: usize,
    polygon: Polygon,
}

/// What a vehicle holds as a whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holding {
    Resource(usize),
    Block(usize),
}

pub(super) fn add(
    resources: &[Resource<'_>],
    blocks: &Blocks,
    vehicles: &[Vehicle<'_>],
    policy: &Policy,
    layout: &mut Layout<'_>,
) -> Result<(), Error> {
    if !policy.heeds(PROPERTY) {
        return Ok(());
    }
    let envelopes = read(resources, vehicles)?;
    let boxes = envelopes.iter().map(|envelope| Rectangle::from_aabb(envelope.polygon.bounds()));
    let tree = RTree::bulk_load(boxes.zip(0..).map(|(bounds, index)| GeomWithData::new(bounds, index)).collect());
    let corners: usize = envelopes.iter().map(|envelope| envelope.polygon.corners.len()).sum();
    let mut allowance = Allowance(corners.saturating_mul(WORK_PER_CORNER));
    let zone_of = |holding: Holding| match holding {
        Holding::Resource(resource) => &resources[resource].zone,
        Holding::Block(block) => &blocks.zones[block],
    };
    let mut joined = BTreeSet::new();
    for (index, one) in envelopes.iter().enumerate() {
        for near in tree.locate_in_envelope_intersecting(one.polygon.bounds()).filter(|near| near.data < index) {
            let other: &Envelope = &envelopes[near.data];
            allowance.spend(one.polygon.corners.len().saturating_mul(other.polygon.corners.len()), one.at, layout)?;
            let zones = [one, other].map(|envelope| &resources[envelope.resource].zone);
            if !share_a_level(zones, layout) || !one.polygon.meets(&other.polygon) {
                continue;
            }
            let holdings = [one, other].map(|envelope| holdings(envelope.resource, blocks));
            for &first in &holdings[0] {
                for &second in &holdings[1] {
                    allowance.spend(zone_of(first).size() + zone_of(second).size() + 1, one.at, layout)?;
                    let is_needed = match (first, second) {
                        (Holding::Resource(_), Holding::Resource(_)) => !share_a_node(zones),
                        _ => first != second,
                    };
                    if is_needed && joined.insert([first.min(second), first.max(second)]) {
                        let mut zone = zone_of(first).clone();
                        zone.add(zone_of(second));
                        layout.add_zone(zone)?;
                    }
                }
            }
        }
    }
    Ok(())
}

/// The work that is left.
struct Allowance(usize);

impl Allowance {
    fn spend(&mut self, work: usize, at: usize, layout: &mut Layout<'_>) -> Result<(), Error> {
        let too_many = || refusal(at, &[PROPERTY], "too many envelopes overlap to compare them all");
        self.0 = self.0.checked_sub(work).ok_or_else(too_many)?;
        layout.spend(work)
    }
}

/// The envelopes that the vehicles take up. A zone holds for all vehicles, so they must all have the same.
fn read(resources: &[Resource<'_>], vehicles: &[Vehicle<'_>]) -> Result<Vec<Envelope>, Error> {
    let mut envelopes = Vec::new();
    let mut first_key = None;
    for (resource, Resource { element, .. }) in resources.iter().enumerate().filter(|(_, held)| held.zone.size() > 0) {
        for envelope in element.all(PROPERTY) {
            let key = element::attribute(envelope, "key")?.text().unwrap_or_default();
            let users = vehicles.iter().filter(|vehicle| vehicle.envelope_key.is_none_or(|used| used == key)).count();
            if users == 0 {
                continue;
            }
            if users < vehicles.len() {
                let why = format!("only some of the vehicles have the key {}, and a zone holds for all", quoted(key));
                return Err(refusal(envelope.at, &[PROPERTY], &why));
            }
            if *first_key.get_or_insert(key) != key {
                return Err(refusal(
                    envelope.at,
                    &[PROPERTY],
                    "there are several keys, and no vehicle to say which holds",
                ));
            }
            envelopes.push(Envelope { resource, at: envelope.at, polygon: read_polygon(envelope)? });
        }
    }
    Ok(envelopes)
}

fn read_polygon(envelope: &Node<'_>) -> Result<Polygon, Error> {
    let mut corners = Vec::new();
    for vertex in envelope.all("vertex") {
        let corner = [element::attribute(vertex, "x")?.coordinate()?, element::attribute(vertex, "y")?.coordinate()?];
        if corner.iter().any(|&part| element::metres(part).abs() > FARTHEST) {
            return Err(vertex.error("this vertex has a coordinate beyond 10^9 metres"));
        }
        corners.push(corner);
    }
    if corners.is_empty() {
        return Err(envelope.error("this envelope has no `vertex`"));
    }
    Ok(Polygon { corners })
}

fn holdings(resource: usize, blocks: &Blocks) -> Vec<Holding> {
    match blocks.of_resource[resource].as_slice() {
        [] => vec![Holding::Resource(resource)],
        blocks => blocks.iter().copied().map(Holding::Block).collect(),
    }
}

fn nodes(zone: &Zone) -> impl Iterator<Item = usize> {
    zone.nodes.iter().chain(zone.lanes.as_flattened()).copied()
}

/// Then no two vehicles hold them at once anyway.
fn share_a_node([one, other]: [&Zone; 2]) -> bool {
    nodes(one).any(|node| nodes(other).any(|second| node == second))
}

fn share_a_level([one, other]: [&Zone; 2], layout: &Layout<'_>) -> bool {
    nodes(one).any(|node| nodes(other).any(|second| !layout.changes_level([node, second])))
}

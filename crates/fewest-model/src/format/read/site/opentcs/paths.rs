//! A path, as a lane for each direction and vehicle that may drive it.

use fewest_base::error::Error;

use super::drawing::Drawing;
use super::vehicles::Vehicle;
use super::{Resource, element};
use crate::format::read::site::layout::Layout;
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::site::zone::Zone;
use crate::format::read::tree::Node;
use crate::puzzle::LaneSetup;

/// One way to drive a path, with the names of its properties.
struct Direction {
    is_reverse: bool,
    velocity: &'static str,
    routing_cost: &'static str,
}

const DIRECTIONS: [Direction; 2] = [
    Direction { is_reverse: false, velocity: "maxVelocity", routing_cost: "tcs:routingCostForward" },
    Direction { is_reverse: true, velocity: "maxReverseVelocity", routing_cost: "tcs:routingCostReverse" },
];

pub(super) fn add<'a>(
    path: &'a Node<'a>,
    vehicles: &[Vehicle<'_>],
    drawing: &Drawing<'_>,
    policy: &Policy,
    layout: &mut Layout<'_>,
) -> Result<Resource<'a>, Error> {
    layout.spend(8)?;
    let source = layout.find(element::attribute(path, "sourcePoint")?)?;
    let destination = layout.find(element::attribute(path, "destinationPoint")?)?;
    let mut resource = Resource { element: path, zone: Zone::default() };
    if element::is_locked(path, policy)? || source == destination {
        return Ok(resource);
    }
    refuse_oldest_properties(path, policy)?;
    element::attribute(path, "maxVelocity")?;
    let names = [source, destination].map(|node| layout.node(node).name.as_str());
    let track = drawing.track(path, names, layout.places([source, destination]), policy)?;
    let stated_length = policy.get(path, "length").map(element::amount).transpose()?.map(element::metres);
    let length = stated_length.or((!track.via.is_empty()).then_some(track.length));
    for direction in &DIRECTIONS {
        let velocity = path.get(direction.velocity).map_or(Ok(0.0), element::amount)?;
        let ends = if direction.is_reverse { [destination, source] } else { [source, destination] };
        for (number, vehicle) in vehicles.iter().enumerate() {
            let top = if direction.is_reverse { vehicle.max_reverse_velocity } else { vehicle.max_velocity };
            let velocity = velocity.min(top.unwrap_or(f64::INFINITY));
            if velocity == 0.0 || !layout.is_open(ends, number) || is_barred(path, direction, vehicle, policy)? {
                continue;
            }
            let mut lane = LaneSetup {
                id: Some(element::name(path)?.to_owned()),
                length,
                via: track.via.clone(),
                speed: policy.heeds(direction.velocity).then(|| element::metres(velocity)),
                ..LaneSetup::default()
            };
            if direction.is_reverse {
                lane.via.reverse();
            }
            layout.add_lane(ends, number, lane, path.at)?;
            resource.zone.lanes.push(ends);
        }
    }
    resource.zone.lanes.dedup();
    Ok(resource)
}

/// Whether the path's cost for the vehicle's routing group is infinite.
fn is_barred(path: &Node<'_>, direction: &Direction, vehicle: &Vehicle<'_>, policy: &Policy) -> Result<bool, Error> {
    let key = format!("{}{}", direction.routing_cost, vehicle.routing_group);
    match element::property(path, &key).filter(|_| policy.heeds(&key) && policy.heeds(direction.routing_cost)) {
        None => Ok(false),
        Some(cost) if cost.is_word("Infinity") => Ok(true),
        Some(cost) => Err(refusal(cost.at, &[&key], "only the router's settings say how such a cost counts")),
    }
}

/// Those that only version 0.0.2 has.
fn refuse_oldest_properties(path: &Node<'_>, policy: &Policy) -> Result<(), Error> {
    for key in ["typeLock", "typeMaxVelocity", "typeMaxReverseVelocity"] {
        policy.refuse(path, key, "the vehicle types of version 0.0.2 are not read")?;
    }
    // The editor of that version gave every path the cost 1.
    match policy.get(path, "routingCost") {
        Some(cost) if cost.number()? != 1.0 => {
            Err(refusal(cost.at, &["routingCost"], "only the router's settings say how such a cost counts"))
        }
        _ => Ok(()),
    }
}

//! VDMA's Layout Interchange Format (LIF), versions 1.0 and 2.0.
//!
//! Node ids are unique across a file's layouts. An edge is one-way, and may end in another layout. A node or an edge is
//! open only to the vehicle types for which it has an entry. Version 2.0 renames several properties, and each name is
//! read in any file.

mod edge;
mod entries;
mod heading;
mod levels;
mod restrictions;
mod turns;

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use self::entries::{EDGES, NODES};
use self::levels::Levels;
use self::restrictions::Loads;
use self::turns::{Turns, Way};
use super::Format;
use super::fleet::Offer;
use super::layout::{Layout, SiteNode};
use super::policy::Policy;
use crate::format::read::tree::Node;

pub(super) const FORMAT: Format = Format {
    name: "a LIF layout",
    properties: &[
        "mapId",
        "layoutLevelId",
        "theta",
        "trajectory",
        "length",
        "maxSpeed",
        "maximumSpeed",
        "maxRotationSpeed",
        "maximumRotationSpeed",
        "maxHeight",
        "maximumMobileRobotHeight",
        "loadRestriction",
        "loadSetNames",
        "rotationAtStartNodeAllowed",
        "rotationAtEndNodeAllowed",
        "actions",
    ],
    has_levels: true,
    offer,
    read,
};

/// One of a file's layouts.
struct Plane<'a> {
    table: &'a Node<'a>,
    /// Its origin, if the file has several.
    origin: Option<String>,
}

/// What a node asks of one vehicle type.
#[derive(Clone)]
struct Stand<'a> {
    loads: Loads,
    /// The heading that a vehicle must have on it.
    theta: Option<&'a Node<'a>>,
}

fn planes<'a>(root: &'a Node<'a>) -> Result<Vec<Plane<'a>>, Error> {
    let mut planes: Vec<_> = root.list_under("layouts")?.iter().map(|table| Plane { table, origin: None }).collect();
    let origins = root.list_under("origins")?;
    for origin in origins {
        let id = (origins.len() > 1).then(|| origin.needed("originId")?.name("an origin's id")).transpose()?;
        for table in origin.needed("layouts")?.list("a list of layouts")? {
            planes.push(Plane { table, origin: id.as_deref().map(str::to_owned) });
        }
    }
    Ok(planes)
}

fn offer(root: &Node<'_>, _: &Policy, budget: &Budget) -> Result<Offer, Error> {
    let mut offer = Offer::default();
    let mut ticker = budget.ticker();
    for plane in planes(root)? {
        for part in [NODES, EDGES] {
            for item in part.items(plane.table)? {
                for entry in part.entries(item)? {
                    ticker.spend(4)?;
                    offer.types.extend(entries::types(entry)?);
                }
            }
        }
    }
    Ok(offer)
}

fn read(root: &Node<'_>, policy: &Policy, layout: &mut Layout<'_>) -> Result<(), Error> {
    let planes = planes(root)?;
    let levels = Levels::new(&planes, policy)?;
    // By node, and then by vehicle type.
    let mut stands = Vec::new();
    for plane in &planes {
        for node in NODES.items(plane.table)? {
            stands.push(add_node(node, levels.of(plane, node, policy)?, policy, layout)?);
        }
    }
    let mut ways: Vec<Vec<Way>> = layout.vehicles().map(|_| Vec::new()).collect();
    for plane in &planes {
        for edge in EDGES.items(plane.table)? {
            layout.spend(1)?;
            let ends = [layout.find(edge.needed("startNodeId")?)?, layout.find(edge.needed("endNodeId")?)?];
            for (vehicle, entry) in EDGES.entries_for(edge, layout.fleet)? {
                if layout.is_open(ends, vehicle) {
                    let entry = edge::Entry { edge, table: entry, ends, vehicle };
                    ways[vehicle].extend(entry.add(&stands[ends[1]][vehicle].loads, policy, layout)?);
                }
            }
        }
        for station in plane.table.list_under("stations")? {
            add_station(station, layout)?;
        }
    }
    for (vehicle, ways) in ways.iter().enumerate() {
        let thetas: Vec<_> = stands.iter().map(|by_type| by_type[vehicle].theta).collect();
        Turns::new(ways, &thetas)?.forbid(vehicle, layout)?;
    }
    Ok(())
}

/// Returns what the node asks of each vehicle type.
fn add_node<'a>(
    node: &'a Node<'a>,
    level: String,
    policy: &Policy,
    layout: &mut Layout<'_>,
) -> Result<Vec<Stand<'a>>, Error> {
    let mut stands = vec![Stand { loads: Loads::ANY, theta: None }; layout.vehicles().len()];
    let mut is_open = vec![false; stands.len()];
    for (vehicle, entry) in NODES.entries_for(node, layout.fleet)? {
        restrictions::refuse_load_handling(entry, policy)?;
        let stand = &mut stands[vehicle];
        stand.loads = stand.loads.and(&Loads::read(entry, policy)?);
        stand.theta = stand.theta.or(policy.get(entry, "theta"));
        is_open[vehicle] = stand.loads.allows_any();
    }
    let id = node.needed("nodeId")?;
    let position = node.needed("nodePosition")?;
    let place = [position.needed("x")?.coordinate()?, position.needed("y")?.coordinate()?];
    layout.add_node(SiteNode { name: id.name("a node's id")?.into(), at: id.at, place, level, is_open })?;
    Ok(stands)
}

fn add_station(station: &Node<'_>, layout: &mut Layout<'_>) -> Result<(), Error> {
    let id = station.needed("stationId")?;
    let nodes = station.list_under("interactionNodeIds")?.iter().map(|node| layout.find(node));
    let nodes = nodes.collect::<Result<Vec<_>, _>>()?;
    layout.add_station(&id.name("a station's id")?, &nodes, id.at)
}

//! What the parameters of vertices and lanes mean, in a navigation graph and in a building alike.

use std::collections::BTreeMap;

use fewest_base::error::Error;

use super::rows::Parameters;
use crate::format::read::site::layout::{Layout, SiteNode};
use crate::format::read::site::policy::refusal;
use crate::format::read::site::zone::Zone;
use crate::format::read::tree::Node;
use crate::puzzle::{LaneSetup, Xy};

pub(super) struct Vertex<'a> {
    pub(super) level: &'a str,
    pub(super) index: usize,
    pub(super) at: usize,
    /// In metres.
    pub(super) place: Xy,
    pub(super) name: Option<&'a str>,
    pub(super) parameters: Parameters<'a>,
    /// By graph.
    pub(super) is_open: Vec<bool>,
}

/// A vertex in a lift's cabin, on a level where the lift stops.
struct Landing {
    node: usize,
    elevation: f64,
}

#[derive(Default)]
struct Lift {
    zone: Zone,
    landings: Vec<Landing>,
}

/// Mutex groups and lifts are shared by all graphs, and known only once all levels are read.
#[derive(Default)]
pub(super) struct Graph {
    mutex_groups: BTreeMap<String, Zone>,
    lifts: BTreeMap<String, Lift>,
}

impl Graph {
    /// Returns the node's number.
    pub(super) fn add_vertex(&mut self, vertex: Vertex<'_>, layout: &mut Layout<'_>) -> Result<usize, Error> {
        let Vertex { level, index, at, place, name, parameters, is_open } = vertex;
        if is_open.contains(&true)
            && let Some(at) = parameters.switched_on("is_passthrough_point")?
        {
            return Err(refusal(at, &["is_passthrough_point"], "a vehicle may have to wait on any node of its plan"));
        }
        let node = SiteNode { name: format!("{level}:{index}"), at, place, level: level.to_owned(), is_open };
        let node = layout.add_node(node)?;
        if let Some(name) = name {
            layout.add_station(name, &[node], at)?;
        }
        if let Some(group) = parameters.name("mutex")? {
            self.mutex_groups.entry(group.into()).or_default().nodes.push(node);
        }
        Ok(node)
    }

    /// `elevation` is that of the node's level, or `None` if the lift does not stop there.
    pub(super) fn put_in_lift(&mut self, node: usize, lift: &str, elevation: Option<f64>) {
        let lift = self.lifts.entry(lift.to_owned()).or_default();
        lift.zone.nodes.push(node);
        lift.landings.extend(elevation.map(|elevation| Landing { node, elevation }));
    }

    pub(super) fn add_lane(
        &mut self,
        ends: [usize; 2],
        vehicle: usize,
        parameters: Parameters<'_>,
        at: usize,
        layout: &mut Layout<'_>,
    ) -> Result<(), Error> {
        // The editor writes 0 for no limit.
        let speed = parameters.get("speed_limit").map(Node::number).transpose()?.filter(|&limit| limit > 0.0);
        layout.add_lane(ends, vehicle, LaneSetup { speed, ..LaneSetup::default() }, at)?;
        if let Some(group) = parameters.name("mutex")? {
            self.mutex_groups.entry(group.into()).or_default().lanes.push(ends);
        }
        if let Some(lift) = parameters.name("demo_mock_lift_name")? {
            self.lifts.entry(lift.into()).or_default().zone.lanes.push(ends);
        }
        Ok(())
    }

    /// As in Open-RMF, a lift joins each of its landings to the next.
    pub(super) fn finish(self, layout: &mut Layout<'_>) -> Result<(), Error> {
        for group in self.mutex_groups.into_values() {
            layout.add_zone(group.with_nodes_between())?;
        }
        for Lift { zone, mut landings } in self.lifts.into_values() {
            layout.add_zone(zone.with_nodes_between())?;
            landings.sort_by(|one, other| one.elevation.total_cmp(&other.elevation));
            for vehicle in layout.vehicles() {
                let nodes = landings.iter().map(|landing| landing.node);
                let nodes: Vec<usize> = nodes.filter(|&node| layout.node(node).is_open[vehicle]).collect();
                for &[lower, upper] in nodes.array_windows() {
                    let at = layout.node(upper).at;
                    layout.add_lane([lower, upper], vehicle, LaneSetup::default(), at)?;
                    layout.add_lane([upper, lower], vehicle, LaneSetup::default(), at)?;
                }
            }
        }
        Ok(())
    }
}

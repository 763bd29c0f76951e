//! A building of the traffic editor. Each `graph_idx` is a vehicle type, whose nodes are the vertices of its lanes.

use std::borrow::Cow;

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use super::cabins::Cabins;
use super::frame::Frames;
use super::graph::{Graph, Vertex};
use super::rows::{self, Parameters};
use crate::format::read::site::Format;
use crate::format::read::site::fleet::Offer;
use crate::format::read::site::layout::Layout;
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::tree::{Field, Node};

pub(super) const FORMAT: Format =
    Format { name: "an Open-RMF building", properties: super::PROPERTIES, has_levels: true, offer, read };

fn graph_of<'a>(lane: Parameters<'a>) -> Result<Cow<'a, str>, Error> {
    Ok(lane.name("graph_idx")?.unwrap_or("0".into()))
}

fn offer(root: &Node<'_>, policy: &Policy, budget: &Budget) -> Result<Offer, Error> {
    let mut offer = Offer::default();
    let mut ticker = budget.ticker();
    for level in rows::levels(root)? {
        for row in level.node.list_under("lanes")? {
            ticker.tick()?;
            offer.types.insert(graph_of(Parameters::of(row, 2, policy)?)?.into());
        }
    }
    Ok(offer)
}

fn read(root: &Node<'_>, policy: &Policy, layout: &mut Layout<'_>) -> Result<(), Error> {
    let frames = Frames::new(root, policy, layout)?;
    let cabins = Cabins::new(root, &frames, policy)?;
    let mut building = Building { frames, cabins, graph: Graph::default(), policy };
    for level in rows::levels(root)? {
        let nodes = building.add_vertices(level, layout)?;
        building.add_lanes(level, &nodes, layout)?;
    }
    building.graph.finish(layout)
}

struct Building<'a> {
    frames: Frames<'a>,
    cabins: Cabins<'a>,
    graph: Graph,
    policy: &'a Policy,
}

impl Building<'_> {
    /// By vertex: whether each of the fleet's graphs has a lane there. `None` if no graph of the file has one.
    fn uses(&self, level: &Field<'_>, layout: &mut Layout<'_>) -> Result<Vec<Option<Vec<bool>>>, Error> {
        let mut uses = vec![None; level.node.list_under("vertices")?.len()];
        for row in level.node.list_under("lanes")? {
            layout.spend(1)?;
            let vehicle = layout.fleet.number(&graph_of(Parameters::of(row, 2, self.policy)?)?);
            for index in rows::ends(row, uses.len())? {
                let is_open = uses[index].get_or_insert_with(|| vec![false; layout.vehicles().len()]);
                if let Some(vehicle) = vehicle {
                    is_open[vehicle] = true;
                }
            }
        }
        Ok(uses)
    }

    /// Returns each vertex's node. The corners of walls and floors have none.
    fn add_vertices(&mut self, level: &Field<'_>, layout: &mut Layout<'_>) -> Result<Vec<Option<usize>>, Error> {
        let vertices = level.node.list_under("vertices")?;
        let mut nodes = vec![None; vertices.len()];
        for (index, is_open) in self.uses(level, layout)?.into_iter().enumerate() {
            let Some(is_open) = is_open else { continue };
            let row = &vertices[index];
            let is_used = is_open.contains(&true);
            // A level that only other graphs use need not have a scale.
            let place = if is_used { self.frames.metres(&level.key, rows::point(row)?, row.at)? } else { [0.0; 2] };
            let parameters = Parameters::of(row, 4, self.policy)?;
            let name = rows::name(row.items().get(3))?;
            let vertex =
                Vertex { level: &level.key, index, at: row.at, place, name: name.as_deref(), parameters, is_open };
            let node = self.graph.add_vertex(vertex, layout)?;
            if is_used {
                self.find_lift(node, level, parameters, layout)?;
            }
            nodes[index] = Some(node);
        }
        Ok(nodes)
    }

    fn find_lift(
        &mut self,
        node: usize,
        level: &Field<'_>,
        parameters: Parameters<'_>,
        layout: &mut Layout<'_>,
    ) -> Result<(), Error> {
        let elevation = self.frames.elevation(&level.key);
        if let Some(cabin) = self.cabins.around(layout.node(node).place, elevation, layout)? {
            self.graph.put_in_lift(node, cabin.name, cabin.has_door_on(&level.key).then_some(elevation));
        } else if let Some(lift) = parameters.name("lift")? {
            self.graph.put_in_lift(node, &lift, Some(elevation));
        } else if parameters.name("lift_cabin")?.is_some() && self.policy.heeds("lifts") {
            let why = "this vertex lies in the cabin of no lift that serves its level";
            return Err(refusal(layout.node(node).at, &["lift_cabin"], why));
        }
        Ok(())
    }

    fn add_lanes(&mut self, level: &Field<'_>, nodes: &[Option<usize>], layout: &mut Layout<'_>) -> Result<(), Error> {
        for row in level.node.list_under("lanes")? {
            let parameters = Parameters::of(row, 2, self.policy)?;
            let Some(vehicle) = layout.fleet.number(&graph_of(parameters)?) else { continue };
            let [Some(from), Some(to)] = rows::ends(row, nodes.len())?.map(|index| nodes[index]) else { continue };
            self.graph.add_lane([from, to], vehicle, parameters, row.at, layout)?;
            if parameters.switched_on("bidirectional")?.is_some() {
                self.graph.add_lane([to, from], vehicle, parameters, row.at, layout)?;
            }
        }
        Ok(())
    }
}

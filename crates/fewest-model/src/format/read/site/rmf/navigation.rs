//! A navigation graph: one fleet's one-way lanes, in metres.

use fewest_base::error::Error;

use super::graph::{Graph, Vertex};
use super::rows::{self, Parameters};
use crate::format::read::site::Format;
use crate::format::read::site::fleet::Offer;
use crate::format::read::site::layout::Layout;
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::tree::Node;

pub(super) const FORMAT: Format = Format {
    name: "an Open-RMF navigation graph",
    properties: super::PROPERTIES,
    has_levels: true,
    offer: |_, _, _| Ok(Offer::default()),
    read,
};

fn read(root: &Node<'_>, policy: &Policy, layout: &mut Layout<'_>) -> Result<(), Error> {
    let mut graph = Graph::default();
    for level in rows::levels(root)? {
        let mut nodes = Vec::new();
        for (index, row) in level.node.list_under("vertices")?.iter().enumerate() {
            let parameters = Parameters::of(row, 2, policy)?;
            let name = parameters.name("name")?;
            let vertex = Vertex {
                level: &level.key,
                index,
                at: row.at,
                place: rows::point(row)?,
                name: name.as_deref(),
                parameters,
                is_open: vec![true],
            };
            let node = graph.add_vertex(vertex, layout)?;
            if let Some(lift) = parameters.name("lift")? {
                // A graph has no elevations, so a lift passes the levels in the order of the file.
                graph.put_in_lift(node, &lift, Some(0.0));
            }
            nodes.push(node);
        }
        for row in level.node.list_under("lanes")? {
            let ends = rows::ends(row, nodes.len())?.map(|index| nodes[index]);
            let parameters = Parameters::of(row, 2, policy)?;
            for key in ["is_bidirectional", "bidirectional"] {
                if let Some(at) = parameters.switched_on(key)? {
                    let why = "Open-RMF drives each lane of a navigation graph one way only, whatever this says";
                    return Err(refusal(at, &[key], why));
                }
            }
            graph.add_lane(ends, 0, parameters, row.at, layout)?;
        }
    }
    graph.finish(layout)
}

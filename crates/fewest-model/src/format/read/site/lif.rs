//! VDMA's Layout Interchange Format (LIF) 1.0.
//!
//! Node ids are unique across a file's layouts. An edge is one-way, and may end in another layout. A node or an edge
//! is open only to the vehicle types for which it has properties.

use std::borrow::Cow;
use std::collections::BTreeSet;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::{listed, quoted};

use super::layout::Layout;
use crate::format::read::tree::Node;
use crate::puzzle::Lanes;

/// The key of a layout's list, and the key of its items' properties.
type Part = (&'static str, &'static str);
const NODES: Part = ("nodes", "vehicleTypeNodeProperties");
const EDGES: Part = ("edges", "vehicleTypeEdgeProperties");

/// Visits each node or edge of all layouts, with its vehicle types.
fn for_each<'a>(
    layouts: &'a Node<'a>,
    (key, properties): Part,
    mut visit: impl FnMut(&'a Node<'a>, Vec<Cow<'a, str>>) -> Result<(), Error>,
) -> Result<(), Error> {
    for layout in layouts.list("a list of layouts")? {
        for item in layout.needed(key)?.list("a list")? {
            let types = item.needed(properties)?.list("a list, with an entry for each vehicle type")?.iter();
            visit(
                item,
                types.map(|entry| entry.needed("vehicleTypeId")?.name("a vehicle type")).collect::<Result<_, _>>()?,
            )?;
        }
    }
    Ok(())
}

pub(super) fn vehicle_types<'a>(layouts: &'a Node<'a>) -> Result<BTreeSet<Cow<'a, str>>, Error> {
    let mut all = BTreeSet::new();
    for part in [NODES, EDGES] {
        for_each(layouts, part, |_, types| {
            all.extend(types);
            Ok(())
        })?;
    }
    Ok(all)
}

/// The type that the puzzle names, or else the only one. The error is at a value of the puzzle's.
pub(super) fn choose<'a>(
    types: &'a BTreeSet<Cow<'_, str>>,
    site: &Node<'_>,
    vehicle: Option<&Node<'_>>,
) -> Result<&'a str, Error> {
    let all = listed(types.iter().map(|name| quoted(name)));
    match vehicle {
        _ if types.is_empty() => Err(site.error("the site has no node that is open to any vehicle type")),
        None if types.len() > 1 => {
            Err(site.error(format!("the site has the vehicle types {all}; pick one with `vehicle`")))
        }
        None => Ok(types.first().map_or("", |only| only)),
        Some(vehicle) => {
            let name = vehicle.name("a vehicle type")?;
            let unknown = || vehicle.error(format!("unknown vehicle type {}: the site has {all}", quoted(&name)));
            types.get(&*name).map(|known| &**known).ok_or_else(unknown)
        }
    }
}

pub(super) fn read<'a>(layouts: &'a Node<'a>, vehicle: &str, budget: &Budget) -> Result<Lanes, Error> {
    let (mut layout, mut ticker) = (Layout::default(), budget.ticker());
    for_each(layouts, NODES, |node, types| {
        ticker.spend(8)?;
        let position = node.needed("nodePosition")?;
        layout.add_node(
            node.needed("nodeId")?,
            [position.needed("x")?, position.needed("y")?],
            types.iter().any(|own| own == vehicle),
        )
    })?;
    for_each(layouts, EDGES, |edge, types| {
        ticker.spend(8)?;
        layout
            .add_lane([edge.needed("startNodeId")?, edge.needed("endNodeId")?], types.iter().any(|own| own == vehicle))
    })?;
    layout.finish(layouts)
}

//! The entries that a node or an edge has for its vehicle types.

use fewest_base::error::Error;

use crate::format::read::site::fleet::Fleet;
use crate::format::read::tree::Node;

/// Nodes or edges.
#[derive(Clone, Copy)]
pub(super) struct Part {
    /// The key of a layout's list of them.
    key: &'static str,
    /// The key of an item's entries, in version 1.0 and in version 2.0.
    entry_keys: [&'static str; 2],
}

pub(super) const NODES: Part =
    Part { key: "nodes", entry_keys: ["vehicleTypeNodeProperties", "mobileRobotTypeNodeProperties"] };
pub(super) const EDGES: Part =
    Part { key: "edges", entry_keys: ["vehicleTypeEdgeProperties", "mobileRobotTypeEdgeProperties"] };

impl Part {
    pub(super) fn items<'a>(self, layout: &'a Node<'a>) -> Result<&'a [Node<'a>], Error> {
        layout.needed(self.key)?.list("a list")
    }

    pub(super) fn entries<'a>(self, item: &'a Node<'a>) -> Result<&'a [Node<'a>], Error> {
        item.fields("a table")?;
        let [older, newer] = self.entry_keys;
        let missing = || item.error(format!("the key `{older}` is missing, or `{newer}` in LIF 2.0"));
        filled(item.get(older).or(item.get(newer)).ok_or_else(missing)?)
    }

    /// The item's entries for the types of the fleet, each after its type's number.
    pub(super) fn entries_for<'a>(
        self,
        item: &'a Node<'a>,
        fleet: &Fleet,
    ) -> Result<Vec<(usize, &'a Node<'a>)>, Error> {
        let mut found = Vec::new();
        for entry in self.entries(item)? {
            let mut vehicles: Vec<_> = types(entry)?.iter().filter_map(|name| fleet.number(name)).collect();
            vehicles.sort_unstable();
            vehicles.dedup();
            found.extend(vehicles.into_iter().map(|vehicle| (vehicle, entry)));
        }
        Ok(found)
    }
}

/// Version 2.0 has no ids for types. They are named as version 1.0 suggests: the manufacturer, a dot and the series.
pub(super) fn types(entry: &Node<'_>) -> Result<Vec<String>, Error> {
    let name = |node: &Node<'_>| node.name("a vehicle type").map(String::from);
    if let Some(list) = entry.get("mobileRobotTypes") {
        let joined = |table: &Node<'_>| {
            Ok(format!("{}.{}", name(table.needed("manufacturer")?)?, name(table.needed("seriesName")?)?))
        };
        return filled(list)?.iter().map(joined).collect();
    }
    match entry.get("vehicleTypeIds") {
        Some(list) => filled(list)?.iter().map(name).collect(),
        None => Ok(vec![name(entry.needed("vehicleTypeId")?)?]),
    }
}

fn filled<'a>(list: &'a Node<'a>) -> Result<&'a [Node<'a>], Error> {
    match list.list("a list, with an entry for each vehicle type")? {
        [] => Err(list.error("this list of vehicle types is empty, which LIF forbids; name the types that may pass")),
        items => Ok(items),
    }
}

//! Open-RMF: a fleet adapter's navigation graph, or the traffic editor's building that such graphs are made from.
//!
//! Both have levels, each with a list of vertices and a list of lanes that name those by index. A cell is
//! `LEVEL:INDEX`.

mod building;
mod cabins;
mod frame;
mod globe;
mod graph;
mod navigation;
mod rows;

use super::Format;
use crate::format::read::tree::{Node, Value};

const PROPERTIES: &[&str] = &[
    "speed_limit",
    "mutex",
    "lift",
    "lifts",
    "lift_cabin",
    "demo_mock_lift_name",
    "is_passthrough_point",
    "is_bidirectional",
    "bidirectional",
    "doors",
    "door_name",
    "dock_name",
    "orientation",
    "orientation_constraint",
];

/// Either kind may have `building_name`, so the first vertex tells. A graph has its parameters where a building has z.
pub(super) fn format_of(root: &Node<'_>) -> &'static Format {
    let levels = root.get("levels").and_then(|levels| levels.fields("").ok()).unwrap_or_default();
    let first = levels.iter().find_map(|level| level.node.get("vertices")?.items().first());
    let is_graph = match first.and_then(|vertex| vertex.items().get(2)) {
        Some(third) => matches!(third.value, Value::Table(_) | Value::Null),
        None => root.get("building_name").is_some() && root.get("coordinate_system").is_none(),
    };
    if is_graph { &navigation::FORMAT } else { &building::FORMAT }
}

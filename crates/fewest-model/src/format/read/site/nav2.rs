//! A route graph of Nav2's route server: GeoJSON whose points are nodes, and whose lines are one-way edges.
//!
//! As in Nav2's own loader, an edge goes from `startid` to `endid` whatever its coordinates say, and features of
//! any other geometry are passed over. Metadata is read by the names that Nav2's plugins have by default.

use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::Format;
use super::curve::distance;
use super::fleet::Offer;
use super::layout::{Layout, SiteNode, lane_id};
use super::policy::{Policy, refusal};
use crate::format::read::tree::{Node, Value};
use crate::puzzle::LaneSetup;

pub(super) const FORMAT: Format = Format {
    name: "a Nav2 route graph",
    properties: &[
        "frame",
        "cost",
        "overridable",
        "penalty",
        "speed_limit",
        "abs_speed_limit",
        "abs_time_taken",
        "operations",
        "wait_for",
    ],
    has_levels: false,
    offer: |_, _, _| Ok(Offer::default()),
    read,
};

/// The frame of a node that names none.
const DEFAULT_FRAME: &str = "map";
/// Editors also write a system of degrees on graphs in metres, so it is believed only if no lane is this long.
const LEAST_LONGEST_LANE_IN_DEGREES: f64 = 1.0;

fn read(root: &Node<'_>, policy: &Policy, layout: &mut Layout<'_>) -> Result<(), Error> {
    let mut edges = Vec::new();
    let mut first_frame = None;
    let mut node_penalties = Vec::new();
    let mut node_waits = Vec::new();
    for feature in root.needed("features")?.list("a list of features")? {
        layout.spend(1)?;
        feature.fields("a feature")?;
        let Some(geometry) = feature.get("geometry") else { continue };
        match geometry.needed("type")?.text() {
            Some("Point") => {
                let properties = feature.needed("properties")?;
                add_node(properties, geometry.needed("coordinates")?, layout)?;
                refuse_other_frame(properties, &mut first_frame, policy)?;
                node_waits.push(wait(properties, policy)?);
                node_penalties.push(metadata(properties, "penalty", policy));
            }
            Some("LineString" | "MultiLineString") => edges.push(feature.needed("properties")?),
            _ => {}
        }
    }
    for edge in edges {
        let start = edge.needed("startid")?;
        let ends = [layout.find(start)?, layout.find(edge.needed("endid")?)?];
        if ends[0] == ends[1] {
            continue;
        }
        let [from, to] = layout.places(ends);
        let length = distance(from, to);
        let lane = LaneSetup {
            id: lane_id(edge.get("id"))?,
            cost: cost(edge, length, node_penalties[ends[1]], policy)?,
            speed: speed(edge, length, policy)?,
            speed_percent: speed_percent(edge, policy)?,
            wait: Some(wait(edge, policy)? + node_waits[ends[1]]),
            ..LaneSetup::default()
        };
        layout.add_lane(ends, 0, lane, start.at)?;
    }
    let system = root.get("crs").and_then(|crs| crs.get("properties")?.get("name")?.text());
    if system.is_some_and(|name| name.ends_with("CRS84") || name.ends_with(":4326")) {
        layout.refuse_degrees(LEAST_LONGEST_LANE_IN_DEGREES, policy)?;
    }
    Ok(())
}

fn add_node(properties: &Node<'_>, coordinates: &Node<'_>, layout: &mut Layout<'_>) -> Result<(), Error> {
    let [x, y, ..] = coordinates.items() else { return Err(coordinates.unexpected("a place: [x, y]")) };
    let id = properties.needed("id")?;
    let number = layout.add_node(SiteNode {
        name: id.name("a node's id")?.into(),
        at: id.at,
        place: [x.coordinate()?, y.coordinate()?],
        level: String::new(),
        is_open: vec![true],
    })?;
    let name = properties.get("metadata").and_then(|table| table.get("name")).or(properties.get("name"));
    match name.and_then(Node::text) {
        Some(name) if !name.is_empty() => layout.add_station(name, &[number], id.at),
        _ => Ok(()),
    }
}

/// Nav2 transforms frames at run time, by what only the robot knows.
fn refuse_other_frame<'a>(node: &'a Node<'_>, first: &mut Option<&'a str>, policy: &Policy) -> Result<(), Error> {
    let stated = policy.get(node, "frame");
    let frame = stated.and_then(Node::text).filter(|name| !name.is_empty()).unwrap_or(DEFAULT_FRAME);
    let first = *first.get_or_insert(frame);
    if frame == first {
        return Ok(());
    }
    let why = format!(
        "this node is in the frame {} and an earlier one in {}, so their distance is not known \
        (a node without a frame is in `{DEFAULT_FRAME}`)",
        quoted(frame),
        quoted(first)
    );
    Err(refusal(stated.unwrap_or(node).at, &["frame"], &why))
}

fn metadata<'n, 'a>(properties: &'n Node<'a>, key: &str, policy: &Policy) -> Option<&'n Node<'a>> {
    policy.get(properties.get("metadata")?, key)
}

/// The time that all operations of a node or an edge wait for.
fn wait(properties: &Node<'_>, policy: &Policy) -> Result<f64, Error> {
    let operations: Vec<&Node<'_>> = match policy.get(properties, "operations").map(|node| &node.value) {
        Some(Value::Table(fields)) => fields.iter().map(|field| &field.node).collect(),
        Some(Value::List(items)) => items.iter().collect(),
        _ => Vec::new(),
    };
    let waits = operations.into_iter().filter_map(|operation| metadata(operation, "wait_for", policy));
    waits.map(|wait| Ok(wait.number()?.max(0.0))).sum()
}

/// A cost that can be overridden is, by Nav2's default scorer. Penalties are added to the length with a weight of 1.
fn cost(edge: &Node<'_>, length: f64, of_end: Option<&Node<'_>>, policy: &Policy) -> Result<Option<f64>, Error> {
    if let Some(overridable) = policy.get(edge, "overridable")
        && !overridable.switch()?
        && policy.heeds("cost")
    {
        let missing = || refusal(overridable.at, &["overridable"], "it is false, and the edge has no `cost`");
        return policy.positive(edge, "cost")?.ok_or_else(missing).map(Some);
    }
    let penalties = [metadata(edge, "penalty", policy), of_end];
    let Some(first) = penalties.into_iter().flatten().next() else { return Ok(None) };
    let cost = length + penalties.into_iter().flatten().map(Node::number).sum::<Result<f64, _>>()?;
    if cost < 0.0 {
        return Err(refusal(first.at, &["penalty"], "it makes an edge cost less than nothing"));
    }
    Ok(Some(cost))
}

/// To Nav2, a limit or a time that is not above 0 is none.
fn speed(edge: &Node<'_>, length: f64, policy: &Policy) -> Result<Option<f64>, Error> {
    let number = |key: &str| metadata(edge, key, policy).map(Node::number).transpose();
    let limit = number("abs_speed_limit")?;
    let measured = number("abs_time_taken")?.filter(|&time| time > 0.0).map(|time| length.max(0.001) / time);
    Ok([limit, measured].into_iter().flatten().filter(|&speed| speed > 0.0).reduce(f64::min))
}

fn speed_percent(edge: &Node<'_>, policy: &Policy) -> Result<Option<f64>, Error> {
    let Some(node) = metadata(edge, "speed_limit", policy) else { return Ok(None) };
    let percent = node.number()?;
    if percent <= 0.0 {
        return Err(refusal(node.at, &["speed_limit"], "it is a percentage, which must be above 0"));
    }
    Ok(Some(percent).filter(|&percent| percent < 100.0))
}

//! The levels of a model's points, from their heights and from the maps of the VDA 5050 driver.
//!
//! Two vehicles pass over each other only if their heights differ by at least that of a vehicle. So points that are
//! nearer in height share a level, and a slope that joins two levels by smaller steps is refused.

use std::collections::BTreeSet;

use fewest_base::error::Error;

use super::element;
use super::vehicles::Vehicle;
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::tree::Node;

/// Of a vehicle that states none, in millimetres.
const DEFAULT_HEIGHT: f64 = 1000.0;
const MAP: &str = "vda5050:mapId";

/// The name of each point's level.
pub(super) fn of_points(model: &Node<'_>, vehicles: &[Vehicle<'_>], policy: &Policy) -> Result<Vec<String>, Error> {
    let tallest = vehicles.iter().map(|vehicle| vehicle.height().unwrap_or(DEFAULT_HEIGHT)).fold(1.0, f64::max);
    let floors = floors(model, tallest, policy)?;
    let Some(maps) = maps(model, policy)? else { return Ok(floors.iter().map(f64::to_string).collect()) };
    Ok(maps.iter().zip(floors).map(|(map, floor)| format!("{map}/{floor}")).collect())
}

struct Height {
    point: usize,
    millimetres: f64,
    at: usize,
    key: &'static str,
}

/// By point: the height of the lowest point on its level.
fn floors(model: &Node<'_>, tallest: f64, policy: &Policy) -> Result<Vec<f64>, Error> {
    let mut heights = Vec::new();
    for (point, element) in model.all("point").enumerate() {
        let key = if element.get("zPosition").is_some() { "zPosition" } else { "positionZ" };
        let stated = policy.get(element, key);
        // Adding 0 turns -0 into 0, so that one level has one name.
        let millimetres = stated.map_or(Ok(0.0), Node::coordinate)? + 0.0;
        heights.push(Height { point, millimetres, at: stated.unwrap_or(element).at, key });
    }
    heights.sort_by(|one, other| one.millimetres.total_cmp(&other.millimetres));
    let mut floors = vec![0.0; heights.len()];
    for level in heights.chunk_by(|lower, higher| higher.millimetres - lower.millimetres < tallest) {
        let floor = level[0].millimetres;
        for height in level {
            if height.millimetres - floor >= tallest {
                let why = format!("the points rise to here by steps of less than a vehicle's height, {tallest} mm");
                return Err(refusal(height.at, &[height.key], &format!("{why}, so they form no levels")));
            }
            floors[height.point] = floor;
        }
    }
    Ok(floors)
}

/// By point: its map, or else the one that all vehicles have. `None` unless the points are on several.
fn maps<'a>(model: &'a Node<'a>, policy: &Policy) -> Result<Option<Vec<&'a str>>, Error> {
    let map_of = |element: &'a Node<'a>| element::property(element, MAP).and_then(Node::text);
    let of_vehicles: BTreeSet<&str> = model.all("vehicle").filter_map(map_of).collect();
    let default = of_vehicles.first().copied().filter(|_| of_vehicles.len() == 1);
    let all: BTreeSet<&str> = model.all("point").filter_map(|point| map_of(point).or(default)).collect();
    if all.len() < 2 || !policy.heeds(MAP) {
        return Ok(None);
    }
    let missing = |point: &Node<'_>| refusal(point.at, &[MAP], "the points are on several maps, and this names none");
    let maps = model.all("point").map(|point| map_of(point).or(default).ok_or_else(|| missing(point)));
    maps.collect::<Result<_, _>>().map(Some)
}

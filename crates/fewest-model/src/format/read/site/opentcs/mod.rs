//! An openTCS plant model, of any version from 0.0.2 to 7.0. Its unit is the millimetre.
//!
//! Points are nodes, paths are lanes in each direction that has a velocity, and locations are stations. Each of the
//! model's vehicles is a vehicle type.

mod blocks;
mod drawing;
mod element;
mod envelopes;
mod levels;
mod paths;
mod polygon;
mod vehicles;

use fewest_base::error::Error;

use self::drawing::Drawing;
use self::vehicles::Vehicle;
use super::Format;
use super::layout::{Layout, SiteNode};
use super::policy::{Policy, refusal};
use super::zone::Zone;
use crate::format::read::tree::Node;

pub(super) const FORMAT: Format = Format {
    name: "an openTCS plant model",
    properties: &[
        "version",
        "positionZ",
        "zPosition",
        "vda5050:mapId",
        "REPORT_POSITION",
        "maxVehicleBoundingBox",
        "length",
        "maxVelocity",
        "maxReverseVelocity",
        "locked",
        "controlPoint",
        "CONTROL_POINTS",
        "tcs:routingCostForward",
        "tcs:routingCostReverse",
        "routingCost",
        "typeLock",
        "typeMaxVelocity",
        "typeMaxReverseVelocity",
        "staticRoute",
        "peripheralOperation",
        "block",
        "member",
        "SAME_DIRECTION_ONLY",
        "vehicleEnvelope",
        "vehicle",
    ],
    has_levels: true,
    offer: vehicles::offer,
    read,
};

/// The major and the minor number of the newest version whose properties are all known.
const NEWEST: [u32; 2] = [7, 0];

/// A point or a path: what a vehicle holds while it is there.
struct Resource<'a> {
    element: &'a Node<'a>,
    /// Its node, or its lanes. It is empty if no vehicle may use it.
    zone: Zone,
}

fn read(root: &Node<'_>, policy: &Policy, layout: &mut Layout<'_>) -> Result<(), Error> {
    let model = root.needed("model")?;
    refuse_newer(model, policy)?;
    policy.refuse(model, "staticRoute", "a plan picks its own routes")?;
    let vehicles = vehicles::chosen(model, policy, layout.fleet)?;
    let mut resources = add_points(model, &vehicles, policy, layout)?;
    let drawing = Drawing::new(model)?;
    for path in model.all("path") {
        resources.push(paths::add(path, &vehicles, &drawing, policy, layout)?);
    }
    for location in model.all("location") {
        add_location(location, policy, layout)?;
    }
    let blocks = blocks::add(model, &resources, policy, layout)?;
    envelopes::add(&resources, &blocks, &vehicles, policy, layout)
}

fn refuse_newer(model: &Node<'_>, policy: &Policy) -> Result<(), Error> {
    let Some(version) = policy.get(model, "version") else { return Ok(()) };
    let mut numbers = version.text().unwrap_or_default().split('.').map(|part| part.trim().parse::<u32>().ok());
    let major = numbers.next().flatten().ok_or_else(|| version.unexpected("a version, such as 7.0.0"))?;
    let minor = numbers.next().flatten().unwrap_or(0);
    if [major, minor] > NEWEST {
        let why = format!("a model newer than {}.{} may have properties that are not known", NEWEST[0], NEWEST[1]);
        return Err(refusal(version.at, &["version"], &why));
    }
    Ok(())
}

fn add_points<'a>(
    model: &'a Node<'a>,
    vehicles: &[Vehicle<'_>],
    policy: &Policy,
    layout: &mut Layout<'_>,
) -> Result<Vec<Resource<'a>>, Error> {
    let mut resources = Vec::new();
    for (point, level) in model.all("point").zip(levels::of_points(model, vehicles, policy)?) {
        if let Some(kind) = point.get("type").filter(|kind| kind.is_word("REPORT_POSITION"))
            && policy.heeds("REPORT_POSITION")
        {
            return Err(refusal(kind.at, &["REPORT_POSITION"], "a vehicle may have to wait on any node of its plan"));
        }
        let room = vehicles::room_on(point, policy)?;
        let node = layout.add_node(SiteNode {
            name: element::name(point)?.to_owned(),
            at: point.at,
            place: element::position(point)?.map(element::metres),
            level,
            is_open: vehicles.iter().map(|vehicle| vehicle.fits(room)).collect(),
        })?;
        resources.push(Resource { element: point, zone: Zone { nodes: vec![node], lanes: Vec::new() } });
    }
    Ok(resources)
}

/// No vehicle may be sent to a location that is locked, so its name stands for no node.
fn add_location(location: &Node<'_>, policy: &Policy, layout: &mut Layout<'_>) -> Result<(), Error> {
    let nodes = linked_nodes(location, layout)?;
    let open = if element::is_locked(location, policy)? { &[][..] } else { &nodes };
    layout.add_station(element::name(location)?, open, location.at)
}

fn linked_nodes(location: &Node<'_>, layout: &Layout<'_>) -> Result<Vec<usize>, Error> {
    location.all("link").map(|link| layout.find(element::attribute(link, "point")?)).collect()
}

//! Blocks as zones.

use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::FxHashMap;

use super::{Resource, element, linked_nodes};
use crate::format::read::site::layout::Layout;
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::site::zone::Zone;
use crate::format::read::tree::Node;

pub(super) struct Blocks {
    pub(super) zones: Vec<Zone>,
    /// By resource: the blocks that it is a member of.
    pub(super) of_resource: Vec<Vec<usize>>,
}

/// What a block's member can name.
struct Names<'a> {
    resources: FxHashMap<&'a str, usize>,
    locations: FxHashMap<&'a str, &'a Node<'a>>,
}

pub(super) fn add(
    model: &Node<'_>,
    resources: &[Resource<'_>],
    policy: &Policy,
    layout: &mut Layout<'_>,
) -> Result<Blocks, Error> {
    let names = Names::new(model, resources)?;
    let mut blocks = Blocks { zones: Vec::new(), of_resource: vec![Vec::new(); resources.len()] };
    for block in model.all("block") {
        if !policy.heeds("block") || !holds_one_vehicle(block, policy)? {
            continue;
        }
        let mut zone = Zone::default();
        let mut locations = Vec::new();
        for member in block.all("member") {
            layout.spend(1)?;
            let name = element::name(member)?;
            if let Some(&resource) = names.resources.get(name) {
                zone.add(&resources[resource].zone);
                blocks.of_resource[resource].push(blocks.zones.len());
            } else {
                let unknown = || member.error(format!("the model has no point, path or location {}", quoted(name)));
                locations.push((member, *names.locations.get(name).ok_or_else(unknown)?));
            }
        }
        let zone = zone.with_nodes_between();
        for (member, location) in locations.into_iter().filter(|_| policy.heeds("member")) {
            let nodes = linked_nodes(location, layout)?;
            layout.spend(nodes.len())?;
            if nodes.iter().any(|node| zone.nodes.binary_search(node).is_err()) {
                let why =
                    "a vehicle holds this location only while it works there, and its points are outside the block";
                return Err(refusal(member.at, &["member"], why));
            }
        }
        layout.add_zone(zone.clone())?;
        blocks.zones.push(zone);
    }
    Ok(blocks)
}

/// `false` for a block that is ignored.
fn holds_one_vehicle(block: &Node<'_>, policy: &Policy) -> Result<bool, Error> {
    const SAME_DIRECTION: &str = "SAME_DIRECTION_ONLY";
    match block.get("type") {
        Some(kind) if kind.is_word(SAME_DIRECTION) && policy.heeds(SAME_DIRECTION) => {
            Err(refusal(kind.at, &[SAME_DIRECTION], "a zone holds one vehicle, and not several that go one way"))
        }
        Some(kind) if kind.is_word(SAME_DIRECTION) => Ok(false),
        Some(kind) if !kind.is_word("SINGLE_VEHICLE_ONLY") => {
            Err(kind.unexpected("SINGLE_VEHICLE_ONLY or SAME_DIRECTION_ONLY"))
        }
        _ => Ok(true),
    }
}

impl<'a> Names<'a> {
    fn new(model: &'a Node<'a>, resources: &[Resource<'a>]) -> Result<Names<'a>, Error> {
        let mut names = Names { resources: FxHashMap::default(), locations: FxHashMap::default() };
        for (number, resource) in resources.iter().enumerate() {
            let name = element::name(resource.element)?;
            if names.resources.insert(name, number).is_some() {
                return Err(resource.element.error(format!("an earlier point or path has the name {}", quoted(name))));
            }
        }
        for location in model.all("location") {
            names.locations.insert(element::name(location)?, location);
        }
        Ok(names)
    }
}

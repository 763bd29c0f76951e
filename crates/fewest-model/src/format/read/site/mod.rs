//! A site's own file as lanes. Cells are named by their ids, and a lane is as long as the straight line between its ends.

mod layout;
mod lif;
mod nav2;

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use super::context::NamedFile;
use super::tree::{self, Node};
use crate::puzzle::Board;

pub(super) fn is_site(root: &Node<'_>) -> bool {
    root.get("features").or(root.get("layouts")).is_some()
}

/// The value of `site` and of the keys beside it, which stand in the puzzle's file.
pub(super) struct Keys<'a> {
    pub(super) name: &'a Node<'a>,
    pub(super) vehicle: Option<&'a Node<'a>>,
    pub(super) lift: Option<&'a Node<'a>>,
    pub(super) ignore: Option<&'a Node<'a>>,
    pub(super) no_turn: Option<&'a Node<'a>>,
}

pub(super) fn read(file: &NamedFile, keys: &Keys<'_>, budget: &Budget) -> Result<Board, Error> {
    let Keys { name, vehicle, lift, ignore, no_turn } = *keys;
    if let Some(node) = lift.or(ignore) {
        return Err(node.error("neither a Nav2 route graph nor a LIF layout takes this key"));
    }
    let kinds = "a site is a Nav2 route graph (GeoJSON) or a VDMA LIF layout (JSON)";
    if !file.text.trim_start().starts_with('{') {
        return Err(file.placed(Error::at(0, format!("this is no JSON object; {kinds}"))));
    }
    let (root, _memory) = tree::from_json(&file.text, budget).map_err(|error| file.placed(error))?;
    let lanes = match (root.get("features"), root.get("layouts"), vehicle) {
        (Some(_), None, Some(vehicle)) => return Err(vehicle.error("a Nav2 route graph has no vehicle types")),
        (Some(features), None, None) => nav2::read(features, budget),
        (None, Some(layouts), _) => {
            let types = lif::vehicle_types(layouts).map_err(|error| file.placed(error))?;
            lif::read(layouts, lif::choose(&types, name, vehicle)?, budget)
        }
        _ => Err(root.error(format!("{kinds}, with either `features` or `layouts`"))),
    };
    let mut lanes = lanes.map_err(|error| file.placed(error))?;
    no_turn.map_or(Ok(()), |node| super::lanes::read_turns(node, &mut lanes))?;
    lanes.site();
    super::lanes::finish(lanes, |_| None)
}

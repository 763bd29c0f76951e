//! The keys for vehicles on a graph: `clearance`, `exclusive`, `loaded` and `came_by`.

use fewest_base::error::Error;

use super::placement::read_place;
use super::tree::Node;
use crate::puzzle::{Place, Setup};

pub(super) struct Keys<'a> {
    pub(super) clearance: Option<&'a Node<'a>>,
    pub(super) exclusive: Option<&'a Node<'a>>,
    pub(super) loaded: Option<&'a Node<'a>>,
    pub(super) came_by: Option<&'a Node<'a>>,
}

pub(super) fn read(keys: &Keys<'_>, setup: &mut Setup) -> Result<(), Error> {
    if let Some(node) = keys.clearance {
        setup.at(node.at).clearance(node.number()?);
    }
    for zone in keys.exclusive.map_or(Ok(&[][..]), |node| node.list("a list of zones"))? {
        let places = zone.list("a zone: a list of cells and lanes, within the list of zones")?;
        let places = places.iter().map(|place| Ok((read_place(place)?, Some(place.at))));
        setup.at(zone.at).exclusive_of(places.collect::<Result<_, Error>>()?);
    }
    for label in keys.loaded.map_or(&[][..], Node::items) {
        setup.at(label.at).loaded(&label.name("a label")?);
    }
    for lane in keys.came_by.map_or(Ok(&[][..]), |node| node.list("a list of lanes"))? {
        let Place::Lane([from, to]) = read_place(lane)? else { return Err(lane.unexpected("a lane as [from, to]")) };
        setup.at(lane.at).came_by(from, to);
    }
    Ok(())
}

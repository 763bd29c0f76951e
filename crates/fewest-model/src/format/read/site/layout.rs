//! Nodes with their places, and one-way lanes between them.

use fewest_base::error::Error;
use fewest_base::words::{quoted, suggestion};
use rustc_hash::FxHashMap;

use crate::format::read::tree::Node;
use crate::puzzle::Lanes;

#[derive(Default)]
pub(super) struct Layout {
    lanes: Lanes,
    /// `None` for a node that is closed to the vehicle.
    nodes: FxHashMap<String, Option<[f64; 2]>>,
}

impl Layout {
    pub(super) fn add_node(&mut self, id: &Node<'_>, [x, y]: [&Node<'_>; 2], is_open: bool) -> Result<(), Error> {
        let (name, place) = (id.name("a node's id")?, [x.coordinate()?, y.coordinate()?]);
        if self.nodes.insert(name.to_string(), is_open.then_some(place)).is_some() {
            return Err(id.error(format!("two nodes have the id {}", quoted(&name))));
        }
        if is_open {
            self.lanes.cell(&name).xy(&name, place[0], place[1]);
        }
        Ok(())
    }

    /// All nodes must have been added.
    pub(super) fn add_lane(&mut self, [from, to]: [&Node<'_>; 2], is_open: bool) -> Result<(), Error> {
        let find = |id: &Node<'_>| {
            let name = id.name("a node's id")?;
            let missing = || {
                let near = suggestion(&name, self.nodes.keys().map(String::as_str));
                id.error(format!("this lane names the node {}, which does not exist{near}", quoted(&name)))
            };
            Ok::<_, Error>((*self.nodes.get(&*name).ok_or_else(missing)?, name.into_owned()))
        };
        let (true, (Some([x, y]), tail), (Some([to_x, to_y]), head)) = (is_open, find(from)?, find(to)?) else {
            return Ok(());
        };
        let length = (to_x - x).hypot(to_y - y).to_string();
        self.lanes.add([&tail, &head], Some(&length), false).map_err(|error| error.or_at(from.at))
    }

    pub(super) fn finish(self, whole: &Node<'_>) -> Result<Lanes, Error> {
        if self.nodes.values().all(Option::is_none) { Err(whole.error("the site has no node")) } else { Ok(self.lanes) }
    }
}

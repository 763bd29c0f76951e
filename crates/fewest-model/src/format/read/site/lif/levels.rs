//! The level of a node: its layout's `layoutLevelId`, or else its `mapId`.
//!
//! A layout alone is no level, since one floor may be cut into several.

use fewest_base::error::Error;
use rustc_hash::FxHashMap;

use super::Plane;
use super::entries::NODES;
use crate::format::read::site::policy::Policy;
use crate::format::read::tree::Node;

pub(super) struct Levels {
    /// The level that some layout gives a map. It holds for that map in layouts that name no level.
    of_map: FxHashMap<String, String>,
}

impl Levels {
    pub(super) fn new(planes: &[Plane<'_>], policy: &Policy) -> Result<Levels, Error> {
        let mut of_map = FxHashMap::default();
        for plane in planes {
            let Some(level) = id(plane, plane.table, "layoutLevelId", policy)? else { continue };
            for node in NODES.items(plane.table)? {
                of_map.entry(map(plane, node, policy)?).or_insert_with(|| level.clone());
            }
        }
        Ok(Levels { of_map })
    }

    pub(super) fn of(&self, plane: &Plane<'_>, node: &Node<'_>, policy: &Policy) -> Result<String, Error> {
        if let Some(level) = id(plane, plane.table, "layoutLevelId", policy)? {
            return Ok(level);
        }
        let map = map(plane, node, policy)?;
        Ok(self.of_map.get(&map).cloned().unwrap_or(map))
    }
}

fn map(plane: &Plane<'_>, node: &Node<'_>, policy: &Policy) -> Result<String, Error> {
    Ok(id(plane, node, "mapId", policy)?.or_else(|| plane.origin.clone()).unwrap_or_default())
}

/// Places of different origins cannot be compared, so an id holds within its origin only.
fn id(plane: &Plane<'_>, table: &Node<'_>, key: &str, policy: &Policy) -> Result<Option<String>, Error> {
    let id = policy.get(table, key).map(|id| id.name("an id")).transpose()?.filter(|id| !id.is_empty());
    Ok(id.map(|id| plane.origin.as_ref().map_or_else(|| id.to_string(), |origin| format!("{origin}/{id}"))))
}

//! The vehicle types whose lanes are read: those that `vehicle` names, or else the site's only one.

use std::collections::BTreeSet;

use fewest_base::error::Error;
use fewest_base::words::{listed, quoted};

use super::{Format, Keys};
use crate::format::read::tree::{Node, Value};

/// Each type has lanes of its own, so this bounds how much larger than its file a site can be.
const MOST_TYPES: usize = 64;

/// The vehicle types that a file has.
#[derive(Default)]
pub(super) struct Offer {
    pub(super) types: BTreeSet<String>,
    /// Whether the file treats them all alike, so that none needs to be picked.
    pub(super) are_alike: bool,
}

pub(super) struct Fleet {
    /// Sorted. A type's *number* is its place here. A site without types has one, whose name is empty.
    pub(super) types: Vec<String>,
    /// Whether `vehicle` is a table, whose names the board must know.
    pub(super) is_by_label: bool,
}

impl Fleet {
    /// An error has its origin in the puzzle's file.
    pub(super) fn choose(offer: &Offer, format: &Format, keys: &Keys<'_>) -> Result<Fleet, Error> {
        let all = || listed(offer.types.iter().map(|name| quoted(name)));
        let Some(vehicle) = keys.vehicle else {
            if offer.types.len() > 1 && !offer.are_alike {
                let message = format!("the site has the vehicle types {}; pick one with `vehicle`", all());
                return Err(keys.name.error(message));
            }
            let only = offer.types.first().cloned().unwrap_or_default();
            return Ok(Fleet { types: vec![only], is_by_label: false });
        };
        if offer.types.is_empty() {
            return Err(vehicle.error(format!("this is {} that has no vehicle types", format.name)));
        }
        let is_by_label = matches!(vehicle.value, Value::Table(_));
        let named = match &vehicle.value {
            Value::Table(fields) => fields.iter().map(|field| &field.node).collect(),
            _ => vec![vehicle],
        };
        let mut types = BTreeSet::new();
        for node in named {
            let name = node.name("a vehicle type")?;
            if !offer.types.contains(&*name) {
                return Err(node.error(format!("unknown vehicle type {}: the site has {}", quoted(&name), all())));
            }
            types.insert(name.into_owned());
        }
        if !(1..=MOST_TYPES).contains(&types.len()) {
            return Err(vehicle.error(format!("`vehicle` must name from 1 to {MOST_TYPES} types")));
        }
        Ok(Fleet { types: types.into_iter().collect(), is_by_label })
    }

    pub(super) fn number(&self, name: &str) -> Option<usize> {
        self.types.binary_search_by(|known| known.as_str().cmp(name)).ok()
    }

    /// The name that marks a type's lanes and turns. Where there is one type, they need no mark.
    pub(super) fn tag(&self, vehicle: usize) -> Option<&str> {
        (self.types.len() > 1).then(|| self.types[vehicle].as_str())
    }

    /// Refuses a `no_turn` that has a list for a type whose lanes were not read.
    pub(super) fn refuse_other_types(&self, no_turn: &Node<'_>) -> Result<(), Error> {
        let Value::Table(fields) = &no_turn.value else { return Ok(()) };
        let other = fields.iter().find(|field| field.key != "*" && self.number(&field.key).is_none());
        other.map_or(Ok(()), |field| {
            Err(Error::at(field.at, format!("`no_turn` names the type {}, which no vehicle has", quoted(&field.key))))
        })
    }
}

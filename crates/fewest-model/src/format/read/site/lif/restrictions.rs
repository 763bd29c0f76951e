//! What the entries of both nodes and edges say about loads.

use fewest_base::error::Error;

use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::tree::Node;

/// Which vehicles may pass.
#[derive(Clone, Copy)]
pub(super) struct Loads {
    unloaded: bool,
    loaded: bool,
}

impl Loads {
    pub(super) const ANY: Loads = Loads { unloaded: true, loaded: true };

    pub(super) fn read(entry: &Node<'_>, policy: &Policy) -> Result<Loads, Error> {
        let Some(restriction) = policy.get(entry, "loadRestriction") else { return Ok(Loads::ANY) };
        let unloaded = restriction.needed("unloaded")?.switch()?;
        let loaded = restriction.needed("loaded")?.switch()?;
        if let Some(sets) = policy.get(restriction, "loadSetNames")
            && loaded
            && !sets.items().is_empty()
        {
            let why = "only some loads may pass here, and a puzzle does not say which load a vehicle has";
            return Err(refusal(sets.at, &["loadSetNames"], why));
        }
        Ok(Loads { unloaded, loaded })
    }

    pub(super) fn and(self, other: Loads) -> Loads {
        Loads { unloaded: self.unloaded && other.unloaded, loaded: self.loaded && other.loaded }
    }

    pub(super) fn allows_any(self) -> bool {
        self.unloaded || self.loaded
    }

    /// As a lane's `loaded`.
    pub(super) fn condition(self) -> Option<bool> {
        (self.unloaded != self.loaded).then_some(self.loaded)
    }
}

/// A vehicle that must pick or drop wherever it passes here would change its load without a stop.
pub(super) fn refuse_load_handling(entry: &Node<'_>, policy: &Policy) -> Result<(), Error> {
    let is_load_handling = |action: &&Node<'_>| {
        let says = |key: &str, word: &str| action.get(key).is_some_and(|value| value.is_word(word));
        says("requirementType", "REQUIRED") && (says("actionType", "pick") || says("actionType", "drop"))
    };
    let actions = policy.get(entry, "actions").map_or(&[][..], Node::items);
    actions.iter().find(is_load_handling).map_or(Ok(()), |action| {
        Err(refusal(action.at, &["actions"], "this one is required, and changes the load of each vehicle that passes"))
    })
}

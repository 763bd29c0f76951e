//! What the entries of both nodes and edges say about loads.

use std::collections::BTreeSet;

use fewest_base::error::Error;

use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::tree::Node;

/// Which vehicles may pass.
#[derive(Clone)]
pub(super) struct Loads {
    unloaded: bool,
    loaded: bool,
    /// Unless it is empty, the only kinds of load that may pass.
    pub(super) sets: BTreeSet<String>,
}

impl Loads {
    pub(super) const ANY: Loads = Loads { unloaded: true, loaded: true, sets: BTreeSet::new() };

    pub(super) fn read(entry: &Node<'_>, policy: &Policy) -> Result<Loads, Error> {
        let Some(restriction) = policy.get(entry, "loadRestriction") else { return Ok(Loads::ANY) };
        let unloaded = restriction.needed("unloaded")?.switch()?;
        let loaded = restriction.needed("loaded")?.switch()?;
        let sets = policy.get(restriction, "loadSetNames").filter(|_| loaded).map_or(&[][..], Node::items);
        let sets = sets.iter().map(|set| set.name("a load set's name").map(String::from));
        Ok(Loads { unloaded, loaded, sets: sets.collect::<Result<_, _>>()? })
    }

    pub(super) fn and(&self, other: &Loads) -> Loads {
        let both_name_sets = !self.sets.is_empty() && !other.sets.is_empty();
        let sets = if both_name_sets { &self.sets & &other.sets } else { &self.sets | &other.sets };
        let loaded = self.loaded && other.loaded && !(both_name_sets && sets.is_empty());
        Loads { unloaded: self.unloaded && other.unloaded, loaded, sets: if loaded { sets } else { BTreeSet::new() } }
    }

    pub(super) fn allows_any(&self) -> bool {
        self.unloaded || self.loaded
    }

    /// As a lane's `loaded`.
    pub(super) fn condition(&self) -> Option<bool> {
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

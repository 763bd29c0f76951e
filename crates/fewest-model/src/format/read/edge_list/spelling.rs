//! Cells of an edge list that are likely meant as one: `hall` and `Hall`, or `3` and `3.0`.

use std::borrow::Cow;

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::is_integer;
use rustc_hash::FxHashMap;

use crate::puzzle::Network;

/// What `ignore` lists to keep such cells apart.
pub const SPELLING: &str = "spelling";

/// The pairs of such names. If a name is in any pair, it is in one of these.
pub fn twins<'a>(network: &'a Network, budget: &Budget) -> Result<Vec<[&'a str; 2]>, Stop> {
    let mut twins = Vec::new();
    let mut firsts = FxHashMap::default();
    let mut ticker = budget.ticker();
    for name in &network.names {
        ticker.spend(2)?;
        let plain = plain(name);
        if plain == **name {
            continue;
        }
        let twin = network.find(&(&*plain).into()).filter(|_| network.has_name(&plain));
        match twin {
            Some(twin) => twins.push([&*network.names[twin as usize], name]),
            None => twins.extend(firsts.insert(plain, &**name).map(|earlier| [earlier, &**name])),
        }
    }
    Ok(twins)
}

/// pandas writes a whole number as `3.0` where its column also has fractions or gaps.
fn plain(name: &str) -> Cow<'_, str> {
    match name.strip_suffix(".0").filter(|whole| is_integer(whole)) {
        Some(whole) => whole.into(),
        None if name.chars().any(char::is_uppercase) => name.to_lowercase().into(),
        None => name.into(),
    }
}

//! Position classes (de Bruijn, 1972), for any board and any jumps.
//!
//! A *parity set* is one of which every hop changes an even number of cells. No move changes whether it holds an odd
//! number of pieces. These sets are the null space of the hops modulo 2, and a basis of it tells all classes apart.

use crate::game::{Game, Pattern};
use crate::set::{Bits, Set, set_of, size};

/// A basis of the parity sets that have none of the cells to `avoid`.
pub fn parity_sets(game: &Game, avoid: Set) -> Vec<Set> {
    let mut basis: Vec<Set> = (set_of(0..game.cells()) & !avoid).cells().map(Set::only).collect();
    for hop in game.hops() {
        let is_odd = |set: &Set| size(set & hop.changed()) % 2 == 1;
        let Some(first) = basis.iter().position(is_odd) else { continue };
        let pivot = basis.remove(first);
        basis.iter_mut().filter(|set| is_odd(set)).for_each(|set| *set ^= pivot);
    }
    basis
}

/// Whether every position of the pattern has another parity on this set than the start.
pub fn tells_apart(set: Set, start: Set, pattern: &Pattern) -> bool {
    set & pattern.loose == 0 && size(set & (start ^ pattern.fixed)) % 2 == 1
}

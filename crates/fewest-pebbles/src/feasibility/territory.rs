//! Shares out the vertices among the classes, so that loose pieces can be given goals that they can reach.
//!
//! From the leaves up, each class takes the least of its corridor that gives all its pieces a place, which leaves the
//! most for the classes above. It is a guess where zones overlap: whatever is built on it is decided exactly.

use fewest_base::budget::{Budget, Stop};
use rustc_hash::FxHashMap;

use super::classes::Classes;
use super::region::{NONE, Region};

/// The class that may end on each vertex, given the class of each piece. There are two holes or more.
pub(super) fn share_out(
    region: &Region<'_>,
    classes: &Classes<'_>,
    of_piece: &[u32],
    budget: &Budget,
) -> Result<Vec<u32>, Stop> {
    let mut needs = Needs::new(region, of_piece);
    let bicomponents = &classes.bicomponents;
    let mut holder = vec![NONE; region.graph.len()];
    // The rank that is being placed on the corridor below each vertex, and the class that still needs the vertex.
    let mut rank_below = vec![0; region.graph.len()];
    let mut ticker = budget.ticker();
    for &vertex in bicomponents.order.iter().rev() {
        let here = vertex as usize;
        let parent = bicomponents.parent(vertex) as usize;
        let Some((bottom, ranks)) = classes.ranks(vertex) else {
            if holder[here] == NONE {
                holder[here] = classes.room_of(vertex);
            }
            ticker.spend(needs.offer(holder[here], vertex))?;
            continue;
        };
        let is_inner = vertex != bottom;
        let mut rank = if is_inner { rank_below[here] } else { *ranks.start() };
        let advance = |needs: &Needs<'_>, rank: &mut u32| {
            while *rank < *ranks.end() && needs.is_met(classes.at_rank(bottom, *rank)) {
                *rank += 1;
            }
        };
        advance(&needs, &mut rank);
        if is_inner || holder[here] == NONE {
            holder[here] = classes.at_rank(bottom, rank);
        }
        ticker.spend(needs.offer(holder[here], vertex))?;
        advance(&needs, &mut rank);
        rank_below[parent] = rank;
        if rank < *ranks.end() {
            holder[parent] = classes.at_rank(bottom, rank);
        }
    }
    Ok(holder)
}

/// The pieces of each class that have no place yet.
struct Needs<'a> {
    region: &'a Region<'a>,
    by_kind: FxHashMap<(u32, u32), u32>,
    by_class: FxHashMap<u32, OfClass>,
}

#[derive(Default)]
struct OfClass {
    unplaced: u32,
    /// With the smallest zones first.
    loose_kinds: Vec<u32>,
}

impl<'a> Needs<'a> {
    fn new(region: &'a Region<'a>, of_piece: &[u32]) -> Needs<'a> {
        let mut needs = Needs { region, by_kind: FxHashMap::default(), by_class: FxHashMap::default() };
        for vertex in region.occupied() {
            let class = of_piece[vertex as usize];
            let kind = region.start[vertex as usize];
            let count = needs.by_kind.entry((class, kind)).or_default();
            let of_class = needs.by_class.entry(class).or_default();
            if *count == 0 && region.kinds[kind as usize].loose > 0 {
                of_class.loose_kinds.push(kind);
            }
            *count += 1;
            of_class.unplaced += 1;
        }
        let zone_size = |kind: &u32| region.zones[region.kinds[*kind as usize].zone as usize].len();
        for of_class in needs.by_class.values_mut() {
            of_class.loose_kinds.sort_by_key(zone_size);
        }
        needs
    }

    fn is_met(&self, class: u32) -> bool {
        self.by_class.get(&class).is_none_or(|of_class| of_class.unplaced == 0)
    }

    /// Places one of the class's pieces on the vertex, if any may end there. Returns the work done.
    fn offer(&mut self, class: u32, vertex: u32) -> usize {
        let Some(OfClass { unplaced, loose_kinds }) = self.by_class.get_mut(&class) else { return 1 };
        let lacks = |kind: &u32| self.by_kind.get(&(class, *kind)).is_some_and(|&count| count > 0);
        let mut takers = std::iter::once(self.region.fixed[vertex as usize]).chain(loose_kinds.iter().copied());
        if let Some(kind) = takers.find(|kind| lacks(kind) && self.region.admits(*kind, vertex)) {
            self.by_kind.entry((class, kind)).and_modify(|count| *count -= 1);
            *unplaced -= 1;
        }
        1 + loose_kinds.len()
    }
}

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
        let (own, parent) = (vertex as usize, bicomponents.parent(vertex) as usize);
        let Some((bottom, ranks)) = classes.ranks(vertex) else {
            if holder[own] == NONE {
                holder[own] = classes.room_of(vertex);
            }
            ticker.spend(needs.offer(holder[own], vertex))?;
            continue;
        };
        let is_inner = vertex != bottom;
        let mut rank = if is_inner { rank_below[own] } else { *ranks.start() };
        let advance = |needs: &Needs<'_>, rank: &mut u32| {
            while *rank < *ranks.end() && needs.is_met(classes.at_rank(bottom, *rank)) {
                *rank += 1;
            }
        };
        advance(&needs, &mut rank);
        if is_inner || holder[own] == NONE {
            holder[own] = classes.at_rank(bottom, rank);
        }
        ticker.spend(needs.offer(holder[own], vertex))?;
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
    /// Each class's number of such pieces, and its loose kinds, with the smallest zones first.
    by_class: FxHashMap<u32, (u32, Vec<u32>)>,
}

impl<'a> Needs<'a> {
    fn new(region: &'a Region<'a>, of_piece: &[u32]) -> Needs<'a> {
        let mut needs = Needs { region, by_kind: FxHashMap::default(), by_class: FxHashMap::default() };
        for vertex in region.occupied() {
            let (class, kind) = (of_piece[vertex as usize], region.start[vertex as usize]);
            let (count, entry) =
                (needs.by_kind.entry((class, kind)).or_default(), needs.by_class.entry(class).or_default());
            if *count == 0 && region.kinds[kind as usize].loose > 0 {
                entry.1.push(kind);
            }
            *count += 1;
            entry.0 += 1;
        }
        let zone_size = |kind: &u32| region.zones[region.kinds[*kind as usize].zone as usize].len();
        needs.by_class.values_mut().for_each(|(_, kinds)| kinds.sort_by_key(zone_size));
        needs
    }

    fn is_met(&self, class: u32) -> bool {
        self.by_class.get(&class).is_none_or(|(count, _)| *count == 0)
    }

    /// Places one of the class's pieces on the vertex, if any may end there. Returns the work done.
    fn offer(&mut self, class: u32, vertex: u32) -> usize {
        let Some((total, loose)) = self.by_class.get_mut(&class) else { return 1 };
        let lacks = |kind: &u32| self.by_kind.get(&(class, *kind)).is_some_and(|&count| count > 0);
        let mut takers = std::iter::once(self.region.fixed[vertex as usize]).chain(loose.iter().copied());
        if let Some(kind) = takers.find(|kind| lacks(kind) && self.region.admits(*kind, vertex)) {
            self.by_kind.entry((class, kind)).and_modify(|count| *count -= 1);
            *total -= 1;
        }
        1 + loose.len()
    }
}

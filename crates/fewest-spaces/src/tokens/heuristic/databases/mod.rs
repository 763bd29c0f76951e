//! Additive pattern databases, derived from the puzzle's own moves.
//!
//! The pieces are split into groups. A group's table holds the exact cost of bringing it home when the other
//! pieces are not seen and only ever help. Every move or run belongs to one group, so the entries add up to
//! a lower bound (Korf and Felner 2002). A *view* is one such split, and the greater of two views counts.
//!
//! A table is of bytes and serves any rules, or follows the only hole and takes two bits for an entry.

mod build;
mod disk_cache;
pub mod links;
mod memory_cache;
mod orders;
pub mod residues;
mod spec;
mod split;
mod symmetry;
#[cfg(test)]
mod tests;
mod tiers;

use std::sync::Arc;

use fewest_base::work::Work;

use crate::tokens::space::NOWHERE;
use links::Links;
pub use memory_cache::DatabaseCache;
pub use orders::LARGEST_GROUP;
pub use tiers::Tiers;

/// The entry of a placement from which the group cannot get home.
pub const DEAD: u8 = u8::MAX;

/// About what it takes to build a table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Forecast {
    work: Work,
    /// The bytes that it takes meanwhile, besides the table.
    scratch: usize,
}

pub struct Table {
    /// All that the entries depend on.
    key: Vec<u32>,
    /// With `links`, [`residues`]. Else a byte for each placement, whose cells are the digits of its index.
    pub entries: Box<[u8]>,
    pub links: Option<Links>,
}

impl Table {
    fn bytes(&self) -> usize {
        self.entries.len() + self.links.as_ref().map_or(0, Links::bytes)
    }
}

pub struct View {
    /// By group.
    pub tables: Vec<Arc<Table>>,
    /// By piece, or [`NOWHERE`]. All views leave out the same pieces.
    pub group_of: Vec<u32>,
    /// By group: its pieces in the table's order, and the table's cell for each of the state space's.
    pub groups: Vec<(Vec<usize>, Vec<u32>)>,
    /// By piece: what each cell adds to the index into a table of bytes.
    weights: Vec<Vec<u32>>,
}

impl View {
    #[inline(always)]
    pub fn weights(&self, piece: usize) -> &[u32] {
        &self.weights[piece]
    }

    /// Finds each group's index.
    pub fn index(&self, cells: &[u32], indices: &mut Vec<u32>) {
        indices.clear();
        indices.resize(self.tables.len(), 0);
        for ((&group, weights), &cell) in self.group_of.iter().zip(&self.weights).zip(cells) {
            if group != NOWHERE {
                indices[group as usize] += weights[cell as usize];
            }
        }
    }
}

/// No view, one or two.
#[derive(Default)]
pub struct Databases {
    /// The most pieces in a group.
    size: usize,
    pub views: Vec<View>,
}

impl Databases {
    #[inline(always)]
    pub fn covers(&self, piece: usize) -> bool {
        self.views.first().is_some_and(|view| view.group_of[piece] != NOWHERE)
    }

    /// Whether the tables follow the hole. Then they cover every piece that has a goal.
    pub fn follows_hole(&self) -> bool {
        self.tables().next().is_some_and(|table| table.links.is_some())
    }

    fn strength(&self) -> (usize, usize) {
        (self.size, self.views.len())
    }

    fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.views.iter().flat_map(|view| &view.tables)
    }
}

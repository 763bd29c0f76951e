//! Positions as keys: each piece's placement, rising within its group.

use fewest_base::budget::{Budget, Stop};
use fewest_model::plain::World;
use fewest_search::{DEAD_END, Field, Key, Packing};
use smallvec::SmallVec;

use super::pinned::Pinned;
use super::placements::{NOWHERE, Placements};

/// With more pieces that have a goal, their distance stands for their placements in an atom.
const MOST_TRACKED: usize = 2;

/// Where one piece's placement lies in a key.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    field: Field,
    /// The group's first placement, from which the field counts.
    first: u32,
    pub(super) group: u32,
}

impl Slot {
    #[inline(always)]
    pub(super) fn get(self, key: &[u64]) -> u32 {
        self.first + self.field.get(key)
    }

    /// Writes a placement into a blank field, or takes it out again.
    #[inline(always)]
    pub(super) fn toggle(self, key: &mut [u64], placement: u32) {
        self.field.flip(key, placement - self.first);
    }
}

pub(super) struct Layout<'a> {
    pub(super) placements: Placements<'a>,
    pub(super) packing: Packing,
    /// In the order of [`Placements::pieces`].
    pub(super) slots: Vec<Slot>,
    /// By piece of the puzzle: its slot.
    slot_of: Vec<usize>,
    /// The slots of the pieces that have a goal, if they are few.
    tracked: Vec<Slot>,
    pinned: Option<Pinned>,
}

/// A sum of distances as the engine takes it.
#[inline(always)]
pub(super) fn for_engine(sum: u64) -> u64 {
    if sum >= u64::from(NOWHERE) { DEAD_END } else { sum }
}

impl<'a> Layout<'a> {
    pub(super) fn new(placements: Placements<'a>, budget: &Budget) -> Result<Layout<'a>, Stop> {
        let mut packing = Packing::default();
        let mut slots = Vec::new();
        let mut tracked = Vec::new();
        for (number, group) in (0..).zip(&placements.groups) {
            let has_goal = placements.all[group.placements.clone()].iter().any(|placement| placement.left[0] > 0);
            for _ in group.pieces.clone() {
                let field = packing.field(group.placements.len() as u32 - 1);
                let slot = Slot { field, first: group.placements.start as u32, group: number };
                slots.push(slot);
                if has_goal {
                    tracked.push(slot);
                }
            }
        }
        if tracked.len() > MOST_TRACKED {
            tracked.clear();
        }
        let mut slot_of = vec![0; slots.len()];
        for (slot, member) in placements.pieces.iter().enumerate() {
            slot_of[member.piece] = slot;
        }
        let pinned = Pinned::new(placements.puzzle, budget)?;
        Ok(Layout { placements, packing, slots, slot_of, tracked, pinned })
    }

    /// The placements must rise within each group.
    pub(super) fn pack(&self, placements: impl Iterator<Item = u32>) -> Key {
        let mut key = self.packing.blank();
        self.slots.iter().zip(placements).for_each(|(slot, placement)| slot.toggle(&mut key, placement));
        key
    }

    #[inline]
    pub(super) fn unpack(&self, key: &[u64]) -> impl Iterator<Item = u32> {
        self.slots.iter().map(move |slot| slot.get(key))
    }

    pub(super) fn start(&self) -> Key {
        self.pack(self.placements.pieces.iter().map(|member| member.start))
    }

    /// By piece of the puzzle.
    pub(super) fn cells(&self, key: &[u64]) -> SmallVec<[u32; 32]> {
        self.slot_of.iter().map(|&slot| self.placements.all[self.slots[slot].get(key) as usize].cell).collect()
    }

    /// No plan from here costs less.
    pub(super) fn estimate(&self, key: &[u64]) -> u64 {
        for_engine(self.unpack(key).map(|placement| u64::from(self.placements.all[placement as usize].left[0])).sum())
    }

    /// What is new about a position in which a piece has just reached `to`: that, with where the pieces with a goal are.
    #[inline]
    pub(super) fn atom(&self, key: &[u64], to: u32) -> u32 {
        self.tracked.iter().fold(to, |atom, slot| atom.wrapping_mul(0x9e37_79b9) ^ slot.get(key)) << 1
    }

    pub(super) fn is_goal(&self, key: &[u64]) -> bool {
        let admitting = |goals: u64, placement: u32| goals & self.placements.all[placement as usize].goals;
        if self.unpack(key).fold(u64::MAX, admitting) == 0 {
            return false;
        }
        let cells = self.cells(key);
        let may_be_goal = self.pinned.as_ref().is_none_or(|pinned| pinned.may_be_goal(&cells));
        may_be_goal && self.placements.puzzle.misplaced(|piece| &cells[piece]) == 0
    }
}

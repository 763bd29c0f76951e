//! Positions packed into `W` words: each piece's placement, rising within its group.

use fewest_base::budget::{Budget, Stop};
use fewest_base::machine::bits_for;
use fewest_model::plain::World;
use smallvec::SmallVec;

use super::occupancy::Occupancy;
use super::placements::{NOWHERE, Placements};

/// The lowest bit is always set, so that a zero word marks an empty slot of a table.
pub(super) type Key<const W: usize> = [u64; W];

/// Where one piece's placement lies in a key.
#[derive(Clone, Copy)]
pub(super) struct Field {
    word: u8,
    shift: u8,
    mask: u32,
    /// The group's first placement, from which the field counts.
    first: u32,
    pub(super) group: u32,
}

impl Field {
    #[inline(always)]
    pub(super) fn get<const W: usize>(self, key: &Key<W>) -> u32 {
        self.first + ((key[self.word as usize % W] >> self.shift) as u32 & self.mask)
    }

    /// Writes a placement into a blank field, or takes it out again.
    #[inline(always)]
    pub(super) fn toggle<const W: usize>(self, key: &mut Key<W>, placement: u32) {
        key[self.word as usize % W] ^= u64::from(placement - self.first) << self.shift;
    }
}

/// The pieces' fields, and the words that they fill.
pub(super) fn fields(placements: &Placements<'_>) -> (Vec<Field>, usize) {
    let (mut fields, mut word, mut shift) = (Vec::new(), 0, 1);
    for (number, group) in (0..).zip(&placements.groups) {
        let (bits, first) = (bits_for(group.placements.len()), group.placements.start as u32);
        for _ in group.pieces.clone() {
            if shift + bits > 64 {
                (word, shift) = (word + 1, 0);
            }
            fields.push(Field { word: word as u8, shift: shift as u8, mask: (1 << bits) - 1, first, group: number });
            shift += bits;
        }
    }
    (fields, word + 1)
}

pub(super) struct Space<'a, O: Occupancy, const W: usize> {
    pub(super) placements: Placements<'a>,
    /// By placement.
    pub(super) bodies: Vec<O::Body>,
    /// In the order of [`Placements::pieces`].
    pub(super) fields: Vec<Field>,
    /// By piece of the puzzle: its field.
    field_of: Vec<usize>,
}

impl<'a, O: Occupancy, const W: usize> Space<'a, O, W> {
    pub(super) fn new(mut placements: Placements<'a>, budget: &Budget) -> Result<Self, Stop> {
        let (puzzle, fields) = (placements.puzzle, fields(&placements).0);
        let (mut numbers, mut bodies) = (vec![NOWHERE; puzzle.board.slots()], Vec::new());
        (0..).zip(puzzle.board.cells()).for_each(|(number, cell)| numbers[cell as usize] = number);
        let mut ticker = budget.ticker();
        for group in &placements.groups {
            let label = &puzzle.setting.labels[group.label as usize];
            placements.memory.grow(group.placements.len() * (2 * size_of::<O::Body>() + 4 * label.offsets().len()))?;
            let cells = |placement: u32| {
                let placement = placements.all.get(placement as usize).filter(|placement| !placement.is_gone);
                placement.into_iter().flat_map(|own| puzzle.body(label, own.cell)).map(|cell| numbers[cell as usize])
            };
            for placement in group.placements.start as u32..group.placements.end as u32 {
                ticker.spend(label.offsets().len())?;
                let halo = placements.links_of(placement).iter().flat_map(|&next| cells(next));
                bodies.push(O::body(cells(placement), halo));
            }
        }
        let mut field_of = vec![0; fields.len()];
        placements.pieces.iter().enumerate().for_each(|(field, &(piece, _))| field_of[piece] = field);
        Ok(Space { placements, bodies, fields, field_of })
    }

    /// The placements must rise within each group.
    pub(super) fn pack(&self, placements: impl Iterator<Item = u32>) -> Key<W> {
        let mut key = std::array::from_fn(|word| u64::from(word == 0));
        self.fields.iter().zip(placements).for_each(|(field, placement)| field.toggle(&mut key, placement));
        key
    }

    #[inline]
    pub(super) fn unpack(&self, key: &Key<W>) -> impl Iterator<Item = u32> {
        self.fields.iter().map(move |field| field.get(key))
    }

    pub(super) fn start(&self) -> Key<W> {
        self.pack(self.placements.pieces.iter().map(|&(_, start)| start))
    }

    /// By piece of the puzzle.
    pub(super) fn cells(&self, key: &Key<W>) -> SmallVec<[u32; 32]> {
        self.field_of.iter().map(|&field| self.placements.all[self.fields[field].get(key) as usize].cell).collect()
    }

    pub(super) fn differ_in_one_group(&self, one: &Key<W>, other: &Key<W>) -> bool {
        let mut groups = self.fields.iter().filter(|field| field.get(one) != field.get(other)).map(|field| field.group);
        groups.next().is_some_and(|first| groups.all(|group| group == first))
    }

    /// No plan from here costs less. It is [`NOWHERE`] or more if there is none.
    pub(super) fn left(&self, key: &Key<W>) -> u64 {
        self.unpack(key).map(|placement| u64::from(self.placements.all[placement as usize].left[0])).sum()
    }

    pub(super) fn is_goal(&self, key: &Key<W>) -> bool {
        let goals = self.unpack(key).fold(u64::MAX, |goals, own| goals & self.placements.all[own as usize].goals);
        goals != 0 && {
            let cells = self.cells(key);
            self.placements.puzzle.misplaced(|piece| &cells[piece]) == 0
        }
    }
}

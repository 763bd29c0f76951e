//! The turns and reflections of the board that change neither the moves, nor the start, nor the goals.

use rustc_hash::FxHashSet;

use crate::game::{Game, Hop, Pattern};
use crate::set::{Bits, Set, set_of};

/// By cell: its image.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symmetry(Vec<usize>);

impl Symmetry {
    /// All but the identity. With that they are a group.
    pub fn all(game: &Game) -> Vec<Symmetry> {
        let turns = if game.is_hex { 6 } else { 4 };
        let [origin_x, origin_y] = game.places[0];
        let mut found = Vec::new();
        for mirror in [1, -1] {
            let mut places: Vec<_> = game.places.iter().map(|[x, y]| [mirror * (x - origin_x), y - origin_y]).collect();
            for _ in 0..turns {
                found.extend(Symmetry::onto(game, &places).filter(|symmetry| symmetry.keeps(game)));
                let turned = |[x, y]: [i64; 2]| if game.is_hex { [(x - 3 * y) / 2, (x + y) / 2] } else { [-y, x] };
                places.iter_mut().for_each(|place| *place = turned(*place));
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Takes each cell to its new place, if one shift puts those places on the board. `None` for the identity.
    fn onto(game: &Game, places: &[[i64; 2]]) -> Option<Symmetry> {
        let reading_order = |&[x, y]: &[i64; 2]| [y, x];
        let [first_x, first_y] = *places.iter().min_by_key(|place| reading_order(place))?;
        let [origin_x, origin_y] = game.places[0];
        let image = |[x, y]: &[i64; 2]| {
            game.places.binary_search_by_key(&[y - first_y + origin_y, x - first_x + origin_x], reading_order).ok()
        };
        let images: Vec<usize> = places.iter().map(image).collect::<Option<_>>()?;
        (!images.is_sorted()).then_some(Symmetry(images))
    }

    fn keeps(&self, game: &Game) -> bool {
        let keeps_hops = |hops: &[Hop]| {
            let image = |hop: &Hop| Hop {
                from: self.0[hop.from],
                over: hop.over.map(|over| self.0[over]),
                to: self.0[hop.to],
                captures: hop.captures,
            };
            hops.iter().all(|hop| hops.contains(&image(hop)))
        };
        let keeps_goals = || {
            let goals: FxHashSet<&Pattern> = game.goals.iter().collect();
            let image = |goal: &Pattern| Pattern {
                fixed: self.image(goal.fixed),
                loose: self.image(goal.loose),
                spare: goal.spare.clone(),
            };
            goals.iter().all(|goal| goals.contains(&image(goal)))
        };
        self.image(game.start) == game.start && keeps_hops(&game.singles) && keeps_hops(&game.links) && keeps_goals()
    }

    pub fn image(&self, set: Set) -> Set {
        set_of(set.cells().map(|cell| self.0[cell]))
    }
}

/// Gives symmetric positions one key.
pub struct Canon<B> {
    /// By symmetry, by byte of a position, and by that byte's value: the image of those cells.
    images: Vec<Vec<[B; 256]>>,
}

impl<B: Bits> Canon<B> {
    pub fn new(game: &Game, symmetries: &[Symmetry]) -> Canon<B> {
        let board = set_of(0..game.cells());
        let table = |symmetry: &Symmetry, byte: usize| {
            std::array::from_fn(|value| B::narrowed(symmetry.image((value as Set) << (8 * byte) & board)))
        };
        let tables = |symmetry| (0..game.cells().div_ceil(8)).map(|byte| table(symmetry, byte)).collect();
        Canon { images: symmetries.iter().map(tables).collect() }
    }

    /// The least of the position's images.
    #[inline(always)]
    pub fn of(&self, position: B) -> B {
        self.images.iter().map(|tables| image(tables, position)).fold(position, B::min)
    }

    /// The same, with what that symmetry makes of some marked cells.
    #[inline(always)]
    pub fn marked(&self, position: B, marks: B) -> [B; 2] {
        let images = self.images.iter().map(|tables| [image(tables, position), image(tables, marks)]);
        images.fold([position, marks], Ord::min)
    }

    pub fn symmetries(&self) -> usize {
        self.images.len()
    }
}

#[inline(always)]
fn image<B: Bits>(tables: &[[B; 256]], set: B) -> B {
    let parts = tables.iter().enumerate().map(|(byte, table)| table[usize::from(set.byte(byte))]);
    parts.fold(B::NONE, |image, part| image | part)
}

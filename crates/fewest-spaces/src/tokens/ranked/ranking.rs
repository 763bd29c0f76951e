//! A perfect hash: ranks every position by the set of occupied cells, and then by the order of the classes on them.
//!
//! If all pieces have one rule and there are no conditions, the moves depend on the set alone. They are found
//! once for a set, and serve all its orders.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Meter;

use super::words::{Cursor, MOST_CLASSES, Words};
use crate::tokens::space::{NOWHERE, Phase, Position, StateSpace, Subsets, Way, binomial};

pub(super) struct Ranking<'a> {
    pub(super) space: &'a StateSpace,
    subsets: Subsets,
    words: Words,
    /// The numbers that one set takes up. If it is large it is a multiple of 64.
    pub(super) stride: usize,
}

fn counts(space: &StateSpace) -> Vec<usize> {
    space.classes.iter().map(|class| class.pieces.len()).collect()
}

fn stride(words: usize) -> usize {
    if words > 256 { words.next_multiple_of(64) } else { words }
}

impl<'a> Ranking<'a> {
    /// At least how many numbers the state space takes and the bytes of the tables, if it can be ranked.
    pub(super) fn size(space: &StateSpace) -> Option<(f64, f64)> {
        let is_uniform = space.moves.rule_count() == 1 && space.is_unconditional() && !space.moves.minds_sides();
        let mut words = 1.0;
        let mut placed = 0;
        for count in counts(space) {
            placed += count;
            words *= binomial(placed, count);
        }
        let numbers = (words + if words > 256.0 { 64.0 } else { 0.0 }) * binomial(space.len(), placed);
        let fits = (1..=MOST_CLASSES).contains(&space.classes.len()) && numbers < (usize::MAX >> 2) as f64;
        let bytes = Words::bytes(&counts(space)) + 8.0 * placed as f64 * (space.hole_count() + 1) as f64;
        (is_uniform && fits).then_some((numbers, bytes))
    }

    pub(super) fn new(space: &'a StateSpace) -> Ranking<'a> {
        let words = Words::new(&counts(space));
        Ranking { space, subsets: Subsets::new(space.len(), space.piece_count()), stride: stride(words.count), words }
    }

    pub(super) fn len(&self) -> usize {
        self.subsets.count * self.stride
    }

    pub(super) fn start(&self) -> usize {
        let mut pieces: Vec<(u32, u32)> =
            self.space.start.iter().copied().zip(self.space.class_of.iter().copied()).collect();
        pieces.sort_unstable();
        let cells: Vec<u32> = pieces.iter().map(|&(cell, _)| cell).collect();
        self.subsets.rank(&cells) * self.stride + self.words.rank(pieces.iter().map(|&(_, class)| class as usize))
    }
}

/// A move of whichever piece is in a slot of the set.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The first number of the set that it leads to.
    pub(super) base: usize,
    pub(super) from_slot: usize,
    pub(super) to_slot: usize,
    pub(super) to: u32,
}

/// One position with its moves. Going to a nearby number is cheap.
pub(super) struct Reader<'a> {
    ranking: &'a Ranking<'a>,
    position: Position,
    /// The first number of the set.
    pub(super) base: usize,
    pub(super) cells: Vec<u32>,
    /// The moves that leave the order as it is.
    pub(super) keeping: Vec<Edge>,
    pub(super) rotating: Vec<Edge>,
    /// By slot: the classes that a goal may have there, as bits. Empty if no goal has this set.
    pub(super) wanted: Vec<u16>,
    pub(super) word: Cursor<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(ranking: &'a Ranking<'a>, budget: &Budget) -> Result<Reader<'a>, Stop> {
        Ok(Reader {
            ranking,
            position: Position::start(ranking.space, budget)?,
            base: ranking.len(),
            cells: vec![0; ranking.space.piece_count()],
            keeping: Vec::new(),
            rotating: Vec::new(),
            wanted: Vec::new(),
            word: Cursor::new(&ranking.words),
        })
    }

    /// Goes to the set of a number, but not to its order.
    #[inline(always)]
    pub(super) fn seek_set(&mut self, number: usize, meter: &mut Meter<'_>) -> Result<(), Stop> {
        if number.wrapping_sub(self.base) < self.ranking.stride {
            Ok(())
        } else {
            self.read_set(number / self.ranking.stride, meter)
        }
    }

    #[inline(always)]
    pub(super) fn seek(&mut self, number: usize, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.seek_set(number, meter)?;
        self.word.seek(number - self.base);
        Ok(())
    }

    fn read_set(&mut self, set: usize, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let Ranking { space, subsets, stride, .. } = self.ranking;
        self.base = set * stride;
        subsets.unrank(set, &mut self.cells);
        // Piece i stands in slot i, whatever its class.
        space.unpack(&space.pack(&self.cells, Phase::FIRST), &mut self.position);
        self.keeping.clear();
        self.rotating.clear();
        self.position.for_each_move(space, Way::Forward, meter, |_, step| {
            let (target, to_slot) = subsets.moved(&self.cells, set, step.piece, step.to);
            let keeps = to_slot == step.piece || space.classes.len() == 1;
            let edges = if keeps { &mut self.keeping } else { &mut self.rotating };
            edges.push(Edge { base: target * stride, from_slot: step.piece, to_slot, to: step.to });
        })?;
        self.wanted.clear();
        let owned = self.cells.iter().filter(|&&cell| space.owner[cell as usize] != NOWHERE).count();
        if owned == space.classes.iter().map(|class| class.fixed.len()).sum::<usize>() {
            let admitted = |&cell: &u32| {
                (0..space.classes.len() as u32)
                    .fold(0, |bits, class| bits | u16::from(space.admits(class, cell)) << class)
            };
            self.wanted.extend(self.cells.iter().map(admitted));
        }
        meter.spend(100 + 20 * self.cells.len())
    }

    #[inline(always)]
    pub(super) fn is_goal(&self) -> bool {
        let mut slots = self.wanted.iter().zip(&self.word.places);
        !self.wanted.is_empty() && slots.all(|(wanted, place)| wanted >> place.symbol & 1 == 1)
    }
}

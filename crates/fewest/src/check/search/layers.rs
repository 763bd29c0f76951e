//! Breadth-first search for a plan below a bound, on positions of up to 128 bits and without conditions.
//!
//! Going forwards, it drops what the sum of distances rules out. Where the goal is one position and moves can be
//! taken back, it also goes backwards from there, and always extends the end with the smaller layer.
//! Under `runs` a whole run is one step.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::ending::Ending;
use super::relaxed::{FAR, Relaxed};
use crate::budget::{Budget, Stop, Ticker};
use crate::check::scope;
use crate::plain::{Position, World};
use crate::puzzle::{Feature, Finite};

/// The positions that are worth storing: some ten seconds, and under 1 GiB.
pub(super) const MOST: u64 = 20_000_000;
/// A set's 17-byte slots are at worst 7/16 full, and the position may be in a layer too.
const BYTES: usize = 48;
/// Many small sets, so that growing one never stalls the search.
const SHARDS: usize = 64;

/// Each piece's cell, sorted within each label.
type Key = u128;

fn cell_bits(puzzle: &Finite) -> usize {
    puzzle.board.cell_count().max(2).next_power_of_two().ilog2() as usize
}

pub(super) fn applies(puzzle: &Finite) -> bool {
    puzzle.features().are_within(scope::LAYERS) && puzzle.pieces.len() * cell_bits(puzzle) <= Key::BITS as usize
}

struct End {
    seen: Vec<FxHashSet<Key>>,
    layer: Vec<Key>,
    depth: u64,
}

fn shard(key: Key) -> usize {
    (FxBuildHasher.hash_one(key) >> 40) as usize % SHARDS
}

impl End {
    fn new(key: Key) -> End {
        let mut seen = vec![FxHashSet::default(); SHARDS];
        seen[shard(key)].insert(key);
        End { seen, layer: vec![key], depth: 0 }
    }
}

/// One position at a time, unpacked.
struct Unpacked<'a> {
    relaxed: &'a Relaxed<'a>,
    bits: usize,
    at: Vec<u32>,
    is_taken: Vec<bool>,
    /// For rules that are more than pebbles' leaps: the same position as the plain rules see it.
    plain: Option<Position<u32>>,
    scratch: Vec<u32>,
}

impl Unpacked<'_> {
    fn pack(&self, at: &mut [u32]) -> Key {
        self.relaxed.puzzle.setting.labels.iter().for_each(|label| at[label.pieces.clone()].sort_unstable());
        at.iter().rfold(0, |key, &cell| key << self.bits | Key::from(cell))
    }

    fn unpack(&mut self, key: Key) {
        self.at.iter().for_each(|&cell| self.is_taken[cell as usize] = false);
        for (piece, cell) in self.at.iter_mut().enumerate() {
            *cell = (key >> (piece * self.bits)) as u32 & ((1 << self.bits) - 1);
            self.is_taken[*cell as usize] = true;
        }
        if let Some(plain) = &mut self.plain {
            *plain = Position::new(
                self.relaxed.puzzle,
                self.at.iter().map(|&cell| self.relaxed.cells[cell as usize]).collect(),
            );
        }
    }

    /// The key after a move. The position after it is left in `scratch`.
    fn pack_after(&mut self, key: Key, piece: usize, to: u32) -> Key {
        let Finite { setting, pieces, .. } = self.relaxed.puzzle;
        let own = setting.labels[pieces[piece].label as usize].pieces.clone();
        self.scratch.clone_from(&self.at);
        self.scratch[piece] = to;
        self.scratch[own.clone()].sort_unstable();
        own.fold(key, |key, piece| key ^ Key::from(self.at[piece] ^ self.scratch[piece]) << (piece * self.bits))
    }

    /// Lists the piece's own cell, and then those that one move or one run takes it to.
    fn reach(&mut self, piece: usize, reached: &mut Vec<u32>, ticker: &mut Ticker<'_>) -> Result<(), Stop> {
        let Relaxed { puzzle, cells, numbers, sources, .. } = self.relaxed;
        reached.clear();
        reached.push(self.at[piece]);
        let mut done = 0;
        while done < reached.len() && (done == 0 || puzzle.setting.count.joins_runs()) {
            let from = reached[done] as usize;
            let mut visit = |to: u32| {
                if !std::mem::replace(&mut self.is_taken[to as usize], true) {
                    reached.push(to);
                }
            };
            match &mut self.plain {
                None => sources[0][from].iter().for_each(|&to| visit(to)),
                Some(plain) => {
                    let origin = plain.put(*puzzle, piece, cells[from]);
                    puzzle.reach(plain, piece, |to| visit(numbers[to as usize]));
                    plain.put(*puzzle, piece, origin);
                }
            }
            ticker.spend(if self.plain.is_some() { 64 } else { 1 })?;
            done += 1;
        }
        reached[1..].iter().for_each(|&cell| self.is_taken[cell as usize] = false);
        Ok(())
    }
}

pub(super) fn search(relaxed: &Relaxed<'_>, bound: u64, most: u64, budget: &Budget) -> Result<Ending, Stop> {
    let (puzzle, at, features) = (relaxed.puzzle, relaxed.start(), relaxed.puzzle.features());
    if !applies(puzzle) {
        return Ok(Ending::TooLarge);
    } else if relaxed.is_goal(&at) {
        return Ok(if bound > 0 { Ending::Found(0) } else { Ending::Cleared(0) });
    }
    let (is_taken, plain) =
        (vec![false; relaxed.cells.len()], (!features.are_within(scope::ONE_GRAPH)).then(|| Position::start(puzzle)));
    let mut position = Unpacked { relaxed, bits: cell_bits(puzzle), at, is_taken, plain, scratch: Vec::new() };
    // A move out of a cell that the piece may not enter is none that could be taken back.
    let open_goal =
        |piece: usize| puzzle.pieces[piece].goal.fixed().filter(|&&goal| puzzle.label_of(piece).may_enter(goal));
    let goal = (0..puzzle.pieces.len()).map(|piece| Some(relaxed.numbers[*open_goal(piece)? as usize]));
    let goal = goal.collect::<Option<Vec<u32>>>().filter(|_| {
        ![Feature::Glides, Feature::GlidesToPieces, Feature::Toward, Feature::OneWay]
            .into_iter()
            .any(|own| features.has(own))
    });
    let mut forward = End::new(position.pack(&mut relaxed.start()));
    let mut backward = goal.map(|mut goal| End::new(position.pack(&mut goal)));
    let (mut positions, mut memory, mut ticker) = (0, budget.reserve(0)?, budget.ticker());
    let (mut indices, mut reached) = (Vec::new(), Vec::new());
    loop {
        // The ends have not met, so every plan below the bound costs at least this.
        let cost = forward.depth + backward.as_ref().map_or(0, |end| end.depth) + 1;
        let (end, other, is_forward) = match &mut backward {
            Some(backward) if backward.layer.len() < forward.layer.len() => (backward, Some(&forward), false),
            backward => (&mut forward, backward.as_ref(), true),
        };
        if cost >= bound || end.layer.is_empty() {
            return Ok(Ending::Cleared(positions));
        }
        end.depth += 1;
        for key in std::mem::take(&mut end.layer) {
            position.unpack(key);
            let sum = relaxed.sum(&position.at, &mut indices);
            for piece in 0..position.at.len() {
                position.reach(piece, &mut reached, &mut ticker)?;
                for &to in &reached[1..] {
                    ticker.tick()?;
                    let left = relaxed.after(sum, &indices, piece, reached[0], to).0;
                    if is_forward && (left >= FAR.into() || end.depth + left >= bound) {
                        continue;
                    }
                    let next = position.pack_after(key, piece, to);
                    if !end.seen[shard(next)].insert(next) {
                        continue;
                    }
                    let is_met = |other: &End| other.seen[shard(next)].contains(&next);
                    if other.map_or_else(|| left == 0 && relaxed.is_goal(&position.scratch), is_met) {
                        return Ok(Ending::Found(cost));
                    }
                    end.layer.push(next);
                    positions += 1;
                    if positions > most {
                        return Ok(Ending::TooLarge);
                    } else if positions % 1024 == 0 {
                        memory.grow(1024 * BYTES)?;
                    }
                }
            }
        }
    }
}

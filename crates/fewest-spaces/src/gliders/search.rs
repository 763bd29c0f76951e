//! A* by whole layers, with one bit for each position.
//!
//! A move adds 0, 1 or 2 to the cost so far plus the hero's distance. So the layer of one such sum is made from the
//! two before it and from itself, and needs no priority queue. A thread owns the positions with certain sets of
//! helpers: the hero's moves stay with it, and no bit is shared.

use fewest_base::budget::{Budget, Progress, Reservation, Stop};
use fewest_base::machine::{Apart, in_parallel_if, prefetch, zeroed};
use fewest_base::work::Work;
use fewest_model::answer::evidence::search::Searched;
use fewest_model::plain::Position;
use fewest_model::puzzle::{Finite, Step};
use fewest_portfolio::{Incumbent, Resumable};

use super::board::{Board, FAR, Key, MOST_HELPERS, binomial, place, rise, with_rise};

const METHOD: &str = "search";

/// The positions that one thread expands in a round: a millisecond or two.
const ROUND: usize = 1 << 14;
/// The positions that are in hand at once, so that their bits are fetched together.
const BATCH: usize = 32;
const MOST_SHARDS: usize = 16;

/// What expanding a position and filing its successors costs.
const POSITION: Work = 50;

/// The bytes for the bits of all positions.
pub(super) fn table_bytes(puzzle: &Finite) -> u64 {
    let cells = puzzle.board.cell_count();
    binomial(cells, puzzle.pieces.len() - 1).saturating_mul(cells.div_ceil(64) as u64 * 8)
}

#[repr(align(128))]
struct Shard {
    seen: Box<[u64]>,
    keys: Vec<Key>,
    /// Where each layer starts in `keys`.
    starts: Vec<usize>,
    /// The next key to expand for the last layer.
    next: usize,
    memory: Reservation,
}

/// How positions are spread over the shards' bits.
#[derive(Clone, Copy)]
struct Spread<'a, const H: usize> {
    board: &'a Board<'a>,
    /// The logarithm of the number of shards.
    shard_bits: u32,
    /// For each set of helpers.
    words: usize,
}

pub(super) struct Search<'a, const H: usize> {
    puzzle: &'a Finite,
    spread: Spread<'a, H>,
    shards: Vec<Shard>,
    /// By the thread that lists them, and by shard.
    successors: Vec<Vec<Apart<Vec<Key>>>>,
    _memory: Reservation,
}

impl<const H: usize> Spread<'_, H> {
    #[inline(always)]
    fn shard(self, key: Key) -> usize {
        self.board.rank_of_helpers::<H>(key) & ((1 << self.shard_bits) - 1)
    }

    #[inline(always)]
    fn bit(self, key: Key) -> (usize, u64) {
        self.bit_beside(key, key)
    }

    /// The bit of a position that has the helpers of `key`, and the hero of `other`.
    #[inline(always)]
    fn bit_beside(self, key: Key, other: Key) -> (usize, u64) {
        let helpers = self.board.rank_of_helpers::<H>(key);
        let hero = self.board.rank_of_hero(other);
        ((helpers >> self.shard_bits) * self.words + hero / 64, 1 << (hero % 64))
    }

    /// Lists what a shard's next keys add to the last layer. Returns how many it expanded.
    fn list(self, shard: &mut Shard, lists: &mut [Apart<Vec<Key>>]) -> usize {
        let &[.., newer, last] = &shard.starts[..] else { return 0 };
        let board = self.board;
        let taken = shard.next..last.min(shard.next + ROUND);
        lists.iter_mut().for_each(|list| list.0.clear());
        // Whether a move counts is hard to predict, so each is written down, and then kept or not.
        let mut found = [0; BATCH * 4 * (1 + MOST_HELPERS)];
        for first in taken.clone().step_by(BATCH) {
            let mut len = 0;
            for index in first..taken.end.min(first + BATCH) {
                let rise = 1 + usize::from(index < newer);
                let key = with_rise(shard.keys[index], 0);
                let mut add = |next: Key, counts: bool| {
                    found[len] = with_rise(next, rise);
                    len += usize::from(counts & (next != key));
                };
                for next in board.hero_moves::<H>(key) {
                    add(next, board.left(next) == board.left(key) + rise as u16 - 1);
                }
                if rise == 1 {
                    for helper in 0..H {
                        for next in board.helper_moves::<H>(key, helper) {
                            add(next, true);
                        }
                    }
                }
            }
            match lists {
                [only] => only.0.extend(&found[..len]),
                _ => found[..len].iter().for_each(|&next| lists[self.shard(next)].0.push(next)),
            }
        }
        shard.next = taken.end;
        taken.len()
    }

    /// Adds the new keys, and all that the hero reaches from them by coming nearer. Returns the index of a goal.
    fn file(self, shard: &mut Shard, keys: &[Key]) -> Result<Option<usize>, Stop> {
        let fetch = |seen: &[u64], index: usize| {
            let (word, bit) = keys.get(index).map_or((0, 0), |&key| self.bit(key));
            prefetch(seen, word);
            (word, bit)
        };
        // Each batch's bits are on their way while the batch before it is filed.
        let mut bits: [_; BATCH] = std::array::from_fn(|index| fetch(&shard.seen, index));
        for (number, batch) in keys.chunks(BATCH).enumerate() {
            let mut closed = shard.keys.len();
            let mut len = shard.keys.len();
            shard.keys.try_reserve(BATCH).map_err(|_| Stop::Memory)?;
            shard.keys.extend(batch);
            for (index, (fetched, &key)) in bits.iter_mut().zip(batch).enumerate() {
                let (word, bit) = *fetched;
                *fetched = fetch(&shard.seen, (number + 1) * BATCH + index);
                shard.keys[len] = key;
                len += usize::from(shard.seen[word] & bit == 0);
                shard.seen[word] |= bit;
            }
            shard.keys.truncate(len);
            while let Some(&key) = shard.keys.get(closed) {
                let left = self.board.left(key);
                if left == 0 {
                    return Ok(Some(closed));
                }
                let moves = self.board.hero_moves::<H>(key);
                let mut len = shard.keys.len();
                shard.keys.extend(moves);
                for next in moves {
                    let (word, bit) = self.bit_beside(key, next);
                    let is_new = (self.board.left(next) < left) & (shard.seen[word] & bit == 0);
                    shard.seen[word] |= if is_new { bit } else { 0 };
                    shard.keys[len] = next;
                    len += usize::from(is_new);
                }
                shard.keys.truncate(len);
                closed += 1;
            }
        }
        shard.memory.resize(size_of_val(&*shard.keys))?;
        Ok(None)
    }
}

impl<'a, const H: usize> Search<'a, H> {
    pub(super) fn new(puzzle: &'a Finite, board: &'a Board<'a>, threads: usize, budget: &Budget) -> Result<Self, Stop> {
        let cells = puzzle.board.cell_count();
        let shard_bits = threads.clamp(1, MOST_SHARDS).ilog2();
        let spread = Spread { board, shard_bits, words: cells.div_ceil(64) };
        let count = 1 << shard_bits;
        let len = (binomial(cells, H) as usize).div_ceil(count) * spread.words;
        let _memory = budget.reserve(count * 8 * len)?;
        let shard = |_| {
            Ok(Shard { seen: zeroed(len)?, keys: Vec::new(), starts: vec![0, 0], next: 0, memory: budget.reserve(0)? })
        };
        let shards = (0..count).map(shard).collect::<Result<_, Stop>>()?;
        Ok(Search { puzzle, spread, shards, successors: vec![vec![Apart::default(); count]; count], _memory })
    }

    /// The moves to the key at this place in the last layer.
    fn steps(&self, mut shard: usize, mut index: usize) -> Vec<Step> {
        let board = self.spread.board;
        let mut layer = self.shards[0].starts.len() - 1;
        let mut steps = Vec::new();
        let places = |key: Key| (0..=H).map(move |robot| place(key, robot));
        while self.shards[shard].keys[index] != board.start {
            let key = self.shards[shard].keys[index];
            let next = with_rise(key, 0);
            let left = usize::from(board.left(key));
            let is_parent = |&earlier: &Key| match place(earlier, 0) == place(key, 0) {
                true => rise(key) == 1 && (0..H).any(|helper| board.helper_moves::<H>(earlier, helper).contains(&next)),
                false => {
                    (1..=H).all(|helper| place(earlier, helper) == place(key, helper))
                        && usize::from(board.left(earlier)) + rise(key) == left + 1
                        && board.hero_moves::<H>(earlier).contains(&next)
                }
            };
            layer -= rise(key);
            let in_layer = |(number, searched): (usize, &Shard)| {
                // A parent in the same layer was filed just before.
                if rise(key) == 0 && number != shard {
                    return None;
                }
                let start = searched.starts[layer];
                let end = if rise(key) == 0 { index } else { searched.starts[layer + 1] };
                Some((number, start + searched.keys.get(start..end)?.iter().rposition(is_parent)?))
            };
            (shard, index) = self.shards.iter().enumerate().find_map(in_layer).expect("a position has a parent");
            let parent = self.shards[shard].keys[index];
            let only_in = |one: Key, other: Key| {
                let found = places(one).find(|&place| places(other).all(|taken| taken != place));
                board.cell(found.expect("a robot has moved"))
            };
            steps.push(Step { label: 0, from: only_in(parent, key), to: only_in(key, parent) });
        }
        steps.reverse();
        let mut position = Position::start(self.puzzle);
        for step in &mut steps {
            let piece = position.occupant(&step.from).expect("a robot stands where a move starts");
            step.label = self.puzzle.pieces[piece].label;
            position.put(self.puzzle, piece, step.to);
        }
        steps
    }
}

impl<const H: usize> Resumable for Search<'_, H> {
    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<bool, Stop> {
        let spread = self.spread;
        let start = self.spread.board.start;
        let mut spent = 0;
        let mut goal = None;
        let first = spread.board.left(start);
        if first != FAR && self.shards.iter().all(|shard| shard.keys.is_empty()) {
            let shard = spread.shard(start);
            let found = spread.file(&mut self.shards[shard], &[start])?;
            goal = found.map(|index| (shard, index));
        }
        loop {
            let waiting = |shard: &Shard| shard.starts[shard.starts.len() - 1] - shard.next;
            if goal.is_none() && self.shards.iter().all(|shard| waiting(shard) == 0) {
                for shard in &mut self.shards {
                    shard.next = shard.starts[shard.starts.len() - 2];
                    shard.starts.push(shard.keys.len());
                }
            }
            let positions = self.shards.iter().map(|shard| shard.keys.len() as u64).sum();
            let waiting: usize = self.shards.iter().map(waiting).sum();
            if goal.is_none() && waiting == 0 {
                incumbent.prove_impossible(METHOD, Searched::Exhausted { positions });
                return Ok(false);
            }
            let bound = u64::from(first) + self.shards[0].starts.len() as u64 - 2;
            incumbent.offer_bound(METHOD, bound, Searched::Search { bound });
            if let Some((shard, index)) = goal {
                incumbent.offer_plan(METHOD, self.puzzle, self.steps(shard, index));
            }
            if incumbent.is_settled() || spent / self.shards.len() as Work >= work {
                budget.report(Progress { positions: Some(positions), ..incumbent.progress() });
                return Ok(!incumbent.is_settled());
            }
            budget.check()?;
            let jobs = self.shards.iter_mut().zip(&mut self.successors);
            let is_shared = waiting > ROUND / 4;
            let expanded = in_parallel_if(is_shared, jobs, |(shard, lists)| spread.list(shard, lists));
            spent += POSITION * expanded.into_iter().sum::<usize>() as Work;
            let goals = in_parallel_if(is_shared, self.shards.iter_mut().enumerate(), |(number, shard)| {
                let found = self.successors.iter().find_map(|lists| spread.file(shard, &lists[number].0).transpose());
                found.map(|index| index.map(|index| (number, index)))
            });
            goal = goals.into_iter().flatten().next().transpose()?;
        }
    }
}

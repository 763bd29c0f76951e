//! Complete breadth-first search, for a [`Census`]. Time and memory are linear in the positions.
//!
//! It begins with hash tables, which take some 40 bytes for each position reached. If the positions can be
//! numbered and enough of them turn out to be reachable, it begins again with three bits for each number.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{Meter, Work};
use fewest_model::puzzle::{Features, Finite};
use smallvec::SmallVec;

use super::frontier::{Frontier, Shared};
use super::ranked::RankedBfs;
use super::solutions;
use crate::search::census::{Census, SAMPLES, Sample};
use crate::search::closed_set::{ClosedSet, Tag};
use crate::search::space::{Merging, Phase, StateSpace, Way};

/// Hashing gives way once it has found one position for this many bytes of the numbering.
const BYTES_PER_POSITION: usize = 512;

struct Explorer<'a> {
    space: &'a StateSpace,
    /// The greatest distance that is wanted.
    distance: u64,
    threads: usize,
    budget: &'a Budget,
}

impl Census<u32> {
    pub const TAKES: Features = StateSpace::TAKES;

    /// Counts the layers up to `distance`. When a limit comes, it keeps the whole ones.
    pub fn take(&mut self, puzzle: &Finite, distance: u64, threads: usize, budget: &Budget) -> Result<(), Stop> {
        let space = &StateSpace::new(puzzle, Merging::Label, budget)?;
        let explorer = Explorer { space, distance, threads: threads.max(1), budget };
        let ranked = RankedBfs::bytes(space).filter(|&bytes| bytes < budget.memory_left());
        match explorer.hashed(ranked.map_or(u64::MAX, |bytes| (bytes / BYTES_PER_POSITION) as u64), self) {
            Err(Stop::Memory) if ranked.is_some() => explorer.numbered(self),
            ended => ended,
        }
    }

    /// By hashing and, if that applies, by numbering. Tests compare the two.
    pub fn each_way(puzzle: &Finite, distance: u64, threads: usize) -> Vec<Census<u32>> {
        let budget = &Budget::unlimited();
        let space = &StateSpace::new(puzzle, Merging::Label, budget).unwrap();
        let mut all = vec![Census::new(puzzle); 1 + usize::from(RankedBfs::bytes(space).is_some())];
        let explorer = Explorer { space, distance, threads, budget };
        explorer.hashed(u64::MAX, &mut all[0]).unwrap();
        all.get_mut(1).into_iter().for_each(|census| explorer.numbered(census).unwrap());
        all
    }
}

impl Explorer<'_> {
    /// A position from the class and the cell of each piece.
    fn placement(&self, pieces: impl IntoIterator<Item = (usize, u32)>) -> Sample<u32> {
        let on_board =
            |(class, cell): (usize, u32)| (self.space.classes[class].label, self.space.board_cells[cell as usize]);
        pieces.into_iter().map(on_board).collect()
    }

    /// Ends with [`Stop::Memory`] once it holds more than `most` positions.
    fn hashed(&self, most: u64, map: &mut Census<u32>) -> Result<(), Stop> {
        let (space, budget, width) = (self.space, self.budget, self.space.packing.width);
        let mut shared = Shared::new(space, self.threads, budget)?;
        let mut frontier = Frontier::new(&mut shared, Way::Forward, space.pack(&space.start, Phase::FIRST))?;
        // Where sides alternate, the arrangements that have been seen on any turn.
        let mut arrangements = (space.turns.len() > 1).then(|| ClosedSet::new(space, 1, budget)).transpose()?;
        let mut has_goal = space.disorder(&space.start) == 0;
        while !frontier.layer.is_empty() {
            let (mut size, mut least, mut ticker) = (0, Vec::<Vec<u64>>::new(), budget.ticker());
            let mut key = vec![0; width];
            for record in frontier.layer.chunks_exact(width) {
                ticker.tick()?;
                if let Some(arrangements) = &mut arrangements {
                    key.copy_from_slice(record);
                    space.packing.set_phase(&mut key, Phase::FIRST);
                    if !arrangements.insert(&key, budget)? {
                        continue;
                    }
                }
                size += 1;
                // The least keys, since the order of a layer depends on the threads.
                let key = if arrangements.is_some() { key.as_slice() } else { record };
                if least.get(SAMPLES - 1).is_none_or(|last| key < last.as_slice()) {
                    least.insert(least.partition_point(|other| other.as_slice() < key), key.to_vec());
                    least.truncate(SAMPLES);
                }
            }
            let position = &mut shared.scratches[0].position;
            let sample = |key: &Vec<u64>| {
                space.unpack(key, position);
                self.placement(space.class_of.iter().map(|&class| class as usize).zip(position.cells.iter().copied()))
            };
            let samples = least.iter().map(sample).collect();
            if has_goal && map.seeks_goal() {
                map.goal_distance = Some(frontier.depth);
            }
            map.add_layer(frontier.depth, size, samples, budget);
            if has_goal && map.seeks_goal() {
                self.count_hashed(&mut shared, &frontier, map)?;
            }
            if frontier.depth == self.distance {
                return Ok(());
            }
            let depth = frontier.depth;
            while frontier.depth == depth {
                has_goal |= frontier.advance(&mut shared, Work::MAX, map.seeks_goal())?.is_some();
                if shared.closed.len() > most {
                    return Err(Stop::Memory);
                }
            }
        }
        map.finish();
        Ok(())
    }

    /// Counts the ways to the goals in the frontier's layer.
    fn count_hashed(&self, shared: &mut Shared<'_>, frontier: &Frontier, map: &mut Census<u32>) -> Result<(), Stop> {
        let (space, width, position) = (self.space, self.space.packing.width, &mut shared.scratches[0].position);
        let (mut goals, mut meter) = (Vec::<SmallVec<[u64; 2]>>::new(), Meter::new(self.budget));
        for record in frontier.layer.chunks_exact(width) {
            meter.spend(20 * space.piece_count())?;
            space.unpack(record, position);
            goals.extend((space.disorder(&position.cells) == 0).then(|| position.key.as_slice().into()));
        }
        let count = solutions::count(goals, frontier.depth, 24 + 8 * width, self.budget, |key, depth, found| {
            space.unpack(key, position);
            position.for_each_move(space, Way::Backward, &mut meter, |position, step| {
                let mut other = key.clone();
                space.pack_after(position, step, &mut other);
                found.extend((shared.closed.get(&other) == Some(Tag::new(Way::Forward, depth - 1))).then_some(other));
            })
        });
        map.optimal_solutions = Some(count?);
        Ok(())
    }

    fn numbered(&self, map: &mut Census<u32>) -> Result<(), Stop> {
        let mut ranked = RankedBfs::new(self.space, self.threads, self.budget)?;
        while ranked.layer > 0 {
            let depth = ranked.depth;
            let mut neighbours = ranked.neighbours()?;
            let samples = ranked.positions().take(SAMPLES).map(|number| Ok(self.placement(neighbours.pieces(number)?)));
            map.add_layer(depth, ranked.layer, samples.collect::<Result<_, Stop>>()?, self.budget);
            drop(neighbours);
            // Goals are only noticed as their layer is expanded.
            if depth == self.distance && !map.seeks_goal() {
                return Ok(());
            }
            let goals = ranked.advance(map.seeks_goal())?;
            if !goals.is_empty() {
                map.goal_distance = Some(depth);
                let mut neighbours = ranked.neighbours()?;
                let count = solutions::count(goals, depth, size_of::<usize>(), self.budget, |&number, depth, found| {
                    neighbours.for_each_nearer(number, depth, |nearer, _, _| found.push(nearer))
                });
                map.optimal_solutions = Some(count?);
            }
            if depth == self.distance {
                return Ok(());
            }
        }
        map.finish();
        Ok(())
    }
}

//! Explores a finite board on the search's positions.
//!
//! It begins with hash tables, which take some 40 bytes for each position reached. If the positions can be
//! numbered and enough of them turn out to be reachable, it begins again with three bits for each number.

use smallvec::SmallVec;

use super::frontier::{Ground, Wave};
use super::ranked::Dense;
use super::solutions;
use crate::budget::{Budget, Stop};
use crate::puzzle::Finite;
use crate::solve::search::census::{Census, SAMPLES, Sample};
use crate::solve::search::closed_set::{Store, Tag};
use crate::solve::search::space::Game;
use crate::solve::search::space::class::Sameness;
use crate::solve::search::space::moves::{Phase, Way};
use crate::work::{Meter, Work};

/// Hashing gives way once it has found one position for this many bytes of the numbering.
const BYTES_PER_POSITION: usize = 512;

struct Explorer<'a> {
    game: &'a Game,
    /// The greatest distance that is wanted.
    distance: u64,
    threads: usize,
    budget: &'a Budget,
}

impl Census<u32> {
    /// Counts the layers up to `distance`. When a limit comes, it keeps the whole ones.
    pub(crate) fn take(&mut self, puzzle: &Finite, distance: u64, threads: usize, budget: &Budget) -> Result<(), Stop> {
        let game = &Game::new(puzzle, Sameness::Label, budget)?;
        let explorer = Explorer { game, distance, threads: threads.max(1), budget };
        let dense = Dense::bytes(game).filter(|&bytes| bytes < budget.memory_left());
        match explorer.hashed(dense.map_or(u64::MAX, |bytes| (bytes / BYTES_PER_POSITION) as u64), self) {
            Err(Stop::Memory) if dense.is_some() => explorer.numbered(self),
            ended => ended,
        }
    }

    /// By hashing and, if that applies, by numbering.
    #[cfg(test)]
    pub(crate) fn each_way(puzzle: &Finite, distance: u64, threads: usize) -> Vec<Census<u32>> {
        let budget = &Budget::unlimited();
        let game = &Game::new(puzzle, Sameness::Label, budget).unwrap();
        let mut all = vec![Census::new(puzzle); 1 + usize::from(Dense::bytes(game).is_some())];
        let explorer = Explorer { game, distance, threads, budget };
        explorer.hashed(u64::MAX, &mut all[0]).unwrap();
        all.get_mut(1).into_iter().for_each(|census| explorer.numbered(census).unwrap());
        all
    }
}

impl Explorer<'_> {
    /// A position from the class and the cell of each piece.
    fn placement(&self, pieces: impl IntoIterator<Item = (usize, u32)>) -> Sample<u32> {
        let on_board =
            |(class, cell): (usize, u32)| (self.game.classes[class].label, self.game.board_cells[cell as usize]);
        pieces.into_iter().map(on_board).collect()
    }

    /// Ends with [`Stop::Memory`] once it holds more than `most` positions.
    fn hashed(&self, most: u64, map: &mut Census<u32>) -> Result<(), Stop> {
        let (game, budget, width) = (self.game, self.budget, self.game.packing.width);
        let mut ground = Ground::new(game, self.threads, budget)?;
        let mut wave = Wave::new(&mut ground, Way::Forward, game.pack(&game.start, Phase::FIRST))?;
        // Where sides alternate, the arrangements that have been seen on any turn.
        let mut arrangements = (game.turns.len() > 1).then(|| Store::new(game, 1, budget)).transpose()?;
        let mut has_goal = game.disorder(&game.start) == 0;
        while !wave.layer.is_empty() {
            let (mut size, mut least, mut ticker) = (0, Vec::<Vec<u64>>::new(), budget.ticker());
            let mut key = vec![0; width];
            for record in wave.layer.chunks_exact(width) {
                ticker.tick()?;
                if let Some(arrangements) = &mut arrangements {
                    key.copy_from_slice(record);
                    game.packing.set_phase(&mut key, Phase::FIRST);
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
            let position = &mut ground.hands[0].position;
            let sample = |key: &Vec<u64>| {
                game.unpack(key, position);
                self.placement(game.class_of.iter().map(|&class| class as usize).zip(position.cells.iter().copied()))
            };
            let samples = least.iter().map(sample).collect();
            if has_goal && map.seeks_goal() {
                map.goal_distance = Some(wave.depth);
            }
            map.add_layer(wave.depth, size, samples, budget);
            if has_goal && map.seeks_goal() {
                self.count_hashed(&mut ground, &wave, map)?;
            }
            if wave.depth == self.distance {
                return Ok(());
            }
            let depth = wave.depth;
            while wave.depth == depth {
                has_goal |= wave.advance(&mut ground, Work::MAX, map.seeks_goal())?.is_some();
                if ground.store.len() > most {
                    return Err(Stop::Memory);
                }
            }
        }
        map.finish();
        Ok(())
    }

    /// Counts the ways to the goals in the wave's layer.
    fn count_hashed(&self, ground: &mut Ground<'_>, wave: &Wave, map: &mut Census<u32>) -> Result<(), Stop> {
        let (game, width, position) = (self.game, self.game.packing.width, &mut ground.hands[0].position);
        let (mut goals, mut meter) = (Vec::<SmallVec<[u64; 2]>>::new(), Meter::new(self.budget));
        for record in wave.layer.chunks_exact(width) {
            meter.spend(20 * game.piece_count())?;
            game.unpack(record, position);
            goals.extend((game.disorder(&position.cells) == 0).then(|| position.key.as_slice().into()));
        }
        let count = solutions::count(goals, wave.depth, 24 + 8 * width, self.budget, |key, depth, found| {
            game.unpack(key, position);
            position.for_each_move(game, Way::Backward, &mut meter, |position, step| {
                let mut other = key.clone();
                game.pack_after(position, step, &mut other);
                found.extend((ground.store.get(&other) == Some(Tag::new(Way::Forward, depth - 1))).then_some(other));
            })
        });
        map.optimal_solutions = Some(count?);
        Ok(())
    }

    fn numbered(&self, map: &mut Census<u32>) -> Result<(), Stop> {
        let mut dense = Dense::new(self.game, self.threads, self.budget)?;
        while dense.layer > 0 {
            let depth = dense.depth;
            let mut walker = dense.walker()?;
            let samples = dense.positions().take(SAMPLES).map(|number| Ok(self.placement(walker.pieces(number)?)));
            map.add_layer(depth, dense.layer, samples.collect::<Result<_, Stop>>()?, self.budget);
            drop(walker);
            // Goals are only noticed as their layer is expanded.
            if depth == self.distance && !map.seeks_goal() {
                return Ok(());
            }
            let goals = dense.advance(map.seeks_goal())?;
            if !goals.is_empty() {
                map.goal_distance = Some(depth);
                let mut walker = dense.walker()?;
                let count = solutions::count(goals, depth, size_of::<usize>(), self.budget, |&number, depth, found| {
                    walker.for_each_nearer(number, depth, |nearer, _, _| found.push(nearer))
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

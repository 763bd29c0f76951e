//! Explores by the plain rules, for lengths and for boards that cannot be laid out. The tests compare the fast way with it.
//!
//! The number of shortest sequences to each position is carried forward from layer to layer.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_model::plain::{Counters, Position, World};
use fewest_spaces::search::{Census, SAMPLES};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// Many small tables, so that growing one never stalls the search.
const SHARDS: usize = 64;

/// All of a state but its cells.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Phase {
    turn: usize,
    /// The piece that may not take the turn, because it has just had a run.
    barred: Option<usize>,
    counters: Vec<Counters>,
}

/// The cells, sorted within each class, and the phase.
type Key<W> = (Vec<<W as World>::Cell>, Phase);

enum Halt {
    Limit(Stop),
    TooManyMoves,
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Limit(stop)
    }
}

struct State {
    phase: Phase,
    /// The least so far.
    distance: u64,
    is_settled: bool,
    ways: Int,
}

struct Atlas<'a, W: World> {
    world: &'a W,
    budget: &'a Budget,
    /// Each state's cells, sorted within each class.
    cells: Vec<W::Cell>,
    states: Vec<State>,
    /// The hash of a state's cells, and its number.
    seen: Vec<HashTable<(u64, usize)>>,
    /// The states that are not settled, by distance. One that was found nearer since is listed again.
    pending: BTreeMap<u64, Vec<usize>>,
    memory: Reservation,
}

/// Returns the limit that came, if any.
pub(super) fn explore<W: World>(
    world: &W,
    distance: u64,
    budget: &Budget,
    map: &mut Census<W::Cell>,
) -> Result<Option<Stop>, Error> {
    let mut run = || {
        let (seen, memory) = (vec![HashTable::new(); SHARDS], budget.reserve(0)?);
        Atlas { world, budget, cells: Vec::new(), states: Vec::new(), seen, pending: BTreeMap::new(), memory }
            .run(distance, map)
    };
    match run() {
        Ok(()) => Ok(None),
        Err(Halt::Limit(stop)) => Ok(Some(stop)),
        Err(Halt::TooManyMoves) => {
            Err(Error::new("a piece has too many moves to list on this board; explore it on a smaller, bounded one"))
        }
    }
}

impl<W: World> Atlas<'_, W> {
    fn cells(&self, number: usize) -> &[W::Cell] {
        let len = self.world.pieces().len();
        &self.cells[number * len..][..len]
    }

    fn run(&mut self, distance: u64, map: &mut Census<W::Cell>) -> Result<(), Halt> {
        let (world, mut ticker) = (self.world, self.budget.ticker());
        let (cells, phase) = self.canonical(&Position::start(world));
        self.add(cells, phase, &Int::ONE, 0)?;
        while let Some((depth, mut layer)) = self.pending.pop_first() {
            layer.retain(|&number| self.states[number].distance == depth);
            if depth > distance && !layer.is_empty() {
                return Ok(());
            }
            let mut solutions = Int::ZERO;
            for &number in layer.iter().filter(|_| map.seeks_goal()) {
                ticker.spend(world.goal_work())?;
                if world.misplaced(|piece| &self.cells(number)[piece]) == 0 {
                    solutions = &solutions + &self.states[number].ways;
                }
            }
            if solutions != 0 {
                (map.goal_distance, map.optimal_solutions) = (Some(depth), Some(solutions));
            }
            let mut firsts = Vec::new();
            for &number in &layer {
                ticker.spend(world.pieces().len())?;
                firsts.extend(
                    (!self.alike(self.cells(number)).any(|other| self.states[other].is_settled)).then_some(number),
                );
                self.states[number].is_settled = true;
            }
            let labels = || world.pieces().iter().map(|piece| piece.label);
            let samples =
                firsts.iter().take(SAMPLES).map(|&number| labels().zip(self.cells(number).iter().cloned()).collect());
            map.add_layer(depth, firsts.len() as u64, samples.collect(), self.budget);
            if depth == distance {
                return Ok(());
            }

            for number in layer {
                let ways = std::mem::replace(&mut self.states[number].ways, Int::ZERO);
                let ways = if map.seeks_goal() { ways } else { Int::ZERO };
                for ((cells, phase), cost) in self.successors(number)? {
                    ticker.spend(cells.len() + cells.iter().map(W::heap_bytes).sum::<usize>() / 8)?;
                    self.add(cells, phase, &ways, depth.checked_add(cost).ok_or(Stop::Memory)?)?;
                }
            }
        }
        map.finish();
        Ok(())
    }

    /// The states after one move, or one whole run, each once, with what that costs.
    fn successors(&self, number: usize) -> Result<Vec<(Key<W>, u64)>, Halt> {
        let world = self.world;
        let Phase { turn, barred, ref counters } = self.states[number].phase;
        let (mut found, mut ticker, mut memory) = (Vec::new(), self.budget.ticker(), None);
        let mut first = Position::new(world, self.cells(number).to_vec());
        first.turn = turn;
        first.counters.clone_from(counters);
        let bytes = 100 + 2 * size_of_val(first.cells());
        for piece in (0..world.pieces().len()).filter(|&piece| Some(piece) != barred) {
            let (mut running, mut reached) = (vec![first.clone()], FxHashSet::default());
            while let Some(mut position) = running.pop() {
                ticker.spend(world.threat_work())?;
                let is_listed = position.for_each_move(world, piece, self.budget, |next, _, price| {
                    ticker.spend(world.pieces().len())?;
                    // Lanes of different lengths may lead to one state, as those to two cells of an exit do.
                    if reached.insert((next.cells()[piece].clone(), next.counters(piece), price.max(1))) {
                        // A run's first move pays for all of it.
                        found.push((self.canonical(next), price.max(1)));
                        running.extend((world.setting().count.joins_runs()).then(|| next.clone()));
                    }
                    if found.len() % 256 == 255 {
                        memory = Some(self.budget.reserve(found.len() * bytes)?);
                    }
                    Ok::<(), Stop>(())
                })?;
                // A run that goes on for this long has in all likelihood no end.
                if !is_listed || reached.len() > 1 << 18 {
                    return Err(Halt::TooManyMoves);
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    fn canonical(&self, position: &Position<W::Cell>) -> Key<W> {
        let setting = self.world.setting();
        let mut cells = position.cells().to_vec();
        let runner = position.sort(self.world, &mut cells);
        let counters = position.sorted_counters(self.world);
        if setting.alternate.windows(2).all(|sides| sides[0] == sides[1]) {
            return (cells, Phase { turn: 0, barred: None, counters });
        }
        let barred = runner.filter(|&piece| self.world.side_of(piece) == setting.alternate[position.turn]);
        (cells, Phase { turn: position.turn, barred, counters })
    }

    /// The states with these cells, in any phase.
    fn alike(&self, cells: &[W::Cell]) -> impl Iterator<Item = usize> {
        let hash = FxBuildHasher.hash_one(cells);
        let entries = self.seen[(hash >> 32) as usize % SHARDS].iter_hash(hash);
        entries.filter(move |entry| entry.0 == hash && self.cells(entry.1) == cells).map(|entry| entry.1)
    }

    /// Counts so many ways to a state, unless a nearer one is known.
    fn add(&mut self, cells: Vec<W::Cell>, phase: Phase, ways: &Int, distance: u64) -> Result<(), Stop> {
        let known = self.alike(&cells).find(|&number| self.states[number].phase == phase);
        let (number, state) =
            (known.unwrap_or(self.states.len()), State { phase, distance, is_settled: false, ways: ways.clone() });
        match self.states.get_mut(number) {
            Some(own) if own.distance <= distance => {
                if own.distance == distance {
                    own.ways = &own.ways + ways;
                }
                return Ok(());
            }
            Some(own) => *own = state,
            None => {
                let (hash, heap) = (
                    FxBuildHasher.hash_one(&cells),
                    cells.iter().map(W::heap_bytes).sum::<usize>() + ways.heap_bytes(),
                );
                // A table's 17-byte slots are at worst 7/16 full.
                let counters = size_of_val(state.phase.counters.as_slice());
                self.memory.grow(size_of_val(cells.as_slice()) + counters + heap + size_of::<State>() + 55)?;
                self.seen[(hash >> 32) as usize % SHARDS].insert_unique(hash, (hash, number), |entry| entry.0);
                self.states.push(state);
                self.cells.extend(cells);
            }
        }
        self.pending.entry(distance).or_default().push(number);
        Ok(())
    }
}

//! Looks for a plan below a bound, from both ends and without symmetries.
//!
//! A position's *load* is the number of some disjoint regions that it fills, less, where nothing is captured, the number
//! of its pieces on cells that every goal fills. A move lowers the load by at most 1, or in that second case by 2.
//! What it falls short of that is its *waste*. A plan below the bound has little, so each end need only hold the
//! positions that half of it reaches. Between the last position of the first half and the rest lies one move.

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_model::puzzle::Finite;
use rustc_hash::FxHashMap;

use super::game::{Game, Set, members};
use super::walk::Walker;
use crate::search::Ending;

const MOST_POSITIONS: usize = 24_000_000;
const BYTES_PER_POSITION: usize = 80;
const MOST_MOVES: u64 = 2_000_000_000;
/// With more goals than this, only the start's end grows.
const MOST_GOALS: usize = 1 << 16;
/// Countless chains can end on one cell. The goals' end stops growing once it takes this many moves more than 20 times
/// those of the start's end.
const HEAD_START: u64 = 1 << 24;
const LARGEST_REGION: u32 = 7;

/// `None` unless the puzzle's pieces are equal and jump.
pub(crate) fn search(puzzle: &Finite, bound: u64, budget: &Budget) -> Result<Option<Ending>, Stop> {
    let Some(game) = Game::of(puzzle).filter(|_| puzzle.setting.has_effects()) else { return Ok(None) };
    let links_that = |capture: bool| game.hops.iter().any(|hop| hop.goes_on && (hop.taken != 0) == capture);
    if links_that(true) && links_that(false) {
        return Ok(None);
    }
    let goals = listed_goals(&game);
    let has_no_goal = goals.as_ref().is_some_and(Vec::is_empty);
    if bound == 0 || has_no_goal || game.single_captures().is_some_and(|moves| moves >= bound) {
        return Ok(Some(Ending::Cleared(0)));
    }
    match meet(&game, goals, bound, budget) {
        Ok(ending) => Ok(Some(ending)),
        Err(Halt::Met(moves)) => Ok(Some(Ending::Found(moves))),
        Err(Halt::TooLarge | Halt::Stopped(Stop::Memory)) => Ok(Some(Ending::TooLarge)),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

/// The positions that meet a goal and differ from the start by a sum of hops modulo 2, unless they are too many.
fn listed_goals(game: &Game<'_>) -> Option<Vec<Set>> {
    let mut positions = Vec::new();
    for goal in &game.goals {
        positions.extend(goal.positions(MOST_GOALS.checked_sub(positions.len())?)?);
    }
    let remainder = |set: Set, basis: &[Set]| basis.iter().fold(set, |left, vector| left.min(left ^ vector));
    let mut basis = Vec::new();
    for hop in &game.hops {
        basis.extend(Some(remainder(hop.changed(), &basis)).filter(|&vector| vector != 0));
    }
    positions.retain(|position| remainder(position ^ game.start, &basis) == 0);
    Some(positions)
}

enum Halt {
    /// There is a plan of so many moves, which is below the bound.
    Met(u64),
    TooLarge,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

struct Scales {
    /// The regions of one cell together, and the others.
    corners: Set,
    regions: Vec<Set>,
    targets: Set,
    /// The most by which a move lowers the load, or raises it.
    step: i64,
    /// No goal has a greater load. One that has less makes up for it in waste.
    last_load: i64,
    /// A plan of n moves wastes `step * n - fall`.
    fall: i64,
    /// The most that a plan below the bound wastes.
    allowed: i64,
}

impl Scales {
    fn new(game: &Game<'_>, goals: Option<&[Set]>, bound: u64) -> Scales {
        let always_filled = game.goals.iter().fold(Set::MAX, |cells, goal| cells & goal.fixed);
        let mut regions = disjoint_regions(game, always_filled);
        let targets = if game.hops.iter().any(|hop| hop.taken != 0) { 0 } else { always_filled & !game.start };
        let last_load = i64::from(game.most_filled(&regions)) - i64::from(targets.count_ones());
        let corners = regions.extract_if(.., |region| region.is_power_of_two()).fold(0, |all, corner| all | corner);
        let step = if targets == 0 { 1 } else { 2 };
        let mut scales = Scales { corners, regions, targets, step, last_load, fall: 0, allowed: 0 };
        scales.last_load = goals.into_iter().flatten().map(|&goal| scales.load(goal)).max().unwrap_or(last_load);
        scales.fall = scales.load(game.start) - scales.last_load;
        scales.allowed = step * (bound.min(1 << 60) as i64 - 1) - scales.fall;
        scales
    }

    #[inline]
    fn load(&self, position: Set) -> i64 {
        let full = self.regions.iter().filter(|&region| region & !position == 0).count() as i64;
        full + i64::from((position & self.corners).count_ones()) - i64::from((position & self.targets).count_ones())
    }

    /// Halts if a plan with this waste is below the bound.
    fn meeting(&self, waste: i64) -> Result<(), Halt> {
        if waste <= self.allowed { Err(Halt::Met(((waste + self.fall) / self.step) as u64)) } else { Ok(()) }
    }
}

/// The smallest first, and of those the first in reading order.
fn disjoint_regions(game: &Game<'_>, always_filled: Set) -> Vec<Set> {
    fn widened(game: &Game<'_>, region: Set, free: Set, size: u32) -> Option<Set> {
        let Some(hop) = game.jump_into(region) else { return Some(region) };
        let mut ends = members((hop.from | hop.to) & free).filter(|_| region.count_ones() < size);
        ends.find_map(|end| widened(game, region | end, free, size))
    }
    let mut free = game.start;
    let mut regions = Vec::new();
    for size in 1..=LARGEST_REGION {
        for cell in members(free) {
            let region = if cell & free == 0 { None } else { widened(game, cell, free, size) };
            if let Some(region) = region.filter(|region| region & !always_filled != 0) {
                free ^= region;
                regions.push(region);
            }
        }
    }
    regions
}

struct End<'a> {
    scales: &'a Scales,
    walker: Walker,
    /// 1 for the start's end, and -1 for that of the goals.
    sign: i64,
    /// The first positions, each with its waste.
    roots: Vec<(Set, i64)>,
    /// By waste. Only whole layers are here.
    layers: Vec<Vec<Set>>,
    /// A position in two words takes less room in the table.
    wastes: FxHashMap<[u64; 2], u32>,
    moves: u64,
    ticker: Ticker<'a>,
    memory: Reservation,
}

fn key(position: Set) -> [u64; 2] {
    [position as u64, (position >> 64) as u64]
}

impl<'a> End<'a> {
    fn new(game: &Game<'_>, scales: &'a Scales, goals: Option<&[Set]>, budget: &'a Budget) -> Result<End<'a>, Stop> {
        let root = |&goal: &Set| (goal, scales.last_load - scales.load(goal));
        Ok(End {
            scales,
            walker: Walker::new(game, goals.is_some()),
            sign: if goals.is_some() { -1 } else { 1 },
            roots: goals.map_or_else(|| vec![(game.start, 0)], |goals| goals.iter().map(root).collect()),
            layers: Vec::new(),
            wastes: FxHashMap::default(),
            moves: 0,
            ticker: budget.ticker(),
            memory: budget.reserve(0)?,
        })
    }

    /// The layers from which a move can lead beyond the last.
    fn first_open_layer(&self) -> usize {
        self.layers.len().saturating_sub(2 * self.scales.step as usize)
    }

    /// Whether it has all positions that it can ever reach.
    fn is_closed(&self) -> bool {
        let has_all_roots = self.roots.iter().all(|&(_, waste)| waste < self.layers.len() as i64);
        has_all_roots && self.layers[self.first_open_layer()..].iter().all(Vec::is_empty)
    }

    /// Adds a layer, unless this end would make more than `most_moves` in all.
    fn grow(&mut self, most_moves: u64) -> Result<(), Halt> {
        let waste = self.layers.len();
        let mut layer: Vec<Set> = self.roots.iter().filter(|root| root.1 == waste as i64).map(|root| root.0).collect();
        layer.retain(|&root| *self.wastes.entry(key(root)).or_insert(waste as u32) == waste as u32);
        let first = self.first_open_layer();
        let End { scales, walker, sign, layers, wastes, moves, ticker, memory, .. } = self;
        let mut expand = |position: Set, so_far: usize, layer: &mut Vec<Set>| {
            let wanted_load = scales.load(position) + *sign * ((waste - so_far) as i64 - scales.step);
            walker.moves(position, |next| {
                *moves += 1;
                if *moves > most_moves || wastes.len() > MOST_POSITIONS {
                    return Err(Halt::TooLarge);
                } else if scales.load(next) == wanted_load && !wastes.contains_key(&key(next)) {
                    wastes.insert(key(next), waste as u32);
                    layer.push(next);
                    if wastes.len() % 1024 == 0 {
                        memory.resize(wastes.len() * BYTES_PER_POSITION)?;
                    }
                }
                Ok(ticker.tick()?)
            })
        };
        for (so_far, earlier) in layers.iter().enumerate().skip(first) {
            earlier.iter().try_for_each(|&position| expand(position, so_far, &mut layer))?;
        }
        let mut done = 0;
        while let Some(&position) = layer.get(done) {
            expand(position, waste, &mut layer)?;
            done += 1;
        }
        layers.push(layer);
        Ok(())
    }

    /// Halts at a plan that has a move between this end's positions and the other's.
    fn cross(&mut self, other: &End<'_>) -> Result<(), Halt> {
        let End { scales, walker, sign, layers, moves, ticker, .. } = self;
        for (so_far, layer) in (0..).zip(layers.iter()) {
            for &position in layer {
                walker.moves(position, |next| {
                    *moves += 1;
                    if *moves > MOST_MOVES {
                        return Err(Halt::TooLarge);
                    } else if let Some(&rest) = other.wastes.get(&key(next)) {
                        let waste = scales.step + *sign * (scales.load(next) - scales.load(position));
                        scales.meeting(so_far + waste + i64::from(rest))?;
                    }
                    Ok(ticker.tick()?)
                })?;
            }
        }
        Ok(())
    }
}

fn meet(game: &Game<'_>, goals: Option<Vec<Set>>, bound: u64, budget: &Budget) -> Result<Ending, Halt> {
    let scales = &Scales::new(game, goals.as_deref(), bound);
    let mut forward = End::new(game, scales, None, budget)?;
    let mut backward = End::new(game, scales, Some(goals.as_deref().unwrap_or_default()), budget)?;
    let mut goes_back = goals.is_some();
    // With f and b layers, a plan that wastes less than f + b lies in the first end, or crosses to the second.
    while (forward.layers.len() + backward.layers.len()) as i64 <= scales.allowed {
        if forward.is_closed() || (goes_back && backward.is_closed() && !forward.layers.is_empty()) {
            break;
        } else if goes_back && backward.wastes.len() < forward.wastes.len() {
            match backward.grow(MOST_MOVES.min(HEAD_START + 20 * forward.moves)) {
                Err(Halt::TooLarge) => goes_back = false,
                grown => grown?,
            }
            continue;
        }
        forward.grow(MOST_MOVES)?;
        let waste = forward.layers.len() as i64 - 1;
        for &position in forward.layers.last().into_iter().flatten() {
            forward.ticker.spend(game.goals.len().div_ceil(16))?;
            if game.goals.iter().any(|goal| goal.admits(position)) {
                scales.meeting(waste + scales.last_load - scales.load(position))?;
            } else if let Some(&rest) = backward.wastes.get(&key(position)) {
                scales.meeting(waste + i64::from(rest))?;
            }
        }
    }
    if goes_back && backward.wastes.len() < forward.wastes.len() {
        backward.cross(&forward)?;
    } else if !backward.layers.is_empty() {
        forward.cross(&backward)?;
    }
    Ok(Ending::Cleared((forward.wastes.len() + backward.wastes.len()) as u64))
}

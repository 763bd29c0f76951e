//! Where every piece stands, and whose turn it is.

use std::hash::Hash;

use fewest_base::budget::{Budget, Stop};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::World;
use crate::puzzle::{Action, Count, Effects, Step};

/// Up to this many pieces, looking at each is faster than hashing.
const SCANNED: usize = 32;
/// Where blocks cover more cells than this, one move takes much longer than a look at the budget.
const LIGHTLY_COVERED: usize = 128;

/// What a piece's next moves depend on, besides where the pieces stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counters {
    /// The cell from which it came, if some turn after that is forbidden.
    pub came_from: Option<u32>,
    /// How many of its stops it has made.
    pub stops: u32,
}

/// The pieces that a move has shifted or removed, each with the cell on which it stood.
type Displaced<C> = SmallVec<[(usize, C); 4]>;

#[derive(Clone, Debug)]
pub struct Position<C> {
    /// By piece.
    cells: Vec<C>,
    /// By piece. Empty unless the puzzle [has counters](World::has_counters).
    pub counters: Vec<Counters>,
    /// The piece that covers each cell, unless `cells` is scanned for it.
    occupants: Option<FxHashMap<C, usize>>,
    has_bodies: bool,
    /// The index into `alternate` of the next turn.
    pub turn: usize,
    /// Under `runs`, the piece that moved last, and so moves on for free.
    pub runner: Option<usize>,
}

/// A position with its pieces sorted within each class. States are equal where play goes on alike.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State<C> {
    cells: Vec<C>,
    counters: Vec<Counters>,
    turn: usize,
    runner: Option<usize>,
}

impl<C: Clone + Ord + Hash> State<C> {
    pub fn position(self, world: &impl World<Cell = C>) -> Position<C> {
        let State { cells, counters, turn, runner } = self;
        Position { turn, runner, ..Position::with_counters(world, cells, counters) }
    }
}

impl<C: Clone + Ord + Hash> Position<C> {
    pub fn state(&self, world: &impl World<Cell = C>) -> State<C> {
        let mut cells = self.cells.clone();
        let runner = self.sort(world, &mut cells);
        State { cells, counters: self.sorted_counters(world), turn: self.turn, runner }
    }

    /// Sorts a copy of the cells within each class, and returns the runner's place in it.
    pub fn sort(&self, world: &impl World<Cell = C>, cells: &mut [C]) -> Option<usize> {
        world.setting().classes().for_each(|class| cells[class].sort_unstable());
        let piece = self.runner?;
        let class = world.setting().classes().find(|class| class.contains(&piece))?;
        class.into_iter().find(|&place| cells[place] == self.cells[piece])
    }

    /// The counters in the order in which [`Position::sort`] puts their pieces.
    pub fn sorted_counters(&self, world: &impl World<Cell = C>) -> Vec<Counters> {
        let mut pieces: Vec<usize> = (0..self.counters.len()).collect();
        for class in world.setting().classes().take_while(|_| !self.counters.is_empty()) {
            pieces[class].sort_unstable_by_key(|&piece| &self.cells[piece]);
        }
        pieces.into_iter().map(|piece| self.counters[piece]).collect()
    }

    pub fn start(world: &impl World<Cell = C>) -> Position<C> {
        let pieces = world.pieces();
        let counted = if world.has_counters() { pieces.len() } else { 0 };
        let counters = (0..counted).map(|piece| world.first_counters(piece)).collect();
        let position =
            Position::with_counters(world, pieces.iter().map(|piece| piece.start.clone()).collect(), counters);
        let runner = world.setting().open_run.as_ref().and_then(|cell| position.occupant(&world.find(cell).ok()?));
        Position { runner, ..position }
    }

    /// Piece `i` on `cells[i]`, before the first turn.
    pub fn new(world: &impl World<Cell = C>, cells: Vec<C>) -> Position<C> {
        let counted = if world.has_counters() { &cells[..] } else { &[] };
        let counters = counted.iter().enumerate().map(|(piece, cell)| world.counters_on(piece, cell)).collect();
        Position::with_counters(world, cells, counters)
    }

    /// The same for pieces that have moved.
    pub fn with_counters(world: &impl World<Cell = C>, cells: Vec<C>, counters: Vec<Counters>) -> Position<C> {
        let has_bodies = world.has_bodies();
        let occupants = (has_bodies || cells.len() > SCANNED)
            .then(|| FxHashMap::with_capacity_and_hasher(cells.len(), Default::default()));
        let mut position = Position { cells, counters, occupants, has_bodies, turn: 0, runner: None };
        (0..position.cells.len()).for_each(|piece| position.set_down(world, piece));
        position
    }

    #[inline]
    fn set_down(&mut self, world: &impl World<Cell = C>, piece: usize) {
        let gone = self.gone(world, piece);
        let Some(occupants) = &mut self.occupants else { return };
        let cell = &mut self.cells[piece];
        if !self.has_bodies {
            occupants.insert(cell.clone(), piece);
        } else if let Some(gone) = gone {
            *cell = gone;
        } else {
            occupants.extend(world.body(piece, cell).map(|cell| (cell, piece)));
        }
    }

    /// Where a piece that is off the board is kept.
    #[inline]
    fn gone(&self, world: &impl World<Cell = C>, piece: usize) -> Option<C> {
        if !self.has_bodies {
            return None;
        }
        world.gone(piece, &self.cells[piece]).filter(|_| !self.has_stops_left(world, piece))
    }

    /// Whether the piece has left by its exit, or has been captured.
    #[inline]
    pub fn is_gone(&self, world: &impl World<Cell = C>, piece: usize) -> bool {
        self.gone(world, piece).is_some()
    }

    #[inline]
    fn has_stops_left(&self, world: &impl World<Cell = C>, piece: usize) -> bool {
        self.counters.get(piece).is_some_and(|counters| counters.stops < world.stops_of(piece))
    }

    #[inline]
    pub fn cells(&self) -> &[C] {
        &self.cells
    }

    #[inline]
    pub fn counters(&self, piece: usize) -> Counters {
        self.counters.get(piece).copied().unwrap_or_default()
    }

    #[inline]
    pub fn occupant(&self, cell: &C) -> Option<usize> {
        match &self.occupants {
            Some(occupants) => occupants.get(cell).copied(),
            None => self.cells.iter().position(|standing| standing == cell),
        }
    }

    /// Another piece that is in the way if `piece` is to stand on `cell`, where it lies on the board.
    #[inline]
    pub fn blocker(&self, world: &impl World<Cell = C>, piece: usize, cell: &C) -> Option<usize> {
        let other = |cell: &C| self.occupant(cell).filter(|&other| other != piece);
        if self.has_bodies { world.body(piece, cell).find_map(|cell| other(&cell)) } else { other(cell) }
    }

    /// Puts a piece where there is room for it, whatever the rules say, and returns where it stood.
    #[inline]
    pub fn put(&mut self, world: &impl World<Cell = C>, piece: usize, to: C) -> C {
        let from = std::mem::replace(&mut self.cells[piece], to);
        match &mut self.occupants {
            None => return from,
            Some(occupants) if !self.has_bodies => _ = occupants.remove(&from),
            // It was gone.
            Some(occupants) if occupants.get(&from) != Some(&piece) => {}
            Some(occupants) => world.body(piece, &from).for_each(|cell| _ = occupants.remove(&cell)),
        }
        self.set_down(world, piece);
        from
    }

    /// Puts all pieces on other cells at once, and keeps the runner.
    pub fn teleport(&mut self, world: &impl World<Cell = C>, cells: Vec<C>, turn: usize) {
        *self = Position { turn, runner: self.runner, ..Position::new(world, cells) };
    }

    /// Whether it is the turn of `piece`.
    #[inline]
    pub fn may_move(&self, world: &impl World<Cell = C>, piece: usize) -> bool {
        self.runner == Some(piece)
            || world.setting().alternate.get(self.turn).is_none_or(|&side| side == world.side_of(piece))
    }

    /// What it costs to move `piece` next with these effects, if `count = "length"` would count so much for that.
    #[inline]
    pub fn price(
        &self,
        world: &impl World<Cell = C>,
        piece: usize,
        effects: &Effects<C>,
        length: impl FnOnce() -> u64,
    ) -> u64 {
        match world.setting().count {
            Count::Moves => 1,
            Count::Runs => u64::from(self.runner != Some(piece)),
            Count::Length => length(),
            Count::Pushes => u64::from(!effects.pushes.is_empty()),
        }
    }

    /// Makes a move without effects of a piece whose turn it is, and returns where the piece stood.
    #[inline]
    pub fn play(&mut self, world: &impl World<Cell = C>, piece: usize, to: C) -> C {
        let setting = world.setting();
        if self.runner != Some(piece) && !setting.alternate.is_empty() {
            self.turn = (self.turn + 1) % setting.alternate.len();
        }
        if let Some(counters) = self.counters.get_mut(piece) {
            *counters = world.counters_after(piece, *counters, &self.cells[piece], &to);
        }
        let from = self.put(world, piece, to);
        self.runner = (setting.count.joins_runs() && !self.is_gone(world, piece)).then_some(piece);
        from
    }

    /// The same for a move with any effects.
    #[inline]
    pub fn play_with(&mut self, world: &impl World<Cell = C>, piece: usize, to: C, effects: &Effects<C>) -> C {
        if effects.touches_others() {
            self.displace(world, effects);
        }
        self.play(world, piece, to)
    }

    /// Shifts and removes the other pieces, as a move does.
    fn displace(&mut self, world: &impl World<Cell = C>, effects: &Effects<C>) -> Displaced<C> {
        let captured = effects.captures.iter().zip(std::iter::repeat_with(|| world.taken().expect("a rule captures")));
        // The far end of a row goes first, so that each piece finds room.
        let targets = effects.pushed_to.iter().chain(effects.pushes.iter().rev());
        let pushed = effects.pushes.iter().rev().zip(targets.cloned());
        let mut displaced = Displaced::new();
        for (from, to) in captured.chain(pushed) {
            let other = self.occupant(from).expect("a move's effects are on pieces");
            displaced.push((other, self.put(world, other, to)));
        }
        displaced
    }

    /// How many pieces are out of place, or have a stop to make. Zero exactly at the goal.
    pub fn misplaced(&self, world: &impl World<Cell = C>) -> usize {
        let under_way = (0..self.counters.len()).filter(|&piece| self.has_stops_left(world, piece)).count();
        world.misplaced(|piece| &self.cells[piece]).max(under_way)
    }

    /// Visits the position after each legal move of `piece`, with the cell that it goes to and what that costs.
    ///
    /// A cell to which parallel lanes of different costs lead is visited once for each cost, the least first.
    /// Returns false if the piece has too many moves and some were left out.
    pub fn for_each_move<E: From<Stop>>(
        &mut self,
        world: &impl World<Cell = C>,
        piece: usize,
        budget: &Budget,
        mut visit: impl FnMut(&Position<C>, &C, u64) -> Result<(), E>,
    ) -> Result<bool, E> {
        self.for_each_action(world, piece, budget, |next, to, _, price| visit(next, to, price))
    }

    /// The same with the effects of each move.
    pub fn for_each_action<E: From<Stop>>(
        &mut self,
        world: &impl World<Cell = C>,
        piece: usize,
        budget: &Budget,
        mut visit: impl FnMut(&Position<C>, &C, &Effects<C>, u64) -> Result<(), E>,
    ) -> Result<bool, E> {
        let covered = self.occupants.as_ref().map_or(0, FxHashMap::len);
        let poll = || if world.setting().blocks && covered > LIGHTLY_COVERED { budget.check() } else { Ok(()) };
        poll()?;
        if !self.may_move(world, piece) {
            return Ok(true);
        }
        let mut targets = SmallVec::<[C; 16]>::new();
        let complete = world.reach(self, piece, |cell| targets.push(cell));
        targets.sort_unstable();
        targets.dedup();
        let with_effects = world.moves_with_effects(self, piece, budget)?;
        let no_effects = Effects::NONE;
        let plain = targets.iter().map(|to| (to, &no_effects));
        let turn = self.turn;
        let runner = self.runner;
        let counters = self.counters(piece);
        for (to, effects) in plain.chain(with_effects.iter().map(|(to, effects)| (to, effects))) {
            poll()?;
            if !effects.touches_others() && self.blocker(world, piece, to).is_some() {
                continue;
            }
            let prices: SmallVec<[u64; 2]> = match world.setting().count.adds_lengths() {
                true => world.lengths(self, piece, to).collect(),
                false => smallvec::smallvec![self.price(world, piece, effects, || 1)],
            };
            let displaced = effects.touches_others().then(|| self.displace(world, effects));
            let from = self.play(world, piece, to.clone());
            let visited = match world.setting().no_attack.then(|| self.is_peaceful(world, piece, budget)) {
                None | Some(Ok(true)) => prices.into_iter().try_for_each(|price| visit(self, to, effects, price)),
                Some(Ok(false)) => Ok(()),
                Some(Err(stop)) => Err(stop.into()),
            };
            self.turn = turn;
            self.runner = runner;
            if let Some(changed) = self.counters.get_mut(piece) {
                *changed = counters;
            }
            self.put(world, piece, from);
            for (other, cell) in displaced.into_iter().flatten().rev() {
                self.put(world, other, cell);
            }
            visited?;
        }
        Ok(complete)
    }

    /// The piece that has `moved` is the likeliest to attack, so it is asked first.
    fn is_peaceful(&self, world: &impl World<Cell = C>, moved: usize, budget: &Budget) -> Result<bool, Stop> {
        let work = world.threat_work();
        let mut ticker = budget.ticker();
        for piece in (moved..self.cells.len()).chain(0..moved) {
            ticker.spend(work)?;
            if world.victim(self, piece).is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The moves from the start through these states, by the pieces that really make them.
pub(super) fn actions_through<W: World>(
    world: &W,
    states: impl Iterator<Item = State<W::Cell>>,
    budget: &Budget,
) -> Result<Vec<Action<W::Cell>>, Stop> {
    let mut position = Position::start(world);
    let action = |state: State<W::Cell>| {
        // A piece whose cell is taken afterwards has not moved, unless that is where the gone ones are kept.
        let stays: FxHashSet<&W::Cell> = state.cells.iter().filter(|_| !position.has_bodies).collect();
        let movers: Vec<usize> =
            (0..state.cells.len()).filter(|&piece| !stays.contains(&position.cells[piece])).collect();
        // Moves to two cells of an exit lead to one state, and their lengths may differ.
        let mut moves = Vec::new();
        for piece in movers {
            position.for_each_action(world, piece, budget, |next, to, effects, price| {
                if next.state(world) == state {
                    moves.push((price, piece, to.clone(), effects.clone()));
                }
                Ok::<(), Stop>(())
            })?;
        }
        let (_, piece, to, effects) =
            moves.into_iter().min_by_key(|&(price, ..)| price).expect("a move leads to the next state");
        let from = position.play_with(world, piece, to.clone(), &effects);
        Ok(Action::new(Step { label: world.pieces()[piece].label, from, to }, &effects))
    };
    states.map(action).collect()
}

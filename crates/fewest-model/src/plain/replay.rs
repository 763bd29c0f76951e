//! Makes a plan's moves one by one, and says which is the first that is illegal.

use fewest_base::words::{brief, counted, listed, quoted};

use super::{Position, WhichLane, World};
use crate::answer::Move;
use crate::puzzle::{Action, Cell, Effects, Finite, Step};

pub struct Replay<'a, W: World> {
    world: &'a W,
    pub position: Position<W::Cell>,
    pub cost: u128,
    /// The number of the lane that the last move took, on a board with a table of lanes.
    pub lane: Option<u32>,
    /// What the last move did besides its step.
    pub effects: Effects<W::Cell>,
    /// If the last move made stops: the number that its piece has made.
    pub stops: Option<u32>,
}

/// Why a move that says it leaves is false.
pub const STAYS: &str = "its piece does not leave the board there";

/// Why a move is illegal.
enum Foul {
    NoPiece,
    OtherPiece { piece: usize, label: u32 },
    NotFirstCell(usize),
    Occupied(usize),
    Blocked(usize),
    AgainstRule(usize),
    NoLane(usize, Option<String>),
    NoChain(usize),
    OtherEffects(Box<Effects<Cell>>),
    Ambiguous,
    OutOfTurn(usize),
    Attack { attacker: usize, victim: usize },
}

impl<'a, W: World> Replay<'a, W> {
    pub fn new(world: &'a W) -> Self {
        Replay { world, position: Position::start(world), cost: 0, lane: None, effects: Effects::NONE, stops: None }
    }

    /// Makes a move between two cells of the board and returns the piece, or says why it is illegal.
    #[inline]
    pub fn play(&mut self, label: Option<u32>, from: &W::Cell, to: &W::Cell) -> Result<usize, String> {
        self.play_by(label, from, to, WhichLane::Cheapest)
    }

    /// The same for a move that may name its lane.
    #[inline]
    pub fn play_by(
        &mut self,
        label: Option<u32>,
        from: &W::Cell,
        to: &W::Cell,
        lane: WhichLane<'_>,
    ) -> Result<usize, String> {
        self.try_play(label, from, to, lane, None).map_err(|foul| self.describe(foul, from, to))
    }

    /// Makes a solver's move, whichever piece is on its first cell.
    pub fn play_action(&mut self, Action { step, effects }: &Action<W::Cell>) -> Result<usize, String> {
        let played = self.try_play(None, &step.from, &step.to, WhichLane::Cheapest, effects.as_deref());
        played.map_err(|foul| self.describe(foul, &step.from, &step.to))
    }

    /// Makes a move of an answer, which is illegal unless all that it states is true.
    ///
    /// It must state a chain's landings. It may leave out what it pushes or captures, where that follows.
    pub fn play_stated(&mut self, one: &Move) -> Result<usize, String> {
        let world = self.world;
        let label = world.setting().find_label(&one.piece);
        if label.is_none() && !one.piece.is_empty() {
            return Err(format!("the puzzle has no piece {}", quoted(&one.piece)));
        }
        let from = world.find(&one.from)?;
        let to = world.find(&one.to)?;
        let find_all = |cells: &[Cell]| cells.iter().map(|cell| world.find(cell)).collect::<Result<Vec<_>, _>>();
        let stated = Effects {
            via: find_all(&one.via)?,
            pushes: find_all(&one.pushes)?,
            pushed_to: None,
            captures: find_all(&one.captures)?,
        };
        let lane = one.lane.as_deref().map_or(WhichLane::Cheapest, WhichLane::Id);
        let played = self.try_play(label, &from, &to, lane, Some(&stated).filter(|stated| !stated.is_empty()));
        let piece = played.map_err(|foul| self.describe(foul, &from, &to))?;
        if one.leaves && !self.position.is_gone(world, piece) {
            return Err(STAYS.to_owned());
        }
        let made = self.position.counters(piece).stops;
        match one.stops.filter(|&stated| stated != made) {
            Some(stated) => Err(format!("its piece has then made {}, and not {stated}", counted(made, "stop"))),
            None => Ok(piece),
        }
    }

    /// The effects of a move by a rule that has some, or of one that states some.
    fn effects_of(&self, piece: usize, to: &W::Cell, stated: &Effects<W::Cell>) -> Result<Effects<W::Cell>, Foul> {
        let world = self.world;
        let occupant = self.position.occupant(to);
        let mut possible = world.effects_of(&self.position, piece, to, stated);
        if stated.via.is_empty() && occupant.is_none() && world.allows(&self.position, piece, to) {
            possible.push(Effects::NONE);
        }
        let is_exact = |effects: &&Effects<_>| effects.pushes == stated.pushes && effects.captures == stated.captures;
        if let Some(effects) = possible.iter().find(is_exact) {
            return Ok(effects.clone());
        }
        let names = |cells: &[W::Cell]| cells.iter().map(|cell| world.name(cell)).collect();
        match (&possible[..], occupant) {
            ([], _) if !stated.via.is_empty() => Err(Foul::NoChain(piece)),
            ([], Some(other)) => Err(Foul::Occupied(other)),
            ([], None) => Err(Foul::AgainstRule(piece)),
            ([first, ..], _) if stated.touches_others() => {
                let real = Effects { pushes: names(&first.pushes), captures: names(&first.captures), ..Effects::NONE };
                Err(Foul::OtherEffects(real.into()))
            }
            ([first, others @ ..], _) if others.iter().all(|other| other == first) => Ok(first.clone()),
            _ => Err(Foul::Ambiguous),
        }
    }

    #[inline]
    fn try_play(
        &mut self,
        label: Option<u32>,
        from: &W::Cell,
        to: &W::Cell,
        lane: WhichLane<'_>,
        stated: Option<&Effects<W::Cell>>,
    ) -> Result<usize, Foul> {
        let world = self.world;
        let piece = self.position.occupant(from).ok_or(Foul::NoPiece)?;
        if let Some(label) = label.filter(|&label| label != world.pieces()[piece].label) {
            return Err(Foul::OtherPiece { piece, label });
        }
        let is_block = world.setting().blocks;
        if is_block && self.position.cells()[piece] != *from {
            return Err(Foul::NotFirstCell(piece));
        }
        let mut taken = None;
        if stated.is_some() || world.setting().rule(world.pieces()[piece].label).has_effects() {
            self.effects = self.effects_of(piece, to, stated.unwrap_or(&Effects::NONE))?;
        } else {
            if let Some(other) = self.position.occupant(to).filter(|_| !is_block) {
                return Err(Foul::Occupied(other));
            }
            taken = world.lane(&self.position, piece, to, lane).transpose().map_err(|why| Foul::NoLane(piece, why))?;
            if taken.is_none() && !world.allows(&self.position, piece, to) {
                return Err(Foul::AgainstRule(piece));
            }
            if is_block && let Some(other) = self.position.blocker(world, piece, to) {
                return Err(Foul::Blocked(other));
            }
            if !self.effects.is_empty() {
                self.effects = Effects::NONE;
            }
        }
        if !self.position.may_move(world, piece) {
            return Err(Foul::OutOfTurn(piece));
        }
        let cheapest = || world.lengths(&self.position, piece, to).next();
        let length = || taken.map(|(_, cost)| cost).or_else(cheapest).unwrap_or(1);
        self.cost += u128::from(self.position.price(world, piece, &self.effects, length));
        self.lane = taken.map(|(lane, _)| lane);
        let stops_before = self.position.counters(piece).stops;
        self.position.play_with(world, piece, to.clone(), &self.effects);
        self.stops = Some(self.position.counters(piece).stops).filter(|&made| made > stops_before);
        if world.setting().no_attack
            && let Some((attacker, victim)) =
                (0..world.pieces().len()).find_map(|piece| Some((piece, world.victim(&self.position, piece)?)))
        {
            return Err(Foul::Attack { attacker, victim });
        }
        Ok(piece)
    }

    #[cold]
    fn describe(&self, foul: Foul, from: &W::Cell, to: &W::Cell) -> String {
        let world = self.world;
        let cell = |cell: &W::Cell| brief(&world.name(cell).to_string());
        let name = |piece: usize| quoted(world.setting().name(world.pieces()[piece].label));
        let at = |piece: usize| format!("{} on {}", name(piece), cell(&self.position.cells()[piece]));
        let hindrance = |piece: usize| world.hindrance(piece, from, to);
        let from = cell(from);
        let to = cell(to);
        let against_rule = |piece: usize, why: Option<&str>| {
            let why = why.map(|why| format!(": {why}")).unwrap_or_default();
            format!("the rule of {} does not take it from {from} to {to}{why}", name(piece))
        };
        match foul {
            Foul::NoPiece => format!("no piece stands on {from}"),
            Foul::OtherPiece { piece, label } => {
                format!("{} stands on {from}, not {}", name(piece), quoted(world.setting().name(label)))
            }
            Foul::Occupied(other) => format!("{to} is not empty: {} stands there", name(other)),
            Foul::Blocked(other) => format!("there is no room on {to}: {} is in the way", name(other)),
            Foul::NotFirstCell(piece) => format!("a move names a block by its first cell, and that is {}", at(piece)),
            Foul::AgainstRule(piece) => against_rule(piece, hindrance(piece)),
            Foul::NoLane(piece, why) => against_rule(piece, why.as_deref()),
            Foul::NoChain(piece) => {
                format!("no chain of jumps takes {} from {from} to {to} by those landings", name(piece))
            }
            Foul::OtherEffects(real) => {
                let cells = |cells: &[Cell]| brief(&listed(cells.iter().map(Cell::to_string)));
                match (&real.pushes[..], &real.captures[..]) {
                    ([], []) => "it neither pushes nor captures".to_owned(),
                    ([], captures) => format!("it captures on {}, which is not what it states", cells(captures)),
                    (pushes, _) => format!("it pushes from {}, which is not what it states", cells(pushes)),
                }
            }
            Foul::Ambiguous => format!("the move to {to} has two meanings, so it must state `pushes` or `captures`"),
            Foul::OutOfTurn(piece) => format!("it is not the turn of {}", name(piece)),
            Foul::Attack { attacker, victim } => format!("afterwards {} attacks {}", at(attacker), at(victim)),
        }
    }

    /// Whether the moves so far have reached the goal.
    pub fn finish(&self) -> Result<(), String> {
        let world = self.world;
        let made = self.position.counters.iter().map(|counters| counters.stops);
        if let Some((piece, made)) = made.enumerate().find(|&(piece, made)| made < world.stops_of(piece)) {
            let name = quoted(world.setting().name(world.pieces()[piece].label));
            return Err(format!("the plan ends before {name} has made its stop {}", made + 1));
        }
        match self.position.misplaced(world) {
            0 => Ok(()),
            away => Err(format!("the plan ends short of the goal, with {} out of place", counted(away, "piece"))),
        }
    }
}

/// The lane of each move of a legal plan: the cheapest that is open then. Empty on a board without a table of lanes.
pub fn lanes_of(puzzle: &Finite, steps: &[Step]) -> Vec<u32> {
    match puzzle.board.table() {
        None => Vec::new(),
        Some(table) if !table.has_parallel_lanes => {
            steps.iter().map(|step| table.between(step.from, step.to).start).collect()
        }
        Some(table) => {
            let mut replay = Replay::new(puzzle);
            let lane = |step: &Step| {
                let taken = replay.play(None, &step.from, &step.to).ok().and(replay.lane);
                taken.unwrap_or(table.between(step.from, step.to).start)
            };
            steps.iter().map(lane).collect()
        }
    }
}

/// What a legal plan costs, if each move takes the cheapest lane that is open then.
pub fn cost_of(puzzle: &Finite, steps: &[Step]) -> u128 {
    if puzzle.setting.has_effects() || puzzle.setting.has_free_moves() {
        let mut replay = Replay::new(puzzle);
        // An illegal move is for the replay before a plan is published to find.
        _ = steps.iter().try_for_each(|step| replay.play(None, &step.from, &step.to).map(drop));
        return replay.cost;
    }
    match puzzle.board.table().filter(|table| table.has_parallel_lanes && puzzle.setting.count.adds_lengths()) {
        Some(table) => lanes_of(puzzle, steps).into_iter().map(|lane| u128::from(table.get(lane).cost)).sum(),
        None => puzzle.cost_of(steps),
    }
}

/// The cost of a plan, or why it is no plan for this puzzle.
pub fn replay<W: World>(world: &W, steps: &[Step<W::Cell>]) -> Result<u64, String> {
    let mut replay = Replay::new(world);
    for (step, number) in steps.iter().zip(1usize..) {
        replay.play(Some(step.label), &step.from, &step.to).map_err(|why| format!("move {number}: {why}"))?;
    }
    replay.finish().map(|()| replay.cost as u64)
}

/// The same for moves with their effects.
pub fn replay_actions<W: World>(world: &W, actions: &[Action<W::Cell>]) -> Result<u64, String> {
    let mut replay = Replay::new(world);
    for (action, number) in actions.iter().zip(1usize..) {
        replay.play_action(action).map_err(|why| format!("move {number}: {why}"))?;
    }
    replay.finish().map(|()| replay.cost as u64)
}

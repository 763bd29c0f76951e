//! Makes a plan's moves one by one, and says which is the first that is illegal.

use fewest_base::words::{brief, counted, quoted};

use super::{Position, WhichLane, World};
use crate::puzzle::{Finite, Step};

pub struct Replay<'a, W: World> {
    world: &'a W,
    pub position: Position<W::Cell>,
    pub cost: u128,
    /// The number of the lane that the last move took, on a board with a table of lanes.
    pub lane: Option<u32>,
}

/// Why a move is illegal.
enum Foul {
    NoPiece,
    OtherPiece { piece: usize, label: u32 },
    NotFirstCell(usize),
    Occupied(usize),
    Blocked(usize),
    AgainstRule(usize),
    NoLane(usize, Option<String>),
    OutOfTurn(usize),
    Attack { attacker: usize, victim: usize },
}

impl<'a, W: World> Replay<'a, W> {
    pub fn new(world: &'a W) -> Self {
        Replay { world, position: Position::start(world), cost: 0, lane: None }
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
        self.try_play(label, from, to, lane).map_err(|foul| self.describe(foul, from, to))
    }

    #[inline]
    fn try_play(
        &mut self,
        label: Option<u32>,
        from: &W::Cell,
        to: &W::Cell,
        lane: WhichLane<'_>,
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
        if let Some(other) = self.position.occupant(to).filter(|_| !is_block) {
            return Err(Foul::Occupied(other));
        }
        let taken = world.lane(&self.position, piece, to, lane).transpose().map_err(|why| Foul::NoLane(piece, why))?;
        if taken.is_none() && !world.allows(&self.position, piece, to) {
            return Err(Foul::AgainstRule(piece));
        }
        if is_block && let Some(other) = self.position.blocker(world, piece, to) {
            return Err(Foul::Blocked(other));
        }
        if !self.position.may_move(world, piece) {
            return Err(Foul::OutOfTurn(piece));
        }
        let cheapest = || world.lengths(&self.position, piece, to).next();
        let length = || taken.map(|(_, cost)| cost).or_else(cheapest).unwrap_or(1);
        self.cost += u128::from(self.position.price(world, piece, length));
        self.lane = taken.map(|(lane, _)| lane);
        self.position.play(world, piece, to.clone());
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
        let (from, to) = (cell(from), cell(to));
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
            Foul::OutOfTurn(piece) => format!("it is not the turn of {}", name(piece)),
            Foul::Attack { attacker, victim } => format!("afterwards {} attacks {}", at(attacker), at(victim)),
        }
    }

    /// Whether the moves so far have reached the goal.
    pub fn finish(&self) -> Result<(), String> {
        match self.position.misplaced(self.world) {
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

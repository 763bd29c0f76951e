//! The states from which one move, or one whole run, leads to a state. Moves need not be reversible.

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_model::plain::{Driving, World};
use fewest_model::puzzle::{Finite, FiniteBoard, Gait};

use super::floor::Floor;
use super::space::{Key, Space};

pub(super) struct Unmover<'a> {
    space: &'a Space,
    floor: Floor<'a>,
    cells: Vec<u32>,
    /// Where the piece in hand can have come from, each with what that costs.
    sources: Vec<(u32, u64)>,
    /// Under `runs`, by cell: whether it is among the sources.
    is_listed: Vec<bool>,
    ticker: Ticker<'a>,
    _memory: Reservation,
}

impl<'a> Unmover<'a> {
    pub(super) fn new(space: &'a Space, budget: &'a Budget) -> Result<Unmover<'a>, Stop> {
        let puzzle = &*space.puzzle;
        let slots = if puzzle.setting.count.joins_runs() { puzzle.board.slots().max(space.cells.len()) } else { 0 };
        let (_memory, floor, ticker) = (budget.reserve(17 * slots)?, Floor::new(puzzle, budget)?, budget.ticker());
        Ok(Unmover {
            space,
            floor,
            cells: Vec::new(),
            sources: Vec::new(),
            is_listed: vec![false; slots],
            ticker,
            _memory,
        })
    }

    /// Visits each earlier state with the cost from there, some perhaps twice. After an error it is of no more use.
    #[inline]
    pub(super) fn for_each(
        &mut self,
        key: &[u64],
        mut visit: impl FnMut(&[u64], u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (space, puzzle, phase) = (self.space, &*self.space.puzzle, self.space.phase(key));
        self.cells.clear();
        self.cells.extend(space.unpack(key));
        self.ticker.spend(self.cells.len())?;
        if !self.can_be_reached()? {
            return Ok(());
        }
        let (mut earlier, side, turn) =
            (Key::from_slice(key), space.side_before(phase.turn), space.turn_before(phase.turn));
        self.cells.iter().enumerate().for_each(|(piece, &cell)| self.floor.toggle(piece, space.cell_of(cell)));
        for piece in 0..self.cells.len() {
            let (label, to) = (puzzle.label_of(piece), self.cells[piece]);
            if side.is_some_and(|side| side != label.side)
                || phase.barred != (space.bars(phase.turn) && !label.leaves_at(to)).then_some(to)
            {
                continue;
            }
            self.floor.toggle(piece, space.cell_of(to));
            self.list_sources(piece, to)?;
            self.floor.toggle(piece, space.cell_of(to));
            let group = &space.groups[space.group_of[piece]];
            for &(from, cost) in &self.sources {
                self.ticker.spend(group.pieces.len() + key.len())?;
                self.cells[piece] = from;
                space.pack_group(group, &self.cells, &mut earlier);
                if space.turns == 1 {
                    visit(&earlier, cost)?;
                    continue;
                }
                for phase in space.phases(&self.cells, turn).filter(|phase| phase.barred != Some(from)) {
                    space.set_phase(&mut earlier, phase);
                    visit(&earlier, cost)?;
                }
            }
            self.cells[piece] = to;
            if !self.sources.is_empty() {
                earlier.copy_from_slice(key);
            }
        }
        self.cells.iter().enumerate().for_each(|(piece, &cell)| self.floor.toggle(piece, space.cell_of(cell)));
        Ok(())
    }

    /// Under `no_attack`, a position with an attack can only be a start.
    fn can_be_reached(&mut self) -> Result<bool, Stop> {
        let puzzle = &*self.space.puzzle;
        if !puzzle.setting.no_attack {
            return Ok(true);
        }
        self.ticker.spend(puzzle.move_work())?;
        let position = self.space.position(&self.cells);
        Ok((0..self.cells.len()).all(|piece| puzzle.victim(&position, piece).is_none()))
    }

    /// The piece is lifted.
    #[inline]
    fn list_sources(&mut self, piece: usize, to: u32) -> Result<(), Stop> {
        let (space, puzzle) = (self.space, &*self.space.puzzle);
        let label = puzzle.label_of(piece);
        self.sources.clear();
        if let Some(exit) = label.exit.as_ref().filter(|_| label.leaves_at(to)) {
            self.ticker.spend(exit.stands.len())?;
            for &stand in exit.stands.iter().filter(|&&stand| space.may_stand(piece, stand)) {
                if self.floor.has_room(piece, stand) {
                    self.add_sources(piece, stand);
                }
            }
        } else {
            self.add_sources(piece, to);
        }
        if puzzle.setting.count.joins_runs() {
            let mut done = 0;
            while let Some(&(via, _)) = self.sources.get(done) {
                (self.cells[piece], done) = (via, done + 1);
                self.ticker.spend(puzzle.threat_work())?;
                if self.can_be_reached()? {
                    self.add_sources(piece, via);
                }
            }
            self.sources.iter().for_each(|&(cell, _)| self.is_listed[cell as usize] = false);
        }
        Ok(())
    }

    #[inline]
    fn add_sources(&mut self, piece: usize, to: u32) {
        let puzzle = &*self.space.puzzle;
        let (label, adds_lengths) = (puzzle.label_of(piece), puzzle.setting.count.adds_lengths());
        if puzzle.setting.is_still(puzzle.pieces[piece].label) {
            return;
        } else if let Some(driving) = puzzle.driving() {
            return self.add_lane_sources(driving, piece, to);
        }
        unmove(puzzle, &self.floor, piece, to, |from| {
            let is_new = |is_listed: &mut bool| !std::mem::replace(is_listed, true);
            // A piece may slide over its exit, but cannot have stood there.
            if !label.leaves_at(from) && self.is_listed.get_mut(from as usize).is_none_or(is_new) {
                self.sources.push((from, if adds_lengths { puzzle.board.cost(from, to) } else { 1 }));
            }
        });
    }

    /// On a board with a table of lanes: tries each pose that could come before `to`, by the plain rules.
    fn add_lane_sources(&mut self, driving: Driving<'_>, piece: usize, to: u32) {
        let (puzzle, target) = (&*self.space.puzzle, self.space.cell_of(to));
        let (label, mut poses) = (puzzle.label_of(piece), self.cells.clone());
        for &from in driving.network.predecessors(target) {
            let leads_to_pose = label.leaves_at(target) || driving.table.pose(target, Some(from)) == to;
            if !leads_to_pose || !label.may_enter(from) || label.leaves_at(from) || !self.floor.has_room(piece, from) {
                continue;
            }
            for pose in driving.table.poses_on(from) {
                poses[piece] = pose;
                let position = self.space.position(&poses);
                let Some(lane) = driving.open_lanes_to(&position, piece, target).next() else { continue };
                if self.is_listed.get_mut(pose as usize).is_none_or(|is_listed| !std::mem::replace(is_listed, true)) {
                    let cost = if puzzle.setting.count.adds_lengths() { driving.table.get(lane).cost } else { 1 };
                    self.sources.push((pose, cost));
                }
            }
        }
    }
}

/// Visits the cells with room from which one move takes a lifted piece to `to`.
#[inline]
fn unmove(puzzle: &Finite, floor: &Floor<'_>, piece: usize, to: u32, mut visit: impl FnMut(u32)) {
    let (label, has_room) = (puzzle.label_of(piece), |cell: &u32| floor.has_room(piece, *cell));
    let grid = match &puzzle.board {
        FiniteBoard::Grid(grid) => grid,
        FiniteBoard::Network(network) => {
            let behind = network.predecessors(to).iter().copied();
            return behind.filter(|&cell| label.may_enter(cell)).filter(has_room).for_each(visit);
        }
    };
    for motion in puzzle.setting.rules[label.rule as usize].motions() {
        let back = |cell: &u32| puzzle.shift(grid, label, *cell, -motion.dx, -motion.dy);
        let ray = || std::iter::successors(back(&to), back);
        match motion.gait {
            Gait::Leap => back(&to).filter(has_room).into_iter().for_each(&mut visit),
            Gait::Ride | Gait::Drive => ray().take_while(has_room).for_each(&mut visit),
            Gait::Glide | Gait::GlideToPiece => {
                let ahead = puzzle.shift(grid, label, to, motion.dx, motion.dy);
                if ahead.map_or(motion.gait.stops_at_walls(), |ahead| !has_room(&ahead)) {
                    ray().take_while(has_room).for_each(&mut visit);
                }
            }
            Gait::Jump | Gait::JumpOther => {
                let mut ray = ray();
                let hurdle = ray.next().and_then(|cell| floor.occupant(cell));
                if hurdle.is_some_and(|other| !motion.gait.sees_sides() || puzzle.side_of(other) != label.side) {
                    ray.next().filter(has_room).into_iter().for_each(&mut visit);
                }
            }
            Gait::Mirror => {
                let mut ray = ray();
                if let Some(gap) = ray.position(|cell| !has_room(&cell))
                    && ray.by_ref().take(gap).filter(has_room).count() == gap
                {
                    ray.next().filter(has_room).into_iter().for_each(&mut visit);
                }
            }
        }
    }
}

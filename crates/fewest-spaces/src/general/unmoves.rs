//! The states from which one move, or one whole run, leads to a state. Moves need not be reversible.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::Meter;
use fewest_model::plain::{Driving, World};
use fewest_model::puzzle::{Finite, FiniteBoard, Gait};
use fewest_search::{Key, Successors};

use super::floor::Floor;
use super::keys::{Keys, pose_count};

pub(super) struct Unmover<'a> {
    keys: &'a Keys,
    floor: Floor<'a>,
    poses: Vec<u32>,
    sources: Sources,
    _memory: Reservation,
}

/// Where the piece in hand can have come from.
struct Sources {
    /// Each pose with what the move from there costs.
    all: Vec<(u32, u64)>,
    /// Under `runs`, by pose: whether it is among them.
    is_listed: Vec<bool>,
}

impl Sources {
    #[inline]
    fn add(&mut self, pose: u32, cost: u64) {
        match self.is_listed.get_mut(pose as usize) {
            Some(true) => return,
            Some(is_listed) => *is_listed = true,
            None => {}
        }
        self.all.push((pose, cost));
    }
}

impl<'a> Unmover<'a> {
    pub(super) fn new(keys: &'a Keys, budget: &Budget) -> Result<Unmover<'a>, Stop> {
        let puzzle = &*keys.puzzle;
        let marked = if puzzle.setting.count.joins_runs() { pose_count(puzzle) } else { 0 };
        Ok(Unmover {
            _memory: budget.reserve(17 * marked)?,
            keys,
            floor: Floor::new(puzzle, budget)?,
            poses: Vec::new(),
            sources: Sources { all: Vec::new(), is_listed: vec![false; marked] },
        })
    }

    /// Lists each earlier state with the cost from there, some perhaps twice. After an error it is of no more use.
    pub(super) fn list(&mut self, key: &[u64], earlier: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let keys = self.keys;
        let puzzle = &*keys.puzzle;
        let phase = keys.phase(key);
        self.poses.clear();
        self.poses.extend(keys.poses(key));
        if !self.can_be_reached(meter)? {
            return Ok(());
        }
        let side = keys.side_before(phase.turn);
        let turn = keys.turn_before(phase.turn);
        let mut source = Key::from_slice(key);
        self.toggle_all();
        for piece in 0..self.poses.len() {
            let label = puzzle.label_of(piece);
            let to = self.poses[piece];
            meter.spend(10 + 20 * label.offsets().len())?;
            let would_be_barred = keys.bars(phase.turn) && !label.leaves_at(to);
            if side.is_some_and(|side| side != label.side) || phase.barred != would_be_barred.then_some(to) {
                continue;
            }
            self.floor.toggle(piece, keys.cell_of(to));
            self.list_sources(piece, to, meter)?;
            self.floor.toggle(piece, keys.cell_of(to));
            let group = &keys.groups[keys.group_of[piece]];
            for &(from, cost) in &self.sources.all {
                meter.spend(10 * (group.pieces.len() + key.len()))?;
                self.poses[piece] = from;
                keys.pack_group(group, &self.poses, &mut source);
                if keys.turns == 1 {
                    earlier.add_with(&source, cost, 0);
                    continue;
                }
                for phase in keys.phases(&self.poses, turn).filter(|phase| phase.barred != Some(from)) {
                    keys.set_phase(&mut source, phase);
                    earlier.add_with(&source, cost, 0);
                }
            }
            self.poses[piece] = to;
            if !self.sources.all.is_empty() {
                source.copy_from_slice(key);
            }
        }
        self.toggle_all();
        Ok(())
    }

    fn toggle_all(&mut self) {
        for (piece, &pose) in self.poses.iter().enumerate() {
            self.floor.toggle(piece, self.keys.cell_of(pose));
        }
    }

    /// Under `no_attack`, a position with an attack can only be a start.
    fn can_be_reached(&self, meter: &mut Meter<'_>) -> Result<bool, Stop> {
        let puzzle = &*self.keys.puzzle;
        if !puzzle.setting.no_attack {
            return Ok(true);
        }
        meter.spend(60 * puzzle.move_work())?;
        let position = self.keys.position_of(&self.poses);
        Ok((0..self.poses.len()).all(|piece| puzzle.victim(&position, piece).is_none()))
    }

    /// The piece is lifted.
    #[inline]
    fn list_sources(&mut self, piece: usize, to: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let keys = self.keys;
        let puzzle = &*keys.puzzle;
        let label = puzzle.label_of(piece);
        self.sources.all.clear();
        if let Some(exit) = label.exit.as_ref().filter(|_| label.leaves_at(to)) {
            for &stand in exit.stands.iter() {
                meter.spend(20 * label.offsets().len())?;
                if keys.may_stand(piece, stand) && self.floor.has_room(piece, stand) {
                    self.add_sources(piece, stand);
                }
            }
        } else {
            self.add_sources(piece, to);
        }
        if puzzle.setting.count.joins_runs() {
            let mut done = 0;
            while let Some(&(via, _)) = self.sources.all.get(done) {
                meter.spend(20 * puzzle.threat_work() * label.offsets().len())?;
                self.poses[piece] = via;
                if self.can_be_reached(meter)? {
                    self.add_sources(piece, via);
                }
                done += 1;
            }
            self.sources.all.iter().for_each(|&(pose, _)| self.sources.is_listed[pose as usize] = false);
        }
        Ok(())
    }

    #[inline]
    fn add_sources(&mut self, piece: usize, to: u32) {
        let puzzle = &*self.keys.puzzle;
        if puzzle.setting.is_still(puzzle.pieces[piece].label) {
            return;
        } else if let Some(driving) = puzzle.driving() {
            return self.add_lane_sources(driving, piece, to);
        }
        let label = puzzle.label_of(piece);
        let adds_lengths = puzzle.setting.count.adds_lengths();
        unmove(puzzle, &self.floor, piece, to, |from| {
            // A piece may slide over its exit, but cannot have stood there.
            if !label.leaves_at(from) {
                self.sources.add(from, if adds_lengths { puzzle.board.cost(from, to) } else { 1 });
            }
        });
    }

    /// On a board with a table of lanes: tries each pose that could come before `to`, by the literal rules.
    fn add_lane_sources(&mut self, driving: Driving<'_>, piece: usize, to: u32) {
        let puzzle = &*self.keys.puzzle;
        let label = puzzle.label_of(piece);
        let target = self.keys.cell_of(to);
        let mut poses = self.poses.clone();
        for &from in driving.network.predecessors(target) {
            let leads_to_pose = label.leaves_at(target) || driving.table.pose(target, Some(from)) == to;
            if !leads_to_pose || !label.may_enter(from) || label.leaves_at(from) || !self.floor.has_room(piece, from) {
                continue;
            }
            for pose in driving.table.poses_on(from) {
                poses[piece] = pose;
                let position = self.keys.position_of(&poses);
                if let Some(lane) = driving.open_lanes_to(&position, piece, target).next() {
                    let cost = if puzzle.setting.count.adds_lengths() { driving.table.get(lane).cost } else { 1 };
                    self.sources.add(pose, cost);
                }
            }
        }
    }
}

/// Visits the cells with room from which one move takes a lifted piece to `to`.
#[inline]
fn unmove(puzzle: &Finite, floor: &Floor<'_>, piece: usize, to: u32, mut visit: impl FnMut(u32)) {
    let label = puzzle.label_of(piece);
    let has_room = |cell: &u32| floor.has_room(piece, *cell);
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
            Gait::Ride | Gait::Drive => {
                ray().take(motion.manner.at_most as usize).take_while(has_room).for_each(&mut visit)
            }
            Gait::Push => unreachable!("moves with effects are undone elsewhere"),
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

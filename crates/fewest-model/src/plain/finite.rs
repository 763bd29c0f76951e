//! The rules on a finite board, one cell at a time.

use fewest_base::budget::{Budget, Stop};

use super::effects::Mover;
use super::front::Front;
use super::{Counters, MoveWithEffects, Position, TakenLane, WhichLane, World};
use crate::puzzle::{
    Cell, Choice, Effects, Features, Finite, FiniteBoard, Gait, Grid, LEFT, Motion, Piece, Setting, TAKEN,
};

impl World for Finite {
    type Cell = u32;

    #[inline]
    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn features(&self) -> Features {
        Finite::features(self)
    }

    #[inline]
    fn pieces(&self) -> &[Piece<u32>] {
        &self.pieces
    }

    #[inline]
    fn choices(&self) -> &[Choice<u32>] {
        &self.choices
    }

    fn has_bodies(&self) -> bool {
        self.setting.labels.iter().any(|label| label.shape.is_some() || label.exit.is_some())
            || self.setting.has_captures()
    }

    #[inline]
    fn body(&self, piece: usize, cell: &u32) -> impl Iterator<Item = u32> {
        Finite::body(self, self.label_of(piece), *cell)
    }

    #[inline]
    fn gone(&self, piece: usize, cell: &u32) -> Option<u32> {
        if *cell == TAKEN {
            return Some(TAKEN);
        }
        let label = self.label_of(piece);
        label.exit.as_ref().filter(|_| *cell == LEFT || label.leaves_at(*cell)).map(|exit| exit.stands[0])
    }

    #[inline]
    fn taken(&self) -> Option<u32> {
        self.setting.has_captures().then_some(TAKEN)
    }

    fn find(&self, cell: &Cell) -> Result<u32, String> {
        self.board.find(cell)
    }

    fn name(&self, cell: &u32) -> Cell {
        self.board.name(*cell)
    }

    fn reach(&self, position: &Position<u32>, piece: usize, mut visit: impl FnMut(u32)) -> bool {
        match &self.board {
            _ if position.is_gone(self, piece) => {}
            _ if self.setting.is_still(self.pieces[piece].label) => {}
            _ if let Some(driving) = self.driving() => {
                driving.open_lanes(position, piece).for_each(|lane| visit(driving.table.get(lane).to))
            }
            FiniteBoard::Network(network) => {
                let ahead = network.successors(position.cells()[piece]).iter().copied();
                ahead.filter(|&cell| self.label_of(piece).may_enter(cell)).for_each(visit)
            }
            FiniteBoard::Grid(grid) => {
                let motions = self.setting.rule(self.pieces[piece].label).motions();
                for &motion in motions.iter().filter(|motion| !motion.has_effects()) {
                    follow(self, grid, position, piece, motion, &mut visit);
                }
            }
        }
        true
    }

    fn threats(&self, position: &Position<u32>, piece: usize, mut visit: impl FnMut(u32)) {
        self.reach(position, piece, &mut visit);
        if let Some(mover) = Mover::new(self, position, piece) {
            mover.threats(visit);
        }
    }

    #[inline]
    fn moves_with_effects(
        &self,
        position: &Position<u32>,
        piece: usize,
        budget: &Budget,
    ) -> Result<Vec<MoveWithEffects<u32>>, Stop> {
        Mover::new(self, position, piece).map_or(Ok(Vec::new()), |mover| mover.moves(budget))
    }

    fn effects_of(&self, position: &Position<u32>, piece: usize, to: &u32, stated: &Effects) -> Vec<Effects> {
        Mover::new(self, position, piece).map_or(Vec::new(), |mover| mover.effects_of(*to, stated))
    }

    #[inline]
    fn lengths(&self, position: &Position<u32>, piece: usize, to: &u32) -> impl Iterator<Item = u64> {
        let mut lengths = smallvec::SmallVec::<[u64; 2]>::new();
        match self.driving().filter(|driving| driving.table.has_parallel_lanes) {
            Some(driving) => {
                lengths.extend(driving.open_lanes_to(position, piece, *to).map(|lane| driving.table.get(lane).cost));
                lengths.dedup();
            }
            None => lengths.push(self.board.cost(position.cells()[piece], *to)),
        }
        lengths.into_iter()
    }

    #[inline]
    fn lane(&self, position: &Position<u32>, piece: usize, to: &u32, which: WhichLane<'_>) -> Option<TakenLane> {
        let driving = self.driving()?;
        Some(driving.choose(position, piece, *to, which).map(|lane| (lane, driving.table.get(lane).cost)))
    }

    fn has_counters(&self) -> bool {
        self.board.table().is_some_and(|table| !table.turns().is_empty()) || self.setting.has_stops()
    }

    #[inline]
    fn stops_of(&self, piece: usize) -> u32 {
        self.label_of(piece).stops().len() as u32
    }

    fn counters_on(&self, piece: usize, &cell: &u32) -> Counters {
        Counters { came_from: None, stops: self.label_of(piece).stops_made(0, cell) }
    }

    fn first_counters(&self, piece: usize) -> Counters {
        let start = self.pieces[piece].start;
        match self.setting.came_from.get(&start) {
            Some(from) => self.counters_after(piece, Counters::default(), from, &start),
            None => self.counters_on(piece, &start),
        }
    }

    fn counters_after(&self, piece: usize, before: Counters, &from: &u32, &to: &u32) -> Counters {
        let label = self.label_of(piece);
        let stops = label.stops_made(before.stops, to);
        let leaves = stops == self.stops_of(piece) && label.leaves_at(to);
        Counters { came_from: (self.limits_turns(from, to) && !leaves).then_some(from), stops }
    }

    fn hindrance(&self, piece: usize, from: &u32, to: &u32) -> Option<&'static str> {
        match &self.board {
            _ if self.setting.is_still(self.pieces[piece].label) => Some("it never moves"),
            _ if !self.label_of(piece).may_enter(*to) => Some("that cell is in its `keep_out`"),
            FiniteBoard::Network(network) if network.successors(*to).contains(from) => {
                Some("that lane goes the other way")
            }
            FiniteBoard::Grid(grid) if grid.is_parted(*from, *to) => Some("a wall stands between them"),
            _ => None,
        }
    }

    fn threat_work(&self) -> usize {
        match &self.board {
            FiniteBoard::Network(_) if self.setting.spacing.is_some() => 1 + self.pieces.len() / 4,
            FiniteBoard::Network(_) => 1,
            FiniteBoard::Grid(grid) => 1 + grid.width().max(grid.height()) as usize / 16,
        }
    }

    fn body_work(&self) -> usize {
        4 * self.setting.labels.iter().filter_map(|label| label.shape.as_deref()).map(<[_]>::len).max().unwrap_or(0)
    }

    #[inline]
    fn allows(&self, position: &Position<u32>, piece: usize, to: &u32) -> bool {
        let from = position.cells()[piece];
        match &self.board {
            _ if !self.label_of(piece).may_enter(*to) => false,
            _ if let Some(driving) = self.driving() => driving.open_lanes_to(position, piece, *to).next().is_some(),
            FiniteBoard::Network(_) if self.setting.is_still(self.pieces[piece].label) => false,
            FiniteBoard::Network(network) => network.successors(from).binary_search(to).is_ok(),
            FiniteBoard::Grid(grid) => {
                let motions = self.setting.rule(self.pieces[piece].label).motions();
                let leaps_there = |motion: &Motion| {
                    motion.gait.leaps() && !motion.manner.captures && grid.is_shift(from, motion.dx, motion.dy, *to)
                };
                (!self.setting.blocks && motions.iter().any(leaps_there)) || can_reach(self, position, piece, *to)
            }
        }
    }
}

impl Finite {
    /// Whether a block is so large that even a short plan takes long to replay.
    pub fn has_slow_moves(&self) -> bool {
        self.body_work() > 256
    }
}

#[inline(never)]
fn can_reach(puzzle: &Finite, position: &Position<u32>, piece: usize, to: u32) -> bool {
    let mut found = false;
    puzzle.reach(position, piece, |cell| found |= cell == to);
    found
}

/// Visits the cells to which one motion would take the piece if that cell were empty.
fn follow(
    puzzle: &Finite,
    grid: &Grid,
    position: &Position<u32>,
    piece: usize,
    motion: Motion,
    visit: &mut impl FnMut(u32),
) {
    let label = puzzle.label_of(piece);
    let front = (label.shape.is_some() && motion.gait.slides()).then(|| Front::new(puzzle, grid, piece, motion));
    let next = |cell: &u32| match &front {
        Some(front) => front.shift(*cell),
        None => puzzle.shift(grid, label, *cell, motion.dx, motion.dy),
    };
    let is_empty = |cell: &u32| match &front {
        Some(front) => front.is_clear(position, *cell),
        None => position.blocker(puzzle, piece, cell).is_none(),
    };
    let mut ray = std::iter::successors(next(&position.cells()[piece]), next);
    match motion.gait {
        Gait::Leap => ray.next().into_iter().for_each(visit),
        Gait::Ride | Gait::Drive | Gait::Glide | Gait::GlideToPiece => {
            for cell in ray.take(motion.manner.at_most as usize) {
                if motion.gait.rides() || next(&cell).map_or(motion.gait.stops_at_walls(), |next| !is_empty(&next)) {
                    visit(cell);
                }
                if !is_empty(&cell) {
                    break;
                }
            }
        }
        Gait::Jump | Gait::JumpOther => {
            let hurdle = ray.next().and_then(|cell| position.occupant(&cell));
            if hurdle.is_some_and(|other| !motion.gait.sees_sides() || puzzle.side_of(other) != puzzle.side_of(piece)) {
                ray.next().into_iter().for_each(visit);
            }
        }
        Gait::Push => unreachable!("a push has effects"),
        Gait::Mirror => {
            if let Some(gap) = ray.position(|cell| !is_empty(&cell))
                && ray.by_ref().take(gap).filter(is_empty).count() == gap
            {
                ray.next().into_iter().for_each(visit);
            }
        }
    }
}

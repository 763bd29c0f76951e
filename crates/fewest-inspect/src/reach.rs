//! What each kind of vehicle cannot reach or leave.
//!
//! A forbidden turn makes the moves depend on the lane before, so the graph is one of *poses*, as the lane table
//! numbers them. Its largest strongly connected component, counted in cells, is the main part.

use std::cmp::Reverse;
use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Arcs;
use fewest_model::proximity::Proximity;
use fewest_model::puzzle::{Cell, Finite, Lane};

use super::drivers::{Driver, asks_for_loads};
use super::findings::{BoardPart, Reach};

/// What the graph, its reverse and the searches on them take together.
const BYTES_PER_POSE: usize = 56;
const BYTES_PER_ARC: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Main,
    Closed,
    Apart { can_be_reached: bool, can_be_left: bool },
}

pub(super) fn of(
    puzzle: &Finite,
    drivers: &[Driver],
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<Reach>, Stop> {
    let obstacles = Obstacles::new(puzzle, drivers.first().map_or(&[], |driver| &driver.parked), budget)?;
    drivers.iter().map(|driver| Survey { puzzle, driver, obstacles: &obstacles, budget }.reach(memory)).collect()
}

/// What the pieces that never move take from all others.
struct Obstacles {
    /// By cell, and by lane where the board has a table.
    holds_cell: Vec<bool>,
    shuts_lane: Vec<bool>,
    _memory: Reservation,
}

impl Obstacles {
    fn new(puzzle: &Finite, parked: &[u32], budget: &Budget) -> Result<Obstacles, Stop> {
        let lanes = puzzle.board.table().map_or(&[][..], |table| table.all());
        let _memory = budget.reserve(puzzle.board.slots() + lanes.len())?;
        let mut holds_cell = vec![false; puzzle.board.slots()];
        let mut shuts_lane = vec![false; lanes.len()];
        parked.iter().for_each(|&cell| holds_cell[cell as usize] = true);
        if !parked.is_empty()
            && let Some(proximity) = Proximity::of(puzzle, budget)?
        {
            let mut ticker = budget.ticker();
            for (is_shut, lane) in shuts_lane.iter_mut().zip(lanes) {
                let passed = proximity.passed_by(lane);
                ticker.spend(32 + passed.len())?;
                *is_shut = passed.iter().any(|&cell| holds_cell[cell as usize]);
            }
            for &cell in parked {
                let too_near = proximity.passed_by(&Lane::plain(cell, cell, 0));
                ticker.spend(32 + too_near.len())?;
                too_near.into_iter().for_each(|other| holds_cell[other as usize] = true);
            }
        }
        Ok(Obstacles { holds_cell, shuts_lane, _memory })
    }
}

/// One kind of vehicle on the board.
struct Survey<'a> {
    puzzle: &'a Finite,
    driver: &'a Driver,
    obstacles: &'a Obstacles,
    budget: &'a Budget,
}

impl Survey<'_> {
    fn reach(&self, memory: &mut Reservation) -> Result<Reach, Stop> {
        let board = &self.puzzle.board;
        let mut scratch = self.budget.reserve(self.pose_count() * BYTES_PER_POSE)?;
        let ahead = self.moves(&mut scratch)?;
        let behind = ahead.reversed(self.budget)?;
        let mut standings = vec![Standing::Closed; board.slots()];
        let mut no_return = Vec::new();
        if let Some(root) = self.main_pose(&ahead, &behind)? {
            let is_reached = ahead.flood(root, self.budget)?;
            let leads_back = behind.flood(root, self.budget)?;
            let mut ticker = self.budget.ticker();
            for cell in board.cells().filter(|&cell| self.is_open(cell)) {
                let can_be_reached = self.poses_on(cell).any(|pose| is_reached[pose as usize]);
                let can_be_left = !can_be_reached && leads_back[cell as usize];
                standings[cell as usize] = Standing::Apart { can_be_reached, can_be_left };
                for pose in self.poses_on(cell).filter(|&pose| is_reached[pose as usize] && leads_back[pose as usize]) {
                    ticker.spend(1 + ahead.successors(pose).len())?;
                    standings[cell as usize] = Standing::Main;
                    let traps = ahead.successors(pose).iter().filter(|&&next| !leads_back[next as usize]);
                    no_return.extend(traps.map(|&next| [cell, self.of_pose(next).0]));
                }
            }
        }
        no_return.sort_unstable();
        no_return.dedup();

        let main = standings.iter().filter(|&&standing| standing == Standing::Main).count();
        let named_cells = board.cell_count() - main + 2 * no_return.len();
        memory.grow(named_cells * size_of::<Cell>() + self.driver.labels.len() * size_of::<Arc<str>>())?;
        let closed = board.cells().filter(|&cell| standings[cell as usize] == Standing::Closed);
        let vehicle_types = board.table().map_or(&[][..], |table| &table.vehicle_types);
        Ok(Reach {
            labels: self.driver.labels.clone(),
            vehicle: vehicle_types.get(self.driver.label.vehicle as usize).cloned(),
            loaded: asks_for_loads(self.puzzle).then_some(self.driver.label.is_loaded),
            main,
            closed: closed.map(|cell| board.name(cell)).collect(),
            parts: self.parts(&standings, [&ahead, &behind], memory)?,
            no_return: no_return.into_iter().map(|ends| ends.map(|cell| board.name(cell))).collect(),
        })
    }

    fn pose_count(&self) -> usize {
        self.puzzle.board.table().map_or(self.puzzle.board.slots(), |table| table.pose_count())
    }

    fn of_pose(&self, pose: u32) -> (u32, Option<u32>) {
        self.puzzle.board.table().map_or((pose, None), |table| table.of_pose(pose))
    }

    fn poses_on(&self, cell: u32) -> impl Iterator<Item = u32> {
        let arrivals = self.puzzle.board.table().into_iter().flat_map(move |table| table.poses_on(cell).skip(1));
        std::iter::once(cell).chain(arrivals)
    }

    fn is_open(&self, cell: u32) -> bool {
        self.puzzle.board.contains(cell)
            && self.driver.label.may_enter(cell)
            && !self.obstacles.holds_cell[cell as usize]
    }

    /// The graph of poses.
    fn moves(&self, scratch: &mut Reservation) -> Result<Arcs, Stop> {
        const ARCS_AT_ONCE: usize = 1 << 12;
        let mut ticker = self.budget.ticker();
        let mut arcs = Arcs::default();
        let mut successors = Vec::new();
        let mut unreserved = 0;
        for pose in 0..self.pose_count() as u32 {
            successors.clear();
            self.add_successors(pose, &mut successors);
            ticker.spend(4 + successors.len())?;
            unreserved += successors.len();
            if unreserved >= ARCS_AT_ONCE {
                scratch.grow(unreserved * BYTES_PER_ARC)?;
                unreserved = 0;
            }
            arcs.push_vertex(&successors);
        }
        Ok(arcs)
    }

    fn add_successors(&self, pose: u32, successors: &mut Vec<u32>) {
        let (cell, came_from) = self.of_pose(pose);
        if !self.is_open(cell) {
            return;
        }
        let label = &self.driver.label;
        if let Some(driving) = self.puzzle.driving() {
            for number in driving.table.leaving(cell).filter(|&number| !self.obstacles.shuts_lane[number as usize]) {
                let lane = driving.table.get(number);
                let is_forbidden_turn =
                    came_from.is_some_and(|from| driving.is_forbidden_turn(label.vehicle, from, lane));
                if self.is_open(lane.to) && label.ban(lane, label.is_loaded).is_none() && !is_forbidden_turn {
                    successors.push(driving.table.pose(lane.to, Some(cell)));
                }
            }
        } else if let Some(network) = self.puzzle.board.network() {
            successors.extend(network.successors(cell).iter().filter(|&&next| self.is_open(next)));
        } else if let Some(grid) = self.puzzle.board.grid() {
            // A ride reaches what its single leaps reach.
            let leaps = self.driver.rule.motions().iter().filter_map(|motion| grid.shift(cell, motion.dx, motion.dy));
            successors.extend(leaps.filter(|&next| self.is_open(next)));
        }
    }

    /// A pose of the main part, unless no cell is open.
    fn main_pose(&self, ahead: &Arcs, behind: &Arcs) -> Result<Option<u32>, Stop> {
        let roots = ahead.components(behind, self.budget)?;
        let open_cells = || self.puzzle.board.cells().filter(|&cell| self.is_open(cell));
        let mut ticker = self.budget.ticker();
        // By root: the number of cells in its component, and the last of them that was counted.
        let mut sizes = vec![0u32; roots.len()];
        let mut last_counted = vec![u32::MAX; roots.len()];
        for cell in open_cells() {
            ticker.tick()?;
            for root in self.poses_on(cell).map(|pose| roots[pose as usize] as usize) {
                sizes[root] += u32::from(last_counted[root] != cell);
                last_counted[root] = cell;
            }
        }
        // Where no way leads round at all, the beginning of a way says most.
        let merit = |&pose: &u32| {
            let size = sizes[roots[pose as usize] as usize];
            let begins_a_way = size == 1 && behind.successors(pose).is_empty() && !ahead.successors(pose).is_empty();
            Reverse((size, begins_a_way))
        };
        Ok(open_cells().flat_map(|cell| self.poses_on(cell)).min_by_key(merit))
    }

    /// The cells outside the main part, in groups that have one standing and are joined by moves, either way.
    fn parts(
        &self,
        standings: &[Standing],
        graphs: [&Arcs; 2],
        memory: &mut Reservation,
    ) -> Result<Vec<BoardPart>, Stop> {
        let board = &self.puzzle.board;
        let mut ticker = self.budget.ticker();
        let mut is_grouped = vec![false; standings.len()];
        let mut parts = Vec::new();
        for (first, &standing) in standings.iter().enumerate() {
            let Standing::Apart { can_be_reached, can_be_left } = standing else { continue };
            if is_grouped[first] {
                continue;
            }
            is_grouped[first] = true;
            let mut cells = vec![first as u32];
            let mut done = 0;
            while let Some(&cell) = cells.get(done) {
                done += 1;
                let joined = self.poses_on(cell).flat_map(|pose| graphs.map(|arcs| arcs.successors(pose))).flatten();
                for next in joined.map(|&pose| self.of_pose(pose).0) {
                    ticker.tick()?;
                    if standings[next as usize] == standing && !is_grouped[next as usize] {
                        is_grouped[next as usize] = true;
                        cells.push(next);
                    }
                }
            }
            ticker.tick()?;
            memory.grow(2 * size_of::<BoardPart>())?;
            cells.sort_unstable();
            let cells = cells.into_iter().map(|cell| board.name(cell)).collect();
            parts.push(BoardPart { cells, can_be_reached, can_be_left });
        }
        Ok(parts)
    }
}

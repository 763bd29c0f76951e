//! The states from which one turn leads to a state, where moves have effects or make stops.
//!
//! Pushes are taken back as pulls, and captured pieces are put back. That only proposes earlier positions: each is kept
//! if the literal rules lead from it to the state.

use fewest_base::budget::Stop;
use fewest_base::work::Meter;
use fewest_model::plain::{Counters, Position, World};
use fewest_model::puzzle::{FiniteBoard, Grid, Motion, TAKEN};
use fewest_search::Successors;
use rustc_hash::FxHashSet;

use super::keys::{Keys, Phase};

/// More ways than this to take one move back count as a lack of memory.
const MOST_PROPOSALS: usize = 1 << 18;

/// By piece.
type Poses = Vec<u32>;

/// Lists each earlier state with the cost from there, some perhaps twice.
pub(super) fn list(keys: &Keys, key: &[u64], earlier: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
    let puzzle = &*keys.puzzle;
    let phase = keys.phase(key);
    let poses: Poses = keys.poses(key).collect();
    let side = keys.side_before(phase.turn);
    let turn = keys.turn_before(phase.turn);
    for (piece, &pose) in poses.iter().enumerate().filter(|&(_, &pose)| pose != TAKEN) {
        let label = puzzle.label_of(piece);
        let would_be_barred = keys.bars(phase.turn) && !label.leaves_at(pose);
        let has_had_turn =
            side.is_none_or(|side| side == label.side) && phase.barred == would_be_barred.then_some(pose);
        if !has_had_turn || puzzle.setting.is_still(puzzle.pieces[piece].label) {
            continue;
        }
        let mut sources = sources_of(keys, &poses, piece, turn, meter)?;
        if puzzle.setting.count.joins_runs() {
            extend_to_runs(keys, &mut sources, piece, turn, meter)?;
        }
        for (source, cost) in sources {
            for phase in keys.phases(&source, turn).filter(|phase| phase.barred != Some(source[piece])) {
                earlier.add_with(&keys.pack(&source, phase), cost, 0);
            }
        }
    }
    Ok(())
}

/// Adds the positions from which more moves of the piece lead to one of the `sources`.
fn extend_to_runs(
    keys: &Keys,
    sources: &mut Vec<(Poses, u64)>,
    piece: usize,
    turn: usize,
    meter: &mut Meter<'_>,
) -> Result<(), Stop> {
    let identity = |poses: &Poses| (keys.pack(poses, Phase::default()), poses[piece]);
    let mut seen: FxHashSet<_> = sources.iter().map(|(poses, _)| identity(poses)).collect();
    let mut done = 0;
    while let Some((via, _)) = sources.get(done) {
        let further = sources_of(keys, via, piece, turn, meter)?;
        sources.extend(further.into_iter().filter(|(poses, _)| seen.insert(identity(poses))));
        if sources.len() > MOST_PROPOSALS {
            return Err(Stop::Memory);
        }
        done += 1;
    }
    Ok(())
}

/// The positions from which one move of the piece leads to these poses, each with the least cost of that.
fn sources_of(
    keys: &Keys,
    poses: &Poses,
    piece: usize,
    turn: usize,
    meter: &mut Meter<'_>,
) -> Result<Vec<(Poses, u64)>, Stop> {
    let puzzle = &*keys.puzzle;
    let work = 200 + 60 * poses.len();
    meter.spend(work)?;
    let key = keys.pack(poses, Phase::default());
    let mut proposals = Proposer { keys, poses, position: keys.position_of(poses), piece }.proposals(meter)?;
    proposals.sort_unstable();
    proposals.dedup();
    let mut sources = Vec::new();
    let mut reached = Vec::new();
    for proposal in proposals {
        let mut position = keys.position_of(&proposal);
        position.turn = turn;
        let mut least = None;
        position.for_each_move(puzzle, piece, meter.budget(), |next, _, price| {
            keys.read_poses(next, &mut reached);
            if reached[piece] == poses[piece] && keys.pack(&reached, Phase::default()) == key {
                least = Some(price.min(least.unwrap_or(price)));
            }
            meter.spend(work)
        })?;
        sources.extend(least.map(|cost| (proposal, cost)));
    }
    Ok(sources)
}

/// The position after a move of `piece`.
struct Proposer<'a> {
    keys: &'a Keys,
    poses: &'a Poses,
    position: Position<u32>,
    piece: usize,
}

/// A move that is taken back so far that the mover is on `cell`.
struct Undone {
    cell: u32,
    /// The other pieces that stood elsewhere then, with their cells.
    restored: Vec<(usize, u32)>,
}

impl Proposer<'_> {
    fn proposals(&self, meter: &mut Meter<'_>) -> Result<Vec<Poses>, Stop> {
        let puzzle = &*self.keys.puzzle;
        let label = puzzle.label_of(self.piece);
        let pose = self.poses[self.piece];
        let cell = [self.keys.cell_of(pose)];
        let ends = label.exit.as_ref().filter(|_| label.leaves_at(pose)).map_or(&cell[..], |exit| &exit.stands);
        let mut undone = Vec::new();
        for &end in ends.iter().filter(|&&end| self.is_empty(end, &[])) {
            meter.spend(20 * puzzle.threat_work())?;
            match &puzzle.board {
                FiniteBoard::Network(network) => {
                    undone.extend(network.predecessors(end).iter().map(|&cell| Undone { cell, restored: Vec::new() }))
                }
                FiniteBoard::Grid(grid) => {
                    let motions = puzzle.setting.rule(puzzle.pieces[self.piece].label).motions();
                    for &motion in motions.iter().filter(|motion| !motion.manner.chains) {
                        self.undo_single(grid, end, motion, &mut undone);
                    }
                    undone.extend(self.undo_chains(grid, end, motions, meter)?);
                }
            }
        }
        let mut proposals = Vec::new();
        for Undone { cell, restored } in undone {
            if !self.keys.may_stand(self.piece, cell) || !self.is_empty(cell, &restored) {
                continue;
            }
            let mut poses = self.poses.clone();
            restored.iter().for_each(|&(other, cell)| poses[other] = cell);
            for pose in self.poses_on(cell) {
                poses[self.piece] = pose;
                proposals.push(poses.clone());
            }
        }
        Ok(proposals)
    }

    /// The poses in which the mover can have stood on a cell.
    fn poses_on(&self, cell: u32) -> Vec<u32> {
        let Proposer { keys, piece, .. } = *self;
        let label = keys.puzzle.label_of(piece);
        let made = self.position.counters(piece).stops;
        let end = self.position.cells()[piece];
        // Only the stops that it has made with this move can have been left, and one that is gone may have made any.
        let can_be_new = |&earlier: &u32| label.leaves_at(end) || label.stops_made(earlier, end) == made;
        let counts = (0..=made).rev().take_while(can_be_new).filter(|&made| label.stops_made(made, cell) == made);
        let ways: Vec<Option<u32>> = match keys.puzzle.board.table() {
            Some(table) => table.poses_on(cell).map(|pose| table.of_pose(pose).1).collect(),
            None => vec![None],
        };
        let poses = counts.flat_map(|stops| {
            ways.iter().map(move |&came_from| keys.pose_of(piece, cell, Counters { came_from, stops }))
        });
        let has_left = |&pose: &u32| label.leaves_at(cell) && !keys.has_stops_left(pose);
        poses.filter(|pose| !has_left(pose)).collect()
    }

    /// The other piece on a cell, once some are put back.
    fn other_on(&self, cell: u32, restored: &[(usize, u32)]) -> Option<usize> {
        let has_stayed = |&other: &usize| other != self.piece && restored.iter().all(|&(moved, _)| moved != other);
        let put_back = restored.iter().find(|&&(_, earlier)| earlier == cell).map(|&(other, _)| other);
        put_back.or_else(|| self.position.occupant(&cell).filter(has_stayed))
    }

    fn is_empty(&self, cell: u32, restored: &[(usize, u32)]) -> bool {
        self.other_on(cell, restored).is_none()
    }

    fn may_have_stood(&self, other: usize, cell: u32) -> bool {
        self.keys.may_stand(other, cell) && !self.keys.puzzle.label_of(other).leaves_at(cell)
    }

    /// `restored` with one more piece on `cell`, of each group that has one which `is_meant`.
    fn with_one_back(
        &self,
        restored: &[(usize, u32)],
        cell: u32,
        is_meant: impl Fn(usize) -> bool,
    ) -> Vec<Vec<(usize, u32)>> {
        let is_free = |&other: &usize| other != self.piece && restored.iter().all(|&(moved, _)| moved != other);
        let firsts = self
            .keys
            .groups
            .iter()
            .filter_map(|group| group.pieces.iter().copied().filter(is_free).find(|&other| is_meant(other)));
        firsts
            .filter(|&other| self.may_have_stood(other, cell))
            .map(|other| [restored, &[(other, cell)]].concat())
            .collect()
    }

    fn with_captured_on(&self, restored: &[(usize, u32)], cell: u32) -> Vec<Vec<(usize, u32)>> {
        if !self.is_empty(cell, restored) {
            return Vec::new();
        }
        self.with_one_back(restored, cell, |other| self.poses[other] == TAKEN)
    }

    fn undo_single(&self, grid: &Grid, end: u32, motion: Motion, undone: &mut Vec<Undone>) {
        let back = |&cell: &u32| grid.shift(cell, -motion.dx, -motion.dy);
        let Some(behind) = back(&end) else { return };
        let others = match motion.gait {
            gait if gait.pushes() => self.pulled_rows(grid, end, motion),
            gait if motion.manner.captures => self.with_captured_on(&[], if gait.hurdles() { behind } else { end }),
            _ => vec![Vec::new()],
        };
        let ray = std::iter::successors(Some(behind), back);
        let cells: Vec<u32> = match motion.gait {
            gait if gait.slides() => {
                ray.take_while(|&cell| self.is_empty(cell, &[])).take(motion.manner.at_most as usize).collect()
            }
            gait if gait.mirrors() => ray.skip(1).step_by(2).collect(),
            gait if gait.hurdles() => ray.skip(1).take(1).collect(),
            _ => vec![behind],
        };
        for restored in others {
            undone.extend(cells.iter().map(|&cell| Undone { cell, restored: restored.clone() }));
        }
    }

    /// Each row ahead of `end` that can have been pushed, pulled back by one offset.
    fn pulled_rows(&self, grid: &Grid, end: u32, motion: Motion) -> Vec<Vec<(usize, u32)>> {
        let mut rows = Vec::new();
        let mut longest = vec![Vec::new()];
        let mut from = end;
        for _ in 0..motion.manner.at_most {
            let Some(to) = grid.shift(from, motion.dx, motion.dy).filter(|_| !longest.is_empty()) else { break };
            let standing = self.other_on(to, &[]);
            let has_left_there = |other: usize| {
                let label = self.keys.puzzle.label_of(other);
                label.leaves_at(self.poses[other]) && label.leaves_at(to)
            };
            let was_pushed =
                |other: usize| standing.map_or_else(|| has_left_there(other), |standing| standing == other);
            longest = longest.iter().flat_map(|row| self.with_one_back(row, from, was_pushed)).collect();
            rows.extend_from_slice(&longest);
            from = to;
        }
        rows
    }

    fn undo_chains(
        &self,
        grid: &Grid,
        end: u32,
        motions: &[Motion],
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Undone>, Stop> {
        let mut undone = Vec::new();
        let mut waiting = vec![Undone { cell: end, restored: Vec::new() }];
        let mut seen = FxHashSet::default();
        while let Some(Undone { cell: landing, restored }) = waiting.pop() {
            meter.spend(100 * (1 + restored.len()))?;
            for motion in motions.iter().filter(|motion| motion.manner.chains) {
                let back = |cell: u32| grid.shift(cell, -motion.dx, -motion.dy);
                let Some((over, cell)) = back(landing).and_then(|over| Some((over, back(over)?))) else { continue };
                let others = match motion.manner.captures {
                    _ if !self.is_empty(cell, &restored) => continue,
                    true => self.with_captured_on(&restored, over),
                    false if self.is_empty(over, &restored) => continue,
                    false => vec![restored.clone()],
                };
                for restored in others {
                    let mut groups: Vec<_> =
                        restored.iter().map(|&(other, cell)| (self.keys.group_of[other], cell)).collect();
                    groups.sort_unstable();
                    if seen.insert((cell, groups)) {
                        undone.push(Undone { cell, restored: restored.clone() });
                        waiting.push(Undone { cell, restored });
                    }
                }
            }
            if undone.len() > MOST_PROPOSALS {
                return Err(Stop::Memory);
            }
        }
        Ok(undone)
    }
}

//! The keys of the general space: where the pieces stand, and where sides alternate, who is to move.
//!
//! A key has each piece's *pose*. That is its cell, or the graph's own pose where turns are forbidden, plus a stride for
//! each stop that it has yet to make. So a piece has left exactly if its pose is a cell of its exit.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_model::plain::{Counters, Position, World};
use fewest_model::puzzle::{Finite, Label, TAKEN};
use fewest_search::{Field, Key, Packing};
use smallvec::SmallVec;

use crate::turns::turn_count;

/// On a larger board, a field holds the cell itself, and not its place in a list of all cells.
const MOST_LISTED_SLOTS: usize = 1 << 22;

/// The row or the column that a car keeps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lane {
    Any,
    Row(u32),
    Column(u32),
}

impl Lane {
    /// The lane of a piece that stands on `cell`.
    pub fn of(puzzle: &Finite, label: &Label, cell: u32) -> Lane {
        let motions = puzzle.setting.rules[label.rule as usize].motions();
        let is_car = !motions.is_empty() && motions.iter().all(|motion| motion.gait.drives());
        match puzzle.board.grid().filter(|_| is_car) {
            Some(grid) if motions[0].dy == 0 => Lane::Row(grid.coordinates(cell).1),
            Some(grid) => Lane::Column(grid.coordinates(cell).0),
            None => Lane::Any,
        }
    }
}

/// Whose turn it is, and the pose of the piece that may not take it because its run was the last turn.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Phase {
    pub(crate) turn: usize,
    pub(crate) barred: Option<u32>,
    /// Whether this is the start, at which a run is under way.
    pub(crate) is_opening: bool,
}

/// Pieces of one class and lane, which a key does not tell apart.
pub(super) struct Group {
    pub(super) pieces: Vec<usize>,
    lane: Lane,
}

pub(crate) struct Keys {
    pub(crate) puzzle: Arc<Finite>,
    pub(super) groups: Vec<Group>,
    /// By piece.
    pub(super) group_of: Vec<usize>,
    pub(super) packing: Packing,
    /// By piece. The poses of a group rise.
    fields: Vec<Field>,
    turn: Field,
    /// One more than the place of the barred pose, or 0.
    barred: Field,
    opening: Field,
    /// What each stop that is left adds to a pose. It is above every cell.
    stride: u32,
    /// The place of a captured piece, which is above every other.
    taken: u32,
    /// The length of the order of turns, or 1 if every turn is the same.
    pub(super) turns: usize,
    /// A grid's cells, without the gaps in their numbers. A field holds a *place* in this list, unless it is empty.
    cells: Vec<u32>,
    places: Vec<u32>,
    _memory: Reservation,
}

impl Keys {
    pub(super) fn new(puzzle: Arc<Finite>, budget: &Budget) -> Result<Keys, Stop> {
        let board = &puzzle.board;
        let lists_cells = board.grid().is_some() && board.slots() <= MOST_LISTED_SLOTS && !puzzle.setting.has_stops();
        let listed_slots = if lists_cells { board.slots() } else { 0 };
        let _memory = budget.reserve(8 * listed_slots + 100 * puzzle.pieces.len())?;
        let cells: Vec<u32> = (0..listed_slots as u32).filter(|&cell| board.contains(cell)).collect();
        let mut places = vec![0; listed_slots];
        (0..).zip(&cells).for_each(|(place, &cell)| places[cell as usize] = place);

        let mut groups = Vec::new();
        let mut group_of = vec![0; puzzle.pieces.len()];
        let lane = |piece: &usize| Lane::of(&puzzle, puzzle.label_of(*piece), puzzle.pieces[*piece].start);
        for class in puzzle.setting.classes() {
            let mut pieces: Vec<usize> = class.collect();
            pieces.sort_by_key(lane);
            for members in pieces.chunk_by(|a, b| lane(a) == lane(b)) {
                members.iter().for_each(|&piece| group_of[piece] = groups.len());
                groups.push(Group { pieces: members.to_vec(), lane: lane(&members[0]) });
            }
        }

        let turns = turn_count(&*puzzle);
        let stride = pose_count(&puzzle) as u32;
        let places_of = |label: &Label| {
            if lists_cells { cells.len() } else { (1 + label.stops().len()).saturating_mul(stride as usize) }
        };
        let most_places = puzzle.setting.labels.iter().map(places_of).max().unwrap_or(0);
        let taken = u32::try_from(most_places).ok().filter(|&places| places < TAKEN - 1).ok_or(Stop::Memory)?;
        let last_place = |piece: usize| {
            if puzzle.setting.has_captures() { taken } else { places_of(puzzle.label_of(piece)) as u32 - 1 }
        };
        let mut packing = Packing::default();
        let fields = (0..group_of.len()).map(|piece| packing.field(last_place(piece))).collect();
        let turn = packing.field(turns as u32 - 1);
        let barred = packing.field(if turns > 1 && puzzle.setting.count.joins_runs() { taken } else { 0 });
        let opening = packing.field(u32::from(puzzle.setting.open_run.is_some()));
        Ok(Keys {
            puzzle,
            groups,
            group_of,
            packing,
            fields,
            turn,
            barred,
            opening,
            stride,
            taken,
            turns,
            cells,
            places,
            _memory,
        })
    }

    #[inline]
    fn place(&self, pose: u32) -> u32 {
        self.places.get(pose as usize).copied().unwrap_or(pose.min(self.taken))
    }

    #[inline]
    fn pose(&self, place: u32) -> u32 {
        self.cells.get(place as usize).copied().unwrap_or(if place == self.taken { TAKEN } else { place })
    }

    #[inline]
    pub(crate) fn cell_of(&self, pose: u32) -> u32 {
        let pose = self.without_stops(pose);
        self.puzzle.board.table().map_or(pose, |table| table.of_pose(pose).0)
    }

    #[inline]
    fn without_stops(&self, pose: u32) -> u32 {
        if pose < self.stride || pose == TAKEN { pose } else { pose % self.stride }
    }

    #[inline]
    pub(super) fn has_stops_left(&self, pose: u32) -> bool {
        self.without_stops(pose) != pose
    }

    #[inline]
    pub(super) fn pose_of(&self, piece: usize, cell: u32, counters: Counters) -> u32 {
        let pose = self.puzzle.board.table().map_or(cell, |table| table.pose(cell, counters.came_from));
        pose + (self.puzzle.stops_of(piece) - counters.stops) * self.stride
    }

    pub(super) fn counters_of(&self, piece: usize, pose: u32) -> Counters {
        let came_from = self.puzzle.board.table().and_then(|table| table.of_pose(self.without_stops(pose)).1);
        Counters { came_from, stops: self.puzzle.stops_of(piece) - (pose - self.without_stops(pose)) / self.stride }
    }

    /// Whether a piece could start in this pose. One with stops starts on the board.
    pub(crate) fn is_fresh(&self, piece: usize, pose: u32) -> bool {
        let label = self.puzzle.label_of(piece);
        let cell = self.cell_of(pose);
        let has_left_after_stops = label.stops.is_some() && label.leaves_at(pose);
        !has_left_after_stops && self.counters_of(piece, pose) == self.puzzle.counters_on(piece, &cell)
    }

    /// Sets `poses` to those of the position's pieces.
    #[inline]
    pub(super) fn read_poses(&self, position: &Position<u32>, poses: &mut Vec<u32>) {
        poses.clear();
        if position.counters.is_empty() {
            return poses.extend(position.cells());
        }
        let pose = |(piece, &cell): (usize, &u32)| self.pose_of(piece, cell, position.counters[piece]);
        poses.extend(position.cells().iter().enumerate().map(pose));
    }

    /// The key of a position between two turns.
    pub(crate) fn of_position(&self, position: &Position<u32>) -> Key {
        let mut poses = Vec::new();
        self.read_poses(position, &mut poses);
        self.pack(
            &poses,
            Phase { turn: position.turn, barred: position.runner.map(|piece| poses[piece]), is_opening: false },
        )
    }

    pub(super) fn of_start(&self) -> Key {
        let mut poses = Vec::new();
        self.read_poses(&Position::start(&*self.puzzle), &mut poses);
        self.pack(&poses, Phase { is_opening: self.puzzle.setting.open_run.is_some(), ..Phase::default() })
    }

    /// The position between two turns that a key stands for.
    pub(super) fn position(&self, key: &[u64]) -> Position<u32> {
        let poses: SmallVec<[u32; 32]> = self.poses(key).collect();
        let phase = self.phase(key);
        let mut position = self.position_of(&poses);
        position.turn = phase.turn;
        position.runner = phase.barred.and_then(|pose| position.occupant(&self.cell_of(pose)));
        position
    }

    /// The position in which piece `i` has `poses[i]`, before the first turn.
    pub(super) fn position_of(&self, poses: &[u32]) -> Position<u32> {
        let counted = if self.puzzle.has_counters() { poses } else { &[] };
        let counters = counted.iter().enumerate().map(|(piece, &pose)| self.counters_of(piece, pose)).collect();
        Position::with_counters(&*self.puzzle, poses.iter().map(|&pose| self.cell_of(pose)).collect(), counters)
    }

    pub(crate) fn is_in_lane(&self, piece: usize, cell: u32) -> bool {
        self.groups[self.group_of[piece]].lane == Lane::of(&self.puzzle, self.puzzle.label_of(piece), cell)
    }

    pub(super) fn may_stand(&self, piece: usize, cell: u32) -> bool {
        self.puzzle.fits(self.puzzle.label_of(piece), cell) && self.is_in_lane(piece, cell)
    }

    /// Piece `i` has `poses[i]`.
    pub(crate) fn pack(&self, poses: &[u32], phase: Phase) -> Key {
        let mut key = self.packing.blank();
        self.groups.iter().for_each(|group| self.pack_group(group, poses, &mut key));
        self.set_phase(&mut key, phase);
        key
    }

    #[inline]
    pub(super) fn pack_group(&self, group: &Group, poses: &[u32], key: &mut [u64]) {
        if let [piece] = group.pieces[..] {
            return self.fields[piece].set(key, self.place(poses[piece]));
        }
        let mut places: SmallVec<[u32; 32]> = group.pieces.iter().map(|&piece| self.place(poses[piece])).collect();
        places.sort_unstable();
        group.pieces.iter().zip(places).for_each(|(&piece, place)| self.fields[piece].set(key, place));
    }

    #[inline]
    pub(super) fn set_phase(&self, key: &mut [u64], phase: Phase) {
        self.turn.set(key, phase.turn as u32);
        self.opening.set(key, u32::from(phase.is_opening));
        self.barred.set(key, phase.barred.map_or(0, |pose| self.place(pose) + 1));
    }

    #[inline]
    pub(crate) fn phase(&self, key: &[u64]) -> Phase {
        let barred = self.barred.get(key).checked_sub(1).map(|place| self.pose(place));
        Phase { turn: self.turn.get(key) as usize, barred, is_opening: self.opening.get(key) == 1 }
    }

    /// By piece.
    #[inline]
    pub(crate) fn poses(&self, key: &[u64]) -> impl Iterator<Item = u32> {
        self.fields.iter().map(move |field| self.pose(field.get(key)))
    }

    /// The side whose turn came before this one, unless any piece may move at any time.
    #[inline]
    pub(super) fn side_before(&self, turn: usize) -> Option<u32> {
        self.puzzle.setting.alternate.get(self.turn_before(turn)).copied()
    }

    #[inline]
    pub(super) fn turn_before(&self, turn: usize) -> usize {
        turn.checked_sub(1).unwrap_or(self.turns - 1)
    }

    /// Whether this turn is a run of the side that has just had one, and so needs another piece.
    #[inline]
    pub(super) fn bars(&self, turn: usize) -> bool {
        let setting = &self.puzzle.setting;
        self.turns > 1 && setting.count.joins_runs() && self.side_before(turn) == Some(setting.alternate[turn])
    }

    /// Every phase that these poses can have at this turn.
    #[inline]
    pub(super) fn phases(&self, poses: &[u32], turn: usize) -> impl Iterator<Item = Phase> {
        let may_be_barred = move |&piece: &usize| {
            let label = self.puzzle.label_of(piece);
            Some(label.side) == self.side_before(turn) && !label.leaves_at(poses[piece]) && poses[piece] != TAKEN
        };
        let barred = (0..if self.bars(turn) { poses.len() } else { 0 }).filter(may_be_barred);
        std::iter::once(None).chain(barred.map(|piece| Some(poses[piece]))).map(move |barred| Phase {
            turn,
            barred,
            is_opening: false,
        })
    }
}

/// The pose of a piece on the board that has no stop left is below this.
pub(super) fn pose_count(puzzle: &Finite) -> usize {
    puzzle.board.table().map_or(puzzle.board.slots(), |table| table.pose_count())
}

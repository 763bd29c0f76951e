//! The states of a table, packed into words: where the pieces stand, and where sides alternate, who is to move.
//!
//! Where turns are forbidden, a state has each piece's pose in place of its cell.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::bits_for;
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{Finite, Label};
use smallvec::SmallVec;

pub(super) type Key = SmallVec<[u64; 4]>;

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
        match puzzle.board.grid().filter(|_| !motions.is_empty() && motions.iter().all(|motion| motion.gait.drives())) {
            Some(grid) if motions[0].dy == 0 => Lane::Row(grid.coordinates(cell).1),
            Some(grid) => Lane::Column(grid.coordinates(cell).0),
            None => Lane::Any,
        }
    }
}

/// Whose turn it is, and the cell of the piece that may not take it because its run was the last turn.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Phase {
    pub(super) turn: usize,
    pub(super) barred: Option<u32>,
}

/// Pieces of one class and lane, which a state does not tell apart.
pub(super) struct Group {
    pub(super) pieces: Vec<usize>,
    lane: Lane,
}

#[derive(Clone, Copy)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    #[inline]
    fn get(self, key: &[u64]) -> u64 {
        key[self.word] >> self.shift & self.mask
    }

    #[inline]
    fn set(self, key: &mut [u64], value: u64) {
        key[self.word] = key[self.word] & !(self.mask << self.shift) | value << self.shift;
    }
}

pub(super) struct Space {
    pub(super) puzzle: Arc<Finite>,
    pub(super) groups: Vec<Group>,
    /// By piece.
    pub(super) group_of: Vec<usize>,
    /// One for each piece, and one for the phase.
    fields: Vec<Field>,
    pub(super) words: usize,
    /// The bits of the last word that are in use.
    pub(super) last_bits: u32,
    /// The length of the order of turns, or 1 if every turn is the same.
    pub(super) turns: usize,
    /// A field holds a cell's place in this list.
    pub(super) cells: Vec<u32>,
    places: Vec<u32>,
    _memory: Reservation,
}

/// The length of the order of turns, or 1 if every turn is the same.
pub(super) fn turns(world: &impl World) -> usize {
    let order = &world.setting().alternate;
    if order.windows(2).all(|sides| sides[0] == sides[1]) { 1 } else { order.len() }
}

impl Space {
    pub(super) fn new(puzzle: Arc<Finite>, budget: &Budget) -> Result<Space, Stop> {
        let _memory = budget.reserve(8 * puzzle.board.slots() + 100 * puzzle.pieces.len())?;
        let (mut cells, mut places) = (Vec::with_capacity(puzzle.board.cell_count()), vec![0; puzzle.board.slots()]);
        let mut ticker = budget.ticker();
        for cell in puzzle.board.cells() {
            ticker.tick()?;
            places[cell as usize] = cells.len() as u32;
            cells.push(cell);
        }
        for pose in cells.len()..puzzle.board.table().map_or(0, |table| table.pose_count()) {
            places.push(pose as u32);
            cells.push(pose as u32);
        }
        let (mut groups, mut group_of) = (Vec::new(), vec![0; puzzle.pieces.len()]);
        let lane = |piece: &usize| Lane::of(&puzzle, puzzle.label_of(*piece), puzzle.pieces[*piece].start);
        for class in puzzle.setting.classes() {
            let mut pieces: Vec<usize> = class.collect();
            pieces.sort_by_key(lane);
            for own in pieces.chunk_by(|a, b| lane(a) == lane(b)) {
                own.iter().for_each(|&piece| group_of[piece] = groups.len());
                groups.push(Group { pieces: own.to_vec(), lane: lane(&own[0]) });
            }
        }
        let (turns, cell_bits) = (turns(&*puzzle), bits_for(cells.len()));
        let phase_bits = if turns > 1 { bits_for(turns) + bits_for(cells.len() + 1) } else { 0 };
        let (mut word, mut used) = (0, 0);
        let field = |bits: u32| {
            if used + bits > 64 {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            Field { word, shift: (used - bits) % 64, mask: (1 << bits) - 1 }
        };
        let fields = std::iter::repeat_n(cell_bits, group_of.len()).chain([phase_bits]).map(field).collect();
        Ok(Space { puzzle, groups, group_of, fields, words: word + 1, last_bits: used, turns, cells, places, _memory })
    }

    #[inline]
    pub(super) fn cell_of(&self, pose: u32) -> u32 {
        self.puzzle.board.table().map_or(pose, |table| table.of_pose(pose).0)
    }

    pub(super) fn poses(&self, position: &Position<u32>) -> Vec<u32> {
        let pose = |(piece, &cell): (usize, &u32)| {
            self.puzzle.board.table().map_or(cell, |table| table.pose(cell, position.counters(piece).came_from))
        };
        position.cells().iter().enumerate().map(pose).collect()
    }

    pub(super) fn position(&self, poses: &[u32]) -> Position<u32> {
        let mut position = Position::new(&*self.puzzle, poses.iter().map(|&pose| self.cell_of(pose)).collect());
        for (counters, &pose) in position.counters.iter_mut().zip(poses) {
            counters.came_from = self.puzzle.board.table().and_then(|table| table.of_pose(pose).1);
        }
        position
    }

    pub(super) fn is_in_lane(&self, piece: usize, cell: u32) -> bool {
        self.groups[self.group_of[piece]].lane == Lane::of(&self.puzzle, self.puzzle.label_of(piece), cell)
    }

    pub(super) fn may_stand(&self, piece: usize, cell: u32) -> bool {
        self.puzzle.fits(self.puzzle.label_of(piece), cell) && self.is_in_lane(piece, cell)
    }

    /// Piece `i` stands on `cells[i]`.
    pub(super) fn pack(&self, cells: &[u32], phase: Phase) -> Key {
        let mut key = Key::from_elem(0, self.words);
        self.groups.iter().for_each(|group| self.pack_group(group, cells, &mut key));
        self.set_phase(&mut key, phase);
        key
    }

    #[inline]
    pub(super) fn pack_group(&self, group: &Group, cells: &[u32], key: &mut [u64]) {
        if let [piece] = group.pieces[..] {
            return self.fields[piece].set(key, self.places[cells[piece] as usize].into());
        }
        let mut places: SmallVec<[u32; 32]> =
            group.pieces.iter().map(|&piece| self.places[cells[piece] as usize]).collect();
        places.sort_unstable();
        group.pieces.iter().zip(places).for_each(|(&piece, place)| self.fields[piece].set(key, place.into()));
    }

    #[inline]
    pub(super) fn set_phase(&self, key: &mut [u64], Phase { turn, barred }: Phase) {
        let barred = barred.map_or(0, |cell| u64::from(self.places[cell as usize]) + 1);
        self.fields[self.fields.len() - 1].set(key, barred * self.turns as u64 + turn as u64);
    }

    #[inline]
    pub(super) fn phase(&self, key: &[u64]) -> Phase {
        if self.turns == 1 {
            return Phase::default();
        }
        let (value, turns) = (self.fields[self.fields.len() - 1].get(key), self.turns as u64);
        let barred = (value / turns).checked_sub(1).map(|place| self.cells[place as usize]);
        Phase { turn: (value % turns) as usize, barred }
    }

    /// The cell of each piece.
    #[inline]
    pub(super) fn unpack(&self, key: &[u64]) -> impl Iterator<Item = u32> {
        self.fields[..self.fields.len() - 1].iter().map(move |field| self.cells[field.get(key) as usize])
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

    /// Every phase that these cells can have at this turn.
    #[inline]
    pub(super) fn phases(&self, cells: &[u32], turn: usize) -> impl Iterator<Item = Phase> {
        let may_be_barred = move |&piece: &usize| {
            let label = self.puzzle.label_of(piece);
            Some(label.side) == self.side_before(turn) && !label.leaves_at(cells[piece])
        };
        let barred = (0..if self.bars(turn) { cells.len() } else { 0 }).filter(may_be_barred);
        std::iter::once(None).chain(barred.map(|piece| Some(cells[piece]))).map(move |barred| Phase { turn, barred })
    }
}

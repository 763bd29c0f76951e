//! The move graph, and the vertices and pieces that evidence names on it.

use fewest_base::budget::{Budget, Stop};
use fewest_base::words::quoted;
use fewest_model::answer::evidence::fleet::{Group, Member};
use fewest_model::plain::World;
use fewest_model::puzzle::{Cell, Finite};
use rustc_hash::FxHashMap;

use crate::finding::{Doubt, require};
use crate::move_graph::{Lanes, Measure, MoveGraph};

pub(crate) struct Names<'a> {
    pub(super) puzzle: &'a Finite,
    pub(super) compact: MoveGraph<Lanes>,
    piece_on: FxHashMap<u32, usize>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(puzzle: &'a Finite, budget: &Budget) -> Result<Names<'a>, Stop> {
        Names::measuring(puzzle, Measure::Cost, budget)
    }

    pub(crate) fn measuring(puzzle: &'a Finite, measure: Measure, budget: &Budget) -> Result<Names<'a>, Stop> {
        let compact = MoveGraph::of_leapers(puzzle, measure, budget)?;
        Ok(Names { puzzle, piece_on: compact.pieces.iter().map(|piece| piece.start).zip(0..).collect(), compact })
    }

    /// The piece's place in the puzzle's list.
    pub(super) fn piece(&self, label: &str, start: &Cell) -> Result<usize, Doubt> {
        let has_label = |piece: &usize| **self.puzzle.setting.name(self.compact.pieces[*piece].label) == *label;
        let piece = self.piece_on.get(&self.vertex(start)?).copied().filter(has_label);
        piece.ok_or_else(|| Doubt::False(format!("no piece {} starts on {start}", quoted(label))))
    }

    pub(super) fn vertex(&self, cell: &Cell) -> Result<u32, Doubt> {
        let cell = self.puzzle.board.find(cell).map_err(Doubt::False)?;
        Ok(self.compact.cells.partition_point(|&other| other < cell) as u32)
    }

    /// The vertices on which a piece stands on a cell: its own, and one for each way in that limits the turns.
    pub(super) fn poses_on(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let more = self.puzzle.board.table().map(|table| table.poses_on(vertex).skip(1));
        std::iter::once(vertex).chain(more.into_iter().flatten())
    }

    /// The vertex of the cell on which a piece stands in this pose.
    pub(super) fn cell_of(&self, pose: u32) -> u32 {
        self.puzzle.board.table().map_or(pose, |table| table.of_pose(pose).0)
    }

    pub(super) fn start_pose(&self, piece: usize) -> u32 {
        let start = self.compact.pieces[piece].start;
        self.puzzle.board.table().map_or(start, |table| table.pose(start, self.puzzle.first_counters(piece).came_from))
    }

    /// Each member's place in the puzzle's list of pieces, and its allowance.
    pub(super) fn members(&self, group: &Group) -> Result<Vec<(usize, u64)>, Doubt> {
        let member = |member: &Member| Ok((self.piece(&member.piece, &member.start)?, member.allowance));
        let mut members = group.members.iter().map(member).collect::<Result<Vec<_>, Doubt>>()?;
        members.sort_unstable();
        let are_distinct = members.array_windows().all(|[(one, _), (other, _)]| one != other);
        require(are_distinct, || "a group names one piece twice".to_owned())?;
        Ok(members)
    }
}

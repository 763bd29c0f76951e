//! The move graph, and the vertices and pieces that evidence names on it.
//!
//! The stops that lie ahead of a piece cut its route into *legs*. Each leg has a copy of the poses, one after another.

use fewest_base::budget::{Budget, Stop};
use fewest_base::words::quoted;
use fewest_model::answer::evidence::fleet::{Group, Member};
use fewest_model::plain::{Counters, Position, World};
use fewest_model::puzzle::{Cell, Finite, FiniteBoard, Label, Waypoint};
use rustc_hash::FxHashMap;

use crate::finding::{Doubt, require};
use crate::move_graph::{Lanes, Measure, MoveGraph, Steps};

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
        Ok(self.vertex_of(self.puzzle.board.find(cell).map_err(Doubt::False)?))
    }

    fn vertex_of(&self, cell: u32) -> u32 {
        match self.puzzle.board {
            FiniteBoard::Grid(_) => self.compact.cells.partition_point(|&other| other < cell) as u32,
            FiniteBoard::Network(_) => cell,
        }
    }

    pub(super) fn label(&self, label: u32) -> &'a Label {
        &self.puzzle.setting.labels[label as usize]
    }

    /// The number of the label's stops that are made on its start.
    pub(super) fn stops_behind(&self, label: u32) -> u32 {
        let label = self.label(label);
        label.stops_made(0, self.puzzle.pieces[label.pieces.start].start)
    }

    /// The others.
    pub(super) fn stops_ahead(&self, label: u32) -> &'a [Waypoint] {
        &self.label(label).stops()[self.stops_behind(label) as usize..]
    }

    pub(super) fn is_loaded(&self, label: u32, leg: u32) -> bool {
        self.label(label).is_loaded_after(self.stops_behind(label) + leg)
    }

    /// Between the poses of one leg, which are numbered as those of the first.
    pub(super) fn steps(&self, label: u32, leg: u32) -> Steps<'_> {
        self.compact.graph.ahead(label, self.is_loaded(label, leg))
    }

    /// The leg of a piece that was on `leg`, and has come to stand on this vertex.
    pub(super) fn leg_after(&self, label: u32, leg: u32, vertex: u32) -> u32 {
        let behind = self.stops_behind(label);
        self.label(label).stops_made(behind + leg, self.compact.cells[vertex as usize]) - behind
    }

    pub(super) fn poses_per_leg(&self) -> u32 {
        self.puzzle.board.table().map_or(self.compact.cells.len(), |table| table.pose_count()) as u32
    }

    /// The number of the label's poses on all legs.
    pub(crate) fn poses(&self, label: u32) -> Result<usize, Stop> {
        let poses = (1 + self.stops_ahead(label).len()).saturating_mul(self.poses_per_leg() as usize);
        if poses < u32::MAX as usize { Ok(poses) } else { Err(Stop::Memory) }
    }

    pub(super) fn poses_of_stop(&self, stop: &Waypoint) -> impl Iterator<Item = u32> {
        stop.cells.iter().flat_map(|&cell| self.poses_on(self.vertex_of(cell)))
    }

    /// A piece's pose in a position.
    pub(crate) fn pose(&self, position: &Position<u32>, piece: usize) -> u32 {
        let vertex = self.vertex_of(position.cells()[piece]);
        let Counters { came_from, stops } = position.counters(piece);
        let leg = stops - self.stops_behind(self.puzzle.pieces[piece].label);
        leg * self.poses_per_leg() + self.puzzle.board.table().map_or(vertex, |table| table.pose(vertex, came_from))
    }

    /// The vertices on which a piece stands on a cell: its own, and one for each way in that limits the turns.
    pub(super) fn poses_on(&self, vertex: u32) -> impl Iterator<Item = u32> {
        let more = self.puzzle.board.table().map(|table| table.poses_on(vertex).skip(1));
        std::iter::once(vertex).chain(more.into_iter().flatten())
    }

    /// The vertex of the cell on which a piece stands in this pose.
    pub(super) fn cell_of(&self, pose: u32) -> u32 {
        let pose = pose % self.poses_per_leg();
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

//! The move graph, and the vertices and pieces that evidence names on it.

use rustc_hash::FxHashMap;

use crate::answer::evidence::fleet::{Group, Member};
use crate::budget::{Budget, Stop};
use crate::check::finding::{Doubt, require};
use crate::check::move_graph::{Lanes, MoveGraph};
use crate::puzzle::{Cell, Finite};
use crate::words::quoted;

pub(crate) struct Names<'a> {
    pub(super) puzzle: &'a Finite,
    pub(super) compact: MoveGraph<Lanes>,
    piece_on: FxHashMap<u32, usize>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(puzzle: &'a Finite, budget: &Budget) -> Result<Names<'a>, Stop> {
        let compact = MoveGraph::of_leapers(puzzle, budget)?;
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

    /// Each member's place in the puzzle's list of pieces, and its allowance.
    pub(super) fn members(&self, group: &Group) -> Result<Vec<(usize, u64)>, Doubt> {
        let member = |member: &Member| Ok((self.piece(&member.piece, &member.start)?, member.allowance));
        let mut members = group.members.iter().map(member).collect::<Result<Vec<_>, Doubt>>()?;
        members.sort_unstable();
        require(members.windows(2).all(|pair| pair[0].0 != pair[1].0), || "a group names one piece twice".to_owned())?;
        Ok(members)
    }
}

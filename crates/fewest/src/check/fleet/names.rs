//! The move graph, and the vertices and pieces that evidence names on it.

use rustc_hash::FxHashMap;

use crate::answer::evidence::fleet::Group;
use crate::check::finding::{Doubt, require};
use crate::check::move_graph::MoveGraph;
use crate::puzzle::{Cell, Finite};
use crate::words::quoted;

pub(super) struct Names<'a> {
    pub(super) puzzle: &'a Finite,
    pub(super) compact: MoveGraph,
}

impl Names<'_> {
    pub(super) fn vertex(&self, cell: &Cell) -> Result<u32, Doubt> {
        let cell = self.puzzle.board.find(cell).map_err(Doubt::False)?;
        Ok(self.compact.cells.partition_point(|&other| other < cell) as u32)
    }

    /// Each member's place in the puzzle's list of pieces, and its allowance.
    pub(super) fn members(&self, group: &Group, piece_on: &FxHashMap<u32, usize>) -> Result<Vec<(usize, u32)>, Doubt> {
        let mut members = Vec::new();
        for member in &group.members {
            let has_label =
                |piece: &&usize| *self.puzzle.setting.name(self.compact.pieces[**piece].label) == member.piece;
            let piece = piece_on.get(&self.vertex(&member.start)?).filter(has_label);
            let missing = || Doubt::False(format!("no piece {} starts on {}", quoted(&member.piece), member.start));
            members.push((*piece.ok_or_else(missing)?, member.allowance));
        }
        members.sort_unstable();
        require(members.windows(2).all(|pair| pair[0].0 != pair[1].0), || "a group names one piece twice".to_owned())?;
        Ok(members)
    }
}

//! The cells that can be reached from one cell. No piece ever enters or leaves them.

use fewest_base::budget::{Budget, Reservation};
use fewest_model::answer::evidence::verdict::Standing;
use fewest_model::puzzle::{Cell, Finite, Target};
use rustc_hash::FxHashMap;

use crate::finding::{Doubt, require};
use crate::move_graph::beside;

/// Its vertices are indexes into `cells`.
pub(super) struct Region<'a> {
    pub(super) puzzle: &'a Finite,
    pub(super) budget: &'a Budget,
    pub(super) cells: Vec<u32>,
    /// The label that starts on each vertex, and the one that must end there.
    pub(super) start: Vec<Option<u32>>,
    pub(super) fixed: Vec<Option<u32>>,
    /// For each label, its pieces here less its fixed goals here.
    pub(super) spare: Vec<i64>,
    vertex_of: Vec<Option<u32>>,
    _memory: Reservation,
}

impl<'a> Region<'a> {
    pub(super) fn around(puzzle: &'a Finite, cell: &Cell, budget: &'a Budget) -> Result<Region<'a>, Doubt> {
        let mut cells = vec![puzzle.board.find(cell).map_err(Doubt::False)?];
        let mut memory = budget.reserve(8 * puzzle.board.slots() + 16 * puzzle.setting.labels.len())?;
        let mut vertex_of = vec![None; puzzle.board.slots()];
        vertex_of[cells[0] as usize] = Some(0);
        let mut done = 0;
        let mut ticker = budget.ticker();
        while let Some(&cell) = cells.get(done) {
            ticker.tick()?;
            done += 1;
            for next in beside(puzzle, cell) {
                if vertex_of[next as usize].is_none() {
                    vertex_of[next as usize] = Some(cells.len() as u32);
                    cells.push(next);
                }
            }
        }
        memory.grow(128 * cells.len())?;
        let mut start = vec![None; cells.len()];
        let mut fixed = vec![None; cells.len()];
        let mut spare = vec![0; puzzle.setting.labels.len()];
        for piece in &puzzle.pieces {
            ticker.tick()?;
            if let Some(vertex) = vertex_of[piece.start as usize] {
                start[vertex as usize] = Some(piece.label);
                spare[piece.label as usize] += 1;
            }
            if let Some(vertex) = piece.goal.fixed().and_then(|&cell| vertex_of[cell as usize]) {
                fixed[vertex as usize] = Some(piece.label);
                spare[piece.label as usize] -= 1;
            }
        }
        Ok(Region { puzzle, budget, cells, start, fixed, spare, vertex_of, _memory: memory })
    }

    pub(super) fn beside(&self, vertex: usize) -> impl Iterator<Item = usize> {
        beside(self.puzzle, self.cells[vertex]).filter_map(|cell| Some(self.vertex_of[cell as usize]? as usize))
    }

    pub(super) fn vertex(&self, cell: &Cell) -> Result<usize, Doubt> {
        let found = self.vertex_of[self.puzzle.board.find(cell).map_err(Doubt::False)? as usize];
        found.map(|vertex| vertex as usize).ok_or_else(|| Doubt::False("no path joins its cells".to_owned()))
    }

    pub(super) fn vertices(&self, cells: &[Cell]) -> Result<Vec<usize>, Doubt> {
        cells.iter().map(|cell| self.vertex(cell)).collect()
    }

    /// The vertex on which the piece starts.
    pub(super) fn piece(&self, piece: &Standing) -> Result<usize, Doubt> {
        let vertex = self.vertex(&piece.cell)?;
        let is_there = self.start[vertex].is_some_and(|label| *self.puzzle.setting.name(label) == piece.label);
        require(is_there, || format!("the start has no {piece}"))?;
        Ok(vertex)
    }

    pub(super) fn holes(&self) -> usize {
        self.start.iter().filter(|label| label.is_none()).count()
    }

    /// Whether some piece of this label must end here on a cell that is no fixed goal.
    pub(super) fn is_loose(&self, label: u32) -> bool {
        self.spare[label as usize] > 0
    }

    /// The target of a label's loose pieces, which is fixed if it has none.
    fn last_target(&self, label: u32) -> &'a Target<u32> {
        &self.puzzle.pieces[self.puzzle.setting.labels[label as usize].pieces.end - 1].goal
    }

    /// Whether a piece with this label that takes no fixed goal may end on the vertex.
    pub(super) fn zone_holds(&self, label: u32, vertex: usize) -> bool {
        self.fixed[vertex].is_none() && self.last_target(label).admits(&self.cells[vertex])
    }

    /// Groups `demands` for loose places by target. Gives each group's vertices, and the sum of its demands.
    pub(super) fn zones(&self, demands: impl Iterator<Item = (u32, usize)>) -> Result<Vec<(Vec<usize>, usize)>, Doubt> {
        // Many labels may share one long list, which is then read only once.
        let mut by_address = FxHashMap::default();
        for (label, demand) in demands {
            let cells = self.last_target(label).cells();
            let (_, total) = by_address.entry(cells.map(<[u32]>::as_ptr)).or_insert((cells, 0));
            *total += demand;
        }
        let mut by_cells = FxHashMap::default();
        for (cells, demand) in by_address.into_values() {
            *by_cells.entry(cells).or_insert(0) += demand;
        }
        let mut ticker = self.budget.ticker();
        let zone = |(cells, demand): (Option<&[u32]>, usize)| {
            let cells = cells.unwrap_or(&self.cells);
            ticker.spend(cells.len())?;
            let vertices = cells.iter().filter_map(|&cell| Some(self.vertex_of[cell as usize]? as usize));
            Ok((vertices.filter(|&vertex| self.fixed[vertex].is_none()).collect(), demand))
        };
        by_cells.into_iter().map(zone).collect()
    }
}

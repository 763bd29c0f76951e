//! A puzzle on vertices that are numbered from 0, in the order of its cells.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::Graph;

use crate::puzzle::{Finite, FiniteBoard, Piece, Step, piece};

/// `G` holds the moves, as lists.
pub struct Compact<G = Graph> {
    pub graph: G,
    /// The board's cell for each vertex.
    pub cells: Vec<u32>,
    /// The puzzle's pieces, in the same order, on vertices.
    pub pieces: Vec<Piece<u32>>,
    _memory: Reservation,
}

impl<G> Compact<G> {
    /// `graph` gets the cell of each vertex, the vertex of each cell, and the reservation to count itself in.
    pub(super) fn new(
        puzzle: &Finite,
        budget: &Budget,
        graph: impl FnOnce(&[u32], &[u32], &mut Reservation) -> Result<G, Stop>,
    ) -> Result<Compact<G>, Stop> {
        let len = puzzle.board.cell_count();
        let slots = puzzle.board.slots();
        let mut memory = budget.reserve(4 * len + size_of_val(puzzle.pieces.as_slice()))?;
        let _scratch = budget.reserve(4 * slots)?;
        let mut cells = Vec::with_capacity(len);
        let mut vertex_of = vec![0; slots];
        let mut ticker = budget.ticker();
        for cell in puzzle.board.cells() {
            ticker.tick()?;
            vertex_of[cell as usize] = cells.len() as u32;
            cells.push(cell);
        }
        let graph = graph(&cells, &vertex_of, &mut memory)?;
        let pieces = piece::renumber(&puzzle.pieces, |&cell| Some(vertex_of[cell as usize]));
        Ok(Compact { graph, cells, pieces: pieces.expect("every cell has a vertex"), _memory: memory })
    }

    /// The number of vertices.
    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Turns moves between vertices into moves between the board's cells.
    pub fn on_board(&self, mut steps: Vec<Step>) -> Vec<Step> {
        for step in &mut steps {
            step.from = self.cells[step.from as usize];
            step.to = self.cells[step.to as usize];
        }
        steps
    }

    /// The same for legal moves whose labels are still to be filled in.
    pub fn labelled_on_board(&self, mut steps: Vec<Step>) -> Vec<Step> {
        let mut label_on = vec![0; self.len()];
        self.pieces.iter().for_each(|piece| label_on[piece.start as usize] = piece.label);
        for step in &mut steps {
            step.label = label_on[step.from as usize];
            label_on[step.to as usize] = step.label;
        }
        self.on_board(steps)
    }
}

/// The lists of a move graph that has at most `arcs` neighbours in all.
pub(super) fn lists<I: Iterator<Item = u32>>(
    (cells, vertex_of): (&[u32], &[u32]),
    arcs: usize,
    neighbours: impl Fn(u32) -> I,
    memory: &mut Reservation,
    budget: &Budget,
) -> Result<Graph, Stop> {
    u32::try_from(arcs).map_err(|_| Stop::Memory)?;
    memory.grow(4 * (cells.len() + arcs))?;
    let mut graph = Graph::with_capacity(cells.len(), arcs);
    let mut ticker = budget.ticker();
    for &cell in cells {
        ticker.tick()?;
        graph.push_vertex(neighbours(cell).map(|neighbour| vertex_of[neighbour as usize]));
    }
    Ok(graph)
}

impl Finite {
    /// No fewer than the leaps that a piece of this label has from all cells together.
    pub(super) fn most_leaps(&self, label: u32) -> usize {
        match &self.board {
            FiniteBoard::Network(network) => self.board.cells().map(|cell| network.successors(cell).len()).sum(),
            FiniteBoard::Grid(grid) => grid.cell_count().saturating_mul(self.setting.rule(label).motions().len()),
        }
    }
}

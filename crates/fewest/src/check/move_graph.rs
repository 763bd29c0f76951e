//! The checker's own move graph, for pieces that all have the same offsets.

use crate::budget::{Budget, Reservation, Stop};
use crate::graph::Graph;
use crate::puzzle::{Finite, FiniteBoard, Piece, renumber};

/// The cells that are one edge, or one offset of the first rule, from `cell`.
pub(super) fn beside(puzzle: &Finite, cell: u32) -> impl Iterator<Item = u32> {
    let (edges, grid) = match &puzzle.board {
        FiniteBoard::Network(network) => (network.graph.adjacent(cell), None),
        FiniteBoard::Grid(grid) => (&[][..], Some(grid)),
    };
    let motions = puzzle.setting.rules[0].motions().iter();
    edges.iter().copied().chain(motions.filter_map(move |motion| grid?.shift(cell, motion.dx, motion.dy)))
}

/// Its vertices are indices into `cells`.
pub(super) struct MoveGraph {
    pub(super) graph: Graph,
    pub(super) cells: Vec<u32>,
    pub(super) pieces: Vec<Piece<u32>>,
    _memory: Reservation,
}

impl MoveGraph {
    pub(super) fn new(puzzle: &Finite, budget: &Budget) -> Result<MoveGraph, Stop> {
        let len = puzzle.board.cell_count();
        let mut memory = budget.reserve(8 * len + 4 * puzzle.board.slots() + size_of_val(&puzzle.pieces[..]))?;
        let (cells, mut vertex_of) = (puzzle.board.cells().collect::<Vec<u32>>(), vec![0; puzzle.board.slots()]);
        (0..).zip(&cells).for_each(|(vertex, &cell)| vertex_of[cell as usize] = vertex);
        let mut graph = Graph::with_capacity(len, 0);
        for some in cells.chunks(4096) {
            budget.check()?;
            memory.grow(8 * some.iter().map(|&cell| beside(puzzle, cell).count()).sum::<usize>())?;
            some.iter().for_each(|&cell| graph.push_vertex(beside(puzzle, cell).map(|next| vertex_of[next as usize])));
        }
        let pieces = renumber(&puzzle.pieces, |&cell| Some(vertex_of[cell as usize])).expect("every cell has a vertex");
        Ok(MoveGraph { graph, cells, pieces, _memory: memory })
    }
}

//! Cuts a stretch of a plan out of its board, as small puzzles of their own, so that work on it costs only its size.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Adjacency, Graph};
use fewest_model::puzzle::{MoveGraph, Pebbles, Step};
use rustc_hash::FxHashMap;

use crate::construct::steps::{BareStep, BareSteps};
use crate::feasibility::region::NONE;

/// A connected set of cells that some moves use or pass by. Moves in different patches commute.
pub(super) struct Patch<'a> {
    pub(super) graph: Graph,
    /// The board's cell for each vertex.
    pub(super) cells: Vec<u32>,
    /// The kind on each vertex before the moves. Kinds are the labels, numbered afresh.
    pub(super) start: Vec<u32>,
    pub(super) hops: BareSteps<'a>,
    _memory: Reservation,
}

/// A board on which a plan is played, one stretch after the other.
pub(super) struct Cutter<'a> {
    moves: MoveGraph<'a>,
    /// The label on each cell.
    labels: Vec<u32>,
    /// By cell.
    places: Vec<Place>,
    _memory: Reservation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    patch: u32,
    vertex: u32,
}

/// The place of a cell that is not being cut out, and of one that has yet to get its patch.
const OUTSIDE: Place = Place { patch: NONE, vertex: NONE };
const UNPLACED: Place = Place { patch: NONE, vertex: 0 };

impl<'a> Cutter<'a> {
    pub(super) fn new(pebbles: &Pebbles<'a>, budget: &Budget) -> Result<Cutter<'a>, Stop> {
        let slots = pebbles.puzzle.board.slots();
        let memory = budget.reserve(12 * slots)?;
        let mut labels = vec![NONE; slots];
        for piece in &pebbles.puzzle.pieces {
            labels[piece.start as usize] = piece.label;
        }
        Ok(Cutter { moves: pebbles.graph, labels, places: vec![OUTSIDE; slots], _memory: memory })
    }

    /// Makes a move, and gives it its label.
    pub(super) fn play(&mut self, from: u32, to: u32) -> Step {
        self.labels.swap(from as usize, to as usize);
        Step { label: self.labels[to as usize], from, to }
    }

    pub(super) fn play_in(&mut self, patch: &Patch<'_>, hop: BareStep) -> Step {
        self.play(patch.cells[hop.from as usize], patch.cells[hop.to as usize])
    }

    /// The patches of the moves that come next. After an error the cutter is of no more use.
    pub(super) fn cut<'b>(&mut self, steps: &[Step], budget: &'b Budget) -> Result<Vec<Patch<'b>>, Stop> {
        match self.moves {
            MoveGraph::Steps(moves) => self.cut_from(&moves, steps, budget),
            MoveGraph::Leaps(moves) => self.cut_from(&moves, steps, budget),
            MoveGraph::Edges(moves) => self.cut_from(moves, steps, budget),
        }
    }

    fn cut_from<'b>(
        &mut self,
        moves: &impl Adjacency,
        steps: &[Step],
        budget: &'b Budget,
    ) -> Result<Vec<Patch<'b>>, Stop> {
        let mut used = Vec::new();
        let mut ticker = budget.ticker();
        for cell in steps.iter().flat_map(|step| [step.from, step.to]) {
            ticker.tick()?;
            if self.places[cell as usize] == OUTSIDE {
                self.places[cell as usize] = UNPLACED;
                used.push(cell);
            }
        }
        for &cell in &used {
            ticker.tick()?;
            for next in moves.neighbours(cell) {
                self.places[next as usize] = UNPLACED;
            }
        }
        let mut patches = Vec::new();
        for seed in used {
            if self.places[seed as usize] == UNPLACED {
                patches.push(self.grow(moves, seed, patches.len() as u32, budget)?);
            }
        }
        for step in steps {
            let from = self.places[step.from as usize];
            let to = self.places[step.to as usize];
            patches[from.patch as usize].hops.push(BareStep { from: from.vertex, to: to.vertex })?;
        }
        for patch in &patches {
            for &cell in &patch.cells {
                self.places[cell as usize] = OUTSIDE;
            }
        }

        Ok(patches)
    }

    /// The patch that holds `seed`, as yet without its moves.
    fn grow<'b>(
        &mut self,
        moves: &impl Adjacency,
        seed: u32,
        number: u32,
        budget: &'b Budget,
    ) -> Result<Patch<'b>, Stop> {
        let mut cells = vec![seed];
        let mut graph = Graph::with_capacity(0, 0);
        let mut ticker = budget.ticker();
        let mut arcs = 0;
        self.places[seed as usize] = Place { patch: number, vertex: 0 };
        while let Some(&cell) = cells.get(graph.len()) {
            ticker.tick()?;
            graph.push_vertex(moves.neighbours(cell).filter_map(|next| {
                let place = &mut self.places[next as usize];
                if *place == UNPLACED {
                    *place = Place { patch: number, vertex: cells.len() as u32 };
                    cells.push(next);
                }
                arcs += 1;
                (*place != OUTSIDE).then_some(place.vertex)
            }));
        }
        let memory = budget.reserve(4 * arcs + 32 * cells.len())?;
        let mut kinds = FxHashMap::from_iter([(NONE, NONE)]);
        let kind_on = |&cell: &u32| {
            let next = kinds.len() as u32 - 1;
            *kinds.entry(self.labels[cell as usize]).or_insert(next)
        };
        let start = cells.iter().map(kind_on).collect();
        Ok(Patch { graph, cells, start, hops: BareSteps::new(budget)?, _memory: memory })
    }
}

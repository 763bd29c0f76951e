//! Pieces that may take each other's goals, and the cells on which they may end.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Flow, Stranded, cheapest_flow};
use fewest_model::puzzle::{Compact, Target, Way, Ways};
use rustc_hash::FxHashMap;

pub(super) const NOBODY: u32 = u32::MAX;

/// A label, or all the labels that have the same moves, no stop ahead, no fixed goal, and the same free one.
pub(super) struct Kind {
    pub(super) pieces: Vec<u32>,
    /// The cells on which one of the pieces must end.
    pub(super) required: Vec<u32>,
    /// Where the other pieces end, if there are any.
    loose: Option<Target<u32>>,
    /// Whether they leave the board there, and so take no cell from anybody.
    pub(super) leaves: bool,
}

pub(super) struct Kinds {
    pub(super) list: Vec<Kind>,
    pub(super) of_piece: Vec<u32>,
    /// For each cell, the kind that requires it, or `NOBODY`.
    pub(super) owner: Vec<u32>,
}

impl Kind {
    /// The goal, if the kind is one piece with a fixed one.
    pub(super) fn only_goal(&self) -> Option<u32> {
        if self.pieces.len() == 1 { self.required.first().copied() } else { None }
    }
}

impl Kinds {
    pub(super) fn new(board: &Compact<Ways>) -> Kinds {
        Kinds::grouped(board, |piece| !board.itinerary(piece).is_empty())
    }

    /// One for each label.
    pub(super) fn apart(board: &Compact<Ways>) -> Kinds {
        Kinds::grouped(board, |_| true)
    }

    /// A label whose first piece `is_apart` shares its kind with no other.
    fn grouped(board: &Compact<Ways>, is_apart: impl Fn(u32) -> bool) -> Kinds {
        let mut kinds = Kinds { list: Vec::new(), of_piece: Vec::new(), owner: vec![NOBODY; board.len()] };
        // Keyed by address: labels from one diagram share their list, which may be long.
        let mut by_address = FxHashMap::default();
        let mut by_target = FxHashMap::default();
        for of_label in board.pieces.chunk_by(|a, b| a.label == b.label) {
            let new_number = kinds.list.len();
            let way = board.graph.of_label[of_label[0].label as usize];
            let number = match &of_label[0].goal {
                Target::At(_) => new_number,
                _ if is_apart(kinds.of_piece.len() as u32) => new_number,
                target => *by_address
                    .entry((way, target.cells().map(<[u32]>::as_ptr)))
                    .or_insert_with(|| *by_target.entry((way, target)).or_insert(new_number)),
            };
            if number == new_number {
                let leaves = !board.graph.exits[way as usize].is_empty();
                kinds.list.push(Kind { pieces: Vec::new(), required: Vec::new(), loose: None, leaves });
            }
            let kind = &mut kinds.list[number];
            for piece in of_label {
                kind.pieces.push(kinds.of_piece.len() as u32);
                kinds.of_piece.push(number as u32);
                match piece.goal {
                    Target::At(cell) => {
                        kind.required.push(cell);
                        kinds.owner[cell as usize] = number as u32;
                    }
                    _ => kind.loose = Some(piece.goal.clone()),
                }
            }
        }
        kinds
    }

    #[inline]
    pub(super) fn of(&self, piece: u32) -> &Kind {
        &self.list[self.of_piece[piece as usize] as usize]
    }

    /// Whether a piece of the kind may end on `cell`, though none need.
    #[inline]
    pub(super) fn is_optional(&self, kind: &Kind, cell: u32) -> bool {
        let is_open = kind.leaves || self.owner[cell as usize] == NOBODY;
        is_open && kind.loose.as_ref().is_some_and(|target| target.admits(&cell))
    }

    /// Whether the piece, which is a kind of its own, may end on `cell`. Those that leave may share a fixed goal.
    #[inline]
    pub(super) fn is_end_of(&self, piece: u32, cell: u32) -> bool {
        let kind = self.of(piece);
        kind.only_goal().map_or_else(|| self.is_optional(kind, cell), |goal| goal == cell)
    }

    /// All cells on which a piece of the kind may end.
    pub(super) fn ends(&self, kind: &Kind) -> impl Iterator<Item = u32> {
        kind.required.iter().copied().chain(self.optional(kind))
    }

    pub(super) fn optional(&self, kind: &Kind) -> Vec<u32> {
        let unclaimed = |cell: &u32| kind.leaves || self.owner[*cell as usize] == NOBODY;
        match kind.loose.as_ref().map(Target::cells) {
            None => Vec::new(),
            Some(Some(cells)) => cells.iter().copied().filter(unclaimed).collect(),
            Some(None) => (0..self.owner.len() as u32).filter(unclaimed).collect(),
        }
    }

    /// The optimum by `way` of a kind that stays on the board and is alone there, unless it has no plan even then.
    pub(super) fn flow(
        &self,
        kind: &Kind,
        board: &Compact<Ways>,
        way: &Way,
        budget: &Budget,
    ) -> Result<Result<Flow, Stranded>, Stop> {
        let starts: Vec<u32> = kind.pieces.iter().map(|&piece| board.pieces[piece as usize].start).collect();
        let required = &kind.required;
        let optional = &self.optional(kind);
        match way {
            Way::TwoWay(graph) => cheapest_flow(graph, |_, _| Some(1), &starts, required, optional, budget),
            Way::Directed(lanes) => cheapest_flow(
                &lanes.underlying(),
                |from, to| lanes.length(from, to),
                &starts,
                required,
                optional,
                budget,
            ),
        }
    }
}

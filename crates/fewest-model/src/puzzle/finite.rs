//! A puzzle on a board whose cells are numbered.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::words::brief;
use rustc_hash::FxHashMap;

use super::{
    Cell, Choice, Count, Grid, LEFT, Label, LaneTable, Network, Piece, Setting, Space, Step, Target, effects, hex,
    label,
};

#[derive(Clone, Debug)]
pub struct Finite {
    pub setting: Arc<Setting>,
    pub board: FiniteBoard,
    /// In order of label: see [`Label::pieces`](super::Label::pieces).
    pub pieces: Vec<Piece<u32>>,
    /// The goals, if there are several. The pieces' own targets then say nothing.
    pub choices: Vec<Choice<u32>>,
}

#[derive(Clone, Debug)]
pub enum FiniteBoard {
    Grid(Grid),
    Network(Box<Network>),
}

impl Finite {
    #[inline]
    pub fn label_of(&self, piece: usize) -> &Label {
        &self.setting.labels[self.pieces[piece].label as usize]
    }

    /// A piece's target in each goal.
    pub fn targets_of(&self, piece: usize) -> impl Iterator<Item = &Target<u32>> {
        let only = self.choices.is_empty().then(|| &self.pieces[piece].goal);
        only.into_iter().chain(self.choices.iter().map(move |choice| &choice.targets[piece]))
    }

    /// The cells that a piece of this label covers on `cell`, where it lies on the board.
    #[inline]
    pub fn body<'a>(&self, label: &'a Label, cell: u32) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let stride = if let FiniteBoard::Grid(grid) = &self.board { grid.stride() as i32 } else { 0 };
        label.offsets().iter().map(move |&(dx, dy)| cell.wrapping_add_signed(dy * stride + dx))
    }

    /// Whether a piece of this label could stand on `cell` of an empty board.
    #[inline]
    pub fn fits(&self, label: &Label, cell: u32) -> bool {
        match (&self.board, &label.shape) {
            (FiniteBoard::Grid(grid), Some(shape)) => {
                label::lies_on(grid, shape, cell)
                    && self.body(label, cell).all(|cell| label.may_enter(cell))
                    && !label::is_cut(grid, shape, cell)
            }
            _ => label.may_enter(cell),
        }
    }

    /// Where one offset takes a piece of this label on an empty grid.
    #[inline]
    pub fn shift(&self, grid: &Grid, label: &Label, cell: u32, dx: i32, dy: i32) -> Option<u32> {
        let to = grid.shift(cell, dx, dy)?;
        let is_clear = || self.body(label, cell).skip(1).all(|cell| grid.shift(cell, dx, dy).is_some());
        let has_room = if label.shape.is_none() { label.may_enter(to) } else { is_clear() && self.fits(label, to) };
        has_room.then_some(to)
    }

    /// The puzzle with this goal alone.
    pub fn with_goal(&self, choice: &Choice<u32>) -> Finite {
        let pieces = self.pieces_with_goal(choice, &Budget::unlimited()).expect("nothing limits the work");
        let mut setting = self.setting.clone();
        if !choice.quotas.is_empty() {
            Arc::make_mut(&mut setting).quotas.clone_from(&choice.quotas);
        }
        Finite { setting, board: self.board.clone(), pieces, choices: Vec::new() }
    }

    /// The goals, be it only one.
    pub fn goal_list(&self) -> Cow<'_, [Choice<u32>]> {
        if !self.choices.is_empty() {
            return Cow::Borrowed(&self.choices);
        }
        let targets = self.pieces.iter().map(|piece| piece.goal.clone()).collect();
        Cow::Owned(vec![Choice { quotas: self.setting.quotas.clone(), ..Choice::of(targets) }])
    }

    /// The pieces with the targets of this goal, less the cells that it leaves empty.
    pub fn pieces_with_goal(&self, choice: &Choice<u32>, budget: &Budget) -> Result<Vec<Piece<u32>>, Stop> {
        let mut narrowed = FxHashMap::<_, Arc<[u32]>>::default();
        let mut pieces = self.pieces.clone();
        for (piece, target) in pieces.iter_mut().zip(&choice.targets) {
            let label = &self.setting.labels[piece.label as usize];
            if choice.empty.is_empty() || target.fixed().is_some() || label.exit.is_some() {
                piece.goal = target.clone();
                continue;
            }
            let cells = match narrowed.entry((target.cells().map(<[_]>::as_ptr), label.offsets())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.stands_clear_of(&choice.empty, label, target, budget)?.into()),
            };
            piece.goal = Target::Within(cells.clone());
        }
        Ok(pieces)
    }

    /// Where a piece of this label meets the target and covers none of the `empty` cells, which are sorted.
    fn stands_clear_of(
        &self,
        empty: &[u32],
        label: &Label,
        target: &Target<u32>,
        budget: &Budget,
    ) -> Result<Vec<u32>, Stop> {
        let mut stands = Vec::new();
        let mut ticker = budget.ticker();
        for cell in target.cells().map_or_else(|| self.board.cells().collect(), <[_]>::to_vec) {
            ticker.spend(label.offsets().len())?;
            if self.board.holds(label, cell) && self.body(label, cell).all(|cell| empty.binary_search(&cell).is_err()) {
                stands.push(cell);
            }
        }
        Ok(stands)
    }

    /// For two pieces that have a choice of a few cells: each way to choose, as a goal of its own.
    pub fn pairs_of_goals(&self) -> impl Iterator<Item = Choice<u32>> {
        const MOST_PAIRS: usize = 4096;
        let cells = |piece: usize| self.pieces.get(piece).and_then(|piece| piece.goal.cells()).unwrap_or_default();
        let is_pair = self.pieces.len() == 2
            && self.choices.is_empty()
            && self.setting.classes().count() == 2
            && !self.setting.has_exits()
            && !self.setting.has_captures();
        let firsts = if is_pair && (2..=MOST_PAIRS).contains(&cells(0).len().saturating_mul(cells(1).len())) {
            cells(0)
        } else {
            &[]
        };
        let pairs = firsts
            .iter()
            .flat_map(move |&one| cells(1).iter().filter(move |&&other| other != one).map(move |&other| [one, other]));
        pairs.map(|cells| Choice::of(cells.map(Target::At).into()))
    }

    /// Whether a fifth of the cells or fewer are empty, so that pieces can hardly be routed one by one.
    ///
    /// Pieces that are all alike never are: they need only a flow.
    pub fn is_crowded(&self) -> bool {
        let cells = self.board.cell_count();
        5 * cells.saturating_sub(self.pieces.len()) <= cells && self.setting.labels.len() > 1
    }

    /// Whether any turn is forbidden to a piece that has come from `from` to `at`.
    #[inline]
    pub fn limits_turns(&self, from: u32, at: u32) -> bool {
        self.board.table().is_some_and(|table| !table.turns_after(from, at).is_empty())
    }

    /// The puzzle in which only cells are held. That only adds moves.
    pub fn without_spacing(&self) -> Finite {
        Finite { setting: Setting { spacing: None, ..(*self.setting).clone() }.into(), ..self.clone() }
    }

    /// What a legal plan costs, where the board has no parallel lanes and no move is [free](Setting::has_free_moves).
    pub fn cost_of(&self, steps: &[Step]) -> u128 {
        match self.setting.count {
            Count::Moves | Count::Pushes => steps.len() as u128,
            // A move continues a run exactly when it starts where the last one ended.
            Count::Runs => steps.chunk_by(|last, next| last.to == next.from).count() as u128,
            Count::Length => steps.iter().map(|step| u128::from(self.board.cost(step.from, step.to))).sum(),
        }
    }
}

impl FiniteBoard {
    #[inline]
    pub fn grid(&self) -> Option<&Grid> {
        if let FiniteBoard::Grid(grid) = self { Some(grid) } else { None }
    }

    #[inline]
    pub fn network(&self) -> Option<&Network> {
        if let FiniteBoard::Network(network) = self { Some(network) } else { None }
    }

    /// Every lane, on a graph of which more is said than its lanes' lengths.
    #[inline]
    pub fn table(&self) -> Option<&LaneTable> {
        self.network()?.table.as_deref()
    }

    /// Every cell's number is below this.
    pub fn slots(&self) -> usize {
        match self {
            FiniteBoard::Grid(grid) => grid.slots(),
            FiniteBoard::Network(network) => network.graph.len(),
        }
    }

    pub fn cell_count(&self) -> usize {
        match self {
            FiniteBoard::Grid(grid) => grid.cell_count(),
            FiniteBoard::Network(network) => network.graph.len(),
        }
    }

    #[inline]
    pub fn contains(&self, cell: u32) -> bool {
        match self {
            FiniteBoard::Grid(grid) => (cell as usize) < grid.slots() && grid.contains(cell),
            FiniteBoard::Network(network) => (cell as usize) < network.graph.len(),
        }
    }

    /// Whether all of a piece that stands on this cell lies on cells.
    pub fn holds(&self, label: &Label, cell: u32) -> bool {
        match (self, &label.shape) {
            (FiniteBoard::Grid(grid), Some(shape)) => label::lies_on(grid, shape, cell),
            _ => true,
        }
    }

    /// Whether lengths are in thousandths.
    pub fn has_lengths(&self) -> bool {
        matches!(self, FiniteBoard::Network(network) if network.has_lengths)
    }

    /// What `count = "length"` counts for the cheapest lane between two cells. It is 1 where lanes have no lengths.
    #[inline]
    pub fn cost(&self, from: u32, to: u32) -> u64 {
        self.network().map_or(1, |network| network.cost(from, to))
    }

    /// All cells in rising order, which on a grid is reading order.
    pub fn cells(&self) -> impl Iterator<Item = u32> {
        (0..self.slots() as u32).filter(|&cell| self.contains(cell))
    }

    /// The cell as answers write it.
    pub fn name(&self, cell: u32) -> Cell {
        match self {
            FiniteBoard::Grid(_) if cell >= LEFT => effects::word(cell).into(),
            FiniteBoard::Grid(grid) => grid.coordinates(cell).into(),
            FiniteBoard::Network(network) => Cell::Name(network.names[cell as usize].clone()),
        }
    }

    /// The cell's number, or why it is no cell of this board, as a sentence about it.
    pub fn find(&self, cell: &Cell) -> Result<u32, String> {
        match self {
            FiniteBoard::Grid(grid) if grid.is_hex() => hex::find(grid, cell),
            FiniteBoard::Grid(grid) => {
                let point = Space::Rectangle { width: grid.width().into(), height: grid.height().into() }.find(cell)?;
                let found = point.x.to_i64().zip(point.y.to_i64()).and_then(|(x, y)| grid.cell_at(x, y));
                found.ok_or_else(|| format!("{} is a wall", brief(&cell.to_string())))
            }
            FiniteBoard::Network(network) => network.find(cell).ok_or_else(|| network.lacks(cell)),
        }
    }
}

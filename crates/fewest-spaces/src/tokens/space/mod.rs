//! The state space: a puzzle with its cells numbered from 0, and interchangeable pieces in classes.

mod class;
pub mod goals;
mod keys;
mod moves;
mod position;
mod subsets;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::{Meter, Work};
use fewest_model::puzzle::Finite;

use class::classes;
pub use class::{Class, Merging};
use keys::Layout;
pub use moves::{Moves, NOWHERE, Phase, Transition, Way, flood};
pub use position::Position;
pub use subsets::{Subsets, binomial, next_subset};

pub struct StateSpace {
    /// The board's cell for each of ours.
    pub board_cells: Vec<u32>,
    /// Ordered by goal, so that puzzles which differ only in their start have equal classes.
    pub classes: Vec<Class>,
    /// By piece. Pieces are numbered in order of class.
    pub class_of: Vec<u32>,
    /// By piece, rising within each class.
    pub start: Vec<u32>,
    /// By cell: the class that must fill it, or [`NOWHERE`].
    pub owner: Vec<u32>,
    pub moves: Moves,
    pub packing: Layout,
    /// Whether one move of the search is a whole run.
    pub runs: bool,
    /// The side that has each turn. Empty if any piece may move at any time.
    pub turns: Vec<u32>,
    /// Whether a side can have two runs in a row, which two different pieces must then make.
    pub bars: bool,
    pub no_attack: bool,
    /// What it took to build.
    pub work: Work,
    _memory: Reservation,
}

impl StateSpace {
    /// Panics unless the puzzle has only features that it [takes](super::TAKES). It knows no cost, so any count will do.
    pub fn new(puzzle: &Finite, merging: Merging, budget: &Budget) -> Result<StateSpace, Stop> {
        assert!(puzzle.features().are_within(super::TAKES_WITH_LENGTHS));
        let setting = &puzzle.setting;
        let len = puzzle.board.cell_count();
        let mut memory = budget.reserve(24 * len + 200 * puzzle.pieces.len())?;
        let _scratch = budget.reserve(4 * puzzle.board.slots())?;
        let mut meter = Meter::new(budget);
        let mut board_cells = Vec::with_capacity(len);
        let mut number_of = vec![NOWHERE; puzzle.board.slots()];
        for cell in puzzle.board.cells() {
            meter.spend(8)?;
            number_of[cell as usize] = board_cells.len() as u32;
            board_cells.push(cell);
        }
        let mobilities = setting.mobilities();
        let moves = Moves::new(puzzle, &mobilities.firsts, &board_cells, &number_of, &mut memory, &mut meter)?;
        let (classes, start) = classes(puzzle, merging, &mobilities.of_label, &number_of, &mut meter)?;
        let mut owner = vec![NOWHERE; len];
        let mut class_of = Vec::with_capacity(start.len());
        for (number, class) in (0..).zip(&classes) {
            class.fixed.iter().for_each(|&cell| owner[cell as usize] = number);
            class_of.resize(class.pieces.end, number);
        }

        let mut turns = setting.alternate.clone();
        if turns.iter().all(|&side| side == turns[0]) {
            turns.truncate(1);
        }
        // With one hole a run can only go back and forth, which helps nobody who has no turn to pass.
        let runs = setting.count.joins_runs() && (len > start.len() + 1 || turns.len() > 1);
        let bars = runs && turns.len() > 1 && (0..turns.len()).any(|at| turns[at] == turns[(at + 1) % turns.len()]);
        let packing = Layout::new(len, &classes, turns.len(), bars);
        let no_attack = setting.no_attack;
        let work = meter.total;
        Ok(StateSpace {
            board_cells,
            classes,
            class_of,
            start,
            owner,
            moves,
            packing,
            runs,
            turns,
            bars,
            no_attack,
            work,
            _memory: memory,
        })
    }

    /// The number of cells.
    #[inline]
    pub fn len(&self) -> usize {
        self.board_cells.len()
    }

    #[inline]
    pub fn piece_count(&self) -> usize {
        self.start.len()
    }

    pub fn hole_count(&self) -> usize {
        self.len() - self.piece_count()
    }

    #[inline]
    pub fn class(&self, piece: usize) -> &Class {
        &self.classes[self.class_of[piece] as usize]
    }

    /// Whether any piece may move whenever its rule lets it.
    #[inline]
    pub fn is_unconditional(&self) -> bool {
        self.turns.is_empty() && !self.no_attack
    }

    /// Whether all pieces move along the edges of one undirected graph, whatever the conditions.
    pub fn has_one_graph(&self) -> bool {
        self.moves.rule_count() == 1 && self.moves.has_only_leaps() && self.moves.is_reversible()
    }

    /// Whether the goal may have a piece of this class on this cell.
    #[inline]
    pub fn admits(&self, class: u32, cell: u32) -> bool {
        let owner = self.owner[cell as usize];
        if owner != NOWHERE {
            return owner == class;
        }
        let class = &self.classes[class as usize];
        class.loose() > 0 && class.within.as_ref().is_none_or(|cells| cells.binary_search(&cell).is_ok())
    }

    /// 0 on one of the class's fixed cells, 1 on another that admits it, and 2 elsewhere.
    #[inline]
    fn penalty(&self, class: u32, cell: u32) -> usize {
        usize::from(self.owner[cell as usize] != class) + usize::from(!self.admits(class, cell))
    }

    /// The sum of the pieces' penalties, above the least that it can be. Zero exactly at the goal.
    pub fn disorder(&self, cells: &[u32]) -> usize {
        let of_class = |(number, class): (u32, &Class)| {
            cells[class.pieces.clone()].iter().map(|&cell| self.penalty(number, cell)).sum::<usize>() - class.loose()
        };
        (0..).zip(&self.classes).map(of_class).sum()
    }

    /// Whether a move leads to a goal from a position with this [disorder](Self::disorder).
    #[inline(always)]
    pub fn reaches_goal(&self, disorder: usize, Transition { piece, from, to, .. }: Transition) -> bool {
        disorder <= 2 && disorder + self.penalty(self.class_of[piece], to) == self.penalty(self.class_of[piece], from)
    }

    /// The cells that admit the loose pieces of a class.
    pub fn loose_cells(&self, class: &Class) -> Vec<u32> {
        match &class.within {
            _ if class.loose() == 0 => Vec::new(),
            Some(cells) => cells.to_vec(),
            None => (0..self.len() as u32).filter(|&cell| self.owner[cell as usize] == NOWHERE).collect(),
        }
    }
}

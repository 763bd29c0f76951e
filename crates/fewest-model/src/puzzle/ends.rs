//! A puzzle's start and goals, given back in the terms in which a [`Setup`](super::Setup) takes them.

use std::sync::Arc;

use super::{Cell, Finite, Goal, Label, Layout, Open, Piece, Puzzle, Setting, Target};

/// Each label with its cells, as in a puzzle's `start`.
pub type Placement = Vec<(Arc<str>, Vec<Cell>)>;

impl Puzzle {
    /// Each label with the cells that its pieces start on. A block has all its cells.
    pub fn start(&self) -> Vec<(Arc<str>, Vec<Cell>)> {
        match &self.0 {
            Layout::Finite(finite) => start(&finite.setting, &finite.pieces, |label, cell| finite.named(label, *cell)),
            Layout::Open(open) => start(&open.setting, &open.pieces, |_, point| vec![open.space.name(point)]),
        }
    }

    /// The goals, of which any one will do, each with the parts that [`Setup::goal`](crate::puzzle::Setup::goal) takes.
    ///
    /// A pattern that may stand anywhere is one goal for each of its places.
    ///
    /// ```
    /// use fewest::{Goal, Puzzle};
    /// let puzzle: Puzzle = "start = 'Ab.' \n goal = '??A'".parse()?;
    /// assert_eq!(puzzle.start()[0], ("A".into(), vec![(0, 0).into()]));
    /// assert_eq!(puzzle.goals(), [[("A".into(), Goal::At((2, 0).into())), ("b".into(), Goal::AllFree)]]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn goals(&self) -> Vec<Vec<(Arc<str>, Goal)>> {
        match self.choices() {
            _ if !self.has_goal() => Vec::new(),
            0 => vec![self.only_goal()],
            several => (0..several).map(|goal| self.with_goal(goal).only_goal()).collect(),
        }
    }

    pub fn only_goal(&self) -> Vec<(Arc<str>, Goal)> {
        match &self.0 {
            Layout::Finite(finite) => {
                let exit = |label: &Label| {
                    Some(label.exit.as_ref()?.cells.iter().map(|&cell| finite.board.name(cell)).collect())
                };
                goal(&finite.setting, &finite.pieces, exit, |label, cell| finite.named(label, *cell))
            }
            Layout::Open(Open { setting, space, pieces, .. }) => {
                goal(setting, pieces, |_| None, |_, point| vec![space.name(point)])
            }
        }
    }
}

impl Finite {
    /// The names of the cells that a piece of this label covers on `cell`.
    pub fn named(&self, label: &Label, cell: u32) -> Vec<Cell> {
        self.body(label, cell).map(|cell| self.board.name(cell)).collect()
    }
}

fn start<C>(setting: &Setting, pieces: &[Piece<C>], body: impl Fn(&Label, &C) -> Vec<Cell>) -> Placement {
    let cells =
        |label: &Label| pieces[label.pieces.clone()].iter().flat_map(|piece| body(label, &piece.start)).collect();
    setting.labels.iter().map(|label| (label.name.clone(), cells(label))).collect()
}

fn goal<C: Ord>(
    setting: &Setting,
    pieces: &[Piece<C>],
    exit: impl Fn(&Label) -> Option<Vec<Cell>>,
    body: impl Fn(&Label, &C) -> Vec<Cell>,
) -> Vec<(Arc<str>, Goal)> {
    let mut parts = Vec::new();
    for label in &setting.labels {
        let own = &pieces[label.pieces.clone()];
        let fixed = own.iter().filter_map(|piece| piece.goal.fixed()).flat_map(|cell| body(label, cell));
        let rest = exit(label).map(Goal::Exit).or_else(|| match &own[own.len() - 1].goal {
            Target::At(_) => None,
            Target::Anywhere => Some(Goal::AllFree),
            Target::Within(stands) => {
                let mut cells: Vec<Cell> = stands.iter().flat_map(|cell| body(label, cell)).collect();
                cells.sort_unstable();
                cells.dedup();
                Some(Goal::AnyOf(cells))
            }
        });
        parts.extend(fixed.map(Goal::At).chain(rest).map(|part| (label.name.clone(), part)));
    }
    parts
}

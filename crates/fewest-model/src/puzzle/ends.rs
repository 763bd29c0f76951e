//! A puzzle's start and goals, given back in the terms in which a [`Setup`](super::Setup) takes them.

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};

use super::{Cell, Finite, Goal, Label, Layout, Open, Piece, Puzzle, Quota, Setting, Target};

/// Each label with its cells, as in a puzzle's `start`.
pub type Placement = Vec<(Arc<str>, Vec<Cell>)>;

/// One goal, label by label.
pub(crate) type Parts = Vec<(Arc<str>, Goal)>;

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
    /// A pattern that may stand anywhere is one goal for each of its places. Those that leave some other piece no
    /// cell to end on are left out, unless all do.
    ///
    /// ```
    /// use fewest::{Goal, Puzzle};
    /// let puzzle: Puzzle = "start = 'Ab.' \n goal = '??A'".parse()?;
    /// assert_eq!(puzzle.start()[0], ("A".into(), vec![(0, 0).into()]));
    /// assert_eq!(puzzle.goals(), [[("A".into(), Goal::At((2, 0).into())), ("b".into(), Goal::AllFree)]]);
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn goals(&self) -> Vec<Vec<(Arc<str>, Goal)>> {
        self.goals_within(&Budget::unlimited()).expect("nothing limits the work")
    }

    pub(crate) fn goals_within(&self, budget: &Budget) -> Result<Vec<Parts>, Stop> {
        let mut with_room = Vec::new();
        let mut without_room = Vec::new();
        for number in (0..self.choices().max(1)).filter(|_| self.has_goal()) {
            let (parts, has_room) = self.stated_goal(number, budget)?;
            budget.ticker().spend(parts.len())?;
            if has_room { with_room.push(parts) } else { without_room.push(parts) }
        }
        Ok(if with_room.is_empty() { without_room } else { with_room })
    }

    /// One goal of the list, or the only one, and whether each label has as many places in it as pieces.
    pub(crate) fn stated_goal(&self, number: usize, budget: &Budget) -> Result<(Parts, bool), Stop> {
        Ok(match &self.0 {
            Layout::Finite(finite) => {
                let pieces = match finite.choices.get(number) {
                    Some(choice) => &finite.pieces_with_goal(choice, budget)?,
                    None => &finite.pieces,
                };
                let exit = |label: &Label| {
                    Some(label.exit.as_ref()?.cells.iter().map(|&cell| finite.board.name(cell)).collect())
                };
                let body = |label: &Label, cell: &u32| finite.named(label, *cell);
                let parts = goal(&finite.setting, pieces, exit, body);
                if finite.setting.has_captures() {
                    let quotas = finite.choices.get(number).map_or(&finite.setting.quotas, |choice| &choice.quotas);
                    (survivors(finite, &parts, quotas), true)
                } else {
                    (parts, has_room(&finite.setting, pieces))
                }
            }
            Layout::Open(open) => {
                let narrowed = open.choices.get(number).map(|choice| open.with_goal(choice));
                let Open { setting, space, pieces, .. } = narrowed.as_ref().unwrap_or(open);
                (goal(setting, pieces, |_| None, |_, point| vec![space.name(point)]), has_room(setting, pieces))
            }
        })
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

fn has_room<C: Ord>(setting: &Setting, pieces: &[Piece<C>]) -> bool {
    setting.labels.iter().filter(|label| label.exit.is_none()).all(|label| {
        let loose = pieces[label.pieces.clone()].iter().filter(|piece| piece.goal.fixed().is_none());
        let needed = loose.clone().count();
        loose.take(1).all(|piece| piece.goal.cells().is_none_or(|cells| cells.len() >= needed))
    })
}

fn goal<C: Ord>(
    setting: &Setting,
    pieces: &[Piece<C>],
    exit: impl Fn(&Label) -> Option<Vec<Cell>>,
    body: impl Fn(&Label, &C) -> Vec<Cell>,
) -> Vec<(Arc<str>, Goal)> {
    let mut parts = Vec::new();
    for label in &setting.labels {
        let pieces = &pieces[label.pieces.clone()];
        let fixed = pieces.iter().filter_map(|piece| piece.goal.fixed()).flat_map(|cell| body(label, cell));
        let mut fixed: Vec<Cell> = fixed.collect();
        let mut rest = exit(label).map(Goal::Exit).or_else(|| match &pieces[pieces.len() - 1].goal {
            Target::At(_) => None,
            Target::Anywhere => Some(Goal::AllFree),
            Target::Within(stands) => {
                let mut cells: Vec<Cell> = stands.iter().flat_map(|cell| body(label, cell)).collect();
                cells.sort_unstable();
                cells.dedup();
                Some(Goal::AnyOf(cells))
            }
        });
        // In a file, a bare `?` frees a piece.
        let question_mark = fixed.iter().position(|cell| matches!(cell, Cell::Name(name) if name.trim() == "?"));
        if let Some(index) = question_mark.filter(|_| rest.is_none()) {
            rest = Some(Goal::AnyOf(vec![fixed.remove(index)]));
        }
        parts.extend(fixed.into_iter().map(Goal::At).chain(rest).map(|part| (label.name.clone(), part)));
    }
    parts
}

/// The parts of a goal in the terms of a puzzle with captures, where they also say how many pieces are left.
fn survivors(puzzle: &Finite, parts: &Parts, quotas: &[Quota]) -> Parts {
    let mut stated = Parts::new();
    for (label, of_label) in (0..).zip(parts.chunk_by(|a, b| a.0 == b.0)) {
        let name = &of_label[0].0;
        let fixed = of_label.iter().take_while(|(_, part)| matches!(part, Goal::At(_))).count();
        let quota = quotas.iter().find(|quota| quota.labels.binary_search(&label).is_ok());
        let left = quota.map(|quota| Goal::Left(quota.left - fixed));
        let rest = match (of_label.get(fixed).map(|(_, rest)| rest), left) {
            _ if quota.is_some_and(|quota| quota.labels.len() > 1) => continue,
            (None, _) => vec![],
            (Some(Goal::AllFree), Some(left)) => vec![left],
            (Some(zone), Some(left)) => vec![zone.clone(), left],
            (Some(Goal::AnyOf(cells)), None) if cells.is_empty() && fixed > 0 => vec![],
            // Beside a cell, each `?` of a file is one survivor.
            (Some(Goal::AllFree), None) if fixed > 0 => {
                vec![Goal::AnyOf(puzzle.board.cells().map(|cell| puzzle.board.name(cell)).collect())]
            }
            (Some(rest), None) => vec![rest.clone()],
        };
        stated.extend_from_slice(&of_label[..fixed]);
        stated.extend(rest.into_iter().map(|part| (name.clone(), part)));
    }
    let of_others = quotas.iter().filter(|quota| quota.labels.len() > 1);
    stated.extend(of_others.map(|quota| ("*".into(), Goal::Left(quota.left))));
    stated
}

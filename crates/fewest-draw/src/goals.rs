//! The goals that a picture shows, where a puzzle has several.

use std::hash::Hash;

use fewest_model::puzzle::{Choice, Piece, Quota, Setting, Target, misplaced, renumber};
use rustc_hash::{FxHashMap, FxHashSet};

/// More boards than these would be too small to read.
const MOST_SHOWN: usize = 9;
/// Up to this many goals are each shown, even if they are one pattern in several places.
const MOST_UNMERGED: usize = 4;

/// One goal, which stands for `places` goals that are shifts of each other.
#[derive(Clone, Debug)]
pub(super) struct Shown<C> {
    pub(super) pieces: Vec<Piece<C>>,
    pub(super) empty: Vec<C>,
    pub(super) quotas: Vec<Quota>,
    pub(super) places: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Goals<C> {
    /// Never empty. The one that the plan reaches comes first.
    pub(super) shown: Vec<Shown<C>>,
    /// How many there are to show.
    pub(super) total: usize,
    /// How many there are, shifts included.
    pub(super) all: usize,
}

impl<C: Clone + Ord> Goals<C> {
    /// For a board without pieces.
    pub(super) fn none() -> Goals<C> {
        Goals::single(Vec::new(), Vec::new())
    }

    fn single(pieces: Vec<Piece<C>>, quotas: Vec<Quota>) -> Goals<C> {
        Goals { shown: vec![Shown { pieces, empty: Vec::new(), quotas, places: 1 }], total: 1, all: 1 }
    }

    /// `ends` are the pieces' cells after the plan, and `covers` says whether any piece then covers a cell.
    /// Goals with one `pattern` are shifts of each other.
    pub(super) fn new<K: Eq + Hash>(
        setting: &Setting,
        pieces: &[Piece<C>],
        choices: &[Choice<C>],
        ends: &[C],
        covers: impl Fn(&C) -> bool,
        pattern: impl Fn(&Choice<C>) -> Option<K>,
    ) -> Goals<C> {
        let is_met = |choice: &Choice<C>| {
            misplaced(setting, |piece| &choice.targets[piece], |piece| &ends[piece]) == 0
                && !choice.empty.iter().any(&covers)
        };
        Goals::with_test(setting, pieces, choices, is_met, pattern)
    }

    /// The same, where `is_met` says whether the plan reaches a goal.
    pub(super) fn with_test<K: Eq + Hash>(
        setting: &Setting,
        pieces: &[Piece<C>],
        choices: &[Choice<C>],
        is_met: impl FnMut(&Choice<C>) -> bool,
        pattern: impl Fn(&Choice<C>) -> Option<K>,
    ) -> Goals<C> {
        if choices.is_empty() {
            return Goals::single(pieces.to_vec(), setting.quotas.clone());
        }
        let reached = choices.iter().position(is_met).unwrap_or(0);
        let others = (0..choices.len()).filter(|&index| index != reached);
        let merges_shifts = choices.len() > MOST_UNMERGED;
        // Each group has the indices of goals that are shifts of each other.
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut group_of_pattern = FxHashMap::default();
        for index in std::iter::once(reached).chain(others) {
            let key = if merges_shifts { pattern(&choices[index]) } else { None };
            let group = match key {
                Some(key) => *group_of_pattern.entry(key).or_insert(groups.len()),
                None => groups.len(),
            };
            if group == groups.len() {
                groups.push(Vec::new());
            }
            groups[group].push(index);
        }
        let shown = |group: &Vec<usize>| {
            let Choice { targets, empty, quotas } = &choices[group[0]];
            let with_goal = |(piece, goal): (&Piece<C>, &Target<C>)| Piece { goal: goal.clone(), ..piece.clone() };
            let pieces = pieces.iter().zip(targets).map(with_goal).collect();
            Shown { pieces, empty: empty.clone(), quotas: quotas.clone(), places: group.len() }
        };
        Goals { shown: groups.iter().take(MOST_SHOWN).map(shown).collect(), total: groups.len(), all: choices.len() }
    }

    /// Every cell that a shown goal names, with the pieces' starts. Some may come more than once.
    pub(super) fn cells(&self) -> Vec<&C> {
        let mut cells = Vec::new();
        // Many pieces may share one long list.
        let mut known_lists = FxHashSet::default();
        for goal in &self.shown {
            cells.extend(&goal.empty);
            for piece in &goal.pieces {
                cells.push(&piece.start);
                if let Some(ends) = piece.goal.cells()
                    && known_lists.insert(ends.as_ptr())
                {
                    cells.extend(ends);
                }
            }
        }
        cells
    }

    pub(super) fn renumbered<D: Ord>(&self, mut convert: impl FnMut(&C) -> Option<D>) -> Option<Goals<D>> {
        let shown = |goal: &Shown<C>| {
            let empty = goal.empty.iter().map(&mut convert).collect::<Option<_>>()?;
            let pieces = renumber(&goal.pieces, &mut convert)?;
            Some(Shown { pieces, empty, quotas: goal.quotas.clone(), places: goal.places })
        };
        Some(Goals { shown: self.shown.iter().map(shown).collect::<Option<_>>()?, total: self.total, all: self.all })
    }

    /// What stands above the boards, if `drawn` of them are.
    pub(super) fn heading(&self, drawn: usize) -> String {
        let places: usize = self.shown.iter().map(|goal| goal.places).sum();
        let shifted = if places > self.shown.len() { ", or a shift of it" } else { "" };
        match self.total {
            1 if places > 1 => format!("Goal, in any of {places} places"),
            1 => "Goal".to_owned(),
            total if drawn < total => format!("Any of {total} goals{shifted} ({drawn} shown)"),
            total => format!("Any of {total} goals{shifted}"),
        }
    }
}

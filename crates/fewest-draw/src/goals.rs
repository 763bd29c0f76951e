//! The goals that a picture shows, where a puzzle has several.

use std::hash::Hash;

use fewest_model::puzzle::{Choice, Piece, Setting, misplaced, renumber};
use rustc_hash::FxHashMap;

/// More boards than these would be too small to read.
const MOST_SHOWN: usize = 9;
/// Up to this many goals are each shown, even if they are one pattern in several places.
const MOST_UNMERGED: usize = 4;

/// One goal, which stands for `places` goals that are shifts of each other.
#[derive(Clone, Debug)]
pub(super) struct Shown<C> {
    pub(super) pieces: Vec<Piece<C>>,
    pub(super) empty: Vec<C>,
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
        Goals { shown: vec![Shown { pieces: Vec::new(), empty: Vec::new(), places: 1 }], total: 1, all: 1 }
    }

    /// `ends` are the pieces' cells after the plan, and `covers` says whether any piece then covers a cell.
    /// Goals with one `pattern` are shifts of each other.
    pub(super) fn new<K: Eq + Hash>(
        setting: &Setting,
        pieces: &[Piece<C>],
        choices: &[Choice<C>],
        (ends, covers): (&[C], impl Fn(&C) -> bool),
        pattern: impl Fn(&Choice<C>) -> Option<K>,
    ) -> Goals<C> {
        if choices.is_empty() {
            return Goals {
                shown: vec![Shown { pieces: pieces.to_vec(), empty: Vec::new(), places: 1 }],
                total: 1,
                all: 1,
            };
        }
        let is_met = |choice: &Choice<C>| {
            misplaced(setting, |piece| &choice.targets[piece], |piece| &ends[piece]) == 0
                && !choice.empty.iter().any(&covers)
        };
        let reached = choices.iter().position(is_met).unwrap_or(0);
        let (mut groups, mut numbers) = (Vec::<(usize, usize)>::new(), FxHashMap::default());
        for index in std::iter::once(reached).chain((0..choices.len()).filter(|&index| index != reached)) {
            let key = (choices.len() > MOST_UNMERGED).then(|| pattern(&choices[index])).flatten();
            let number = key.map_or(groups.len(), |key| *numbers.entry(key).or_insert(groups.len()));
            groups.extend((number == groups.len()).then_some((index, 0)));
            groups[number].1 += 1;
        }
        let shown = |&(index, places): &(usize, usize)| {
            let Choice { targets, empty, .. } = &choices[index];
            let pieces = pieces.iter().zip(targets).map(|(own, goal)| Piece { goal: goal.clone(), ..own.clone() });
            Shown { pieces: pieces.collect(), empty: empty.clone(), places }
        };
        Goals { shown: groups.iter().take(MOST_SHOWN).map(shown).collect(), total: groups.len(), all: choices.len() }
    }

    pub(super) fn renumbered<D: Ord>(&self, mut convert: impl FnMut(&C) -> Option<D>) -> Option<Goals<D>> {
        let shown = |own: &Shown<C>| {
            let empty = own.empty.iter().map(&mut convert).collect::<Option<_>>()?;
            Some(Shown { pieces: renumber(&own.pieces, &mut convert)?, empty, places: own.places })
        };
        Some(Goals { shown: self.shown.iter().map(shown).collect::<Option<_>>()?, total: self.total, all: self.all })
    }

    /// What stands above the boards, if `drawn` of them are.
    pub(super) fn heading(&self, drawn: usize) -> String {
        let places: usize = self.shown.iter().map(|own| own.places).sum();
        let shifted = if places > self.shown.len() { ", or a shift of it" } else { "" };
        match self.total {
            1 if places > 1 => format!("Goal, in any of {places} places"),
            1 => "Goal".to_owned(),
            total if drawn < total => format!("Any of {total} goals{shifted} ({drawn} shown)"),
            total => format!("Any of {total} goals{shifted}"),
        }
    }
}

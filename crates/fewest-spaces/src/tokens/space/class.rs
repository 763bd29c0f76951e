//! Sorts a puzzle's pieces into classes, so that a search counts interchangeable ones once.

use std::ops::Range;
use std::sync::Arc;

use fewest_base::budget::Stop;
use fewest_base::work::Meter;
use fewest_model::puzzle::{Finite, Target};
use rustc_hash::FxHashMap;

/// Pieces that nothing tells apart.
pub struct Class {
    /// One of the labels that it holds.
    pub label: u32,
    /// Its rule in the move tables.
    pub rule: u32,
    pub side: u32,
    pub pieces: Range<usize>,
    /// The cells that it must fill, sorted.
    pub fixed: Vec<u32>,
    /// Where its other pieces must end, sorted, or `None` for anywhere. No class must fill one of these.
    pub within: Option<Arc<[u32]>>,
}

impl Class {
    /// How many of its pieces have no fixed cell.
    pub fn loose(&self) -> usize {
        self.pieces.len() - self.fixed.len()
    }

    pub fn is_free(&self) -> bool {
        self.fixed.is_empty() && self.within.is_none()
    }
}

/// Which pieces count as the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    /// Those of one label, and blocks that the puzzle itself makes one class.
    Label,
    /// Also labels that have no fixed goal and differ only in name.
    Role,
}

/// The classes, and where each piece starts.
pub fn classes(
    puzzle: &Finite,
    merging: Merging,
    rule_of: &[u32],
    number_of: &[u32],
    meter: &mut Meter<'_>,
) -> Result<(Vec<Class>, Vec<u32>), Stop> {
    let setting = &puzzle.setting;
    let sides_matter = setting.sees_sides();
    let mut taken: Vec<u32> = puzzle.pieces.iter().filter_map(|piece| piece.goal.fixed().copied()).collect();
    taken.sort_unstable();
    let number = |cell: &u32| number_of[*cell as usize];
    let mut lists = FxHashMap::<*const u32, Arc<[u32]>>::default();
    let mut classes = Vec::new();
    for pieces in setting.classes() {
        let members = &puzzle.pieces[pieces.clone()];
        let label = members[0].label;
        meter.spend(200 + 10 * members.len())?;
        let within = match members.last().map(|piece| &piece.goal) {
            Some(Target::Within(cells)) => {
                meter.spend(cells.len())?;
                let untaken = || cells.iter().filter(|cell| taken.binary_search(cell).is_err()).map(number).collect();
                Some(lists.entry(cells.as_ptr()).or_insert_with(untaken).clone())
            }
            _ => None,
        };
        let fixed = members.iter().filter_map(|piece| piece.goal.fixed()).map(number).collect();
        let side = if sides_matter { setting.side(label) } else { 0 };
        classes.push(Class { label, rule: rule_of[label as usize], side, pieces, fixed, within });
    }

    fn role(class: &Class) -> impl Ord {
        (class.fixed.is_empty(), class.fixed.first(), class.rule, class.side, &class.within)
    }
    classes.sort_by(|a, b| role(a).cmp(&role(b)));
    let mut merged: Vec<Class> = Vec::new();
    let mut start = Vec::with_capacity(puzzle.pieces.len());
    for class in classes {
        let first = start.len();
        start.extend(puzzle.pieces[class.pieces.clone()].iter().map(|piece| number(&piece.start)));
        match merged.last_mut() {
            Some(last) if merging == Merging::Role && role(last) == role(&class) => last.pieces.end = start.len(),
            _ => merged.push(Class { pieces: first..start.len(), ..class }),
        }
    }
    merged.iter().for_each(|class| start[class.pieces.clone()].sort_unstable());
    Ok((merged, start))
}

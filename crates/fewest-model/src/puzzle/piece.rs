//! Pieces, where they must end, and their moves, on cells of any type.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Setting;

/// One piece. Pieces of one [class](Setting::classes) may meet each other's targets, in any assignment.
///
/// No two pieces start on one cell, and no two targets are `At` one cell. Within a class the `At`
/// targets come first, in rising order, and the others are all the same. A piece that is captured meets any target
/// but an `At` and an exit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece<C> {
    /// An index into [`Setting::labels`].
    pub label: u32,
    pub start: C,
    pub goal: Target<C>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target<C> {
    At(C),
    /// Any of these cells, which are sorted. Labels that came from one diagram share the list.
    Within(Arc<[C]>),
    Anywhere,
}

/// One of several goals, of which any will do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice<C> {
    /// By piece.
    pub targets: Vec<Target<C>>,
    /// The cells that no piece may cover, sorted.
    pub empty: Vec<C>,
    pub quotas: Vec<Quota>,
}

/// Where pieces are captured: how many of some labels a goal wants left on the board. No label is in two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quota {
    /// Sorted and not empty. None has an exit.
    pub labels: Vec<u32>,
    /// It includes the pieces on fixed targets.
    pub left: usize,
}

impl<C> Choice<C> {
    pub fn of(targets: Vec<Target<C>>) -> Choice<C> {
        Choice { targets, empty: Vec::new(), quotas: Vec::new() }
    }
}

impl<C: Ord> Target<C> {
    #[inline]
    pub fn fixed(&self) -> Option<&C> {
        match self {
            Target::At(cell) => Some(cell),
            _ => None,
        }
    }

    /// The cells that meet the target, or `None` if all do.
    #[inline]
    pub fn cells(&self) -> Option<&[C]> {
        match self {
            Target::At(cell) => Some(std::slice::from_ref(cell)),
            Target::Within(cells) => Some(cells),
            Target::Anywhere => None,
        }
    }

    #[inline]
    pub fn admits(&self, cell: &C) -> bool {
        self.cells().is_none_or(|cells| cells.binary_search(cell).is_ok())
    }
}

impl<C: Ord> Piece<C> {
    /// Every cell on which one of a label's pieces may end, or `None` if one may end anywhere.
    pub fn goals_of(pieces: &[Piece<C>]) -> Option<Vec<&C>> {
        let first_loose = pieces.iter().find(|piece| piece.goal.fixed().is_none());
        let loose = first_loose.map_or(Some(&[][..]), |piece| piece.goal.cells())?;
        Some(pieces.iter().filter_map(|piece| piece.goal.fixed()).chain(loose).collect())
    }
}

/// How many pieces must still move when piece `i` stands on `cell_of(i)`. Zero exactly when the targets are met.
pub fn misplaced<'a, C: Ord + 'a>(
    setting: &Setting,
    target_of: impl Fn(usize) -> &'a Target<C>,
    cell_of: impl Fn(usize) -> &'a C,
) -> usize {
    let mut total = 0;
    for class in setting.classes() {
        let fixed: SmallVec<[&C; 8]> = class.clone().map_while(|piece| target_of(piece).fixed()).collect();
        let loose = class.len() - fixed.len();
        let mut home = 0;
        let mut parked = 0;
        for cell in class.clone().map(&cell_of) {
            if fixed.binary_search(&cell).is_ok() {
                home += 1;
            } else if loose > 0 && target_of(class.end - 1).admits(cell) {
                parked += 1;
            }
        }
        total += class.len() - home - loose.min(parked);
    }
    total
}

/// The same pieces on other cells, or `None` if `convert` has no cell for a start or a goal.
pub fn renumber<C, D: Ord>(pieces: &[Piece<C>], mut convert: impl FnMut(&C) -> Option<D>) -> Option<Vec<Piece<D>>> {
    let targets = renumber_targets(pieces, pieces.iter().map(|piece| &piece.goal), &mut convert)?;
    let piece = |(piece, goal): (&Piece<C>, _)| Some(Piece { label: piece.label, start: convert(&piece.start)?, goal });
    pieces.iter().zip(targets).map(piece).collect()
}

/// The same for a target of each piece.
pub(super) fn renumber_targets<'a, C: 'a, D: Ord>(
    pieces: &[Piece<C>],
    targets: impl Iterator<Item = &'a Target<C>>,
    mut convert: impl FnMut(&C) -> Option<D>,
) -> Option<Vec<Target<D>>> {
    let mut lists = rustc_hash::FxHashMap::<*const C, Arc<[D]>>::default();
    let mut renumbered = Vec::with_capacity(pieces.len());
    for target in targets {
        renumbered.push(match target {
            Target::At(cell) => Target::At(convert(cell)?),
            Target::Anywhere => Target::Anywhere,
            Target::Within(cells) => Target::Within(match lists.get(&cells.as_ptr()) {
                Some(list) => list.clone(),
                None => {
                    let mut list = cells.iter().map(&mut convert).collect::<Option<Vec<D>>>()?;
                    list.sort_unstable();
                    lists.entry(cells.as_ptr()).or_insert(list.into()).clone()
                }
            }),
        });
    }
    let mut rest = renumbered.as_mut_slice();
    for of_label in pieces.chunk_by(|a, b| a.label == b.label) {
        sort_targets(rest.split_off_mut(..of_label.len())?);
    }
    Some(renumbered)
}

/// Puts the `At` targets of one class first and in rising order, which [`misplaced`] relies on.
pub(super) fn sort_targets<C: Ord>(targets: &mut [Target<C>]) {
    targets.sort_by(|a, b| (a.fixed().is_none(), a.fixed()).cmp(&(b.fixed().is_none(), b.fixed())));
}

//! Pieces, where they must end, and their moves, on cells of any type.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Setting;

/// One piece. Pieces of one [class](Setting::classes) may meet each other's targets, in any assignment.
///
/// No two pieces start on one cell, and no two targets are `At` one cell. Within a class the `At`
/// targets come first, in rising order, and the others are all the same.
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
    pub fn goals_of(own: &[Piece<C>]) -> Option<Vec<&C>> {
        let loose =
            own.iter().find(|piece| piece.goal.fixed().is_none()).map_or(Some(&[][..]), |piece| piece.goal.cells())?;
        Some(own.iter().filter_map(|piece| piece.goal.fixed()).chain(loose).collect())
    }
}

/// One move of a piece with this label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Step<C = u32> {
    pub label: u32,
    pub from: C,
    pub to: C,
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
        let (loose, mut home, mut parked) = (class.len() - fixed.len(), 0, 0);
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
    let piece = |(own, goal): (&Piece<C>, _)| Some(Piece { label: own.label, start: convert(&own.start)?, goal });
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
    for own in pieces.chunk_by(|a, b| a.label == b.label) {
        sort_targets(rest.split_off_mut(..own.len())?);
    }
    Some(renumbered)
}

/// Puts the `At` targets of one class first and in rising order, which [`misplaced`] relies on.
pub(super) fn sort_targets<C: Ord>(own: &mut [Target<C>]) {
    own.sort_by(|a, b| (a.fixed().is_none(), a.fixed()).cmp(&(b.fixed().is_none(), b.fixed())));
}

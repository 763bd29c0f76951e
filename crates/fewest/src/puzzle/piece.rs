//! Pieces, where they must end, and their moves, on cells of any type.

use std::sync::Arc;

use super::Setting;

/// One piece. Pieces of one label may meet each other's targets, in any assignment.
///
/// No two pieces start on one cell, and no two targets are `At` one cell. Within a label the `At`
/// targets come first, in rising order, and the others are all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece<C> {
    /// An index into [`Setting::labels`].
    pub(crate) label: u32,
    pub(crate) start: C,
    pub(crate) goal: Target<C>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target<C> {
    At(C),
    /// Any of these cells, which are sorted. Labels that came from one diagram share the list.
    Within(Arc<[C]>),
    Anywhere,
}

impl<C: Ord> Target<C> {
    #[inline]
    pub(crate) fn fixed(&self) -> Option<&C> {
        match self {
            Target::At(cell) => Some(cell),
            _ => None,
        }
    }

    /// The cells that meet the target, or `None` if all do.
    #[inline]
    pub(crate) fn cells(&self) -> Option<&[C]> {
        match self {
            Target::At(cell) => Some(std::slice::from_ref(cell)),
            Target::Within(cells) => Some(cells),
            Target::Anywhere => None,
        }
    }

    #[inline]
    pub(crate) fn admits(&self, cell: &C) -> bool {
        self.cells().is_none_or(|cells| cells.binary_search(cell).is_ok())
    }
}

impl<C: Ord> Piece<C> {
    /// Every cell on which one of a label's pieces may end, or `None` if one may end anywhere.
    pub(crate) fn goals_of(own: &[Piece<C>]) -> Option<Vec<&C>> {
        let loose =
            own.iter().find(|piece| piece.goal.fixed().is_none()).map_or(Some(&[][..]), |piece| piece.goal.cells())?;
        Some(own.iter().filter_map(|piece| piece.goal.fixed()).chain(loose).collect())
    }
}

/// One move of a piece with this label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step<C = u32> {
    pub(crate) label: u32,
    pub(crate) from: C,
    pub(crate) to: C,
}

/// How many pieces must still move when piece `i` stands on `cell_of(i)`. Zero exactly at the goal.
pub(crate) fn misplaced<'a, C: Ord + 'a>(
    setting: &Setting,
    pieces: &'a [Piece<C>],
    cell_of: impl Fn(usize) -> &'a C,
) -> usize {
    let mut total = 0;
    for label in &setting.labels {
        let own = &pieces[label.pieces.clone()];
        let (fixed, loose) = own.split_at(own.partition_point(|piece| piece.goal.fixed().is_some()));
        let (mut home, mut parked) = (0, 0);
        for cell in label.pieces.clone().map(&cell_of) {
            if fixed.binary_search_by(|piece| piece.goal.fixed().cmp(&Some(cell))).is_ok() {
                home += 1;
            } else if loose.first().is_some_and(|piece| piece.goal.admits(cell)) {
                parked += 1;
            }
        }
        total += own.len() - home - loose.len().min(parked);
    }
    total
}

/// The same pieces on other cells, or `None` if `convert` has no cell for a start or a goal.
pub(crate) fn renumber<C, D: Ord>(
    pieces: &[Piece<C>],
    mut convert: impl FnMut(&C) -> Option<D>,
) -> Option<Vec<Piece<D>>> {
    let mut lists = rustc_hash::FxHashMap::<*const C, Arc<[D]>>::default();
    let mut renumbered = Vec::with_capacity(pieces.len());
    for piece in pieces {
        let goal = match &piece.goal {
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
        };
        renumbered.push(Piece { label: piece.label, start: convert(&piece.start)?, goal });
    }
    renumbered.chunk_by_mut(|a, b| a.label == b.label).for_each(sort_fixed_goals);
    Some(renumbered)
}

/// Puts the `At` targets of one label's pieces in rising order, which [`misplaced`] relies on.
pub(super) fn sort_fixed_goals<C: Ord>(own: &mut [Piece<C>]) {
    let fixed = own.partition_point(|piece| piece.goal.fixed().is_some());
    if fixed > 1 {
        let mut goals: Vec<_> =
            own[..fixed].iter_mut().map(|piece| std::mem::replace(&mut piece.goal, Target::Anywhere)).collect();
        goals.sort_unstable_by(|a, b| a.fixed().cmp(&b.fixed()));
        own.iter_mut().zip(goals).for_each(|(piece, goal)| piece.goal = goal);
    }
}

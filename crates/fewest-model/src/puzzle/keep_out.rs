//! Validates `keep_out`: whom each list is for, and that no piece starts on one of its own.

use std::hash::Hash;
use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::{Error, Origin, Stated};
use fewest_base::words::{brief, quoted, suggestion};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FiniteBoard, Place, Setting, Setup};

/// The most cells and lanes that are closed to labels, where labels with the same lists count once.
const MOST_CLOSED: usize = 1 << 24;

/// The cells and the lanes of one stated list.
#[derive(Default)]
struct List {
    cells: Vec<u32>,
    lanes: Vec<[u32; 2]>,
}

pub(super) fn assign(setup: &Setup, board: &FiniteBoard, setting: &mut Setting, budget: &Budget) -> Result<(), Error> {
    if setup.keep_out.is_empty() {
        return Ok(());
    }
    let mut members = FxHashMap::<&str, Vec<u32>>::default();
    setup.sides.iter().for_each(|((side, label), _)| members.entry(side).or_default().push(*label));
    let mut lists = Vec::new();
    let mut lists_of_label = vec![Vec::new(); setting.labels.len()];
    for ((who, places), origin) in &setup.keep_out {
        let labels = labels_meant(who, *origin, &members, setting)?;
        if !places.is_empty() {
            labels.into_iter().for_each(|label| lists_of_label[label as usize].push(lists.len()));
            lists.push(List::new(board, places)?);
        }
    }

    let different: FxHashSet<&Vec<usize>> = lists_of_label.iter().collect();
    let size = |&list: &usize| lists[list].cells.len() + lists[list].lanes.len();
    let closed = different.into_iter().flatten().map(size).fold(0, usize::saturating_add);
    if closed > MOST_CLOSED {
        let message = format!(
            "`keep_out` may close at most {MOST_CLOSED} cells; a side's count again for each of its labels that has a list too"
        );
        return Err(Error::at(setup.keep_out[0].1, message));
    }
    let _memory = budget.reserve(8 * closed)?;
    let cells = unions(&lists_of_label, |list| &lists[list].cells, budget)?;
    let lanes = unions(&lists_of_label, |list| &lists[list].lanes, budget)?;
    for ((label, cells), lanes) in setting.labels.iter_mut().zip(cells).zip(lanes) {
        label.keep_out = cells;
        label.closed_lanes = lanes;
    }

    for ((label, cell), origin) in &setup.starts {
        let label = &setting.labels[*label as usize];
        if board.find(cell).is_ok_and(|start| !label.may_enter(start)) {
            let name = quoted(&label.name);
            let cell = brief(&cell.to_string());
            return Err(Error::at(*origin, format!("{name} starts on {cell}, which is in its own `keep_out`")));
        }
    }
    Ok(())
}

/// The labels that a key of `keep_out` stands for. `members` are those of each side.
fn labels_meant(
    who: &str,
    origin: Origin,
    members: &FxHashMap<&str, Vec<u32>>,
    setting: &Setting,
) -> Result<Vec<u32>, Error> {
    match (setting.find_label(who), members.get(who)) {
        (Some(label), Some(side)) if side.iter().any(|&other| other != label) => {
            let why = "which is both a piece and a side of others; rename the side";
            Err(Error::at(origin, format!("`keep_out` names {}, {why}", quoted(who))))
        }
        (Some(label), _) => Ok(vec![label]),
        (None, Some(side)) => Ok(side.clone()),
        (None, None) if who == "*" => Ok((0..setting.labels.len() as u32).collect()),
        (None, None) => {
            let near = suggestion(who, setting.labels.iter().map(|label| &*label.name).chain(members.keys().copied()));
            let message = format!("`keep_out` names {}, but there is no such piece or side{near}", quoted(who));
            Err(Error::at(origin, message))
        }
    }
}

impl List {
    fn new(board: &FiniteBoard, places: &[Stated<Place>]) -> Result<List, Error> {
        let mut list = List::default();
        for (place, origin) in places {
            let refusal = |why: String| Error::at(*origin, format!("`keep_out`: {why}"));
            match (place, board.network()) {
                (Place::Cell(cell), None) => list.cells.push(board.find(cell).map_err(refusal)?),
                (Place::Cell(cell), Some(network)) => list.cells.extend(network.find_all(cell).map_err(refusal)?),
                (Place::Lane(ends), Some(network)) => list.lanes.push(network.find_lane(ends).map_err(refusal)?),
                (Place::Lane(_), None) => return Err(refusal("only a graph has lanes".to_owned())),
            }
        }
        Ok(list)
    }
}

/// For each label, the sorted union of its lists, unless that is empty. Equal unions are one allocation.
fn unions<'a, T: Copy + Ord + Hash + 'a>(
    lists_of_label: &[Vec<usize>],
    items: impl Fn(usize) -> &'a Vec<T>,
    budget: &Budget,
) -> Result<Vec<Option<Arc<[T]>>>, Stop> {
    let mut by_lists = FxHashMap::default();
    let mut distinct = FxHashSet::<Arc<[T]>>::default();
    let mut ticker = budget.ticker();
    for lists in lists_of_label {
        if by_lists.contains_key(lists) {
            continue;
        }
        let mut union: Vec<T> = lists.iter().flat_map(|&list| items(list)).copied().collect();
        ticker.spend(union.len())?;
        union.sort_unstable();
        union.dedup();
        let union = distinct.get(&*union).cloned().unwrap_or_else(|| union.into());
        distinct.insert(union.clone());
        by_lists.insert(lists, Some(union).filter(|union| !union.is_empty()));
    }
    Ok(lists_of_label.iter().map(|lists| by_lists[lists].clone()).collect())
}

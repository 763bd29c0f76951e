//! A multi-valued decision diagram without time: the cells and moves that one piece can use within its allowance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::budget::Stop;
use crate::solve::fleet::effort::Effort;
use crate::solve::fleet::model::Model;

/// A piece with more room than this is left out of groups.
const MOST_CELLS: usize = 1 << 14;

/// Its *places* are indices into `cells`, and the start is place 0.
pub(super) struct Region {
    pub(super) cells: Vec<u32>,
    pub(super) allowance: u64,
    pub(super) forward: Course,
    /// The same routes from their end, if the piece has only one goal.
    pub(super) backward: Option<Course>,
}

pub(super) struct Course {
    pub(super) first: u32,
    pub(super) is_last: Vec<bool>,
    /// Whether the piece leaves the board on those places.
    pub(super) leaves: bool,
    /// From each place: the next one, and the extra that the step costs.
    pub(super) steps: Vec<Steps>,
}

type Steps = smallvec::SmallVec<[(u32, u64); 4]>;

impl Region {
    pub(super) fn new(
        model: &Model,
        piece: u32,
        allowance: u64,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Region>, Stop> {
        let (way, slope, most) = (model.board.way(piece), model.slope(piece), allowance + model.floors[piece as usize]);
        let ahead = |from: u32| way.successors(from).iter().filter_map(move |&to| Some((to, slope.waste(from, to)?)));
        let is_goal = |cell: u32| model.is_goal(piece, cell);
        let Some(so_far) = spread([model.start(piece)], most, effort, ahead)? else { return Ok(None) };
        let before: FxHashMap<u32, u64> = so_far.iter().copied().collect();
        let goals = so_far.iter().map(|&(cell, _)| cell).filter(|&cell| is_goal(cell));
        let behind = |to: u32| {
            let sources = way.predecessors(to).iter().filter(|from| before.contains_key(from));
            sources.filter_map(move |&from| Some((from, slope.waste(from, to)?)))
        };
        let Some(to_go) = spread(goals, most, effort, behind)? else { return Ok(None) };
        let after: FxHashMap<u32, u64> = to_go.into_iter().filter(|(cell, rest)| before[cell] + rest <= most).collect();
        let cells: Vec<u32> = so_far.iter().map(|&(cell, _)| cell).filter(|cell| after.contains_key(cell)).collect();
        let place: FxHashMap<u32, u32> = cells.iter().copied().zip(0..).collect();
        let (mut forward, mut backward) = (vec![Steps::new(); cells.len()], vec![Steps::new(); cells.len()]);
        for &from in &cells {
            for (ref to, waste) in ahead(from).filter(|(to, _)| after.contains_key(to)) {
                let through = before[&from] + waste + after[to];
                if through <= most {
                    forward[place[&from] as usize].push((place[to], through - before[&from] - after[&from]));
                    backward[place[to] as usize].push((place[&from], through - before[to] - after[to]));
                }
            }
        }
        let backward = model.kinds.of(piece).only_goal().map(|goal| Course {
            first: place[&goal],
            is_last: (0..cells.len()).map(|place| place == 0).collect(),
            leaves: false,
            steps: backward,
        });
        let (is_last, leaves) = (cells.iter().map(|&cell| is_goal(cell)).collect(), model.kinds.of(piece).leaves);
        let forward = Course { first: 0, is_last, leaves, steps: forward };
        Ok(Some(Region { cells, allowance, forward, backward }))
    }
}

/// The cells that cost at most `most` to reach, cheapest first, with their costs. `None` if they are too many.
pub(super) fn spread<I: Iterator<Item = (u32, u64)>>(
    sources: impl IntoIterator<Item = u32>,
    most: u64,
    effort: &mut Effort<'_>,
    steps: impl Fn(u32) -> I,
) -> Result<Option<Vec<(u32, u64)>>, Stop> {
    let mut queue: BinaryHeap<_> = sources.into_iter().map(|cell| Reverse((0, cell))).collect();
    let mut least: FxHashMap<u32, u64> = queue.iter().map(|&Reverse((_, cell))| (cell, 0)).collect();
    let mut reached = Vec::new();
    while let Some(Reverse((spent, cell))) = queue.pop() {
        if spent > least[&cell] {
            continue;
        } else if reached.len() == MOST_CELLS {
            return Ok(None);
        }
        effort.spend(2)?;
        reached.push((cell, spent));
        for (next, spent) in steps(cell).map(|(next, cost)| (next, spent + cost)) {
            if spent <= most && least.get(&next).is_none_or(|&known| spent < known) {
                least.insert(next, spent);
                queue.push(Reverse((spent, next)));
            }
        }
    }
    Ok(Some(reached))
}

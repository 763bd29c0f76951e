//! A multi-valued decision diagram without time: the cells and moves that one piece can use within its allowance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::Stop;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::effort::Effort;
use crate::model::Model;
use crate::roads::Roads;

/// A piece with more room than this is left out of groups.
const MOST_CELLS: usize = 1 << 14;

/// Its *places* are cells, or on roads poses. They are numbered from the start, which is place 0.
pub(super) struct Region {
    /// By place.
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
    /// From each place.
    pub(super) steps: Vec<Steps>,
}

#[derive(Clone, Copy)]
pub(super) struct RegionStep {
    pub(super) to: u32,
    pub(super) extra: u64,
    /// On roads.
    pub(super) lane: Option<u32>,
}

type Steps = smallvec::SmallVec<[RegionStep; 4]>;

impl Region {
    pub(super) fn new(
        model: &Model,
        piece: u32,
        allowance: u64,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Region>, Stop> {
        let roads = model.roads.as_ref();
        let guided = model.guided_moves(piece);
        let most = allowance + model.floors[piece as usize];
        let start = roads.map_or(model.start(piece), |roads| roads.start(piece));
        let cell_of = |pose: u32| roads.map_or(pose, |roads| roads.cell(pose));
        let ahead =
            |from: u32| guided.successors(from).iter().filter_map(move |&to| Some((to, guided.waste(from, to)?)));
        let Some(so_far) = cells_within([start], most, effort, ahead)? else { return Ok(None) };
        // For each pose, the least waste before it and after it. Those with too much in all are left out.
        let before: FxHashMap<u32, u64> = so_far.iter().copied().collect();
        let goals = so_far.iter().map(|&(pose, _)| pose).filter(|&pose| model.is_goal(piece, cell_of(pose)));
        let behind = |to: u32| {
            let sources = guided.predecessors(to).iter().filter(|from| before.contains_key(from));
            sources.filter_map(move |&from| Some((from, guided.waste(from, to)?)))
        };
        let Some(to_go) = cells_within(goals, most, effort, behind)? else { return Ok(None) };
        let after: FxHashMap<u32, u64> = to_go.into_iter().filter(|(pose, rest)| before[pose] + rest <= most).collect();
        let poses: Vec<u32> = so_far.iter().map(|&(pose, _)| pose).filter(|pose| after.contains_key(pose)).collect();
        let place: FxHashMap<u32, u32> = poses.iter().copied().zip(0..).collect();
        let mut forward = vec![Steps::new(); poses.len()];
        let mut backward = vec![Steps::new(); poses.len()];
        for from in &poses {
            let mut add = |to: &u32, waste: u64, lane: Option<u32>| {
                let through = after.get(to).map(|rest| before[from] + waste + rest);
                if let Some(through) = through.filter(|&through| through <= most) {
                    let extra = |pose: &u32| through - before[pose] - after[pose];
                    forward[place[from] as usize].push(RegionStep { to: place[to], extra: extra(from), lane });
                    backward[place[to] as usize].push(RegionStep { to: place[from], extra: extra(to), lane });
                }
            };
            match roads {
                Some(roads) => {
                    for (drive, waste) in model.drives(roads, piece, *from) {
                        add(&drive.pose, waste, Some(drive.lane));
                    }
                }
                None => {
                    for (to, waste) in ahead(*from) {
                        add(&to, waste, None);
                    }
                }
            }
        }
        // With forbidden turns a goal has several poses.
        let is_reversible = roads.is_none_or(|roads| roads.table.turns().is_empty());
        let backward = model.kinds.of(piece).only_goal().filter(|_| is_reversible).map(|goal| Course {
            first: place[&goal],
            is_last: (0..poses.len()).map(|place| place == 0).collect(),
            leaves: false,
            steps: backward,
        });
        let cells: Vec<u32> = poses.into_iter().map(cell_of).collect();
        let is_last = cells.iter().map(|&cell| model.is_goal(piece, cell)).collect();
        let forward = Course { first: 0, is_last, leaves: model.kinds.of(piece).leaves, steps: forward };
        Ok(Some(Region { cells, allowance, forward, backward }))
    }

    /// The cells on which the piece may stand or which it may pass, sorted.
    fn touched(&self, roads: Option<&Roads>) -> Vec<u32> {
        let mut touched = self.cells.clone();
        if let Some(roads) = roads {
            let lanes = self.forward.steps.iter().flatten().filter_map(|step| step.lane);
            touched.extend(lanes.flat_map(|lane| roads.passes(lane)));
        }
        touched.sort_unstable();
        touched.dedup();
        touched
    }
}

/// The cells on which one of these pieces can be in the way of another, sorted.
pub(super) fn shared_cells(regions: &[Region], roads: Option<&Roads>) -> Vec<u32> {
    let mut touched: Vec<u32> = regions.iter().flat_map(|region| region.touched(roads)).collect();
    touched.sort_unstable();
    let mut shared: Vec<u32> =
        touched.chunk_by(u32::eq).filter(|users| users.len() > 1).map(|users| users[0]).collect();
    if roads.is_some() {
        let stood_on: FxHashSet<u32> = regions.iter().flat_map(|region| region.cells.iter().copied()).collect();
        shared.retain(|cell| stood_on.contains(cell));
    }
    shared
}

/// The cells that cost at most `most` to reach, cheapest first, with their costs. `None` if they are too many.
pub(super) fn cells_within<I: Iterator<Item = (u32, u64)>>(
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

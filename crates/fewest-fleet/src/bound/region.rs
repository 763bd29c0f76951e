//! A multi-valued decision diagram without time: the cells and moves that one piece can use within its allowance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::Stop;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::effort::Effort;
use crate::model::Model;
use crate::roads::{Drive, Roads};

/// A piece with more room than this is left out of groups.
const MOST_CELLS: usize = 1 << 14;

/// Its *places* are cells on a leg, or on roads poses. They are numbered from the start, which is place 0.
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

type Steps = SmallVec<[RegionStep; 4]>;

/// All places of one piece. Off roads, each leg has a copy of the cells, one after another.
struct Places<'a> {
    model: &'a Model,
    piece: u32,
    cells: u32,
}

impl<'a> Places<'a> {
    fn new(model: &'a Model, piece: u32) -> Result<Places<'a>, Stop> {
        u32::try_from(model.cells().saturating_mul(model.board.itinerary(piece).legs())).map_err(|_| Stop::Memory)?;
        Ok(Places { model, piece, cells: model.cells() as u32 })
    }

    fn start(&self) -> u32 {
        self.model.roads.as_ref().map_or(self.model.start(self.piece), |roads| roads.start(self.piece))
    }

    fn leg(&self, place: u32) -> u32 {
        self.model.roads.as_ref().map_or_else(|| place / self.cells, |roads| roads.leg(place))
    }

    fn cell(&self, place: u32) -> u32 {
        self.model.roads.as_ref().map_or_else(|| place % self.cells, |roads| roads.cell(place))
    }

    fn is_end(&self, place: u32) -> bool {
        let has_made_stops = self.leg(place) == self.model.board.itinerary(self.piece).last_leg();
        has_made_stops && self.model.is_goal(self.piece, self.cell(place))
    }

    /// The `extra` of each is what it wastes.
    fn steps(&self, place: u32) -> Steps {
        let Places { model, piece, cells } = *self;
        if let Some(roads) = &model.roads {
            let step = |(drive, extra): (Drive, u64)| RegionStep { to: drive.pose, extra, lane: Some(drive.lane) };
            return model.drives(roads, piece, place).map(step).collect();
        }
        let leg = self.leg(place);
        let mut steps = Steps::new();
        model.guided_leg(piece, leg).for_each_step(self.cell(place), 0, |cell, _, extra| {
            let to = model.board.itinerary(piece).leg_after(leg, cell) * cells + cell;
            steps.push(RegionStep { to, extra, lane: None });
        });
        steps
    }
}

impl Region {
    pub(super) fn new(
        model: &Model,
        piece: u32,
        allowance: u64,
        effort: &mut Effort<'_>,
    ) -> Result<Option<Region>, Stop> {
        let roads = model.roads.as_ref();
        let places = Places::new(model, piece)?;
        let most = allowance + model.floors[piece as usize];
        let ahead = |from: u32| places.steps(from).into_iter().map(|step| (step.to, step.extra));
        let Some(so_far) = cells_within([places.start()], most, effort, ahead)? else { return Ok(None) };
        // For each pose, the least waste before it and after it. Those with too much in all are left out.
        let before: FxHashMap<u32, u64> = so_far.iter().copied().collect();
        let mut entering = FxHashMap::<u32, SmallVec<[(u32, u64); 4]>>::default();
        for &(from, wasted) in &so_far {
            for (to, waste) in ahead(from).filter(|&(_, waste)| wasted + waste <= most) {
                entering.entry(to).or_default().push((from, waste));
            }
        }
        let goals = so_far.iter().map(|&(pose, _)| pose).filter(|&pose| places.is_end(pose));
        let behind = |to: u32| entering.get(&to).into_iter().flatten().copied();
        let Some(to_go) = cells_within(goals, most, effort, behind)? else { return Ok(None) };
        let after: FxHashMap<u32, u64> = to_go.into_iter().filter(|(pose, rest)| before[pose] + rest <= most).collect();
        let poses: Vec<u32> = so_far.iter().map(|&(pose, _)| pose).filter(|pose| after.contains_key(pose)).collect();
        let place: FxHashMap<u32, u32> = poses.iter().copied().zip(0..).collect();
        let mut forward = vec![Steps::new(); poses.len()];
        let mut backward = vec![Steps::new(); poses.len()];
        for from in &poses {
            for RegionStep { to, extra: waste, lane } in places.steps(*from) {
                let through = after.get(&to).map(|rest| before[from] + waste + rest);
                if let Some(through) = through.filter(|&through| through <= most) {
                    let extra = |pose: &u32| through - before[pose] - after[pose];
                    forward[place[from] as usize].push(RegionStep { to: place[&to], extra: extra(from), lane });
                    backward[place[&to] as usize].push(RegionStep { to: place[from], extra: extra(&to), lane });
                }
            }
        }
        // With forbidden turns a goal has several poses, and `check` makes stops only in their order.
        let is_reversible =
            roads.is_none_or(|roads| roads.table.turns().is_empty()) && model.board.itinerary(piece).is_empty();
        let backward = model.kinds.of(piece).only_goal().filter(|_| is_reversible).map(|goal| Course {
            first: place[&goal],
            is_last: (0..poses.len()).map(|place| place == 0).collect(),
            leaves: false,
            steps: backward,
        });
        let cells = poses.iter().map(|&pose| places.cell(pose)).collect();
        let is_last = poses.iter().map(|&pose| places.is_end(pose)).collect();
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

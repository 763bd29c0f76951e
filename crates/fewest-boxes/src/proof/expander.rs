//! One thread's part in the proof: it lists the pushes or pulls after each visit, and keeps those that are worth filing.
//!
//! Where walks count, a visit from the start ends with a push and one from the goal with a pull. A plan joins two such
//! visits by a walk, which is found when the later of them is expanded.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::{Meter, Work};
use fewest_search::ABSENT;

use super::graph::{ANY_END, Estimates, Graph, Meeting, NO_VISIT, Visit};
use super::images::Images;
use crate::board::{Board, Shove};
use crate::cells::Cells;
use crate::corral;
use crate::deadlocks::Deadlocks;
use crate::floor::{Cell, Way};
use crate::matching::Matching;
use crate::sides::Stance;
use crate::tables::Tables;

/// What one thread found in one batch.
#[derive(Default)]
pub struct Harvest {
    /// The position of some is [`ABSENT`]. Those have their keys and estimates in the next two lists, in order.
    pub visits: Vec<Visit>,
    pub keys: Vec<u64>,
    pub estimates: Vec<Estimates>,
    pub meeting: Option<Meeting>,
}

impl Harvest {
    pub fn meet(&mut self, meeting: Meeting) {
        if self.meeting.is_none_or(|known| meeting.cost < known.cost) {
            self.meeting = Some(meeting);
        }
    }

    pub fn clear(&mut self) {
        self.visits.clear();
        self.keys.clear();
        self.estimates.clear();
        self.meeting = None;
    }
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub graph: &'a Graph,
    pub way: Way,
    /// Only plans that cost less are wanted.
    pub enough: u32,
    pub seeks_deadlocks: bool,
    pub budget: &'a Budget,
}

/// An [`Expander`] of any size.
pub trait Expand: Send {
    /// Lists the visits with which a search this way begins.
    fn begin(&mut self, way: Way, harvest: &mut Harvest);

    /// Returns the work that it took.
    fn expand(&mut self, job: Job<'_>, visits: &[u32], harvest: &mut Harvest) -> Result<Work, Stop>;
}

/// A visit that has not been looked up yet.
struct Child {
    shove: Shove,
    /// The walker's cell in the image that has the key.
    walker: Cell,
    cost: u32,
}

pub struct Expander<const N: usize> {
    tables: Arc<Tables>,
    board: Board<N>,
    counts_walks: bool,
    images: Images,
    /// By way.
    matchings: [Matching; 2],
    deadlocks: Deadlocks<N>,
    /// Of the visit that is being expanded.
    key: Vec<u64>,
    boxes: Vec<Cell>,
    stances: Vec<Stance>,
    /// By cell of its region: the steps to it, where walks count. Only the cells that matter are set.
    steps: Vec<u16>,
    children: Vec<Child>,
    child_keys: Vec<u64>,
    child_positions: Vec<u32>,
    memory: Reservation,
}

impl<const N: usize> Expander<N> {
    pub fn new(tables: Arc<Tables>, counts_walks: bool, budget: &Budget) -> Result<Expander<N>, Stop> {
        let (boxes, stances, children, child_keys, child_positions) = Default::default();
        Ok(Expander {
            memory: budget.reserve(0)?,
            board: Board::new(&tables),
            counts_walks,
            images: Images::new(&tables),
            matchings: Way::BOTH.map(|way| tables.matching(way)),
            deadlocks: Deadlocks::default(),
            key: vec![0; tables.keys.words],
            steps: vec![0; tables.floor.places()],
            boxes,
            stances,
            children,
            child_keys,
            child_positions,
            tables,
        })
    }

    /// Matches the boxes to both ends, with the walker on this cell.
    fn match_boxes(&mut self, walker: Cell) -> Option<Estimates> {
        let tables = &*self.tables;
        self.stances.clear();
        self.stances.extend(self.boxes.iter().map(|&cell| tables.sides.stance(cell, walker)));
        let mut estimates = [0; 2];
        for &way in tables.floor.ways() {
            estimates[way as usize] = capped(self.matchings[way as usize].set(&self.stances, &tables.distances)?);
        }
        Some(estimates)
    }

    /// The estimates after a shove of one of the boxes that were last matched. `None` if it leads to no plan.
    #[inline(always)]
    fn estimates_after(&mut self, way: Way, shove: Shove) -> Option<Estimates> {
        let tables = &*self.tables;
        let from = tables.sides.stance(shove.from, shove.stand);
        let to = tables.sides.stance(shove.to, shove.walker);
        let mut estimates = [0; 2];
        estimates[way as usize] = capped(self.matchings[way as usize].after(from, to, &tables.distances)?);
        if tables.floor.ways().len() == 2 {
            let back = way.other() as usize;
            estimates[back] = capped(self.matchings[back].after(from, to, &tables.distances)?);
        }
        Some(estimates)
    }

    /// Returns the walker's region, and notes the steps to each of the `wanted` cells in it.
    #[inline(always)]
    fn walk(&mut self, from: Cells<N>, free: Cells<N>, wanted: Cells<N>) -> Cells<N> {
        let mut unseen = free - from;
        let mut ring = from;
        let mut steps = 0;
        while !ring.is_empty() {
            (ring & wanted).iter().for_each(|cell| self.steps[usize::from(cell)] = steps);
            ring = self.board.around(ring) & unseen;
            unseen -= ring;
            steps += 1;
        }
        free - unseen
    }

    /// Notes the plans that walk from this visit to one from the other end.
    ///
    /// Returns whether the visit is needless, since the walker can come to its cell as cheaply from another one.
    #[inline(always)]
    fn meet_others(&self, graph: &Graph, number: u32, region: Cells<N>, harvest: &mut Harvest) -> bool {
        let visit = graph.visit(number);
        for (other, known) in graph.visits_to(visit.position) {
            if other == number || known.walker == ANY_END {
                continue;
            }
            let images = self.images.that_keep_boxes(&self.tables).map(|image| image[usize::from(known.walker)]);
            let steps = images.filter(|&cell| region.has(cell)).map(|cell| self.steps[usize::from(cell)]).min();
            let cost = known.cost + u32::from(steps.expect("the visits to a position share its region"));
            if known.way != visit.way {
                harvest.meet(Meeting::new(visit.cost + cost, visit.way, number, other));
            } else if cost <= visit.cost && known.cost < visit.cost {
                return true;
            }
        }
        false
    }

    /// Lists the children of a visit, with their keys. Returns a cell of its region.
    #[inline(always)]
    fn list_children(&mut self, job: Job<'_>, number: u32, harvest: &mut Harvest) -> Option<Cell> {
        let visit = job.graph.visit(number);
        job.graph.store.read(visit.position, &mut self.key);
        self.tables.keys.read_boxes(&self.key, &mut self.boxes);
        self.images.set(&self.tables, &self.boxes);
        let boxes = Cells::<N>::of(&self.boxes);
        let free = self.board.floor - boxes;
        let from = match visit.walker {
            ANY_END => self.board.flood(Cells::one(self.tables.keys.walker(&self.key)), free) & self.board.ends,
            walker => Cells::one(walker),
        };
        let is_home = job.way == Way::Push && self.board.are_home(Way::Push, boxes);
        let region = if self.counts_walks {
            // Every visit but the first leaves the walker beside a box.
            let wanted = if is_home || self.board.are_home(Way::Pull, boxes) { free } else { self.board.around(boxes) };
            self.walk(from, free, wanted)
        } else {
            self.board.flood(from, free)
        };
        if is_home && let Some(steps) = (region & self.board.ends).iter().map(|end| self.steps[usize::from(end)]).min()
        {
            harvest.meet(Meeting::new(visit.cost + u32::from(steps), Way::Push, number, NO_VISIT));
        }
        if self.counts_walks && self.meet_others(job.graph, number, region, harvest) {
            return None;
        }

        let tables = &*self.tables;
        let board = &self.board;
        let mut chosen = boxes;
        if job.way == Way::Push && region != free {
            if job.seeks_deadlocks
                && self.deadlocks.is_dead(board, &tables.floor, boxes, region, board.around(from) & boxes)
            {
                return None;
            }
            if !self.counts_walks {
                chosen = corral::boxes_to_push(board, boxes, region);
            }
        }
        self.children.clear();
        self.child_keys.clear();
        let movable = [0, 1, 2, 3].map(|direction| board.movable(job.way, chosen, region, free, direction));
        for (direction, movable) in movable.into_iter().enumerate() {
            for cell in movable.iter() {
                let shove = Shove::new(&tables.floor, job.way, cell, direction);
                let free = free.with(shove.from).without(shove.to);
                if board.freezes(&tables.floor, job.way, shove.to, free) {
                    continue;
                }
                let region = board.region_after(&tables.floor, shove, region, free);
                let symmetry = self.images.add_key(tables, Some(shove), region, &mut self.child_keys);
                let walker = tables.symmetries[symmetry][usize::from(shove.walker)];
                let cost = visit.cost + u32::from(self.steps[usize::from(shove.stand)]) + 1;
                self.children.push(Child { shove, walker, cost });
            }
        }
        from.first()
    }

    /// Harvests the children that are new or cheaper, and may lead to a plan that is wanted. Returns how many it matched.
    #[inline(always)]
    fn sift_children(&mut self, job: Job<'_>, parent: u32, walker: Cell, harvest: &mut Harvest) -> usize {
        let Job { graph, way, enough, .. } = job;
        graph.store.find_all(&self.child_keys, &mut self.child_positions);
        self.child_positions.iter().for_each(|&position| graph.prefetch_position(position));
        let words = self.key.len();
        let mut matched = 0;
        // The new ones go first, while the others' records come into the cache.
        for index in 0..self.children.len() {
            if self.child_positions[index] != ABSENT {
                continue;
            }
            if matched == 0 {
                self.match_boxes(walker);
            }
            matched += 1;
            let Child { shove, walker, cost } = self.children[index];
            let Some(estimates) = self.estimates_after(way, shove) else { continue };
            if cost + u32::from(estimates[way as usize]) < enough {
                harvest.visits.push(Visit { position: ABSENT, parent, earlier: NO_VISIT, cost, walker, way });
                harvest.keys.extend(self.child_keys[index * words..][..words].iter().copied());
                harvest.estimates.push(estimates);
            }
        }
        self.child_positions.iter().for_each(|&position| graph.prefetch_latest_visit(position));
        for (&Child { walker, cost, .. }, &position) in self.children.iter().zip(&self.child_positions) {
            if position != ABSENT
                && cost + u32::from(graph.estimates(position)[way as usize]) < enough
                && graph.rival(position, way, walker).is_none_or(|(_, known)| cost < known.cost)
            {
                harvest.visits.push(Visit { position, parent, earlier: NO_VISIT, cost, walker, way });
            }
        }
        matched
    }
}

impl<const N: usize> Expand for Expander<N> {
    fn begin(&mut self, way: Way, harvest: &mut Harvest) {
        let tables = self.tables.clone();
        self.boxes = tables.floor.origin(way).to_vec();
        self.images.set(&tables, &self.boxes);
        let boxes = Cells::<N>::of(&self.boxes);
        let free = self.board.floor - boxes;
        if !self.board.frozen(way, boxes).is_within(self.board.allowed[way as usize]) {
            return;
        }
        let mut left = if way == Way::Push { Cells::one(tables.floor.walker) } else { free & self.board.ends };
        while let Some(cell) = left.first() {
            let region = self.board.flood(Cells::one(cell), free);
            left -= region;
            let Some(estimates) = self.match_boxes(cell) else { continue };
            let symmetry = self.images.add_key(&tables, None, region, &mut harvest.keys);
            let walker = if way == Way::Push { tables.symmetries[symmetry][usize::from(cell)] } else { ANY_END };
            harvest.visits.push(Visit { position: ABSENT, parent: NO_VISIT, earlier: NO_VISIT, cost: 0, walker, way });
            harvest.estimates.push(estimates);
        }
    }

    fn expand(&mut self, job: Job<'_>, visits: &[u32], harvest: &mut Harvest) -> Result<Work, Stop> {
        if job.seeks_deadlocks {
            self.memory.resize(self.deadlocks.bytes())?;
        }
        let boxes = self.tables.floor.boxes.len();
        let mut work = 0;
        let mut meter = (visits.len() > 1).then(|| Meter::new(job.budget));
        for (index, &visit) in visits.iter().enumerate() {
            if let Some(&next) = visits.get(index + 2) {
                job.graph.store.prefetch(job.graph.visit(next).position);
            }
            let mut spent = 100 + 50 * N;
            if let Some(walker) = self.list_children(job, visit, harvest) {
                let matched = self.sift_children(job, visit, walker, harvest);
                spent += self.children.len() * (40 + 10 * N) + matched * (30 + boxes * (8 + boxes / 2));
            }
            spent += std::mem::take(&mut self.deadlocks.work) as usize;
            meter.as_mut().map_or(Ok(()), |meter| meter.spend(spent))?;
            work += spent as Work;
        }
        Ok(work)
    }
}

fn capped(pushes: u32) -> u16 {
    pushes.try_into().unwrap_or(u16::MAX)
}

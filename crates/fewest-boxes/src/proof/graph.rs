//! What the proof has seen from both ends.
//!
//! A *position* is the boxes and the walker's region. A *visit* is a way to a position from one end, with the cell on
//! which its last push or pull left the walker. Where only pushes count, a position keeps one visit from each end.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::machine::{prefetch, reserve};
use fewest_search::{ABSENT, Store};

use super::expander::Harvest;
use super::open::Open;
use crate::floor::{Cell, WALL, Way};
use crate::keys::Keys;
use crate::tables::Tables;

pub const NO_VISIT: u32 = u32::MAX;
/// The walker's cell in the goal, which is any on which it may end.
pub const ANY_END: Cell = WALL;
/// For a visit's place in the open list, which may be half empty.
const QUEUED_BYTES: usize = 8;

/// By way: the matching to its far end. A dearer one than 65,535 is given as that, which is still consistent.
pub type Estimates = [u16; 2];

#[derive(Clone, Copy)]
struct Position {
    estimates: Estimates,
    latest_visit: u32,
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub position: u32,
    pub parent: u32,
    /// The visit to the same position before this one.
    pub earlier: u32,
    pub cost: u32,
    pub walker: Cell,
    pub way: Way,
}

/// A plan, as two visits to one position.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub cost: u32,
    /// By way. That by pulls is [`NO_VISIT`] if the position is a goal.
    pub visits: [u32; 2],
}

impl Meeting {
    /// Of a visit by this way and one by the other.
    pub fn new(cost: u32, way: Way, visit: u32, other: u32) -> Meeting {
        Meeting { cost, visits: if way == Way::Push { [visit, other] } else { [other, visit] } }
    }
}

pub struct Graph {
    pub store: Store,
    counts_walks: bool,
    pub has_two_ends: bool,
    positions: Vec<Position>,
    visits: Vec<Visit>,
    numbers: Vec<u32>,
    memory: Reservation,
}

impl Graph {
    pub fn new(tables: &Tables, counts_walks: bool, budget: &Budget) -> Result<Graph, Stop> {
        Ok(Graph {
            store: Store::new(tables.keys.words, budget)?,
            counts_walks,
            has_two_ends: tables.floor.ways().len() == 2,
            positions: Vec::new(),
            visits: Vec::new(),
            numbers: Vec::new(),
            memory: budget.reserve(0)?,
        })
    }

    pub fn positions(&self) -> usize {
        self.positions.len()
    }

    #[inline(always)]
    pub fn visit(&self, number: u32) -> Visit {
        self.visits[number as usize]
    }

    #[inline(always)]
    pub fn estimates(&self, position: u32) -> Estimates {
        self.positions[position as usize].estimates
    }

    #[inline(always)]
    pub fn prefetch_position(&self, position: u32) {
        prefetch(&self.positions, position as usize);
    }

    #[inline(always)]
    pub fn prefetch_latest_visit(&self, position: u32) {
        if let Some(position) = self.positions.get(position as usize) {
            prefetch(&self.visits, position.latest_visit as usize);
        }
    }

    pub fn prefetch_visits(&self, numbers: &[u32]) {
        numbers.iter().for_each(|&number| prefetch(&self.visits, number as usize));
        numbers.iter().for_each(|&number| self.prefetch_position(self.visit(number).position));
    }

    /// The visits to a position, with their numbers.
    #[inline(always)]
    pub fn visits_to(&self, position: u32) -> impl Iterator<Item = (u32, Visit)> {
        let mut number = self.positions[position as usize].latest_visit;
        std::iter::from_fn(move || {
            let visit = *self.visits.get(number as usize)?;
            Some((std::mem::replace(&mut number, visit.earlier), visit))
        })
    }

    /// The visit that a new one would replace, if it were cheaper.
    #[inline(always)]
    pub fn rival(&self, position: u32, way: Way, walker: Cell) -> Option<(u32, Visit)> {
        self.visits_to(position).find(|(_, visit)| visit.way == way && (visit.walker == walker || !self.counts_walks))
    }

    #[inline(always)]
    pub fn rank(&self, number: u32) -> u32 {
        let Visit { position, cost, way, .. } = self.visit(number);
        let estimates = self.estimates(position).map(u32::from);
        let ahead = estimates[way as usize];
        if self.has_two_ends { 2 * cost + ahead - estimates[way.other() as usize] } else { 2 * (cost + ahead) }
    }

    /// No plan that makes this visit costs less.
    #[inline(always)]
    pub fn least_total(&self, number: u32) -> u32 {
        let Visit { position, cost, way, .. } = self.visit(number);
        cost + u32::from(self.estimates(position)[way as usize])
    }

    /// Keeps and queues the harvest's visits that are new or cheaper. Where only pushes count, it notes their meetings.
    pub fn file(
        &mut self,
        way: Way,
        harvest: &mut Harvest,
        open: &mut Open,
        threads: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.make_room(harvest.estimates.len(), harvest.visits.len())?;
        self.store.insert_all(&harvest.keys, &mut self.numbers, threads, budget)?;
        let mut new = 0;
        for index in 0..harvest.visits.len() {
            let mut visit = harvest.visits[index];
            if visit.position == ABSENT {
                visit.position = self.numbers[new];
                if visit.position as usize == self.positions.len() {
                    self.positions.push(Position { estimates: harvest.estimates[new], latest_visit: NO_VISIT });
                }
                new += 1;
            }
            let Some(number) = self.keep(visit) else { continue };
            open.push(self.rank(number), number);
            if !self.counts_walks
                && let Some((other, known)) = self.rival(visit.position, way.other(), visit.walker)
            {
                harvest.meet(Meeting::new(visit.cost + known.cost, way, number, other));
            }
        }
        Ok(())
    }

    fn make_room(&mut self, positions: usize, visits: usize) -> Result<(), Stop> {
        let positions = self.positions.len() + positions;
        let visits = self.visits.len() + visits;
        if visits <= self.visits.capacity() && visits.next_multiple_of(4096) == self.visits.len().next_multiple_of(4096)
        {
            return reserve(&mut self.positions, positions);
        }
        if visits >= NO_VISIT as usize {
            return Err(Stop::Memory);
        }
        self.memory.resize(positions * size_of::<Position>() + visits * (size_of::<Visit>() + QUEUED_BYTES))?;
        reserve(&mut self.positions, positions.max(256))?;
        reserve(&mut self.visits, visits.max(256))
    }

    /// The visit's number, unless one as cheap is known.
    #[inline(always)]
    fn keep(&mut self, visit: Visit) -> Option<u32> {
        if let Some((number, known)) = self.rival(visit.position, visit.way, visit.walker) {
            if known.cost <= visit.cost {
                return None;
            }
            self.visits[number as usize] = Visit { earlier: known.earlier, ..visit };
            return Some(number);
        }
        let latest = &mut self.positions[visit.position as usize].latest_visit;
        self.visits.push(Visit { earlier: *latest, ..visit });
        *latest = self.visits.len() as u32 - 1;
        Some(*latest)
    }

    /// The boxes after each push of a plan, each as one of its images.
    pub fn layouts(&self, meeting: Meeting, keys: &Keys) -> Vec<Vec<Cell>> {
        let [forward, backward] = meeting.visits.map(|number| {
            let found = |number: u32| self.visits.get(number as usize);
            std::iter::successors(found(number), move |visit| found(visit.parent)).map(|visit| visit.position)
        });
        let mut positions: Vec<u32> = forward.collect();
        positions.pop();
        positions.reverse();
        positions.extend(backward.skip(1));
        let mut key = vec![0; keys.words];
        let layout = |position: u32| {
            let mut boxes = Vec::new();
            self.store.read(position, &mut key);
            keys.read_boxes(&key, &mut boxes);
            boxes
        };
        positions.into_iter().map(layout).collect()
    }
}

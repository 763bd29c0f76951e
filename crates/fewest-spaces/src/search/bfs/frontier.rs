//! The frontier of a breadth-first search from one end: the layer being expanded, and the next.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::work::Work;

use crate::search::closed_set::{ClosedSet, Tag};
use crate::search::space::{Position, StateSpace, Way};

/// A thread's scratch, aligned so that threads share no cache line.
#[repr(align(128))]
pub struct Scratch {
    pub position: Position,
    goal: Option<Vec<u64>>,
}

/// What the ends of one search share.
pub struct Shared<'a> {
    pub space: &'a StateSpace,
    pub closed: ClosedSet,
    pub scratches: Vec<Scratch>,
    pub budget: &'a Budget,
}

impl<'a> Shared<'a> {
    pub fn new(space: &'a StateSpace, threads: usize, budget: &'a Budget) -> Result<Shared<'a>, Stop> {
        let scratches = (0..threads).map(|_| Ok(Scratch { position: Position::start(space, budget)?, goal: None }));
        Ok(Shared {
            space,
            closed: ClosedSet::new(space, threads, budget)?,
            scratches: scratches.collect::<Result<_, _>>()?,
            budget,
        })
    }
}

pub struct Frontier {
    way: Way,
    /// Every position up to this depth is stored.
    pub depth: u64,
    /// The records at that depth.
    pub layer: Vec<u64>,
    /// The words of `layer` that have been expanded.
    done: usize,
    next: Vec<u64>,
    /// The sizes of the layers, in positions.
    pub sizes: Vec<u64>,
    memory: Reservation,
}

impl Frontier {
    /// Starts from `keys`, which lie one after another and have not been stored.
    pub fn new(shared: &mut Shared<'_>, way: Way, mut keys: Vec<u64>) -> Result<Frontier, Stop> {
        let (width, memory) = (shared.space.packing.width, shared.budget.reserve(8 * keys.len())?);
        let mut ticker = shared.budget.ticker();
        for key in keys.chunks_exact_mut(width) {
            ticker.spend(width)?;
            Tag::new(way, 0).stamp(key);
            shared.closed.insert(key, shared.budget)?;
        }
        let sizes = vec![(keys.len() / width) as u64];
        Ok(Frontier { way, depth: 0, layer: keys, done: 0, next: Vec::new(), sizes, memory })
    }

    pub fn is_between_layers(&self) -> bool {
        self.done == 0
    }

    /// Expands part of the layer. Returns the record of a new position that the other end has reached, or,
    /// with `seek_goal`, that is a goal. The frontier cannot go on after a meeting.
    pub fn advance(&mut self, shared: &mut Shared<'_>, work: Work, seek_goal: bool) -> Result<Option<Vec<u64>>, Stop> {
        let Shared { space, closed, scratches, budget } = shared;
        let (space, way, tag) = (*space, self.way, Tag::new(self.way, self.depth + 1));
        let end = self.layer.len().min(self.done + closed.batch(work, budget));
        let meeting =
            closed.round(&self.layer[self.done..end], scratches, budget, |scratch, record, outbox, meter| {
                space.unpack(record, &mut scratch.position);
                let disorder = if seek_goal { space.disorder(&scratch.position.cells) } else { usize::MAX };
                scratch.position.for_each_move(space, way, meter, |position, step| {
                    let record = outbox.post(space, position, step, tag);
                    if space.reaches_goal(disorder, step) {
                        scratch.goal = Some(record.to_vec());
                    }
                })
            })?;
        if meeting.is_some() {
            return Ok(meeting);
        }
        let added: usize = closed.fresh().map(<[u64]>::len).sum();
        self.memory.resize(8 * (self.layer.len() + self.next.len() + added + self.sizes.len()))?;
        closed.fresh().for_each(|records| self.next.extend_from_slice(records));
        self.done = end;
        if end == self.layer.len() {
            (self.layer, self.done, self.depth) = (std::mem::take(&mut self.next), 0, self.depth + 1);
            self.sizes.push((self.layer.len() / space.packing.width) as u64);
        }
        Ok(scratches.iter_mut().filter_map(|scratch| scratch.goal.take()).last())
    }
}

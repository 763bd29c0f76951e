//! One end of a breadth-first search: the layer being expanded, and the next.

use crate::budget::{Budget, Reservation, Stop};
use crate::solve::search::closed_set::{Store, Tag};
use crate::solve::search::space::Game;
use crate::solve::search::space::moves::Way;
use crate::solve::search::space::position::Position;
use crate::work::Work;

/// A thread's scratch, aligned so that threads share no cache line.
#[repr(align(128))]
pub(crate) struct Hand {
    pub(crate) position: Position,
    goal: Option<Vec<u64>>,
}

/// What the ends of one search share.
pub(crate) struct Ground<'a> {
    pub(crate) game: &'a Game,
    pub(crate) store: Store,
    pub(crate) hands: Vec<Hand>,
    pub(crate) budget: &'a Budget,
}

impl<'a> Ground<'a> {
    pub(crate) fn new(game: &'a Game, threads: usize, budget: &'a Budget) -> Result<Ground<'a>, Stop> {
        let hands = (0..threads).map(|_| Ok(Hand { position: Position::start(game, budget)?, goal: None }));
        Ok(Ground { game, store: Store::new(game, threads, budget)?, hands: hands.collect::<Result<_, _>>()?, budget })
    }
}

pub(crate) struct Wave {
    way: Way,
    /// Every position up to this depth is stored.
    pub(crate) depth: u64,
    /// The records at that depth.
    pub(crate) layer: Vec<u64>,
    /// The words of `layer` that have been expanded.
    done: usize,
    next: Vec<u64>,
    /// The sizes of the layers, in positions.
    pub(crate) sizes: Vec<u64>,
    memory: Reservation,
}

impl Wave {
    /// Starts from `keys`, which lie one after another and have not been stored.
    pub(crate) fn new(ground: &mut Ground<'_>, way: Way, mut keys: Vec<u64>) -> Result<Wave, Stop> {
        let (width, memory) = (ground.game.packing.width, ground.budget.reserve(8 * keys.len())?);
        let mut ticker = ground.budget.ticker();
        for key in keys.chunks_exact_mut(width) {
            ticker.spend(width)?;
            Tag::new(way, 0).stamp(key);
            ground.store.insert(key, ground.budget)?;
        }
        let sizes = vec![(keys.len() / width) as u64];
        Ok(Wave { way, depth: 0, layer: keys, done: 0, next: Vec::new(), sizes, memory })
    }

    pub(crate) fn is_between_layers(&self) -> bool {
        self.done == 0
    }

    /// Expands part of the layer. Returns the record of a new position that the other end has reached, or,
    /// with `seek_goal`, that is a goal. The wave cannot go on after a meeting.
    pub(crate) fn advance(
        &mut self,
        ground: &mut Ground<'_>,
        work: Work,
        seek_goal: bool,
    ) -> Result<Option<Vec<u64>>, Stop> {
        let Ground { game, store, hands, budget } = ground;
        let (game, way, tag) = (*game, self.way, Tag::new(self.way, self.depth + 1));
        let end = self.layer.len().min(self.done + store.batch(work, budget));
        let meeting = store.round(&self.layer[self.done..end], hands, budget, |hand, record, outbox, meter| {
            game.unpack(record, &mut hand.position);
            let disorder = if seek_goal { game.disorder(&hand.position.cells) } else { usize::MAX };
            hand.position.for_each_move(game, way, meter, |position, step| {
                let record = outbox.post(game, position, step, tag);
                if game.reaches_goal(disorder, step) {
                    hand.goal = Some(record.to_vec());
                }
            })
        })?;
        if meeting.is_some() {
            return Ok(meeting);
        }
        let added: usize = store.fresh().map(<[u64]>::len).sum();
        self.memory.resize(8 * (self.layer.len() + self.next.len() + added + self.sizes.len()))?;
        store.fresh().for_each(|records| self.next.extend_from_slice(records));
        self.done = end;
        if end == self.layer.len() {
            (self.layer, self.done, self.depth) = (std::mem::take(&mut self.next), 0, self.depth + 1);
            self.sizes.push((self.layer.len() / game.packing.width) as u64);
        }
        Ok(hands.iter_mut().filter_map(|hand| hand.goal.take()).last())
    }
}

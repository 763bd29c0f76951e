//! One vehicle: where it is, the stops that it has yet to make, and its route.

use std::collections::VecDeque;
use std::sync::Arc;

use fewest_model::puzzle::TripStop;

use crate::clock::{PAST, Time};
use crate::site::{Driver, Site};

/// A stop that is yet to be made.
#[derive(Clone, Debug)]
pub struct Errand {
    /// Sorted.
    pub cells: Arc<[u32]>,
    pub wait: Time,
    /// Whether the vehicle has a load afterwards.
    pub is_loaded: bool,
    /// As the caller is shown it.
    pub stated: TripStop,
}

/// A move of a route. Its times are forecasts, which also state the order of conflicting moves.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub lane: u32,
    pub start: Time,
    pub end: Time,
    /// The waits of the stops that it makes.
    pub wait: Time,
    /// The number of stops that the vehicle has ever made, once this move is over.
    pub made: usize,
}

/// A vehicle between two moves.
#[derive(Clone, Copy, Debug)]
pub struct Stand {
    pub cell: u32,
    pub pose: u32,
    pub made: usize,
    /// The end of the move before, or [`PAST`].
    pub arrival: Time,
    /// When its waits are over.
    pub free: Time,
}

#[derive(Clone, Debug)]
pub struct Vehicle {
    pub label: u32,
    pub class: u32,
    /// Where it is before the first move of `route`.
    pub origin: Stand,
    pub is_loaded: bool,
    pub errands: VecDeque<Errand>,
    pub route: VecDeque<Step>,
    /// So many moves of `route` are released.
    pub held: usize,
    pub is_halted: bool,
    /// Whether its rule is `"none"`.
    pub is_still: bool,
    /// In the caller's time: no move is released before this.
    pub waits_until: f64,
    /// The waits of stops that were sent to it where it stood. They begin at the next release.
    pub owed_wait: Time,
    /// When it began its oldest released move.
    pub driving_since: Time,
    /// When it last made a stop, or got one while it had none. `None` until a release tells that time.
    pub last_progress: Option<Time>,
}

impl Vehicle {
    pub fn is_frozen(&self) -> bool {
        self.is_halted || self.is_still
    }

    /// Where it is after so many moves of its route.
    #[inline]
    pub fn stand(&self, site: &Site, moves: usize) -> Stand {
        let Some(last) = moves.checked_sub(1) else { return self.origin };
        let step = &self.route[last];
        let road = site.roads.get(step.lane);
        Stand { cell: road.to, pose: road.pose, made: step.made, arrival: step.end, free: step.end + step.wait }
    }

    /// Where its route ends.
    #[inline]
    pub fn rest(&self, site: &Site) -> Stand {
        self.stand(site, self.route.len())
    }

    /// Where its released moves end.
    #[inline]
    pub fn anchor(&self, site: &Site) -> Stand {
        self.stand(site, self.held)
    }

    /// The start of a move as others must count it. Nobody may get in ahead of one that is released.
    #[inline]
    pub fn claimed_from(&self, index: usize) -> Time {
        if index < self.held { PAST } else { self.route[index].start }
    }

    /// The stop that comes after `made` so many.
    #[inline]
    pub fn errand(&self, made: usize) -> Option<&Errand> {
        self.errands.get(made - self.origin.made)
    }

    #[inline]
    pub fn is_loaded_after(&self, made: usize) -> bool {
        let last = (made - self.origin.made).checked_sub(1);
        last.map_or(self.is_loaded, |last| self.errands[last].is_loaded)
    }

    #[inline]
    pub fn driver<'a>(&self, site: &'a Site, made: usize) -> Driver<'a> {
        site.driver(self.class, self.is_loaded_after(made))
    }

    /// The number of stops that are made once it stands on `cell`, and the waits of the new ones.
    #[inline]
    pub fn settle(&self, mut made: usize, cell: u32) -> (usize, Time) {
        let mut wait = 0;
        while let Some(errand) = self.errand(made).filter(|errand| errand.cells.binary_search(&cell).is_ok()) {
            made += 1;
            wait += errand.wait;
        }
        (made, wait)
    }

    /// Drops the stops up to `made`, and takes on the load that they leave.
    pub fn finish_stops(&mut self, made: usize) {
        self.is_loaded = self.is_loaded_after(made);
        self.errands.drain(..made - self.origin.made);
        self.origin.made = made;
    }
}

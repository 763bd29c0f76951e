//! What the vehicles drive on: the lanes, what each takes from the others, who may take it, and which are shut now.

mod class;
mod dead_ends;
mod footprints;
mod lists;
mod roads;
mod traps;

use fewest_base::budget::Stop;
use fewest_model::puzzle::Finite;

pub use class::{Access, Class, Pace};
pub use footprints::Footprints;
pub use roads::Roads;

use crate::clock::Time;

/// Cells, or the lanes between two cells.
pub enum Closure {
    Cells(Vec<u32>),
    Lanes(Vec<u32>),
}

pub struct Site {
    pub roads: Roads,
    pub footprints: Footprints,
    /// By cell: how deep it lies in a dead end, in typical moves.
    pub dead_end_depths: Vec<f32>,
    classes: Vec<Class>,
    is_cell_closed: Vec<bool>,
    is_lane_closed: Vec<bool>,
    /// By lane: whether it is closed, leads to a closed cell, or conflicts with a vehicle that stays where it is.
    is_shut: Vec<bool>,
}

/// The site as one class of vehicles finds it now, either with a load or without.
#[derive(Clone, Copy)]
pub struct Driver<'a> {
    pub site: &'a Site,
    class: &'a Class,
    access: &'a Access,
}

impl Site {
    /// The site, and each label's class.
    pub fn new(puzzle: &Finite) -> Result<(Site, Vec<u32>), Stop> {
        let roads = Roads::new(puzzle);
        let footprints = Footprints::new(puzzle, &roads)?;
        let (classes, of_label) = class::classify(puzzle, &roads)?;
        let is_cell_closed = vec![false; roads.cell_count()];
        let is_lane_closed = vec![false; roads.lanes.len()];
        let is_shut = is_lane_closed.clone();
        let dead_end_depths = dead_ends::depths(&roads);
        Ok((Site { roads, footprints, dead_end_depths, classes, is_cell_closed, is_lane_closed, is_shut }, of_label))
    }

    #[inline]
    pub fn driver(&self, class: u32, is_loaded: bool) -> Driver<'_> {
        let class = &self.classes[class as usize];
        Driver { site: self, class, access: &class.access[usize::from(is_loaded)] }
    }

    /// About how long a move of this class takes.
    #[inline]
    pub fn typical(&self, class: u32) -> Time {
        self.classes[class as usize].typical
    }

    /// Returns whether that is a change. It takes effect with the next [`Site::survey`].
    pub fn set_closed(&mut self, closure: &Closure, is_closed: bool) -> bool {
        let (numbers, flags) = match closure {
            Closure::Cells(cells) => (cells, &mut self.is_cell_closed),
            Closure::Lanes(lanes) => (lanes, &mut self.is_lane_closed),
        };
        let is_change = numbers.iter().any(|&number| flags[number as usize] != is_closed);
        for &number in numbers {
            flags[number as usize] = is_closed;
        }
        is_change
    }

    pub fn is_closed(&self, lane: u32) -> bool {
        self.is_lane_closed[lane as usize] || self.is_cell_closed[self.roads.get(lane).to as usize]
    }

    /// Finds the lanes that are shut, given the spots that stay marked. Returns whether they are others than before.
    pub fn survey(&mut self, frozen_spots: &[u32]) -> bool {
        let mut is_frozen = vec![false; self.footprints.spot_count];
        for &spot in frozen_spots {
            is_frozen[spot as usize] = true;
        }
        let is_shut = |lane: u32| self.is_closed(lane) || self.needs(lane).any(|spot| is_frozen[spot as usize]);
        let is_shut: Vec<bool> = (0..self.roads.lanes.len() as u32).map(is_shut).collect();
        let has_changed = is_shut != self.is_shut;
        self.is_shut = is_shut;
        has_changed
    }

    /// The spots that a move needs, beside the cell that it starts on.
    #[inline]
    pub fn needs(&self, lane: u32) -> impl Iterator<Item = u32> {
        std::iter::once(self.roads.get(lane).to).chain(self.footprints.move_needs(lane).iter().copied())
    }

    /// The cells on which no other vehicle may stand during a move, beside the one that it starts on.
    #[inline]
    pub fn sweeps(&self, lane: u32) -> impl Iterator<Item = u32> {
        std::iter::once(self.roads.get(lane).to).chain(self.footprints.passed_by(lane))
    }
}

impl<'a> Driver<'a> {
    /// Whether the puzzle's rules let it take a lane from this pose.
    #[inline]
    pub fn may_take(self, pose: u32, lane: u32) -> bool {
        self.access.may_take[lane as usize] && !self.site.roads.forbids_turn(self.access.vehicle_type, pose, lane)
    }

    /// Whether they do, and the lane is not shut.
    #[inline]
    pub fn can_take(self, pose: u32, lane: u32) -> bool {
        !self.site.is_shut[lane as usize] && self.may_take(pose, lane)
    }

    #[inline]
    pub fn lanes_from(self, pose: u32) -> impl Iterator<Item = u32> + use<'a> {
        let roads = &self.site.roads;
        roads.leaving(roads.cell_of(pose)).filter(move |&lane| self.can_take(pose, lane))
    }

    #[inline]
    pub fn pace(self, lane: u32) -> Pace {
        self.class.paces[self.site.roads.get(lane).sort as usize]
    }

    /// What a lane adds to the price of a route that never waits.
    #[inline]
    pub fn price(self, lane: u32) -> Time {
        let pace = self.pace(lane);
        pace.duration + pace.toll
    }

    #[inline]
    pub fn is_trap(self, pose: u32) -> bool {
        self.access.traps[pose as usize]
    }
}

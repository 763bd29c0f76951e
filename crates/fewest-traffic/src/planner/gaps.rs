//! The times at which one vehicle may use a cell or a lane, worked out as a search comes to them.

use std::ops::Range;

use crate::clock::{NEVER, PAST, Time};
use crate::plan::{Plan, Span};
use crate::site::Site;

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub low: Time,
    pub high: Time,
    /// Whether a vehicle that rests there would have to make way first.
    pub evicts: bool,
}

/// How a search sees the other vehicles.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub site: &'a Site,
    pub plan: &'a Plan,
    pub vehicle: u32,
    /// The vehicles that are yet to be routed. Each is expected to be gone `grace` after it is free.
    pub unrouted: &'a [u32],
    pub grace: Time,
    /// Whether other vehicles that rest may be asked to make way.
    pub may_evict: bool,
}

impl View<'_> {
    /// Adds the gaps between spans, which are sorted by their starts.
    fn add_gaps(&self, spans: &[Span], gaps: &mut Vec<Gap>) {
        let mut low = PAST;
        let mut evicts = false;
        for span in spans.iter().filter(|span| span.vehicle != self.vehicle) {
            if span.start > low {
                gaps.push(Gap { low, high: span.start, evicts });
            }
            if !span.is_rest() {
                low = low.max(span.end);
                continue;
            }
            let other = self.plan.get(span.vehicle);
            let free = other.rest(self.site).free.max(self.plan.floor);
            if self.unrouted.contains(&span.vehicle) {
                low = low.max(free + self.grace);
            } else if self.may_evict {
                low = low.max(free + self.site.typical(other.class));
                evicts = true;
            } else {
                return;
            }
        }
        gaps.push(Gap { low, high: NEVER, evicts });
    }
}

#[derive(Clone, Default)]
struct Known {
    round: u64,
    gaps: Range<u32>,
}

/// The gaps of one search. Each has a number, and a cell has its gaps once for each pose on it.
pub struct Gaps {
    round: u64,
    of_pose: Vec<Known>,
    of_lane: Vec<Known>,
    all: Vec<Gap>,
    merged: Vec<Span>,
}

impl Gaps {
    pub fn new(site: &Site) -> Gaps {
        let has_spacing = site.footprints.spot_count > site.roads.cell_count();
        Gaps {
            round: 0,
            of_pose: vec![Known::default(); site.roads.pose_count()],
            of_lane: vec![Known::default(); if has_spacing { site.roads.lanes.len() } else { 0 }],
            all: Vec::new(),
            merged: Vec::new(),
        }
    }

    pub fn forget(&mut self) {
        self.round += 1;
        self.all.clear();
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn get(&self, number: u32) -> Gap {
        self.all[number as usize]
    }

    /// The numbers of a pose's gaps, earliest first.
    #[inline]
    pub fn of_pose(&mut self, view: &View<'_>, pose: u32, cell: u32) -> Range<u32> {
        let known = &mut self.of_pose[pose as usize];
        if known.round != self.round {
            let first = self.all.len() as u32;
            view.add_gaps(view.plan.bookings.on(cell), &mut self.all);
            *known = Known { round: self.round, gaps: first..self.all.len() as u32 };
        }
        known.gaps.clone()
    }

    /// The first time from `earliest` on at which the lane is free for so long, and whether that evicts a vehicle.
    #[inline]
    pub fn departure(&mut self, view: &View<'_>, lane: u32, earliest: Time, duration: Time) -> Option<(Time, bool)> {
        let needs = view.site.footprints.move_needs(lane);
        if needs.is_empty() {
            return Some((earliest, false));
        }
        let known = &mut self.of_lane[lane as usize];
        if known.round != self.round {
            self.merged.clear();
            self.merged.extend(needs.iter().flat_map(|&spot| view.plan.bookings.on(spot)));
            self.merged.sort_unstable_by_key(|span| span.start);
            let first = self.all.len() as u32;
            view.add_gaps(&self.merged, &mut self.all);
            *known = Known { round: self.round, gaps: first..self.all.len() as u32 };
        }
        let gaps = &self.all[known.gaps.start as usize..known.gaps.end as usize];
        let gap = gaps.iter().find(|gap| earliest.max(gap.low) + duration <= gap.high)?;
        Some((earliest.max(gap.low), gap.evicts))
    }
}

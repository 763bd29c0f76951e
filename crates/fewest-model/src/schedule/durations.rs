//! How long moves and waits last, in the unit of a schedule's times.

use crate::puzzle::{DECIMALS, Finite, Label, Lane, UNIT_SPEED, Waypoint};

/// The thousandths in a whole unit of time or of length.
const WHOLE: u64 = 10u64.pow(DECIMALS);

/// The unit is a thousandth, unless every move and wait of the puzzle lasts a whole number.
#[derive(Clone, Copy, Debug)]
pub struct Durations {
    /// The digits of a time that stand after the decimal point.
    pub decimals: u32,
    has_lengths: bool,
}

impl Finite {
    /// It takes time linear in the labels and their stops.
    pub fn durations(&self) -> Durations {
        let has_lengths = self.board.has_lengths();
        let fine = Durations::in_thousandths(self);
        let has_fractions = |label: &Label| {
            let waits = label.stops().iter().map(|stop| stop.wait);
            waits.chain([label.ready, fine.over(1, label.speed)]).any(|time| time % WHOLE != 0)
        };
        let has_delays = self.board.table().is_some_and(|table| table.has_delays);
        let mut timed_labels = self.setting.labels.iter().filter(|label| label.has_times());
        let is_fine = has_lengths || has_delays || timed_labels.any(has_fractions);
        if is_fine { fine } else { Durations { decimals: 0, has_lengths } }
    }
}

impl Durations {
    pub(crate) fn in_thousandths(puzzle: &Finite) -> Durations {
        Durations { decimals: DECIMALS, has_lengths: puzzle.board.has_lengths() }
    }

    /// A move of this length at this speed, rounded up to a thousandth. Its length is 1 on a board without lengths.
    #[inline]
    pub fn over(self, length: u64, speed: u64) -> u64 {
        let length = if self.has_lengths { length } else { length * WHOLE };
        if speed == UNIT_SPEED {
            return self.of_thousandths(length);
        }
        let time = (u128::from(length) * u128::from(UNIT_SPEED)).div_ceil(speed.into());
        self.of_thousandths(time.try_into().unwrap_or(u64::MAX))
    }

    /// A move along a lane by a piece of this speed, with the lane's limits and its wait.
    pub fn along(self, lane: &Lane, speed: u64) -> u64 {
        self.over(lane.length, lane.speed_for(speed)).saturating_add(self.of_thousandths(lane.wait))
    }

    /// The waits at these stops together.
    pub fn at(self, stops: &[Waypoint]) -> u64 {
        self.of_thousandths(stops.iter().fold(0, |sum, stop| stop.wait.saturating_add(sum)))
    }

    /// When a piece on this start may set out: once it is ready, and has then waited at the stops that it makes there.
    pub fn departure(self, label: &Label, start: u32) -> u64 {
        self.of_thousandths(label.ready).saturating_add(self.on_start(label, start))
    }

    /// When a piece arrives that makes no move.
    pub fn arrival_in_place(self, label: &Label, start: u32) -> u64 {
        if self.on_start(label, start) > 0 { self.departure(label, start) } else { 0 }
    }

    fn on_start(self, label: &Label, start: u32) -> u64 {
        self.at(&label.stops()[..label.stops_made(0, start) as usize])
    }

    #[inline]
    fn of_thousandths(self, time: u64) -> u64 {
        if self.decimals == 0 { time / WHOLE } else { time }
    }
}

//! How long moves and waits last, in thousandths, by the checker's own arithmetic.

use fewest_model::puzzle::{Finite, Label, Lane, UNIT_SPEED, Waypoint};

const THOUSANDTHS: u64 = 1000;

/// A move of this length at this speed, rounded up. Its length is 1 on a board without lengths.
pub(super) fn over(puzzle: &Finite, length: u64, speed: u64) -> u64 {
    let thousandths = u128::from(length) * if puzzle.board.has_lengths() { 1 } else { u128::from(THOUSANDTHS) };
    (thousandths * u128::from(UNIT_SPEED)).div_ceil(speed.into()).try_into().unwrap_or(u64::MAX)
}

/// A move along a lane at the lesser of a piece's speed and the lane's limits, and then the lane's wait.
pub(super) fn along(puzzle: &Finite, lane: &Lane, speed: u64) -> u64 {
    let share =
        lane.speed_percent.map(|percent| u128::from(speed) * u128::from(percent) / u128::from(100 * UNIT_SPEED));
    let limits = share.map(|share| share.max(1) as u64).into_iter().chain(lane.speed);
    over(puzzle, lane.length, limits.fold(speed, u64::min)).saturating_add(lane.wait)
}

/// A piece as its moves are followed in time.
pub(super) struct Traveller<'a> {
    label: &'a Label,
    stops_ahead: &'a [Waypoint],
    /// When it may set out on its next move.
    pub(super) ready: i128,
    /// When its last move and its last wait are over, or 0 if it has had neither.
    pub(super) arrival: i128,
}

impl<'a> Traveller<'a> {
    /// A wait on its start begins when it is ready.
    pub(super) fn on_start(puzzle: &'a Finite, piece: usize) -> Traveller<'a> {
        let label = puzzle.label_of(piece);
        let mut traveller = Traveller { label, stops_ahead: label.stops(), ready: 0, arrival: 0 };
        traveller.stand(puzzle.pieces[piece].start, label.ready.into());
        if traveller.ready == label.ready.into() {
            traveller.arrival = 0;
        }
        traveller
    }

    /// Stands it on a cell from this time on, so that it makes the stops that are due there.
    pub(super) fn stand(&mut self, cell: u32, time: i128) {
        self.ready = time;
        while let [stop, later @ ..] = self.stops_ahead
            && stop.cells.binary_search(&cell).is_ok()
        {
            self.ready += i128::from(stop.wait);
            self.stops_ahead = later;
        }
        self.arrival = self.ready;
    }

    /// Whether it leaves the board from the cell on which it stands.
    pub(super) fn leaves_from(&self, cell: u32) -> bool {
        self.stops_ahead.is_empty() && self.label.leaves_at(cell)
    }

    /// Its earliest arrival, if its moves take at least so long.
    pub(super) fn arrival_after(&self, moving: i128) -> i128 {
        let waiting: i128 = self.stops_ahead.iter().map(|stop| i128::from(stop.wait)).sum();
        if moving == 0 { self.arrival } else { self.ready + moving + waiting }
    }
}

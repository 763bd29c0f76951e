//! The calls that a fleet's controller makes.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::quoted;
use fewest_model::answer::Move;
use fewest_model::puzzle::{Finite, Place, Puzzle, TripStop};

use crate::admit;
use crate::clock::Clock;
use crate::plan::Plan;
use crate::planner::Planner;
use crate::site::Site;
use crate::stuck::Inquiry;

/// The share of the time limit that planning may take. The rest is for ending it, and for the release itself.
const PLANNING_SHARE: f64 = 0.9;

/// How a [`Traffic`] plans. Start from the default and set what you need.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrafficOptions {
    /// The longest that one [`Traffic::release`] takes. Default a tenth of a second.
    ///
    /// With `None`, each call ends when its counted work is done, and the same calls always give the same moves.
    pub time_limit: Option<Duration>,
    /// The most threads to use. On a large site they find the distances to several stops at once. Default 1.
    pub threads: usize,
    /// The seed of the planner's random choices.
    pub seed: u64,
}

impl Default for TrafficOptions {
    fn default() -> TrafficOptions {
        TrafficOptions { time_limit: Some(Duration::from_millis(100)), threads: 1, seed: 0 }
    }
}

/// Routes vehicles whose orders keep coming, and says which moves are safe to drive.
///
/// It has no clock: each time is the caller's own, from 0, in the unit of the puzzle's speeds. A call that fails leaves
/// the traffic as it was.
///
/// ```
/// use fewest::{Board, Setup, Traffic, TrafficOptions, TripStop};
///
/// // `ben` is idle in a corridor that has one side cell.
/// let mut setup = Setup::new(Board::grid(5, 2, |x, y| y == 0 || x == 3)?);
/// setup.start("ada", (0, 0)).start("ben", (2, 0));
/// let mut options = TrafficOptions::default();
/// options.time_limit = None;
/// let mut traffic = Traffic::new(&setup.build()?, &options)?;
///
/// traffic.send("ada", [TripStop::at((4, 0)).wait(2.0), TripStop::at((0, 0))])?;
/// let mut now = 0.0;
/// while !traffic.stops("ada")?.is_empty() {
///     let moves = traffic.release(now, 1)?;
///     now += 1.0;
///     for one in moves {
///         traffic.arrived(&one.piece, now)?;
///     }
/// }
/// assert_eq!(now, 10.0);
/// # Ok::<(), fewest::Error>(())
/// ```
pub struct Traffic {
    puzzle: Arc<Finite>,
    time_limit: Option<Duration>,
    clock: Clock,
    pub(crate) site: Site,
    pub(crate) plan: Plan,
    pub(crate) planner: Planner,
}

impl Traffic {
    /// Takes the board, the vehicles and their keys from a puzzle. Its goal, if it has one, plays no part.
    ///
    /// Fails, naming the cause, for a puzzle that has no schedule, for an `exit`, and for moving pieces that share a label.
    pub fn new(puzzle: &Puzzle, options: &TrafficOptions) -> Result<Traffic, Error> {
        let puzzle = admit::puzzle(puzzle)?;
        let (site, classes) = Site::new(&puzzle)?;
        let plan = Plan::new(&site, admit::vehicles(&puzzle, &site, &classes));
        let planner = Planner::new(&site, &plan, options.threads, options.seed);
        let mut traffic = Traffic {
            puzzle: puzzle.clone(),
            time_limit: options.time_limit,
            clock: Clock::default(),
            site,
            plan,
            planner,
        };
        traffic.survey();
        for label in puzzle.setting.labels.iter().filter(|label| !label.stops().is_empty()) {
            traffic.send(&label.name, puzzle.stated_stops(label))?;
        }
        Ok(traffic)
    }

    /// Adds stops to the vehicle's own. They count from the end of its released moves.
    ///
    /// A stop on the cell where it stands is made at once, and its wait begins with the next [`Traffic::release`].
    pub fn send(&mut self, vehicle: &str, stops: impl IntoIterator<Item = TripStop>) -> Result<(), Error> {
        let number = admit::vehicle(&self.puzzle, vehicle)?;
        let errands = admit::errands(&self.puzzle, &self.site, self.plan.get(number), stops)?;
        if !errands.is_empty() {
            self.plan.add_errands(&self.site, number, errands);
            self.planner.note_stops(number);
        }
        Ok(())
    }

    /// Plans again if need be, and returns the moves that are newly safe to drive, each vehicle's in their order.
    ///
    /// No vehicle then holds more than `ahead` moves. A released move is never taken back, and is safe however late any
    /// other runs. Call this after each event, when a wait ends, and now and then while any stop is yet to be made.
    pub fn release(&mut self, now: f64, ahead: usize) -> Result<Vec<Move>, Error> {
        if ahead == 0 {
            return Err(Error::new("`ahead` must be at least 1"));
        }
        self.clock = self.clock.advanced_to(now)?;
        let budget = match self.time_limit {
            Some(limit) => Budget::unlimited().time_limit(limit.mul_f64(PLANNING_SHARE)),
            None => Budget::unlimited(),
        };
        self.plan.date_errands(self.clock);
        self.planner.run(&self.site, &mut self.plan, self.clock.now(), &budget);
        let mut moves = Vec::new();
        for number in self.plan.numbers() {
            while self.plan.get(number).held < ahead && self.plan.can_release(&self.site, number, self.clock) {
                moves.push(self.stated_move(number, self.plan.get(number).held));
                self.plan.release(&self.site, number, self.clock.now());
            }
        }
        Ok(moves)
    }

    /// Says that the vehicle's oldest released move has ended.
    pub fn arrived(&mut self, vehicle: &str, now: f64) -> Result<(), Error> {
        let number = admit::vehicle(&self.puzzle, vehicle)?;
        if self.plan.get(number).held == 0 {
            return Err(Error::new(format!("{} holds no released move, so it cannot have arrived", quoted(vehicle))));
        }
        self.clock = self.clock.advanced_to(now)?;
        let made_before = self.plan.get(number).origin.made;
        let surprise = self.plan.arrive(&self.site, number, self.clock);
        let vehicle = self.plan.get(number);
        let in_moves = surprise as f64 / self.site.typical(vehicle.class) as f64;
        self.planner.note_arrival(number, vehicle.origin.made > made_before, in_moves);
        if vehicle.is_halted {
            self.survey();
        }
        Ok(())
    }

    /// The stops that the vehicle has yet to make. A stop is made on arrival, before its wait.
    pub fn stops(&self, vehicle: &str) -> Result<Vec<TripStop>, Error> {
        let vehicle = self.plan.get(admit::vehicle(&self.puzzle, vehicle)?);
        Ok(vehicle.errands.iter().map(|errand| errand.stated.clone()).collect())
    }

    /// The moves that are planned for the vehicle but not released. Any later call may change them.
    pub fn route(&self, vehicle: &str) -> Result<Vec<Move>, Error> {
        let number = admit::vehicle(&self.puzzle, vehicle)?;
        let vehicle = self.plan.get(number);
        Ok((vehicle.held..vehicle.route.len()).map(|index| self.stated_move(number, index)).collect())
    }

    /// Releases no more moves to the vehicle, and routes the others round it. The moves that it holds stay reserved.
    pub fn halt(&mut self, vehicle: &str) -> Result<(), Error> {
        self.set_halted(vehicle, true)
    }

    /// Ends a [`Traffic::halt`].
    pub fn resume(&mut self, vehicle: &str) -> Result<(), Error> {
        self.set_halted(vehicle, false)
    }

    /// Releases no more moves onto a cell or a station, or along a lane. A vehicle may leave a closed cell.
    pub fn close(&mut self, place: impl Into<Place>) -> Result<(), Error> {
        self.set_closed(&place.into(), true)
    }

    /// Ends a [`Traffic::close`] of the same place.
    pub fn open(&mut self, place: impl Into<Place>) -> Result<(), Error> {
        self.set_closed(&place.into(), false)
    }

    /// Each vehicle that cannot now reach its next stop, with the reason. It keeps its stops, and goes on when it can.
    pub fn stuck(&self) -> BTreeMap<Arc<str>, String> {
        let inquiry = Inquiry { puzzle: &self.puzzle, site: &self.site, plan: &self.plan };
        let entry = |number: u32| Some((self.name(number).clone(), inquiry.reason(number, self.planner.knot(number))?));
        self.plan.numbers().filter_map(entry).collect()
    }

    fn name(&self, number: u32) -> &Arc<str> {
        self.puzzle.setting.name(self.plan.get(number).label)
    }

    fn stated_move(&self, number: u32, index: usize) -> Move {
        let roads = &self.site.roads;
        let vehicle = self.plan.get(number);
        let step = vehicle.route[index];
        let road = roads.get(step.lane);
        let [from, to] = [road.from, road.to].map(|cell| self.puzzle.board.name(roads.slot_of(cell)));
        let makes_stops = step.made > vehicle.stand(&self.site, index).made;
        Move {
            lane: roads.table.as_ref().and_then(|table| table.get(step.lane).id.clone()),
            stops: makes_stops.then_some(step.made as u32),
            ..Move::between(self.name(number), from, to)
        }
    }

    fn set_halted(&mut self, vehicle: &str, is_halted: bool) -> Result<(), Error> {
        let vehicle = &mut self.plan.vehicles[admit::vehicle(&self.puzzle, vehicle)? as usize];
        if vehicle.is_halted != is_halted {
            vehicle.is_halted = is_halted;
            self.survey();
        }
        Ok(())
    }

    fn set_closed(&mut self, place: &Place, is_closed: bool) -> Result<(), Error> {
        let closure = admit::closure(&self.puzzle, &self.site, place)?;
        if self.site.set_closed(&closure, is_closed) {
            self.survey();
        }
        Ok(())
    }

    /// Finds the lanes that are shut, and takes the moves out of the plan that can no longer be made.
    fn survey(&mut self) {
        let frozen: Vec<u32> = self.plan.numbers().filter(|&number| self.plan.get(number).is_frozen()).collect();
        for &number in &frozen {
            self.plan.splice(&self.site, number, self.plan.get(number).held, &[]);
        }
        let spots: Vec<u32> = frozen.iter().flat_map(|&number| self.plan.spots_of(&self.site, number)).collect();
        let have_lanes_changed = self.site.survey(&spots);
        self.plan.retime(&self.site, self.clock.now());
        self.planner.note_survey(have_lanes_changed);
    }
}

impl fmt::Debug for Traffic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Traffic")
            .field("vehicles", &self.plan.vehicles.len())
            .field("now", &self.clock.exact())
            .finish_non_exhaustive()
    }
}

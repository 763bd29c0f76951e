//! Validates `stops`, `ready` and `speed`.

use std::sync::Arc;

use fewest_base::error::{Error, Origin, Stated};
use fewest_base::words::{counted, quoted, suggestion};
use serde::{Deserialize, Serialize};

use super::{Cell, Finite, FiniteBoard, Label, Lane, Setting, Setup, UNIT_SPEED, lane_setup};
use crate::schedule::{self, Durations};

/// A place on which a piece must stand before it ends on its goal.
///
/// ```
/// use fewest::{Board, Budget, Setup, Solver, TripStop};
/// let mut setup = Setup::new(Board::rectangle(5, 1)?);
/// setup.piece("cart", "b1", "c1").stop("cart", TripStop::at("e1").wait(30.0));
/// assert_eq!(Solver::default().solve(&setup.build()?, &Budget::unlimited()).cost, Some(5.into()));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TripStop {
    /// Any of these cells or stations will do.
    pub any_of: Vec<Cell>,
    /// How long the piece stays.
    pub wait: f64,
    /// Whether it has a load afterwards, if that changes.
    pub loaded: Option<bool>,
}

impl TripStop {
    /// A stop on one cell, or on any cell of a station.
    pub fn at(cell: impl Into<Cell>) -> TripStop {
        TripStop::any_of([cell])
    }

    /// A stop on any of these.
    pub fn any_of(cells: impl IntoIterator<Item = impl Into<Cell>>) -> TripStop {
        TripStop { any_of: cells.into_iter().map(Into::into).collect(), wait: 0.0, loaded: None }
    }

    /// Makes the piece stay so long.
    #[must_use]
    pub fn wait(self, wait: f64) -> TripStop {
        TripStop { wait, ..self }
    }

    /// Says whether the piece has a load afterwards.
    #[must_use]
    pub fn loaded(self, loaded: bool) -> TripStop {
        TripStop { loaded: Some(loaded), ..self }
    }
}

/// A stop on numbered cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waypoint {
    /// Sorted.
    pub cells: Vec<u32>,
    /// In thousandths.
    pub wait: u64,
    /// Whether the piece has a load afterwards.
    pub is_loaded: bool,
}

impl Waypoint {
    /// The stop of a piece that comes to it with or without a load. The error continues "a stop of the piece".
    pub fn new(stop: &TripStop, was_loaded: bool, board: &FiniteBoard) -> Result<Waypoint, String> {
        let mut cells = Vec::new();
        for cell in &stop.any_of {
            let found = match board {
                FiniteBoard::Network(network) => network.find_all(cell),
                FiniteBoard::Grid(_) => board.find(cell).map(|cell| vec![cell]),
            };
            cells.extend(found.map_err(|why| format!("is no cell: {why}"))?);
        }
        cells.sort_unstable();
        cells.dedup();
        if stop.loaded.is_some() && board.network().is_none() {
            return Err("has `loaded`, which needs a graph".to_owned());
        }
        let wait = lane_setup::time("wait", stop.wait)?;
        Ok(Waypoint { cells, wait, is_loaded: stop.loaded.unwrap_or(was_loaded) })
    }
}

impl Finite {
    /// A label's stops as a [`Setup`] takes them.
    pub fn stated_stops(&self, label: &Label) -> Vec<TripStop> {
        let stated = |(stop, was_loaded): (&Waypoint, bool)| TripStop {
            any_of: stop.cells.iter().map(|&cell| self.board.name(cell)).collect(),
            wait: stop.wait as f64 / 1000.0,
            loaded: (stop.is_loaded != was_loaded).then_some(stop.is_loaded),
        };
        label.stops().iter().zip(label.loads()).map(stated).collect()
    }
}

/// What a setup says of its pieces' trips.
#[derive(Clone, Debug, Default)]
pub(super) struct StatedTrips {
    pub(super) stops: Vec<Stated<(u32, TripStop)>>,
    /// A label, or `*`, with its value.
    pub(super) ready: Vec<Stated<(String, f64)>>,
    pub(super) speed: Vec<Stated<(String, f64)>>,
}

impl StatedTrips {
    /// The first key that is stated, and where.
    pub(super) fn first_key(&self) -> Option<Stated<&'static str>> {
        let stops = self.stops.first().map(|stated| ("`stops`", stated.1));
        let ready = self.ready.first().map(|stated| ("`ready`", stated.1));
        stops.or(ready).or(self.speed.first().map(|stated| ("`speed`", stated.1)))
    }
}

pub(super) fn assign(setup: &Setup, board: &FiniteBoard, setting: &mut Setting) -> Result<(), Error> {
    let mut stops: Vec<&Stated<(u32, TripStop)>> = setup.trips.stops.iter().collect();
    stops.sort_by_key(|((label, _), _)| *label);
    for of_label in stops.chunk_by(|a, b| a.0.0 == b.0.0) {
        let ((number, _), origin) = *of_label[0];
        let label = &mut setting.labels[number as usize];
        let name = quoted(&label.name);
        if label.pieces.len() > 1 {
            let pieces = counted(label.pieces.len(), "piece");
            return Err(Error::at(origin, format!("`stops` are for a label with one piece, and {name} has {pieces}")));
        }
        let mut waypoints = Vec::<Waypoint>::new();
        for ((_, stop), origin) in of_label {
            let was_loaded = waypoints.last().map_or(label.is_loaded, |last| last.is_loaded);
            let refusal = |why: String| Error::at(*origin, format!("stop {} of {name} {why}", waypoints.len() + 1));
            waypoints.push(Waypoint::new(stop, was_loaded, board).map_err(refusal)?);
        }
        label.stops = Some(Arc::from(waypoints));
    }
    let ready = |value| lane_setup::time("`ready` time", value);
    assign_by_label("ready", &setup.trips.ready, setting, ready, |label| &mut label.ready)?;
    assign_by_label("speed", &setup.trips.speed, setting, lane_setup::speed, |label| &mut label.speed)
}

/// `*` stands for the labels that are not named, unless a piece has that label.
fn assign_by_label(
    key: &str,
    stated: &[Stated<(String, f64)>],
    setting: &mut Setting,
    read: impl Fn(f64) -> Result<u64, String>,
    field: fn(&mut Label) -> &mut u64,
) -> Result<(), Error> {
    let mut named = Vec::new();
    for ((name, value), origin) in stated {
        let label = setting.find_label(name);
        let who = if label.is_none() && name == "*" { "a piece".to_owned() } else { quoted(name) };
        let value = read(*value).map_err(|why| Error::at(*origin, format!("{who} {why}")))?;
        match label {
            Some(label) => named.push((label, value)),
            None if name == "*" => setting.labels.iter_mut().for_each(|label| *field(label) = value),
            None => {
                let near = suggestion(name, setting.labels.iter().map(|label| &*label.name));
                return Err(Error::at(*origin, format!("`{key}` names {who}, but the start has no such piece{near}")));
            }
        }
    }
    for (label, value) in named {
        *field(&mut setting.labels[label as usize]) = value;
    }
    Ok(())
}

/// Refuses these keys where no schedule applies, and times for a piece that is gone before the first move.
pub(super) fn refuse_without_meaning(setup: &Setup, puzzle: &Finite) -> Result<(), Error> {
    let Some((key, origin)): Option<(_, Origin)> = setup.trips.first_key() else { return Ok(()) };
    if let Some(feature) = puzzle.features().beyond(schedule::TAKES).next() {
        let message =
            format!("{key} applies only where a schedule does, and not to a puzzle with {}", feature.phrase());
        return Err(Error::at(origin, message));
    }
    for (piece, start) in puzzle.pieces.iter().map(|piece| piece.start).enumerate() {
        let label = puzzle.label_of(piece);
        let waits = label.stops().iter().any(|stop| stop.wait > 0);
        if label.is_gone_at_once(start) && (waits || label.ready > 0) {
            let name = quoted(&label.name);
            return Err(Error::at(origin, format!("{name} starts on its exit and is gone at once, so it cannot wait")));
        }
    }
    refuse_crawling(setup, puzzle)
}

/// Like a lane, a piece may not be so slow that a move takes longer than 10^9.
fn refuse_crawling(setup: &Setup, puzzle: &Finite) -> Result<(), Error> {
    let slow = puzzle.setting.labels.iter().filter(|label| label.speed < UNIT_SPEED);
    let Some((label, network)) = slow.min_by_key(|label| label.speed).zip(puzzle.board.network()) else {
        return Ok(());
    };
    let durations = Durations::in_thousandths(puzzle);
    let table = network.lane_table();
    let is_too_slow = |lane: &&Lane| durations.over(lane.length, lane.speed_for(label.speed)) > lane_setup::LONGEST;
    let Some(lane) = table.all().iter().find(is_too_slow) else { return Ok(()) };
    let [from, to] = [lane.from, lane.to].map(|cell| quoted(&network.names[cell as usize]));
    let stated = &setup.trips.speed;
    let origin = stated.iter().find(|((name, _), _)| **name == *label.name).unwrap_or(&stated[0]).1;
    let name = quoted(&label.name);
    Err(Error::at(
        origin,
        format!("the `speed` of {name} is so low that the lane from {from} to {to} takes longer than 10^9"),
    ))
}

//! Turns what a caller names into the plan's own terms, or says what is wrong with it.

use std::collections::VecDeque;
use std::sync::Arc;

use fewest_base::error::Error;
use fewest_base::words::{counted, quoted, suggestion};
use fewest_model::puzzle::{Cell, Feature, Features, Finite, Place, Puzzle, TripStop, Waypoint, features};
use fewest_model::schedule;

use crate::clock::{PAST, Time};
use crate::plan::{Errand, Stand, Vehicle};
use crate::site::{Closure, Site};

/// A goal plays no part, so any kind will do. But a piece that has an exit would leave the board.
const TAKES: Features = Features(features![..schedule::TAKES, GoalList].0 & !features![Exits].0);

pub fn puzzle(puzzle: &Puzzle) -> Result<Arc<Finite>, Error> {
    let refusal = |phrase: &str| {
        Error::new(format!(
            "traffic is for leapers on a grid and pieces on a graph, and not for a puzzle with {phrase}"
        ))
    };
    if let Some(feature) = puzzle.features().beyond(TAKES).next() {
        return Err(match feature {
            Feature::Exits => Error::new("traffic keeps its vehicles on the board, so none may have an `exit`"),
            _ => refusal(feature.phrase()),
        });
    }
    let finite = puzzle.finite().ok_or_else(|| refusal("an endless or vast board"))?;
    for (number, label) in (0..).zip(&finite.setting.labels) {
        if label.pieces.len() > 1 && !finite.setting.is_still(number) {
            let pieces = counted(label.pieces.len(), "piece");
            return Err(Error::new(format!(
                "in traffic each vehicle needs a label of its own, and {} has {pieces}",
                quoted(&label.name)
            )));
        }
    }
    Ok(finite)
}

/// The pieces on their starts, without their stops. `classes` are the labels'.
pub fn vehicles(puzzle: &Finite, site: &Site, classes: &[u32]) -> Vec<Vehicle> {
    let mut vehicles = Vec::with_capacity(puzzle.pieces.len());
    for (index, piece) in puzzle.pieces.iter().enumerate() {
        let label = puzzle.label_of(index);
        let cell = site.roads.cell_at(piece.start);
        let pose = site.roads.pose(cell, puzzle.setting.came_from.get(&piece.start).copied());
        vehicles.push(Vehicle {
            label: piece.label,
            class: classes[piece.label as usize],
            origin: Stand { cell, pose, made: 0, arrival: PAST, free: label.ready as Time },
            is_loaded: label.is_loaded,
            errands: VecDeque::new(),
            route: VecDeque::new(),
            held: 0,
            is_halted: false,
            is_still: puzzle.setting.is_still(piece.label),
            waits_until: label.ready as f64 / 1000.0,
            owed_wait: 0,
            driving_since: 0,
            last_progress: None,
        });
    }
    vehicles
}

/// The number of the one piece that has this label.
pub fn vehicle(puzzle: &Finite, name: &str) -> Result<u32, Error> {
    let Some(label) = puzzle.setting.find_label(name) else {
        let near = suggestion(name, puzzle.setting.labels.iter().map(|label| &*label.name));
        return Err(Error::new(format!("no vehicle has the label {}{near}", quoted(name))));
    };
    match &puzzle.setting.labels[label as usize].pieces {
        pieces if pieces.len() == 1 => Ok(pieces.start as u32),
        pieces => Err(Error::new(format!(
            "{} has {}, so it names no one vehicle",
            quoted(name),
            counted(pieces.len(), "piece")
        ))),
    }
}

/// Stops to follow those that the vehicle has.
pub fn errands(
    puzzle: &Finite,
    site: &Site,
    vehicle: &Vehicle,
    stops: impl IntoIterator<Item = TripStop>,
) -> Result<Vec<Errand>, Error> {
    let mut is_loaded = vehicle.errands.back().map_or(vehicle.is_loaded, |last| last.is_loaded);
    let mut errands = Vec::new();
    for mut stated in stops {
        let name = puzzle.setting.name(vehicle.label);
        let refusal = |why: String| Error::new(format!("stop {} of {} {why}", errands.len() + 1, quoted(name)));
        let waypoint = Waypoint::new(&stated, is_loaded, &puzzle.board).map_err(refusal)?;
        if waypoint.cells.is_empty() {
            return Err(refusal("has no cell".to_owned()));
        }
        if stated.loaded == Some(true) {
            puzzle.admit_load(&puzzle.setting.labels[vehicle.label as usize])?;
        }
        is_loaded = waypoint.is_loaded;
        stated.any_of = stated.any_of.into_iter().map(|cell| as_moves_name_it(puzzle, cell)).collect();
        let cells = waypoint.cells.iter().map(|&slot| site.roads.cell_at(slot)).collect();
        errands.push(Errand { cells, wait: waypoint.wait as Time, is_loaded, stated });
    }
    Ok(errands)
}

/// A station keeps its name.
fn as_moves_name_it(puzzle: &Finite, cell: Cell) -> Cell {
    if puzzle.board.network().is_some_and(|network| network.station(&cell).is_some()) {
        return cell;
    }
    puzzle.board.find(&cell).map_or(cell, |slot| puzzle.board.name(slot))
}

pub fn closure(puzzle: &Finite, site: &Site, place: &Place) -> Result<Closure, Error> {
    let find = |cell: &Cell| puzzle.board.find(cell).map(|slot| site.roads.cell_at(slot)).map_err(Error::new);
    match (place, puzzle.board.network()) {
        (Place::Cell(cell), Some(network)) => Ok(Closure::Cells(network.find_all(cell).map_err(Error::new)?)),
        (Place::Cell(cell), None) => Ok(Closure::Cells(vec![find(cell)?])),
        (Place::Lane([one, other]), _) => {
            let lanes: Vec<u32> = site.roads.joining([find(one)?, find(other)?]).collect();
            if lanes.is_empty() {
                return Err(Error::new(format!(
                    "no lane joins {} and {}",
                    quoted(&one.to_string()),
                    quoted(&other.to_string())
                )));
            }
            Ok(Closure::Lanes(lanes))
        }
    }
}

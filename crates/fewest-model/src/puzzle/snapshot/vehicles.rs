//! What a puzzle says of its vehicles, as it is saved.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::puzzle::{Cell, Finite, Place, Setup};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedVehicles {
    /// In thousandths. `None` leaves the board's default.
    clearance: Option<u64>,
    zones: Vec<Vec<Place>>,
    /// Lists of lanes, each with the labels that keep out of them.
    closed_lanes: Vec<(Vec<[Cell; 2]>, Vec<usize>)>,
    loaded: Vec<usize>,
    /// By label, where the board has several.
    types: Vec<Arc<str>>,
    came_by: Vec<[Cell; 2]>,
}

impl SavedVehicles {
    pub(super) fn of(puzzle: &Finite) -> SavedVehicles {
        let Some(network) = puzzle.board.network() else { return SavedVehicles::default() };
        let name = |cell: u32| puzzle.board.name(cell);
        let mut saved = SavedVehicles { clearance: network.is_site.then_some(0), ..SavedVehicles::default() };
        if let Some(spacing) = &puzzle.setting.spacing {
            saved.clearance = (!spacing.is_default).then_some(spacing.clearance);
            saved.zones = spacing.zones().iter().map(|zone| zone.places(network).collect()).collect();
        }
        let types = puzzle.board.table().map(|table| &table.vehicle_types).filter(|types| types.len() > 1);
        let mut list_numbers = FxHashMap::default();
        for (number, label) in puzzle.setting.labels.iter().enumerate() {
            if let Some(lanes) = &label.closed_lanes {
                let list = *list_numbers.entry(lanes.as_ptr()).or_insert_with(|| {
                    saved.closed_lanes.push((lanes.iter().map(|ends| ends.map(name)).collect(), Vec::new()));
                    saved.closed_lanes.len() - 1
                });
                saved.closed_lanes[list].1.push(number);
            }
            if label.is_loaded {
                saved.loaded.push(number);
            }
            saved.types.extend(types.map(|types| types[label.vehicle as usize].clone()));
        }
        saved.came_by = puzzle.setting.came_from.iter().map(|(&at, &from)| [name(from), name(at)]).collect();
        saved
    }

    /// `None` if it names a label that is not among `labels`.
    pub(super) fn add_to(self, setup: &mut Setup, labels: &[Arc<str>]) -> Option<()> {
        if let Some(clearance) = self.clearance {
            setup.clearance(clearance as f64 / 1000.0);
        }
        for zone in self.zones {
            setup.exclusive(zone);
        }
        for (lanes, kept_out) in self.closed_lanes {
            for label in kept_out {
                setup.keep_out(labels.get(label)?, lanes.iter().cloned().map(Place::Lane));
            }
        }
        for label in self.loaded {
            setup.loaded(labels.get(label)?);
        }
        for (label, vehicle_type) in labels.iter().zip(self.types) {
            setup.vehicle(label, &vehicle_type);
        }
        for [from, to] in self.came_by {
            setup.came_by(from, to);
        }
        Some(())
    }
}

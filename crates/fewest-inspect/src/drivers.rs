//! The kinds of vehicle for which a board is inspected. Those of one kind have the same moves.

use std::sync::Arc;

use fewest_model::format::read::BoardSource;
use fewest_model::puzzle::{Finite, Label, Rule};
use rustc_hash::FxHashMap;

pub(super) struct Driver {
    /// The puzzle's labels that are of this kind.
    pub(super) labels: Vec<Arc<str>>,
    /// Has the kind's type, load and `keep_out`.
    pub(super) label: Label,
    /// Leaps and rides only.
    pub(super) rule: Rule,
    /// The cells that pieces hold for ever, sorted.
    pub(super) parked: Arc<[u32]>,
}

impl Driver {
    fn plain(puzzle: &Finite) -> Driver {
        let label = Label::new("".into(), 0, 0..1);
        Driver { labels: Vec::new(), label, rule: puzzle.board.step_rule(), parked: Arc::default() }
    }
}

pub(super) fn of(puzzle: &Finite, source: BoardSource) -> Vec<Driver> {
    if source == BoardSource::Puzzle { of_pieces(puzzle) } else { of_board(puzzle) }
}

fn of_board(puzzle: &Finite) -> Vec<Driver> {
    let types = puzzle.board.table().map_or(1, |table| table.vehicle_types.len().max(1));
    let loads: &[bool] = if asks_for_loads(puzzle) { &[false, true] } else { &[false] };
    let mut drivers = Vec::new();
    for vehicle in 0..types as u32 {
        for &is_loaded in loads {
            let mut driver = Driver::plain(puzzle);
            driver.label.vehicle = vehicle;
            driver.label.is_loaded = is_loaded;
            drivers.push(driver);
        }
    }
    drivers
}

pub(super) fn asks_for_loads(puzzle: &Finite) -> bool {
    puzzle.board.table().is_some_and(|table| table.has_lane_only_for(false) || table.has_lane_only_for(true))
}

/// Where a jump, a glide or a block can go is no matter of single cells, so a piece that steps stands in for those.
fn of_pieces(puzzle: &Finite) -> Vec<Driver> {
    let setting = &puzzle.setting;
    let parked: Arc<[u32]> = if setting.blocks { Arc::default() } else { puzzle.blocked_cells().into() };
    let mut drivers: Vec<Driver> = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut needs_stand_in = false;
    for (number, label) in (0..).zip(&setting.labels).filter(|&(number, _)| !setting.is_still(number)) {
        let rule = setting.rule(number);
        if setting.blocks || !rule.motions().iter().all(|motion| motion.gait.leaps() || motion.gait.rides()) {
            needs_stand_in = true;
            continue;
        }
        // An exit is a goal, and a load that no lane asks for changes nothing.
        let label = Label { exit: None, is_loaded: label.is_loaded && asks_for_loads(puzzle), ..label.clone() };
        let name = label.name.clone();
        let index = *numbers.entry(label.mobility()).or_insert(drivers.len());
        if index == drivers.len() {
            drivers.push(Driver { labels: Vec::new(), label, rule: rule.clone(), parked: parked.clone() });
        }
        drivers[index].labels.push(name);
    }
    if needs_stand_in || drivers.is_empty() {
        drivers.push(Driver { parked, ..Driver::plain(puzzle) });
    }
    drivers
}

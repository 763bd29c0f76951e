//! The keys `stops`, `ready` and `speed`.

use super::graph::number;
use super::value::{Value, unless_empty};
use crate::puzzle::{DECIMALS, Finite, Label, SPEED_DECIMALS, UNIT_SPEED, Waypoint};

pub(super) fn stops(puzzle: &Finite, labels: &[&Label]) -> Option<Value> {
    let stop = |(stop, was_loaded): (&Waypoint, bool)| {
        let cells: Vec<_> = stop.cells.iter().map(|&cell| puzzle.board.name(cell)).collect();
        let place = match &cells[..] {
            [only] => ("at", Value::cell(only)),
            _ => ("any_of", Value::cells(&cells)),
        };
        let wait = (stop.wait > 0).then(|| ("wait", number(stop.wait, DECIMALS)));
        let loaded = (stop.is_loaded != was_loaded).then(|| ("loaded", Value::bare(stop.is_loaded)));
        match (place, wait, loaded) {
            (("at", cell), None, None) => cell,
            (place, wait, loaded) => Value::table([place].into_iter().chain(wait).chain(loaded)),
        }
    };
    let stops = |label: &Label| unless_empty(Value::list(label.stops().iter().zip(label.loads()).map(stop)));
    unless_empty(Value::table(labels.iter().filter_map(|label| Some((&label.name, stops(label)?)))))
}

pub(super) fn ready(labels: &[&Label]) -> Option<Value> {
    let late = labels.iter().filter(|label| label.ready > 0);
    unless_empty(Value::table(late.map(|label| (&label.name, number(label.ready, DECIMALS)))))
}

pub(super) fn speed(labels: &[&Label]) -> Option<Value> {
    let unusual = labels.iter().filter(|label| label.speed != UNIT_SPEED);
    unless_empty(Value::table(unusual.map(|label| (&label.name, number(label.speed, SPEED_DECIMALS)))))
}

//! The keys `stops`, `ready` and `speed`.

use fewest_base::error::Error;

use super::placement::{cell_nodes, read_cell};
use super::tree::{Node, Value};
use crate::puzzle::{Setup, TripStop};

pub(super) fn read_stops(node: &Node<'_>, setup: &mut Setup, has_pairs: bool) -> Result<(), Error> {
    for field in node.distinct_fields("a table from label to stops")? {
        for stop in cell_nodes(&field.node, has_pairs) {
            setup.at(stop.at).stop(&field.key, read_stop(stop, has_pairs)?);
        }
    }
    Ok(())
}

/// A cell, or a table with `at` or `any_of`.
pub(super) fn read_stop(node: &Node<'_>, has_pairs: bool) -> Result<TripStop, Error> {
    if !matches!(node.value, Value::Table(_)) {
        return read_cell(node).map(TripStop::at);
    }
    let [at, any_of, wait, loaded] = node.keys("a stop", ["at", "any_of", "wait", "loaded"])?;
    let any_of = match (at, any_of) {
        (Some(cell), None) => vec![read_cell(cell)?],
        (None, Some(list)) => cell_nodes(list, has_pairs).iter().map(read_cell).collect::<Result<_, _>>()?,
        _ => return Err(node.error("a stop needs `at` or `any_of`, and not both")),
    };
    Ok(TripStop { any_of, wait: wait.map_or(Ok(0.0), Node::number)?, loaded: loaded.map(Node::switch).transpose()? })
}

/// Reads a table from label to number, or one number for all labels.
pub(super) fn read_by_label(
    node: &Node<'_>,
    setup: &mut Setup,
    set: for<'a> fn(&'a mut Setup, &str, f64) -> &'a mut Setup,
) -> Result<(), Error> {
    if !matches!(node.value, Value::Table(_)) {
        let number = node.number()?;
        for label in setup.label_names() {
            set(setup.at(node.at), &label, number);
        }
        return Ok(());
    }
    for field in node.distinct_fields("a table from label to number")? {
        set(setup.at(field.node.at), &field.key, field.node.number()?);
    }
    Ok(())
}

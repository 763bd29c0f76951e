//! A NetworkX graph's attributes, under the rule that the library has for an edge list's columns.

use fewest::LaneSetup;
use fewest_model::format::read::attributes::{self, Column, Row, Rules, Table, Way};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::convert::exception;
use crate::limits::Limits;

/// Each attribute's name, and its values with the numbers of their edges or nodes.
type Columns = Vec<(String, Vec<(usize, String)>)>;

/// What the attributes say of the edges.
#[pyclass(frozen, get_all, module = "fewest._native")]
pub struct Reading {
    ways: Vec<&'static str>,
    lengths: Vec<Option<String>>,
    has_lengths: bool,
    /// JSON: a list of each edge's keys of a lane's table, or an empty one if no edge has any.
    details: String,
}

#[pyfunction]
pub fn read_edges(
    py: Python<'_>,
    ends: Vec<[String; 2]>,
    columns: Columns,
    is_directed: bool,
    length: Option<String>,
    ignore: Vec<String>,
) -> PyResult<Reading> {
    let table = table(ends, columns);
    let rules = Rules { is_two_way: !is_directed, is_unordered: !is_directed, length, ignore };
    let read = Limits::default().finish(py, |budget| attributes::read(&table, &rules, budget))?.map_err(exception)?;
    let word = |way: Way| match way {
        Way::Forward => "forward",
        Way::Backward => "backward",
        Way::Both => "both",
        Way::Closed => "closed",
    };
    Ok(Reading {
        ways: read.ways.into_iter().map(word).collect(),
        lengths: read.lengths,
        has_lengths: read.has_lengths,
        details: Value::from_iter(read.details.iter().map(keys)).to_string(),
    })
}

fn keys(lane: &LaneSetup) -> Value {
    // JSON has no infinite number, and the reader takes any number as a text.
    let text = |number: Option<f64>| number.map(|number| number.to_string());
    json!({
        "via": lane.via,
        "speed": text(lane.speed),
        "speed_percent": text(lane.speed_percent),
        "wait": text(lane.wait),
        "loaded": lane.loaded,
        "load_sets": lane.load_sets,
        "vehicle": lane.vehicle,
    })
}

/// Whether each node is closed.
#[pyfunction]
pub fn closed_nodes(py: Python<'_>, names: Vec<String>, columns: Columns, ignore: Vec<String>) -> PyResult<Vec<bool>> {
    let table = table(names.into_iter().map(|name| [name.clone(), name]).collect(), columns);
    let rules = Rules { is_two_way: true, ignore, ..Rules::default() };
    Limits::default().finish(py, |budget| attributes::closed_cells(&table, &rules, budget))?.map_err(exception)
}

fn table(ends: Vec<[String; 2]>, columns: Columns) -> Table {
    Table {
        rows: ends.into_iter().map(|ends| Row { ends, origin: None, has_attributes: true }).collect(),
        columns: columns.into_iter().map(|(name, values)| Column { name, values }).collect(),
    }
}

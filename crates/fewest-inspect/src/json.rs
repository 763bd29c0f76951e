//! An inspection as one line of JSON, which leaves nothing out.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use fewest_base::decimal;
use fewest_model::format::read::BoardSource;
use fewest_model::puzzle::{Cell, DECIMALS};
use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::Inspection;
use super::findings::{BlockedLane, BoardSize, DeadEnd, NearCells, NearLanes, Reach, Zone};
use super::listing::Listing;

/// `C`, `L` and `T` list the cells, the lanes and the turns of a graph.
#[derive(Serialize)]
struct Report<'a, C, L, T> {
    format: u32,
    file: Option<&'a str>,
    source: BoardSource,
    title: Option<&'a str>,
    size: &'a BoardSize,
    #[serde(serialize_with = "units")]
    clearance: u64,
    is_default_clearance: bool,
    stations: &'a BTreeMap<Arc<str>, Vec<Cell>>,
    dead_ends: &'a [DeadEnd],
    reach: &'a [Reach],
    zones: &'a [Zone],
    near_cells: &'a [NearCells],
    blocked_lanes: &'a [BlockedLane],
    near_lanes: &'a [NearLanes],
    levels: &'a [Arc<str>],
    vehicle_types: &'a [Arc<str>],
    no_turn: Option<T>,
    cells: Option<C>,
    lanes: Option<L>,
}

impl Inspection {
    /// Writes one object and a newline, with `file` as the name of the board's file. A graph is listed in it too.
    pub fn write_json(&self, file: Option<&str>, mut out: impl Write) -> io::Result<()> {
        let network = self.puzzle.board.network();
        let table = network.map(|network| network.lane_table());
        let listing = network.zip(table.as_deref()).map(|(network, table)| Listing { network, table });
        let report = Report {
            format: 1,
            file,
            source: self.source,
            title: self.title(),
            size: &self.size,
            clearance: self.clearance,
            is_default_clearance: self.is_default_clearance,
            stations: &self.stations,
            dead_ends: &self.dead_ends,
            reach: &self.reach,
            zones: &self.zones,
            near_cells: &self.near_cells,
            blocked_lanes: &self.blocked_lanes,
            near_lanes: &self.near_lanes,
            levels: network.map_or(&[], |network| &network.level_names),
            vehicle_types: table.as_ref().map_or(&[], |table| &table.vehicle_types),
            no_turn: listing.map(|listing| Streamed(listing.turns())),
            cells: listing.map(|listing| Streamed(listing.cells())),
            lanes: listing.map(|listing| Streamed(listing.lanes())),
        };
        serde_json::to_writer(&mut out, &report)?;
        writeln!(out)
    }
}

/// A list that is written without being held.
pub(super) struct Streamed<I>(pub(super) I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Streamed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// Thousandths as an exact decimal number.
pub(super) fn units<S: Serializer>(thousandths: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    optional_units(&Some(u128::from(*thousandths)), serializer)
}

pub(super) fn optional_units<S: Serializer>(thousandths: &Option<u128>, serializer: S) -> Result<S::Ok, S::Error> {
    let number = thousandths.map(|thousandths| RawValue::from_string(decimal::written(&thousandths.into(), DECIMALS)));
    number.transpose().map_err(S::Error::custom)?.serialize(serializer)
}

/// Rounds away the noise of a float's last digits.
pub(super) fn to_thousandths(number: f64) -> f64 {
    let rounded = (number * 1000.0).round() / 1000.0;
    if rounded.is_finite() { rounded } else { number }
}

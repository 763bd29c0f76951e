//! A graph's cells, lanes and turns as JSON lists them, with all that is said of them.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_model::puzzle::{Cell, Lane, LaneTable, Network, UNIT_SPEED, Xy};
use serde::Serialize;

use super::json::optional_units;

/// The graph's table of lanes, with room for it if it has to be made.
pub(super) fn lane_table(network: &Network, budget: &Budget) -> Result<(Arc<LaneTable>, Reservation), Stop> {
    let cells = 0..if network.table.is_some() { 0 } else { network.names.len() as u32 };
    let lanes: usize = cells.map(|cell| network.successors(cell).len()).sum();
    let memory = budget.reserve(2 * lanes * size_of::<Lane>())?;
    Ok((network.lane_table(), memory))
}

#[derive(Serialize)]
pub(super) struct CellEntry<'a> {
    name: Cell,
    #[serde(skip_serializing_if = "Option::is_none")]
    xy: Option<Xy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<&'a str>,
}

/// A one-way lane, under the keys of a lane's table.
#[derive(Serialize)]
pub(super) struct LaneEntry<'a> {
    from: &'a str,
    to: &'a str,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_units")]
    length: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_units")]
    cost: Option<u128>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    via: &'a [Xy],
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed_percent: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_units")]
    wait: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    loaded: Option<bool>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    load_sets: &'a [std::sync::Arc<str>],
    #[serde(skip_serializing_if = "Option::is_none")]
    vehicle: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
}

#[derive(Serialize)]
pub(super) struct TurnEntry<'a> {
    cells: [&'a str; 3],
    vehicle: Option<&'a str>,
}

/// A graph with its table of lanes.
#[derive(Clone, Copy)]
pub(super) struct Listing<'a> {
    pub(super) network: &'a Network,
    pub(super) table: &'a LaneTable,
}

impl<'a> Listing<'a> {
    fn name(self, cell: u32) -> &'a str {
        &self.network.names[cell as usize]
    }

    fn type_name(self, vehicle: Option<u32>) -> Option<&'a str> {
        vehicle.map(|vehicle| &*self.table.vehicle_types[vehicle as usize])
    }

    pub(super) fn cells(self) -> impl Iterator<Item = CellEntry<'a>> + Clone {
        let network = self.network;
        (0..network.names.len() as u32).map(move |cell| CellEntry {
            name: Cell::Name(network.names[cell as usize].clone()),
            xy: network.place(cell),
            level: network.level_names.get(network.level(cell) as usize).map(|name| &**name),
        })
    }

    pub(super) fn lanes(self) -> impl Iterator<Item = LaneEntry<'a>> + Clone {
        let rate = |scaled: u64| scaled as f64 / UNIT_SPEED as f64;
        self.table.all().iter().map(move |lane| LaneEntry {
            from: self.name(lane.from),
            to: self.name(lane.to),
            length: self.network.has_lengths.then_some(lane.length.into()),
            cost: (lane.cost != lane.length).then_some(lane.cost.into()),
            via: &lane.via,
            speed: lane.speed.map(rate),
            speed_percent: lane.speed_percent.map(rate),
            wait: (lane.wait > 0).then_some(lane.wait.into()),
            loaded: lane.loaded,
            load_sets: &lane.load_sets,
            vehicle: self.type_name(lane.vehicle),
            id: lane.id.as_deref(),
        })
    }

    pub(super) fn turns(self) -> impl Iterator<Item = TurnEntry<'a>> + Clone {
        self.table.turns().iter().map(move |turn| TurnEntry {
            cells: [turn.from, turn.at, turn.to].map(|cell| self.name(cell)),
            vehicle: self.type_name(turn.vehicle),
        })
    }
}

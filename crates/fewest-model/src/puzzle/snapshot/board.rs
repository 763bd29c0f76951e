//! A board as it is saved.

use std::sync::Arc;

use fewest_base::decimal;
use fewest_base::graph::WeightedArc;
use fewest_base::int::Int;
use serde::{Deserialize, Serialize};

use crate::puzzle::{Board, DECIMALS, FiniteBoard, Lane, LaneSetup, Lanes, Network, SPEED_DECIMALS};

#[derive(Serialize, Deserialize)]
pub(super) enum SavedBoard {
    Rectangle(Int, Int),
    Line,
    Plane,
    /// Rows of `.` and `#`.
    Grid(Vec<String>),
    /// The same for a hexagonal board, with `#` between its cells too.
    Hex(Vec<String>),
    Graph(Vec<Arc<str>>, Vec<(u32, u32)>),
    Lanes(Box<SavedLanes>),
}

/// Coordinates are the bits of floats, which JSON would round.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedLanes {
    names: Vec<Arc<str>>,
    /// The lanes of which only the length is said.
    arcs: Vec<WeightedArc>,
    has_lengths: bool,
    xy: Vec<Option<[u64; 2]>>,
    #[serde(default)]
    lanes: Vec<SavedLane>,
    #[serde(default)]
    levels: Vec<Arc<str>>,
    /// The three cells in the order of driving, and the vehicle type.
    #[serde(default)]
    turns: Vec<([u32; 3], Option<u32>)>,
    #[serde(default)]
    vehicle_types: Vec<Arc<str>>,
    #[serde(default)]
    stations: Vec<(Arc<str>, Vec<u32>)>,
    #[serde(default)]
    is_site: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedLane {
    arc: WeightedArc,
    cost: u64,
    via: Vec<[u64; 2]>,
    speed: Option<u64>,
    speed_percent: Option<u64>,
    wait: u64,
    loaded: Option<bool>,
    load_sets: Arc<[Arc<str>]>,
    vehicle: Option<u32>,
    id: Option<Arc<str>>,
}

impl SavedBoard {
    pub(super) fn of(board: &FiniteBoard) -> SavedBoard {
        match board {
            FiniteBoard::Grid(grid) => {
                let mark = |x, y| if grid.contains(grid.index(x, y)) { '.' } else { '#' };
                let rows = (0..grid.height()).map(|y| (0..grid.width()).map(|x| mark(x, y)).collect()).collect();
                if grid.is_hex() { SavedBoard::Hex(rows) } else { SavedBoard::Grid(rows) }
            }
            FiniteBoard::Network(network) if is_bare(network) => {
                SavedBoard::Graph(network.names.clone(), network.graph.edges().map(Into::into).collect())
            }
            FiniteBoard::Network(network) => SavedBoard::Lanes(Box::new(SavedLanes::of(network))),
        }
    }

    pub(super) fn build(self) -> Option<Board> {
        let is_hex = matches!(self, SavedBoard::Hex(_));
        match self {
            SavedBoard::Rectangle(width, height) => Board::rectangle(width, height).ok(),
            SavedBoard::Line => Some(Board::line()),
            SavedBoard::Plane => Some(Board::plane()),
            SavedBoard::Grid(rows) | SavedBoard::Hex(rows) => {
                let width = rows.first()?.len();
                let is_even = rows.iter().all(|row| row.len() == width);
                let is_cell = |x: usize, y: usize| rows[y].as_bytes()[x] == b'.';
                let board = if is_hex { Board::hex } else { Board::grid };
                is_even.then(|| board(width, rows.len(), is_cell).ok())?
            }
            SavedBoard::Graph(names, edges) => {
                let named = |&(a, b): &(u32, u32)| names.get(a as usize).zip(names.get(b as usize));
                Some(Board::graph(edges.iter().map(named).collect::<Option<Vec<_>>>()?, &names))
            }
            SavedBoard::Lanes(lanes) => lanes.build(),
        }
    }
}

fn is_bare(network: &Network) -> bool {
    network.lanes.is_none() && network.table.is_none() && network.xy.is_empty() && network.stations.is_empty()
}

impl SavedLanes {
    fn of(network: &Network) -> SavedLanes {
        let table = network.lane_table();
        let arc = |lane: &Lane| (lane.from, lane.to, lane.length);
        let saved = |lane: &Lane| SavedLane {
            arc: arc(lane),
            cost: lane.cost,
            via: lane.via.iter().map(|point| point.map(f64::to_bits)).collect(),
            speed: lane.speed,
            speed_percent: lane.speed_percent,
            wait: lane.wait,
            loaded: lane.loaded,
            load_sets: lane.load_sets.clone(),
            vehicle: lane.vehicle,
            id: lane.id.clone(),
        };
        SavedLanes {
            names: network.names.clone(),
            arcs: table.all().iter().filter(|lane| lane.is_plain()).map(arc).collect(),
            has_lengths: network.has_lengths,
            xy: network.xy.iter().map(|place| place.map(|place| place.map(f64::to_bits))).collect(),
            lanes: table.all().iter().filter(|lane| !lane.is_plain()).map(saved).collect(),
            levels: network.levels.iter().map(|&level| network.level_names[level as usize].clone()).collect(),
            turns: table.turns().iter().map(|turn| ([turn.from, turn.at, turn.to], turn.vehicle)).collect(),
            vehicle_types: table.vehicle_types.clone(),
            stations: network.stations.iter().map(|(name, cells)| (name.clone(), cells.clone())).collect(),
            is_site: network.is_site,
        }
    }

    fn build(&self) -> Option<Board> {
        let name = |cell: u32| self.names.get(cell as usize).map(|name| &**name);
        let mut lanes = Lanes::default();
        for name in &self.names {
            lanes.cell(name);
        }
        for name in &self.vehicle_types {
            lanes.vehicle_type(name);
        }
        for &(from, to, length) in &self.arcs {
            let length = self.has_lengths.then(|| decimal::written(&length.into(), DECIMALS));
            lanes.add([name(from)?, name(to)?], length.as_deref(), false).ok()?;
        }
        for lane in &self.lanes {
            lanes.lane(self.setup(lane)?);
        }
        for (cell, place) in self.names.iter().zip(&self.xy) {
            if let Some([x, y]) = place.map(|place| place.map(f64::from_bits)) {
                lanes.xy(cell, x, y);
            }
        }
        for (cell, level) in self.names.iter().zip(&self.levels) {
            lanes.level(cell, level);
        }
        for &([from, at, to], vehicle) in &self.turns {
            let [from, at, to] = [name(from)?, name(at)?, name(to)?];
            match vehicle {
                Some(vehicle) => lanes.no_turn_for(self.vehicle_types.get(vehicle as usize)?, from, at, to),
                None => lanes.no_turn(from, at, to),
            };
        }
        for (station, cells) in &self.stations {
            lanes.station(station, cells.iter().map(|&cell| name(cell)).collect::<Option<Vec<_>>>()?);
        }
        if self.is_site {
            lanes.site();
        }
        lanes.build().ok()
    }

    fn setup(&self, lane: &SavedLane) -> Option<LaneSetup> {
        let number = |scaled: u64, decimals| decimal::written(&scaled.into(), decimals).parse().ok();
        let (from, to, length) = lane.arc;
        let mut setup = LaneSetup::new(self.names.get(from as usize)?, self.names.get(to as usize)?);
        if self.has_lengths {
            setup.length = number(length, DECIMALS);
            setup.cost = number(lane.cost, DECIMALS);
        }
        setup.via = lane.via.iter().map(|point| point.map(f64::from_bits)).collect();
        setup.speed = lane.speed.and_then(|speed| number(speed, SPEED_DECIMALS));
        setup.speed_percent = lane.speed_percent.and_then(|percent| number(percent, SPEED_DECIMALS));
        setup.wait = number(lane.wait, DECIMALS);
        setup.loaded = lane.loaded;
        setup.load_sets = lane.load_sets.iter().map(|name| name.to_string()).collect();
        if let Some(vehicle) = lane.vehicle {
            setup.vehicle = Some(self.vehicle_types.get(vehicle as usize)?.to_string());
        }
        setup.id = lane.id.as_deref().map(str::to_owned);
        Some(setup)
    }
}

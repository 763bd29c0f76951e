//! A board that is a graph with named cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::{Error, Stated};
use fewest_base::graph::{Digraph, Graph, WeightedArc};
use fewest_base::words::{listed, quoted, suggestion};
use rustc_hash::FxHashMap;

use super::lane::{Lane, LaneTable, Xy};
use super::names::look;
use super::{Cell, Place};

#[derive(Clone, Debug)]
pub struct Network {
    /// The lanes with their directions and lengths dropped, which only adds moves.
    pub graph: Graph,
    /// The cheapest lane from each cell to each other, whoever may take it. `None` if `graph` says that too.
    pub lanes: Option<Arc<Digraph>>,
    /// Every lane, if a lane, a turn or a key of the puzzle says more than `lanes` does.
    pub table: Option<Arc<LaneTable>>,
    pub(super) is_one_way: bool,
    /// Whether the lanes' lengths are thousandths of the user's unit. Else each is 1.
    pub has_lengths: bool,
    /// Where each cell lies. Empty if no cell was given a place.
    pub xy: Vec<Option<Xy>>,
    /// Each cell's level, as an index into `level_names`. Empty if cells have no levels.
    pub levels: Vec<u32>,
    pub level_names: Vec<Arc<str>>,
    /// Names that stand for cells, which are sorted.
    pub stations: BTreeMap<Arc<str>, Vec<u32>>,
    /// The zones of a site's own file. Validation moves them to the puzzle's [`Spacing`](super::Spacing).
    pub(super) zones: Vec<Zone>,
    /// Nodes of a site's file, each with a vehicle type that it is closed to. They serve messages only.
    pub(super) closed_nodes: Vec<(Arc<str>, Arc<str>)>,
    pub is_site: bool,
    /// Whether it is from a file that messages must not quote.
    pub(crate) is_private: bool,
    pub names: Vec<Arc<str>>,
    pub(super) numbers: FxHashMap<Arc<str>, u32>,
}

/// Numbers names as they first appear.
#[derive(Clone, Debug, Default)]
pub(super) struct Numbering {
    pub(super) names: Vec<Arc<str>>,
    numbers: FxHashMap<Arc<str>, u32>,
}

impl Numbering {
    pub(super) fn number(&mut self, name: &str) -> u32 {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            let name: Arc<str> = name.into();
            self.numbers.insert(name.clone(), self.names.len() as u32);
            self.names.push(name);
            self.names.len() as u32 - 1
        })
    }
}

impl Network {
    /// Two-way lanes without lengths.
    pub(super) fn new(Numbering { names, mut numbers }: Numbering, edges: Vec<(u32, u32)>) -> Network {
        for (name, number) in names.iter().zip(0..).filter(|(name, _)| look(name) != ***name) {
            numbers.entry(look(name).into()).or_insert(number);
        }
        Network {
            graph: Graph::from_edges(names.len(), edges),
            lanes: None,
            table: None,
            is_one_way: false,
            has_lengths: false,
            xy: Vec::new(),
            levels: Vec::new(),
            level_names: Vec::new(),
            stations: BTreeMap::new(),
            zones: Vec::new(),
            closed_nodes: Vec::new(),
            is_site: false,
            is_private: false,
            names,
            numbers,
        }
    }

    /// Makes these one-way lanes, each with its cost, the only ones.
    pub(super) fn connect(&mut self, arcs: Vec<WeightedArc>, budget: &Budget) -> Result<(), Stop> {
        let mut ticker = budget.ticker();
        let work = arcs.len();
        ticker.spend(work)?;
        self.graph = Graph::from_edges(self.names.len(), arcs.iter().map(|&(tail, head, _)| (tail, head)));
        ticker.spend(work)?;
        let lanes = Digraph::from_arcs(self.names.len(), arcs);
        ticker.spend(work)?;
        self.is_one_way = !lanes.is_two_way();
        self.lanes = (self.is_one_way || self.has_lengths).then(|| lanes.into());
        Ok(())
    }

    /// The table of lanes, which is made from the plain ones if there is none.
    pub fn lane_table(&self) -> Arc<LaneTable> {
        self.table.clone().unwrap_or_else(|| {
            let leaving =
                |from| self.successors(from).iter().map(move |&to| Lane::plain(from, to, self.cost(from, to)));
            let lanes = (0..self.names.len() as u32).flat_map(leaving).collect();
            LaneTable::new(self.names.len(), lanes, Vec::new(), Vec::new()).into()
        })
    }

    /// The cells to which a lane leads from `cell`, in rising order.
    #[inline]
    pub fn successors(&self, cell: u32) -> &[u32] {
        self.lanes.as_ref().map_or_else(|| self.graph.adjacent(cell), |lanes| lanes.successors(cell).0)
    }

    /// The cells from which a lane leads to `cell`, in rising order.
    #[inline]
    pub fn predecessors(&self, cell: u32) -> &[u32] {
        self.lanes.as_ref().map_or_else(|| self.graph.adjacent(cell), |lanes| lanes.predecessors(cell).0)
    }

    /// What the cheapest lane between two cells costs. It is 1 where lanes have no lengths.
    #[inline]
    pub fn cost(&self, from: u32, to: u32) -> u64 {
        self.lanes.as_ref().and_then(|lanes| lanes.length(from, to)).unwrap_or(1)
    }

    #[inline]
    pub fn place(&self, cell: u32) -> Option<Xy> {
        self.xy.get(cell as usize).copied().flatten()
    }

    /// 0 where cells have no levels.
    #[inline]
    pub fn level(&self, cell: u32) -> u32 {
        self.levels.get(cell as usize).copied().unwrap_or(0)
    }

    /// The points of a lane's track. An end that has no place is left out.
    #[inline]
    pub fn track<'a>(&self, lane: &'a Lane) -> impl Iterator<Item = Xy> + Clone + use<'a> {
        self.place(lane.from).into_iter().chain(lane.via.iter().copied()).chain(self.place(lane.to))
    }

    /// Whether each move of a plan names its lane.
    pub fn names_lanes(&self) -> bool {
        self.is_site || self.table.as_ref().is_some_and(|table| table.has_ids)
    }

    /// Says that the graph has no such cell, as a sentence about it.
    pub(super) fn lacks(&self, cell: &Cell) -> String {
        let name = cell.to_string();
        if self.is_private {
            let what = if self.station(cell).is_some() {
                "a station, and one cell is needed here"
            } else {
                "no cell of the graph"
            };
            return format!("{} is {what}", quoted(&name));
        }
        let closed_to: Vec<_> = self.closed_nodes.iter().filter(|(node, _)| **node == name).collect();
        if !closed_to.is_empty() {
            let types = listed(closed_to.iter().map(|(_, vehicle)| quoted(vehicle)));
            return format!("the node {} is closed to the vehicle type {types}", quoted(&name));
        }
        if let Some(cells) = self.station(cell) {
            let cells = listed(cells.iter().map(|&cell| quoted(&self.names[cell as usize])));
            return match cells.is_empty() {
                true => format!("the station {} has no node that is open to the vehicles", quoted(&name)),
                false => format!("{} is a station, and one cell is needed here; it has {cells}", quoted(&name)),
            };
        }
        // NumPy and pandas write a whole number as `3.0` where its column also has fractions or gaps.
        let float = format!("{cell}.0");
        let near = match self.has_name(&float) {
            true => format!("; it has {}, and names are compared as text", quoted(&float)),
            false => suggestion(&name, self.stations.keys().chain(&self.names).map(|name| &**name)),
        };
        let kinds = if self.stations.is_empty() { "cell" } else { "cell or station" };
        format!("{} is no {kinds} of the graph{near}", quoted(&name))
    }

    /// Whether a cell has exactly this name.
    pub fn has_name(&self, name: &str) -> bool {
        self.numbers.get(name).is_some_and(|&number| *self.names[number as usize] == *name)
    }

    /// The number of a cell that is known to have exactly this name.
    pub(super) fn number(&self, name: &str) -> u32 {
        self.numbers[name]
    }

    /// A name that no cell has stands for the cell whose name looks the same, or for a station's only cell.
    pub fn find(&self, cell: &Cell) -> Option<u32> {
        self.find_by_name(cell).or_else(|| match self.station(cell)? {
            [only] => Some(*only),
            _ => None,
        })
    }

    fn find_by_name(&self, cell: &Cell) -> Option<u32> {
        match cell {
            Cell::Name(name) => self.numbers.get(name).or_else(|| self.numbers.get(&*look(name))).copied(),
            Cell::Integer(number) => self.numbers.get(number.to_string().as_str()).copied(),
            Cell::Point(..) => None,
        }
    }

    /// The cells of the station of this name, unless a cell has that name.
    pub fn station(&self, name: &Cell) -> Option<&[u32]> {
        let cells = match name {
            Cell::Name(name) => self.stations.get(name).or_else(|| self.stations.get(&*look(name))),
            Cell::Integer(number) => self.stations.get(number.to_string().as_str()),
            Cell::Point(..) => None,
        };
        cells.filter(|_| self.find_by_name(name).is_none()).map(Vec::as_slice)
    }

    /// The cell of this name, or all those of the station. The error is a sentence about the name.
    pub fn find_all(&self, name: &Cell) -> Result<Vec<u32>, String> {
        match (self.find(name), self.station(name)) {
            (Some(cell), _) => Ok(vec![cell]),
            (None, Some(cells)) if !cells.is_empty() => Ok(cells.to_vec()),
            (None, _) => Err(self.lacks(name)),
        }
    }

    /// The cells of a lane that goes either way between these two, the lower first. The error is a sentence.
    pub fn find_lane(&self, ends: &[Cell; 2]) -> Result<[u32; 2], String> {
        let [one, other] = ends.each_ref().map(|end| self.find(end).ok_or_else(|| self.lacks(end)));
        let one = one?;
        let other = other?;
        if !self.graph.adjacent(one).contains(&other) {
            let [one, other] = ends.each_ref().map(|end| quoted(&end.to_string()));
            return Err(format!("no lane joins {one} and {other}"));
        }
        Ok([one.min(other), one.max(other)])
    }
}

/// Cells and lanes that hold one vehicle at a time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Zone {
    /// Sorted.
    pub cells: Vec<u32>,
    /// The [ends](Lane::ends) of its lanes, sorted.
    pub lanes: Vec<[u32; 2]>,
}

impl Zone {
    pub(super) fn new(network: &Network, places: &[Stated<Place>]) -> Result<Zone, Error> {
        let mut zone = Zone { cells: Vec::new(), lanes: Vec::new() };
        for (place, origin) in places {
            let refusal = |why: String| Error::at(*origin, format!("`exclusive`: {why}"));
            match place {
                Place::Cell(cell) => zone.cells.extend(network.find_all(cell).map_err(refusal)?),
                Place::Lane(ends) => zone.lanes.push(network.find_lane(ends).map_err(refusal)?),
            }
        }
        zone.cells.sort_unstable();
        zone.cells.dedup();
        zone.lanes.sort_unstable();
        zone.lanes.dedup();
        Ok(zone)
    }

    /// Its cells and lanes, by their names.
    pub fn places<'a>(&'a self, network: &'a Network) -> impl Iterator<Item = Place> {
        let name = |cell: u32| Cell::Name(network.names[cell as usize].clone());
        let cells = self.cells.iter().map(move |&cell| Place::Cell(name(cell)));
        cells.chain(self.lanes.iter().map(move |ends| Place::Lane(ends.map(name))))
    }
}

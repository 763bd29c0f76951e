//! What a format's reader has found: nodes, one-way lanes, turns, stations and zones. It keeps the budget's accounts.

use std::collections::BTreeMap;
use std::ops::Range;

use fewest_base::budget::{Budget, Reservation, Ticker};
use fewest_base::error::Error;
use fewest_base::words::{quoted, suggestion};
use rustc_hash::{FxHashMap, FxHashSet};

use super::curve::distance;
use super::fleet::Fleet;
use super::policy::{COORDINATES, Policy};
use super::zone::Zone;
use crate::format::read::tree::Node;
use crate::puzzle::{LaneSetup, Lanes, Place, Xy};

/// The largest coordinate, in metres.
pub(super) const FARTHEST: f64 = 1e9;
/// No site in metres has only lanes that are shorter. In degrees, it is several kilometres.
const LEAST_LONGEST_LANE: f64 = 0.05;
/// What a node, a lane, a turn or a zone's member takes until the board is built.
const BYTES_PER_PART: usize = 400;

pub(super) struct SiteNode {
    pub(super) name: String,
    /// Where it stands in the file.
    pub(super) at: usize,
    /// In metres.
    pub(super) place: Xy,
    pub(super) level: String,
    /// By vehicle type: whether it may use the node.
    pub(super) is_open: Vec<bool>,
}

struct Station {
    at: usize,
    nodes: Vec<usize>,
}

pub(super) struct Layout<'a> {
    pub(super) fleet: &'a Fleet,
    lift: Option<f64>,
    lanes: Lanes,
    /// A node's *number* is its place here.
    nodes: Vec<SiteNode>,
    numbers: FxHashMap<String, usize>,
    /// The ends of all lanes.
    joined: FxHashSet<[usize; 2]>,
    zones: Vec<Zone>,
    stations: BTreeMap<String, Station>,
    /// The length of the longest lane, and where it stands in the file.
    longest: (f64, usize),
    memory: Reservation,
    ticker: Ticker<'a>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(fleet: &'a Fleet, lift: Option<f64>, budget: &'a Budget) -> Result<Layout<'a>, Error> {
        Ok(Layout {
            fleet,
            lift,
            lanes: Lanes::default(),
            nodes: Vec::new(),
            numbers: FxHashMap::default(),
            joined: FxHashSet::default(),
            zones: Vec::new(),
            stations: BTreeMap::new(),
            longest: (0.0, 0),
            memory: budget.reserve(0)?,
            ticker: budget.ticker(),
        })
    }

    /// The numbers of the vehicle types.
    pub(super) fn vehicles(&self) -> Range<usize> {
        0..self.fleet.types.len()
    }

    /// Counts a reader's own work against the budget.
    pub(super) fn spend(&mut self, work: usize) -> Result<(), Error> {
        Ok(self.ticker.spend(work)?)
    }

    fn count_parts(&mut self, parts: usize) -> Result<(), Error> {
        self.memory.grow(parts.saturating_mul(BYTES_PER_PART))?;
        self.spend(8 * parts)
    }

    /// Returns the node's number.
    pub(super) fn add_node(&mut self, node: SiteNode) -> Result<usize, Error> {
        self.count_parts(1)?;
        if !node.place.iter().all(|part| part.abs() <= FARTHEST) {
            let message =
                format!("the node {} has a coordinate beyond 10^9, so these are no metres", quoted(&node.name));
            return Err(Error::at(node.at, message));
        }
        let number = self.nodes.len();
        if self.numbers.insert(node.name.clone(), number).is_some() {
            return Err(Error::at(node.at, format!("two nodes have the id {}", quoted(&node.name))));
        }
        if node.is_open.contains(&true) {
            self.lanes.at(node.at).cell(&node.name).xy(&node.name, node.place[0], node.place[1]);
        }
        for (vehicle, _) in self.fleet.types.iter().zip(&node.is_open).filter(|(_, is_open)| !**is_open) {
            self.lanes.closed_node(&node.name, vehicle);
        }
        self.nodes.push(node);
        Ok(number)
    }

    pub(super) fn node(&self, number: usize) -> &SiteNode {
        &self.nodes[number]
    }

    pub(super) fn number(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The number of the node that a lane or a station names.
    pub(super) fn find(&self, id: &Node<'_>) -> Result<usize, Error> {
        let name = id.name("a node's id")?;
        self.number(&name).ok_or_else(|| {
            let near = suggestion(&name, self.nodes.iter().map(|node| node.name.as_str()));
            id.error(format!("this names the node {}, which does not exist{near}", quoted(&name)))
        })
    }

    pub(super) fn origin_of(&self, name: &str) -> Option<usize> {
        self.number(name).map(|number| self.nodes[number].at)
    }

    pub(super) fn places(&self, ends: [usize; 2]) -> [Xy; 2] {
        ends.map(|end| self.nodes[end].place)
    }

    pub(super) fn is_open(&self, ends: [usize; 2], vehicle: usize) -> bool {
        ends.iter().all(|&end| self.nodes[end].is_open[vehicle])
    }

    pub(super) fn changes_level(&self, [from, to]: [usize; 2]) -> bool {
        self.nodes[from].level != self.nodes[to].level
    }

    /// Adds a lane for one vehicle type, unless an end is closed to that or the lane ends where it starts.
    ///
    /// The ends and the type of `lane` are filled in. A lane that has `via` must have a length.
    pub(super) fn add_lane(
        &mut self,
        ends: [usize; 2],
        vehicle: usize,
        mut lane: LaneSetup,
        at: usize,
    ) -> Result<(), Error> {
        self.count_parts(1 + lane.via.len() / 8)?;
        if ends[0] == ends[1] || !self.is_open(ends, vehicle) {
            return Ok(());
        }
        let [from, to] = ends.map(|end| &self.nodes[end]);
        if lane.length.is_none() && self.changes_level(ends) {
            lane.length = Some(self.lift.ok_or_else(|| needs_lift(from, to, at))?);
        }
        let length = lane.length.unwrap_or_else(|| distance(from.place, to.place));
        if length > self.longest.0 {
            self.longest = (length, at);
        }
        lane.from = from.name.clone();
        lane.to = to.name.clone();
        lane.vehicle = self.fleet.tag(vehicle).map(str::to_owned);
        self.lanes.at(at).lane(lane);
        self.joined.insert(ends);
        Ok(())
    }

    /// Both lanes of the turn must have been added for this type.
    pub(super) fn forbid_turn(&mut self, nodes: [usize; 3], vehicle: usize, at: usize) -> Result<(), Error> {
        self.count_parts(1)?;
        let [from, over, to] = nodes.map(|node| self.nodes[node].name.as_str());
        match self.fleet.tag(vehicle) {
            Some(vehicle) => self.lanes.at(at).no_turn_for(vehicle, from, over, to),
            None => self.lanes.at(at).no_turn(from, over, to),
        };
        Ok(())
    }

    /// A name that is given again stands for the nodes of both.
    pub(super) fn add_station(&mut self, name: &str, nodes: &[usize], at: usize) -> Result<(), Error> {
        self.count_parts(1 + nodes.len())?;
        self.stations.entry(name.to_owned()).or_insert(Station { at, nodes: Vec::new() }).nodes.extend(nodes);
        Ok(())
    }

    /// Members that no vehicle may use are dropped.
    pub(super) fn add_zone(&mut self, zone: Zone) -> Result<(), Error> {
        self.count_parts(zone.size())?;
        self.zones.push(zone);
        Ok(())
    }

    /// Refuses a site whose longest lane is shorter than `least`, and says that it seems to be in degrees.
    pub(super) fn refuse_degrees(&self, least: f64, policy: &Policy) -> Result<(), Error> {
        let (length, at) = self.longest;
        if length == 0.0 || length >= least || !policy.heeds(COORDINATES) {
            return Ok(());
        }
        let message = format!(
            "the coordinates are no metres, and may be degrees: this lane is the longest, at {length:.6}; \
            convert them, or if they are metres, put `ignore = [\"{COORDINATES}\"]` beside `site`"
        );
        Err(Error::at(at, message))
    }

    /// Hands over all that was added.
    pub(super) fn finish(&mut self, policy: &Policy) -> Result<Lanes, Error> {
        self.refuse_degrees(LEAST_LONGEST_LANE, policy)?;
        let mut lanes = std::mem::take(&mut self.lanes);
        let is_cell = |node: &&SiteNode| node.is_open.contains(&true);
        let cells: Vec<&SiteNode> = self.nodes.iter().filter(is_cell).collect();
        let Some(first) = cells.first() else {
            let which = if self.nodes.is_empty() { "" } else { " that is open to the vehicles" };
            return Err(Error::new(format!("the site has no node{which}")));
        };
        if cells.iter().any(|cell| cell.level != first.level) {
            for cell in &cells {
                lanes.at(cell.at).level(&cell.name, &cell.level);
            }
        }
        let cell_name = |&node: &usize| Some(&self.nodes[node]).filter(is_cell).map(|cell| cell.name.as_str());
        for (name, station) in &self.stations {
            lanes.at(station.at).station(name, station.nodes.iter().filter_map(cell_name));
        }
        for zone in &self.zones {
            let joined = zone.lanes.iter().filter(|ends| self.joined.contains(*ends));
            let zone_lanes = joined.map(|&[from, to]| Place::lane(&*self.nodes[from].name, &*self.nodes[to].name));
            lanes.exclusive(zone.nodes.iter().filter_map(cell_name).map(Place::from).chain(zone_lanes));
        }
        if self.fleet.is_by_label {
            for vehicle in &self.fleet.types {
                lanes.vehicle_type(vehicle);
            }
        }
        lanes.site();
        Ok(lanes)
    }
}

/// An empty id is none.
pub(super) fn lane_id(id: Option<&Node<'_>>) -> Result<Option<String>, Error> {
    let id = id.map(|id| id.name("an edge's id")).transpose()?;
    Ok(id.filter(|id| !id.is_empty()).map(String::from))
}

fn needs_lift(from: &SiteNode, to: &SiteNode, at: usize) -> Error {
    let [from, to] = [from, to].map(|node| format!("{} on the level {}", quoted(&node.name), quoted(&node.level)));
    let advice = "give the length of a change of level beside `site`, such as `lift = 10`";
    Error::at(at, format!("the file does not say how long the way from {from} to {to} is; {advice}"))
}

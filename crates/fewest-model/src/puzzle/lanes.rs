//! A graph as it was stated: two-way and one-way lanes, where the cells lie, and the turns that are forbidden.

use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::error::{Error, Origin, Stated};
use fewest_base::graph::WeightedArc;
use fewest_base::words::quoted;

use super::lane::{Lane, LaneTable, Turn, Xy};
use super::lane_setup::{self, LaneSetup};
use super::network::Numbering;
use super::rounding::{self, Rounding};
use super::{Board, Cell, FiniteBoard, Network, Place, Shape, Zone};

/// So that no route without a loop is longer than 2^62 thousandths.
const MOST_CELLS_WITH_LENGTHS: usize = 1 << 22;
/// Lanes from one cell to another that differ in more than their length.
const MOST_PARALLEL: usize = 256;
/// The length of a lane that has a `cost`, on a board without lengths.
const UNIT_LENGTH: u64 = 1000;

/// Builds a [`Board`] that is a graph with one-way lanes, lengths, or places for its cells.
///
/// All lanes have a length, or none. A length is from 0 to 10^9, and is rounded to the nearest thousandth.
/// One that this would change by more than 1% is refused, but 0 counts as 0.001.
/// Of parallel lanes that differ in nothing else the shortest counts, and a lane from a cell to itself is dropped.
///
/// ```
/// use fewest::{Budget, Lanes, Setup, Solver};
/// let mut lanes = Lanes::default();
/// lanes.edge("dock", "hall", 2.5).arc("hall", "lift", 4.0).arc("lift", "dock", 6.25);
/// let mut setup = Setup::new(lanes.build()?);
/// setup.piece("cart", "lift", "hall");
/// let answer = Solver::default().solve(&setup.build()?, &Budget::unlimited());
/// assert_eq!(answer.cost, Some(8750.into()));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Lanes {
    cells: Numbering,
    /// The lanes of which only the ends and the length were stated.
    arcs: Vec<WeightedArc>,
    /// The others. Their lengths may follow from places that are stated later.
    setups: Vec<Stated<LaneSetup>>,
    places: Vec<Stated<(Cell, Xy)>>,
    levels: Vec<Stated<(Cell, String)>>,
    turns: Vec<Stated<([Cell; 3], Option<String>)>>,
    stations: Vec<Stated<(String, Vec<Cell>)>>,
    zones: Vec<Vec<Stated<Place>>>,
    closed_nodes: Vec<(Arc<str>, Arc<str>)>,
    vehicle_types: Numbering,
    has_lengths: Option<bool>,
    rounding: Rounding,
    is_site: bool,
    /// Where the part that is stated next stands in its file.
    origin: Origin,
    /// The first thing that was wrong.
    refusal: Option<Error>,
}

impl Lanes {
    /// Adds a cell, which need not have a lane.
    pub fn cell(&mut self, name: &str) -> &mut Lanes {
        self.cells.number(name);
        self
    }

    /// Adds a two-way lane.
    pub fn edge(&mut self, one: &str, other: &str, length: impl Into<Option<f64>>) -> &mut Lanes {
        let length = length.into();
        self.arc(one, other, length).arc(other, one, length)
    }

    /// Adds a one-way lane.
    pub fn arc(&mut self, from: &str, to: &str, length: impl Into<Option<f64>>) -> &mut Lanes {
        let length = length.into().map(|length| length.to_string());
        let added = self.add([from, to], length.as_deref(), false);
        self.refusal = self.refusal.take().or(added.err());
        self
    }

    /// Adds a lane that may have a curve, a cost, a speed limit, a condition on the load, or an id.
    pub fn lane(&mut self, lane: LaneSetup) -> &mut Lanes {
        self.cell(&lane.from).cell(&lane.to);
        self.setups.push((lane, self.origin));
        self
    }

    /// Says where a cell lies, with y upwards. Pictures and [`Setup::clearance`](crate::puzzle::Setup::clearance) use it.
    pub fn xy(&mut self, cell: &str, x: f64, y: f64) -> &mut Lanes {
        self.places.push(((cell.into(), [x, y]), self.origin));
        self
    }

    /// Names the level that a cell lies on. All cells have one, or none. What lies on different levels is never near.
    pub fn level(&mut self, cell: &str, level: &str) -> &mut Lanes {
        self.levels.push(((cell.into(), level.to_owned()), self.origin));
        self
    }

    /// Forbids a vehicle that came to `at` from `from` to go on to `to`.
    pub fn no_turn(&mut self, from: &str, at: &str, to: &str) -> &mut Lanes {
        self.turns.push((([from, at, to].map(Cell::from), None), self.origin));
        self
    }

    /// The same for one [vehicle type](crate::puzzle::Setup::vehicle) only.
    pub fn no_turn_for(&mut self, vehicle: &str, from: &str, at: &str, to: &str) -> &mut Lanes {
        self.turns.push((([from, at, to].map(Cell::from), Some(vehicle.to_owned())), self.origin));
        self
    }

    /// Adds a name that stands for these cells. As a goal, any of them will do.
    pub fn station<'a>(&mut self, name: &str, cells: impl IntoIterator<Item = &'a str>) -> &mut Lanes {
        self.stations.push(((name.to_owned(), cells.into_iter().map(Cell::from).collect()), self.origin));
        self
    }

    /// Validates the lanes. The error names the lane or the cell that is wrong.
    pub fn build(self) -> Result<Board, Error> {
        self.build_within(&Budget::unlimited())
    }

    /// The same, within a budget.
    pub fn build_within(mut self, budget: &Budget) -> Result<Board, Error> {
        self.refusal.take().map_or(Ok(()), Err)?;
        let mut network = Network::new(std::mem::take(&mut self.cells), Vec::new());
        self.place_cells(&mut network, budget)?;
        let lanes = self.complete_lanes(&network, budget)?;
        network.has_lengths = self.has_lengths == Some(true);
        if network.has_lengths && network.names.len() > MOST_CELLS_WITH_LENGTHS {
            return Err(Error::new(format!("a graph with lengths may have at most {MOST_CELLS_WITH_LENGTHS} cells")));
        }
        let costs = lanes.iter().map(|lane| (lane.from, lane.to, lane.cost));
        network.connect(self.arcs.iter().copied().chain(costs).collect(), budget)?;

        self.add_stations(&mut network)?;
        network.closed_nodes = std::mem::take(&mut self.closed_nodes);
        network.is_site = self.is_site;
        let zones = self.zones.iter().map(|places| Zone::new(&network, places));
        network.zones = zones.collect::<Result<_, _>>()?;
        let turns = self.number_turns(&network, budget)?;
        let is_plain = lanes.iter().all(Lane::is_plain) && turns.is_empty() && self.vehicle_types.names.is_empty();
        if !is_plain || self.is_site {
            network.table = Some(self.table(&network, lanes, turns, budget)?.into());
        }
        Ok(Board(Shape::Finite(FiniteBoard::Network(Box::new(network)))))
    }

    /// Makes errors about the parts that are stated next point at `origin`.
    pub fn at(&mut self, origin: impl Into<Origin>) -> &mut Lanes {
        self.origin = origin.into();
        self
    }

    /// Says that the unit is the metre, so that vehicles keep a clearance unless the puzzle says otherwise.
    pub fn site(&mut self) -> &mut Lanes {
        self.is_site = true;
        self
    }

    /// Adds a zone that holds one vehicle at a time, whatever the puzzle says.
    pub fn exclusive(&mut self, places: impl IntoIterator<Item = Place>) -> &mut Lanes {
        self.zones.push(places.into_iter().map(|place| (place, self.origin)).collect());
        self
    }

    /// Makes a vehicle type known, even if no lane is for it alone.
    pub fn vehicle_type(&mut self, vehicle: &str) -> &mut Lanes {
        self.vehicle_types.number(vehicle);
        self
    }

    /// Notes, for messages, that a site's node is closed to a vehicle type. It is a cell only if another type may use it.
    pub fn closed_node(&mut self, node: &str, vehicle: &str) -> &mut Lanes {
        self.closed_nodes.push((node.into(), vehicle.into()));
        self
    }

    /// Adds a lane whose length is written as a decimal number.
    pub fn add(&mut self, ends: [&str; 2], length: Option<&str>, is_two_way: bool) -> Result<(), Error> {
        self.note_length(length.is_some()).map_err(|why| refusal(ends, &why))?;
        let length = length.map_or(Ok(1), |text| self.amount(ends, "length", text, true))?;
        let [from, to] = ends.map(|name| self.cells.number(name));
        self.arcs.push((from, to, length));
        if is_two_way {
            self.arcs.push((to, from, length));
        }
        Ok(())
    }

    /// A length or a cost in thousandths. Rounding must not change much of one that `is_counted`.
    fn amount(&mut self, ends: [&str; 2], key: &str, text: &str, is_counted: bool) -> Result<u64, Error> {
        let amount = lane_setup::amount(key, text).map_err(|why| refusal(ends, &why))?;
        // A site's unit is the metre, and its reader has refused coordinates that are none.
        if is_counted && !self.is_site && ends[0] != ends[1] {
            self.rounding.admit(key, text, amount).map_err(|why| refusal(ends, &why).with_gist(rounding::GIST))?;
        }
        Ok(amount)
    }

    fn note_length(&mut self, has_length: bool) -> Result<(), String> {
        match (has_length, *self.has_lengths.get_or_insert(has_length)) {
            (true, false) => Err("has a length, and the first has none; all lanes have one, or none".to_owned()),
            (false, true) => Err("has no length, and the first has one; all lanes have one, or none".to_owned()),
            _ => Ok(()),
        }
    }

    fn place_cells(&self, network: &mut Network, budget: &Budget) -> Result<(), Error> {
        let mut ticker = budget.ticker();
        let refusal = |why: String, origin: Origin| Error::at(origin, format!("`xy` cannot place that cell: {why}"));
        let find = |cell: &Cell, origin| network.find(cell).ok_or_else(|| refusal(network.lacks(cell), origin));
        let mut xy = vec![None; if self.places.is_empty() { 0 } else { network.names.len() }];
        for ((cell, place), origin) in &self.places {
            ticker.tick()?;
            xy[find(cell, *origin)? as usize] = Some(*place);
            if !place.iter().all(|part| part.is_finite()) {
                let cell = quoted(&cell.to_string());
                return Err(refusal(format!("the coordinates of {cell} are not finite"), *origin));
            }
        }
        let mut levels = vec![None; if self.levels.is_empty() { 0 } else { network.names.len() }];
        let mut level_names = Numbering::default();
        for ((cell, level), origin) in &self.levels {
            ticker.tick()?;
            let number = find(cell, *origin)? as usize;
            if xy.get(number).is_none_or(Option::is_none) {
                return Err(refusal(format!("{} has a level, but no x and y", quoted(&cell.to_string())), *origin));
            }
            levels[number] = Some(level_names.number(level));
        }
        if let Some(cell) = levels.iter().position(Option::is_none) {
            let stated = self.places.iter().find(|((other, _), _)| network.find(other) == Some(cell as u32));
            let origin = stated.map_or(self.levels[0].1, |stated| stated.1);
            let name = quoted(&network.names[cell]);
            return Err(Error::at(origin, format!("{name} has no level in `xy`; all cells have one, or none")));
        }
        network.xy = xy;
        network.levels = levels.into_iter().flatten().collect();
        network.level_names = level_names.names;
        Ok(())
    }

    /// The lanes of `setups`, once their cells have places.
    fn complete_lanes(&mut self, network: &Network, budget: &Budget) -> Result<Vec<Lane>, Error> {
        let mut ticker = budget.ticker();
        let setups = std::mem::take(&mut self.setups);
        let mut bare = Vec::with_capacity(setups.len());
        for (setup, origin) in &setups {
            ticker.spend(4 + setup.via.len())?;
            let refusal = |why: String| refusal([&setup.from, &setup.to], &why).or_at(*origin);
            let [from, to] = [&setup.from, &setup.to].map(|name| network.number(name));
            if setup.length.is_none() && network.level(from) != network.level(to) {
                return Err(refusal("changes the level, so it needs a `length`".to_owned()));
            }
            let length = setup.length_between(network.place(from).zip(network.place(to)).map(Into::into));
            let length = length.map_err(refusal)?;
            self.note_length(length.is_some()).map_err(refusal)?;
            let mut amount = |key: &str, stated: Option<f64>, is_counted: bool| {
                let amount = |stated: f64| self.amount([&setup.from, &setup.to], key, &stated.to_string(), is_counted);
                stated.map(amount).transpose().map_err(|error| error.or_at(*origin))
            };
            let length = amount("length", length, setup.cost.is_none())?;
            amount("cost", setup.cost, true)?;
            let vehicle = setup.vehicle.as_ref().map(|name| self.vehicle_types.number(name));
            bare.push(Lane { vehicle, ..Lane::plain(from, to, length.unwrap_or(1)) });
        }
        let changes_level = |&&(from, to, _): &&WeightedArc| network.level(from) != network.level(to);
        if let Some(&(from, to, _)) = self.arcs.iter().find(changes_level).filter(|_| self.has_lengths != Some(true)) {
            let ends = [from, to].map(|cell| &*network.names[cell as usize]);
            return Err(refusal(ends, "changes the level, so it needs a length").or_at(self.levels[0].1));
        }
        if self.has_lengths == Some(false) && setups.iter().any(|(setup, _)| setup.cost.is_some()) {
            self.has_lengths = Some(true);
            self.arcs.iter_mut().for_each(|(.., length)| *length = UNIT_LENGTH);
            bare.iter_mut().for_each(|lane| lane.length = UNIT_LENGTH);
        }
        let mut lanes = Vec::with_capacity(setups.len());
        for ((setup, origin), bare) in setups.iter().zip(bare) {
            ticker.spend(4)?;
            let lane = setup.complete(bare).map_err(|why| refusal([&setup.from, &setup.to], &why).or_at(*origin))?;
            if lane_setup::is_too_slow(&lane) {
                return Err(
                    refusal([&setup.from, &setup.to], "is so slow that it takes longer than 10^9").or_at(*origin)
                );
            }
            lanes.extend(setup.is_two_way.then(|| lane.reversed()));
            lanes.push(lane);
        }
        self.setups = setups;
        Ok(lanes)
    }

    fn add_stations(&self, network: &mut Network) -> Result<(), Error> {
        for ((name, cells), origin) in &self.stations {
            let refusal = |why: String| Error::at(*origin, format!("the station {} {why}", quoted(name)));
            let find = |cell| network.find(cell).ok_or_else(|| refusal(format!("is wrong: {}", network.lacks(cell))));
            let found = cells.iter().map(find).collect::<Result<Vec<u32>, Error>>()?;
            let known = network.stations.entry(name.as_str().into()).or_default();
            known.extend(found);
            known.sort_unstable();
            known.dedup();
        }
        Ok(())
    }

    fn number_turns(&mut self, network: &Network, budget: &Budget) -> Result<Vec<Turn>, Error> {
        let mut ticker = budget.ticker();
        let mut turns = Vec::with_capacity(self.turns.len());
        for ((cells, vehicle), origin) in &self.turns {
            ticker.spend(4)?;
            let refusal = |why: String| Error::at(*origin, format!("`no_turn`: {why}"));
            let [from, at, to] = cells.each_ref().map(|cell| network.find(cell).ok_or_else(|| network.lacks(cell)));
            let [from, at, to] = [from.map_err(refusal)?, at.map_err(refusal)?, to.map_err(refusal)?];
            for (tail, head) in [(from, at), (at, to)] {
                if !network.successors(tail).contains(&head) {
                    let [tail, head] = [tail, head].map(|cell| quoted(&network.names[cell as usize]));
                    return Err(refusal(format!("no lane goes from {tail} to {head}")));
                }
            }
            let vehicle = vehicle.as_ref().map(|name| self.vehicle_types.number(name));
            turns.push(Turn { at, from, to, vehicle });
        }
        Ok(turns)
    }

    fn table(
        self,
        network: &Network,
        mut lanes: Vec<Lane>,
        turns: Vec<Turn>,
        budget: &Budget,
    ) -> Result<LaneTable, Error> {
        let mut ticker = budget.ticker();
        lanes.extend(self.arcs.iter().map(|&(from, to, length)| Lane::plain(from, to, length)));
        lanes.retain(|lane| lane.from != lane.to);
        lanes.sort_by_key(|lane| (lane.from, lane.to));
        let mut kept = Vec::with_capacity(lanes.len());
        for parallel in lanes.chunk_by(|one, next| (one.from, one.to) == (next.from, next.to)) {
            ticker.spend(4 * parallel.len())?;
            let ends = [parallel[0].from, parallel[0].to].map(|cell| &*network.names[cell as usize]);
            let refusal = |why: String| {
                let joins_ends = |setup: &LaneSetup| ends.contains(&&*setup.from) && ends.contains(&&*setup.to);
                let stated = self.setups.iter().rfind(|(setup, _)| joins_ends(setup));
                refusal(ends, &why).or_at(stated.and_then(|stated| stated.1))
            };
            if parallel.iter().filter(|lane| !lane.is_plain()).count() > MOST_PARALLEL {
                return Err(refusal(format!("is one of more than {MOST_PARALLEL} between those cells")));
            }
            let apart = lane_setup::tell_apart(parallel);
            kept.extend(apart.map_err(|id| refusal(format!("shares the id {} with a parallel one", quoted(&id))))?);
        }
        Ok(LaneTable::new(network.names.len(), kept, turns, self.vehicle_types.names))
    }
}

fn refusal([from, to]: [&str; 2], why: &str) -> Error {
    Error::new(format!("the lane from {} to {} {why}", quoted(from), quoted(to)))
}

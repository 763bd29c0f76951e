//! Validates the keys for vehicles on a graph: `clearance`, `exclusive`, `loaded`, `vehicle`, `came_by` and stations.

use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::decimal;
use fewest_base::error::{Error, Origin, Stated};
use fewest_base::words::{listed, quoted, suggestion};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;

use super::setup::StatedGoal;
use super::spacing::{SITE_CLEARANCE, Spacing};
use super::{Cell, Finite, FiniteBoard, Goal, Label, Lane, Network, Place, Setting, Setup, Shape, Zone, lane_setup};

/// Gives the setting its spacing and its labels' loads and types, and the board what these need.
pub(super) fn assign(setup: &Setup, shape: &mut Shape, setting: &mut Setting) -> Result<(), Error> {
    let stated = &setup.vehicles;
    let clearance = stated.clearance.map(read_clearance).transpose()?;
    let Shape::Finite(FiniteBoard::Network(network)) = shape else {
        let keys = [
            ("`clearance`", stated.clearance.filter(|_| clearance != Some(0)).map(|stated| stated.1)),
            ("`exclusive`", stated.exclusive.first().map(|stated| stated.1)),
            ("`loaded`", stated.loaded.first().map(|stated| stated.1)),
            ("`vehicle`", stated.types.first().map(|stated| stated.1)),
            ("`came_by`", stated.came_by.first().map(|stated| stated.1)),
        ];
        let misplaced = keys.into_iter().find_map(|(key, origin)| Some((key, origin?)));
        return misplaced.map_or(Ok(()), |(key, origin)| {
            Err(Error::at(origin, format!("{key} needs a graph, such as a `site` or lanes with `xy`")))
        });
    };
    let is_default = clearance.is_none() && network.is_site;
    let clearance = if is_default { SITE_CLEARANCE } else { clearance.unwrap_or(0) };
    let unplaced = (0..network.names.len() as u32).find(|&cell| clearance > 0 && network.place(cell).is_none());
    if let Some(cell) = unplaced {
        let name = quoted(&network.names[cell as usize]);
        let message = format!("`clearance` needs a place in `xy` for every cell, and {name} has none");
        return Err(Error::at(stated.clearance.and_then(|stated| stated.1), message));
    }
    let mut zones = std::mem::take(&mut network.zones);
    for (places, origin) in &stated.exclusive {
        if places.is_empty() {
            return Err(Error::at(*origin, "this zone of `exclusive` has no cell and no lane"));
        }
        zones.push(Zone::new(network, places)?);
    }
    setting.spacing = Spacing::new(clearance, is_default, zones).map(Arc::new);
    let names_a_lane = |(place, _): &Stated<Place>| matches!(place, Place::Lane(_));
    let closes_lanes = setup.keep_out.iter().any(|((_, places), _)| places.iter().any(names_a_lane));
    if setting.spacing.is_some() || closes_lanes {
        network.table = Some(network.lane_table());
    }
    for &(label, _) in &stated.loaded {
        setting.labels[label as usize].is_loaded = true;
    }
    assign_types(setup, network, setting)?;
    refuse_unnamed_loads(setup, network, setting)
}

/// Refuses a vehicle that ever has a load, if a lane for its type lets only some kinds of load pass.
fn refuse_unnamed_loads(setup: &Setup, network: &Network, setting: &Setting) -> Result<(), Error> {
    let choosy: FxHashMap<Option<u32>, &Lane> = choosy_lanes(network).map(|lane| (lane.vehicle, lane)).collect();
    let loading = setup.trips.stops.iter().filter(|((_, stop), _)| stop.loaded == Some(true));
    let loaded_on_the_way = loading.map(|&((label, _), origin)| (label, origin));
    for (label, origin) in setup.vehicles.loaded.iter().copied().chain(loaded_on_the_way) {
        let label = &setting.labels[label as usize];
        if let Some(lane) = choosy.get(&None).or(choosy.get(&Some(label.vehicle))) {
            return Err(unnamed_load(network, lane, label).or_at(origin));
        }
    }
    Ok(())
}

impl Finite {
    /// The same test for a vehicle that gets its load only after the puzzle was built.
    pub fn admit_load(&self, label: &Label) -> Result<(), Error> {
        let Some(network) = self.board.network() else { return Ok(()) };
        let lane = choosy_lanes(network).find(|lane| lane.vehicle.is_none_or(|only| only == label.vehicle));
        lane.map_or(Ok(()), |lane| Err(unnamed_load(network, lane, label)))
    }
}

/// The lanes that let only some kinds of load pass.
fn choosy_lanes(network: &Network) -> impl Iterator<Item = &Lane> {
    let lanes = network.table.as_ref().map_or(&[][..], |table| table.all());
    lanes.iter().filter(|lane| !lane.load_sets.is_empty() && lane.loaded != Some(false))
}

fn unnamed_load(network: &Network, lane: &Lane, label: &Label) -> Error {
    let [from, to] = [lane.from, lane.to].map(|cell| quoted(&network.names[cell as usize]));
    let (key, advice) = match network.is_site {
        true => ("loadSetNames", "put `ignore = [\"loadSetNames\"]` beside `site`"),
        false => ("load_sets", "remove that key"),
    };
    Error::new(format!(
        "`{key}` cannot be obeyed: only some loads may go from {from} to {to}, and a puzzle cannot say which load \
        {} has; to plan regardless, {advice}",
        quoted(&label.name)
    ))
}

fn read_clearance((clearance, origin): Stated<f64>) -> Result<u64, Error> {
    let text = clearance.to_string();
    let read = lane_setup::thousandths(&text);
    let read = read.map_err(|why| Error::at(origin, format!("`clearance` is {}, {why}", quoted(&text))))?;
    // Rounding must not turn a clearance off.
    Ok(if clearance > 0.0 { read.max(1) } else { read })
}

fn assign_types(setup: &Setup, network: &Network, setting: &mut Setting) -> Result<(), Error> {
    let known = network.table.as_ref().map_or(&[][..], |table| &table.vehicle_types);
    let all = listed(known.iter().map(|name| quoted(name)));
    let mut types = vec![None; setting.labels.len()];
    let mut of_others = (known.len() < 2).then_some(0);
    for ((label, name), origin) in &setup.vehicles.types {
        let Some(number) = known.iter().position(|known| **known == **name) else {
            let has = if known.is_empty() { "none" } else { &all };
            return Err(Error::at(*origin, format!("unknown vehicle type {}: the board has {has}", quoted(name))));
        };
        match setting.find_label(label) {
            Some(label) => types[label as usize] = Some(number as u32),
            None if label == "*" => of_others = Some(number as u32),
            None => {
                let near = suggestion(label, setup.names.iter().map(|name| &**name));
                let message = format!("`vehicle` names {}, but the start has no such piece{near}", quoted(label));
                return Err(Error::at(*origin, message));
            }
        }
    }
    for (label, stated) in setting.labels.iter_mut().zip(types) {
        label.vehicle = stated.or(of_others).ok_or_else(|| {
            let origin = setup.vehicles.types.first().and_then(|stated| stated.1);
            Error::at(origin, format!("`vehicle` gives {} no type; the board has {all}", quoted(&label.name)))
        })?;
    }
    let goals = setup.goals().flat_map(|goal| &goal.parts);
    let fixed = goals.filter_map(|((label, goal), origin)| match goal {
        Goal::At(cell) => Some((label, cell, origin)),
        _ => None,
    });
    let starts = setup.starts.iter().map(|((label, cell), origin)| (label, cell, origin));
    for (&label, cell, origin) in starts.chain(fixed).filter(|_| known.len() > 1) {
        let label = &setting.labels[label as usize];
        let Some(cell) = network.find(cell) else { continue };
        let closure = (network.names[cell as usize].clone(), known[label.vehicle as usize].clone());
        if network.closed_nodes.contains(&closure) {
            let [node, vehicle, label] = [&closure.0, &closure.1, &label.name].map(|name| quoted(name));
            return Err(Error::at(*origin, format!("the node {node} is closed to {label}, whose type is {vehicle}")));
        }
    }
    Ok(())
}

/// Puts the cells of a station in place of its name, so that any of them will do.
pub(super) fn expand_stations(goal: &mut StatedGoal, network: &Network) -> Result<(), Error> {
    let cells_of = |cell: &Cell| {
        let cells = network.station(cell).filter(|cells| cells.len() > 1)?;
        Some(cells.iter().map(|&cell| Cell::Name(network.names[cell as usize].clone())).collect::<Vec<_>>())
    };
    let mut chosen = FxHashMap::<u32, Cell>::default();
    let mut parts = Vec::with_capacity(goal.parts.len());
    for ((label, mut part), origin) in std::mem::take(&mut goal.parts) {
        match &mut part {
            Goal::AnyOf(cells) | Goal::Exit(cells) => {
                *cells = cells.iter().flat_map(|cell| cells_of(cell).unwrap_or_else(|| vec![cell.clone()])).collect();
            }
            Goal::At(station) if let Some(cells) = cells_of(station) => match chosen.insert(label, station.clone()) {
                None => part = Goal::AnyOf(cells),
                Some(earlier) if earlier == *station => continue,
                Some(_) => {
                    let why = "pieces of one label can share only one station of several nodes; give them a label each";
                    return Err(Error::at(origin, why));
                }
            },
            Goal::At(_) | Goal::OneFree | Goal::AllFree | Goal::Left(_) => {}
        }
        parts.push(((label, part), origin));
    }
    goal.parts = parts;
    Ok(())
}

/// Notes the lanes by which pieces came to their starts, where a turn after them is forbidden.
pub(super) fn assign_came_by(setup: &Setup, puzzle: &mut Finite) -> Result<(), Error> {
    let FiniteBoard::Network(network) = &puzzle.board else { return Ok(()) };
    let mut came_from = FxHashMap::default();
    let starts: rustc_hash::FxHashSet<u32> = puzzle.pieces.iter().map(|piece| piece.start).collect();
    for (ends, origin) in &setup.vehicles.came_by {
        let refusal = |why: String| Error::at(*origin, format!("`came_by`: {why}"));
        let [from, to] = ends.each_ref().map(|end| puzzle.board.find(end).map_err(refusal));
        let from = from?;
        let to = to?;
        let [from_name, to_name] = ends.each_ref().map(|end| quoted(&end.to_string()));
        if !network.successors(from).contains(&to) {
            return Err(refusal(format!("no lane goes from {from_name} to {to_name}")));
        } else if !starts.contains(&to) {
            return Err(refusal(format!("no piece starts on {to_name}")));
        } else if came_from.insert(to, from).is_some() {
            return Err(refusal(format!("two lanes are given for the piece on {to_name}")));
        }
    }
    came_from.retain(|&at, &mut from| puzzle.limits_turns(from, at));
    if !came_from.is_empty() {
        Arc::make_mut(&mut puzzle.setting).came_from = came_from.into_iter().collect();
    }
    Ok(())
}

/// Refuses two starts, or two fixed goals, that are nearer than the clearance or in one zone.
pub(super) fn keep_apart(setup: &Setup, puzzle: &Finite, budget: &Budget) -> Result<(), Error> {
    let (Some(spacing), FiniteBoard::Network(network)) = (&puzzle.setting.spacing, &puzzle.board) else {
        return Ok(());
    };
    let stand = |label: u32, cell: &Cell, origin: Origin| {
        let cell = network.find(cell)?;
        // A piece that starts on its exit is gone before the first move.
        let stays = !puzzle.setting.labels[label as usize].is_gone_at_once(cell);
        stays.then(|| Stand { name: puzzle.setting.name(label), cell, origin })
    };
    let starts = setup.starts.iter().filter_map(|((label, cell), origin)| stand(*label, cell, *origin));
    refuse_too_near("start", &starts.collect::<Vec<_>>(), spacing, network, budget)?;
    for goal in setup.goals() {
        let fixed = goal.parts.iter().filter_map(|((label, part), origin)| match part {
            Goal::At(cell) => stand(*label, cell, *origin),
            _ => None,
        });
        refuse_too_near("end", &fixed.collect::<Vec<_>>(), spacing, network, budget)?;
    }
    Ok(())
}

/// A piece on its start, or on its fixed goal.
struct Stand<'a> {
    name: &'a str,
    cell: u32,
    origin: Origin,
}

fn refuse_too_near(
    verb: &str,
    stands: &[Stand<'_>],
    spacing: &Spacing,
    network: &Network,
    budget: &Budget,
) -> Result<(), Error> {
    let both = |one: &Stand<'_>, other: &Stand<'_>| {
        let [first, second] = [one, other].map(|stand| quoted(&network.names[stand.cell as usize]));
        format!("{} and {} {verb} on {first} and {second}", quoted(one.name), quoted(other.name))
    };
    let mut holders = FxHashMap::default();
    for stand in stands {
        if let Some(earlier) = spacing.zones_of(stand.cell).iter().find_map(|&zone| holders.insert(zone, stand)) {
            let why = "which are in one zone of `exclusive`; a zone holds one vehicle at a time";
            return Err(Error::at(stand.origin, format!("{}, {why}", both(earlier, stand))));
        }
    }
    if spacing.clearance == 0 {
        return Ok(());
    }
    let place = |stand: &Stand<'_>| network.place(stand.cell).unwrap_or_default();
    let points = stands.iter().enumerate().map(|(index, stand)| GeomWithData::new(place(stand), index));
    let index = RTree::bulk_load(points.collect());
    let mut ticker = budget.ticker();
    for (number, stand) in stands.iter().enumerate() {
        let [x, y] = place(stand);
        for near in index.locate_within_distance([x, y], spacing.too_near().powi(2)) {
            ticker.tick()?;
            let earlier = &stands[near.data];
            if near.data < number && network.level(earlier.cell) == network.level(stand.cell) {
                let distance = (near.geom()[0] - x).hypot(near.geom()[1] - y);
                let distance = decimal::written(&((distance * 1000.0).round() as u64).into(), super::DECIMALS);
                let both = both(earlier, stand);
                let clearance = spacing.written_clearance();
                let hint = spacing.default_hint();
                let message = format!("{both}, which are {distance} apart, and the `clearance` is {clearance}{hint}");
                return Err(Error::at(stand.origin, message));
            }
        }
    }
    Ok(())
}

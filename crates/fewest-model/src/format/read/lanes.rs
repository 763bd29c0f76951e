//! A graph from `edges` and `arcs`, each a list or an edge-list file, with the keys that go with them.

use std::borrow::Cow;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::FxHashSet;

use super::attributes::{Rules, is_listed};
use super::context::Context;
use super::edge_list::spelling::{self, SPELLING};
use super::edge_list::{self, EdgeList};
use super::files::NamedFile;
use super::tree::{Node, Value};
use crate::puzzle::{Board, FiniteBoard, LaneSetup, Lanes, Shape, clash};

/// More than any table has columns to ignore.
const MOST_IGNORED: usize = 1024;

/// The lanes under one key.
struct Source<'a> {
    listing: Listing<'a>,
    rules: Rules,
    /// Where the key's value stands.
    at: usize,
}

enum Listing<'a> {
    List(&'a [Node<'a>]),
    File(NamedFile, EdgeList),
}

/// The keys of a board that lists its lanes.
pub(super) struct Keys<'a> {
    pub(super) edges: Option<&'a Node<'a>>,
    pub(super) arcs: Option<&'a Node<'a>>,
    pub(super) cells: Option<&'a Node<'a>>,
    pub(super) xy: Option<&'a Node<'a>>,
    pub(super) no_turn: Option<&'a Node<'a>>,
    pub(super) stations: Option<&'a Node<'a>>,
    pub(super) ignore: Option<&'a Node<'a>>,
}

pub(super) fn read(keys: &Keys<'_>, start: &Node<'_>, context: &Context<'_>) -> Result<Board, Error> {
    let Keys { edges, arcs, cells, xy, no_turn, stations, ignore } = *keys;
    let ignore = read_ignore(ignore)?;
    let mut lanes = Lanes::default();
    for cell in cells.map_or(&[][..], Node::items) {
        lanes.cell(&cell.name("a cell's name")?);
    }
    let mut sources = Vec::new();
    for (node, is_two_way) in [(edges, true), (arcs, false)] {
        let Some(node) = node else { continue };
        let rules = Rules { is_two_way, ignore: ignore.clone(), ..Rules::default() };
        sources.push(Source { listing: Listing::new(node, start, &rules, context)?, rules, at: node.at });
    }
    let has_lengths = sources.iter().any(Source::has_lengths);
    for source in &sources {
        source.add_to(&mut lanes, has_lengths, context.budget)?;
    }
    xy.map_or(Ok(()), |node| read_places(node, &mut lanes))?;
    no_turn.map_or(Ok(()), |node| read_turns(node, &mut lanes))?;
    stations.map_or(Ok(()), |node| read_stations(node, &mut lanes))?;
    let point_at =
        |(name, message): (&str, &str)| sources.iter().find_map(|source| source.point_at(name, Error::new(message)));
    let board = finish(lanes, point_at, context.budget)?;
    if !is_listed(SPELLING, &ignore) {
        sources.iter().try_for_each(|source| source.refuse_twins(&board, context.budget))?;
    }
    Ok(board)
}

fn read_ignore(node: Option<&Node<'_>>) -> Result<Vec<String>, Error> {
    let items = node.map_or(&[][..], Node::items);
    if let Some(item) = items.get(MOST_IGNORED) {
        return Err(item.error(format!("`ignore` may list at most {MOST_IGNORED} names")));
    }
    items.iter().map(|item| item.name("the name of a column or an attribute").map(Cow::into_owned)).collect()
}

fn read_places(node: &Node<'_>, lanes: &mut Lanes) -> Result<(), Error> {
    for field in node.distinct_fields("a table from a cell to its [x, y]")? {
        let ([x, y] | [x, y, _]) = field.node.items() else {
            return Err(field.node.unexpected("a place: [x, y], or [x, y, level]"));
        };
        lanes.at(field.at).xy(&field.key, x.coordinate()?, y.coordinate()?);
        if let Some(level) = field.node.items().get(2) {
            lanes.level(&field.key, &level.name("a level's name")?);
        }
    }
    Ok(())
}

/// A list of turns for every vehicle, or a table from a vehicle type to its own list.
pub(super) fn read_turns(node: &Node<'_>, lanes: &mut Lanes) -> Result<(), Error> {
    let lists = match &node.value {
        Value::Table(fields) => fields.iter().map(|field| (Some(&*field.key), &field.node)).collect(),
        _ => vec![(None, node)],
    };
    for (vehicle, list) in lists {
        let vehicle = vehicle.filter(|&vehicle| vehicle != "*");
        if let Some(vehicle) = vehicle {
            lanes.vehicle_type(vehicle);
        }
        let wanted = "a turn: the three cells [from, at, to]";
        for turn in list.list("a list of turns, such as [[\"a\", \"b\", \"c\"]]")? {
            let [from, at, to] = turn.list(wanted)? else { return Err(turn.unexpected(wanted)) };
            let [from, at, to] = [from, at, to].map(|cell| cell.name("a cell's name"));
            match vehicle {
                Some(vehicle) => lanes.at(turn.at).no_turn_for(vehicle, &from?, &at?, &to?),
                None => lanes.at(turn.at).no_turn(&from?, &at?, &to?),
            };
        }
    }
    Ok(())
}

fn read_stations(node: &Node<'_>, lanes: &mut Lanes) -> Result<(), Error> {
    for field in node.distinct_fields("a table from a station's name to its cells")? {
        let cells = field.node.items().iter().map(|cell| cell.name("a cell's name"));
        let cells = cells.collect::<Result<Vec<_>, _>>()?;
        lanes.at(field.at).station(&field.key, cells.iter().map(|cell| &**cell));
    }
    Ok(())
}

fn read_lane_table(node: &Node<'_>, rules: &Rules) -> Result<LaneSetup, Error> {
    let mut node = Cow::Borrowed(node);
    if !rules.ignore.is_empty()
        && let Value::Table(fields) = &mut node.to_mut().value
    {
        fields.retain(|field| !is_listed(&field.key, &rules.ignore));
    }
    let keys = [
        "from",
        "to",
        "length",
        "cost",
        "via",
        "speed",
        "speed_percent",
        "wait",
        "loaded",
        "load_sets",
        "vehicle",
        "id",
    ];
    let [from, to, length, cost, via, speed, speed_percent, wait, loaded, load_sets, vehicle, id] =
        node.keys("a lane", keys)?;
    let (from, to) = from.zip(to).ok_or_else(|| node.error("a lane needs `from` and `to`"))?;
    let number = |node: Option<&Node<'_>>| node.map(Node::number).transpose();
    let name = |node: Option<&Node<'_>>| node.map(|node| node.name("a name").map(Cow::into_owned)).transpose();
    let point = |point: &Node<'_>| match point.items() {
        [x, y] => Ok([x.coordinate()?, y.coordinate()?]),
        _ => Err(point.unexpected("a point: [x, y]")),
    };
    let via = via.map_or(Ok(&[][..]), |via| via.list("a list of points"))?;
    let load_sets = load_sets.map_or(&[][..], Node::items).iter().map(|set| set.name("a name").map(Cow::into_owned));
    Ok(LaneSetup {
        is_two_way: rules.is_two_way,
        length: number(length)?,
        cost: number(cost)?,
        via: via.iter().map(point).collect::<Result<_, _>>()?,
        speed: number(speed)?,
        speed_percent: number(speed_percent)?,
        wait: number(wait)?,
        loaded: loaded.map(Node::switch).transpose()?,
        load_sets: load_sets.collect::<Result<_, _>>()?,
        vehicle: name(vehicle)?,
        id: name(id)?,
        ..LaneSetup::new(&from.name("a cell's name")?, &to.name("a cell's name")?)
    })
}

/// Builds the board, and refuses cells that look the same, since they are likely meant as one.
///
/// `placed` takes a cell's name and a message, and puts that where the name stands.
pub(super) fn finish(
    lanes: Lanes,
    placed: impl Fn((&str, &str)) -> Option<Error>,
    budget: &Budget,
) -> Result<Board, Error> {
    let board = lanes.build_within(budget)?;
    if let Shape::Finite(FiniteBoard::Network(network)) = &board.0
        && let Some((name, clash)) = clash(network.names.iter().map(|name| &**name), |name| network.has_name(name))
    {
        let message = format!("the cells {clash}");
        return Err(placed((name, &message)).unwrap_or_else(|| Error::new(message)));
    }
    Ok(board)
}

impl<'a> Listing<'a> {
    fn new(node: &'a Node<'a>, start: &Node<'_>, rules: &Rules, context: &Context<'_>) -> Result<Listing<'a>, Error> {
        let Some(name) = node.text() else {
            return node.list("a list of lanes, or the name of an edge-list file").map(Listing::List);
        };
        let file = context.files.read(context.files.find(name, node.at)?, context.budget)?;
        let starts = start.fields_if_table().iter().flat_map(|field| field.node.items());
        let starts: Vec<_> = starts.filter_map(|cell| cell.name("").ok()).collect();
        let list = edge_list::read(&file.text, &starts, rules, context.budget).map_err(|error| file.placed(error))?;
        Ok(Listing::File(file, list))
    }
}

impl Source<'_> {
    fn has_lengths(&self) -> bool {
        match &self.listing {
            Listing::List(lanes) => lanes.iter().any(|lane| lane.items().len() > 2 || lane.get("length").is_some()),
            Listing::File(_, list) => list.reading.has_lengths,
        }
    }

    fn add_to(&self, lanes: &mut Lanes, has_lengths: bool, budget: &Budget) -> Result<(), Error> {
        let mut ticker = budget.ticker();
        match &self.listing {
            Listing::File(file, list) => list.rows.iter().enumerate().try_for_each(|(number, row)| {
                ticker.tick()?;
                list.add(number, lanes.at(self.at), has_lengths).map_err(|error| file.placed(error.or_at(row.origin)))
            }),
            Listing::List(list) => list.iter().try_for_each(|lane| {
                ticker.tick()?;
                if let Value::Table(_) = lane.value {
                    lanes.at(lane.at).lane(read_lane_table(lane, &self.rules)?);
                    return Ok(());
                }
                let (from, to, length) = match lane.items() {
                    [from, to] => (from, to, None),
                    [from, to, length] => (from, to, Some(length)),
                    _ => return Err(lane.unexpected("a lane, such as [\"a\", \"b\"] or [\"a\", \"b\", 2.5]")),
                };
                let at = length.unwrap_or(lane).at;
                let length = length.filter(|length| !matches!(length.value, Value::Null));
                let length = length.map(|length| length.digits("a length")).transpose()?;
                let ends = [from.name("a cell's name")?, to.name("a cell's name")?];
                lanes
                    .add([&ends[0], &ends[1]], length.as_deref(), self.rules.is_two_way)
                    .map_err(|error| error.or_at(at))
            }),
        }
    }

    /// Puts the error where a cell's name stands, if it stands here.
    fn point_at(&self, name: &str, error: Error) -> Option<Error> {
        match &self.listing {
            Listing::List(lanes) => {
                let end = lanes.iter().flat_map(Node::items).find(|end| end.text() == Some(name))?;
                Some(error.or_at(end.at))
            }
            Listing::File(file, list) => {
                let row = list.rows.iter().find(|row| row.ends.iter().any(|end| end == name))?;
                Some(file.placed(error.or_at(row.origin)))
            }
        }
    }

    /// Refuses a file's cell whose name differs from another's only in its case, or as `3.0` does from `3`.
    fn refuse_twins(&self, board: &Board, budget: &Budget) -> Result<(), Error> {
        let (Listing::File(_, list), Shape::Finite(FiniteBoard::Network(network))) = (&self.listing, &board.0) else {
            return Ok(());
        };
        let twins = spelling::twins(network, budget)?;
        if twins.is_empty() {
            return Ok(());
        }
        let listed: FxHashSet<&str> = list.rows.iter().flat_map(|row| &row.ends).map(String::as_str).collect();
        let refusal = |[one, other]: [&str; 2]| {
            let name = [other, one].into_iter().find(|name| listed.contains(name))?;
            let [one, other] = [one, other].map(quoted);
            let message = format!(
                "the cells {one} and {other} are likely meant as one; spell them alike, \
                or if they are two, put `ignore = [\"{SPELLING}\"]` in `board`"
            );
            self.point_at(name, Error::new(message).with_gist("two cells differ only in their spelling"))
        };
        twins.into_iter().find_map(refusal).map_or(Ok(()), Err)
    }
}

//! A graph from `edges` and `arcs`, each a list or an edge-list file, with the keys that go with them.

use std::borrow::Cow;

use fewest_base::error::Error;

use super::context::{Context, NamedFile};
use super::edge_list::{self, EdgeList, Lane};
use super::tree::{Node, Value};
use crate::puzzle::{Board, FiniteBoard, LaneSetup, Lanes, Shape, clash};

/// The lanes under one key.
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
}

pub(super) fn read(keys: &Keys<'_>, start: &Node<'_>, context: &Context<'_>) -> Result<Board, Error> {
    let Keys { edges, arcs, cells, xy, no_turn, stations } = *keys;
    let mut lanes = Lanes::default();
    for cell in cells.map_or(&[][..], Node::items) {
        lanes.cell(&cell.name("a cell's name")?);
    }
    let keys = [(edges, true), (arcs, false)].into_iter().filter_map(|(node, is_two_way)| Some((node?, is_two_way)));
    let sources = keys.map(|(node, is_two_way)| Ok((Listing::new(node, start, context)?, is_two_way)));
    let sources = sources.collect::<Result<Vec<_>, Error>>()?;
    let has_lengths = sources.iter().any(|(source, _)| source.has_lengths());
    for (source, is_two_way) in &sources {
        source.add_to(&mut lanes, *is_two_way, has_lengths, context)?;
    }
    xy.map_or(Ok(()), |node| read_places(node, &mut lanes))?;
    no_turn.map_or(Ok(()), |node| read_turns(node, &mut lanes))?;
    stations.map_or(Ok(()), |node| read_stations(node, &mut lanes))?;
    finish(lanes, |refusal| sources.iter().find_map(|(source, _)| source.point_at(refusal)))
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

fn read_lane_table(node: &Node<'_>, is_two_way: bool) -> Result<LaneSetup, Error> {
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
        is_two_way,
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
pub(super) fn finish(lanes: Lanes, placed: impl Fn((&str, &str)) -> Option<Error>) -> Result<Board, Error> {
    let board = lanes.build()?;
    if let Shape::Finite(FiniteBoard::Network(network)) = &board.0
        && let Some((name, clash)) = clash(network.names.iter().map(|name| &**name), |name| network.has_name(name))
    {
        let message = format!("the cells {clash}");
        return Err(placed((name, &message)).unwrap_or_else(|| Error::new(message)));
    }
    Ok(board)
}

impl<'a> Listing<'a> {
    fn new(node: &'a Node<'a>, start: &Node<'_>, context: &Context<'_>) -> Result<Listing<'a>, Error> {
        let Some(name) = node.text() else {
            return node.list("a list of lanes, or the name of an edge-list file").map(Listing::List);
        };
        let file = context.open(name, node.at)?;
        let starts = start.fields("").into_iter().flatten().flat_map(|field| field.node.items());
        let starts: Vec<_> = starts.filter_map(|cell| cell.name("").ok()).collect();
        let list = edge_list::read(&file.text, &starts, context.budget).map_err(|error| file.placed(error))?;
        Ok(Listing::File(file, list))
    }

    fn has_lengths(&self) -> bool {
        match self {
            Listing::List(lanes) => lanes.iter().any(|lane| lane.items().len() > 2 || lane.get("length").is_some()),
            Listing::File(_, list) => list.has_lengths,
        }
    }

    fn add_to(
        &self,
        lanes: &mut Lanes,
        is_two_way: bool,
        has_lengths: bool,
        context: &Context<'_>,
    ) -> Result<(), Error> {
        let mut ticker = context.budget.ticker();
        match self {
            Listing::File(file, list) => list.lanes.iter().try_for_each(|Lane { ends: [from, to], length, at }| {
                ticker.tick()?;
                let added = lanes.add([from, to], length.as_deref().filter(|_| has_lengths), is_two_way);
                added.map_err(|error| file.placed(error.or_at(*at)))
            }),
            Listing::List(list) => list.iter().try_for_each(|lane| {
                ticker.tick()?;
                if let Value::Table(_) = lane.value {
                    lanes.at(lane.at).lane(read_lane_table(lane, is_two_way)?);
                    return Ok(());
                }
                let (from, to, length) = match lane.items() {
                    [from, to] => (from, to, None),
                    [from, to, length] => (from, to, Some(length)),
                    _ => return Err(lane.unexpected("a lane, such as [\"a\", \"b\"] or [\"a\", \"b\", 2.5]")),
                };
                let (at, length) = (length.unwrap_or(lane).at, length.filter(|own| !matches!(own.value, Value::Null)));
                let length = length.map(|own| own.digits("a length")).transpose()?;
                let added = lanes.add(
                    [&from.name("a cell's name")?, &to.name("a cell's name")?],
                    length.as_deref(),
                    is_two_way,
                );
                added.map_err(|error| error.or_at(at))
            }),
        }
    }

    fn point_at(&self, (name, message): (&str, &str)) -> Option<Error> {
        match self {
            Listing::List(lanes) => {
                lanes.iter().flat_map(Node::items).find(|end| end.text() == Some(name)).map(|end| end.error(message))
            }
            Listing::File(file, list) => {
                let lane = list.lanes.iter().find(|lane| lane.ends.iter().any(|end| end == name))?;
                Some(file.placed(Error::at(lane.at, message)))
            }
        }
    }
}

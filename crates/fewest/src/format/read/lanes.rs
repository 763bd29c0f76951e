//! A graph from `edges` and `arcs`, each a list or an edge-list file, with `cells` and `xy`.

use super::context::{Context, NamedFile};
use super::edge_list::{self, EdgeList, Lane};
use super::tree::{Node, Value};
use crate::error::Error;
use crate::puzzle::{Board, FiniteBoard, Lanes, Shape, clash};

/// The lanes under one key.
enum Listing<'a> {
    List(&'a [Node<'a>]),
    File(NamedFile, EdgeList),
}

pub(super) fn read(
    [edges, arcs]: [Option<&Node<'_>>; 2],
    cells: Option<&Node<'_>>,
    xy: Option<&Node<'_>>,
    start: &Node<'_>,
    context: &Context<'_>,
) -> Result<Board, Error> {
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
    finish(lanes, xy, |refusal| sources.iter().find_map(|(source, _)| source.point_at(refusal)))
}

/// Adds `xy`, and refuses cells that look the same, since they are likely meant as one.
///
/// `placed` takes a cell's name and a message, and puts that where the name stands.
pub(super) fn finish(
    mut lanes: Lanes,
    xy: Option<&Node<'_>>,
    placed: impl Fn((&str, &str)) -> Option<Error>,
) -> Result<Board, Error> {
    for field in xy.map_or(Ok(&[][..]), |node| node.distinct_fields("a table from a cell to its [x, y]"))? {
        let [x, y] = field.node.items() else { return Err(field.node.unexpected("a place: [x, y]")) };
        lanes.place(&field.key, [x.coordinate()?, y.coordinate()?], Some(field.at));
    }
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
            Listing::List(lanes) => lanes.iter().any(|lane| lane.items().len() > 2),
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

//! A graph from `edges` and `arcs`, each a list or an edge-list file, with `cells` and `xy`.

use super::edge_list::{self, Row};
use super::text::{Context, Named};
use super::tree::{Node, Value};
use crate::decimal;
use crate::error::Error;
use crate::int::Int;
use crate::puzzle::{Board, FiniteBoard, Lanes, Shape, clash};
use crate::words::quoted;

/// The lanes under one key.
enum Source<'a> {
    List(&'a [Node<'a>]),
    File(Named, Vec<Row>),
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
    let sources = keys.map(|(node, is_two_way)| Ok((Source::new(node, start, context)?, is_two_way)));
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

fn is_one(length: &str) -> bool {
    decimal::scaled(length, 0) == Some((Int::ONE, true))
}

impl<'a> Source<'a> {
    fn new(node: &'a Node<'a>, start: &Node<'_>, context: &Context<'_>) -> Result<Source<'a>, Error> {
        let Some(name) = node.text() else {
            return node.list("a list of lanes, or the name of an edge-list file").map(Source::List);
        };
        let file = context.open(name, node.at)?;
        let starts = start.fields("").into_iter().flatten().flat_map(|field| field.node.items());
        let starts: Vec<_> = starts.filter_map(|cell| cell.name("").ok()).collect();
        let mut rows = edge_list::read(&file.text, &starts, context.budget).map_err(|error| file.placed(error))?;
        choose_lengths(&mut rows).map_err(|error| file.placed(error))?;
        Ok(Source::File(file, rows))
    }

    /// A file whose weights are all 1 or absent has none.
    fn has_lengths(&self) -> bool {
        match self {
            Source::List(lanes) => lanes.iter().any(|lane| lane.items().len() > 2),
            Source::File(_, rows) => rows.iter().filter_map(|row| row.lengths[0].as_deref()).any(|own| !is_one(own)),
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
            Source::File(file, rows) => {
                rows.iter().try_for_each(|Row { ends: [from, to], lengths: [length, _], at }| {
                    ticker.tick()?;
                    let added = lanes.add([from, to], length.as_deref().filter(|_| has_lengths), is_two_way);
                    added.map_err(|error| file.placed(error.or_at(*at)))
                })
            }
            Source::List(list) => list.iter().try_for_each(|lane| {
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
            Source::List(lanes) => {
                lanes.iter().flat_map(Node::items).find(|end| end.text() == Some(name)).map(|end| end.error(message))
            }
            Source::File(file, rows) => {
                let row = rows.iter().find(|row| row.ends.iter().any(|end| end == name))?;
                Some(file.placed(Error::at(row.at, message)))
            }
        }
    }
}

/// Puts each row's length first: its `weight` or its `length`, whichever says more than 1.
fn choose_lengths(rows: &mut [Row]) -> Result<(), Error> {
    for Row { lengths, at, .. } in rows.iter_mut() {
        for length in lengths.iter_mut().flatten().filter(|length| length.contains(',')) {
            if length
                .split_once(',')
                .is_some_and(|(whole, rest)| rest.len() == 3 && (1..=3).contains(&whole.len()) && whole != "0")
            {
                let message =
                    format!("the comma in {} may mark thousands or a fraction; write a point", quoted(length));
                return Err(Error::at(*at, message));
            }
            *length = length.replace(',', ".");
        }
    }
    let says_more =
        |column: usize| rows.iter().filter_map(|row| row.lengths[column].as_deref()).any(|own| !is_one(own));
    let value = |length: &Option<String>| length.as_deref().and_then(|length| decimal::scaled(length, 6));
    match [says_more(0), says_more(1)] {
        [true, true] if let Some(row) = rows.iter().find(|row| value(&row.lengths[0]) != value(&row.lengths[1])) => {
            Err(Error::at(row.at, "this lane's `weight` and `length` differ; keep only the one that is its length"))
        }
        [false, true] => {
            rows.iter_mut().for_each(|row| row.lengths.swap(0, 1));
            Ok(())
        }
        _ => Ok(()),
    }
}

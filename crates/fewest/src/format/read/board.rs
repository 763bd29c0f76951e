//! The `board` key.

use std::path::Path;

use super::diagram::Diagram;
use super::text::Context;
use super::tree::{Node, Value};
use super::{edge_list, map, text};
use crate::error::Error;
use crate::int::{Int, is_integer};
use crate::puzzle::{Board, FiniteBoard, Shape, clash};
use crate::words::{quoted, suggestion};

/// The board, and the name of the map that it came from.
pub(super) fn read(node: &Node<'_>, start: &Node<'_>, context: &Context<'_>) -> Result<(Board, Option<String>), Error> {
    if let Some(text) = node.text() {
        return Ok((from_text(node, text, context)?, None));
    }
    let wanted = "a board: \"8x8\", \"line\", \"plane\", a diagram, { map = ... } or { edges = ... }";
    for field in node.fields(wanted)? {
        if ["directed", "arcs", "weights", "weight", "weighted"].iter().any(|key| field.is(key)) {
            return Err(Error::at(
                field.at,
                "weighted or directed edges are not supported: every edge is one move, either way",
            ));
        }
    }
    match node.keys(wanted, ["map", "edges", "cells"])? {
        [Some(name), None, None] => {
            let grid = from_file(name, context, |text| map::read(text, context.budget))?;
            Ok((grid.into(), name.text().map(|name| map::base_name(name).to_owned())))
        }
        [None, Some(edges), cells] => Ok((graph(edges, cells, start, context)?, None)),
        _ => Err(node.error("a board's table has either `map`, or `edges` and perhaps `cells`")),
    }
}

fn from_text(node: &Node<'_>, text: &str, context: &Context<'_>) -> Result<Board, Error> {
    if node.is_word("line") {
        return Ok(Board::line());
    }
    if node.is_word("plane") {
        return Ok(Board::plane());
    }
    let is_drawn = text.contains(['.', '#']);
    if !is_drawn
        && let Some((width, height)) =
            text.split_once(['x', 'X', '×']).map(|(width, height)| (width.trim(), height.trim()))
        && is_integer(width)
        && is_integer(height)
    {
        let size = width.parse::<Int>().and_then(|width| Board::rectangle(width, height.parse::<Int>()?));
        return size.map_err(|error| error.or_at(node.at));
    }
    if !is_drawn || text.trim().rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("map")) {
        let near = suggestion(text.trim(), ["line", "plane"]);
        let forms = "a board is \"WxH\", \"line\", \"plane\", a diagram of . and #, or { map = \"file\" }";
        return Err(node.error(format!("unknown board {}: {forms}{near}", quoted(text))));
    }
    let offsets = node.offsets(context.source);
    let picture = Diagram::new(text).and_then(|diagram| diagram.read(".", None, context.budget));
    let picture = picture.map_err(|error| error.map_origin(|at| Some(offsets(at))))?;
    match picture.spots.first() {
        Some(spot) => {
            Err(Error::at(offsets(spot.at), "a board's diagram has only `.` and `#`; pieces belong in `start`"))
        }
        None => Ok(picture.grid.into()),
    }
}

/// Reads the file that `node` names, which lies relative to the puzzle's own.
fn from_file<T>(
    node: &Node<'_>,
    context: &Context<'_>,
    parse: impl FnOnce(&str) -> Result<T, Error>,
) -> Result<T, Error> {
    let name = node.text().ok_or_else(|| node.unexpected("a file's name"))?;
    let path = [name.to_owned(), name.replace('\\', "/")].map(|name| context.folder.join(Path::new(&name)));
    let Some(path) = path.iter().find(|path| path.exists()) else {
        return Err(node.error(format!("there is no file `{}`", path[0].display())));
    };
    let text = text::read_file(path, context.budget)?;
    parse(&text).map_err(|error| error.locate(&text).in_file(&path.to_string_lossy()))
}

fn graph(edges: &Node<'_>, cells: Option<&Node<'_>>, start: &Node<'_>, context: &Context<'_>) -> Result<Board, Error> {
    let cells = cells
        .map_or(&[][..], Node::items)
        .iter()
        .map(|cell| cell.name("a cell's name"))
        .collect::<Result<Vec<_>, _>>()?;
    if edges.text().is_some() {
        return from_file(edges, context, |text| {
            let starts = start.fields("").into_iter().flatten().flat_map(|field| field.node.items());
            let starts: Vec<_> = starts.filter_map(|cell| cell.name("").ok()).collect();
            let rows = edge_list::read(text, &starts, context.budget)?;
            let is_one = |length: &String| crate::decimal::scaled(length, 0) == Some((Int::ONE, true));
            if let Some(row) = rows.iter().find(|row| !row.lengths.iter().flatten().all(is_one)) {
                return Err(Error::at(row.at, WEIGHTED));
            }
            let board =
                Board::graph(rows.iter().map(|row| (&*row.ends[0], &*row.ends[1])), cells.iter().map(AsRef::as_ref));
            distinct(board, |name| rows.iter().find(|row| row.ends.iter().any(|end| end == name)).map(|row| row.at))
        });
    }
    let Value::List(edges) = &edges.value else {
        return Err(edges.unexpected("a list of edges, or the name of an edge-list file"));
    };
    let mut ticker = context.budget.ticker();
    let mut pairs = Vec::with_capacity(edges.len());
    for edge in edges {
        ticker.tick()?;
        pairs.push(match (&edge.value, edge.items()) {
            (Value::Table(_), _) => {
                return Err(edge.error("an edge is [\"a\", \"b\"]; weighted or directed edges are not supported"));
            }
            (_, [a, b]) => (a.name("a cell's name")?, b.name("a cell's name")?),
            (_, [_, _, extra, ..]) => return Err(extra.error(WEIGHTED)),
            _ => return Err(edge.unexpected("an edge of two cells, such as [\"a\", \"b\"]")),
        });
    }
    let place = |name: &str| edges.iter().flat_map(Node::items).find(|end| end.text() == Some(name)).map(|end| end.at);
    distinct(Board::graph(pairs, cells), place)
}

const WEIGHTED: &str = "an edge has two cells and nothing more: weighted or directed edges are not supported";

/// Refuses a graph in which two cells look the same, since they are likely meant as one.
fn distinct(board: Board, place: impl Fn(&str) -> Option<usize>) -> Result<Board, Error> {
    if let Shape::Finite(FiniteBoard::Network(network)) = &board.0
        && let Some((name, clash)) = clash(network.names.iter().map(|name| &**name), |name| network.has_name(name))
    {
        return Err(Error::at(place(name), format!("the cells {clash}")));
    }
    Ok(board)
}

//! The `board` key.

use fewest_base::error::Error;
use fewest_base::int::{Int, is_integer};
use fewest_base::words::{listed, quoted, suggestion};

use super::aside::QUICK_BYTES;
use super::context::Context;
use super::lattice::Lattice;
use super::tree::{Node, Value};
use super::{lanes, map, site};
use crate::puzzle::{Board, FiniteBoard, Setup, Shape};

pub(super) const KEYS: [&str; 11] =
    ["map", "site", "vehicle", "lift", "ignore", "edges", "arcs", "cells", "xy", "no_turn", "stations"];
/// Each key that says what the board is, with the keys that may stand beside it.
const COMPANIONS: [(&str, &[&str]); 4] = [
    ("map", &[]),
    ("site", &["vehicle", "lift", "ignore", "no_turn"]),
    ("edges", &["arcs", "cells", "xy", "no_turn", "stations", "vehicle", "ignore"]),
    ("arcs", &["cells", "xy", "no_turn", "stations", "vehicle", "ignore"]),
];

/// The board, and the name of the map that it came from.
pub(super) fn read(
    node: &Node<'_>,
    lattice: Lattice,
    start: &Node<'_>,
    context: &Context<'_>,
) -> Result<(Board, Option<String>), Error> {
    if lattice == Lattice::Hex && !node.text().is_some_and(|text| text.contains(['.', '#'])) {
        return Err(node.error("with `lattice = \"hex\"`, `board` is a diagram, or is left out where `start` is one"));
    } else if let Some(text) = node.text() {
        return Ok((from_text(node, text, lattice, context)?, None));
    }
    let wanted = "a board: \"8x8\", \"line\", \"plane\", a diagram, { map = ... }, { edges = ... } or { site = ... }";
    for field in node.fields(wanted)? {
        if ["directed", "weights", "weight", "weighted"].iter().any(|key| field.is(key)) {
            return Err(Error::at(
                field.at,
                "one-way lanes are listed under `arcs`, and a lane's length is its third item",
            ));
        }
    }
    let find =
        |name: &Node<'_>| context.files.find(name.text().ok_or_else(|| name.unexpected("a file's name"))?, name.at);
    let values = node.keys(wanted, KEYS)?;
    refuse_strangers(node, &values)?;
    let [map, site, vehicle, lift, ignore, edges, arcs, cells, xy, no_turn, stations] = values;
    if let Some(name) = map {
        let grid = context.files.read_map(find(name)?, context.budget)?;
        return Ok((grid.into(), name.text().map(|name| map::base_name(name).to_owned())));
    }
    let mut board = match site {
        Some(name) => {
            let file = context.files.read(find(name)?, context.budget)?;
            site::read(&file, &site::Keys { name, vehicle, lift, ignore, no_turn }, context.budget)?
        }
        None => lanes::read(&lanes::Keys { edges, arcs, cells, xy, no_turn, stations, ignore }, start, context)?,
    };
    if let Shape::Finite(FiniteBoard::Network(network)) = &mut board.0 {
        network.is_private = context.files.are_private();
    }
    Ok((board, None))
}

/// Whether the board of this puzzle names a site or an edge list that takes long to read.
pub(super) fn names_large_graph(puzzle: &Node<'_>, context: &Context<'_>) -> bool {
    let boards = puzzle.fields_if_table().iter().filter(|field| field.is("board"));
    let keys = boards.flat_map(|board| board.node.fields_if_table());
    let graphs = keys.filter(|field| ["site", "edges", "arcs"].iter().any(|key| field.is(key)));
    graphs.filter_map(|field| field.node.text()).any(|name| context.files.size_of(name) > QUICK_BYTES as u64)
}

/// Refuses a table that does not say what the board is, or has a key of another kind of board.
fn refuse_strangers(node: &Node<'_>, values: &[Option<&Node<'_>>; KEYS.len()]) -> Result<(), Error> {
    let given = || KEYS.into_iter().zip(values).filter_map(|(key, value)| Some((key, (*value)?)));
    let kind = COMPANIONS.into_iter().find(|(kind, _)| given().any(|(key, _)| key == *kind));
    let (kind, companions) =
        kind.ok_or_else(|| node.error("a board's table needs either `map`, `site`, or `edges` or `arcs`"))?;
    let Some((key, value)) = given().find(|(key, _)| *key != kind && !companions.contains(key)) else { return Ok(()) };
    let allowed = match companions {
        [] => "which stands alone".to_owned(),
        _ => format!("which takes {}", listed(companions.iter().map(|key| quoted(key)))),
    };
    Err(value.error(format!("{} has no meaning beside {}, {allowed}", quoted(key), quoted(kind))))
}

/// Gives the labels the types that the board's `vehicle` names. A site has read only those, so one type needs nothing.
pub(super) fn read_vehicle_types(board: &Node<'_>, setup: &mut Setup) -> Result<(), Error> {
    let field = |key: &str| Some(&board.fields("").ok()?.iter().find(|field| field.is(key))?.node);
    match field("vehicle") {
        Some(node @ Node { value: Value::Table(_), .. }) => {
            for field in node.distinct_fields("a table from a label to its vehicle type")? {
                setup.at(field.at).vehicle(&field.key, &field.node.name("a vehicle type")?);
            }
        }
        Some(node) if field("site").is_none() && !matches!(node.value, Value::Null) => {
            setup.at(node.at).vehicle("*", &node.name("a vehicle type")?);
        }
        _ => {}
    }
    Ok(())
}

fn from_text(node: &Node<'_>, text: &str, lattice: Lattice, context: &Context<'_>) -> Result<Board, Error> {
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
    let picture = lattice.whole_board().read(text, &mut Some("."), None, context.budget);
    let picture = picture.map_err(|error| error.map_origin(|at| Some(offsets(at))))?;
    match picture.spots.first() {
        Some(spot) => {
            Err(Error::at(offsets(spot.at), "a board's diagram has only `.` and `#`; pieces belong in `start`"))
        }
        None => Ok(picture.grid.into()),
    }
}

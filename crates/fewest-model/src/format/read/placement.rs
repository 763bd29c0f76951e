//! The `start` and `goal` keys: a diagram, a FEN, or a table from label to cells.

use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::context::Context;
use super::diagram::{Mark, Picture};
use super::fen;
use super::lattice::{Drawing, Lattice};
use super::rules::RULE_KEYS;
use super::tree::{Field, Node, Value};
use crate::puzzle::{Cell, Goal, Grid, Place, Setup};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Start,
    Goal,
    /// A goal that may stand anywhere.
    Pattern,
}

pub(super) enum Placement<'a> {
    Table(&'a [Field<'a>]),
    /// `node` is the string, and the picture's offsets are within it.
    Drawn {
        node: &'a Node<'a>,
        picture: Picture<'a>,
        is_fen: bool,
    },
}

impl<'a> Placement<'a> {
    /// A start's diagram sets `empty_mark`, and its goal uses that. `board` gives what a drawing must match.
    pub(super) fn read(
        node: &'a Node<'a>,
        drawing: Drawing,
        empty_mark: &mut Option<&'static str>,
        board: impl FnOnce() -> Result<Option<Grid>, Error>,
        context: &Context<'_>,
    ) -> Result<Placement<'a>, Error> {
        let (node, is_fen) = match &node.value {
            Value::Text(_) => (node, false),
            _ => match node.distinct_fields("a diagram, or a table from label to cells")? {
                [field] if field.is("fen") && field.node.text().is_some() => (&field.node, true),
                fields => return Ok(Placement::Table(fields)),
            },
        };
        let board = board().map_err(|error| error.or_at(node.at))?;
        let text = node.text().unwrap_or_default();
        let picture = match is_fen {
            true if drawing.lattice == Lattice::Hex => {
                Err(Error::at(0, "a FEN has no meaning with `lattice = \"hex\"`"))
            }
            true => fen::read(text, board.as_ref()),
            false => drawing.read(text, empty_mark, board.as_ref(), context.budget),
        };
        let picture = picture.map_err(|error| error.map_origin(|at| Some(node.offsets(context.source)(at))))?;
        Ok(Placement::Drawn { node, picture, is_fen })
    }

    pub(super) fn grid(&self) -> Option<&Grid> {
        if let Placement::Drawn { picture, .. } = self { Some(&picture.grid) } else { None }
    }

    pub(super) fn fields(&self) -> &[Field<'a>] {
        if let Placement::Table(fields) = self { fields } else { &[] }
    }

    /// The side that a FEN says is to move, and where it says so.
    pub(super) fn fen_turn(&self, source: &str) -> Option<(&'static str, usize)> {
        let Placement::Drawn { node, is_fen: true, .. } = self else { return None };
        let (side, at) = fen::turn(node.text()?)?;
        Some((side, node.offsets(source)(at)))
    }

    /// The labels that a FEN brought.
    pub(super) fn fen_labels(&self) -> impl Iterator<Item = &'a str> {
        let spots = if let Placement::Drawn { picture, is_fen: true, .. } = self { &picture.spots[..] } else { &[] };
        spots.iter().filter_map(|spot| if let Mark::Piece(label) = spot.mark { Some(label) } else { None })
    }

    /// `has_pairs` says whether a list of two integers is one cell, as it is on a grid and the plane.
    pub(super) fn add_to(
        &self,
        setup: &mut Setup,
        end: End,
        has_pairs: bool,
        context: &Context<'_>,
    ) -> Result<(), Error> {
        let mut ticker = context.budget.ticker();
        match self {
            Placement::Table(fields) => fields.iter().try_for_each(|field| {
                ticker.spend(field.node.items().len())?;
                add_field(field, setup, end, has_pairs)
            }),
            Placement::Drawn { node, picture, .. } => {
                let offsets = node.offsets(context.source);
                let mut spare = Vec::new();
                for spot in &picture.spots {
                    ticker.tick()?;
                    let cell = Cell::from((spot.x, spot.y));
                    let at = offsets(spot.at);
                    match (spot.mark, end) {
                        (Mark::Piece(label), End::Start) => _ = setup.at(at).start(allowed_label(label, at)?, cell),
                        (Mark::Piece(label), _) => _ = setup.at(at).goal(label, Goal::At(cell)),
                        (_, End::Start) => return Err(Error::at(at, "`?` belongs in the goal, not in the start")),
                        _ if picture.grid.cell_at(spot.x as i64, spot.y as i64).is_none() => {}
                        _ => spare.push(cell),
                    }
                }
                if end != End::Start {
                    setup.goal.spare_cells = Some((spare, Some(node.at)));
                }
                if end == End::Pattern {
                    add_frame(picture, setup.at(node.at));
                }
                Ok(())
            }
        }
    }

    pub(super) fn piece_count(&self) -> usize {
        match self {
            Placement::Table(fields) => fields.iter().map(|field| field.node.items().len()).sum(),
            Placement::Drawn { picture, .. } => picture.spots.len(),
        }
    }
}

/// Notes a pattern's size, its walls, and the cells that it leaves empty.
fn add_frame(Picture { grid, spots }: &Picture<'_>, setup: &mut Setup) {
    let mut marked = spots.iter().map(|spot| (spot.x, spot.y)).peekable();
    for (x, y) in (0..grid.height() as usize).flat_map(|y| (0..grid.width() as usize).map(move |x| (x, y))) {
        if marked.next_if_eq(&(x, y)).is_none() && grid.cell_at(x as i64, y as i64).is_some() {
            setup.end_empty((x, y));
        }
    }
    setup.goal.frame = Some(grid.clone());
}

fn allowed_label(label: &str, at: usize) -> Result<&str, Error> {
    let word = label.trim();
    if RULE_KEYS.iter().chain(&["fen"]).any(|key| key.eq_ignore_ascii_case(word)) {
        return Err(Error::at(at, format!("{} cannot be a label: it is the key of a rule or of a FEN", quoted(label))));
    }
    Ok(label)
}

fn add_field(field: &Field<'_>, setup: &mut Setup, end: End, has_pairs: bool) -> Result<(), Error> {
    let label = allowed_label(&field.key, field.at)?;
    let node = &field.node;
    if end == End::Goal && node.is_word("?") {
        setup.at(node.at).goal(label, Goal::AllFree);
    } else if node.items().is_empty() {
        return Err(node.error(format!("{} has no cell", quoted(label))));
    } else {
        for item in cell_nodes(node, has_pairs) {
            if let (End::Goal, Value::Table(_)) = (end, &item.value) {
                add_zone(label, item, setup, has_pairs)?;
                continue;
            }
            setup.at(item.at);
            match (end, item.is_word("?")) {
                (End::Start, true) if has_pairs => {
                    return Err(item.error("`?` frees a piece in the goal, so it is no cell to start on"));
                }
                (End::Start, _) => setup.start(label, read_cell(item)?),
                (_, true) => setup.goal(label, Goal::OneFree),
                (_, false) => setup.goal(label, Goal::At(read_cell(item)?)),
            };
        }
    }
    Ok(())
}

/// `any_of` or `exit`, and `left` alone or with `any_of`.
fn add_zone(label: &str, node: &Node<'_>, setup: &mut Setup, has_pairs: bool) -> Result<(), Error> {
    let [any_of, exit, left] = node.keys("cells", ["any_of", "exit", "left"])?;
    if let Some(left) = left {
        let number = left.integer().ok().and_then(|number| usize::try_from(number.to_u64()?).ok());
        setup.at(left.at).goal(label, Goal::Left(number.ok_or_else(|| left.unexpected("a number of pieces"))?));
    }
    let (list, goal): (_, fn(_) -> Goal) = match [any_of, exit] {
        [None, None] if left.is_some() => return Ok(()),
        [Some(list), None] => (list, Goal::AnyOf),
        // To leave by no cell is as impossible as to end on none.
        [None, Some(list)] if list.items().is_empty() => (list, Goal::AnyOf),
        [None, Some(list)] => (list, Goal::Exit),
        _ => return Err(node.error("this table needs `any_of` or `exit`, and not both")),
    };
    let cells = cell_nodes(list, has_pairs).iter().map(read_cell).collect::<Result<_, _>>()?;
    setup.at(list.at).goal(label, goal(cells));
    Ok(())
}

/// The `keep_out` key: a table from a label or a side to cells, and on a graph to lanes too.
pub(super) fn read_keep_out(node: &Node<'_>, setup: &mut Setup, has_pairs: bool, is_graph: bool) -> Result<(), Error> {
    for field in node.distinct_fields("a table from a label or a side to cells")? {
        let read = |node: &Node<'_>| if is_graph { read_place(node) } else { read_cell(node).map(Place::Cell) };
        let places = cell_nodes(&field.node, has_pairs).iter().map(|node| Ok((read(node)?, Some(node.at))));
        setup.at(field.at).keep_out_of(&field.key, places.collect::<Result<_, Error>>()?);
    }
    Ok(())
}

/// A cell of a graph, or a lane.
pub(super) fn read_place(node: &Node<'_>) -> Result<Place, Error> {
    let name = |node: &Node<'_>| match node.value {
        Value::Text(_) | Value::Integer(_) => read_cell(node),
        _ => Err(node.unexpected("a cell's name")),
    };
    match &node.value {
        Value::List(ends) if let [from, to] = &ends[..] => Ok(Place::Lane([name(from)?, name(to)?])),
        Value::List(_) => Err(node.unexpected("a cell, or a lane as [from, to]")),
        _ => name(node).map(Place::Cell),
    }
}

/// A list of cells, or one cell that stands without its list.
pub(super) fn cell_nodes<'a>(node: &'a Node<'a>, has_pairs: bool) -> &'a [Node<'a>] {
    let is_number = |node: &Node<'_>| node.is_integer() || matches!(node.value, Value::Decimal(_) | Value::Other(_));
    if has_pairs && node.items().first().is_some_and(is_number) { std::slice::from_ref(node) } else { node.items() }
}

pub(super) fn read_cell(node: &Node<'_>) -> Result<Cell, Error> {
    match (&node.value, node.items()) {
        (Value::Text(name), _) => Ok(name.as_ref().into()),
        (Value::Integer(number), _) => Ok(number.clone().into()),
        (Value::List(_), [x, y]) => Ok(Cell::Point(x.integer()?, y.integer()?)),
        _ => Err(node.unexpected("a cell: [x, y], a square, an integer or a name")),
    }
}

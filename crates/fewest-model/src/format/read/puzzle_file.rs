//! A puzzle's keys, from TOML or JSON, into a [`Setup`].

use std::collections::BTreeSet;

use fewest_base::error::{Error, Origin};
use fewest_base::words::quoted;

use super::context::Context;
use super::lattice::{Drawing, Lattice};
use super::placement::{End, Placement, read_cell, read_keep_out};
use super::tree::{Node, Value};
use super::{board, fen, rules, site, trips, vehicles, walls};
use crate::puzzle::{Board, Count, FiniteBoard, Grid, Puzzle, Setup, Shape, Space};

pub(super) const KEYS: [&str; 24] = [
    "title",
    "format",
    "board",
    "start",
    "goal",
    "moves",
    "count",
    "sides",
    "alternate",
    "no_attack",
    "keep_out",
    "anywhere",
    "blocks",
    "alike",
    "walls",
    "clearance",
    "exclusive",
    "loaded",
    "came_by",
    "stops",
    "ready",
    "speed",
    "running",
    "lattice",
];

/// What a setup and its puzzle take together, for each piece that a start or a goal places.
const BYTES_PER_PIECE: usize = 150;

pub(super) fn read(root: &Node<'_>, goal_optional: bool, context: &Context<'_>) -> Result<Puzzle, Error> {
    let wanted = "a puzzle: one object (several go one to a line, as JSON Lines)";
    if site::is_site(root) {
        return Err(site::not_a_puzzle());
    }
    if let Some(field) = root.fields(wanted)?.iter().find(|field| field.is("format"))
        && field.node.integer().ok().is_none_or(|version| version != 1)
    {
        return Err(field.node.error("this release reads `format = 1` only"));
    }
    let [
        title,
        _,
        board,
        start,
        goal,
        moves,
        count,
        sides,
        alternate,
        no_attack,
        keep_out,
        anywhere,
        blocks,
        alike,
        walls,
        clearance,
        exclusive,
        loaded,
        came_by,
        stops,
        ready,
        speed,
        running,
        lattice,
    ] = root.keys(wanted, KEYS)?;
    let start_node = start.ok_or_else(|| root.error("the key `start` is missing"))?;
    if goal.is_none() && !goal_optional {
        return Err(root.error("the key `goal` is missing; only `explore` does without one"));
    }

    let lattice = Lattice::read(lattice)?;
    if let Some(node) = walls.filter(|_| lattice == Lattice::Hex) {
        return Err(node.error("`walls` has no meaning with `lattice = \"hex\"`"));
    }
    let board_node = board;
    let (board, map_name) = board.map(|node| board::read(node, lattice, start_node, context)).transpose()?.unzip();
    let mut empty_mark = None;
    let board_grid = || board.as_ref().map(drawn_on).transpose();
    let start = Placement::read(start_node, lattice.whole_board(), &mut empty_mark, board_grid, context)?;
    empty_mark.get_or_insert(".");
    let anywhere = switched_on(anywhere)?;
    let start_grid = || start.grid().cloned().map(Ok).or_else(|| board.as_ref().map(drawn_on)).transpose();
    let mut goals = Vec::new();
    for node in goal.map_or(&[][..], Node::items) {
        let first_grid = || goals.iter().find_map(|(goal, _): &(Placement<'_>, _)| goal.grid()).cloned();
        let to_match = || if anywhere.is_some() { Ok(None) } else { Ok(start_grid()?.or_else(first_grid)) };
        let drawing = Drawing { lattice, is_pattern: anywhere.is_some() };
        goals.push((Placement::read(node, drawing, &mut empty_mark, to_match, context)?, node));
    }
    if let Some(node) = goal.filter(|_| goals.is_empty()) {
        return Err(node.error("this list has no goal"));
    } else if let Some((_, node)) = goals.iter().find(|(goal, _)| anywhere.is_some() && goal.grid().is_none()) {
        return Err(node.error("`anywhere` needs a goal that is a diagram"));
    }
    let goal_grid = || goals.iter().find_map(|(goal, _)| goal.grid()).filter(|_| anywhere.is_none());
    let board = board.or_else(|| start.grid().or_else(goal_grid).cloned().map(Board::from));
    let board = board
        .ok_or_else(|| start_node.error("the key `board` is missing; it is needed unless `start` is a diagram"))?;

    let _memory = context.budget.reserve(
        BYTES_PER_PIECE * (start.piece_count() + goals.iter().map(|(goal, _)| goal.piece_count()).sum::<usize>()),
    )?;
    if let Shape::Finite(FiniteBoard::Network(network)) = &board.0
        && network.find(&"?".into()).is_some()
        && let Some(mark) = goals
            .iter()
            .flat_map(|(goal, _)| goal.fields())
            .flat_map(|field| field.node.items())
            .find(|item| item.is_word("?"))
    {
        return Err(mark.error(
            "`?` frees a piece, and is also a cell's name here; rename the cell, or write { any_of = [\"?\"] } for it",
        ));
    }
    let has_pairs = !matches!(board.0, Shape::Open(Space::Line) | Shape::Finite(FiniteBoard::Network(_)));
    let is_graph = matches!(board.0, Shape::Finite(FiniteBoard::Network(_)));
    let size = walls
        .and_then(Node::text)
        .map(|_| drawn_on(&board).map(|grid| (grid.width() as usize, grid.height() as usize)));
    let mut setup = Setup::new(board);
    if let Placement::Table(labels) = &start {
        setup.reserve(labels.len());
    }
    setup.map_name = map_name.flatten();
    start.add_to(&mut setup, End::Start, has_pairs, context)?;
    for (goal, node) in &goals {
        // An empty table is still a goal, and has no place for any piece.
        setup.or_goal().goal.spare_cells = Some((Vec::new(), Some(node.at)));
        goal.add_to(&mut setup, if anywhere.is_some() { End::Pattern } else { End::Goal }, has_pairs, context)?;
    }
    setup.at(anywhere).anywhere(anywhere.is_some());
    let blocks = switched_on(blocks)?;
    setup.at(blocks).blocks(blocks.is_some());
    alike.map_or(Ok(()), |node| read_alike(node, &mut setup))?;
    walls.map_or(Ok(()), |node| walls::read(node, size, &mut setup, context))?;

    let letters: BTreeSet<&str> =
        start.fen_labels().chain(goals.iter().flat_map(|(goal, _)| goal.fen_labels())).collect();
    let sided = sides.map(|node| read_sides(node, &mut setup)).transpose()?.unwrap_or_default();
    for (label, (rule, side)) in letters.into_iter().filter_map(|label| Some((label, fen::rule_and_side(label)?))) {
        if moves.is_none_or(rules::is_by_label) {
            setup.rule_for(label, rule.into());
        }
        if !sided.contains(label) {
            setup.side(side, label);
        }
    }
    if let Some(node) = moves {
        lattice.admit_rules(node)?;
        rules::read_moves(node, &mut setup)?;
    }
    for turn in alternate.map_or(&[][..], Node::items) {
        setup.at(turn.at).alternate([&*turn.name("a side's name")?]);
    }
    if let Some((turn, first)) = start.fen_turn(context.source).zip(alternate.and_then(|node| node.items().first())) {
        refuse_other_turn(turn, &first.name("a side's name")?, sides)?;
    }
    if let Some(node) = title {
        setup.title(&node.name("a text")?);
    }
    if let Some(node) = keep_out {
        read_keep_out(node, &mut setup, has_pairs, is_graph)?;
    }
    vehicles::read(&vehicles::Keys { clearance, exclusive, loaded, came_by }, &mut setup)?;
    board_node.map_or(Ok(()), |node| board::read_vehicle_types(node, &mut setup))?;
    stops.map_or(Ok(()), |node| trips::read_stops(node, &mut setup, has_pairs))?;
    ready.map_or(Ok(()), |node| trips::read_by_label(node, &mut setup, Setup::ready))?;
    speed.map_or(Ok(()), |node| trips::read_by_label(node, &mut setup, Setup::speed))?;
    if let Some(node) = running {
        setup.at(node.at).running(read_cell(node)?);
    }
    if let Some(node) = count {
        setup.at(node.at).count(read_count(node)?);
    }
    setup.no_attack(switched_on(no_attack)?.is_some());
    setup.at(start_node.at).refuse_look_alikes()?;
    setup.build_within(context.budget)
}

/// The grid that a diagram must match when the board is given as well.
fn drawn_on(board: &Board) -> Result<Grid, Error> {
    match &board.0 {
        Shape::Finite(FiniteBoard::Grid(grid)) => Ok(grid.clone()),
        Shape::Open(Space::Rectangle { .. }) => drawn_on(&board.clone().bounded("a diagram")?),
        _ => Err(Error::new("a diagram needs a bounded grid; on this board, give a table from label to cells")),
    }
}

/// Returns the labels that were given a side.
fn read_sides(node: &Node<'_>, setup: &mut Setup) -> Result<BTreeSet<String>, Error> {
    let fields = node.distinct_fields("a table from side to labels")?;
    let mut sided = BTreeSet::new();
    for field in fields.iter().filter(|field| field.node.items().is_empty()) {
        setup.empty_side(&field.key);
    }
    for (side, member) in fields.iter().flat_map(|field| field.node.items().iter().map(|member| (&field.key, member))) {
        let label = member.name("a label")?;
        setup.at(member.at).side(side, &label);
        sided.insert(label.into_owned());
    }
    Ok(sided)
}

/// Refuses a FEN whose side to move has no piece in the side that `alternate` lists `first`.
fn refuse_other_turn((colour, at): (&str, usize), first: &str, sides: Option<&Node<'_>>) -> Result<(), Error> {
    let members = sides.and_then(|sides| sides.get(first)).map_or(&[][..], Node::items);
    let has_colour =
        |label: &Node<'_>| label.text().and_then(fen::rule_and_side).is_some_and(|(_, side)| side == colour);
    let is_known = !members.is_empty() || ["white", "black"].contains(&first);
    if first == colour || members.iter().any(has_colour) || !is_known {
        return Ok(());
    }
    let name = if colour == "white" { "White" } else { "Black" };
    let message =
        format!("the FEN says that {name} moves first, and `alternate` begins with {}; make them agree", quoted(first));
    Err(Error::at(at, message))
}

fn read_count(node: &Node<'_>) -> Result<Count, Error> {
    let known = Count::ALL.into_iter().find(|count| node.is_word(count.word()));
    known.ok_or_else(|| node.unexpected("\"moves\", \"runs\" or \"pushes\", or \"length\" where lanes have lengths"))
}

/// One list of labels may stand without the list around it.
fn read_alike(node: &Node<'_>, setup: &mut Setup) -> Result<(), Error> {
    let lists = node.list("lists of blocks' labels")?;
    let is_bare = lists.iter().all(|item| !matches!(item.value, Value::List(_)));
    for list in if is_bare { std::slice::from_ref(node) } else { lists } {
        let items = list.list("a list of blocks' labels")?;
        let labels = items.iter().map(|item| item.name("a label")).collect::<Result<Vec<_>, _>>()?;
        setup.alike_of(labels.iter().zip(items).map(|(label, item)| (&**label, Some(item.at))));
    }
    Ok(())
}

/// Where a switch stands, if it is `true`.
fn switched_on(node: Option<&Node<'_>>) -> Result<Origin, Error> {
    node.map_or(Ok(None), |node| Ok(node.switch()?.then_some(node.at)))
}

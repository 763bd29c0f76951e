//! A puzzle's board as one JSON object, from which Python makes a graph of its own.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_model::puzzle::{Cell, Finite, Puzzle, Spacing};
use serde::Serialize;

use super::dead_ends::neighbours;
use super::json::{Streamed, optional_units};
use super::listing::{Listing, TurnEntry, lane_table};

/// What a cell or a lane takes as text, and then in the caller's values.
const BYTES_PER_ENTRY: usize = 600;

#[derive(Serialize)]
struct Graph<'a, C, L> {
    cells: C,
    lanes: L,
    no_turn: Vec<TurnEntry<'a>>,
    stations: BTreeMap<&'a str, Vec<Cell>>,
    vehicle_types: &'a [Arc<str>],
    #[serde(serialize_with = "optional_units")]
    clearance: Option<u128>,
    zones: Vec<Places>,
    keep_out: Vec<Closure<'a>>,
}

#[derive(Serialize)]
struct GridCell {
    name: Cell,
}

#[derive(Clone, Serialize)]
struct Step {
    from: Cell,
    to: Cell,
}

/// For the Python package, and not for other use: a puzzle's board as one JSON object. A grid's lanes are its steps.
pub fn write_graph(puzzle: &Puzzle, out: impl Write, budget: &Budget) -> Result<(), Error> {
    let puzzle = puzzle.finite().ok_or_else(|| Error::new("an endless or vast board cannot be made a graph"))?;
    let lanes = puzzle.board.table().map_or(4 * puzzle.board.cell_count(), |table| table.all().len());
    let _memory = budget.reserve((puzzle.board.cell_count() + lanes) * BYTES_PER_ENTRY)?;
    let written = match puzzle.board.network() {
        Some(network) => {
            let (table, _table) = lane_table(network, budget)?;
            let listing = Listing { network, table: &table };
            write_parts(&puzzle, Streamed(listing.cells()), Streamed(listing.lanes()), listing.turns().collect(), out)
        }
        None => {
            let board = &puzzle.board;
            let numbers: Vec<u32> = board.cells().collect();
            let cells = numbers.iter().map(|&cell| GridCell { name: board.name(cell) });
            let step = |from: u32, to: u32| Step { from: board.name(from), to: board.name(to) };
            let steps = |&from: &u32| neighbours(board, from).map(|to| step(from, to)).collect::<Vec<_>>();
            write_parts(&puzzle, Streamed(cells), Streamed(numbers.iter().flat_map(steps)), Vec::new(), out)
        }
    };
    written.map_err(|error| Error::new(format!("the graph cannot be written: {error}")))
}

fn write_parts(
    puzzle: &Finite,
    cells: impl Serialize,
    lanes: impl Serialize,
    no_turn: Vec<TurnEntry<'_>>,
    out: impl Write,
) -> io::Result<()> {
    let board = &puzzle.board;
    let spacing = puzzle.setting.spacing.as_deref();
    let stations = board.network().into_iter().flat_map(|network| &network.stations);
    let zones = spacing.map_or(&[][..], Spacing::zones).iter();
    let graph = Graph {
        cells,
        lanes,
        no_turn,
        stations: stations.map(|(name, cells)| (&**name, Places::new(puzzle, cells, &[]).cells)).collect(),
        vehicle_types: board.table().map_or(&[], |table| &table.vehicle_types),
        clearance: spacing.map(|spacing| spacing.clearance.into()),
        zones: zones.map(|zone| Places::new(puzzle, &zone.cells, &zone.lanes)).collect(),
        keep_out: closures(puzzle),
    };
    Ok(serde_json::to_writer(out, &graph)?)
}

#[derive(Serialize)]
struct Places {
    cells: Vec<Cell>,
    lanes: Vec<[Cell; 2]>,
}

impl Places {
    fn new(puzzle: &Finite, cells: &[u32], lanes: &[[u32; 2]]) -> Places {
        let name = |cell: u32| puzzle.board.name(cell);
        Places {
            cells: cells.iter().copied().map(name).collect(),
            lanes: lanes.iter().map(|ends| ends.map(name)).collect(),
        }
    }
}

/// The places that some labels keep out of.
#[derive(Serialize)]
struct Closure<'a> {
    labels: Vec<&'a str>,
    #[serde(flatten)]
    places: Places,
}

fn closures(puzzle: &Finite) -> Vec<Closure<'_>> {
    let mut closures: Vec<Closure<'_>> = Vec::new();
    let mut numbers = rustc_hash::FxHashMap::default();
    for label in puzzle.setting.labels.iter().filter(|label| label.keep_out.is_some() || label.closed_lanes.is_some()) {
        let cells = label.keep_out.as_deref();
        let lanes = label.closed_lanes.as_deref();
        let number = *numbers.entry((cells.map(<[_]>::as_ptr), lanes.map(<[_]>::as_ptr))).or_insert(closures.len());
        if number == closures.len() {
            let places = Places::new(puzzle, cells.unwrap_or_default(), lanes.unwrap_or_default());
            closures.push(Closure { labels: Vec::new(), places });
        }
        closures[number].labels.push(&label.name);
    }
    closures
}

//! What an engineer wants to know of a board before planning on it.
//!
//! The work is linear in the board for each kind of vehicle, and in the pairs that exclude each other.

mod dead_ends;
mod drivers;
mod findings;
mod gaps;
mod graph;
mod json;
mod listing;
mod names;
mod reach;
mod size;
#[cfg(test)]
mod tests;
mod text;
mod tight;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::decimal;
use fewest_base::error::Error;
use fewest_model::format::Reader;
use fewest_model::format::read::{BoardFile, BoardKeys, BoardSource};
use fewest_model::puzzle::{Board, Cell, DECIMALS, Finite, FiniteBoard, Puzzle, Spacing};

pub use findings::{BlockedLane, BoardPart, BoardSize, DeadEnd, NearCells, NearLanes, Reach, Track, Zone};
pub use graph::write_graph;
pub use text::{Section, blockers, meetings, noun, sections};

const GREATEST_CLEARANCE: f64 = 1e9;

/// How a board is read and inspected. Start from the default and set what you need.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct InspectOptions {
    /// The least distance between two vehicles' centres. Default the puzzle's own, which on a site is 1.
    pub clearance: Option<f64>,
    /// For a site's own file: the vehicle type or graph that is read.
    pub vehicle: Option<String>,
    /// For a site's own file: the length of a change of level.
    pub lift: Option<f64>,
    /// For a site's own file or an edge list: the properties that need not be obeyed.
    pub ignore: Vec<String>,
    /// Whether each line of an edge list is a one-way lane. That always holds for a file that ends in `.arcs`.
    pub one_way: bool,
}

impl From<&InspectOptions> for BoardKeys {
    fn from(options: &InspectOptions) -> BoardKeys {
        BoardKeys {
            vehicle: options.vehicle.clone(),
            lift: options.lift,
            ignore: options.ignore.clone(),
            one_way: options.one_way,
            replaces_clearance: options.clearance.is_some(),
        }
    }
}

/// A board's size, stations, dead ends, traps and tight places. Lengths and distances are in thousandths.
///
/// ```
/// use fewest::{Budget, Cell, InspectOptions, Inspection, Lanes};
/// // Nothing leads out of the pit, and it lies beside the lane from the dock to the hall.
/// let mut lanes = Lanes::default();
/// lanes.edge("dock", "hall", 4.0).arc("hall", "pit", 2.0);
/// lanes.xy("dock", 0.0, 0.0).xy("hall", 4.0, 0.0).xy("pit", 2.0, 0.5);
/// let mut options = InspectOptions::default();
/// options.clearance = Some(0.8);
/// let found = Inspection::of_board(lanes.build()?, &options, &Budget::unlimited())?;
/// assert_eq!(found.reach[0].no_return, [[Cell::from("hall"), Cell::from("pit")]]);
/// assert_eq!((&found.blocked_lanes[0].cell, found.blocked_lanes[0].distance), (&Cell::from("pit"), 500));
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Inspection {
    /// What the board was read from.
    pub source: BoardSource,
    /// How large it is.
    pub size: BoardSize,
    /// The least distance between two vehicles' centres that was applied. It is 0 where only cells and zones are held.
    pub clearance: u64,
    /// Whether that is a site's default.
    pub is_default_clearance: bool,
    /// Each name that stands for cells, with those cells.
    pub stations: BTreeMap<Arc<str>, Vec<Cell>>,
    /// The cells that have one neighbour.
    pub dead_ends: Vec<DeadEnd>,
    /// What cannot be reached or left, for each kind of vehicle.
    pub reach: Vec<Reach>,
    /// The zones that hold one vehicle at a time.
    pub zones: Vec<Zone>,
    /// The pairs of cells that are nearer than the clearance, the nearest first.
    pub near_cells: Vec<NearCells>,
    /// The cells that are nearer than the clearance to a lane between two others, the nearest first.
    pub blocked_lanes: Vec<BlockedLane>,
    /// The pairs of lanes that share no cell and come nearer than the clearance, the nearest first.
    pub near_lanes: Vec<NearLanes>,
    /// With the clearance that was applied.
    puzzle: Arc<Finite>,
}

impl Inspection {
    /// Reads and inspects a site, a MovingAI map, an edge list or a puzzle, which needs no goal.
    pub fn load(path: impl AsRef<Path>, options: &InspectOptions, budget: &Budget) -> Result<Inspection, Error> {
        let path = path.as_ref();
        let load = || {
            let reader = Reader { goal_optional: true, ..Reader::default() };
            let file = BoardFile::open(&reader, path, &options.into(), budget)?;
            inspect(&file, options.clearance, budget)
        };
        load().map_err(|error| error.in_file(&path.to_string_lossy()))
    }

    /// Inspects a puzzle's board, for the kinds of vehicle that the puzzle has. Fails on an endless board.
    pub fn of_puzzle(puzzle: &Puzzle, options: &InspectOptions, budget: &Budget) -> Result<Inspection, Error> {
        BoardKeys::from(options).refuse_misplaced(BoardSource::Puzzle)?;
        let file = BoardFile::new(BoardSource::Puzzle, puzzle.clone());
        inspect(&file, options.clearance, budget)
    }

    /// Inspects a board, for each of its vehicle types with and without a load. Fails on an endless board.
    pub fn of_board(board: Board, options: &InspectOptions, budget: &Budget) -> Result<Inspection, Error> {
        BoardKeys::from(options).refuse_misplaced(BoardSource::Board)?;
        inspect(&BoardFile::of_board(board)?, options.clearance, budget)
    }

    /// The title of the puzzle, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.puzzle.setting.title.as_deref()
    }
}

/// Inspects what a reader gave.
pub fn inspect(file: &BoardFile, clearance: Option<f64>, budget: &Budget) -> Result<Inspection, Error> {
    let mut puzzle = file.puzzle.finite().ok_or_else(|| Error::new("an endless or vast board is not inspected"))?;
    if let Some(clearance) = clearance {
        set_clearance(Arc::make_mut(&mut puzzle), clearance)?;
    }
    let memory = &mut budget.reserve(0)?;
    let spacing = puzzle.setting.spacing.as_deref();
    let names = |cells: &[u32]| cells.iter().map(|&cell| puzzle.board.name(cell)).collect();
    let stations = puzzle.board.network().iter().flat_map(|network| &network.stations).collect::<Vec<_>>();
    let zones = spacing.map_or(&[][..], Spacing::zones).iter().map(|zone| Zone {
        cells: names(&zone.cells),
        lanes: zone.lanes.iter().map(|ends| ends.map(|cell| puzzle.board.name(cell))).collect(),
    });
    let tight = tight::places(&puzzle, memory, budget)?;
    let drivers = drivers::of(&puzzle, file.source);
    Ok(Inspection {
        source: file.source,
        size: size::of(&puzzle.board, budget)?,
        clearance: spacing.map_or(0, |spacing| spacing.clearance),
        is_default_clearance: spacing.is_some_and(|spacing| spacing.is_default),
        stations: stations.into_iter().map(|(name, cells)| (name.clone(), names(cells))).collect(),
        dead_ends: dead_ends::of(&puzzle.board, memory, budget)?,
        reach: reach::of(&puzzle, &drivers, memory, budget)?,
        zones: zones.collect(),
        near_cells: tight.near_cells,
        blocked_lanes: tight.blocked_lanes,
        near_lanes: tight.near_lanes,
        puzzle,
    })
}

/// The inspected board, with the clearance that was applied.
pub fn board_of(inspection: &Inspection) -> &Arc<Finite> {
    &inspection.puzzle
}

/// The pieces' places are not held to it, since the board is what is inspected.
fn set_clearance(puzzle: &mut Finite, clearance: f64) -> Result<(), Error> {
    if !(0.0..=GREATEST_CLEARANCE).contains(&clearance) {
        return Err(Error::new(format!("`clearance` is {clearance:?}, and must be from 0 to 10^9")));
    }
    let rounded = decimal::scaled(&clearance.to_string(), DECIMALS).and_then(|(scaled, _)| scaled.to_u64());
    // Rounding must not turn a clearance off.
    let thousandths = rounded.unwrap_or(0).max(u64::from(clearance > 0.0));
    if thousandths > 0 {
        let FiniteBoard::Network(network) = &mut puzzle.board else {
            return Err(Error::new("`clearance` needs a graph, such as a `site` or lanes with `xy`"));
        };
        if let Some(cell) = (0..network.names.len() as u32).find(|&cell| network.place(cell).is_none()) {
            let name = fewest_base::words::quoted(&network.names[cell as usize]);
            return Err(Error::new(format!("`clearance` needs a place in `xy` for every cell, and {name} has none")));
        }
        network.table = Some(network.lane_table());
    }
    let zones = puzzle.setting.spacing.as_ref().map(|spacing| spacing.zones().to_vec());
    let spacing = Spacing::new(thousandths, false, zones.unwrap_or_default());
    Arc::make_mut(&mut puzzle.setting).spacing = spacing.map(Arc::new);
    Ok(())
}

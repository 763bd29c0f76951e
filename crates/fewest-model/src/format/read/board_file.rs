//! A file that holds a puzzle, or a board without pieces: a site, a MovingAI map or an edge list.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::aside::{self, QUICK_BYTES};
use super::context::Context;
use super::files::{Attachments, Files};
use super::kept_maps::KeptMaps;
use super::lattice::Lattice;
use super::reader::{Parsed, Reader};
use super::syntax::ending;
use super::text::{self, filled_lines};
use super::tree::{self, Field, Node, Value};
use super::{board, puzzle_file, rush_hour, scenario, site, sokoban, vehicles};
use crate::puzzle::{Board, Puzzle, Setup, Shape};

/// The label of the piece that stands on a bare board.
const STAND_IN: &str = "vehicle";
/// The keys that a puzzle file may have in place of pieces, so that it describes a bare board.
const BARE_KEYS: [&str; 5] = ["title", "format", "board", "clearance", "exclusive"];
const NO_START: Node<'static> = Node { at: 0, value: Value::Null };

/// What a board was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BoardSource {
    /// A site's own file.
    Site,
    /// A MovingAI map.
    Map,
    /// A file with a lane on each line.
    EdgeList,
    /// A puzzle file without a `start`, or a [`Board`].
    Board,
    /// A puzzle with its pieces.
    Puzzle,
}

/// What a puzzle would say beside the name of a bare board's file.
#[derive(Clone, Debug, Default)]
pub struct BoardKeys {
    pub vehicle: Option<String>,
    pub lift: Option<f64>,
    pub ignore: Vec<String>,
    /// Whether an edge list holds `arcs`, and not `edges`.
    pub one_way: bool,
    /// Whether the caller has a clearance of its own, so that the file's must not refuse the pieces' places.
    pub replaces_clearance: bool,
}

/// A puzzle, or a bare board.
#[derive(Clone, Debug)]
pub struct BoardFile {
    pub source: BoardSource,
    /// A bare board gets one piece that stands for nothing, and so it is validated as the board of any puzzle is.
    pub puzzle: Puzzle,
    /// The maps, sites and edge lists that the file has named.
    pub named_files: Vec<PathBuf>,
}

impl BoardFile {
    pub fn of_board(board: Board) -> Result<BoardFile, Error> {
        Ok(BoardFile::new(BoardSource::Board, with_stand_in(board)?.build()?))
    }

    pub fn new(source: BoardSource, puzzle: Puzzle) -> BoardFile {
        BoardFile { source, puzzle, named_files: Vec::new() }
    }

    fn parsed(source: BoardSource, parsed: Parsed) -> BoardFile {
        BoardFile { source, puzzle: parsed.puzzle, named_files: parsed.files }
    }

    /// Reads a stream to its end, as if it were the file `path`.
    pub fn read(
        reader: &Reader,
        input: impl Read,
        path: &Path,
        keys: &BoardKeys,
        budget: &Budget,
    ) -> Result<BoardFile, Error> {
        let read = text::read(input, 0, budget).and_then(|text| reader.board_text(text, path, keys, budget));
        read.map_err(|error| error.in_file(&path.to_string_lossy()))
    }

    pub fn open(reader: &Reader, path: &Path, keys: &BoardKeys, budget: &Budget) -> Result<BoardFile, Error> {
        let read = reader.board_text(text::read_file(path, budget)?, path, keys, budget);
        read.map_err(|error| error.in_file(&path.to_string_lossy()))
    }
}

impl Reader {
    fn board_text(&self, text: String, path: &Path, keys: &BoardKeys, budget: &Budget) -> Result<BoardFile, Error> {
        let _text = budget.reserve(text.len())?;
        let is_large = text.len() > QUICK_BYTES;
        let job = Job { reader: self.clone(), text: Arc::new(text), path: path.to_owned(), keys: keys.clone() };
        if is_large { job.read_aside(budget) } else { job.read(false, budget) }
    }
}

/// All that it takes to read a file, on any thread.
#[derive(Clone)]
struct Job {
    reader: Reader,
    text: Arc<String>,
    path: PathBuf,
    keys: BoardKeys,
}

impl Job {
    fn read_aside(&self, budget: &Budget) -> Result<BoardFile, Error> {
        let job = self.clone();
        aside::run(budget, move |budget| job.read(true, budget))
    }

    fn read(&self, is_aside: bool, budget: &Budget) -> Result<BoardFile, Error> {
        let source = source_of(&self.text, &ending(Some(&self.path)));
        if source == BoardSource::Puzzle {
            // A broken site passes for a puzzle, so its own fault comes before that of a key.
            let file = self.puzzle_or_board(is_aside, budget)?;
            return self.keys.refuse_misplaced(source).map(|()| file);
        }
        self.keys.refuse_misplaced(source)?;
        if !self.reader.takes_rows() {
            return Err(Error::new("`agents`, `map` and `interchangeable` apply to MovingAI scenarios only"));
        }
        Ok(BoardFile::new(source, read_bare(&self.text, &self.path, source, &self.keys, budget)?))
    }

    fn puzzle_or_board(&self, is_aside: bool, budget: &Budget) -> Result<BoardFile, Error> {
        let Job { reader, text, path, keys } = self;
        let whole = reader.part(text.to_string(), Some(path), None, Default::default())?;
        let refusal = match whole.only_parsed(budget) {
            Ok(parsed) => return Ok(BoardFile::parsed(BoardSource::Puzzle, parsed)),
            Err(error) if error.stopped().is_some() => return Err(error),
            Err(error) => error,
        };
        let parse = if text.trim_start().starts_with('{') { tree::from_json } else { tree::from_toml };
        let (mut root, _tree) = match parse(text, budget) {
            Ok(tree) => tree,
            Err(error) => return Err(if error.stopped().is_some() { error } else { refusal }),
        };
        let Value::Table(fields) = &mut root.value else { return Err(refusal) };
        let has_board = fields.iter().any(|field| field.is("board"));
        let is_bare = has_board && fields.iter().all(|field| BARE_KEYS.iter().any(|key| field.is(key)));
        if keys.replaces_clearance {
            fields.retain(|field| !field.is("clearance"));
            let node = Node { at: 0, value: Value::Integer(0.into()) };
            fields.push(Field { key: "clearance".into(), at: 0, node });
        } else if !is_bare {
            return Err(refusal);
        }
        let maps = KeptMaps::default();
        let context = Context { source: text, files: Files::new(reader, folder(path), &maps), budget };
        if !is_aside && board::names_large_graph(&root, &context) {
            return self.read_aside(budget);
        }
        let (source, puzzle) = match is_bare {
            true => (BoardSource::Board, read_bare_keys(&root, &context)),
            false => (BoardSource::Puzzle, puzzle_file::read(&root, reader.goal_optional, &context)),
        };
        Ok(BoardFile::parsed(source, Parsed::new(puzzle, context).map_err(|error| error.locate(text))?))
    }
}

impl BoardKeys {
    /// Refuses a key that has no meaning for a board from this source.
    pub fn refuse_misplaced(&self, source: BoardSource) -> Result<(), Error> {
        let is_site = source == BoardSource::Site;
        let is_edge_list = source == BoardSource::EdgeList;
        let message = if self.vehicle.is_some() && !is_site {
            "`vehicle` goes with a site's own file; a puzzle has it in its `board`"
        } else if self.lift.is_some() && !is_site {
            "`lift` goes with a site's own file; a puzzle has it in its `board`"
        } else if !self.ignore.is_empty() && !is_site && !is_edge_list {
            "`ignore` goes with a site's own file or an edge list; a puzzle has it in its `board`"
        } else if self.one_way && !is_edge_list {
            "only an edge list can be read as one-way lanes"
        } else if self.lift.is_some_and(|lift| !lift.is_finite()) {
            "`lift` is a length, which is a finite number"
        } else {
            return Ok(());
        };
        Err(Error::new(message))
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The content decides. An ending serves for a broken file, so that its own reader says what is wrong.
fn source_of(text: &str, ending: &str) -> BoardSource {
    let first = filled_lines(text).next().unwrap_or_default();
    if site::is_site_text(text) {
        return BoardSource::Site;
    }
    if first.to_lowercase().starts_with("type octile") {
        return BoardSource::Map;
    }
    if first.is_empty() || first.starts_with(['{', '[']) || has_toml_key(text) || scenario::is_scenario(text) {
        return BoardSource::Puzzle;
    }
    match ending {
        "toml" | "json" | "jsonl" | "ndjson" | "scen" | "xsb" | "sok" => BoardSource::Puzzle,
        "geojson" | "lif" | "yaml" | "yml" | "xml" => BoardSource::Site,
        "map" => BoardSource::Map,
        "edges" | "arcs" | "edgelist" => BoardSource::EdgeList,
        _ if sokoban::is_collection(text) || rush_hour::is_list(filled_lines(text)) => BoardSource::Puzzle,
        _ => BoardSource::EdgeList,
    }
}

/// Whether some line begins as `key =` does. Excel's `sep=;` above an edge list does not count.
fn has_toml_key(text: &str) -> bool {
    let is_key = |key: &str| key.chars().all(|c| c.is_alphanumeric() || "_-.\"'".contains(c));
    let mut keys = filled_lines(text).filter_map(|line| Some(line.split_once('=')?.0.trim_end()));
    keys.any(|key| is_key(key) && key.trim_matches('"') != "sep")
}

/// Reads the file as the `board` of a puzzle beside it would, so that both take and refuse the same.
fn read_bare(text: &str, path: &Path, source: BoardSource, keys: &BoardKeys, budget: &Budget) -> Result<Puzzle, Error> {
    let name = path.file_name().map_or("input".into(), |name| name.to_string_lossy());
    let key = match source {
        BoardSource::Site => "site",
        BoardSource::Map => "map",
        _ if keys.one_way || ending(Some(path)) == "arcs" => "arcs",
        _ => "edges",
    };
    let ignore = (!keys.ignore.is_empty()).then_some(&keys.ignore);
    let table = json!({ key: name, "vehicle": keys.vehicle, "lift": keys.lift, "ignore": ignore }).to_string();
    let (node, _tree) = tree::from_json(&table, budget)?;
    let _copy = budget.reserve(text.len())?;
    let attachments = Attachments::from([(name.into_owned(), text.into())]);
    let reader = Reader { attachments: Some(attachments.into()), ..Reader::default() };
    let maps = KeptMaps::default();
    let context = Context { source: &table, files: Files::new(&reader, folder(path), &maps), budget };
    read_board(&node, &context)?.build_within(budget)
}

fn read_bare_keys(root: &Node<'_>, context: &Context<'_>) -> Result<Puzzle, Error> {
    let [title, format, board, clearance, exclusive] = root.keys("a board's keys", BARE_KEYS)?;
    if let Some(node) = format.filter(|node| node.integer().ok().is_none_or(|version| version != 1)) {
        return Err(node.error("this release reads `format = 1` only"));
    }
    let board = board.ok_or_else(|| root.error("the key `board` is missing"))?;
    let mut setup = read_board(board, context).map_err(|error| error.or_at(board.at))?;
    if let Some(node) = title {
        setup.title(&node.name("a text")?);
    }
    vehicles::read(&vehicles::Keys { clearance, exclusive, loaded: None, came_by: None }, &mut setup)?;
    setup.build_within(context.budget)
}

fn read_board(node: &Node<'_>, context: &Context<'_>) -> Result<Setup, Error> {
    let (board, map_name) = board::read(node, Lattice::Square, &NO_START, context)?;
    let mut setup = with_stand_in(board)?;
    setup.map_name = map_name;
    Ok(setup)
}

fn with_stand_in(board: Board) -> Result<Setup, Error> {
    let board = board.bounded("a board without pieces")?;
    let Shape::Finite(finite) = &board.0 else { unreachable!("a bounded board is finite") };
    // The start of a lane is open to that lane's vehicle type, whichever nodes are closed to the others.
    let lane = finite.table().and_then(|table| table.all().first());
    let cell = lane.map(|lane| lane.from).or_else(|| finite.cells().next());
    let cell = finite.name(cell.ok_or_else(|| Error::new("the board has no cell"))?);
    let type_number = lane.and_then(|lane| lane.vehicle).unwrap_or(0);
    let vehicle_type = finite.table().and_then(|table| table.vehicle_types.get(type_number as usize)).cloned();
    let mut setup = Setup::new(board);
    setup.start(STAND_IN, cell);
    if let Some(vehicle_type) = vehicle_type {
        setup.vehicle(STAND_IN, &vehicle_type);
    }
    Ok(setup)
}

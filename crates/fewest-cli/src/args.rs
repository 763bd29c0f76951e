//! The commands and their flags.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use fewest::{Count, Gap, InspectOptions};

use crate::exit::Failure;

/// The fewest moves from a start to a goal, with the plan, or the reason that no plan exists.
#[derive(Parser)]
#[command(name = "fewest", version, after_help = OVERVIEW)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const OVERVIEW: &str = "\
Examples:
  fewest solve guarini.toml
  fewest solve warehouse.scen --agents 100 --json > answer.json
  fewest check warehouse.scen answer.json --agents 100
  fewest show guarini.toml -o guarini.html
  fewest inspect warehouse.geojson --clearance 0.8

Exit codes:
  0  a plan was found, or every claim was verified
  1  proved impossible, or a claim is false
  2  bad input or usage
  3  a limit came first, or a claim was left unchecked";

#[derive(Subcommand)]
pub enum Command {
    /// Find the fewest moves, or prove that no plan exists
    #[command(after_help = "\
Examples:
  fewest solve guarini.toml
  fewest solve puzzles/*.toml --json --no-plan
  fewest solve warehouse.scen --agents 200 --time-limit 10 --format tracker
  fewest solve depot.toml --gap 2 --format csv > moves.csv
  fewest solve cellars.xsb --by pushes --format lurd
  echo '{\"start\": \"A.B/#.#\", \"goal\": \"B.A/#.#\"}' | fewest solve -")]
    Solve(Solve),

    /// Map all that the start can reach, and count the optimal solutions
    #[command(after_help = "\
Examples:
  fewest explore guarini.toml
  fewest explore checkers.toml --distance 8 --json
  fewest explore eight-puzzle.toml --from-goal --solutions 3")]
    Explore(Explore),
    /// Make puzzles with a file's board, rules and goal, and new starts
    #[command(after_help = "\
Examples:
  fewest generate eight-puzzle.toml --hardest --unique
  fewest generate eight-puzzle.toml --moves 20 --count 100 --seed 7 > tests.jsonl")]
    Generate(Generate),

    /// Verify an answer, without the solvers
    #[command(after_help = "\
Examples:
  fewest solve guarini.toml --json > answer.json && fewest check guarini.toml answer.json
  echo a1-b1 b1-b2 c1-b1 b1-a1 b2-b1 b1-c1 | fewest check pocket.toml -
  fewest check --optimal tests.jsonl answers.jsonl")]
    Check(Check),

    /// Report a board's size, stations, dead ends, traps and tight places
    #[command(after_help = "\
Examples:
  fewest inspect warehouse.geojson --clearance 0.8
  fewest inspect plant.lif.json --vehicle forklift --json
  fewest inspect lanes.csv --one-way")]
    Inspect(Inspect),

    /// Draw a puzzle with its plan or with the reason that it has none, or a bare board
    #[command(after_help = "\
Examples:
  fewest show guarini.toml -o guarini.svg
  fewest show warehouse.scen answer.json --agents 100 -o warehouse.html
  fewest show warehouse.geojson --clearance 0.8 -o site.html
  fewest show warehouse.geojson")]
    Show(Show),

    /// Answer a contest problem, from standard input to standard output
    #[command(after_help = "Example:\n  echo 1 2 3  0 3 5 | fewest judge checkers")]
    Judge {
        /// The problem whose format is read
        #[arg(ignore_case = true)]
        problem: Problem,
    },

    /// Print a script that completes commands and flags
    #[command(after_help = "Example:\n  fewest completions bash > ~/.local/share/bash-completion/completions/fewest")]
    Completions {
        /// The shell that will read it
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },

    /// Print the manual page
    #[command(after_help = "Example:\n  fewest man | man -l -")]
    Man,
}

#[derive(Args)]
pub struct Solve {
    /// Puzzles: .toml, .json, .jsonl, MovingAI .scen, Sokoban .xsb or .sok, or a list of Rush Hour boards; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// How answers are written
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    pub format: Format,

    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    pub json: bool,

    /// Give the cost, the bound and the reason, without the moves
    #[arg(long)]
    pub no_plan: bool,

    /// Draw the position after each move
    #[arg(long, conflicts_with_all = ["json", "no_plan"])]
    pub steps: bool,

    /// Accept any plan within this share above the proved bound
    #[arg(long, value_name = "PERCENT", value_parser = gap, allow_negative_numbers = true)]
    pub gap: Option<Gap>,
    /// Among plans of no greater cost, find one that is over soon when the pieces move at once
    #[arg(long)]
    pub schedule: bool,
    /// Schedule so that a move waits until the move that frees its target has ended
    #[arg(long)]
    pub no_follow: bool,
    /// Seed of the random choices; with --threads 1 a run that no limit ends is repeatable
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Check {
    /// The puzzle, or a file of several
    pub file: PathBuf,

    /// The answer: JSON, the text that solve prints, or moves such as a1-b3 or LURD; for several puzzles, one to a line; - is standard input
    pub answer: PathBuf,

    /// Also hold the answer to being optimal; one that is longer, lacks its moves or cannot be read is false
    #[arg(long)]
    pub optimal: bool,
    /// With --optimal, accept a cost without its moves
    #[arg(long)]
    pub no_plan: bool,
    /// Write the report as JSON
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Explore {
    /// A puzzle, which needs no goal; - is standard input
    pub file: PathBuf,

    /// Write one JSON object
    #[arg(long)]
    pub json: bool,

    /// Go no further than this from the start, or from the goal
    #[arg(long, value_name = "N", value_parser = amount, allow_negative_numbers = true)]
    pub distance: Option<f64>,
    /// Map every placement from which the goal can be reached, by its distance to the goal
    #[arg(long)]
    pub from_goal: bool,
    /// List up to N different optimal plans
    #[arg(long, value_name = "N")]
    pub solutions: Option<usize>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Generate {
    /// The puzzle whose board, rules, pieces and goal are kept; - is standard input
    pub file: PathBuf,
    /// The optimum of each puzzle, in the file's count
    #[arg(long, value_name = "N", value_parser = amount, allow_negative_numbers = true)]
    pub moves: Option<f64>,
    /// Take the starts with the greatest optimum [default]
    #[arg(long, conflicts_with = "moves")]
    pub hardest: bool,
    /// First keep only the starts that have one optimal solution
    #[arg(long)]
    pub unique: bool,
    /// Print at most K puzzles
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = at_least_one())]
    pub count: usize,
    /// Picks among the starts that qualify
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The output is JSON Lines anyway
    #[arg(long, hide = true)]
    pub json: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Inspect {
    /// A site, a MovingAI map, an edge list or a puzzle; - is standard input
    pub file: PathBuf,

    /// Write one JSON object, which leaves nothing out
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub board: BoardFlags,

    #[command(flatten)]
    pub common: Common,
}

/// What a puzzle would say of a board that is given without one.
#[derive(Args)]
#[command(next_help_heading = "Boards")]
pub struct BoardFlags {
    /// The least distance between two vehicles' centres [default: the puzzle's, or 1 on a site]
    #[arg(long, value_name = "LENGTH", value_parser = length, allow_negative_numbers = true)]
    pub clearance: Option<f64>,

    /// The vehicle type, or the graph, that is read from a site
    #[arg(long, value_name = "TYPE")]
    vehicle: Option<String>,

    /// The length of a change of level on a site
    #[arg(long, value_name = "LENGTH", value_parser = length, allow_negative_numbers = true)]
    lift: Option<f64>,

    /// Properties of a site, or columns of an edge list, that need not be obeyed
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Read each line of an edge list as a one-way lane [default: only if the file ends in .arcs]
    #[arg(long)]
    one_way: bool,
}

impl BoardFlags {
    pub fn options(&self) -> InspectOptions {
        let mut options = InspectOptions::default();
        options.clearance = self.clearance;
        options.vehicle = self.vehicle.clone();
        options.lift = self.lift;
        options.ignore = self.ignore.clone();
        options.one_way = self.one_way;
        options
    }
}

#[derive(Args)]
pub struct Show {
    /// A puzzle, or a bare board: a site, a MovingAI map or an edge list; - is standard input
    pub file: PathBuf,

    /// An answer to draw, which is checked first [default: solve the puzzle]
    pub answer: Option<PathBuf>,

    /// The picture: .html for a player, .svg for an animated image; without it, a bare board is drawn as text
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// Seed of the solver's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    #[command(flatten)]
    pub board: BoardFlags,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// One object on one line for each puzzle
    Json,
    /// A timed schedule for mapf-visualizer
    Visualizer,
    /// A timed schedule for the MAPF tracker
    Tracker,
    /// A timed schedule, with a row for each move
    Csv,
    /// A pusher's moves as Sokoban programs write them, on one line for each puzzle
    Lurd,
}

impl Format {
    pub fn is_timed(self) -> bool {
        matches!(self, Format::Visualizer | Format::Tracker | Format::Csv)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Problem {
    /// Two people exchange cells in a maze (yukicoder 1323)
    Swap,
    /// Three jumping checkers on a line (Luogu P1852)
    Checkers,
    /// A bishop on the chessboard (CodeChef BISHOPMV)
    Bishop,
}

/// The flags of every command that reads a puzzle.
#[derive(Args)]
pub struct Common {
    /// Take only this one of a file's puzzles, from 1 [default: all]
    #[arg(long, value_name = "N", value_parser = at_least_one(), help_heading = "Puzzles")]
    pub level: Option<usize>,

    /// Count moves, pushes, runs or length [default: the puzzle's own count]
    #[arg(long, value_name = "COUNT", value_parser = count, help_heading = "Puzzles")]
    pub by: Option<Count>,

    /// Time for each puzzle, everything included [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    time_limit: Option<Duration>,

    /// Memory in MiB [default: half of what the machine or its cgroup has]
    #[arg(long, value_name = "MIB", value_parser = at_least_one(), help_heading = "Limits")]
    pub memory_limit: Option<usize>,

    /// Threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = at_least_one().range(1..=1024), help_heading = "Limits")]
    pub threads: Option<usize>,

    /// Puzzles name only files below this folder [default: for standard input, the working folder]
    #[arg(id = "folder", long = "files", value_name = "DIR", value_parser = folder, help_heading = "Limits")]
    pub files: Option<PathBuf>,

    /// Take the first N rows [default: all]
    #[arg(long, value_name = "N", value_parser = at_least_one(), help_heading = "MovingAI scenarios")]
    pub agents: Option<usize>,

    /// The map [default: the one that the rows name, beside the scenario]
    #[arg(long, value_name = "FILE", help_heading = "MovingAI scenarios")]
    pub map: Option<PathBuf>,

    /// Let any agent take any goal
    #[arg(long, help_heading = "MovingAI scenarios")]
    pub interchangeable: bool,
}

impl Common {
    pub fn time_limit(&self) -> Duration {
        self.time_limit.unwrap_or(Duration::from_secs(30))
    }

    /// What a schedule may take that a format implies, and nobody asked for.
    pub fn time_for_implied_schedule(&self) -> Option<Duration> {
        self.time_limit.is_none().then_some(Duration::from_secs(1))
    }
}

/// A flag's amount as the library counts it, which for a length is in thousandths.
pub fn in_units(flag: &str, amount: Option<f64>, count: Count) -> Result<Option<u64>, Failure> {
    match amount {
        Some(length) if count == Count::Length => Ok(Some((length * 1000.0).round() as u64)),
        Some(moves) if moves.fract() != 0.0 => {
            Err(Failure::Usage(format!("{flag} takes a whole number, unless lengths are counted")))
        }
        moves => Ok(moves.map(|moves| moves as u64)),
    }
}

fn gap(text: &str) -> Result<Gap, String> {
    Gap::percent(text.trim().trim_end_matches('%').parse().unwrap_or(f64::NAN)).map_err(|error| error.to_string())
}

fn count(text: &str) -> Result<Count, &'static str> {
    let known = Count::ALL.into_iter().find(|count| count.word().eq_ignore_ascii_case(text));
    known.ok_or("expected moves, pushes, runs or length")
}

fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|amount: &f64| *amount >= 0.0 && amount.is_finite())
        .ok_or("expected a number from 0, such as 20")
}

fn length(text: &str) -> Result<f64, &'static str> {
    amount(text).map_err(|_| "expected a length from 0, such as 0.8")
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn at_least_one() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
        _ => Err("expected a number of seconds, such as 10 or 0.5"),
    }
}

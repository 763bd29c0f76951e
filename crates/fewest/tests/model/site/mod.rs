//! Sites in each format, and what they share.

mod curves;
mod envelopes;
mod keys;
mod lif;
mod nav2;
mod opentcs;
mod rmf;
mod rotations;
mod syntax;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use fewest::{Budget, Error, Place, Puzzle, Reader};
use fewest_model::puzzle::{Finite, Lane, UNIT_SPEED, Xy};
use fewest_testing::{optimum, solve_checked};

/// A site's file, and the keys beside `site` in the puzzle that names it. The two are `data` and `p.toml`.
#[derive(Clone)]
struct Site {
    bytes: Vec<u8>,
    keys: String,
}

impl Site {
    fn new(text: impl Display) -> Site {
        Site { bytes: text.to_string().into_bytes(), keys: String::new() }
    }

    fn with(&self, key: &str) -> Site {
        Site { bytes: self.bytes.clone(), keys: format!("{}, {key}", self.keys) }
    }

    fn ignoring(&self, property: &str) -> Site {
        self.with(&format!("ignore = ['{property}']"))
    }

    fn load_within(&self, rest: &str, budget: &Budget) -> Result<Puzzle, Error> {
        let folder = tempfile::tempdir().unwrap();
        let puzzle = folder.path().join("p.toml");
        std::fs::write(folder.path().join("data"), &self.bytes).unwrap();
        std::fs::write(&puzzle, format!("board = {{ site = 'data'{} }}\n{rest}", self.keys)).unwrap();
        Reader::default().open(puzzle, &Budget::unlimited())?.only_puzzle(budget)
    }

    fn load(&self, rest: &str) -> Result<Puzzle, Error> {
        self.load_within(rest, &Budget::unlimited())
    }

    /// The optimum in thousandths, as the checker confirms it.
    #[track_caller]
    fn solve(&self, rest: &str) -> Option<u64> {
        optimum(&solve_checked(&self.load(rest).unwrap_or_else(|error| panic!("{error}"))))
    }

    #[track_caller]
    fn trip(&self, start: &str, goal: &str) -> Option<u64> {
        self.solve(&trip(start, goal))
    }

    /// The board, with one vehicle on `cell`.
    #[track_caller]
    fn read(&self, cell: &str) -> Read {
        Read(self.load(&trip(cell, cell)).unwrap_or_else(|error| panic!("{error}")).finite().unwrap())
    }

    #[track_caller]
    fn error(&self, rest: &str) -> String {
        self.load(rest).expect_err("the puzzle should be refused").to_string()
    }

    /// Asserts that the error is in the site's file, at a text that begins with `place`.
    #[track_caller]
    fn refused(&self, place: &str, cause: &str) {
        let error = self.load(&trip("any", "any")).expect_err("the site should be refused");
        assert!(error.to_string().contains("data:") && error.message().contains(cause), "{error}");
        let (line, column) = error.place().unwrap();
        let text = String::from_utf8_lossy(&self.bytes);
        let rest: String = text.split('\n').nth(line - 1).unwrap().chars().skip(column - 1).collect();
        assert!(rest.starts_with(place), "{error}\npoints at {rest}");
    }

    /// The same for a property that cannot be obeyed, whose message must say how to ignore it.
    #[track_caller]
    fn refuses(&self, property: &str, place: &str) {
        self.refused(place, &format!("`{property}` cannot be obeyed"));
        self.refused(place, &format!("ignore = [\"{property}\"]"));
    }
}

fn trip(start: &str, goal: &str) -> String {
    format!("start.A = '{start}'\ngoal.A = '{goal}'\n")
}

/// A site as it was read.
struct Read(Arc<Finite>);

impl Read {
    fn number(&self, cell: &str) -> u32 {
        self.0.board.find(&cell.into()).unwrap()
    }

    fn place(&self, cell: &str) -> Xy {
        self.0.board.network().unwrap().place(self.number(cell)).unwrap()
    }

    fn lanes(&self, from: &str, to: &str) -> Vec<&Lane> {
        let table = self.0.board.table().unwrap();
        table.between(self.number(from), self.number(to)).map(|lane| table.get(lane)).collect()
    }

    #[track_caller]
    fn lane(&self, from: &str, to: &str) -> &Lane {
        let [lane] = self.lanes(from, to)[..] else { panic!("not one lane from {from} to {to}") };
        lane
    }

    /// In thousandths, at a speed of 1.
    fn duration(&self, from: &str, to: &str) -> u64 {
        self.0.durations().along(self.lane(from, to), UNIT_SPEED)
    }

    /// Each is its cells, and its lanes as `a-b`, parted by spaces.
    fn zones(&self) -> Vec<String> {
        let network = self.0.board.network().unwrap();
        let written = |place: Place| match place {
            Place::Cell(cell) => cell.to_string(),
            Place::Lane([one, other]) => format!("{one}-{other}"),
        };
        let zones = self.0.setting.spacing.as_ref().unwrap().zones().iter();
        zones.map(|zone| zone.places(network).map(written).collect::<Vec<_>>().join(" ")).collect()
    }

    /// Each is its cells, parted by spaces.
    fn levels(&self) -> Vec<String> {
        let network = self.0.board.network().unwrap();
        let mut levels = BTreeMap::<u32, Vec<&str>>::new();
        for (cell, name) in (0..).zip(&network.names) {
            levels.entry(network.level(cell)).or_default().push(name);
        }
        levels.into_values().map(|cells| cells.join(" ")).collect()
    }
}

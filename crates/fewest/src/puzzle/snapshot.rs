//! A whole puzzle as bytes, for another process. They name no file, and are validated when they are read.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    Board, Cell, Count, DECIMALS, Direction, Finite, FiniteBoard, Gait, Goal, Lanes, Layout, Motion, Piece, Puzzle,
    Rule, Setting, Setup, Space, Target,
};
use crate::decimal;
use crate::error::Error;
use crate::graph::Lane;
use crate::int::Int;

const VERSION: u32 = 1;
/// A gait is written as its place in this list.
const GAITS: [Gait; 6] = [Gait::Leap, Gait::Ride, Gait::Glide, Gait::Jump, Gait::JumpOther, Gait::Mirror];

#[derive(Serialize, Deserialize)]
struct Snapshot {
    version: u32,
    title: Option<String>,
    map_name: Option<String>,
    board: SavedBoard,
    rules: Vec<Vec<(usize, i32, i32)>>,
    labels: Vec<SavedLabel>,
    /// Lists of cells on which pieces may end, or which they keep out of. Many labels may share one.
    lists: Vec<Vec<Cell>>,
    count: Count,
    alternate: Vec<u32>,
    no_attack: bool,
    has_goal: bool,
}

#[derive(Serialize, Deserialize)]
enum SavedBoard {
    Rectangle(Int, Int),
    Line,
    Plane,
    /// Rows of `.` and `#`.
    Grid(Vec<String>),
    Graph(Vec<Arc<str>>, Vec<(u32, u32)>),
    /// Coordinates are the bits of floats, which JSON would round.
    Lanes {
        names: Vec<Arc<str>>,
        arcs: Vec<Lane>,
        has_lengths: bool,
        xy: Vec<Option<[u64; 2]>>,
    },
}

#[derive(Serialize, Deserialize)]
struct SavedLabel {
    name: Arc<str>,
    rule: usize,
    side: u32,
    starts: Vec<Cell>,
    goals: Vec<Cell>,
    /// The list on which the pieces without a fixed goal must end, unless they are free.
    list: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    keep_out: Option<usize>,
}

impl Puzzle {
    /// The whole puzzle, with its map, for [`Puzzle::from_bytes`]. The layout of the bytes is private.
    ///
    /// ```
    /// let puzzle: fewest::Puzzle = "title = 'Sent' \n start = 'A..' \n goal = '..A'".parse()?;
    /// assert_eq!(fewest::Puzzle::from_bytes(&puzzle.to_bytes())?.title(), Some("Sent"));
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        let snapshot = match &self.0 {
            Layout::Finite(finite) => {
                let board = SavedBoard::of(&finite.board);
                Snapshot::new(&finite.setting, board, &finite.pieces, |&cell| finite.board.name(cell))
                    .with_keep_out(finite)
            }
            Layout::Open(open) => {
                let board = match &open.space {
                    Space::Rectangle { width, height } => SavedBoard::Rectangle(width.clone(), height.clone()),
                    Space::Line => SavedBoard::Line,
                    Space::Plane => SavedBoard::Plane,
                };
                Snapshot::new(&open.setting, board, &open.pieces, |point| open.space.name(point))
            }
        };
        serde_json::to_vec(&snapshot).expect("a snapshot holds only what JSON can")
    }

    /// Reads what [`Puzzle::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Puzzle, Error> {
        let snapshot = serde_json::from_slice::<Snapshot>(bytes).ok().filter(|snapshot| snapshot.version == VERSION);
        snapshot.and_then(Snapshot::setup).ok_or_else(|| Error::new("this release wrote no such puzzle"))?.build()
    }
}

impl Snapshot {
    fn new<C: Ord>(setting: &Setting, board: SavedBoard, pieces: &[Piece<C>], name: impl Fn(&C) -> Cell) -> Snapshot {
        let (mut lists, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut labels = Vec::new();
        for label in &setting.labels {
            let own = &pieces[label.pieces.clone()];
            let list = match own.last().map(|piece| &piece.goal) {
                Some(Target::Within(cells)) => Some(*numbers.entry(cells.as_ptr()).or_insert_with(|| {
                    lists.push(cells.iter().map(&name).collect());
                    lists.len() - 1
                })),
                _ => None,
            };
            labels.push(SavedLabel {
                name: label.name.clone(),
                rule: label.rule as usize,
                side: label.side,
                starts: own.iter().map(|piece| name(&piece.start)).collect(),
                goals: own.iter().filter_map(|piece| piece.goal.fixed()).map(&name).collect(),
                list,
                keep_out: None,
            });
        }
        let motion = |&Motion { gait, dx, dy }: &Motion| (GAITS.iter().take_while(|own| **own != gait).count(), dx, dy);
        Snapshot {
            version: VERSION,
            title: setting.title.clone(),
            map_name: setting.map_name.clone(),
            board,
            rules: setting.rules.iter().map(|rule| rule.motions().iter().map(motion).collect()).collect(),
            labels,
            lists,
            count: setting.count,
            alternate: setting.alternate.clone(),
            no_attack: setting.no_attack,
            has_goal: setting.has_goal,
        }
    }

    fn with_keep_out(mut self, puzzle: &Finite) -> Snapshot {
        let mut numbers = FxHashMap::default();
        for (saved, label) in self.labels.iter_mut().zip(&puzzle.setting.labels) {
            saved.keep_out = label.keep_out.as_ref().map(|cells| {
                *numbers.entry(cells.as_ptr()).or_insert_with(|| {
                    self.lists.push(cells.iter().map(|&cell| puzzle.board.name(cell)).collect());
                    self.lists.len() - 1
                })
            });
        }
        self
    }

    fn setup(self) -> Option<Setup> {
        let rules = self.rules.iter().map(|motions| rule(motions)).collect::<Option<Vec<Rule>>>()?;
        // Only the `?` cells of a goal are shared by several labels.
        let mut used: Vec<usize> = self.labels.iter().filter_map(|label| label.list).collect();
        used.sort_unstable();
        let shared = used.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0]);

        let mut setup = Setup::new(self.board.build()?);
        (setup.title, setup.map_name) = (self.title, self.map_name);
        if let Some(list) = shared {
            setup.spare_cells = Some((self.lists.get(list)?.clone(), None));
        }
        // `keep_out` takes the name of a label or of a side, so no side has a label's.
        let longest = self.labels.iter().filter(|label| label.keep_out.is_some()).map(|label| label.name.len()).max();
        let side_name = |side: &u32| format!("{side:0>width$}", width = longest.map_or(0, |longest| longest + 1));
        for SavedLabel { name, rule, side, starts, goals, list, keep_out } in self.labels {
            setup.rule_for(&name, rules.get(rule)?.clone()).side(&side_name(&side), &name);
            if let Some(list) = keep_out {
                setup.keep_out(&name, self.lists.get(list)?.iter().cloned());
            }
            starts.into_iter().for_each(|cell| _ = setup.start(&name, cell));
            goals.into_iter().for_each(|cell| _ = setup.goal(&name, Goal::At(cell)));
            match list {
                None if self.has_goal => _ = setup.goal(&name, Goal::AllFree),
                Some(own) if list != shared => _ = setup.goal(&name, Goal::AnyOf(self.lists.get(own)?.clone())),
                _ => {}
            }
        }
        let turns: Vec<String> = self.alternate.iter().map(side_name).collect();
        setup.alternate(turns.iter().map(String::as_str)).count(self.count).no_attack(self.no_attack);
        Some(setup)
    }
}

/// `toward` never parts two offsets that go the same ways, so keeping each motion's own ways adds none.
fn rule(motions: &[(usize, i32, i32)]) -> Option<Rule> {
    use Direction::{Down, Left, Right, Up};
    let part = |&(gait, dx, dy): &(usize, i32, i32)| {
        let ways = [(dx < 0, Left), (dx > 0, Right), (dy < 0, Up), (dy > 0, Down)];
        let ways: Vec<Direction> = ways.into_iter().filter_map(|(goes, way)| goes.then_some(way)).collect();
        Rule::with_offset(*GAITS.get(gait)?, dx.into(), dy.into()).ok()?.toward(&ways).ok()
    };
    let parts = motions.iter().map(part).collect::<Option<Vec<Rule>>>()?;
    (!parts.is_empty()).then(|| Rule::union(&parts))
}

impl SavedBoard {
    fn of(board: &FiniteBoard) -> SavedBoard {
        match board {
            FiniteBoard::Grid(grid) => {
                let mark = |x, y| if grid.contains(grid.index(x, y)) { '.' } else { '#' };
                SavedBoard::Grid((0..grid.height()).map(|y| (0..grid.width()).map(|x| mark(x, y)).collect()).collect())
            }
            FiniteBoard::Network(network) if network.lanes.is_none() && network.xy.is_empty() => {
                SavedBoard::Graph(network.names.clone(), network.graph.edges().map(Into::into).collect())
            }
            FiniteBoard::Network(network) => {
                let leaving = |from| network.successors(from).iter().map(move |&to| (from, to, board.length(from, to)));
                SavedBoard::Lanes {
                    names: network.names.clone(),
                    arcs: board.cells().flat_map(leaving).collect(),
                    has_lengths: network.has_lengths,
                    xy: network.xy.iter().map(|place| place.map(|place| place.map(f64::to_bits))).collect(),
                }
            }
        }
    }

    fn build(self) -> Option<Board> {
        match self {
            SavedBoard::Rectangle(width, height) => Board::rectangle(width, height).ok(),
            SavedBoard::Line => Some(Board::line()),
            SavedBoard::Plane => Some(Board::plane()),
            SavedBoard::Grid(rows) => {
                let width = rows.first()?.len();
                let is_even = rows.iter().all(|row| row.len() == width);
                is_even.then(|| Board::grid(width, rows.len(), |x, y| rows[y].as_bytes()[x] == b'.').ok())?
            }
            SavedBoard::Graph(names, edges) => {
                let named = |&(a, b): &(u32, u32)| names.get(a as usize).zip(names.get(b as usize));
                Some(Board::graph(edges.iter().map(named).collect::<Option<Vec<_>>>()?, &names))
            }
            SavedBoard::Lanes { names, arcs, has_lengths, xy } => {
                let mut lanes = Lanes::default();
                names.iter().for_each(|name| _ = lanes.cell(name));
                for (from, to, length) in arcs {
                    let length = has_lengths.then(|| decimal::written(&length.into(), DECIMALS));
                    lanes.add([names.get(from as usize)?, names.get(to as usize)?], length.as_deref(), false).ok()?;
                }
                for (name, place) in names.iter().zip(xy).filter_map(|(name, place)| Some((name, place?))) {
                    lanes.place(name, place.map(f64::from_bits), None);
                }
                lanes.build().ok()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::testing::random_mix;
    use crate::{Budget, Reader};

    /// All of a puzzle but its hash maps, whose order may differ.
    fn described(puzzle: &Puzzle) -> String {
        let setting = Setting { label_numbers: FxHashMap::default(), ..puzzle.setting().clone() };
        match &puzzle.0 {
            Layout::Open(open) => format!("{:?}", (setting, &open.space, &open.pieces)),
            Layout::Finite(finite) => match &finite.board {
                FiniteBoard::Grid(grid) => format!("{:?}", (setting, grid, &finite.pieces)),
                FiniteBoard::Network(own) => format!(
                    "{:?}",
                    (setting, &own.graph, &own.lanes, own.has_lengths, &own.xy, &own.names, &finite.pieces)
                ),
            },
        }
    }

    #[test]
    fn puzzles_come_back_the_same() {
        let mut rng = Rng::with_seed(3);
        let texts = [
            "start = 'ab.c/b#..' \n goal = '??.?/b#.?'",
            "start = 'a.b'",
            "board = 'line' \n start.o = [1, '-99999999999999999999999'] \n goal.o = { any_of = [1, 2, 3] }",
            "board = 'plane' \n moves = { leap = [1, 2], toward = ['up'] } \n start.o = [1, 2] \n goal.o = '?'",
            "board = { edges = [[1, 'b'], ['c', 1]], cells = ['d'] } \n start.o = 1 \n goal.o = 'c'",
        ];
        let reader = Reader { goal_optional: true, ..Reader::default() };
        let mut puzzles = texts.map(|text| reader.parse(text, &Budget::unlimited()).unwrap()).to_vec();
        puzzles.push(Puzzle::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/warehouse.scen")).unwrap());
        puzzles.extend((0..3000).map(|_| random_mix(&mut rng)));
        for puzzle in &puzzles {
            assert_eq!(described(&Puzzle::from_bytes(&puzzle.to_bytes()).unwrap()), described(puzzle));
        }
        assert_eq!(puzzles.len(), 3006);
    }

    #[test]
    fn damaged_bytes_are_refused_or_make_a_valid_puzzle() {
        let (mut rng, mut refused) = (Rng::with_seed(4), 0);
        for _ in 0..3000 {
            let mut bytes = random_mix(&mut rng).to_bytes();
            let digits: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
            bytes[digits[rng.usize(..digits.len())]] = rng.u8(b'0'..=b'9');
            refused += usize::from(Puzzle::from_bytes(&bytes).is_err());
        }
        assert!((500..2900).contains(&refused), "{refused}");
    }
}

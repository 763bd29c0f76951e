//! A whole puzzle as bytes, for another process. They name no file, and are validated when they are read.

mod board;
mod vehicles;

use std::sync::Arc;

use fewest_base::error::Error;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    Cell, Choice, Count, Direction, Finite, Gait, Goal, Label, Layout, Manner, Motion, Piece, Puzzle, Quota, Rule,
    Setting, Setup, Space, Target, TripStop, UNIT_SPEED,
};
use board::SavedBoard;
use vehicles::SavedVehicles;

const VERSION: u32 = 3;
/// A gait is written as its place in this list.
const GAITS: [Gait; 9] = [
    Gait::Leap,
    Gait::Ride,
    Gait::Glide,
    Gait::Jump,
    Gait::JumpOther,
    Gait::Mirror,
    Gait::GlideToPiece,
    Gait::Drive,
    Gait::Push,
];

/// A field that an earlier version lacks has its default.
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
    #[serde(default)]
    blocks: bool,
    #[serde(default)]
    alike: Vec<Vec<Arc<str>>>,
    #[serde(default)]
    walls: Vec<[Cell; 2]>,
    /// By label: the lists that it keeps out of, and that it leaves by.
    #[serde(default)]
    keep_out: Vec<Option<usize>>,
    #[serde(default)]
    exits: Vec<Option<usize>>,
    /// If there are several goals, each with what it says of each label, and its empty cells.
    #[serde(default)]
    choices: Vec<(Vec<SavedTargets>, Vec<Cell>)>,
    #[serde(default)]
    open_run: Option<Cell>,
    #[serde(default)]
    vehicles: SavedVehicles,
    /// By rule and motion. Empty if all are plain.
    #[serde(default)]
    manners: Vec<Vec<Manner>>,
    /// By goal: some labels, and how many of their pieces must be left.
    #[serde(default)]
    quotas: Vec<Vec<(Vec<u32>, usize)>>,
    #[serde(default)]
    trips: Vec<SavedTrip>,
}

#[derive(Serialize, Deserialize)]
struct SavedTrip {
    label: Arc<str>,
    stops: Vec<TripStop>,
    /// In thousandths.
    ready: u64,
    speed: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedTargets {
    goals: Vec<Cell>,
    /// The list on which the pieces without a fixed goal must end, unless they are free.
    list: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct SavedLabel {
    name: Arc<str>,
    rule: usize,
    side: u32,
    /// A block has all its cells here, and in its goals.
    starts: Vec<Cell>,
    goals: Vec<Cell>,
    list: Option<usize>,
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
        serde_json::to_vec(&self.snapshot()).expect("a snapshot holds only what JSON can")
    }

    /// The same puzzle for vehicles of another size. Fails as [`Setup::clearance`] would make the setup fail.
    pub fn with_clearance(&self, clearance: f64) -> Result<Puzzle, Error> {
        let mut setup = self.snapshot().setup().expect("a puzzle's own snapshot is whole");
        setup.clearance(clearance);
        setup.build()
    }

    fn snapshot(&self) -> Snapshot {
        match &self.0 {
            Layout::Finite(finite) => {
                let board = SavedBoard::of(&finite.board);
                let body = |label: &Label, &cell: &u32| finite.named(label, cell);
                let Finite { setting, pieces, choices, .. } = &**finite;
                Snapshot::new(setting, &finite.stated_rules(), board, pieces, choices, body).with_cells_of(finite)
            }
            Layout::Open(open) => {
                let board = match &open.space {
                    Space::Rectangle { width, height } => SavedBoard::Rectangle(width.clone(), height.clone()),
                    Space::Line => SavedBoard::Line,
                    Space::Plane => SavedBoard::Plane,
                };
                Snapshot::new(&open.setting, &open.setting.rules, board, &open.pieces, &open.choices, |_, point| {
                    vec![open.space.name(point)]
                })
            }
        }
    }

    /// Reads what [`Puzzle::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Puzzle, Error> {
        let snapshot = serde_json::from_slice::<Snapshot>(bytes).ok().and_then(|snapshot| match snapshot.version {
            1 | VERSION => Some(snapshot),
            2 => from_version_2(bytes),
            _ => None,
        });
        snapshot.and_then(Snapshot::setup).ok_or_else(|| Error::new("this release wrote no such puzzle"))?.build()
    }
}

/// Version 2 kept the fields that it added in a table of their own.
fn from_version_2(bytes: &[u8]) -> Option<Snapshot> {
    let mut fields: serde_json::Map<String, serde_json::Value> = serde_json::from_slice(bytes).ok()?;
    if let Some(serde_json::Value::Object(added)) = fields.remove("more") {
        fields.extend(added);
    }
    serde_json::from_value(fields.into()).ok()
}

impl Snapshot {
    /// `body` names the cells that a piece of a label covers.
    fn new<C: Ord>(
        setting: &Setting,
        rules: &[Rule],
        board: SavedBoard,
        pieces: &[Piece<C>],
        choices: &[Choice<C>],
        body: impl Fn(&Label, &C) -> Vec<Cell>,
    ) -> Snapshot {
        let mut lists = Vec::new();
        let mut numbers = FxHashMap::default();
        let mut saved = |label: &Label, targets: Vec<&Target<C>>| {
            let list = match targets.last() {
                Some(Target::Within(cells)) if label.exit.is_none() => {
                    Some(*numbers.entry(cells.as_ptr()).or_insert_with(|| {
                        lists.push(cells.iter().flat_map(|cell| body(label, cell)).collect());
                        lists.len() - 1
                    }))
                }
                _ => None,
            };
            SavedTargets {
                goals: targets.iter().filter_map(|target| target.fixed()).flat_map(|cell| body(label, cell)).collect(),
                list,
            }
        };
        let mut labels = Vec::new();
        for label in &setting.labels {
            let pieces = &pieces[label.pieces.clone()];
            let SavedTargets { goals, list } = saved(label, pieces.iter().map(|piece| &piece.goal).collect());
            let starts = pieces.iter().flat_map(|piece| body(label, &piece.start)).collect();
            labels.push(SavedLabel {
                name: label.name.clone(),
                rule: label.rule as usize,
                side: label.side,
                starts,
                goals,
                list,
            });
        }
        let choice = |choice: &Choice<C>| {
            let each =
                setting.labels.iter().map(|label| saved(label, choice.targets[label.pieces.clone()].iter().collect()));
            (each.collect(), Vec::new())
        };
        let saved_quotas = |quotas: &[Quota]| quotas.iter().map(|quota| (quota.labels.clone(), quota.left)).collect();
        let quotas = match choices {
            _ if !setting.has_captures() => Vec::new(),
            [] => vec![saved_quotas(&setting.quotas)],
            several => several.iter().map(|choice| saved_quotas(&choice.quotas)).collect(),
        };
        let choices = choices.iter().map(choice).collect();
        let motion =
            |motion: &Motion| (GAITS.iter().take_while(|&&gait| gait != motion.gait).count(), motion.dx, motion.dy);
        let manners_of = |rule: &Rule| rule.motions().iter().map(|motion| motion.manner).collect::<Vec<_>>();
        let mut manners: Vec<Vec<Manner>> = rules.iter().map(manners_of).collect();
        if manners.iter().flatten().all(|&manner| manner == Manner::PLAIN) {
            manners.clear();
        }
        Snapshot {
            version: VERSION,
            title: setting.title.clone(),
            map_name: setting.map_name.clone(),
            board,
            rules: rules.iter().map(|rule| rule.motions().iter().map(motion).collect()).collect(),
            labels,
            lists,
            count: setting.count,
            alternate: setting.alternate.clone(),
            no_attack: setting.no_attack,
            has_goal: setting.has_goal,
            blocks: setting.blocks,
            alike: Vec::new(),
            walls: Vec::new(),
            keep_out: Vec::new(),
            exits: Vec::new(),
            choices,
            open_run: setting.open_run.clone(),
            vehicles: SavedVehicles::default(),
            manners,
            quotas,
            trips: Vec::new(),
        }
    }

    /// Adds what only a finite board has.
    fn with_cells_of(mut self, puzzle: &Finite) -> Snapshot {
        let Finite { setting, board, .. } = puzzle;
        let mut numbers = FxHashMap::default();
        let mut lists = |cells_of: fn(&Label) -> Option<&[u32]>| {
            let mut number = |cells: &[u32]| {
                *numbers.entry(cells.as_ptr()).or_insert_with(|| {
                    self.lists.push(cells.iter().map(|&cell| board.name(cell)).collect());
                    self.lists.len() - 1
                })
            };
            let all: Vec<_> = setting.labels.iter().map(|label| cells_of(label).map(&mut number)).collect();
            if all.iter().any(Option::is_some) { all } else { Vec::new() }
        };
        self.keep_out = lists(|label| label.keep_out.as_deref());
        self.exits = lists(|label| Some(&label.exit.as_ref()?.cells));
        self.vehicles = SavedVehicles::of(puzzle);
        for label in setting.labels.iter().filter(|label| label.stops.is_some() || label.has_times()) {
            let stops = puzzle.stated_stops(label);
            self.trips.push(SavedTrip { label: label.name.clone(), stops, ready: label.ready, speed: label.speed });
        }
        self.walls = board
            .grid()
            .iter()
            .flat_map(|grid| grid.thin_walls())
            .map(|ends| ends.map(|end| board.name(end)))
            .collect();
        let classes =
            setting.labels.chunk_by(|_, next| next.joins_class).filter(|class| setting.has_alike && class.len() > 1);
        self.alike = classes.map(|class| class.iter().map(|label| label.name.clone()).collect()).collect();
        for (saved, choice) in self.choices.iter_mut().zip(&puzzle.choices) {
            saved.1 = choice.empty.iter().map(|&cell| board.name(cell)).collect();
        }
        self
    }

    fn setup(self) -> Option<Setup> {
        let manners = self.manners.iter().map(Vec::as_slice).chain(std::iter::repeat(&[][..]));
        let rules = self.rules.iter().zip(manners).map(|(motions, manners)| rule(motions, manners));
        let rules = rules.collect::<Option<Vec<Rule>>>()?;
        let Snapshot { blocks, alike, walls, keep_out, exits, mut choices, .. } = self;
        let mut setup = Setup::new(self.board.build()?);
        setup.title = self.title;
        setup.map_name = self.map_name;
        setup.allows_no_room = true;
        setup.running = self.open_run.map(|cell| (cell, None));
        setup.blocks(blocks);
        for [one, other] in walls {
            setup.wall(one, other);
        }
        // `keep_out` takes the name of a label or of a side, so no side has a label's.
        let longest = self.labels.iter().map(|label| label.name.len()).max();
        let side_name = |side: &u32| format!("{side:0>width$}", width = longest.map_or(0, |longest| longest + 1));
        let mut names = Vec::new();
        let mut targets = Vec::new();
        for SavedLabel { name, rule, side, starts, goals, list } in self.labels {
            setup.rule_for(&name, rules.get(rule)?.clone()).side(&side_name(&side), &name);
            if let Some(&Some(list)) = keep_out.get(names.len()) {
                setup.keep_out(&name, self.lists.get(list)?.iter().cloned());
            }
            for cell in starts {
                setup.start(&name, cell);
            }
            names.push(name);
            targets.push(SavedTargets { goals, list });
        }
        self.vehicles.add_to(&mut setup, &names)?;
        for SavedTrip { label, stops, ready, speed } in self.trips {
            setup.ready(&label, ready as f64 / 1000.0).speed(&label, speed as f64 / UNIT_SPEED as f64);
            for stop in stops {
                setup.stop(&label, stop);
            }
        }
        for class in &alike {
            setup.alike(class.iter().map(|name| &**name));
        }
        if choices.is_empty() && self.has_goal {
            choices.push((targets, Vec::new()));
        }
        let mut quotas = self.quotas.into_iter();
        for (targets, empty) in choices {
            // The `?` cells of a diagram are shared by many labels, and are stated once.
            let mut used: Vec<usize> = targets.iter().filter_map(|saved| saved.list).collect();
            used.sort_unstable();
            let shared = used.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0]).filter(|_| !blocks);
            setup.or_goal();
            if let Some(list) = shared {
                setup.goal.spare_cells = Some((self.lists.get(list)?.clone(), None));
            }
            for cell in empty {
                setup.end_empty(cell);
            }
            for (labels, left) in quotas.next().unwrap_or_default() {
                let are_labels = labels.is_sorted_by(|a, b| a < b) && (*labels.last()? as usize) < names.len();
                setup.goal.quotas.push(are_labels.then_some(Quota { labels, left })?);
            }
            for (index, (name, SavedTargets { goals, list })) in names.iter().zip(targets).enumerate() {
                for cell in goals {
                    setup.goal(name, Goal::At(cell));
                }
                let rest = match (exits.get(index).copied().flatten(), list) {
                    (Some(exit), _) => Goal::Exit(self.lists.get(exit)?.clone()),
                    (None, None) => Goal::AllFree,
                    (None, Some(zone)) if list != shared => Goal::AnyOf(self.lists.get(zone)?.clone()),
                    (None, Some(_)) => continue,
                };
                setup.goal(name, rest);
            }
        }
        let turns: Vec<String> = self.alternate.iter().map(side_name).collect();
        // A side stays empty only if no label was put on it.
        for side in &turns {
            setup.empty_side(side);
        }
        setup.alternate(turns.iter().map(String::as_str)).count(self.count).no_attack(self.no_attack);
        Some(setup)
    }
}

/// `toward` never parts two offsets that go the same ways, so keeping each motion's own ways adds none.
fn rule(motions: &[(usize, i32, i32)], manners: &[Manner]) -> Option<Rule> {
    use Direction::{Down, Left, Right, Up};
    let part = |(index, &(gait, dx, dy)): (usize, &(usize, i32, i32))| {
        let ways = [(dx < 0, Left), (dx > 0, Right), (dy < 0, Up), (dy > 0, Down)];
        let ways: Vec<Direction> = ways.into_iter().filter_map(|(goes, way)| goes.then_some(way)).collect();
        let manner = manners.get(index).copied().unwrap_or(Manner::PLAIN);
        Rule::in_manner(*GAITS.get(gait)?, dx.into(), dy.into(), manner).ok()?.toward(&ways).ok()
    };
    let parts = motions.iter().enumerate().map(part).collect::<Option<Vec<Rule>>>()?;
    Some(Rule::union(&parts))
}

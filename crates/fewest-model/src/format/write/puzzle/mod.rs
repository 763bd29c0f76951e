//! A puzzle as the text of a file that names no other file.

mod diagram;
mod graph;
mod pattern;
mod rules;
mod trips;
mod value;

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;
use rustc_hash::FxHashMap;

use crate::format::read::Reader;
use crate::plain::World;
use crate::puzzle::{
    Cell, Count, Finite, FiniteBoard, Goal, Grid, Label, Layout, Parts, Placement, Puzzle, Setting, Space,
};
use value::{Value, unless_empty};

type Keys = Vec<(&'static str, Value)>;

impl Puzzle {
    /// The puzzle as a TOML file, with its map or graph in it.
    ///
    /// Fails for the few puzzles that only a [`Setup`](crate::puzzle::Setup) can state, such as one with a piece labelled `leap`.
    ///
    /// ```
    /// let puzzle: fewest::Puzzle = r#"{"start": "A..", "goal": "..A"}"#.parse()?;
    /// assert_eq!(puzzle.to_toml()?, "start = \"A..\"\ngoal = \"..A\"\n");
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn to_toml(&self) -> Result<String, Error> {
        let toml = |keys: Keys| keys.iter().map(|(key, value)| format!("{key} = {}\n", value.toml())).collect();
        settled_text(self, toml, &Budget::unlimited())
    }

    /// The same as one line of JSON, without a newline.
    pub fn to_json(&self) -> Result<String, Error> {
        self.to_json_within(&Budget::unlimited())
    }

    /// The same, unless a limit comes first.
    pub fn to_json_within(&self, budget: &Budget) -> Result<String, Error> {
        settled_text(self, |keys| Value::table(keys).json(), budget)
    }
}

/// A text that reads back to a puzzle with the same text, on which equality in Python rests.
///
/// Reading may restate a puzzle: it numbers blocks as it meets them, and fixes a goal that leaves no choice.
fn settled_text(puzzle: &Puzzle, write: fn(Keys) -> String, budget: &Budget) -> Result<String, Error> {
    let reader = Reader { goal_optional: true, ..Reader::default() };
    let mut written = puzzle.clone();
    let mut text = write(keys(puzzle, budget)?);
    // Each round but the first fixes the goal of one more label.
    for _ in 0..=puzzle.setting().labels.len() {
        let read = reader.parse(&text, budget).map_err(|error| match error.stopped() {
            Some(stop) => stop.into(),
            None => Error::new(format!("no file can state this puzzle: {}", error.message())),
        })?;
        if has_same_labels_and_goals(&written, &read) {
            break;
        }
        let restated = write(keys(&read, budget)?);
        if restated == text {
            break;
        }
        written = read;
        text = restated;
    }
    Ok(text)
}

fn has_same_labels_and_goals(one: &Puzzle, other: &Puzzle) -> bool {
    fn agree<W: World>(one: &W, other: &W) -> bool {
        one.choices() == other.choices() && one.pieces().iter().zip(other.pieces()).all(|(a, b)| a.goal == b.goal)
    }
    let [names, other_names] = [one, other].map(|puzzle| puzzle.setting().labels.iter().map(|label| &label.name));
    names.eq(other_names)
        && match (&one.0, &other.0) {
            (Layout::Finite(one), Layout::Finite(other)) => agree(&**one, &**other),
            (Layout::Open(one), Layout::Open(other)) => agree(one, other),
            _ => false,
        }
}

/// A position as it can be pasted into a file: a diagram on a small grid, and else a table.
pub fn position(puzzle: &Puzzle, placement: &Placement) -> String {
    let is_small = |side: &fewest_base::int::Int| *side <= i64::from(diagram::MOST_DRAWN);
    let finite = match &puzzle.0 {
        Layout::Open(open) if !matches!(&open.space, Space::Rectangle { width, height } if is_small(width) && is_small(height)) => {
            None
        }
        _ => puzzle.finite(),
    };
    let rows = finite.and_then(|finite| diagram::position(finite.board.grid()?, placement));
    rows.map_or_else(|| table(placement).toml(), |rows| rows.join("\n"))
}

fn table(placement: &Placement) -> Value {
    Value::table(placement.iter().map(|(label, cells)| (label, Value::cells(cells))))
}

fn keys(puzzle: &Puzzle, budget: &Budget) -> Result<Keys, Stop> {
    let setting = puzzle.setting();
    let finite = if let Layout::Finite(finite) = &puzzle.0 { Some(&**finite) } else { None };
    let on_grid = finite.and_then(|finite| Some((finite, finite.board.grid()?)));
    let mut start = puzzle.start();
    start.iter_mut().for_each(|(_, cells)| cells.sort_unstable());
    let drawn = on_grid.and_then(|(_, grid)| diagram::position(grid, &start));
    let mut labels: Vec<&Label> = setting.labels.iter().collect();
    if let Some(finite) = finite.filter(|_| drawn.is_some()) {
        // In the order in which the diagram will give them, so that the text reads back to the same text.
        labels.sort_by_key(|label| finite.pieces[label.pieces.clone()].iter().map(|piece| piece.start).min());
    }
    let switch = |is_on: bool| is_on.then(|| Value::bare(true));
    let on_squares = on_grid.filter(|(_, grid)| !grid.is_hex());
    let patterns = on_squares.map_or(Ok(None), |(finite, grid)| pattern::patterns(finite, grid, budget))?;
    let Goals { goals, are_patterns } = match patterns {
        Some(goals) => Goals { goals, are_patterns: true },
        None => goals(puzzle, on_grid.filter(|_| drawn.is_some()), &labels, budget)?,
    };
    let usual_count =
        if finite.is_some_and(|finite| finite.board.has_lengths()) { Count::Length } else { Count::Moves };
    let [sides, alternate] = sides(setting, &labels);
    let keys = [
        ("title", setting.title.as_deref().map(Value::text)),
        ("lattice", on_grid.filter(|(_, grid)| grid.is_hex()).map(|_| Value::text("hex"))),
        ("board", drawn.is_none().then(|| board(puzzle))),
        ("walls", finite.and_then(walls)),
        ("blocks", switch(setting.blocks)),
        ("alike", alike(setting)),
        ("moves", rules::moves(&labels, &finite.map_or_else(|| setting.rules.clone(), Finite::stated_rules))),
        ("count", (setting.count.word() != usual_count.word()).then(|| Value::text(setting.count.word()))),
        ("sides", sides),
        ("alternate", alternate),
        ("no_attack", switch(setting.no_attack)),
        ("keep_out", finite.and_then(|finite| keep_out(finite, &labels))),
        ("clearance", graph::clearance(setting)),
        ("exclusive", finite.and_then(graph::exclusive)),
        ("loaded", graph::loaded(&labels)),
        ("came_by", finite.and_then(graph::came_by)),
        ("stops", finite.and_then(|finite| trips::stops(finite, &labels))),
        ("ready", trips::ready(&labels)),
        ("speed", trips::speed(&labels)),
        ("running", setting.open_run.as_ref().map(Value::cell)),
        ("start", Some(drawn.map_or_else(|| table(&start), Value::Diagram))),
        ("goal", setting.has_goal.then(|| Value::one_or_list(goals))),
        ("anywhere", switch(are_patterns)),
    ];
    Ok(keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
}

fn board(puzzle: &Puzzle) -> Value {
    match &puzzle.0 {
        Layout::Open(open) => match &open.space {
            Space::Rectangle { width, height } => Value::Text(format!("{width}x{height}")),
            Space::Line => Value::text("line"),
            Space::Plane => Value::text("plane"),
        },
        Layout::Finite(finite) => match &finite.board {
            FiniteBoard::Grid(grid) if grid.is_hex() => diagram::board(grid),
            FiniteBoard::Grid(grid) if grid.cell_count() == grid.width() as usize * grid.height() as usize => {
                Value::Text(format!("{}x{}", grid.width(), grid.height()))
            }
            FiniteBoard::Grid(grid) => diagram::board(grid),
            FiniteBoard::Network(network) => graph::board(network, &finite.setting),
        },
    }
}

fn walls(puzzle: &Finite) -> Option<Value> {
    let pair = |ends: [u32; 2]| Value::cells(&ends.map(|end| puzzle.board.name(end)));
    unless_empty(Value::list(puzzle.board.grid()?.thin_walls().map(pair)))
}

fn alike(setting: &Setting) -> Option<Value> {
    let classes =
        setting.labels.chunk_by(|_, next| next.joins_class).filter(|class| setting.has_alike && class.len() > 1);
    unless_empty(Value::list(classes.map(|class| Value::list(class.iter().map(|label| Value::text(&label.name))))))
}

fn keep_out(puzzle: &Finite, labels: &[&Label]) -> Option<Value> {
    let name = |cell: u32| Value::cell(&puzzle.board.name(cell));
    let places = |label: &Label| {
        let cells = label.keep_out.iter().flat_map(|cells| cells.iter().copied().map(name));
        let lanes = label.closed_lanes.iter().flat_map(|lanes| lanes.iter().map(|ends| Value::list(ends.map(name))));
        unless_empty(Value::list(cells.chain(lanes)))
    };
    unless_empty(Value::table(labels.iter().filter_map(|label| Some((&label.name, places(label)?)))))
}

/// The keys `sides` and `alternate`. A puzzle does not keep its sides' names, so those of several labels are numbered.
fn sides(setting: &Setting, labels: &[&Label]) -> [Option<Value>; 2] {
    let mut members = FxHashMap::<u32, Vec<&str>>::default();
    labels.iter().for_each(|label| members.entry(label.side).or_default().push(&label.name));
    let mut unused = (1..).map(|number: u64| format!("side{number}")).filter(|name| setting.find_label(name).is_none());
    let mut names = FxHashMap::default();
    let mut sides = Vec::new();
    for label in labels {
        let Some(of_side) = members.remove(&label.side) else { continue };
        let name =
            if of_side.len() == 1 { of_side[0].to_owned() } else { unused.next().expect("the numbers do not end") };
        if of_side.len() > 1 {
            sides.push((name.clone(), Value::list(of_side.into_iter().map(Value::text))));
        }
        names.insert(label.side, name);
    }
    for (side, name) in setting.empty_sides().into_iter().zip(unused) {
        sides.push((name.clone(), Value::List(Vec::new())));
        names.insert(side, name);
    }
    [Value::Table(sides), Value::list(setting.alternate.iter().map(|side| Value::text(&names[side])))].map(unless_empty)
}

/// The keys `goal` and `anywhere`.
struct Goals {
    goals: Vec<Value>,
    are_patterns: bool,
}

/// Each is a diagram on a grid that is `drawn`, if one can say it.
fn goals(puzzle: &Puzzle, drawn: Option<(&Finite, &Grid)>, labels: &[&Label], budget: &Budget) -> Result<Goals, Stop> {
    let Some((finite, grid)) = drawn.filter(|_| puzzle.has_goal()) else {
        let tables = puzzle.goals_within(budget)?.iter().map(|parts| goal_table(parts, labels)).collect();
        return Ok(Goals { goals: tables, are_patterns: false });
    };
    let mut diagrams = Vec::new();
    for choice in finite.goal_list().iter() {
        budget.ticker().spend(grid.slots())?;
        diagrams.push(diagram::goal(finite, grid, choice));
    }
    // A pattern of the board's size has one place, and it may lack room.
    let are_patterns = diagrams.iter().all(Option::is_some) && diagrams.iter().flatten().any(|goal| !goal.has_room);
    let mut goals = Vec::new();
    for (number, drawn) in diagrams.into_iter().enumerate() {
        goals.push(match drawn.filter(|goal| goal.has_room || are_patterns) {
            Some(goal) => goal.diagram,
            None => goal_table(&puzzle.stated_goal(number, budget)?.0, labels),
        });
    }
    Ok(Goals { goals, are_patterns })
}

fn goal_table(parts: &Parts, labels: &[&Label]) -> Value {
    let by_label: FxHashMap<_, _> = parts.chunk_by(|a, b| a.0 == b.0).map(|parts| (&*parts[0].0, parts)).collect();
    let zone = |key: &str, cells: &[Cell]| Value::table([(key, Value::cells(cells))]);
    let part = |part: &Goal| match part {
        Goal::At(cell) => Value::cell(cell),
        Goal::OneFree | Goal::AllFree => Value::text("?"),
        Goal::AnyOf(cells) => zone("any_of", cells),
        Goal::Exit(cells) => zone("exit", cells),
        Goal::Left(left) => Value::table([("left", Value::bare(left))]),
    };
    let value = |parts: &[(Arc<str>, Goal)], pieces: usize| match parts {
        [(_, only)] if !matches!(only, Goal::At(_)) => part(only),
        // In a list, each `?` frees one piece.
        [.., (_, Goal::AllFree)] => Value::list((0..pieces).map(|piece| part(&parts[piece.min(parts.len() - 1)].1))),
        [.., (_, Goal::At(_))] => {
            Value::cells(parts.iter().filter_map(|(_, part)| if let Goal::At(cell) = part { Some(cell) } else { None }))
        }
        _ => Value::list(parts.iter().map(|(_, item)| part(item))),
    };
    // A label without parts is among the others that `*` counts.
    let has_star = labels.iter().any(|label| &*label.name == "*");
    let names = labels.iter().map(|label| (&*label.name, label.pieces.len())).chain((!has_star).then_some(("*", 0)));
    Value::table(names.filter_map(|(name, pieces)| Some((name, value(by_label.get(name)?, pieces)))))
}

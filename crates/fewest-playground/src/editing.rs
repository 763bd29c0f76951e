//! A puzzle's text and its drawing, each made from the other. Drawing changes only the keys that it is about.

use std::collections::BTreeMap;

use fewest::Reader;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::document::{Document, is_level, untitled};
use crate::host::{Refusal, brief_budget, diagram, parse};
use crate::rules::{self, Role};

/// The goal of a drawing that has none, where rules capture.
const ONE_LEFT: &str = r#"{ "*" = { left = 1 } }"#;

/// Rows of marks: `.`, `#` or a label.
type Marks = Vec<Vec<String>>;

/// A drawing, which need not be a valid puzzle.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Sketch {
    start: Marks,
    /// `None` if the goal is one that only the text can state.
    goal: Option<Marks>,
    /// The cells beside each thin wall.
    walls: Vec<[(usize, usize); 2]>,
    blocks: bool,
    /// On a hexagonal board: the first row that begins half a cell late.
    indented: Option<usize>,
    /// The labels that a tool has just brought in, and whose rules the text still lacks.
    #[serde(default)]
    new_roles: BTreeMap<String, Role>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Change {
    Sketch(Sketch),
    Title(String),
    Moves(String),
    Count(String),
}

/// A valid puzzle that cannot be drawn has the reason in place of its diagram.
pub(crate) fn read(text: &str) -> Result<Value, Refusal> {
    let puzzle = parse(text)?;
    let rule = without_fen(text).ok().and_then(|keys| rules::name(&keys));
    let (diagram, undrawn) = match diagram(&puzzle, &[], &[]) {
        Ok(diagram) => (Some(diagram), None),
        Err(refusal) => (None, Some(refusal.message)),
    };
    let title = puzzle.title().filter(|title| !title.is_empty());
    Ok(json!({ "title": title, "rule": rule, "count": puzzle.count(), "diagram": diagram, "undrawn": undrawn }))
}

/// Whether two texts state the same puzzle, whatever their titles, comments and layout.
pub(crate) fn are_alike(text: &str, other: &str) -> Result<bool, Refusal> {
    Ok(untitled(&parse(text)?.to_toml()?) == untitled(&parse(other)?.to_toml()?))
}

/// The user's own text if it is TOML, and else the same puzzle as the library writes it.
fn as_toml(text: &str) -> Result<Document, Refusal> {
    Document::new(text).map_or_else(|| Document::restated(text, &parse(text)?, &[]), Ok)
}

/// A FEN brings rules and sides, which a diagram in its place would lose. Here they are keys of their own.
fn without_fen(text: &str) -> Result<Document, Refusal> {
    let keys = as_toml(text)?;
    if keys.has_fen() { Document::restated(text, &parse(text)?, &[]) } else { Ok(keys) }
}

pub(crate) fn write(text: &str, change: Change) -> Result<String, Refusal> {
    let mut keys = match change {
        Change::Title(_) | Change::Count(_) => as_toml(text)?,
        Change::Moves(_) | Change::Sketch(_) => without_fen(text)?,
    };
    match change {
        // A title is empty for a moment while it is typed anew, and its key must keep its place.
        Change::Title(title) => keys.set("title", title),
        Change::Moves(rule) => set_rule(&mut keys, &rule, text),
        Change::Count(count) => keys.set("count", count),
        Change::Sketch(sketch) => draw(&mut keys, &sketch),
    }
    Ok(keys.to_string())
}

/// A goal's empty cells mean something else where rules capture, so it may have to be drawn again.
fn set_rule(keys: &mut Document, rule: &str, text: &str) {
    let captured_before = rules::capture(keys);
    keys.set("moves", rules::named(rule));
    if rules::capture(keys) != captured_before
        && let Some(sketch) = sketch_of(text)
    {
        draw(keys, &sketch);
    }
}

fn sketch_of(text: &str) -> Option<Sketch> {
    let mut diagram = diagram(&parse(text).ok()?, &[], &[]).ok()?;
    serde_json::from_value(diagram["sketch"].take()).ok()
}

fn labels(marks: &Marks) -> impl Iterator<Item = &str> {
    marks.iter().flatten().map(String::as_str).filter(|&mark| mark != "." && mark != "#")
}

fn draw(keys: &mut Document, sketch: &Sketch) {
    let rows = |marks: &Marks, empty: &str| match sketch.indented {
        Some(indented) => hex_rows(marks, empty, indented),
        None => rows(marks, empty),
    };
    keys.set("start", rows(&sketch.start, "."));
    // The start's diagram is the board.
    keys.remove("board");
    rules::assign(keys, &labels(&sketch.start).collect(), &sketch.new_roles);
    if let Some(goal) = &sketch.goal {
        let placed = labels(goal).count();
        match rules::capture(keys) {
            true if placed == 0 => keys.set("goal", ONE_LEFT.parse::<toml_edit::Value>().expect("it is TOML")),
            false if placed != labels(&sketch.start).count() => keys.set("goal", rows(goal, "?")),
            _ => keys.set("goal", rows(goal, ".")),
        }
        keys.remove("anywhere");
    }
    match sketch.indented {
        Some(_) => keys.set("lattice", "hex"),
        None => keys.remove("lattice"),
    }
    match sketch.blocks {
        true => keys.set("blocks", true),
        false => keys.remove("blocks"),
    }
    match sketch.walls.is_empty() {
        true => keys.remove("walls"),
        false => keys.set("walls", walls(sketch)),
    }
}

fn rows(marks: &Marks, empty: &str) -> String {
    let width = marks.iter().flatten().map(|mark| mark.chars().count()).max().unwrap_or(1);
    let mark = |mark: &String| format!("{:>width$}", if mark == "." { empty } else { mark });
    let row =
        |row: &Vec<String>| row.iter().map(mark).collect::<Vec<_>>().join(if width > 1 { " " } else { "" }) + "\n";
    marks.iter().map(row).collect()
}

/// The `#`s at the ends of rows are left out, unless the board would shrink without them.
fn hex_rows(marks: &Marks, empty: &str, indented: usize) -> String {
    let is_open = |mark: &String| mark != "#";
    let is_late = |y: usize| y % 2 == indented;
    let keeps_size = marks.iter().all(|row| row.iter().any(is_open))
        && marks.iter().enumerate().any(|(y, row)| !is_late(y) && row.first().is_some_and(is_open))
        && marks.iter().any(|row| row.last().is_some_and(is_open));
    let mut text = String::new();
    for (y, row) in marks.iter().enumerate() {
        let first = row.iter().position(is_open).filter(|_| keeps_size).unwrap_or(0);
        let end = row.iter().rposition(is_open).filter(|_| keeps_size).map_or(row.len(), |last| last + 1);
        let shown: Vec<&str> = row[first..end].iter().map(|mark| if mark == "." { empty } else { mark }).collect();
        text += &format!("{}{}\n", " ".repeat(2 * first + usize::from(is_late(y))), shown.join(" "));
    }
    text
}

fn walls(sketch: &Sketch) -> String {
    let right = 2 * sketch.start.first().map_or(0, Vec::len);
    let bottom = 2 * sketch.start.len();
    let middles: Vec<_> = sketch.walls.iter().map(|[one, other]| (one.0 + other.0 + 1, one.1 + other.1 + 1)).collect();
    let mark = |x: usize, y: usize| {
        let is_wall = x == 0 || y == 0 || x == right || y == bottom || middles.contains(&(x, y));
        match (x % 2, y % 2) {
            (0, 0) => '+',
            (0, _) if is_wall => '|',
            (_, 0) if is_wall => '-',
            _ => ' ',
        }
    };
    (0..=bottom).flat_map(|y| (0..=right).map(move |x| mark(x, y)).chain(['\n'])).collect()
}

/// A puzzle of the file `name`, as a text that needs no other file, and whether the file has more.
///
/// That is the first, but of several Sokoban levels it is the one asked for. Until one is, only their number is given.
pub(crate) fn open(
    name: &str,
    sizes: &[(String, usize)],
    mut bytes: &[u8],
    agents: Option<usize>,
    level: Option<usize>,
) -> Result<Value, Refusal> {
    let files = sizes.iter().map(|(name, size)| Some((name.clone(), bytes.split_off(..*size)?.to_vec())));
    let files: BTreeMap<_, _> = files.collect::<Option<_>>().unwrap_or_default();
    let content = files.get(name).cloned().unwrap_or_default();
    let budget = brief_budget();
    let reader = Reader { agents, attachments: Some(files.into()), level, ..Reader::default() };
    // Here an error must name its file.
    let named = |error: fewest::Error| if error.stopped().is_some() { error.into() } else { Refusal::new(error) };
    let mut source = reader.read(&content[..], name, &budget).map_err(named)?;
    let first = source.next_puzzle(&budget).ok_or_else(|| Refusal::new("it has no puzzle"))?;
    // A byte-order mark makes this read UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&content);
    let has_ending = |ending: &str| name.to_lowercase().ends_with(ending);
    let is_sokoban =
        has_ending(".xsb") || has_ending(".sok") || first.as_ref().is_ok_and(|first| is_level(&text, first));
    let has_more = source.next_puzzle(&budget).is_some();
    if is_sokoban && has_more {
        let levels = 2 + std::iter::from_fn(|| source.next_puzzle(&budget)).count();
        return Ok(json!({ "levels": levels }));
    }
    let puzzle = first.map_err(named)?;
    let is_editable = !has_ending(".txt") && !is_sokoban && parse(&text).is_ok();
    let text =
        if is_editable { text.into_owned() } else { Document::restated(&text, &puzzle, &["board"])?.to_string() };
    Ok(json!({ "text": text, "hasMore": has_more }))
}

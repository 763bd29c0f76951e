//! A puzzle's text and its drawing, each made from the other. Drawing changes only the keys that it is about.

use fewest::Reader;
use serde::Deserialize;
use serde_json::{Value, json};
use toml_edit::{DocumentMut, value};

use crate::host::{Refusal, brief_budget, diagram, parse};

/// Rows of marks: `.`, `#` or a label.
type Marks = Vec<Vec<String>>;

/// A drawing, which need not be a valid puzzle.
#[derive(Deserialize)]
pub(crate) struct Sketch {
    start: Marks,
    /// `None` if the goal is one that only the text can state.
    goal: Option<Marks>,
    /// The cells beside each thin wall.
    walls: Vec<[(usize, usize); 2]>,
    blocks: bool,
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
    let rule = document(text).ok().and_then(|keys| match keys.get("moves") {
        Some(moves) => moves.as_str().map(str::to_lowercase),
        None => Some("step".to_owned()),
    });
    let (diagram, undrawn) = match diagram(&puzzle, &[], &[]) {
        Ok(diagram) => (Some(diagram), None),
        Err(refusal) => (None, Some(refusal.message)),
    };
    Ok(
        json!({ "title": puzzle.title(), "rule": rule, "count": puzzle.count(), "diagram": diagram, "undrawn": undrawn }),
    )
}

/// The user's own text where its keys can be replaced one by one, and else the same puzzle as the library writes it.
fn document(text: &str) -> Result<DocumentMut, Refusal> {
    // A FEN brings rules and sides, which a diagram in its place would lose.
    let is_plain = |keys: &DocumentMut| {
        keys.iter().all(|(key, own)| key == key.to_lowercase() && own.get("fen").is_none()) && !keys.is_empty()
    };
    match text.parse().ok().filter(is_plain) {
        Some(keys) => Ok(keys),
        None => parse(text)?.to_toml()?.parse().map_err(Refusal::new),
    }
}

pub(crate) fn write(text: &str, change: Change) -> Result<String, Refusal> {
    let mut keys = document(text)?;
    match change {
        Change::Title(title) if title.is_empty() => _ = keys.remove("title"),
        Change::Title(title) => keys["title"] = value(title),
        Change::Moves(rule) => keys["moves"] = value(rule),
        Change::Count(count) => keys["count"] = value(count),
        Change::Sketch(sketch) => draw(&mut keys, &sketch),
    }
    Ok(keys.to_string())
}

fn draw(keys: &mut DocumentMut, sketch: &Sketch) {
    let covered = |marks: &Marks| marks.iter().flatten().filter(|mark| *mark != "." && *mark != "#").count();
    // The start's diagram is the board.
    keys.remove("board");
    keys["start"] = value(rows(&sketch.start, "."));
    if let Some(goal) = &sketch.goal {
        keys["goal"] = value(rows(goal, if covered(goal) == covered(&sketch.start) { "." } else { "?" }));
        keys.remove("anywhere");
    }
    match sketch.blocks {
        true => keys["blocks"] = value(true),
        false => _ = keys.remove("blocks"),
    }
    match sketch.walls.is_empty() {
        true => _ = keys.remove("walls"),
        false => keys["walls"] = value(walls(sketch)),
    }
}

fn rows(marks: &Marks, empty: &str) -> String {
    let width = marks.iter().flatten().map(|mark| mark.chars().count()).max().unwrap_or(1);
    let mark = |mark: &String| format!("{:>width$}", if mark == "." { empty } else { mark });
    let row =
        |row: &Vec<String>| row.iter().map(mark).collect::<Vec<_>>().join(if width > 1 { " " } else { "" }) + "\n";
    marks.iter().map(row).collect()
}

fn walls(sketch: &Sketch) -> String {
    let (right, bottom) = (2 * sketch.start.first().map_or(0, Vec::len), 2 * sketch.start.len());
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

/// The first puzzle of the file `name`, as a text that needs no other file, and whether the file has more.
pub(crate) fn open(
    name: &str,
    sizes: &[(String, usize)],
    mut bytes: &[u8],
    agents: Option<usize>,
) -> Result<Value, Refusal> {
    let files = sizes.iter().map(|(name, size)| Some((name.clone(), bytes.split_off(..*size)?.to_vec())));
    let files: std::collections::BTreeMap<_, _> = files.collect::<Option<_>>().unwrap_or_default();
    let own = files.get(name).cloned().unwrap_or_default();
    let (mut reader, budget) = (Reader::default(), brief_budget());
    (reader.agents, reader.files) = (agents, Some(files.into()));
    // Here an error must name its file.
    let named = |error: fewest::Error| if error.stopped().is_some() { error.into() } else { Refusal::new(error) };
    let mut source = reader.read(&own[..], name, &budget).map_err(named)?;
    let puzzle = source.next_puzzle(&budget).ok_or_else(|| Refusal::new("it has no puzzle"))?.map_err(named)?;
    let is_editable = |text: &String| !name.to_lowercase().ends_with(".txt") && parse(text).is_ok();
    let text = String::from_utf8(own).ok().filter(is_editable).map_or_else(|| puzzle.to_toml(), Ok)?;
    Ok(json!({ "text": text, "hasMore": source.next_puzzle(&budget).is_some() }))
}

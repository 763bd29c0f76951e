//! Tells the format of a puzzle's file by its ending, or else by its content.

use std::path::Path;

use fewest_base::error::Error;
use serde::de::IgnoredAny;
use serde_json::error::Category;

use super::text::filled_lines;
use super::{rush_hour, scenario, sokoban};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Toml,
    Json,
    JsonLines,
    Scenario,
    RushHour,
    Sokoban,
}

pub(super) fn ending(path: Option<&Path>) -> String {
    path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn of(text: &str, ending: &str) -> Result<Syntax, Error> {
    let mut lines = filled_lines(text);
    let Some(first) = lines.next() else { return Err(Error::at(0, "the input is empty")) };
    // One line is read alike as JSON and as JSON Lines, so a long one is not parsed to find out.
    let head = if lines.next().is_some() { text } else { "" };
    Ok(match ending {
        "scen" => Syntax::Scenario,
        "xsb" | "sok" => Syntax::Sokoban,
        _ if is_json_lines(head.as_bytes(), true, ending) == Some(true) => Syntax::JsonLines,
        _ if first.starts_with('{') || ending == "json" => Syntax::Json,
        _ if first.starts_with('[') && fault_in(text.as_bytes()).is_none() => Syntax::Json,
        _ if scenario::is_scenario(text) => Syntax::Scenario,
        _ if ending != "toml" && sokoban::is_collection(text) => Syntax::Sokoban,
        _ if rush_hour::is_list(filled_lines(text)) => Syntax::RushHour,
        _ if first.to_lowercase().starts_with("type octile") => {
            return Err(Error::at(
                0,
                "this is a MovingAI map, which has no pieces; give its scenario, or use it as `board = { map = ... }`",
            ));
        }
        _ => Syntax::Toml,
    })
}

/// Whether the input that begins with the whole lines `head` is JSON Lines, even if its first row is broken.
///
/// `None` if it takes a further line to tell. Three that are not blank always do, and so does a head that `is_all`.
pub(super) fn is_json_lines(head: &[u8], is_all: bool, ending: &str) -> Option<bool> {
    match ending {
        "jsonl" | "ndjson" => return Some(true),
        "scen" | "xsb" | "sok" => return Some(false),
        _ => {}
    }
    if head.trim_ascii_start().first().is_some_and(|&first| first != b'{') {
        return Some(false);
    }
    let lines = head.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let lines: Vec<&[u8]> = lines.filter(|line| !line.is_empty()).take(3).collect();
    let is_cut_short = |json: &[u8]| fault_in(json) == Some(Category::Eof);
    let is_row = |line: &[u8]| line.starts_with(b"{") && fault_in(line).is_none();
    match lines[..] {
        [first, ..] if first.ends_with(b"}") && !is_cut_short(first) => Some(true),
        [_, second, ..] if !is_row(second) => Some(false),
        // The second line is a row, unless it is a value within an object that the first has opened.
        [_, _, _] => Some(fault_in(&lines.join(&b'\n')) == Some(Category::Syntax)),
        [_, _] if is_all || !is_cut_short(head) => Some(true),
        _ => is_all.then_some(false),
    }
}

fn fault_in(json: &[u8]) -> Option<Category> {
    serde_json::from_slice::<IgnoredAny>(json).err().map(|error| error.classify())
}

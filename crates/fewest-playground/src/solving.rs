//! The long jobs: solving, checking, and finding a start.

use std::time::Duration;

use fewest::{Answer, Count, GenerateOptions, Int, Options, Picture, Puzzle, Solver};
use serde_json::{Value, json};

use crate::document::Document;
use crate::host::{PATIENCE, Refusal, brief_budget, budget, parse};

/// The time for making a plan look prompt when it is played side by side.
const SCHEDULE_TIME: Duration = Duration::from_millis(200);

/// A cost as a decimal in the puzzle's own unit.
fn written(cost: &Int, count: Count) -> String {
    match (count, cost.to_i64()) {
        (Count::Length, Some(thousandths)) => (thousandths as f64 / 1000.0).to_string(),
        _ => cost.to_string(),
    }
}

pub(crate) fn summary(answer: &Answer) -> Value {
    let [cost, bound] =
        [&answer.cost, &answer.lower_bound].map(|number| number.as_ref().map(|number| written(number, answer.count)));
    json!({ "status": answer.status, "cost": cost, "bound": bound })
}

/// An answer that is too large to draw is still an answer, so each picture may be a refusal of its own.
pub(crate) fn solve(puzzle: &Puzzle) -> Result<Value, Refusal> {
    let options = Options { schedule: true, schedule_time: Some(SCHEDULE_TIME), ..Options::default() };
    let answer = Solver::new(options).solve(puzzle, &budget());
    let mut json = Vec::new();
    answer.write_json(None, &mut json).map_err(Refusal::new)?;
    let picture = Picture::solved(puzzle, &answer, &brief_budget());
    let drawn = |draw: fn(&Picture) -> Result<String, fewest::Error>| match picture
        .as_ref()
        .map_err(Clone::clone)
        .and_then(draw)
    {
        Ok(text) => json!({ "value": text }),
        Err(error) => json!({ "error": Refusal::from(error) }),
    };
    Ok(json!({
        "summary": summary(&answer),
        "headline": answer.headline(),
        "stopped": answer.stopped,
        "json": String::from_utf8_lossy(&json),
        "html": drawn(Picture::html),
        "svg": drawn(Picture::svg),
    }))
}

/// Rules on the answer as it would be saved.
pub(crate) fn check(puzzle: &Puzzle, answer: &str) -> Result<Value, Refusal> {
    let answer = Answer::read(answer.as_bytes(), puzzle, &brief_budget())?;
    let report = fewest::check(puzzle, &answer, &budget().time_limit(PATIENCE));
    Ok(json!({ "ruling": report.ruling(), "text": report.to_string() }))
}

/// The text with another start, and that start's optimum.
pub(crate) fn generate(text: &str, unique: bool, seed: u64) -> Result<Value, Refusal> {
    let puzzle = parse(text)?;
    let mut options = GenerateOptions::default();
    options.unique = unique;
    options.seed = seed;
    let found = Solver::default().generate(&puzzle, &options, &budget().time_limit(3 * PATIENCE))?;
    let Some((found, cost)) = found.puzzles.first().zip(found.cost) else { return Ok(Value::Null) };
    let mut keys = Document::restated(text, found, &["start", "goal"])?;
    // A text that was not TOML now has the library's title. That is the optimum, which the next edit makes untrue.
    if Document::new(text).is_none() {
        match puzzle.title() {
            Some(title) => keys.set("title", title),
            None => keys.remove("title"),
        }
    }
    Ok(json!({ "text": keys.to_string(), "cost": written(&cost.into(), puzzle.count()) }))
}

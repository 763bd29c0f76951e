//! The library as WebAssembly. The page's worker calls [`run`] with a job as JSON, and gets JSON back.

mod document;
mod editing;
mod gallery;
mod game;
mod host;
mod playing;
mod rules;
mod solving;

use fewest::Cell;
use host::{Refusal, parse};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// A puzzle is always given as its text, so the worker keeps nothing and may be replaced at any time.
#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "lowercase")]
enum Job {
    Gallery,
    Read {
        text: String,
    },
    Write {
        text: String,
        change: editing::Change,
    },
    /// `files` has the name and the size of each file in the attachment.
    Open {
        name: String,
        files: Vec<(String, usize)>,
        agents: Option<usize>,
        level: Option<usize>,
    },
    Solve {
        text: String,
    },
    Check {
        text: String,
        answer: String,
    },
    Compare {
        text: String,
        other: String,
    },
    /// Each of `moves` is a name that an earlier reply gave.
    Play {
        text: String,
        moves: Vec<String>,
    },
    Hint {
        text: String,
        moves: Vec<String>,
    },
    DeadEnd {
        text: String,
        moves: Vec<String>,
    },
    Walk {
        text: String,
        moves: Vec<String>,
        from: Cell,
        to: Cell,
    },
    /// Each of `indices` is an index into the legal moves of its position.
    Name {
        text: String,
        indices: Vec<usize>,
    },
    Generate {
        text: String,
        unique: bool,
        seed: u64,
    },
}

/// Does a job. The reply has its result under `value`, or else under `error` the cause and the place.
#[wasm_bindgen]
pub fn run(job: &str, attachment: &[u8]) -> String {
    let result = serde_json::from_str(job).map_err(Refusal::new).and_then(|job| work(job, attachment));
    match result {
        Ok(value) => json!({ "value": value }),
        Err(refusal) => json!({ "error": refusal }),
    }
    .to_string()
}

fn work(job: Job, attachment: &[u8]) -> Result<Value, Refusal> {
    match job {
        Job::Gallery => Ok(json!({ "style": fewest_draw::STYLE, "cards": gallery::cards()? })),
        Job::Read { text } => editing::read(&text),
        Job::Write { text, change } => editing::write(&text, change).map(Value::from),
        Job::Open { name, files, agents, level } => editing::open(&name, &files, attachment, agents, level),
        Job::Solve { text } => solving::solve(&parse(&text)?),
        Job::Check { text, answer } => solving::check(&parse(&text)?, &answer),
        Job::Compare { text, other } => editing::are_alike(&text, &other).map(Value::from),
        Job::Play { text, moves } => playing::position(&parse(&text)?, &moves),
        Job::Hint { text, moves } => playing::hint(&parse(&text)?, &moves),
        Job::DeadEnd { text, moves } => playing::dead_end(&parse(&text)?, &moves),
        Job::Walk { text, moves, from, to } => playing::walk(&parse(&text)?, &moves, &from, &to).map(Value::from),
        Job::Name { text, indices } => playing::names(parse(&text)?, &indices).map(Value::from),
        Job::Generate { text, unique, seed } => solving::generate(&text, unique, seed),
    }
}

//! What every job needs: the browser's limits, its Stop button, and errors in a form that the page can show.

use std::time::Duration;

use fewest::{Budget, Error, Move, Puzzle, Reader, Stop};
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::prelude::wasm_bindgen;

/// Phones end a page that takes much more.
const MEMORY: usize = 768 << 20;
/// For jobs that the user does not watch.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

// `worker.js` defines these.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = isStopped)]
    fn is_stopped() -> bool;
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(cost: Option<f64>, bound: f64, positions: Option<f64>);
}

/// Lasts until the user stops the work.
pub(crate) fn budget() -> Budget {
    let budget = Budget::unlimited().memory_limit(MEMORY).stop_when(|| is_stopped().then_some(Stop::Interrupt));
    budget.on_progress(|progress| {
        let amount = |number: u64| number as f64 / 10f64.powi(progress.decimals as i32);
        let positions = progress.positions.map(|positions| positions as f64);
        report_progress(progress.cost.map(amount), amount(progress.lower_bound), positions);
    })
}

/// For reading and drawing, which go on after a Stop.
pub(crate) fn brief_budget() -> Budget {
    Budget::unlimited().memory_limit(MEMORY).time_limit(PATIENCE)
}

pub(crate) fn parse(text: &str) -> Result<Puzzle, Error> {
    Reader::default().parse(text, &brief_budget())
}

pub(crate) fn diagram(puzzle: &Puzzle, played: &[Move], offered: &[Move]) -> Result<Value, Refusal> {
    Ok(fewest_draw::diagram(puzzle, played, offered, &brief_budget())?)
}

/// Why a job has no result.
#[derive(Serialize)]
pub(crate) struct Refusal {
    pub(crate) message: String,
    /// The line and the column, from 1.
    place: Option<(usize, usize)>,
}

impl Refusal {
    pub(crate) fn new(message: impl ToString) -> Refusal {
        Refusal { message: message.to_string(), place: None }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let message = match error.stopped() {
            Some(Stop::Interrupt) => "stopped".to_owned(),
            Some(_) => {
                format!("this is too large for the browser ({}); the fewest program can go further", error.message())
            }
            // The advice that follows is about the program's flags.
            None => error.message().split("; use `solve`").next().unwrap_or_default().to_owned(),
        };
        Refusal { message, place: error.place() }
    }
}

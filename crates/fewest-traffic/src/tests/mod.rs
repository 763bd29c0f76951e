mod bad_input;
mod cases;
mod model;
mod sites;
mod world;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_model::format::Reader;
use fewest_model::puzzle::Puzzle;

use crate::{Traffic, TrafficOptions};

fn parse(text: &str) -> Result<Puzzle, Error> {
    Reader { goal_optional: true, ..Reader::default() }.parse(text, &Budget::unlimited())
}

/// Without a time limit, so that it repeats.
fn traffic(text: &str) -> Traffic {
    Traffic::new(&parse(text).unwrap(), &TrafficOptions { time_limit: None, ..TrafficOptions::default() }).unwrap()
}

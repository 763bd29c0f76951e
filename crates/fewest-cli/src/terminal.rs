//! The diagrams under a text answer, and whether they get colour.

use std::env;
use std::io::{self, IsTerminal};

use fewest::{Answer, Error, Puzzle, Terminal};

/// With `steps`, each position of the plan. Otherwise the start and the goal of a small board, on a terminal only.
pub fn diagrams(puzzle: &Puzzle, answer: &Answer, steps: bool) -> Result<String, Error> {
    let is_terminal = io::stdout().is_terminal();
    if !is_terminal && !steps {
        return Ok(String::new());
    }
    let is_set = |name: &str| env::var_os(name).is_some_and(|value| !value.is_empty());
    let mut terminal = Terminal::default();
    terminal.colour = is_terminal && !is_set("NO_COLOR") && env::var_os("TERM").is_none_or(|term| term != "dumb");
    if let Some((width, _)) = terminal_size::terminal_size_of(io::stdout()) {
        terminal.columns = width.0.into();
    }
    match answer.plan.as_ref().filter(|_| steps) {
        Some(plan) => terminal.steps(puzzle, plan),
        None => Ok(terminal.start_and_goal(puzzle).unwrap_or_default()),
    }
}

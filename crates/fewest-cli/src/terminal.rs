//! The diagrams under a text answer, and whether they get colour.

use std::io::{self, IsTerminal};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use fewest::{Answer, Error, Puzzle, Terminal};

/// Draws with the width and the colours that standard output has.
pub fn of_stdout() -> Terminal {
    let mut terminal = Terminal::default();
    terminal.colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    if let Some((width, _)) = terminal_size::terminal_size_of(io::stdout()) {
        terminal.columns = width.0.into();
    }
    terminal
}

/// With `steps`, each position of the plan. Otherwise the start and the goal of a small board, on a terminal only.
pub fn diagrams(puzzle: &Puzzle, answer: &Answer, steps: bool) -> Result<String, Error> {
    static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
    if !*IS_TERMINAL && !steps {
        return Ok(String::new());
    }
    let terminal = of_stdout();
    match answer.plan.as_ref().filter(|_| steps) {
        Some(plan) => terminal.steps(puzzle, plan),
        None => Ok(terminal.start_and_goal(puzzle).unwrap_or_default()),
    }
}

//! `fewest generate`.

use fewest::{GenerateOptions, Solver};

use crate::args::{Generate, in_units};
use crate::exit::{Exit, Failure, note, print};
use crate::input;
use crate::limits::Limits;

pub fn run(arguments: &Generate) -> Result<Exit, Failure> {
    let limits = Limits::new(&arguments.common);
    let (budget, file) = (limits.budget(), input::name(&arguments.file));
    let puzzle = input::puzzle(&arguments.file, &input::reader(&arguments.file, &arguments.common), &budget)?;
    let mut options = GenerateOptions::default();
    (options.unique, options.count, options.seed) = (arguments.unique, arguments.count, arguments.seed);
    options.cost = in_units("--moves", arguments.moves, puzzle.count())?;
    let found = Solver::new(limits.options()).generate(&puzzle, &options, &budget);
    limits.progress.clear();
    let found = found.map_err(|error| error.in_file(&file))?;
    if found.puzzles.is_empty() {
        let optimum =
            arguments.moves.map_or("can reach the goal".to_owned(), |moves| format!("has an optimum of {moves}"));
        note(&format!("No start {optimum}{}.", if arguments.unique { " with only one optimal solution" } else { "" }));
        return Ok(Exit::Refuted);
    }
    for (puzzle, written) in found.puzzles.iter().zip(1..) {
        let line = puzzle.to_json().map_err(|error| error.in_file(&file))?;
        if !print(|out| writeln!(out, "{line}"))? {
            break;
        }
        if let Err(stop) = budget.check()
            && written < found.puzzles.len()
        {
            note(&format!("{stop} before all {} puzzles were written", found.puzzles.len()));
            return Ok(Exit::Unsettled);
        }
    }
    Ok(Exit::Success)
}

//! `fewest generate`.

use fewest::{Error, GenerateOptions, Solver};

use crate::args::{Generate, in_units};
use crate::exit::{Exit, Failure, note, print};
use crate::input;
use crate::limits::Limits;

pub fn run(arguments: &Generate) -> Result<Exit, Failure> {
    let limits = Limits::new(&arguments.common);
    let budget = limits.budget();
    let file = input::name(&arguments.file);
    let puzzle = input::puzzle(&arguments.file, &input::reader(&arguments.file, &arguments.common), &budget)?;
    let mut options = GenerateOptions::default();
    options.unique = arguments.unique;
    options.count = arguments.count;
    options.seed = arguments.seed;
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
    for (written, puzzle) in found.puzzles.iter().enumerate() {
        let line = match budget.check().map_err(Error::from).and_then(|()| puzzle.to_json_within(&budget)) {
            Ok(line) => line,
            Err(error) => {
                let stop = error.stopped().ok_or_else(|| error.in_file(&file))?;
                note(&format!("{stop} before puzzle {} of {} was written", written + 1, found.puzzles.len()));
                return Ok(Exit::Unsettled);
            }
        };
        if !print(|out| writeln!(out, "{line}"))? {
            break;
        }
    }
    Ok(Exit::Success)
}

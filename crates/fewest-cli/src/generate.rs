//! `fewest generate`.

use fewest::{Count, GenerateOptions, Solver};

use crate::args::Generate;
use crate::exit::{Exit, Failure, note, print};
use crate::input;
use crate::limits::Limits;

pub fn run(arguments: &Generate) -> Result<Exit, Failure> {
    let limits = Limits::new(&arguments.common);
    let (budget, file) = (limits.budget(), input::name(&arguments.file));
    let puzzle = input::puzzle(&arguments.file, &input::reader(&arguments.common), &budget)?;
    let mut options = GenerateOptions::default();
    (options.unique, options.count, options.seed) = (arguments.unique, arguments.count, arguments.seed);
    options.cost = match arguments.moves {
        Some(length) if puzzle.count() == Count::Length => Some((length * 1000.0).round() as u64),
        Some(moves) if moves.fract() != 0.0 => {
            return Err(Failure::Usage("--moves takes a whole number, unless lengths are counted".to_owned()));
        }
        moves => moves.map(|moves| moves as u64),
    };
    let found = Solver::new(limits.options()).generate(&puzzle, &options, &budget);
    limits.progress.clear();
    let found = found.map_err(|error| error.in_file(&file))?;
    if found.puzzles.is_empty() {
        let optimum =
            arguments.moves.map_or("can reach the goal".to_owned(), |moves| format!("has an optimum of {moves}"));
        note(&format!("No start {optimum}{}.", if arguments.unique { " with only one optimal solution" } else { "" }));
        return Ok(Exit::Refuted);
    }
    for puzzle in &found.puzzles {
        let line = puzzle.to_json().map_err(|error| error.in_file(&file))?;
        if !print(|out| writeln!(out, "{line}"))? {
            break;
        }
        if let Err(stop) = budget.check()
            && !std::ptr::eq(puzzle, &found.puzzles[found.puzzles.len() - 1])
        {
            note(&format!("{stop} before all {} puzzles were written", found.puzzles.len()));
            return Ok(Exit::Unsettled);
        }
    }
    Ok(Exit::Success)
}

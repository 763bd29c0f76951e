//! `fewest explore`.

use fewest::{ExploreOptions, Solver};

use crate::args::{Explore, in_units};
use crate::exit::{Exit, Failure, print};
use crate::input;
use crate::limits::Limits;

pub fn run(arguments: &Explore) -> Result<Exit, Failure> {
    let limits = Limits::new(&arguments.common);
    let budget = limits.budget();
    let file = arguments.file.to_string_lossy();
    let mut reader = input::reader(&arguments.file, &arguments.common);
    reader.goal_optional = true;
    let solver = Solver::new(limits.options());
    let mut options = ExploreOptions::default();
    options.from_goal = arguments.from_goal;
    options.solutions = arguments.solutions;
    let puzzle = input::puzzle(&arguments.file, &reader, &budget);
    if let Ok(puzzle) = &puzzle {
        options.distance = in_units("--distance", arguments.distance, puzzle.count())?;
    }
    let map = puzzle
        .and_then(|puzzle| solver.explore_with(&puzzle, &options, &budget))
        .map_err(|error| error.in_file(&input::name(&arguments.file)));
    limits.progress.clear();
    let map = match map {
        Err(error) if arguments.json && error.stopped().is_none() => {
            return Failure::refuse_as_json(&file, error).map(|_| Exit::BadInput);
        }
        map => map?,
    };
    print(|out| if arguments.json { map.write_json(Some(&file), out) } else { map.write_text(out) })?;
    Ok(if map.stopped.is_some() { Exit::Unsettled } else { Exit::Success })
}

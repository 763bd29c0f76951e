//! `fewest solve`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use fewest::{Error, Puzzle, Solver};

use crate::args::{Common, Solve};
use crate::exit::{Exit, Failure};
use crate::feed::{AHEAD, Feed};
use crate::input;
use crate::limits::Limits;
use crate::output::Output;

/// Puzzles that were quick to read, and are solved together.
type Batch<'a> = Vec<(&'a Path, Result<Puzzle, Error>)>;

pub fn run(arguments: &Solve) -> Result<Exit, Failure> {
    let limits = Limits::new(&arguments.common);
    let mut output = Output::new(arguments, &limits)?;
    let mut options = limits.options();
    options.seed = arguments.seed;
    options.plan = !arguments.no_plan;
    options.gap = arguments.gap.unwrap_or_default();
    options.no_follow = arguments.no_follow;
    options.schedule = arguments.schedule || arguments.no_follow || arguments.format.is_timed();
    options.schedule_time = arguments.common.time_for_implied_schedule().filter(|_| !arguments.schedule);

    answer_all(&arguments.files, &arguments.common, &Solver::new(options), &limits, &mut output)?;
    Ok(output.exit())
}

/// Ends early once no more answers are wanted.
fn answer_all(
    files: &[PathBuf],
    flags: &Common,
    solver: &Solver,
    limits: &Limits,
    output: &mut Output,
) -> Result<bool, Failure> {
    let mut batch = Batch::new();
    let mut reading = Duration::ZERO;
    let flush = |batch: &mut Batch<'_>, output: &mut Output| {
        let puzzles: Vec<Puzzle> = batch.iter().filter_map(|(_, puzzle)| puzzle.as_ref().ok().cloned()).collect();
        let mut answers = solver.solve_many(puzzles, || limits.budget());
        for (path, puzzle) in batch.drain(..) {
            if !output.write(path, puzzle.map(|puzzle| (puzzle, answers.next().expect("each puzzle has an answer"))))? {
                return Ok(false);
            }
        }
        Ok::<_, Failure>(true)
    };
    for path in files {
        let reader = &input::reader(path, flags);
        // A file that may take long to read has the limits to itself.
        if !input::is_quick(path, reader) && !flush(&mut batch, output)? {
            return Ok(false);
        }
        let mut feed = Feed::new(path, reader, limits);
        loop {
            let arrival = match (feed.ready(), &mut feed) {
                (None, Feed::Piped(_)) if !flush(&mut batch, output)? => return Ok(false),
                (None, Feed::Piped(pipe)) => pipe.wait(),
                (arrival, _) => arrival,
            };
            let Some((puzzle, spent)) = arrival else { break };
            let puzzle = puzzle.and_then(|puzzle| output.admit(path, puzzle));
            reading = if batch.is_empty() { spent } else { reading + spent };
            let is_read = if spent > AHEAD {
                // As a batch of one, so that no answer depends on how long the reading took.
                let solved = |puzzle: Puzzle| {
                    let answer = solver.solve_many([puzzle.clone()], || limits.budget_after(spent)).next();
                    (puzzle, answer.expect("each puzzle has an answer"))
                };
                flush(&mut batch, output)? && output.write(path, puzzle.map(solved))?
            } else {
                batch.push((path, puzzle));
                reading <= AHEAD || flush(&mut batch, output)?
            };
            if !is_read {
                return Ok(false);
            }
        }
    }
    flush(&mut batch, output)
}

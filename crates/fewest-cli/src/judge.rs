//! `fewest judge`.

use clap::ValueEnum;
use fewest::Contest;

use crate::args::Problem;
use crate::exit::{Exit, Failure, print};
use crate::input::STDIN_NAME;

/// The problem, if the command line is `judge PROBLEM` and no more.
///
/// Setting up the parser of all commands would take a tenth of such a run.
pub fn bare_problem() -> Option<Problem> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    match words.as_slice() {
        [command, problem] if command == "judge" => Problem::from_str(problem.to_str()?, true).ok(),
        _ => None,
    }
}

pub fn run(problem: Problem) -> Result<Exit, Failure> {
    let contest = match problem {
        Problem::Swap => Contest::Swap,
        Problem::Checkers => Contest::Checkers,
        Problem::Bishop => Contest::Bishop,
    };
    let output = fewest::judge(contest, std::io::stdin().lock()).map_err(|error| error.in_file(STDIN_NAME))?;
    print(|out| out.write_all(output.as_bytes()))?;
    Ok(Exit::Success)
}

//! `fewest judge`.

use fewest::Contest;

use crate::args::Problem;
use crate::exit::{Exit, Failure, print};
use crate::input::STDIN_NAME;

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

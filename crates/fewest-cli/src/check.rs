//! `fewest check`.

use fewest::{CheckOptions, Report, Ruling};

use crate::args::Check;
use crate::exit::{Exit, Failure, print};
use crate::input;
use crate::limits::Limits;

pub fn run(arguments: &Check) -> Result<Exit, Failure> {
    if input::is_stdin(&arguments.file) && input::is_stdin(&arguments.answer) {
        return Err(Failure::Usage("only one of the puzzle and the answer can be standard input".to_owned()));
    }
    let limits = Limits::new(&arguments.common);
    let (budget, mut options) = (limits.budget(), CheckOptions::default());
    options.threads = limits.options().threads;
    let read = input::puzzle(&arguments.file, &input::reader(&arguments.common), &budget)
        .and_then(|puzzle| Ok((input::answer(&arguments.answer, &puzzle, &budget)?, puzzle)));
    let report = match read {
        Ok((answer, puzzle)) => fewest::check_with(&puzzle, &answer, &options, &budget),
        Err(error) => match error.stopped() {
            Some(stop) => Report::unread(stop),
            None if arguments.json => {
                return Failure::refuse_as_json(&arguments.file.to_string_lossy(), error).map(|_| Exit::BadInput);
            }
            None => return Err(error.into()),
        },
    };
    limits.progress.clear();
    print(|out| if arguments.json { report.write_json(out) } else { writeln!(out, "{report}") })?;
    Ok(match report.ruling() {
        Ruling::Verified => Exit::Success,
        Ruling::False => Exit::Refuted,
        _ => Exit::Unsettled,
    })
}

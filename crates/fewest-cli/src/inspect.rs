//! `fewest inspect`.

use crate::args::Inspect;
use crate::exit::{Exit, Failure, print};
use crate::input;
use crate::limits::Limits;

pub fn run(arguments: &Inspect) -> Result<Exit, Failure> {
    let Inspect { file, json, board, common } = arguments;
    let budget = Limits::new(common).budget();
    let mut reader = input::reader(file, common);
    reader.goal_optional = true;
    let found = input::board_file(file, &reader, &board.options(), &budget)
        .and_then(|read| fewest_inspect::inspect(&read, board.clearance, &budget))
        .map_err(|error| error.in_file(&input::name(file)));
    let name = file.to_string_lossy();
    let found = match found {
        Err(error) if *json && error.stopped().is_none() => {
            return Failure::refuse_as_json(&name, error).map(|_| Exit::BadInput);
        }
        found => found?,
    };
    match json {
        true => print(|out| found.write_json(Some(&name), out))?,
        false => print(|out| found.write_text(Some(&*name).filter(|_| !input::is_stdin(file)), out))?,
    };
    Ok(Exit::Success)
}

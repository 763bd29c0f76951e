//! Errors for a puzzle whose author must not see the files that it names. What is not known to be harmless is left out.

use fewest_base::error::Error;

use super::{board, puzzle_file};

/// The words that messages cite of their own accord, beside the keys of a puzzle and of its board.
const OUR_WORDS: [&str; 7] =
    ["?", "any_of", "exit", "loadSetNames", "ignore = [\"loadSetNames\"]", "clearance = 0.6", "count = \"length\""];

/// For an error in a named file: its place and its gist, with no excerpt.
pub(super) fn only_gist(error: &Error) -> Error {
    if let Some(stop) = error.stopped() {
        return stop.into();
    }
    let gist = error.gist().unwrap_or("the file is refused at this place");
    let message = format!("{gist}; for the details, which would quote the file, run `fewest inspect` on it");
    match error.place() {
        Some((line, column)) => Error::on_line(line, column, message),
        None => Error::new(message),
    }
}

/// For an error in the puzzle's own text, `source`: it cites only words that the puzzle has itself.
pub(super) fn without_other_names(error: Error, source: &str) -> Error {
    if error.stopped().is_some() || error.place().is_some() {
        return error;
    }
    let is_harmless = |word: &str| {
        puzzle_file::KEYS.contains(&word)
            || board::KEYS.contains(&word)
            || OUR_WORDS.contains(&word)
            || source.contains(word)
    };
    let stated = error.message().split("; did you mean").next().unwrap_or_default();
    let mut message = String::new();
    for (index, part) in stated.split('`').enumerate() {
        let is_cited = index % 2 == 1;
        match is_cited {
            false => message.push_str(part),
            true if is_harmless(part) => message.extend(["`", part, "`"]),
            true => message.push_str("(withheld)"),
        }
    }
    if message == error.message() { error } else { Error::at(error.origin(), message) }
}

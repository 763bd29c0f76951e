//! A Rush Hour board as one line: a square by rows, perhaps between two counts, as in Fogleman's database.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::text::{is_spreadsheet_error, offset_in};
use crate::puzzle::{Board, Cell, Goal, Named, Puzzle, Setup};

const USUAL_LEN: usize = 36;

/// The side of a board of so many characters.
fn side_of(len: usize) -> Option<usize> {
    Some(len.isqrt()).filter(|side| side * side == len)
}

fn is_count(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"')).filter(|word| !word.is_empty()).collect()
}

/// Whether the line is neither a comment nor a spreadsheet's empty row.
///
/// A spreadsheet's `#N/A` for a count begins no comment, or its board would be lost in silence.
pub(super) fn is_row(line: &str) -> bool {
    words(line).first().is_some_and(|word| !word.starts_with('#') || is_spreadsheet_error(word))
}

/// Whether one of a text's first lines is much like a board, before any that only TOML or JSON could have.
pub(super) fn is_list<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let is_board = |word: &&str| {
        let is_other_square =
            word.len() >= 9 && side_of(word.len()).is_some() && word.contains("AA") && word.contains(['o', '.']);
        let has_length = (24..=48).contains(&word.len()) || is_other_square;
        has_length && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.')
    };
    let lines = lines.filter(|line| !line.starts_with('#')).take(100);
    lines.take_while(|line| !line.contains(['=', '{', '['])).any(|line| words(line).iter().any(is_board))
}

/// Whether one of the first boards of a list has the usual size. A smaller one is then a line that was cut short.
fn has_usual_board(list: &str) -> bool {
    list.lines().filter(|line| is_row(line)).take(100).flat_map(words).any(|word| word.len() == USUAL_LEN)
}

/// Reads one line of `list`. Errors carry offsets into the line.
pub(super) fn read(line: &str, list: &str, budget: &Budget) -> Result<Puzzle, Error> {
    let words = words(line);
    let board = match words[..] {
        [before, board] | [before, board, _] if is_count(before) && words[2..].iter().all(|word| is_count(word)) => {
            board
        }
        [board] | [board, _] if words[1..].iter().all(|word| is_count(word)) => board,
        _ => {
            return Err(Error::at(
                0,
                "a Rush Hour line is one board, perhaps with a count before it and another after it",
            ));
        }
    };
    let first = offset_in(line, board);
    if let Some((at, mark)) = board.char_indices().find(|(_, mark)| !mark.is_ascii_alphanumeric() && *mark != '.') {
        let message = format!("{} is no car; `o` or `.` is empty, and `x` is a wall", quoted(&mark.to_string()));
        return Err(Error::at(first + at, message));
    }
    let is_cut_short = board.len() < USUAL_LEN && has_usual_board(list);
    let side = side_of(board.len()).filter(|_| !is_cut_short).ok_or_else(|| {
        Error::at(
            first,
            format!(
                "a Rush Hour board has 36 characters, and this has {}; a list of other squares works too",
                board.len()
            ),
        )
    })?;
    let is_cell = |x: usize, y: usize| board.as_bytes()[y * side + x] != b'x';
    let mut setup = Setup::new(Board::grid(side, side, is_cell)?);
    setup.title(board).blocks(true);
    for (at, car) in
        (0..board.len()).map(|at| (at, &board[at..=at])).filter(|(_, mark)| !matches!(*mark, "o" | "." | "x"))
    {
        setup.at(first + at).start(car, (at % side, at / side));
        if board.find(car) == Some(at) {
            setup.rule_for(car, Named::Car.into());
        }
    }
    let red =
        board.find('A').ok_or_else(|| Error::at(first, "the board has no car `A`, which must reach the right edge"))?;
    if board.rfind('A').is_some_and(|last| last / side != red / side) {
        return Err(Error::at(first + red, "`A` must lie along one row, to drive to the right edge"));
    }
    // A wall at the edge makes the puzzle impossible, not wrong.
    let y = red / side;
    let columns = side - board.matches('A').count()..side;
    let cells: Vec<Cell> = columns.clone().filter(|&x| is_cell(x, y)).map(|x| (x, y).into()).collect();
    setup.allows_no_room = true;
    match cells.len() == columns.len() {
        true => cells.into_iter().for_each(|cell| _ = setup.goal("A", Goal::At(cell))),
        false => _ = setup.goal("A", Goal::AnyOf(cells)),
    }
    setup.goal("*", Goal::AllFree);
    setup.build_within(budget)
}

//! One level as a puzzle.

use std::ops::Range;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::counted;

use super::rows::{Rows, Square};
use super::sections::{self, next_board};
use crate::puzzle::{Board, Goal, Named, Puzzle, Rule, Setup};

const PUSHER: &str = "P";
const BOX: &str = "B";
/// What a byte of a board may take while it is read, if it has run lengths and if not.
const BYTES_PER_CODE: usize = 16_000;
const BYTES_PER_MARK: usize = 160;

/// Reads the level of this `number`, from 1. The board before it in `text` ends at `after`.
///
/// Errors carry offsets into the level's own `board`.
pub(in super::super) fn read(
    text: &str,
    board: Range<usize>,
    after: usize,
    number: usize,
    budget: &Budget,
) -> Result<Puzzle, Error> {
    let next = next_board(text, board.end);
    let notes = &text[board.end..next.as_ref().map_or(text.len(), |next| next.start)];
    let title = sections::title(&text[after..board.start], notes, number == 1, next.is_none());
    let by_number = (number > 1 || next.is_some()).then(|| format!("Level {number}"));
    let board = &text[board];
    let is_coded = board.contains(|mark: char| mark.is_ascii_digit());
    let _memory = budget.reserve(board.len().saturating_mul(if is_coded { BYTES_PER_CODE } else { BYTES_PER_MARK }))?;
    let puzzle = Rows::read(board).and_then(|rows| {
        let mut setup = setup(&rows)?;
        if let Some(title) = title.or(by_number.as_deref()) {
            setup.title(title);
        }
        setup.build_within(budget)
    });
    puzzle.map_err(|error| error.about(&format!("level {number}")))
}

fn setup(rows: &Rows) -> Result<Setup, Error> {
    let places_where =
        |holds: fn(&Square) -> bool| (0..rows.squares.len()).filter(move |&place| holds(&rows.squares[place]));
    let mut pushers = places_where(|square| square.has_pusher);
    let pusher = pushers.next().ok_or_else(|| Error::at(0, "there is no pusher, which is `@`, or `+` on a goal"))?;
    if let Some(second) = pushers.next() {
        return Err(Error::at(rows.squares[second].at, "this is a second pusher, and a level has one"));
    }
    let inside = rows.inside(pusher)?;
    let boxes = places_where(|square| square.has_box).count();
    let targets = places_where(|square| square.is_goal).count();
    if boxes < targets {
        let bare = places_where(|square| square.is_goal && !square.has_box).next_back().unwrap_or(pusher);
        let why = format!("there are fewer boxes than targets: {boxes} for {}", counted(targets, "target"));
        return Err(Error::at(rows.squares[bare].at, why));
    }

    let is_cell = |x: usize, y: usize| {
        let place = y * rows.width + x;
        inside[place] || rows.squares[place].has_box || rows.squares[place].is_goal
    };
    let mut setup = Setup::new(Board::grid(rows.width, rows.height(), is_cell)?);
    setup.start(PUSHER, rows.coordinates(pusher)).goal(PUSHER, Goal::AllFree);
    setup.rule_for(PUSHER, Rule::from(Named::Step).or(&Named::Push.into()));
    for place in places_where(|square| square.has_box) {
        setup.start(BOX, rows.coordinates(place));
    }
    for place in places_where(|square| square.is_goal) {
        setup.goal(BOX, Goal::At(rows.coordinates(place).into()));
    }
    if boxes > 0 {
        setup.rule_for(BOX, Named::None.into());
    }
    if boxes > targets {
        setup.goal(BOX, Goal::AllFree);
    }
    Ok(setup)
}

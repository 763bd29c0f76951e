//! Reads moves as LURD: a letter for each step of the pusher, and a capital for each push.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::super::text::{filled_lines, offset_in};
use super::run_length::{self, MOST_PER_BYTE};
use super::sections::content;
use crate::answer::{Answer, Entry, Move, Plan, PlanBuilder, Status};
use crate::format::lurd::{self, LETTERS, Pusher};
use crate::plain::Replay;
use crate::puzzle::{Cell, Puzzle};

/// The lines that are no comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    filled_lines(text)
        .filter(|line| !line.starts_with('#') && !line.starts_with("::"))
        .map(content)
        .filter(|line| !line.is_empty())
}

/// Whether the text is meant as LURD. Typed moves have hyphens, arrows or `to`, and a headline has a colon.
pub(in super::super) fn is_meant(text: &str, puzzle: &Puzzle) -> bool {
    let mut lines = lines(text).peekable();
    let is_typed = |line: &str| {
        line.contains(['-', '→', '–', '—', ':']) || line.split_whitespace().any(|word| word.eq_ignore_ascii_case("to"))
    };
    lurd::pusher(puzzle).is_ok() && lines.peek().is_some() && !lines.any(is_typed)
}

pub(in super::super) fn read(text: &str, puzzle: &Puzzle, budget: &Budget) -> Result<Answer, Error> {
    let is_only = |word: &str| lines(text).map(|line| line.eq_ignore_ascii_case(word)).eq([true]);
    let unclaimed = Answer::unclaimed(puzzle);
    if is_only(lurd::IMPOSSIBLE) {
        return Ok(Answer { status: Status::Impossible, ..unclaimed });
    }
    if is_only(lurd::UNKNOWN) {
        return Ok(Answer { status: Status::Unknown, ..unclaimed });
    }
    let plan = plan(if is_only(lurd::SOLVED) { "" } else { text }, puzzle, budget);
    let about_level = |error: Error| puzzle.title().iter().fold(error, |error, title| error.about(&quoted(title)));
    Ok(Answer { plan: Some(plan.map_err(about_level)?), ..unclaimed })
}

fn plan(text: &str, puzzle: &Puzzle, budget: &Budget) -> Result<Plan, Error> {
    // The mark for the current position of a saved game changes no move.
    let written = || {
        let marks =
            lines(text).flat_map(|line| line.char_indices().map(move |(at, mark)| (mark, offset_in(text, line) + at)));
        marks.filter(|&(mark, _)| !mark.is_whitespace() && mark != '*')
    };
    if let Some((mark, at)) =
        written().find(|&(mark, _)| offset(mark).is_none() && !matches!(mark, '0'..='9' | '(' | ')'))
    {
        return Err(Error::at(at, refusal(mark)));
    }
    let most = if written().any(|(mark, _)| mark.is_ascii_digit()) { MOST_PER_BYTE * text.len() } else { text.len() };
    let _memory = budget.reserve(most.saturating_mul(2 * size_of::<run_length::Mark>()))?;
    let mut letters = Vec::new();
    run_length::expand(written(), &mut letters, most)?;

    let Pusher { puzzle: finite, piece, start: (mut x, mut y) } = lurd::pusher(puzzle)?;
    let label = &finite.label_of(piece).name;
    let mut builder = PlanBuilder::new(puzzle, budget)?;
    // For as long as the moves are legal.
    let mut game = Some(Replay::new(finite));
    for (letter, _) in letters {
        let (dx, dy) = offset(letter).expect("other marks were refused");
        let mut one = Move::between(label, Cell::from((x, y)), Cell::from((x + dx, y + dy)));
        x += dx;
        y += dy;
        let occupant = game.as_ref().and_then(|game| game.position.occupant(&finite.board.find(&one.to).ok()?));
        // A letter's case is a claim. Where it is wrong, the move states a push that it does not make.
        if letter.is_ascii_uppercase() != occupant.is_some() {
            one.pushes = vec![one.from.clone()];
        }
        game.take_if(|game| game.play_stated(&one).is_err());
        builder.push(Entry::Move(one))?;
    }
    Ok(builder.finish())
}

fn offset(letter: char) -> Option<(i64, i64)> {
    LETTERS.into_iter().find(|(known, _)| letter.eq_ignore_ascii_case(known)).map(|(_, offset)| offset)
}

fn refusal(mark: char) -> String {
    match mark {
        '[' | ']' => "a jump belongs to a game that is played in reverse, and that is not read".to_owned(),
        '{' | '}' => "braces change to another pusher, and a level has one".to_owned(),
        _ => format!(
            "{} is no letter of LURD; those are `l`, `u`, `r` and `d`, and their capitals for pushes",
            quoted(&mark.to_string())
        ),
    }
}

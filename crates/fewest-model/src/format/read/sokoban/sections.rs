//! Finds the boards of a Sokoban file among its notes and saved solutions, and their titles.

use std::ops::Range;

use super::super::text::offset_in;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    /// Marks, and a wall among them.
    Row,
    /// It begins as a row does, has no word, and has a character that is no mark. Reading it says which.
    Damaged,
    /// Boxes on goals may stand for all walls of a row.
    Unwalled,
    /// Floor alone, which is a row only between two others.
    Floor,
    Text,
}

/// A space that does not break comes from copying a level off a web page.
pub(super) fn is_floor(mark: char) -> bool {
    matches!(mark, ' ' | '-' | '_' | '\u{a0}')
}

/// A line without its comment and the space at its end.
pub(super) fn content(line: &str) -> &str {
    line.split(';').next().unwrap_or(line).trim_end()
}

fn kind(line: &str) -> Line {
    let line = content(line);
    let is_mark =
        |mark: char| is_floor(mark) || matches!(mark, '#' | '@' | '+' | '$' | '*' | '.' | 'p' | 'P' | 'b' | 'B');
    let is_code = |mark: char| mark.is_ascii_digit() || matches!(mark, '(' | ')' | '|');
    let bare = line.trim_matches(|mark: char| is_floor(mark) || is_code(mark) || mark.is_whitespace());
    let is_number = line.trim_start().strip_prefix('#').is_some_and(|rest| rest.trim_start().parse::<u64>().is_ok());
    let has_word = || line.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_alphabetic));
    let is_clean = line.chars().all(|mark| is_mark(mark) || is_code(mark));
    match is_clean {
        _ if is_number => Line::Text,
        true if line.contains('#') => Line::Row,
        true if bare.len() > 1 && bare.starts_with(['*', 'B']) && bare.ends_with(['*', 'B']) => Line::Unwalled,
        true if bare == "*" => Line::Unwalled,
        true if bare.is_empty() && line.contains(['-', '_']) => Line::Floor,
        false if bare.starts_with('#') && !has_word() => Line::Damaged,
        _ => Line::Text,
    }
}

/// The whole lines of the first board from `start` on, which is at the start or the end of a line.
pub(in super::super) fn next_board(text: &str, start: usize) -> Option<Range<usize>> {
    let mut lines = text[start..].lines().map(|line| (line, kind(line))).peekable();
    let is_edge = |&(line, kind): &(&str, Line)| match kind {
        Line::Row | Line::Unwalled => true,
        Line::Damaged => content(line).matches('#').count() > 1,
        Line::Floor | Line::Text => false,
    };
    loop {
        let (first, first_kind) = lines.find(is_edge)?;
        let mut last = first;
        let mut walled_rows = usize::from(first_kind == Line::Row);
        let mut has_damage = first_kind == Line::Damaged;
        while let Some(next @ (line, kind)) = lines.next_if(|&(_, kind)| kind != Line::Text) {
            walled_rows += usize::from(kind == Line::Row);
            has_damage |= kind == Line::Damaged;
            if is_edge(&next) {
                last = line;
            }
        }
        let range = offset_in(text, first)..offset_in(text, last) + last.len();
        let has = |marks: &[char]| text[range.clone()].lines().any(|line| content(line).contains(marks));
        // A rule of `#` or `*` in the notes is no board.
        let is_board = has(&['@', '+', '$', 'p', 'P', 'b']) && (walled_rows > 0 || !has_damage || first != last)
            || has(&['#']) && has(&['|', '.']) && walled_rows > 0
            || walled_rows >= 3 && !has_damage;
        if is_board {
            return Some(range);
        }
    }
}

/// Whether a text has a board with a pusher or a box, and no key that a puzzle in TOML needs.
pub(in super::super) fn is_collection(text: &str) -> bool {
    let is_key = |line: &str| {
        let is_table = line.trim_start().starts_with('[');
        let key = line.split(['=', '.', ']']).next().unwrap_or(line).trim_matches([' ', '\t', '"', '\'', '[']);
        (is_table || line.contains('='))
            && ["start", "goal", "board"].iter().any(|known| key.eq_ignore_ascii_case(known))
    };
    let has_pieces = |board: Range<usize>| {
        let rows = text[board].split(['\n', '|']).filter(|line| kind(line) == Line::Row);
        rows.clone().count() > 1
            && rows.into_iter().any(|row| content(row).contains(['@', '+', '$', '*', 'p', 'P', 'b', 'B']))
    };
    let boards = || std::iter::successors(next_board(text, 0), |board| next_board(text, board.end));
    text.contains('#') && !text.lines().any(is_key) && boards().any(has_pieces)
}

/// A level's title, from the text `before` its board and that `after` it, each up to the next board if there is one.
///
/// It is the value of `Title:` in the level's notes, or else its title line.
pub(super) fn title<'a>(before: &'a str, after: &'a str, is_first: bool, is_last: bool) -> Option<&'a str> {
    let after = Notes::of(after, false, is_last);
    let before = Notes::of(before, is_first, false);
    let own_notes = after.lines[..after.heading].iter().take_while(|line| !is_moves(line));
    let mut notes = own_notes.chain(&before.lines[before.heading..]);
    let stated = notes.find_map(|line| property(line).filter(|(key, _)| key.eq_ignore_ascii_case("title")));
    stated.map(|(_, title)| title).filter(|title| !title.is_empty()).or_else(|| before.title_line())
}

/// The text between two boards.
struct Notes<'a> {
    /// Trimmed, and without comments.
    lines: Vec<&'a str>,
    /// The lines from this one on stand right above the second board, and apart from the first.
    heading: usize,
}

impl<'a> Notes<'a> {
    fn of(text: &'a str, begins_file: bool, ends_file: bool) -> Notes<'a> {
        let text = if begins_file { text } else { text.strip_prefix('\n').unwrap_or(text) };
        let is_comment = |line: &str| line.starts_with(';') || line.starts_with("::");
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !is_comment(line)).collect();
        let heading = match lines.iter().rposition(|line| line.is_empty()) {
            Some(blank) if !ends_file => blank + 1,
            None if begins_file => 0,
            _ => lines.len(),
        };
        Notes { lines, heading }
    }

    /// The last line of text, if it follows a blank one or is the only one.
    fn title_line(&self) -> Option<&'a str> {
        let last = self.lines.iter().rposition(|line| !line.is_empty())?;
        let line = self.lines[last];
        let stands_apart = last == 0 || self.lines[last - 1].is_empty();
        (stands_apart && property(line).is_none() && !is_moves(line) && line.contains(char::is_alphanumeric))
            .then_some(line)
    }
}

/// The key and the value of a line such as `Author: A. N. Other`.
fn property(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    key.chars().all(|letter| letter.is_alphabetic() || matches!(letter, ' ' | '-')).then(|| (key.trim(), value.trim()))
}

/// Whether a line is part of a saved game or solution.
fn is_moves(line: &str) -> bool {
    let is_letter = |mark: char| "lurdLURD".contains(mark);
    line.contains(is_letter)
        && line.chars().all(|mark| is_letter(mark) || mark.is_ascii_digit() || " ()[]{}*".contains(mark))
}

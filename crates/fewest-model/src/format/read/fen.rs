//! The piece placement of a FEN. Errors carry offsets into the FEN's own text.

use fewest_base::error::Error;
use fewest_base::words::{counted, quoted};

use super::diagram::{Mark, Picture, Spot, same_size};
use super::text::offset_in;
use crate::puzzle::{Board, Grid, Named};

/// The rule and the side that a letter brings.
pub(super) fn rule_and_side(label: &str) -> Option<(Named, &'static str)> {
    let rule = match label {
        "K" | "k" => Named::King,
        "Q" | "q" => Named::Queen,
        "R" | "r" => Named::Rook,
        "B" | "b" => Named::Bishop,
        "N" | "n" => Named::Knight,
        _ => return None,
    };
    Some((rule, if label.starts_with(char::is_uppercase) { "white" } else { "black" }))
}

/// The side that the second field says is to move, and the field's offset.
pub(super) fn turn(text: &str) -> Option<(&'static str, usize)> {
    let field = text.split_whitespace().nth(1)?;
    let side = match field {
        "w" | "W" => "white",
        "b" | "B" => "black",
        _ => return None,
    };
    Some((side, offset_in(text, field)))
}

/// Reads the first field, on a board of any size.
pub(super) fn read<'a>(text: &'a str, board: Option<&Grid>) -> Result<Picture<'a>, Error> {
    let placement = text.split_whitespace().next().ok_or_else(|| Error::at(0, "the FEN is empty"))?;
    let mut spots = Vec::new();
    let mut width = None;
    let mut height = 0;
    for rank in placement.split('/') {
        let mut rest = rank;
        let mut x = 0usize;
        while let Some(first) = rest.chars().next() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (token, tail) = rest.split_at(if digits > 0 { digits } else { first.len_utf8() });
            let at = offset_in(text, token);
            if digits > 0 {
                x = x.saturating_add(token.parse().unwrap_or(usize::MAX));
            } else if rule_and_side(token).is_some() {
                spots.push(Spot { mark: Mark::Piece(token), x, y: height, at });
                x = x.saturating_add(1);
            } else if token.eq_ignore_ascii_case("p") {
                return Err(Error::at(
                    at,
                    format!("`{token}` is a pawn, and pawns have no rule here; use a diagram and `moves`"),
                ));
            } else {
                return Err(Error::at(
                    at,
                    format!("{} is no piece of a FEN, which has K, Q, R, B and N", quoted(token)),
                ));
            }
            rest = tail;
        }
        height += 1;
        let first = *width.get_or_insert(x);
        if x != first {
            let message =
                format!("ragged rows: row {height} of the FEN has {}, and row 1 has {first}", counted(x, "cell"));
            return Err(Error::at(offset_in(text, rank), message));
        }
    }
    let width = width.unwrap_or(0);
    Board::check_size(width, height).map_err(|error| error.or_at(0))?;
    same_size(width, height, board)?;
    Ok(Picture { grid: board.cloned().unwrap_or_else(|| Grid::from_fn(width, height, |_, _| true)), spots })
}

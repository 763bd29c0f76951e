//! LURD, in which Sokoban programs write moves: which puzzles have it, and its letters and words.

use fewest_base::error::Error;

use crate::puzzle::{Feature, Finite, Gait, Layout, Motion, Puzzle};

/// Each with its offset. A capital is a push.
pub(super) const LETTERS: [(char, (i64, i64)); 4] = [('l', (-1, 0)), ('u', (0, -1)), ('r', (1, 0)), ('d', (0, 1))];

/// These stand for the moves where there are none.
pub(super) const SOLVED: &str = "solved";
pub(super) const IMPOSSIBLE: &str = "impossible";
pub(super) const UNKNOWN: &str = "unknown";

/// The piece whose moves the letters are.
pub(super) struct Pusher<'a> {
    pub(super) puzzle: &'a Finite,
    pub(super) piece: usize,
    pub(super) start: (i64, i64),
}

pub(super) fn pusher(puzzle: &Puzzle) -> Result<Pusher<'_>, Error> {
    find_pusher(puzzle)
        .ok_or_else(|| Error::new("LURD is for puzzles in which only one piece moves by itself, by steps and pushes"))
}

fn find_pusher(puzzle: &Puzzle) -> Option<Pusher<'_>> {
    let Layout::Finite(puzzle) = &puzzle.0 else { return None };
    let grid = puzzle.board.grid().filter(|_| puzzle.features().has(Feature::Pushes))?;
    let rule_of = |piece: usize| puzzle.setting.rule(puzzle.pieces[piece].label);
    let mut movers = (0..puzzle.pieces.len()).filter(|&piece| !rule_of(piece).is_still());
    let piece = movers.next().filter(|_| movers.next().is_none())?;
    let has_letter = |motion: &Motion| {
        matches!(motion.gait, Gait::Leap | Gait::Push)
            && !motion.manner.captures
            && motion.dx.abs() + motion.dy.abs() == 1
    };
    let start = puzzle.pieces[piece].start;
    let (x, y) = puzzle.board.contains(start).then(|| grid.coordinates(start))?;
    rule_of(piece).motions().iter().all(has_letter).then_some(Pusher { puzzle, piece, start: (x.into(), y.into()) })
}

impl Puzzle {
    /// Fails, saying why, unless its plans can be [written as LURD](crate::answer::Answer::write_lurd).
    pub fn has_lurd(&self) -> Result<(), Error> {
        pusher(self).map(drop)
    }
}

//! An answer as one line of LURD.

use std::io::{self, Write};

use crate::answer::{Answer, Entry, Plan, Status};
use crate::format::lurd::{self, LETTERS};
use crate::plain::Replay;
use crate::puzzle::Puzzle;

impl Answer {
    /// Writes one line: the pusher's moves as LURD, or `solved` for none, `impossible`, or `unknown` if it has no plan.
    ///
    /// Fails unless the puzzle [has LURD](Puzzle::has_lurd), and the plan's moves are legal in it.
    ///
    /// ```
    /// use fewest::{Budget, Puzzle, Solver};
    /// let level: Puzzle = "######\n#@ $.#\n######".parse()?;
    /// let mut line = Vec::new();
    /// Solver::default().solve(&level, &Budget::unlimited()).write_lurd(&level, &mut line)?;
    /// assert_eq!(line, b"rR\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write_lurd(&self, puzzle: &Puzzle, mut out: impl Write) -> io::Result<()> {
        let line = match &self.plan {
            Some(plan) => letters(plan, puzzle).map_err(|why| io::Error::new(io::ErrorKind::InvalidInput, why))?,
            None if self.status == Status::Impossible => lurd::IMPOSSIBLE.to_owned(),
            None => lurd::UNKNOWN.to_owned(),
        };
        writeln!(out, "{}", if line.is_empty() { lurd::SOLVED } else { &line })
    }
}

fn letters(plan: &Plan, puzzle: &Puzzle) -> Result<String, String> {
    let puzzle = lurd::pusher(puzzle).map_err(|error| error.to_string())?.puzzle;
    let grid = puzzle.board.grid().expect("a pusher is on a grid");
    let mut game = Replay::new(puzzle);
    let letter = |entry: Entry| {
        let Entry::Move(one) = entry else { return Err("LURD has no repeats of moves".to_owned()) };
        game.play_stated(&one)?;
        let (x, y) = grid.coordinates(puzzle.board.find(&one.from)?);
        let (to_x, to_y) = grid.coordinates(puzzle.board.find(&one.to)?);
        let offset = (i64::from(to_x) - i64::from(x), i64::from(to_y) - i64::from(y));
        let (letter, _) =
            LETTERS.into_iter().find(|&(_, known)| known == offset).expect("each legal move has a letter");
        Ok(if game.effects.pushes.is_empty() { letter } else { letter.to_ascii_uppercase() })
    };
    plan.entries().map(letter).collect()
}

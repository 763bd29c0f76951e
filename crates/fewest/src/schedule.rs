//! A plan's moves side by side in time, each as early as the order of moves on its cells allows.
//!
//! A piece may set out for a cell as soon as another sets out from it. Moves that start together depend only on
//! earlier moves of the plan, so no two pieces exchange cells and no full cycle turns.

use rustc_hash::FxHashMap;

use crate::answer::{Schedule, Timing};
use crate::error::Error;
use crate::int::Int;
use crate::puzzle::{DECIMALS, Finite, Layout, Leapers, Puzzle, Step, features};

impl Schedule {
    /// Fails, saying why, unless the pieces leap on a grid or go along a graph, whenever they like.
    pub fn applies_to(puzzle: &Puzzle) -> Result<(), Error> {
        let is_bounded = !matches!(&puzzle.0, Layout::Open(open) if open.cells_to_lay_out().is_none());
        let hindrance = puzzle.features().beyond(features![..Leapers::WITH_EXITS, OpenBoard]).next();
        match hindrance.map(|feature| feature.phrase()).or((!is_bounded).then_some("an endless or vast board")) {
            Some(phrase) => Err(Error::new(format!(
                "a schedule applies to leapers on a grid and to pieces on a graph, and not to a puzzle with {phrase}"
            ))),
            None => Ok(()),
        }
    }

    /// The earliest times for a legal plan, with bounds of 0.
    pub(crate) fn earliest(puzzle: &Finite, steps: &[Step], no_follow: bool) -> Option<Schedule> {
        let (movers, mut times) = (movers(puzzle, steps)?, Vec::<Timing>::with_capacity(steps.len()));
        let (mut arrivals, mut last_out) = (vec![0; puzzle.pieces.len()], FxHashMap::<u32, usize>::default());
        for (index, (step, &piece)) in steps.iter().zip(&movers).enumerate() {
            let after = last_out.get(&step.to).copied();
            let freed = after.map_or(0, |after| if no_follow { times[after].end } else { times[after].start });
            let start = freed.max(arrivals[piece as usize]);
            arrivals[piece as usize] = start.checked_add_unsigned(puzzle.board.length(step.from, step.to))?;
            times.push(Timing { start, end: arrivals[piece as usize], after });
            last_out.insert(step.from, index);
            if puzzle.label_of(piece as usize).leaves_at(step.to) {
                last_out.insert(step.to, index);
            }
        }
        Some(Schedule {
            makespan: arrivals.iter().copied().max().unwrap_or(0).into(),
            arrivals: arrivals.into_iter().map(i128::from).sum::<i128>().into(),
            makespan_bound: Int::ZERO,
            arrivals_bound: Int::ZERO,
            no_follow,
            decimals: if puzzle.board.has_lengths() { DECIMALS } else { 0 },
            times,
        })
    }
}

/// The piece that makes each move, as an index into the puzzle's pieces. `None` if a move starts on an empty cell.
pub(crate) fn movers(puzzle: &Finite, steps: &[Step]) -> Option<Vec<u32>> {
    let mut piece_on: FxHashMap<u32, u32> = puzzle.pieces.iter().map(|piece| piece.start).zip(0..).collect();
    let mover = |step: &Step| {
        let piece = piece_on.remove(&step.from)?;
        piece_on.insert(step.to, piece);
        Some(piece)
    };
    steps.iter().map(mover).collect()
}

//! Playing by hand. The page only ever picks one of the moves that the library lists.

use fewest::{Count, Entry, Move, Puzzle, Solver};
use serde_json::{Value, json};

use crate::host::{PATIENCE, Refusal, budget, diagram};

/// The moves that `indices` stand for, and the puzzle that is left.
fn replay(puzzle: &Puzzle, indices: &[usize]) -> Result<(Vec<Move>, Puzzle), Refusal> {
    let (mut played, mut left) = (Vec::new(), puzzle.clone());
    for &index in indices {
        let one = left.legal_moves()?.into_iter().nth(index).ok_or_else(|| Refusal::new("there is no such move"))?;
        left = left.after(&one)?;
        played.push(one);
    }
    Ok((played, left))
}

pub(crate) fn position(puzzle: &Puzzle, indices: &[usize]) -> Result<Value, Refusal> {
    let (played, left) = replay(puzzle, indices)?;
    let offered = if left.is_solved() { Vec::new() } else { left.legal_moves()? };
    Ok(json!({ "diagram": diagram(puzzle, &played, &offered)?, "isSolved": left.is_solved() }))
}

/// The best that is found from a position, and that plan's first move. Where runs count it is the whole first run:
/// each of its steps alone costs nothing, so the next hint might take it back.
pub(crate) fn hint(puzzle: &Puzzle, indices: &[usize]) -> Result<Value, Refusal> {
    let (_, mut left) = replay(puzzle, indices)?;
    let answer = Solver::default().solve(&left, &budget().time_limit(PATIENCE / 2));
    let plan = answer.plan.iter().flat_map(fewest::Plan::entries).flat_map(|entry| match entry {
        Entry::Move(one) => vec![one],
        Entry::Repeat(repeat) => repeat.moves.into_iter().take(1).collect(),
    });
    let (mut first, mut end) = (Vec::new(), None);
    for one in plan {
        let goes_on = end.as_ref().is_none_or(|end| puzzle.count() == Count::Runs && *end == one.from);
        let index = left.legal_moves()?.iter().position(|own| (&own.from, &own.to) == (&one.from, &one.to));
        let Some(index) = index.filter(|_| goes_on) else { break };
        left = left.after(&one)?;
        first.push(index);
        end = Some(one.to);
    }
    Ok(json!({ "summary": crate::solving::summary(&answer), "moves": first }))
}

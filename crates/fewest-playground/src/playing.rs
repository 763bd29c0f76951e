//! Playing by hand. The page only ever picks one of the moves that the library lists.

use fewest::{Count, Entry, Move, Puzzle, Solver};
use serde_json::{Value, json};

use crate::host::{PATIENCE, Refusal, budget, diagram};

/// A move as a stored game has it. Unlike its index, this does not depend on the order in which moves are listed.
fn name(one: &Move) -> String {
    json!([one.from, one.to]).to_string()
}

/// The moves that have these names, and the puzzle that is left.
fn replay(puzzle: &Puzzle, names: &[String]) -> Result<(Vec<Move>, Puzzle), Refusal> {
    let (mut played, mut left) = (Vec::new(), puzzle.clone());
    for wanted in names {
        let one = left.legal_moves()?.into_iter().find(|one| name(one) == *wanted);
        let one = one.ok_or_else(|| Refusal::new("there is no such move"))?;
        left = left.after(&one)?;
        played.push(one);
    }
    Ok((played, left))
}

/// The names of a game's moves that version 0.2.0 stored as indices, up to the first that is no move.
pub(crate) fn names(mut left: Puzzle, indices: &[usize]) -> Result<Vec<String>, Refusal> {
    let mut names = Vec::new();
    for &index in indices {
        let Some(one) = left.legal_moves()?.into_iter().nth(index) else { break };
        left = left.after(&one)?;
        names.push(name(&one));
    }
    Ok(names)
}

/// `offered` has the name of each move of the diagram.
pub(crate) fn position(puzzle: &Puzzle, moves: &[String]) -> Result<Value, Refusal> {
    let (played, left) = replay(puzzle, moves)?;
    let offered = if left.is_solved() { Vec::new() } else { left.legal_moves()? };
    let names: Vec<String> = offered.iter().map(name).collect();
    Ok(json!({ "diagram": diagram(puzzle, &played, &offered)?, "offered": names, "isSolved": left.is_solved() }))
}

/// The best that is found from a position, and that plan's first move. Where runs count it is the whole first run:
/// each of its steps alone costs nothing, so the next hint might take it back.
pub(crate) fn hint(puzzle: &Puzzle, moves: &[String]) -> Result<Value, Refusal> {
    let (_, mut left) = replay(puzzle, moves)?;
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

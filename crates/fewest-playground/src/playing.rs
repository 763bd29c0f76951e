//! Playing by hand. The page only ever picks moves that the library gives it.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use fewest::{Cell, Count, Entry, Gap, Move, Options, Puzzle, Solver, Status, Stop};
use fewest_model::answer::with_squares;
use fewest_model::format::squares;
use fewest_model::plain::{Position, World};
use serde_json::{Value, json};

use crate::game::{Game, Offer, have_one_outcome};
use crate::host::{PATIENCE, Refusal, brief_budget, budget, diagram};

/// The time for finding that a position is dead, which is spent after each move.
const DEAD_END_TIME: Duration = Duration::from_secs(2);

/// The names of a game's moves that version 0.2.0 stored as indices, up to the first that is no move.
pub(crate) fn names(mut left: Puzzle, indices: &[usize]) -> Result<Vec<String>, Refusal> {
    let mut names = Vec::new();
    for &index in indices {
        let Some(one) = left.legal_moves()?.into_iter().nth(index) else { break };
        left = left.after(&one)?;
        names.push(Offer::new(one).name());
    }
    Ok(names)
}

/// `offered` has the name of each move of the diagram.
pub(crate) fn position(puzzle: &Puzzle, moves: &[String]) -> Result<Value, Refusal> {
    let game = Game::new(puzzle, moves)?;
    let is_solved = game.left.is_solved();
    let offers = if is_solved { Vec::new() } else { game.offers()? };
    let names: Vec<String> = offers.iter().map(Offer::name).collect();
    let can_go_on = offers.iter().any(|offer| offer.goes_on);
    let offered: Vec<Move> = offers.into_iter().map(|offer| offer.one).collect();
    let diagram = diagram(puzzle, &game.played, &offered)?;
    Ok(json!({ "diagram": diagram, "offered": names, "isSolved": is_solved, "canGoOn": can_go_on }))
}

/// The best that is found from a position, with the names of the moves that the hint stands for. `first` is the index
/// of the first of them among those that are offered.
pub(crate) fn hint(puzzle: &Puzzle, moves: &[String]) -> Result<Value, Refusal> {
    let game = Game::new(puzzle, moves)?;
    let mut answer = Solver::default().solve(&game.left, &budget().time_limit(PATIENCE / 2));
    let plan = answer.plan.iter().flat_map(fewest::Plan::entries).flat_map(|entry| match entry {
        Entry::Move(one) => vec![one],
        Entry::Repeat(repeat) => repeat.moves.into_iter().take(1).collect(),
    });
    let hinted = up_to_a_cost(plan, puzzle.count());
    let offers = if hinted.is_empty() && game.played.is_empty() { Vec::new() } else { game.offers()? };
    let is_first = |offer: &Offer| {
        // Where sides take turns, a plan holds only if its first move stays one of its own.
        let keeps_turns = !(offer.goes_on && game.has_turns());
        keeps_turns && hinted.first().is_some_and(|first| have_one_outcome(&offer.one, first))
    };
    let first = offers.iter().position(is_first);
    let mut names: Vec<String> = first.map(|index| offers[index].name()).into_iter().collect();
    names.extend(hinted.into_iter().skip(1).map(|one| Offer::new(one).name()));

    // The solver does not know that the last move can go on for free.
    if offers.iter().any(|offer| offer.goes_on) {
        answer.lower_bound = None;
        answer.status = match answer.status {
            Status::Optimal => Status::Feasible,
            Status::Impossible if game.has_turns() => Status::Unknown,
            other => other,
        };
    }
    if first.is_some_and(|index| offers[index].goes_on) && !puzzle.count().is_per_push() {
        answer.cost = answer.cost.map(|cost| cost - 1);
    }
    Ok(json!({ "summary": crate::solving::summary(&answer), "first": first, "moves": names }))
}

/// A plan's first move, its whole first run, or its walk with the first push. A move that costs nothing is no hint by
/// itself, since the next hint might take it back.
fn up_to_a_cost(plan: impl Iterator<Item = Move>, count: Count) -> Vec<Move> {
    let mut moves: Vec<Move> = Vec::new();
    for one in plan {
        let belongs = moves.last().is_none_or(|last| match count {
            Count::Moves | Count::Length => false,
            Count::Runs => last.to == one.from && !last.leaves,
            Count::Pushes => last.pushes.is_empty(),
        });
        if !belongs {
            break;
        }
        moves.push(one);
    }
    moves
}

/// Why the goal cannot be reached from a position, with the cells that show it, if that is soon proved. Else null.
pub(crate) fn dead_end(puzzle: &Puzzle, moves: &[String]) -> Result<Value, Refusal> {
    let game = Game::new(puzzle, moves)?;
    if game.has_turns() && game.offers()?.iter().any(|offer| offer.goes_on) {
        return Ok(Value::Null);
    }
    let options = Options {
        // Any plan shows that the position is alive.
        gap: Gap::percent(1e9)?,
        ..Options::default()
    };
    let answer = Solver::new(options).solve(&game.left, &budget().time_limit(DEAD_END_TIME));
    if answer.status != Status::Impossible {
        return Ok(Value::Null);
    }
    let marks = answer.reason.evidence.explain().marks();
    let cells: Vec<&Cell> = marks.pieces.iter().filter(|cell| puzzle.has_cell(cell)).collect();
    Ok(json!({ "reason": with_squares(&answer.reason.to_string(), squares(puzzle)), "cells": cells }))
}

/// The names of the fewest moves that take the piece on `from` to `to`, and neither push nor capture. Empty if there are none.
pub(crate) fn walk(puzzle: &Puzzle, moves: &[String], from: &Cell, to: &Cell) -> Result<Vec<String>, Refusal> {
    let Some(left) = Game::new(puzzle, moves)?.left.finite() else { return Ok(Vec::new()) };
    let (Ok(from), Ok(to)) = (left.find(from), left.find(to)) else { return Ok(Vec::new()) };
    let start = Position::start(&*left);
    let Some(piece) = start.occupant(&from) else { return Ok(Vec::new()) };
    let budget = brief_budget();
    let mut came_from = BTreeMap::from([(from, from)]);
    let mut queue = VecDeque::from([start]);
    while let Some(mut position) = queue.pop_front().filter(|_| !came_from.contains_key(&to)) {
        let here = position.cells()[piece];
        let listed = position.for_each_action(&*left, piece, &budget, |next, &cell, effects, _| {
            if effects.is_empty() && !came_from.contains_key(&cell) {
                came_from.insert(cell, here);
                queue.push_back(next.clone());
            }
            budget.check()
        });
        listed.map_err(|stop: Stop| fewest::Error::from(stop))?;
    }
    let mut names = Vec::new();
    let mut cell = to;
    while let Some(&before) = came_from.get(&cell).filter(|_| cell != from) {
        names.push(Offer::new(Move::new("", left.name(&before), left.name(&cell))).name());
        cell = before;
    }
    names.reverse();
    Ok(names)
}

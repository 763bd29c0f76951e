//! The exhaustive searches as lines of the list of methods, each with its share of the work.
//!
//! A share follows from the size of the state space, and from which other methods take the puzzle.

use fewest_base::work::MILLISECOND;
use fewest_fleet as fleet;
use fewest_model::puzzle::{Finite, Leapers, features};
use fewest_portfolio::{Entry, Share, Start};
use fewest_spaces::{general, gliders, sliding, tokens};

/// The least part of a search while nothing else can tell whether there is a plan.
const PART_IN_DOUBT: f64 = 0.3;

pub(super) const TOKENS: Entry = Entry {
    name: "search",
    takes: tokens::TAKES,
    start: Start::Finite(|puzzle, task| tokens::exact(puzzle, task, share_of_tokens(puzzle))),
};

fn share_of_tokens(puzzle: &Finite) -> Share {
    let bits = position_bits(puzzle);
    let share = |part: f64| Share::part(part).in_doubt(part.max(PART_IN_DOUBT));
    // Little else proves anything here. Where plans can be had by single leaps, they get a tenth, or all if it is hopeless.
    if puzzle.leapers().is_none() {
        let head_starts = [MILLISECOND, 50 * MILLISECOND];
        return match bits {
            _ if puzzle.by_single_leaps().is_none() => share(1.0).after(head_starts),
            ..=100.0 => share(0.9).after(head_starts),
            ..=160.0 => share(0.3),
            _ => share(0.0),
        };
    }
    let cells = puzzle.board.cell_count();
    let is_sliding = cells <= 64 && cells <= puzzle.pieces.len() + 3;
    // Easy puzzles end before the complete planner starts, and hard ones have its plan before the search takes long.
    let in_two = |head_start| [head_start / 32, head_start];
    match bits {
        // A million positions are all seen in the head start, and pattern databases settle a 15-puzzle in it.
        _ if bits <= 20.0 || (is_sliding && (cells <= 32 || bits <= 64.0)) => {
            share(0.9).after(in_two(150 * MILLISECOND))
        }
        // `fleet` has no bound on runs.
        ..=100.0 if puzzle.setting.count.joins_runs() => share(0.9).after(in_two(50 * MILLISECOND)),
        // Two ends of 2^20 positions each meet within a second.
        ..=40.0 => share(0.7),
        // A* often ends where `fleet` is a few moves from its bound, but `fleet` is likelier to close that gap.
        ..=100.0 => share(0.3),
        // It will not end, but its bound is the best that a sliding puzzle gets.
        _ if is_sliding => share(0.3),
        // A long shot: up to some twenty pieces on a small map.
        ..=160.0 => share(0.05),
        _ => share(0.0),
    }
}

pub(super) const CHEAPEST: Entry = Entry {
    name: "cheapest",
    takes: tokens::TAKES_WITH_LENGTHS,
    start: Start::Finite(|puzzle, task| {
        puzzle.setting.count.adds_lengths().then(|| tokens::cheapest(puzzle, task, share_of_cheapest(puzzle)))?
    }),
};

fn share_of_cheapest(puzzle: &Finite) -> Share {
    match position_bits(puzzle) {
        _ if puzzle.leapers().is_none() => Share::part(1.0),
        // Some thousands of positions are all seen before `fleet` has a proof.
        ..=16.0 => Share::part(0.4).after([20 * MILLISECOND, 0]),
        ..=40.0 => Share::part(0.4).in_doubt(PART_IN_DOUBT),
        ..=64.0 => Share::part(0.05).in_doubt(PART_IN_DOUBT),
        ..=160.0 => Share::part(0.0).in_doubt(PART_IN_DOUBT),
        _ => Share::part(0.0),
    }
}

pub(super) const GLIDERS: Entry = Entry {
    name: "gliders",
    takes: gliders::TAKES,
    // It is many times faster than the search of tokens, which only gets a part in case a plan is all that can be had.
    start: Start::Finite(|puzzle, task| gliders::exact(puzzle, task, Share::part(2.0).after([2000 * MILLISECOND, 0]))),
};

pub(super) const SLIDING: Entry = Entry {
    name: "sliding blocks",
    takes: sliding::TAKES,
    start: Start::Finite(|puzzle, task| {
        let share = match sliding::applies(puzzle).then(|| bits_beside_fleet(puzzle))? {
            // The head start settles most toys, which have some 100,000 positions at most.
            None => Share::part(0.9).after([40 * MILLISECOND, 0]),
            Some(..=100.0) => Share::part(0.3),
            Some(_) => Share::part(0.0).in_doubt(0.05),
        };
        sliding::exact(puzzle, task, share)
    }),
};

pub(super) const DECOUPLED: Entry = Entry {
    name: "decoupled search",
    takes: sliding::DECOUPLED_TAKES,
    // Where it finds lanes it is many times faster than breadth-first search.
    start: Start::Finite(|puzzle, task| sliding::decoupled(puzzle, task, Share::part(5.0))),
};

pub(super) const SLIDING_BEAMS: Entry = Entry {
    name: "beam of sliding blocks",
    takes: sliding::TAKES,
    start: Start::Finite(|puzzle, task| {
        sliding::applies(puzzle).then(|| sliding::beams(puzzle, task, share_of_beams(puzzle)))?
    }),
};

fn share_of_beams(puzzle: &Finite) -> Share {
    match bits_beside_fleet(puzzle) {
        // So many pieces are seldom settled.
        None if puzzle.pieces.len() > 32 => Share::part(2.0),
        None => Share::part(0.06).in_doubt(0.12),
        Some(_) => Share::part(0.0).in_doubt(0.05),
    }
}

pub(super) const GENERAL: Entry = Entry {
    name: "general search",
    takes: general::TAKES,
    start: Start::Finite(|puzzle, task| {
        has_no_other_space(puzzle).then(|| general::exact(puzzle, task, share_of_general(puzzle)))?
    }),
};

fn share_of_general(puzzle: &Finite) -> Share {
    let is_beside_fleet = puzzle.setting.has_stops() && !puzzle.setting.count.joins_runs();
    match bits_beside_fleet(puzzle).filter(|_| is_beside_fleet) {
        None => Share::part(0.6),
        Some(..=64.0) => Share::part(0.3),
        Some(_) => Share::part(0.0).in_doubt(0.05),
    }
}

pub(super) const GENERAL_BEAMS: Entry = Entry {
    name: "general beam",
    takes: general::TAKES,
    start: Start::Finite(|puzzle, task| {
        has_no_other_space(puzzle)
            .then(|| general::beams(puzzle, task, share_of_beams(puzzle).in_doubt(PART_IN_DOUBT)))?
    }),
};

fn has_no_other_space(puzzle: &Finite) -> bool {
    let has_tokens = puzzle.features().are_within(tokens::TAKES_WITH_LENGTHS);
    !has_tokens
        && !sliding::applies(puzzle)
        && !fleet::searches_exactly(puzzle)
        && !fewest_boxes::applies(puzzle)
        && !fewest_pegs::applies(puzzle)
}

/// The bits of a position, if `fleet` takes each goal and there are too many for a search to go first.
fn bits_beside_fleet(puzzle: &Finite) -> Option<f64> {
    if !puzzle.features().are_within(features![..Leapers::WITH_STOPS, GoalList]) {
        return None;
    }
    // With a list of goals, the pieces' own targets make all look alike.
    let first = puzzle.choices.first().map(|choice| puzzle.with_goal(choice));
    Some(position_bits(first.as_ref().unwrap_or(puzzle))).filter(|&bits| bits > 24.0)
}

/// The logarithm of the number of positions, with all pieces that may end anywhere taken as alike.
fn position_bits(puzzle: &Finite) -> f64 {
    let log_factorial = |n: usize| (2..=n).map(|factor| (factor as f64).log2()).sum::<f64>();
    let cells = puzzle.board.cell_count();
    let mut bits: f64 =
        (0..puzzle.pieces.len()).map(|placed| (cells.saturating_sub(placed).max(1) as f64).log2()).sum();
    let mut free = 0;
    for pieces in puzzle.setting.labels.iter().map(|label| &puzzle.pieces[label.pieces.clone()]) {
        match pieces[0].goal.cells() {
            None => free += pieces.len(),
            Some(_) => bits -= log_factorial(pieces.len()),
        }
    }
    bits - log_factorial(free)
}

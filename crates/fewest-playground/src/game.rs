//! A game as the shelf stores it, which is a list of the names of its moves.
//!
//! A chain may be played jump by jump. A jump that follows one of the same piece then *goes on* with that move.

use fewest::{Cell, Move, Puzzle};
use fewest_model::plain::{Replay, World};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::host::{Refusal, brief_budget};

/// What a move's name has besides its two cells.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Details {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    via: Vec<Cell>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pushes: Vec<Cell>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    captures: Vec<Cell>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    goes_on: bool,
}

#[derive(Deserialize)]
struct Name(Cell, Cell, #[serde(default)] Details);

/// A move from the position on show.
pub(crate) struct Offer {
    pub(crate) one: Move,
    /// Whether it becomes a part of the last move.
    pub(crate) goes_on: bool,
}

impl Offer {
    pub(crate) fn new(one: Move) -> Offer {
        Offer { one, goes_on: false }
    }

    /// Unlike its index, this does not depend on the order in which moves are listed.
    pub(crate) fn name(&self) -> String {
        let Move { from, to, via, pushes, captures, .. } = self.one.clone();
        let details = Details { via, pushes, captures, goes_on: self.goes_on };
        if details == Details::default() { json!([from, to]) } else { json!([from, to, details]) }.to_string()
    }

    fn named(name: &str) -> Option<Offer> {
        let Name(from, to, Details { via, pushes, captures, goes_on }) = serde_json::from_str(name).ok()?;
        Some(Offer { one: Move { via, pushes, captures, ..Move::new("", from, to) }, goes_on })
    }
}

pub(crate) struct Game {
    pub(crate) played: Vec<Move>,
    /// The puzzle that is left, and the one that was left before the last move.
    pub(crate) left: Puzzle,
    before: Puzzle,
}

impl Game {
    pub(crate) fn new(puzzle: &Puzzle, names: &[String]) -> Result<Game, Refusal> {
        let mut game = Game { played: Vec::new(), left: puzzle.clone(), before: puzzle.clone() };
        for name in names {
            // Not every chain is among the legal moves, which have one for each outcome.
            let offer = match puzzle.setting().has_effects() {
                true => Offer::named(name),
                false => game.left.legal_moves()?.into_iter().map(Offer::new).find(|offer| offer.name() == *name),
            };
            game.play(offer.ok_or_else(|| Refusal::new("there is no such move"))?)?;
        }
        Ok(game)
    }

    fn play(&mut self, Offer { mut one, goes_on }: Offer) -> Result<(), Refusal> {
        if goes_on {
            let last = self.played.pop().filter(|last| last.to == one.from);
            one = joined(&last.ok_or_else(|| Refusal::new("there is no such move"))?, &one);
        } else {
            self.before = self.left.clone();
        }
        self.left = self.before.after(&one)?;
        self.played.push(one);
        Ok(())
    }

    pub(crate) fn has_turns(&self) -> bool {
        !self.before.setting().alternate.is_empty()
    }

    /// The jumps by which the last move can go on, and then the other legal moves.
    pub(crate) fn offers(&self) -> Result<Vec<Offer>, Refusal> {
        let onward = self.onward()?;
        let mut others = self.left.legal_moves()?;
        // Where sides take turns, it matters whether a jump is a move of its own.
        if !self.has_turns() {
            others.retain(|one| !onward.iter().any(|jumps| have_one_outcome(jumps, one)));
        }
        let onward = onward.into_iter().map(|one| Offer { one, goes_on: true });
        Ok(onward.chain(others.into_iter().map(Offer::new)).collect())
    }

    /// The chains from the end of the last move that make one legal move with it.
    fn onward(&self) -> Result<Vec<Move>, Refusal> {
        let Some(last) = self.played.last().filter(|_| self.before.setting().has_effects()) else {
            return Ok(Vec::new());
        };
        let Some(puzzle) = self.before.finite() else { return Ok(Vec::new()) };
        let mut replay = Replay::new(&*puzzle);
        let mover = replay.play_stated(last).map_err(Refusal::new)?;
        let candidates = puzzle.moves_with_effects(&replay.position, mover, &brief_budget());
        let names = |cells: &[u32]| cells.iter().map(|cell| puzzle.name(cell)).collect();
        let mut onward = Vec::new();
        for (to, effects) in candidates.map_err(fewest::Error::from)? {
            let step = Move::new("", last.to.clone(), puzzle.name(&to));
            let jumps = Move { via: names(&effects.via), captures: names(&effects.captures), ..step };
            let whole = joined(last, &jumps);
            // A move may leave out its captures, so one that is legal could still do more than these two.
            let mut trial = Replay::new(&*puzzle);
            let is_legal = trial.play_stated(&whole).is_ok() && trial.effects.captures.len() == whole.captures.len();
            if is_legal && effects.pushes.is_empty() && !onward.contains(&jumps) {
                onward.push(jumps);
            }
        }
        Ok(onward)
    }
}

fn joined(first: &Move, rest: &Move) -> Move {
    Move {
        via: [&first.via[..], std::slice::from_ref(&first.to), &rest.via].concat(),
        pushes: first.pushes.clone(),
        captures: [&first.captures[..], &rest.captures].concat(),
        ..Move::new("", first.from.clone(), rest.to.clone())
    }
}

/// Whether two moves lead to one position, by whatever landings.
pub(crate) fn have_one_outcome(one: &Move, other: &Move) -> bool {
    one.from == other.from
        && one.to == other.to
        && one.pushes == other.pushes
        && one.captures.len() == other.captures.len()
        && one.captures.iter().all(|cell| other.captures.contains(cell))
}

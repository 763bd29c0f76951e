//! Collects a plan that is being read, in twelve bytes a move for as long as its moves fit the puzzle.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use rustc_hash::FxHashMap;

use super::{Entry, Move, Moves, Plan};
use crate::plain::Replay;
use crate::puzzle::{Cell, Feature, Finite, Layout, Motion, Puzzle, Step};

pub struct PlanBuilder<'a> {
    plan: Plan,
    /// The label on each occupied cell, for moves that do not name their piece.
    labels: FxHashMap<u32, u32>,
    /// Where some rule has chains: the moves so far, for as long as they are legal.
    game: Option<(&'a Finite, Replay<'a, Finite>)>,
    ticker: Ticker<'a>,
    memory: Reservation,
}

impl<'a> PlanBuilder<'a> {
    pub fn new(puzzle: &'a Puzzle, budget: &'a Budget) -> Result<PlanBuilder<'a>, Stop> {
        let (moves, labels) = match &puzzle.0 {
            Layout::Finite(finite) if !finite.has_details() => {
                let labels = finite.pieces.iter().map(|piece| (piece.start, piece.label)).collect();
                (
                    Moves::Numbered {
                        puzzle: finite.clone(),
                        steps: Vec::new(),
                        lanes: Vec::new(),
                        details: Vec::new(),
                    },
                    labels,
                )
            }
            _ => (Moves::Listed(Vec::new()), FxHashMap::default()),
        };
        let game = match &puzzle.0 {
            Layout::Finite(finite) if finite.features().has(Feature::Chains) => {
                Some((&**finite, Replay::new(&**finite)))
            }
            _ => None,
        };
        Ok(PlanBuilder { plan: Plan(moves), labels, game, ticker: budget.ticker(), memory: budget.reserve(0)? })
    }

    /// Adds the moves from cell to cell of a typed path. Jumps in a row are one chain where the piece has that rule.
    pub fn push_path(&mut self, path: Move) -> Result<(), Stop> {
        let mover = self.game.as_ref().and_then(|(puzzle, replay)| {
            let piece = replay.position.occupant(&puzzle.board.find(&path.from).ok()?)?;
            Some((*puzzle, puzzle.setting.rule(puzzle.pieces[piece].label).motions()))
        });
        let is_chained =
            |from: &Cell, to: &Cell| mover.is_some_and(|(puzzle, motions)| is_chained(puzzle, motions, from, to));
        for one in path.parted(is_chained) {
            self.game.take_if(|(_, replay)| replay.play_stated(&one).is_err());
            self.push(Entry::Move(one))?;
        }
        Ok(())
    }

    pub fn push(&mut self, entry: Entry) -> Result<(), Stop> {
        self.ticker.tick()?;
        if let Moves::Numbered { puzzle, steps, .. } = &mut self.plan.0 {
            if let Entry::Move(one) = &entry
                && let Some(step) = numbered(puzzle, &mut self.labels, one)
            {
                steps.push(step);
                return if steps.len() % 4096 == 0 {
                    self.memory.resize(size_of_val(steps.as_slice()))
                } else {
                    Ok(())
                };
            }
            self.memory.resize(steps.len() * size_of::<Entry>())?;
            self.plan = Plan(Moves::Listed(self.plan.entries().collect()));
        }
        if let Moves::Listed(entries) = &mut self.plan.0 {
            let cells =
                if let Entry::Move(one) = &entry { one.via.len() + one.pushes.len() + one.captures.len() } else { 0 };
            self.memory.grow(size_of::<Entry>() + 32 + cells * size_of::<Cell>())?;
            entries.push(entry);
        }
        Ok(())
    }

    pub fn finish(self) -> Plan {
        self.plan
    }
}

fn numbered(puzzle: &Arc<Finite>, labels: &mut FxHashMap<u32, u32>, one: &Move) -> Option<Step> {
    let from = puzzle.board.find(&one.from).ok()?;
    let to = puzzle.board.find(&one.to).ok()?;
    let standing = labels.remove(&from);
    let label = if one.piece.is_empty() { standing } else { puzzle.setting.find_label(&one.piece) }?;
    labels.insert(to, label);
    // A false claim to leave is kept for the checker, and so are a lane's id and any details.
    let is_true = !one.leaves || puzzle.setting.labels[label as usize].leaves_at(to);
    (is_true && one.lane.is_none() && !one.has_details()).then_some(Step { label, from, to })
}

/// Whether the way between two cells is that of a jump which may be part of a chain.
fn is_chained(puzzle: &Finite, motions: &[Motion], from: &Cell, to: &Cell) -> bool {
    let (Some(grid), Ok(from), Ok(to)) = (puzzle.board.grid(), puzzle.board.find(from), puzzle.board.find(to)) else {
        return false;
    };
    let landing = |motion: &Motion| grid.shift(grid.shift(from, motion.dx, motion.dy)?, motion.dx, motion.dy);
    motions.iter().any(|motion| motion.manner.chains && landing(motion) == Some(to))
}

impl Move {
    /// A path through `via` as moves, of which the last keeps the notes. Hops in a row that are chained stay together.
    pub(crate) fn parted(mut self, is_chained: impl Fn(&Cell, &Cell) -> bool) -> impl Iterator<Item = Move> {
        let landings = std::mem::take(&mut self.via);
        let mut earlier = Vec::new();
        for (index, landing) in landings.iter().enumerate() {
            let before = self.via.last().unwrap_or(&self.from);
            let after = landings.get(index + 1).unwrap_or(&self.to);
            if is_chained(before, landing) && is_chained(landing, after) {
                self.via.push(landing.clone());
            } else {
                let from = std::mem::replace(&mut self.from, landing.clone());
                let via = std::mem::take(&mut self.via);
                earlier.push(Move { via, ..Move::between(&self.piece, from, landing.clone()) });
            }
        }
        earlier.into_iter().chain([self])
    }
}

//! Collects a plan that is being read, in twelve bytes a move for as long as its moves fit the puzzle.

use std::sync::Arc;

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use rustc_hash::FxHashMap;

use super::{Entry, Move, Moves, Plan};
use crate::puzzle::{Finite, Layout, Puzzle, Step};

pub struct PlanBuilder<'a> {
    plan: Plan,
    /// The label on each occupied cell, for moves that do not name their piece.
    labels: FxHashMap<u32, u32>,
    ticker: Ticker<'a>,
    memory: Reservation,
}

impl<'a> PlanBuilder<'a> {
    pub fn new(puzzle: &Puzzle, budget: &'a Budget) -> Result<PlanBuilder<'a>, Stop> {
        let (moves, labels) = match &puzzle.0 {
            Layout::Finite(finite) => {
                let labels = finite.pieces.iter().map(|piece| (piece.start, piece.label)).collect();
                (Moves::Numbered { puzzle: finite.clone(), steps: Vec::new(), lanes: Vec::new() }, labels)
            }
            Layout::Open(_) => (Moves::Listed(Vec::new()), FxHashMap::default()),
        };
        Ok(PlanBuilder { plan: Plan(moves), labels, ticker: budget.ticker(), memory: budget.reserve(0)? })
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
            self.memory.grow(size_of::<Entry>() + 32)?;
            entries.push(entry);
        }
        Ok(())
    }

    pub fn finish(self) -> Plan {
        self.plan
    }
}

fn numbered(puzzle: &Arc<Finite>, labels: &mut FxHashMap<u32, u32>, one: &Move) -> Option<Step> {
    let (from, to) = (puzzle.board.find(&one.from).ok()?, puzzle.board.find(&one.to).ok()?);
    let standing = labels.remove(&from);
    let label = if one.piece.is_empty() { standing } else { puzzle.setting.find_label(&one.piece) }?;
    labels.insert(to, label);
    // A false claim to leave is kept for the checker, and so is a lane's id.
    let is_true = !one.leaves || puzzle.setting.labels[label as usize].leaves_at(to);
    (is_true && one.lane.is_none()).then_some(Step { label, from, to })
}

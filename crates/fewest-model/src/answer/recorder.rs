//! Makes a plan of a solver's moves by replaying them, which gives each its label, its lane and its details.

use std::sync::Arc;

use super::{Detail, Moves, Plan};
use crate::plain::{Replay, WhichLane};
use crate::puzzle::{Action, Finite, Step};

impl Finite {
    /// Whether a move's step does not say all that it does.
    pub fn has_details(&self) -> bool {
        self.setting.has_effects() || self.setting.has_stops()
    }
}

pub struct Recorder<'a> {
    puzzle: &'a Arc<Finite>,
    pub replay: Replay<'a, Finite>,
    has_details: bool,
    lanes: Vec<u32>,
    details: Vec<Detail>,
}

impl<'a> Recorder<'a> {
    pub fn new(puzzle: &'a Arc<Finite>) -> Recorder<'a> {
        let replay = Replay::new(&**puzzle);
        Recorder { puzzle, replay, has_details: puzzle.has_details(), lanes: Vec::new(), details: Vec::new() }
    }

    /// Makes a move. The step that comes back has the label of its piece, which differs where labels were pooled.
    #[inline]
    pub fn step(&mut self, step: Step, lane: WhichLane<'_>) -> Result<Step, String> {
        let piece = self.replay.play_by(None, &step.from, &step.to, lane)?;
        Ok(self.note(piece, step))
    }

    /// The same for a move with its effects.
    pub fn action(&mut self, action: &Action) -> Result<Step, String> {
        let piece = self.replay.play_action(action)?;
        Ok(self.note(piece, action.step))
    }

    #[inline]
    fn note(&mut self, piece: usize, step: Step) -> Step {
        let Replay { position, lane, effects, stops, .. } = &self.replay;
        self.lanes.extend(*lane);
        if self.has_details {
            let effects = Action::new(step, effects).effects;
            self.details.push(Detail { effects, stops: *stops, leaves: position.is_gone(&**self.puzzle, piece) });
        }
        Step { label: self.puzzle.pieces[piece].label, ..step }
    }

    /// The plan of the steps that came back, if they reach the goal.
    pub fn finish(self, steps: Vec<Step>) -> Result<Plan, String> {
        self.replay.finish()?;
        Ok(Plan(Moves::Numbered { puzzle: self.puzzle.clone(), steps, lanes: self.lanes, details: self.details }))
    }
}

impl Plan {
    /// The plan of these moves, or why they are none.
    pub fn of_actions(puzzle: &Arc<Finite>, actions: &[Action]) -> Result<Plan, String> {
        let mut recorder = Recorder::new(puzzle);
        let steps = actions.iter().map(|action| recorder.action(action)).collect::<Result<_, _>>()?;
        recorder.finish(steps)
    }

    /// The same for moves that are no chains. `lanes` has the lane of each, or none.
    pub fn of_steps(puzzle: &Arc<Finite>, mut steps: Vec<Step>, lanes: &[u32]) -> Result<Plan, String> {
        let mut recorder = Recorder::new(puzzle);
        for (index, step) in steps.iter_mut().enumerate() {
            *step = recorder.step(*step, lanes.get(index).copied().map_or(WhichLane::Cheapest, WhichLane::Number))?;
        }
        recorder.finish(steps)
    }
}

//! The space of any puzzle on a finite board. It is the slowest, and takes what no other does.
//!
//! Moves come from the literal rules, so a new rule gets every search as soon as the keys hold all that it depends on.

mod estimates;
mod floor;
mod goals;
mod keys;
mod undoing;
mod unmoves;
mod walks;

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;
use fewest_base::work::{Meter, Work};
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{Action, Features, Finite, features};
use fewest_portfolio::{Share, Started, Task, resumed};
use fewest_search::{Copies, DEAD_END, Goals, Key, Space, Successors};

use crate::Sample;
use crate::free_moves::openings;
use crate::searches::{self, PuzzleSpace};
use crate::turns::{for_each_turn, turns_from};
use estimates::Estimates;
pub use keys::Lane;
pub(crate) use keys::{Keys, Phase};
use unmoves::Unmover;

pub const TAKES: Features = features![
    Grid,
    Hex,
    Graph,
    OneWay,
    KeepOut,
    Walls,
    Leaps,
    Rides,
    Glides,
    GlidesToPieces,
    Jumps,
    SidedJumps,
    Mirrors,
    Toward,
    MixedRules,
    Runs,
    Length,
    Turns,
    EmptySide,
    NoAttack,
    SharedLabels,
    Zones,
    FreePieces,
    Exits,
    GoalList,
    Blocks,
    Alike,
    Still,
    ClosedLanes,
    NoTurn,
    Clearance,
    Exclusive,
    Stops,
    OpenRun,
    ShortRides,
    Pushes,
    RowPushes,
    Captures,
    Chains,
    Quotas,
    PushCount
];

/// The goals are listed again, after a listing has failed, once the work has grown by this factor.
const LISTING_BACKOFF: Work = 4;
/// About what one step of listing the goals costs.
const WORK_PER_TRY: Work = 24;
/// A search lists no goals before it has done this much, since most toys are settled by then.
const FIRST_LISTING: Work = 50_000;

/// Fails, with a message that begins with `refusal`, if the puzzle has a feature that this space does not take.
pub fn require(puzzle: &Finite, refusal: &str) -> Result<(), Error> {
    let lacking = puzzle.features().beyond(TAKES).next();
    lacking.map_or(Ok(()), |feature| Err(Error::new(format!("{refusal} for a puzzle with {}", feature.phrase()))))
}

/// Breadth-first search and A*.
pub fn exact<'a>(puzzle: &'a Finite, task: &'a Task<'a>, share: Share) -> Started<'a> {
    resumed(task, share, |budget| General::informed(puzzle, budget), |space, task| searches::exact(space, task))
}

pub fn beams<'a>(puzzle: &'a Finite, task: &'a Task<'a>, share: Share) -> Started<'a> {
    resumed(task, share, |budget| General::informed(puzzle, budget), |space, task| searches::beams(space, task))
}

pub(crate) struct General {
    pub(crate) keys: Keys,
    estimates: Estimates,
}

impl General {
    /// Every estimate is 0.
    pub(crate) fn blind(puzzle: Arc<Finite>, budget: &Budget) -> Result<General, Stop> {
        Ok(General { keys: Keys::new(puzzle, budget)?, estimates: Estimates::default() })
    }

    pub(crate) fn informed(puzzle: &Finite, budget: &Budget) -> Result<General, Stop> {
        Ok(General { estimates: Estimates::new(puzzle, budget)?, ..General::blind(puzzle.clone().into(), budget)? })
    }
}

impl PuzzleSpace for General {
    fn puzzle(&self) -> &Finite {
        &self.keys.puzzle
    }

    fn copies<'a>(&'a self, threads: usize, _: &'a Budget) -> Result<Copies<'a>, Stop> {
        Copies::new(threads, || Ok(Mover { space: self, unmover: None, next_listing: FIRST_LISTING }))
    }

    fn estimate_of_start(&self) -> u64 {
        let estimate = self.estimates.of(&Position::start(self.puzzle()));
        // A run that is under way spares one.
        if estimate == DEAD_END {
            estimate
        } else {
            estimate.saturating_sub(self.puzzle().setting.open_run.is_some().into())
        }
    }

    fn actions(&self, keys: &[Key]) -> Vec<Action> {
        let puzzle = self.puzzle();
        let unlimited = Budget::unlimited();
        let mut position = Position::start(puzzle);
        let mut actions = Vec::new();
        for (earlier, key) in keys.iter().zip(&keys[1..]) {
            let leads_there = |next: &Position<u32>| self.keys.of_position(next) == *key;
            let turns = match self.keys.phase(earlier).is_opening {
                true => openings(puzzle, &unlimited),
                false => turns_from(puzzle, &position, &unlimited, |next, _| leads_there(next)),
            };
            let turns = turns.expect("no limit is set").into_iter().filter(|turn| leads_there(&turn.position));
            let turn = turns.min_by_key(|turn| turn.cost).expect("a turn leads to the next key");
            actions.extend(turn.actions);
            position = turn.position;
        }
        if puzzle.setting.count.is_per_push() { walks::shortened(puzzle, actions) } else { actions }
    }

    fn sample(&self, key: &[u64]) -> Sample<u32> {
        let labels = self.puzzle().pieces.iter().map(|piece| piece.label);
        labels.zip(self.keys.poses(key).map(|pose| self.keys.cell_of(pose))).collect()
    }
}

/// One thread's copy of the space. It keeps no budget, since a path that was found is traced whatever the limits.
struct Mover<'a> {
    space: &'a General,
    /// It is made when a search first goes backwards, since it takes memory for every cell.
    unmover: Option<Unmover<'a>>,
    next_listing: Work,
}

impl Space for Mover<'_> {
    fn words(&self) -> usize {
        self.space.keys.packing.words()
    }

    fn start(&mut self) -> Key {
        self.space.keys.of_start()
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let General { keys, estimates } = self.space;
        let puzzle = &*keys.puzzle;
        let per_successor = 100 + 20 * puzzle.pieces.len() + 10 * puzzle.move_work();
        meter.spend(puzzle.pieces.len() * (60 + 20 * puzzle.threat_work()))?;
        if keys.phase(key).is_opening {
            for opening in openings(puzzle, meter.budget())? {
                next.add_with(&keys.of_position(&opening.position), 0, estimates.of(&opening.position));
                meter.spend(per_successor)?;
            }
            return Ok(());
        }
        let mut poses = Vec::new();
        for_each_turn(puzzle, keys.position(key), usize::MAX, meter.budget(), |taken| {
            let estimate = estimates.of(taken.position);
            if next.wants(taken.cost, estimate) {
                keys.read_poses(taken.position, &mut poses);
                let phase = Phase {
                    turn: taken.next_turn,
                    barred: taken.is_barred.then(|| poses[taken.piece]),
                    is_opening: false,
                };
                next.add_with(&keys.pack(&poses, phase), taken.cost, estimate);
            }
            meter.spend(per_successor)
        })?;
        Ok(())
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        let keys = &self.space.keys;
        let cells: smallvec::SmallVec<[u32; 32]> = keys.poses(key).map(|pose| keys.cell_of(pose)).collect();
        keys.puzzle.misplaced(|piece| &cells[piece]) == 0 && !keys.poses(key).any(|pose| keys.has_stops_left(pose))
    }

    fn goal_work(&self) -> usize {
        self.space.puzzle().goal_work()
    }

    fn has_costs(&self) -> bool {
        let setting = &self.space.puzzle().setting;
        setting.count.adds_lengths() || setting.has_free_moves()
    }

    fn lists_predecessors(&self) -> bool {
        true
    }

    fn predecessors(&mut self, key: &[u64], earlier: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        if self.space.keys.phase(key).is_opening {
            return Ok(());
        } else if self.space.puzzle().has_details() {
            return undoing::list(&self.space.keys, key, earlier, meter);
        }
        let unmover = match &mut self.unmover {
            Some(unmover) => unmover,
            none => none.insert(Unmover::new(&self.space.keys, meter.budget())?),
        };
        unmover.list(key, earlier, meter)
    }

    fn goals(&mut self, work: Work, goals: &mut Goals<'_>, budget: &Budget) -> Result<bool, Stop> {
        if work < self.next_listing {
            return Ok(false);
        }
        self.next_listing = work.saturating_mul(LISTING_BACKOFF);
        let keys = &self.space.keys;
        let tries = (work / WORK_PER_TRY).try_into().unwrap_or(usize::MAX);
        goals::for_each(keys, tries, budget, |poses| {
            let mut phases = (0..keys.turns).flat_map(|turn| keys.phases(poses, turn));
            phases.try_for_each(|phase| goals(&keys.pack(poses, phase)))
        })
    }

    fn merges_states(&self) -> bool {
        let puzzle = self.space.puzzle();
        self.space.keys.turns > 1 || puzzle.has_counters() || puzzle.setting.open_run.is_some()
    }

    fn merge(&mut self, key: &mut [u64]) {
        let keys = &self.space.keys;
        let cells: Vec<u32> = keys.poses(key).map(|pose| keys.cell_of(pose)).collect();
        key.copy_from_slice(&keys.pack(&cells, Phase::default()));
    }
}

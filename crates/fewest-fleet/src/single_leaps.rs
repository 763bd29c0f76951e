//! A plan for runs, riders or jumpers from the [stricter puzzle](Finite::by_single_leaps) in which all only leap.
//!
//! The whole portfolio works on that one. Its plan is put in an order with long runs, and each run is cut short where
//! one or two of the piece's own moves do. That is for crowded boards, and for rules that `fleet` does not take.

use fewest_base::budget::{Budget, Stop, Ticker};
use fewest_base::work::Work;
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{Finite, Layout, Leapers, Puzzle, Step, features};
use fewest_portfolio::{Demand, Entry, Incumbent, Method, Pace, Start, Subtask, Task};
use rustc_hash::FxHashSet;

/// Against `fleet`'s weight of 1, once that is the one that gains.
const WEIGHT_WHEN_BEHIND: f64 = 0.1;

const NO_STEP: u32 = u32::MAX;

pub const SINGLE_LEAPS: Entry = Entry {
    name: "single leaps",
    takes: features![..Leapers::WITH_STOPS, Glides, GlidesToPieces, Jumps, SidedJumps, Mirrors],
    start: Start::Finite(|puzzle, task| {
        let stricter = Puzzle(Layout::Finite(puzzle.by_single_leaps()?.into()));
        Some(Box::new(SingleLeaps { puzzle, task, stricter, subtask: None, moves: None }))
    }),
};

struct SingleLeaps<'a> {
    puzzle: &'a Finite,
    task: &'a Task<'a>,
    stricter: Puzzle,
    subtask: Option<Subtask<'a>>,
    /// Of the last plan that was taken over.
    moves: Option<u64>,
}

impl SingleLeaps<'_> {
    /// Whether `fleet`, once it has a plan, does better with macro-moves of its own.
    fn is_outdone(&self, incumbent: &Incumbent) -> bool {
        let has_room = 2 * self.puzzle.pieces.len() <= self.puzzle.board.cell_count();
        has_room && self.puzzle.travellers().is_some() && incumbent.cost().is_some()
    }
}

impl Method for SingleLeaps<'_> {
    fn demand(&self, incumbent: &Incumbent, pace: Pace) -> Demand {
        match incumbent.cost() {
            None => Demand::Weight(1.0),
            Some(_) if self.is_outdone(incumbent) => Demand::Idle,
            Some(_) => Demand::Weight(if pace.own >= pace.rival { 1.0 } else { WEIGHT_WHEN_BEHIND }),
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let subtask = match &mut self.subtask {
            Some(subtask) => subtask,
            none => none.insert(Subtask::new(self.stricter.clone(), self.task)?),
        };
        let spent = subtask.advance(work, budget);
        let found = &subtask.incumbent;
        incumbent.plan_exists |= found.plan_exists;
        if let Some(steps) = found.steps()
            && found.cost() != self.moves
        {
            self.moves = found.cost();
            incumbent.offer_plan(found.method, self.puzzle, steps.to_vec());
            // These take two moves to commute unless they share a cell.
            if !self.puzzle.has_traffic_rules() {
                let steps = in_long_runs(self.puzzle, steps, budget)?;
                incumbent.offer_plan(found.method, self.puzzle, steps.clone());
                // A run that is cut short might miss a stop.
                if !self.puzzle.setting.has_stops() {
                    incumbent.offer_plan(found.method, self.puzzle, joined(self.puzzle, &steps, budget)?);
                }
            }
            budget.report(incumbent.progress());
        }
        spent.map(|spent| (!subtask.is_over()).then_some(spent))
    }
}

/// The same leaps, in an order in which each piece goes on for as long as it can.
fn in_long_runs(puzzle: &Finite, steps: &[Step], budget: &Budget) -> Result<Vec<Step>, Stop> {
    let _memory = budget.reserve(steps.len() * 40 + puzzle.board.slots() * 12)?;
    // For each step, the next one on the cell that it leaves and on the cell that it enters.
    let mut followers = vec![[NO_STEP; 2]; steps.len()];
    let mut waits_for = vec![0u8; steps.len()];
    let mut last_on = vec![None; puzzle.board.slots()];
    for (number, step) in (0u32..).zip(steps) {
        for (side, cell) in [(0u8, step.from), (1, step.to)] {
            if let Some((before, its_side)) = last_on[cell as usize] {
                followers[before as usize][usize::from(its_side)] = number;
                waits_for[number as usize] += 1;
            }
            last_on[cell as usize] = Some((number, side));
        }
    }
    let mut ready: Vec<u32> = (0..steps.len() as u32).filter(|&number| waits_for[number as usize] == 0).collect();
    let mut ordered = Vec::with_capacity(steps.len());
    while let Some(number) = ready.pop() {
        ordered.push(steps[number as usize]);
        for follower in followers[number as usize].into_iter().filter(|&follower| follower != NO_STEP) {
            waits_for[follower as usize] -= 1;
            if waits_for[follower as usize] == 0 {
                ready.push(follower);
            }
        }
    }
    Ok(ordered)
}

/// The same plan, with each run of one piece cut short wherever one or two of its own moves do.
fn joined(puzzle: &Finite, steps: &[Step], budget: &Budget) -> Result<Vec<Step>, Stop> {
    let _memory = budget.reserve(2 * size_of_val(steps))?;
    let mut position = Position::start(puzzle);
    let mut plan = Vec::new();
    let mut ticker = budget.ticker();
    for mut run in steps.chunk_by(|last, next| last.to == next.from) {
        let piece = position.occupant(&run[0].from).expect("the plan is legal");
        while let Some(next) = run.first() {
            ticker.tick()?;
            // Ever shorter parts of the run are tried, down to its first leap.
            let mut span = run.len();
            let mut landings = vec![next.to];
            while span > 1 {
                if let Some(way) = short_way(puzzle, &mut position, piece, run[span - 1].to, &mut ticker)? {
                    landings = way;
                    break;
                }
                span = span * 3 / 4;
            }
            for to in landings {
                let from = position.put(puzzle, piece, to);
                plan.push(Step { label: next.label, from, to });
            }
            run = &run[span..];
        }
    }
    Ok(plan)
}

/// The cells on which the piece lands on its way to `to`, if two moves or fewer take it there.
fn short_way(
    puzzle: &Finite,
    position: &mut Position<u32>,
    piece: usize,
    to: u32,
    ticker: &mut Ticker<'_>,
) -> Result<Option<Vec<u32>>, Stop> {
    let from = position.cells()[piece];
    let mut reach_from = |cell: u32| {
        let mut cells = Vec::new();
        position.put(puzzle, piece, cell);
        puzzle.reach(position, piece, |cell| {
            if position.occupant(&cell).is_none() {
                cells.push(cell);
            }
        });
        position.put(puzzle, piece, from);
        ticker.spend(1 + cells.len()).map(|()| cells)
    };
    let ahead: FxHashSet<u32> = reach_from(from)?.into_iter().collect();
    if from == to {
        return Ok(Some(Vec::new()));
    } else if ahead.contains(&to) {
        return Ok(Some(vec![to]));
    }
    // A ride need not have its reverse, so the way on from the corner is tested too.
    for corner in reach_from(to)?.into_iter().filter(|cell| ahead.contains(cell)) {
        if reach_from(corner)?.contains(&to) {
            return Ok(Some(vec![corner, to]));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use fewest_model::plain::{Outcome, replay, shortest};
    use fewest_testing::{brute_force, puzzle, random_puzzle};

    #[test]
    fn riders_reach_what_pebbles_reach_and_their_plans_replay() {
        let mut rng = Rng::with_seed(3);
        let budget = Budget::unlimited();
        let mut cases = 0;
        let mut shortened = 0;
        while cases < 400 {
            let riders = random_puzzle(&mut rng).finite().unwrap();
            let Some(stepwise) = riders.stepwise().filter(|_| riders.pebbles().is_none()) else { continue };
            let optimum = brute_force(&*riders);
            cases += 1;
            let Outcome::Found { actions, .. } = shortest(&stepwise, u64::MAX, &budget) else {
                assert_eq!(optimum, None, "{riders:?}");
                continue;
            };
            let steps: Vec<Step> = actions.iter().map(|action| action.step).collect();
            let steps = in_long_runs(&riders, &steps, &budget).unwrap();
            let cost = replay(&*riders, &joined(&riders, &steps, &budget).unwrap()).unwrap();
            assert!((optimum.unwrap()..=steps.len() as u64).contains(&cost), "{riders:?}");
            shortened += usize::from(cost < steps.len() as u64);
        }
        assert!(shortened > 0, "no run was cut short");
    }

    #[test]
    fn a_staircase_becomes_two_moves_of_a_rook() {
        let rook = puzzle("moves = 'rook'\nstart = 'R../.../...'\ngoal = '.../.../..R'").finite().unwrap();
        let cells = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2)].map(|cell| rook.board.find(&cell.into()).unwrap());
        let steps: Vec<Step> = cells.windows(2).map(|pair| Step { label: 0, from: pair[0], to: pair[1] }).collect();
        assert_eq!(replay(&*rook, &joined(&rook, &steps, &Budget::unlimited()).unwrap()), Ok(2));
    }
}

//! One robot among obstacles on a tree (Papadimitriou, Raghavan, Sudan and Tamaki, 1994), in polynomial time.
//!
//! The robot has one path, and obstacles get behind it only while it steps aside at a fork. `bound` chooses those forks
//! by dynamic programming, and `walk` clears the robot's way by a minimum-cost flow. The two mostly meet.

mod bound;
mod spine;
#[cfg(test)]
mod tests;
mod walk;

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Meter, Work};
use fewest_model::answer::evidence::fetch::Fetch;
use fewest_model::puzzle::{Finite, Target, features};
use fewest_portfolio::{Entry, Incumbent, Start, once};

use super::store::{METHOD, Store};
use spine::Spine;

/// The flows of a larger tree take too long.
const MOST_CELLS: usize = 1 << 13;
/// For the bound, and again for the plan.
const MOST_WORK: Work = 500 * MILLISECOND;

pub const TREE: Entry = Entry {
    name: "tree",
    takes: features![Grid, Graph, Walls, Leaps, SharedLabels, FreePieces],
    start: Start::Finite(|puzzle, _| {
        let mut robots = puzzle.pieces.iter().enumerate().filter(|(_, piece)| piece.goal != Target::Anywhere);
        let (number, robot) = robots.next()?;
        let is_only_robot = robots.next().is_none() && puzzle.label_of(number).pieces.len() == 1;
        if !is_only_robot || robot.goal.fixed().is_none() || puzzle.board.cell_count() > MOST_CELLS {
            return None;
        }
        once(true, move |budget, incumbent| solve(puzzle, budget, incumbent))
    }),
};

fn solve(puzzle: &Finite, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let Some(store) = &Store::new(puzzle, budget)? else { return Ok(()) };
    let Some(spine) = &Spine::new(store, budget)? else { return Ok(()) };
    let mut meter = Meter::new(budget);
    let distance = spine.path.len() as u64 - 1;
    // Each round rules out all costs below a limit, and the work grows quickly with that.
    let mut slack = 8;
    let mut turns = None;
    while turns.is_none() && meter.total < MOST_WORK {
        let Some(found) = bound::search(spine, distance + slack, &mut meter, budget)? else { break };
        if found.bound == u64::MAX {
            // The verdict has the better reason.
            return Ok(());
        }
        let evidence = Fetch::TreeCrossings { piece: store.loads[0].name.clone(), bound: found.bound };
        incumbent.offer_bound(METHOD, found.bound, Box::new(evidence));
        slack += slack / 2;
        turns = found.turns;
    }
    if let Some(moves) = walk::plan(spine, turns, incumbent.bound(), budget)? {
        incumbent.offer_plan(METHOD, puzzle, store.labelled(moves));
    }
    Ok(())
}

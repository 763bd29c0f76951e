//! Riders as [pebbles](crate::puzzle::Finite::stepwise): a plan of single leaps, cut short where one or two rides do.

use rustc_hash::FxHashSet;

use super::Options;
use super::fleet::Fleet;
use super::pebbles::construct;
use crate::budget::{Budget, Stop, Ticker};
use crate::plain::{Position, World};
use crate::puzzle::{Finite, Leapers, Pebbles, Step};
use crate::solve::portfolio::{Entry, Incumbent, Method, Start, once};
use crate::work::{MILLISECOND, Work};

/// Enough for a first plan of a few hundred pieces. The search that follows may need the rest.
const FLEET_WORK: Work = 200 * MILLISECOND;

pub(super) const RIDERS: Entry = Entry {
    name: "riders",
    takes: Pebbles::RIDERS,
    start: Start::Finite(|puzzle, task| {
        let stepwise = puzzle.pebbles().is_none().then(|| puzzle.stepwise())??;
        once(true, move |budget, incumbent| {
            stepwise.pebbles().map_or(Ok(()), |pebbles| plan(puzzle, &pebbles, task.options, budget, incumbent))
        })
    }),
};

fn plan(
    puzzle: &Finite,
    pebbles: &Pebbles<'_>,
    options: &Options,
    budget: &Budget,
    incumbent: &mut Incumbent,
) -> Result<(), Stop> {
    let mut as_pebbles = Incumbent::new(pebbles.puzzle);
    let ended = Fleet::new(Leapers { puzzle: pebbles.puzzle }, options).advance(
        FLEET_WORK,
        &budget.clone().silent(),
        &mut as_pebbles,
    );
    let steps =
        as_pebbles.steps().map_or_else(|| construct::plan(pebbles, budget), |steps| Ok(Some(steps.to_vec())))?;
    if let Some(steps) = steps {
        let joined = joined(puzzle, &steps, budget);
        incumbent.offer_plan("fleet", puzzle, steps);
        incumbent.offer_plan("fleet", puzzle, joined?);
        budget.report(incumbent.progress());
    }
    ended.map(drop)
}

/// The same plan, with each run of one piece cut short wherever one or two of its own moves do.
fn joined(puzzle: &Finite, steps: &[Step], budget: &Budget) -> Result<Vec<Step>, Stop> {
    let _memory = budget.reserve(2 * size_of_val(steps))?;
    let (mut position, mut plan, mut ticker) = (Position::start(puzzle), Vec::new(), budget.ticker());
    for mut run in steps.chunk_by(|last, next| last.to == next.from) {
        let piece = position.occupant(&run[0].from).expect("the plan is legal");
        while let Some(next) = run.first() {
            ticker.tick()?;
            let (mut span, mut way) = (run.len(), None);
            while span > 1 && way.is_none() {
                way = short_way(puzzle, &mut position, piece, run[span - 1].to, &mut ticker)?;
                span = if way.is_some() { span } else { span * 3 / 4 };
            }
            for to in way.unwrap_or_else(|| vec![next.to]) {
                plan.push(Step { label: next.label, from: position.put(puzzle, piece, to), to });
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
        puzzle.reach(position, piece, |cell| cells.extend(position.occupant(&cell).is_none().then_some(cell)));
        position.put(puzzle, piece, from);
        ticker.spend(1 + cells.len()).map(|()| cells)
    };
    let ahead: FxHashSet<u32> = reach_from(from)?.into_iter().collect();
    if from == to || ahead.contains(&to) {
        return Ok(Some((from != to).then_some(to).into_iter().collect()));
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
    use crate::plain::replay;
    use crate::testing::{brute_force, puzzle, random_puzzle, solve_checked};
    use crate::{Solver, Status};

    #[test]
    fn riders_reach_what_pebbles_reach_and_their_plans_replay() {
        let (mut rng, budget, mut cases, mut planned) = (Rng::with_seed(3), Budget::unlimited(), 0, 0);
        while cases < 400 {
            let riders = random_puzzle(&mut rng).finite().unwrap();
            let Some(stepwise) = riders.stepwise().filter(|_| riders.pebbles().is_none()) else { continue };
            let optimum = brute_force(&*riders);
            assert_eq!(optimum.is_some(), brute_force(&stepwise).is_some(), "{riders:?}");
            cases += 1;
            let mut incumbent = Incumbent::new(&*riders);
            if optimum > Some(0) {
                plan(&riders, &stepwise.pebbles().unwrap(), &Options::default(), &budget, &mut incumbent).unwrap();
                assert_eq!(replay(&*riders, incumbent.steps().unwrap()).ok(), incumbent.cost(), "{riders:?}");
                planned += 1;
            }
        }
        assert!(planned > 100);
    }

    #[test]
    fn a_staircase_becomes_two_moves_of_a_rook() {
        let rook = puzzle("moves = 'rook'\nstart = 'R../.../...'\ngoal = '.../.../..R'").finite().unwrap();
        let cells = [(0, 0), (1, 0), (1, 1), (2, 1), (2, 2)].map(|cell| rook.board.find(&cell.into()).unwrap());
        let steps: Vec<Step> = cells.windows(2).map(|pair| Step { label: 0, from: pair[0], to: pair[1] }).collect();
        assert_eq!(replay(&*rook, &joined(&rook, &steps, &Budget::unlimited()).unwrap()), Ok(2));
    }

    #[test]
    fn rooks_too_many_to_search_get_a_verdict_or_a_plan() {
        let rooks =
            |goal: &str| puzzle(&format!("moves = 'rook'\nstart = 'abcde/fghij/klmno/pqrst/uvwx.'\ngoal = '{goal}'"));
        assert_eq!(solve_checked(&rooks("bacde/fghij/klmno/pqrst/uvwx.")).status, Status::Impossible);
        let budget = Budget::unlimited().memory_limit(8 << 20);
        let answer = Solver::default().solve(&rooks("xwvut/srqpo/nmlkj/ihgfe/dcba."), &budget);
        assert_eq!(answer.status, Status::Feasible);
    }
}

//! Every method against the plain search, on random puzzles: all together as `solve` takes them, and each alone.
//!
//! Alone, a method need not settle a puzzle. But its plan must replay, its bound must hold, and `check` must agree.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::MILLISECOND;
use fewest_check::Ruling;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::{Answer, Status};
use fewest_pebbles::construct::CONSTRUCT;
use fewest_portfolio::{Options, publish};
use fewest_testing::{check_text, encloses, json_of};

use super::{Case, puzzles};
use crate::Solver;
use crate::methods::METHODS;

pub(super) fn trial(case: &mut Case<'_>) {
    let seed = case.seed;
    let optimum = puzzles::optimum(case.puzzle);
    let options = Options { seed, threads: if seed.is_multiple_of(50) { 2 } else { 1 }, ..Options::default() };
    // So that a method which never starts is missed.
    METHODS.iter().for_each(|entry| case.must_meet(entry.name, false));
    case.together(optimum, &options);
    if optimum != Some(0) {
        case.each_alone(optimum, &Options { plan: !seed.is_multiple_of(3), ..options });
    }
}

impl Case<'_> {
    /// Says whether the answer settles the puzzle.
    fn judge(&mut self, way: &'static str, answer: &Answer, optimum: Option<u64>) -> bool {
        let about = || format!("seed {}, {way}: {} is {:?}", self.seed, json_of(answer), optimum);
        assert!(encloses(answer, optimum), "{}", about());
        // To check a search, or a cost without its plan, is to do the plain search again.
        let is_searched = matches!(answer.reason.evidence, Evidence::Search(_));
        let is_full = self.seed.is_multiple_of(16);
        // And the walks of one length above the least are too many to list.
        let is_vague = answer.count.adds_lengths() && answer.status == Status::Feasible;
        if answer.method != "none" && (is_full || !is_searched) {
            let keeps_cost = answer.plan.is_some() || answer.cost.is_none() || (is_full && !is_vague);
            let bound_alone = || json_of(&Answer { cost: None, status: Status::Unknown, ..answer.clone() });
            let report = check_text(self.puzzle, &if keeps_cost { json_of(answer) } else { bound_alone() });
            assert_eq!(report.ruling(), Ruling::Verified, "{report}\n{}", about());
        }
        self.must_meet(way, answer.method != "none");
        matches!(answer.status, Status::Optimal | Status::Impossible)
    }

    fn together(&mut self, optimum: Option<u64>, options: &Options) {
        for (way, plan) in [("solve", true), ("solve without a plan", false)] {
            let answer = Solver::new(Options { plan, ..options.clone() }).solve(self.puzzle, &Budget::unlimited());
            assert!(self.judge(way, &answer, optimum), "seed {}, {way}", self.seed);
        }
        let patience = self.rng.u32(..4);
        let looks = AtomicU32::new(0);
        let is_cut = move || (looks.fetch_add(1, Relaxed) >= patience).then_some(Stop::Interrupt);
        let answer = Solver::new(options.clone()).solve(self.puzzle, &Budget::unlimited().stop_when(is_cut));
        self.judge("solve, interrupted", &answer, optimum);
    }

    /// Every other time there is a long plan to begin with, for the methods that only shorten one.
    fn each_alone(&mut self, optimum: Option<u64>, options: &Options) {
        // Only memory ends a search of an endless board.
        let budget =
            &Budget::unlimited().memory_limit(if self.puzzle.finite().is_some() { usize::MAX } else { 1 << 17 });
        let solver = Solver::new(options.clone());
        let task = solver.task(self.puzzle, budget);
        for entry in METHODS {
            let (Some(mut method), mut incumbent) = (task.start(entry), task.at_a_glance()) else { continue };
            if let Some(mut construct) = task.start(&CONSTRUCT).filter(|_| self.seed % 2 == 1) {
                construct.advance(0, budget, &mut incumbent).unwrap();
                incumbent.method = "none";
            }
            for work in [MILLISECOND / 4, MILLISECOND / 8] {
                match (!incumbent.is_settled()).then(|| method.advance(work, budget, &mut incumbent)) {
                    Some(Ok(Some(_))) => {}
                    Some(Err(stop)) if self.puzzle.finite().is_some() => panic!("seed {}: {stop}", self.seed),
                    _ => break,
                }
            }
            assert!(!incumbent.plan_exists || optimum.is_some(), "seed {}, {}", self.seed, entry.name);
            self.judge(entry.name, &publish(&task, incumbent, None), optimum);
        }
    }
}

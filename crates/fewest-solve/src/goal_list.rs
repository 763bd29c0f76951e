//! A list of goals, solved as one puzzle for each. The cheapest plan and the least bound among them are the list's.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_lone::single;
use fewest_model::answer::evidence::Evidence;
use fewest_model::answer::evidence::goals::Goals;
use fewest_model::answer::evidence::search::Searched;
use fewest_model::puzzle::{Features, Layout, Puzzle, features};
use fewest_portfolio::{Demand, Entry, Incumbent, Method, Pace, Start, Started, Subtask, Task};
use fewest_spaces::sliding;

/// No rule looks at the goal, so any feature would do. But what searches blocks is faster on the whole list.
const TAKES: Features = features![
    Grid,
    Hex,
    Graph,
    OpenBoard,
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
    NoAttack,
    SharedLabels,
    Zones,
    FreePieces,
    Exits,
    GoalList,
    Still,
    ClosedLanes,
    NoTurn,
    Clearance,
    Exclusive
];
/// The most goals that are worked on side by side.
const MOST_RUNNING: usize = 32;

pub(super) const ON_FINITE: Entry = Entry {
    name: "goal list",
    takes: TAKES,
    start: Start::Finite(|puzzle, task| {
        let is_open = matches!(task.puzzle.0, Layout::Open(_));
        // `pair` settles each way for two pebbles to choose their goals.
        let is_pair = puzzle.pebbles().is_some()
            && puzzle.setting.count.is_per_move()
            && puzzle.pairs_of_goals().next().is_some();
        (is_pair || (!is_open && !puzzle.choices.is_empty())).then(|| start(task, sliding::applies(puzzle)))?
    }),
};

pub(super) const ON_OPEN: Entry = Entry {
    name: "goal list on an open board",
    takes: TAKES,
    start: Start::Open(|puzzle, task| (!puzzle.choices.is_empty()).then(|| start(task, false))?),
};

fn start<'a>(task: &'a Task<'a>, has_rival: bool) -> Started<'a> {
    let list = task.puzzle.as_list()?;
    Some(Box::new(EachGoal { task, goals: list.choices(), list, has_rival, parts: Vec::new(), next: 0 }))
}

struct EachGoal<'a> {
    task: &'a Task<'a>,
    list: Puzzle,
    goals: usize,
    has_rival: bool,
    /// For the first goals of the list.
    parts: Vec<Subtask<'a>>,
    next: usize,
}

impl Method for EachGoal<'_> {
    fn demand(&self, _: &Incumbent, _: Pace) -> Demand {
        if self.parts.is_empty() && self.task.puzzle.choices() > 0 {
            Demand::Now(2 * MILLISECOND)
        } else {
            Demand::Weight(if self.has_rival { 0.5 } else { 1.0 })
        }
    }

    fn advance(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let spent = self.take_turns(work, budget, incumbent);
        if self.parts.len() == self.goals {
            self.offer_bound(incumbent);
        }
        budget.report(incumbent.progress());
        match spent? {
            None if self.parts.iter().any(|part| part.is_out_of_memory) => Err(Stop::Memory),
            spent => Ok(spent),
        }
    }
}

impl<'a> EachGoal<'a> {
    fn take_turns(&mut self, work: Work, budget: &Budget, incumbent: &mut Incumbent) -> Result<Option<Work>, Stop> {
        let mut running: Vec<usize> = (0..self.parts.len()).filter(|&goal| !self.parts[goal].is_over()).collect();
        let mut spent = 0;
        while spent <= work {
            budget.check()?;
            if running.len() < MOST_RUNNING && self.parts.len() < self.goals {
                self.next = running.len();
                running.push(self.parts.len());
                self.parts.push(self.part(self.list.with_goal(self.parts.len()))?);
            }
            let Some(&goal) = running.get(self.next).or(running.first()) else { return Ok(None) };
            let part = &mut self.parts[goal];
            let turn = part.advance(work / MOST_RUNNING as Work, budget);
            let of_goal = &part.incumbent;
            if let Some(cost) =
                of_goal.cost.as_ref().filter(|&cost| incumbent.cost.as_ref().is_none_or(|known| cost < known))
            {
                incumbent.offer(of_goal.method, cost.clone(), of_goal.plan.clone());
            }
            incumbent.plan_exists |= of_goal.plan_exists;
            if incumbent.cost.as_ref().is_some_and(|cost| *cost <= incumbent.gap.ceiling(&of_goal.bound)) {
                part.end();
            }
            spent += turn?;
            running.retain(|&goal| !self.parts[goal].is_over());
            self.next = running.partition_point(|&other| other <= goal);
        }
        Ok(Some(spent))
    }

    fn part(&self, puzzle: Puzzle) -> Result<Subtask<'a>, Stop> {
        let known = single::by_formula(&puzzle, self.task.options.plan);
        let mut part = Subtask::new(puzzle, self.task)?;
        part.incumbent = known.unwrap_or(part.incumbent);
        Ok(part)
    }

    fn offer_bound(&self, incumbent: &mut Incumbent) {
        let parts = || self.parts.iter().map(|part| &part.incumbent);
        let nearest = parts().filter(|of_goal| !of_goal.impossible).min_by_key(|of_goal| &of_goal.bound);
        // No search need be repeated beyond the least bound.
        let least = nearest.and_then(|of_goal| of_goal.bound.to_u64());
        let evidence = |of_goal: &Incumbent| match (&of_goal.evidence, least) {
            (Evidence::Search(_), Some(bound)) => Searched::Search { bound }.into(),
            (evidence, _) => evidence.clone(),
        };
        match nearest {
            None => {
                incumbent.prove_impossible(self.parts[0].incumbent.method, Goals::each(parts().map(evidence), true))
            }
            Some(of_goal) if of_goal.bound > incumbent.bound => {
                incumbent.offer_bound(of_goal.method, of_goal.bound.clone(), Goals::each(parts().map(evidence), false))
            }
            Some(_) => {}
        }
    }
}

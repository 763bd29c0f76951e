//! A state space from a few functions, and the searches on it as single calls.

use fewest_base::budget::{Budget, Progress, Stop};
use fewest_base::work::{MILLISECOND, Meter, Work};

use crate::search::{Finding, Key, Search};
use crate::space::{Copies, Goals, Space};
use crate::state::State;
use crate::successors::Successors;
use crate::{Beam, BestFirst, Census, Extent, Table, TwoEnded};

/// The work between two reports of progress.
const TURN: Work = 100 * MILLISECOND;
/// The states on which a claim that moves can be taken back is tried.
const TRIED_FOR_REVERSAL: usize = 64;

type Listing<'a, T, S> = Box<dyn Fn(&S, &mut Vec<T>) + Sync + 'a>;
type Question<'a, A, S> = Box<dyn Fn(&S) -> A + Sync + 'a>;

enum Moves<'a, S> {
    Unit(Listing<'a, S, S>),
    Costed(Listing<'a, (S, u32), S>),
}

/// A start, moves and a goal. Its other methods say what else you know, which makes the search faster.
///
/// ```
/// use fewest_search::{Budget, Problem};
///
/// // From 1 to 100, where adding 1 costs 2 and doubling costs 5.
/// let moves = |&n: &u32, next: &mut Vec<(u32, u32)>| {
///     next.extend([(n + 1, 2), (2 * n, 5)].into_iter().filter(|&(n, _)| n <= 100));
/// };
/// let outcome = Problem::with_costs(1, moves, |&n| n == 100).solve(&Budget::unlimited());
/// assert_eq!((outcome.optimum(), outcome.path.unwrap()), (Some(31), vec![1, 2, 3, 6, 12, 24, 25, 50, 100]));
/// ```
pub struct Problem<'a, S> {
    start: S,
    moves: Moves<'a, S>,
    is_goal: Question<'a, bool, S>,
    estimate: Option<Question<'a, u32, S>>,
    is_reversible: bool,
    goals: Option<Vec<S>>,
    threads: usize,
}

/// What a search has found out. A limit never makes it claim more than it has proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome<S> {
    /// The start, and the state after each move of the best path found.
    pub path: Option<Vec<S>>,
    /// What that path costs.
    pub cost: Option<u64>,
    /// No path costs less. `None` if there is no path at all.
    pub lower_bound: Option<u64>,
    /// The limit that came first.
    pub stopped: Option<Stop>,
    /// The states that were stored.
    pub states: u64,
}

impl<S> Outcome<S> {
    /// The cost of the path, if it is proved that none is cheaper.
    pub fn optimum(&self) -> Option<u64> {
        self.cost.filter(|_| self.cost == self.lower_bound)
    }

    /// Whether it is proved that there is no path.
    pub fn is_impossible(&self) -> bool {
        self.lower_bound.is_none()
    }
}

/// The distance to the goal of every state that has one.
pub struct Distances<S> {
    table: Table,
    _states: std::marker::PhantomData<fn() -> S>,
}

impl<S: State> Distances<S> {
    /// `None` if no goal can be reached from there.
    pub fn get(&self, state: &S) -> Option<u64> {
        self.table.distance(&key_of(state))
    }

    /// All states with their distances, the nearest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (S, u64)> {
        let state = |number| S::read(&self.table.key(number), 0);
        self.table.layers().flat_map(move |(distance, layer)| layer.map(move |number| (state(number), distance)))
    }
}

const fn words<S: State>() -> usize {
    if S::BITS == 0 { 1 } else { S::BITS.div_ceil(64) }
}

fn key_of<S: State>(state: &S) -> Key {
    let mut key = Key::from_elem(0, words::<S>());
    state.write(&mut key, 0);
    key
}

impl<'a, S: State + Send + Sync> Problem<'a, S> {
    /// `moves` adds to the list each state that one move leads to. It must list the same states each time.
    pub fn new(
        start: S,
        moves: impl Fn(&S, &mut Vec<S>) + Sync + 'a,
        is_goal: impl Fn(&S) -> bool + Sync + 'a,
    ) -> Problem<'a, S> {
        Problem::of(start, Moves::Unit(Box::new(moves)), Box::new(is_goal))
    }

    /// The same, where `moves` gives each state with the cost of the move.
    pub fn with_costs(
        start: S,
        moves: impl Fn(&S, &mut Vec<(S, u32)>) + Sync + 'a,
        is_goal: impl Fn(&S) -> bool + Sync + 'a,
    ) -> Problem<'a, S> {
        Problem::of(start, Moves::Costed(Box::new(moves)), Box::new(is_goal))
    }

    fn of(start: S, moves: Moves<'a, S>, is_goal: Question<'a, bool, S>) -> Problem<'a, S> {
        Problem { start, moves, is_goal, estimate: None, is_reversible: false, goals: None, threads: 1 }
    }

    /// Uses up to so many threads. The default is 1.
    #[must_use]
    pub fn threads(self, threads: usize) -> Problem<'a, S> {
        Problem { threads, ..self }
    }

    /// Guides the search. No path from a state to a goal may cost less than its estimate, or the result may be wrong.
    #[must_use]
    pub fn estimate(self, estimate: impl Fn(&S) -> u32 + Sync + 'a) -> Problem<'a, S> {
        Problem { estimate: Some(Box::new(estimate)), ..self }
    }

    /// Says that every move can be taken back by another of the same cost. That saves most of the memory.
    ///
    /// Panics if one of the first few moves cannot.
    #[must_use]
    pub fn reversible(self) -> Problem<'a, S> {
        let mut states = vec![key_of(&self.start)];
        for tried in 0..TRIED_FOR_REVERSAL {
            let Some(key) = states.get(tried).cloned() else { break };
            for (next, cost) in self.moves_from(&key) {
                let is_taken_back = self.moves_from(&next).contains(&(key.clone(), cost));
                assert!(is_taken_back, "the problem is said to be reversible, but a move cannot be taken back");
                if states.len() < TRIED_FOR_REVERSAL && !states.contains(&next) {
                    states.push(next);
                }
            }
        }
        Problem { is_reversible: true, ..self }
    }

    /// Lists all goals. If the problem is [reversible](Problem::reversible), a search then goes from both ends.
    #[must_use]
    pub fn goals(self, goals: impl IntoIterator<Item = S>) -> Problem<'a, S> {
        Problem { goals: Some(goals.into_iter().collect()), ..self }
    }

    fn moves_from(&self, key: &[u64]) -> Vec<(Key, u32)> {
        let mut costed = Vec::new();
        match &self.moves {
            Moves::Costed(moves) => moves(&S::read(key, 0), &mut costed),
            Moves::Unit(moves) => {
                let mut states = Vec::new();
                moves(&S::read(key, 0), &mut states);
                costed.extend(states.into_iter().map(|state| (state, 1)));
            }
        }
        costed.into_iter().map(|(state, cost)| (key_of(&state), cost)).collect()
    }

    fn copies(&self) -> Copies<'_> {
        let copy = |_| Listed { problem: self, states: Vec::new(), costed: Vec::new(), key: key_of(&self.start) };
        Copies::of((0..self.threads.max(1)).map(copy))
    }

    /// A cheapest path, or the proof that there is none. If a limit comes first, it has the bound proved so far.
    ///
    /// It searches breadth first. With costs or an estimate, it uses A*.
    pub fn solve(&self, budget: &Budget) -> Outcome<S> {
        let copies = &mut self.copies();
        if self.estimate.is_some() || copies.first().has_costs() {
            outcome(BestFirst::new(copies, budget), copies, budget)
        } else {
            outcome(TwoEnded::new(copies, budget), copies, budget)
        }
    }

    /// A cheap path where there are too many states to [solve](Problem::solve), by ever wider beams. It proves nothing.
    ///
    /// It goes on until a limit comes or a beam has held every state, so give the budget a limit.
    pub fn beam(&self, seed: u64, budget: &Budget) -> Outcome<S> {
        const PATIENCE: u64 = 100;
        let copies = &mut self.copies();
        outcome(Beam::new(copies, PATIENCE, seed, budget), copies, budget)
    }

    /// Counts the states at each distance from the start, and the cheapest solutions.
    pub fn census(&self, budget: &Budget) -> Result<Census<S>, Stop> {
        let census = Census::take(&mut self.copies(), Extent::WHOLE, true, budget)?;
        let Census { layers, is_complete, farthest, goal_distance, solutions, stopped } = census;
        let farthest = farthest.iter().map(|key| S::read(key, 0)).collect();
        Ok(Census { layers, is_complete, farthest, goal_distance, solutions, stopped })
    }

    /// The distance to the goal of every state that has one, or the limit that came first.
    ///
    /// Panics unless the problem is [reversible](Problem::reversible) and lists its [goals](Problem::goals).
    pub fn distances(&self, budget: &Budget) -> Result<Distances<S>, Stop> {
        assert!(self.is_reversible && self.goals.is_some(), "a table needs a reversible problem that lists its goals");
        let table = Table::new(&mut self.copies(), Extent::WHOLE, budget)?;
        table.stopped.map_or(Ok(Distances { table, _states: Default::default() }), Err)
    }
}

fn outcome<S: State>(search: Result<impl Search, Stop>, copies: &mut Copies<'_>, budget: &Budget) -> Outcome<S> {
    let mut outcome = Outcome { path: None, cost: None, lower_bound: Some(0), stopped: None, states: 0 };
    let mut search = match search {
        Ok(search) => search,
        Err(stop) => return Outcome { stopped: Some(stop), ..outcome },
    };
    while outcome.cost != outcome.lower_bound {
        let enough = outcome.cost.unwrap_or(u64::MAX);
        let finding = budget.check().and_then(|()| search.advance(copies, TURN, enough, budget));
        let lower_bound = search.bound().min(enough);
        outcome.lower_bound = Some(lower_bound);
        outcome.states = search.states();
        match finding {
            Ok(None) => {}
            Ok(Some(Finding::Path(path))) => {
                outcome.path = Some(path.keys.iter().map(|key| S::read(key, 0)).collect());
                outcome.cost = Some(path.cost);
            }
            Ok(Some(Finding::Exhausted)) => outcome.lower_bound = outcome.cost,
            Ok(Some(Finding::Spent)) => break,
            Err(stop) => return Outcome { stopped: Some(stop), ..outcome },
        }
        budget.report(Progress { cost: outcome.cost, lower_bound, positions: Some(outcome.states), decimals: 0 });
    }
    outcome
}

/// One thread's copy of a problem, with its buffers.
#[repr(align(128))]
struct Listed<'a, S> {
    problem: &'a Problem<'a, S>,
    states: Vec<S>,
    costed: Vec<(S, u32)>,
    key: Key,
}

impl<S: State> Listed<'_, S> {
    #[inline(always)]
    fn list(&mut self, key: &[u64], estimate: Option<&Question<'_, u32, S>>, next: &mut Successors) {
        let state = S::read(&key[..words::<S>()], 0);
        match &self.problem.moves {
            Moves::Unit(moves) => {
                self.states.clear();
                moves(&state, &mut self.states);
                for state in &self.states {
                    add(state, 1, estimate, &mut self.key, next);
                }
            }
            Moves::Costed(moves) => {
                self.costed.clear();
                moves(&state, &mut self.costed);
                for (state, cost) in &self.costed {
                    add(state, *cost, estimate, &mut self.key, next);
                }
            }
        }
    }
}

#[inline(always)]
fn add<S: State>(
    state: &S,
    cost: u32,
    estimate: Option<&Question<'_, u32, S>>,
    key: &mut [u64],
    next: &mut Successors,
) {
    let key = &mut key[..words::<S>()];
    key.fill(0);
    state.write(key, 0);
    next.add_with(key, cost.into(), estimate.map_or(0, |estimate| estimate(state)).into());
}

impl<S: State + Send + Sync> Space for Listed<'_, S> {
    fn words(&self) -> usize {
        words::<S>()
    }

    fn start(&mut self) -> Key {
        key_of(&self.problem.start)
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.list(key, self.problem.estimate.as_ref(), next);
        meter.spend(40)
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        (self.problem.is_goal)(&S::read(&key[..words::<S>()], 0))
    }

    fn has_costs(&self) -> bool {
        matches!(self.problem.moves, Moves::Costed(_))
    }

    fn is_reversible(&self) -> bool {
        self.problem.is_reversible
    }

    fn lists_predecessors(&self) -> bool {
        self.problem.is_reversible
    }

    fn predecessors(&mut self, key: &[u64], earlier: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.list(key, None, earlier);
        meter.spend(40)
    }

    fn goals(&mut self, _: Work, goals: &mut Goals<'_>, _: &Budget) -> Result<bool, Stop> {
        self.problem.goals.iter().flatten().try_for_each(|goal| goals(&key_of(goal)))?;
        Ok(self.problem.goals.is_some())
    }
}

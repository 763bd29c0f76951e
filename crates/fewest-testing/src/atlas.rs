//! What `explore` and `generate` must find, by brute force over the plain rules.

use std::collections::{BTreeMap, BTreeSet};

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::plain::{Counters, Position, World};
use fewest_model::puzzle::{Finite, Layout, Puzzle};

/// All that the game depends on between two turns, with interchangeable pieces in the order of their cells.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State<C> {
    cells: Vec<C>,
    counters: Vec<Counters>,
    turn: usize,
    /// The piece that has just had a run, if its side has the next turn too.
    barred: Option<usize>,
}

impl<C: Clone + Ord + std::hash::Hash> State<C> {
    fn of(world: &impl World<Cell = C>, position: &Position<C>) -> State<C> {
        let mut cells = position.cells().to_vec();
        let runner = position.sort(world, &mut cells);
        let counters = position.sorted_counters(world);
        let order = &world.setting().alternate;
        if order.iter().all(|side| *side == order[0]) {
            return State { cells, counters, turn: 0, barred: None };
        }
        let barred = runner.filter(|&piece| world.side_of(piece) == order[position.turn]);
        State { cells, counters, turn: position.turn, barred }
    }

    fn position(&self, world: &impl World<Cell = C>) -> Position<C> {
        let mut position = Position::new(world, self.cells.clone());
        position.counters.clone_from(&self.counters);
        position.turn = self.turn;
        position
    }

    fn is_goal(&self, world: &impl World<Cell = C>) -> bool {
        world.misplaced(|piece| &self.cells[piece]) == 0
    }

    /// The states after one move or one whole run, each with what that costs.
    fn turns(&self, world: &impl World<Cell = C>, budget: &Budget) -> BTreeSet<(State<C>, u64)> {
        let mut found = BTreeSet::new();
        let first = self.position(world);
        for piece in (0..self.cells.len()).filter(|&piece| Some(piece) != self.barred) {
            let mut running = vec![first.clone()];
            let mut reached = BTreeSet::new();
            while let Some(mut position) = running.pop() {
                let is_listed = position.for_each_move(world, piece, budget, |next, to, price| {
                    if !world.setting().count.joins_runs() {
                        found.insert((State::of(world, next), price));
                    } else if reached.insert((to.clone(), next.counters(piece))) {
                        found.insert((State::of(world, next), 1));
                        running.push(next.clone());
                    }
                    Ok::<(), Stop>(())
                });
                assert_eq!(is_listed, Ok(true));
            }
        }
        found
    }
}

/// The positions at one distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layer {
    pub positions: u64,
    /// Those among them that meet the goal.
    pub goals: u64,
}

/// The whole layers around a start, up to the first that passes a number of states.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// By distance.
    pub layers: BTreeMap<u64, Layer>,
    /// The distance at which the survey ended, unless it saw everything.
    pub horizon: Option<u64>,
    /// The distance of the goal, and the number of optimal solutions.
    pub goal: Option<(u64, Int)>,
}

impl Survey {
    pub fn of(puzzle: &Puzzle, most_states: usize) -> Survey {
        match (puzzle.finite(), &puzzle.0) {
            (Some(finite), _) => Survey::around(&*finite, &Position::start(&*finite), most_states),
            (None, Layout::Open(open)) => Survey::around(open, &Position::start(open), most_states),
            (None, Layout::Finite(_)) => unreachable!("a finite board is laid out"),
        }
    }

    /// By Dijkstra's algorithm, which carries the number of cheapest ways to each state along.
    pub fn around<W: World>(world: &W, start: &Position<W::Cell>, most_states: usize) -> Survey {
        let budget = Budget::unlimited();
        let mut survey = Survey::default();
        let mut settled = BTreeSet::new();
        let mut arrangements = BTreeSet::new();
        let mut pending = BTreeMap::from([(0, BTreeMap::from([(State::of(world, start), Int::ONE)]))]);
        while let Some((distance, mut states)) = pending.pop_first() {
            states.retain(|state, _| settled.insert(state.clone()));
            for state in states.keys().filter(|state| arrangements.insert(state.cells.clone())) {
                let layer = survey.layers.entry(distance).or_default();
                layer.positions += 1;
                layer.goals += u64::from(state.is_goal(world));
            }
            let at_goal = states.iter().filter(|(state, _)| state.is_goal(world));
            let solutions = at_goal.fold(Int::ZERO, |sum, (_, ways)| &sum + ways);
            if survey.goal.is_none() && solutions != 0 {
                survey.goal = Some((distance, solutions));
            }
            if settled.len() > most_states {
                survey.horizon = Some(distance);
                break;
            }
            for (state, ways) in states {
                for (next, cost) in state.turns(world, &budget).into_iter().filter(|turn| !settled.contains(&turn.0)) {
                    let sum = pending.entry(distance + cost).or_default().entry(next).or_insert(Int::ZERO);
                    *sum = &*sum + &ways;
                }
            }
        }
        survey
    }
}

/// A placement from which the goal can be reached.
pub struct Solvable {
    /// By piece.
    pub cells: Vec<u32>,
    pub distance: u64,
    pub solutions: Int,
}

/// All such placements, unless more than `most` ways to put the pieces down would have to be tried.
pub fn solvable_placements(puzzle: &Finite, most: usize) -> Option<Vec<Solvable>> {
    let placements = placements(puzzle, most)?;
    let budget = Budget::unlimited();
    // For each state, those that lead to it in one turn, with that turn's cost.
    let mut sources: BTreeMap<_, Vec<(State<u32>, u64)>> = BTreeMap::new();
    let mut seen = placements.clone();
    let mut waiting = Vec::from_iter(placements.clone());
    while let Some(state) = waiting.pop() {
        for (next, cost) in state.turns(puzzle, &budget) {
            sources.entry(next.clone()).or_default().push((state.clone(), cost));
            if seen.insert(next.clone()) {
                waiting.push(next);
            }
        }
    }

    let goals = seen.into_iter().filter(|state| state.is_goal(puzzle));
    let mut pending = BTreeMap::from([(0, BTreeMap::from_iter(goals.map(|state| (state, Int::ONE))))]);
    let mut settled = BTreeSet::new();
    let mut solvable = Vec::new();
    while let Some((distance, states)) = pending.pop_first() {
        for (state, solutions) in states.into_iter().filter(|(state, _)| settled.insert(state.clone())) {
            for (source, cost) in sources.remove(&state).unwrap_or_default() {
                let sum = pending.entry(distance + cost).or_default().entry(source).or_insert(Int::ZERO);
                *sum = &*sum + &solutions;
            }
            if placements.contains(&state) {
                solvable.push(Solvable { cells: state.cells, distance, solutions });
            }
        }
    }
    Some(solvable)
}

fn placements(puzzle: &Finite, most: usize) -> Option<BTreeSet<State<u32>>> {
    let mut partial = vec![Vec::<u32>::new()];
    for piece in 0..puzzle.pieces.len() {
        let mut longer = Vec::new();
        for cells in &partial {
            for cell in puzzle.board.cells().filter(|&cell| may_stand(puzzle, piece, cell)) {
                if cells.iter().enumerate().all(|(other, &at)| !collide(puzzle, (piece, cell), (other, at))) {
                    longer.push([&cells[..], &[cell]].concat());
                }
            }
            if longer.len() > most {
                return None;
            }
        }
        partial = longer;
    }
    Some(partial.into_iter().map(|cells| State::of(puzzle, &Position::new(puzzle, cells))).collect())
}

/// A car keeps the row or the column that it starts in.
fn may_stand(puzzle: &Finite, piece: usize, cell: u32) -> bool {
    let motions = puzzle.setting.rule(puzzle.pieces[piece].label).motions();
    let is_car = !motions.is_empty() && motions.iter().all(|motion| motion.gait.drives());
    let keeps_lane = puzzle.board.grid().filter(|_| is_car).is_none_or(|grid| {
        let (x, y) = grid.coordinates(cell);
        let (start_x, start_y) = grid.coordinates(puzzle.pieces[piece].start);
        if motions[0].dy == 0 { y == start_y } else { x == start_x }
    });
    keeps_lane && puzzle.fits(puzzle.label_of(piece), cell)
}

/// Each is a piece with its cell.
fn collide(puzzle: &Finite, one: (usize, u32), other: (usize, u32)) -> bool {
    if [one, other].iter().any(|&(piece, cell)| puzzle.label_of(piece).leaves_at(cell)) {
        return false;
    }
    let body = |(piece, cell): (usize, u32)| puzzle.body(puzzle.label_of(piece), cell);
    body(one).any(|cell| body(other).any(|covered| covered == cell))
        || puzzle.driving().is_some_and(|driving| driving.exclude_each_other(one.1, other.1))
}

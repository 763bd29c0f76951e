//! What `explore` and `generate` must find, by brute force over the plain rules.

use std::collections::{BTreeMap, BTreeSet};

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::plain::{Counters, Position, World};
use fewest_model::puzzle::{Finite, Layout, Puzzle, TAKEN};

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
        let mut position = Position::with_counters(world, self.cells.clone(), self.counters.clone());
        position.turn = self.turn;
        position
    }

    fn is_goal(&self, world: &impl World<Cell = C>) -> bool {
        self.position(world).misplaced(world) == 0
    }

    /// The states that free moves lead to from a position, its own among them.
    fn for_free(world: &impl World<Cell = C>, position: Position<C>) -> BTreeSet<State<C>> {
        let mut seen = BTreeSet::from([position.state(world)]);
        let mut found = BTreeSet::new();
        let mut waiting = vec![position];
        while let Some(mut position) = waiting.pop() {
            found.insert(State::of(world, &position));
            for piece in (0..world.pieces().len())
                .filter(|_| world.setting().count.is_per_push() || world.setting().count.joins_runs())
            {
                let is_listed = position.for_each_move(world, piece, &Budget::unlimited(), |next, _, price| {
                    if price == 0 && seen.insert(next.state(world)) {
                        waiting.push(next.clone());
                    }
                    Ok::<(), Stop>(())
                });
                assert_eq!(is_listed, Ok(true));
            }
        }
        found
    }

    /// Where only pushes count: the states that walks lead to. Else only this one.
    fn walks(&self, world: &impl World<Cell = C>) -> BTreeSet<State<C>> {
        match world.setting().count.is_per_push() {
            true => State::for_free(world, self.position(world)),
            false => BTreeSet::from([self.clone()]),
        }
    }

    /// The states after any walk and one turn that costs something, each with that cost.
    fn paid_turns(&self, world: &impl World<Cell = C>, budget: &Budget) -> BTreeSet<(State<C>, u64)> {
        self.walks(world).iter().flat_map(|walk| walk.turns(world, budget)).filter(|&(_, cost)| cost > 0).collect()
    }

    fn has_free_goal(&self, world: &impl World<Cell = C>) -> bool {
        self.walks(world).iter().any(|walk| walk.is_goal(world))
    }

    /// The states after one move or one whole run, each with what that costs.
    fn turns(&self, world: &impl World<Cell = C>, budget: &Budget) -> BTreeSet<(State<C>, u64)> {
        let mut found = BTreeSet::new();
        let first = self.position(world);
        for piece in (0..self.cells.len()).filter(|&piece| Some(piece) != self.barred) {
            let mut running = vec![first.clone()];
            let mut reached = BTreeSet::new();
            while let Some(mut position) = running.pop() {
                let is_listed = position.for_each_move(world, piece, budget, |next, _, price| {
                    if !world.setting().count.joins_runs() {
                        found.insert((State::of(world, next), price));
                    } else if reached.insert(next.state(world)) {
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
        let first = match start.runner {
            Some(_) => State::for_free(world, start.clone()),
            None => BTreeSet::from([State::of(world, start)]),
        };
        let mut pending = BTreeMap::from([(0, BTreeMap::from_iter(first.into_iter().map(|state| (state, Int::ONE))))]);
        while let Some((distance, mut states)) = pending.pop_first() {
            states.retain(|state, _| !settled.contains(state));
            for state in states.keys().flat_map(|state| state.walks(world)) {
                if arrangements.insert(state.cells.clone()) {
                    let layer = survey.layers.entry(distance).or_default();
                    layer.positions += 1;
                    layer.goals += u64::from(world.misplaced(|piece| &state.cells[piece]) == 0);
                }
                settled.insert(state);
            }
            let at_goal = states.iter().filter(|(state, _)| state.has_free_goal(world));
            let solutions = at_goal.fold(Int::ZERO, |sum, (_, ways)| &sum + ways);
            if survey.goal.is_none() && solutions != 0 {
                survey.goal = Some((distance, solutions));
            }
            if settled.len() > most_states {
                survey.horizon = Some(distance);
                break;
            }
            for (state, ways) in states {
                for (next, cost) in
                    state.paid_turns(world, &budget).into_iter().filter(|turn| !settled.contains(&turn.0))
                {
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
        for (next, cost) in state.paid_turns(puzzle, &budget) {
            sources.entry(next.clone()).or_default().push((state.clone(), cost));
            if seen.insert(next.clone()) {
                waiting.push(next);
            }
        }
    }

    let goals = seen.into_iter().filter(|state| state.has_free_goal(puzzle));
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
            let on_board = puzzle.board.cells().filter(|&cell| may_stand(puzzle, piece, cell));
            for cell in on_board.chain(puzzle.setting.has_captures().then_some(TAKEN)) {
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

/// A car keeps the row or the column that it starts in, and a piece with stops starts on the board.
fn may_stand(puzzle: &Finite, piece: usize, cell: u32) -> bool {
    let motions = puzzle.setting.rule(puzzle.pieces[piece].label).motions();
    let is_car = !motions.is_empty() && motions.iter().all(|motion| motion.gait.drives());
    let keeps_lane = puzzle.board.grid().filter(|_| is_car).is_none_or(|grid| {
        let (x, y) = grid.coordinates(cell);
        let (start_x, start_y) = grid.coordinates(puzzle.pieces[piece].start);
        if motions[0].dy == 0 { y == start_y } else { x == start_x }
    });
    let label = puzzle.label_of(piece);
    keeps_lane && puzzle.fits(label, cell) && !(label.stops.is_some() && label.is_gone_at_once(cell))
}

/// Each is a piece with its cell.
fn collide(puzzle: &Finite, one: (usize, u32), other: (usize, u32)) -> bool {
    if [one, other].iter().any(|&(piece, cell)| cell == TAKEN || puzzle.label_of(piece).is_gone_at_once(cell)) {
        return false;
    }
    let body = |(piece, cell): (usize, u32)| puzzle.body(puzzle.label_of(piece), cell);
    body(one).any(|cell| body(other).any(|covered| covered == cell))
        || puzzle.driving().is_some_and(|driving| driving.exclude_each_other(one.1, other.1))
}

//! Makes the scene of a puzzle and its plan: of the whole board where that fits, and else of a folded one.

use std::borrow::Cow;
use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_inspect::Inspection;
use fewest_model::answer::evidence::Marks;
use fewest_model::answer::{Entry, Move, Moves, Plan, Repeat, Schedule};
use fewest_model::format::squares;
use fewest_model::plain::{Replay, WhichLane, World, lanes_of};
use fewest_model::puzzle::{Choice, Finite, FiniteBoard, LEFT, Layout, Puzzle, Space, Step, TAKEN, Target};
use fewest_model::schedule::movers;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects;
use super::findings::Findings;
use super::fold;
use super::goals::Goals;
use super::roles::has_pushes;
use super::scene::{Animation, ClosedLanes, Hop, NOWHERE, Scene, check_length, mismatched_plan};
use super::stage::{Lattice, Stage, too_large};
use super::stops::Stops;
use super::together::Together;

const MOST_PIECES: usize = 1_000_000;
/// An open rectangle is drawn whole if no side has more cells than this for each piece.
const SIDE_PER_PIECE: i64 = 64;
const LONGEST_WHOLE_SIDE: i64 = 2048;
/// What a move or a piece takes in the scene and in the page together.
const BYTES_PER_MOVE: usize = 64;
const BYTES_PER_MOVE_WITH_EFFECTS: usize = 600;
const BYTES_PER_PIECE: usize = 400;
const BYTES_PER_FINDING: usize = 100;

impl Scene {
    /// Refuses a plan that no picture holds, before any work is spent on it.
    pub(super) fn check_plan_length(plan: Option<&Plan>) -> Result<(), Error> {
        check_length(plan.map_or(0, |plan| plan.entries().len()))
    }

    /// The plan must be legal.
    pub(super) fn new(puzzle: &Puzzle, plan: Option<&Plan>, budget: &Budget) -> Result<Scene, Error> {
        Scene::marked(puzzle, plan, None, &Marks::default(), budget)
    }

    /// The board alone, with what was found on it.
    pub(super) fn inspected(inspection: &Inspection, budget: &Budget) -> Result<Scene, Error> {
        let parts = inspection.reach.iter().flat_map(|reach| &reach.parts);
        let findings = parts.map(|part| part.cells.len()).sum::<usize>() + inspection.dead_ends.len();
        let _memory = budget.reserve(findings * BYTES_PER_FINDING)?;
        let mut scene =
            Scene::on_finite(fewest_inspect::board_of(inspection), false, &[], Vec::new(), None, &Marks::default())?;
        Arc::make_mut(&mut scene.setting).has_goal = false;
        scene.goals = Goals::none();
        scene.exits.clear();
        scene.stops = Stops::default();
        scene.findings = Some(Findings::new(inspection));
        Ok(scene)
    }

    pub(super) fn marked(
        puzzle: &Puzzle,
        plan: Option<&Plan>,
        schedule: Option<&Schedule>,
        marks: &Marks,
        budget: &Budget,
    ) -> Result<Scene, Error> {
        let pieces = piece_count(puzzle);
        if pieces > MOST_PIECES {
            return Err(too_large(format!("it has {pieces} pieces, and a picture holds {MOST_PIECES}")));
        }
        let moves = plan.map_or(0, |plan| plan.entries().len());
        let _memory = budget.reserve(moves * BYTES_PER_MOVE + pieces * BYTES_PER_PIECE)?;
        if let Layout::Open(open) = &puzzle.0 {
            let most = (SIDE_PER_PIECE * pieces as i64).min(LONGEST_WHOLE_SIDE);
            let is_small = matches!(&open.space, Space::Rectangle { width, height } if *width.max(height) <= most);
            if !is_small {
                return fold::scene(open, plan, marks);
            }
        }
        let finite = puzzle.finite().ok_or_else(mismatched_plan)?;
        if finite.setting.has_effects() {
            let _memory = budget.reserve(moves * BYTES_PER_MOVE_WITH_EFFECTS)?;
            return Scene::with_effects(&finite, squares(puzzle).is_some(), plan, marks);
        }
        let Some(steps) = plan.map_or(Some(Cow::default()), |plan| steps(plan, &finite)) else {
            return match &puzzle.0 {
                Layout::Open(open) => fold::scene(open, plan, marks),
                Layout::Finite(_) => Err(mismatched_plan()),
            };
        };
        let lanes = match plan {
            Some(plan) => lanes(plan, &steps, &finite).ok_or_else(mismatched_plan)?,
            None => Vec::new(),
        };
        let schedule = match schedule {
            Some(given) if given.times.len() == steps.len() => Some(given.clone()),
            _ if Schedule::applies_to(puzzle).is_ok() => Schedule::earliest(&finite, &steps, &lanes, false),
            _ => None,
        };
        Scene::on_finite(&finite, squares(puzzle).is_some(), &steps, lanes, schedule, marks)
    }

    /// Where moves push, capture or are chains.
    fn with_effects(puzzle: &Finite, has_squares: bool, plan: Option<&Plan>, marks: &Marks) -> Result<Scene, Error> {
        let scene = Scene::on_finite(puzzle, has_squares, &[], Vec::new(), None, marks)?;
        let (animation, ends) = effects::animate(puzzle, plan, &scene.stage)?;
        let mut with_one_goal = puzzle.clone();
        let is_met = |choice: &Choice<u32>| {
            with_one_goal.choices = vec![choice.clone()];
            with_one_goal.misplaced(|piece| &ends[piece]) == 0
        };
        let pattern = |choice: &Choice<u32>| Some((pattern(puzzle, choice)?, choice.quotas.clone()));
        let goals = Goals::with_test(&puzzle.setting, &puzzle.pieces, &puzzle.choices, is_met, pattern);
        let goals = goals.renumbered(|&cell| Some(place_of(&puzzle.board, cell))).ok_or_else(mismatched_plan)?;
        Ok(Scene { animation, goals, ..scene })
    }

    fn on_finite(
        puzzle: &Finite,
        has_squares: bool,
        steps: &[Step],
        lanes: Vec<u32>,
        schedule: Option<Schedule>,
        marks: &Marks,
    ) -> Result<Scene, Error> {
        check_length(steps.len())?;
        let stage = match &puzzle.board {
            FiniteBoard::Grid(grid) => Stage::Lattice(Lattice::of_grid(grid, has_squares)?),
            FiniteBoard::Network(network) => Stage::Graph(Arc::from(network.clone())),
        };
        let place = |cell: u32| place_of(&puzzle.board, cell);
        let movers = movers(puzzle, steps).ok_or_else(mismatched_plan)?;
        let hop = |(frame, (step, &piece)): (u32, (&Step, &u32))| Hop { piece, to: place(step.to), frame };
        let animation = Animation {
            hops: (1..).zip(steps.iter().zip(&movers)).map(hop).collect(),
            lanes,
            together: schedule.and_then(|schedule| Together::new(puzzle, steps, &movers, &schedule)),
            ..Animation::default()
        };
        let goals = goals(puzzle, steps, &movers).renumbered(|&cell| Some(place(cell))).ok_or_else(mismatched_plan)?;
        let marked = [&marks.pieces, &marks.cells]
            .map(|cells| cells.iter().filter_map(|cell| puzzle.board.find(cell).ok()).map(place).collect());
        Ok(Scene {
            barred: barred(puzzle),
            closed_lanes: closed_lanes(puzzle),
            parked: parked(puzzle),
            exits: exits(puzzle),
            stops: Stops::new(puzzle, steps, &movers),
            ..Scene::staged(stage, &puzzle.setting, goals, animation, marked)
        })
    }
}

pub(super) fn place_of(board: &FiniteBoard, cell: u32) -> u32 {
    match board {
        _ if cell == TAKEN || cell == LEFT => NOWHERE,
        FiniteBoard::Grid(grid) => {
            let (x, y) = grid.coordinates(cell);
            y * grid.width() + x
        }
        FiniteBoard::Network(_) => cell,
    }
}

fn places_of(puzzle: &Finite, cells: &[u32]) -> Vec<u32> {
    cells.iter().map(|&cell| place_of(&puzzle.board, cell)).collect()
}

fn barred(puzzle: &Finite) -> Vec<(Vec<u32>, Vec<u32>)> {
    let mut lists: Vec<(Vec<u32>, Vec<u32>)> = Vec::new();
    let mut numbers = FxHashMap::default();
    for (number, label) in (0..).zip(&puzzle.setting.labels) {
        let Some(cells) = &label.keep_out else { continue };
        let list = *numbers.entry(cells.as_ptr()).or_insert(lists.len());
        if list == lists.len() {
            lists.push((places_of(puzzle, cells), Vec::new()));
        }
        lists[list].1.push(number);
    }
    lists
}

fn exits(puzzle: &Finite) -> Vec<(Vec<u32>, u32)> {
    let mut exits = Vec::new();
    let mut known = FxHashSet::default();
    for (number, label) in (0..).zip(&puzzle.setting.labels) {
        let Some(exit) = &label.exit else { continue };
        if known.insert(Arc::as_ptr(exit)) {
            exits.push((places_of(puzzle, &exit.cells), number));
        }
    }
    exits
}

fn parked(puzzle: &Finite) -> Vec<u32> {
    if puzzle.setting.has_captures() || has_pushes(&puzzle.setting) {
        return Vec::new();
    }
    let mut cells = Vec::new();
    for piece in &puzzle.pieces {
        let label = &puzzle.setting.labels[piece.label as usize];
        if puzzle.setting.is_still(piece.label) && !label.is_gone_at_once(piece.start) {
            cells.extend(puzzle.body(label, piece.start));
        }
    }
    places_of(puzzle, &cells)
}

fn closed_lanes(puzzle: &Finite) -> Vec<ClosedLanes> {
    let mut lists: Vec<ClosedLanes> = Vec::new();
    let mut numbers = FxHashMap::default();
    for (number, label) in (0..).zip(&puzzle.setting.labels).filter(|&(number, _)| !puzzle.setting.is_still(number)) {
        let Some(lanes) = &label.closed_lanes else { continue };
        let list = *numbers.entry(lanes.as_ptr()).or_insert(lists.len());
        if list == lists.len() {
            lists.push((lanes.clone(), Vec::new()));
        }
        lists[list].1.push(number);
    }
    lists
}

/// The lane of each move: the one that it names, or else the cheapest that is open. `None` if a move is illegal.
fn lanes(plan: &Plan, steps: &[Step], puzzle: &Finite) -> Option<Vec<u32>> {
    if !puzzle.board.table().is_some_and(|table| table.has_parallel_lanes) {
        return Some(lanes_of(puzzle, steps));
    }
    let mut replay = Replay::new(puzzle);
    let mut lanes = Vec::with_capacity(steps.len());
    for (step, entry) in steps.iter().zip(plan.entries()) {
        let Entry::Move(one) = entry else { return None };
        let named = one.lane.as_deref().map_or(WhichLane::Cheapest, WhichLane::Id);
        replay.play_by(None, &step.from, &step.to, named).ok()?;
        lanes.push(replay.lane?);
    }
    Some(lanes)
}

fn goals(puzzle: &Finite, steps: &[Step], movers: &[u32]) -> Goals<u32> {
    let mut ends: Vec<u32> = puzzle.pieces.iter().map(|piece| piece.start).collect();
    for (step, &piece) in steps.iter().zip(movers) {
        ends[piece as usize] = step.to;
    }
    // Only a choice of goals asks for this.
    let covered = if puzzle.choices.is_empty() { FxHashSet::default() } else { covered_cells(puzzle, &ends) };
    let covers = |cell: &u32| covered.contains(cell);
    Goals::new(&puzzle.setting, &puzzle.pieces, &puzzle.choices, &ends, covers, |choice| pattern(puzzle, choice))
}

fn covered_cells(puzzle: &Finite, ends: &[u32]) -> FxHashSet<u32> {
    let mut covered = FxHashSet::default();
    for (piece, &end) in ends.iter().enumerate() {
        let label = puzzle.label_of(piece);
        if puzzle.gone(piece, &end).is_none() {
            covered.extend(puzzle.body(label, end));
        }
    }
    covered
}

/// A goal's cells, counted from the first one that it fills, so that shifts of a goal give the same.
fn pattern(puzzle: &Finite, choice: &Choice<u32>) -> Option<Vec<Option<(u32, u32)>>> {
    if choice.targets.iter().any(|target| matches!(target, Target::Within(_))) {
        return None;
    }
    let grid = puzzle.board.grid()?;
    let (first_x, first_y) = grid.coordinates(*choice.targets.iter().find_map(Target::fixed)?);
    let from_first = |&cell: &u32| {
        let (x, y) = grid.coordinates(cell);
        (x.wrapping_sub(first_x), y.wrapping_sub(first_y))
    };
    let filled = choice.targets.iter().map(|target| target.fixed().map(from_first));
    let empty = choice.empty.iter().map(from_first).map(Some);
    Some(filled.chain(empty).collect())
}

/// The single moves of a legal plan. One that was typed may name no pieces; a scene goes by cells, so any name does.
fn steps<'a>(plan: &'a Plan, puzzle: &Arc<Finite>) -> Option<Cow<'a, [Step]>> {
    plan.steps_on(puzzle).or_else(|| {
        let named = |one: Move| Move { piece: puzzle.setting.name(0).clone(), ..one };
        let entries = plan.entries().map(|entry| match entry {
            Entry::Move(one) => Entry::Move(named(one)),
            Entry::Repeat(repeat) => {
                Entry::Repeat(Repeat { moves: repeat.moves.into_iter().map(named).collect(), ..repeat })
            }
        });
        Some(Plan(Moves::Listed(entries.collect())).steps_on(puzzle)?.into_owned().into())
    })
}

pub(super) fn piece_count(puzzle: &Puzzle) -> usize {
    puzzle.setting().labels.last().map_or(0, |label| label.pieces.end)
}

//! A lower bound for the general space: the sum of each piece's distance to the nearest cell that some goal admits.
//!
//! A distance is that on an empty board where other pieces stand wherever a jump or a glide needs them. Every real move
//! is a move there, and belongs to one piece, so the distances add up. A piece with stops goes by way of them.
//!
//! Where pieces are pushed, only those that never move by themselves count. Their distances add up unless one move, or
//! one run, can shift several.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_model::plain::Position;
use fewest_model::puzzle::{Count, Feature, Features, Finite, FiniteBoard, Label, features};
use fewest_search::DEAD_END;

/// The features under which no move takes a second piece nearer to its goal.
const SOUND_FOR: Features = features![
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
    ShortRides
];
/// The features under which a piece that never moves by itself is shifted only by pushes, and stays on the board.
const SOUND_FOR_PUSHED: Features = features![..SOUND_FOR, Pushes, RowPushes, PushCount, Chains];
/// The distances of all classes together. Classes beyond that count for nothing.
const MOST_ENTRIES: usize = 1 << 23;

#[derive(Default)]
pub(super) struct Estimates {
    /// The pieces of each class that has a table, and their distances by the stops made and by cell.
    classes: Vec<(std::ops::Range<usize>, Vec<Vec<u64>>)>,
    takes_greatest: bool,
    _memory: Option<Reservation>,
}

impl Estimates {
    pub(super) fn new(puzzle: &Finite, budget: &Budget) -> Result<Estimates, Stop> {
        let slots = puzzle.board.slots();
        let features = puzzle.features();
        let is_sound =
            |label: u32| features.are_within(if puzzle.setting.is_still(label) { SOUND_FOR_PUSHED } else { SOUND_FOR });
        let mut room = MOST_ENTRIES.min(budget.memory_left() / 32) / slots;
        let mut memory = budget.reserve(0)?;
        let mut ticker = budget.ticker();
        let mut classes = Vec::new();
        for class in puzzle.setting.classes().filter(|class| is_sound(puzzle.pieces[class.start].label)) {
            let label = puzzle.label_of(class.start);
            let targets = || class.clone().flat_map(|piece| puzzle.targets_of(piece));
            let is_bound = targets().all(|target| target.cells().is_some());
            let tables = 1 + label.stops().len();
            if tables > room || !(is_bound || label.stops.is_some()) {
                continue;
            }
            room -= tables;
            memory.grow(8 * slots * tables)?;
            let mut goals: Vec<&[u32]> = targets().filter_map(|target| target.cells()).collect();
            goals.dedup_by_key(|cells| cells.as_ptr());
            let ends = goals.into_iter().flatten().map(|&goal| (goal, 0));
            let mut last = if is_bound { distances_to(puzzle, label, ends, &mut ticker)? } else { vec![0; slots] };
            // A piece that is gone is kept on the first cell of its exit, where it need not fit.
            if let Some(exit) = &label.exit {
                last[exit.stands[0] as usize] = 0;
            }
            let mut stages = vec![last];
            for stop in label.stops().iter().rev() {
                let ends = stop.cells.iter().map(|&cell| (cell, stages[stages.len() - 1][cell as usize]));
                stages.push(distances_to(puzzle, label, ends, &mut ticker)?);
            }
            stages.reverse();
            classes.push((class, stages));
        }
        let shifts_several =
            features.has(Feature::RowPushes) || (features.has(Feature::Pushes) && features.has(Feature::Runs));
        Ok(Estimates { classes, takes_greatest: shifts_several, _memory: Some(memory) })
    }

    #[inline]
    pub(super) fn of(&self, position: &Position<u32>) -> u64 {
        let mut estimate = 0u64;
        for (pieces, stages) in &self.classes {
            for piece in pieces.clone() {
                estimate = match stages[position.counters(piece).stops as usize][position.cells()[piece] as usize] {
                    DEAD_END => return DEAD_END,
                    distance if self.takes_greatest => estimate.max(distance),
                    distance => (estimate + distance).min(1 << 62),
                };
            }
        }
        estimate
    }
}

/// By cell, in the puzzle's count. Each of the `ends` is a cell with what is left to pay from there.
fn distances_to(
    puzzle: &Finite,
    label: &Label,
    ends: impl Iterator<Item = (u32, u64)>,
    ticker: &mut Ticker<'_>,
) -> Result<Vec<u64>, Stop> {
    let mut distances = vec![DEAD_END; puzzle.board.slots()];
    let mut queue = BinaryHeap::new();
    for (end, left) in ends {
        ticker.spend(label.offsets().len())?;
        if left < distances[end as usize] && puzzle.fits(label, end) {
            distances[end as usize] = left;
            queue.push(Reverse((left, end)));
        }
    }
    while let Some(Reverse((distance, to))) = queue.pop() {
        if distance > distances[to as usize] {
            continue;
        }
        let mut tried = 1;
        for_each_source(puzzle, label, to, |from| {
            let further = match puzzle.setting.count {
                Count::Moves | Count::Pushes => distance + 1,
                Count::Runs => 1,
                Count::Length => distance + puzzle.board.cost(from, to),
            };
            tried += label.offsets().len();
            let known = distances[from as usize];
            if further < known {
                distances[from as usize] = further;
                queue.push(Reverse((further, from)));
            }
            // A cell that is no further than this one follows the rest of the line itself.
            known > distance
        });
        ticker.spend(tried)?;
    }
    Ok(distances)
}

/// Visits each cell from which a piece could come to `to`. `visit` says whether to go further along the same line.
fn for_each_source(puzzle: &Finite, label: &Label, to: u32, mut visit: impl FnMut(u32) -> bool) {
    let rule = &puzzle.setting.rules[label.rule as usize];
    let grid = match &puzzle.board {
        FiniteBoard::Grid(grid) => grid,
        FiniteBoard::Network(_) if rule.is_still() => return,
        FiniteBoard::Network(network) => {
            return network
                .predecessors(to)
                .iter()
                .filter(|&&from| label.may_enter(from))
                .for_each(|&from| _ = visit(from));
        }
    };
    if rule.is_still() {
        for motion in puzzle.setting.rules.iter().flat_map(|rule| rule.motions()).filter(|motion| motion.gait.pushes())
        {
            let has_room_behind = |&from: &u32| grid.shift(from, -motion.dx, -motion.dy).is_some();
            if let Some(from) = puzzle.shift(grid, label, to, -motion.dx, -motion.dy).filter(has_room_behind) {
                visit(from);
            }
        }
    }
    for motion in rule.motions() {
        let back = |cell: &u32| puzzle.shift(grid, label, *cell, -motion.dx, -motion.dy);
        let stride = if motion.gait.hurdles() { 2 } else { 1 };
        let goes_far = motion.gait.slides() || motion.gait.mirrors();
        for from in std::iter::successors(back(&to), back).skip(stride - 1).step_by(stride) {
            if !visit(from) || !goes_far {
                break;
            }
        }
    }
}

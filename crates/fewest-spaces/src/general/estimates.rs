//! A lower bound for the general space: the sum of each piece's distance to the nearest cell that some goal admits.
//!
//! A distance is that on an empty board where other pieces stand wherever a jump or a glide needs them. Every real move
//! is a move there, and belongs to one piece, so the distances add up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::{Budget, Reservation, Stop, Ticker};
use fewest_model::puzzle::{Count, Features, Finite, FiniteBoard, Label, features};
use fewest_search::DEAD_END;

/// The features under which no move takes a second piece nearer to its goal.
const SOUND_FOR: Features = features![
    Grid,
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
    Exclusive
];
/// The distances of all classes together. Classes beyond that count for nothing.
const MOST_ENTRIES: usize = 1 << 23;

#[derive(Default)]
pub(super) struct Estimates {
    /// The pieces of each class that has a table, and their distance from each cell.
    classes: Vec<(std::ops::Range<usize>, Vec<u64>)>,
    _memory: Option<Reservation>,
}

impl Estimates {
    pub(super) fn new(puzzle: &Finite, budget: &Budget) -> Result<Estimates, Stop> {
        let slots = puzzle.board.slots();
        let is_sound = puzzle.features().are_within(SOUND_FOR);
        let room = if is_sound { MOST_ENTRIES.min(budget.memory_left() / 32) / slots } else { 0 };
        let is_bound = |piece: usize| puzzle.targets_of(piece).all(|target| target.cells().is_some());
        let bound_classes = puzzle.setting.classes().filter(|class| class.clone().all(is_bound));
        let mut memory = budget.reserve(0)?;
        let mut ticker = budget.ticker();
        let mut classes = Vec::new();
        for class in bound_classes.take(room) {
            memory.grow(8 * slots)?;
            let targets = class.clone().flat_map(|piece| puzzle.targets_of(piece));
            let mut goals: Vec<&[u32]> = targets.filter_map(|target| target.cells()).collect();
            goals.dedup_by_key(|cells| cells.as_ptr());
            let label = puzzle.label_of(class.start);
            classes.push((class, distances_to(puzzle, label, &goals, &mut ticker)?));
        }
        Ok(Estimates { classes, _memory: Some(memory) })
    }

    /// Piece `i` stands on `cells[i]`.
    #[inline]
    pub(super) fn of(&self, cells: &[u32]) -> u64 {
        let mut sum = 0u64;
        for (pieces, distances) in &self.classes {
            for &cell in &cells[pieces.clone()] {
                if distances[cell as usize] == DEAD_END {
                    return DEAD_END;
                }
                sum = (sum + distances[cell as usize]).min(1 << 62);
            }
        }
        sum
    }
}

/// By cell, in the puzzle's count.
fn distances_to(puzzle: &Finite, label: &Label, goals: &[&[u32]], ticker: &mut Ticker<'_>) -> Result<Vec<u64>, Stop> {
    let mut distances = vec![DEAD_END; puzzle.board.slots()];
    let mut queue = BinaryHeap::new();
    for &goal in goals.iter().copied().flatten() {
        ticker.spend(label.offsets().len())?;
        if distances[goal as usize] != 0 && puzzle.fits(label, goal) {
            distances[goal as usize] = 0;
            queue.push(Reverse((0, goal)));
        }
    }
    // A piece that is gone is kept on the first cell of its exit, where it need not fit.
    if let Some(exit) = &label.exit {
        distances[exit.stands[0] as usize] = 0;
    }
    while let Some(Reverse((distance, to))) = queue.pop() {
        if distance > distances[to as usize] {
            continue;
        }
        let mut tried = 1;
        for_each_source(puzzle, label, to, |from| {
            let further = match puzzle.setting.count {
                Count::Moves => distance + 1,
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

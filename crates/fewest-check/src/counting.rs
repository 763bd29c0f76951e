//! Tests evidence that counts what any plan must contain.

use std::collections::VecDeque;

use fewest_base::budget::{Budget, Stop, Ticker};
use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{Cell, Finite, Gait, Piece};
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Doubt, Proof, require};
use super::move_graph::{Measure, MoveGraph, Steps};

/// The first piece of a cycle to move finds its goal taken, and it stays taken until another piece has moved.
pub(super) fn cycles(world: &impl World, pieces: u64, cycles: u64) -> Result<Proof, Doubt> {
    let position = Position::start(world);
    let mut next: Vec<Option<usize>> = vec![None; world.pieces().len()];
    for piece in world.setting().classes().filter(|class| class.len() == 1).map(|class| class.start) {
        next[piece] =
            world.pieces()[piece].goal.fixed().and_then(|goal| position.occupant(goal)).filter(|&other| other != piece);
    }
    // Each walk marks the pieces that it meets first, and has found a new cycle if it meets its own mark.
    let mut marks = vec![usize::MAX; next.len()];
    let mut found = 0;
    for first in 0..next.len() {
        let mut piece = Some(first);
        while let Some(met) = piece
            && marks[met] == usize::MAX
        {
            marks[met] = first;
            piece = next[met];
        }
        found += u64::from(piece.is_some_and(|met| marks[met] == first));
    }
    let misplaced = position.misplaced(world) as u64;
    require(misplaced >= pieces && found >= cycles, || format!("{misplaced} pieces must move, in {found} cycles"))?;
    Ok(Proof::Bound((pieces + cycles).into()))
}

pub(super) fn frozen(world: &impl World, cell: &Cell) -> Result<Proof, Doubt> {
    let pieces = world.pieces();
    let turns = &world.setting().alternate;
    let piece = pieces.iter().position(|piece| world.name(&piece.start) == *cell);
    let piece = piece.ok_or_else(|| Doubt::False(format!("no piece starts on {cell}")))?;
    require(!turns.is_empty() && !turns.contains(&world.side_of(piece)), || format!("the piece on {cell} has turns"))?;
    let mut class = world.setting().classes().filter(|class| class.contains(&piece)).flatten();
    require(class.all(|other| !pieces[other].goal.admits(&pieces[piece].start)), || {
        format!("the piece on {cell} may stay")
    })?;
    Ok(Proof::Impossible)
}

/// In a plan of some length each side makes just its turns, and its pieces' walks add up to those.
pub(super) fn turns(puzzle: &Finite, bound: u64, budget: &Budget) -> Result<Proof, Doubt> {
    let board = MoveGraph::of_leapers(puzzle, Measure::Cost, budget)?;
    let turns = &puzzle.setting.alternate;
    require(!turns.is_empty(), || "the sides take no turns".to_owned())?;
    let _memory = budget.reserve(64 * board.cells.len())?;
    let mut ticker = budget.ticker();
    // By side and parity: the fewest moves.
    let mut least = FxHashMap::<u32, [Option<u64>; 2]>::default();
    for (number, label) in (0..).zip(&puzzle.setting.labels) {
        let pieces = &board.pieces[label.pieces.clone()];
        let goals: Option<FxHashSet<&u32>> = Piece::goals_of(pieces).map(FxHashSet::from_iter);
        let goals =
            (0..board.cells.len() as u32).filter(|cell| goals.as_ref().is_none_or(|goals| goals.contains(cell)));
        let walks = shortest_walks(
            board.graph.ahead(number, label.is_loaded).reversed(),
            board.cells.len(),
            goals,
            &mut ticker,
        )?;
        for piece in pieces {
            let side = least.entry(label.side).or_insert([Some(0), None]);
            let sums = side
                .iter()
                .flatten()
                .flat_map(|sum| walks[piece.start as usize].into_iter().flatten().map(move |walk| sum + walk));
            *side = [0, 1].map(|parity| sums.clone().filter(|sum| sum % 2 == parity).min());
        }
    }
    let mut made = FxHashMap::<u32, u64>::default();
    for (length, side) in (0..bound).zip(turns.iter().cycle()) {
        ticker.spend(least.len())?;
        let fits = |(side, least): (&u32, &[Option<u64>; 2])| {
            let made = made.get(side).copied().unwrap_or(0);
            least[made as usize % 2].is_some_and(|least| least <= made)
        };
        require(!least.iter().all(fits), || format!("a plan of {length} moves would give each side turns that fit"))?;
        *made.entry(*side).or_default() += 1;
    }
    Ok(Proof::Bound(bound.into()))
}

/// For each cell, the fewest moves of an even walk to a goal, and those of an odd one.
fn shortest_walks(
    back: Steps<'_>,
    cells: usize,
    goals: impl Iterator<Item = u32>,
    ticker: &mut Ticker<'_>,
) -> Result<Vec<[Option<u64>; 2]>, Stop> {
    let mut queue: VecDeque<(u32, u64)> = goals.map(|goal| (goal, 0)).collect();
    let mut walks = vec![[None; 2]; cells];
    while let Some((cell, moves)) = queue.pop_front() {
        ticker.tick()?;
        let walk = &mut walks[cell as usize][moves as usize % 2];
        if walk.is_none() {
            *walk = Some(moves);
            queue.extend(back.from(cell).map(|(before, _)| (before, moves + 1)));
        }
    }
    Ok(walks)
}

/// A step goes one cell and passes nobody. A jump goes two, and passes one piece of the other label in the same sense.
pub(super) fn passes(puzzle: &Finite, ahead: &str, cells: i64, passes: i64) -> Result<Proof, Doubt> {
    let refusal =
        || Doubt::False("it is about two labels that step, or jump over each other, in a single file".to_owned());
    let grid = puzzle.board.grid().filter(|grid| grid.width().min(grid.height()) == 1).ok_or_else(refusal)?;
    let ahead = puzzle.setting.find_label(ahead).filter(|_| puzzle.setting.labels.len() == 2).ok_or_else(refusal)?;
    for motion in puzzle.setting.rules.iter().flat_map(|rule| rule.motions()) {
        let is_along = if grid.height() == 1 { motion.dy == 0 } else { motion.dx == 0 };
        let is_step_or_jump =
            || (motion.dx + motion.dy).abs() == 1 && [Gait::Leap, Gait::JumpOther].contains(&motion.gait);
        if is_along && !is_step_or_jump() {
            return Err(refusal());
        }
    }
    // How far all pieces have come, each in its own sense, and how many pairs of them have passed each other.
    let figures = |cell_of: fn(&Piece<u32>) -> Option<&u32>| {
        let place = |piece: &Piece<u32>| Some((grid.coordinates(*cell_of(piece)?), piece.label == ahead));
        let mut places: Vec<_> = puzzle.pieces.iter().map(place).collect::<Option<_>>()?;
        places.sort_unstable();
        let mut sum = 0;
        let mut pairs = 0;
        let mut others = 0;
        for ((x, y), goes_ahead) in places {
            if goes_ahead {
                sum += i64::from(x + y);
                pairs += others;
            } else {
                sum -= i64::from(x + y);
                others += 1;
            }
        }
        Some((sum, pairs))
    };
    let (start_sum, start_pairs) = figures(|piece| Some(&piece.start)).ok_or_else(refusal)?;
    let (goal_sum, goal_pairs) = figures(|piece| piece.goal.fixed()).ok_or_else(refusal)?;
    let holds = cells == goal_sum - start_sum && passes == goal_pairs - start_pairs;
    require(holds, || "its cells or its passes are not this puzzle's".to_owned())?;
    Ok(Proof::Bound((cells - passes).max(0).into()))
}

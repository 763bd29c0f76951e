//! Tests the evidence of `pair` against a puzzle, on boards of any size.
//!
//! Distances and both kinds of impossibility are confirmed from first principles. A bound above the sum
//! of the distances rests on the theorem in `docs/methods/pair.md`: some shortest plan has one piece
//! wait while the other goes home, or has both pass at a junction. Every such plan is priced here afresh.

mod detours;
mod moves;
#[cfg(test)]
mod tests;

use fewest_base::budget::Budget;
use fewest_base::words::{brief, counted, quoted};
use fewest_model::answer::evidence::pair::{Pair, Trip};
use fewest_model::puzzle::{Cell, Finite};

use super::finding::{Doubt, Proof, require};
use moves::{FAR, Moves};

/// The moves in which both pieces step aside and back.
const SIDESTEPS: u64 = 4;

/// A trip whose numbers were found true.
#[derive(Clone, Copy)]
struct TrueTrip {
    from: u32,
    to: u32,
    distance: u64,
}

pub(super) fn confirm(puzzle: &Finite, evidence: &Pair, budget: &Budget) -> Result<Proof, Doubt> {
    require(puzzle.pieces.len() == 2, || "the puzzle is not one of two pieces".to_owned())?;
    // At most four tables of distances, a queue, and the branches of `detours` live at once.
    let _memory = budget.reserve(32 * puzzle.board.slots())?;
    let moves = Moves::new(puzzle, budget);
    match evidence {
        Pair::Apart { piece, from } => apart(puzzle, &moves, piece, from),
        Pair::Corridor { trips, cells } => corridor(puzzle, &moves, true_trips(puzzle, &moves, trips)?, *cells),
        Pair::Distances { trips } => bound(puzzle, &moves, true_trips(puzzle, &moves, trips)?, 0),
        Pair::Wait { trips, extra } | Pair::Junction { trips, extra } => {
            let [a, b] = true_trips(puzzle, &moves, trips)?;
            let claimed = (a.distance + b.distance).saturating_add(*extra);
            let waiting = cheapest_wait(&moves, a, b)?.min(cheapest_wait(&moves, b, a)?);
            let passing = cheapest_pass(&moves, a, b)?;
            let least = waiting.min(passing);
            require(claimed <= least, || format!("there is a plan of {}", counted(least, "move")))?;
            let named = if matches!(evidence, Pair::Wait { .. }) { waiting } else { passing };
            require(claimed == named && named < u64::from(FAR), || {
                format!("the way that it names does not add {extra}")
            })?;
            bound(puzzle, &moves, [a, b], *extra)
        }
    }
}

/// Tests that the trips take the puzzle's two pieces to its two goals, and that their distances are true.
fn true_trips(puzzle: &Finite, moves: &Moves<'_>, trips: &[Trip; 2]) -> Result<[TrueTrip; 2], Doubt> {
    let true_trip = |trip: &Trip| {
        let (label, from) = start(puzzle, &trip.piece, &trip.from)?;
        let to = puzzle.board.find(&trip.to).map_err(Doubt::False)?;
        let name = quoted(&trip.piece);
        let goal = brief(&trip.to.to_string());
        let is_goal = puzzle.pieces.iter().any(|piece| piece.label == label && piece.goal.fixed() == Some(&to));
        require(is_goal, || format!("{goal} is no goal of {name}"))?;
        let distance = moves.distances(from, None)?[to as usize];
        require(distance != FAR && u64::from(distance) == trip.distance, || {
            format!("{name} is not {} from {goal}", counted(trip.distance, "move"))
        })?;
        Ok::<_, Doubt>(TrueTrip { from, to, distance: trip.distance })
    };
    let [a, b] = [true_trip(&trips[0])?, true_trip(&trips[1])?];
    require(a.from != b.from && a.to != b.to, || "the two trips share a start or a goal".to_owned())?;
    Ok([a, b])
}

/// The label and the cell of a piece that the evidence names.
fn start(puzzle: &Finite, name: &str, cell: &Cell) -> Result<(u32, u32), Doubt> {
    let from = puzzle.board.find(cell).map_err(Doubt::False)?;
    let piece = puzzle.pieces.iter().find(|piece| piece.start == from && **puzzle.setting.name(piece.label) == *name);
    let absent = || Doubt::False(format!("{} does not start on {}", quoted(name), brief(&cell.to_string())));
    Ok((piece.ok_or_else(absent)?.label, from))
}

fn are_interchangeable(puzzle: &Finite) -> bool {
    puzzle.pieces[0].label == puzzle.pieces[1].label
}

/// Extends a bound that holds for these trips to the puzzle.
fn bound(puzzle: &Finite, moves: &Moves<'_>, [a, b]: [TrueTrip; 2], extra: u64) -> Result<Proof, Doubt> {
    let bound = a.distance + b.distance + extra;
    if are_interchangeable(puzzle) {
        let a_crossed = moves.distances(a.from, None)?[b.to as usize];
        let b_crossed = moves.distances(b.from, None)?[a.to as usize];
        require(u64::from(a_crossed) + u64::from(b_crossed) >= bound, || {
            "the pieces are nearer to each other's goals".to_owned()
        })?;
    }
    Ok(Proof::Bound(bound.into()))
}

fn apart(puzzle: &Finite, moves: &Moves<'_>, name: &str, cell: &Cell) -> Result<Proof, Doubt> {
    let (label, from) = start(puzzle, name, cell)?;
    let distances = moves.distances(from, None)?;
    let of_label = || puzzle.pieces.iter().filter(|piece| piece.label == label);
    let starts = of_label().filter(|piece| distances[piece.start as usize] != FAR).count();
    let goals =
        of_label().filter_map(|piece| piece.goal.fixed()).filter(|&&goal| distances[goal as usize] != FAR).count();
    require(goals < starts, || format!("{} can reach a goal", quoted(name)))?;
    Ok(Proof::Impossible)
}

/// On a path no move changes the order of two pieces.
fn corridor(puzzle: &Finite, moves: &Moves<'_>, [a, b]: [TrueTrip; 2], cells: u64) -> Result<Proof, Doubt> {
    require(!are_interchangeable(puzzle), || "the pieces are interchangeable, and need not pass".to_owned())?;
    let reached = moves.distances(a.from, None)?;
    require(reached[b.from as usize] != FAR, || "the pieces cannot meet".to_owned())?;
    let mut ticker = moves.budget.ticker();
    let mut count = 0;
    let mut end = None;
    for cell in puzzle.board.cells().filter(|&cell| reached[cell as usize] != FAR) {
        ticker.tick()?;
        count += 1;
        match moves.degree(cell) {
            1 => end = Some(cell),
            degree => {
                require(degree == 2, || format!("{} is a junction", brief(&puzzle.board.name(cell).to_string())))?
            }
        }
    }
    require(count == cells, || format!("the pieces can reach {}", counted(count, "cell")))?;
    let along = moves.distances(end.ok_or_else(|| Doubt::False("the corridor is a ring".to_owned()))?, None)?;
    let is_before = |first: u32, second: u32| along[first as usize] < along[second as usize];
    require(is_before(a.from, b.from) != is_before(a.to, b.to), || "the pieces need not pass".to_owned())?;
    Ok(Proof::Impossible)
}

/// The fewest moves in which `waiter` goes to some cell, `mover` goes home, and `waiter` goes home.
fn cheapest_wait(moves: &Moves<'_>, waiter: TrueTrip, mover: TrueTrip) -> Result<u64, Doubt> {
    let between = detours::without_each_cell(moves, mover.from, mover.to)?;
    let before = moves.distances(waiter.from, Some(mover.from))?;
    let after = moves.distances(waiter.to, Some(mover.to))?;
    let cost = |cell: usize| u64::from(before[cell]) + u64::from(between[cell]) + u64::from(after[cell]);
    Ok((0..before.len()).map(cost).min().unwrap_or(FAR.into()))
}

/// The fewest moves in which both go to a junction, each steps aside and back, and both go home.
fn cheapest_pass(moves: &Moves<'_>, a: TrueTrip, b: TrueTrip) -> Result<u64, Doubt> {
    let mut costs = vec![SIDESTEPS; moves.slots()];
    for end in [a.from, b.from, a.to, b.to] {
        for (cost, distance) in costs.iter_mut().zip(moves.distances(end, None)?) {
            *cost += u64::from(distance);
        }
    }
    let mut ticker = moves.budget.ticker();
    let mut least = FAR.into();
    for (cell, cost) in (0..).zip(costs) {
        ticker.tick()?;
        if cost < least && moves.degree(cell) >= 3 {
            least = cost;
        }
    }
    Ok(least)
}

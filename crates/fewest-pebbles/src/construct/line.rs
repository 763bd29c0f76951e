//! Plans on a path or a plain cycle, where pieces keep their order and each goes straight to its place.

use fewest_base::budget::Budget;

use super::recorder::Halt;
use super::steps::{BareStep, BareSteps};
use crate::feasibility::region::NONE;
use crate::feasibility::ring::{read, rotations};

/// The indexes into `line` of the pieces.
fn places(line: &[u32], position: &[u32]) -> Vec<i64> {
    (0..).zip(line).filter(|(_, vertex)| position[**vertex as usize] != NONE).map(|(place, _)| place).collect()
}

pub(super) fn slide<'a>(path: &[u32], start: &[u32], goal: &[u32], budget: &'a Budget) -> Result<BareSteps<'a>, Halt> {
    shuffle_along(path, places(path, start), &places(path, goal), budget)
}

pub(super) fn turn<'a>(ring: &[u32], start: &[u32], goal: &[u32], budget: &'a Budget) -> Result<BareSteps<'a>, Halt> {
    let from = places(ring, start);
    let to = places(ring, goal);
    let len = ring.len() as i64;
    let pieces = from.len() as i64;
    // Unroll the ring. Piece i goes to goal i + shift, and each step of the shift adds `len` to the sum of their ways.
    let targets = |shift: i64| {
        let unrolled = |goal: i64| to[goal.rem_euclid(pieces) as usize] + len * goal.div_euclid(pieces);
        (shift..shift + pieces).map(unrolled).collect::<Vec<i64>>()
    };
    let net_way = to.iter().sum::<i64>() - from.iter().sum::<i64>();
    let matches = rotations(&read(ring, start), &read(ring, goal)).into_iter();
    let mut shifts: Vec<i64> =
        matches.flat_map(|shift| [-2, -1, 0, 1].map(|laps| shift as i64 + laps * pieces)).collect();
    shifts.sort_by_key(|shift| (net_way + shift * len).abs());
    let cost = |targets: &Vec<i64>| targets.iter().zip(&from).map(|(to, from)| (to - from).abs()).sum::<i64>();
    let best = shifts.into_iter().take(4).map(targets).min_by_key(cost).ok_or(Halt::Stuck)?;
    shuffle_along(ring, from, &best, budget)
}

/// A piece that is in the way is bound the same way, since the order stays. So some piece can always move.
fn shuffle_along<'a>(
    line: &[u32],
    mut at: Vec<i64>,
    targets: &[i64],
    budget: &'a Budget,
) -> Result<BareSteps<'a>, Halt> {
    let index = |place: i64| place.rem_euclid(line.len() as i64) as usize;
    let mut is_taken = vec![false; line.len()];
    for &place in &at {
        is_taken[index(place)] = true;
    }
    let mut plan = BareSteps::new(budget)?;
    let count = at.len();
    let mut pending: Vec<usize> = (0..count).collect();
    while let Some(piece) = pending.pop() {
        let origin = at[piece];
        let way = (targets[piece] - origin).signum();
        while at[piece] != targets[piece] && !is_taken[index(at[piece] + way)] {
            let from = index(at[piece]);
            let to = index(at[piece] + way);
            plan.push(BareStep { from: line[from], to: line[to] })?;
            is_taken.swap(from, to);
            at[piece] += way;
        }
        if at[piece] != origin {
            pending.push((piece as i64 - way).rem_euclid(count as i64) as usize);
        }
    }
    Ok(plan)
}

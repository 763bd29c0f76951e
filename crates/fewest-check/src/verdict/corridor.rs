//! Pieces that cannot pass in a corridor.
//!
//! Give the near side level 0, the corridor's cells the levels 1 to c, and the far side level c + 1, and see that no
//! edge skips a level. List the pieces by level. A piece that stays on the corridor or steps on or off it keeps its
//! place in that list, so only the order within a side ever changes. If the front pieces are enough to fill the near
//! side and the others to fill the far side, no side ever holds pieces of both groups, and the front stays in front.
//! At the end, then, some level has all the front at or before it and all the others after it.

use fewest_model::answer::evidence::verdict::Corridor;

use super::region::Region;
use crate::finding::{Doubt, require};

pub(super) fn confirm(region: &Region<'_>, evidence: &Corridor) -> Result<(), Doubt> {
    let level = levels(region, evidence)?;
    let far = evidence.corridor.len() + 1;
    let cells_at = |wanted: usize| level.iter().filter(|&&level| level == wanted).count();
    require(evidence.holes == region.holes() as u64, || format!("the number of holes is {}", region.holes()))?;
    require(evidence.sealed == (cells_at(far) == 0), || "it is wrong about the corridor's far end".to_owned())?;

    let mut pieces: Vec<usize> = (0..level.len()).filter(|&vertex| region.start[vertex].is_some()).collect();
    pieces.sort_by_key(|&vertex| level[vertex]);
    let groups = usize::try_from(evidence.front).ok().and_then(|front| pieces.split_at_checked(front));
    let Some((front, back)) = groups.filter(|(front, back)| front.len() >= cells_at(0) && back.len() >= cells_at(far))
    else {
        return Err(Doubt::False("there is room for those pieces to pass".to_owned()));
    };
    let [inner, outer] = &evidence.pieces;
    require(front.contains(&region.piece(inner)?) && back.contains(&region.piece(outer)?), || {
        format!("the corridor does not keep {inner} before {outer}")
    })?;

    // What does not fit in some levels does not fit in fewer, so the first cut that may hold the front settles it.
    let mut cut = 0;
    let mut end = far;
    while cut < end {
        let middle = (cut + end) / 2;
        if may_fit(region, front, |vertex| level[vertex] <= middle)? { end = middle } else { cut = middle + 1 }
    }
    require(cut == far || !may_fit(region, back, |vertex| level[vertex] > cut)?, || {
        "the goal does not need any piece to pass another there".to_owned()
    })
}

fn levels(region: &Region<'_>, evidence: &Corridor) -> Result<Vec<usize>, Doubt> {
    let corridor = region.vertices(&evidence.corridor)?;
    let far = corridor.len() + 1;
    let mut level = vec![far; region.cells.len()];
    let mut pending = region.vertices(&evidence.near)?;
    for (&vertex, number) in corridor.iter().zip(1..).chain(pending.iter().zip(std::iter::repeat(0))) {
        require(level[vertex] == far, || "it names a cell twice".to_owned())?;
        level[vertex] = number;
    }
    let mut ticker = region.budget.ticker();
    while let Some(vertex) = pending.pop() {
        ticker.tick()?;
        for next in region.beside(vertex) {
            if level[next] == far {
                level[next] = 0;
                pending.push(next);
            }
        }
    }
    for vertex in 0..level.len() {
        ticker.tick()?;
        let is_narrow = region.beside(vertex).all(|next| level[next].abs_diff(level[vertex]) <= 1);
        require(is_narrow, || "the corridor has a side cell, or there is a way round it".to_owned())?;
    }
    Ok(level)
}

/// False only if no goal has these pieces on the vertices that are `inside`, and the region's others elsewhere.
fn may_fit(region: &Region<'_>, pieces: &[usize], inside: impl Fn(usize) -> bool) -> Result<bool, Doubt> {
    region.budget.check()?;
    // How many of each label must take places that are no fixed goals.
    let mut loose = vec![0i64; region.spare.len()];
    for label in pieces.iter().filter_map(|&vertex| region.start[vertex]) {
        loose[label as usize] += 1;
    }
    let fixed_inside =
        (0..region.cells.len()).filter(|&vertex| inside(vertex)).filter_map(|vertex| region.fixed[vertex]);
    for label in fixed_inside {
        loose[label as usize] -= 1;
    }
    if loose.iter().zip(&region.spare).any(|(loose, spare)| loose > spare) {
        return Ok(false);
    }
    let zones = region
        .zones((0..).zip(&loose).filter(|(_, count)| **count > 0).map(|(label, &count)| (label, count as usize)))?;
    let mut is_place = vec![false; region.cells.len()];
    for (vertices, demand) in &zones {
        if vertices.iter().filter(|&&vertex| inside(vertex)).count() < *demand {
            return Ok(false);
        }
        for &vertex in vertices {
            is_place[vertex] = inside(vertex);
        }
    }
    Ok(zones.iter().map(|(_, demand)| demand).sum::<usize>() <= is_place.iter().filter(|&&place| place).count())
}

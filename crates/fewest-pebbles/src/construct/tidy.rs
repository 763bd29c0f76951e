//! Drops moves that a plan plainly does not need, in time linear in its length.

use fewest_base::budget::{Budget, Stop};

use super::steps::{BareStep, BareSteps};
use crate::feasibility::region::{NONE, Region};

/// Whenever a piece comes back to a vertex that no other has entered since it left, it stays there instead.
pub(crate) fn drop_round_trips(vertices: usize, hops: &mut BareSteps<'_>, budget: &Budget) -> Result<(), Stop> {
    /// A piece's time on one vertex. The first `vertices` stays are those of the start; each move begins another.
    #[derive(Clone, Copy)]
    struct Stay {
        piece: u32,
        /// The stay before it on the same vertex, and that of the same piece.
        on_vertex: u32,
        of_piece: u32,
    }
    let total = u32::try_from(vertices + hops.len()).map_err(|_| Stop::Memory)? as usize;
    let _memory = budget.reserve(total * size_of::<Stay>() + 4 * vertices)?;
    let mut stays = Vec::with_capacity(total);
    stays.extend((0..vertices as u32).map(|piece| Stay { piece, on_vertex: NONE, of_piece: NONE }));
    let mut latest: Vec<u32> = (0..vertices as u32).collect();
    let mut ticker = budget.ticker();
    for &BareStep { from, to } in hops.iter() {
        ticker.tick()?;
        let mut current = latest[from as usize];
        let mut before = latest[to as usize];
        while stays[before as usize].piece == NONE {
            before = stays[before as usize].on_vertex;
        }
        let piece = stays[current as usize].piece;
        if stays[before as usize].piece == piece {
            while current != before {
                stays[current as usize].piece = NONE;
                current = stays[current as usize].of_piece;
            }
            latest[to as usize] = before;
            stays.push(Stay { piece: NONE, on_vertex: NONE, of_piece: NONE });
        } else {
            latest[to as usize] = stays.len() as u32;
            stays.push(Stay { piece, on_vertex: before, of_piece: current });
        }
    }
    hops.retain(stays[vertices..].iter().map(|stay| stay.piece != NONE));
    Ok(())
}

/// A loose piece stops early if it may end there and no other needs the vertex later.
pub(crate) fn stop_loose_early(region: &Region<'_>, hops: &mut BareSteps<'_>, budget: &Budget) -> Result<(), Stop> {
    let _memory = budget.reserve(hops.len() + 6 * region.start.len())?;
    let mut at = region.start.clone();
    for hop in hops.iter() {
        at.swap(hop.from as usize, hop.to as usize);
    }
    // Going backwards: whether the piece on each vertex moves again, and whether any piece enters the vertex again.
    let mut moves_later = vec![false; at.len()];
    let mut is_needed = vec![false; at.len()];
    let mut is_kept = vec![false; hops.len()];
    let mut ticker = budget.ticker();
    for (hop, is_kept) in hops.iter().zip(&mut is_kept).rev() {
        ticker.tick()?;
        let from = hop.from as usize;
        let to = hop.to as usize;
        let is_loose = region.fixed[from] == NONE && region.fixed[to] == NONE;
        *is_kept = moves_later[to] || is_needed[from] || !is_loose || !region.admits(at[to], hop.from);
        moves_later[from] = *is_kept;
        is_needed[to] |= *is_kept;
        at.swap(from, to);
    }
    hops.retain(is_kept);
    Ok(())
}

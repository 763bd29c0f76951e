//! Fills a path whose ends lie on a cycle, like a queue: each piece is brought to its entrance and pushed in.
//!
//! That takes one hole, however long the path is, if the rest of its bicomponent stays connected without any one vertex.
//! It takes two if the rest is only the ends and their common neighbour, which must have a third neighbour.
//! A piece that is wanted while it is inside the path leaves by the exit, with the queue following, and waits aside
//! while the queue goes back.

use super::ears::Ear;
use super::recorder::{Halt, must};
use super::route::Router;

/// Puts pieces of these kinds on the first vertices of the ear, and closes those.
pub(super) fn fill(router: &mut Router<'_>, ear: &Ear, kinds: &[u32]) -> Result<(), Halt> {
    let inner = ear.inner.as_slice();
    for (filled, &kind) in kinds.iter().rev().enumerate() {
        if filled == 0 {
            router.bring(kind, inner[0])?;
        } else {
            let piece = router.find(kind, ear.entrance)?;
            if !router.try_route(piece, ear.entrance)? {
                let waiting = extract(router, ear, filled, piece)?;
                router.route(waiting, ear.entrance)?;
            }
            if !router.board.clear(inner[filled], &[ear.entrance])? {
                // The piece came from another bicomponent, and the holes are behind it. A step in and back brings one along.
                let inside = way_round(router, ear, None)?.ok_or(Halt::Stuck)?[1];
                router.route(ear.entrance, inside)?;
                router.route(inside, ear.entrance)?;
                must(router.board.clear(inner[filled], &[ear.entrance])?)?;
            }
            for index in (0..filled).rev() {
                router.board.hop(inner[index], inner[index + 1])?;
            }
            router.board.hop(ear.entrance, inner[0])?;
        }
        router.board.set_closed(&inner[filled..=filled], true);
    }
    Ok(())
}

/// A path from the entrance to the exit that avoids the ear, and `wall`.
fn way_round(router: &mut Router<'_>, ear: &Ear, wall: Option<u32>) -> Result<Option<Vec<u32>>, Halt> {
    let board = &mut router.board;
    let open: Vec<u32> = ear.inner.iter().copied().filter(|&vertex| !board.closed[vertex as usize]).collect();
    board.set_closed(&open, true);
    let is_open = |vertex: u32| !board.closed[vertex as usize] && Some(vertex) != wall;
    let found = board.probe.search(&[ear.exit], is_open, |vertex, _| vertex == ear.entrance)?;
    board.set_closed(&open, false);
    Ok(found.map(|entrance| board.probe.back_from(entrance).collect()))
}

/// The nearest vertex to the exit, outside the ear, on which a piece leaves a way round.
fn lay_by(router: &mut Router<'_>, ear: &Ear) -> Result<u32, Halt> {
    let is_candidate = |vertex: &u32| *vertex != ear.entrance && *vertex != ear.exit && !ear.inner.contains(vertex);
    let board = &router.board;
    let first: Vec<u32> = board.open_beside(ear.exit).filter(is_candidate).collect();
    let second: Vec<u32> = first.iter().flat_map(|&vertex| board.open_beside(vertex)).filter(is_candidate).collect();
    for vertex in first.into_iter().chain(second) {
        if way_round(router, ear, Some(vertex))?.is_some() {
            return Ok(vertex);
        }
    }
    Err(Halt::Stuck)
}

/// Takes a piece that is in the ear or near its exit to a lay-by, and returns that. The queue ends where it was.
fn extract(router: &mut Router<'_>, ear: &Ear, filled: usize, mut piece: u32) -> Result<u32, Halt> {
    let inner = ear.inner.as_slice();
    let waiting = lay_by(router, ear)?;
    // Where the queue starts. The ear is full and closed up to its end.
    let mut offset = 0;
    let first = inner.iter().position(|&vertex| vertex == piece).unwrap_or(inner.len());
    for index in first..inner.len() {
        let next = inner.get(index + 1).copied().unwrap_or(ear.exit);
        while !router.board.clear(next, &[piece])? {
            follow(router, inner, offset + filled, piece)?;
            offset += 1;
        }
        router.board.hop(piece, next)?;
        piece = next;
    }
    while !router.try_route(piece, waiting)? {
        follow(router, inner, offset + filled, piece)?;
        offset += 1;
    }
    router.board.set_closed(inner, false);
    for start in (1..=offset).rev() {
        let queue = &inner[start..start + filled];
        router.board.set_closed(queue, true);
        must(router.board.clear(inner[start - 1], &[waiting])?)?;
        router.board.set_closed(queue, false);
        router.board.walk_hole(&inner[start - 1..start + filled])?;
    }
    router.board.set_closed(&inner[..filled], true);
    Ok(waiting)
}

/// Moves the first `end` pieces of the ear one step on, which brings a hole from behind `piece` out by the entrance.
fn follow(router: &mut Router<'_>, inner: &[u32], end: usize, piece: u32) -> Result<(), Halt> {
    let board = &mut router.board;
    must(end < inner.len() && inner[end] != piece && board.clear(inner[end], &[piece])?)?;
    for index in (0..end).rev() {
        board.hop(inner[index], inner[index + 1])?;
    }
    board.set_closed(&inner[end..=end], true);
    must(board.fill(inner[0], &[piece])?)
}

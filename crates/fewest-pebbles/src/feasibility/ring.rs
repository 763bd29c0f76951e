//! Pieces on a plain cycle keep their cyclic order, and nothing else.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, Graph};

use super::region::{NONE, Region};

/// The vertices in their order around a connected graph, from vertex 0, if it is a plain cycle.
pub(crate) fn around(graph: &Graph) -> Option<Vec<u32>> {
    let is_ring = graph.vertices().all(|vertex| graph.adjacent(vertex).len() == 2);
    is_ring.then(|| std::iter::once(0).chain(onward(graph, 0, graph.adjacent(0)[0])).take(graph.len()).collect())
}

/// The vertices from `next` on, away from `from`, up to the first that has not exactly two neighbours.
pub(crate) fn onward(graph: &Graph, from: u32, next: u32) -> impl Iterator<Item = u32> {
    let step = |&(last, here): &(u32, u32)| match *graph.adjacent(here) {
        [one, other] => Some((here, if one == last { other } else { one })),
        _ => None,
    };
    std::iter::successors(Some((from, next)), step).map(|(_, here)| here)
}

/// The kinds of the pieces on `vertices`, in that order.
pub(crate) fn read(vertices: &[u32], position: &[u32]) -> Vec<u32> {
    vertices.iter().map(|&vertex| position[vertex as usize]).filter(|&kind| kind != NONE).collect()
}

/// Every shift s for which `first[i] == second[(i + s) % len]` at all i, by Knuth, Morris and Pratt's search.
pub(crate) fn rotations(first: &[u32], second: &[u32]) -> Vec<usize> {
    let len = first.len();
    if len == 0 {
        return vec![0];
    }
    let mut border = vec![0; len + 1];
    let extend = |border: &[usize], mut matched: usize, kind: u32| {
        while matched > 0 && first.get(matched) != Some(&kind) {
            matched = border[matched];
        }
        matched + usize::from(first[matched] == kind)
    };
    for end in 2..=len {
        border[end] = extend(&border, border[end - 1], first[end - 1]);
    }
    let mut matched = 0;
    let mut shifts = Vec::new();
    for (index, &kind) in second.iter().chain(&second[..len - 1]).enumerate() {
        matched = extend(&border, matched, kind);
        if matched == len {
            shifts.push(index + 1 - len);
        }
    }
    shifts
}

/// Three of the `ring`'s vertices whose pieces are alone of their kinds and go round the other way in `goal`.
pub(crate) fn reversed_three(ring: &[u32], start: &[u32], goal: &[u32]) -> Option<[u32; 3]> {
    let mut place = rustc_hash::FxHashMap::default();
    for (index, kind) in read(ring, goal).into_iter().enumerate() {
        place.entry(kind).and_modify(|known| *known = None).or_insert(Some(index));
    }
    let alone = |&vertex: &u32| Some((vertex, (*place.get(&start[vertex as usize])?)?));
    let pieces: Vec<(u32, usize)> = ring.iter().filter_map(alone).collect();
    let (&(first, origin), rest) = pieces.split_first()?;
    let after_first = |index: usize| (index + ring.len() - origin) % ring.len();
    let is_reversed = |[(_, one), (_, next)]: &&[(u32, usize); 2]| after_first(*one) > after_first(*next);
    let &[(second, _), (third, _)] = rest.array_windows().find(is_reversed)?;
    Some([first, second, third])
}

/// A loose goal made fixed without changing the order around a region that is a ring, if `trials` tries find one.
///
/// Each try picks the piece and the vertex to begin with, and gives every piece the first vertex that admits it.
pub(crate) fn thread_loose(
    region: &Region<'_>,
    ring: &[u32],
    trials: usize,
    budget: &Budget,
) -> Result<Option<Vec<u32>>, Stop> {
    let pieces = read(ring, &region.start);
    // Some piece must take a fixed goal, or some vertex must take the first piece.
    let anchor = ring.iter().position(|&vertex| region.fixed[vertex as usize] != NONE);
    let choices = if anchor.is_some() { pieces.len() } else { ring.len() };
    let openings = (0..choices).map(|choice| anchor.map_or((0, choice), |anchor| (choice, anchor)));
    let mut ticker = budget.ticker();
    for (piece, place) in openings.filter(|&(piece, place)| region.admits(pieces[piece], ring[place])).take(trials) {
        ticker.spend(ring.len())?;
        let mut waiting = pieces[piece..].iter().chain(&pieces[..piece]).copied().peekable();
        let mut goal = vec![NONE; ring.len()];
        for &vertex in ring[place..].iter().chain(&ring[..place]) {
            goal[vertex as usize] = waiting.next_if(|&kind| region.admits(kind, vertex)).unwrap_or(NONE);
        }
        let are_all_placed = waiting.peek().is_none();
        if are_all_placed && region.fixed.iter().zip(&goal).all(|(&fixed, &kind)| fixed == NONE || fixed == kind) {
            return Ok(Some(goal));
        }
    }
    Ok(None)
}

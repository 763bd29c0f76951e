//! A bishop on a board without walls.
//!
//! A move covers as much of the long axis as of the short one, so k moves get no further than the widest
//! zigzag of k strokes: to one edge, from edge to edge k - 2 times, and back to the goal's row. Any nearer cell
//! of the right colour is reached by making the last turn early. The zigzag never goes backwards, so it stays
//! between the start and the goal.

use fewest_base::int::Int;
use fewest_model::puzzle::Point;

use super::frame::{Frame, Pen};

/// The fewest moves to a goal that is not the start.
#[inline]
pub(super) fn trip(frame: &Frame<'_>, pen: Option<&mut Pen<'_>>) -> Option<Int> {
    let Frame { long, short, .. } = frame;
    if long.is_odd() != short.is_odd() {
        return None;
    }
    if long == short {
        if let Some(pen) = pen {
            pen.go(long.clone(), short.clone());
        }
        return Some(Int::ONE);
    }
    // On the plane, edges as far away as the goal are never in the way.
    let edges = frame.short_room().map(|room| room.unwrap_or_else(|| long.clone()));
    let span = &edges[0] + &edges[1];
    if span == 0 {
        return None;
    }
    // From the edge behind, and from the edge ahead, to the goal's row.
    let lasts = [&edges[0] + short, &edges[1] - short];
    let crossings = |first: usize, last: usize| {
        let missing = long - &edges[first] - &lasts[last];
        let least = if missing <= 0 { Int::ZERO } else { missing.div_ceil(&span) };
        if least.is_odd() == (first != last) { least } else { least + 1 }
    };
    let choices =
        [(1, 1), (0, 0), (1, 0), (0, 1)].into_iter().map(|(first, last)| (crossings(first, last), first, last));
    let (crossings, first, last) = match choices.clone().take(2).find(|(crossings, ..)| *crossings == 0) {
        Some(two_moves) => two_moves,
        None => choices.min()?,
    };
    if let Some(pen) = pen {
        let excess = (&edges[first] + &crossings * &span + &lasts[last] - long).div_floor(&2.into());
        let stroke = |length: Int, edge: usize| Point::new(length.clone(), if edge == 1 { length } else { -length });
        let mut before_turn = edges[first].clone();
        if crossings > 0 {
            pen.repeat(Int::ONE, &[stroke(before_turn, first)]);
            before_turn = span.clone();
            let (pairs, single) = (&crossings - 1).div_mod(&2.into());
            pen.repeat(pairs, &[stroke(span.clone(), 1 - first), stroke(span.clone(), first)]);
            pen.repeat(single, &[stroke(span, 1 - first)]);
        }
        pen.repeat(Int::ONE, &[stroke(before_turn - &excess, last), stroke(&lasts[last] - &excess, 1 - last)]);
    }
    Some(crossings + 2)
}

//! A knight on a board without walls.
//!
//! A move gains at most 2 along one axis and 3 along both, and changes colour. On a board at least three wide, a
//! far goal is reached in exactly the moves that this leaves: in repeats until it is near, and then by a depth-first
//! search. Corners and narrow boards only lengthen short trips, and there the search deepens until it succeeds.
//! On a board two wide the knight can only zigzag.

use fewest_base::int::Int;
use fewest_model::puzzle::Point;
use smallvec::SmallVec;

use super::frame::{Frame, Pen};

/// The rounds of each repeat that are left to the search, so that it has room to turn.
const KEPT: i64 = 5;

/// No search gets this far from where it begins.
const OUT_OF_SIGHT: i64 = 1000;

const LEAPS: [(i64, i64); 8] = [(2, 1), (2, -1), (1, 2), (1, -2), (-1, 2), (-1, -2), (-2, 1), (-2, -1)];

/// The fewest moves to a goal that is not the start.
pub(super) fn trip(frame: &Frame<'_>, mut pen: Option<&mut Pen<'_>>) -> Option<Int> {
    let Frame { long, short, .. } = frame;
    let near = |room: &Option<Int>, offset: &Int| {
        room.as_ref().and_then(|room| (room + offset).to_i64()).map_or(OUT_OF_SIGHT, |room| room.min(OUT_OF_SIGHT))
    };
    let rooms = [frame.long_room(), frame.short_room()];
    let [length, breadth] =
        rooms.each_ref().map(|[behind, ahead]| near(behind, &Int::ZERO) + near(ahead, &Int::ZERO) + 1);
    let side = if near(&rooms[1][1], &Int::ZERO) > 0 { 1 } else { -1 };
    let zigzag = [Point::new(2, side), Point::new(2, -side)];
    if length.min(breadth) <= 2 {
        let (moves, rest) = long.div_mod(&2.into());
        if breadth != 2 || rest != 0 || moves.is_odd() != short.is_odd() {
            return None;
        }
        if let Some(pen) = pen {
            pen.repeat(moves.div_floor(&2.into()), &zigzag);
            pen.repeat(short.clone(), &zigzag[..1]);
        }
        return Some(moves);
    }

    let rounds = |total: Int, per_round: i64| (total.div_floor(&per_round.into()) - KEPT).max(Int::ZERO);
    let slanted = [Point::new(2, 1), Point::new(1, 2)];
    let repeats: [(Int, &[Point]); 2] = if *long >= short * 2 {
        [(rounds(long - short * 2, 4), &zigzag), (rounds(short.clone(), 1), &slanted[..1])]
    } else {
        [(rounds(long * 2 - short, 3), &slanted[..1]), (rounds(short * 2 - long, 3), &slanted[1..])]
    };
    let mut moves = Int::ZERO;
    let mut at = Point::new(0, 0);
    for (times, offsets) in repeats.into_iter().filter(|(times, _)| *times > 0) {
        moves = moves + &times * offsets.len() as i64;
        at = offsets.iter().fold(at, |at, offset| at.plus(&offset.times(&times)));
        if let Some(pen) = &mut pen {
            pen.repeat(times.clone(), offsets);
        }
    }

    let limits =
        [(&rooms[0], &at.x), (&rooms[1], &at.y)].map(|([behind, ahead], at)| (-near(behind, at), near(ahead, &-at)));
    let mut search =
        Search { goal: ((long - &at.x).to_i64()?, (short - &at.y).to_i64()?), limits, leaps: SmallVec::new() };
    // Only the centre of the 3x3 board is cut off from other cells.
    if [(0, 0), search.goal].iter().any(|&(x, y)| LEAPS.iter().all(|(dx, dy)| !search.is_on_board(x + dx, y + dy))) {
        return None;
    }
    let least = on_the_plane(search.goal.0, search.goal.1);
    let rest = (least..).step_by(2).find(|&depth| search.reaches(0, 0, depth))?;
    assert!(moves == 0 || rest == least, "repeats leave a trip that the edges do not lengthen");
    if let Some(pen) = pen {
        for &(dx, dy) in search.leaps.iter().rev() {
            pen.go(dx, dy);
        }
    }
    Some(moves + rest)
}

fn on_the_plane(dx: i64, dy: i64) -> i64 {
    match (dx.abs().max(dy.abs()), dx.abs().min(dy.abs())) {
        (1, 0) => 3,
        (2, 2) => 4,
        (long, short) => {
            let least = ((long + 1) / 2).max((long + short + 2) / 3);
            least + (least + long + short) % 2
        }
    }
}

struct Search {
    goal: (i64, i64),
    /// The least and the greatest coordinate on each axis.
    limits: [(i64, i64); 2],
    /// The way that was found, last leap first.
    leaps: SmallVec<[(i64, i64); 24]>,
}

impl Search {
    fn is_on_board(&self, x: i64, y: i64) -> bool {
        self.limits.iter().zip([x, y]).all(|(&(least, most), at)| (least..=most).contains(&at))
    }

    fn reaches(&mut self, x: i64, y: i64, depth: i64) -> bool {
        if !self.is_on_board(x, y) || on_the_plane(self.goal.0 - x, self.goal.1 - y) > depth {
            return false;
        }
        if depth == 0 {
            return true;
        }
        for (dx, dy) in LEAPS {
            if self.reaches(x + dx, y + dy, depth - 1) {
                self.leaps.push((dx, dy));
                return true;
            }
        }
        false
    }
}

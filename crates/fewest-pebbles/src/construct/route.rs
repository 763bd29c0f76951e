//! Takes one piece to one vertex while the others give way. It fails only where no way of giving way would do.
//!
//! The piece follows a shortest path, and the nearest hole is fetched for each step. On a cycle a hole can always
//! come round. A corridor has only the holes that are ahead when the piece enters it, so at each junction the piece
//! steps aside until enough have passed. If it starts where it cannot do that, it first backs up to where it can.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::Flood;
use smallvec::SmallVec;

use super::recorder::{Halt, Recorder, must};
use crate::feasibility::region::NONE;

type Vertices = SmallVec<[u32; 8]>;

pub(super) struct Router<'a> {
    pub(super) board: Recorder<'a>,
    /// Distances from the target.
    pub(super) from_target: Flood<'a>,
    /// How much further a piece is pushed to get it off the route, where it would be in the way again.
    pub(super) most_push_aside: u32,
    /// Equal to `trip` on the vertices that the present route cannot avoid.
    on_route: Vec<u32>,
    trip: u32,
}

impl<'a> Router<'a> {
    pub(super) fn new(board: Recorder<'a>, budget: &'a Budget) -> Router<'a> {
        let from_target = Flood::new(board.graph, budget);
        let on_route = vec![0; board.graph.len()];
        Router { board, from_target, most_push_aside: 0, on_route, trip: 0 }
    }

    /// Where the nearest open piece of this kind to `target` stands.
    pub(super) fn find(&mut self, kind: u32, target: u32) -> Result<u32, Halt> {
        let Recorder { at, closed, .. } = &self.board;
        let found =
            self.from_target.search(&[target], |next| !closed[next as usize], |next, _| at[next as usize] == kind)?;
        found.ok_or(Halt::Stuck)
    }

    /// Brings the nearest open piece of this kind to `target`.
    pub(super) fn bring(&mut self, kind: u32, target: u32) -> Result<(), Halt> {
        let piece = self.find(kind, target)?;
        self.follow_distances(piece, target)
    }

    pub(super) fn route(&mut self, piece: u32, target: u32) -> Result<(), Halt> {
        self.measure_from_target(piece, target)?;
        self.follow_distances(piece, target)
    }

    /// Routes the piece if that can be done, and else changes nothing.
    pub(super) fn try_route(&mut self, piece: u32, target: u32) -> Result<bool, Stop> {
        let before = self.board.hops.len();
        match self.route(piece, target) {
            Ok(()) => Ok(true),
            Err(Halt::Limit(stop)) => Err(stop),
            Err(Halt::Stuck) => {
                self.board.rewind(before);
                Ok(false)
            }
        }
    }

    fn measure_from_target(&mut self, piece: u32, target: u32) -> Result<(), Halt> {
        let closed = &self.board.closed;
        must(self.from_target.search(&[target], |next| !closed[next as usize], |next, _| next == piece)?.is_some())
    }

    /// The neighbours that are nearer to the target.
    #[inline]
    fn nearer_neighbours(&self, vertex: u32) -> Vertices {
        let nearer = self.from_target.depth(vertex).and_then(|depth| depth.checked_sub(1));
        self.board.open_beside(vertex).filter(|&next| self.from_target.depth(next) == nearer).collect()
    }

    fn follow_distances(&mut self, mut piece: u32, target: u32) -> Result<(), Halt> {
        self.mark_route(piece, target);
        let mut is_start = true;
        let mut has_backed_up = false;
        while piece != target {
            let ahead = self.nearer_neighbours(piece);
            let is_junction = || self.board.open_beside(piece).nth(2).is_some();
            let may_gather = is_start || is_junction();
            is_start = false;
            if may_gather {
                let needed = if ahead.len() > 1 { 1 } else { self.holes_to_cross(piece, ahead[0], target) };
                if let Some(way_back) = self.gather(piece, ahead[0], needed)? {
                    must(!has_backed_up)?;
                    has_backed_up = true;
                    piece = self.back_up(piece, way_back)?;
                    self.measure_from_target(piece, target)?;
                    continue;
                }
            }
            let next = self.clear_one(&ahead, piece)?;
            self.board.hop(piece, next)?;
            piece = next;
        }
        Ok(())
    }

    fn mark_route(&mut self, mut vertex: u32, target: u32) {
        self.trip = self.trip.wrapping_add(1);
        while self.most_push_aside > 0 && vertex != target {
            let ahead = self.nearer_neighbours(vertex);
            vertex = ahead[0];
            if ahead.len() == 1 {
                self.on_route[vertex as usize] = self.trip;
            }
        }
    }

    /// Empties whichever of the vertices `ahead` of the piece that costs least.
    #[inline]
    fn clear_one(&mut self, ahead: &[u32], piece: u32) -> Result<u32, Halt> {
        if let Some(&empty) = ahead.iter().find(|&&next| self.board.is_empty(next)) {
            return Ok(empty);
        }
        let Recorder { at, closed, probe, .. } = &mut self.board;
        let mut best = None;
        let mut limit = u32::MAX;
        let look = |vertex: u32, depth: u32| {
            if depth > limit {
                return true;
            }
            let is_aside = self.most_push_aside == 0 || self.on_route[vertex as usize] != self.trip;
            if at[vertex as usize] == NONE && (is_aside || best.is_none()) {
                best = Some(vertex);
                limit = depth + self.most_push_aside;
                return is_aside;
            }
            false
        };
        probe.search(ahead, |vertex| !closed[vertex as usize] && vertex != piece, look)?;
        Ok(self.board.fetch(best.ok_or(Halt::Stuck)?)?)
    }

    /// The vertex after `here`, coming from `last`, if there is no choice.
    fn only_way_on(&self, last: u32, here: u32) -> Option<u32> {
        let mut ways = self.board.open_beside(here).filter(|&next| next != last);
        let first = ways.next()?;
        ways.next().is_none().then_some(first)
    }

    /// The holes that it takes to reach the target, or to reach the next junction and step aside there.
    fn holes_to_cross(&self, mut last: u32, mut here: u32, target: u32) -> usize {
        let mut steps = 1;
        while here != target {
            steps += 1;
            let Some(next) = self.only_way_on(last, here) else { break };
            last = here;
            here = next;
        }
        steps
    }

    /// How many of `needed` holes the branch of `next` lacks. One is enough if it has a cycle through the piece.
    fn shortfall(&mut self, piece: u32, next: u32, mut needed: usize) -> Result<usize, Stop> {
        let Recorder { graph, at, closed, probe, .. } = &mut self.board;
        let mut holes = 0;
        let count = |vertex: u32, depth: u32| {
            holes += usize::from(at[vertex as usize] == NONE);
            if depth > 0 && needed > 1 && graph.adjacent(vertex).contains(&piece) {
                needed = 1;
            }
            holes >= needed
        };
        probe.search(&[next], |vertex| !closed[vertex as usize] && vertex != piece, count)?;
        Ok(needed.saturating_sub(holes))
    }

    /// Lets holes pass the piece until the branch of `next` has enough. If the piece has no room for that, returns
    /// the neighbour behind which the other holes lie.
    fn gather(&mut self, piece: u32, next: u32, needed: usize) -> Result<Option<u32>, Halt> {
        let mut missing = self.shortfall(piece, next, needed)?;
        if missing == 0 {
            return Ok(None);
        }
        let sides: Vertices =
            self.board.open_beside(piece).filter(|&side| self.board.probe.depth(side).is_none()).collect();
        let mut has_spread = false;
        loop {
            let before = missing;
            for &side in &sides {
                let others: Vertices = sides.iter().copied().filter(|&other| other != side).collect();
                missing -= self.let_pass(piece, side, &others, next, missing)?;
                if missing == 0 {
                    return Ok(None);
                }
            }
            if missing < before {
                has_spread = false;
                continue;
            }
            // The other holes all lie in one branch, so that stepping into it shuts them in.
            let hole = self.board.nearest(true, &sides, &[piece])?.filter(|_| !has_spread).ok_or(Halt::Stuck)?;
            let with_holes = self.board.probe.back_from(hole).last().unwrap_or(hole);
            let Some(&without_holes) = sides.iter().find(|&&side| side != with_holes) else {
                return Ok(Some(with_holes));
            };
            if self.let_pass(piece, next, &[with_holes], without_holes, 1)? == 0 {
                return Ok(Some(with_holes));
            }
            has_spread = true;
        }
    }

    /// The piece waits on `aside` while up to `most` holes go from behind `givers` to behind `taker`. Returns how many
    /// did, and changes nothing if none can.
    fn let_pass(&mut self, piece: u32, aside: u32, givers: &[u32], taker: u32, most: usize) -> Result<usize, Halt> {
        let board = &mut self.board;
        let before = board.hops.len();
        if !board.clear(aside, &[piece])? {
            return Ok(0);
        }
        board.hop(piece, aside)?;
        let mut passed = 0;
        while passed < most
            && let Some(hole) = board.nearest(true, givers, &[piece, aside])?
        {
            let giver = board.fetch(hole)?;
            must(board.fill(taker, &[piece, aside])?)?;
            board.hop(taker, piece)?;
            board.hop(piece, giver)?;
            passed += 1;
        }
        board.hop(aside, piece)?;
        if passed == 0 {
            board.rewind(before);
        }
        Ok(passed)
    }

    /// Takes the piece along the corridor that begins with `next`, and returns the vertex at its end.
    fn back_up(&mut self, mut piece: u32, mut next: u32) -> Result<u32, Halt> {
        let origin = piece;
        loop {
            must(next != origin && self.board.clear(next, &[piece])?)?;
            self.board.hop(piece, next)?;
            let Some(after) = self.only_way_on(piece, next) else { return Ok(next) };
            piece = next;
            next = after;
        }
    }
}

//! One way in which a piece may move: a gait, an offset, and what the move does besides.

use serde::{Deserialize, Serialize};

use super::Gait;

/// One gait in one direction. y grows downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Motion {
    pub gait: Gait,
    pub dx: i32,
    pub dy: i32,
    pub manner: Manner,
}

/// What a rule says of a gait besides its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Manner {
    /// The most offsets that a ride goes, or the most pieces that a push shifts.
    pub at_most: u32,
    /// Whether it removes the piece that it jumps over, or on which its leap or ride must land.
    pub captures: bool,
    /// Whether a leap or a ride captures only pieces of another side. A jump has a gait for that.
    pub spares_side: bool,
    /// Whether several such jumps make one move.
    pub chains: bool,
}

impl Manner {
    /// An `at_most` that limits nothing.
    pub const ANY: u32 = u32::MAX;
    pub const PLAIN: Manner = Manner { at_most: Manner::ANY, captures: false, spares_side: false, chains: false };

    /// That of a rule which has only its offset.
    pub fn usual(gait: Gait) -> Manner {
        if gait.pushes() { Manner { at_most: 1, ..Manner::PLAIN } } else { Manner::PLAIN }
    }

    /// Fails, naming the key, if this has no meaning for the gait.
    pub(super) fn suits(self, gait: Gait) -> Result<(), &'static str> {
        let is_jump = matches!(gait, Gait::Jump | Gait::JumpOther);
        let captures_by_landing = self.captures && matches!(gait, Gait::Leap | Gait::Ride);
        if self.at_most == 0 {
            Err("`at_most` must be 1 or more")
        } else if self.at_most != Manner::ANY && !matches!(gait, Gait::Ride | Gait::Push) {
            Err("`at_most` belongs to a `ride` or a `push`")
        } else if self.captures && !is_jump && !captures_by_landing {
            Err("`capture` belongs to a `jump`, a `leap` or a `ride`")
        } else if self.spares_side && !captures_by_landing {
            Err("`over` belongs to a `jump`, or to a rule with `capture`")
        } else if self.chains && !is_jump {
            Err("`chain` belongs to a `jump`")
        } else {
            Ok(())
        }
    }
}

impl Motion {
    /// Whether a move by it is more than one piece going straight to an empty cell.
    #[inline]
    pub fn has_effects(self) -> bool {
        self.gait.pushes() || self.manner.captures || self.manner.chains
    }

    /// The same by the offset's rotations and reflections, some perhaps twice.
    pub(super) fn images(self) -> [Motion; 8] {
        let Motion { dx: a, dy: b, .. } = self;
        [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)].map(|(dx, dy)| Motion {
            dx,
            dy,
            ..self
        })
    }

    /// Whether it has every move of another motion with the same offset.
    fn includes(self, other: Motion) -> bool {
        let does_the_same = Manner { at_most: other.manner.at_most, ..self.manner } == other.manner;
        let goes_as_far = other.gait.leaps() || self.manner.at_most >= other.manner.at_most;
        does_the_same && goes_as_far && (self.gait == other.gait || other.gait.wider().contains(&self.gait))
    }
}

/// Sorted, and without the motions that another one includes. A ride of one offset becomes a leap.
pub(super) fn normalised(mut motions: Vec<Motion>) -> Vec<Motion> {
    for motion in motions.iter_mut().filter(|motion| motion.gait == Gait::Ride && motion.manner.at_most == 1) {
        motion.gait = Gait::Leap;
        motion.manner.at_most = Manner::ANY;
    }
    motions.sort_unstable_by_key(|&motion| (motion.dx, motion.dy, motion));
    motions.dedup();
    let mut kept = Vec::with_capacity(motions.len());
    for parallel in motions.chunk_by(|a, b| (a.dx, a.dy) == (b.dx, b.dy)) {
        let is_included = |motion: Motion| parallel.iter().any(|&wider| wider != motion && wider.includes(motion));
        kept.extend(parallel.iter().copied().filter(|&motion| !is_included(motion)));
    }
    kept.sort_unstable();
    kept
}

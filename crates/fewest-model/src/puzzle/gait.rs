//! What a piece does with an offset.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gait {
    Leap,
    Ride,
    Glide,
    Jump,
    /// A jump over a piece of another side only.
    JumpOther,
    Mirror,
    /// A glide that only a piece can stop.
    GlideToPiece,
    /// A car's ride. In a puzzle, only those along its length are left.
    Drive,
    /// A step onto a piece, which is shifted by the same offset.
    Push,
}

use Gait::{Drive, Glide, GlideToPiece, Jump, JumpOther, Leap, Mirror, Push, Ride};

/// Code asks these, or matches every gait, so that a new gait does not compile until each question has its answer.
impl Gait {
    /// Whether it goes by exactly one offset, whatever lies between.
    #[inline]
    pub fn leaps(self) -> bool {
        match self {
            Leap => true,
            Ride | Drive | Glide | GlideToPiece | Jump | JumpOther | Mirror | Push => false,
        }
    }

    /// Whether it passes through empty cells only.
    #[inline]
    pub fn slides(self) -> bool {
        match self {
            Ride | Drive | Glide | GlideToPiece => true,
            Leap | Jump | JumpOther | Mirror | Push => false,
        }
    }

    /// Whether it slides, and may stop on any cell of its way.
    #[inline]
    pub fn rides(self) -> bool {
        match self {
            Ride | Drive => true,
            Leap | Glide | GlideToPiece | Jump | JumpOther | Mirror | Push => false,
        }
    }

    /// Whether it slides, and stops only where it can go no further.
    #[inline]
    pub fn glides(self) -> bool {
        self.slides() && !self.rides()
    }

    /// Whether a slide may end before a wall or the edge.
    #[inline]
    pub fn stops_at_walls(self) -> bool {
        match self {
            Ride | Drive | Glide => true,
            Leap | GlideToPiece | Jump | JumpOther | Mirror | Push => false,
        }
    }

    /// Whether it keeps to the length of its block.
    pub fn drives(self) -> bool {
        match self {
            Drive => true,
            Leap | Ride | Glide | GlideToPiece | Jump | JumpOther | Mirror | Push => false,
        }
    }

    /// Whether it goes over a piece, and so by an even number of offsets.
    #[inline]
    pub fn hurdles(self) -> bool {
        match self {
            Jump | JumpOther | Mirror => true,
            Leap | Ride | Drive | Glide | GlideToPiece | Push => false,
        }
    }

    /// Whether it asks for the side of the piece that it goes over.
    #[inline]
    pub fn sees_sides(self) -> bool {
        match self {
            JumpOther => true,
            Leap | Ride | Drive | Glide | GlideToPiece | Jump | Mirror | Push => false,
        }
    }

    /// Whether it goes over a piece at any distance.
    #[inline]
    pub fn mirrors(self) -> bool {
        match self {
            Mirror => true,
            Leap | Ride | Drive | Glide | GlideToPiece | Jump | JumpOther | Push => false,
        }
    }

    /// Whether it shifts the piece that it goes onto.
    #[inline]
    pub fn pushes(self) -> bool {
        match self {
            Push => true,
            Leap | Ride | Drive | Glide | GlideToPiece | Jump | JumpOther | Mirror => false,
        }
    }

    /// The gaits that have all its moves, and more.
    pub(super) fn wider(self) -> &'static [Gait] {
        match self {
            Leap | Glide => &[Ride],
            GlideToPiece => &[Ride, Glide],
            JumpOther => &[Jump],
            Ride | Drive | Jump | Mirror | Push => &[],
        }
    }
}

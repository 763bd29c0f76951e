//! The ways in which a piece moves.

use fewest_base::error::Error;
use fewest_base::words::{listed, quoted, suggestion};
use serde::{Deserialize, Serialize};

use super::{Features, Gait};

/// The largest part of an offset.
const LONGEST_OFFSET: i64 = 1_000_000_000;

/// One gait in one direction. y grows downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Motion {
    pub gait: Gait,
    pub dx: i32,
    pub dy: i32,
}

/// The rules that have a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Named {
    Step,
    Knight,
    King,
    Rook,
    Bishop,
    Queen,
    Glide,
    Jump,
    Mirror,
    Car,
    None,
}

impl Named {
    pub const ALL: [Named; 11] = {
        use Named::*;
        [Step, Knight, King, Rook, Bishop, Queen, Glide, Jump, Mirror, Car, None]
    };

    pub fn word(self) -> &'static str {
        self.definition().0
    }

    /// Whether a piece with this rule has a known distance on an empty board, which other pieces never shorten.
    #[inline]
    pub fn has_formula(self) -> bool {
        !matches!(self, Named::Glide | Named::Jump | Named::Mirror | Named::Car | Named::None)
    }

    fn definition(self) -> (&'static str, Gait, &'static [(i32, i32)]) {
        match self {
            Named::Step => ("step", Gait::Leap, &[(0, 1)]),
            Named::Knight => ("knight", Gait::Leap, &[(1, 2)]),
            Named::King => ("king", Gait::Leap, &[(0, 1), (1, 1)]),
            Named::Rook => ("rook", Gait::Ride, &[(0, 1)]),
            Named::Bishop => ("bishop", Gait::Ride, &[(1, 1)]),
            Named::Queen => ("queen", Gait::Ride, &[(0, 1), (1, 1)]),
            Named::Glide => ("glide", Gait::Glide, &[(0, 1)]),
            Named::Jump => ("jump", Gait::Jump, &[(0, 1)]),
            Named::Mirror => ("mirror", Gait::Mirror, &[(0, 1)]),
            Named::Car => ("car", Gait::Drive, &[(0, 1)]),
            Named::None => ("none", Gait::Leap, &[]),
        }
    }

    fn motions(self) -> Vec<Motion> {
        let (_, gait, offsets) = self.definition();
        normalised(offsets.iter().flat_map(|&(a, b)| images(gait, a, b)).collect())
    }
}

/// A direction on the page, for [`Rule::toward`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direction {
    /// To a smaller x.
    Left,
    /// To a greater x.
    Right,
    /// To a smaller y.
    Up,
    /// To a greater y.
    Down,
}

/// The way a piece moves. An offset stands for all its rotations and reflections.
///
/// ```
/// use fewest::{Direction, Rule};
/// let toad = Rule::named("step")?.or(&Rule::jump_other(0, 1)?).toward(&[Direction::Right])?;
/// assert_ne!(toad, Rule::named("step")?);
/// assert_eq!(Rule::leap(2, 1)?, Rule::named("knight")?);
/// # Ok::<(), fewest::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    motions: Vec<Motion>,
    name: Option<Named>,
    features: Features,
}

impl Rule {
    /// `step`, `knight`, `king`, `rook`, `bishop`, `queen`, `glide`, `jump`, `mirror`, `car` or `none`, in any case.
    pub fn named(name: &str) -> Result<Rule, Error> {
        let words = Named::ALL.map(Named::word);
        let known = Named::ALL.into_iter().find(|known| known.word().eq_ignore_ascii_case(name.trim()));
        known.map(Rule::from).ok_or_else(|| {
            let hint = match suggestion(name, words) {
                none if none.is_empty() => format!("; the names are {}, {}", words[0], listed(&words[1..])),
                near => near,
            };
            Error::new(format!("unknown rule {}{hint}", quoted(name)))
        })
    }

    /// Goes by the offset, over anything.
    pub fn leap(a: i64, b: i64) -> Result<Rule, Error> {
        Rule::with_offset(Gait::Leap, a, b)
    }

    /// Goes by any multiple of the offset, through empty cells.
    pub fn ride(a: i64, b: i64) -> Result<Rule, Error> {
        Rule::with_offset(Gait::Ride, a, b)
    }

    /// Rides, and stops only where it can go no further.
    pub fn glide(a: i64, b: i64) -> Result<Rule, Error> {
        Rule::with_offset(Gait::Glide, a, b)
    }

    /// Glides until another piece stops it. A glide that would end at a wall or the edge is no move.
    pub fn glide_to_piece(a: i64, b: i64) -> Result<Rule, Error> {
        Rule::with_offset(Gait::GlideToPiece, a, b)
    }

    /// Goes by twice the offset, over a piece that stands at the offset.
    pub fn jump(a: i64, b: i64) -> Result<Rule, Error> {
        Rule::with_offset(Gait::Jump, a, b)
    }

    /// Jumps, but only over a piece of another side.
    pub fn jump_other(a: i64, b: i64) -> Result<Rule, Error> {
        Rule::with_offset(Gait::JumpOther, a, b)
    }

    /// Goes in the offset's direction over exactly one piece, and lands as far beyond it.
    pub fn mirror(a: i64, b: i64) -> Result<Rule, Error> {
        Rule::with_offset(Gait::Mirror, a, b)
    }

    /// Moves by either rule.
    #[must_use]
    pub fn or(&self, other: &Rule) -> Rule {
        Rule::union([self, other])
    }

    /// Keeps the offsets that go in one of `directions` and against none, unless both of a pair are named.
    pub fn toward(&self, directions: &[Direction]) -> Result<Rule, Error> {
        use Direction::{Down, Left, Right, Up};
        // 1 if the offset goes a named way along this axis, -1 if it only goes against one.
        let accord = |offset: i32, less, more| {
            let (own, opposite) = if offset < 0 { (less, more) } else { (more, less) };
            match (offset, directions.contains(&own), directions.contains(&opposite)) {
                (0, ..) | (_, false, false) => 0,
                (_, true, _) => 1,
                (_, false, true) => -1,
            }
        };
        let kept = |motion: &Motion| {
            let axes = [accord(motion.dx, Left, Right), accord(motion.dy, Up, Down)];
            axes.contains(&1) && !axes.contains(&-1)
        };
        self.keeping(kept).ok_or_else(|| Error::new("`toward` leaves this rule with no offset"))
    }

    /// `None` if no motion is kept.
    pub fn keeping(&self, is_kept: impl Fn(&Motion) -> bool) -> Option<Rule> {
        let motions: Vec<Motion> = self.motions.iter().copied().filter(is_kept).collect();
        (!motions.is_empty()).then(|| Rule::new(motions))
    }

    pub fn union<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> Rule {
        Rule::new(rules.into_iter().flat_map(|rule| rule.motions.iter().copied()).collect())
    }

    pub fn with_offset(gait: Gait, a: i64, b: i64) -> Result<Rule, Error> {
        if (a, b) == (0, 0) {
            return Err(Error::new("the offset [0, 0] goes nowhere; an offset must not be zero"));
        }
        if a.unsigned_abs().max(b.unsigned_abs()) > LONGEST_OFFSET as u64 {
            return Err(Error::new(format!("the parts of an offset may be at most {LONGEST_OFFSET}")));
        }
        Ok(Rule::new(images(gait, a as i32, b as i32).to_vec()))
    }

    fn new(motions: Vec<Motion>) -> Rule {
        let motions = normalised(motions);
        let has_gait = |name: &Named| motions.first().is_none_or(|first| name.definition().1 == first.gait);
        let name = Named::ALL.into_iter().find(|name| has_gait(name) && name.motions() == motions);
        Rule { features: Features::of_motions(&motions), motions, name }
    }

    /// Sorted and distinct, and empty only for `none`. Two of them may still reach the same cell.
    #[inline]
    pub fn motions(&self) -> &[Motion] {
        &self.motions
    }

    /// Whether it is `none`, so that its pieces never move by themselves.
    #[inline]
    pub fn is_still(&self) -> bool {
        self.motions.is_empty()
    }

    /// The name that stands for exactly these motions.
    #[inline]
    pub fn name(&self) -> Option<Named> {
        self.name
    }

    #[inline]
    pub fn features(&self) -> Features {
        self.features
    }

    /// The same rule with leaps for its rides.
    pub(super) fn stepwise(&self) -> Rule {
        let cut = |motion: &Motion| if motion.gait.rides() { Motion { gait: Gait::Leap, ..*motion } } else { *motion };
        Rule::new(self.motions.iter().map(cut).collect())
    }
}

impl From<Named> for Rule {
    fn from(name: Named) -> Rule {
        let motions = name.motions();
        Rule { features: Features::of_motions(&motions), motions, name: Some(name) }
    }
}

fn images(gait: Gait, a: i32, b: i32) -> [Motion; 8] {
    [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)].map(|(dx, dy)| Motion { gait, dx, dy })
}

/// Sorted, and without the motions that another one includes.
fn normalised(mut motions: Vec<Motion>) -> Vec<Motion> {
    motions.sort_unstable();
    motions.dedup();
    let all = motions.clone();
    motions.retain(|own| own.gait.wider().iter().all(|&gait| all.binary_search(&Motion { gait, ..*own }).is_err()));
    motions
}

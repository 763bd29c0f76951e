//! The ways in which a piece moves.

use fewest_base::error::Error;
use fewest_base::words::{listed, quoted, suggestion};
use serde::{Deserialize, Serialize};

use super::motion::normalised;
use super::{Features, Gait, Manner, Motion};

/// The largest part of an offset.
const LONGEST_OFFSET: i64 = 1_000_000_000;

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
    Push,
    None,
}

impl Named {
    pub const ALL: [Named; 12] = {
        use Named::*;
        [Step, Knight, King, Rook, Bishop, Queen, Glide, Jump, Mirror, Car, Push, None]
    };

    pub fn word(self) -> &'static str {
        self.definition().0
    }

    /// Whether a piece with this rule has a known distance on an empty board, which other pieces never shorten.
    #[inline]
    pub fn has_formula(self) -> bool {
        !matches!(self, Named::Glide | Named::Jump | Named::Mirror | Named::Car | Named::Push | Named::None)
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
            Named::Push => ("push", Gait::Push, &[(0, 1)]),
            Named::None => ("none", Gait::Leap, &[]),
        }
    }

    fn motions(self) -> Vec<Motion> {
        let (_, gait, offsets) = self.definition();
        let manner = Manner::usual(gait);
        normalised(offsets.iter().flat_map(|&(dx, dy)| Motion { gait, dx, dy, manner }.images()).collect())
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
    /// `step`, `knight`, `king`, `rook`, `bishop`, `queen`, `glide`, `jump`, `mirror`, `car`, `push` or `none`, in any case.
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

    /// Goes by the offset onto a piece, which goes by the same offset to an empty cell.
    pub fn push(a: i64, b: i64) -> Result<Rule, Error> {
        Rule::with_offset(Gait::Push, a, b)
    }

    /// Lets a ride go at most so many offsets, or a push shift a row of up to so many pieces. `u32::MAX` is no limit.
    ///
    /// This and the next three fail unless they have a meaning for every part of the rule, so they come before
    /// [`or`](Rule::or).
    ///
    /// ```
    /// use fewest::Rule;
    /// let peg = Rule::jump(0, 1)?.capturing()?.chained()?;
    /// let shuttle = Rule::push(0, 1)?.at_most(3)?.or(&Rule::named("step")?);
    /// assert!(peg.at_most(2).is_err() && shuttle.chained().is_err());
    /// # Ok::<(), fewest::Error>(())
    /// ```
    pub fn at_most(&self, at_most: u32) -> Result<Rule, Error> {
        self.changed(|motion| motion.manner.at_most = at_most)
    }

    /// Makes a jump remove the piece that it goes over. A leap or a ride must then land on a piece, and removes that.
    pub fn capturing(&self) -> Result<Rule, Error> {
        self.changed(|motion| motion.manner.captures = true)
    }

    /// The same, but it neither jumps nor takes a piece of its own side.
    pub fn capturing_others(&self) -> Result<Rule, Error> {
        self.changed(|motion| {
            motion.manner.captures = true;
            match motion.gait {
                Gait::Jump | Gait::JumpOther => motion.gait = Gait::JumpOther,
                _ => motion.manner.spares_side = true,
            }
        })
    }

    /// Makes one or more jumps one move. Each may be by any part of the piece's rule that is chained.
    pub fn chained(&self) -> Result<Rule, Error> {
        self.changed(|motion| motion.manner.chains = true)
    }

    fn changed(&self, change: impl Fn(&mut Motion)) -> Result<Rule, Error> {
        let mut motions = self.motions.clone();
        motions.iter_mut().for_each(change);
        Rule::of_motions(motions)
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
            let (heading, opposite) = if offset < 0 { (less, more) } else { (more, less) };
            match (offset, directions.contains(&heading), directions.contains(&opposite)) {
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
        Rule::in_manner(gait, a, b, Manner::usual(gait))
    }

    pub fn in_manner(gait: Gait, a: i64, b: i64, manner: Manner) -> Result<Rule, Error> {
        if (a, b) == (0, 0) {
            return Err(Error::new("the offset [0, 0] goes nowhere; an offset must not be zero"));
        }
        if a.unsigned_abs().max(b.unsigned_abs()) > LONGEST_OFFSET as u64 {
            return Err(Error::new(format!("the parts of an offset may be at most {LONGEST_OFFSET}")));
        }
        Rule::of_motions(Motion { gait, dx: a as i32, dy: b as i32, manner }.images().to_vec())
    }

    /// Exactly these motions, whose offsets must be valid. Fails if a manner does not suit its gait.
    pub fn of_motions(motions: Vec<Motion>) -> Result<Rule, Error> {
        motions.iter().try_for_each(|motion| motion.manner.suits(motion.gait)).map_err(Error::new)?;
        Ok(Rule::new(motions))
    }

    pub(super) fn new(motions: Vec<Motion>) -> Rule {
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

    /// Whether some move by it pushes, captures or is a chain.
    #[inline]
    pub fn has_effects(&self) -> bool {
        self.features.0 & Features::EFFECTS.0 != 0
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

//! Where a vehicle faces on an edge. A *heading* is that angle in the site's coordinates, in radians.

use std::f64::consts::{PI, TAU};

use fewest_base::error::Error;

use crate::format::read::site::curve::Track;
use crate::format::read::tree::Node;

/// Headings that differ by less are the same, since files round their angles and coordinates.
const TOLERANCE: f64 = 2.0 * PI / 180.0;
const MOST_ORIENTATIONS: usize = 32;

/// The headings that a vehicle can have at some point of its route.
#[derive(Clone, PartialEq)]
pub(super) enum Headings {
    Any,
    Among(Vec<f64>),
}

impl Headings {
    pub(super) fn has(&self, heading: f64) -> bool {
        match self {
            Headings::Any => true,
            Headings::Among(headings) => headings.iter().any(|&other| is_same(heading, other)),
        }
    }

    /// What is left on a node that asks for the heading `theta`, without a rotation there.
    pub(super) fn keeping(&self, theta: Option<f64>) -> Headings {
        match theta {
            None => self.clone(),
            Some(theta) => Headings::Among(self.has(theta).then_some(theta).into_iter().collect()),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Headings::Among(headings) if headings.is_empty())
    }
}

fn is_same(one: f64, other: f64) -> bool {
    let difference = (one - other).rem_euclid(TAU);
    difference.min(TAU - difference) <= TOLERANCE
}

/// How a vehicle's heading at the end of an edge follows from that at its start.
pub(super) enum Steering {
    /// It may rotate on the edge.
    Free,
    /// It keeps its heading, on an edge that has no direction, as in a lift.
    Kept,
    /// It takes one of these pairs of a heading at the start and one at the end.
    Fixed(Vec<[f64; 2]>),
    /// It may not rotate, and the file gives no orientation. These pairs are forwards and backwards. A vehicle that can
    /// drive sideways has others too.
    Unstated(Vec<[f64; 2]>),
    /// Its properties are wrong, which matters only beside a node where a vehicle cannot rotate.
    Unreadable(Error),
}

impl Steering {
    pub(super) fn read(entry: &Node<'_>, track: &Track) -> Steering {
        Steering::try_read(entry, track).unwrap_or_else(Steering::Unreadable)
    }

    fn try_read(entry: &Node<'_>, track: &Track) -> Result<Steering, Error> {
        let switch = |key: &str| entry.get(key).map(Node::switch).transpose();
        let rotation_allowed = switch("rotationAllowed")?;
        if rotation_allowed == Some(true) || switch("reachOrientationBeforeEntering")? == Some(false) {
            return Ok(Steering::Free);
        }
        let orientations = read_orientations(entry)?;
        let directions = match entry.get("orientationType") {
            _ if orientations.is_empty() => track.directions,
            Some(kind) if kind.is_word("GLOBAL") => Some([0.0; 2]),
            Some(kind) if !kind.is_word("TANGENTIAL") && !kind.is_word("") => {
                return Err(kind.unexpected("\"GLOBAL\" or \"TANGENTIAL\""));
            }
            _ => track.directions,
        };
        let pairs = |directions: [f64; 2], orientations: &[f64]| {
            orientations.iter().map(|orientation| directions.map(|direction| direction + orientation)).collect()
        };
        Ok(match directions {
            // Version 2.0 has no `rotationAllowed`, and says that such a vehicle can face any way at any time.
            _ if orientations.is_empty() && rotation_allowed.is_none() => Steering::Free,
            None => Steering::Kept,
            Some(directions) if orientations.is_empty() => Steering::Unstated(pairs(directions, &[0.0, PI])),
            Some(directions) => Steering::Fixed(pairs(directions, &orientations)),
        })
    }

    /// Whether a vehicle's heading can change along the track.
    pub(super) fn may_rotate(&self, track: &Track) -> bool {
        matches!(self, Steering::Free | Steering::Unreadable(_)) || !track.via.is_empty()
    }

    /// The headings at the end of the edge, for a vehicle that enters it with one of these.
    pub(super) fn drive(&self, entering: &Headings) -> Headings {
        match self {
            _ if entering.is_empty() => entering.clone(),
            Steering::Free | Steering::Unreadable(_) => Headings::Any,
            Steering::Kept => entering.clone(),
            Steering::Fixed(pairs) | Steering::Unstated(pairs) => {
                Headings::Among(pairs.iter().filter(|[start, _]| entering.has(*start)).map(|[_, end]| *end).collect())
            }
        }
    }
}

fn read_orientations(entry: &Node<'_>) -> Result<Vec<f64>, Error> {
    let keys = ["vehicleOrientation", "vehicleOrientations", "mobileRobotOrientations"];
    let stated = keys.into_iter().find_map(|key| entry.get(key)).map_or(&[][..], Node::items);
    if let Some(node) = stated.get(MOST_ORIENTATIONS) {
        return Err(node.error(format!("an edge may have at most {MOST_ORIENTATIONS} orientations")));
    }
    stated.iter().map(read_angle).collect()
}

pub(super) fn read_angle(node: &Node<'_>) -> Result<f64, Error> {
    let angle = node.number()?;
    if angle.abs() > TAU + TOLERANCE {
        return Err(node.error("an angle is in radians, and this is more than a full circle"));
    }
    Ok(angle)
}

//! An edge's entry for one vehicle type, as a lane.

use fewest_base::error::Error;

use super::heading::Steering;
use super::restrictions::{self, Loads};
use super::turns::{Rotation, Way};
use crate::format::read::site::curve::{HIGHEST_DEGREE, Nurbs, Track};
use crate::format::read::site::layout::{Layout, lane_id};
use crate::format::read::site::policy::{Policy, refusal};
use crate::format::read::tree::Node;
use crate::puzzle::{LaneSetup, Xy};

pub(super) struct Entry<'a> {
    pub(super) edge: &'a Node<'a>,
    pub(super) table: &'a Node<'a>,
    pub(super) ends: [usize; 2],
    pub(super) vehicle: usize,
}

impl Entry<'_> {
    /// Adds the lane, and returns what decides its turns. `None` if no vehicle may take it, with a load or without.
    pub(super) fn add(&self, of_end: &Loads, policy: &Policy, layout: &mut Layout<'_>) -> Result<Option<Way>, Error> {
        let loads = Loads::read(self.table, policy)?.and(of_end);
        if !loads.allows_any() {
            return Ok(None);
        }
        restrictions::refuse_load_handling(self.table, policy)?;
        for key in ["maxHeight", "maximumMobileRobotHeight"] {
            policy.refuse(self.table, key, "a puzzle does not say how high a vehicle and its load are")?;
        }
        let places = layout.places(self.ends);
        let has_points = |node: &&Node<'_>| !node.list_under("controlPoints").is_ok_and(<[_]>::is_empty);
        let trajectory = policy.get(self.table, "trajectory").filter(has_points);
        let curve = trajectory.map(|node| read_trajectory(node, places)).transpose()?;
        // A curve that stays in one place does not say how long a ride in a lift is.
        let curve_length = curve.as_ref().filter(|curve| curve.directions.is_some()).map(|curve| curve.length);
        let track = curve.unwrap_or_else(|| Track::straight(places));
        let steering = Steering::read(self.table, &track);
        if steering.may_rotate(&track) {
            for key in ["maxRotationSpeed", "maximumRotationSpeed"] {
                policy.refuse(
                    self.table,
                    key,
                    "a vehicle may rotate on this edge, and a schedule has no time for that",
                )?;
            }
        }
        let guidance = self.table.get("physicalLineGuidedProperty");
        let stated_length = guidance.and_then(|table| policy.get(table, "length")).map(Node::number).transpose()?;
        let limits = [policy.positive(self.table, "maxSpeed")?, policy.positive(self.table, "maximumSpeed")?];
        let lane = LaneSetup {
            id: lane_id(self.edge.get("edgeId"))?,
            length: curve_length.or(stated_length),
            via: track.via,
            speed: limits.into_iter().flatten().reduce(f64::min),
            loaded: loads.condition(),
            load_sets: loads.sets.into_iter().collect(),
            ..LaneSetup::default()
        };
        layout.add_lane(self.ends, self.vehicle, lane, self.edge.at)?;
        Ok(Some(Way {
            ends: self.ends,
            at: self.table.at,
            steering,
            at_start: Rotation::read(self.table, Rotation::AT_START, policy)?,
            at_end: Rotation::read(self.table, Rotation::AT_END, policy)?,
        }))
    }
}

fn read_trajectory(node: &Node<'_>, ends: [Xy; 2]) -> Result<Track, Error> {
    let refuse = |why: String| refusal(node.at, &["trajectory"], &why);
    let degree = node.get("degree").map_or(Ok(1.0), Node::number)?;
    if degree.fract() != 0.0 || !(1.0..=HIGHEST_DEGREE as f64).contains(&degree) {
        return Err(refuse(format!("its degree must be a whole number from 1 to {HIGHEST_DEGREE}")));
    }
    let knots = node.needed("knotVector")?.list("a list of knots")?;
    let knots = knots.iter().map(Node::number).collect::<Result<_, _>>()?;
    let mut nurbs = Nurbs { degree: degree as usize, knots, points: Vec::new(), weights: Vec::new() };
    for point in node.needed("controlPoints")?.list("a list of control points")? {
        nurbs.points.push([point.needed("x")?.coordinate()?, point.needed("y")?.coordinate()?]);
        nurbs.weights.push(point.get("weight").map_or(Ok(1.0), Node::number)?);
    }
    nurbs.track(ends).map_err(refuse)
}

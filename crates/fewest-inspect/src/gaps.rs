//! How near a track comes to a point or to another track, and where.

use fewest_base::budget::{Stop, Ticker};
use fewest_model::plain::geometry::segments;
use fewest_model::puzzle::Xy;
use rstar::primitives::Line;
use rstar::{AABB, RTree};

/// The shortest line between two shapes.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub(super) length: f64,
    pub(super) middle: Xy,
}

impl Gap {
    const ENDLESS: Gap = Gap { length: f64::INFINITY, middle: [0.0; 2] };

    pub(super) fn between(one: Xy, other: Xy) -> Gap {
        let length = (one[0] - other[0]).hypot(one[1] - other[1]);
        Gap { length, middle: [one[0].midpoint(other[0]), one[1].midpoint(other[1])] }
    }

    fn or_shorter(self, other: Gap) -> Gap {
        if other.length < self.length { other } else { self }
    }

    pub(super) fn thousandths(self) -> u64 {
        (self.length * 1000.0).round() as u64
    }
}

/// A track's straight parts, in a tree, so that two long curves are not compared part by part.
pub(super) struct Curve(RTree<Line<Xy>>);

impl Curve {
    pub(super) const BYTES_PER_POINT: usize = 200;

    pub(super) fn new(track: impl Iterator<Item = Xy> + Clone) -> Curve {
        Curve(RTree::bulk_load(segments(track).map(|[start, end]| Line::new(start, end)).collect()))
    }

    /// The gap to another track, which must be known to be below `reach`. A point is a track that has it twice.
    pub(super) fn gap(
        &self,
        track: impl Iterator<Item = Xy> + Clone,
        reach: f64,
        ticker: &mut Ticker<'_>,
    ) -> Result<Gap, Stop> {
        let mut shortest = Gap::ENDLESS;
        for [start, end] in segments(track) {
            let margin = reach.min(shortest.length);
            let low = [0, 1].map(|axis| start[axis].min(end[axis]) - margin);
            let high = [0, 1].map(|axis| start[axis].max(end[axis]) + margin);
            ticker.tick()?;
            for part in self.0.locate_in_envelope_intersecting(AABB::from_corners(low, high)) {
                ticker.tick()?;
                shortest = shortest.or_shorter(between_segments([start, end], [part.from, part.to]));
            }
        }
        Ok(shortest)
    }
}

fn between_segments(one: [Xy; 2], other: [Xy; 2]) -> Gap {
    let side =
        |[start, end]: [Xy; 2], [x, y]: Xy| (end[0] - start[0]) * (y - start[1]) - (end[1] - start[1]) * (x - start[0]);
    let [start_side, end_side] = one.map(|point| side(other, point));
    if start_side * end_side < 0.0 && side(one, other[0]) * side(one, other[1]) < 0.0 {
        return Gap { length: 0.0, middle: along(one, start_side / (start_side - end_side)) };
    }
    let from_ends = one.map(|end| to_segment(end, other)).into_iter().chain(other.map(|end| to_segment(end, one)));
    from_ends.fold(Gap::ENDLESS, Gap::or_shorter)
}

fn to_segment(point: Xy, [start, end]: [Xy; 2]) -> Gap {
    let [dx, dy] = [end[0] - start[0], end[1] - start[1]];
    let squared_length = dx * dx + dy * dy;
    let projection = (point[0] - start[0]) * dx + (point[1] - start[1]) * dy;
    let share = if squared_length > 0.0 { (projection / squared_length).clamp(0.0, 1.0) } else { 0.0 };
    Gap::between(point, along([start, end], share))
}

fn along([start, end]: [Xy; 2], share: f64) -> Xy {
    [0, 1].map(|axis| start[axis] + share * (end[axis] - start[axis]))
}

//! Whether two polygons have a point in common. Whole millimetres within 40 km of each other are computed exactly.

use rstar::AABB;

use crate::puzzle::Xy;

pub(super) struct Polygon {
    /// At least one. The last is joined to the first.
    pub(super) corners: Vec<Xy>,
}

impl Polygon {
    pub(super) fn bounds(&self) -> AABB<Xy> {
        AABB::from_points(&self.corners)
    }

    /// To touch is to meet. It takes time in proportion to the product of their corners.
    pub(super) fn meets(&self, other: &Polygon) -> bool {
        self.sides().any(|side| other.sides().any(|second| sides_meet(side, second)))
            || self.encloses(other.corners[0])
            || other.encloses(self.corners[0])
    }

    fn sides(&self) -> impl Iterator<Item = [Xy; 2]> {
        let following = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(following).map(|(&start, &end)| [start, end])
    }

    /// A ray from within crosses an odd number of sides.
    fn encloses(&self, point: Xy) -> bool {
        let crosses_ray = |&[start, end]: &[Xy; 2]| {
            let spans = (start[1] > point[1]) != (end[1] > point[1]);
            let rises = end[1] > start[1];
            spans && (leftness([start, end], point) > 0.0) == rises
        };
        self.sides().filter(crosses_ray).count() % 2 == 1
    }
}

/// Above 0 if the point lies to the left of the side's line, and 0 on it.
fn leftness([start, end]: [Xy; 2], point: Xy) -> f64 {
    (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])
}

fn sides_meet(one: [Xy; 2], other: [Xy; 2]) -> bool {
    let reaches = |[start, end]: [Xy; 2], line: [Xy; 2]| leftness(line, start) * leftness(line, end) <= 0.0;
    // This tells sides apart that lie on one line.
    let overlap = |axis: usize| {
        let [low, other_low] = [one, other].map(|[start, end]| start[axis].min(end[axis]));
        let [high, other_high] = [one, other].map(|[start, end]| start[axis].max(end[axis]));
        low <= other_high && other_low <= high
    };
    reaches(one, other) && reaches(other, one) && overlap(0) && overlap(1)
}

//! Distances in the plane, by the textbook formulas. The solvers find what is near by other means.

use crate::puzzle::Xy;

/// The distance from a point to the nearest point of the segment between two others.
pub fn to_segment([x, y]: Xy, [start, end]: [Xy; 2]) -> f64 {
    let along_x = end[0] - start[0];
    let along_y = end[1] - start[1];
    let off_x = x - start[0];
    let off_y = y - start[1];
    let squared_length = along_x * along_x + along_y * along_y;
    let projection = if squared_length > 0.0 { (off_x * along_x + off_y * along_y) / squared_length } else { 0.0 };
    let share = projection.clamp(0.0, 1.0);
    let gap_x = off_x - share * along_x;
    let gap_y = off_y - share * along_y;
    (gap_x * gap_x + gap_y * gap_y).sqrt()
}

/// The straight parts of a track.
pub fn segments(track: impl Iterator<Item = Xy> + Clone) -> impl Iterator<Item = [Xy; 2]> + Clone {
    track.clone().zip(track.skip(1)).map(Into::into)
}

/// The lower and the upper corner of the box around some points.
pub fn bounds(points: impl Iterator<Item = Xy>) -> [Xy; 2] {
    let widen = |[low, high]: [Xy; 2], [x, y]: Xy| [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]];
    points.fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], widen)
}

//! Spots for a graph that is drawn to scale with rings, though some of its cells may have no place.

use fewest_model::puzzle::{Network, Xy};

use super::chart::{Projection, curves};
use super::point::{Bounds, Point};

/// Places are multiplied by this first, so that no difference of two overflows.
pub(super) const SHRINK: f64 = 0.25;

pub(super) fn shrunk([x, y]: Xy) -> Point {
    Point::new(x, -y) * SHRINK
}

/// The spots, at a scale that gives most lanes a length of `edge` or more. `None` if the places say nothing.
///
/// A cell without a place goes between its neighbours.
pub(super) fn to_scale(network: &Network, edge: f64) -> Option<(Vec<Point>, Projection)> {
    /// Cells that no lane joins to a placed one stand below the others, so many in a row.
    const APART_IN_A_ROW: usize = 32;
    let mut places: Vec<Option<Point>> = network.xy.iter().map(|place| place.map(shrunk)).collect();
    let unit = short_lane(network, &places)?;
    place_beside_neighbours(network, &mut places, unit);

    let bounds = Bounds::around(places.iter().flatten().copied());
    let scale = (edge / unit).min(f64::MAX);
    let mut spots = Vec::with_capacity(places.len());
    let mut apart = 0;
    for place in places {
        if let Some(place) = place {
            spots.push((place - bounds.low) * scale);
        } else {
            let column = (apart % APART_IN_A_ROW) as f64;
            let row = (1 + apart / APART_IN_A_ROW) as f64;
            spots.push(Point::new(column * edge, bounds.size().y * scale + row * edge));
            apart += 1;
        }
    }
    Some((spots, Projection { corner: bounds.low, scale, offset: Point::default() }))
}

/// A length that four lanes in five reach. `None` if all places are one.
fn short_lane(network: &Network, places: &[Option<Point>]) -> Option<f64> {
    /// A picture that is wider than this, in lanes, would blur.
    const WIDEST: f64 = 5000.0;
    let bends = curves(network).flat_map(|lane| lane.via.iter().copied().map(shrunk));
    let size = Bounds::around(places.iter().flatten().copied().chain(bends)).size();
    let size = size.x.max(size.y);
    if size <= 0.0 {
        return None;
    }
    let ends = network.graph.edges().filter_map(|ends| places[ends[0] as usize].zip(places[ends[1] as usize]));
    let mut lengths: Vec<f64> = ends.map(|(from, to)| (to - from).length()).filter(|&length| length > 0.0).collect();
    lengths.sort_by(f64::total_cmp);
    let if_spread_evenly = size / (places.len() as f64).sqrt();
    let length = lengths.get(lengths.len() / 5).copied().unwrap_or(if_spread_evenly);
    Some(length.max(size / WIDEST))
}

/// Goes out from the placed cells, and puts each other one at `distance` from the middle of its placed neighbours.
fn place_beside_neighbours(network: &Network, places: &mut [Option<Point>], distance: f64) {
    /// In radians. No two of its multiples point the same way.
    const GOLDEN_ANGLE: f64 = 2.4;
    let mut placed: Vec<u32> = (0..places.len() as u32).filter(|&cell| places[cell as usize].is_some()).collect();
    let mut done = 0;
    while let Some(&cell) = placed.get(done) {
        for &next in network.graph.adjacent(cell) {
            if places[next as usize].is_none() {
                let around: Vec<_> =
                    network.graph.adjacent(next).iter().filter_map(|&other| places[other as usize]).collect();
                let share = 1.0 / around.len() as f64;
                let middle = around.iter().fold(Point::default(), |sum, &place| sum + place * share);
                let direction = Point::of_angle(GOLDEN_ANGLE * placed.len() as f64);
                places[next as usize] = Some(middle + direction * distance);
                placed.push(next);
            }
        }
        done += 1;
    }
}

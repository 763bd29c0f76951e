//! An order in which to fill the targets, so that no box shuts off those behind it.
//!
//! It is found backwards. With all targets filled, the boxes that can be hauled back to a start make the last layer,
//! and are taken off; and so on. Targets that lie far apart do not hinder each other, so each cluster has its own layers.

use fewest_base::budget::Stop;
use fewest_base::work::Meter;

use super::hauls::Hauls;
use crate::board::Board;
use crate::cells::Cells;
use crate::floor::{Floor, Way};

pub struct Packing<const N: usize> {
    /// The layers of each cluster that has several, the first to be filled first.
    clusters: Vec<Vec<Cells<N>>>,
    /// The targets of the other clusters.
    unordered: Cells<N>,
    /// The cells in and beside the clusters that have several layers.
    pub crowded: Cells<N>,
}

impl<const N: usize> Packing<N> {
    pub fn new(board: &Board<N>, floor: &Floor, way: Way, meter: &mut Meter<'_>) -> Result<Packing<N>, Stop> {
        let targets = board.wanted[way as usize];
        let layers = layers(board, floor, way, meter)?;
        let mut packing = Packing { clusters: Vec::new(), unordered: Cells::NONE, crowded: Cells::NONE };
        let near = targets | board.around(targets);
        let mut left = targets;
        while let Some(cell) = left.first() {
            let cluster = board.flood(Cells::one(cell), near) & targets;
            left -= cluster;
            let layers: Vec<_> =
                layers.iter().rev().map(|&layer| layer & cluster).filter(|layer| !layer.is_empty()).collect();
            if layers.len() > 1 {
                packing.clusters.push(layers);
                packing.crowded |= cluster | board.around(cluster);
            } else {
                packing.unordered |= cluster;
            }
        }
        Ok(packing)
    }

    /// The boxes on targets that were filled in their turn.
    #[inline]
    pub fn packed(&self, boxes: Cells<N>) -> Cells<N> {
        let mut due = self.unordered;
        for layers in &self.clusters {
            for &layer in layers {
                due |= layer;
                if !layer.is_within(boxes) {
                    break;
                }
            }
        }
        due & boxes
    }
}

/// The last to be filled first. Boxes that cannot be hauled back on their own make one layer.
fn layers<const N: usize>(
    board: &Board<N>,
    floor: &Floor,
    way: Way,
    meter: &mut Meter<'_>,
) -> Result<Vec<Cells<N>>, Stop> {
    let mut filled = board.wanted[way as usize];
    let starts = board.wanted[way.other() as usize] - filled;
    let mut hauls = Hauls::default();
    let mut layers = Vec::new();
    while !filled.is_empty() {
        let free = board.floor - filled;
        let mut layer = Cells::NONE;
        let mut outside = starts;
        while let Some(cell) = outside.first() {
            let region = board.flood(Cells::one(cell), free);
            outside -= region;
            for target in (filled & board.around(region)).iter() {
                hauls.find(board, floor, way.other(), target, region, free.with(target));
                meter.spend(hauls.list.len() * (20 + 10 * N))?;
                if hauls.list.iter().any(|haul| starts.has(haul.to)) {
                    layer.add(target);
                }
            }
        }
        if layer.is_empty() {
            layer = filled;
        }
        filled -= layer;
        layers.push(layer);
    }
    Ok(layers)
}

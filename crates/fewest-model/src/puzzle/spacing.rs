//! What keeps vehicles apart beyond their cells: a clearance, and zones that hold one vehicle at a time.

use fewest_base::decimal;
use rustc_hash::FxHashMap;

use super::{DECIMALS, Lane, Zone};

/// The clearance on a site whose puzzle states none: a metre.
pub(super) const SITE_CLEARANCE: u64 = 1000;

/// A puzzle has one if its clearance is above 0, or if it has a zone.
#[derive(Clone, Debug)]
pub struct Spacing {
    /// The least distance between two vehicles' centres, in thousandths.
    pub clearance: u64,
    /// Whether that is a site's default, which the user may not know of.
    pub is_default: bool,
    zones: Vec<Zone>,
    zones_of_cell: FxHashMap<u32, Vec<u32>>,
    zones_of_lane: FxHashMap<[u32; 2], Vec<u32>>,
}

impl Spacing {
    /// `None` if it would keep nothing apart.
    pub fn new(clearance: u64, is_default: bool, mut zones: Vec<Zone>) -> Option<Spacing> {
        zones.retain(|zone| !(zone.cells.is_empty() && zone.lanes.is_empty()));
        zones.sort_unstable();
        zones.dedup();
        let mut zones_of_cell = FxHashMap::<_, Vec<u32>>::default();
        let mut zones_of_lane = FxHashMap::<_, Vec<u32>>::default();
        for (number, zone) in (0..).zip(&zones) {
            zone.cells.iter().for_each(|&cell| zones_of_cell.entry(cell).or_default().push(number));
            zone.lanes.iter().for_each(|&ends| zones_of_lane.entry(ends).or_default().push(number));
        }
        (clearance > 0 || !zones.is_empty()).then_some(Spacing {
            clearance,
            is_default,
            zones,
            zones_of_cell,
            zones_of_lane,
        })
    }

    /// Sorted.
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// The numbers of the zones that hold a cell.
    pub fn zones_of(&self, cell: u32) -> &[u32] {
        self.zones_of_cell.get(&cell).map_or(&[], Vec::as_slice)
    }

    /// The numbers of the zones that hold a lane or either of its cells, some perhaps twice.
    pub fn zones_touched(&self, lane: &Lane) -> impl Iterator<Item = u32> + Clone {
        let of_lane = self.zones_of_lane.get(&lane.ends()).map_or(&[][..], Vec::as_slice);
        of_lane.iter().chain(self.zones_of(lane.from)).chain(self.zones_of(lane.to)).copied()
    }

    /// A distance is too near if it is below this. It is negative without a clearance.
    ///
    /// Distances are rounded to thousandths, and exactly the clearance is allowed. The last term makes an exact half
    /// round up, whichever way a float's error goes, so that every computation of one distance rules alike.
    #[inline]
    pub fn too_near(&self) -> f64 {
        (self.clearance as f64 - 0.5) / 1000.0 - 1e-8
    }

    pub fn written_clearance(&self) -> String {
        decimal::written(&self.clearance.into(), DECIMALS)
    }

    /// A clause to add where a site's default clearance is the cause of a refusal, and else nothing.
    pub fn default_hint(&self) -> &'static str {
        match self.is_default {
            true => "; that is the default on a site, and a key such as `clearance = 0.6` sets your vehicles' own",
            false => "",
        }
    }
}

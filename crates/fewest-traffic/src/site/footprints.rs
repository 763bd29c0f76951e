//! What a move or a standing vehicle takes from the others.
//!
//! Each cell, lane and zone is a *spot*, and a cell's spot has the cell's own number. A vehicle *marks* the spots that it
//! denies to others, and *needs* some spots to be unmarked by them. The lists are such that one vehicle marks a spot
//! that another needs exactly when the two conflict. So two lanes may pass one cell at once, on either side of it.

use fewest_base::budget::{Budget, Stop};
use fewest_model::proximity::Proximity;
use fewest_model::puzzle::{Finite, Lane};

use super::lists::Lists;
use super::roads::Roads;

pub struct Footprints {
    pub spot_count: usize,
    cell_count: u32,
    stay_marks: Lists,
    move_marks: Lists,
    move_needs: Lists,
}

impl Footprints {
    pub fn new(puzzle: &Finite, roads: &Roads) -> Result<Footprints, Stop> {
        let budget = &Budget::unlimited();
        let cell_count = roads.cell_count() as u32;
        let mut spot_count = roads.cell_count();
        let mut stay_marks: Vec<(u32, u32)> = (0..cell_count).map(|cell| (cell, cell)).collect();
        let mut move_marks = Vec::new();
        let mut move_needs = Vec::new();
        if let Some(proximity) = Proximity::of(puzzle, budget)?
            && let Some((table, spacing)) = roads.table.as_ref().zip(puzzle.setting.spacing.as_ref())
        {
            let lane_spot = |lane: u32| cell_count + lane;
            let zone_spot = |zone: u32| lane_spot(roads.lanes.len() as u32) + zone;
            spot_count += roads.lanes.len() + spacing.zones().len();
            for (number, lane) in (0..).zip(table.all()) {
                for cell in proximity.cells_near(lane) {
                    stay_marks.push((cell, lane_spot(number)));
                    move_needs.push((number, lane_spot(number)));
                }
                move_marks.extend(proximity.passed_by(lane).into_iter().map(|cell| (number, cell)));
                for zone in spacing.zones_touched(lane) {
                    move_marks.push((number, zone_spot(zone)));
                    move_needs.push((number, zone_spot(zone)));
                }
            }
            for (number, zone) in (0..).zip(spacing.zones()) {
                stay_marks.extend(zone.cells.iter().map(|&cell| (cell, zone_spot(number))));
            }
            let lanes: Vec<&Lane> = table.all().iter().collect();
            for [one, other] in proximity.near_pairs(&lanes, &mut budget.reserve(0)?, budget)? {
                move_marks.extend([(one, lane_spot(other)), (other, lane_spot(one))]);
                move_needs.extend([(one, lane_spot(one)), (other, lane_spot(other))]);
            }
        }
        Ok(Footprints {
            spot_count,
            cell_count,
            stay_marks: Lists::new(roads.cell_count(), stay_marks),
            move_marks: Lists::new(roads.lanes.len(), move_marks),
            move_needs: Lists::new(roads.lanes.len(), move_needs),
        })
    }

    /// What a vehicle marks from when it sets out for a cell until it has arrived on the next. It needs that cell alone.
    #[inline]
    pub fn stay_marks(&self, cell: u32) -> &[u32] {
        self.stay_marks.get(cell)
    }

    /// What a move marks beyond the stays on its two cells.
    #[inline]
    pub fn move_marks(&self, lane: u32) -> &[u32] {
        self.move_marks.get(lane)
    }

    /// What a move needs beyond its two cells.
    #[inline]
    pub fn move_needs(&self, lane: u32) -> &[u32] {
        self.move_needs.get(lane)
    }

    /// The cells, but for its own two, on which nobody may stand during a move.
    #[inline]
    pub fn passed_by(&self, lane: u32) -> impl Iterator<Item = u32> {
        self.move_marks(lane).iter().copied().take_while(|&spot| spot < self.cell_count)
    }
}

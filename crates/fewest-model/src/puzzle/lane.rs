//! One-way lanes with all that is said of them, and the turns that are forbidden between them.

use std::ops::Range;
use std::sync::Arc;

/// A place in the plane, with y upwards.
pub type Xy = [f64; 2];

/// Speeds and percentages are kept with so many decimals.
pub const SPEED_DECIMALS: u32 = 9;
/// A speed of 1.
pub const UNIT_SPEED: u64 = 10u64.pow(SPEED_DECIMALS);

#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub from: u32,
    pub to: u32,
    /// In thousandths, or 1 on a board without lengths.
    pub length: u64,
    /// What `count = "length"` counts for it.
    pub cost: u64,
    /// The points of its track between its ends.
    pub via: Arc<[Xy]>,
    pub speed: Option<u64>,
    /// A limit in per cent of the vehicle's own speed.
    pub speed_percent: Option<u64>,
    /// In thousandths: a time that is added to each move along it.
    pub wait: u64,
    /// Whether it is only for vehicles with a load, or only for those without.
    pub loaded: Option<bool>,
    /// Unless it is empty, the only kinds of load that may pass. Validation keeps loaded vehicles off such a board.
    pub load_sets: Arc<[Arc<str>]>,
    /// The one vehicle type that it is for.
    pub vehicle: Option<u32>,
    pub id: Option<Arc<str>>,
}

impl Lane {
    pub fn plain(from: u32, to: u32, length: u64) -> Lane {
        Lane {
            from,
            to,
            length,
            cost: length,
            via: Arc::default(),
            speed: None,
            speed_percent: None,
            wait: 0,
            loaded: None,
            load_sets: Arc::default(),
            vehicle: None,
            id: None,
        }
    }

    /// Whether its ends and its length say it all.
    pub fn is_plain(&self) -> bool {
        *self == Lane::plain(self.from, self.to, self.length)
    }

    pub fn reversed(&self) -> Lane {
        Lane { from: self.to, to: self.from, via: self.via.iter().rev().copied().collect(), ..self.clone() }
    }

    /// Its two cells, the lower first. That is how `keep_out` and `exclusive` name it.
    pub fn ends(&self) -> [u32; 2] {
        [self.from.min(self.to), self.from.max(self.to)]
    }

    pub fn has_speed_limit(&self) -> bool {
        self.speed.is_some() || self.speed_percent.is_some()
    }

    /// The speed at which a vehicle of this speed drives it.
    pub fn speed_for(&self, vehicle_speed: u64) -> u64 {
        let share = |percent: u64| u128::from(vehicle_speed) * u128::from(percent) / u128::from(100 * UNIT_SPEED);
        let by_percent = self.speed_percent.map_or(vehicle_speed, |percent| share(percent).max(1) as u64);
        by_percent.min(self.speed.unwrap_or(u64::MAX))
    }
}

/// A vehicle that came to `at` from `from` may not go on to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub at: u32,
    pub from: u32,
    pub to: u32,
    /// The one vehicle type that it holds for.
    pub vehicle: Option<u32>,
}

/// All lanes of a graph. A lane's *number* is its place in this table.
#[derive(Clone, Debug, PartialEq)]
pub struct LaneTable {
    /// Sorted by their cells, and parallel ones by their cost.
    lanes: Vec<Lane>,
    /// By cell: the number of the first lane that leaves it.
    firsts: Vec<u32>,
    /// Sorted.
    turns: Vec<Turn>,
    /// The cell and the cell before it, for each [pose](LaneTable::pose_count) that is more than a cell. Sorted.
    arrivals: Vec<(u32, u32)>,
    pub vehicle_types: Vec<Arc<str>>,
    /// Whether some lane is only for vehicles without a load, and whether some is only for those with one.
    has_lane_only_for: [bool; 2],
    pub has_parallel_lanes: bool,
    pub has_ids: bool,
    /// Whether some lane has a speed limit or a wait, so that a move may last longer than its length.
    pub has_delays: bool,
    pub has_costs: bool,
}

impl LaneTable {
    pub(super) fn new(
        cells: usize,
        mut lanes: Vec<Lane>,
        mut turns: Vec<Turn>,
        vehicle_types: Vec<Arc<str>>,
    ) -> LaneTable {
        let type_name = |lane: &Lane| lane.vehicle.map(|vehicle| &vehicle_types[vehicle as usize]);
        lanes.sort_by_key(|lane| (lane.from, lane.to, lane.cost, lane.id.clone(), type_name(lane), lane.loaded));
        turns.sort_unstable();
        turns.dedup();
        let firsts = (0..=cells as u32).map(|cell| lanes.partition_point(|lane| lane.from < cell) as u32).collect();
        let mut arrivals: Vec<_> = turns.iter().map(|turn| (turn.at, turn.from)).collect();
        arrivals.dedup();
        LaneTable {
            arrivals,
            has_lane_only_for: [false, true].map(|loaded| lanes.iter().any(|lane| lane.loaded == Some(loaded))),
            has_parallel_lanes: lanes.windows(2).any(|pair| (pair[0].from, pair[0].to) == (pair[1].from, pair[1].to)),
            has_ids: lanes.iter().any(|lane| lane.id.is_some()),
            has_delays: lanes.iter().any(|lane| lane.has_speed_limit() || lane.wait > 0),
            has_costs: lanes.iter().any(|lane| lane.cost != lane.length),
            lanes,
            firsts,
            turns,
            vehicle_types,
        }
    }

    #[inline]
    pub fn all(&self) -> &[Lane] {
        &self.lanes
    }

    #[inline]
    pub fn get(&self, number: u32) -> &Lane {
        &self.lanes[number as usize]
    }

    /// The numbers of the lanes that leave a cell.
    #[inline]
    pub fn leaving(&self, cell: u32) -> Range<u32> {
        self.firsts[cell as usize]..self.firsts[cell as usize + 1]
    }

    /// The numbers of the lanes from one cell to another, the cheapest first.
    #[inline]
    pub fn between(&self, from: u32, to: u32) -> Range<u32> {
        let Range { start, end } = self.leaving(from);
        let leaving = &self.lanes[start as usize..end as usize];
        let first = leaving.partition_point(|lane| lane.to < to) as u32;
        let last = leaving.partition_point(|lane| lane.to <= to) as u32;
        start + first..start + last
    }

    pub fn has_lane_only_for(&self, loaded: bool) -> bool {
        self.has_lane_only_for[usize::from(loaded)]
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// A *pose* is a cell, with the cell before it where some turn after that is forbidden. So it tells all the moves
    /// that a vehicle has. Each cell is the pose of its own number, in which no turn is forbidden, and the others follow.
    pub fn pose_count(&self) -> usize {
        self.cell_count() as usize + self.arrivals.len()
    }

    #[inline]
    fn cell_count(&self) -> u32 {
        self.firsts.len() as u32 - 1
    }

    #[inline]
    pub fn pose(&self, cell: u32, came_from: Option<u32>) -> u32 {
        let arrival = came_from.and_then(|from| self.arrivals.binary_search(&(cell, from)).ok());
        arrival.map_or(cell, |index| self.cell_count() + index as u32)
    }

    /// A pose's cell, and the cell before it if that matters.
    #[inline]
    pub fn of_pose(&self, pose: u32) -> (u32, Option<u32>) {
        let arrival = pose.checked_sub(self.cell_count()).map(|index| self.arrivals[index as usize]);
        arrival.map_or((pose, None), |(cell, from)| (cell, Some(from)))
    }

    /// All poses on a cell, the cell itself first.
    pub fn poses_on(&self, cell: u32) -> impl Iterator<Item = u32> + Clone + use<> {
        let [first, end] =
            [cell, cell + 1].map(|cell| self.arrivals.partition_point(|arrival| arrival.0 < cell) as u32);
        std::iter::once(cell).chain(self.cell_count() + first..self.cell_count() + end)
    }

    /// The turns that are forbidden to any vehicle type after the way from `from` to `at`.
    #[inline]
    pub fn turns_after(&self, from: u32, at: u32) -> &[Turn] {
        let first = self.turns.partition_point(|turn| (turn.at, turn.from) < (at, from));
        let later = &self.turns[first..];
        &later[..later.partition_point(|turn| (turn.at, turn.from) == (at, from))]
    }
}

//! Which cells a lane shuts out, and which lanes come too near each other, found with R-trees.
//!
//! A query takes time in proportion to what it finds, and the logarithm of the site. The literal rules and the checker
//! use none of this: they have geometry of their own.

use fewest_base::budget::{Budget, Reservation, Stop};
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, Envelope, PointDistance, RTree, RTreeObject, SelectionFunction};
use rustc_hash::FxHashMap;

use crate::puzzle::{Finite, Lane, LaneTable, Network, Spacing, Xy};

/// About what an entry of a tree takes, with its share of the inner nodes.
const BYTES_PER_ENTRY: usize = 120;

/// A tree for each level. Each entry has the number of its cell or lane.
type Trees<T> = FxHashMap<u32, RTree<GeomWithData<T, u32>>>;

pub struct Proximity<'a> {
    network: &'a Network,
    spacing: &'a Spacing,
    /// Empty without a clearance.
    cells: Trees<Xy>,
    _memory: Reservation,
}

impl<'a> Proximity<'a> {
    /// `None` where only cells are held.
    pub fn of(puzzle: &'a Finite, budget: &Budget) -> Result<Option<Proximity<'a>>, Stop> {
        let spaced = puzzle.board.network().zip(puzzle.setting.spacing.as_deref());
        spaced.map(|(network, spacing)| Proximity::new(network, spacing, budget)).transpose()
    }

    pub fn new(network: &'a Network, spacing: &'a Spacing, budget: &Budget) -> Result<Proximity<'a>, Stop> {
        let cells = 0..if spacing.clearance > 0 { network.names.len() as u32 } else { 0 };
        let _memory = budget.reserve(cells.len() * BYTES_PER_ENTRY)?;
        let cells = trees(cells.filter_map(|cell| Some((network.level(cell), network.place(cell)?, cell))), budget)?;
        Ok(Proximity { network, spacing, cells, _memory })
    }

    /// The cells, but for its own two, that are nearer to a lane's track than the clearance. Sorted.
    pub fn cells_near(&self, lane: &Lane) -> Vec<u32> {
        let mut near = Vec::new();
        for tree in self.levels(lane).filter_map(|level| self.cells.get(&level)) {
            for segment in self.segments(lane) {
                let found = tree.locate_with_selection_function(self.around(segment));
                let too_near = found.filter(|cell| self.is_too_near(segment.distance_2(cell.geom())));
                near.extend(too_near.map(|cell| cell.data));
            }
        }
        without_ends(near, lane)
    }

    /// The cells, but for its own two, on which nobody may stand while a vehicle takes the lane. Sorted.
    pub fn passed_by(&self, lane: &Lane) -> Vec<u32> {
        let mut passed = self.cells_near(lane);
        let zones = self.spacing.zones_touched(lane).map(|zone| &self.spacing.zones()[zone as usize]);
        passed.extend(zones.flat_map(|zone| &zone.cells));
        without_ends(passed, lane)
    }

    /// Whether no lane passes any cell, so that one move at a time is as free as where only cells are held.
    pub fn forbids_no_move(&self, table: &LaneTable, budget: &Budget) -> Result<bool, Stop> {
        let mut ticker = budget.ticker();
        for lane in table.all() {
            ticker.spend(32)?;
            if !self.passed_by(lane).is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The pairs of these lanes that share no cell, and whose tracks come nearer than the clearance.
    ///
    /// Each pair is two indices into `lanes`, the lower first. The pairs are sorted, and counted in `memory`.
    pub fn near_pairs(
        &self,
        lanes: &[&Lane],
        memory: &mut Reservation,
        budget: &Budget,
    ) -> Result<Vec<[u32; 2]>, Stop> {
        if self.spacing.clearance == 0 {
            return Ok(Vec::new());
        }
        let _trees = budget.reserve(lanes.iter().map(|lane| (1 + lane.via.len()) * BYTES_PER_ENTRY).sum())?;
        let entries = (0..).zip(lanes).flat_map(|(index, lane)| {
            self.levels(lane).flat_map(move |level| self.segments(lane).map(move |segment| (level, segment, index)))
        });
        let trees = trees(entries, budget)?;
        let mut pairs = Vec::new();
        let mut ticker = budget.ticker();
        for (index, lane) in (0..).zip(lanes) {
            let mut later = Vec::new();
            for segment in self.segments(lane) {
                let trees = self.levels(lane).map(|level| &trees[&level]);
                for other in trees.flat_map(|tree| tree.locate_with_selection_function(self.around(segment))) {
                    ticker.spend(4)?;
                    let shares_cell = lanes[other.data as usize].ends().iter().any(|end| lane.ends().contains(end));
                    if other.data > index && !shares_cell && self.is_too_near(squared_gap(&segment, other.geom())) {
                        later.push(other.data);
                    }
                }
            }
            later.sort_unstable();
            later.dedup();
            memory.grow(2 * later.len() * size_of::<[u32; 2]>())?;
            pairs.extend(later.into_iter().map(|other| [index, other]));
        }
        Ok(pairs)
    }

    fn is_too_near(&self, squared_distance: f64) -> bool {
        squared_distance.sqrt() < self.spacing.too_near()
    }

    fn around(&self, segment: Segment) -> Around {
        Around { segment, margin: self.spacing.too_near() }
    }

    fn levels(&self, lane: &Lane) -> impl Iterator<Item = u32> + use<> {
        let [start, end] = [lane.from, lane.to].map(|cell| self.network.level(cell));
        std::iter::once(start).chain((end != start).then_some(end))
    }

    fn segments<'l>(&self, lane: &'l Lane) -> impl Iterator<Item = Segment> + use<'l> {
        let track = self.network.track(lane);
        track.clone().zip(track.skip(1)).map(|(start, end)| Segment(Line::new(start, end)))
    }
}

fn without_ends(mut cells: Vec<u32>, lane: &Lane) -> Vec<u32> {
    cells.retain(|cell| !lane.ends().contains(cell));
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// Each entry is a level, a shape and a number.
fn trees<T: RTreeObject>(entries: impl Iterator<Item = (u32, T, u32)>, budget: &Budget) -> Result<Trees<T>, Stop> {
    let mut by_level = FxHashMap::<u32, Vec<_>>::default();
    for (level, shape, number) in entries {
        by_level.entry(level).or_default().push(GeomWithData::new(shape, number));
    }
    by_level.into_iter().map(|(level, entries)| budget.check().map(|()| (level, RTree::bulk_load(entries)))).collect()
}

/// A straight part of a track. Its ends may have one place.
#[derive(Clone, Copy)]
struct Segment(Line<Xy>);

impl Segment {
    fn distance_2(&self, point: &Xy) -> f64 {
        if self.0.length_2() > 0.0 { self.0.distance_2(point) } else { self.0.from.distance_2(point) }
    }

    /// Whether the other's ends lie strictly on either side of this one's line.
    fn parts(&self, other: &Segment) -> bool {
        let Line { from, to } = self.0;
        let side = |[x, y]: Xy| (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
        side(other.0.from) * side(other.0.to) < 0.0
    }
}

impl RTreeObject for Segment {
    type Envelope = AABB<Xy>;

    fn envelope(&self) -> AABB<Xy> {
        self.0.envelope()
    }
}

fn squared_gap(one: &Segment, other: &Segment) -> f64 {
    // Rounding can put the ends of two segments on one line on either side of it, however far apart they are.
    if one.parts(other) && other.parts(one) && one.envelope().intersects(&other.envelope()) {
        return 0.0;
    }
    let to_ends = |one: &Segment, other: &Segment| one.distance_2(&other.0.from).min(one.distance_2(&other.0.to));
    to_ends(one, other).min(to_ends(other, one))
}

/// Selects the parts of a tree that may come within a margin of a segment.
struct Around {
    segment: Segment,
    margin: f64,
}

impl Around {
    fn may_reach(&self, envelope: &AABB<Xy>) -> bool {
        let margin = self.margin + 1e-6;
        let bounds = self.segment.envelope();
        let widened =
            AABB::from_corners(bounds.lower().map(|part| part - margin), bounds.upper().map(|part| part + margin));
        // The box of a long, slanting segment holds far more than is near it, and the circle round the envelope tells.
        let radius = envelope.lower().distance_2(&envelope.upper()).sqrt() / 2.0;
        widened.intersects(envelope) && self.segment.distance_2(&envelope.center()).sqrt() <= radius + margin
    }
}

impl<T: RTreeObject<Envelope = AABB<Xy>>> SelectionFunction<T> for Around {
    fn should_unpack_parent(&self, envelope: &AABB<Xy>) -> bool {
        self.may_reach(envelope)
    }

    fn should_unpack_leaf(&self, leaf: &T) -> bool {
        self.may_reach(&leaf.envelope())
    }
}

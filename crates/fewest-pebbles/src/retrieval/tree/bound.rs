//! The least that obstacles must cross the edges of a tree, by dynamic programming along the robot's path.
//!
//! Of each edge of the path it keeps three counts of the obstacles beyond: the most before the robot crosses, the count as
//! it does, and the fewest after. Of each side it chooses the like. `check/fetch/tree.rs` has the proof.

use std::ops::RangeInclusive;

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Meter;
use rustc_hash::FxHashMap;

use super::spine::{Side, Spine};

/// The states of one edge, which `check` must repeat.
const MOST_STATES: usize = 1 << 17;

/// What the robot does at a cell of its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Straight,
    Sidestep,
    /// It goes on first, so that an obstacle can leave the side, and comes back to step into that.
    LateSidestep,
}

pub(super) struct Found {
    /// No plan costs less. It is `u64::MAX` if there is none.
    pub(super) bound: u64,
    /// For each cell of the path, unless the search ended at its limit.
    pub(super) turns: Option<Vec<Turn>>,
}

/// Counts of the obstacles beyond an edge. Lower ones leave more open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Counts {
    before: usize,
    /// Whether the robot too was beyond, while `before` obstacles were.
    with_robot: bool,
    during: usize,
    after: usize,
}

/// The cheapest way so far to some counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Reached {
    cost: u64,
    /// Its last place in the list of turns.
    last: usize,
}

type Layer = FxHashMap<Counts, Reached>;

struct Search<'a, 'b> {
    enough: u64,
    /// Whether `enough` has cut anything off.
    is_cut: bool,
    /// Each with the place of the one before.
    turns: Vec<(Turn, usize)>,
    meter: &'a mut Meter<'b>,
}

/// Looks for a cost below `enough`. `None` if that takes too many states.
pub(super) fn search(
    spine: &Spine<'_>,
    enough: u64,
    meter: &mut Meter<'_>,
    budget: &Budget,
) -> Result<Option<Found>, Stop> {
    let all = spine.sides[0].obstacles + spine.sides[0].obstacles_ahead;
    let distance = spine.path.len() - 1;
    let start = Counts { before: all, with_robot: false, during: all, after: all };
    let mut layer = Layer::from_iter([(start, Reached { cost: distance as u64, last: usize::MAX })]);
    let mut search = Search { enough, is_cut: false, turns: Vec::new(), meter };
    let mut memory = budget.reserve(0)?;
    for (place, side) in spine.sides.iter().enumerate() {
        let mut floors = Layer::default();
        for (&counts, &reached) in &layer {
            search.pass(side, place == 0, counts, reached, &mut floors)?;
            memory.resize(256 * floors.len() + 16 * search.turns.len())?;
            if floors.len() > MOST_STATES {
                return Ok(None);
            }
        }
        layer = if place < distance { search.cross(side, &floors)? } else { floors };
    }
    let finished = layer.into_iter().filter(|(counts, _)| counts.during == 0);
    let Some(Reached { cost, last }) = finished.map(|(_, reached)| reached).min() else {
        return Ok(Some(Found { bound: if search.is_cut { enough } else { u64::MAX }, turns: None }));
    };
    let turns_back = std::iter::successors(search.turns.get(last), |&&(_, before)| search.turns.get(before));
    let mut turns: Vec<Turn> = turns_back.map(|&(turn, _)| turn).collect();
    turns.reverse();
    Ok(Some(Found { bound: cost, turns: Some(turns) }))
}

impl Search<'_, '_> {
    /// Whether this is the least cost for these counts, and low enough.
    fn improves(&mut self, layer: &Layer, counts: Counts, cost: u64) -> bool {
        self.is_cut |= cost >= self.enough;
        cost < self.enough && layer.get(&counts).is_none_or(|known| cost < known.cost)
    }

    /// Adds the floors that each use of the side sets for the next edge's counts.
    fn pass(
        &mut self,
        side: &Side,
        is_first: bool,
        Counts { before, with_robot, during, after }: Counts,
        Reached { cost, last }: Reached,
        floors: &mut Layer,
    ) -> Result<(), Stop> {
        let size = side.cells.len();
        let at_start = side.obstacles;
        let before = before + usize::from(with_robot);
        // More than `useful` in the side would lower no floor.
        let upto = |least: usize, useful: usize| least..=useful.min(size).max(least);
        let unless_first = |range: RangeInclusive<usize>| if is_first { at_start..=at_start } else { range };
        // At the start no obstacle has had a way round the robot, which must so go as far as a fork.
        let approach = if is_first { side.fork.map(|depth| 2 * u64::from(depth)) } else { Some(0) };
        // The side's own three counts, at the times of the edge's three.
        for early in unless_first(upto(at_start, before.saturating_sub(1 + side.obstacles_ahead))) {
            for met in unless_first(at_start.saturating_sub(1)..=during.max(at_start).min(size)) {
                let ahead = during.saturating_sub(met);
                let before = before.saturating_sub(early + 1).max(ahead).max(side.obstacles_ahead);
                if before > side.cells_ahead {
                    continue;
                }
                for late in upto(met, after + 1) {
                    self.meter.spend(60)?;
                    let cost = cost + (early - at_start + early.abs_diff(met) + late - met) as u64;
                    let to_bring_holes =
                        |most: usize| side.hole_costs[most.max(early).max(late).max(at_start) - at_start];
                    if cost + to_bring_holes(0) >= self.enough {
                        self.is_cut = true;
                        break;
                    }
                    let floor =
                        Counts { before, with_robot: false, during: ahead, after: after.saturating_sub(late + 1) };
                    let mut offer = |turn: Turn, cost: u64, counts: Counts| {
                        if self.improves(floors, counts, cost) {
                            floors.insert(counts, Reached { cost, last: self.turns.len() });
                            self.turns.push((turn, last));
                        }
                    };
                    offer(Turn::Straight, cost + to_bring_holes(0), floor);
                    let Some(cost) = approach.filter(|_| side.cells_ahead > 0).map(|moves| cost + moves) else {
                        continue;
                    };
                    for beside in (late.saturating_sub(1).max(met)..=late).filter(|&beside| beside < size) {
                        let counts = Counts { during: after.saturating_sub(beside), ..floor };
                        offer(Turn::Sidestep, cost + 2 + to_bring_holes(beside + 1), counts);
                    }
                    if ahead < side.cells_ahead && late > 0 {
                        let counts =
                            Counts { with_robot: ahead == before, during: (after + 1).saturating_sub(late), ..floor };
                        offer(Turn::LateSidestep, cost + 5 + to_bring_holes(0), counts);
                    }
                }
            }
        }
        Ok(())
    }

    /// Chooses the counts of the edge after the side, and pays for the crossings that they take.
    fn cross(&mut self, side: &Side, floors: &Layer) -> Result<Layer, Stop> {
        let mut layer = Layer::default();
        for (floor, &Reached { cost, last }) in floors {
            for after in floor.after..=floor.before.max(floor.during).max(floor.after) {
                self.meter.spend(20)?;
                let during = floor.during.max(after);
                let before = floor.before.max(during);
                let counts = Counts { before, with_robot: floor.with_robot && before == floor.before, during, after };
                let cost = cost + (2 * before - side.obstacles_ahead - after) as u64;
                if during < side.cells_ahead && self.improves(&layer, counts, cost) {
                    layer.insert(counts, Reached { cost, last });
                }
            }
        }
        Ok(layer)
    }
}

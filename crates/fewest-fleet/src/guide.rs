//! The way to one kind's goals when it is alone: the potentials on each leg, and its share of the bound.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{NO_WAY, UNREACHED, distances, priced_distances};
use fewest_model::puzzle::{Compact, Itinerary, Way, Ways};
use rustc_hash::FxHashMap;

use super::kinds::{Kind, Kinds};
use super::potential::Landmarks;
use super::roads::Roads;

/// Sums of costs below this never overflow.
pub(super) const MOST_COST: u64 = 1 << 61;

#[derive(Default)]
pub(super) struct Guide {
    /// By leg. On roads one table has the poses of all legs.
    pub(super) tables: Vec<Table>,
    pub(super) prices: Vec<(u32, i64)>,
    /// What ending on an optional cell or pose wastes, where that is anything.
    pub(super) surcharges: FxHashMap<u32, u64>,
    pub(super) distances: u64,
}

/// Each cell's potential.
pub(super) enum Table {
    /// Toward this cell.
    FromLandmarks(u32),
    Modulo(Vec<u8>),
    Whole(Vec<i64>),
}

impl Table {
    fn of(way: &Way, potentials: Vec<i64>) -> Table {
        match way {
            Way::TwoWay(_) => Table::Modulo(potentials.iter().map(|&potential| potential as u8).collect()),
            Way::Directed(_) => Table::Whole(potentials),
        }
    }
}

/// The graph in which a kind's distances are measured.
#[derive(Clone, Copy)]
pub(super) struct Metric<'a> {
    pub(super) way: &'a Way,
    /// Its first so many vertices are the board's.
    pub(super) cells: usize,
    /// Whether a move is two of its edges, as a ride is.
    pub(super) halves: bool,
}

impl Guide {
    /// For a piece whose legs each end on one cell: these.
    pub(super) fn by_landmarks(landmarks: &Landmarks, start: u32, ends: &[u32]) -> Guide {
        let legs = std::iter::once(&start).chain(ends).zip(ends);
        let distances = legs.map(|(&from, &to)| u64::from(landmarks.estimate(from, to))).sum();
        Guide { tables: ends.iter().map(|&end| Table::FromLandmarks(end)).collect(), distances, ..Guide::default() }
    }

    /// The goals of one piece need no prices. Each piece with stops is such a kind.
    pub(super) fn of_one_piece(
        board: &Compact<Ways>,
        kinds: &Kinds,
        kind: &Kind,
        budget: &Budget,
    ) -> Result<Option<Guide>, Stop> {
        let _scratch = budget.reserve(board.len() * 48)?;
        let piece = kind.pieces[0];
        let way = board.way(piece);
        let start = board.pieces[piece as usize].start;
        let goals = kinds.ends(kind);
        let mut tables = Vec::new();
        let keep = |potentials| tables.push(Table::of(way, potentials));
        let distance = distance_by_stops(way, start, board.itinerary(piece), goals, budget, keep)?;
        tables.reverse();
        Ok(distance.map(|distances| Guide { tables, distances, ..Guide::default() }))
    }

    pub(super) fn to_cell(metric: Metric<'_>, start: u32, goal: u32, budget: &Budget) -> Result<Option<Guide>, Stop> {
        let _scratch = budget.reserve(metric.cells * 8)?;
        let shift = u32::from(metric.halves);
        budget.check()?;
        let (distance, table) = match metric.way {
            Way::TwoWay(graph) => {
                let all = distances(graph, [goal], budget)?;
                let is_reached = all[start as usize] != UNREACHED;
                let table = all[..metric.cells].iter().map(|&distance| (distance >> shift) as u8).collect();
                (is_reached.then_some(u64::from(all[start as usize] >> shift)), Table::Modulo(table))
            }
            Way::Directed(lanes) => {
                let all = lanes.distances_to(&[(goal, 0)], budget)?;
                ((all[start as usize] != NO_WAY).then_some(all[start as usize] as u64), Table::Whole(all))
            }
        };
        Ok(distance.map(|distances| Guide { tables: vec![table], distances, ..Guide::default() }))
    }

    /// The prices come from a flow on the cells, which has more moves. Any prices give a true bound.
    pub(super) fn on_roads(
        board: &Compact<Ways>,
        kinds: &Kinds,
        kind: &Kind,
        roads: &Roads,
        budget: &Budget,
    ) -> Result<Option<Guide>, Stop> {
        budget.check()?;
        let first = kind.pieces[0];
        let prices = match kind.only_goal() {
            Some(goal) => vec![(goal, 0)],
            None if kind.leaves || kind.pieces.len() == 1 => Vec::new(),
            None => match kinds.flow(kind, board, board.way(first), budget)? {
                Ok(flow) => flow.prices,
                Err(_) => return Ok(None),
            },
        };
        let mut goals: FxHashMap<u32, i64> = kinds.optional(kind).into_iter().map(|cell| (cell, 0)).collect();
        goals.extend(prices.iter().copied());
        let potentials = roads.costs_to(first, goals.iter().map(|(&cell, &price)| (cell, price)), budget)?;
        let of_starts = kind.pieces.iter().map(|&piece| potentials[roads.start(piece) as usize]);
        if of_starts.clone().any(|potential| potential == NO_WAY) {
            return Ok(None);
        }
        let distances = less_prices(of_starts, &prices);
        let last_leg = roads.first_pose(roads.itinerary(first).last_leg());
        let ends = goals
            .iter()
            .flat_map(|(&cell, &price)| roads.table.poses_on(cell).map(move |pose| (last_leg + pose, price)));
        let surcharges = ends.map(|(pose, price)| (pose, price.abs_diff(potentials[pose as usize])));
        Ok(Some(Guide {
            surcharges: surcharges.filter(|&(_, surcharge)| surcharge > 0).collect(),
            distances,
            tables: vec![Table::Whole(potentials)],
            prices,
        }))
    }

    /// Any number of pieces may leave by one exit, so those need no flow and no prices.
    pub(super) fn by_flow(
        board: &Compact<Ways>,
        kinds: &Kinds,
        kind: &Kind,
        Metric { way, cells, halves }: Metric<'_>,
        budget: &Budget,
    ) -> Result<Option<Guide>, Stop> {
        budget.check()?;
        let shift = u32::from(halves);
        let mut prices = Vec::new();
        if !kind.leaves {
            let Ok(flow) = kinds.flow(kind, board, way, budget)? else { return Ok(None) };
            prices = flow.prices;
        }
        for (_, price) in &mut prices {
            *price >>= shift;
        }
        let _scratch = budget.reserve(board.len() * 48)?;
        let priced: FxHashMap<u32, i64> = prices.iter().copied().collect();
        let unpriced: Vec<u32> = kinds.optional(kind).into_iter().filter(|cell| !priced.contains_key(cell)).collect();
        let goals: Vec<_> = prices.iter().copied().chain(unpriced.iter().map(|&cell| (cell, 0))).collect();
        let potentials: Vec<i64> = match way {
            Way::TwoWay(graph) => {
                let goals = goals.into_iter().map(|(cell, price)| (cell, price << shift)).collect();
                let potentials = priced_distances(graph, goals, budget)?.into_iter().take(cells);
                potentials.map(|potential| potential.map_or(NO_WAY, |potential| potential >> shift)).collect()
            }
            Way::Directed(lanes) => lanes.distances_to(&goals, budget)?,
        };
        let of_starts = kind.pieces.iter().map(|&piece| potentials[board.pieces[piece as usize].start as usize]);
        if of_starts.clone().any(|potential| potential == NO_WAY) {
            return Ok(None);
        }
        let below_price = unpriced.into_iter().filter(|&cell| potentials[cell as usize] < 0);
        Ok(Some(Guide {
            surcharges: below_price.map(|cell| (cell, potentials[cell as usize].unsigned_abs())).collect(),
            distances: less_prices(of_starts, &prices),
            tables: vec![Table::of(way, potentials)],
            prices,
        }))
    }
}

/// A kind's share of the bound: the potentials of its starts, less all its prices.
fn less_prices(of_starts: impl Iterator<Item = i64>, prices: &[(u32, i64)]) -> u64 {
    let potentials: i128 = of_starts.map(i128::from).sum();
    let prices: i128 = prices.iter().map(|&(_, price)| i128::from(price)).sum();
    (potentials - prices).max(0) as u64
}

/// The places of a stop from which a way leads on, each with its potential on the next leg as its price.
pub(super) fn priced_stop(places: &[u32], next_leg: &[i64]) -> Result<Vec<(u32, i64)>, Stop> {
    let priced = places.iter().map(|&place| (place, next_leg[place as usize]));
    let priced: Vec<_> = priced.filter(|&(_, price)| price != NO_WAY).collect();
    if priced.iter().any(|&(_, price)| price > MOST_COST as i64) { Err(Stop::Memory) } else { Ok(priced) }
}

/// The distance from `start` to the nearest of `goals` by way of the stops, if there is one.
///
/// `keep` gets the potentials of each leg, from the last to the first. A piece that keeps its moves gains nothing by
/// passing one cell of a stop for another, so it does not matter that it makes the stop on the first.
pub(super) fn distance_by_stops(
    way: &Way,
    start: u32,
    itinerary: &Itinerary,
    goals: impl IntoIterator<Item = u32>,
    budget: &Budget,
    mut keep: impl FnMut(Vec<i64>),
) -> Result<Option<u64>, Stop> {
    let mut potentials = potentials_to(way, goals.into_iter().map(|goal| (goal, 0)).collect(), budget)?;
    for stop in itinerary.stops.iter().rev() {
        let ends = priced_stop(&stop.cells, &potentials)?;
        keep(potentials);
        potentials = potentials_to(way, ends, budget)?;
    }
    let distance = potentials[start as usize];
    keep(potentials);
    Ok((distance != NO_WAY).then_some(distance as u64))
}

/// For each vertex, the least of distance plus price over these ends.
fn potentials_to(way: &Way, ends: Vec<(u32, i64)>, budget: &Budget) -> Result<Vec<i64>, Stop> {
    budget.check()?;
    Ok(match (way, ends.first()) {
        (Way::TwoWay(graph), Some(&(_, price))) if ends.iter().all(|end| end.1 == price) => {
            let all = distances(graph, ends.iter().map(|end| end.0), budget)?.into_iter();
            all.map(|distance| if distance == UNREACHED { NO_WAY } else { price + i64::from(distance) }).collect()
        }
        (Way::TwoWay(graph), _) => {
            priced_distances(graph, ends, budget)?.into_iter().map(|potential| potential.unwrap_or(NO_WAY)).collect()
        }
        (Way::Directed(lanes), _) => lanes.distances_to(&ends, budget)?,
    })
}

//! A plan's moves side by side in time, each as early as the earlier moves that it conflicts with allow.
//!
//! Where only cells are held, a piece may set out for a cell as soon as another sets out from it. Moves that start
//! together depend only on earlier moves of the plan, so no two pieces exchange cells and no full cycle turns.
//! With a clearance or a zone, a move starts once every earlier one that conflicts with it has ended.
//! A move that leaves the board holds others up until its piece has also waited at its last stops.

mod durations;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;
use fewest_base::int::Int;
use rustc_hash::FxHashMap;

pub use self::durations::Durations;
use crate::answer::{Schedule, Timing};
use crate::proximity::Proximity;
use crate::puzzle::{Features, Finite, Lane, LaneTable, Layout, Leapers, Puzzle, Spacing, Step, features};

/// The features of the puzzles that have a schedule.
pub const TAKES: Features = features![..Leapers::ON_TRIPS, OpenBoard];

impl Schedule {
    /// Fails, saying why, unless the pieces leap on a grid or go along a graph, whenever they like.
    pub fn applies_to(puzzle: &Puzzle) -> Result<(), Error> {
        let is_bounded = !matches!(&puzzle.0, Layout::Open(open) if open.cells_to_lay_out().is_none());
        let hindrance = puzzle.features().beyond(TAKES).next();
        match hindrance.map(|feature| feature.phrase()).or((!is_bounded).then_some("an endless or vast board")) {
            Some(phrase) => Err(Error::new(format!(
                "a schedule applies to leapers on a grid and to pieces on a graph, and not to a puzzle with {phrase}"
            ))),
            None => Ok(()),
        }
    }

    /// The earliest times for a legal plan, with bounds of 0. `lanes` are its moves', if the board has a table of lanes.
    pub fn earliest(puzzle: &Finite, steps: &[Step], lanes: &[u32], no_follow: bool) -> Option<Schedule> {
        let movers = movers(puzzle, steps)?;
        let stays = stays(puzzle, steps, &movers);
        let waits = match puzzle.board.table().zip(puzzle.setting.spacing.as_deref()) {
            Some((table, spacing)) => wait_for_conflicts(puzzle, table, spacing, lanes, &movers).ok()?,
            None => wait_for_targets(steps, &stays),
        };
        let no_follow = no_follow || puzzle.setting.spacing.is_some();
        let durations = puzzle.durations();
        let departure = |piece: usize| durations.departure(puzzle.label_of(piece), puzzle.pieces[piece].start);
        let mut ready =
            (0..puzzle.pieces.len()).map(|piece| departure(piece).try_into().ok()).collect::<Option<Vec<i64>>>()?;
        let mut times = Vec::<Timing>::with_capacity(steps.len());
        for (index, (step, after)) in steps.iter().zip(waits).enumerate() {
            let is_freed_at = |&earlier: &usize| {
                let may_follow = !no_follow && steps[earlier].from == step.to;
                match times[earlier] {
                    Timing { start, .. } if may_follow => start,
                    // That was the last move of its piece, which is ready when it has left.
                    _ if stays[earlier].leaves => ready[movers[earlier] as usize],
                    Timing { end, .. } => end,
                }
            };
            let piece = movers[index] as usize;
            let start = after.iter().map(is_freed_at).fold(ready[piece], i64::max);
            let speed = puzzle.label_of(piece).speed;
            let duration = match puzzle.board.table() {
                Some(table) => durations.along(table.get(lanes[index]), speed),
                None => durations.over(puzzle.board.cost(step.from, step.to), speed),
            };
            let end = start.checked_add_unsigned(duration)?;
            ready[piece] = end.checked_add_unsigned(stays[index].wait)?;
            times.push(Timing { start, end, after });
        }
        let arrivals = arrivals(puzzle, &movers, &stays, &times, 1);
        Some(Schedule {
            makespan: arrivals.iter().copied().max().unwrap_or(0).into(),
            arrivals: arrivals.into_iter().sum::<i128>().into(),
            makespan_bound: Int::ZERO,
            arrivals_bound: Int::ZERO,
            no_follow,
            decimals: durations.decimals,
            times,
        })
    }
}

/// What a piece does on the target of its move.
#[derive(Clone, Copy, Debug)]
pub struct Stay {
    /// How long it waits at the stops that it makes there, in the [unit](Durations) of the puzzle's times.
    pub wait: u64,
    /// Whether it then leaves the board.
    pub leaves: bool,
}

/// One for each move. `movers` are the [pieces that make them](movers).
pub fn stays(puzzle: &Finite, steps: &[Step], movers: &[u32]) -> Vec<Stay> {
    let durations = puzzle.durations();
    let mut made: Vec<u32> = (0..puzzle.pieces.len()).map(|piece| puzzle.stops_on_start(piece)).collect();
    let mut stays = Vec::with_capacity(steps.len());
    for (step, &piece) in steps.iter().zip(movers) {
        let label = puzzle.label_of(piece as usize);
        let before = made[piece as usize];
        let after = label.stops_made(before, step.to);
        made[piece as usize] = after;
        let wait = durations.at(&label.stops()[before as usize..after as usize]);
        stays.push(Stay { wait, leaves: after as usize == label.stops().len() && label.leaves_at(step.to) });
    }
    stays
}

/// When each piece's last move and last wait are over. The unit of the puzzle's times is `scale` of those in `times`.
pub(crate) fn arrivals(puzzle: &Finite, movers: &[u32], stays: &[Stay], times: &[Timing], scale: i128) -> Vec<i128> {
    let durations = puzzle.durations();
    let in_place = |piece: usize| durations.arrival_in_place(puzzle.label_of(piece), puzzle.pieces[piece].start);
    let mut arrivals: Vec<i128> = (0..puzzle.pieces.len()).map(|piece| scale * i128::from(in_place(piece))).collect();
    for ((&piece, stay), timing) in movers.iter().zip(stays).zip(times) {
        arrivals[piece as usize] = i128::from(timing.end) + scale * i128::from(stay.wait);
    }
    arrivals
}

/// For each move, the last earlier one that freed its target.
fn wait_for_targets(steps: &[Step], stays: &[Stay]) -> Vec<Vec<usize>> {
    let mut freed_by = FxHashMap::<u32, usize>::default();
    let wait = |(index, step): (usize, &Step)| {
        let after = Vec::from_iter(freed_by.get(&step.to).copied());
        freed_by.insert(step.from, index);
        if stays[index].leaves {
            freed_by.insert(step.to, index);
        }
        after
    };
    steps.iter().enumerate().map(wait).collect()
}

/// For each move, the last earlier move of each other piece that conflicts, unless the piece has waited for that before.
///
/// Moves on one cell, in one zone or on one lane all conflict, so the last of them stands for the others.
fn wait_for_conflicts(
    puzzle: &Finite,
    table: &LaneTable,
    spacing: &Spacing,
    lanes: &[u32],
    movers: &[u32],
) -> Result<Vec<Vec<usize>>, Stop> {
    let budget = &Budget::unlimited();
    let mut used = lanes.to_vec();
    used.sort_unstable();
    used.dedup();
    let used_lanes: Vec<&Lane> = used.iter().map(|&lane| table.get(lane)).collect();
    let mut near = vec![Vec::new(); used.len()];
    if let Some(proximity) = Proximity::of(puzzle, budget)? {
        for [one, other] in proximity.near_pairs(&used_lanes, &mut budget.reserve(0)?, budget)? {
            near[one as usize].push(other as usize);
            near[other as usize].push(one as usize);
        }
    }
    let mut last_on_cell = vec![None; puzzle.board.slots()];
    let mut last_in_zone = vec![None; spacing.zones().len()];
    let mut last_on_lane = vec![None; used.len()];
    // For a piece and another: the last move of the other that it has waited for.
    let mut waited = FxHashMap::<(u32, u32), usize>::default();
    let mut waits = Vec::with_capacity(lanes.len());
    for (index, (&number, &piece)) in lanes.iter().zip(movers).enumerate() {
        let lane = table.get(number);
        let place = used.partition_point(|&other| other < number);
        let on_cells = lane.ends().map(|cell| last_on_cell[cell as usize]);
        let in_zones = spacing.zones_touched(lane).map(|zone| last_in_zone[zone as usize]);
        let on_near_lanes = near[place].iter().map(|&other| last_on_lane[other]);
        let mut after: Vec<usize> = on_cells.into_iter().chain(in_zones).chain(on_near_lanes).flatten().collect();
        after.sort_unstable_by(|one, other| other.cmp(one));
        after.retain(|&earlier| {
            let pair = (piece, movers[earlier]);
            let is_news = movers[earlier] != piece && waited.get(&pair).is_none_or(|&known| known < earlier);
            if is_news {
                waited.insert(pair, earlier);
            }
            is_news
        });
        after.reverse();
        waits.push(after);
        lane.ends().into_iter().for_each(|cell| last_on_cell[cell as usize] = Some(index));
        spacing.zones_touched(lane).for_each(|zone| last_in_zone[zone as usize] = Some(index));
        last_on_lane[place] = Some(index);
    }
    Ok(waits)
}

/// The piece that makes each move, as an index into the puzzle's pieces. `None` if a move starts on an empty cell.
pub fn movers(puzzle: &Finite, steps: &[Step]) -> Option<Vec<u32>> {
    let mut piece_on: FxHashMap<u32, u32> = puzzle.pieces.iter().map(|piece| piece.start).zip(0..).collect();
    let mover = |step: &Step| {
        let piece = piece_on.remove(&step.from)?;
        piece_on.insert(step.to, piece);
        Some(piece)
    };
    steps.iter().map(mover).collect()
}

//! The moves of a schedule that conflict where vehicles keep a clearance or share zones, by the checker's own geometry.
//!
//! Two moves conflict if they share a cell, their tracks come nearer than the clearance, or they touch one zone. The
//! later must start no sooner than the earlier ends, and its `after` must imply that it has waited for the earlier.
//!
//! All moves on one cell, in one zone or along one lane conflict with each other. So it is enough to test each move
//! against the last such move before it, which has passed the same test.

use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::Schedule;
use fewest_model::plain::Driving;
use fewest_model::plain::geometry::{bounds, segments, to_segment};
use fewest_model::puzzle::{Lane, Network, Spacing, Xy};
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::{Doubt, require};
use super::plan::Played;

/// What two moves share, so that they conflict.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Claim {
    Cell(u32),
    Zone(u32),
    /// The space around the track of the lane with this number.
    Track(u32),
}

/// `moves` are those of a legal plan, and each has a time in the schedule.
pub(super) fn confirm(
    Driving { network, table, .. }: Driving<'_>,
    spacing: &Spacing,
    moves: &[Played],
    schedule: &Schedule,
    budget: &Budget,
) -> Result<(), Doubt> {
    let number_of = |played: &Played| played.lane.expect("a move on such a board has its lane");
    let used: FxHashSet<u32> = moves.iter().map(number_of).collect();
    let mut memory = budget.reserve(moves.len() * 128)?;
    let mut near = FxHashMap::<u32, Vec<u32>>::default();
    let used_lanes = used.into_iter().map(|lane| (lane, table.get(lane)));
    for_each_near_pair(network, spacing, used_lanes, budget, |one, other| {
        near.entry(one).or_default().push(other);
        near.entry(other).or_default().push(one);
        memory.grow(16)
    })?;
    let mut last_with = FxHashMap::<Claim, usize>::default();
    let mut waits = Waits::new(moves, schedule);
    let mut ticker = budget.ticker();
    for (index, (played, timing)) in moves.iter().zip(&schedule.times).enumerate() {
        waits.add(index)?;
        let number = number_of(played);
        let lane = table.get(number_of(played));
        let held = lane.ends().map(Claim::Cell).into_iter().chain(spacing.zones_touched(lane).map(Claim::Zone));
        let near_tracks = near.get(&number).into_iter().flatten().copied().map(Claim::Track);
        for (claim, &earlier) in
            held.clone().chain(near_tracks).filter_map(|claim| Some((claim, last_with.get(&claim)?)))
        {
            ticker.tick()?;
            let conflict = || {
                let cause = match claim {
                    Claim::Cell(_) => "they share a cell".to_owned(),
                    Claim::Zone(_) => "they touch one zone of `exclusive`".to_owned(),
                    Claim::Track(_) => format!("their tracks come nearer than {}", spacing.written_clearance()),
                };
                format!("move {}, and {cause}", earlier + 1)
            };
            require(timing.start >= schedule.times[earlier].end, || {
                format!("move {} starts before the end of {}", index + 1, conflict())
            })?;
            require(waits.implies(index, earlier, budget)?, || {
                format!("the `after` of move {} does not make it wait for {}", index + 1, conflict())
            })?;
        }
        last_with.extend(held.chain([Claim::Track(number)]).map(|claim| (claim, index)));
    }
    Ok(())
}

/// The moves that each move waits for: those in its `after`, its piece's last, and all that these wait for.
struct Waits<'a> {
    moves: &'a [Played],
    schedule: &'a Schedule,
    /// By move, the one that its piece made before.
    previous: Vec<Option<usize>>,
    last_of_piece: FxHashMap<usize, usize>,
    /// For a piece and another: the last move of the other that it is known to have waited for.
    known: FxHashMap<(usize, usize), usize>,
}

impl<'a> Waits<'a> {
    fn new(moves: &'a [Played], schedule: &'a Schedule) -> Waits<'a> {
        Waits {
            moves,
            schedule,
            previous: Vec::new(),
            last_of_piece: FxHashMap::default(),
            known: FxHashMap::default(),
        }
    }

    /// Adds the next move. As it waits only for earlier ones, the first move that is not over can always be made.
    fn add(&mut self, index: usize) -> Result<(), Doubt> {
        let piece = self.moves[index].piece;
        let previous = self.last_of_piece.insert(piece, index);
        self.previous.push(previous);
        for &earlier in &self.schedule.times[index].after {
            require(earlier < index, || format!("the `after` of move {} names no earlier move", index + 1))?;
            self.note(piece, earlier);
        }
        Ok(())
    }

    fn note(&mut self, piece: usize, waited_for: usize) {
        let known = self.known.entry((piece, self.moves[waited_for].piece)).or_insert(waited_for);
        *known = waited_for.max(*known);
    }

    /// Whether the last move that was added waits for an earlier one.
    fn implies(&mut self, index: usize, earlier: usize, budget: &Budget) -> Result<bool, Stop> {
        let piece = self.moves[index].piece;
        let other = self.moves[earlier].piece;
        if piece == other || self.known.get(&(piece, other)).is_some_and(|&known| known >= earlier) {
            return Ok(true);
        }
        let mut stack = vec![index];
        let mut seen = FxHashSet::default();
        let mut ticker = budget.ticker();
        while let Some(later) = stack.pop() {
            ticker.spend(8)?;
            if self.moves[later].piece == other {
                self.note(piece, later);
                return Ok(true);
            }
            let direct = self.schedule.times[later].after.iter().copied().chain(self.previous[later]);
            for waited_for in direct {
                if waited_for >= earlier && seen.insert(waited_for) {
                    stack.push(waited_for);
                }
            }
        }
        Ok(false)
    }
}

/// Visits the numbers of each two lanes whose tracks come too near, by a sweep along the longer side of the site.
fn for_each_near_pair<'a>(
    network: &Network,
    spacing: &Spacing,
    lanes: impl Iterator<Item = (u32, &'a Lane)>,
    budget: &Budget,
    mut visit: impl FnMut(u32, u32) -> Result<(), Stop>,
) -> Result<(), Stop> {
    if spacing.clearance == 0 {
        return Ok(());
    }
    let mut boxed: Vec<_> = lanes.map(|(number, lane)| (bounds(network.track(lane)), number, lane)).collect();
    let [least, most] = bounds(boxed.iter().flat_map(|(corners, ..)| *corners));
    let along = usize::from(most[1] - least[1] > most[0] - least[0]);
    boxed.sort_by(|([low, _], ..), ([other_low, _], ..)| low[along].total_cmp(&other_low[along]));
    let margin = spacing.too_near();
    let mut ticker = budget.ticker();
    for (place, &([low, high], number, lane)) in boxed.iter().enumerate() {
        let in_reach = boxed[place + 1..].iter().take_while(|(corners, ..)| corners[0][along] <= high[along] + margin);
        for &([other_low, other_high], other_number, other) in in_reach {
            ticker.tick()?;
            let across = 1 - along;
            if other_low[across] > high[across] + margin || low[across] > other_high[across] + margin {
                continue;
            }
            ticker.spend((1 + lane.via.len()) * (1 + other.via.len()))?;
            let [levels, other_levels] = [lane, other].map(|lane| lane.ends().map(|cell| network.level(cell)));
            let is_near = |part| segments(network.track(other)).any(|other_part| gap(part, other_part) < margin);
            if levels.iter().any(|level| other_levels.contains(level)) && segments(network.track(lane)).any(is_near) {
                visit(number, other_number)?;
            }
        }
    }
    Ok(())
}

/// The distance between two segments. It is that of an end of one from the other, or else they cross.
fn gap(one: [Xy; 2], other: [Xy; 2]) -> f64 {
    let [x, y] = one[0];
    let [dx, dy] = [one[1][0] - one[0][0], one[1][1] - one[0][1]];
    let [start_side, end_side] = other.map(|point| dx * (point[1] - y) - dy * (point[0] - x));
    // Where `other` meets the line of `one`, or else its nearer end. Any point of it would give a true distance.
    let share = if start_side == end_side { 0.0 } else { (start_side / (start_side - end_side)).clamp(0.0, 1.0) };
    let meeting = [0, 1].map(|axis| other[0][axis] + share * (other[1][axis] - other[0][axis]));
    let from_other = [other[0], other[1], meeting].map(|point| to_segment(point, one));
    from_other.into_iter().chain(one.map(|point| to_segment(point, other))).fold(f64::INFINITY, f64::min)
}

//! The rules on a graph with a table of lanes: who may take a lane, where a turn is forbidden, and who is too near.

use fewest_base::words::quoted;

use super::geometry::{bounds, segments, to_segment};
use super::position::Position;
use crate::puzzle::{Finite, Lane, LaneTable, Network, Spacing, Xy};

/// The lane that a move takes, of those between its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhichLane<'a> {
    /// The cheapest that the piece may take now.
    Cheapest,
    Number(u32),
    Id(&'a str),
}

/// Why a piece may not take a lane now.
#[derive(Clone, Copy)]
enum Obstacle {
    Ban(&'static str),
    Turn { came_from: u32 },
    TooNear { other: usize },
    InZone { other: usize },
}

/// A puzzle with its table of lanes.
#[derive(Clone, Copy)]
pub struct Driving<'a> {
    puzzle: &'a Finite,
    pub network: &'a Network,
    pub table: &'a LaneTable,
}

impl Finite {
    #[inline]
    pub fn driving(&self) -> Option<Driving<'_>> {
        let network = self.board.network()?;
        Some(Driving { puzzle: self, network, table: network.table.as_deref()? })
    }
}

impl<'a> Driving<'a> {
    /// Whether a vehicle that stands on `cell` is nearer than the clearance to the lane's track.
    pub fn is_too_near(self, spacing: &Spacing, lane: &Lane, cell: u32) -> bool {
        let network = self.network;
        let shares_level = [lane.from, lane.to].into_iter().any(|end| network.level(end) == network.level(cell));
        let Some(place) = network.place(cell).filter(|_| shares_level && spacing.clearance > 0) else { return false };
        segments(network.track(lane)).any(|segment| to_segment(place, segment) < spacing.too_near())
    }

    /// Whether `cell` is in a zone that the lane touches.
    pub fn shares_zone(spacing: &Spacing, lane: &Lane, cell: u32) -> bool {
        !spacing.zones().is_empty()
            && spacing.zones_of(cell).iter().any(|&zone| spacing.zones_touched(lane).any(|touched| touched == zone))
    }

    /// Whether a vehicle that stands on `cell` forbids others to take the lane, though it is on neither of its ends.
    pub fn shuts(self, lane: &Lane, cell: u32) -> bool {
        let Some(spacing) = &self.puzzle.setting.spacing else { return false };
        self.is_too_near(spacing, lane, cell) || Driving::shares_zone(spacing, lane, cell)
    }

    /// Whether two vehicles may not stand on these cells together.
    pub fn exclude_each_other(self, one: u32, other: u32) -> bool {
        self.shuts(&Lane::plain(one, one, 0), other)
    }

    /// Whether a vehicle of this type that came from `came_from` to the lane's start may not go on by it.
    pub fn is_forbidden_turn(self, vehicle: u32, came_from: u32, lane: &Lane) -> bool {
        let mut turns = self.table.turns_after(came_from, lane.from).iter();
        turns.any(|turn| turn.to == lane.to && turn.vehicle.is_none_or(|only| only == vehicle))
    }

    /// Whoever stands on the lane's target is left out, as [`World::reach`](super::World::reach) needs.
    fn obstacle(self, position: &Position<u32>, piece: usize, lane: &Lane) -> Option<Obstacle> {
        let label = self.puzzle.label_of(piece);
        if self.puzzle.setting.is_still(self.puzzle.pieces[piece].label) {
            return Some(Obstacle::Ban("it never moves"));
        } else if !label.may_enter(lane.to) {
            return Some(Obstacle::Ban("that cell is in its `keep_out`"));
        } else if let Some(ban) = label.ban(lane, label.is_loaded_after(position.counters(piece).stops)) {
            return Some(Obstacle::Ban(ban));
        } else if let Some(came_from) = position.counters(piece).came_from
            && self.is_forbidden_turn(label.vehicle, came_from, lane)
        {
            return Some(Obstacle::Turn { came_from });
        }
        let spacing = self.puzzle.setting.spacing.as_deref()?;
        let margin = spacing.too_near();
        let others = position.cells().iter().enumerate().filter(|&(other, &cell)| other != piece && cell != lane.to);
        // Most vehicles of a large fleet are far away, which the box around the track soon tells.
        let [low, high] = bounds(self.network.track(lane));
        let is_in_box = |cell: u32| {
            let is_within = |place: Xy, axis: usize| (low[axis] - margin..=high[axis] + margin).contains(&place[axis]);
            self.network.place(cell).is_some_and(|place| is_within(place, 0) && is_within(place, 1))
        };
        let mut in_the_way =
            others.filter_map(|(other, &cell)| match is_in_box(cell) && self.is_too_near(spacing, lane, cell) {
                true => Some((other, Obstacle::TooNear { other })),
                false => Driving::shares_zone(spacing, lane, cell).then_some((other, Obstacle::InZone { other })),
            });
        in_the_way.find(|&(other, _)| !position.is_gone(self.puzzle, other)).map(|(_, obstacle)| obstacle)
    }

    /// The numbers of the lanes that the piece may take now if their targets are empty, in the table's order.
    pub fn open_lanes(self, position: &'a Position<u32>, piece: usize) -> impl Iterator<Item = u32> + use<'a> {
        let leaving = self.table.leaving(position.cells()[piece]);
        leaving.filter(move |&lane| self.obstacle(position, piece, self.table.get(lane)).is_none())
    }

    /// The same for the lanes to one cell, the cheapest first.
    pub fn open_lanes_to(
        self,
        position: &'a Position<u32>,
        piece: usize,
        to: u32,
    ) -> impl Iterator<Item = u32> + use<'a> {
        let parallel = self.table.between(position.cells()[piece], to);
        parallel.filter(move |&lane| self.obstacle(position, piece, self.table.get(lane)).is_none())
    }

    /// The number of the lane that the piece takes to `to`. The error says why it cannot, if more than the rule does.
    pub(super) fn choose(
        self,
        position: &Position<u32>,
        piece: usize,
        to: u32,
        which: WhichLane<'_>,
    ) -> Result<u32, Option<String>> {
        let from = position.cells()[piece];
        let is_meant = |&number: &u32| match which {
            WhichLane::Cheapest => true,
            WhichLane::Number(meant) => number == meant,
            // A lane without an id is the only one that the piece could mean, whatever another solver calls it.
            WhichLane::Id(id) => self.table.get(number).id.as_deref().is_none_or(|known| known == id),
        };
        let mut first_obstacle = None;
        for number in self.table.between(from, to).filter(is_meant) {
            let lane = self.table.get(number);
            let Some(obstacle) = self.obstacle(position, piece, lane) else { return Ok(number) };
            if matches!(first_obstacle, None | Some(Obstacle::Ban(_))) {
                first_obstacle = Some(obstacle);
            }
        }
        Err(match (first_obstacle, which) {
            (Some(obstacle), _) => Some(self.describe(position, obstacle)),
            (None, WhichLane::Id(id)) if !self.table.between(from, to).is_empty() => {
                Some(format!("no lane between them has the id {}", quoted(id)))
            }
            (None, _) => (!self.table.between(to, from).is_empty()).then(|| "that lane goes the other way".to_owned()),
        })
    }

    #[cold]
    fn describe(self, position: &Position<u32>, obstacle: Obstacle) -> String {
        let cell = |cell: u32| quoted(&self.network.names[cell as usize]);
        let standing = |other: usize| {
            format!("{} on {}", quoted(&self.puzzle.label_of(other).name), cell(position.cells()[other]))
        };
        let spacing = self.puzzle.setting.spacing.as_deref();
        match obstacle {
            Obstacle::Ban(why) => why.to_owned(),
            Obstacle::Turn { came_from } => format!("it came from {}, and that turn is forbidden", cell(came_from)),
            Obstacle::InZone { other } => format!("{} holds a zone of `exclusive` that it touches", standing(other)),
            Obstacle::TooNear { other } => {
                let (clearance, hint) =
                    spacing.map(|kept| (kept.written_clearance(), kept.default_hint())).unwrap_or_default();
                format!("{} is nearer to its track than the clearance of {clearance}{hint}", standing(other))
            }
        }
    }
}

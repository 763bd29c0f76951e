//! A puzzle and its plan on a stage: what every format draws.

use std::sync::Arc;

use fewest_base::error::Error;
use fewest_model::puzzle::{Lane, Piece, Setting, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::MovePart;
use super::findings::Findings;
use super::goals::{Goals, Shown};
use super::looks::{Body, Look, looks};
use super::markup::grouped;
use super::roles::Role;
use super::stage::Stage;
use super::stops::Stops;
use super::together::Together;

/// The longest plan that is drawn. Its page has about 30 MB.
const MOST_MOVES: usize = 2_000_000;

/// The place of a piece that has been captured, or that starts off the board.
pub(super) const NOWHERE: u32 = u32::MAX;

/// The ends of some lanes, and the labels that keep out of them.
pub(super) type ClosedLanes = (Arc<[[u32; 2]]>, Vec<u32>);

#[derive(Clone, Debug)]
pub(super) struct Scene {
    pub(super) stage: Stage,
    pub(super) setting: Arc<Setting>,
    /// On places. Each has the pieces with their starts.
    pub(super) goals: Goals<u32>,
    /// By label.
    pub(super) looks: Vec<Look>,
    pub(super) animation: Animation,
    /// Each list of places that some pieces keep out of, with their labels.
    pub(super) barred: Vec<(Vec<u32>, Vec<u32>)>,
    /// The same for lists of lanes, without the labels that never move.
    pub(super) closed_lanes: Vec<ClosedLanes>,
    /// The places that are covered by pieces which never move.
    pub(super) parked: Vec<u32>,
    /// The places of each exit, with the first label that leaves by it.
    pub(super) exits: Vec<(Vec<u32>, u32)>,
    pub(super) stops: Stops,
    /// The places on which the pieces of the evidence start, and the places of its cells.
    pub(super) marked_pieces: Vec<u32>,
    pub(super) marked_places: Vec<u32>,
    /// Of an inspected board, which is drawn without pieces.
    pub(super) findings: Option<Findings>,
}

/// A plan as frames. One at a time, a frame is one move, one jump of a chain, or skips the middle rounds of a repeat.
#[derive(Clone, Debug, Default)]
pub(super) struct Animation {
    pub(super) hops: Vec<Hop>,
    /// The number of each hop's lane, if the board has a table of lanes.
    pub(super) lanes: Vec<u32>,
    /// The hops side by side, if they may be and it saves time.
    pub(super) together: Option<Together>,
    /// The frames that skip rounds, in rising order.
    pub(super) skips: Vec<u32>,
    /// What each of those skips, such as `7 more rounds`.
    pub(super) skipped: Vec<String>,
    /// Where the plan has repeats or effects: what each frame shows, and each entry with its first frame.
    pub(super) captions: Vec<String>,
    pub(super) outline: Vec<(u32, String)>,
    /// Where the stage is only a part of the board, or moves have effects: what each piece does in all.
    pub(super) totals: Vec<PieceTotals>,
    /// Where moves have effects: what each frame shows, and what the plan costs.
    pub(super) parts: Vec<MovePart>,
    pub(super) cost: Option<u64>,
}

/// A piece goes to a place during a frame. Frames count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hop {
    pub(super) piece: u32,
    pub(super) to: u32,
    pub(super) frame: u32,
}

/// A piece's moves, and how many of them it would not need if it were alone.
#[derive(Clone, Debug, serde::Serialize)]
pub(super) struct PieceTotals {
    pub(super) moves: String,
    pub(super) detour: Option<String>,
}

/// What the goal asks of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted {
    Piece(u32),
    /// A piece of this label may end here, or of several labels if `None`.
    Perhaps(Option<u32>),
    Empty,
}

impl Scene {
    pub(super) fn staged(
        stage: Stage,
        setting: &Arc<Setting>,
        goals: Goals<u32>,
        animation: Animation,
        [marked_pieces, marked_places]: [Vec<u32>; 2],
    ) -> Scene {
        Scene {
            looks: looks(setting, &goals.shown[0].pieces, &stage),
            stage,
            setting: setting.clone(),
            goals,
            animation,
            barred: Vec::new(),
            closed_lanes: Vec::new(),
            parked: Vec::new(),
            exits: Vec::new(),
            stops: Stops::default(),
            marked_pieces,
            marked_places,
            findings: None,
        }
    }

    /// With the goal that the plan reaches.
    pub(super) fn pieces(&self) -> &[Piece<u32>] {
        &self.goals.shown[0].pieces
    }

    /// By piece.
    pub(super) fn starts(&self) -> Vec<u32> {
        self.pieces().iter().map(|piece| piece.start).collect()
    }

    /// Where each piece stands after the last hop.
    pub(super) fn ends(&self) -> Vec<u32> {
        let mut places = self.starts();
        for hop in &self.animation.hops {
            places[hop.piece as usize] = hop.to;
        }
        places
    }

    /// Each piece's start, followed by its goal if that is fixed.
    pub(super) fn starts_and_goals(&self) -> impl Iterator<Item = u32> {
        self.pieces().iter().flat_map(|piece| [Some(piece.start), piece.goal.fixed().copied()]).flatten()
    }

    /// The task and the rules in words.
    pub(super) fn task(&self) -> String {
        match self.findings {
            Some(_) => String::new(),
            None => super::task::task(&self.setting, &self.goals.shown[0], self.goals.all, &self.stage),
        }
    }

    /// The lane that a hop takes, if the board has a table of lanes.
    pub(super) fn lane(&self, hop: usize) -> Option<&Lane> {
        Some(self.stage.network()?.table.as_ref()?.get(*self.animation.lanes.get(hop)?))
    }

    pub(super) fn look(&self, piece: usize) -> &Look {
        &self.looks[self.pieces()[piece].label as usize]
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.looks.iter().any(|look| look.body == Body::Role(role))
    }

    /// The places that a piece of this label covers when it stands on `place`.
    pub(super) fn body(&self, label: u32, place: u32) -> impl Iterator<Item = u32> {
        let width = if let Stage::Lattice(lattice) = &self.stage { lattice.width() as i32 } else { 0 };
        self.setting.labels[label as usize]
            .offsets()
            .iter()
            .map(move |&(dx, dy)| place.wrapping_add_signed(dy * width + dx))
    }

    /// Whether a piece is gone from the board if it stands on this place after this frame.
    pub(super) fn leaves(&self, piece: usize, place: u32, frame: u32) -> bool {
        let Piece { label, goal, .. } = &self.pieces()[piece];
        let is_on_exit = self.setting.labels[*label as usize].exit.is_some() && goal.admits(&place);
        place == NOWHERE || (is_on_exit && self.stops.are_made(piece, frame))
    }

    /// Whether the goal lets some pieces end anywhere, and says something of others.
    pub(super) fn frees_some(&self) -> bool {
        let counts_them = !self.goals.shown[0].quotas.is_empty();
        self.setting.has_goal && !counts_them && self.pieces().iter().any(|piece| piece.goal == Target::Anywhere)
    }

    /// Whether no other piece may take this one's goal.
    pub(super) fn is_unique(&self, label: u32) -> bool {
        let this = &self.setting.labels[label as usize];
        let next = self.setting.labels.get(label as usize + 1);
        let shares_class = this.joins_class || next.is_some_and(|next| next.joins_class);
        this.pieces.len() == 1 && !shares_class
    }

    /// The places that a goal speaks of, in rising order. A block is wanted on its first cell.
    pub(super) fn wanted(&self, goal: &Shown<u32>) -> Vec<(u32, Wanted)> {
        let mut wanted = self.possible_ends(goal);
        for &place in &goal.empty {
            wanted.insert(place, Wanted::Empty);
        }
        for piece in &goal.pieces {
            let Some(&first) = piece.goal.fixed() else { continue };
            for place in self.body(piece.label, first) {
                wanted.remove(&place);
            }
            wanted.insert(first, Wanted::Piece(piece.label));
        }
        let mut wanted: Vec<_> = wanted.into_iter().collect();
        wanted.sort_unstable_by_key(|&(place, _)| place);
        wanted
    }

    /// The places on which the pieces that have a choice may end. An exit is none of them.
    fn possible_ends(&self, goal: &Shown<u32>) -> FxHashMap<u32, Wanted> {
        /// A list of places, which many pieces may share.
        struct List<'a> {
            places: &'a [u32],
            first_label: u32,
            is_for_one_label: bool,
        }
        let mut lists = FxHashMap::default();
        for piece in goal.pieces.iter().filter(|piece| self.setting.labels[piece.label as usize].exit.is_none()) {
            if let Target::Within(places) = &piece.goal {
                let new = List { places, first_label: piece.label, is_for_one_label: true };
                let list = lists.entry(places.as_ptr()).or_insert(new);
                list.is_for_one_label &= list.first_label == piece.label;
            }
        }
        let mut wanted = FxHashMap::default();
        for list in lists.into_values() {
            let by_this_list = Wanted::Perhaps(list.is_for_one_label.then_some(list.first_label));
            for place in list.places.iter().flat_map(|&place| self.body(list.first_label, place)) {
                let is_shared = wanted.get(&place).is_some_and(|other| *other != by_this_list);
                wanted.insert(place, if is_shared { Wanted::Perhaps(None) } else { by_this_list });
            }
        }
        wanted
    }

    /// The marked pieces, each as its label and its start.
    pub(super) fn marked_starts(&self) -> Vec<(u32, u32)> {
        let marked: FxHashSet<u32> = self.marked_pieces.iter().copied().collect();
        let pieces = self.pieces().iter().filter(|piece| marked.contains(&piece.start));
        pieces.map(|piece| (piece.label, piece.start)).collect()
    }

    /// The same with their goals, for those that have one to themselves.
    pub(super) fn marked_goals(&self, goal: &Shown<u32>) -> Vec<(u32, u32)> {
        let marked: FxHashSet<u32> = self.marked_pieces.iter().copied().collect();
        let pieces = goal.pieces.iter().filter(|piece| marked.contains(&piece.start) && self.is_unique(piece.label));
        pieces.filter_map(|piece| Some((piece.label, *piece.goal.fixed()?))).collect()
    }
}

impl Animation {
    pub(super) fn frames(&self) -> u32 {
        self.hops.last().map_or(0, |hop| hop.frame)
    }

    /// Whether a hop is the jump of a move with effects.
    pub(super) fn is_jump(&self, hop: &Hop) -> bool {
        self.parts.get(hop.frame as usize - 1).is_some_and(|part| part.is_jump)
    }

    pub(super) fn hops_by_frame(&self) -> impl Iterator<Item = &[Hop]> {
        self.hops.chunk_by(|one, next| one.frame == next.frame)
    }

    pub(super) fn caption(&self, frame: u32) -> String {
        let plain = || grouped(&format!("Move {frame} of {}", self.frames()));
        self.captions.get(frame as usize - 1).cloned().unwrap_or_else(plain)
    }

    /// The hops side by side, if they have lengths, or the plan is long and much shorter so.
    pub(super) fn preferred_times(&self) -> Option<&Together> {
        const WATCHABLE: usize = 100;
        let is_much_shorter = |times: &Together| self.hops.len() > WATCHABLE && 3 * times.frames() <= self.frames();
        self.together.as_ref().filter(|times| !times.spans.is_empty() || is_much_shorter(times))
    }
}

pub(super) fn check_length(moves: usize) -> Result<(), Error> {
    if moves <= MOST_MOVES {
        return Ok(());
    }
    Err(Error::new(format!(
        "a plan of {moves} moves is too long to draw, since .html holds {MOST_MOVES}; \
         use `solve` with --format text or json"
    )))
}

pub(super) fn mismatched_plan() -> Error {
    Error::new("the plan is not one for this puzzle")
}

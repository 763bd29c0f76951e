//! A puzzle and its plan on a stage: what every format draws.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fold;
use super::looks::{Look, looks};
use super::stage::{Lattice, Stage, too_large};
use crate::answer::evidence::Marks;
use crate::answer::{Entry, Move, Moves, Plan, Repeat};
use crate::budget::Budget;
use crate::error::Error;
use crate::format::squares;
use crate::puzzle::{Finite, FiniteBoard, Gait, Layout, Piece, Puzzle, Setting, Space, Step, Target, renumber};
use crate::schedule::schedule;

/// The longest plan that is drawn. Its page has about 30 MB.
const MOST_MOVES: usize = 2_000_000;
const MOST_PIECES: usize = 1_000_000;
/// An open rectangle is drawn whole if no side has more cells than this for each piece.
const SIDE_PER_PIECE: i64 = 64;
const LONGEST_WHOLE_SIDE: i64 = 2048;
/// What a move or a piece takes in the scene and in the page together.
const BYTES_PER_MOVE: usize = 64;
const BYTES_PER_PIECE: usize = 400;

#[derive(Clone, Debug)]
pub(super) struct Scene {
    pub(super) stage: Stage,
    pub(super) setting: Arc<Setting>,
    /// On places.
    pub(super) pieces: Vec<Piece<u32>>,
    /// By label.
    pub(super) looks: Vec<Look>,
    pub(super) film: Film,
    /// The places on which the pieces of the evidence start, and the places of its cells.
    pub(super) marked_pieces: Vec<u32>,
    pub(super) marked_places: Vec<u32>,
}

/// A plan as frames. One at a time, a frame is one move, or else skips the middle rounds of a repeat.
#[derive(Clone, Debug, Default)]
pub(super) struct Film {
    pub(super) hops: Vec<Hop>,
    /// The frame of each hop when pieces move side by side, if they may and it saves time.
    pub(super) times: Option<Vec<u32>>,
    /// The frames that skip rounds, in rising order.
    pub(super) skips: Vec<u32>,
    /// What each of those skips, such as `7 more rounds`.
    pub(super) skipped: Vec<String>,
    /// Where the plan has repeats: what each frame shows, and each entry with its first frame.
    pub(super) captions: Vec<String>,
    pub(super) outline: Vec<(u32, String)>,
    /// Where the stage is only a part of the board: what each piece does in all.
    pub(super) trips: Vec<Trip>,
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
pub(super) struct Trip {
    pub(super) moves: String,
    pub(super) detour: Option<String>,
}

/// What the goal asks of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted {
    Piece(u32),
    /// A piece of this label may end here, or of several labels if `None`.
    Perhaps(Option<u32>),
}

impl Scene {
    /// Refuses a plan that no picture holds, before any work is spent on it.
    pub(super) fn admit(plan: Option<&Plan>) -> Result<(), Error> {
        check_length(plan.map_or(0, |plan| plan.entries().len()))
    }

    /// The plan must be legal.
    pub(super) fn new(puzzle: &Puzzle, plan: Option<&Plan>, budget: &Budget) -> Result<Scene, Error> {
        Scene::marked(puzzle, plan, &Marks::default(), budget)
    }

    pub(super) fn marked(puzzle: &Puzzle, plan: Option<&Plan>, marks: &Marks, budget: &Budget) -> Result<Scene, Error> {
        let pieces = piece_count(puzzle);
        if pieces > MOST_PIECES {
            return Err(too_large(format!("it has {pieces} pieces, and a picture holds {MOST_PIECES}")));
        }
        let moves = plan.map_or(0, |plan| plan.entries().len());
        let _memory = budget.reserve(moves * BYTES_PER_MOVE + pieces * BYTES_PER_PIECE)?;
        if let Layout::Open(open) = &puzzle.0 {
            let most = (SIDE_PER_PIECE * pieces as i64).min(LONGEST_WHOLE_SIDE);
            let is_small = matches!(&open.space, Space::Rectangle { width, height } if *width.max(height) <= most);
            if !is_small {
                return fold::scene(open, plan, marks);
            }
        }
        let finite = puzzle.finite().ok_or_else(foreign)?;
        // A reason names cells as `[x, y]`, so the board under it does too.
        let has_squares = squares(puzzle).is_some() && *marks == Marks::default();
        match (plan.map_or(Some(Default::default()), |plan| steps(plan, &finite)), &puzzle.0) {
            (Some(steps), _) => Scene::on_finite(&finite, has_squares, &steps, marks),
            (None, Layout::Open(open)) => fold::scene(open, plan, marks),
            (None, Layout::Finite(_)) => Err(foreign()),
        }
    }

    fn on_finite(puzzle: &Finite, has_squares: bool, steps: &[Step], marks: &Marks) -> Result<Scene, Error> {
        check_length(steps.len())?;
        let stage = match &puzzle.board {
            FiniteBoard::Grid(grid) => Stage::Lattice(Lattice::of_grid(grid, has_squares)?),
            FiniteBoard::Network(network) => Stage::Graph(Arc::new(network.clone())),
        };
        let place = |cell: u32| match &puzzle.board {
            FiniteBoard::Grid(grid) => {
                let (x, y) = grid.coordinates(cell);
                y * grid.width() + x
            }
            FiniteBoard::Network(_) => cell,
        };
        let slots = schedule(puzzle, steps).ok_or_else(foreign)?;
        let hop = |(index, step): (usize, &Step)| Hop {
            piece: slots[index].piece,
            to: place(step.to),
            frame: index as u32 + 1,
        };
        // Any other move depends on more cells than the two that the schedule keeps in order.
        let mut motions = puzzle.setting.rules.iter().flat_map(|rule| rule.motions());
        let may_overlap = puzzle.setting.is_unconditional() && motions.all(|motion| motion.gait == Gait::Leap);
        let saves_time = slots.iter().all(|slot| (slot.time as usize) < steps.len()) && !steps.is_empty();
        let film = Film {
            hops: steps.iter().enumerate().map(hop).collect(),
            times: (may_overlap && saves_time).then(|| slots.iter().map(|slot| slot.time).collect()),
            ..Film::default()
        };
        let pieces = renumber(&puzzle.pieces, |&cell| Some(place(cell))).ok_or_else(foreign)?;
        let marked = [&marks.pieces, &marks.cells]
            .map(|cells| cells.iter().filter_map(|cell| puzzle.board.find(cell).ok()).map(place).collect());
        Ok(Scene::staged(stage, &puzzle.setting, pieces, film, marked))
    }

    pub(super) fn staged(
        stage: Stage,
        setting: &Arc<Setting>,
        pieces: Vec<Piece<u32>>,
        film: Film,
        [marked_pieces, marked_places]: [Vec<u32>; 2],
    ) -> Scene {
        let looks = looks(setting, &pieces, &stage);
        Scene { stage, setting: setting.clone(), pieces, looks, film, marked_pieces, marked_places }
    }

    pub(super) fn look(&self, piece: usize) -> &Look {
        &self.looks[self.pieces[piece].label as usize]
    }

    /// The places that the goal speaks of, in rising order.
    pub(super) fn goal(&self) -> Vec<(u32, Wanted)> {
        let mut wanted = FxHashMap::default();
        let mut lists = FxHashMap::<*const u32, (&[u32], Option<u32>)>::default();
        for piece in &self.pieces {
            if let Target::Within(places) = &piece.goal {
                let (_, owner) = lists.entry(places.as_ptr()).or_insert((places, Some(piece.label)));
                *owner = owner.filter(|&label| label == piece.label);
            }
        }
        for (places, owner) in lists.into_values() {
            for &place in places {
                let is_shared = wanted.get(&place).is_some_and(|other| *other != Wanted::Perhaps(owner));
                wanted.insert(place, Wanted::Perhaps(owner.filter(|_| !is_shared)));
            }
        }
        wanted.extend(self.pieces.iter().filter_map(|piece| Some((*piece.goal.fixed()?, Wanted::Piece(piece.label)))));
        let mut wanted: Vec<_> = wanted.into_iter().collect();
        wanted.sort_unstable_by_key(|&(place, _)| place);
        wanted
    }

    /// The kinds of mark that the picture has, and what each means.
    pub(super) fn legend(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let kinds = [
            (&self.marked_pieces, ("pieces", "Pieces in the reason")),
            (&self.marked_places, ("cells", "Cells in the reason")),
        ];
        kinds.into_iter().filter_map(|(places, entry)| (!places.is_empty()).then_some(entry))
    }

    /// The goals of the marked pieces that have their label to themselves.
    pub(super) fn marked_goals(&self) -> Vec<u32> {
        let marked: FxHashSet<u32> = self.marked_pieces.iter().copied().collect();
        let is_unique = |piece: &&Piece<u32>| self.setting.labels[piece.label as usize].pieces.len() == 1;
        let pieces = self.pieces.iter().filter(|piece| marked.contains(&piece.start)).filter(is_unique);
        pieces.filter_map(|piece| piece.goal.fixed().copied()).collect()
    }
}

impl Film {
    pub(super) fn frames(&self) -> u32 {
        self.hops.last().map_or(0, |hop| hop.frame)
    }

    pub(super) fn caption(&self, frame: u32) -> String {
        self.captions.get(frame as usize - 1).cloned().unwrap_or_else(|| format!("Move {frame} of {}", self.frames()))
    }

    /// The schedule, if the plan is long and much shorter side by side.
    pub(super) fn preferred_times(&self) -> Option<&[u32]> {
        const WATCHABLE: usize = 100;
        let is_much_shorter = |times: &&[u32]| times.iter().all(|&time| 3 * time <= self.frames());
        self.times.as_deref().filter(|_| self.hops.len() > WATCHABLE).filter(is_much_shorter)
    }
}

/// The single moves of a legal plan. One that was typed may name no pieces; a scene goes by cells, so any name does.
fn steps<'a>(plan: &'a Plan, puzzle: &Arc<Finite>) -> Option<Cow<'a, [Step]>> {
    plan.steps_on(puzzle).or_else(|| {
        let named = |one: Move| Move { piece: puzzle.setting.name(0).clone(), ..one };
        let entries = plan.entries().map(|entry| match entry {
            Entry::Move(one) => Entry::Move(named(one)),
            Entry::Repeat(own) => Entry::Repeat(Repeat { moves: own.moves.into_iter().map(named).collect(), ..own }),
        });
        Some(Plan(Moves::Listed(entries.collect())).steps_on(puzzle)?.into_owned().into())
    })
}

pub(super) fn piece_count(puzzle: &Puzzle) -> usize {
    puzzle.setting().labels.last().map_or(0, |label| label.pieces.end)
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

pub(super) fn foreign() -> Error {
    Error::new("the plan is not one for this puzzle")
}

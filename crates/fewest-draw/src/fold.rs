//! An endless or huge board, folded until it fits.
//!
//! A long repeat shows its first two rounds and its last, and one frame skips the others. Columns and rows far from
//! every cell that is shown are left out, and a fold stands for each such stretch. So the picture's size follows the
//! plan's text, not its moves.

use std::collections::BTreeSet;

use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_base::words::{brief, counted};
use fewest_lone::single::by_formula;
use fewest_model::answer::evidence::Marks;
use fewest_model::answer::{Entry, Move, Plan, Repeat};
use fewest_model::puzzle::{Board, Cell, Named, Open, Point, Setup, Shape, Space};
use rustc_hash::FxHashMap;

use super::goals::Goals;
use super::markup::grouped;
use super::scene::{Animation, Hop, PieceTotals, Scene, check_length, mismatched_plan};
use super::stage::{Lattice, Naming, Stage, check_side, short, too_large};

/// A repeat of up to this many rounds is played in full.
pub(super) const MOST_ROUNDS: i64 = 5;
/// An axis of up to this length is never folded.
const LONGEST_UNFOLDED: i64 = 40;
/// On a longer one, a gap of more cells than this is.
const WIDEST_GAP: i64 = 5;
/// Writing out an integer takes time quadratic in its length, so all long ones together get this many bytes.
const MOST_DIGIT_BYTES: usize = 1 << 20;
/// The pieces for which a detour is worked out.
const MOST_DETOURS: usize = 1000;

pub(super) fn scene(puzzle: &Open, plan: Option<&Plan>, marks: &Marks) -> Result<Scene, Error> {
    let mut walk = Walk::new(puzzle);
    for entry in plan.into_iter().flat_map(Plan::entries) {
        walk.entry(&entry)?;
    }
    let find = |cells: &Vec<Cell>| cells.iter().filter_map(|cell| puzzle.space.find(cell).ok()).collect::<Vec<_>>();
    let marked = [&marks.pieces, &marks.cells].map(find);
    let ends: Vec<Point> = walk.pieces.iter().map(|piece| piece.point.clone()).collect();
    let goals = Goals::new(&puzzle.setting, &puzzle.pieces, &puzzle.choices, &ends, |_| false, |_| None::<()>);

    let mut shown: Vec<&Point> = walk.landings.iter().map(|landing| &landing.to).collect();
    shown.extend(marked.iter().flatten());
    shown.extend(goals.cells());
    check_digits(shown.iter().map(|point| point.heap_bytes()).sum())?;
    let (width, height) = match &puzzle.space {
        Space::Rectangle { width, height } => (Some(width), Some(height)),
        Space::Line => (None, Some(&Int::ONE)),
        Space::Plane => (None, None),
    };
    let columns = Axis::new(shown.iter().map(|point| &point.x), width)?;
    let rows = Axis::new(shown.iter().map(|point| &point.y), height)?;
    let place = |point: &Point| rows.places[&point.y] * columns.names.len() as u32 + columns.places[&point.x];

    let goals = goals.renumbered(|point| Some(place(point))).ok_or_else(mismatched_plan)?;
    let marked = marked.map(|points| points.iter().map(place).collect());
    let totals = if plan.is_some() { walk.totals() } else { Vec::new() };
    let animation = Animation { totals, ..walk.into_animation(place) };
    let naming = if puzzle.space == Space::Line { Naming::Line } else { Naming::Points };
    let stage =
        Stage::Lattice(Lattice { columns: columns.names, rows: rows.names, naming, walls: None, is_hex: false });
    Ok(Scene::staged(stage, &puzzle.setting, goals, animation, marked))
}

fn check_digits(bytes: usize) -> Result<(), Error> {
    if bytes <= MOST_DIGIT_BYTES { Ok(()) } else { Err(too_large("its coordinates have too many digits".to_owned())) }
}

/// The columns, or the rows, that are drawn.
struct Axis {
    names: Vec<Option<String>>,
    places: FxHashMap<Int, u32>,
}

impl Axis {
    /// `length` is the board's own, where it has ends.
    fn new<'a>(shown: impl Iterator<Item = &'a Int>, length: Option<&Int>) -> Result<Axis, Error> {
        let mut kept: BTreeSet<Int> = shown.cloned().collect();
        check_side(kept.len())?;
        // An endless axis shows one cell beyond each end of what is kept.
        let (low, high) = match length {
            Some(length) => (Int::ZERO, length - 1),
            None => (kept.first().unwrap_or(&Int::ZERO) - 1, kept.last().unwrap_or(&Int::ZERO) + 1),
        };
        let may_fold = &high - &low > LONGEST_UNFOLDED;
        kept.extend([low, high]);
        let mut axis = Axis { names: Vec::new(), places: FxHashMap::default() };
        let mut previous: Option<Int> = None;
        for coordinate in kept {
            if let Some(previous) = &previous {
                let gap = &coordinate - previous - 1;
                match gap.to_i64().filter(|&gap| !may_fold || gap <= WIDEST_GAP) {
                    Some(gap) => {
                        for offset in 1..=gap {
                            axis.push(previous + offset);
                        }
                    }
                    // A fold has the parity of what it hides, so that a chessboard's colours stay true.
                    None => axis.names.resize(axis.names.len() + if gap.is_odd() { 1 } else { 2 }, None),
                }
            }
            axis.push(coordinate.clone());
            previous = Some(coordinate);
        }
        check_side(axis.names.len())?;
        Ok(axis)
    }

    fn push(&mut self, coordinate: Int) {
        self.names.push(Some(short(&coordinate)));
        self.places.insert(coordinate, self.names.len() as u32 - 1);
    }
}

/// Where a piece stands, and its moves so far.
struct PieceState {
    point: Point,
    moves: Int,
}

/// A hop to a point that has no place on the stage yet.
struct Landing {
    piece: u32,
    to: Point,
    frame: u32,
}

/// Follows a legal plan, and notes the frames that show it.
struct Walk<'a> {
    puzzle: &'a Open,
    occupants: FxHashMap<Point, u32>,
    pieces: Vec<PieceState>,
    moves: Int,
    landings: Vec<Landing>,
    digit_bytes: usize,
    skips: Vec<u32>,
    skipped: Vec<String>,
    /// For each frame: the moves so far, and a note on the round.
    captions: Vec<(String, String)>,
    outline: Vec<(u32, String)>,
    has_repeats: bool,
}

impl<'a> Walk<'a> {
    fn new(puzzle: &'a Open) -> Walk<'a> {
        let starts = || puzzle.pieces.iter().map(|piece| piece.start.clone());
        Walk {
            puzzle,
            occupants: starts().zip(0..).collect(),
            pieces: starts().map(|point| PieceState { point, moves: Int::ZERO }).collect(),
            moves: Int::ZERO,
            landings: Vec::new(),
            digit_bytes: 0,
            skips: Vec::new(),
            skipped: Vec::new(),
            captions: Vec::new(),
            outline: Vec::new(),
            has_repeats: false,
        }
    }

    fn entry(&mut self, entry: &Entry) -> Result<(), Error> {
        let first_frame = self.captions.len() as u32 + 1;
        let text = match entry {
            Entry::Move(one) => {
                let piece = self.play(one, &Point::new(0, 0), "")?;
                let label = self.puzzle.setting.name(self.puzzle.pieces[piece as usize].label);
                format!("{}  {}", brief(label), route(one))
            }
            Entry::Repeat(repeat) => {
                self.repeat(repeat)?;
                let moves: Vec<String> = repeat.moves.iter().take(4).map(route).collect();
                let more = if repeat.moves.len() > moves.len() { ", …" } else { "" };
                let times = grouped(&short(&repeat.times));
                let shift = brief(&repeat.shift.to_string());
                format!("repeat {times} times, shifting by {shift}: {}{more}", moves.join(", "))
            }
        };
        self.outline.push((first_frame, text));
        Ok(())
    }

    fn repeat(&mut self, Repeat { times, shift, moves }: &Repeat) -> Result<(), Error> {
        self.has_repeats = true;
        let space = if self.puzzle.space == Space::Line { Space::Line } else { Space::Plane };
        let shift = space.find(shift).map_err(|_| mismatched_plan())?;
        let round = |walk: &mut Walk<'_>, number: Int| {
            let note = format!(", round {} of {}", short(&number), short(times));
            let offset = shift.times(&(number - 1));
            moves.iter().map(|one| walk.play(one, &offset, &note)).collect::<Result<Vec<u32>, Error>>()
        };
        if let Some(times) = times.to_i64().filter(|&times| times <= MOST_ROUNDS) {
            for number in 1..=times {
                round(self, number.into())?;
            }
            return Ok(());
        }
        round(self, Int::ONE)?;
        let movers = round(self, 2.into())?;
        let middle_rounds = times - 3;
        self.skip(movers, &middle_rounds, &shift)?;
        round(self, times.clone())?;
        Ok(())
    }

    fn play(&mut self, one: &Move, offset: &Point, note: &str) -> Result<u32, Error> {
        let find =
            |cell: &Cell| self.puzzle.space.find(cell).map(|point| point.plus(offset)).map_err(|_| mismatched_plan());
        let from = find(&one.from)?;
        let to = find(&one.to)?;
        let piece = self.occupants.remove(&from).ok_or_else(mismatched_plan)?;
        self.count(piece, &Int::ONE);
        self.land(piece, to)?;
        self.captions.push((short(&self.moves), note.to_owned()));
        Ok(piece)
    }

    /// `movers` has the piece of each move of a round.
    fn skip(&mut self, mut movers: Vec<u32>, rounds: &Int, shift: &Point) -> Result<(), Error> {
        for &piece in &movers {
            self.count(piece, rounds);
        }
        movers.sort_unstable();
        movers.dedup();
        // All leave before any lands, since one may land where another stood.
        for &piece in &movers {
            self.occupants.remove(&self.pieces[piece as usize].point);
        }
        for &piece in &movers {
            self.land(piece, self.pieces[piece as usize].point.plus(&shift.times(rounds)))?;
        }
        if !movers.is_empty() {
            let skipped = counted(grouped(&short(rounds)), "more round");
            self.captions.push((short(&self.moves), format!(", after {skipped}")));
            self.skipped.push(skipped);
            self.skips.push(self.captions.len() as u32);
        }
        Ok(())
    }

    fn count(&mut self, piece: u32, moves: &Int) {
        let state = &mut self.pieces[piece as usize];
        state.moves = &state.moves + moves;
        self.moves = &self.moves + moves;
    }

    /// Puts a piece down in the frame that comes next.
    fn land(&mut self, piece: u32, to: Point) -> Result<(), Error> {
        self.digit_bytes += to.heap_bytes() + self.moves.heap_bytes();
        check_digits(self.digit_bytes)?;
        self.occupants.insert(to.clone(), piece);
        self.pieces[piece as usize].point = to.clone();
        self.landings.push(Landing { piece, to, frame: self.captions.len() as u32 + 1 });
        check_length(self.landings.len())
    }

    fn totals(&self) -> Vec<PieceTotals> {
        let totals = |(piece, PieceState { point, moves }): (usize, &PieceState)| {
            let alone = if piece < MOST_DETOURS { self.alone(piece, point) } else { None };
            PieceTotals { moves: grouped(&short(moves)), detour: alone.map(|alone| grouped(&short(&(moves - alone)))) }
        };
        self.pieces.iter().enumerate().map(totals).collect()
    }

    fn into_animation(self, place: impl Fn(&Point) -> u32) -> Animation {
        let hop = |landing: &Landing| Hop { piece: landing.piece, to: place(&landing.to), frame: landing.frame };
        let hops = self.landings.iter().map(hop).collect();
        let mut animation = Animation { hops, skips: self.skips, skipped: self.skipped, ..Animation::default() };
        if self.has_repeats {
            let total = short(&self.moves);
            let caption = |(moves, note): &(String, String)| grouped(&format!("Move {moves} of {total}{note}"));
            animation.captions = self.captions.iter().map(caption).collect();
            animation.outline = self.outline;
        }
        animation
    }

    /// The moves that the piece would need to get to `end` on the empty board, where a formula gives them.
    fn alone(&self, piece: usize, end: &Point) -> Option<Int> {
        let Open { setting, space, pieces, .. } = self.puzzle;
        let piece = &pieces[piece];
        let rule = setting.rule(piece.label);
        let needs_others = matches!(rule.name()?, Named::Glide | Named::Jump | Named::Mirror);
        if needs_others {
            return None;
        }
        let mut setup = Setup::new(Board(Shape::Open(space.clone())));
        setup.rule(rule.clone()).piece("alone", space.name(&piece.start), space.name(end));
        by_formula(&setup.build().ok()?, false).filter(|found| found.is_settled())?.cost
    }
}

fn route(one: &Move) -> String {
    format!("{} → {}", brief(&one.from.to_string()), brief(&one.to.to_string()))
}

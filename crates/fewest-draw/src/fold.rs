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
use super::scene::{Film, Hop, Scene, Trip, check_length, foreign};
use super::stage::{Lattice, Naming, Stage, check_side, short, too_large};

/// A repeat of up to this many rounds is played in full.
const MOST_ROUNDS: i64 = 5;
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

    let mut shown: Vec<Point> = walk.hops.iter().map(|(_, to, _)| to.clone()).chain(marked.concat()).collect();
    let ends: Vec<Point> = walk.pieces.iter().map(|(end, _)| end.clone()).collect();
    let goals =
        Goals::new(&puzzle.setting, &puzzle.pieces, &puzzle.choices, (&ends, |_: &Point| false), |_| None::<()>);
    goals.renumbered(|point| {
        shown.push(point.clone());
        Some(())
    });
    check_digits(shown.iter().map(Point::heap_bytes).sum())?;
    let (width, height) = match &puzzle.space {
        Space::Rectangle { width, height } => (Some(width), Some(height)),
        Space::Line => (None, Some(&Int::ONE)),
        Space::Plane => (None, None),
    };
    let columns = Axis::new(shown.iter().map(|point| &point.x), width)?;
    let rows = Axis::new(shown.iter().map(|point| &point.y), height)?;
    let place = |point: &Point| rows.places[&point.y] * columns.names.len() as u32 + columns.places[&point.x];

    let goals = goals.renumbered(|point| Some(place(point))).ok_or_else(foreign)?;
    let hops = walk.hops.iter().map(|&(piece, ref to, frame)| Hop { piece, to: place(to), frame }).collect();
    let marked = marked.map(|points| points.iter().map(place).collect());
    let trips = if plan.is_some() { walk.trips() } else { Vec::new() };
    let total = short(&walk.moves);
    let caption = |(moves, note): &(String, String)| grouped(&format!("Move {moves} of {total}{note}"));
    let (captions, outline) =
        if walk.has_repeats { (walk.captions.iter().map(caption).collect(), walk.outline) } else { Default::default() };
    let naming = if puzzle.space == Space::Line { Naming::Line } else { Naming::Points };
    let stage = Stage::Lattice(Lattice { columns: columns.names, rows: rows.names, naming, walls: None });
    let film = Film { hops, skips: walk.skips, skipped: walk.skipped, captions, outline, trips, ..Film::default() };
    Ok(Scene::staged(stage, &puzzle.setting, goals, film, marked))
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
        let (low, high) = (kept.first().unwrap_or(&Int::ZERO), kept.last().unwrap_or(&Int::ZERO));
        let (low, high) = length.map_or_else(|| (low - 1, high + 1), |length| (Int::ZERO, length - 1));
        let may_fold = &high - &low > LONGEST_UNFOLDED;
        kept.extend([low, high]);
        let mut axis = Axis { names: Vec::new(), places: FxHashMap::default() };
        let mut previous: Option<Int> = None;
        for coordinate in kept {
            if let Some(previous) = &previous {
                let gap = &coordinate - previous - 1;
                match gap.to_i64().filter(|&gap| !may_fold || gap <= WIDEST_GAP) {
                    Some(gap) => (1..=gap).for_each(|offset| axis.push(previous + offset)),
                    // A fold has the parity of what it hides, so that a chessboard's colours stay true.
                    None => axis.names.resize(axis.names.len() + if gap.is_odd() { 1 } else { 2 }, None),
                }
            }
            axis.push(coordinate.clone());
            previous = Some(coordinate);
        }
        check_side(axis.names.len()).map(|()| axis)
    }

    fn push(&mut self, coordinate: Int) {
        self.names.push(Some(short(&coordinate)));
        self.places.insert(coordinate, self.names.len() as u32 - 1);
    }
}

/// Follows a legal plan, and notes the frames that show it.
struct Walk<'a> {
    puzzle: &'a Open,
    occupants: FxHashMap<Point, u32>,
    /// By piece: where it stands, and its moves so far.
    pieces: Vec<(Point, Int)>,
    moves: Int,
    hops: Vec<(u32, Point, u32)>,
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
            pieces: starts().map(|start| (start, Int::ZERO)).collect(),
            moves: Int::ZERO,
            hops: Vec::new(),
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
                let (times, shift) = (grouped(&short(&repeat.times)), brief(&repeat.shift.to_string()));
                format!("repeat {times} times, shifting by {shift}: {}{more}", moves.join(", "))
            }
        };
        self.outline.push((first_frame, text));
        Ok(())
    }

    fn repeat(&mut self, Repeat { times, shift, moves }: &Repeat) -> Result<(), Error> {
        self.has_repeats = true;
        let space = if self.puzzle.space == Space::Line { Space::Line } else { Space::Plane };
        let shift = space.find(shift).map_err(|_| foreign())?;
        let round = |walk: &mut Walk<'_>, number: Int| {
            let (note, offset) =
                (format!(", round {} of {}", short(&number), short(times)), shift.times(&(number - 1)));
            moves.iter().map(|one| walk.play(one, &offset, &note)).collect::<Result<Vec<u32>, Error>>()
        };
        if let Some(times) = times.to_i64().filter(|&times| times <= MOST_ROUNDS) {
            return (1..=times).try_for_each(|number| round(self, number.into()).map(drop));
        }
        round(self, Int::ONE)?;
        let movers = round(self, 2.into())?;
        self.skip(movers, &(times - 3), &shift)?;
        round(self, times.clone()).map(drop)
    }

    fn play(&mut self, one: &Move, offset: &Point, note: &str) -> Result<u32, Error> {
        let find = |cell: &Cell| self.puzzle.space.find(cell).map(|point| point.plus(offset)).map_err(|_| foreign());
        let (from, to) = (find(&one.from)?, find(&one.to)?);
        let piece = self.occupants.remove(&from).ok_or_else(foreign)?;
        self.count(piece, &Int::ONE);
        self.land(piece, to)?;
        self.captions.push((short(&self.moves), note.to_owned()));
        Ok(piece)
    }

    /// `movers` has the piece of each move of a round.
    fn skip(&mut self, mut movers: Vec<u32>, rounds: &Int, shift: &Point) -> Result<(), Error> {
        movers.iter().for_each(|&piece| self.count(piece, rounds));
        movers.sort_unstable();
        movers.dedup();
        movers.iter().for_each(|&piece| _ = self.occupants.remove(&self.pieces[piece as usize].0));
        for &piece in &movers {
            self.land(piece, self.pieces[piece as usize].0.plus(&shift.times(rounds)))?;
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
        let (_, own) = &mut self.pieces[piece as usize];
        (*own, self.moves) = (&*own + moves, &self.moves + moves);
    }

    /// Puts a piece down in the frame that comes next.
    fn land(&mut self, piece: u32, to: Point) -> Result<(), Error> {
        self.digit_bytes += to.heap_bytes() + self.moves.heap_bytes();
        check_digits(self.digit_bytes)?;
        self.occupants.insert(to.clone(), piece);
        self.pieces[piece as usize].0 = to.clone();
        self.hops.push((piece, to, self.captions.len() as u32 + 1));
        check_length(self.hops.len())
    }

    fn trips(&self) -> Vec<Trip> {
        let trip = |(piece, (end, moves)): (usize, &(Point, Int))| {
            let alone = if piece < MOST_DETOURS { self.alone(piece, end) } else { None };
            Trip { moves: grouped(&short(moves)), detour: alone.map(|alone| grouped(&short(&(moves - alone)))) }
        };
        self.pieces.iter().enumerate().map(trip).collect()
    }

    /// The moves that the piece would need to get to `end` on the empty board, where a formula gives them.
    fn alone(&self, piece: usize, end: &Point) -> Option<Int> {
        let (Open { setting, space, .. }, piece) = (self.puzzle, &self.puzzle.pieces[piece]);
        let rule = setting.rule(piece.label);
        rule.name().filter(|name| !matches!(name, Named::Glide | Named::Jump | Named::Mirror))?;
        let mut setup = Setup::new(Board(Shape::Open(space.clone())));
        setup.rule(rule.clone()).piece("alone", space.name(&piece.start), space.name(end));
        by_formula(&setup.build().ok()?, false).filter(|found| found.is_settled())?.cost
    }
}

fn route(one: &Move) -> String {
    format!("{} → {}", brief(&one.from.to_string()), brief(&one.to.to_string()))
}

//! The animation of a plan whose moves push, capture or are chains of jumps.
//!
//! A move takes one frame, and a chain one for each jump. A frame's first hop is the mover's. The pieces that it pushes
//! hop in the same frame, and those that it captures hop to [`NOWHERE`].

use fewest_base::error::Error;
use fewest_base::words::{brief, listed};
use fewest_model::answer::{Entry, Plan};
use fewest_model::plain::Replay;
use fewest_model::puzzle::{Count, Effects, Finite};
use rustc_hash::FxHashMap;

use super::markup::{grouped, put};
use super::scene::{Animation, Hop, NOWHERE, PieceTotals, check_length, mismatched_plan};
use super::stage::Stage;
use super::staging::place_of;

/// How far above its straight way a jumping piece rises.
pub(super) const JUMP_HEIGHT: i64 = 38;

/// The part of a move that one frame shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct MovePart {
    /// The move's number, from 1.
    pub(super) number: u32,
    /// This is part `part` of `parts`, from 1.
    pub(super) part: u32,
    pub(super) parts: u32,
    /// Whether the mover goes over a piece.
    pub(super) is_jump: bool,
}

/// A move that has been made, on the board's cells.
struct Played {
    mover: u32,
    /// Where the mover stood, and each cell on which it landed.
    path: Vec<u32>,
    /// Each piece with the cell that it goes to.
    pushed: Vec<(u32, u32)>,
    /// Each piece with the cell that it stood on.
    captured: Vec<(u32, u32)>,
}

/// A plan's animation, and the cell on which each piece is kept after it.
pub(super) fn animate(puzzle: &Finite, plan: Option<&Plan>, stage: &Stage) -> Result<(Animation, Vec<u32>), Error> {
    let mut replay = Replay::new(puzzle);
    // The last piece that came to each cell.
    let mut piece_on: FxHashMap<u32, u32> = puzzle.pieces.iter().map(|piece| piece.start).zip(0..).collect();
    let mut moves = Vec::new();
    let mut animation = Animation::default();
    for entry in plan.into_iter().flat_map(Plan::entries) {
        let Entry::Move(one) = entry else { return Err(mismatched_plan()) };
        let mover = replay.play_stated(&one).map_err(|_| mismatched_plan())? as u32;
        let [from, to] = [&one.from, &one.to].map(|cell| puzzle.board.find(cell).expect("the move is legal"));
        let played = Played::new(mover, [from, to], &replay.effects, &piece_on);
        piece_on.extend(played.pushed.iter().map(|&(piece, cell)| (cell, piece)));
        piece_on.insert(to, mover);
        played.add_frames(moves.len() as u32 + 1, puzzle, &mut animation);
        check_length(animation.hops.len())?;
        moves.push(played);
    }
    let rows = rows(&moves, puzzle.setting.count);
    animation.captions = captions(&animation.parts, &moves, &rows, puzzle.setting.count);
    animation.outline = outline(&rows, puzzle, stage);
    animation.totals = if moves.is_empty() { Vec::new() } else { totals(&moves, puzzle.pieces.len()) };
    animation.cost = Some(replay.cost as u64);
    Ok((animation, replay.position.cells().to_vec()))
}

impl Played {
    /// `piece_on` is from before the move.
    fn new(mover: u32, [from, to]: [u32; 2], effects: &Effects, piece_on: &FxHashMap<u32, u32>) -> Played {
        let pushed_to = effects.pushes.iter().skip(1).chain(&effects.pushed_to);
        Played {
            mover,
            path: [&[from], &effects.via[..], &[to]].concat(),
            pushed: effects.pushes.iter().zip(pushed_to).map(|(from, &to)| (piece_on[from], to)).collect(),
            captured: effects.captures.iter().map(|&cell| (piece_on[&cell], cell)).collect(),
        }
    }

    fn frames(&self) -> usize {
        self.path.len() - 1
    }

    /// The index of the frame in which the piece on this cell is captured. No later jump can go over it.
    fn frame_of_capture(&self, cell: u32) -> usize {
        let goes_over = |ends: &[u32]| u64::from(ends[0]) + u64::from(ends[1]) == 2 * u64::from(cell);
        self.path.windows(2).rposition(goes_over).unwrap_or(self.frames() - 1)
    }

    fn add_frames(&self, number: u32, puzzle: &Finite, animation: &mut Animation) {
        let first = animation.parts.len() as u32 + 1;
        let hop = |piece: u32, cell: u32, frame: u32| Hop { piece, to: place_of(&puzzle.board, cell), frame };
        let mut hops = Vec::new();
        for (ends, index) in self.path.windows(2).zip(0..) {
            let is_jump = self.pushed.is_empty() && is_jump(puzzle, self.mover, ends[0], ends[1]);
            animation.parts.push(MovePart { number, part: index + 1, parts: self.frames() as u32, is_jump });
            hops.push(hop(self.mover, ends[1], first + index));
        }
        hops.extend(self.pushed.iter().map(|&(piece, cell)| hop(piece, cell, first)));
        for &(piece, cell) in &self.captured {
            hops.push(Hop { piece, to: NOWHERE, frame: first + self.frame_of_capture(cell) as u32 });
        }
        hops.sort_by_key(|hop| hop.frame);
        animation.hops.extend(hops);
    }
}

fn is_jump(puzzle: &Finite, piece: u32, from: u32, to: u32) -> bool {
    let Some(grid) = puzzle.board.grid() else { return false };
    let mut motions = puzzle.setting.rule(puzzle.pieces[piece as usize].label).motions().iter();
    motions.any(|motion| motion.gait.hurdles() && grid.is_shift(from, 2 * motion.dx, 2 * motion.dy, to))
}

/// The moves in groups that each cost one: a move, a run, or a push with the walk that leads to it.
fn rows(moves: &[Played], count: Count) -> Vec<&[Played]> {
    match count {
        Count::Moves | Count::Length => moves.chunks(1).collect(),
        Count::Runs => moves.chunk_by(|one, next| one.mover == next.mover).collect(),
        Count::Pushes => {
            // The last push takes the walk after it too.
            let last_push = moves.iter().rposition(|one| !one.pushed.is_empty()).unwrap_or(0);
            let last_row = moves[..last_push].iter().rposition(|one| !one.pushed.is_empty()).map_or(0, |at| at + 1);
            let (earlier, last) = moves.split_at(last_row);
            earlier.split_inclusive(|one| !one.pushed.is_empty()).chain([last]).filter(|row| !row.is_empty()).collect()
        }
    }
}

/// What stands under each frame.
fn captions(parts: &[MovePart], moves: &[Played], rows: &[&[Played]], count: Count) -> Vec<String> {
    let all_pushes = moves.iter().filter(|one| !one.pushed.is_empty()).count();
    let mut pushes = 0;
    // By move.
    let mut tallies = Vec::new();
    for (row, number) in rows.iter().zip(1..) {
        for one in *row {
            pushes += usize::from(!one.pushed.is_empty());
            tallies.push(match count {
                Count::Runs => format!(", run {number} of {}", rows.len()),
                Count::Pushes => format!(", push {pushes} of {all_pushes}"),
                Count::Moves | Count::Length => String::new(),
            });
        }
    }
    let caption = |&MovePart { number, part, parts, .. }: &MovePart| {
        let jump = if parts > 1 { format!(", jump {part} of {parts}") } else { String::new() };
        grouped(&format!("Move {number} of {}{jump}{}", moves.len(), tallies[number as usize - 1]))
    };
    parts.iter().map(caption).collect()
}

/// Each row in words, with its first frame.
fn outline(rows: &[&[Played]], puzzle: &Finite, stage: &Stage) -> Vec<(u32, String)> {
    let mut outline = Vec::new();
    let mut frame = 1;
    for row in rows {
        let runs = row.chunk_by(|one, next| one.mover == next.mover).map(|run| run_in_words(run, puzzle, stage));
        outline.push((frame, runs.collect::<Vec<_>>().join(", ")));
        frame += row.iter().map(Played::frames).sum::<usize>() as u32;
    }
    outline
}

/// Some moves of one piece, such as `P  a1 → b1 (pushes B)`.
fn run_in_words(run: &[Played], puzzle: &Finite, stage: &Stage) -> String {
    let label = |piece: u32| brief(&puzzle.label_of(piece as usize).name);
    let name = |cell: u32| stage.name(place_of(&puzzle.board, cell));
    let mut words = format!("{}  {}", label(run[0].mover), name(run[0].path[0]));
    for one in run {
        for &cell in &one.path[1..] {
            put!(words, " → {}", name(cell));
        }
        match one.pushed[..] {
            [] => {}
            [(piece, _)] => put!(words, " (pushes {})", label(piece)),
            _ => put!(words, " (pushes {} pieces)", one.pushed.len()),
        }
        if !one.captured.is_empty() {
            put!(words, " (captures {})", listed(one.captured.iter().map(|&(_, cell)| name(cell))));
        }
    }
    words
}

/// By piece: the moves that it makes, or in which it is pushed.
fn totals(moves: &[Played], pieces: usize) -> Vec<PieceTotals> {
    let mut counts = vec![0usize; pieces];
    for one in moves {
        counts[one.mover as usize] += 1;
        for &(piece, _) in &one.pushed {
            counts[piece as usize] += 1;
        }
    }
    counts.into_iter().map(|count| PieceTotals { moves: grouped(&count.to_string()), detour: None }).collect()
}

//! A plan as a timed schedule, in the formats of two multi-agent path finding tools.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::buffer::{Buffer, Names, Style};
use crate::answer::{Answer, Schedule, Timing};
use crate::puzzle::{Finite, FiniteBoard, Label, Named, Puzzle, Step, UNIT_SPEED};
use crate::schedule::{movers, stays};

/// For one piece. Both formats write out every time step, those of a wait too.
const MOST_STEPS_OF_WAITING: u64 = 1 << 20;

/// A move's piece, as an index into the puzzle's pieces, and its time step, counted from 1.
#[derive(Clone, Copy, Debug)]
struct Slot {
    piece: u32,
    time: u32,
}

impl Schedule {
    /// Fails, saying why, unless [`Answer::write_visualizer`] and [`Answer::write_tracker`] take the puzzle.
    ///
    /// They take `step` pieces of one cell on a bounded grid, at a speed of 1, whose waits are whole numbers.
    pub fn has_time_steps(puzzle: &Puzzle) -> Result<(), Error> {
        steppers(puzzle).map(drop)
    }
}

impl Answer {
    /// Writes a line for each time step, such as `0:(5,16),(21,29),`, as Kei18's mapf-visualizer reads.
    ///
    /// Each move is as early as the plan's order allows, and keeps the [`no_follow`](Schedule::no_follow) of the answer's
    /// schedule. Fails without a plan, or unless the puzzle [has time steps](Schedule::has_time_steps).
    pub fn write_visualizer(&self, puzzle: &Puzzle, out: impl Write) -> io::Result<()> {
        TimeSteps::new(puzzle, self).map_err(io::Error::other)?.write_visualizer(out)
    }

    /// Writes the same moves as one line of JSON, as ShortestPathLab's MAPF tracker reads.
    ///
    /// A `file` named as the benchmark names them, such as `den520d-random-1.scen`, gives `scen_type` and `type_id`.
    pub fn write_tracker(&self, puzzle: &Puzzle, file: &str, out: impl Write) -> io::Result<()> {
        TimeSteps::new(puzzle, self).map_err(io::Error::other)?.write_tracker(file, out)
    }
}

struct TimeSteps {
    puzzle: Arc<Finite>,
    /// In order of time.
    moves: Vec<(Slot, Step)>,
    /// By piece: the time steps from the end of its last move, or from 0, to its arrival.
    last_waits: Vec<u64>,
    makespan: u32,
}

impl TimeSteps {
    fn new(puzzle: &Puzzle, answer: &Answer) -> Result<TimeSteps, Error> {
        let plan = answer.plan.as_ref().ok_or_else(|| Error::new("the answer has no plan"))?;
        let no_follow = answer.schedule.as_ref().is_some_and(|schedule| schedule.no_follow);
        let puzzle = steppers(puzzle)?;
        let foreign = || Error::new("the plan is not one for this puzzle");
        let steps = plan.steps_on(&puzzle).ok_or_else(foreign)?;
        let (schedule, movers) =
            Schedule::earliest(&puzzle, &steps, &[], no_follow).zip(movers(&puzzle, &steps)).ok_or_else(foreign)?;
        let last_waits = last_waits(&puzzle, &steps, &movers);
        let slot = |(timing, piece): (&Timing, u32)| Slot { piece, time: timing.end as u32 };
        let mut moves: Vec<_> = schedule.times.iter().zip(movers).map(slot).zip(steps.iter().copied()).collect();
        moves.sort_unstable_by_key(|(slot, _)| slot.time);
        let makespan = schedule.makespan.to_u64().and_then(|time| time.try_into().ok()).ok_or_else(foreign)?;
        Ok(TimeSteps { puzzle, moves, last_waits, makespan })
    }

    fn write_visualizer(&self, mut out: impl Write) -> io::Result<()> {
        let buffer = &mut Buffer::new(&mut out);
        let mut names = Names::new(
            &self.puzzle,
            Style { column: &|x| format!("({x},"), row: &|y| format!("{y}),"), name: &str::to_owned },
        );
        let longest = names.longest_move;
        let mut cells: Vec<u32> = self.puzzle.pieces.iter().map(|piece| piece.start).collect();
        let mut moves = self.moves.iter().peekable();
        for time in 0..=self.makespan {
            while let Some((slot, step)) = moves.next_if(|(slot, _)| slot.time == time) {
                cells[slot.piece as usize] = step.to;
            }
            buffer.push(&format!("{time}:"));
            buffer.push_each(&cells, longest, |cursor, &cell| names.cell(cell, cursor))?;
            buffer.push("\n");
        }
        buffer.finish()
    }

    fn write_tracker(&self, file: &str, mut out: impl Write) -> io::Result<()> {
        let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let parts =
            stem.rsplit_once('-').and_then(|(rest, id)| Some((rest.rsplit_once('-')?, id.parse::<u32>().ok()?)));
        let ((map_name, scen_type), type_id) = parts.unwrap_or(((&stem, "custom"), 1));
        let quoted = |text: &str| serde_json::Value::from(text);
        let map_name = quoted(self.puzzle.setting.map_name.as_deref().unwrap_or(map_name));
        let scen_type = quoted(scen_type);
        let agents = self.puzzle.pieces.len();
        let buffer = &mut Buffer::new(&mut out);
        buffer.push(&format!(
            r#"{{"map_name":{map_name},"scen_type":{scen_type},"type_id":{type_id},"agents":{agents},"#
        ));
        // The tracker's server exchanges `u` and `d` before it validates, and this key exchanges them once more.
        buffer.push(r#""flip_up_down":true,"solution_plan":["#);
        let mut by_piece = self.moves.clone();
        by_piece.sort_by_key(|(slot, _)| slot.piece);
        let mut moves = by_piece.iter().peekable();
        for piece in 0..agents as u32 {
            buffer.push(if piece == 0 { "\"" } else { ",\"" });
            let mut now = 0;
            while let Some((slot, step)) = moves.next_if(|(slot, _)| slot.piece == piece) {
                buffer.bytes.resize(buffer.bytes.len() + (slot.time - now - 1) as usize, b'w');
                buffer.push(match i64::from(step.to) - i64::from(step.from) {
                    1 => "r",
                    -1 => "l",
                    2.. => "d",
                    _ => "u",
                });
                now = slot.time;
                buffer.spill()?;
            }
            buffer.bytes.resize(buffer.bytes.len() + self.last_waits[piece as usize] as usize, b'w');
            buffer.push("\"");
        }
        buffer.push("]}\n");
        buffer.finish()
    }
}

fn steppers(puzzle: &Puzzle) -> Result<Arc<Finite>, Error> {
    // Moves are put side by side by the cells that they name, and both formats give a piece one cell.
    if puzzle.setting().labels.iter().any(|label| label.shape.is_some()) {
        return Err(Error::new("the timed formats have no place for a block of several cells; use text or json"));
    }
    let all_step = puzzle.setting().rules.iter().all(|rule| matches!(rule.name(), Some(Named::Step | Named::None)));
    let on_grid = puzzle.finite().filter(|finite| all_step && matches!(finite.board, FiniteBoard::Grid(_)));
    let puzzle =
        on_grid.ok_or_else(|| Error::new("the timed formats apply to `step` pieces on a grid; use text or json"))?;
    for label in &puzzle.setting.labels {
        if let Some(what) = beyond_time_steps(label) {
            let name = quoted(&label.name);
            return Err(Error::new(format!(
                "the timed formats have no place for {what} of {name}; use text, json or csv"
            )));
        }
    }
    Ok(puzzle)
}

/// What whole time steps cannot hold of a label's times.
fn beyond_time_steps(label: &Label) -> Option<&'static str> {
    if label.speed != UNIT_SPEED {
        return Some("the `speed`");
    }
    let mut waiting = 0;
    let waits = label.stops().iter().map(|stop| ("a `wait`", stop.wait));
    for (what, thousandths) in waits.chain([("the `ready` time", label.ready)]) {
        waiting += thousandths / 1000;
        if thousandths % 1000 != 0 || waiting > MOST_STEPS_OF_WAITING {
            return Some(what);
        }
    }
    None
}

fn last_waits(puzzle: &Finite, steps: &[Step], movers: &[u32]) -> Vec<u64> {
    let durations = puzzle.durations();
    let in_place = |piece: usize| durations.arrival_in_place(puzzle.label_of(piece), puzzle.pieces[piece].start);
    let mut waits: Vec<u64> = (0..puzzle.pieces.len()).map(in_place).collect();
    for (&piece, stay) in movers.iter().zip(stays(puzzle, steps, movers)) {
        waits[piece as usize] = stay.wait;
    }
    waits
}

//! An answer as text for people. `check` reads it back.

use std::io::{self, Write};

use fewest_base::decimal;
use fewest_base::int::Int;
use fewest_base::words::printable;

use super::buffer::{Buffer, Names, Short, Style};
use crate::answer::{Answer, Entry, LEAVES, Move, Moves, Plan, Schedule, Status, Timing, with_squares};
use crate::puzzle::{Cell, DECIMALS, FiniteBoard, Layout, Puzzle, Space, Step};

/// Boards up to this size have their cells written as squares, such as `e4`.
const MOST_SQUARES: i64 = 26;

impl Answer {
    /// The answer in one line, such as `Optimal: 16 moves, the fewest possible`.
    pub fn headline(&self) -> String {
        let amount = |number: &Option<Int>| self.count.amount(number.clone().unwrap_or(Int::ZERO));
        let cost = amount(&self.cost);
        let bound = amount(&self.lower_bound);
        let line = match self.status {
            Status::Optimal => format!("Optimal: {cost}, the fewest possible"),
            Status::Feasible => format!("Feasible: {cost}; every plan takes at least {bound}"),
            Status::Impossible => "Impossible: no plan exists".to_owned(),
            Status::Unknown => format!("Unknown: no plan was found; every plan takes at least {bound}"),
        };
        self.stopped.iter().fold(line, |line, stop| format!("{line} ({stop})"))
    }

    /// Writes the headline, the puzzle's title and `file`, the reason and the moves.
    pub fn write_text(&self, puzzle: &Puzzle, file: Option<&str>, mut out: impl Write) -> io::Result<()> {
        let buffer = &mut Buffer::new(&mut out);
        buffer.push(&format!("{}\n", self.headline()));
        match (puzzle.title().map(printable), file.map(printable)) {
            (Some(title), Some(file)) => buffer.push(&format!("Puzzle: {title} ({file})\n")),
            (Some(name), None) | (None, Some(name)) => buffer.push(&format!("Puzzle: {name}\n")),
            (None, None) => {}
        }
        buffer.push(&format!("Reason: {}\n", with_squares(&self.reason.to_string(), squares(puzzle))));
        if let Some(clearance) = self.clearance {
            let clearance = decimal::written(&clearance.into(), DECIMALS);
            buffer.push(&format!("Clearance: {clearance} between vehicles' centres\n"));
        }
        if let Some(schedule) = &self.schedule {
            let [makespan, arrivals, least_makespan, least_arrivals] = schedule.figures();
            let mode = if schedule.no_follow { ", no following" } else { "" };
            buffer.push(&format!(
"Schedule: makespan {makespan} (at least {least_makespan}), arrivals {arrivals} (at least {least_arrivals}){mode}\n"
));
        }
        if let Some(error) = &self.schedule_error {
            buffer.push(&format!("Schedule: none; {error}\n"));
        }
        write_plans(buffer, puzzle, self.plan.as_slice(), self.schedule.as_deref(), |_| String::new())?;
        buffer.finish()
    }
}

/// Plans for one puzzle, each under its number.
pub fn write_solutions_as_text(puzzle: &Puzzle, plans: &[Plan], out: &mut dyn Write) -> io::Result<()> {
    let buffer = &mut Buffer::new(out);
    write_plans(buffer, puzzle, plans, None, |number| format!("\nSolution {number}\n"))?;
    buffer.finish()
}

fn write_plans(
    buffer: &mut Buffer<'_>,
    puzzle: &Puzzle,
    plans: &[Plan],
    schedule: Option<&Schedule>,
    title: fn(usize) -> String,
) -> io::Result<()> {
    let squares = squares(puzzle);
    let column = &|x| column_text(x, squares);
    let row = &|y| row_text(y, squares);
    let mut names = None;
    for (plan, number) in plans.iter().zip(1..) {
        buffer.push(&title(number));
        buffer.push(match (plan.entries().next(), squares) {
            (None, _) => "Moves: none\n",
            (_, Some(_)) => "Moves (a1 is the bottom left):\n",
            (Some(Entry::Move(Move { from: Cell::Point(..), .. })), _) => {
                "Moves ([column, row], from 0 at the top left):\n"
            }
            _ => "Moves:\n",
        });
        match &plan.0 {
            Moves::Numbered { puzzle, steps, .. } if schedule.is_none() && plan.is_bare() => {
                let names = names.get_or_insert_with(|| Names::new(puzzle, Style { column, row, name: &word }));
                write_steps(buffer, names, steps, puzzle.setting.count.joins_runs())?;
            }
            _ => write_entries(buffer, plan, schedule, squares)?,
        }
    }
    Ok(())
}

/// The board's height, if its cells are written as squares.
pub fn squares(puzzle: &Puzzle) -> Option<u32> {
    let (width, height) = match &puzzle.0 {
        Layout::Finite(finite) => match &finite.board {
            FiniteBoard::Grid(grid) if grid.is_hex() => return None,
            FiniteBoard::Grid(grid) if finite.setting.map_name.is_none() => (grid.width().into(), grid.height().into()),
            _ => return None,
        },
        Layout::Open(open) => match &open.space {
            Space::Rectangle { width, height } => (width.to_i64()?, height.to_i64()?),
            _ => return None,
        },
    };
    (width.max(height) <= MOST_SQUARES).then_some(height as u32)
}

fn column_text(x: u32, squares: Option<u32>) -> String {
    squares.map_or_else(|| format!("[{x}, "), |_| char::from(b'a'.saturating_add(x as u8)).to_string())
}

fn row_text(y: u32, squares: Option<u32>) -> String {
    squares.map_or_else(|| format!("{y}]"), |height| height.saturating_sub(y).to_string())
}

/// A label or a cell's name, in JSON's quotes unless it reads back as one plain word.
fn word(name: &str) -> String {
    let is_plain =
        |c: char| c.is_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace() || "→–—│".contains(c));
    let is_keyword = ["to", "repeat", "end"].iter().any(|keyword| keyword.eq_ignore_ascii_case(name));
    if !name.is_empty() && !is_keyword && name.chars().all(is_plain) && printable(name) == name {
        return name.to_owned();
    }
    let escaped = |c: char| match c.to_string() {
        _ if c == '"' || c == '\\' => format!("\\{c}"),
        text if printable(&text) == text => text,
        _ => format!("\\u{:04x}", u32::from(c)),
    };
    format!("\"{}\"", name.chars().map(escaped).collect::<String>())
}

/// One numbered line for each unit of cost, so that a run is one line.
fn write_steps(buffer: &mut Buffer<'_>, names: &mut Names<'_>, steps: &[Step], in_runs: bool) -> io::Result<()> {
    let blank = " ".repeat(steps.len().to_string().len() + 1);
    let mut number = Short::new(&blank).expect("a plan in memory has under 10^15 moves");
    let mut last_end = None;
    let longest = names.longest_move + blank.len() + "\n.    ->  ".len() + LEAVES.len();

    buffer.push_each(steps, longest, |cursor, step| {
        if !(in_runs && last_end == Some(step.from)) {
            if last_end.is_some() {
                cursor.push("\n");
            }
            count_up(number.bytes_mut());
            cursor.push_short(&number);
            cursor.push(". ");
            names.label(step.label, cursor);
            cursor.push("  ");
            names.cell(step.from, cursor);
        }
        cursor.push(" -> ");
        names.cell(step.to, cursor);
        if names.leaves(step) {
            cursor.push(" ");
            cursor.push(LEAVES);
        }
        last_end = Some(step.to);
    })?;
    buffer.push(if steps.is_empty() { "" } else { "\n" });
    Ok(())
}

/// Adds one to a number that is written with spaces before it.
#[inline]
fn count_up(digits: &mut [u8]) {
    for digit in digits.iter_mut().rev() {
        *digit = if *digit == b'9' { b'0' } else { (*digit).max(b'0') + 1 };
        if *digit != b'0' {
            break;
        }
    }
}

fn write_entries(
    buffer: &mut Buffer<'_>,
    plan: &Plan,
    schedule: Option<&Schedule>,
    squares: Option<u32>,
) -> io::Result<()> {
    let cell = |cell: &Cell| match (cell, squares) {
        (Cell::Point(x, y), Some(height)) if *x >= 0 && *x < MOST_SQUARES && *y >= 0 && *y < i64::from(height) => {
            let small = |part: &Int| part.to_u64().unwrap_or(0) as u32;
            column_text(small(x), squares) + &row_text(small(y), squares)
        }
        (Cell::Name(name), _) => word(name),
        _ => cell.to_string(),
    };
    let line = |one: &Move| {
        let leaves = if one.leaves { format!(" {LEAVES}") } else { String::new() };
        let lane = one.lane.as_deref().map(|id| format!(" (lane {})", word(id))).unwrap_or_default();
        let note = |verb: &str, cells: &[Cell]| match cells {
            [] => String::new(),
            _ => format!(" ({verb} {})", cells.iter().map(cell).collect::<Vec<_>>().join(", ")),
        };
        let effects = note("pushes", &one.pushes) + &note("captures", &one.captures);
        let stops = one.stops.map(|made| format!(" (stop {made})")).unwrap_or_default();
        let path: Vec<String> = [&one.from].into_iter().chain(&one.via).chain([&one.to]).map(cell).collect();
        format!("{}  {}{lane}{effects}{stops}{leaves}", word(&one.piece), path.join(" -> "))
    };
    let time = |index: usize| {
        let (schedule, Timing { start, end, after }) = (schedule?, schedule?.times.get(index)?);
        let numbers: Vec<String> = after.iter().map(|after| after.wrapping_add(1).to_string()).collect();
        let after = match &numbers[..] {
            [] => String::new(),
            [only] => format!(", after move {only}"),
            several => format!(", after moves {}", several.join(", ")),
        };
        Some(format!("  (time {} to {}{after})", schedule.written(*start), schedule.written(*end)))
    };
    let width = plan.entries().len().to_string().len() + 1;
    for (entry, number) in plan.entries().zip(1..) {
        buffer.push(&format!("{number:width$}. "));
        match entry {
            Entry::Move(one) => buffer.push(&format!("{}{}\n", line(&one), time(number - 1).unwrap_or_default())),
            Entry::Repeat(repeat) => {
                buffer.push(&format!("repeat {} times, shifting by {}:\n", repeat.times, repeat.shift));
                repeat.moves.iter().for_each(|one| buffer.push(&format!("{:width$}    {}\n", "", line(one))));
                buffer.push(&format!("{:width$}  end\n", ""));
            }
        }
        buffer.spill()?;
    }
    Ok(())
}

//! An exploration as JSON, and as text whose diagrams can be pasted into a puzzle file.

use std::io::{self, Write};

use fewest_base::budget::Stop;
use fewest_base::decimal;
use fewest_base::int::Int;
use fewest_base::words::{counted, printable};
use fewest_model::format::{position, write_solutions_as_json, write_solutions_as_text};
use fewest_model::puzzle::{Count, Placement};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::exploration::Exploration;

/// More layers than this are listed in ranges.
const MOST_ROWS: usize = 200;
const BAR_WIDTH: u64 = 40;

#[derive(Serialize)]
struct Json<'a> {
    format: u32,
    file: Option<&'a str>,
    count: Count,
    complete: bool,
    stopped: Option<Stop>,
    reachable: Option<u64>,
    layers: &'a [u64],
    #[serde(skip_serializing_if = "Option::is_none")]
    distances: Option<Vec<Box<RawValue>>>,
    farthest: Option<Box<RawValue>>,
    farthest_positions: Vec<Table<'a>>,
    goal_distance: Option<Box<RawValue>>,
    optimal_solutions: &'a Option<Int>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    from_goal: bool,
}

struct Table<'a>(&'a Placement);

impl Serialize for Table<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(label, cells)| (&**label, cells)))
    }
}

impl Exploration {
    /// Writes one object and a newline, with `file` as the name of the puzzle's file.
    pub fn write_json(&self, file: Option<&str>, mut out: impl Write) -> io::Result<()> {
        let number = |distance: u64| RawValue::from_string(self.written(distance)).expect("a decimal is a JSON number");

        let json = Json {
            format: 1,
            file,
            count: self.count,
            complete: self.complete,
            stopped: self.stopped,
            reachable: self.reachable(),
            layers: &self.layers,
            distances: self.distances.as_ref().map(|distances| distances.iter().copied().map(number).collect()),
            farthest: self.farthest().map(number),
            farthest_positions: self.farthest_positions.iter().map(Table).collect(),
            goal_distance: self.goal_distance.map(number),
            optimal_solutions: &self.optimal_solutions,
            from_goal: self.from_goal,
        };
        // The object is left open, so that the plans need not be held as text.
        let head = serde_json::to_vec(&json)?;
        out.write_all(&head[..head.len() - 1])?;
        if self.lists_solutions {
            out.write_all(b",\"solutions\":")?;
            match &self.solutions {
                Some(plans) => write_solutions_as_json(plans, &mut out)?,
                None => out.write_all(b"null")?,
            }
        }
        out.write_all(b"}\n")
    }

    fn written(&self, distance: u64) -> String {
        decimal::written(&distance.into(), self.count.decimals())
    }

    /// The result in one line, such as `Reachable: 280 positions, the farthest 16 moves away`.
    pub fn headline(&self) -> String {
        let positions = counted(grouped(self.layers.iter().sum::<u64>()), "position");
        let distance = self.count.amount(self.last_distance());
        let whence = if self.from_goal { " of the goal" } else { "" };
        let line = match () {
            () if self.layers.is_empty() => "Too many positions meet the goal to list them".to_owned(),
            () if !self.complete => format!("Within {distance}{whence}: {positions}"),
            () if self.farthest_positions.is_empty() => "No position meets the goal".to_owned(),
            () if self.from_goal => format!("Can reach the goal: {positions}, the farthest {distance} away"),
            () => format!("Reachable: {positions}, the farthest {distance} away"),
        };
        self.stopped.iter().fold(line, |line, stop| format!("{line} ({stop})"))
    }

    /// Writes the headline, the optimal solutions, the size of each layer and the farthest positions.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.headline())?;
        if let Some(title) = self.puzzle.title() {
            writeln!(out, "Puzzle: {}", printable(title))?;
        }
        let away = |distance: u64| self.count.amount(distance);
        let (end, cut_off) =
            if self.from_goal { ("Start", "cannot reach the goal") } else { ("Goal", "cannot be reached") };
        match (self.goal_distance.map(away), &self.optimal_solutions) {
            (Some(away), Some(count)) if *count == 1 => {
                writeln!(out, "{end}: {away} away, and the optimal solution is unique")?
            }
            (Some(away), Some(count)) => {
                writeln!(out, "{end}: {away} away, with {} optimal solutions", grouped(count))?
            }
            (Some(away), None) => writeln!(out, "{end}: {away} away; its optimal solutions were not counted")?,
            (None, Some(_)) => writeln!(out, "{end}: {cut_off}")?,
            (None, None) if self.puzzle.has_goal() => writeln!(out, "{end}: not found so far")?,
            (None, None) => {}
        }
        write_solutions_as_text(&self.puzzle, self.solutions.as_deref().unwrap_or_default(), &mut out)?;
        if self.farthest_positions.is_empty() {
            return Ok(());
        }
        self.write_layers(&mut out)?;
        let last = self.layers.last().copied().unwrap_or(0);
        let shown = self.farthest_positions.len() as u64;
        let some = if shown < last { format!(" ({shown} of {})", grouped(last)) } else { String::new() };
        let kind = if self.complete { "Farthest" } else { "Farthest so far" };
        writeln!(out, "\n{kind}, {} away{some}:", away(self.last_distance()))?;
        for placement in &self.farthest_positions {
            writeln!(out, "\n{}", position(&self.puzzle, placement))?;
        }
        Ok(())
    }

    fn write_layers(&self, out: &mut impl Write) -> io::Result<()> {
        let span = self.layers.len().div_ceil(MOST_ROWS).max(1);
        let sizes: Vec<u64> = self.layers.chunks(span).map(|layers| layers.iter().sum()).collect();
        let largest = sizes.iter().copied().max().unwrap_or(0).max(1);
        let left = (2 * (self.last_distance() + 1).to_string().len() + 1 + self.distances.as_ref().map_or(0, |_| 2))
            .max("Distance".len());
        let right = grouped(largest).len().max("Positions".len());
        writeln!(out, "\n{:>left$}  {:>right$}", "Distance", "Positions")?;
        for (row, size) in sizes.into_iter().enumerate() {
            let first = row * span;
            let last = self.layers.len().min((row + 1) * span) - 1;
            let [first, last] = [first, last].map(|layer| self.written(self.distance_of(layer)));
            let distance = if first == last { first } else { format!("{first}-{last}") };
            let bar = "*".repeat((size * BAR_WIDTH / largest) as usize);
            writeln!(out, "{}", format!("{distance:>left$}  {:>right$}  {bar}", grouped(size)).trim_end())?;
        }
        Ok(())
    }
}

/// A number with commas between its thousands.
fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

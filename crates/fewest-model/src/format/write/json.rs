//! An answer as one line of JSON.

use std::io::{self, Write};

use fewest_base::decimal;
use serde::Serialize;

use super::buffer::{Buffer, Names, Style};
use crate::answer::{Answer, Entry, Move, Moves, Plan, Schedule};
use crate::puzzle::DECIMALS;

impl Answer {
    /// Writes the answer as one object and a newline, with `file` as the name of the puzzle's file.
    pub fn write_json(&self, file: Option<&str>, mut out: impl Write) -> io::Result<()> {
        let buffer = &mut Buffer::new(&mut out);
        field(buffer, "{\"format\":1,\"file\":", &file)?;
        field(buffer, ",\"status\":", &self.status)?;
        field(buffer, ",\"count\":", &self.count)?;
        for (key, amount) in [(",\"cost\":", &self.cost), (",\"lower_bound\":", &self.lower_bound)] {
            match amount.as_ref().filter(|_| self.count.adds_lengths()) {
                Some(length) => buffer.push(&format!("{key}{}", decimal::written(length, self.count.decimals()))),
                None => field(buffer, key, amount)?,
            }
        }
        field(buffer, ",\"stopped\":", &self.stopped)?;
        field(buffer, ",\"method\":", &self.method)?;
        if let Some(clearance) = self.clearance {
            buffer.push(&format!(",\"clearance\":{}", decimal::written(&clearance.into(), DECIMALS)));
        }
        if let Some(schedule) = &self.schedule {
            let figures =
                Schedule::KEYS.iter().zip(schedule.figures()).map(|(key, figure)| format!("\"{key}\":{figure}"));
            let fields: Vec<_> = figures.chain(schedule.no_follow.then(|| "\"no_follow\":true".to_owned())).collect();
            buffer.push(&format!(",\"schedule\":{{{}}}", fields.join(",")));
        }
        buffer.push(",\"plan\":");
        match &self.plan {
            Some(plan) if let Some(schedule) = self.schedule.as_ref().filter(|schedule| !schedule.times.is_empty()) => {
                write_timed(buffer, plan, schedule, self.clearance.is_some())?
            }
            Some(plan) => write_plan(buffer, plan, &mut None)?,
            None => buffer.push("null"),
        }
        field(buffer, ",\"reason\":", &self.reason)?;
        buffer.push("}\n");
        buffer.finish()
    }
}

/// A list of plans for one puzzle, each as an answer has it.
pub fn write_solutions_as_json(plans: &[Plan], out: &mut dyn Write) -> io::Result<()> {
    let buffer = &mut Buffer::new(out);
    let mut names = None;
    list(buffer, plans, |buffer, plan| write_plan(buffer, plan, &mut names))?;
    buffer.finish()
}

fn field(buffer: &mut Buffer<'_>, key: &str, value: &impl Serialize) -> io::Result<()> {
    buffer.push(key);
    Ok(serde_json::to_writer(&mut buffer.bytes, value)?)
}

/// `after` is a list where vehicles `keep_apart`, and else one index or null.
fn write_timed(buffer: &mut Buffer<'_>, plan: &Plan, schedule: &Schedule, keep_apart: bool) -> io::Result<()> {
    let mut times = schedule.times.iter();
    let with_lane = plan.names_lanes();
    list(buffer, plan.entries(), |buffer, entry| {
        write_entry(buffer, &entry, with_lane)?;
        let Some(timing) = times.next() else { return Ok(()) };
        buffer.bytes.pop();
        let [start, end] = [timing.start, timing.end].map(|time| schedule.written(time));
        let keys = format!(",\"start\":{start},\"end\":{end},\"after\":");
        match keep_apart || timing.after.len() > 1 {
            true => field(buffer, &keys, &timing.after)?,
            false => field(buffer, &keys, &timing.after.first())?,
        }
        buffer.push("}");
        Ok(())
    })
}

fn write_entry(buffer: &mut Buffer<'_>, entry: &Entry, with_lane: bool) -> io::Result<()> {
    match entry {
        Entry::Move(one) => write_move(buffer, one, with_lane),
        Entry::Repeat(repeat) => {
            field(buffer, "{\"repeat\":", &repeat.times)?;
            field(buffer, ",\"shift\":", &repeat.shift)?;
            buffer.push(",\"plan\":");
            list(buffer, &repeat.moves, |buffer, one| write_move(buffer, one, false))?;
            buffer.push("}");
            Ok(())
        }
    }
}

/// `names` are kept from one plan of a puzzle to the next.
fn write_plan<'a>(buffer: &mut Buffer<'_>, plan: &'a Plan, names: &mut Option<Names<'a>>) -> io::Result<()> {
    match &plan.0 {
        Moves::Numbered { puzzle, steps, .. } if plan.is_bare() => {
            let name = &|name: &str| serde_json::Value::from(name).to_string();
            let style = Style { column: &|x| format!("[{x},"), row: &|y| format!("{y}]"), name };
            let names = names.get_or_insert_with(|| Names::new(puzzle, style));
            let longest = names.longest_move + r#",{"piece":,"from":,"to":,"leaves":true}"#.len();
            let mut is_first = true;

            buffer.push("[");
            buffer.push_each(steps, longest, |cursor, step| {
                if !std::mem::take(&mut is_first) {
                    cursor.push(",");
                }
                cursor.push("{\"piece\":");
                names.label(step.label, cursor);
                cursor.push(",\"from\":");
                names.cell(step.from, cursor);
                cursor.push(",\"to\":");
                names.cell(step.to, cursor);
                if names.leaves(step) {
                    cursor.push(",\"leaves\":true");
                }
                cursor.push("}");
            })?;
            buffer.push("]");
            Ok(())
        }
        _ => {
            let with_lane = plan.names_lanes();
            list(buffer, plan.entries(), |buffer, entry| write_entry(buffer, &entry, with_lane))
        }
    }
}

fn write_move(buffer: &mut Buffer<'_>, one: &Move, with_lane: bool) -> io::Result<()> {
    field(buffer, "{\"piece\":", &one.piece)?;
    field(buffer, ",\"from\":", &one.from)?;
    field(buffer, ",\"to\":", &one.to)?;
    if with_lane {
        field(buffer, ",\"lane\":", &one.lane)?;
    }
    for (key, cells) in [(",\"via\":", &one.via), (",\"pushes\":", &one.pushes), (",\"captures\":", &one.captures)] {
        if !cells.is_empty() {
            field(buffer, key, cells)?;
        }
    }
    if let Some(stops) = one.stops {
        field(buffer, ",\"stops\":", &stops)?;
    }
    buffer.push(if one.leaves { ",\"leaves\":true}" } else { "}" });
    Ok(())
}

fn list<T>(
    buffer: &mut Buffer<'_>,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Buffer<'_>, T) -> io::Result<()>,
) -> io::Result<()> {
    buffer.push("[");
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            buffer.push(",");
        }
        write(buffer, item)?;
        buffer.spill()?;
    }
    buffer.push("]");
    Ok(())
}

//! An answer as one line of JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::buffer::{Buffer, Names, Style};
use crate::answer::{Answer, Entry, Move, Moves};

impl Answer {
    /// Writes the answer as one object and a newline, with `file` as the name of the puzzle's file.
    pub fn write_json(&self, file: Option<&str>, mut out: impl Write) -> io::Result<()> {
        let buffer = &mut Buffer::new(&mut out);
        field(buffer, "{\"format\":1,\"file\":", &file)?;
        field(buffer, ",\"status\":", &self.status)?;
        field(buffer, ",\"count\":", &self.count)?;
        field(buffer, ",\"cost\":", &self.cost)?;
        field(buffer, ",\"lower_bound\":", &self.lower_bound)?;
        field(buffer, ",\"stopped\":", &self.stopped)?;
        field(buffer, ",\"method\":", &self.method)?;
        buffer.push(",\"plan\":");
        match &self.plan {
            Some(plan) => write_plan(buffer, &plan.0)?,
            None => buffer.push("null"),
        }
        field(buffer, ",\"reason\":", &self.reason)?;
        buffer.push("}\n");
        buffer.finish()
    }
}

fn field(buffer: &mut Buffer<'_>, key: &str, value: &impl Serialize) -> io::Result<()> {
    buffer.push(key);
    Ok(serde_json::to_writer(&mut buffer.bytes, value)?)
}

fn write_plan(buffer: &mut Buffer<'_>, moves: &Moves) -> io::Result<()> {
    match moves {
        Moves::Listed(entries) => list(buffer, entries, |buffer, entry| match entry {
            Entry::Move(one) => write_move(buffer, one),
            Entry::Repeat(repeat) => {
                field(buffer, "{\"repeat\":", &repeat.times)?;
                field(buffer, ",\"shift\":", &repeat.shift)?;
                buffer.push(",\"plan\":");
                list(buffer, &repeat.moves, write_move)?;
                buffer.push("}");
                Ok(())
            }
        }),
        Moves::Numbered { puzzle, steps } => {
            let name = &|name: &str| serde_json::Value::from(name).to_string();
            let mut names =
                Names::new(puzzle, Style { column: &|x| format!("[{x},"), row: &|y| format!("{y}]"), name });
            let (longest, mut is_first) = (names.longest_move() + r#",{"piece":,"from":,"to":}"#.len(), true);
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
                cursor.push("}");
            })?;
            buffer.push("]");
            Ok(())
        }
    }
}

fn write_move(buffer: &mut Buffer<'_>, one: &Move) -> io::Result<()> {
    field(buffer, "{\"piece\":", &one.piece)?;
    field(buffer, ",\"from\":", &one.from)?;
    field(buffer, ",\"to\":", &one.to)?;
    buffer.push("}");
    Ok(())
}

fn list<T>(
    buffer: &mut Buffer<'_>,
    items: &[T],
    mut write: impl FnMut(&mut Buffer<'_>, &T) -> io::Result<()>,
) -> io::Result<()> {
    buffer.push("[");
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            buffer.push(",");
        }
        write(buffer, item)?;
        buffer.spill()?;
    }
    buffer.push("]");
    Ok(())
}

//! A schedule as CSV, for a spreadsheet or a fleet's controller.

use std::io::{self, Write};

use fewest_base::words::printable;

use crate::answer::{Answer, Entry};
use crate::puzzle::{Cell, Layout, Network, Puzzle};

impl Answer {
    /// Writes a header, and a row for each move of the answer's [schedule](Answer::schedule), if it has one.
    ///
    /// A name that a spreadsheet would run as a formula gets a `'` before it, and so does one that begins with `'`.
    /// Control characters are written out as escapes, as in the other formats.
    pub fn write_csv(&self, puzzle: &Puzzle, out: impl Write) -> io::Result<()> {
        let network = if let Layout::Finite(finite) = &puzzle.0 { finite.board.network() } else { None };
        let lane: &[&str] = if network.is_some_and(Network::names_lanes) { &["lane"] } else { &[] };
        let stops: &[&str] = if puzzle.setting().has_stops() { &["stops"] } else { &[] };
        let cells: &[&str] = if network.is_some() { &["from", "to"] } else { &["from_x", "from_y", "to_x", "to_y"] };
        let mut table = csv::WriterBuilder::new().flexible(true).from_writer(out);
        let header = [&["move", "piece"], cells, &["start", "end", "after"], stops, lane].concat();
        table.write_record(header).map_err(plain)?;
        if let Some((plan, schedule)) = self.plan.as_ref().zip(self.schedule.as_ref()) {
            for (index, (entry, timing)) in plan.entries().zip(&schedule.times).enumerate() {
                let Entry::Move(one) = entry else { continue };
                let mut row = vec![index.to_string(), inert(&one.piece)];
                for cell in [one.from, one.to] {
                    match cell {
                        Cell::Point(x, y) => row.extend([x.to_string(), y.to_string()]),
                        Cell::Integer(number) => row.push(number.to_string()),
                        Cell::Name(name) => row.push(inert(&name)),
                    }
                }
                row.extend([timing.start, timing.end].map(|time| schedule.written(time)));
                row.push(timing.after.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
                row.extend(stops.iter().map(|_| one.stops.map(|made| made.to_string()).unwrap_or_default()));
                row.extend(lane.iter().map(|_| inert(one.lane.as_deref().unwrap_or_default())));
                table.write_record(row).map_err(plain)?;
            }
        }
        table.flush()
    }
}

fn inert(name: &str) -> String {
    let name = printable(name);
    let is_active =
        name.starts_with('\'') || name.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{name}", if is_active { "'" } else { "" })
}

/// Keeps the kind of a failed write, by which a closed pipe is known.
fn plain(error: csv::Error) -> io::Error {
    if let csv::ErrorKind::Io(cause) = error.kind() { cause.kind().into() } else { error.into() }
}

//! MovingAI `.scen` files: a `step` piece for each row, labelled from 0.

use fewest_base::error::Error;
use fewest_base::int::is_integer;
use fewest_base::words::{counted, quoted};
use rustc_hash::FxHashMap;

use super::context::Context;
use super::files::Found;
use super::map;
use super::reader::Reader;
use super::text::{filled_lines, offset_in};
use crate::puzzle::{Cell, Grid, Puzzle, Setup};

const COLUMNS: [&str; 6] = ["width", "height", "start x", "start y", "goal x", "goal y"];

struct Row<'a> {
    /// From 1, not counting the header.
    number: usize,
    map: &'a str,
    /// In the order of [`COLUMNS`], each with its offset. In version 0, the width and the height are 0.
    values: [(i64, usize); 6],
}

impl Row<'_> {
    fn pair(&self, first: usize) -> (i64, i64) {
        (self.values[first].0, self.values[first + 1].0)
    }

    fn error(&self, column: usize, message: String) -> Error {
        row_error(self.values[column].1, self.number, &message)
    }
}

fn row_error(at: usize, number: usize, message: &str) -> Error {
    Error::at(at, format!("row {number} (agent {}): {message}", number - 1))
}

/// Whether the text begins as a scenario does: with its header, or with a bucket and a map.
pub(super) fn is_scenario(text: &str) -> bool {
    let mut words = filled_lines(text).next().unwrap_or("").split_whitespace();
    has_header(text) || (words.next().is_some_and(is_integer) && words.next().is_some_and(|map| map.ends_with(".map")))
}

fn has_header(text: &str) -> bool {
    let mut words = filled_lines(text).next().unwrap_or("").split_whitespace();
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("version"))
        && !words.next().unwrap_or("=").starts_with('=')
}

/// Reads the rows that the reader takes, on its map or else on the one that they name.
pub(super) fn read(reader: &Reader, context: &Context<'_>) -> Result<Puzzle, Error> {
    let interchangeable = reader.interchangeable;
    let rows = rows(reader.agents, context)?;
    let file = reader.map.as_deref().map_or_else(|| find_map(&rows, context), |path| Ok(Found::trusted(path)))?;
    let map_name = map::base_name(&file.name).to_owned();
    let grid = context.files.read_map(file, context.budget)?;
    check_rows(&rows, &grid)?;

    let mut setup = Setup::new(grid.into());
    setup.reserve(rows.len());
    setup.map_name = Some(map_name);
    for row in &rows {
        let label = (row.number - 1).to_string();
        match interchangeable {
            true => setup.start(&label, row.pair(2)),
            false => setup.piece(&label, row.pair(2), row.pair(4)),
        };
    }
    if interchangeable {
        setup.goal.spare_cells = Some((rows.iter().map(|row| Cell::from(row.pair(4))).collect(), None));
    }
    setup.build_within(context.budget)
}

fn rows<'a>(agents: Option<usize>, context: &Context<'a>) -> Result<Vec<Row<'a>>, Error> {
    let text = context.source;
    let mut lines = filled_lines(text);
    let header = has_header(text).then(|| lines.next()).flatten();
    let numbers = |row: &str| row.split_whitespace().rev().take_while(|field| is_number(field)).count();
    let has_size = match header.map(|header| (header, header["version".len()..].trim())) {
        Some((_, "1" | "1.0")) => true,
        Some((_, "0" | "0.0")) => false,
        Some((header, _)) => {
            return Err(Error::at(offset_in(text, header), "only versions 0 and 1 of the scenario format are known"));
        }
        None => lines.clone().next().is_none_or(|first| numbers(first) != 5),
    };
    let mut ticker = context.budget.ticker();
    let mut rows = Vec::new();
    for (line, number) in lines.take(agents.unwrap_or(usize::MAX)).zip(1..) {
        ticker.tick()?;
        rows.push(row(text, line, number, has_size)?);
    }
    match agents {
        Some(0) => Err(Error::new("the number of agents must be at least 1")),
        Some(agents) if agents > rows.len() => {
            let message = format!(
                "{} were asked for, and the scenario has {}",
                counted(agents, "agent"),
                counted(rows.len(), "row")
            );
            Err(Error::at(text.trim_end().len(), message))
        }
        _ if rows.is_empty() => Err(Error::at(text.trim_end().len(), "the input ends early: the scenario has no row")),
        _ => Ok(rows),
    }
}

fn is_number(field: &str) -> bool {
    field.replace(',', ".").parse::<f64>().is_ok()
}

fn row<'a>(text: &'a str, line: &'a str, number: usize, has_size: bool) -> Result<Row<'a>, Error> {
    let error = |part: &str, message: String| row_error(offset_in(text, part), number, &message);
    let fields = line.split_whitespace().collect::<Vec<_>>();
    let skipped = if has_size { 0 } else { 2 };
    let columns = &COLUMNS[skipped..];
    let wrong_count = || {
        let wanted = columns.len() + 3;
        let names = columns.join(", ");
        let found = fields.len();
        error(line, format!("expected {wanted} fields (bucket, map, {names}, length), and found {found}"))
    };
    // A map's name may have spaces, so the numbers are counted from the end.
    let (head, numbers) = fields.split_at(fields.len().saturating_sub(columns.len() + 1));
    let ([bucket, name @ ..], [numbers @ .., length]) = (head, numbers) else { return Err(wrong_count()) };
    let (first, last) = name.first().zip(name.last()).ok_or_else(wrong_count)?;
    let map = &text[offset_in(text, first)..offset_in(text, last) + last.len()];
    if name.len() > 1 && (map.contains('\t') || last.parse::<f64>().is_ok()) {
        return Err(wrong_count());
    }
    if let Some((field, column)) =
        [(bucket, "bucket"), (length, "length")].into_iter().find(|(field, _)| !is_number(field))
    {
        return Err(error(field, format!("the {column} {} is not a number", quoted(field))));
    }
    let mut values = [(0, 0); 6];
    for ((value, field), column) in values[skipped..].iter_mut().zip(numbers).zip(columns) {
        let parsed = field.strip_suffix(".0").unwrap_or(field).parse();
        let parsed = parsed.map_err(|_| error(field, format!("the {column} {} is not an integer", quoted(field))))?;
        *value = (parsed, offset_in(text, field));
    }
    Ok(Row { number, map: map.trim_matches('"'), values })
}

/// The map that the rows name, by its path or its base name, beside the scenario.
fn find_map(rows: &[Row<'_>], context: &Context<'_>) -> Result<Found, Error> {
    let name = rows[0].map;
    let error = |row: &Row<'_>, message: String| row_error(offset_in(context.source, row.map), row.number, &message);
    if let Some(other) = rows.iter().find(|row| map::file_name(row.map) != map::file_name(name)) {
        return Err(error(other, format!("it names the map {}, and row 1 names {}", quoted(other.map), quoted(name))));
    }
    let names = [&name.replace('\\', "/"), map::file_name(name), &format!("{}.map", map::file_name(name))];
    let found = context.files.find_any(&names).map_err(|refusal| error(&rows[0], refusal.message().to_owned()))?;
    found.ok_or_else(|| {
        let whereabouts = context.files.bounds().unwrap_or("beside the scenario");
        error(&rows[0], format!("the map {} is missing {whereabouts}; name it with --map", quoted(name)))
    })
}

fn check_rows(rows: &[Row<'_>], grid: &Grid) -> Result<(), Error> {
    let (width, height) = (i64::from(grid.width()), i64::from(grid.height()));
    let mut taken = [FxHashMap::default(), FxHashMap::default()];
    let is_mended = |(x, y): (i64, i64)| grid.cell_at(y, x).is_some();
    for row in rows {
        let (w, h) = row.pair(0);
        // Some programs write 0 for a size that they do not state.
        if (w, h) != (0, 0) && (w, h) != (width, height) {
            let hint = if (h, w) == (width, height) { "; exchanging width and height would mend it" } else { "" };
            return Err(
                row.error(0, format!("its size {w}x{h} disagrees with the map, which is {width}x{height}{hint}"))
            );
        }
        for ((end, column), taken) in [("start", 2), ("goal", 4)].into_iter().zip(&mut taken) {
            let (x, y) = row.pair(column);
            let Some(cell) = grid.cell_at(x, y) else {
                let fault =
                    if (0..width).contains(&x) && (0..height).contains(&y) { "on a wall" } else { "off the map" };
                let hint = match is_mended((x, y)) {
                    true if rows.iter().all(|row| is_mended(row.pair(2)) && is_mended(row.pair(4))) => {
                        "; exchanging x and y would mend every row (x is the column)"
                    }
                    true => "; exchanging x and y would mend this cell (x is the column)",
                    false => "",
                };
                return Err(row.error(column, format!("the {end} [{x}, {y}] is {fault}{hint}")));
            };
            if let Some(earlier) = taken.insert(cell, row.number) {
                return Err(row.error(
                    column,
                    format!("the {end} [{x}, {y}] is repeated: it is also the {end} of row {earlier}"),
                ));
            }
        }
    }
    Ok(())
}

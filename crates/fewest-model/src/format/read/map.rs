//! MovingAI `.map` files, with the League of Robot Runners' `E` and `S` for free cells where tasks lie.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::{counted, quoted};

use super::text::{filled_lines, offset_in};
use crate::puzzle::{Board, Grid};

/// A map's name, without folders or `.map`.
pub(super) fn base_name(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("map")).map_or(name, |(stem, _)| stem)
}

/// The last part of a path that was written on any system.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub(super) fn read(text: &str, budget: &Budget) -> Result<Grid, Error> {
    let error = |part: &str, message: String| Error::at(offset_in(text, part), message);
    let mut lines = filled_lines(text);
    let (mut width, mut height) = (None, None);
    let header_end = loop {
        let line = lines.next().ok_or_else(|| Error::at(text.len(), "the input ends early, before the line `map`"))?;
        let (key, value) = line
            .split_once(char::is_whitespace)
            .map_or((line, &line[line.len()..]), |(key, value)| (key, value.trim()));
        let size = || value.parse::<usize>().map_err(|_| error(value, format!("{} is not a size", quoted(value))));
        match key.to_ascii_lowercase().as_str() {
            "type" => {}
            "height" if height.is_none() => height = Some(size()?),
            "width" if width.is_none() => width = Some(size()?),
            "map" => break line,
            _ => {
                return Err(error(
                    line,
                    format!("expected a map's `type`, `height`, `width` or `map`, and found {}", quoted(line)),
                ));
            }
        }
    };
    let (Some(width), Some(height)) = (width, height) else {
        return Err(error(header_end, "the header needs both `height` and `width`".to_owned()));
    };

    let mut ticker = budget.ticker();
    let mut rows = Vec::new();
    for row in lines {
        ticker.spend(row.len())?;
        if rows.len() == height {
            return Err(error(row, format!("the header promises {}, and the file has more", counted(height, "row"))));
        }
        if let Some((at, c)) = row
            .char_indices()
            .find(|(_, c)| !matches!(c.to_ascii_uppercase(), '.' | 'G' | 'S' | 'E' | '@' | 'O' | 'T' | 'W'))
        {
            let found = quoted(&c.to_string());
            return Err(error(&row[at..], format!("{found} is no terrain: . G S E are free, and @ O T W are blocked")));
        }
        if row.len() != width {
            let number = rows.len() + 1;
            let cells = counted(row.len(), "cell");
            return Err(error(row, format!("row {number} has {cells}, and the header promises a width of {width}")));
        }
        rows.push(row.as_bytes());
    }
    if rows.len() < height {
        let message = format!(
            "the input ends early: the header promises {}, and the file has {}",
            counted(height, "row"),
            rows.len()
        );
        return Err(Error::at(text.trim_end().len(), message));
    }
    Board::check_size(width, height).map_err(|error| error.or_at(0))?;
    Ok(Grid::from_fn(width, height, |x, y| matches!(rows[y][x].to_ascii_uppercase(), b'.' | b'G' | b'S' | b'E')))
}

//! Which of an edge list's numbers are the lengths, and whether a comma in them marks a fraction.

use fewest_base::decimal;
use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_base::words::quoted;

use super::row::Row;

pub(super) fn is_number(text: &str) -> bool {
    decimal::scaled(&text.replace(',', "."), 0).is_some() || text.parse::<f64>().is_ok()
}

pub(super) fn is_one(text: &str) -> bool {
    decimal::scaled(text, 0) == Some((Int::ONE, true))
}

/// The one of [`Row::lengths`] that says more than 1, if either does. Decimal commas become points.
pub(super) fn choose(rows: &mut [Row]) -> Result<Option<usize>, Error> {
    let has_commas = rows.iter().flat_map(|row| &row.lengths).flatten().any(|length| length.contains(','));
    for Row { lengths, at, .. } in rows.iter_mut().filter(|_| has_commas) {
        for length in lengths.iter_mut().flatten() {
            *length = with_point(length).map_err(|why| Error::at(*at, why))?;
        }
    }
    let says_more =
        |column: usize| rows.iter().filter_map(|row| row.lengths[column].as_deref()).any(|own| !is_one(own));
    let value = |length: &Option<String>| length.as_deref().and_then(|length| decimal::scaled(length, 6));
    match [says_more(0), says_more(1)] {
        [true, true] if let Some(row) = rows.iter().find(|row| value(&row.lengths[0]) != value(&row.lengths[1])) => {
            Err(Error::at(row.at, "this lane's `weight` and `length` differ; keep only the one that is its length"))
        }
        columns => Ok(columns.iter().position(|&says_more| says_more)),
    }
}

/// For a file in which some length has a comma, so that either mark might group thousands.
fn with_point(length: &str) -> Result<String, String> {
    let may_be_grouped = match length.split([',', '.']).collect::<Vec<_>>()[..] {
        [whole, rest] => rest.len() == 3 && (1..=3).contains(&whole.len()) && whole != "0",
        ref parts => parts.len() > 2,
    };
    if may_be_grouped {
        let length = quoted(length);
        return Err(format!("the mark in {length} may be for thousands or a fraction; write all lengths as `1234.5`"));
    }
    Ok(length.replace(',', "."))
}

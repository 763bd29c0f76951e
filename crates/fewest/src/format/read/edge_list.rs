//! A graph as an edge-list file, as NetworkX writes one: `a b {}` on each line, and `#` comments.

use super::text::{filled_lines, offset_in};
use crate::budget::Budget;
use crate::error::Error;

pub(super) const WEIGHTED: &str =
    "an edge has two cells and nothing more: weighted or directed edges are not supported";

pub(super) fn read<'a>(text: &'a str, budget: &Budget) -> Result<Vec<(&'a str, &'a str)>, Error> {
    let mut ticker = budget.ticker();
    let _memory = budget.reserve(memchr::memchr_iter(b'\n', text.as_bytes()).count() * 150)?;
    let mut edges = Vec::new();
    for line in filled_lines(text).filter(|line| !line.starts_with('#')) {
        ticker.tick()?;
        let (ends, data) = line.split_at(line.find(['{', '#']).unwrap_or(line.len()));
        // A number among an edge's attributes may be a cost, whatever its name.
        let data = if data.starts_with('{') { data.split_inclusive('}').next().unwrap_or(data) } else { "" };
        if data.contains("weight") || data.split(':').skip(1).any(|value| !value.trim_start().starts_with(['\'', '"']))
        {
            return Err(Error::at(offset_in(text, data), WEIGHTED));
        }
        match names(ends)[..] {
            [a, b] => edges.push((a, b)),
            [_, _, extra, ..] => return Err(Error::at(offset_in(text, extra), WEIGHTED)),
            _ => return Err(Error::at(offset_in(text, line), "an edge needs two cells")),
        }
    }
    if edges.is_empty() {
        return Err(Error::at(0, "the edge list has no edge"));
    }
    Ok(edges)
}

/// Splits at tabs, commas or semicolons if there are any, and else at spaces. A tuple such as `(0, 1)` is one name.
fn names(line: &str) -> Vec<&str> {
    let split = |is_separator: fn(char) -> bool| {
        let mut depth = 0;
        let parts = line.split(move |c| {
            depth += i64::from(c == '(') - i64::from(c == ')');
            depth == 0 && is_separator(c)
        });
        parts.map(str::trim).filter(|name| !name.is_empty()).collect::<Vec<_>>()
    };
    Some(split(|c| matches!(c, '\t' | ',' | ';')))
        .filter(|names| names.len() > 1)
        .unwrap_or_else(|| split(char::is_whitespace))
}

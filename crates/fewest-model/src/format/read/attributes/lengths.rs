//! Which of a table's numbers are the lengths, and whether a comma in them marks a fraction.

use fewest_base::budget::Budget;
use fewest_base::decimal;
use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_base::words::quoted;

use super::meaning::Meaning;
use super::table::{Column, Table};
use super::{Heeded, Rules, words};

/// A column's lengths, by row.
type Lengths = Vec<Option<String>>;

pub fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok() || decimal::scaled(&text.replace(',', "."), 0).is_some()
}

fn is_one(text: &str) -> bool {
    text == "1" || decimal::scaled(text, 0) == Some((Int::ONE, true))
}

fn says_more_than_one(column: &Column) -> bool {
    column.values.iter().any(|(_, value)| !is_missing(value) && !is_one(value))
}

/// NaN is no missing length but a wrong one.
fn is_missing(value: &str) -> bool {
    value.is_empty() || value == "None"
}

/// The lengths, and whether any says more than 1.
pub(super) fn read(
    table: &Table,
    columns: &[Heeded<'_>],
    rules: &Rules,
    budget: &Budget,
) -> Result<(Lengths, bool), Error> {
    let amounts = || columns.iter().filter(|heeded| heeded.meaning.is_amount());
    let mut rivals: Vec<_> = amounts().filter(|heeded| says_more_than_one(heeded.column)).collect();
    if rivals.iter().any(|heeded| heeded.meaning == Meaning::Length) {
        rivals.retain(|heeded| heeded.meaning != Meaning::Distance);
    }
    rivals.sort_by_key(|heeded| heeded.meaning != Meaning::Length);
    let Some(chosen) = rivals.first().copied().or_else(|| amounts().next()) else {
        if rules.length.is_none() {
            refuse_numbers(table, columns, budget)?;
        }
        return Ok((vec![None; table.rows.len()], false));
    };
    let lengths = lengths_in(table, chosen.column, budget)?;
    for rival in rivals.iter().skip(1) {
        let value = |length: &Option<String>| length.as_deref().and_then(|length| decimal::scaled(length, 6));
        let others = lengths_in(table, rival.column, budget)?;
        if let Some(row) = lengths.iter().zip(&others).position(|(one, other)| value(one) != value(other)) {
            let why = format!("it and {} differ, and only one can be the length", quoted(&chosen.column.name));
            return Err(table.refusal(row, rival.column, &why));
        }
    }
    if rules.length.is_none() && lengths.iter().all(Option::is_none) {
        refuse_numbers(table, columns, budget)?;
    }
    Ok((lengths, !rivals.is_empty()))
}

/// Decimal commas become points.
fn lengths_in(table: &Table, column: &Column, budget: &Budget) -> Result<Lengths, Error> {
    let has_commas = column.values.iter().any(|(_, value)| value.contains(','));
    let mut lengths = Vec::with_capacity(table.rows.len());
    let mut ticker = budget.ticker();
    for (row, value) in table.rows.iter().zip(table.by_row(column)) {
        ticker.tick()?;
        lengths.push(match value {
            None if row.has_attributes && column.name == "weight" => Some("1".to_owned()),
            None => None,
            Some(value) if is_missing(value) => None,
            Some(value) if has_commas => Some(with_point(value).map_err(|why| Error::at(row.origin, why))?),
            Some(value) => Some(value.to_owned()),
        });
    }
    Ok(lengths)
}

/// Where no length is named, any numbers might be the lengths.
fn refuse_numbers(table: &Table, columns: &[Heeded<'_>], budget: &Budget) -> Result<(), Error> {
    let mut ticker = budget.ticker();
    for heeded in columns.iter().filter(|heeded| matches!(heeded.meaning, Meaning::Other | Meaning::Door)) {
        for (row, value) in &heeded.column.values {
            ticker.spend(2)?;
            if is_amount(value) {
                let why = "it holds numbers, and no length is named; name it `weight` or `length` if they are lengths";
                return Err(table.refusal(*row, heeded.column, why));
            }
        }
    }
    Ok(())
}

/// Whether this is a number other than 1, perhaps with a unit of length or of time.
fn is_amount(value: &str) -> bool {
    let digits = value.trim_end_matches(char::is_alphabetic);
    let has_unit = words::has(" m mm cm km ft mi s sec min", &value[digits.len()..]);
    has_unit && is_number(digits.trim_end()) && !is_one(value)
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

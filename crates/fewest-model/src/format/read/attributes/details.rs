//! Columns that are named as the keys of a lane's table are, such as `speed` and `loaded`.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::Heeded;
use super::meaning::Meaning;
use super::table::Table;
use super::words::{is_blank, switch};
use crate::puzzle::{LaneSetup, Xy};

/// By row, a lane that lacks only its ends, its way and its length. Empty if there are no such columns.
pub(super) fn read(table: &Table, columns: &[Heeded<'_>], budget: &Budget) -> Result<Vec<LaneSetup>, Error> {
    let mut lanes = Vec::new();
    let mut ticker = budget.ticker();
    for &Heeded { column, meaning } in columns {
        let Meaning::Detail(key) = meaning else { continue };
        for (row, value) in column.values.iter().filter(|(_, value)| !is_blank(value)) {
            ticker.spend(4)?;
            if lanes.is_empty() {
                budget.reserve(table.rows.len() * 3 * size_of::<LaneSetup>())?;
                lanes.resize(table.rows.len(), LaneSetup::default());
            }
            let refusal =
                |wanted| table.refusal(*row, column, &format!("expected {wanted}, and found {}", quoted(value)));
            set(&mut lanes[*row], key, value).map_err(refusal)?;
        }
    }
    Ok(lanes)
}

/// The error is what was expected.
fn set(lane: &mut LaneSetup, key: &str, value: &str) -> Result<(), &'static str> {
    let number = || value.replace(',', ".").parse::<f64>().map_err(|_| "a number");
    match key {
        "speed" => lane.speed = Some(number()?),
        "speed_percent" => lane.speed_percent = Some(number()?),
        "wait" => lane.wait = Some(number()?),
        "loaded" => lane.loaded = Some(switch(value).ok_or("yes or no")?),
        "load_sets" => lane.load_sets = items(value).map(str::to_owned).collect(),
        "vehicle" => lane.vehicle = Some(value.to_owned()),
        "via" => lane.via = points(value).ok_or("a list of points, such as `[(0, 3), (2, 3)]`")?,
        _ => unreachable!("`{key}` is no key of a lane"),
    }
    Ok(())
}

/// The innermost items of a list as Python or JSON writes it.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let items = list.split(['[', ']', '(', ')', ',']).map(|item| item.trim().trim_matches(['\'', '"']));
    items.filter(|item| !item.is_empty())
}

fn points(list: &str) -> Option<Vec<Xy>> {
    let numbers = items(list).map(|item| item.parse().ok()).collect::<Option<Vec<f64>>>()?;
    let (points, rest) = numbers.as_chunks();
    (list.starts_with(['[', '(']) && rest.is_empty()).then(|| points.to_vec())
}

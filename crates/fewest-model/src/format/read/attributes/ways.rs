//! Which way each lane may be driven, if at all.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lengths::is_number;
use super::meaning::Meaning;
use super::table::Table;
use super::{Heeded, Rules, words};

/// The most values of a column whose meaning is remembered.
const MOST_KNOWN: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// From its first cell to its second.
    Forward,
    Backward,
    Both,
    Closed,
}

pub(super) fn read(table: &Table, columns: &[Heeded<'_>], rules: &Rules, budget: &Budget) -> Result<Vec<Way>, Error> {
    let default = if rules.is_two_way { Way::Both } else { Way::Forward };
    let mut stated: Vec<Option<Way>> = vec![None; table.rows.len()];
    let mut ticker = budget.ticker();
    let speaks_of_ways = |heeded: &&Heeded<'_>| {
        !heeded.meaning.is_amount() && !matches!(heeded.meaning, Meaning::Detail(_) | Meaning::Index | Meaning::Door)
    };
    let mut ways_back = WaysBack { table, rules, listed: None };
    for heeded in columns.iter().filter(speaks_of_ways) {
        // A column has few different values, as a rule.
        let mut known = FxHashMap::default();
        for (row, value) in &heeded.column.values {
            ticker.spend(8 + value.len())?;
            if known.len() > MOST_KNOWN {
                known.clear();
            }
            let refusal = |why: &str| table.refusal(*row, heeded.column, why);
            let said = known.entry(value).or_insert_with(|| way_of(heeded.meaning, value));
            let Some(way) = *said.as_ref().map_err(|why| refusal(why))? else { continue };
            if rules.is_unordered && matches!(way, Way::Forward | Way::Backward) {
                return Err(refusal(
                    "an undirected graph does not keep the order of an edge's ends, so use a `DiGraph`",
                ));
            }
            stated[*row] = Some(match stated[*row] {
                Some(Way::Closed) => Way::Closed,
                Some(earlier) if earlier != way && way != Way::Closed => {
                    return Err(refusal("an earlier column gives this lane another direction"));
                }
                _ => way,
            });
        }
        refuse_doubtful_blank(table, heeded, default, &mut ways_back)?;
    }
    let way = |(row, stated): (usize, Option<Way>)| match stated {
        Some(Way::Both) if ways_back.is_listed(row) => Way::Forward,
        stated => stated.unwrap_or(default),
    };
    Ok(stated.into_iter().enumerate().map(way).collect())
}

/// `None` if the value leaves the lane as it is. The error is a clause about it.
fn way_of(meaning: Meaning, value: &str) -> Result<Option<Way>, String> {
    if words::is_blank(value) {
        return Ok(None);
    }
    let (if_yes, if_no) = match meaning {
        Meaning::OneWay => (Some(Way::Forward), Some(Way::Both)),
        Meaning::TwoWay => (Some(Way::Both), Some(Way::Forward)),
        Meaning::Closed => (Some(Way::Closed), None),
        Meaning::Open => (None, Some(Way::Closed)),
        Meaning::Status => return in_words(value, "`forward`, `backward`, `both`, `open` or `closed`"),
        Meaning::Doubtful => {
            return Err("it may speak of direction or closure, which is read from `oneway` and `closed`".to_owned());
        }
        _ if is_number(value) || !words::is_telling(value) => return Ok(None),
        _ => {
            return Err(format!(
                "{} speaks of direction or closure, which is read from `direction` and `status`",
                quoted(value)
            ));
        }
    };
    match words::switch(value) {
        Some(is_yes) => Ok(if is_yes { if_yes } else { if_no }),
        None => in_words(value, "yes or no"),
    }
}

fn in_words(value: &str, wanted: &str) -> Result<Option<Way>, String> {
    match words::way(value) {
        None if !words::says_open(value) => Err(format!("expected {wanted}, and found {}", quoted(value))),
        way => Ok(way),
    }
}

/// Where some rows say yes, a blank may stand for no. That is in doubt if no would change the lane.
fn refuse_doubtful_blank(
    table: &Table,
    heeded: &Heeded<'_>,
    default: Way,
    ways_back: &mut WaysBack<'_>,
) -> Result<(), Error> {
    let is_switch = matches!(heeded.meaning, Meaning::OneWay | Meaning::TwoWay | Meaning::Open);
    let if_no = way_of(heeded.meaning, "no").ok().flatten();
    let says_yes = || heeded.column.values.iter().any(|(_, value)| words::switch(value) == Some(true));
    if !is_switch || if_no == Some(default) || !says_yes() {
        return Ok(());
    }
    for (row, value) in table.by_row(heeded.column).into_iter().enumerate() {
        let is_settled = if_no == Some(Way::Both) && ways_back.is_listed(row);
        if value.is_none_or(words::is_blank) && !is_settled {
            return Err(table.refusal(row, heeded.column, "other lanes say yes, and this one says neither yes nor no"));
        }
    }
    Ok(())
}

/// In a list of one-way lanes, a two-way lane may have a row for each direction. Each then speaks for itself.
struct WaysBack<'a> {
    table: &'a Table,
    rules: &'a Rules,
    listed: Option<FxHashSet<[&'a str; 2]>>,
}

impl WaysBack<'_> {
    fn is_listed(&mut self, row: usize) -> bool {
        if self.rules.is_two_way {
            return false;
        }
        let rows = &self.table.rows;
        let listed =
            self.listed.get_or_insert_with(|| rows.iter().map(|row| row.ends.each_ref().map(String::as_str)).collect());
        let [from, to] = &rows[row].ends;
        listed.contains(&[to.as_str(), from.as_str()])
    }
}

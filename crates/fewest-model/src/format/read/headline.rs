//! Reads what [`Answer::headline`] writes. A word that might claim something is never passed over.

use fewest_base::decimal;
use fewest_base::int::Int;

use crate::answer::{Answer, Status};
use crate::puzzle::Count;

/// Words that claim nothing.
const FILLERS: [&str; 23] = [
    "of",
    "length",
    "gap",
    "accepted",
    "every",
    "any",
    "plan",
    "takes",
    "needs",
    "no",
    "was",
    "found",
    "and",
    "but",
    "in",
    "the",
    "time",
    "memory",
    "limit",
    "came",
    "work",
    "interrupted",
    "first",
];

/// Sets the claims that `rest`, which follows the status and its colon, makes. The error says what is wrong with it.
pub(super) fn read(status: Status, rest: &str, answer: &mut Answer) -> Result<(), String> {
    let rest = rest.to_lowercase();
    let words: Vec<&str> = rest.split_whitespace().map(|word| word.trim_matches(['(', ')', ',', ';', '.'])).collect();
    let mut words = &words[..];
    let mut count = None;
    // Nothing that follows can claim more than these do, unless it is a number.
    let is_strongest = matches!(status, Status::Optimal | Status::Impossible);
    answer.status = status;
    answer.cost = None;
    answer.lower_bound = None;
    loop {
        let (is_bound, amount) = words.strip_prefix(&["at", "least"]).map_or((false, words), |rest| (true, rest));
        words = match amount {
            _ if status == Status::Impossible => break,
            [digits, unit, rest @ ..]
                if let Some(unit) = self::unit(unit)
                    && let Some(number) = number(digits, unit) =>
            {
                let claim = if is_bound { &mut answer.lower_bound } else { &mut answer.cost };
                if claim.replace(number).is_some() || *count.get_or_insert(unit) != unit {
                    return Err("this line states two costs, two bounds or two units".to_owned());
                }
                rest
            }
            [word, rest @ ..] if !is_bound && FILLERS.contains(word) => rest,
            [word, rest @ ..] if !is_bound && is_strongest && !word.contains(|c: char| c.is_numeric()) => rest,
            [] if !is_bound => break,
            _ => {
                return Err(format!(
                    "{} cannot be read; {}",
                    fewest_base::words::quoted(&words.join(" ")),
                    form(status)
                ));
            }
        };
    }
    answer.count = count.unwrap_or(answer.count);
    match status {
        Status::Optimal | Status::Feasible if answer.cost.is_none() => return Err(form(status).to_owned()),
        Status::Optimal => answer.lower_bound = answer.lower_bound.take().max(answer.cost.clone()),
        _ => {}
    }
    Ok(())
}

fn form(status: Status) -> &'static str {
    match status {
        Status::Optimal => "this line must state its number of moves or runs, as in `Optimal: 16 moves`",
        Status::Feasible => {
            "this line must state its number of moves or runs, as in `Feasible: 9 moves; at least 7 moves`"
        }
        _ => "a bound is stated as in `Unknown: at least 7 moves`",
    }
}

/// Digits may be grouped in threes by commas.
fn number(word: &str, count: Count) -> Option<Int> {
    let is_grouped = word.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    decimal::scaled(&word.replace(',', ""), count.decimals())
        .filter(|&(_, is_whole)| is_whole && is_grouped)
        .map(|(number, _)| number)
}

fn unit(word: &str) -> Option<Count> {
    Count::ALL.into_iter().find(|count| {
        (count.is_per_push() && word == count.word()) || word.strip_suffix('s').unwrap_or(word) == count.unit()
    })
}

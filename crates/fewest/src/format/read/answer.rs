//! Reads an answer back: JSON, `solve`'s own text, or moves that a person typed.

use std::cell::RefCell;
use std::fmt;
use std::io::Read;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::text::{filled_lines, offset_in};
use super::tree::{RawObject, json_error, parse_json};
use super::{text, typed_moves};
use crate::answer::evidence::basic::Basic;
use crate::answer::evidence::{Evidence, Flaw};
use crate::answer::{Answer, Entry, Move, PlanBuilder, Reason, Repeat, Status};
use crate::budget::Budget;
use crate::decimal;
use crate::error::Error;
use crate::int::Int;
use crate::puzzle::{Cell, Puzzle};
use crate::words::{quoted, suggestion};

const KEYS: [&str; 10] =
    ["format", "status", "count", "cost", "lower_bound", "stopped", "method", "plan", "reason", "plan_exists"];

impl Answer {
    /// Reads an answer to `puzzle`: its JSON, its text, or bare moves such as `a1-b3 c1-a2`.
    ///
    /// Nothing in it is verified: that is [`check`](crate::check)'s job. Bare moves are `Feasible`, with
    /// neither a cost nor a bound.
    pub fn read(input: impl Read, puzzle: &Puzzle, budget: &Budget) -> Result<Answer, Error> {
        let text = text::read(input, 0, budget)?;
        let _memory = budget.reserve(text.len())?;
        let answer = match text.trim_start().starts_with('{') {
            true => from_json(&text, puzzle, budget),
            false => typed_moves::read(&text, puzzle, budget),
        };
        answer.map_err(|error| error.locate(&text))
    }
}

fn from_json(text: &str, puzzle: &Puzzle, budget: &Budget) -> Result<Answer, Error> {
    let object = parse_json::<RawObject<'_>>(text, text).map_err(|error| match filled_lines(text).nth(1) {
        Some(second) if second.starts_with('{') && error.message().contains("trailing") => {
            Error::at(offset_in(text, second), "one answer is needed here, and this is a second")
        }
        _ => error,
    })?;
    let (mut values, mut others): ([Option<&str>; KEYS.len()], Vec<_>) = Default::default();
    for (key, value) in object.0 {
        let (name, at) = (parse_json::<String>(text, key.get())?.to_lowercase(), offset_in(text, key.get()));
        match KEYS.iter().position(|known| *known == name) {
            Some(index) if values[index].replace(value.get()).is_none() => {}
            Some(_) => return Err(Error::at(at, format!("the key {} is given twice", quoted(&name)))),
            None => others.push((name, at, value.get())),
        }
    }
    // Other solvers have keys of their own, but a slip in one of ours would silently drop a claim.
    for (name, at, value) in others {
        let is_missing = |key: &&str| KEYS.iter().zip(values).any(|(known, value)| known == key && value.is_none());
        let near = suggestion(&name, claims_like(value).iter().copied().filter(is_missing));
        if !near.is_empty() {
            return Err(Error::at(at, format!("unknown key {}{near}", quoted(&name))));
        }
    }
    let [format, status, count, cost, lower_bound, stopped, method, plan, reason, plan_exists] =
        values.map(|raw| raw.filter(|raw| *raw != "null"));
    let refuse = |raw: Option<&str>, message: &str| Err(Error::at(raw.map_or(0, |raw| offset_in(text, raw)), message));
    if format.is_some_and(|raw| integer(text, raw).ok().is_none_or(|version| version != 1)) {
        return refuse(format, "this release reads answers of `format` 1 only");
    }
    if status == Some("\"error\"") {
        return refuse(status, "this is the report of a file that could not be read, not an answer");
    }
    if status.is_none() && plan.is_none() {
        return refuse(None, "an answer needs a `status` or a `plan`");
    }
    let mut answer = Answer {
        status: word(text, status)?.unwrap_or(Status::Feasible),
        count: word(text, count)?.unwrap_or(puzzle.count()),
        cost: cost.map(|raw| integer(text, raw)).transpose()?,
        lower_bound: lower_bound.map(|raw| integer(text, raw)).transpose()?,
        // These two claim nothing, so another solver may mean what it likes by them.
        stopped: word(text, stopped).unwrap_or_default(),
        method: method.and_then(|raw| parse_json::<String>(text, raw).ok()).unwrap_or_default().into(),
        plan: plan
            .map(|raw| read_plan(text, raw, PlanBuilder::new(puzzle, budget)?))
            .transpose()?
            .map(PlanBuilder::finish),
        reason: read_reason(&reason.map(|raw| parse_json(text, raw)).transpose()?.unwrap_or_default(), puzzle),
    };
    let stated = reason.and_then(|raw| parse_json::<Existence<'_>>(text, raw).ok()?.plan_exists).map(RawValue::get);
    for raw in stated.into_iter().chain(plan_exists) {
        answer.reason.plan_exists |= parse_json::<bool>(text, raw)?;
    }
    if matches!(answer.status, Status::Optimal | Status::Feasible) && answer.cost.is_none() && answer.plan.is_none() {
        return refuse(status, "an answer with this status needs a `cost` or a `plan`");
    }
    Ok(answer)
}

/// The keys under which a value of this form would claim something.
fn claims_like(raw: &str) -> &'static [&'static str] {
    let is_status = Status::deserialize(serde_json::Value::from(raw.trim_matches('"').to_lowercase())).is_ok();
    match raw.as_bytes()[0] {
        _ if is_status => &["status"],
        _ if decimal::scaled(raw.trim_matches('"'), 0).is_some() => &["cost", "lower_bound"],
        b'[' => &["plan"],
        b't' => &["plan_exists"],
        _ => &[],
    }
}

#[derive(Deserialize)]
struct Existence<'a> {
    #[serde(borrow)]
    plan_exists: Option<&'a RawValue>,
}

/// One of an enum's names, in any case.
fn word<T: for<'a> Deserialize<'a>>(text: &str, raw: Option<&str>) -> Result<Option<T>, Error> {
    let read = |raw: &str| {
        T::deserialize(serde_json::Value::from(parse_json::<String>(text, raw)?.to_lowercase()))
            .map_err(|error| Error::at(offset_in(text, raw), error.to_string()))
    };
    raw.map(read).transpose()
}

fn integer(text: &str, raw: &str) -> Result<Int, Error> {
    let digits = raw.trim_matches('"');
    digits.parse().or_else(|error: Error| match decimal::scaled(digits, 0) {
        // Past 2^53, the program that wrote a float may have rounded it.
        Some((whole, true)) if whole.to_json_number().is_some() => Ok(whole),
        _ => Err(error.or_at(offset_in(text, raw))),
    })
}

fn read_reason(reason: &serde_json::Value, puzzle: &Puzzle) -> Reason {
    let said = reason["text"].as_str().or(reason.as_str()).unwrap_or_default().to_owned();
    let evidence = match reason["kind"].is_string().then(|| Evidence::from_json(reason)) {
        Some(Ok(Some(evidence))) => evidence,
        None | Some(Ok(None) | Err(Flaw::Missing(_))) => Basic::Unstated { said }.into(),
        Some(Err(flaw)) => Basic::Malformed { detail: flaw.to_string() }.into(),
    };
    Reason::new(evidence, puzzle.count())
}

/// A plan's entry, of either kind. Integers are raw, since they may be too long for JSON readers.
#[derive(Deserialize)]
struct RawEntry<'a> {
    #[serde(borrow)]
    piece: Option<&'a RawValue>,
    from: Option<&'a RawValue>,
    to: Option<&'a RawValue>,
    repeat: Option<&'a RawValue>,
    shift: Option<&'a RawValue>,
    plan: Option<Vec<RawEntry<'a>>>,
}

impl RawEntry<'_> {
    fn entry(self, text: &str) -> Result<Entry, Error> {
        match self {
            RawEntry { piece, from: Some(from), to: Some(to), repeat: None, shift: None, plan: None } => {
                let piece = match piece.map(|raw| cell(text, raw.get())).transpose()? {
                    Some(Cell::Name(name)) => name,
                    other => other.map_or_else(Arc::default, |number| number.to_string().into()),
                };
                Ok(Entry::Move(Move { piece, from: cell(text, from.get())?, to: cell(text, to.get())? }))
            }
            RawEntry { from: None, to: None, repeat: Some(times), shift: Some(shift), plan: Some(plan), .. } => {
                let single = |entry: RawEntry<'_>| match entry.entry(text)? {
                    Entry::Move(one) => Ok(one),
                    Entry::Repeat(_) => Err(Error::at(offset_in(text, times.get()), "repeats do not nest")),
                };
                let moves = plan.into_iter().map(single).collect::<Result<_, _>>()?;
                Ok(Entry::Repeat(Repeat { times: integer(text, times.get())?, shift: cell(text, shift.get())?, moves }))
            }
            _ => Err(Error::new("a plan's entry has `from` and `to`, or else `repeat`, `shift` and `plan`")),
        }
    }
}

fn cell(text: &str, raw: &str) -> Result<Cell, Error> {
    match raw.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).and_then(|pair| pair.split_once(',')) {
        Some((x, y)) => Ok(Cell::Point(integer(text, x.trim())?, integer(text, y.trim())?)),
        None if raw.starts_with(['"', '[']) => parse_json(text, raw),
        None => integer(text, raw).map(Cell::Integer),
    }
}

/// Hands each entry to the builder as it is read, so that a long plan is never held twice.
fn read_plan<'b>(text: &str, raw: &str, builder: PlanBuilder<'b>) -> Result<PlanBuilder<'b>, Error> {
    struct Entries<'a, 'b>(&'a str, PlanBuilder<'b>, &'a RefCell<Option<Error>>);
    impl<'de, 'b> Visitor<'de> for Entries<'_, 'b> {
        type Value = PlanBuilder<'b>;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of moves")
        }
        fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
            while let Some(entry) = entries.next_element::<RawEntry<'de>>()? {
                if let Err(error) = entry.entry(self.0).and_then(|entry| Ok(self.1.push(entry)?)) {
                    self.2.replace(Some(error));
                    return Err(de::Error::custom("refused"));
                }
            }
            Ok(self.1)
        }
    }
    let refusal = RefCell::new(None);
    serde_json::Deserializer::from_str(raw).deserialize_seq(Entries(text, builder, &refusal)).map_err(|error| {
        let error = json_error(text, raw, &error);
        refusal.take().map_or_else(|| error.clone(), |refusal| refusal.or_at(error.origin()))
    })
}

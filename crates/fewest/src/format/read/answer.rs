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
use crate::answer::evidence::Evidence;
use crate::answer::evidence::basic::Basic;
use crate::answer::{Answer, Entry, Move, PlanBuilder, Reason, Repeat, Status};
use crate::budget::Budget;
use crate::error::Error;
use crate::int::Int;
use crate::puzzle::{Cell, Puzzle};
use crate::words::{quoted, suggestion};

const KEYS: [&str; 9] = ["format", "status", "count", "cost", "lower_bound", "stopped", "method", "plan", "reason"];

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
    let mut values: [Option<&str>; KEYS.len()] = Default::default();
    for (key, value) in object.0 {
        let (name, at) = (parse_json::<String>(text, key.get())?.to_lowercase(), offset_in(text, key.get()));
        match KEYS.iter().position(|known| *known == name) {
            Some(index) if values[index].replace(value.get()).is_none() => {}
            Some(_) => return Err(Error::at(at, format!("the key {} is given twice", quoted(&name)))),
            // Later releases may add keys, but a slip in a known one would silently drop a claim.
            None => match suggestion(&name, KEYS) {
                near if near.is_empty() => {}
                near => return Err(Error::at(at, format!("unknown key {}{near}", quoted(&name)))),
            },
        }
    }
    let [format, status, count, cost, lower_bound, stopped, method, plan, reason] =
        values.map(|raw| raw.filter(|raw| *raw != "null"));
    let refuse = |raw: Option<&str>, message: &str| Err(Error::at(raw.map_or(0, |raw| offset_in(text, raw)), message));
    if format.is_some_and(|raw| raw != "1") {
        return refuse(format, "this release reads answers of `format` 1 only");
    }
    if status == Some("\"error\"") {
        return refuse(status, "this is the report of a file that could not be read, not an answer");
    }
    if status.is_none() && plan.is_none() {
        return refuse(None, "an answer needs a `status` or a `plan`");
    }
    let answer = Answer {
        status: word(text, status)?.unwrap_or(Status::Feasible),
        count: word(text, count)?.unwrap_or(puzzle.count()),
        cost: cost.map(|raw| integer(text, raw)).transpose()?,
        lower_bound: lower_bound.map(|raw| integer(text, raw)).transpose()?,
        stopped: word(text, stopped)?,
        method: method.map(|raw| parse_json::<String>(text, raw)).transpose()?.unwrap_or_default().into(),
        plan: plan
            .map(|raw| read_plan(text, raw, PlanBuilder::new(puzzle, budget)?))
            .transpose()?
            .map(PlanBuilder::finish),
        reason: read_reason(&reason.map(|raw| parse_json(text, raw)).transpose()?.unwrap_or_default(), puzzle),
    };
    if matches!(answer.status, Status::Optimal | Status::Feasible) && answer.cost.is_none() && answer.plan.is_none() {
        return refuse(status, "an answer with this status needs a `cost` or a `plan`");
    }
    Ok(answer)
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
    raw.trim_matches('"').parse().map_err(|error: Error| error.or_at(offset_in(text, raw)))
}

fn read_reason(reason: &serde_json::Value, puzzle: &Puzzle) -> Reason {
    let said = reason["text"].as_str().or(reason.as_str()).unwrap_or_default().to_owned();
    let (evidence, plan_exists) = match reason["kind"].is_string().then(|| Evidence::from_json(reason)) {
        Some(Ok(Some(evidence))) => (evidence, reason["plan_exists"] == true),
        Some(Err(error)) => (Basic::Malformed { detail: error.to_string() }.into(), false),
        None | Some(Ok(None)) => (Basic::Unstated { said }.into(), false),
    };
    Reason { evidence, count: puzzle.count(), plan_exists }
}

/// A plan's entry, of either kind. Integers are raw, since they may be too long for JSON readers.
#[derive(Deserialize)]
struct RawEntry<'a> {
    piece: Option<Cell>,
    #[serde(borrow)]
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
                let piece = match piece {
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

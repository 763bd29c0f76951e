//! Reads an answer back: JSON, `solve`'s own text, or moves that a person typed.

use std::cell::RefCell;
use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use fewest_base::budget::Budget;
use fewest_base::decimal;
use fewest_base::error::Error;
use fewest_base::int::Int;
use fewest_base::words::{quoted, suggestion};
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::schedule::{Stated, read_clearance, thousandths};
use super::sokoban::lurd;
use super::text::{filled_lines, offset_in};
use super::tree::{RawObject, json_error, parse_json};
use super::{text, typed_moves};
use crate::answer::evidence::basic::Basic;
use crate::answer::evidence::{Evidence, Flaw};
use crate::answer::{Answer, Entry, Move, PlanBuilder, Reason, Repeat, Schedule, Status};
use crate::puzzle::{Cell, Puzzle};

const KEYS: [&str; 12] = [
    "format",
    "status",
    "count",
    "cost",
    "lower_bound",
    "stopped",
    "method",
    "plan",
    "reason",
    "plan_exists",
    "schedule",
    "clearance",
];

impl Answer {
    /// Reads an answer to `puzzle`: its JSON, its text, or bare moves such as `a1-b3 c1-a2`, or as LURD.
    ///
    /// Nothing in it is verified: that is `check`'s job. Bare moves are `Feasible`, with
    /// neither a cost nor a bound.
    pub fn read(input: impl Read, puzzle: &Puzzle, budget: &Budget) -> Result<Answer, Error> {
        Answer::parse(&text::read(input, 0, budget)?, puzzle, budget)
    }

    /// The same for a file.
    pub fn load(path: impl AsRef<Path>, puzzle: &Puzzle, budget: &Budget) -> Result<Answer, Error> {
        let answer = Answer::parse(&text::read_file(path.as_ref(), budget)?, puzzle, budget);
        answer.map_err(|error| error.in_file(&path.as_ref().to_string_lossy()))
    }

    /// What bare moves are read into: `Feasible`, with no claim.
    pub(super) fn unclaimed(puzzle: &Puzzle) -> Answer {
        Answer {
            status: Status::Feasible,
            count: puzzle.count(),
            cost: None,
            lower_bound: None,
            stopped: None,
            method: "".into(),
            plan: None,
            reason: Reason::new(Basic::Unstated { said: String::new() }.into(), puzzle.count()),
            schedule: None,
            schedule_error: None,
            clearance: None,
        }
    }

    fn parse(text: &str, puzzle: &Puzzle, budget: &Budget) -> Result<Answer, Error> {
        let _memory = budget.reserve(text.len())?;
        let answer = match text.trim_start() {
            json if json.starts_with('{') => from_json(text, puzzle, budget),
            csv if csv.starts_with("move,piece,from") => Err(Error::at(
                0,
                "this is a schedule in CSV, which is not read back; give the answer as JSON or as text",
            )),
            _ if lurd::is_meant(text, puzzle) => lurd::read(text, puzzle, budget),
            _ => typed_moves::read(text, puzzle, budget),
        };
        answer.map_err(|error| error.locate(text))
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
        let name = parse_json::<String>(text, key.get())?.to_lowercase();
        let at = offset_in(text, key.get());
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
    let [format, status, count, cost, lower_bound, stopped, method, plan, reason, plan_exists, schedule, clearance] =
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
    let count = word(text, count)?.unwrap_or(puzzle.count());
    let mut timed = read_figures(text, schedule)?;
    let amount = |raw| if count.adds_lengths() { length(text, raw) } else { integer(text, raw) };
    let mut answer = Answer {
        schedule: None,
        schedule_error: None,
        clearance: clearance
            .map(|raw| read_clearance(raw.trim_matches('"')).map_err(|why| Error::at(offset_in(text, raw), why)))
            .transpose()?,
        status: word(text, status)?.unwrap_or(Status::Feasible),
        count,
        cost: cost.map(amount).transpose()?,
        lower_bound: lower_bound.map(amount).transpose()?,
        // These two claim nothing, so another solver may mean what it likes by them.
        stopped: word(text, stopped).unwrap_or_default(),
        method: method.and_then(|raw| parse_json::<String>(text, raw).ok()).unwrap_or_default().into(),
        plan: plan
            .map(|raw| read_plan(text, raw, PlanBuilder::new(puzzle, budget)?, &mut timed))
            .transpose()?
            .map(PlanBuilder::finish),
        reason: read_reason(&reason.map(|raw| parse_json(text, raw)).transpose()?.unwrap_or_default(), puzzle),
    };
    answer.schedule = timed.finish(puzzle, answer.plan.as_ref());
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
        _ if decimal::scaled(raw.trim_matches('"'), 0).is_some() => &["cost", "lower_bound", "clearance"],
        b'[' => &["plan"],
        b'{' => &["schedule"],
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

fn length(text: &str, raw: &str) -> Result<Int, Error> {
    thousandths(raw.trim_matches('"')).map_err(|why| Error::at(offset_in(text, raw), why))
}

/// Another solver may mean something else by `schedule`, and then it has none of our keys.
fn read_figures(text: &str, raw: Option<&str>) -> Result<Stated, Error> {
    let mut stated = Stated::default();
    let fields =
        raw.filter(|raw| raw.starts_with('{')).map(|raw| parse_json::<RawObject<'_>>(text, raw)).transpose()?;
    for (key, value) in fields.into_iter().flat_map(|fields| fields.0).filter(|(_, value)| value.get() != "null") {
        let name = parse_json::<String>(text, key.get())?.to_lowercase();
        let at = offset_in(text, key.get());
        match Schedule::KEYS.iter().position(|known| *known == name) {
            Some(index) if stated.figures[index].replace(length(text, value.get())?).is_none() => {}
            Some(_) => return Err(Error::at(at, format!("the key {} is given twice", quoted(&name)))),
            None if name == "no_follow" => stated.no_follow = parse_json(text, value.get())?,
            None => match suggestion(&name, Schedule::KEYS.into_iter().chain(["no_follow"])) {
                none if none.is_empty() => {}
                near => return Err(Error::at(at, format!("unknown key {}{near}", quoted(&name)))),
            },
        }
    }
    Ok(stated)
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
    start: Option<&'a RawValue>,
    end: Option<&'a RawValue>,
    after: Option<&'a RawValue>,
    leaves: Option<bool>,
    lane: Option<&'a RawValue>,
    via: Option<Vec<&'a RawValue>>,
    pushes: Option<Vec<&'a RawValue>>,
    captures: Option<Vec<&'a RawValue>>,
    stops: Option<u32>,
}

impl RawEntry<'_> {
    /// Another solver may mean cells by `start` and `end`.
    fn add_times(&self, text: &str, timed: &mut Stated) -> Result<(), Error> {
        let is_number = |raw: &&RawValue| decimal::scaled(raw.get().trim_matches('"'), 0).is_some();
        let Some((start, end)) = self.start.filter(is_number).zip(self.end.filter(is_number)) else { return Ok(()) };
        let after = match self.after {
            Some(list) if list.get().starts_with('[') => parse_json::<Vec<&RawValue>>(text, list.get())?,
            one => one.into_iter().collect(),
        };
        let after = after.into_iter().map(|raw| integer(text, raw.get())).collect::<Result<_, _>>()?;
        let pushed = timed.push([start, end].map(|raw| raw.get().trim_matches('"')), after);
        pushed.map_err(|why| Error::at(offset_in(text, start.get()), why))
    }

    fn entry(self, text: &str) -> Result<Entry, Error> {
        match self {
            RawEntry {
                piece,
                from: Some(from),
                to: Some(to),
                repeat: None,
                shift: None,
                plan: None,
                leaves,
                lane,
                via,
                pushes,
                captures,
                stops,
                ..
            } => {
                let piece = piece.map(|raw| name(text, raw.get())).transpose()?.unwrap_or_default();
                let lane = lane.map(|raw| name(text, raw.get())).transpose()?;
                let cells = |raw: Option<Vec<&RawValue>>| {
                    raw.into_iter().flatten().map(|raw| cell(text, raw.get())).collect::<Result<Vec<_>, _>>()
                };
                Ok(Entry::Move(Move {
                    piece,
                    from: cell(text, from.get())?,
                    to: cell(text, to.get())?,
                    leaves: leaves == Some(true),
                    lane,
                    via: cells(via)?,
                    pushes: cells(pushes)?,
                    captures: cells(captures)?,
                    stops,
                }))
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

/// A label or an id, which may be written as an integer.
fn name(text: &str, raw: &str) -> Result<Arc<str>, Error> {
    Ok(match cell(text, raw)? {
        Cell::Name(name) => name,
        number => number.to_string().into(),
    })
}

fn cell(text: &str, raw: &str) -> Result<Cell, Error> {
    match raw.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).and_then(|pair| pair.split_once(',')) {
        Some((x, y)) => Ok(Cell::Point(integer(text, x.trim())?, integer(text, y.trim())?)),
        None if raw.starts_with(['"', '[']) => parse_json(text, raw),
        None => integer(text, raw).map(Cell::Integer),
    }
}

/// Hands each entry to the builder as it is read, so that a long plan is never held twice.
fn read_plan<'b>(
    text: &str,
    raw: &str,
    builder: PlanBuilder<'b>,
    timed: &mut Stated,
) -> Result<PlanBuilder<'b>, Error> {
    struct Entries<'a, 'b>(&'a str, PlanBuilder<'b>, &'a RefCell<Option<Error>>, &'a mut Stated);
    impl<'de, 'b> Visitor<'de> for Entries<'_, 'b> {
        type Value = PlanBuilder<'b>;
        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of moves")
        }
        fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
            while let Some(entry) = entries.next_element::<RawEntry<'de>>()? {
                let entry = entry.add_times(self.0, self.3).and_then(|()| entry.entry(self.0));
                if let Err(error) = entry.and_then(|entry| Ok(self.1.push(entry)?)) {
                    self.2.replace(Some(error));
                    return Err(de::Error::custom("refused"));
                }
            }
            Ok(self.1)
        }
    }
    let refusal = RefCell::new(None);
    serde_json::Deserializer::from_str(raw).deserialize_seq(Entries(text, builder, &refusal, timed)).map_err(|error| {
        let error = json_error(text, raw, &error);
        refusal.take().map_or_else(|| error.clone(), |refusal| refusal.or_at(error.origin()))
    })
}

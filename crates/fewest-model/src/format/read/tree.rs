//! TOML and JSON as one tree of values that know where they stand in the text.

use std::borrow::Cow;
use std::fmt;

use fewest_base::budget::{Budget, Reservation, Ticker};
use fewest_base::error::Error;
use fewest_base::int::{Int, is_integer};
use fewest_base::words::{listed, quoted, suggestion};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use toml::de::{DeTable, DeValue};

use super::site;
use super::text::offset_in;

/// The deepest nesting of lists and tables.
pub(super) const DEEPEST: usize = 32;

#[derive(Clone)]
pub(super) struct Node<'a> {
    /// The offset of the value's first byte.
    pub(super) at: usize,
    pub(super) value: Value<'a>,
}

#[derive(Clone)]
pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    Integer(Int),
    /// Any other number, as it is written.
    Decimal(Box<str>),
    /// A date, say, which nothing takes.
    Other(&'static str),
    Text(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Table(Vec<Field<'a>>),
}

#[derive(Clone)]
pub(super) struct Field<'a> {
    pub(super) key: Cow<'a, str>,
    pub(super) at: usize,
    pub(super) node: Node<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn error(&self, message: impl Into<String>) -> Error {
        Error::at(self.at, message)
    }

    /// "expected ..., and found ...".
    pub(super) fn unexpected(&self, wanted: &str) -> Error {
        let found = match &self.value {
            Value::Null => "null".to_owned(),
            Value::Bool(value) => value.to_string(),
            Value::Integer(_) => "an integer".to_owned(),
            Value::Decimal(_) => "a number that is not written as an integer".to_owned(),
            Value::Other(kind) => (*kind).to_owned(),
            Value::Text(text) => format!("the text {}", quoted(text)),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".to_owned(),
        };
        self.error(format!("expected {wanted}, and found {found}"))
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// Whether this is the text `word`, in any case.
    pub(super) fn is_word(&self, word: &str) -> bool {
        self.text().is_some_and(|text| text.trim().eq_ignore_ascii_case(word))
    }

    /// A text, or an integer read as one.
    pub(super) fn name(&self, wanted: &str) -> Result<Cow<'_, str>, Error> {
        match &self.value {
            Value::Text(text) => Ok(text.as_ref().into()),
            Value::Integer(number) => Ok(number.to_string().into()),
            _ => Err(self.unexpected(wanted)),
        }
    }

    pub(super) fn is_integer(&self) -> bool {
        matches!(self.value, Value::Integer(_)) || self.text().is_some_and(|text| is_integer(text.trim()))
    }

    /// An integer, or a string of digits.
    pub(super) fn integer(&self) -> Result<Int, Error> {
        match &self.value {
            Value::Integer(number) => Ok(number.clone()),
            Value::Text(text) => text.trim().parse().map_err(|error: Error| error.or_at(self.at)),
            _ => Err(self.unexpected("an integer")),
        }
    }

    /// The digits of any number, or a text that is to be read as one.
    pub(super) fn digits(&self, wanted: &str) -> Result<Cow<'_, str>, Error> {
        match &self.value {
            Value::Decimal(digits) => Ok((&**digits).into()),
            Value::Text(text) => Ok(text.trim().into()),
            _ => self.name(wanted),
        }
    }

    pub(super) fn coordinate(&self) -> Result<f64, Error> {
        let wanted = "a coordinate, which is a finite number";
        self.digits(wanted)?
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| self.unexpected(wanted))
    }

    pub(super) fn number(&self) -> Result<f64, Error> {
        let number = self.digits("a number")?.parse().ok().filter(|number: &f64| !number.is_nan());
        number.ok_or_else(|| self.unexpected("a number"))
    }

    pub(super) fn switch(&self) -> Result<bool, Error> {
        if let Value::Bool(is_on) = self.value { Ok(is_on) } else { Err(self.unexpected("true or false")) }
    }

    /// The value of a key in a table of another program's, whose other keys are no concern of ours.
    pub(super) fn get(&self, key: &str) -> Option<&Node<'a>> {
        let field = self.fields("").ok()?.iter().rfind(|field| field.key == key)?;
        Some(&field.node).filter(|node| !matches!(node.value, Value::Null))
    }

    pub(super) fn needed(&self, key: &str) -> Result<&Node<'a>, Error> {
        self.fields("a table")?;
        self.get(key).ok_or_else(|| self.error(format!("the key `{key}` is missing")))
    }

    /// The items of the list under a key. A key that is left out stands for an empty list.
    pub(super) fn list_under(&self, key: &str) -> Result<&[Node<'a>], Error> {
        self.fields("a table")?;
        self.get(key).map_or(Ok(&[]), |node| node.list("a list"))
    }

    /// Each value of a key that may stand many times, as the name of an XML element does.
    pub(super) fn all(&self, key: &str) -> impl Iterator<Item = &Node<'a>> {
        self.fields_if_table().iter().filter(move |field| field.key == key).map(|field| &field.node)
    }

    pub(super) fn fields_if_table(&self) -> &[Field<'a>] {
        if let Value::Table(fields) = &self.value { fields } else { &[] }
    }

    pub(super) fn list(&self, wanted: &str) -> Result<&[Node<'a>], Error> {
        if let Value::List(items) = &self.value { Ok(items) } else { Err(self.unexpected(wanted)) }
    }

    /// A list's items; any other value stands for a list of itself.
    pub(super) fn items(&self) -> &[Node<'a>] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub(super) fn fields(&self, wanted: &str) -> Result<&[Field<'a>], Error> {
        if let Value::Table(fields) = &self.value { Ok(fields) } else { Err(self.unexpected(wanted)) }
    }

    /// A table whose keys are users' own. JSON lets one stand twice, and most readers would silently drop the first.
    pub(super) fn distinct_fields(&self, wanted: &str) -> Result<&[Field<'a>], Error> {
        let fields = self.fields(wanted)?;
        let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(fields.len(), Default::default());
        match fields.iter().find(|field| !seen.insert(&field.key)) {
            Some(field) => Err(Error::at(field.at, format!("the key {} is given twice", quoted(&field.key)))),
            None => Ok(fields),
        }
    }

    /// The values of a table that has only these keys, in any case. A null is a key left out.
    pub(super) fn keys<const N: usize>(&self, wanted: &str, keys: [&str; N]) -> Result<[Option<&Node<'a>>; N], Error> {
        let mut values = [None; N];
        for field in self.fields(wanted)? {
            let Some(index) = keys.iter().position(|key| field.is(key)) else {
                let hint = match suggestion(&field.key, keys) {
                    none if none.is_empty() && N <= 8 => format!("; here the keys are {}", listed(keys.map(quoted))),
                    near => near,
                };
                return Err(Error::at(field.at, format!("unknown key {}{hint}", quoted(&field.key))));
            };
            if values[index].replace(&field.node).is_some() {
                return Err(Error::at(field.at, format!("the key {} is given twice", quoted(keys[index]))));
            }
        }
        Ok(values.map(|value| value.filter(|node| !matches!(node.value, Value::Null))))
    }

    /// Maps offsets in this string's value to offsets in `source`, where escapes take more room.
    pub(super) fn offsets(&self, source: &str) -> impl Fn(usize) -> usize + use<> {
        let raw = &source.as_bytes()[self.at..];
        let mut at = match raw {
            [b'"', b'"', b'"', b'\n', ..] | [b'\'', b'\'', b'\'', b'\n', ..] => 4,
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => 3,
            _ => 1,
        };
        let text = self.text().unwrap_or("");
        let mut offset = 0;
        let mut shifts = vec![(0, self.at + at)];
        let has_escapes = raw.first() == Some(&b'"');
        while let Some(plain) =
            raw.get(at..).and_then(|rest| memchr::memchr(b'\\', &rest[..rest.len().min(text.len() - offset)]))
            && has_escapes
            && let Some(c) = text.get(offset + plain..).and_then(|rest| rest.chars().next())
        {
            let escape = &raw[at + plain + 1..];
            let (written, meant) = match escape.first() {
                Some(b'\n' | b' ' | b'\t') => {
                    (1 + escape.iter().take_while(|byte| byte.is_ascii_whitespace()).count(), 0)
                }
                Some(b'u') => (6 * c.len_utf16(), c.len_utf8()),
                Some(b'U') => (10, c.len_utf8()),
                Some(b'x') => (4, c.len_utf8()),
                _ => (2, c.len_utf8()),
            };
            at = at + plain + written;
            offset = offset + plain + meant;
            shifts.push((offset, self.at + at));
        }
        move |offset| {
            let (from, to) = shifts[shifts.partition_point(|shift| shift.0 <= offset) - 1];
            to + offset - from
        }
    }
}

impl Field<'_> {
    pub(super) fn is(&self, key: &str) -> bool {
        self.key.trim().eq_ignore_ascii_case(key)
    }
}

/// Holds room for the parser's tokens and the tree, judged by the marks that begin values.
fn reserve(text: &str, bytes_per_value: usize, budget: &Budget) -> Result<Reservation, Error> {
    // Sums of bytes, without a branch, are vectorised. A maze's diagram would defeat the processor's guesses.
    let marks = |&byte: &u8| [b',', b'[', b'=', b':'].map(|mark| u8::from(byte == mark)).into_iter().sum::<u8>();
    let values: usize = text.as_bytes().chunks(128).map(|part| usize::from(part.iter().map(marks).sum::<u8>())).sum();
    Ok(budget.reserve(text.len() + values * bytes_per_value)?)
}

/// Names what a word processor or a web page put near a syntax error, which is hard to see.
fn look_alike(source: &str, at: usize) -> &'static str {
    let near = (at.saturating_sub(16)..at + 16).filter_map(|offset| source.get(offset..)?.chars().next());
    let name = |c| match c {
        '\u{a0}' | '\u{202f}' => Some("; there is a no-break space here, where a plain one is needed"),
        '“' | '”' | '‘' | '’' => Some("; there is a curly quote here, where a straight one is needed"),
        _ => None,
    };
    near.into_iter().find_map(name).unwrap_or("")
}

pub(super) fn too_deep(at: usize) -> Error {
    Error::at(at, format!("lists and tables may nest at most {DEEPEST} deep"))
}

/// A whole number, also where a spreadsheet or NumPy wrote it as `3.0`.
fn number(digits: &str, at: usize) -> Result<Value<'static>, Error> {
    let whole = match is_integer(digits) {
        true => Some(digits),
        // Past 15 digits, the program that wrote a float may have rounded it.
        false => digits.trim_end_matches('0').strip_suffix('.').filter(|whole| whole.len() <= 15 && is_integer(whole)),
    };
    let Some(whole) = whole else { return Ok(Value::Decimal(digits.into())) };
    whole.parse().map(Value::Integer).map_err(|error| error.or_at(at))
}

pub(super) fn from_toml<'a>(source: &'a str, budget: &Budget) -> Result<(Node<'a>, Reservation), Error> {
    fn convert<'a>(at: usize, value: DeValue<'a>, depth: usize, ticker: &mut Ticker<'_>) -> Result<Node<'a>, Error> {
        ticker.tick()?;
        let value = match value {
            _ if depth > DEEPEST => return Err(too_deep(at)),
            DeValue::String(text) => Value::Text(text),
            DeValue::Integer(integer) if integer.radix() == 10 => number(integer.as_str(), at)?,
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
                .map_or(Value::Other("an integer too long for its base"), |value| Value::Integer(value.into())),
            DeValue::Float(float) => number(float.as_str(), at)?,
            DeValue::Boolean(value) => Value::Bool(value),
            DeValue::Datetime(_) => Value::Other("a date"),
            DeValue::Array(items) => {
                let items =
                    items.into_iter().map(|item| convert(item.span().start, item.into_inner(), depth + 1, ticker));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => {
                let fields = table.into_iter().map(|(key, value)| {
                    let node = convert(value.span().start, value.into_inner(), depth + 1, ticker)?;
                    Ok(Field { at: key.span().start, key: key.into_inner(), node })
                });
                Value::Table(fields.collect::<Result<_, Error>>()?)
            }
        };
        Ok(Node { at, value })
    }
    let memory = reserve(source, 400, budget)?;
    let table = DeTable::parse(source).map_err(|error| {
        if site::is_site_text(source) {
            return site::not_a_puzzle();
        }
        let at = error.span().map_or(0, |span| span.start);
        let early =
            if source.get(at..).is_some_and(|rest| rest.trim().is_empty()) { "the input ends early: " } else { "" };
        Error::at(at, format!("{early}not valid TOML: {}{}", error.message(), look_alike(source, at)))
    })?;
    Ok((convert(0, DeValue::Table(table.into_inner()), 0, &mut budget.ticker())?, memory))
}

/// Each level is read as raw text first, which keeps both the offsets and the digits of long integers.
pub(super) fn from_json<'a>(source: &'a str, budget: &Budget) -> Result<(Node<'a>, Reservation), Error> {
    fn convert<'a>(source: &'a str, raw: &'a str, depth: usize, ticker: &mut Ticker<'_>) -> Result<Node<'a>, Error> {
        ticker.spend(1 + raw.len() / 64)?;
        let at = offset_in(source, raw);
        let string = |raw: &'a str| match &raw[1..raw.len() - 1] {
            plain if !plain.contains('\\') => Ok(Cow::Borrowed(plain)),
            _ => parse_json::<String>(source, raw).map(Cow::Owned),
        };
        let value = match raw.as_bytes()[0] {
            _ if depth > DEEPEST => return Err(too_deep(at)),
            b'"' => Value::Text(string(raw)?),
            b'[' => {
                let items = parse_json::<Vec<&RawValue>>(source, raw)?.into_iter();
                Value::List(items.map(|item| convert(source, item.get(), depth + 1, ticker)).collect::<Result<_, _>>()?)
            }
            b'{' => {
                let fields = parse_json::<RawObject<'_>>(source, raw)?.0.into_iter().map(|(key, value)| {
                    let node = convert(source, value.get(), depth + 1, ticker)?;
                    Ok(Field { key: string(key.get())?, at: offset_in(source, key.get()), node })
                });
                Value::Table(fields.collect::<Result<_, Error>>()?)
            }
            b'n' => Value::Null,
            first @ (b't' | b'f') => Value::Bool(first == b't'),
            _ => number(raw, at)?,
        };
        Ok(Node { at, value })
    }
    let memory = reserve(source, 56, budget)?;
    Ok((convert(source, parse_json::<&RawValue>(source, source)?.get(), 0, &mut budget.ticker())?, memory))
}

/// Reads `json`, which is a slice of `source`, with errors that point into `source`.
pub(super) fn parse_json<'a, T: Deserialize<'a>>(source: &str, json: &'a str) -> Result<T, Error> {
    serde_json::from_str(json).map_err(|error| json_error(source, json, &error))
}

pub(super) fn json_error(source: &str, json: &str, error: &serde_json::Error) -> Error {
    let line: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let at = offset_in(source, json) + line + error.column().saturating_sub(usize::from(!error.is_eof()));
    match error.classify() {
        serde_json::error::Category::Eof => Error::at(at, format!("the input ends early: not valid JSON: {cause}")),
        serde_json::error::Category::Data => Error::at(at, cause),
        _ => Error::at(at, format!("not valid JSON: {cause}{}", look_alike(source, at))),
    }
}

/// An object's keys and values, unread and in order, with any key that is given twice.
pub(super) struct RawObject<'a>(pub(super) Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for RawObject<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = RawObject<'de>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }
            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(RawObject)
            }
        }
        deserializer.deserialize_map(Entries)
    }
}

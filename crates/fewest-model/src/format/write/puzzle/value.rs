//! The values of a puzzle's keys, as TOML and as JSON.

use std::fmt::Write;

use fewest_base::int::Int;
use fewest_base::words::printable;
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::puzzle::Cell;

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    /// A number or a switch, which both syntaxes write alike.
    Bare(String),
    Text(String),
    /// Rows, which need no escapes.
    Diagram(Vec<String>),
    /// A list that may run to millions, so its items are written straight into the text.
    Cells(Vec<Cell>),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
}

impl Value {
    pub(super) fn text(text: &str) -> Value {
        Value::Text(text.to_owned())
    }

    pub(super) fn bare(value: impl ToString) -> Value {
        Value::Bare(value.to_string())
    }

    pub(super) fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().collect())
    }

    pub(super) fn table<K: AsRef<str>>(fields: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::Table(fields.into_iter().map(|(key, value)| (key.as_ref().to_owned(), value)).collect())
    }

    /// One item stands without its list.
    pub(super) fn one_or_list(mut items: Vec<Value>) -> Value {
        if items.len() == 1 { items.remove(0) } else { Value::List(items) }
    }

    pub(super) fn cell(cell: &Cell) -> Value {
        let integer = |number: &Int| Value::bare(serde_json::json!(number));
        match cell {
            Cell::Point(x, y) => Value::list([x, y].map(integer)),
            Cell::Integer(number) => integer(number),
            Cell::Name(name) => Value::text(name),
        }
    }

    pub(super) fn cells<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> Value {
        Value::Cells(cells.into_iter().cloned().collect())
    }

    /// On one line, diagrams aside.
    pub(super) fn toml(&self) -> String {
        match self {
            Value::Bare(value) => value.clone(),
            Value::Text(text) => inert(&TomlStringBuilder::new(text).as_basic().to_toml_value()),
            Value::Diagram(rows) if rows.len() == 1 => format!("\"{}\"", rows[0]),
            Value::Diagram(rows) => format!("\"\"\"\n{}\n\"\"\"", rows.join("\n")),
            Value::Cells(cells) => cell_list(cells, ", ", Value::toml),
            Value::List(items) => format!("[{}]", items.iter().map(Value::toml).collect::<Vec<_>>().join(", ")),
            Value::Table(fields) => {
                let key = |key: &str| match key.to_toml_key() {
                    bare if bare == key => bare,
                    _ => Value::text(key).toml(),
                };
                let fields: Vec<_> =
                    fields.iter().map(|(name, value)| format!("{} = {}", key(name), value.toml())).collect();
                format!("{{ {} }}", fields.join(", "))
            }
        }
    }

    pub(super) fn json(&self) -> String {
        let string = |text: &str| inert(&serde_json::json!(text).to_string());
        match self {
            Value::Bare(value) => value.clone(),
            Value::Text(text) => string(text),
            Value::Diagram(rows) => string(&rows.join("/")),
            Value::Cells(cells) => cell_list(cells, ",", Value::json),
            Value::List(items) => format!("[{}]", items.iter().map(Value::json).collect::<Vec<_>>().join(",")),
            Value::Table(fields) => {
                let fields: Vec<_> =
                    fields.iter().map(|(key, value)| format!("{}:{}", string(key), value.json())).collect();
                format!("{{{}}}", fields.join(","))
            }
        }
    }
}

fn cell_list(cells: &[Cell], comma: &str, write: fn(&Value) -> String) -> String {
    let small = |part: &Int| part.to_i64().and_then(|part| i32::try_from(part).ok());
    let mut text = String::from("[");
    let mut digits = itoa::Buffer::new();
    for (index, cell) in cells.iter().enumerate() {
        if index > 0 {
            text.push_str(comma);
        }
        if let Cell::Point(x, y) = cell
            && let Some((x, y)) = small(x).zip(small(y))
        {
            text.extend(["[", digits.format(x), comma]);
            text.extend([digits.format(y), "]"]);
        } else {
            text.push_str(&write(&Value::cell(cell)));
        }
    }
    text + "]"
}

pub(super) fn unless_empty(value: Value) -> Option<Value> {
    Some(value).filter(|value| ![Value::List(Vec::new()), Value::Table(Vec::new())].contains(value))
}

/// A quoted string with escapes for the characters that could drive a terminal.
fn inert(quoted: &str) -> String {
    let mut safe = String::with_capacity(quoted.len());
    for c in quoted.chars() {
        if c.is_ascii_graphic() || printable(c.encode_utf8(&mut [0; 4])).chars().eq([c]) {
            safe.push(c);
        } else {
            _ = write!(safe, "\\u{:04x}", u32::from(c));
        }
    }
    safe
}

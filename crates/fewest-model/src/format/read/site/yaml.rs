//! YAML as a tree of values.
//!
//! Every scalar but null stays a text, so that a name such as `007` or `no` is kept as it is written. The reader of a
//! value knows whether it wants a number.

use fewest_base::budget::{Budget, Reservation, Ticker};
use fewest_base::error::Error;
use granit_parser::{Event, Parser, ScalarStyle, StrInput};
use rustc_hash::FxHashMap;

use crate::format::read::tree::{DEEPEST, Field, Node, Value, too_deep};

/// What a value takes in the tree, with the spare room of its list.
const BYTES_PER_VALUE: usize = 96;
/// Aliases can double a tree with each line. Their copies may take so many bytes for each byte of the file.
const COPIED_PER_BYTE: usize = 256;

pub(super) fn parse<'a>(source: &'a str, budget: &Budget) -> Result<(Node<'a>, Reservation), Error> {
    let mut builder = Builder {
        parser: Parser::new_from_str(source),
        anchors: FxHashMap::default(),
        bytes: 0,
        bytes_to_copy: source.len().saturating_mul(COPIED_PER_BYTE),
        memory: budget.reserve(source.len())?,
        ticker: budget.ticker(),
    };
    let (first, at) = builder.next_event()?;
    let root = builder.value(first, at, 0)?;
    match builder.next_event()? {
        (Event::StreamEnd { .. }, _) => Ok((root.node, builder.memory)),
        (_, at) => Err(Error::at(at, "a site is one YAML document, and this is a second")),
    }
}

struct Builder<'a, 'b> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: FxHashMap<usize, Anchored<'a>>,
    /// What the values have taken so far.
    bytes: usize,
    /// What is left for the copies that anchors and aliases make.
    bytes_to_copy: usize,
    memory: Reservation,
    ticker: Ticker<'b>,
}

#[derive(Clone)]
struct Subtree<'a> {
    node: Node<'a>,
    /// How deep lists and tables nest in it.
    height: usize,
}

struct Anchored<'a> {
    subtree: Subtree<'a>,
    bytes: usize,
}

impl<'a> Builder<'a, '_> {
    /// The next event that begins or ends a value or the stream, and its offset.
    fn next_event(&mut self) -> Result<(Event<'a>, usize), Error> {
        while let Some(parsed) = self.parser.next_event() {
            self.ticker.tick()?;
            let (event, span) = parsed.map_err(|error| {
                Error::at(error.marker().byte_offset(), format!("not valid YAML: {}", error.info()))
            })?;
            if !matches!(event, Event::StreamStart { .. } | Event::DocumentStart { .. } | Event::DocumentEnd { .. }) {
                return Ok((event, span.start.byte_offset().unwrap_or(0)));
            }
        }
        Err(Error::new("the input ends early: not valid YAML"))
    }

    /// Reads the value that begins with `event`.
    fn value(&mut self, event: Event<'a>, at: usize, depth: usize) -> Result<Subtree<'a>, Error> {
        if depth > DEEPEST {
            return Err(too_deep(at));
        }
        let bytes_before = self.bytes;
        let anchor = event.anchor_id();
        self.bytes += BYTES_PER_VALUE;
        let subtree = match event {
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, at, depth)?,
            Event::SequenceStart { .. } => self.list(at, depth)?,
            Event::MappingStart { .. } => self.table(at, depth)?,
            Event::Scalar { value: text, style, .. } => {
                self.bytes += text.len();
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                let is_null = is_plain && matches!(&*text, "" | "~" | "null" | "Null" | "NULL");
                let value = if is_null { Value::Null } else { Value::Text(text) };
                Subtree { node: Node { at, value }, height: 0 }
            }
            _ => return Err(Error::at(at, "not valid YAML: a value is missing")),
        };
        self.memory.grow(BYTES_PER_VALUE)?;
        if let Some(anchor) = anchor {
            let bytes = self.bytes - bytes_before;
            self.count_copy(bytes, at)?;
            self.anchors.insert(anchor, Anchored { subtree: subtree.clone(), bytes });
        }
        Ok(subtree)
    }

    fn list(&mut self, at: usize, depth: usize) -> Result<Subtree<'a>, Error> {
        let mut items = Vec::new();
        let mut height = 0;
        loop {
            let (event, item_at) = self.next_event()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                return Ok(Subtree { node: Node { at, value: Value::List(items) }, height });
            }
            let item = self.value(event, item_at, depth + 1)?;
            height = height.max(item.height + 1);
            items.push(item.node);
        }
    }

    fn table(&mut self, at: usize, depth: usize) -> Result<Subtree<'a>, Error> {
        let mut fields = Vec::new();
        let mut height = 0;
        loop {
            let (event, key_at) = self.next_event()?;
            if matches!(event, Event::MappingEnd { .. }) {
                let node = Node { at, value: Value::Table(fields) };
                node.distinct_fields("a table")?;
                return Ok(Subtree { node, height });
            }
            let key = match self.value(event, key_at, depth + 1)?.node {
                // Readers of YAML disagree on whether it merges tables.
                Node { value: Value::Text(key), .. } if key == "<<" => {
                    return Err(Error::at(key_at, "the merge key `<<` is not read; write the keys out"));
                }
                Node { value: Value::Text(key), .. } => key,
                other => return Err(other.unexpected("a key")),
            };
            let (event, value_at) = self.next_event()?;
            let value = self.value(event, value_at, depth + 1)?;
            // To YAML, `{mutex:a}` is one key without a value, which a reader would pass over.
            if key.contains(':') && matches!(value.node.value, Value::Null) {
                return Err(Error::at(key_at, "the colon after this key needs a plain space behind it"));
            }
            height = height.max(value.height + 1);
            fields.push(Field { key, at: key_at, node: value.node });
        }
    }

    fn alias(&mut self, anchor: usize, at: usize, depth: usize) -> Result<Subtree<'a>, Error> {
        let Some(anchored) = self.anchors.get(&anchor) else {
            return Err(Error::at(at, "this alias stands within the value that it names"));
        };
        if depth + anchored.subtree.height > DEEPEST {
            return Err(too_deep(at));
        }
        let bytes = anchored.bytes;
        self.count_copy(bytes, at)?;
        self.bytes += bytes;
        Ok(self.anchors[&anchor].subtree.clone())
    }

    fn count_copy(&mut self, bytes: usize, at: usize) -> Result<(), Error> {
        let too_much = || Error::at(at, "the aliases of this file make it far larger than it is written");
        self.bytes_to_copy = self.bytes_to_copy.checked_sub(bytes).ok_or_else(too_much)?;
        self.ticker.spend(bytes / BYTES_PER_VALUE)?;
        Ok(self.memory.grow(bytes)?)
    }
}

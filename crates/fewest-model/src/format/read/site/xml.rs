//! XML as a tree of values.
//!
//! An element is a table of its attributes and its child elements, in which a child's name may stand many times. The
//! document is a table of its one element. Text between elements is dropped.

use std::borrow::Cow;

use fewest_base::budget::{Budget, Reservation, Ticker};
use fewest_base::error::Error;

use crate::format::read::text::offset_in;
use crate::format::read::tree::{DEEPEST, Field, Node, Value};

/// What an element or an attribute takes in the parser's document and in the tree.
const BYTES_PER_PART: usize = 256;
/// Of an element's attributes, and of a file's namespaces. The parser's time grows with the square of either.
const MOST_NAMES: usize = 1000;

pub(super) fn parse<'a>(source: &'a str, budget: &Budget) -> Result<(Node<'a>, Reservation), Error> {
    let mut ticker = budget.ticker();
    let parts = count_parts(source, &mut ticker)?;
    let memory = budget.reserve(source.len().saturating_add(parts.saturating_mul(BYTES_PER_PART)))?;
    let document = roxmltree::Document::parse(source).map_err(|error| refusal(source, &error))?;
    Ok((convert(source, document.root(), 0, &mut ticker)?, memory))
}

/// About how many elements and attributes there are, judged by their marks.
fn count_parts(source: &str, ticker: &mut Ticker<'_>) -> Result<usize, Error> {
    if let Some((at, _)) = source.match_indices("xmlns:").nth(MOST_NAMES) {
        return Err(Error::at(at, format!("a file may declare at most {MOST_NAMES} namespaces")));
    }
    let mut parts = 0;
    for tag in source.split('<') {
        ticker.spend(1 + tag.len() / 64)?;
        let signs = memchr::memchr_iter(b'=', tag.as_bytes()).count();
        let quotes = memchr::memchr2_iter(b'"', b'\'', tag.as_bytes()).count();
        let attributes = signs.min(quotes / 2);
        if attributes > MOST_NAMES {
            let message = format!("an element may have at most {MOST_NAMES} attributes");
            return Err(Error::at(offset_in(source, tag), message));
        }
        parts += 1 + attributes;
    }
    Ok(parts)
}

fn convert<'a>(
    source: &'a str,
    element: roxmltree::Node<'_, 'a>,
    depth: usize,
    ticker: &mut Ticker<'_>,
) -> Result<Node<'a>, Error> {
    let at = element.range().start;
    if depth > DEEPEST {
        return Err(Error::at(at, format!("elements may nest at most {DEEPEST} deep")));
    }
    let mut fields = Vec::with_capacity(element.attributes().len());
    for attribute in element.attributes() {
        let written = source.get(attribute.range_value()).filter(|written| *written == attribute.value());
        let text = written.map_or_else(|| Cow::Owned(attribute.value().to_owned()), Cow::Borrowed);
        let at = attribute.range().start;
        fields.push(Field { key: attribute.name().into(), at, node: Node { at, value: Value::Text(text) } });
    }
    for child in element.children().filter(roxmltree::Node::is_element) {
        let node = convert(source, child, depth + 1, ticker)?;
        fields.push(Field { key: child.tag_name().name().into(), at: node.at, node });
    }
    ticker.spend(1 + fields.len())?;
    Ok(Node { at, value: Value::Table(fields) })
}

fn refusal(source: &str, error: &roxmltree::Error) -> Error {
    match error {
        roxmltree::Error::DtdDetected => Error::at(
            source.find("<!DOCTYPE"),
            "a `DOCTYPE` is not read, since its entities can make a file of any size; a plant model has none",
        ),
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
            Error::at(source.len(), "the input ends early: not valid XML")
        }
        _ => {
            let place = error.pos();
            let line: usize = source.split_inclusive('\n').take(place.row as usize - 1).map(str::len).sum();
            let column: usize = source[line..].chars().take(place.col as usize - 1).map(char::len_utf8).sum();
            let cause = error.to_string().replace(&format!(" at {place}"), "");
            Error::at(line + column, format!("not valid XML: {cause}"))
        }
    }
}

//! Vertices and lanes, which Open-RMF writes as lists that end in a table of parameters.

use std::borrow::Cow;

use fewest_base::error::Error;

use crate::format::read::site::policy::Policy;
use crate::format::read::tree::{Field, Node, Value};
use crate::puzzle::Xy;

pub(super) fn levels<'a>(root: &'a Node<'a>) -> Result<&'a [Field<'a>], Error> {
    root.needed("levels")?.distinct_fields("a table from a level's name to the level")
}

pub(super) fn point(row: &Node<'_>) -> Result<Xy, Error> {
    let [x, y, ..] = row.items() else { return Err(row.unexpected("a list that begins with x and y")) };
    Ok([x.coordinate()?, y.coordinate()?])
}

/// The indices of the two vertices of a lane or a measurement, on a level with so many.
pub(super) fn ends(row: &Node<'_>, vertices: usize) -> Result<[usize; 2], Error> {
    let [from, to, ..] = row.items() else { return Err(row.unexpected("a list that begins with two vertices")) };
    let index = |node: &Node<'_>| {
        let index = node.digits("the index of a vertex")?.parse().ok().filter(|&index: &usize| index < vertices);
        index.ok_or_else(|| node.unexpected(&format!("the index of one of the level's {vertices} vertices, from 0")))
    };
    Ok([index(from)?, index(to)?])
}

/// The text of a name, unless it is empty.
pub(super) fn name<'a>(node: Option<&'a Node<'_>>) -> Result<Option<Cow<'a, str>>, Error> {
    let node = node.filter(|node| !matches!(node.value, Value::Null));
    Ok(node.map(|node| node.name("a name")).transpose()?.filter(|name| !name.is_empty()))
}

#[derive(Clone, Copy)]
pub(super) struct Parameters<'a> {
    table: Option<&'a Node<'a>>,
    policy: &'a Policy,
}

impl<'a> Parameters<'a> {
    /// Those in the item of `row` at `index`, which may be left out.
    pub(super) fn of(row: &'a Node<'a>, index: usize, policy: &'a Policy) -> Result<Parameters<'a>, Error> {
        let table = row.items().get(index).filter(|node| !matches!(node.value, Value::Null));
        table.map(|table| table.fields("a table of parameters")).transpose()?;
        Ok(Parameters { table, policy })
    }

    /// A building writes each value after a code for its type, as in `[3, 0.5]`.
    pub(super) fn get(&self, key: &str) -> Option<&'a Node<'a>> {
        let node = self.policy.get(self.table?, key)?;
        if let [_, value] = node.items() { Some(value) } else { Some(node) }
    }

    pub(super) fn name(&self, key: &str) -> Result<Option<Cow<'a, str>>, Error> {
        name(self.get(key))
    }

    /// Where a switch stands, if it is on.
    pub(super) fn switched_on(&self, key: &str) -> Result<Option<usize>, Error> {
        let Some(node) = self.get(key) else { return Ok(None) };
        let says = |words: [&str; 3]| words.into_iter().any(|word| node.is_word(word));
        let is_on = says(["true", "yes", "on"]) || (!says(["false", "no", "off"]) && node.switch()?);
        Ok(is_on.then_some(node.at))
    }
}

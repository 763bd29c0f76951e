//! The one rule of every site reader: what forbids, prices or slows a move is obeyed, or the file is refused by the
//! property's name, unless `ignore` lists it.
//!
//! A reader takes each such property through [`Policy::get`], to which an ignored one is absent. What it then cannot
//! obey, it turns into a [`refusal`].

use fewest_base::error::Error;
use fewest_base::words::{brief, listed, quoted, suggestion};

use super::Format;
use crate::format::read::files::NamedFile;
use crate::format::read::tree::Node;

/// What `ignore` lists to pass coordinates that seem to be no metres.
pub(super) const COORDINATES: &str = "coordinates";
/// More than all formats have together.
const MOST_IGNORED: usize = 256;

pub(super) struct Policy {
    ignored: Vec<String>,
}

impl Policy {
    /// A name that is neither a property of the format nor a word of the file is a slip.
    ///
    /// For a private file any name passes, or a puzzle could find out what that holds, a letter at a time.
    pub(super) fn new(ignore: Option<&Node<'_>>, format: &Format, file: &NamedFile) -> Result<Policy, Error> {
        let items = ignore.map_or(&[][..], Node::items);
        if let Some(item) = items.get(MOST_IGNORED) {
            return Err(item.error(format!("`ignore` may list at most {MOST_IGNORED} properties")));
        }
        let known = || format.properties.iter().copied().chain([COORDINATES]);
        let mut ignored = Vec::new();
        for item in items {
            let name = item.text().filter(|name| !name.is_empty());
            let name = name.ok_or_else(|| item.unexpected("a property's name"))?;
            if !known().any(|property| property == name) && !file.is_private() && !file.text.contains(name) {
                let near = suggestion(name, known());
                return Err(item.error(format!("the site has no property {} to ignore{near}", quoted(name))));
            }
            ignored.push(name.to_owned());
        }
        Ok(Policy { ignored })
    }

    pub(super) fn heeds(&self, property: &str) -> bool {
        !self.ignored.iter().any(|ignored| ignored == property)
    }

    /// The value of a property, unless the table lacks it or it is ignored.
    pub(super) fn get<'n, 'a>(&self, table: &'n Node<'a>, property: &str) -> Option<&'n Node<'a>> {
        table.get(property).filter(|_| self.heeds(property))
    }

    /// Refuses a table that has a property which can never be obeyed.
    pub(super) fn refuse(&self, table: &Node<'_>, property: &str, why: &str) -> Result<(), Error> {
        self.get(table, property).map_or(Ok(()), |node| Err(refusal(node.at, &[property], why)))
    }

    /// The value of a property that must be a number above 0.
    pub(super) fn positive(&self, table: &Node<'_>, property: &str) -> Result<Option<f64>, Error> {
        let Some(node) = self.get(table, property) else { return Ok(None) };
        let number = node.number()?;
        if number <= 0.0 {
            return Err(refusal(node.at, &[property], "it must be above 0"));
        }
        Ok(Some(number))
    }
}

/// Says that these properties cannot be obeyed, why not, and how to go on without them.
pub(super) fn refusal(at: usize, properties: &[&str], why: &str) -> Error {
    let names = listed(properties.iter().map(|property| quoted(property)));
    let list: Vec<_> = properties.iter().map(|property| format!("\"{}\"", brief(property))).collect();
    let list = list.join(", ");
    Error::at(at, format!("{names} cannot be obeyed: {why}; to plan regardless, put `ignore = [{list}]` beside `site`"))
        .with_gist("a property here cannot be obeyed")
}

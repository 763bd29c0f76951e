//! The attributes and properties that several kinds of element have.

use fewest_base::error::Error;

use crate::format::read::site::policy::Policy;
use crate::format::read::tree::Node;
use crate::puzzle::Xy;

pub(super) fn metres(millimetres: f64) -> f64 {
    millimetres / 1000.0
}

pub(super) fn attribute<'a>(element: &'a Node<'a>, name: &str) -> Result<&'a Node<'a>, Error> {
    element.get(name).ok_or_else(|| element.error(format!("the attribute `{name}` is missing")))
}

pub(super) fn name<'a>(element: &'a Node<'a>) -> Result<&'a str, Error> {
    let name = attribute(element, "name")?;
    name.text().filter(|text| !text.is_empty()).ok_or_else(|| name.unexpected("a name"))
}

/// In millimetres. Versions before 6 write `xPosition` for `positionX`.
pub(super) fn position(element: &Node<'_>) -> Result<Xy, Error> {
    let read =
        |newer: &str, older: &str| element.get(older).map_or_else(|| attribute(element, newer), Ok)?.coordinate();
    Ok([read("positionX", "xPosition")?, read("positionY", "yPosition")?])
}

/// A length or a velocity, which is not negative.
pub(super) fn amount(node: &Node<'_>) -> Result<f64, Error> {
    let amount = node.number().ok().filter(|amount| amount.is_finite() && *amount >= 0.0);
    amount.ok_or_else(|| node.unexpected("a number that is not negative"))
}

pub(super) fn is_locked(element: &Node<'_>, policy: &Policy) -> Result<bool, Error> {
    match policy.get(element, "locked") {
        Some(node) if node.is_word("true") || node.is_word("1") => Ok(true),
        Some(node) if !node.is_word("false") && !node.is_word("0") => Err(node.unexpected("true, false, 1 or 0")),
        _ => Ok(false),
    }
}

/// The value of the `property` of this name.
pub(super) fn property<'a>(element: &'a Node<'a>, name: &str) -> Option<&'a Node<'a>> {
    let is_named = |property: &&Node<'_>| property.get("name").and_then(Node::text) == Some(name);
    element.all("property").filter(is_named).last()?.get("value")
}

//! The `moves` key: a rule, or a table from label to rule.

use fewest_base::error::Error;
use fewest_base::words::{nearest, quoted, suggestion};

use super::tree::{Field, Node, Value};
use crate::puzzle::{Direction, Gait, Rule, Setup};

/// These cannot be labels, which is how a rule is told from a table of labels.
pub(super) const RULE_KEYS: [&str; 7] = ["leap", "ride", "glide", "jump", "mirror", "toward", "over"];

/// Whether `moves` is a table from label to rule.
pub(super) fn is_by_label(node: &Node<'_>) -> bool {
    // A label's rule is never a list of integers, so that is an offset under a mistyped key.
    let is_of_rule = |field: &Field<'_>| {
        RULE_KEYS.iter().any(|key| field.is(key))
            || (field.node.items().iter().all(Node::is_integer) && nearest(&field.key, RULE_KEYS).is_some())
    };
    matches!(&node.value, Value::Table(fields) if !fields.iter().any(is_of_rule))
}

pub(super) fn read_moves(node: &Node<'_>, setup: &mut Setup) -> Result<(), Error> {
    if !is_by_label(node) {
        setup.at(node.at).rule(read_rule(node)?);
        return Ok(());
    }
    for field in node.distinct_fields("a table from label to rule")? {
        setup.at(field.at).rule_for(&field.key, read_rule(&field.node)?);
    }
    Ok(())
}

fn read_rule(node: &Node<'_>) -> Result<Rule, Error> {
    match &node.value {
        Value::Text(name) => Rule::named(name).map_err(|error| error.or_at(node.at)),
        Value::List(items) if items.is_empty() => Err(node.error("an empty list of rules has no offset")),
        Value::List(items) => Ok(Rule::union(&items.iter().map(read_rule).collect::<Result<Vec<_>, _>>()?)),
        _ => read_table(node),
    }
}

fn read_table(node: &Node<'_>) -> Result<Rule, Error> {
    let wanted = "a rule, such as \"knight\" or { leap = [1, 2] }";
    let keys: [&str; 8] = std::array::from_fn(|index| RULE_KEYS.get(index).copied().unwrap_or("against"));
    let [leap, ride, glide, jump, mirror, toward, over, against] = node.keys(wanted, keys)?;
    let glide_gait = match against {
        Some(against) if glide.is_none() => return Err(against.error("`against` belongs to a `glide`")),
        Some(against) if against.is_word("piece") => Gait::GlideToPiece,
        Some(against) if !against.is_word("any") => return Err(against.unexpected("\"piece\" or \"any\"")),
        _ => Gait::Glide,
    };
    let jump_gait = match over {
        Some(over) if jump.is_none() => return Err(over.error("`over` belongs to a `jump`")),
        Some(over) if over.is_word("other") => Gait::JumpOther,
        Some(over) if !over.is_word("any") => return Err(over.unexpected("\"other\" or \"any\"")),
        _ => Gait::Jump,
    };
    let gaits =
        [(Gait::Leap, leap), (Gait::Ride, ride), (glide_gait, glide), (jump_gait, jump), (Gait::Mirror, mirror)];
    let parts = gaits
        .into_iter()
        .filter_map(|(gait, offset)| Some(read_offset(gait, offset?)))
        .collect::<Result<Vec<_>, _>>()?;
    if parts.is_empty() {
        return Err(node.error("this rule has no offset: it needs `leap`, `ride`, `glide`, `jump` or `mirror`"));
    }
    let rule = Rule::union(&parts);
    let Some(toward) = toward else { return Ok(rule) };
    let directions = toward.items().iter().map(read_direction).collect::<Result<Vec<_>, _>>()?;
    rule.toward(&directions).map_err(|error| error.or_at(toward.at))
}

fn read_offset(gait: Gait, node: &Node<'_>) -> Result<Rule, Error> {
    let [a, b] = node.items() else { return Err(node.unexpected("an offset of two integers, such as [1, 2]")) };
    let part = |node: &Node<'_>| node.integer().map(|part| part.to_i64().unwrap_or(i64::MAX));
    Rule::with_offset(gait, part(a)?, part(b)?).map_err(|error| error.or_at(node.at))
}

fn read_direction(node: &Node<'_>) -> Result<Direction, Error> {
    let known =
        [("left", Direction::Left), ("right", Direction::Right), ("up", Direction::Up), ("down", Direction::Down)];
    let word = node.text().ok_or_else(|| node.unexpected("a direction"))?;
    known.into_iter().find(|(name, _)| node.is_word(name)).map(|(_, direction)| direction).ok_or_else(|| {
        let near = suggestion(word, known.map(|(name, _)| name));
        node.error(format!("unknown direction {}: they are left, right, up and down{near}", quoted(word)))
    })
}

//! The `moves` key: a rule, or a table from label to rule.

use fewest_base::error::Error;
use fewest_base::words::{nearest, quoted, suggestion};

use super::tree::{Field, Node, Value};
use crate::puzzle::{Direction, Gait, Manner, Rule, Setup};

/// These cannot be labels, which is how a rule is told from a table of labels.
pub(super) const RULE_KEYS: [&str; 7] = ["leap", "ride", "glide", "jump", "mirror", "toward", "over"];

/// Whether `moves` is a table from label to rule.
pub(super) fn is_by_label(node: &Node<'_>) -> bool {
    // A label's rule is never a list of integers, so that is an offset under a mistyped key.
    let is_of_rule = |field: &Field<'_>| {
        let is_offset = field.node.items().iter().all(Node::is_integer);
        let is_near_gait = || field.is("push") || nearest(&field.key, RULE_KEYS.into_iter().chain(["push"])).is_some();
        RULE_KEYS.iter().any(|key| field.is(key)) || (is_offset && is_near_gait())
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
    let keys =
        ["leap", "ride", "glide", "jump", "mirror", "push", "toward", "over", "against", "capture", "chain", "at_most"];
    let [leap, ride, glide, jump, mirror, push, toward, over, against, capture, chain, at_most] =
        node.keys(wanted, keys)?;
    let captures = capture.map_or(Ok(false), Node::switch)?;
    let chains = chain.map_or(Ok(false), Node::switch)?;
    let limit = at_most.map(read_at_most).transpose()?;
    if let Some(capture) = capture.filter(|_| captures && glide.or(mirror).or(push).is_some()) {
        return Err(
            capture.error("`capture` belongs to a `jump`, a `leap` or a `ride`; give each rule a table of its own")
        );
    } else if let Some(chain) = chain.filter(|_| chains && jump.is_none()) {
        return Err(chain.error("`chain` belongs to a `jump`"));
    } else if let Some(at_most) = at_most.filter(|_| ride.or(push).is_none()) {
        return Err(at_most.error("`at_most` belongs to a `ride` or a `push`"));
    }
    let glide_gait = match against {
        Some(against) if glide.is_none() => return Err(against.error("`against` belongs to a `glide`")),
        Some(against) if against.is_word("piece") => Gait::GlideToPiece,
        Some(against) if !against.is_word("any") => return Err(against.unexpected("\"piece\" or \"any\"")),
        _ => Gait::Glide,
    };
    let jump_gait = match over {
        Some(over) if jump.is_none() && !captures => {
            return Err(over.error("`over` belongs to a `jump`, or to a rule with `capture`"));
        }
        Some(over) if over.is_word("other") => Gait::JumpOther,
        Some(over) if !over.is_word("any") => return Err(over.unexpected("\"other\" or \"any\"")),
        _ => Gait::Jump,
    };
    let gaits = [
        (Gait::Leap, leap),
        (Gait::Ride, ride),
        (glide_gait, glide),
        (jump_gait, jump),
        (Gait::Mirror, mirror),
        (Gait::Push, push),
    ];
    let manner = |gait: Gait| Manner {
        at_most: limit.filter(|_| gait.rides() || gait.pushes()).unwrap_or(Manner::usual(gait).at_most),
        captures,
        spares_side: captures && gait != jump_gait && jump_gait.sees_sides(),
        chains: chains && gait == jump_gait,
    };
    let parts = gaits
        .into_iter()
        .filter_map(|(gait, offset)| Some(read_offset(gait, manner(gait), offset?)))
        .collect::<Result<Vec<_>, _>>()?;
    if parts.is_empty() {
        return Err(node.error("this rule has no offset: it needs `leap`, `ride`, `glide`, `jump`, `mirror` or `push`"));
    }
    let rule = Rule::union(&parts);
    let Some(toward) = toward else { return Ok(rule) };
    let directions = toward.items().iter().map(read_direction).collect::<Result<Vec<_>, _>>()?;
    rule.toward(&directions).map_err(|error| error.or_at(toward.at))
}

fn read_at_most(node: &Node<'_>) -> Result<u32, Error> {
    if node.is_word("any") {
        return Ok(Manner::ANY);
    }
    let number = node.integer().ok().filter(|number| *number > 0);
    let number = number.ok_or_else(|| node.unexpected("a number from 1 up, or \"any\""))?;
    Ok(number.to_u64().and_then(|number| number.try_into().ok()).unwrap_or(Manner::ANY))
}

fn read_offset(gait: Gait, manner: Manner, node: &Node<'_>) -> Result<Rule, Error> {
    let [a, b] = node.items() else { return Err(node.unexpected("an offset of two integers, such as [1, 2]")) };
    let part = |node: &Node<'_>| node.integer().map(|part| part.to_i64().unwrap_or(i64::MAX));
    Rule::in_manner(gait, part(a)?, part(b)?, manner).map_err(|error| error.or_at(node.at))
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

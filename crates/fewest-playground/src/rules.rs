//! The `moves` key, as the menu of rules and the tools for pushers, crates and pegs write it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use toml_edit::{InlineTable, Value};

use crate::document::Document;

const PUSHER: &str = r#"["step", "push"]"#;
const PEG: &str = "{ jump = [0, 1], capture = true, chain = true }";

/// The rules of the menu that the library has no name for.
const PRESETS: [(&str, &str); 5] = [
    ("push-one", PUSHER),
    ("push-row", r#"["step", { push = [0, 1], at_most = "any" }]"#),
    ("capture", "{ jump = [0, 1], capture = true }"),
    ("capture-chain", PEG),
    ("chain", r#"["step", { jump = [0, 1], chain = true }]"#),
];

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Pusher,
    Crate,
    Peg,
}

impl Role {
    fn rule(self) -> Value {
        match self {
            Role::Pusher => value(PUSHER),
            Role::Crate => "none".into(),
            Role::Peg => value(PEG),
        }
    }
}

fn value(toml: &str) -> Value {
    toml.parse().expect("a preset is TOML")
}

fn stated(keys: &Document) -> Option<Value> {
    let mut moves = keys.get("moves")?.clone().into_value().ok()?;
    moves.decor_mut().clear();
    Some(moves)
}

/// The rule that the menu calls so.
pub(crate) fn named(name: &str) -> Value {
    PRESETS.iter().find(|(known, _)| *known == name).map_or_else(|| name.into(), |(_, toml)| value(toml))
}

/// What the menu would call the text's rule.
pub(crate) fn name(keys: &Document) -> Option<String> {
    let Some(moves) = stated(keys) else { return Some("step".to_owned()) };
    let squeezed = |toml: &str| toml.split_whitespace().collect::<String>().replace('\'', "\"");
    let preset = PRESETS.iter().find(|(_, toml)| squeezed(toml) == squeezed(&moves.to_string()));
    preset.map(|(name, _)| *name).or(moves.as_str()).map(str::to_lowercase)
}

/// Whether some rule captures. The text need not be a valid puzzle.
pub(crate) fn capture(keys: &Document) -> bool {
    fn captures(rule: &Value) -> bool {
        let says_so =
            |(key, value): (&str, &Value)| key.eq_ignore_ascii_case("capture") && value.as_bool() == Some(true);
        match rule {
            Value::Array(rules) => rules.iter().any(captures),
            Value::InlineTable(table) => table.iter().any(|field| says_so(field) || captures(field.1)),
            _ => false,
        }
    }
    stated(keys).is_some_and(|moves| captures(&moves))
}

/// The table from label to rule, if `moves` is one. A rule's own table has an offset.
fn by_label(moves: &Value) -> Option<&InlineTable> {
    let is_offset = |value: &Value| value.as_array().is_some_and(|parts| parts.iter().all(Value::is_integer));
    moves.as_inline_table().filter(|table| !table.iter().any(|(_, value)| is_offset(value)))
}

/// Gives the labels of `roles` their rules, and takes out the rules of labels that the start no longer has.
pub(crate) fn assign(keys: &mut Document, labels: &BTreeSet<&str>, roles: &BTreeMap<String, Role>) {
    let roles: Vec<(&String, &Role)> = roles.iter().filter(|(label, _)| labels.contains(label.as_str())).collect();
    if let [(_, Role::Peg)] = roles[..]
        && labels.len() == 1
    {
        return keys.set("moves", Role::Peg.rule());
    }
    let moves = stated(keys);
    let mut table = moves.as_ref().and_then(by_label).cloned().unwrap_or_default();
    let known = table.len();
    table.retain(|label, _| labels.contains(label));
    if roles.is_empty() && table.len() == known {
        return;
    }
    if let Some(for_all) = moves.filter(|moves| by_label(moves).is_none() && moves.as_str() != Some("step")) {
        table.extend(labels.iter().map(|&label| (label, for_all.clone())));
    }
    for (label, role) in roles {
        table.insert(label, role.rule());
    }
    table.fmt();
    match table.is_empty() {
        true => keys.remove("moves"),
        false => keys.set("moves", table),
    }
}

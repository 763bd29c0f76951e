//! Tells JSON, XML and YAML apart by their content.

use fewest_base::budget::{Budget, Reservation};
use fewest_base::error::Error;

use super::{KINDS, xml, yaml};
use crate::format::read::text::filled_lines;
use crate::format::read::tree::{self, Node, RawObject};

pub(super) fn parse<'a>(text: &'a str, budget: &Budget) -> Result<(Node<'a>, Reservation), Error> {
    match text.trim_start().chars().next() {
        Some('{') => tree::from_json(text, budget),
        Some('<') => xml::parse(text, budget),
        _ if is_yaml_with_levels(text) => yaml::parse(text, budget),
        _ => Err(Error::at(0, format!("this is no site: {KINDS}"))),
    }
}

pub(super) fn is_site(text: &str) -> bool {
    match text.trim_start().chars().next() {
        Some('{') => serde_json::from_str::<RawObject<'_>>(text).is_ok_and(|RawObject(fields)| {
            has_site_keys(|wanted| fields.iter().any(|(key, _)| key.get().trim_matches('"') == wanted))
        }),
        Some('<') => text.contains("<model"),
        _ => is_yaml_with_levels(text),
    }
}

/// `has` tells whether the outermost table has a key.
pub(super) fn has_site_keys(has: impl Fn(&str) -> bool) -> bool {
    !has("start") && ["features", "layouts", "origins", "levels"].into_iter().any(has)
}

fn is_yaml_with_levels(text: &str) -> bool {
    let mut lines = filled_lines(text).filter(|line| !line.starts_with('#')).peekable();
    // A text within a puzzle can hold any line, but the first line of TOML has `=` or `[` before any colon.
    let is_toml = lines.peek().is_some_and(|first| first.split(':').next().is_some_and(|key| key.contains(['=', '['])));
    let is_levels = |(key, _): (&str, &str)| key.trim_end().trim_matches(['"', '\'']) == "levels";
    !is_toml && lines.filter_map(|line| line.split_once(':')).any(is_levels)
}

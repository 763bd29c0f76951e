//! A puzzle's TOML, whose keys can be replaced and removed without the loss of a comment.
//!
//! `toml_edit` keeps what is left alone, but a comment goes with the key or the value that it is attached to.

use std::fmt;

use fewest::Puzzle;
use toml_edit::{DocumentMut, Item, Key, Value};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use crate::host::{Refusal, parse};

/// Keys are found in any case, as the library finds them.
pub(crate) struct Document(DocumentMut);

impl Document {
    /// `None` unless the text is TOML with a key.
    pub(crate) fn new(text: &str) -> Option<Document> {
        // The library reads these marks and line ends, and TOML does not.
        let plain = text.trim_start_matches('\u{feff}').replace("\r\r\n", "\n").replace("\r\n", "\n");
        let plain = plain.replace('\r', "\n").replace("\n\u{feff}", "\n");
        let keys: DocumentMut = plain.parse().ok()?;
        (!keys.is_empty()).then_some(Document(keys))
    }

    /// `text`, changed so that it states `puzzle`. The titles may differ.
    ///
    /// The `likely` keys are replaced in turn until that is so. Failing that, all keys are.
    pub(crate) fn restated(text: &str, puzzle: &Puzzle, likely: &[&str]) -> Result<Document, Refusal> {
        let written = puzzle.to_toml()?;
        let Some(mut document) = Document::new(text) else {
            let comments = foreign_comments(text, puzzle);
            return (comments + &written).parse().map(Document).map_err(Refusal::new);
        };
        let wanted: DocumentMut = written.parse().map_err(Refusal::new)?;
        for name in likely {
            match wanted.get(name).and_then(Item::as_value) {
                Some(value) => document.set(name, value.clone()),
                None => document.remove(name),
            }
            let stated = parse(&document.to_string()).and_then(|stated| stated.to_toml());
            if stated.is_ok_and(|stated| untitled(&stated) == untitled(&written)) {
                return Ok(document);
            }
        }
        for (name, item) in wanted.iter().filter(|(name, _)| *name != "title") {
            document.set(name, item.clone().into_value().map_err(Refusal::new)?);
        }
        let names: Vec<String> = document.0.iter().map(|(name, _)| name.to_lowercase()).collect();
        for name in names.iter().filter(|name| *name != "title" && !wanted.contains_key(name)) {
            document.remove(name);
        }
        Ok(document)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Item> {
        self.0.get(&self.spelling(name)?)
    }

    /// Whether the start or the goal is a FEN.
    pub(crate) fn has_fen(&self) -> bool {
        let tables = ["start", "goal"].into_iter().filter_map(|name| self.get(name)?.as_table_like());
        tables.flat_map(|table| table.iter()).any(|(key, _)| key.eq_ignore_ascii_case("fen"))
    }

    /// Comments above and beside the old value stay where they are. Those inside it go above the key.
    pub(crate) fn set(&mut self, name: &str, value: impl Into<Value>) {
        let name = self.spelling(name).unwrap_or_else(|| name.to_owned());
        let mut value = value.into();
        value.decor_mut().clear();
        if let Some((mut key, Item::Value(old))) = self.0.get_key_value_mut(&name) {
            *value.decor_mut() = std::mem::take(old.decor_mut());
            let above = prefix(key.leaf_decor()).to_owned() + &comments(&old.to_string());
            key.leaf_decor_mut().set_prefix(above);
            *old = value;
            return;
        }
        let mut key = Key::new(&name);
        key.leaf_decor_mut().set_prefix(self.take(&name));
        self.0.insert_formatted(&key, Item::Value(value));
    }

    /// The key's comments go above the next key, or to the end of the text.
    pub(crate) fn remove(&mut self, name: &str) {
        let Some(name) = self.spelling(name) else { return };
        let later = self.0.iter().skip_while(|(key, _)| *key != name).skip(1);
        let next = later.filter(|(_, item)| item.is_value()).map(|(key, _)| key.to_owned()).next();
        let orphans = self.take(&name);
        if let Some(mut key) = next.and_then(|next| self.0.key_mut(&next)) {
            let above = orphans + prefix(key.leaf_decor());
            key.leaf_decor_mut().set_prefix(above);
        } else {
            let trailing = orphans + self.0.trailing().as_str().unwrap_or_default();
            self.0.set_trailing(trailing);
        }
    }

    /// Removes a key, and returns its comments.
    fn take(&mut self, name: &str) -> String {
        let mut alone = DocumentMut::new();
        if let Some((key, item)) = self.0.remove_entry(name) {
            alone.insert_formatted(&key, item);
        }
        comments(&alone.to_string())
    }

    fn spelling(&self, name: &str) -> Option<String> {
        self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(key, _)| key.to_owned())
    }
}

impl fmt::Display for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Whether `puzzle` was read from `text` as a Sokoban level. No other format but TOML and JSON has pushes.
pub(crate) fn is_level(text: &str, puzzle: &Puzzle) -> bool {
    puzzle.setting().has_effects() && !text.trim_start().starts_with('{') && Document::new(text).is_none()
}

/// The comments of a text that is no TOML, as lines of TOML. A list of Rush Hour boards has some.
///
/// In a Sokoban file `#` is a wall, and a comment begins with `;`. Those below the first board are about other levels too.
fn foreign_comments(text: &str, puzzle: &Puzzle) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.contains(|c: char| c.is_control() && c != '\t'));
    let comments: Vec<&str> = match is_level(text, puzzle) {
        true => lines.take_while(|line| !line.starts_with('#')).filter_map(|line| line.strip_prefix(';')).collect(),
        false => lines.filter_map(|line| line.strip_prefix('#')).collect(),
    };
    comments.into_iter().flat_map(|comment| ["#", comment, "\n"]).collect()
}

/// What [`Puzzle::to_toml`] wrote, without the title.
pub(crate) fn untitled(written: &str) -> &str {
    written.strip_prefix("title = ").and_then(|rest| rest.split_once('\n')).map_or(written, |(_, rest)| rest)
}

fn prefix(decor: &toml_edit::Decor) -> &str {
    decor.prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default()
}

/// The comments in a piece of TOML, a line for each.
fn comments(toml: &str) -> String {
    let tokens = Source::new(toml).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.flat_map(|token| [&toml[token.span().start()..token.span().end()], "\n"]).collect()
}

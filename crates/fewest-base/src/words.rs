//! Small pieces of English for messages, and users' text made safe to show.

use std::borrow::Cow;
use std::fmt::Display;

/// `text` with control characters and direction overrides escaped, so that it cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_active) {
        return text.into();
    }
    let mut safe = String::new();
    for c in text.chars() {
        if is_active(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

/// `text`, printable, with its middle left out if it is long.
pub fn brief(text: &str) -> String {
    const KEPT: usize = 24;
    match (text.char_indices().nth(KEPT), text.char_indices().nth_back(KEPT - 1)) {
        (Some((head, _)), Some((tail, _))) if head + 3 < tail => {
            format!("{}...{}", printable(&text[..head]), printable(&text[tail..]))
        }
        _ => printable(text).into_owned(),
    }
}

/// A user's word, as messages cite it. Its own backticks are escaped, so that it is clear where it ends.
pub fn quoted(text: &str) -> String {
    format!("`{}`", brief(text).replace('`', "\\u{60}"))
}

/// "1 move", "2 moves".
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// "a", "a and b", "a, b and c"; a long list ends in "and 12 more".
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 8;
    let mut items = items.into_iter();
    let mut words: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => words.push(format!("{more} more")),
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = brief(word).to_lowercase();
    let slips = |other: &str| strsim::damerau_levenshtein(&word, &brief(other).to_lowercase());
    let best = known.into_iter().take(10_000).min_by_key(|other| slips(other))?;
    (slips(best) <= (word.chars().count() + 1) / 3).then_some(best)
}

/// "; did you mean `x`?", or nothing.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, known).map_or_else(String::new, |near| format!("; did you mean {}?", quoted(near)))
}

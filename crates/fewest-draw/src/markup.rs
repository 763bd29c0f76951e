//! Bits of markup: users' text, made safe for HTML and SVG and cut to fit, and the plainest shapes.

use fewest_base::words::printable;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The width of a cell, which all shapes are drawn to fit.
pub(super) const CELL: i64 = 100;

/// `format!` onto the end of a `String`.
macro_rules! put {
    ($text:expr, $($arguments:tt)*) => {
        _ = std::fmt::Write::write_fmt(&mut $text, format_args!($($arguments)*))
    };
}
pub(super) use put;

/// `text` as the content of an element or of a quoted attribute.
pub(super) fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for c in printable(text).chars() {
        match c {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\'' => safe.push_str("&#39;"),
            // XML has no way to write these two.
            '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(c),
        }
    }
    safe
}

/// Like [`escaped`], with the labels that stand in backticks in bold. `tags` are for bold text and for plain text.
///
/// The backticks stay in the text, unseen, so that it can be copied and searched as the program prints it.
pub(super) fn emphasised(text: &str, [bold, plain]: [&str; 2]) -> String {
    let parts: Vec<String> = text.split('`').map(escaped).collect();
    if parts.len().is_multiple_of(2) {
        return escaped(text);
    }
    let tick = format!(r#"<{plain} class="tick">`</{plain}>"#);
    let pair = |pair: &[String]| match pair {
        [before, label] => format!(r#"{before}{tick}<{bold} class="label">{label}</{bold}>{tick}"#),
        rest => rest.concat(),
    };
    parts.chunks(2).map(pair).collect()
}

/// `text` with commas in its whole numbers of five digits or more. It must name no cell and no label.
pub(super) fn grouped(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let parts: Vec<&[char]> = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let mut result = String::new();
    for (index, part) in parts.iter().enumerate() {
        // Digits before an ellipsis are only the head of a number.
        let is_cut = matches!(parts.get(index + 1), Some(['…', ..] | ['.', '.', ..]));
        let is_whole = !is_cut && !result.ends_with(['.', '…']);
        if part.len() >= 5 && part[0].is_ascii_digit() && is_whole {
            result += &part.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",");
        } else {
            result.extend(*part);
        }
    }
    result
}

/// `text`, printable, in at most `columns` columns; an ellipsis stands for the rest.
pub(super) fn clipped(text: &str, columns: usize) -> String {
    let text = printable(text);
    if text.width() <= columns {
        return text.into_owned();
    }
    let mut head = String::new();
    // The ellipsis takes one column.
    let mut used = 1;
    for cluster in text.graphemes(true) {
        used += cluster.width();
        if used > columns {
            break;
        }
        head += cluster;
    }
    head + "…"
}

/// `text` in at most `most` lines of at most `columns` columns.
pub(super) fn wrapped(text: &str, columns: usize, most: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let text = clipped(text, columns * most);
    let words: Vec<&str> = text.split_whitespace().collect();
    // A cell such as `[1, 0]` stays on one line.
    for word in words.chunk_by(|last, _| last.starts_with('[') && last.ends_with(',') && !last.contains(']')) {
        let word = word.join(" ");
        let is_last = lines.len() == most;
        match lines.last_mut() {
            Some(line) if is_last || line.width() + 1 + word.width() <= columns => put!(*line, " {word}"),
            _ => lines.push(word),
        }
    }
    lines.iter().map(|line| clipped(line, columns)).collect()
}

/// Text that is centred on a point. Not every renderer knows `dominant-baseline`.
pub(super) fn text([x, y]: [i64; 2], size: usize, attributes: &str, content: &str) -> String {
    let y = y + size as i64 * 35 / 100;
    format!(r#"<text x="{x}" y="{y}" font-size="{size}" text-anchor="middle" {attributes}>{}</text>"#, escaped(content))
}

/// A circle, as part of a path.
pub(super) fn ring([x, y]: [i64; 2], r: i64) -> String {
    format!("M{} {y}a{r} {r} 0 1 0 {d} 0a{r} {r} 0 1 0-{d} 0z", x - r, d = 2 * r)
}

/// An upright `X`, as part of a path.
pub(super) fn cross([x, y]: [i64; 2], r: i64) -> String {
    format!("M{} {}l{d} {d}m0-{d}l-{d} {d}", x - r, y - r, d = 2 * r)
}

/// A square with round corners, as part of a path.
pub(super) fn square([x, y]: [i64; 2], r: i64) -> String {
    format!("M{} {}h{s}q9 0 9 9v{s}q0 9-9 9h-{s}q-9 0-9-9v-{s}q0-9 9-9z", x - r + 9, y - r, s = 2 * r - 18)
}

/// The sign `∅`: a small ring with a stroke through it, as part of a path.
pub(super) fn empty_sign([x, y]: [i64; 2]) -> String {
    format!("{}M{} {}l34-34", ring([x, y], 15), x - 17, y + 17)
}

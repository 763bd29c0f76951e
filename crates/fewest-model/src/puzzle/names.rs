//! Names that look the same: they differ only in Unicode form, in padding, or in characters that do not show.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// The form that all such names share.
pub fn look(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii_graphic()) {
        return name.into();
    }
    let shown: String =
        name.chars().filter(|c| !matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')).nfc().collect();
    shown.split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// Of two distinct names that look the same, the odder one, and a clause that names both.
pub fn clash<'a>(names: impl Iterator<Item = &'a str>, is_known: impl Fn(&str) -> bool) -> Option<(&'a str, String)> {
    let mut odd = FxHashMap::default();
    names.map(|name| (name, look(name))).filter(|(name, look)| look != name).find_map(|(name, look)| {
        let other = if is_known(&look) { look.into_owned() } else { odd.insert(look, name)?.to_owned() };
        let [odder, other] = [name, &other].map(|name| fewest_base::words::brief(name).escape_default().to_string());
        Some((name, format!("\"{odder}\" and \"{other}\" look the same, and differ only in padding or Unicode form")))
    })
}

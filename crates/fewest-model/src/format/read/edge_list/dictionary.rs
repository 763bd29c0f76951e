//! The dictionary that NetworkX writes after an edge, in Python's own syntax.

use fewest_base::error::Error;

use crate::format::read::text::offset_in;

/// The values of `weight` and `length` in `dictionary`, which is a slice of `text`, or is empty.
pub(super) fn lengths(text: &str, dictionary: &str) -> Result<[Option<String>; 2], Error> {
    let mut found = [None, None];
    let (mut depth, mut quote, mut is_escaped, mut item) = (0, None, false, 1);
    for (at, c) in dictionary.char_indices() {
        match c {
            _ if std::mem::take(&mut is_escaped) => {}
            _ if quote.is_some() => (is_escaped, quote) = (c == '\\', quote.filter(|&quote| quote != c)),
            '\'' | '"' => quote = Some(c),
            '{' | '[' | '(' => depth += 1,
            ',' | '}' if depth == 1 => {
                let (key, value) =
                    dictionary[std::mem::replace(&mut item, at + 1)..at].split_once(':').unwrap_or_default();
                if let Some(index) =
                    ["weight", "length"].iter().position(|name| key.trim().trim_matches(['\'', '"']) == *name)
                {
                    // NumPy's numbers are written as `np.float64(2.5)`.
                    let number = value.rsplit('(').next().unwrap_or(value).trim().trim_matches([')', '\'', '"']);
                    found[index] = Some(number.to_owned());
                }
                if c == '}' {
                    return Ok(found);
                }
            }
            '}' | ']' | ')' => depth -= 1,
            _ => {}
        }
    }
    if dictionary.is_empty() {
        Ok(found)
    } else {
        Err(Error::at(offset_in(text, dictionary), "this `{` is never closed"))
    }
}

//! The dictionary that NetworkX writes after an edge, in Python's own syntax.

use fewest_base::error::Error;

use crate::format::read::text::offset_in;

/// The keys and values of `dictionary`, which is a slice of `text`, or is empty.
pub(super) fn items<'a>(text: &str, dictionary: &'a str) -> Result<Vec<(&'a str, &'a str)>, Error> {
    let mut items = Vec::new();
    let mut depth = 0;
    let mut quote = None;
    let mut is_escaped = false;
    // The key of the item at hand, and where the part after that begins.
    let mut key = None;
    let mut start = 1;
    for (at, c) in dictionary.char_indices() {
        match c {
            _ if is_escaped => is_escaped = false,
            _ if quote.is_some() => (is_escaped, quote) = (c == '\\', quote.filter(|&quote| quote != c)),
            '\'' | '"' => quote = Some(c),
            '{' | '[' | '(' => depth += 1,
            ':' if depth == 1 && key.is_none() => {
                key = Some(bare(&dictionary[start..at]));
                start = at + 1;
            }
            ',' | '}' if depth == 1 => {
                let part = bare(&dictionary[start..at]);
                match key.take() {
                    Some(key) => items.push((key, part)),
                    None if part.is_empty() => {}
                    None => return Err(Error::at(offset_in(text, part), "an attribute is written as `'name': value`")),
                }
                if c == '}' {
                    return Ok(items);
                }
                start = at + 1;
            }
            '}' | ']' | ')' => depth -= 1,
            _ => {}
        }
    }
    if dictionary.is_empty() {
        Ok(items)
    } else {
        Err(Error::at(offset_in(text, dictionary), "this `{` is never closed"))
    }
}

/// A value without its quotes, and without its type as in `np.float64(2.5)` or `np.True_`.
fn bare(value: &str) -> &str {
    let value = value.trim();
    let call = value.strip_suffix(')').filter(|_| value.starts_with(char::is_alphabetic));
    let argument = call.and_then(|call| Some(call.split_once('(')?.1));
    let constant = || value.strip_prefix("np.")?.strip_suffix('_');
    argument.or_else(constant).unwrap_or(value).trim_matches(['\'', '"'])
}

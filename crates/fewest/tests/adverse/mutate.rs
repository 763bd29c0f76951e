//! Seeded damage to bytes and to JSON values.

use fastrand::Rng;
use serde_json::{Value, json};

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "-1",
    "64",
    "65536",
    "1000000000",
    "2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "100000000000000000000000000000",
];

const MARKS: &str = "\n\r\t \"'\\[]{}(),:=.#?/|-_*0x@é♞→\u{feff}\u{1b}\u{0}\u{301}";
const WORDS: [&str; 22] = [
    "knight", "queen", "bishop", "glide", "jump", "mirror", "line", "plane", "runs", "any_of", "null", "true", "[]",
    "{}", "\"?\"", "\\u", "1e9", "0.5", "->", "repeat", "end", "a1",
];

/// One to three edits of `text`. `other` lends pieces.
pub fn bytes(text: &[u8], other: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut text = text.to_vec();
    for _ in 0..rng.choice([1, 1, 1, 2, 3]).unwrap() {
        let span = |text: &[u8], rng: &mut Rng| {
            let start = rng.usize(..=text.len());
            start..text.len().min(start + rng.choice([1, 1, 2, 5, 20]).unwrap())
        };
        let place = span(&text, rng);
        let run = |is_part: fn(&u8) -> bool| {
            let start = place.start + text[place.start..].iter().position(is_part).unwrap_or(0);
            start..start + text[start..].iter().take_while(|byte| is_part(byte)).count()
        };
        let mark = rng.choice(MARKS.chars().collect::<Vec<_>>()).unwrap().to_string().into_bytes();
        let (range, new) = match rng.u8(..12) {
            0 => (place, Vec::new()),
            1 => (place.start..text.len(), Vec::new()),
            2 => (place.start..place.start, text[place].repeat(rng.choice([1, 2, 40]).unwrap())),
            3 => (place, other[span(other, rng)].to_vec()),
            4 => (place, vec![rng.u8(..)]),
            5 => (place.start..place.start, mark),
            6 => (place.start..text.len().min(place.start + 1), mark),
            7 | 8 => (run(u8::is_ascii_alphabetic), rng.choice(WORDS).unwrap().into()),
            _ => (run(u8::is_ascii_digit), rng.choice(NUMBERS).unwrap().into()),
        };
        text.splice(range, new);
    }
    text
}

/// Changes one value somewhere inside `value`, and keeps the whole well formed. `other` lends values.
pub fn value(value: &mut Value, other: &Value, rng: &mut Rng) {
    let descend = rng.u8(..6) > 0;
    match value {
        Value::Object(fields) if descend && !fields.is_empty() => {
            let inner = fields.iter_mut().filter(|(key, _)| *key != "text").collect::<Vec<_>>();
            rng.choice(inner).into_iter().for_each(|(_, inner)| self::value(inner, other, rng));
        }
        Value::Array(items) if !items.is_empty() => {
            let one = rng.usize(..items.len());
            let another = rng.usize(..items.len());
            match rng.u8(..8) {
                0 => _ = items.remove(one),
                1 => items.insert(another, items[one].clone()),
                2 => items.swap(one, another),
                3 => items.truncate(one),
                _ => self::value(&mut items[one], other, rng),
            }
        }
        Value::Number(number) if descend => {
            let near = number.as_i64().unwrap_or(0).wrapping_add(rng.choice([-2, -1, 1, 2, 4]).unwrap());
            *value = if rng.u8(..4) > 0 { json!(near) } else { rng.choice(NUMBERS).unwrap().parse().unwrap() };
        }
        Value::Bool(truth) => *truth = !*truth,
        _ => *value = part_of(other, rng).clone(),
    }
}

fn part_of<'a>(value: &'a Value, rng: &mut Rng) -> &'a Value {
    let inner = match value {
        Value::Object(fields) => rng.choice(fields.values()),
        Value::Array(items) => rng.choice(items),
        _ => None,
    };
    inner.filter(|_| rng.u8(..8) > 0).map_or(value, |inner| part_of(inner, rng))
}

//! The words of names and of values, however they are spelt.

use super::ways::Way;

/// What people and programs write for a value that is missing.
const BLANKS: [&str; 10] = ["", "-", "None", "nan", "NaN", "null", "NULL", "NA", "N/A", "<NA>"];

const YES: &str = "yes y true t 1 1.0 on x ja j wahr oui vrai si sí";
const NO: &str = "no n false f 0 0.0 off nein falsch non faux";

const WAYS: [(Way, &str); 4] = [
    (Way::Forward, "oneway 1way unidirectional forward forwards fwd ft fromto -> --> => > →"),
    (Way::Backward, "backward backwards bwd reverse reversed tf tofrom <- <-- <= < ←"),
    (Way::Both, "twoway 2way bidirectional both bothways bothdirections undirected <-> <--> <=> <> ↔"),
    (Way::Closed, "closed blocked disabled inactive unavailable impassable outofservice shut gesperrt"),
];
const OPEN: &str = "open ok active enabled available passable inservice free clear normal offen frei";

/// A text that has a word which begins so speaks of direction or closure, whichever column it stands in.
const TELLING: &str = "oneway twoway bidirectional unidirectional closed blocked disabled inactive impassable outofservice noentry \
    gesperrt einbahn";

/// Whether a list of words, parted by spaces, has this one.
pub(super) fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of `One way`, `one_way` and `oneWay` alike, in lower case.
pub(super) fn split(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut last = ' ';
    for letter in text.chars() {
        if letter.is_alphanumeric() {
            let begins_word = !last.is_alphanumeric() || (last.is_lowercase() && letter.is_uppercase());
            match words.last_mut() {
                Some(word) if !begins_word => word.extend(letter.to_lowercase()),
                _ => words.push(letter.to_lowercase().collect()),
            }
        }
        last = letter;
    }
    words
}

/// Whether the words, run together from some word on, begin with one of the stems.
pub(super) fn has_stem(words: &[String], stems: &str) -> bool {
    let joined = words.concat();
    let mut rest = joined.as_str();
    for word in words {
        if stems.split(' ').any(|stem| rest.starts_with(stem)) {
            return true;
        }
        rest = &rest[word.len()..];
    }
    false
}

pub fn is_blank(value: &str) -> bool {
    BLANKS.contains(&value.trim())
}

/// Yes or no.
pub fn switch(value: &str) -> Option<bool> {
    let value = value.trim().to_lowercase();
    if has(YES, &value) { Some(true) } else { has(NO, &value).then_some(false) }
}

/// A value as the lists here have it. An arrow has no words.
fn plain(value: &str) -> String {
    let words = split(value);
    if words.is_empty() { value.trim().to_owned() } else { words.concat() }
}

/// The way that a value such as `one-way`, `<->` or `closed` names.
pub(super) fn way(value: &str) -> Option<Way> {
    let value = plain(value);
    WAYS.into_iter().find(|(_, names)| has(names, &value)).map(|(way, _)| way)
}

pub(super) fn says_open(value: &str) -> bool {
    has(OPEN, &plain(value))
}

/// Whether a value speaks of direction or closure, even under a name that does not.
pub(super) fn is_telling(value: &str) -> bool {
    let is_arrow = value.contains(['<', '>', '←', '→', '↔']) && value.chars().count() > 1;
    let names_direction = has("forward backward reverse", &plain(value)) || (is_arrow && way(value).is_some());
    names_direction || has_stem(&split(value), TELLING)
}

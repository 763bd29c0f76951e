//! TOML, JSON, JSON Lines and Rush Hour lists, with their diagrams, FENs, rules and drawn walls.
#![no_main]

use fewest::Reader;
use fewest_fuzz::{budget, examine};

/// The target `files` has the formats that a puzzle names. Here no input may choose a file to be opened.
fn may_name_a_file(text: &str) -> bool {
    let text = text.to_lowercase();
    let is_named = |rest: &str| !rest.trim_start_matches(['"', ' ', '=', ':']).starts_with('[');
    ["map", "site", "version", "\t", "\\u", "\\x", "\0"].iter().any(|part| text.contains(part))
        || ["edges", "arcs"].iter().any(|key| text.split(key).skip(1).any(is_named))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if may_name_a_file(text) {
        return;
    }
    let Ok(mut stream) = Reader::default().stream(text.as_bytes(), "-") else { return };
    while let Some(source) = stream.next_source(&budget()) {
        match source {
            Ok(mut source) => std::iter::from_fn(|| source.next_puzzle(&budget())).for_each(examine),
            Err(error) => examine(Err(error)),
        }
    }
});

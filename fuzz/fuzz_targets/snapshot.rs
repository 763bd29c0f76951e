//! The bytes that a pickled puzzle holds.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| fewest_fuzz::examine(fewest::Puzzle::from_bytes(input)));

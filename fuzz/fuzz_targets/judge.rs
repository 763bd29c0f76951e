//! The three contest problems' formats.
#![no_main]

use fewest::{Contest, judge};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for contest in [Contest::Swap, Contest::Checkers, Contest::Bishop] {
        match judge(contest, input) {
            Ok(output) => assert!(output.is_empty() || output.ends_with('\n')),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
});

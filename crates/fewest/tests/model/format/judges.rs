//! The checkers' and the bishop's formats. The maze's has its own tests.

use fewest::{Contest, judge};

use super::spellings::as_saved;

#[test]
fn answers_do_not_depend_on_how_the_input_was_saved() {
    for (contest, input, output) in [
        (Contest::Checkers, "3 1 2\n5 0 3\n", "YES\n2\n"),
        (Contest::Checkers, "0 1 2\n0 1 4294967298\n", "NO\n"),
        (Contest::Checkers, "-100000000000000000000 -99999999999999999999 1\n-1 0 1\n", "YES\n99999999999999999999\n"),
        (Contest::Bishop, "4\n1 1 8 8\n3 3 3 3\n1 1 1 3\n8 1 8 2\n", "1\n0\n2\n-1\n"),
        (Contest::Bishop, "0\n", ""),
    ] {
        for saved in as_saved(input) {
            assert_eq!(judge(contest, &saved[..]).as_deref(), Ok(output), "{input}");
        }
    }
}

#[test]
fn bad_input_is_placed_and_named() {
    for (contest, input, message) in [
        (Contest::Checkers, "1 2 3\n4 5", "line 2, column 4: the input ends early: it has 5 of the 6 integers"),
        (Contest::Checkers, "1 2 1\n4 5 6", "line 1, column 5: two pieces start on one cell"),
        (Contest::Checkers, "1 2 3\n4 five 6", "line 2, column 3: `five` is not an integer"),
        (Contest::Checkers, "1 2 3\n4 5 6 7", "line 2, column 7: the input goes on"),
        (
            Contest::Bishop,
            "99999999999999\n1 1 2 2\n",
            "line 2, column 8: the input ends early: the header promises 99999999999999",
        ),
        (Contest::Bishop, "1\n1 1 9 2\n", "line 2, column 5: 9 is off the board"),
        (Contest::Bishop, "-1\n", "line 1, column 1: the number of queries cannot be negative"),
    ] {
        let error = judge(contest, input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

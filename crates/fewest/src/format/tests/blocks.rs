//! Blocks, cars, thin walls, goals with choices and Rush Hour's lines.

use super::bad_input::refused;
use crate::testing::{optimum, puzzle, solve_checked};

fn fewest(text: &str) -> Option<u64> {
    optimum(&solve_checked(&puzzle(text)))
}

#[test]
fn each_key_has_its_stated_meaning() {
    for (text, cost) in [
        ("start = 'XX.'\ngoal.X.exit = [[0, 0]]", Some(1)),
        ("start = 'X.o.'\nmoves = 'rook'\ngoal = { X = { exit = [[3, 0]] }, '*' = '?' }", None),
        ("start = 'a..b.'\ngoal = { a = [2, 0], '*' = '?' }", Some(2)),
        ("start = '.a...'\ngoal = ['....a', 'a....']", Some(1)),
        ("start = 'a..b/....'\ngoal = 'ab'\nanywhere = true", Some(2)),
        ("blocks = true\nstart = 'aa.bb'\ngoal = 'bbaa.'", None),
        ("blocks = true\nstart = 'aa.bb'\ngoal = 'bbaa.'\nalike = [['a', 'b']]", Some(1)),
        ("blocks = true\nmoves = 'car'\nstart = 'aa../....'\ngoal = '..../aa..'", None),
        ("start = 'a./..'\ngoal = '.a/..'\nwalls = [[[0, 0], [1, 0]]]", Some(3)),
        ("start = 'a./..'\ngoal = '.a/..'\nwalls = '+-+-+/| | |/+ + +/|   |/+-+-+'", Some(3)),
        ("start = 'a../...'\ngoal = '.../..a'\nmoves = 'knight'\nwalls = [['a2', 'b2'], ['a2', 'a1']]", Some(1)),
        ("start = 'a..b'\ngoal = '..ab'\nmoves = { glide = [0, 1], against = 'piece' }", Some(1)),
        ("start = 'a...'\ngoal = '...a'\nmoves = { glide = [0, 1], against = 'piece' }", None),
    ] {
        assert_eq!(fewest(text), cost, "{text}");
    }
}

#[test]
fn a_rush_hour_line_may_stand_between_counts() {
    let board = "ooooooooooBoAAooBooooooooooooooooooo";
    for line in [board.to_owned(), format!("02 {board} 99\r\n"), board.replace('o', ".")] {
        assert_eq!(fewest(&line), Some(2), "{line}");
    }
    assert_eq!(fewest("ooooooooooooAAoooxoooooooooooooooooo"), None);
}

#[test]
fn what_has_no_meaning_is_refused_at_its_place() {
    refused("blocks = true\nstart = 'aa/..'\ngoal = '^a./a.'", "another shape");
    refused("blocks = true\nstart = 'aab.'\ngoal = '????'\nalike = [['a', ^'b']]", "their shapes differ");
    refused("blocks = true\nstart = 'aa/a.'\ngoal = '??/??'\nmoves = ^'car'", "bent");
    refused("blocks = true\nstart = 'a.'\ngoal = '.a'\nmoves = ^'car'", "one cell");
    refused("blocks = true\nstart = 'aa.'\ngoal = '.aa'\nmoves = ^'knight'", "is a block");
    refused("start = 'a..'\ngoal = '..a'\nwalls = [^['a1', 'c1']]", "neighbours");
    refused("start = 'a..'\ngoal = '..a'\nwalls = '^+-+-+-+/+-+-+-+'", "7 characters by 3");
    refused("start = 'a./..'\ngoal = '.a/..'\nmoves = ^'king'\nwalls = [['a1', 'b1']]", "diagonal");
    refused("^ooooooooooBoAAooBoooooooooooooooooo", "36 characters, and this has 35");
}

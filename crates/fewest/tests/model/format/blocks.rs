//! Blocks, cars, thin walls, goals with choices and Rush Hour's lines.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest_base::budget::{Budget, Stop};
use fewest_model::format::Reader;
use fewest_model::puzzle::Puzzle;
use fewest_testing::{optimum, puzzle, solve_checked};

use super::bad_input::refused;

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
    for line in
        [board.to_owned(), format!("02 {board} 99\r\n"), board.replace('o', "."), format!(",,\n2,{board},99\n\"\"\n,,")]
    {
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

#[test]
fn what_would_take_long_to_lay_out_is_refused_or_keeps_the_limits() {
    let block = |side: usize, width: usize| {
        let row = |y: usize| "A".repeat(if y < side { side } else { 0 });
        let start: Vec<_> = (0..width).map(|y| format!("{:.<width$}", row(y))).collect();
        let goal = format!("{}/", "?".repeat(width)).repeat(width).replacen('?', ".", 1);
        format!("blocks = true\nstart = '{}'\ngoal = '{goal}'", start.join("/"))
    };
    let error = block(100, 200).parse::<Puzzle>().unwrap_err();
    assert_eq!(error.message(), "`A` has 10000 cells, so it may be given at most 26843 to end on, not 39999");

    // Reading this small file alone polls the budget a few times at most.
    let polls = AtomicUsize::new(0);
    let budget = Budget::unlimited().stop_when(move || (polls.fetch_add(1, Relaxed) > 50).then_some(Stop::Interrupt));
    assert_eq!(Reader::default().parse(&block(20, 60), &budget).unwrap_err().stopped(), Some(Stop::Interrupt));

    let alike = |labels: &str| {
        let list = labels.chars().collect::<Vec<_>>();
        let budget = Budget::unlimited().memory_limit(1 << 20);
        let text =
            format!("blocks = true\nstart = '{labels}.'\ngoal = '.{labels}'\nmoves.a = 'rook'\nalike = {list:?}");
        Reader::default().parse(&text, &budget)
    };
    assert_eq!(alike("abcd").unwrap().goals().len(), 24);
    assert_eq!(alike("abcdefgh").unwrap_err().stopped(), Some(Stop::Memory));
    assert!(alike("abcdefghij").unwrap_err().message().contains("too many ways"));
}

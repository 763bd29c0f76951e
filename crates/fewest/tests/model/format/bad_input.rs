//! Each refusal names its place and its cause.

use fewest_model::puzzle::Puzzle;

/// `^` in the text marks where the error must point.
#[track_caller]
pub(super) fn refused(marked: &str, cause: &str) {
    let before = marked.split('^').next().unwrap();
    let place = (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap().chars().count() + 1);
    let error = marked.replace('^', "").parse::<Puzzle>().expect_err(marked);
    assert!(error.message().contains(cause), "{marked}\n{error}");
    assert_eq!(error.place(), Some(place), "{marked}\n{error}");
}

const ENDS: &str = "start = 'A.'\ngoal = '.A'\n";

#[test]
fn diagrams() {
    refused("start = '''\nA..\n  ^..\n'''\ngoal = 'A'", "ragged rows: row 2 has 2 cells, and row 1 has 3");
    refused(r#"{"start": "\u265e..\n^..", "goal": "A"}"#, "ragged rows");
    refused("start = 'A^*.'\ngoal = '..A'", "`*` is reserved");
    refused("start = '1,^,2,.'\ngoal = '.'", "nothing stands between");
    refused("start = 'A^?'\ngoal = '.A'", "`?` belongs in the goal");
    refused("start = 'A.'\ngoal = '^..A'", "sizes disagree: this is 3x1, and the board is 2x1");
    refused("start = 'A..'\ngoal = '.^#A'", "[1, 0] is a wall here");
    refused("start = 'A..'\ngoal = '.A^A'", "more of `A` than the start");
    refused("start = 'A..'\ngoal = '.A^B'", "the goal has `B`, but the start has no such piece");
    refused("start = 'AB.'\ngoal = ^'.A.'", "no place for `B`");
    refused("start = ^'..'\ngoal = '..'", "no piece");
    refused("board = 'line'\nstart = ^'A.'\ngoal = '.A'", "needs a bounded grid");
    refused("start = { fen = '8/^p7' }\ngoal = { fen = '8/8' }", "pawn");
    refused("start = { fen = 'K7/^7' }\ngoal = { fen = '8/8' }", "ragged");
}

#[test]
fn tables() {
    let on =
        |board: &str, start: &str, goal: &str| format!("board = {board}\nstart = {{ {start} }}\ngoal = {{ {goal} }}");
    refused(&on("'.#'", "A = ^[1, 0]", "A = [0, 0]"), "[1, 0] is a wall");
    refused(&on("'3x3'", "A = [0, 0]", "A = ^'d1'"), "d1 is off the 3x3 board");
    refused(&on("'3x3'", "A = [0, 0], B = ^'a3'", "A = '?', B = '?'"), "two pieces start on one cell");
    refused(&on("'line'", "A = [0, 1]", "A = [5, ^5]"), "two pieces end on one cell");
    refused(&on("'line'", "A = [0, 1]", "A = ^5"), "no place for `A`");
    refused(&on("'line'", "A = [0, 1]", "A = { any_of = ^[5] }"), "1 cell for 2 pieces");
    refused(&on("'line'", "A = 0", "A = { ^anyof = [5] }"), "did you mean `any_of`");
    refused(&on("'plane'", "A = [0, ^1.5]", "A = '?'"), "not written as an integer");
    refused(&on("'plane'", "A = ^[0, 1, 2]", "A = '?'"), "expected a cell");
    refused(&on("'line'", "^leap = 0", "leap = 1"), "cannot be a label");
    refused(&on("^'0x4'", "A = 0", "A = 1"), "at least one column");
    refused(&on("^'plain'", "A = 0", "A = 1"), "did you mean `plane`");
    refused(&on("{ edges = [['a', 'b']], ^directed = true }", "A = 'a'", "A = 'b'"), "under `arcs`");
    refused(&on("{ edges = [['hall', 'dock']] }", "A = ^'hal'", "A = 'dock'"), "did you mean `hall`");
    refused(&on("{ map = ^'nowhere.map' }", "A = 'a1'", "A = 'b1'"), "no file `nowhere.map`");
    refused(&(on("{ edges = [['a', 'b']] }", "A = 'a'", "A = 'b'") + "\nmoves = ^'rook'"), "only rules are \"step\"");
    refused("start = ^{ A = [0, 0] }\ngoal = { A = [1, 1] }", "`board` is missing");
}

#[test]
fn keys_and_rules() {
    for (line, cause) in [
        ("^move = 'rook'", "unknown key `move`; did you mean `moves`?"),
        ("^START = 'A.'", "given twice"),
        ("moves = ^'nite'", "the names are step, knight"),
        ("moves = ['rook', ^'knigth']", "did you mean `knight`?"),
        ("moves = { ^laep = [1, 2] }", "did you mean `leap`?"),
        ("moves = { leap = ^[0, 0] }", "must not be zero"),
        ("moves = { leap = ^[1] }", "an offset of two integers"),
        ("moves = { leap = [0, 1], toward = ^[] }", "no offset"),
        ("moves = { leap = [0, 1], toward = [^'rihgt'] }", "did you mean `right`?"),
        ("moves = { leap = [0, 1], over = ^'other' }", "belongs to a `jump`"),
        ("moves = { ^Z = 'rook' }", "the start has no such piece"),
        ("count = ^'turns'", "\"moves\", \"runs\" or \"pushes\""),
        ("alternate = ['A', ^'white']", "no such side"),
        ("sides = { w = ['A'], b = [^'A'] }", "on two sides"),
        ("no_attack = ^'no'", "true or false"),
        ("format = ^2", "format = 1"),
    ] {
        refused(&format!("{ENDS}{line}"), cause);
    }
    refused("^start = 'A.'", "`goal` is missing");
}

#[test]
fn syntax_and_limits() {
    refused("^", "empty");
    refused("start = '''\nA.^", "ends early");
    refused("{\"start\": \"A.\",\n\"goal\": [^", "ends early");
    refused(r#"{"board": "line", "start": {"A": 0, ^"A": 1}, "goal": {"A": 2}}"#, "given twice");
    refused(
        &format!("{{\"title\": {}^{}{}}}", "[".repeat(32), "[".repeat(90_000), "]".repeat(90_032)),
        "nest at most 32",
    );
    refused(
        &format!("board = 'line'\nstart = {{ A = ^{} }}\ngoal = {{ A = 0 }}", "9".repeat(200_001)),
        "at most 200000 digits",
    );
    refused("start = { fen = '^K999999999999' }\ngoal = { fen = 'K' }", "1 to 268435456 cells");
    assert!(format!("title = {}", "[".repeat(100_000)).parse::<Puzzle>().is_err());
}

#[test]
fn a_look_alike_from_a_word_processor_is_named() {
    for (text, cause) in
        [("start\u{a0}= 'A.'", "no-break space"), ("start = “A.”", "curly quote"), ("{“start”: \"A.\"}", "curly quote")]
    {
        let error = text.parse::<fewest_model::puzzle::Puzzle>().unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

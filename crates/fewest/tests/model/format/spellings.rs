//! Files as people save and type them give the clean file's answer.

use fewest_base::budget::Budget;
use fewest_model::format::Reader;
use fewest_model::puzzle::Puzzle;
use fewest_testing::{json_of, optimum, puzzle, solve_checked};

/// The ways in which editors save one text.
pub(super) fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    vec![
        windows.clone().into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{windows}").into(),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        text.trim_end().into(),
        format!("\n \n{text}\n\n").into(),
        text.lines().map(|line| format!("  \t{line}  \n")).collect::<String>().into(),
        text.replace('\t', "   ").into(),
    ]
}

#[test]
fn every_way_of_saving_gives_the_same_answer() {
    let toml =
        "title = 'Rössel'\nmoves = 'knight'\nstart = '''\n♞.♞\n...\n♘.♘\n'''\ngoal = \"\"\"\n♘.♘\n...\n♞.♞\n\"\"\"\n";
    let json = "{\"moves\": \"knight\",\n\"start\": \"♞.♞/.../♘.♘\",\n\"goal\": \"♘.♘\\n...\\n♞.♞\"}\n";
    let budget = Budget::unlimited();
    let clean = json_of(&solve_checked(&puzzle(toml)));
    let saved: Vec<_> = as_saved(toml).into_iter().chain(as_saved(json)).collect();
    for bytes in &saved {
        let read = Reader::default().read(&bytes[..], "-", &budget).unwrap().only_puzzle(&budget).unwrap();
        assert_eq!(json_of(&solve_checked(&read)), clean);
    }
    assert_eq!(saved.len(), 18);
    let latin = Reader::default().read(&b"\ntitle = 'R\xf6ssel'"[..], "x.toml", &budget).unwrap_err();
    let advice = "this is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8";
    assert_eq!(latin.to_string(), format!("x.toml:2:11: {advice}"));
    assert_eq!(Reader::default().read(&b"a\0=\0"[..], "x.toml", &budget).unwrap_err().message(), advice);
}

#[test]
fn every_spelling_means_what_it_says() {
    for (text, fewest) in [
        ("START = '10 11/12 .'\nGoal = '10,11/.,12'\nMOVES = 'Step'\nCount = 'MOVES'", 1),
        ("start = '| 1 | 2 |/| 3 | 0 |'\ngoal = '1 2/0 3'", 1),
        ("start = '0_/12'\ngoal = '_0/12'", 1),
        ("start = '0.'\ngoal = '.0'", 1),
        ("start = '♞\u{fe0f}..'\ngoal = '..♞\u{fe0f}'", 2),
        ("board = '8 X 8'\nmoves = 'KNIGHT'\nstart = { N = 'A1' }\ngoal = { N = [['7', 0.0]] }", 6),
        (
            "board = { edges = [[1, 2], ['2', 3]], cells = [9] }\nstart = { 7 = 1, 8 = 9 }\ngoal = { 7 = '3', 8 = '?' }",
            2,
        ),
        (
            r#"{"board": "line", "start": {"A": 100000000000000000000}, "goal": {"A": "+100000000000000000003"}, "title": null}"#,
            3,
        ),
        ("board = '4x1'\nstart = { b = [[0, 0], [1, 0]] }\ngoal = { b = [[3, 0], '?'] }", 2),
        ("board = '4x1'\nstart = { b = ['a1', 'b1'] }\ngoal = { b = { ANY_OF = ['b1', 'c1', 'd1'] } }", 2),
        ("start = 'A.#/...'\ngoal = '???/??A'", 3),
        ("start = 'A.#/b..'\ngoal = '.A?/..?'", 3),
        ("oooooooooooooooooooooAAoBooooooBooooooooooooooooo", 2),
        ("ooooooooooAAooooooooooooo 1", 1),
        ("start = { fen = 'k2/3/2K b - - 0 1' }\ngoal = { fen = '1k1/3/2K w' }\nalternate = ['black', 'white']", 1),
        ("board = '...'\nstart = { A = 'a1' }\ngoal = '..A'", 2),
        ("start = { fen = '8/8/8/8/8/8/8/RN6 w - - 0 1' }\ngoal = { FEN = '7R/8/8/8/8/2N5/8/8' }", 3),
        ("start = { fen = 'k2/3/K2' }\ngoal = { fen = '2k/3/K2' }\nalternate = ['black', 'white']", 4),
        ("start = { fen = 'R9/10' }\ngoal = { fen = '9R/10' }\nmoves = 'step'", 9),
    ] {
        assert_eq!(optimum(&solve_checked(&puzzle(text))), Some(fewest), "{text}");
    }
}

#[test]
fn a_goal_with_too_few_cells_is_impossible() {
    for text in [
        "start = 'A#'\ngoal.A = { any_of = [] }",
        "start = 'A.'\ngoal.A = { exit = [] }",
        "start = 'AA.'\ngoal.A = { any_of = ['c1'] }",
        "start = 'AA.'\nblocks = true\ngoal.A = { any_of = [] }",
        "board = '90x90'\nstart.A = [[0, 0], [5, 5], [9, 9]]\ngoal.A = { any_of = [[1, 1], [2, 2]] }",
        "board = 'plane'\nstart.A = [0, 0]\ngoal.A = { any_of = [] }",
        "board = 'plane'\nstart.A = [[0, 0], [5, 5]]\ngoal.A = { any_of = [] }",
    ] {
        assert_eq!(optimum(&solve_checked(&puzzle(text))), None, "{text}");
    }
}

#[test]
fn a_fen_and_alternate_agree_on_who_moves_first() {
    let goal = "goal = { fen = '1k1/3/2K' }";
    for (turn, keys, cause) in [
        ("b", "alternate = ['white', 'black']", "the FEN says that Black moves first"),
        ("w", "alternate = ['black', 'white']", "the FEN says that White moves first"),
        ("b", "sides = { us = 'K', them = 'k' }\nalternate = ['us', 'them']", "begins with `us`"),
    ] {
        super::bad_input::refused(&format!("start = {{ fen = 'k2/3/2K ^{turn} - - 0 1' }}\n{goal}\n{keys}"), cause);
    }
}

#[test]
fn a_bad_line_of_json_lines_spoils_only_itself() {
    let good = r#"{"start": "A.", "goal": ".A"}"#;
    let budget = Budget::unlimited();
    let text = format!("{{\"start\": \n{good}\n\n{good}\n");
    let mut source = Reader::default().read(text.as_bytes(), "-", &budget).unwrap();
    let lines: Vec<_> = std::iter::from_fn(|| source.next_puzzle(&budget))
        .map(|read| read.err().and_then(|error| error.place()))
        .collect();
    assert_eq!(lines, [Some((1, 10)), None, None]);
    assert!(format!("{good}\n{good}").parse::<Puzzle>().unwrap_err().message().contains("this is a second"));
}

#[test]
fn edge_lists_are_read_as_networkx_writes_them() {
    let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    let load = |edges: &[u8], start: &str, goal: &str| {
        std::fs::write(folder.path().join("g.edgelist"), edges).unwrap();
        let text =
            format!("board = {{ edges = 'g.edgelist' }}\nstart = {{ A = '{start}' }}\ngoal = {{ A = '{goal}' }}");
        std::fs::write(folder.path().join("p.toml"), text).unwrap();
        Puzzle::load(folder.path().join("p.toml")).map(|puzzle| optimum(&solve_checked(&puzzle)))
    };
    for edges in as_saved("# a path\n0 1 {}\n1\t2\n2,3,{'colour': 'red'}\n3 4 # last\n") {
        assert_eq!(load(&edges, "0", "4"), Ok(Some(4)));
    }
    assert_eq!(load(b"(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}", "(0, 0)", "(1, 1)"), Ok(Some(2)));
    for weighted in ["a b\nb c {'weight': 2}", "a b\nb c 2.5", "a b\nb c {'length': 7}"] {
        let error = load(weighted.as_bytes(), "a", "c").unwrap_err().to_string();
        assert!(error.contains("g.edgelist:2:1: ") && error.contains("all lanes have one"), "{error}");
    }
}

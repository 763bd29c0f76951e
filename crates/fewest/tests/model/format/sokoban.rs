//! Sokoban files and LURD.

use fewest::{Answer, Budget, Count, Error, Puzzle, Reader, Ruling, Status, check};
use fewest_testing::{check_text, puzzle, solve_checked};

const LEVEL: &str = "  ####\n###  #\n#@$ .#\n# *  #\n######\n";

fn read_all(reader: &Reader, text: &str, name: &str) -> Vec<Result<Puzzle, Error>> {
    let budget = Budget::unlimited();
    match reader.read(text.as_bytes(), name, &budget) {
        Ok(mut source) => std::iter::from_fn(|| source.next_puzzle(&budget)).collect(),
        Err(error) => vec![Err(error)],
    }
}

fn levels(text: &str) -> Vec<Result<Puzzle, Error>> {
    read_all(&Reader::default(), text, "a.xsb")
}

fn without_title(mut puzzle: Puzzle) -> String {
    puzzle.setting_mut().title = None;
    puzzle.to_json().unwrap()
}

#[test]
fn every_spelling_gives_the_same_level() {
    let keys = "moves = { P = ['step', 'push'], B = 'none' }\ngoal = { P = '?', B = [[4, 2], [2, 3]] }\n\
                board = '######/###..#/#....#/#....#/######'\nstart = { P = [1, 2], B = [[2, 2], [2, 3]] }";
    let expected = without_title(puzzle(keys));
    let spellings = [
        LEVEL.to_owned(),
        LEVEL.replace('\n', "  \r\n"),
        LEVEL.replace(' ', "-"),
        LEVEL.replace(' ', "_"),
        LEVEL.replace(' ', "\u{a0}"),
        LEVEL.replace('@', "p").replace('$', "b").replace('*', "B"),
        LEVEL.lines().map(|line| format!("   {line} ; a comment\n")).collect(),
        "--4#|3#--#|#pb-.#|#-B2-#|6#".to_owned(),
        "2-2(2#)|\n3#2-#|#@$-.#|\n#-*--#\n2(3#)|".to_owned(),
        format!("\u{feff}:: A note\n; 1\n==========\n##########\n\n#1\n{LEVEL}------\nAuthor: x = y\n\nSolution\nRR\n"),
        format!("{LEVEL}\nSolution/Moves\nlurdlurdlurdlurdlurdlurdlurdlurd\n3r4U\n"),
    ];
    for text in spellings {
        for name in ["a.xsb", "A.SOK", "a.txt", "-"] {
            let read: Vec<_> =
                read_all(&Reader::default(), &text, name).into_iter().map(|level| level.map(without_title)).collect();
            assert_eq!(read, [Ok(expected.clone())], "{name}: {text}");
        }
    }
    let commented = format!("{}{keys}", LEVEL.lines().map(|line| format!("#{line}\n")).collect::<String>());
    assert_eq!(without_title(puzzle(&commented)), expected);
}

#[test]
fn the_format_allows_odd_boards() {
    let cases = [
        // A box on a goal in the outer wall, an empty row inside, a spare box, and no box.
        ("#####\n*@$.#\n#####", 1),
        ("#####\n#@$.#\n#####\n-\n# * #", 1),
        ("######\n#@$ .#\n# $  #\n######", 2),
        ("###\n#@#\n###", 0),
    ];
    for (text, moves) in cases {
        let [Ok(level)] = &levels(text)[..] else { panic!("{text}: {:?}", levels(text)) };
        assert_eq!(solve_checked(level).cost, Some(moves.into()), "{text}");
    }
}

#[test]
fn titles_come_from_title_lines_and_from_notes() {
    let text = format!(
        "Collection: Some\nTitle: Of the file\n\nOne\n\n{LEVEL}Author: A\n\nSolution\nRR\n\n{LEVEL}Title: Two\n\n\
         ; 3\n{LEVEL}\nTitle: Four\n{LEVEL}\nNotes that\nrun on\n{LEVEL}Six\n{LEVEL}"
    );
    let titles: Vec<_> = levels(&text).into_iter().map(|level| level.unwrap().title().unwrap().to_owned()).collect();
    assert_eq!(titles, ["One", "Two", "Level 3", "Four", "Level 5", "Six"]);
    assert_eq!(puzzle(LEVEL).title(), None);
}

#[test]
fn a_bad_level_is_named_with_its_place_and_loses_no_other() {
    let cases = [
        ("#####\n# $.#\n#####", "7:1: level 2: there is no pusher"),
        ("######\n#@$.@#\n######", "8:5: level 2: this is a second pusher"),
        ("######\n#@$..#\n######", "8:5: level 2: there are fewer boxes than targets: 1 for 2 targets"),
        ("### ##\n#@$ .#\n######", "7:4: level 2: the outer wall has a gap at [3, 0]"),
        ("######\n#@$ .#\n#   \n######", "9:2: level 2: the outer wall has a gap at [5, 2]"),
        ("##### #\n#@* $.#\n#######", "7:6: level 2: the outer wall has a gap at [5, 0]"),
        ("5#|#@$.#|5", "7:10: level 2: the run length is broken: this count stands before the end"),
        ("5#|#@$.#3|5#", "7:9: level 2: the run length is broken"),
        ("5#|#@$.#|5(#", "7:11: level 2: the run length is broken: this `(` has no `)`"),
        ("5#|#@$.#|5#)", "7:12: level 2: the run length is broken: this `)` has no `(`"),
        ("5#|#@0$.#|5#", "7:6: level 2: the run length is broken: it stands for nothing"),
        ("5#|#@$.#|99999999999999999999999#", "7:10: level 2: this run length is too long"),
        ("5#|#@$.#|99(99(99(99#)))", "7:16: level 2: this run length is too long"),
        ("999#|#@$.#|300(#|)", "7:1: level 2: the board is too large"),
        ("######\n#@$x.#\n######", "8:4: level 2: `x` is no mark"),
        ("######\n#@$ .x\n######", "8:6: level 2: `x` is no mark"),
        ("#####\n\t#@$.#\n#####", "8:1: level 2: a tab"),
    ];
    for (bad, message) in cases {
        let read = levels(&format!("{LEVEL}\n{bad}\n\n{LEVEL}"));
        let [Ok(_), Err(error), Ok(_)] = &read[..] else { panic!("{bad}: {read:?}") };
        assert!(error.to_string().starts_with(&format!("a.xsb:{message}")), "{bad}: {error}");
    }
    assert!(levels("Notes alone")[0].as_ref().unwrap_err().message().contains("no Sokoban board"));
}

#[test]
fn a_reader_picks_one_level_of_any_file_and_sets_its_count() {
    let second = Reader { level: Some(2), count: Some(Count::Runs), ..Reader::default() };
    let files = [
        format!("#####\n#@$ #\n\nSecond\n{LEVEL}\n#####\n#@@.#"),
        "{broken\n\n{\"title\": \"Second\", \"start\": \"A.\", \"goal\": \".A\"}\n{}".to_owned(),
    ];
    for (text, name) in files.iter().zip(["a.xsb", "a.jsonl"]) {
        let mut stream = second.stream(text.as_bytes(), name).unwrap();
        let streamed = stream.next_source(&Budget::unlimited()).unwrap().unwrap().only_puzzle(&Budget::unlimited());
        assert!(stream.next_source(&Budget::unlimited()).is_none());
        let read: Vec<_> = read_all(&second, text, name).into_iter().chain([streamed]).map(Result::unwrap).collect();
        let read: Vec<_> = read.iter().map(|puzzle| (puzzle.title(), puzzle.count())).collect();
        assert_eq!(read, [(Some("Second"), Count::Runs); 2]);
        for level in [0, 4] {
            let reader = Reader { level: Some(level), ..Reader::default() };
            let streamed = reader.stream(text.as_bytes(), name).unwrap().next_source(&Budget::unlimited()).unwrap();
            for error in [streamed.unwrap_err(), read_all(&reader, text, name).remove(0).unwrap_err()] {
                assert!(error.message().ends_with("the file has 3 puzzles"), "{error}");
            }
        }
    }
    assert!(puzzle("start = 'A.'\ngoal = '.A'").with_count(Count::Pushes).is_err());
    assert!(puzzle(LEVEL).with_count(Count::Length).is_err());
}

#[test]
fn lurd_is_replayed_with_the_case_of_its_letters() {
    let level = puzzle(LEVEL);
    for moves in ["RR", "2R", "R R*\r\n", "R\nR", "; by me\nd u2(R)", "R2(2(lr))R", "b3 to c3 to d3", "b3-c3-d3"] {
        assert_eq!(check_text(&level, moves).ruling(), Ruling::Verified, "{moves}");
    }
    for moves in ["R", "rr", "Rr", "DuRR", "RRR", "l", "uuuuu", "solved", "impossible"] {
        assert_eq!(check_text(&level, moves).ruling(), Ruling::False, "{moves}");
    }
    let read = |moves: &str| Answer::read(moves.as_bytes(), &level, &Budget::unlimited());
    assert_eq!(read("Unknown").unwrap().status, Status::Unknown);
    for (moves, place, cause) in [
        ("RxR", (1, 2), "`x` is no letter of LURD"),
        ("R\nR2", (2, 2), "run length is broken"),
        ("[]R", (1, 1), "in reverse"),
        ("999999999(lr)", (1, 1), "too long"),
    ] {
        let error = read(moves).unwrap_err();
        assert!(error.place() == Some(place) && error.message().contains(cause), "{moves}: {error}");
    }
}

#[test]
fn an_answer_survives_being_written_as_lurd() {
    for (text, line) in [(LEVEL, "RR\n"), ("####\n#@*#\n####", "solved\n"), ("#####\n#$@.#\n#####", "impossible\n")] {
        let level = puzzle(text);
        let mut written = Vec::new();
        solve_checked(&level).write_lurd(&level, &mut written).unwrap();
        assert_eq!(String::from_utf8_lossy(&written), line);
        let answer = Answer::read(&written[..], &level, &Budget::unlimited()).unwrap();
        assert_eq!(check(&level, &answer, &Budget::unlimited()).ruling(), Ruling::Verified);
    }
    assert!(puzzle("start = 'A.'\ngoal = '.A'").has_lurd().is_err());
}

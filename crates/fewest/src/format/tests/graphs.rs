//! Graphs and maps as other programs write them.

use crate::testing::{optimum, solve_checked};
use crate::{Budget, Puzzle, Reader};

/// The optimum of `puzzle`, beside a file `data`, or the error.
pub(super) fn beside(data: &str, name: &str, puzzle: &str) -> Result<Option<u64>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data"), data).unwrap();
    std::fs::write(folder.path().join(name), puzzle).unwrap();
    Puzzle::load(folder.path().join(name))
        .map(|puzzle| optimum(&solve_checked(&puzzle)))
        .map_err(|error| error.to_string())
}

pub(super) fn trip(edges: &str) -> Result<Option<u64>, String> {
    beside(edges, "p.toml", "board = { edges = 'data' }\nstart.A = 'a'\ngoal.A = 'z'")
}

#[test]
fn an_edge_list_has_one_delimiter() {
    for edges in [
        "a 3,4 {}\n3,4 z {}",
        "a 3;4\n3;4 z",
        "a\tDock, north\nDock, north\tz",
        "a,main hall\nmain hall,z",
        "a;1,5 m\n1,5 m;z",
        "a|b\nb|z",
        "\"a\",\"b, \"\"c\"\" #1 {x}\"\n\"b, \"\"c\"\" #1 {x}\",\"z\"",
        "\"a\", \"b\"\n\"b\", \"z\"",
        "a \"main hall\"\n\"main hall\" z",
        "a (0, 1) {}\n(0, 1) z {}",
        "a,:(\n:(,z",
        "a 5\"\n5\" z",
        "a b {'weight': 1}\nb z {'weight': 1.0, 'pos': (1, 2), 'n': 7}",
        "a b {'weight': np.float64(1.0)}\nb z {}",
        "a b {'name': \"Aisle 3: it's {north}, 'weight': 2\"}\nb z {'inner': {'weight': 3}} # note",
        "a b 1\nb z 1.0",
        "a b 1 red\nb z 1 blue",
        ",source,target,colour\n0,a,b,red\n1,b,z,blue",
        "a b\nb,z",
    ] {
        assert_eq!(trip(edges), Ok(Some(2)), "{edges}");
    }
    for (edges, cause) in [
        ("a b\nb main z", "data:2:8: `z` is no length"),
        ("a b\nlonely", "data:2:1: an edge needs two cells"),
        ("a b {'x': 1\nb z", "data:1:5: this `{` is never closed"),
        ("a b 1 2\nb z 1 2", "either number"),
        ("from,to,cost\na,z,3", "`weight` or `length`"),
    ] {
        assert!(trip(edges).unwrap_err().contains(cause), "{edges}: {:?}", trip(edges));
    }
}

#[test]
fn names_that_look_the_same_are_one_or_are_refused() {
    let solve = |edges: &str, start: &str, goal: &str| {
        beside("", "p.json", &format!(r#"{{"board": {{"edges": {edges}}}, "start": {start}, "goal": {goal}}}"#))
    };
    for other in ["cafe\\u0301", "café ", "\\u00a0café", "ca\\u200bfé"] {
        let error =
            solve(&format!(r#"[["a", "café"], ["{other}", "z"]]"#), r#"{"A": "a"}"#, r#"{"A": "z"}"#).unwrap_err();
        assert!(error.contains("p.json:1:") && error.contains("\"caf\\u{e9}\" look the same"), "{error}");
        assert_eq!(solve(&format!(r#"[["a", "{other}"]]"#), r#"{"A": "a"}"#, r#"{"A": "café"}"#), Ok(Some(1)));
        assert_eq!(solve(r#"[["a", "café"]]"#, r#"{"A": "a"}"#, &format!(r#"{{"A": "{other}"}}"#)), Ok(Some(1)));
        let both = format!(r#"{{"café": "a", "{other}": "z"}}"#);
        assert!(solve(r#"[["a", "z"]]"#, &both, &both).unwrap_err().contains("the labels"));
    }
    assert!(trip("a café\ncafe\u{301} z").unwrap_err().contains("data:2:1: the cells"));
    let edges = r#"[["a", "b"], ["b", "?"]]"#;
    assert!(solve(edges, r#"{"A": "a"}"#, r#"{"A": "?"}"#).unwrap_err().contains("also a cell's name"));
    assert_eq!(solve(edges, r#"{"A": "a"}"#, r#"{"A": {"any_of": ["?"]}}"#), Ok(Some(2)));
}

#[test]
fn the_leagues_maps_and_older_scenarios_are_read() {
    let map = "type octile\nheight 2\nwidth 3\nmap\nE.S\n...\n";
    assert_eq!(beside(map, "p.toml", "board = { map = 'data' }\nstart.a = [0, 0]\ngoal.a = [2, 0]"), Ok(Some(2)));
    for header in ["", "version 0\n", "version 0.0\n"] {
        assert_eq!(beside(map, "p.scen", &format!("{header}0 data 0 0 1 1 1.41\n")), Ok(Some(2)));
    }
    assert!(beside(map, "p.scen", "version 1\n0 data 0 0 1 1 1.41\n").unwrap_err().contains("expected 9 fields"));
}

#[test]
fn a_stream_gives_what_the_whole_file_does() {
    let (good, budget, reader) = (r#"{"start": "A.", "goal": ".A"}"#, Budget::unlimited(), Reader::default());
    let texts = [
        format!("{good}\n\n{{\"start\": 3}}\n  {good}\nnonsense\n"),
        format!("{{\"start\": }}\n{good}\n"),
        format!("{{\"start\": \"A.\",\n{good}\n{good}\n"),
        "{\"start\":\n{\"A\": \"a1\"}\n, \"goal\": \".A\", \"board\": \"2x1\"}\n".to_owned(),
        "# A walk\n\nstart = 'A.'\ngoal = '!A'\n".to_owned(),
    ];
    let told =
        |read: Result<Puzzle, crate::Error>| read.map(|puzzle| puzzle.to_bytes()).map_err(|error| error.to_string());
    let mut puzzles = 0;
    for bytes in texts.iter().flat_map(|text| super::spellings::as_saved(text)) {
        let (mut whole, mut stream) =
            (reader.read(&bytes[..], "-", &budget).unwrap(), reader.stream(&bytes[..], "-").unwrap());
        let expected: Vec<_> = std::iter::from_fn(|| whole.next_puzzle(&budget)).map(told).collect();
        let rows = std::iter::from_fn(|| stream.next_source(&budget))
            .map(|row| told(row?.only_puzzle(&budget)).map_err(crate::Error::new));
        assert_eq!(rows.map(|row| row.map_err(|error| error.message().to_owned())).collect::<Vec<_>>(), expected);
        puzzles += expected.len();
    }
    assert_eq!(puzzles, 110);
}

//! Graphs and maps as other programs write them.

use fewest_base::budget::Budget;
use fewest_model::format::Reader;
use fewest_model::puzzle::Puzzle;
use fewest_testing::{optimum, solve_checked};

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
        ("from,to,time\na,z,3", "`weight` or `length`"),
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
    assert_eq!(beside(map, "p.scen", "0 data 0 0 0 0 1 1 0.0\n"), Ok(Some(2)));
    assert!(beside(map, "p.scen", "version 1\n0 data 0 0 1 1 1.41\n").unwrap_err().contains("expected 9 fields"));
}

#[test]
fn a_stream_gives_what_the_whole_file_does() {
    let good = r#"{"start": "A.", "goal": ".A"}"#;
    let budget = Budget::unlimited();
    let reader = Reader::default();
    let texts = [
        format!("{good}\n\n{{\"start\": 3}}\n  {good}\nnonsense\n"),
        format!("{{\"start\": }}\n{good}\n"),
        format!("{{\"start\": \"A.\",\n{good}\n{good}\n"),
        "{\"start\":\n{\"A\": \"a1\"}\n, \"goal\": \".A\", \"board\": \"2x1\"}\n".to_owned(),
        "# A walk\n\nstart = 'A.'\ngoal = '!A'\n".to_owned(),
    ];
    let told = |read: Result<Puzzle, fewest_base::error::Error>| {
        read.map(|puzzle| puzzle.to_bytes()).map_err(|error| error.to_string())
    };
    let mut puzzles = 0;
    for bytes in texts.iter().flat_map(|text| super::spellings::as_saved(text)) {
        let mut whole = reader.read(&bytes[..], "-", &budget).unwrap();
        let mut stream = reader.stream(&bytes[..], "-").unwrap();
        let expected: Vec<_> = std::iter::from_fn(|| whole.next_puzzle(&budget)).map(told).collect();
        let rows = std::iter::from_fn(|| stream.next_source(&budget))
            .map(|row| told(row?.only_puzzle(&budget)).map_err(fewest_base::error::Error::new));
        assert_eq!(rows.map(|row| row.map_err(|error| error.message().to_owned())).collect::<Vec<_>>(), expected);
        puzzles += expected.len();
    }
    assert_eq!(puzzles, 99);
}

#[test]
fn an_edge_list_is_read_as_a_spreadsheet_saves_it() {
    for edges in [
        "sep=;\nsource;target;weight\na;b;1,5\n;;\nb;z;1\n;;",
        "#TODO!\n# a,#N/A\na,b,1.5\n,,\nb,z,1",
        "\tsource\ttarget\tweight\n0\ta\tb\t1.5\n1\tb\tz\t1",
        "source   target  weight\na        b       1.5\nb        z       1",
        "source | target | weight\na | main hall | 1.5\nmain hall | z | 1",
        "Unnamed: 0,id,from,to,floor,length\n0,7,a,b,2,1.5\n1,8,b,z,2,1",
        // Were the names cut short, the two docks would be one, and the way 0.2 long.
        "length,from,to\n0.1,a,Dock #1\n0.1,z,Dock #2\n1.5,a,Bay {1}\n1,z,Bay {1} # note",
        "a,Dock #1,0.1\nDock #2,z,0.1\na,z,2.5",
    ] {
        assert_eq!(trip(edges), Ok(Some(2500)), "{edges}");
    }
    assert_eq!(trip("a,b #note\nb,z #3"), Ok(Some(2)));
    for (edges, cause) in [
        ("a,z,9\n#N/A,z,1", "data:2:1: `#N/A` is a spreadsheet's error"),
        ("a;z;#DIV/0!", "data:1:5: `#DIV/0!` is a spreadsheet's error"),
        ("from,to,weight\na,z,2,5", "data:2:1: this line has 4 columns, and the header 3"),
        ("source target weight\n0 a z 2", "this line has 4 columns"),
        ("from,to,weight\na,\"b\nc\",2\nb,z,1", "data:2:1: a quote on this line is never closed"),
        ("from,to,weight\na,z,2\nTotal,,2", "data:3:1: an edge needs two cells; a title, a total"),
        ("from,to,weight", "has no edge"),
        ("Our lanes\nfrom,to,weight\na,z,2", "data:2:9: `weight` is no length; a header must be the first line"),
        ("u,v,weight\na,z,2", "a header names `source` and `target`"),
        ("a;b;2,5\nb;z;1.234", "data:2:1: the mark in `1.234` may be for thousands"),
        ("from;to;length\na;z;1.234,5", "the mark in `1.234,5`"),
        ("a.0 z 2.5", "it has `a.0`"),
    ] {
        assert!(trip(edges).unwrap_err().contains(cause), "{edges}: {:?}", trip(edges));
    }
}

#[test]
fn json_in_the_wrong_shape_is_refused_by_name() {
    let list = "[\n  {\"start\": \"A.\", \"goal\": \".A\"}\n]";
    assert!(beside("", "p.jsonl", list).unwrap_err().contains("p.jsonl:1:1: JSON Lines has one whole object"));
    assert!(list.parse::<Puzzle>().unwrap_err().message().contains("several go one to a line"));
}

//! Hexagonal boards: their diagrams and coordinates, what they refuse, and how they are written.

use fewest::{Board, Budget, Cell, Direction, Puzzle, Rule, Setup, Solver};

fn hex(keys: &str) -> Puzzle {
    format!("lattice = 'hex'\n{keys}").parse().unwrap_or_else(|error| panic!("{keys}: {error}"))
}

fn optimum(puzzle: &Puzzle) -> Option<u64> {
    Solver::default().solve(puzzle, &Budget::unlimited()).cost.and_then(|cost| cost.to_u64())
}

#[test]
fn a_cell_is_where_the_diagram_draws_it() {
    let cases = [
        ("start = '  A/ . ./. . B'", [(2, 0), (4, 2)]),
        ("start = '''\r\n      A\r\n\r\n     . .  \r\n    . . B\r\n    '''", [(2, 0), (4, 2)]),
        ("start = '# A/   ./      B'", [(2, 0), (6, 2)]),
        ("start = '#/ A _ B'", [(1, 1), (5, 1)]),
        ("board = ' . ./. .'\nstart = { A = [3, 0], B = [0, 1] }", [(3, 0), (0, 1)]),
    ];
    for (start, cells) in cases {
        let puzzle = hex(&format!("{start}\ngoal = {{ '*' = '?' }}"));
        let found: Vec<Cell> = puzzle.start().into_iter().flat_map(|(_, cells)| cells).collect();
        assert_eq!(found, cells.map(Cell::from), "{start}");
        let toml: Puzzle = puzzle.to_toml().unwrap().parse().unwrap();
        let json: Puzzle = puzzle.to_json().unwrap().parse().unwrap();
        for copy in [toml, json, Puzzle::from_bytes(&puzzle.to_bytes()).unwrap()] {
            assert_eq!((copy.start(), copy.to_json().unwrap()), (puzzle.start(), puzzle.to_json().unwrap()));
        }
    }
}

#[test]
fn each_gait_goes_six_ways() {
    let start = "  . . ./ . b b ./. b A b ./ . b b ./  . . .";
    let mut moved = 0;
    for (rule, landings) in [("'jump'", 6), ("'push'", 6), ("'step'", 0), ("{ leap = [1, 0], capture = true }", 6)] {
        let puzzle = hex(&format!("start = '{start}'\nmoves = {{ A = {rule}, b = 'none' }}\ngoal = {{ '*' = '?' }}"));
        assert_eq!(puzzle.legal_moves().unwrap().len(), landings, "{rule}");
        moved += landings;
    }
    assert_eq!(moved, 18);
    let ends = "start = 'A . ./ . . ./  . . .'\ngoal = '   . . ./    . . ./     . . A'";
    assert_eq!(optimum(&hex(ends)), Some(4));
    assert_eq!(optimum(&hex(&format!("moves = 'rook'\n{ends}"))), Some(2));
}

#[test]
fn a_pattern_keeps_to_the_lattice_and_says_nothing_of_its_blanks() {
    let puzzle = hex("start = 'o . . o/ . x . .'\ngoal = 'o   o'\nanywhere = true");
    assert_eq!((puzzle.choices(), optimum(&puzzle)), (4, Some(1)));
    assert_eq!(optimum(&puzzle.to_json().unwrap().parse().unwrap()), Some(1));
}

#[test]
fn it_is_written_as_it_was_drawn() {
    let text = "lattice = \"hex\"\nmoves = { jump = [0, 1], capture = true, chain = true }\n\
                start = \"\"\"\n  .\n o o\no # o\n\"\"\"\ngoal = \"\"\"\n  o\n . .\n. # .\n\"\"\"\n";
    assert_eq!(text.parse::<Puzzle>().unwrap().to_toml().unwrap(), text);
}

#[test]
fn what_has_no_meaning_is_refused_by_name() {
    let ends = "start = 'A ./ . .'\ngoal = { A = [3, 1] }";
    let cases = [
        ("start = 'A ./. .'\ngoal = {}".to_owned(), "row 2 does not fit"),
        ("start = 'A ./ .  .'\ngoal = {}".to_owned(), "row 2 does not fit"),
        ("start = 'AB .'\ngoal = {}".to_owned(), "labels of one character"),
        ("start = \"\\tA .\"\ngoal = {}".to_owned(), "a tab"),
        ("start = ' / '\ngoal = {}".to_owned(), "empty"),
        ("start = '# #'\ngoal = {}".to_owned(), "needs a cell"),
        ("start = 'A . .'\ngoal = '. A'".to_owned(), "[4, 0] is a cell of the board, and is missing"),
        ("start = 'A .'\ngoal = '. . A'".to_owned(), "[4, 0] is a cell here"),
        ("start = 'A .'\ngoal = { A = 'c1' }".to_owned(), "no squares"),
        ("start = 'A .'\ngoal = { A = [1, 0] }".to_owned(), "[1, 0] is no cell"),
        ("start = { fen = 'K1' }\ngoal = {}".to_owned(), "FEN"),
        (format!("board = '4x2'\n{ends}"), "`board` is a diagram"),
        (format!("board = {{ edges = [[1, 2]] }}\n{ends}"), "`board` is a diagram"),
        (format!("moves = 'knight'\n{ends}"), "[1, 2] of `knight`"),
        (format!("moves = {{ jump = [1, 1] }}\n{ends}"), "the offset [1, 1]"),
        (format!("moves = {{ leap = [0, 1], toward = 'right' }}\n{ends}"), "`toward`"),
        (format!("walls = [[[0, 0], [2, 0]]]\n{ends}"), "`walls`"),
        (format!("blocks = true\n{ends}"), "`blocks`"),
    ];
    for (keys, wanted) in cases {
        let error = format!("lattice = 'hex'\n{keys}").parse::<Puzzle>().unwrap_err().to_string();
        assert!(error.contains(wanted), "{keys}: {error}");
    }
    assert!("lattice = 'round'\nstart = 'A'\ngoal = 'A'".parse::<Puzzle>().unwrap_err().to_string().contains("hex"));
}

#[test]
fn the_builder_refuses_the_same() {
    assert!(Board::hex(2, 1, |_, _| true).is_err());
    let refusal = |state: fn(&mut Setup)| {
        let mut setup = Setup::new(Board::hex(3, 1, |x, _| x != 1).unwrap());
        state(setup.piece("a", (0, 0), (2, 0)));
        setup.build().unwrap_err().to_string()
    };
    assert!(refusal(|setup| _ = setup.wall((0, 0), (1, 0))).contains("`walls`"));
    let sideways = |setup: &mut Setup| {
        setup.rule(Rule::leap(0, 1).unwrap().toward(&[Direction::Left, Direction::Right]).unwrap());
    };
    assert!(refusal(sideways).contains("`toward`"));
}

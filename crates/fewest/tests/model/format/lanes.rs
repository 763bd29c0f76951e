//! Lanes, lengths and `keep_out`.

use fewest_testing::{check_text, json_of, optimum, puzzle, solve_checked};

use super::bad_input::refused;
use super::graphs::{beside, trip};

const TRIP: &str = "start.A = 'a'\ngoal.A = 'z'";

#[test]
fn lengths_are_exact_thousandths() {
    let cost = |lanes: &str| optimum(&solve_checked(&puzzle(&format!("{TRIP}\n[board]\n{lanes}"))));
    for (lanes, thousandths) in [
        ("arcs = [['a', 'b', 0.1], ['b', 'z', 0.2]]", 300),
        ("arcs = [['a', 'z', 2.0005]]", 2001),
        ("arcs = [['a', 'z', 0]]", 1),
        ("arcs = [['a', 'z', 0.002], ['a', 'a', 0.0001], ['z', 'a', 0.0514]]", 2),
        ("arcs = [['a', 'z', 1e9]]", 1_000_000_000_000),
        ("arcs = [['a', 'z', '10']]", 10_000),
        ("edges = [['z', 'a', 5], ['a', 'a', 1]]\narcs = [['a', 'z', 7], ['z', 'a', 1]]", 5000),
    ] {
        assert_eq!(cost(lanes), Some(thousandths), "{lanes}");
    }
    let answer = solve_checked(&puzzle(&format!("{TRIP}\nboard.arcs = [['a', 'z', 12.75]]")));
    assert!(json_of(&answer).contains(r#""count":"length","cost":12.75,"lower_bound":12.75,"#));
    assert_eq!(answer.headline(), "Optimal: 12.75 units of length, the fewest possible");
}

#[test]
fn a_file_has_lengths_unless_all_are_1() {
    for edges in [
        "a b 1.5\nb z 1",
        "a,b,1.5\nb,z,1.0",
        "a;b;1,5\nb;z;1",
        "a b {'weight': 1.5}\nb z {'weight': 1}",
        "a b {'weight': 1, 'length': 1.5}\nb z {'length': 1}",
        "source,target,colour,weight\na,b,red,1.5\nb,z,blue,1",
    ] {
        assert_eq!(trip(edges), Ok(Some(2500)), "{edges}");
    }
    assert_eq!(trip("a b 1\nb z"), Ok(Some(2)));
    assert_eq!(
        beside("a b 1", "p.toml", &format!("{TRIP}\nboard = {{ arcs = 'data', edges = [['b', 'z', 2]] }}")),
        Ok(Some(3000))
    );
    for (edges, cause) in [
        ("a b 2\nb z -1", "data:2:1: the lane from `b` to `z` has the length `-1`, which is negative"),
        ("a b 2\nb z inf", "infinite"),
        ("a;z;1,500", "thousands or a fraction"),
        ("a z {'weight': 2, 'length': 3}", "differ"),
    ] {
        assert!(trip(edges).unwrap_err().contains(cause), "{edges}: {:?}", trip(edges));
    }
}

#[test]
fn bad_lanes_are_refused_at_their_place() {
    for (keys, cause) in [
        ("board.arcs = [['a', 'z', ^-0.0001]]", "negative"),
        ("board.arcs = [['a', 'z', ^0.0014]]", "thousandths cannot hold; give all lengths in a smaller unit"),
        ("board.arcs = [['a', 'b', 1000], ['b', 'z', ^1e-6]]", "thousandths cannot hold"),
        ("board.arcs = [^{ from = 'a', to = 'z', length = 5, cost = 0.0004 }]", "thousandths cannot hold"),
        ("board = { arcs = [^{ from = 'a', to = 'z' }], xy = { a = [0, 0], z = [0.0004, 0] } }", "cannot hold"),
        ("board.arcs = [['a', 'b', 0], ['a', 'z', ^0.002]]", "a length of 0"),
        ("board.arcs = [['a', 'z', ^inf]]", "infinite"),
        ("board.arcs = [['a', 'z', ^nan]]", "not a number"),
        ("board.arcs = [['a', 'z', ^1.1e9]]", "above 10^9"),
        ("board.arcs = [['a', 'z', 1], ^['z', 'a']]", "all lanes have one, or none"),
        ("board = { edges = [['a', 'z']], arcs = [['z', 'a', ^2]] }", "all lanes have one, or none"),
        ("board.arcs = [^['a', 'z', 1, 2]]", "a lane, such as"),
        ("board = { arcs = [['a', 'z']], xy = { ^b = [0, 0] } }", "`b` is no cell"),
        ("board = { arcs = [['a', 'z']], xy = { a = [0, ^inf] } }", "finite"),
        ("board.arcs = [['a', 'z']]\ncount = ^'length'", "needs a graph whose lanes have lengths"),
        ("board.arcs = [['a', 'z']]\nkeep_out.^B = 'z'", "no such piece or side"),
        ("board.arcs = [['a', 'z']]\nkeep_out.A = [^'y']", "`y` is no cell"),
    ] {
        refused(&format!("{TRIP}\n{keys}"), cause);
    }
    refused("start = '^A.'\ngoal = '.A'\nsides.s = 'A'\nkeep_out.s = [0, 0]", "in its own `keep_out`");
    refused("board = 'line'\nstart.A = 0\ngoal.A = 1\nkeep_out.^A = [5]", "needs a bounded board");
}

#[test]
fn a_wait_is_in_the_times_and_not_in_the_cost() {
    let options = fewest::Options { schedule: true, ..Default::default() };
    let scheduled = |puzzle: &fewest::Puzzle| {
        json_of(&fewest::Solver::new(options.clone()).solve(puzzle, &fewest::Budget::unlimited()))
    };
    for (length, figures) in
        [("", [r#""cost":2,"#, r#""makespan":4.501,"#]), (", length = 3", [r#""cost":6,"#, r#""makespan":8.501,"#])]
    {
        let lanes = |wait| format!("[{{ from = 'a', to = 'b'{length}{wait} }}, {{ from = 'b', to = 'z'{length} }}]");
        let [plain, waiting] =
            ["", ", wait = 2.5001"].map(|wait| puzzle(&format!("{TRIP}\nboard.edges = {}", lanes(wait))));
        let texts = [waiting.to_toml().unwrap(), waiting.to_json().unwrap()];
        let saved = fewest::Puzzle::from_bytes(&waiting.to_bytes()).unwrap();
        for copy in texts.map(|text| puzzle(&text)).iter().chain([&saved, &waiting]) {
            let answer = scheduled(copy);
            assert!(figures.iter().all(|figure| answer.contains(figure)), "{answer}");
            assert_eq!(check_text(copy, &answer).ruling(), fewest::Ruling::Verified);
            assert_eq!(check_text(copy, &scheduled(&plain)).ruling(), fewest::Ruling::False);
        }
    }
    refused(
        &format!("{TRIP}\nboard.arcs = [^{{ from = 'a', to = 'z', wait = -1 }}]"),
        "the wait `-1`, which is negative",
    );
}

#[test]
fn keep_out_is_a_wall_to_its_own_pieces_only() {
    let cost = |keys: &str| optimum(&solve_checked(&puzzle(&format!("board = '4x2'\nstart.A = 'a1'\n{keys}"))));
    assert_eq!(cost("goal.A = 'd1'\nkeep_out.A = 'b1'"), Some(5));
    assert_eq!(cost("goal.A = 'd1'\nkeep_out.A = 'b1'\nmoves = 'rook'"), Some(3));
    assert_eq!(cost("goal.A = 'b1'\nkeep_out.A = 'c1'\nmoves = 'glide'"), Some(1));
    assert_eq!(cost("goal.A = 'c1'\nkeep_out.A = ['b1', 'b2']\nmoves = { leap = [0, 2] }"), Some(1));
    assert_eq!(cost("start.B = 'd1'\ngoal = { A = 'a1', B = 'b1' }\nkeep_out.A = 'c1'"), Some(2));
    assert_eq!(cost("goal.A = 'd1'\nkeep_out.A = 'd1'"), None);
}

#[test]
fn a_sides_closed_cells_count_again_for_each_label_with_a_list_of_its_own() {
    let build = |own_lists: usize| {
        let mut setup = fewest_model::puzzle::Setup::new(fewest_model::puzzle::Board::rectangle(3, 4100).unwrap());
        setup.keep_out("side", (0..4100).map(|y| (1, y)));
        for y in 0..4100 {
            let label = format!("p{y}");
            setup.start(&label, (0, y)).side("side", &label).keep_out(&label, (y < own_lists).then_some((2, y)));
        }
        setup.build()
    };
    assert!(build(10).is_ok());
    assert!(build(4100).unwrap_err().message().contains("may close at most 16777216 cells"));
}

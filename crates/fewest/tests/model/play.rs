use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::Ruling;
use fewest_model::answer::{Entry, Move, Status};
use fewest_model::puzzle::{Count, Goal, Puzzle};
use fewest_solve::Solver;
use fewest_testing::{
    brute_force, check_text, json_of, on_a_strip, puzzle, random_cars, random_mix, random_rule, solve_checked,
};

fn any_puzzle(seed: u64) -> Puzzle {
    let rng = &mut Rng::with_seed(seed);
    match seed % 10 {
        0 => random_cars(rng),
        1 => on_a_strip(rng, random_rule),
        _ => random_mix(rng),
    }
}

fn optimum(puzzle: &Puzzle) -> Option<u64> {
    brute_force(&*puzzle.finite().unwrap())
}

#[test]
fn a_plan_is_played_through_legal_moves_to_a_solved_puzzle() {
    let mut moves = 0;
    let mut left = 0;
    for seed in 0..1500 {
        let mut puzzle = any_puzzle(seed);
        let answer = Solver::default().solve(&puzzle, &Budget::unlimited());
        let entries: Vec<Entry> = answer.plan.iter().flat_map(|plan| plan.entries()).collect();
        if answer.plan.is_none() || entries.iter().any(|entry| matches!(entry, Entry::Repeat(_))) {
            continue;
        }
        for (done, entry) in entries.iter().enumerate() {
            let Entry::Move(one) = entry else { unreachable!() };
            assert!(!puzzle.is_solved() || puzzle.count() == Count::Runs, "{seed}");
            assert!(puzzle.legal_moves().unwrap().contains(one), "{seed}: {one:?}");
            puzzle = Puzzle::from_bytes(&puzzle.after(one).unwrap().to_bytes()).unwrap();
            if puzzle.count() == Count::Moves {
                assert_eq!(optimum(&puzzle), Some((entries.len() - done - 1) as u64), "{seed}");
            }
            moves += 1;
            left += usize::from(one.leaves);
        }
        assert!(puzzle.is_solved(), "{seed}");
    }
    assert!(moves > 2000 && left > 40, "{moves} {left}");
}

#[test]
fn the_best_legal_move_leaves_one_move_less() {
    let mut solvable = 0;
    for puzzle in (0..700).map(any_puzzle).filter(|puzzle| puzzle.count() == Count::Moves && !puzzle.is_solved()) {
        let after = puzzle.legal_moves().unwrap().into_iter().filter_map(|one| optimum(&puzzle.after(&one).unwrap()));
        let best = after.min().map(|left| left + 1);
        assert_eq!(best, optimum(&puzzle), "{puzzle:?}");
        solvable += usize::from(best.is_some());
    }
    assert!(solvable > 150, "{solvable}");
}

#[test]
fn an_illegal_move_is_refused_with_its_cause() {
    let puzzle = puzzle("start = 'AB.'\ngoal = '.AB'\nalternate = ['A', 'B']");
    let refusal = |one: Move| puzzle.after(&one).unwrap_err().to_string();
    assert!(refusal(Move::new("A", "a1", "b1")).contains("not empty"));
    assert!(refusal(Move::new("", "b1", "c1")).contains("not the turn"));
    assert!(refusal(Move::new("C", "b1", "c1")).contains("no piece `C`"));
    assert!(refusal(Move::new("A", "a1", "d1")).contains("off the 3x1 board"));
    let rook =
        |board: &str| self::puzzle(&format!("board = '{board}'\nmoves = 'rook'\nstart.R = [0, 0]\ngoal.R = [1, 1]"));
    assert!(rook("plane").legal_moves().unwrap_err().message().contains("too many"));
    assert_eq!(rook("100x100").legal_moves().unwrap().len(), 198);
}

#[test]
fn a_piece_may_take_the_exit_by_which_a_side_has_left() {
    let start = puzzle("start = 'a.b.' \n alternate = ['a', 'b'] \n goal = { a = { exit = ['b1'] }, b = 'a1' }");
    let left = start.after(&Move::new("a", "a1", "b1")).unwrap().after(&Move::new("b", "c1", "b1")).unwrap();
    let text = left.to_json().unwrap();
    assert_eq!(text, r#"{"sides":{"side1":[]},"alternate":["side1","b"],"start":".b..","goal":"b..."}"#);
    for copy in [puzzle(&text), Puzzle::from_bytes(&left.to_bytes()).unwrap(), left] {
        assert_eq!(copy.legal_moves().unwrap(), []);
        assert_eq!(solve_checked(&copy).status, Status::Impossible);
    }
}

#[test]
fn a_text_reads_back_to_the_same_text() {
    let files = [
        r#"{"start": ".#/a.", "goal": "..", "anywhere": true}"#,
        r#"{"start": "a./.b", "goal": "?./.a"}"#,
        r#"{"start": "abb.", "goal": "a...", "anywhere": true}"#,
        r#"{"board": "2x2", "blocks": true, "alike": ["a", "b"], "start": {"a": "b1", "b": "a2"}, "goal": "a?/??"}"#,
        r#"{"board": {"edges": [["x", "?"]]}, "start": {"a": "?"}, "goal": {"a": {"any_of": ["?"]}}}"#,
    ];
    for file in files {
        let first = puzzle(file);
        let second = puzzle(&first.to_toml().unwrap());
        assert_eq!((second.to_json().unwrap(), optimum(&second)), (first.to_json().unwrap(), optimum(&first)));
    }
}

#[test]
fn an_answer_holds_for_the_text_of_its_puzzle() {
    let first = puzzle("start = 'ba.' \n goal = { a = { any_of = ['a1', 'c1'] }, b = 'b1' }");
    let answer = solve_checked(&first);
    assert_eq!(check_text(&puzzle(&first.to_toml().unwrap()), &json_of(&answer)).ruling(), Ruling::Verified);
}

#[test]
fn a_pattern_keeps_its_margin_and_its_walls() {
    for pattern in ["a.b", "?a.b/????", "a.b/#??"] {
        let text = format!(r#"{{"start":"a...../#.#.../....../.#...b","goal":"{pattern}","anywhere":true}}"#);
        assert_eq!(puzzle(&text).to_json().unwrap(), text);
    }
}

#[test]
fn the_goals_of_a_pattern_are_those_that_leave_the_other_blocks_room() {
    let blocks = puzzle("blocks = true \n start = 'BBBa.' \n goal = 'a.' \n anywhere = true");
    let places: Vec<Goal> = blocks.goals().into_iter().map(|mut parts| parts.remove(1).1).collect();
    assert_eq!(places, [0, 2, 3].map(|x| Goal::At((x, 0).into())));
}

#[test]
fn a_file_is_written_as_people_write_it() {
    let texts = [
        "title = \"Klotski\"\nblocks = true\ncount = \"runs\"\nstart = \"\"\"\naAAb\naAAb\ncdde\ncfge\nh..i\n\"\"\"\ngoal = \"\"\"\n????\n????\n????\n?AA?\n?AA?\n\"\"\"\n",
        "board = \"line\"\nmoves = \"mirror\"\nstart = { o = [1, 2, \"1000000000000000000000\"] }\ngoal = { o = [0, 3, \"?\"] }\n",
        "moves = { leap = [0, 1], toward = [\"right\"] }\nstart = \"aa.b.\"\ngoal = \"a.a\"\nanywhere = true\n",
        "blocks = true\nmoves = \"car\"\nstart = \"AA..\"\ngoal = { A = { exit = [[3, 0]] } }\n",
    ];
    for text in texts {
        assert_eq!(puzzle(text).to_toml().unwrap(), text);
    }
    let mixed = puzzle("board = '9x1'\nstart.a = ['a1', 'b1']\ngoal.a = ['c1', { any_of = ['e1', 'f1'] }]");
    assert!(matches!(&mixed.goals()[0][..], [(_, Goal::At(_)), (_, Goal::AnyOf(cells))] if cells.len() == 2));
}

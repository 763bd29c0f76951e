use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::answer::{Entry, Move};
use fewest_model::format::Reader;
use fewest_model::puzzle::{Count, Goal, Puzzle};
use fewest_solve::Solver;
use fewest_testing::{brute_force, on_a_strip, puzzle, random_cars, random_mix, random_rule};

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
    let (mut moves, mut left) = (0, 0);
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
            (moves, left) = (moves + 1, left + usize::from(one.leaves));
        }
        assert!(puzzle.is_solved(), "{seed}");
    }
    assert!(moves > 2000 && left > 40, "{moves} {left}");
}

#[test]
fn the_best_legal_move_leaves_one_move_less() {
    let mut solvable = 0;
    for puzzle in (0..700).map(any_puzzle).filter(|puzzle| puzzle.count() == Count::Moves && !puzzle.is_solved()) {
        let after = puzzle.legal_moves().unwrap().into_iter().filter_map(|one| optimum(&puzzle.after(&one).ok()?));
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
    assert!(refusal(Move::new("C", "b1", "c1")).contains("no `C`"));
    assert!(refusal(Move::new("A", "a1", "d1")).contains("off the 3x1 board"));
    let rook =
        |board: &str| self::puzzle(&format!("board = '{board}'\nmoves = 'rook'\nstart.R = [0, 0]\ngoal.R = [1, 1]"));
    assert!(rook("plane").legal_moves().unwrap_err().message().contains("too many"));
    assert_eq!(rook("100x100").legal_moves().unwrap().len(), 198);
}

#[test]
fn a_written_puzzle_reads_back_as_the_same() {
    let (mut written, budget) = (0, Budget::unlimited());
    for seed in 0..2500 {
        let puzzle = any_puzzle(seed);
        let (Ok(toml), Ok(json)) = (puzzle.to_toml(), puzzle.to_json()) else {
            // Only a goal that has no room for its pieces cannot be written.
            assert!(puzzle.to_toml().unwrap_err().message().contains("any_of"), "{seed}: {:?}", puzzle.to_toml());
            continue;
        };
        let facts = |puzzle: &Puzzle| {
            let mut options = fewest::ExploreOptions::default();
            options.distance = Some(4000);
            let map = Solver::default().explore_with(puzzle, &options, &budget).unwrap();
            (map.layers, map.distances, map.goal_distance, map.optimal_solutions)
        };
        let [one, other] = [&toml, &json].map(|text| Reader::default().parse(text, &budget).unwrap());
        assert_eq!((one.to_bytes(), json.lines().count()), (other.to_bytes(), 1));
        assert_eq!(facts(&one).2, facts(&puzzle).2, "{seed}\n{toml}");
        if !puzzle.setting().blocks {
            assert_eq!(facts(&one), facts(&puzzle), "{seed}\n{toml}");
        }
        written += 1;
    }
    assert!(written > 2450, "{written}");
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

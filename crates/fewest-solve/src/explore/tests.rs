use fastrand::Rng;
use fewest_base::budget::Stop;
use fewest_base::int::Int;
use fewest_testing::{brute_force, random_mix, random_site};

use super::*;

fn puzzle(text: &str) -> Puzzle {
    let reader = fewest_model::format::Reader { goal_optional: true, ..Default::default() };
    let budget = Budget::unlimited();
    reader.parse(text, &budget).unwrap()
}

fn explore(text: &str) -> Exploration {
    Solver::default().explore(&puzzle(text), &Budget::unlimited()).unwrap()
}

fn text(map: &Exploration) -> String {
    let mut out = Vec::new();
    map.write_text(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn explore_within(puzzle: &Puzzle, distance: u64) -> Exploration {
    let options = ExploreOptions { distance: Some(distance), ..ExploreOptions::default() };
    Solver::default().explore_with(puzzle, &options, &Budget::unlimited()).unwrap()
}

#[test]
fn lengths_give_a_layer_for_each_distance() {
    let map = explore(
        "board.edges = [['a', 'b', 0.5], ['b', 'c', 1], ['a', 'c', 1.5], ['c', 'd', 0.25], ['a', 'd', 9]]\nstart.x = 'a'\ngoal.x = 'd'",
    );
    assert_eq!(
        (map.distances.as_deref(), map.farthest(), &map.optimal_solutions),
        (Some(&[0, 500, 1500, 1750][..]), Some(1750), &Some(2.into()))
    );
    assert!(text(&map).contains("Goal: 1.75 units of length away"));
    let sites = (0..).map(|seed| random_site(&mut Rng::with_seed(seed))).filter(|site| site.count().adds_lengths());
    for site in sites.take(300) {
        let map = Solver::default().explore(&site, &Budget::unlimited()).unwrap();
        let finite = site.finite().unwrap();
        let setting =
            fewest_model::puzzle::Setting { count: fewest_model::puzzle::Count::Moves, ..(*finite.setting).clone() }
                .into();
        let by_moves = fewest_model::puzzle::Finite { setting, ..(*finite).clone() };
        let by_moves = Map::of_finite(&by_moves, u64::MAX, 1, &Budget::unlimited()).unwrap();
        assert_eq!((map.goal_distance, map.reachable()), (brute_force(&*finite), Some(by_moves.layers.iter().sum())));
    }
}

#[test]
fn the_classics_have_their_known_counts() {
    let figures = |text: &str| {
        let map = explore(text);
        (map.optimal_solutions.clone().unwrap().to_u64().unwrap(), map.reachable().unwrap(), map.farthest().unwrap())
    };
    assert_eq!(figures("moves = 'knight'\nstart = 'B.B/.../W.W'\ngoal = 'W.W/.../B.B'"), (4_726_784, 280, 16));
    assert_eq!(figures("moves = 'knight'\nstart = 'B.B/.../W.W'\ngoal = 'B.W/.../W.B'"), (0, 280, 16));
    assert_eq!(figures("start = '867/254/3.1'\ngoal = '123/456/78.'"), (40, 181_440, 31));
    assert_eq!(figures("start = 'C.P/DWB'\ngoal = '??B/??P'"), (2, 360, 21));
    assert_eq!(figures("moves = ['step', 'jump']\nstart = '.123456'\ngoal = '.654321'"), (4, 5040, 25));
}

#[test]
fn counts_pass_128_bits() {
    let map = explore("board = '101x101'\nstart = { a = [0, 0] }\ngoal = { a = [100, 100] }");
    let choose_200_100 = "90548514656103281165404177077484163874504589675413336841320";
    assert_eq!(map.optimal_solutions.as_ref().unwrap().to_string(), choose_200_100);
    assert!(text(&map).contains("\n    0-1") || text(&map).contains(" 0-1 "));
}

#[test]
fn endless_boards_are_explored_to_a_distance() {
    let solver = Solver::default();
    let budget = Budget::unlimited();
    let knight = puzzle("board = 'plane'\nmoves = 'knight'\nstart = { N = [0, 0] }\ngoal = { N = [1, 1] }");
    let map = explore_within(&knight, 4);
    assert_eq!((map.layers.as_slice(), map.reachable()), ([1, 8, 32, 68, 96].as_slice(), None));
    assert_eq!((map.goal_distance, map.optimal_solutions), (Some(2), Some(2.into())));
    let stuck = explore("board = 'line'\nmoves = 'jump'\nstart = { o = [0, 5] }");
    assert_eq!((stuck.reachable(), stuck.optimal_solutions), (Some(1), None));
    let rook = puzzle("board = 'plane'\nmoves = 'rook'\nstart = { R = [0, 0] }");
    assert!(solver.explore(&rook, &budget).unwrap_err().message().contains("too many moves"));
}

#[test]
fn a_limit_leaves_whole_layers_and_no_totals() {
    let fifteen = puzzle("start = '.abc/defg/hijk/lmno'");
    let map = Solver::default().explore(&fifteen, &Budget::unlimited().memory_limit(1 << 20)).unwrap();
    assert_eq!((map.stopped, map.reachable(), map.farthest()), (Some(Stop::Memory), None, None));
    let known = [1, 2, 4, 10, 24, 54, 107, 212, 446, 946, 1948, 3938, 7808, 15544, 30821];
    assert!(map.layers.len() > 8 && known.starts_with(&map.layers), "{:?}", map.layers);
}

#[test]
fn the_farthest_positions_read_back_as_goals() {
    let starts = [
        ("start = '10 2 #/ab . 7/. # #'", true),
        ("start = 'ab./#..'\nalternate = ['a', 'b']", true),
        ("board = { edges = [['x', 'y\"'], ['y\"', 'z']] }\nstart = { 'a b' = 'x' }", false),
        ("board = '70x1'\nstart = { a = [[0, 0], [1, 0]] }", false),
    ];
    for (start, is_diagram) in starts {
        let map = explore(start);
        let written = text(&map);
        let last = written.rsplit("\n\n").next().unwrap();
        let goal = if is_diagram { format!("'''\n{last}'''") } else { last.to_owned() };
        assert_eq!(brute_force(&*puzzle(&format!("{start}\ngoal = {goal}")).finite().unwrap()), map.farthest());
    }
}

#[test]
fn json_has_the_promised_keys() {
    let mut out = Vec::new();
    explore("start = 'a..'\ngoal = '.a.'").write_json(Some("p.toml"), &mut out).unwrap();
    let expected = serde_json::json!({
        "format": 1, "file": "p.toml", "count": "moves", "complete": true, "stopped": null, "reachable": 3,
        "layers": [1, 1, 1], "farthest": 2, "farthest_positions": [{"a": [[2, 0]]}], "goal_distance": 1,
        "optimal_solutions": 1,
    });
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&out).unwrap(), expected);
}

fn generate(puzzle: &Puzzle, set: impl FnOnce(&mut GenerateOptions)) -> Result<Generated, Error> {
    let mut options = GenerateOptions::default();
    set(&mut options);
    Solver::default().generate(puzzle, &options, &Budget::unlimited().memory_limit(32 << 20))
}

fn from_goal(puzzle: &Puzzle, distance: Option<u64>) -> Result<Exploration, Error> {
    let options = ExploreOptions { distance, from_goal: true, solutions: None };
    Solver::default().explore_with(puzzle, &options, &Budget::unlimited().memory_limit(32 << 20))
}

#[test]
fn the_hardest_8_puzzles_take_31_moves_and_with_one_solution_29() {
    let eight = puzzle("start = '867/254/3.1'\ngoal = '123/456/78.'");
    let hardest = generate(&eight, |options| options.count = 9).unwrap();
    let unique = generate(&eight, |options| options.unique = true).unwrap();
    assert_eq!((hardest.cost, hardest.puzzles.len(), unique.cost), (Some(31), 2, Some(29)));
    let map = from_goal(&eight, None).unwrap();
    assert_eq!((map.reachable(), map.goal_distance, map.optimal_solutions), (Some(181_440), Some(31), Some(40.into())));
    assert_eq!(generate(&eight, |options| options.cost = Some(32)).unwrap().starts, 0);
    let drawn =
        |seed| generate(&eight, |options| (options.cost, options.seed) = (Some(12), seed)).unwrap().puzzles[0].start();
    assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2));
}

#[test]
fn generated_puzzles_have_their_optimum_when_read_and_solved_afresh() {
    let mut checked = 0;
    for seed in 0..900 {
        let puzzle = random_mix(&mut Rng::with_seed(seed));
        let unique = seed % 2 == 0;
        let map = from_goal(&puzzle, None).unwrap();
        let found = generate(&puzzle, |options| (options.count, options.unique) = (3, unique));
        let found = found.unwrap();
        let may_pass_over = unique || puzzle.setting().has_exits();
        assert!(found.cost <= map.farthest() && (may_pass_over || found.cost == map.farthest()), "{seed}");
        for text in found.puzzles.iter().filter_map(|made| made.to_json().ok()) {
            let map = explore(&text);
            assert_eq!(map.goal_distance, found.cost, "{seed}: {text}");
            assert!(!unique || map.optimal_solutions == Some(Int::ONE), "{seed}: {text}");
            checked += 1;
        }
    }
    assert!(checked > 1300, "{checked}");
}

#[test]
fn a_start_in_which_a_side_has_left_by_a_covered_exit_is_passed_over() {
    let covered = puzzle("start = 'a.b' \n alternate = ['a', 'b'] \n goal = { a = { exit = ['b1'] }, b = 'b1' }");
    let at = |cost| generate(&covered, |options| options.cost = Some(cost)).unwrap().starts;
    assert_eq!([at(0), at(2)], [0, 2]);
}

#[test]
fn of_two_exits_the_nearer_one_counts() {
    let map = explore(
        "board.edges = [['s', 'far', 20], ['s', 'near', 1]] \n start.a = 's' \n goal.a = { exit = ['far', 'near'] }",
    );
    assert_eq!((map.goal_distance, map.optimal_solutions), (Some(1000), Some(Int::ONE)));
    assert_eq!((map.layers, map.distances), (vec![1, 1], Some(vec![0, 1000])));
}

#[test]
fn a_space_that_is_too_large_has_no_hardest_start() {
    let fifteen = puzzle("start = '.abc/defg/hijk/lmno'\ngoal = '.abc/defg/hijk/lmno'");
    let error = generate(&fifteen, |_| {}).unwrap_err();
    assert!(error.stopped() == Some(Stop::Memory) && error.message().contains("whole only up to"), "{error}");
    assert_eq!(generate(&fifteen, |options| options.cost = Some(10)).unwrap().starts, 1948);
    let map = from_goal(&fifteen, None).unwrap();
    assert_eq!((map.stopped, map.farthest(), map.layers[14]), (Some(Stop::Memory), None, 30821));
    let map = from_goal(&puzzle("start = 'Aabcdefg/hijklmn.'\ngoal = '????????/???????A'"), None).unwrap();
    assert!(map.layers.is_empty() && text(&map).starts_with("Too many"));
    assert!(from_goal(&puzzle("start = 'a.'"), None).unwrap_err().message().contains("`goal`"));
}

#[test]
fn an_endless_board_is_mapped_near_its_goal() {
    let cases = [
        ("board = 'plane'\nmoves = 'knight'", "{ N = [9, -4] }", 4),
        ("board = 'line'\nmoves = 'mirror'", "{ o = [0, 3, 5] }", 9),
        ("board = '100000x100000'\nmoves = ['king', 'jump']", "{ a = [1, 99999], b = [2, 99998] }", 3),
    ];
    for (rules, cells, distance) in cases {
        let solved = puzzle(&format!("{rules}\nstart = {cells}\ngoal = {cells}"));
        let forward = explore_within(&solved, distance);
        assert_eq!(from_goal(&solved, Some(distance)).unwrap().layers, forward.layers, "{rules}");
        let made = generate(&solved, |options| options.cost = Some(distance)).unwrap().puzzles.remove(0);
        assert_eq!(fewest_testing::solve_checked(&made).cost, Some(distance.into()));
        assert_eq!(generate(&solved, |_| {}).unwrap_err().stopped(), Some(Stop::Memory));
    }
}

#[test]
fn the_listed_solutions_are_optimal_and_as_many_as_were_counted() {
    let mut several = 0;
    let budget = Budget::unlimited();
    for seed in 0..900 {
        let puzzle = random_mix(&mut Rng::with_seed(seed));
        let options = ExploreOptions { solutions: Some(30), ..ExploreOptions::default() };
        let map = Solver::default().explore_with(&puzzle, &options, &budget).unwrap();
        let finite = puzzle.finite().unwrap();
        let plans: Vec<_> =
            map.solutions.iter().flatten().map(|plan| plan.steps_on(&finite).unwrap().into_owned()).collect();
        let forward = solutions::from_start(&*finite, 30, u64::MAX, usize::MAX, &budget).unwrap();
        let steps =
            |plan: &Vec<fewest_model::puzzle::Action>| plan.iter().map(|action| action.step).collect::<Vec<_>>();
        assert_eq!(plans, forward.unwrap().iter().map(steps).collect::<Vec<_>>(), "{seed}");
        assert_eq!(Int::from(plans.len()), map.optimal_solutions.unwrap().min(30.into()), "{seed}");
        assert!(
            plans.iter().all(|plan| fewest_model::plain::replay(&*finite, plan).ok() == map.goal_distance),
            "{seed}"
        );
        several += usize::from(plans.len() > 1);
    }
    assert!(several > 100, "{several}");
}

#[test]
fn a_search_for_solutions_tells_its_room_from_its_memory() {
    let finite = puzzle("start = 'A..../...../.....' \n goal = '...../...../....A'").finite().unwrap();
    let count = |room, bytes| {
        let plans = solutions::from_start(&*finite, 100, u64::MAX, room, &Budget::unlimited().memory_limit(bytes));
        plans.map(|plans| plans.map(|plans| plans.len()))
    };
    assert_eq!([count(15, 1 << 20), count(14, 1 << 20), count(15, 1000)], [Ok(Some(15)), Ok(None), Err(Stop::Memory)]);
}

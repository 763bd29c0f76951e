use fastrand::Rng;

use super::*;
use crate::budget::Stop;
use crate::testing::{brute_force, random_puzzle, random_site};

fn puzzle(text: &str) -> Puzzle {
    let (reader, budget) = (crate::Reader { goal_optional: true, ..Default::default() }, Budget::unlimited());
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

/// The map by the plain rules, by hashing and, if that applies, by numbering.
fn every_way(puzzle: &Puzzle, distance: u64, threads: usize) -> Vec<Exploration> {
    let (finite, budget) = (&*puzzle.finite().unwrap(), &Budget::unlimited());
    let mut plain = Census::new(finite);
    literal::explore(finite, distance, budget, &mut plain).unwrap();
    let all = [plain].into_iter().chain(Census::each_way(finite, distance, threads));
    let mut maps: Vec<_> = all.map(|census| Exploration::new(puzzle, finite, census, None)).collect();
    for map in &mut maps {
        map.farthest_positions.sort();
        assert_eq!(map.farthest_positions.len() as u64, map.layers[map.layers.len() - 1].min(10));
    }
    for map in &maps[1..] {
        let facts = |map: &Exploration| {
            let all = (map.layers[map.layers.len() - 1] <= 10).then(|| map.farthest_positions.clone());
            (map.layers.clone(), map.complete, map.goal_distance, map.optimal_solutions.clone(), all)
        };
        assert_eq!(facts(map), facts(&maps[0]), "{puzzle:?}");
    }
    maps
}

#[test]
fn every_way_agrees_on_random_mixes() {
    let (mut numbered, mut several) = (0, 0);
    for seed in 0..2000 {
        let puzzle = random_puzzle(&mut Rng::with_seed(seed));
        let maps = every_way(&puzzle, u64::MAX, 1);
        assert_eq!(maps[0].goal_distance, brute_force(&*puzzle.finite().unwrap()), "{puzzle:?}");
        numbered += usize::from(maps.len() == 3);
        several += usize::from(maps[0].optimal_solutions.as_ref().unwrap() > &1);
        let near = every_way(&puzzle, 2, 1);
        assert!(maps[0].layers.starts_with(&near[0].layers) && near[0].layers.len() <= 3);
    }
    assert!(numbered > 800 && several > 300, "{numbered} {several}");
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
        let (map, finite) = (Solver::default().explore(&site, &Budget::unlimited()).unwrap(), site.finite().unwrap());
        let setting = crate::puzzle::Setting { count: crate::Count::Moves, ..(*finite.setting).clone() }.into();
        let by_moves =
            Census::each_way(&crate::puzzle::Finite { setting, ..(*finite).clone() }, u64::MAX, 1).swap_remove(0);
        assert_eq!((map.goal_distance, map.reachable()), (brute_force(&*finite), Some(by_moves.layers.iter().sum())));
    }
}

#[test]
fn threads_and_long_words_agree() {
    let puzzles = [
        "start = '867/254/3.1'\ngoal = '123/456/78.'",
        "start = 'aaab/bbbb/aa.c'\ngoal = '????/????/c???'",
        "start = 'aaaaa/aaaaa/aaa.b/bbbbb'\nmoves = 'knight'",
        "start = 'abc/d.e/.ff'\ngoal = 'ff./e.d/cba'\ncount = 'runs'",
    ];
    for text in puzzles {
        let maps = every_way(&puzzle(text), u64::MAX, 3);
        assert!(maps.len() == 3 && maps[0].reachable().unwrap() > 20_000, "{text}");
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
    let (solver, budget) = (Solver::default(), Budget::unlimited());
    let knight = puzzle("board = 'plane'\nmoves = 'knight'\nstart = { N = [0, 0] }\ngoal = { N = [1, 1] }");
    let map = solver.explore_within(&knight, 4, &budget).unwrap();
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

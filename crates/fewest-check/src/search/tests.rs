use fastrand::Rng;
use fewest_testing::{brute_force, puzzle, random_cars, random_gliders, random_puzzle, random_toy};

use super::*;

fn rule_on(text: &str, bound: u64) -> Result<Proof, Doubt> {
    confirm(&puzzle(text).finite().unwrap(), &Searched::Search { bound }, 2, &Budget::unlimited())
}

#[test]
fn each_method_agrees_with_brute_force_at_the_optimum_and_above() {
    let (budget, mut ran) = (Budget::unlimited(), [0; 3]);
    for seed in 0..5000 {
        let random = [random_puzzle, random_toy, random_puzzle, random_toy, random_puzzle, random_cars, random_gliders];
        let puzzle = random[seed % random.len()](&mut Rng::with_seed(seed as u64)).finite().unwrap();
        if puzzle.setting.count.adds_lengths() {
            continue;
        }
        let (optimum, mut relaxed) = (brute_force(&*puzzle), Relaxed::new(&puzzle, &budget).unwrap().unwrap());
        if seed % 2 == 0 && puzzle.pieces.len() <= 5 {
            relaxed.join_pieces(&budget).unwrap();
        }
        let bound = optimum.unwrap_or(u64::MAX);
        assert!(relaxed.at_start() <= bound, "{puzzle:?}");
        ran[0] += usize::from(relaxed.at_start() == bound && bound > 1);
        let (threads, reversed) = (1 + seed % 3, layers::reversed(&puzzle).filter(|_| seed % 5 > 0));
        let backward = reversed.as_ref().and_then(|puzzle| Relaxed::new(puzzle, &budget).unwrap());
        let layers = Layers::new(&relaxed, threads, &budget).unwrap();
        let attempt = |method, bound| match method {
            1 => layers.as_ref().unwrap().search((&relaxed, backward.as_ref()), bound, u64::MAX, &budget),
            _ => descent::search(&relaxed, bound, u64::MAX, threads, &budget),
        };
        let applies = [false, layers.is_some(), descent::applies(&puzzle) && bound < 24];
        for method in (1..3).filter(|&method| applies[method]) {
            assert!(matches!(attempt(method, bound), Ok(Ending::Cleared(_))), "{puzzle:?}");
            if let Some(cost) = optimum {
                assert_eq!(attempt(method, cost + 1), Ok(Ending::Found(cost)), "{puzzle:?}");
                let exhausted = confirm(&puzzle, &Searched::Exhausted { positions: 1 }, 1, &budget);
                assert!(matches!(exhausted, Err(Doubt::False(_))), "{puzzle:?}");
            }
            ran[method] += 1;
        }
    }
    assert!(ran[0] > 300 && ran[1] > 3500 && ran[2] > 100, "{ran:?}");
}

#[test]
fn a_fifteen_puzzle_is_confirmed_and_one_more_move_is_refuted() {
    let text = "start = 'bc.d/nafh/mgjo/eikl'\ngoal = 'abcd/efgh/ijkl/mno.'";
    let cost =
        fewest_testing::optimum(&fewest_solve::Solver::default().solve(&puzzle(text), &Budget::unlimited())).unwrap();
    assert!(cost > 35, "{cost}");
    assert_eq!(rule_on(text, cost), Ok(Proof::Bound(cost.into())));
    assert!(matches!(rule_on(text, cost + 1), Err(Doubt::False(_))));
}

#[test]
fn a_hopeless_search_is_not_begun() {
    let text = "start = 'xwvut/srqpo/nmlkj/ihgfe/dcba.'\ngoal = 'abcde/fghij/klmno/pqrst/uvwx.'";
    assert_eq!(rule_on(text, 112), Ok(Proof::Bound(112.into())));
    let polls = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let budget = Budget::unlimited()
        .stop_when(move || (polls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 20_000).then_some(Stop::Time));
    let ruling = confirm(&puzzle(text).finite().unwrap(), &Searched::Search { bound: 160 }, 1, &budget);
    assert_eq!(ruling, Err(Doubt::Unchecked("only a search confirms a search".to_owned())));
}

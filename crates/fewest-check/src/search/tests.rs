use fastrand::Rng;
use fewest_testing::{brute_force, puzzle, random_cars, random_gliders, random_puzzle, random_toy};

use super::*;

fn rule_on(text: &str, bound: u64) -> Result<Proof, Doubt> {
    confirm(&puzzle(text).finite().unwrap(), &Searched::Search { bound }, 2, &Budget::unlimited())
}

#[test]
fn each_method_agrees_with_brute_force_at_the_optimum_and_above() {
    let budget = Budget::unlimited();
    let mut by_layers = 0;
    let mut by_descent = 0;
    for seed in 0..800 {
        let random = [random_puzzle, random_toy, random_puzzle, random_toy, random_puzzle, random_cars, random_gliders];
        let puzzle = random[seed % random.len()](&mut Rng::with_seed(seed as u64)).finite().unwrap();
        if puzzle.setting.count.adds_lengths() {
            continue;
        }
        let optimum = brute_force(&*puzzle);
        let mut relaxed = Relaxed::new(&puzzle, &budget).unwrap().unwrap();
        if seed % 2 == 0 && puzzle.pieces.len() <= 5 {
            relaxed.join_pieces(&budget).unwrap();
        }
        let bound = optimum.unwrap_or(u64::MAX);
        assert!(relaxed.at_start() <= bound, "{puzzle:?}");
        let threads = 1 + seed % 3;
        let reversed = layers::reversed(&puzzle).filter(|_| seed % 5 > 0);
        let backward = reversed.as_ref().and_then(|puzzle| Relaxed::new(puzzle, &budget).unwrap());
        let layers = Layers::new(&relaxed, threads, &budget).unwrap();
        let audit = |attempt: &dyn Fn(u64) -> Result<Ending, Stop>| {
            assert!(matches!(attempt(bound), Ok(Ending::Cleared(_))), "{puzzle:?}");
            if let Some(cost) = optimum {
                assert_eq!(attempt(cost + 1), Ok(Ending::Found(cost)), "{puzzle:?}");
                let exhausted = confirm(&puzzle, &Searched::Exhausted { positions: 1 }, 1, &budget);
                assert!(matches!(exhausted, Err(Doubt::False(_))), "{puzzle:?}");
            }
        };
        if let Some(layers) = &layers {
            audit(&|bound| layers.search(&relaxed, backward.as_ref(), bound, u64::MAX, &budget));
            by_layers += 1;
        }
        if descent::applies(&puzzle) && bound < 24 {
            audit(&|bound| descent::search(&relaxed, bound, u64::MAX, threads, &budget));
            by_descent += 1;
        }
    }
    assert!(by_layers > 400 && by_descent > 0, "too few cases: {by_layers} {by_descent}");
}

#[test]
fn a_fifteen_puzzle_is_confirmed_and_one_more_move_is_refuted() {
    let text = "start = 'bc.d/nafh/mgjo/eikl'\ngoal = 'abcd/efgh/ijkl/mno.'";
    assert_eq!(rule_on(text, 36), Ok(Proof::Bound(36.into())));
    assert_eq!(rule_on(text, 37), Err(Doubt::False("a search finds a plan of 36 moves".to_owned())));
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

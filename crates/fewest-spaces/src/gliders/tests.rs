use fastrand::Rng;
use fewest_portfolio::{Entry, Options};
use fewest_testing::{brute_force, by_method, optimum, puzzle, random_gliders};

const GLIDERS: Entry = crate::tests::entry!(super::TAKES, super::exact);

#[test]
fn it_equals_brute_force_on_any_number_of_threads() {
    let mut ran = [0; 2];
    for seed in 0..1200 {
        let puzzle = random_gliders(&mut Rng::with_seed(seed));
        let best = brute_force(&*puzzle.finite().unwrap());
        let options = Options { threads: 1 + seed as usize % 4, ..Options::default() };
        if let Some(answer) = by_method(&GLIDERS, &puzzle, &options).filter(|_| best != Some(0)) {
            assert_eq!(optimum(&answer), best, "{puzzle:?}");
            ran[usize::from(best.is_some())] += 1;
        }
    }
    assert!(ran[0] > 50 && ran[1] > 500, "{ran:?}");
}

#[test]
fn a_robot_in_the_next_row_of_the_widest_board_stops_nobody() {
    let wide = puzzle(
        "board = '64x3'\nmoves = 'glide'\nstart = { a = [60, 0], b = [0, 1], c = [63, 2] }\ngoal = { a = [62, 1], '*' = '?' }",
    );
    let answer = by_method(&GLIDERS, &wide, &Options::default()).unwrap();
    assert_eq!(optimum(&answer), brute_force(&*wide.finite().unwrap()));
}

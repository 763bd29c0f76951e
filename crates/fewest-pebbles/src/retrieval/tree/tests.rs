use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::Ruling;
use fewest_model::answer::{Answer, Status};
use fewest_model::puzzle::Puzzle;
use fewest_testing::{alone, brute_force, check_text, encloses, json_of, optimum, random_tree, solve_checked};

use super::TREE;

fn solved(puzzle: &Puzzle) -> Answer {
    alone(puzzle, |incumbent| super::solve(&puzzle.finite().unwrap(), &Budget::unlimited(), incumbent).unwrap())
}

#[test]
fn the_bound_holds_and_nearly_always_meets_the_plan_on_small_trees() {
    let (mut rng, mut possible, mut proved, mut raised) = (Rng::with_seed(1), 0, 0, 0);
    for _ in 0..1500 {
        let cells = rng.u32(4..=14);
        let obstacles = rng.u32(1..=cells / 2);
        let puzzle = random_tree(&mut rng, cells, obstacles);
        assert!(puzzle.features().are_within(TREE.takes));
        let (answer, truth) = (solved(&puzzle), brute_force(&*puzzle.finite().unwrap()));
        assert!(encloses(&answer, truth), "{puzzle:?}");
        assert_eq!(check_text(&puzzle, &json_of(&answer)).ruling(), Ruling::Verified, "{puzzle:?}");
        possible += usize::from(truth.is_some());
        let Some(cost) = truth.filter(|_| answer.status == Status::Optimal) else { continue };
        proved += 1;
        if answer.reason.kind() == "tree-crossings" {
            let json = json_of(&Answer { plan: None, cost: None, status: Status::Unknown, ..answer });
            let forged = json.replace(&format!("bound\":{cost}"), &format!("bound\":{}", cost + 1));
            assert_eq!(check_text(&puzzle, &forged).ruling(), Ruling::False, "{forged}");
            raised += 1;
        }
    }
    assert!(possible > 1000 && 100 * proved > 90 * possible && raised > 800, "{raised}, {proved} of {possible}");
}

#[test]
fn trees_far_beyond_a_search_are_mostly_proved() {
    let mut rng = Rng::with_seed(2);
    let puzzles: Vec<Puzzle> = (0..20).map(|_| random_tree(&mut rng, 80, 26)).collect();
    let proved: Vec<_> = puzzles.iter().filter(|puzzle| solved(puzzle).status == Status::Optimal).collect();
    assert!(proved.len() >= 17, "{}", proved.len());
    assert_eq!(optimum(&solve_checked(proved[0])), optimum(&solved(proved[0])));
}

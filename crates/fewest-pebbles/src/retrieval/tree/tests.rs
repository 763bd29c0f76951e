use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_check::Ruling;
use fewest_model::answer::{Answer, Status};
use fewest_model::puzzle::Puzzle;
use fewest_testing::{alone, brute_force, check_text, encloses, json_of, random_tree};

use super::TREE;

fn solved(puzzle: &Puzzle) -> Answer {
    alone(puzzle, |incumbent| super::solve(&puzzle.finite().unwrap(), &Budget::unlimited(), incumbent).unwrap())
}

#[test]
fn the_bound_and_the_plan_enclose_the_optimum_on_small_trees() {
    let mut rng = Rng::with_seed(1);
    let mut raised = 0;
    for _ in 0..800 {
        let cells = rng.u32(4..=14);
        let obstacles = rng.u32(1..=cells / 2);
        let puzzle = random_tree(&mut rng, cells, obstacles);
        assert!(puzzle.features().are_within(TREE.takes));
        let answer = solved(&puzzle);
        let truth = brute_force(&*puzzle.finite().unwrap());
        assert!(encloses(&answer, truth), "{puzzle:?}");
        assert_eq!(check_text(&puzzle, &json_of(&answer)).ruling(), Ruling::Verified, "{puzzle:?}");
        let Some(cost) = truth.filter(|_| answer.status == Status::Optimal) else { continue };
        if answer.reason.kind() == "tree-crossings" {
            let json = json_of(&Answer { plan: None, cost: None, status: Status::Unknown, ..answer });
            let forged = json.replace(&format!("bound\":{cost}"), &format!("bound\":{}", cost + 1));
            assert_eq!(check_text(&puzzle, &forged).ruling(), Ruling::False, "{forged}");
            raised += 1;
        }
    }
    assert!(raised > 0, "no optimum was proved by its crossings");
}

#[test]
fn trees_far_beyond_a_search_get_answers_that_check() {
    let mut rng = Rng::with_seed(2);
    let mut proved = 0;
    for _ in 0..10 {
        let puzzle = random_tree(&mut rng, 80, 26);
        let answer = solved(&puzzle);
        assert_eq!(check_text(&puzzle, &json_of(&answer)).ruling(), Ruling::Verified, "{puzzle:?}");
        proved += usize::from(answer.status == Status::Optimal);
    }
    assert!(proved > 0, "no plan met its bound");
}

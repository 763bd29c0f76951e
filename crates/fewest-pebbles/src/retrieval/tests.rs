use std::sync::Arc;

use fastrand::Rng;
use fewest_check::Ruling;
use fewest_model::answer::{Answer, Status};
use fewest_model::puzzle::{Board, Cell, Goal, Named, Puzzle, Setup};
use fewest_testing::{brute_force, by_method, check_text, encloses, json_of, optimum, puzzle};

use super::one_load::{OneLoad, WIDTHS};
use super::*;

fn store(board: Board, cells: &[Cell], load: usize, holes: &[usize], docks: &[usize]) -> Setup {
    let mut setup = Setup::new(board);
    for (index, cell) in cells.iter().enumerate().filter(|(index, _)| !holes.contains(index)) {
        setup.start(if index == load { "load" } else { "o" }, cell.clone());
    }
    setup.goal("load", Goal::AnyOf(docks.iter().map(|&dock| cells[dock].clone()).collect())).goal("o", Goal::AllFree);
    setup
}

fn grid(width: usize, height: usize, is_cell: impl Fn(usize) -> bool) -> (Board, Vec<Cell>) {
    let cells = (0..width * height).filter(|&at| is_cell(at)).map(|at| (at % width, at / width).into()).collect();
    (Board::grid(width, height, |x, y| is_cell(y * width + x)).unwrap(), cells)
}

type Stage = fn(&OneLoad<'_>, &mut Incumbent) -> Result<(), Stop>;

const COUNT: Stage = |store, incumbent| store.count_returns(incumbent);
const PLAN: Stage = |store, incumbent| store.plan(&WIDTHS, incumbent);
const CHARGE: Stage = |store, incumbent| {
    (2..=4)
        .try_for_each(|recall| store.charge_holes(recall, &mut fewest_base::work::Meter::new(store.budget), incumbent))
};
const SETTLE: Stage = |store, incumbent| store.settle(incumbent);
const SEARCH: Stage = |store, incumbent| store.search(incumbent);
/// Lets the search find the plan itself.
const CLAIM_A_LONG_PLAN: Stage = |_, incumbent| {
    incumbent.offer(METHOD, 1000.into(), None);
    Ok(())
};

fn fetched(finite: &Arc<Finite>, stages: &[Stage]) -> Answer {
    let budget = Budget::unlimited();
    fewest_testing::alone(&Puzzle(fewest_model::puzzle::Layout::Finite(finite.clone())), |incumbent| {
        if let Some(store) = &Store::new(finite, &budget).unwrap().filter(|_| Store::fits(finite)) {
            let one = OneLoad { store, load: &store.loads[0], budget: &budget };
            for stage in stages.iter() {
                stage(&one, incumbent).unwrap();
            }
        }
    })
}

/// Returns the optimum, and whether these stages found a plan of that cost.
fn compare(puzzle: &Puzzle, stages: &[Stage]) -> (Option<u64>, bool) {
    let finite = puzzle.finite().unwrap();
    let answer = fetched(&finite, stages);
    let truth = brute_force(&*finite);
    assert!(encloses(&answer, truth), "{puzzle:?}");
    if finite.board.cell_count() == finite.pieces.len() + 1 && truth.is_some() {
        assert_eq!(answer.status, Status::Optimal, "{puzzle:?}");
    }
    assert_eq!(check_text(puzzle, &json_of(&answer)).ruling(), Ruling::Verified, "{puzzle:?}");
    (truth, answer.cost == truth.map(Into::into))
}

/// Every load, hole and dock on every 3x3 grid with up to so many walls. Returns the cases run.
fn compare_one_hole(most_walls: u32) -> usize {
    let mut cases = 0;
    let mut impossible = 0;
    for walls in (0..512u32).filter(|walls| walls.count_ones() <= most_walls) {
        let (board, cells) = grid(3, 3, |at| walls >> at & 1 == 0);
        let all = || 0..cells.len();
        for (load, hole, dock) in all().flat_map(|a| all().flat_map(move |b| all().map(move |c| (a, b, c)))) {
            if load != hole && load != dock {
                let (truth, is_reached) =
                    compare(&store(board.clone(), &cells, load, &[hole], &[dock]).build().unwrap(), &[SETTLE]);
                assert!(is_reached);
                cases += 1;
                impossible += usize::from(truth.is_none());
            }
        }
    }
    assert!((1..cases).contains(&impossible));
    cases
}

#[test]
fn one_hole_equals_brute_force_on_the_3x3_grid_with_two_walls() {
    assert_eq!(compare_one_hole(2), 9 * 64 + 9 * 8 * 49 + 36 * 7 * 36);
}

#[test]
#[ignore = "takes some seconds"]
fn one_hole_equals_brute_force_on_the_3x3_grid_with_three_walls() {
    assert_eq!(compare_one_hole(3), 9 * 64 + 9 * 8 * 49 + 36 * 7 * 36 + 84 * 6 * 25);
}

#[test]
fn with_several_holes_the_count_and_the_route_enclose_the_optimum_and_the_search_is_exact() {
    let mut rng = Rng::with_seed(1);
    let mut possible = 0;
    let mut reached = 0;
    for _ in 0..400 {
        let (width, height) = rng.choice([(4, 4), (5, 3), (7, 2), (5, 4)]).unwrap();
        let wall = rng.usize(..3 * width * height);
        let (board, cells) = grid(width, height, |at| at != wall);
        let mut order: Vec<usize> = (0..cells.len()).collect();
        rng.shuffle(&mut order);
        let docks = rng.choose_multiple(order[1..].iter().copied(), 1 + order[0] % 2);
        let mut setup = store(board, &cells, order[0], &order[1..rng.usize(3..=4)], &docks);
        setup.rule(rng.choice([Named::Step, Named::Step, Named::Knight, Named::King]).unwrap().into());
        let puzzle = setup.build().unwrap();
        if let (Some(truth), is_reached) = compare(&puzzle, &[COUNT, PLAN]) {
            let searched = fetched(&puzzle.finite().unwrap(), &[CLAIM_A_LONG_PLAN, SEARCH]);
            assert_eq!(optimum(&searched), Some(truth), "{puzzle:?}");
            let json = json_of(&Answer { plan: None, cost: None, status: Status::Unknown, ..searched });
            assert_eq!(check_text(&puzzle, &json).ruling(), Ruling::Verified, "{json}");
            let raised = json.replace(&format!("bound\":{truth}"), &format!("bound\":{}", truth + 1));
            assert_eq!(check_text(&puzzle, &raised).ruling(), Ruling::False, "{raised}");
            possible += 1;
            reached += usize::from(is_reached);
        }
    }
    assert!(possible > 200 && reached > 0, "{reached} of {possible}");
}

#[test]
fn a_large_store_with_one_hole_takes_three_moves_a_diagonal_step_and_five_a_straight_one() {
    let (board, cells) = grid(60, 60, |_| true);
    let moves = |load: usize| {
        let puzzle = store(board.clone(), &cells, load, &[load - 1], &[0]).build().unwrap();
        let answer = by_method(&RETRIEVAL, &puzzle, &Default::default()).unwrap();
        assert_eq!(check_text(&puzzle, &json_of(&answer)).ruling(), Ruling::Verified);
        optimum(&answer).unwrap()
    };
    assert_eq!(moves(59 * 60 + 59), 1 + 3 * 117);
    assert_eq!(moves(59), 1 + 5 * 58);
}

#[test]
fn evidence_with_another_number_or_from_another_store_is_false() {
    let of = |start: &str| puzzle(&format!("start = '{start}'\ngoal = 'X????/?????/?????'"));
    for (stage, start, other, forgeries) in [
        (SETTLE, ".oooo/ooooo/ooooX", "oooo./ooooo/ooooX", &[("\"moves\":", "\"moves\":1")][..]),
        (
            COUNT,
            "..ooo/ooooo/ooooX",
            "...oo/ooooo/ooooX",
            &[("\"holes\":2", "\"holes\":1"), ("\"approach\":", "\"approach\":1")],
        ),
    ] {
        let store = of(start);
        let other = of(other);
        let answer =
            Answer { plan: None, cost: None, status: Status::Unknown, ..fetched(&store.finite().unwrap(), &[stage]) };
        let json = json_of(&answer);
        assert_eq!(check_text(&store, &json).ruling(), Ruling::Verified);
        assert_eq!(check_text(&other, &json).ruling(), Ruling::False);
        for (old, new) in forgeries {
            assert_eq!(check_text(&store, &json.replace(old, new)).ruling(), Ruling::False, "{json}");
        }
    }
}

#[test]
fn charging_for_holes_never_passes_the_optimum() {
    let mut rng = Rng::with_seed(2);
    let mut cases = 0;
    let mut met = 0;
    for _ in 0..180 {
        let (width, height) = rng.choice([(4, 4), (5, 3), (7, 2), (6, 3)]).unwrap();
        let walls = [0; 2].map(|_| rng.usize(..3 * width * height));
        let (board, cells) = grid(width, height, |at| !walls.contains(&at));
        let order = rng.choose_multiple(1..cells.len(), 6);
        let puzzle = store(board, &cells, order[0], &order[1..rng.usize(3..=5)], &[0]).build().unwrap();
        let finite = puzzle.finite().unwrap();
        let Some(truth) = brute_force(&*finite) else { continue };
        let answer = fetched(&finite, &[CLAIM_A_LONG_PLAN, CHARGE]);
        let bound = answer.lower_bound.clone().unwrap().to_u64().unwrap();
        let json = json_of(&Answer { plan: None, cost: None, status: Status::Unknown, ..answer });
        assert!(bound <= truth && check_text(&puzzle, &json).ruling() == Ruling::Verified, "{json}\n{puzzle:?}");
        let raised = json.replace(&format!("bound\":{bound}"), &format!("bound\":{}", bound + 1));
        assert_eq!(check_text(&puzzle, &raised).ruling(), Ruling::False, "{raised}");
        cases += 1;
        met += usize::from(bound == truth);
    }
    assert!(cases > 90 && met > 0, "{met} of {cases}");
}

#[test]
fn several_loads_get_a_bound_and_a_plan_that_enclose_the_optimum() {
    let mut rng = Rng::with_seed(3);
    let budget = Budget::unlimited();
    let mut cases = 0;
    let mut shortest = 0;
    while cases < 300 {
        let puzzle = fewest_testing::random_store(&mut rng);
        let finite = &*puzzle.finite().unwrap();
        let is_several =
            Store::fits(finite) && Store::new(finite, &budget).unwrap().is_some_and(|store| store.loads.len() > 1);
        let Some(truth) = is_several.then(|| brute_force(finite)).flatten().filter(|&truth| truth > 0) else {
            continue;
        };
        let mut method = Retrieval { puzzle: finite, rng: rng.fork(), several: None, passes: 0 };
        let answer = fewest_testing::alone(&puzzle, |incumbent| {
            for _ in 0..=FIRST_PASSES {
                method.advance(0, &budget, incumbent).unwrap();
            }
        });
        assert!(encloses(&answer, Some(truth)), "{puzzle:?}");
        assert_eq!(check_text(&puzzle, &json_of(&answer)).ruling(), Ruling::Verified, "{puzzle:?}");
        cases += 1;
        shortest += usize::from(answer.cost == Some(truth.into()));
    }
    assert!(shortest > 0, "no plan was a shortest one");
}

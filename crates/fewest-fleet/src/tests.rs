use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_check::{Doubt, Proof};
use fewest_model::answer::evidence::Evidence;
use fewest_model::plain;
use fewest_model::puzzle::{Board, Count, Feature, Finite, Goal, Rule, Setup, Step};
use fewest_portfolio::{Incumbent, Method};
use fewest_testing::{brute_force, confirm_on, crowded, diagram, random_puzzle, random_toy};

use super::{Fleet, Kinds, Model, Options};

pub(super) use fewest_base::work::MILLISECOND;

/// The plan must replay, and `check` must confirm the bound.
fn audit(puzzle: &Finite, incumbent: &Incumbent) {
    assert_eq!(incumbent.steps().map(|steps| plain::replay(puzzle, steps).unwrap()), incumbent.cost());
    if let Evidence::Fleet(evidence) = &incumbent.evidence {
        assert_eq!(proved(puzzle, evidence), Ok(incumbent.bound()));
    }
}

pub(super) fn solve_with(puzzle: &Finite, work: u64, change: impl FnOnce(&mut Fleet<'_>)) -> Incumbent {
    // The portfolio and the checker both pool labels that differ only in name.
    let pooled = puzzle.pooled();
    let puzzle = pooled.as_ref().unwrap_or(puzzle);
    let mut fleet = Fleet::new(puzzle.travellers().unwrap(), &Options::default());
    let mut incumbent = Incumbent::new(puzzle);
    change(&mut fleet);
    fleet.advance(work, &Budget::unlimited(), &mut incumbent).unwrap();
    audit(puzzle, &incumbent);
    incumbent
}

pub(super) fn solve(puzzle: &Finite, work: u64) -> Incumbent {
    solve_with(puzzle, work, |_| ())
}

/// A square grid with a pillar in every third cell of every third row, and pieces whose labels repeat after `labels`.
pub(super) fn hall(side: usize, pieces: usize, labels: usize, seed: u64) -> Setup {
    let is_cell = |x: usize, y: usize| x % 3 != 1 || y % 3 != 1;
    let mut starts: Vec<_> = (0..side * side).map(|i| (i % side, i / side)).filter(|&(x, y)| is_cell(x, y)).collect();
    let mut goals = starts.clone();
    let mut rng = Rng::with_seed(seed);
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    let mut setup = Setup::new(Board::grid(side, side, is_cell).unwrap());
    for piece in 0..pieces {
        setup.piece(&(piece % labels).to_string(), starts[piece], goals[piece]);
    }
    setup
}

pub(super) fn built(setup: Setup) -> Arc<Finite> {
    setup.build().unwrap().finite().unwrap()
}

pub(super) fn model_of(puzzle: &Finite) -> Model {
    let budget = Budget::unlimited();
    let board = puzzle.leapers().unwrap().compact(&budget).unwrap();
    let kinds = Kinds::new(&board);
    Model::new(board, kinds, Default::default(), None, usize::MAX, 1, &budget).unwrap().unwrap()
}

pub(super) fn has_groups(incumbent: &Incumbent) -> bool {
    matches!(incumbent.evidence, Evidence::Fleet(super::Evidence::Groups { .. }))
}

/// No bound may exceed the optimum. Most of the puzzles have a plan, and some must be proved by groups.
fn compare_with_brute_force(seeds: std::ops::Range<u64>) {
    let mut possible = 0;
    let mut proved_by_groups = 0;
    for seed in seeds.clone() {
        let puzzle = crowded(&mut Rng::with_seed(seed), 4);
        let optimum = brute_force(&*puzzle);
        let work = if optimum.is_some() { 10 * MILLISECOND } else { MILLISECOND / 10 };
        let uses_landmarks = seed % 4 == 0;
        let incumbent = solve_with(&puzzle, work, |fleet| {
            if uses_landmarks {
                fleet.most_entries = 0;
            }
        });
        let Some(optimum) = optimum else { continue };
        assert!(incumbent.bound() <= optimum, "seed {seed}: bound {} above {optimum}", incumbent.bound());
        possible += 1;
        proved_by_groups += usize::from(incumbent.is_settled() && has_groups(&incumbent));
    }
    assert!(2 * possible > seeds.count() && proved_by_groups > 0, "{possible} {proved_by_groups}");
}

#[test]
fn agrees_with_brute_force_on_crowded_boards() {
    compare_with_brute_force(0..600);
}

#[test]
#[ignore = "takes minutes"]
fn agrees_with_brute_force_on_many_crowded_boards() {
    compare_with_brute_force(600..100_000);
}

#[test]
fn interchangeable_pieces_get_the_optimum_from_a_flow() {
    let mut possible = 0;
    for seed in 0..2000 {
        let puzzle = crowded(&mut Rng::with_seed(seed), 1);
        let incumbent = solve(&puzzle, 0);
        assert_eq!(incumbent.cost(), brute_force(&*puzzle), "seed {seed}");
        assert_eq!(incumbent.is_settled(), incumbent.cost().is_some(), "seed {seed}");
        possible += usize::from(incumbent.cost().is_some());
    }
    assert!(possible > 1000, "most of the puzzles have a plan");
}

#[test]
fn a_flow_picks_no_piece_up_twice() {
    let incumbent = solve(&built(hall(40, 600, 1, 0)), 0);
    let runs: Vec<&[Step]> = incumbent.steps().unwrap().chunk_by(|last, next| last.to == next.from).collect();
    let is_picked_up_again =
        |(index, run): (usize, &&[Step])| runs[index..].iter().any(|later| later[0].from == run[run.len() - 1].to);
    assert!(incumbent.is_settled() && !runs.iter().enumerate().any(is_picked_up_again));
}

#[test]
fn a_piece_that_is_home_stays_if_the_way_round_it_is_no_longer() {
    for (start, goal) in
        [("oo/..", ".o/.o"), ("o./o.", "../oo"), ("oo./.../.o.", ".o./.../.oo"), ("o../o../...", ".../o../..o")]
    {
        let incumbent = solve(&diagram(start, goal), 0);
        let runs = incumbent.steps().unwrap().chunk_by(|last, next| last.to == next.from).count();
        assert_eq!((incumbent.is_settled(), runs), (true, 1), "{start}");
    }
}

#[test]
fn a_free_piece_may_make_an_odd_detour() {
    let incumbent = solve(&diagram("Xo./#.#", "??X/#?#"), 100 * MILLISECOND);
    assert_eq!((incumbent.cost(), incumbent.bound()), (Some(3), 3));
}

#[test]
fn a_repeated_label_is_not_tied_to_one_matching() {
    let incumbent = solve(&diagram("ab/.a", "ba/a."), 100 * MILLISECOND);
    assert_eq!((incumbent.cost(), incumbent.bound()), (Some(3), 3));
}

#[test]
fn proves_fleets_that_need_groups_larger_than_pairs() {
    let mut largest = 0;
    for seed in 0..6 {
        let incumbent = solve(&built(hall(12, 40, 40, seed)), 2000 * MILLISECOND);
        assert!(incumbent.is_settled(), "seed {seed}: {:?} above {}", incumbent.cost(), incumbent.bound());
        if let Evidence::Fleet(super::Evidence::Groups { groups, .. }) = &incumbent.evidence {
            largest = groups.iter().map(|group| group.members.len()).fold(largest, usize::max);
        }
    }
    assert!(largest > 2);
}

#[test]
fn threads_and_landmarks_reach_the_same_optimum() {
    for labels in [60, 20] {
        let puzzle = built(hall(18, 60, labels, 2));
        let alone = solve(&puzzle, 2000 * MILLISECOND);
        assert!(alone.is_settled());
        let threads = solve_with(&puzzle, 5000 * MILLISECOND, |fleet| fleet.threads = 3);
        let landmarks = solve_with(&puzzle, 5000 * MILLISECOND, |fleet| fleet.most_entries = 0);
        assert_eq!(
            [threads.cost(), landmarks.cost(), Some(threads.bound()), Some(landmarks.bound())],
            [alone.cost(); 4]
        );
    }
}

#[test]
fn threads_keep_a_crowded_plan_legal() {
    let incumbent = solve_with(&built(hall(12, 80, 70, 2)), 200 * MILLISECOND, |fleet| fleet.threads = 4);
    assert!(incumbent.cost().is_some());
}

#[test]
fn one_seed_gives_one_plan() {
    let puzzle = built(hall(12, 60, 60, 3));
    let plan = |seed| {
        solve_with(&puzzle, 50 * MILLISECOND, |fleet| fleet.rng = Rng::with_seed(seed)).steps().unwrap().to_vec()
    };
    assert_eq!(plan(1), plan(1));
    assert_ne!(plan(1), plan(2));
}

#[test]
fn shortens_a_plan_that_it_is_given() {
    let puzzle = built(hall(9, 30, 30, 4));
    let short = solve(&puzzle, 20 * MILLISECOND).steps().unwrap().to_vec();
    let back = short.iter().rev().map(|step| Step { from: step.to, to: step.from, ..*step });
    let long: Vec<Step> = short.iter().copied().chain(back).chain(short.iter().copied()).collect();

    let model = model_of(&puzzle);
    let routes = super::plan::route::from_steps(&puzzle, &model, &long, &Budget::unlimited()).unwrap();
    assert_eq!(plain::replay(&*puzzle, &super::plan::route::to_steps(&model, &routes)), Ok(short.len() as u64));
}

#[test]
fn a_small_fleet_gets_out_of_a_plan_that_no_chain_shortens() {
    let site = "clearance = 1.5
        start = { A = 'a1', B = 'a4', C = 'b1', D = 'd4', E = 'c3' }
        goal = { A = 'c2', B = 'a3', C = 'b3', D = 'c4', E = 'c1' }
        board.edges = [
            { from = 'a1', to = 'a2' }, { from = 'a1', to = 'b1' }, { from = 'a2', to = 'a3' },
            { from = 'a2', to = 'b2' }, { from = 'a3', to = 'a4' }, { from = 'a3', to = 'b3' },
            { from = 'a4', to = 'b4' }, { from = 'b1', to = 'b2' }, { from = 'b1', to = 'c1' },
            { from = 'b2', to = 'b3' }, { from = 'b3', to = 'b4' }, { from = 'b3', to = 'c3' },
            { from = 'b4', to = 'c4' }, { from = 'c2', to = 'c3' }, { from = 'c2', to = 'd2' },
            { from = 'c3', to = 'c4' }, { from = 'c3', to = 'd3' }, { from = 'c4', to = 'd4' },
            { from = 'd1', to = 'd2' }, { from = 'd2', to = 'd3' },
        ]
        board.xy = {
            a1 = [0, 0], a2 = [-1, 3], a3 = [-1, 7], a4 = [-1, 9], b1 = [4, -1], b2 = [3, 4], b3 = [3, 5],
            b4 = [3, 10], c1 = [5, 1], c2 = [6, 3], c3 = [7, 7], c4 = [7, 9], d1 = [8, 0], d2 = [9, 4],
            d3 = [9, 6], d4 = [10, 8],
        }";
    let site = fewest_testing::puzzle(site).finite().unwrap();
    for seed in 0..4 {
        let incumbent = solve_with(&site, 500 * MILLISECOND, |fleet| fleet.rng = Rng::with_seed(seed));
        assert_eq!((incumbent.cost(), incumbent.bound()), (Some(47_257), 47_257), "seed {seed}");
    }
}

#[test]
fn a_plan_whose_runs_come_back_to_their_own_cells_is_shortened_within_little_memory() {
    let garage =
        fewest_testing::puzzle("count = 'runs'\nstart = '5678/#.##/#..#/#.##/1234'\ngoal = '1234/#.##/#..#/#.##/5678'");
    let garage = garage.finite().unwrap();
    let budget = Budget::unlimited().memory_limit(1 << 24);
    let mut incumbent = Incumbent::new(&*garage);
    let steps = fewest_pebbles::construct::plan(&garage.pebbles().unwrap(), &budget).unwrap().unwrap();
    incumbent.offer_plan("verdict", &garage, steps);
    Fleet::new(garage.travellers().unwrap(), &Options::default())
        .advance(200 * MILLISECOND, &budget, &mut incumbent)
        .unwrap();
    audit(&garage, &incumbent);
}

#[test]
fn pieces_that_never_stand_in_each_others_way_go_home_in_one_run_each() {
    let mut goals: Vec<usize> = (0..30).collect();
    Rng::with_seed(5).shuffle(&mut goals);
    let mut setup = Setup::new(Board::grid(30, 5, |_, _| true).unwrap());
    for (column, goal) in goals.into_iter().enumerate() {
        setup.piece(&column.to_string(), (column, 0), (goal, 4));
    }
    setup.count(Count::Runs);
    assert_eq!(solve(&built(setup), 200 * MILLISECOND).cost(), Some(30));
}

#[test]
fn riders_need_fewer_moves_than_any_plan_of_steps_has() {
    for (rule, riders, labels) in [("rook", 60, 60), ("queen", 60, 7), ("rook", 10, 60), ("rook", 60, 1)] {
        let mut setup = hall(24, 60, labels, 7);
        let least_steps = model_of(&built(setup.clone())).distances;
        for label in 0..riders.min(labels) {
            setup.rule_for(&label.to_string(), Rule::named(rule).unwrap());
        }
        let cost = solve(&built(setup), 50 * MILLISECOND).cost().unwrap();
        assert!(cost < least_steps, "{rule} {riders} {labels}: {cost} {least_steps}");
    }
}

#[test]
fn agrees_with_brute_force_on_runs_riders_and_exits() {
    let mut possible = [0; 3];
    let mut groups = 0;
    for seed in 0..6000 {
        let rng = &mut Rng::with_seed(seed);
        let puzzle = if seed % 2 == 0 { random_puzzle(rng) } else { random_toy(rng) }.finite().unwrap();
        let has = [Feature::Runs, Feature::Rides, Feature::Exits].map(|feature| puzzle.features().has(feature));
        if puzzle.travellers().is_none() || has == [false; 3] {
            continue;
        }
        let optimum = brute_force(&*puzzle);
        let incumbent = solve(&puzzle, MILLISECOND);
        let Some(optimum) = optimum else { continue };
        assert!(incumbent.bound() <= optimum, "seed {seed}: bound {} above {optimum}", incumbent.bound());
        groups += usize::from(has_groups(&incumbent));
        for feature in (0..3).filter(|&feature| has[feature]) {
            possible[feature] += 1;
        }
    }
    assert!(possible.iter().all(|&cases| cases > 50) && groups > 0, "{possible:?} {groups}");
}

#[test]
fn a_crowd_leaves_by_its_exits_past_pieces_that_stay() {
    for (count, stayers) in [(Count::Moves, 0), (Count::Moves, 40), (Count::Runs, 40)] {
        let mut setup = hall(21, stayers, stayers, 8);
        let mut taken = Vec::new();
        if stayers > 0 {
            taken.extend(built(setup.clone()).pieces.iter().map(|piece| piece.start));
        }
        let board = built(hall(21, 1, 1, 0));
        for (number, cell) in board.board.cells().filter(|cell| !taken.contains(cell)).step_by(3).enumerate() {
            setup.start(if stayers > 0 && number % 2 == 0 { "west" } else { "east" }, board.board.name(cell));
        }
        setup.count(count).goal("east", Goal::Exit(vec![(20, 3).into(), (20, 17).into()]));
        if stayers > 0 {
            setup.goal("west", Goal::Exit(vec![(0, 9).into()]));
        }
        let incumbent = solve(&built(setup), 100 * MILLISECOND);
        assert!(incumbent.cost().is_some(), "{count:?} {stayers}");
        assert!(stayers > 0 || incumbent.is_settled(), "pieces that all leave by the same exits need no search");
    }
}

#[test]
fn every_limit_leaves_a_true_answer() {
    let puzzle = built(hall(15, 120, 100, 6));
    let run = |budget: Budget, threads| {
        let options = Options { threads, ..Options::default() };
        let mut incumbent = Incumbent::new(&*puzzle);
        let result =
            Fleet::new(puzzle.leapers().unwrap(), &options).advance(100 * MILLISECOND, &budget, &mut incumbent);
        audit(&puzzle, &incumbent);
        (result, incumbent.cost().is_some())
    };
    let mut plans = 0;
    for polls in [0, 50, 110, 150, 200, 250] {
        let count = AtomicU32::new(0);
        let stop = move || (count.fetch_add(1, Relaxed) >= polls).then_some(Stop::Interrupt);
        let (result, has_plan) = run(Budget::unlimited().stop_when(stop), 2);
        assert_eq!(result, Err(Stop::Interrupt));
        plans += usize::from(has_plan);
    }
    assert!((1..6).contains(&plans));
    let results = [10, 14, 16, 17, 18, 19, 24].map(|bits| run(Budget::unlimited().memory_limit(1 << bits), 1).0);
    assert_eq!((results[0], results[6].err()), (Err(Stop::Memory), None));
}

/// The bound that the evidence proves, or why it is false.
fn proved(puzzle: &Finite, evidence: &super::Evidence) -> Result<u64, String> {
    match confirm_on(puzzle, evidence.clone()) {
        Ok(Proof::Bound(bound)) => Ok(bound.to_u64().unwrap()),
        Ok(Proof::Impossible) => panic!("a bound is no impossibility"),
        Err(Doubt::False(why) | Doubt::Unchecked(why)) => Err(why),
    }
}

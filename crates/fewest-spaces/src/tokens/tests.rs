use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Work};
use fewest_model::plain;
use fewest_model::puzzle::{Board, Cell, Goal, Named, Setup};
use fewest_portfolio::{Incumbent, Options, Resumable};
use fewest_testing::{brute_force, random_puzzle};

use super::bfs::Bfs;
use super::exact::Stage;
use super::informed::Informed;
use super::space::{Merging, StateSpace};
use super::*;

/// A method to force: the uninformed search, or an informed one with databases of this size and number of views.
#[derive(Clone, Copy, Debug)]
enum Forced {
    Bfs,
    Numbered,
    AStar(usize, usize),
    Ida(usize, usize),
    Mixed,
}

const ALL: [Forced; 12] = {
    use Forced::*;
    [
        Bfs,
        AStar(0, 0),
        AStar(2, 1),
        AStar(2, 2),
        AStar(3, 2),
        AStar(5, 1),
        Ida(0, 0),
        Ida(2, 2),
        Ida(4, 2),
        Ida(5, 1),
        Mixed,
        Numbered,
    ]
};

/// What one method alone makes of a puzzle, if it applies.
fn run(puzzle: &Finite, method: Forced, threads: usize, work: Work) -> Option<Incumbent> {
    let options = Options { threads, ..Options::default() };
    let tables = DatabaseCache::default();
    let budget = Budget::unlimited();
    let space = StateSpace::new(puzzle, Merging::Role, &budget).unwrap();
    let mut search = Exact::new(puzzle, &space, &options, &tables, &budget);
    let mut incumbent = Incumbent::new(puzzle);
    match method {
        Forced::Mixed => {}
        Forced::Bfs => search.informed = Stage::OutOfMemory,
        Forced::Numbered => {
            let mut bfs = Bfs::new(&space, threads, &budget).unwrap();
            bfs.number().ok()?;
            search.bfs = Stage::Running(bfs);
            search.informed = Stage::OutOfMemory;
        }
        Forced::Ida(..) if !ida::applies(&space) => return None,
        Forced::AStar(size, views) | Forced::Ida(size, views) => {
            let is_ida = matches!(method, Forced::Ida(..));
            let mut informed = Informed::new(&space, is_ida, &options, &tables, &budget).unwrap();
            informed.tiers.force(&informed.distances, size, views, &budget);
            search.bfs = Stage::OutOfMemory;
            search.informed = Stage::Running(informed);
        }
    }
    match search.advance(work, &budget, &mut incumbent) {
        Err(_) if matches!(method, Forced::Ida(..)) => {}
        ended => _ = ended.unwrap(),
    }
    Some(incumbent)
}

/// Compares every method with the optimum, and counts those that settled the puzzle.
fn compare(puzzle: &Finite, optimum: Option<u64>, settled: &mut [usize; 12]) {
    for (method, settled) in ALL.into_iter().zip(settled) {
        // Iterative deepening need not end where no plan exists, and may be slow where many paths meet.
        let work = if matches!(method, Forced::Ida(..)) { MILLISECOND } else { Work::MAX };
        let Some(incumbent) = run(puzzle, method, 1, work) else { continue };
        assert!(incumbent.bound() <= optimum.unwrap_or(u64::MAX), "{method:?} on {puzzle:?}");
        if incumbent.is_settled() {
            assert_eq!(incumbent.cost(), optimum, "{method:?} on {puzzle:?}");
            assert_eq!(
                incumbent.steps().map(|plan| plain::replay(puzzle, plan).unwrap()),
                optimum,
                "{method:?} on {puzzle:?}"
            );
            *settled += 1;
        }
    }
}

fn compare_on_random_mixes(seeds: std::ops::Range<u64>) {
    let mut settled = [0; 12];
    let mut possible = 0;
    let cases = seeds.clone().count();
    for seed in seeds {
        let puzzle = random_puzzle(&mut Rng::with_seed(seed)).finite().unwrap();
        let optimum = brute_force(&*puzzle);
        possible += usize::from(optimum.is_some_and(|cost| cost > 0));
        compare(&puzzle, optimum, &mut settled);
    }
    assert!(possible > cases / 4, "{possible}");
    assert!(settled.iter().all(|&count| count == cases || count > cases / 4), "{settled:?}");
    assert_eq!([settled[0], settled[1], settled[5], settled[10]], [cases; 4]);
}

#[test]
fn every_method_equals_brute_force_on_random_mixes() {
    compare_on_random_mixes(0..3000);
}

/// `cargo test --release -p fewest-spaces tokens::tests::long -- --ignored`
#[test]
#[ignore = "takes a minute"]
fn long_sweep_of_random_mixes() {
    compare_on_random_mixes(3000..100_000);
}

/// Pieces of `labels` labels on a rectangle, shuffled by a random walk so that a plan exists.
pub(super) fn shuffled(
    rng: &mut Rng,
    (width, height): (usize, usize),
    rule: Named,
    holes: usize,
    labels: usize,
    walk: usize,
) -> std::sync::Arc<Finite> {
    let cell = |index: usize| Cell::from((index % width, index / width));
    let build = |starts: &[Cell]| {
        let mut setup = Setup::new(Board::rectangle(width, height).unwrap());
        for (piece, start) in starts.iter().enumerate() {
            let label = format!("{:03}", piece * labels.min(starts.len()) / starts.len());
            setup.start(&label, start.clone());
            setup.goal(&label, Goal::At(cell(piece + holes)));
        }
        setup.rule(rule.into());
        setup.build().unwrap().finite().unwrap()
    };
    let home = build(&(holes..width * height).map(cell).collect::<Vec<_>>());
    let mut position = plain::Position::start(&*home);
    for _ in 0..walk * home.pieces.len() {
        let piece = rng.usize(..home.pieces.len());
        let mut targets = Vec::new();
        plain::World::reach(&*home, &position, piece, |to| {
            targets.extend(Some(to).filter(|to| position.occupant(to).is_none()))
        });
        if let Some(to) = rng.choice(targets) {
            position.put(&*home, piece, to);
        }
    }
    build(&position.cells().iter().map(|&cell| home.board.name(cell)).collect::<Vec<_>>())
}

#[test]
fn every_method_equals_brute_force_on_crowded_boards() {
    let mut rng = Rng::with_seed(1);
    let mut settled = [0; 12];
    for _ in 0..120 {
        let (size, rule) = rng
            .choice([((4, 2), Named::Step), ((3, 2), Named::King), ((3, 3), Named::Knight), ((2, 4), Named::Rook)])
            .unwrap();
        let holes = rng.usize(1..=3);
        let labels = rng.usize(2..=9);
        let puzzle = shuffled(&mut rng, size, rule, holes, labels, 30);
        compare(&puzzle, brute_force(&*puzzle), &mut settled);
    }
    assert!(settled.iter().all(|&count| count >= 60), "{settled:?}");
}

/// These are too large for brute force, and large enough for threads, wide keys and routes that are searched again.
#[test]
fn methods_and_threads_agree_on_larger_boards() {
    let mut rng = Rng::with_seed(2);
    let cases = [
        ((4, 3), 1, 99, 400),
        ((4, 3), 2, 99, 30),
        ((5, 5), 1, 99, 22),
        ((6, 6), 2, 99, 5),
        ((4, 4), 1, 4, 60),
        ((8, 8), 1, 99, 20),
    ];
    let mut longest = 0;
    for (size, holes, labels, walk) in cases.into_iter().cycle().take(12) {
        let puzzle = shuffled(&mut rng, size, Named::Step, holes, labels, walk);
        let cost = |(method, threads)| {
            let incumbent = run(&puzzle, method, threads, Work::MAX).unwrap();
            assert_eq!(plain::replay(&*puzzle, incumbent.steps().unwrap()), Ok(incumbent.bound()));
            incumbent.bound()
        };
        let costs = [
            (Forced::Bfs, 3),
            (Forced::AStar(0, 0), 3),
            (Forced::AStar(2, 2), 1),
            (Forced::Ida(0, 0), 3),
            (Forced::Ida(if holes == 1 && size.0 < 8 { 4 } else { 2 }, 2), 2),
            (Forced::Mixed, 2),
        ]
        .map(cost);
        assert_eq!(costs, [costs[0]; 6]);
        longest = longest.max(costs[0]);
    }
    assert!(longest > 32, "{longest}");
}

/// One hole, with labels that repeat and goals that are free.
#[test]
fn every_method_equals_brute_force_with_one_hole_and_free_goals() {
    let mut rng = Rng::with_seed(3);
    let mut settled = [0; 12];
    for _ in 0..100 {
        let mut cells: Vec<u8> = (0..7).map(|_| rng.u8(b'a'..=b'k')).chain([b'.']).collect();
        let mut diagram = |free: &[u8]| {
            rng.shuffle(&mut cells);
            let marks: String =
                cells.iter().map(|mark| if free.contains(mark) { '?' } else { *mark as char }).collect();
            format!("{}/{}", &marks[..4], &marks[4..])
        };
        let start = diagram(b"");
        let goals = [diagram(b""), diagram(b"ab"), diagram(b".abc")];
        let text = format!("start = '{start}'\ngoal = '{}'", goals[rng.usize(..3)]);
        let puzzle = fewest_testing::puzzle(&text).finite().unwrap();
        compare(&puzzle, brute_force(&*puzzle), &mut settled);
    }
    assert!(settled.iter().all(|&count| count >= 30), "{settled:?}");
}

#[test]
fn a_limit_at_any_moment_leaves_a_true_bound() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    let mut rng = Rng::with_seed(4);
    let mut stopped = [0; 2];
    for (size, rule, holes, labels) in
        [((4, 3), Named::Step, 1, 99), ((4, 3), Named::Rook, 2, 99), ((4, 4), Named::Step, 1, 3)]
    {
        let puzzle = shuffled(&mut rng, size, rule, holes, labels, 400);
        let optimum = run(&puzzle, Forced::Mixed, 1, Work::MAX).unwrap().cost().unwrap();
        for round in 0..24 {
            let polls = AtomicUsize::new(0);
            let unlimited = Budget::unlimited();
            let budget = match round % 2 {
                0 => unlimited
                    .stop_when(move || (polls.fetch_add(1, Relaxed) > round * round).then_some(Stop::Interrupt)),
                _ => unlimited.memory_limit(4000 << (round / 2)),
            };
            let options = Options { threads: 1 + round % 3, ..Options::default() };
            let tables = DatabaseCache::default();
            let space = StateSpace::new(&puzzle, Merging::Role, &Budget::unlimited()).unwrap();
            let mut incumbent = Incumbent::new(&*puzzle);
            let free = budget.memory_left();
            // Without tables, iterative deepening could take very long.
            let work = 100 * MILLISECOND;
            let ended = Exact::new(&puzzle, &space, &options, &tables, &budget).advance(work, &budget, &mut incumbent);
            assert!(
                incumbent.bound() <= optimum
                    && !incumbent.impossible
                    && incumbent.cost().is_none_or(|cost| cost >= optimum)
            );
            assert_eq!(budget.memory_left(), free);
            stopped[round % 2] += usize::from(ended.is_err());
        }
    }
    assert!(stopped[0] > 10 && stopped[1] > 3, "{stopped:?}");
}

#[test]
fn the_beam_finds_legal_plans_and_in_the_end_the_shortest() {
    use fewest_search::{Beam, Finding, Search};
    let budget = Budget::unlimited();
    let mut improved = 0;
    let mut solved = 0;
    for seed in 0..2000 {
        let puzzle = random_puzzle(&mut Rng::with_seed(seed)).finite().unwrap();
        let Some(optimum) = brute_force(&*puzzle).filter(|&cost| cost > 0) else { continue };
        let space = &StateSpace::new(&puzzle, Merging::Role, &budget).unwrap();
        let distances = &heuristic::distances::Distances::new(space, &budget).unwrap();
        let heuristic = heuristic::Heuristic { space, distances, databases: &Default::default() };
        let mut guides = [walker::Guide::new(space, &budget).unwrap()];
        let copies = &mut walker::Guide::copies(&mut guides, heuristic);
        let mut beam = Beam::new(copies, 20, seed, &budget).unwrap();
        let mut cost = u64::MAX;
        while cost > optimum {
            let Ok(Some(Finding::Path(path))) = beam.advance(copies, Work::MAX, cost, &budget) else {
                panic!("{puzzle:?}")
            };
            let shorter =
                plain::replay(&*puzzle, &finding::spell(&puzzle, space, &finding::moves(space, &path.keys))).unwrap();
            assert!((optimum..cost).contains(&shorter), "{puzzle:?}");
            improved += usize::from(cost != u64::MAX);
            cost = shorter;
        }
        solved += 1;
    }
    assert!(solved > 500 && improved > 10, "{solved} {improved}");
}

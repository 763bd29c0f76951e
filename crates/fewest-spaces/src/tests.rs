//! Every space against the literal rules, and against each other.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::answer::Status;
use fewest_model::plain::Position;
use fewest_model::puzzle::{Features, Finite, Layout, Puzzle, features};
use fewest_portfolio::{Entry, Options};
use fewest_search::{Copies, Extent};
use fewest_testing::{
    brute_force, by_method, encloses, on_a_strip, puzzle, random_cars, random_hex, random_mix, random_rule,
    random_running, random_site, random_with_details,
};

use crate::general::{self, General};
use crate::searches::PuzzleSpace;
use crate::sliding::{self, Blocks};
use crate::tokens::space::{Merging, StateSpace};
use crate::tokens::walker::Walker;
use crate::{Map, tokens, turns_from};

/// A method that has all the work.
macro_rules! entry {
    ($takes:expr, $start:expr) => {
        fewest_portfolio::Entry {
            name: "tested",
            takes: $takes,
            start: fewest_portfolio::Start::Finite(|puzzle, task| {
                $start(puzzle, task, fewest_portfolio::Share::part(1.0))
            }),
        }
    };
}
pub(crate) use entry;

/// The numbers of puzzles that the method took, that it settled, and that it gave a plan for.
pub(crate) fn tally(entry: &Entry, random: fn(&mut Rng) -> Puzzle, cases: u64) -> [usize; 3] {
    let mut tally = [0; 3];
    for seed in 0..cases {
        let puzzle = random(&mut Rng::with_seed(seed));
        let best = brute_force(&*puzzle.finite().unwrap());
        let options = Options { threads: 1 + seed as usize % 3, seed, ..Options::default() };
        let Some(answer) = (best != Some(0)).then(|| by_method(entry, &puzzle, &options)).flatten() else { continue };
        assert!(encloses(&answer, best) && answer.reason.kind() != "fault", "{}: {puzzle:?}", answer.headline());
        let facts = [true, matches!(answer.status, Status::Optimal | Status::Impossible), answer.plan.is_some()];
        tally.iter_mut().zip(facts).for_each(|(count, holds)| *count += usize::from(holds));
    }
    tally
}

#[test]
fn the_general_space_settles_any_mix_and_its_beam_finds_each_plan() {
    let [taken, settled, planned] = tally(&entry!(general::TAKES, general::exact), random_mix, 1200);
    assert!(taken == settled && planned > 300 && settled > planned + 300, "{taken} {settled} {planned}");
    assert_eq!(tally(&entry!(general::TAKES, general::beams), random_mix, 1200)[2], planned);
}

#[test]
fn the_general_space_settles_effects_stops_and_runs_under_way() {
    for (random, cases) in [(random_with_details as fn(&mut Rng) -> Puzzle, 400), (random_running, 100)] {
        let [taken, settled, planned] = tally(&entry!(general::TAKES, general::exact), random, cases);
        assert!(taken == settled && planned > taken / 6 && taken as u64 > cases / 2, "{taken} {settled} {planned}");
        assert_eq!(tally(&entry!(general::TAKES, general::beams), random, cases)[2], planned);
    }
}

#[test]
fn a_star_settles_lengths() {
    let with_lengths =
        |rng: &mut Rng| std::iter::repeat_with(|| random_site(rng)).find(|site| site.count().adds_lengths()).unwrap();
    let [taken, settled, planned] = tally(&entry!(tokens::TAKES_WITH_LENGTHS, tokens::cheapest), with_lengths, 1000);
    assert!(taken == settled && planned > 300, "{taken} {settled} {planned}");
}

/// The sequences of `depth` turns, each to another position, by the literal rules.
fn literal_tree(puzzle: &Finite, position: &Position<u32>, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let turns = turns_from(puzzle, position, &Budget::unlimited(), |_, _| true).unwrap();
    let mut later: BTreeMap<_, _> =
        turns.into_iter().map(|turn| (turn.position.state(puzzle), turn.position)).collect();
    later.remove(&position.state(puzzle));
    later.values().map(|position| literal_tree(puzzle, position, depth - 1)).sum()
}

/// The same in a space. On the way, the moves into each state must be the moves out of its predecessors.
fn tree(copies: &mut Copies<'_>, key: &[u64], depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let mut count = 0;
    for (next, cost) in copies.successors(key).into_iter().filter(|(next, _)| next.as_slice() != key) {
        if copies.first().lists_predecessors() && depth > 1 && count < 200 {
            let earlier = copies.predecessors(&next);
            assert!(earlier.contains(&(key.into(), cost)));
            assert!(earlier.iter().all(|(source, cost)| copies.successors(source).contains(&(next.clone(), *cost))));
        }
        assert!(!copies.first().is_reversible() || copies.successors(&next).contains(&(key.into(), cost)));
        count += tree(copies, &next, depth - 1);
    }
    count
}

#[test]
fn moves_are_listed_under_the_budget_of_the_call_alone() {
    let finite = puzzle("start = 'a../.../..b'\ngoal = 'b../.../..a'").finite().unwrap();
    let space = General::blind(finite.clone(), &Budget::unlimited()).unwrap();
    let spent = Budget::unlimited().stop_when(|| Some(fewest_base::budget::Stop::Interrupt));
    let mut copies = space.copies(1, &spent).unwrap();
    let start = copies.first().start();
    // So many moves that a ticker would look at its budget.
    assert_eq!(tree(&mut copies, &start, 6), literal_tree(&finite, &Position::start(&*finite), 6));
}

#[test]
fn every_move_generator_has_the_tree_of_the_literal_rules() {
    let budget = &Budget::unlimited();
    let mut seen = [Features::default(); 3];
    let mut leaves = [0; 3];
    let random = (0..800).map(|seed| if seed % 10 == 0 { random_cars } else { random_mix }(&mut Rng::with_seed(seed)));
    let random = random.chain((0..200).map(|seed| random_with_details(&mut Rng::with_seed(seed))));
    let random = random.chain((0..40).map(|seed| random_hex(&mut Rng::with_seed(seed))));
    let with_a_pillar = puzzle("start = 'a.b/.c./...'\ngoal = { a = { exit = ['c1'] }, '*' = '?' }\nmoves.c = 'none'");
    let with_an_empty_side = puzzle("start = 'a.b'\ngoal = '.ab'\nsides.gone = []\nalternate = ['a', 'b', 'gone']");
    for puzzle in random.chain([with_a_pillar, with_an_empty_side]) {
        let finite = puzzle.finite().unwrap();
        // A move with effects can be taken back in very many ways.
        let depth = if finite.has_details() { 2 } else { 3 };
        let expected = literal_tree(&finite, &Position::start(&*finite), depth);
        let mut compare = |space: usize, mut copies: Copies<'_>| {
            let start = copies.first().start();
            assert_eq!(tree(&mut copies, &start, depth), expected, "space {space}: {puzzle:?}");
            seen[space].0 |= finite.features().0;
            leaves[space] += expected;
        };
        compare(0, General::blind(finite.clone(), budget).unwrap().copies(1, budget).unwrap());
        if finite.features().are_within(tokens::TAKES) {
            compare(1, Walker::copies(&StateSpace::new(&finite, Merging::Label, budget).unwrap(), 1, budget).unwrap());
        } else if sliding::applies(&finite) {
            compare(2, Blocks::for_census(&finite, budget).unwrap().copies(1, budget).unwrap());
        }
    }
    // A run that is under way has its own test, since it is no turn.
    assert_eq!([features![..seen[0], OpenRun], seen[1], seen[2]], [general::TAKES, tokens::TAKES, sliding::TAKES]);
    assert!(leaves.iter().all(|&count| count > 5000), "{leaves:?}");
}

/// The map in the general space, and then in each other way that takes the puzzle. All must agree.
fn every_map(puzzle: &Finite, distance: u64, threads: usize) -> Vec<Map<u32>> {
    let budget = &Budget::unlimited();
    let extent = Extent { distance, ..Extent::WHOLE };
    let made = |fill: &dyn Fn(&mut Map<u32>) -> Result<(), fewest_base::budget::Stop>| {
        let mut map = Map::new(puzzle);
        fill(&mut map).map(|()| map).ok()
    };
    let mut maps =
        vec![made(&|map| map.fill(&General::blind(puzzle.clone().into(), budget)?, extent, threads, budget))];
    if puzzle.features().are_within(tokens::TAKES) {
        let space = &StateSpace::new(puzzle, Merging::Label, budget).unwrap();
        maps.push(made(&|map| tokens::census::hashed(space, map, extent, threads, budget)));
        maps.push(made(&|map| tokens::census::numbered(space, map, distance, threads, budget)));
    } else if sliding::applies(puzzle) {
        maps.push(made(&|map| map.fill(&Blocks::for_census(puzzle, budget)?, extent, threads, budget)));
    }
    let maps: Vec<Map<u32>> = maps.into_iter().flatten().collect();
    for map in &maps {
        assert_eq!(map.samples.len() as u64, map.layers[map.layers.len() - 1].min(10));
        assert_eq!(facts(map), facts(&maps[0]), "{puzzle:?}");
    }
    maps
}

fn facts<C>(map: &Map<C>) -> impl PartialEq + std::fmt::Debug + use<C> {
    (map.layers.clone(), map.complete, map.goal_distance, map.optimal_solutions.clone())
}

#[test]
fn every_space_makes_the_same_map() {
    let mut by_count = [0; 4];
    let mut with_choices = 0;
    for seed in 0..1500 {
        let finite = random_mix(&mut Rng::with_seed(seed)).finite().unwrap();
        let maps = every_map(&finite, u64::MAX, 1 + seed as usize % 2);
        assert_eq!(maps[0].goal_distance, brute_force(&*finite), "{finite:?}");
        if !finite.setting.blocks && !finite.setting.has_exits() && maps[0].layers[maps[0].layers.len() - 1] <= 10 {
            let sorted = |sample: &Vec<(u32, u32)>| sample.iter().copied().collect::<BTreeSet<_>>();
            let farthest = |map: &Map<u32>| map.samples.iter().map(sorted).collect::<BTreeSet<_>>();
            assert!(maps.iter().all(|map| farthest(map) == farthest(&maps[0])), "{finite:?}");
        }
        by_count[maps.len()] += 1;
        with_choices += usize::from(maps[0].optimal_solutions.as_ref().unwrap() > &1);
        let near = every_map(&finite, 2, 1);
        assert!(maps[0].layers.starts_with(&near[0].layers) && near[0].layers.len() <= 3);
    }
    assert!(by_count[1..].iter().all(|&count| count > 200) && with_choices > 150, "{by_count:?} {with_choices}");
}

#[test]
fn an_open_board_has_the_map_of_the_same_board_laid_out() {
    let mut positions = 0;
    for seed in 0..300 {
        let puzzle = on_a_strip(&mut Rng::with_seed(seed), random_rule);
        let Layout::Open(open) = &puzzle.0 else { continue };
        let map = Map::of_open(open, u64::MAX, &Budget::unlimited()).unwrap();
        assert_eq!(
            format!("{:?}", facts(&map)),
            format!("{:?}", facts(&every_map(&puzzle.finite().unwrap(), u64::MAX, 1)[0]))
        );
        positions += map.layers.iter().sum::<u64>();
    }
    assert!(positions > 10_000, "{positions}");
}

#[test]
fn every_space_makes_the_same_map_on_three_threads() {
    let puzzles = [
        "start = 'aaab/bbbb/aa.c'\ngoal = '????/????/c???'",
        "start = 'abc/d.e/.ff'\ngoal = 'ff./e.d/cba'\ncount = 'runs'",
    ];
    for text in puzzles {
        let maps = every_map(&puzzle(text).finite().unwrap(), 20, 3);
        assert!(maps.len() == 3 && maps[0].layers.iter().sum::<u64>() > 5000, "{text}");
    }
}

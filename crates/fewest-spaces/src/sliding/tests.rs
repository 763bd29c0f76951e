//! Each search of this state space against brute force.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_portfolio::{Entry, Options};
use fewest_testing::{brute_force, by_method, check_text, json_of, optimum, puzzle, random_cars, random_toy};

use super::placements::{Merging, Placements};
use crate::Map;
use crate::tests::{entry, tally};

const SLIDING: Entry = entry!(super::TAKES, super::exact);
const DECOUPLED: Entry = entry!(super::DECOUPLED_TAKES, super::decoupled);
const BEAM: Entry = entry!(super::TAKES, super::beams);

#[test]
fn breadth_first_search_settles_every_toy() {
    let [taken, settled, planned] = tally(&SLIDING, random_toy, 4000);
    assert!(taken == settled && planned > 500 && settled > planned + 300, "{taken} {settled} {planned}");
}

#[test]
fn decoupled_search_settles_cars() {
    let [_, settled, planned] = tally(&DECOUPLED, random_cars, 2000);
    assert!(planned > 200 && settled > planned + 200, "{settled} {planned}");
    assert!(tally(&DECOUPLED, random_toy, 3000)[1] > 30);
}

#[test]
fn a_beam_finds_a_plan_wherever_there_is_one() {
    assert_eq!(tally(&BEAM, random_toy, 1500)[2], tally(&SLIDING, random_toy, 1500)[2]);
}

#[test]
fn klotski_has_its_published_figures_in_steps_slides_and_runs() {
    let klotski = |keys: &str| {
        puzzle(&format!("blocks = true\nstart = 'aAAb/aAAb/cdde/cfge/h..i'\ngoal = '????/????/????/?AA?/?AA?'\n{keys}"))
    };
    for (keys, cost) in [("", 116), ("moves = 'rook'", 90), ("count = 'runs'", 81)] {
        assert_eq!(optimum(&by_method(&SLIDING, &klotski(keys), &Options::default()).unwrap()), Some(cost));
        let map = Map::of_finite(&klotski(keys).finite().unwrap(), u64::MAX, 1, &Budget::unlimited()).unwrap();
        assert_eq!((map.layers.iter().sum(), map.goal_distance), (25_955u64, Some(cost)));
    }
}

#[test]
fn a_long_list_of_goals_is_searched_like_each_of_its_goals() {
    let diagram = |marks: &[u8]| marks.chunks(3).map(String::from_utf8_lossy).collect::<Vec<_>>().join("/");
    let mut planned = 0;
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        // Two pieces share a label. In every other list one piece is free, and so not pinned.
        let mut marks = *b"aabcd....";
        let mut shuffled = || {
            rng.shuffle(&mut marks);
            diagram(&marks)
        };
        let start = shuffled();
        let free = if seed % 2 == 0 { "d" } else { "?" };
        let goals: Vec<String> = (0..100).map(|_| shuffled().replace('d', free)).collect();
        let list = puzzle(&format!("start = {start:?}\ngoal = {goals:?}"));
        let Some(answer) = by_method(&SLIDING, &list, &Options::default()) else { continue };
        assert_eq!(optimum(&answer), brute_force(&*list.finite().unwrap()), "{seed}");
        planned += 1;
    }
    assert!(planned >= 18, "{planned}");
}

#[test]
fn the_budget_is_checked_for_each_placement_of_a_large_block() {
    const SIDE: usize = 70;
    let rows = |left: usize| vec![format!("{}{}{}", ".".repeat(left), "a".repeat(SIDE), ".".repeat(40 - left)); SIDE];
    let large = puzzle(&format!("blocks = true\nstart = '{}'\ngoal = '{}'", rows(0).join("/"), rows(40).join("/")));
    let checks = Arc::new(AtomicUsize::new(0));
    let counter = checks.clone();
    let budget = Budget::unlimited().stop_when(move || {
        counter.fetch_add(1, Relaxed);
        None
    });
    let finite = large.finite().unwrap();
    let placements = Placements::new(&finite, Merging::Role, &budget).unwrap();
    assert_eq!(placements.all.len(), 41);
    assert!(checks.load(Relaxed) >= 41);
}

#[test]
fn threads_and_both_ends_agree_on_a_wide_search() {
    let wide = puzzle(
        "blocks = true\nstart = 'aabc./ddef./g..hh/g..ij'\ngoal = '.cbaa/.fedd/hh..g/ji..g'\nalike = [['b', 'c', 'e', 'f', 'i', 'j']]",
    );
    let [one, three] =
        [1, 3].map(|threads| by_method(&SLIDING, &wide, &Options { threads, ..Options::default() }).unwrap());
    assert_eq!(json_of(&one), json_of(&three));
    assert_eq!(check_text(&wide, &json_of(&one)).ruling(), fewest_check::Ruling::Verified);
}

//! Each search of this state space against brute force.

use fewest_base::budget::Budget;
use fewest_portfolio::{Entry, Options};
use fewest_testing::{by_method, check_text, json_of, optimum, puzzle, random_cars, random_toy};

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
fn threads_and_both_ends_agree_on_a_wide_search() {
    let wide = puzzle(
        "blocks = true\nstart = 'aabc./ddef./g..hh/g..ij'\ngoal = '.cbaa/.fedd/hh..g/ji..g'\nalike = [['b', 'c', 'e', 'f', 'i', 'j']]",
    );
    let [one, three] =
        [1, 3].map(|threads| by_method(&SLIDING, &wide, &Options { threads, ..Options::default() }).unwrap());
    assert_eq!(json_of(&one), json_of(&three));
    assert_eq!(check_text(&wide, &json_of(&one)).ruling(), fewest_check::Ruling::Verified);
}

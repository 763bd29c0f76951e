//! The keys beside `site`, and what holds for a site of any format.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest::{Budget, Puzzle, Stop};
use fewest_testing::{optimum, solve_checked};
use serde_json::json;

use super::{Site, lif, nav2, opentcs, trip};

#[test]
fn an_error_in_a_key_points_into_the_puzzle() {
    let graph = nav2::triangle(json!({}), json!({}));
    let layout = lif::layout(&[lif::node("1", [0.0, 0.0], "t", json!({}))], &[]);
    for (site, key, column, cause) in [
        (&graph, "vehicle = 'x'", 36, "this is a Nav2 route graph that has no vehicle types"),
        (&graph, "lift = 3", 33, "a Nav2 route graph has no levels"),
        (&graph, "ignore = ['speed_limt']", 36, "the site has no property `speed_limt` to ignore; did you mean"),
        (&graph, "ignore = [true]", 36, "expected a property's name"),
        (&graph, "no_turn = [[1, 2, 3]]", 37, "`no_turn`: no lane goes from `2` to `3`"),
        (&graph, "no_turn = [[1, 2, 9]]", 37, "`no_turn`: `9` is no cell"),
        (&layout, "no_turn = { u = [] }", 38, "`no_turn` names the type `u`"),
        (&layout, "lift = -1", 33, "`lift` is the length of a change of level"),
        (&layout, "vehicle = {}", 36, "`vehicle` must name from 1"),
    ] {
        let error = site.with(key).error(&trip("1", "1"));
        assert!(error.contains(&format!("p.toml:1:{column}: {cause}")), "{error}");
    }
}

#[test]
fn a_puzzles_own_turns_leave_the_sites_errors_in_the_site() {
    let dear = nav2::triangle(json!({"cost": 99, "overridable": false}), json!({}));
    assert_eq!(dear.with("no_turn = [[1, 3, 2]]").trip("1", "2"), Some(99_000));
    let too_dear = nav2::triangle(json!({"cost": 1e12, "overridable": false}), json!({}));
    too_dear.with("no_turn = [[1, 3, 2]]").refused("1", "above 10^9");
}

#[test]
fn nodes_that_look_the_same_are_refused() {
    let nodes = [lif::node("a", [0.0, 0.0], "t", json!({})), lif::node("a ", [5.0, 0.0], "t", json!({}))];
    lif::layout(&nodes, &[]).refused("\"a \"", "look the same");
}

/// A row of nodes in each format, with the name of the first.
fn rows(count: u32) -> [(Site, &'static str); 4] {
    let place = |index: u32| [2.0 * f64::from(index), 0.0];
    let features: Vec<_> = (0..count).map(|index| nav2::node(index, place(index), json!({}))).collect();
    let nodes: Vec<_> = (0..count).map(|index| lif::node(&index.to_string(), place(index), "t", json!({}))).collect();
    let vertices: String = (0..count).map(|index| format!("    - [{}, 0, {{}}]\n", 2 * index)).collect();
    let points: Vec<_> =
        (0..count).map(|index| opentcs::point(&index.to_string(), [place(index)[0], 0.0, 0.0], "")).collect();
    [
        (Site::new(json!({"features": features})), "0"),
        (lif::layout(&nodes, &[]), "0"),
        (Site::new(format!("levels:\n  L:\n    vertices:\n{vertices}")), "L:0"),
        (opentcs::model(&points), "0"),
    ]
}

#[test]
fn a_site_has_a_clearance_of_a_metre() {
    for (site, first) in rows(2) {
        assert_eq!(site.load(&trip(first, first)).unwrap().clearance(), Some(1000));
    }
}

#[test]
fn reading_heeds_the_budget() {
    for (site, first) in rows(4000) {
        let stop = |budget: Budget| site.load_within(&trip(first, first), &budget).err()?.stopped();
        assert_eq!(stop(Budget::unlimited().memory_limit(1 << 20)), Some(Stop::Memory));
        assert_eq!(stop(Budget::unlimited().memory_limit(1 << 26)), None);
        let looks = Arc::new(AtomicUsize::new(0));
        let third_look = move || (looks.fetch_add(1, Relaxed) >= 2).then_some(Stop::Interrupt);
        assert_eq!(stop(Budget::unlimited().stop_when(third_look)), Some(Stop::Interrupt));
    }
}

#[test]
fn a_puzzle_on_a_site_survives_being_written() {
    let level = "{vertices: [[0, 0, {}], [3, 0, {lift: car, name: Car}]], lanes: [[0, 1, {mutex: m}], [1, 0, {}]]}";
    let site = Site::new(format!("levels:\n  A: {level}\n  B: {level}\n")).with("lift = 4");
    let puzzle = site.load("start = { x = 'A:0', y = 'B:0' }\ngoal = { x = 'A:0', y = 'Car' }").unwrap();
    for copy in [puzzle.to_json().unwrap().parse().unwrap(), Puzzle::from_bytes(&puzzle.to_bytes()).unwrap()] {
        assert_eq!(copy.to_json(), puzzle.to_json());
        assert_eq!(optimum(&solve_checked(&copy)), Some(3000));
    }
}

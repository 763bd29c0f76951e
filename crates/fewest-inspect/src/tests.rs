use std::collections::BTreeSet;

use fastrand::Rng;
use fewest_base::budget::Stop;
use fewest_model::plain::geometry::{segments, to_segment};
use fewest_model::puzzle::{Lane, Lanes, Xy};
use fewest_testing::{puzzle, random_vehicles_file};
use serde_json::{Value, json};

use super::*;

fn inspected(puzzle: &Puzzle) -> Inspection {
    Inspection::of_puzzle(puzzle, &InspectOptions::default(), &Budget::unlimited()).unwrap()
}

fn read(name: &str, text: &str, options: &InspectOptions) -> Result<Inspection, Error> {
    let budget = Budget::unlimited();
    let reader = Reader { goal_optional: true, ..Reader::default() };
    let file = BoardFile::read(&reader, text.as_bytes(), Path::new(name), &options.into(), &budget)?;
    crate::inspect(&file, options.clearance, &budget)
}

fn at_clearance(clearance: f64) -> InspectOptions {
    InspectOptions { clearance: Some(clearance), ..InspectOptions::default() }
}

fn text(found: &Inspection) -> String {
    let mut bytes = Vec::new();
    found.write_text(None, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn as_json(found: &Inspection) -> Value {
    let mut bytes = Vec::new();
    found.write_json(None, &mut bytes).unwrap();
    serde_json::from_slice(&bytes).unwrap()
}

/// A vehicle's cell, and the one before it.
type State = (u32, Option<u32>);

/// All states that one label reaches from a state by the literal rules, with only the still pieces in its way.
fn reached(puzzle: &Finite, name: &str, first: State) -> BTreeSet<State> {
    let driving = puzzle.driving().unwrap();
    let label = &puzzle.setting.labels[puzzle.setting.find_label(name).unwrap() as usize];
    let parked = puzzle.blocked_cells();
    let mut seen = BTreeSet::from([first]);
    let mut stack = vec![first];
    while let Some((cell, before)) = stack.pop() {
        for lane in driving.table.leaving(cell).map(|number| driving.table.get(number)) {
            let is_shut = parked.iter().any(|&other| lane.ends().contains(&other) || driving.shuts(lane, other));
            let is_forbidden_turn = before.is_some_and(|from| driving.is_forbidden_turn(label.vehicle, from, lane));
            let is_legal = label.may_enter(lane.to)
                && label.ban(lane, label.is_loaded).is_none()
                && !is_shut
                && !is_forbidden_turn;
            if is_legal && seen.insert((lane.to, Some(cell))) {
                stack.push((lane.to, Some(cell)));
            }
        }
    }
    seen
}

#[test]
fn reach_is_what_the_literal_rules_give() {
    let mut rng = Rng::with_seed(1);
    let mut kinds = 0;
    let mut traps = 0;
    for _ in 0..400 {
        let (file, puzzle) = random_vehicles_file(&mut rng, true);
        let found = inspected(&puzzle);
        let finite = crate::board_of(&found);
        let number = |cell: &Cell| finite.board.find(cell).unwrap();
        for reach in found.reach.iter().filter(|reach| !reach.labels.is_empty() && reach.main > 1) {
            let from = |state: State| reached(finite, &reach.labels[0], state);
            let outside = reach.parts.iter().flat_map(|part| &part.cells).chain(&reach.closed);
            let outside: BTreeSet<u32> = outside.map(number).collect();
            let main: BTreeSet<u32> = finite.board.cells().filter(|cell| !outside.contains(cell)).collect();
            assert_eq!(main.len(), reach.main);

            let open = finite.board.cells().filter(|&cell| !reach.closed.contains(&finite.board.name(cell)));
            let states: BTreeSet<State> = open.flat_map(|cell| from((cell, None))).collect();
            let ahead: BTreeMap<State, BTreeSet<State>> = states.iter().map(|&state| (state, from(state))).collect();
            let round = |state: &State| -> BTreeSet<u32> {
                ahead[state].iter().filter(|other| ahead[other].contains(state)).map(|other| other.0).collect()
            };
            assert!(states.iter().all(|state| round(state).len() <= main.len()), "{file}");
            let agrees = |root: &State| {
                let parts_agree = reach.parts.iter().all(|part| {
                    part.cells.iter().map(number).all(|cell| {
                        let can_be_reached = ahead[root].iter().any(|state| state.0 == cell);
                        let can_be_left = !can_be_reached && ahead[&(cell, None)].contains(root);
                        (can_be_reached, can_be_left) == (part.can_be_reached, part.can_be_left)
                    })
                });
                let is_trap = |[from, to]: &[Cell; 2]| !ahead[&(number(to), Some(number(from)))].contains(root);
                round(root) == main && parts_agree && reach.no_return.iter().all(is_trap)
            };
            assert!(states.iter().any(agrees), "{file}");
            kinds += 1;
            traps += usize::from(!reach.no_return.is_empty());
        }
    }
    assert!(kinds >= 400 && traps >= 40, "{kinds} {traps}");
}

/// By points along one track, so it is above the true distance by at most half their step.
fn sampled_gap(one: &[Xy], other: &[Xy]) -> f64 {
    let along = |[start, end]: [Xy; 2]| {
        (0..=200).map(move |step| [0, 1].map(|axis| start[axis] + (end[axis] - start[axis]) * f64::from(step) / 200.0))
    };
    let to_other = |point| segments(other.iter().copied()).map(move |segment| to_segment(point, segment));
    segments(one.iter().copied()).flat_map(along).flat_map(to_other).fold(f64::MAX, f64::min)
}

#[test]
fn tight_places_are_what_the_literal_rules_forbid() {
    // No part of a track is longer than the diagonal of 4 by 4.
    const SAMPLING_ERROR: f64 = 5.66 / 400.0 + 0.001;
    let mut rng = Rng::with_seed(2);
    let mut counts = [0; 3];
    for _ in 0..120 {
        let (file, puzzle) = random_vehicles_file(&mut rng, false);
        let found = inspected(&puzzle);
        let finite = crate::board_of(&found);
        let Some(spacing) = finite.setting.spacing.as_deref() else { continue };
        let driving = finite.driving().unwrap();
        let name = |cell| finite.board.name(cell);
        let is_on = |track: &Track, lane: &Lane| track.ids.contains(lane.id.as_ref().unwrap());
        let points = |lane: &Lane| driving.network.track(lane).collect::<Vec<_>>();
        let levels = |lane: &Lane| lane.ends().map(|end| driving.network.level(end));
        for cell in finite.board.cells() {
            for other in finite.board.cells().filter(|&other| other > cell) {
                let is_listed = found.near_cells.iter().any(|pair| pair.cells == [name(cell), name(other)]);
                assert_eq!(is_listed, driving.is_too_near(spacing, &Lane::plain(cell, cell, 0), other), "{file}");
            }
            for lane in driving.table.all().iter().filter(|lane| !lane.ends().contains(&cell)) {
                let is_listed =
                    found.blocked_lanes.iter().any(|pair| pair.cell == name(cell) && is_on(&pair.lane, lane));
                assert_eq!(is_listed, driving.is_too_near(spacing, lane, cell), "{file}");
            }
        }
        for (index, one) in driving.table.all().iter().enumerate() {
            for other in &driving.table.all()[..index] {
                let is_pair = |[first, second]: &[Track; 2]| {
                    (is_on(first, one) && is_on(second, other)) || (is_on(first, other) && is_on(second, one))
                };
                let shares_cell = one.ends().iter().any(|end| other.ends().contains(end));
                let shares_level = levels(one).iter().any(|level| levels(other).contains(level));
                let gap = sampled_gap(&points(one), &points(other));
                match found.near_lanes.iter().find(|pair| is_pair(&pair.lanes)) {
                    Some(pair) => assert!((pair.distance as f64 / 1000.0 - gap).abs() <= SAMPLING_ERROR, "{file}"),
                    None => assert!(shares_cell || !shares_level || gap >= spacing.too_near(), "{file}"),
                }
            }
        }
        counts[0] += found.near_cells.len();
        counts[1] += found.blocked_lanes.len();
        counts[2] += found.near_lanes.len();
    }
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}

#[test]
fn a_spur_in_which_nobody_may_turn_round_cannot_be_left() {
    let board = "board = { edges = [['a', 'b'], ['b', 'c'], ['c', 'a'], ['c', 'd'], ['d', 'e']], \
                 no_turn = [['d', 'e', 'd'], ['c', 'd', 'c']] }";
    let found = as_json(&read("spur.toml", board, &InspectOptions::default()).unwrap());
    assert_eq!(found["source"], "board");
    assert_eq!(found["dead_ends"], json!([{ "cell": "e", "depth": 2, "junction": "c" }]));
    let reach = &found["reach"][0];
    assert_eq!(reach["parts"], json!([{ "cells": ["d", "e"], "can_be_reached": true, "can_be_left": false }]));
    assert_eq!(reach["no_return"], json!([["c", "d"]]));
}

#[test]
fn a_bare_board_is_inspected_with_and_without_a_load() {
    let board =
        "board.edges = [{ from = 'a', to = 'b' }, { from = 'b', to = 'c' }, { from = 'c', to = 'd', loaded = false }]";
    let report = text(&read("-", board, &InspectOptions::default()).unwrap());
    assert!(report.contains("Reach without a load: every cell can be reached from every other\n"), "{report}");
    let loaded = "Reach with a load: the main part has 3 of the 4 cells\n  Cannot be reached or left: d\n";
    assert!(report.contains(loaded), "{report}");
}

#[test]
fn a_grid_is_inspected_by_the_rules_of_its_pieces() {
    let knights = inspected(&puzzle("moves = 'knight' \n start = 'N../.../...' \n goal = '..N/.../...'"));
    assert_eq!(knights.reach[0].parts[0].cells, [Cell::from((1, 1))]);
    let gliders = inspected(&puzzle("moves = 'glide' \n start = 'G..' \n goal = '..G'"));
    assert!(text(&gliders).contains("Reach by single steps: every cell"));
}

#[test]
fn each_kind_of_file_is_told_by_its_content() {
    let site = r#"{"features": [{"properties": {"id": 1}, "geometry": {"type": "Point", "coordinates": [0, 0]}}],
                   "type": "FeatureCollection"}"#;
    let files = [
        (site, "Site: 1 node and 0 lanes"),
        ("type octile\nheight 2\nwidth 3\nmap\n.@.\n.@.\n", "Map: 4 cells in 3 columns and 2 rows"),
        ("sep=;\na;b\nb;c\n", "Edge list: 3 cells and 2 lanes, all two-way"),
        ("start = 'A.#'", "Board: 2 cells in 3 columns and 1 row"),
        ("board = '2x2'", "Board: 4 cells in 2 columns and 2 rows"),
    ];
    for (content, headline) in files {
        assert_eq!(read("-", content, &InspectOptions::default()).unwrap().headline(), headline);
    }
    assert_eq!(read("ring.arcs", "a b\nb c\nc a", &InspectOptions::default()).unwrap().size.one_way, 3);
    let default = text(&read("-", site, &InspectOptions::default()).unwrap());
    assert!(default.contains("Clearance: 1 m between vehicles' centres, the default on a site"), "{default}");
    assert!(!text(&read("-", site, &at_clearance(1.0)).unwrap()).contains("default"));
}

#[test]
fn a_given_clearance_replaces_one_that_refuses_the_starts() {
    let crowded = "board = { edges = [['a', 'b']], xy = { a = [0, 0], b = [0.5, 0] } } \n clearance = 1 \n start = { x = 'a', y = 'b' }";
    let refusal = read("crowded.toml", crowded, &InspectOptions::default()).unwrap_err();
    assert!(refusal.message().contains("0.5 apart") && refusal.place().is_some());
    assert_eq!(read("crowded.toml", crowded, &at_clearance(0.6)).unwrap().near_cells[0].distance, 500);
    assert_eq!(read("crowded.toml", crowded, &at_clearance(0.5)).unwrap().near_cells, []);
}

#[test]
fn bad_input_names_its_cause() {
    let plain = InspectOptions::default;
    let cases = [
        ("a b", at_clearance(1.0), "`a` has none"),
        ("a b", at_clearance(-1.0), "must be from 0"),
        ("a b", at_clearance(f64::NAN), "must be from 0"),
        ("start = 'A.'", at_clearance(1.0), "needs a graph"),
        ("a b", InspectOptions { lift: Some(2.0), ..plain() }, "`lift` goes with a site"),
        ("start = 'A.'", InspectOptions { one_way: true, ..plain() }, "only an edge list"),
        ("board = 'line' \n start.a = 0", plain(), "endless"),
        ("board = 'plane'", plain(), "needs a bounded board"),
        ("board = '2x2' \n goal.a = 'a1'", plain(), "`start` is missing"),
        ("type octile\nheight 1\nwidth 1\nmap\n@\n", plain(), "has no cell"),
        ("type octile\nheight 1\nwidth 1\nmap\nx\n", plain(), "file:5:1: `x` is no terrain"),
        ("a b 1\nb c -2", plain(), "file:2:"),
        (" \n", plain(), "empty"),
    ];
    for (content, options, cause) in cases {
        let error = read("file", content, &options).unwrap_err().to_string();
        assert!(error.contains(cause), "{content}: {error}");
    }
}

#[test]
fn a_long_corridor_needs_no_stack_and_the_limits_hold() {
    const CELLS: usize = 20_000;
    let mut lanes = Lanes::default();
    for cell in 0..CELLS {
        lanes.edge(&cell.to_string(), &(cell + 1).to_string(), 1.0).xy(&cell.to_string(), cell as f64, 0.0);
    }
    lanes.xy(&CELLS.to_string(), CELLS as f64, 0.0);
    let board = lanes.build().unwrap();
    let inspect = |clearance, budget: Budget| Inspection::of_board(board.clone(), &at_clearance(clearance), &budget);
    let found = inspect(0.0, Budget::unlimited()).unwrap();
    assert_eq!((found.reach[0].main, found.dead_ends[0].depth), (CELLS + 1, CELLS + 1));
    assert!(text(&found).contains("Names: 0 to 20000\n"));
    // At this clearance every cell excludes every other.
    assert_eq!(inspect(1e6, Budget::unlimited().memory_limit(16 << 20)).unwrap_err().stopped(), Some(Stop::Memory));
    let interrupted = Budget::unlimited().stop_when(|| Some(Stop::Interrupt));
    assert_eq!(inspect(0.0, interrupted).unwrap_err().stopped(), Some(Stop::Interrupt));
}

#[test]
fn ranges_hold_only_the_names_that_a_reader_would_count() {
    let ranges = |names: &str| names::ranges(names.split(' '));
    assert_eq!(ranges("10 9 8 11 dock 13 14"), "8 to 11, 13, 14 and dock");
    assert_eq!(ranges("P08 P09 P10 P11 P012"), "P08 to P11 and P012");
    assert_eq!(
        ranges("a b c d e f g h i j k l m n o p q r"),
        "a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p and 2 more"
    );
}

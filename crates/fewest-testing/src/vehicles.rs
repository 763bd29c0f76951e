//! Random puzzles for vehicles on a small graph in the plane.

use fastrand::Rng;
use fewest_model::puzzle::Puzzle;
use serde_json::{Value, json};

/// Any mix of a clearance, zones, closed lanes, loads, vehicle types, forbidden turns, curves, levels and pieces that
/// never move, with every kind of goal and count.
pub fn random_vehicles(rng: &mut Rng) -> Puzzle {
    random_vehicles_file(rng, true).1
}

/// The same with its file. Without `is_mixed` each piece has a label of its own, and nobody takes turns or attacks.
pub fn random_vehicles_file(rng: &mut Rng, is_mixed: bool) -> (Value, Puzzle) {
    // Most that are refused have two starts or two goals that are too near.
    first_valid(|| draft(rng, is_mixed))
}

/// The first draft that is a puzzle, with that puzzle.
pub(super) fn first_valid(draft: impl FnMut() -> Value) -> (Value, Puzzle) {
    let mut drafts = std::iter::repeat_with(draft).take(1000);
    drafts.find_map(|file| file.to_string().parse().ok().map(|puzzle| (file, puzzle))).unwrap()
}

pub(super) fn one_in(chances: u8, rng: &mut Rng) -> bool {
    rng.u8(..chances) == 0
}

/// Points of a coarse lattice, so that tracks cross, touch and lie on each other, often at exactly the clearance.
fn point(rng: &mut Rng) -> [f64; 2] {
    [0; 2].map(|_| f64::from(rng.u8(..9)) / 2.0)
}

fn draft(rng: &mut Rng, is_mixed: bool) -> Value {
    let cells: Vec<String> = (0..rng.usize(4..=9)).map(|cell| format!("n{cell}")).collect();
    let labels = &["a", "b", "c", "d"][..rng.usize(1..=4).max(rng.usize(1..=3))];
    let mut file = json!({ "board": board(&cells, labels, rng) });
    let lanes: Vec<[Value; 2]> = file["board"]["arcs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|lane| [lane["from"].clone(), lane["to"].clone()])
        .collect();
    let place = |rng: &mut Rng| if rng.bool() { json!(rng.choice(&cells)) } else { json!(rng.choice(&lanes)) };
    if !one_in(4, rng) {
        file["clearance"] = json!(rng.choice([0.001, 0.4, 0.5, 0.5, 0.708, 1.0]));
    }
    if one_in(3, rng) {
        let zone = |rng: &mut Rng| (0..rng.usize(1..=3)).map(|_| place(rng)).collect::<Value>();
        file["exclusive"] = (0..rng.usize(1..=2)).map(|_| zone(rng)).collect();
    }
    if one_in(4, rng) {
        let who = if rng.bool() { "*" } else { labels[0] };
        file["keep_out"] = json!({ who: [place(rng)] });
    }
    if one_in(3, rng) {
        let turns = lanes.iter().flat_map(|first| lanes.iter().map(move |second| (first, second)));
        let turns = turns.filter(|(first, second)| first[1] == second[0]).filter(|_| one_in(4, rng));
        let turns: Value = turns.map(|(first, second)| json!([first[0], first[1], second[1]])).collect();
        let is_for_one_type = file["board"]["vehicle"].is_object() && rng.bool();
        file["board"]["no_turn"] = if is_for_one_type { json!({ "u": turns }) } else { turns };
    }
    file["loaded"] = labels.iter().filter(|_| one_in(3, rng)).copied().collect();
    add_pieces(&mut file, &cells, labels, is_mixed, rng);
    let entering = lanes.iter().find(|lane| lane[1] == file["start"]["a"][0]);
    file["came_by"] = entering.filter(|_| one_in(4, rng)).map(|lane| json!(lane)).into_iter().collect();
    file["count"] = json!(rng.choice(["length", "length", "length", "moves", if is_mixed { "runs" } else { "moves" }]));
    if is_mixed && one_in(10, rng) {
        file["alternate"] = json!(labels);
    }
    file["no_attack"] = json!(is_mixed && one_in(20, rng));
    file
}

fn board(cells: &[String], labels: &[&str], rng: &mut Rng) -> Value {
    let has_levels = one_in(6, rng);
    let has_types = one_in(8, rng);
    let is_detailed = rng.bool();
    let tree = (1..cells.len()).map(|cell| (cell, rng.usize(..cell))).collect::<Vec<_>>();
    let others =
        (0..rng.usize(1..=6)).map(|_| (rng.usize(..cells.len()), rng.usize(..cells.len()))).collect::<Vec<_>>();
    let mut arcs = Vec::new();
    for (one, other) in tree.into_iter().chain(others).filter(|(one, other)| one != other) {
        let ways = if one_in(6, rng) { 1 } else { 2 };
        for (from, to) in [(one, other), (other, one)].into_iter().take(ways) {
            let mut lane = json!({ "from": cells[from], "to": cells[to], "id": format!("e{}", arcs.len()) });
            let details = [
                ("via", json!([point(rng)])),
                ("cost", json!(f64::from(rng.u8(1..12)) / 2.0)),
                ("speed", json!(rng.choice([0.3, 0.5, 2.0]))),
                ("wait", json!(rng.choice([0.25, 3.0]))),
                ("loaded", json!(rng.bool())),
            ];
            for (key, value) in details.into_iter().filter(|_| is_detailed && one_in(6, rng)) {
                lane[key] = value;
            }
            if has_levels {
                lane["length"] = json!(rng.u8(1..5));
            }
            if has_types && (arcs.len() < 2 || one_in(5, rng)) {
                lane["vehicle"] = json!(["u", "v"][arcs.len() % 2]);
            }
            arcs.push(lane);
        }
    }
    let place = |cell: &String| {
        let [x, y] = point(rng);
        (cell.clone(), if has_levels { json!([x, y, rng.choice(["up", "down"])]) } else { json!([x, y]) })
    };
    let mut board = json!({ "cells": cells, "arcs": arcs, "xy": Value::Object(cells.iter().map(place).collect()) });
    if has_types {
        board["vehicle"] = labels.iter().map(|label| (label.to_owned(), json!(rng.choice(["u", "v"])))).collect();
    }
    board
}

fn add_pieces(file: &mut Value, cells: &[String], labels: &[&str], is_mixed: bool, rng: &mut Rng) {
    let [mut starts, mut goals] = [cells.to_vec(), cells.to_vec()];
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    for &label in labels {
        let size = if is_mixed && labels.len() < 3 && rng.bool() { 2 } else { 1 };
        let [start, goal] = [&mut starts, &mut goals].map(|cells| cells.split_off(cells.len() - size));
        file["goal"][label] = match rng.u8(..12) {
            0 | 1 => json!("?"),
            2 => json!({ "any_of": rng.choose_multiple(cells, 3) }),
            3 => json!({ "exit": rng.choose_multiple(cells, 2) }),
            4 if label != "a" => {
                file["moves"][label] = json!("none");
                if rng.bool() { json!("?") } else { json!(start) }
            }
            _ => json!(goal),
        };
        file["start"][label] = json!(start);
    }
}

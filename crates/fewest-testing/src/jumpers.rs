//! Random puzzles of equal pieces that jump, on square and hexagonal boards, many of them symmetric.

use fastrand::Rng;
use fewest_model::puzzle::Puzzle;
use serde_json::{Value, json};

use crate::vehicles::{first_valid, one_in};

const SQUARE: [&str; 6] =
    [".......", ".../.../...", "..../..../....", "#..#/..../..../#..#", "##.##/#...#/.....", "...../....."];
const HEX: [&str; 4] =
    ["   ./  . ./ . . ./. . . .", " . ./. . ./ . .", ". . ./ . . ./  . . .", ". . . ./ . # ./. . . ."];

pub fn random_jumpers(rng: &mut Rng) -> Puzzle {
    first_valid(|| {
        let is_hex = one_in(3, rng);
        let board = if is_hex { rng.choice(HEX) } else { rng.choice(SQUARE) }.unwrap();
        let row = |(y, row): (usize, &'static str)| row.match_indices('.').map(move |(x, _)| [x, y]);
        let cells: Vec<[usize; 2]> = board.split('/').enumerate().flat_map(row).collect();
        let captures = !one_in(4, rng);
        let moves = rule(captures, is_hex, rng);
        let is_sparse = !captures || moves.to_string().contains("step");
        let pieces = if is_sparse { rng.usize(2..=4) } else { rng.usize(cells.len() / 2..cells.len()) };
        // The first cells of a board are often symmetric.
        let start = if one_in(4, rng) { cells[..pieces].to_vec() } else { rng.choose_multiple(cells.clone(), pieces) };
        let mut file = json!({ "board": board, "moves": moves, "start": { "o": start }, "goal": { "o": "?" } });
        file["lattice"] = json!(if is_hex { "hex" } else { "square" });
        file["count"] = json!(rng.choice(["moves", "moves", "runs"]));
        if one_in(10, rng) {
            file["keep_out"] = json!({ "o": [rng.choice(&cells)] });
        }
        let Ok(puzzle) = file.to_string().parse() else { return Value::Null };
        let goals: Vec<Value> = (0..rng.choice([1, 1, 1, 3]).unwrap()).map(|_| goal(&puzzle, &cells, rng)).collect();
        file["goal"] = json!(goals);
        file
    })
    .1
}

fn rule(captures: bool, is_hex: bool, rng: &mut Rng) -> Value {
    let jump = json!({ "jump": [0, 1], "capture": captures, "chain": !captures || !one_in(4, rng) });
    let diagonal = json!({ "jump": [1, 1], "capture": rng.bool(), "chain": rng.bool() });
    match rng.u8(..8) {
        0 => json!([jump, "step"]),
        1 if !is_hex => json!([jump, diagonal]),
        2 if !is_hex => json!([jump, { "leap": [0, 1], "toward": "right" }]),
        3..6 if !captures => json!([jump, "step"]),
        _ => jump,
    }
}

/// Mostly made from a position that random moves lead to, since few others can be reached.
fn goal(puzzle: &Puzzle, cells: &[[usize; 2]], rng: &mut Rng) -> Value {
    let mut played = puzzle.clone();
    for _ in 0..rng.usize(2..12) {
        let Some(one) = rng.choice(played.legal_moves().unwrap()) else { break };
        played = played.after(&one).unwrap();
    }
    let reached = played.start().remove(0).1;
    let left = reached.len();
    let zone = rng.choose_multiple(cells, cells.len() / 2);
    let mut survivors: Vec<Value> = reached.iter().map(|cell| json!(cell)).collect();
    match rng.u8(..12) {
        0 => survivors = rng.choose_multiple(cells, left).into_iter().map(|cell| json!(cell)).collect(),
        1 => survivors[0] = json!(rng.choice(cells)),
        2 => survivors[0] = json!("?"),
        3 => return json!({ "o": { "left": left } }),
        4 => return json!({ "o": { "left": rng.usize(..=1) } }),
        5 => return json!({ "o": { "left": left, "any_of": zone } }),
        6 => return json!({ "o": { "any_of": zone } }),
        7 => return json!({ "o": [reached[0], { "any_of": zone }] }),
        _ => {}
    }
    json!({ "o": survivors })
}

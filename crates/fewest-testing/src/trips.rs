//! Random puzzles whose pieces make stops, on grids and on sites.

use fastrand::Rng;
use fewest_model::puzzle::Puzzle;
use serde_json::{Value, json};

use crate::vehicles::{first_valid, one_in};

/// Any puzzle that has a schedule, with stops for one or two pieces.
pub fn random_trips(rng: &mut Rng) -> Puzzle {
    first_valid(|| {
        let puzzle = if rng.bool() { crate::random_vehicles(rng) } else { crate::random_puzzle(rng) };
        let (Ok(text), Some(finite)) = (puzzle.to_json(), puzzle.finite()) else { return Value::Null };
        let mut file: Value = serde_json::from_str(&text).unwrap();
        let cells: Vec<_> = finite.board.cells().map(|cell| finite.board.name(cell)).collect();
        let lone = finite.setting.labels.iter().filter(|label| label.pieces.len() == 1);
        let travellers: Vec<_> = lone.take(rng.usize(1..=2)).collect();
        if travellers.is_empty() || finite.pieces.len() > 4 {
            return Value::Null;
        }
        for label in travellers {
            let stop = |rng: &mut Rng| {
                let mut stop = match one_in(4, rng) {
                    true => json!({ "any_of": rng.choose_multiple(&cells, 2) }),
                    false => json!({ "at": rng.choice(&cells) }),
                };
                if finite.board.network().is_some() && one_in(3, rng) {
                    stop["loaded"] = json!(rng.bool());
                }
                if one_in(3, rng) {
                    stop["wait"] = json!(rng.choice([0.5, 2.0]));
                }
                stop
            };
            file["stops"][&*label.name] = (0..rng.usize(1..=3)).map(|_| stop(rng)).collect();
            if one_in(5, rng) {
                file["ready"][&*label.name] = json!(rng.choice([1.0, 2.5]));
            }
            if one_in(5, rng) {
                file["speed"][&*label.name] = json!(rng.choice([0.3, 2.0]));
            }
        }
        file
    })
    .1
}

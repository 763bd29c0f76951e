//! Random puzzles with pushes, captures and chains, in any mix with the other rules, counts and goals.

use fastrand::Rng;
use fewest_model::puzzle::{Count, Puzzle};
use serde_json::{Value, json};

use crate::vehicles::{first_valid, one_in};

/// Mostly one pusher, and pieces that never move by themselves.
pub fn random_pushes(rng: &mut Rng) -> Puzzle {
    first_valid(|| {
        let mut draft = Draft::new(4, false, rng);
        let push = json!({ "push": offset(rng), "at_most": rng.choice([json!(1), json!(1), json!(2), json!("any")]) });
        for (index, label) in draft.labels().into_iter().enumerate() {
            draft.file["moves"][label] = match index {
                0 if one_in(4, rng) => json!([push, any_rule(rng)]),
                0 => json!([push, "step"]),
                _ if one_in(4, rng) => any_rule(rng),
                _ => json!("none"),
            };
        }
        draft.file["count"] = json!(rng.choice(["moves", "moves", "pushes", "pushes", "runs"]));
        draft.finished(rng)
    })
    .1
}

/// Mostly pieces that jump, with captures, chains or both.
pub fn random_captures(rng: &mut Rng) -> Puzzle {
    first_valid(|| {
        let mut draft = Draft::new(5, false, rng);
        let jump = json!({ "jump": [0, 1], "capture": !one_in(3, rng), "chain": !one_in(3, rng) });
        for label in draft.labels() {
            draft.file["moves"][label] = match rng.u8(..6) {
                0 | 1 => jump.clone(),
                2 => json!([jump, "step"]),
                3 => json!([jump, any_rule(rng)]),
                _ => any_rule(rng),
            };
        }
        draft.file["count"] = json!(rng.choice(["moves", "moves", "runs"]));
        draft.finished(rng)
    })
    .1
}

/// On a hexagonal board, with one rule for all pieces or one for each label.
pub fn random_hex(rng: &mut Rng) -> Puzzle {
    first_valid(|| {
        let mut draft = Draft::new(4, true, rng);
        let rule = |rng: &mut Rng| match rng.u8(..4) {
            0 | 1 => json!("step"),
            2 => json!(["step", any_rule(rng)]),
            _ => any_rule(rng),
        };
        let shared = rng.bool().then(|| rule(rng));
        for label in draft.labels() {
            draft.file["moves"][label] = shared.clone().unwrap_or_else(|| rule(rng));
        }
        draft.file["count"] = json!(rng.choice(["moves", "moves", "moves", "runs", "pushes"]));
        draft.finished(rng)
    })
    .1
}

/// A puzzle of any kind that counts runs, one of which is under way.
pub fn random_running(rng: &mut Rng) -> Puzzle {
    first_valid(|| {
        let draws = std::iter::repeat_with(|| [crate::random_mix, random_pushes, random_captures][rng.usize(..3)](rng));
        let puzzle = draws.into_iter().find(|puzzle| puzzle.count() == Count::Runs).unwrap();
        let Ok(text) = puzzle.to_json() else { return Value::Null };
        let mut file: Value = serde_json::from_str(&text).unwrap();
        file["running"] = json!(rng.choice(puzzle.start()).unwrap().1[0]);
        file
    })
    .1
}

fn offset(rng: &mut Rng) -> [u8; 2] {
    rng.choice([[0, 1], [0, 1], [0, 1], [0, 1], [1, 1], [0, 2]]).unwrap()
}

fn any_rule(rng: &mut Rng) -> Value {
    let over = rng.choice(["any", "other"]);
    let mut rule = match rng.u8(..9) {
        0 => return json!(rng.choice(["step", "king", "rook", "glide", "mirror", "jump"])),
        1 => json!({ "leap": offset(rng), "capture": true, "over": over }),
        2 => json!({ "ride": offset(rng), "capture": true, "over": over, "at_most": rng.u8(2..4) }),
        3 | 4 => json!({ "ride": [0, 1], "at_most": 2 }),
        5 => json!({ "push": offset(rng), "at_most": rng.u8(1..3) }),
        _ => json!({ "jump": offset(rng), "over": over, "capture": rng.bool(), "chain": !one_in(4, rng) }),
    };
    if one_in(6, rng) {
        rule["toward"] = json!(["right", "down"]);
    }
    rule
}

/// A board with a start.
struct Draft {
    file: Value,
    cells: Vec<[usize; 2]>,
    /// The label of each piece.
    pieces: Vec<&'static str>,
}

impl Draft {
    fn new(most_pieces: usize, is_hex: bool, rng: &mut Rng) -> Draft {
        let (width, height) = rng.choice([(6, 1), (1, 7), (4, 2), (2, 5), (3, 3), (3, 3), (4, 3)]).unwrap();
        let wall = one_in(4, rng).then(|| [rng.usize(..width), rng.usize(..height)]);
        let row = |y| (0..width).map(|x| if wall == Some([x, y]) { '#' } else { '.' }).collect::<String>();
        let slanted = |y: usize| " ".repeat(y % 2) + &row(y).replace('.', ". ").replace('#', "# ");
        let rows: Vec<String> = (0..height).map(|y| if is_hex { slanted(y) } else { row(y) }).collect();
        let mut file = json!({ "board": rows.join("/") });
        let mut cells: Vec<_> =
            (0..width * height).map(|at| [at % width, at / width]).filter(|&cell| Some(cell) != wall).collect();
        if is_hex {
            file["lattice"] = json!("hex");
            cells.iter_mut().for_each(|[x, y]| *x = 2 * *x + *y % 2);
        }
        rng.shuffle(&mut cells);
        let count = rng.usize(2..=most_pieces - usize::from(cells.len() > 10)).min(cells.len() - 1);
        let others = &["b", "b", "c", "a"][..rng.usize(1..=4)];
        let mut pieces: Vec<_> =
            (0..count).map(|piece| if piece == 0 { "a" } else { others[rng.usize(..others.len())] }).collect();
        pieces.sort_unstable();
        let mut starts = cells.iter();
        for of_label in pieces.chunk_by(|a, b| a == b) {
            file["start"][of_label[0]] = json!(starts.by_ref().take(of_label.len()).collect::<Vec<_>>());
        }
        Draft { file, cells, pieces }
    }

    fn labels(&self) -> Vec<&'static str> {
        self.pieces.chunk_by(|a, b| a == b).map(|of_label| of_label[0]).collect()
    }

    /// With goals and conditions.
    fn finished(mut self, rng: &mut Rng) -> Value {
        let labels = self.labels();
        self.file["goal"] = if one_in(8, rng) { json!([self.goal(rng), self.goal(rng)]) } else { self.goal(rng) };
        if one_in(6, rng) {
            self.file["keep_out"] = json!({ rng.choice(&labels).unwrap().to_owned(): [rng.choice(&self.cells)] });
        }
        if one_in(8, rng) {
            let [x, y] = self.cells[0];
            self.file["walls"] = json!([[[x, y], [x + 1, y]]]);
        }
        if one_in(10, rng) {
            self.file["alternate"] = json!(labels.iter().chain(rng.choice(&labels)).collect::<Vec<_>>());
        }
        self.file["no_attack"] = json!(one_in(12, rng));
        self.file
    }

    fn goal(&self, rng: &mut Rng) -> Value {
        let captures = self.file["moves"].to_string().contains("\"capture\":true");
        let mut cells = self.cells.clone();
        rng.shuffle(&mut cells);
        let mut goal = json!({});
        for of_label in self.pieces.chunk_by(|a, b| a == b) {
            let survivors = if captures { rng.usize(..=of_label.len()).min(2) } else { of_label.len() };
            let zone = rng.choose_multiple(&self.cells, self.cells.len() / 2);
            goal[of_label[0]] = match rng.u8(..if captures { 11 } else { 7 }) {
                0 | 1 => json!("?"),
                2 => json!({ "any_of": zone }),
                3 => json!({ "exit": zone[..2] }),
                7 => json!({ "left": survivors }),
                8 => json!({ "left": survivors, "any_of": zone }),
                9 => json!([cells.pop(), "?"]),
                _ if survivors == 0 || (captures && one_in(4, rng)) => continue,
                _ => json!(cells.split_off(cells.len().saturating_sub(survivors))),
            };
        }
        if captures && one_in(4, rng) {
            goal["*"] = json!({ "left": rng.usize(..=1) });
        }
        goal
    }
}

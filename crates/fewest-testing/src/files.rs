//! Random puzzles with what only a file can say: drawn goals, patterns with walls, and names that look like other things.

use fastrand::Rng;
use fewest_model::puzzle::Puzzle;
use serde_json::{Value, json};

use super::vehicles::{first_valid, one_in, random_vehicles_file};

/// The start and the goals are diagrams, and the goals may be patterns.
pub fn random_drawn(rng: &mut Rng) -> Puzzle {
    first_valid(|| drawn(rng)).1
}

fn drawn(rng: &mut Rng) -> Value {
    let (width, height) = rng.choice([(2, 2), (3, 2), (3, 2), (2, 3), (4, 1), (1, 4), (4, 2), (3, 3)]).unwrap();
    let labels = rng.choice([["a", "b", "c"], ["a", "b", "c"], ["0", "1", "2"], ["10", "♞", "side1"]]).unwrap();
    let mark = |rng: &mut Rng| match rng.u8(..10) {
        0 => "#",
        1..=4 => labels[rng.usize(..3)],
        _ => ".",
    };
    let start: Vec<&str> = (0..width * height).map(|_| mark(rng)).collect();
    let present: Vec<&str> = labels.into_iter().filter(|label| start.contains(label)).collect();
    let is_pattern = rng.bool();
    let goal = |rng: &mut Rng| {
        let marks = shuffled_and_blurred(&start, rng);
        let rows: Vec<&[&str]> = marks.chunks(width).collect();
        if is_pattern { diagram(&cropped(&rows, rng)) } else { diagram(&rows) }
    };
    let goals: Vec<String> = (0..rng.choice([1, 1, 1, 2, 3]).unwrap()).map(|_| goal(rng)).collect();
    let mut file = json!({
        "start": diagram(&start.chunks(width).collect::<Vec<_>>()),
        "goal": goals,
        "anywhere": is_pattern,
        "blocks": one_in(4, rng),
        "moves": rng.choice(["step", "step", "step", "rook", "king", "glide"]),
        "count": if one_in(5, rng) { "runs" } else { "moves" },
    });
    if file["blocks"] == true && rng.bool() {
        file["alike"] = json!([present]);
    }
    if one_in(6, rng) {
        file["alternate"] = json!(present);
    } else if one_in(4, rng) {
        file["sides"] = json!({ "gone": [] });
        file["alternate"] = json!([&present[..], &["gone"]].concat());
    }
    if one_in(6, rng) {
        file["title"] = json!(rng.choice(["", " a \"b\" \\ ", "two\nlines", "\u{1b}[1m\u{202e}", "\u{e0041}"]));
    }
    file
}

/// The same marks on other cells, some of them hidden by `?`. The walls stay where they are.
fn shuffled_and_blurred<'a>(start: &[&'a str], rng: &mut Rng) -> Vec<&'a str> {
    let mut movable: Vec<&str> = start.iter().copied().filter(|&mark| mark != "#").collect();
    rng.shuffle(&mut movable);
    let blur = rng.choice([0, 30, 70]).unwrap();
    let next = |mark: &&'a str| {
        let mark = if *mark == "#" { "#" } else { movable.pop().unwrap() };
        if rng.u8(..100) < blur { "?" } else { mark }
    };
    start.iter().map(next).collect()
}

fn cropped<'a>(rows: &[&'a [&'a str]], rng: &mut Rng) -> Vec<&'a [&'a str]> {
    let mut span = |length: usize| {
        let size = rng.usize(1..=length).max(rng.usize(1..=length));
        let first = rng.usize(..=length - size);
        first..first + size
    };
    let columns = span(rows[0].len());
    rows[span(rows.len())].iter().map(|row| &row[columns.clone()]).collect()
}

fn diagram(rows: &[&[&str]]) -> String {
    rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join("/")
}

/// Vehicles whose labels and cells have names that a writer could mistake, with stations and two-way lanes.
pub fn random_oddly_named(rng: &mut Rng) -> Puzzle {
    first_valid(|| oddly_named(rng)).1
}

fn oddly_named(rng: &mut Rng) -> Value {
    const LABELS: [&str; 10] = ["*", "?", "0", ".", "side1", "any_of", "x y", "\"", "Ä", "00"];
    const CELLS: [&str; 10] = ["?", "*", "3", "007", "-0", "3.0", "a1", "exit", "x, y", "99999999999999999999999"];
    let mut file = random_vehicles_file(rng, true).0;
    if rng.bool() {
        file["board"]["stations"] = json!({ "dock": ["n0", "n1"], "gate": ["n2"] });
        file["goal"]["a"] = json!(rng.choice(["dock", "gate"]));
    }
    if one_in(3, rng) {
        file["board"]["edges"] = json!([{ "from": "n0", "to": "n3", "length": 2, "speed_percent": 50 }]);
    }
    let mut text = file.to_string();
    for (usual, odd) in [(["a", "b"], LABELS), (["n0", "n1"], CELLS)] {
        for (usual, odd) in usual.into_iter().zip(rng.choose_multiple(odd, 2)) {
            text = text.replace(&json!(usual).to_string(), &json!(odd).to_string());
        }
    }
    serde_json::from_str(&text).unwrap()
}

//! A puzzle that has been saved and opened again is the same game, has the same text, and takes the same answer.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_check::Ruling;
use fewest_model::answer::Answer;
use fewest_model::puzzle::{Cell, Goal, Puzzle};
use fewest_testing::{Survey, check_text, json_of};
use serde_json::{Map, Value, json};

use super::Case;
use super::puzzles::{optimum, written};
use crate::Solver;

/// Two puzzles are taken for the same game if they agree on so many states around their starts.
pub(super) const SURVEYED: usize = 100;

type Trip = (&'static str, fn(&Puzzle) -> Result<Puzzle, Error>);

const TRIPS: [Trip; 4] = [
    ("bytes", |puzzle| Puzzle::from_bytes(&puzzle.to_bytes())),
    ("JSON", |puzzle| puzzle.to_json()?.parse()),
    ("TOML", |puzzle| puzzle.to_toml()?.parse()),
    (ENDS, with_stated_ends),
];
/// This trip turns a pattern into a list of goals, so it may change the text.
const ENDS: &str = "`start` and `goal`";

pub(super) fn trial(case: &mut Case<'_>) {
    let least = optimum(case.puzzle);
    let answer = json_of(&Solver::default().solve(case.puzzle, &Budget::unlimited()));
    for (trip, copy) in same_games(case.puzzle) {
        assert_eq!(optimum(&copy), least, "by {trip}");
        // Evidence goes by the number of each goal, and this trip leaves out those without room.
        if trip == ENDS && copy.choices() != case.puzzle.choices() {
            continue;
        }
        let report = check_text(&copy, &answer);
        assert_eq!(report.ruling(), Ruling::Verified, "by {trip}: {report}\n{answer}");
        let read = Answer::read(answer.as_bytes(), &copy, &Budget::unlimited()).unwrap();
        assert_eq!(json_of(&read), answer, "by {trip}");
    }
    case.must_meet("a copy of a puzzle that has a plan", least.is_some());
}

/// The different copies that the trips give, each of which has been found to be the same game.
pub(super) fn same_games(puzzle: &Puzzle) -> Vec<(&'static str, Puzzle)> {
    let text = puzzle.to_json();
    let survey = Survey::of(puzzle, SURVEYED);
    let mut copies: Vec<(&str, Puzzle)> = Vec::new();
    for (trip, travel) in TRIPS {
        let copy = match travel(puzzle) {
            Ok(copy) => copy,
            // No table can state a pattern that leaves the other pieces no room.
            Err(error) if trip == ENDS && error.message().contains("`any_of` has") && optimum(puzzle).is_none() => {
                continue;
            }
            Err(error) => panic!("by {trip}: {error}\n{}", written(puzzle)),
        };
        if copies.iter().any(|(_, known)| known.to_bytes() == copy.to_bytes()) {
            continue;
        }
        assert_eq!(Survey::of(&copy, SURVEYED), survey, "by {trip}: {} is {}", written(puzzle), written(&copy));
        if trip != ENDS {
            // Python's `==` compares these.
            assert_eq!(copy.to_json().ok().as_ref(), text.as_ref().ok(), "by {trip}");
        }
        copies.push((trip, copy));
    }
    copies
}

/// The puzzle's file with the start and the goal as Python's properties give them.
fn with_stated_ends(puzzle: &Puzzle) -> Result<Puzzle, Error> {
    let mut file: Map<String, Value> = serde_json::from_str(&puzzle.to_json()?).unwrap();
    if let Value::String(diagram) = &file["start"] {
        let mark = |mark: &str| if mark == "#" { '#' } else { '.' };
        let is_hex = file.contains_key("lattice");
        let row = |row: &str| match diagram.contains(' ') {
            _ if is_hex => row.replace(|c: char| c != ' ' && c != '#', "."),
            true => row.split_whitespace().map(mark).collect::<String>(),
            false => row.split_inclusive(|_| true).map(mark).collect(),
        };
        file.insert("board".to_owned(), json!(diagram.split('/').map(row).collect::<Vec<_>>().join("/")));
    }
    let start = puzzle.start();
    let goal = |parts: &Vec<(std::sync::Arc<str>, Goal)>| {
        let entry = |(label, cells): &(std::sync::Arc<str>, Vec<Cell>)| {
            let parts = parts.iter().filter(|(name, _)| name == label).map(|(_, part)| part);
            (label.to_string(), stated_goal(parts, cells.len()))
        };
        let others = parts.iter().find(|(name, _)| &**name == "*").map(|(name, _)| (name.clone(), Vec::new()));
        let entries = others.iter().chain(&start).map(entry);
        Value::Object(entries.filter(|(_, items)| *items != json!([])).collect())
    };
    file["goal"] = puzzle.goals().iter().map(goal).collect();
    file["start"] = start.iter().map(|(label, cells)| (label.to_string(), json!(cells))).collect();
    file.remove("anywhere");
    Value::Object(file).to_string().parse()
}

/// What a goal says of a label that starts on so many cells.
fn stated_goal<'a>(parts: impl Iterator<Item = &'a Goal>, cells: usize) -> Value {
    let mut items = Vec::new();
    for part in parts {
        match part {
            Goal::At(cell) => items.push(json!(cell)),
            Goal::AllFree if items.is_empty() => return json!("?"),
            Goal::AllFree => items.resize(cells, json!("?")),
            Goal::OneFree => items.push(json!("?")),
            Goal::AnyOf(zone) => items.push(json!({ "any_of": zone })),
            Goal::Left(left) => items.push(json!({ "left": left })),
            Goal::Exit(zone) => items.push(json!({ "exit": zone })),
        }
    }
    Value::Array(items)
}

//! Puzzles come back from their bytes.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_model::format::Reader;
use fewest_model::puzzle::{FiniteBoard, Layout, Puzzle, Setting};
use fewest_testing::{optimum, puzzle, random_mix, solve_checked};

/// All of a puzzle but its hash maps, whose order may differ. Sides are numbered by their first labels.
fn described(puzzle: &Puzzle) -> String {
    let mut setting = Setting { label_numbers: Default::default(), ..puzzle.setting().clone() };
    let first = |side: u32| puzzle.setting().labels.iter().position(|label| label.side == side).unwrap() as u32;
    setting
        .labels
        .iter_mut()
        .map(|label| &mut label.side)
        .chain(&mut setting.alternate)
        .for_each(|side| *side = first(*side));
    match &puzzle.0 {
        Layout::Open(open) => format!("{:?}", (setting, &open.space, &open.pieces, &open.choices)),
        Layout::Finite(finite) => match &finite.board {
            FiniteBoard::Grid(grid) => format!("{:?}", (setting, grid, &finite.pieces, &finite.choices)),
            FiniteBoard::Network(network) => {
                format!(
                    "{:?}",
                    (
                        setting,
                        &network.graph,
                        &network.lanes,
                        network.has_lengths,
                        &network.xy,
                        &network.names,
                        &finite.pieces,
                        &finite.choices
                    )
                )
            }
        },
    }
}

#[test]
fn puzzles_come_back_the_same() {
    let mut rng = Rng::with_seed(3);
    let texts = [
        "start = 'ab.c/b#..' \n goal = '??.?/b#.?'",
        "start = 'a.b'",
        "board = 'line' \n start.o = [1, '-99999999999999999999999'] \n goal.o = { any_of = [1, 2, 3] }",
        "board = 'plane' \n moves = { leap = [1, 2], toward = ['up'] } \n start.o = [1, 2] \n goal.o = '?'",
        "board = { edges = [[1, 'b'], ['c', 1]], cells = ['d'] } \n start.o = 1 \n goal.o = 'c'",
    ];
    let reader = Reader { goal_optional: true, ..Reader::default() };
    let mut puzzles = texts.map(|text| reader.parse(text, &Budget::unlimited()).unwrap()).to_vec();
    puzzles.push(Puzzle::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/warehouse.scen")).unwrap());
    puzzles.extend((0..3000).map(|_| random_mix(&mut rng)));
    for puzzle in &puzzles {
        assert_eq!(described(&Puzzle::from_bytes(&puzzle.to_bytes()).unwrap()), described(puzzle));
    }
    assert_eq!(puzzles.len(), 3006);
}

#[test]
fn a_pattern_with_one_place_keeps_its_empty_cells() {
    let pattern = puzzle("start = 'a.b/..c' \n goal = 'a??/??.' \n anywhere = true");
    assert_eq!(optimum(&solve_checked(&Puzzle::from_bytes(&pattern.to_bytes()).unwrap())), Some(1));
}

#[test]
fn damaged_bytes_are_refused_or_make_a_valid_puzzle() {
    let mut rng = Rng::with_seed(4);
    let mut refused = 0;
    for _ in 0..3000 {
        let mut bytes = random_mix(&mut rng).to_bytes();
        let digits: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()).collect();
        bytes[digits[rng.usize(..digits.len())]] = rng.u8(b'0'..=b'9');
        refused += usize::from(Puzzle::from_bytes(&bytes).is_err());
    }
    assert!((500..2900).contains(&refused), "{refused}");
}

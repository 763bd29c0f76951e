//! Small, crowded boards of pebbles.

use std::sync::Arc;

use fastrand::Rng;
use fewest_model::puzzle::{Board, Cell, Finite, Goal, Rule, Setup};

/// A setup from two diagrams, in which a piece that the goal lacks ends on a `?`.
pub fn stated(start: &str, goal: &str) -> Setup {
    let marks = |text: &str| -> Vec<(char, Cell)> {
        let row = |(y, row): (usize, &str)| {
            row.chars().enumerate().map(|(x, mark)| (mark, (x, y).into())).collect::<Vec<_>>()
        };
        text.split('/').enumerate().flat_map(row).collect()
    };
    let rows: Vec<&[u8]> = start.split('/').map(str::as_bytes).collect();
    let mut setup = Setup::new(Board::grid(rows[0].len(), rows.len(), |x, y| rows[y][x] != b'#').unwrap());
    let spare: Vec<Cell> = marks(goal).into_iter().filter(|mark| mark.0 == '?').map(|mark| mark.1).collect();
    for (label, cell) in marks(start).into_iter().filter(|mark| mark.0.is_alphabetic()) {
        setup.start(&label.to_string(), cell);
        if !goal.contains(label) {
            setup.goal(&label.to_string(), Goal::AnyOf(spare.clone()));
        }
    }
    for (label, cell) in marks(goal).into_iter().filter(|mark| mark.0.is_alphabetic()) {
        setup.goal(&label.to_string(), Goal::At(cell));
    }
    setup
}

pub fn diagram(start: &str, goal: &str) -> Arc<Finite> {
    stated(start, goal).build().unwrap().finite().unwrap()
}

/// Up to five pebbles on a small grid or graph, with labels that may repeat and goals that may be free.
pub fn crowded(rng: &mut Rng, most_labels: usize) -> Arc<Finite> {
    let (mut setup, mut cells): (Setup, Vec<Cell>) = if rng.u8(..3) == 0 {
        let len = rng.u32(4..=9);
        let mut edges: Vec<_> = (1..len).map(|cell| (cell, rng.u32(..cell))).skip(usize::from(len == 7)).collect();
        edges.extend((0..rng.u8(..5)).map(|_| (rng.u32(..len), rng.u32(..len))));
        let board = Board::graph(
            edges.iter().map(|(a, b)| (a.to_string(), b.to_string())),
            (0..len).map(|cell| cell.to_string()),
        );
        (Setup::new(board), (0..len).map(Cell::from).collect())
    } else {
        let (width, height) = rng.choice([(3, 2), (4, 2), (5, 2), (3, 3), (4, 3)]).unwrap();
        let walls: Vec<_> = (0..rng.u8(..3)).map(|_| (rng.usize(..width), rng.usize(..height))).collect();
        let mut setup = Setup::new(Board::grid(width, height, |x, y| !walls.contains(&(x, y))).unwrap());
        setup.rule(Rule::named(rng.choice(["step", "step", "step", "step", "king", "knight"]).unwrap()).unwrap());
        (
            setup,
            (0..width * height)
                .map(|i| (i % width, i / width))
                .filter(|cell| !walls.contains(cell))
                .map(Cell::from)
                .collect(),
        )
    };
    let pieces = rng.usize(2..=5.min(cells.len() - 1));
    let labels: Vec<usize> = (0..pieces).map(|_| rng.usize(..most_labels)).collect();
    rng.shuffle(&mut cells);
    for (label, cell) in labels.iter().zip(&cells) {
        setup.start(&label.to_string(), cell.clone());
    }
    rng.shuffle(&mut cells);
    let is_loose = rng.bool();
    let docks = &cells[..rng.usize(pieces..=cells.len())];
    for label in (0..most_labels).filter(|label| labels.contains(label)) {
        let of_label = labels.iter().zip(&cells).filter(|(other, _)| **other == label).map(|(_, cell)| cell.clone());
        let goals: Vec<Goal> = match if is_loose { rng.u8(..4) } else { 0 } {
            0 => of_label.map(Goal::At).collect(),
            1 => of_label.map(|cell| if rng.bool() { Goal::OneFree } else { Goal::At(cell) }).collect(),
            2 => vec![Goal::AnyOf(of_label.chain(cells.iter().filter(|_| rng.u8(..4) == 0).cloned()).collect())],
            _ => vec![Goal::AnyOf(docks.to_vec())],
        };
        for goal in goals {
            setup.goal(&label.to_string(), goal);
        }
    }
    setup.build().unwrap().finite().unwrap()
}

use fastrand::Rng;
use fewest_testing::on_graph;

use super::*;

/// A path, with a few edges moved or added.
fn random_edges(rng: &mut Rng, cells: u32, most_chords: u32) -> Vec<(u32, u32)> {
    let mut edges: Vec<_> =
        (1..cells).map(|cell| (cell, if rng.u8(..8) == 0 { rng.u32(..=cell) } else { cell - 1 })).collect();
    edges.extend((0..rng.u32(..=most_chords)).map(|_| (rng.u32(..cells), rng.u32(..cells))));
    edges
}

#[test]
fn detours_equal_a_search_without_each_cell() {
    let mut rng = Rng::with_seed(10);
    let budget = Budget::unlimited();
    let mut longer = 0;
    for _ in 0..5000 {
        let cells = rng.u32(3..50);
        let puzzle = on_graph(cells, &random_edges(&mut rng, cells, 10), &[(0, 0, 0), (1, 1, 1)]);
        let moves = Moves::new(&puzzle, &budget);
        let from = rng.u32(..cells);
        let to = rng.u32(..cells);
        let distance = |avoided| moves.distances(from, avoided).unwrap()[to as usize];
        if distance(None) != FAR {
            let expected: Vec<u32> =
                (0..cells).map(|cell| if cell == from { FAR } else { distance(Some(cell)) }).collect();
            assert_eq!(detours::without_each_cell(&moves, from, to).unwrap(), expected, "{puzzle:?} {from} {to}");
            longer += expected.iter().filter(|&&length| (distance(None) + 1..FAR).contains(&length)).count();
        }
    }
    assert!(longer > 0, "no cell forced a detour");
}

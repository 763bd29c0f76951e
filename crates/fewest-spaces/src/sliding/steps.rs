//! Turns a path of positions into moves, by the plain rules, so that each is made by a piece with its own label.

use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{Finite, Step};
use fewest_search::Key;
use rustc_hash::FxHashMap;

use super::layout::Layout;

/// A piece goes from one cell to another, or with `None` off the board, in one move or one run.
pub(super) type Leg = (u32, Option<u32>);

pub(super) fn along(layout: &Layout<'_>, path: &[Key]) -> Vec<Step> {
    let all = &layout.placements.all;
    // All placements of a key rise, since those of each group do.
    let only_in = |one: &[u32], other: &[u32]| {
        let found = one.iter().find(|&at| !all[*at as usize].is_gone && other.binary_search(at).is_err());
        found.map(|&at| all[at as usize].cell)
    };
    let leg = |pair: &[Key]| {
        let [before, after] = [0, 1].map(|index| layout.unpack(&pair[index]).collect::<Vec<u32>>());
        (only_in(&before, &after).expect("a piece has moved"), only_in(&after, &before))
    };
    of_legs(layout.placements.puzzle, path.windows(2).map(leg))
}

/// Each leg takes as few moves as it can.
pub(super) fn of_legs(puzzle: &Finite, legs: impl Iterator<Item = Leg>) -> Vec<Step> {
    let (mut position, mut steps) = (Position::start(puzzle), Vec::new());
    for (start, end) in legs {
        let piece = position.occupant(&start).expect("a piece stands where a leg starts");
        let (label, own) = (puzzle.pieces[piece].label, puzzle.label_of(piece));
        if let Some(to) = end.filter(|_| !puzzle.setting.count.joins_runs()) {
            steps.push(Step { label, from: position.put(puzzle, piece, to), to });
            continue;
        }
        let (mut queue, mut parents, mut done) = (vec![start], FxHashMap::from_iter([(start, start)]), 0);
        let is_end = |cell: u32| end.map_or_else(|| own.leaves_at(cell), |end| end == cell);
        let last = loop {
            let (from, known) = (queue[done], queue.len());
            position.put(puzzle, piece, from);
            puzzle.reach(&position, piece, |to| {
                if !parents.contains_key(&to) && position.blocker(puzzle, piece, &to).is_none() {
                    parents.insert(to, from);
                    queue.push(to);
                }
            });
            if let Some(&last) = queue[known..].iter().find(|&&cell| is_end(cell)) {
                break last;
            }
            done += 1;
        };
        let (first, mut to) = (steps.len(), last);
        while to != start {
            steps.push(Step { label, from: parents[&to], to });
            to = parents[&to];
        }
        steps[first..].reverse();
        position.put(puzzle, piece, last);
    }
    steps
}

//! Turns a path of positions into moves, by the plain rules, so that each is made by a piece with its own label.

use fewest_model::plain::{Position, World};
use fewest_model::puzzle::{Finite, Step};
use fewest_search::Key;
use rustc_hash::FxHashMap;

use super::layout::Layout;

/// One move or one run.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) from: u32,
    /// `None` if the piece leaves the board.
    pub(super) to: Option<u32>,
}

pub(super) fn along(layout: &Layout<'_>, path: &[Key]) -> Vec<Step> {
    let all = &layout.placements.all;
    // All placements of a key rise, since those of each group do.
    let only_in = |one: &[u32], other: &[u32]| {
        let found = one.iter().find(|&at| !all[*at as usize].is_gone && other.binary_search(at).is_err());
        found.map(|&at| all[at as usize].cell)
    };
    let leg = |pair: &[Key]| {
        let [before, after] = [0, 1].map(|index| layout.unpack(&pair[index]).collect::<Vec<u32>>());
        Leg { from: only_in(&before, &after).expect("a piece has moved"), to: only_in(&after, &before) }
    };
    of_legs(layout.placements.puzzle, path.windows(2).map(leg))
}

/// Each leg takes as few moves as it can.
pub(super) fn of_legs(puzzle: &Finite, legs: impl Iterator<Item = Leg>) -> Vec<Step> {
    let mut position = Position::start(puzzle);
    let mut steps = Vec::new();
    for leg in legs {
        let piece = position.occupant(&leg.from).expect("a piece stands where a leg starts");
        let label = puzzle.pieces[piece].label;
        let route = match leg.to {
            Some(to) if !puzzle.setting.count.joins_runs() => vec![leg.from, to],
            _ => shortest_route(puzzle, &mut position, piece, leg),
        };
        steps.extend(route.windows(2).map(|pair| Step { label, from: pair[0], to: pair[1] }));
        position.put(puzzle, piece, route[route.len() - 1]);
    }
    steps
}

/// The cells on which the piece stands in turn, by breadth-first search. It leaves the piece on some cell that it tried.
fn shortest_route(puzzle: &Finite, position: &mut Position<u32>, piece: usize, leg: Leg) -> Vec<u32> {
    let is_end = |cell: u32| leg.to.map_or_else(|| puzzle.label_of(piece).leaves_at(cell), |end| end == cell);
    let mut queue = vec![leg.from];
    let mut parents = FxHashMap::from_iter([(leg.from, leg.from)]);
    let mut done = 0;
    let last = loop {
        let from = queue[done];
        let known = queue.len();
        position.put(puzzle, piece, from);
        puzzle.reach(position, piece, |to| {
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
    let parent = |cell: &u32| (*cell != leg.from).then(|| parents[cell]);
    let mut route: Vec<u32> = std::iter::successors(Some(last), parent).collect();
    route.reverse();
    route
}

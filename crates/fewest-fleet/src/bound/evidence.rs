//! Bounds, restated in the puzzle's own labels and cells.

use fewest_model::answer::evidence::fleet::{Fleet, Group, Member, Prices, Unreachable};
use fewest_model::answer::evidence::verdict::Standing;
use fewest_model::puzzle::{Cell, Compact, Finite, Ways};

use super::{HittingSet, cores};
use crate::kinds::Kind;
use crate::model::Model;

pub(crate) fn distances(puzzle: &Finite, model: &Model) -> Fleet {
    Fleet::Distances { distances: model.distances, prices: all_prices(puzzle, model) }
}

pub(crate) fn groups(puzzle: &Finite, model: &Model, hitting_set: &HittingSet) -> Fleet {
    let member = |&cores::Member { piece, allowance }: &cores::Member| Member {
        piece: puzzle.setting.name(model.board.pieces[piece as usize].label).clone(),
        start: name(puzzle, &model.board, model.start(piece)),
        allowance,
    };
    let groups = hitting_set.cores.iter().map(|core| Group {
        members: core.members.iter().map(member).collect(),
        cells: core.window.iter().map(|&cell| name(puzzle, &model.board, cell)).collect(),
        backward: core.backward,
    });
    let distances = model.distances;
    let prices = all_prices(puzzle, model);
    Fleet::Groups { distances, prices, extra: hitting_set.total(), groups: groups.collect() }
}

/// These pieces reach only so many cells on which to end.
pub(crate) fn unreachable(
    puzzle: &Finite,
    board: &Compact<Ways>,
    pieces: impl Iterator<Item = u32>,
    goals: usize,
) -> Unreachable {
    let standing = |piece: u32| {
        let piece = &board.pieces[piece as usize];
        Standing { label: puzzle.setting.name(piece.label).clone(), cell: name(puzzle, board, piece.start) }
    };
    Unreachable::Unreachable { pieces: pieces.map(standing).collect(), goals: goals as u64 }
}

/// The piece cannot make the stop that ends this leg.
pub(crate) fn unreachable_stop(puzzle: &Finite, piece: u32, leg: u32) -> Unreachable {
    let index = puzzle.stops_on_start(piece as usize) + leg;
    let cells =
        puzzle.label_of(piece as usize).stops()[index as usize].cells.iter().map(|&cell| puzzle.board.name(cell));
    Unreachable::UnreachableStop { piece: standing(puzzle, piece), stop: index + 1, cells: cells.collect() }
}

/// A piece on its start.
pub(crate) fn standing(puzzle: &Finite, piece: u32) -> Standing {
    let cell = puzzle.board.name(puzzle.pieces[piece as usize].start);
    Standing { label: puzzle.label_of(piece as usize).name.clone(), cell }
}

fn all_prices(puzzle: &Finite, model: &Model) -> Vec<Prices> {
    let kinds = model.kinds.list.iter().zip(&model.guides);
    kinds.filter_map(|(kind, guide)| prices(puzzle, &model.board, kind, &guide.prices)).collect()
}

/// `None` if every goal is free of charge.
pub(crate) fn prices(puzzle: &Finite, board: &Compact<Ways>, kind: &Kind, prices: &[(u32, i64)]) -> Option<Prices> {
    let mut charged: Vec<_> = prices.iter().filter(|&&(_, price)| price != 0).collect();
    charged.sort_unstable();
    if charged.is_empty() {
        return None;
    }
    let mut labels: Vec<u32> = kind.pieces.iter().map(|&piece| board.pieces[piece as usize].label).collect();
    labels.dedup();
    Some(Prices {
        labels: labels.into_iter().map(|label| puzzle.setting.name(label).clone()).collect(),
        cells: charged.into_iter().map(|&(cell, price)| (name(puzzle, board, cell), price)).collect(),
    })
}

fn name(puzzle: &Finite, board: &Compact<Ways>, vertex: u32) -> Cell {
    puzzle.board.name(board.cells[vertex as usize])
}

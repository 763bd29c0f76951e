//! Puzzles of one *family* share a board, rules and goal, and differ only in their starts and their labels' order.

use std::hash::{BuildHasher, Hash};

use fewest_model::puzzle::{Finite, FiniteBoard, Label, Setting, Target};
use fewest_spaces::general::Lane;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Equal within a family, and seldom between two. Time O(pieces).
pub(super) fn fingerprint(puzzle: &Finite) -> u64 {
    fn hash(value: impl Hash) -> u64 {
        FxBuildHasher.hash_one(FxBuildHasher.hash_one(value))
    }
    let label = |label: &Label| {
        let lane = Lane::of(puzzle, label, puzzle.pieces[label.pieces.start].start);
        hash((
            &label.name,
            label.pieces.len(),
            label.offsets(),
            puzzle.setting.rules[label.rule as usize].motions(),
            lane,
        ))
    };
    let target = |piece: usize| {
        let cells = puzzle.targets_of(piece).next().and_then(Target::cells).unwrap_or_default();
        hash(((!puzzle.setting.has_alike).then(|| &puzzle.label_of(piece).name), cells.first(), cells.len()))
    };
    let parts = puzzle.setting.labels.iter().map(label).chain((0..puzzle.pieces.len()).map(target));
    hash((parts.fold(0, u64::wrapping_add), puzzle.board.slots(), puzzle.setting.count, &puzzle.setting.map_name))
}

/// For each piece of `own`, the piece of `other` that it stands for, if the two are of one family.
pub(super) fn matching(one: &Finite, other: &Finite) -> Option<Vec<usize>> {
    let Finite { setting, board, pieces, choices } = one;
    let Setting {
        title: _,
        map_name: _,
        labels,
        label_numbers: _,
        rules,
        count,
        alternate,
        no_attack,
        has_goal,
        blocks,
        has_alike: _,
        open_run,
        quotas: _,
        spacing,
        came_from: _,
    } = &**setting;
    let theirs = &*other.setting;
    // A shared table is read by cells alone.
    if spacing.is_some() || theirs.spacing.is_some() || board.table().or(other.board.table()).is_some() {
        return None;
    }
    // Nor does it know of stops, of captured pieces, or of moves that are free.
    if one.has_details() || other.has_details() || open_run.is_some() || theirs.open_run.is_some() {
        return None;
    }
    let sizes = |puzzle: &Finite| {
        (
            puzzle.setting.labels.len(),
            puzzle.setting.classes().count(),
            puzzle.choices.len(),
            puzzle.setting.alternate.len(),
        )
    };
    if (*count, *no_attack, *has_goal, *blocks) != (theirs.count, theirs.no_attack, theirs.has_goal, theirs.blocks)
        || sizes(one) != sizes(other)
    {
        return None;
    }
    let mut matched = Vec::with_capacity(pieces.len());
    let mut sides = FxHashMap::default();
    let mut sides_back = FxHashMap::default();
    let sees_sides = setting.sees_sides();
    for label in labels {
        // Lanes, loads and vehicle types matter only with a table of lanes.
        let Label {
            name,
            rule,
            side,
            keep_out,
            closed_lanes: _,
            is_loaded: _,
            vehicle: _,
            shape,
            exit,
            stops: _,
            ready: _,
            speed: _,
            joins_class: _,
            pieces,
        } = label;
        let twin = &theirs.labels[theirs.find_label(name)? as usize];
        let is_same = (keep_out, shape, exit, pieces.len())
            == (&twin.keep_out, &twin.shape, &twin.exit, twin.pieces.len())
            && rules[*rule as usize] == theirs.rules[twin.rule as usize]
            && (!sees_sides
                || (*sides.entry(*side).or_insert(twin.side) == twin.side
                    && *sides_back.entry(twin.side).or_insert(*side) == *side));
        matched.extend(is_same.then(|| twin.pieces.clone())?);
    }
    // The classes are as many, so they are the same if each lies in a row over there, and begins where one does.
    let has_same_targets = |class: std::ops::Range<usize>| {
        let first = matched[class.clone()].iter().min().copied().unwrap_or(0);
        let is_class =
            !other.label_of(first).joins_class && matched[class.clone()].iter().all(|&twin| twin < first + class.len());
        is_class && class.zip(first..).all(|(piece, twin)| one.targets_of(piece).eq(other.targets_of(twin)))
    };
    let is_same = setting.classes().all(has_same_targets)
        && choices.iter().zip(&other.choices).all(|(one, twin)| one.empty == twin.empty)
        && alternate.iter().zip(&theirs.alternate).all(|(side, twin)| sides.get(side) == Some(twin))
        && is_same_board(board, &other.board);
    is_same.then_some(matched)
}

fn is_same_board(one: &FiniteBoard, other: &FiniteBoard) -> bool {
    match (one, other) {
        (FiniteBoard::Grid(one), FiniteBoard::Grid(other)) => one.is_same(other),
        (FiniteBoard::Network(network), FiniteBoard::Network(twin)) => {
            let is_same = |from: u32| {
                let ahead = network.successors(from);
                ahead == twin.successors(from) && ahead.iter().all(|&to| one.cost(from, to) == other.cost(from, to))
            };
            one.slots() == other.slots() && one.cells().all(is_same)
        }
        _ => false,
    }
}

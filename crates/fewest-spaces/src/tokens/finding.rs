//! What a turn of a search can bring.

use fewest_base::budget::{Budget, Stop};
use fewest_base::work::Meter;
use fewest_model::puzzle::{Finite, Step};
use fewest_search::Key;
use rustc_hash::FxHashMap;

use super::space::{Position, StateSpace, Way};

pub(super) enum Finding {
    /// A cheapest plan, as the cells from and to which each move or run goes.
    Found(Vec<(u32, u32)>),
    /// A plan that is only cheaper than the last. The search goes on.
    Improved(Vec<(u32, u32)>),
    /// No plan is cheaper than the last.
    Exhausted,
}

impl Finding {
    /// What one of the engine's searches has found, when it has proved `bound`.
    pub(super) fn of_engine(finding: fewest_search::Finding, bound: u64, space: &StateSpace) -> Option<Finding> {
        match finding {
            fewest_search::Finding::Path(path) if path.cost == bound => Some(Finding::Found(moves(space, &path.keys))),
            fewest_search::Finding::Path(path) => Some(Finding::Improved(moves(space, &path.keys))),
            fewest_search::Finding::Exhausted => Some(Finding::Exhausted),
            fewest_search::Finding::Spent => None,
        }
    }
}

/// The cells from and to which each move along a path goes.
pub(super) fn moves(space: &StateSpace, keys: &[Key]) -> Vec<(u32, u32)> {
    let unlimited = Budget::unlimited();
    let mut meter = Meter::new(&unlimited);
    let mut position = Position::start(space, &unlimited).expect("no limit is set");
    let mut after = position.key.clone();
    let leading_to = |pair: &[Key]| -> Result<Option<(u32, u32)>, Stop> {
        let mut taken = None;
        space.unpack(&pair[0], &mut position);
        position.for_each_move(space, Way::Forward, &mut meter, |position, step| {
            space.pack_after(position, step, &mut after);
            if after == pair[1].as_slice() {
                taken = Some((step.from, step.to));
            }
        })?;
        Ok(taken)
    };
    keys.windows(2).map(leading_to).map(|taken| taken.ok().flatten().expect("a move leads to the next key")).collect()
}

/// Single moves on the board's cells, with the puzzle's own labels.
pub(super) fn spell(puzzle: &Finite, space: &StateSpace, moves: &[(u32, u32)]) -> Vec<Step> {
    let mut position = Position::start(space, &Budget::unlimited()).expect("no limit is set");
    let label_on: FxHashMap<u32, u32> = puzzle.pieces.iter().map(|piece| (piece.start, piece.label)).collect();
    let mut steps = Vec::with_capacity(moves.len());
    let on_board = |cell: u32| space.board_cells[cell as usize];
    for &(from, to) in moves {
        let label = label_on[&on_board(space.start[position.occupant[from as usize] as usize])];
        let route = position.play(space, from, to);
        steps.extend(route.windows(2).map(|pair| Step { label, from: on_board(pair[0]), to: on_board(pair[1]) }));
    }
    steps
}

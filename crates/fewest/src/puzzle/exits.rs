//! Validates `exit`. It changes how a piece moves, so every goal must give a label the same one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::goals::find_all;
use super::{Exit, Finite, FiniteBoard, Goal, Label, Setup};
use crate::error::Error;
use crate::words::quoted;

pub(super) fn assign(setup: &Setup, puzzle: &mut Finite) -> Result<(), Error> {
    let mut agreed: Option<FxHashMap<u32, Vec<u32>>> = None;
    for goal in setup.goals() {
        let mut own = FxHashMap::default();
        for ((label, part), origin) in &goal.parts {
            if let Goal::Exit(cells) = part {
                let name = quoted(puzzle.setting.name(*label));
                let cells = Some(find_all(puzzle, cells, *origin)?).filter(|cells| !cells.is_empty());
                own.insert(
                    *label,
                    cells.ok_or_else(|| Error::at(*origin, format!("the `exit` of {name} has no cell")))?,
                );
            }
        }
        let first = agreed.get_or_insert_with(|| own.clone());
        if let Some(&label) = first.keys().chain(own.keys()).filter(|label| first.get(label) != own.get(label)).min() {
            let name = quoted(puzzle.setting.name(label));
            return Err(Error::at(
                goal.origin(),
                format!("every goal of a list must give {name} the same `exit`, or none"),
            ));
        }
    }
    let mut exits = FxHashMap::default();
    for (number, cells) in agreed.unwrap_or_default() {
        let label = &puzzle.setting.labels[number as usize];
        let exit =
            exits.entry((label.shape.clone(), cells)).or_insert_with_key(|(_, cells)| exit(puzzle, label, cells));
        Arc::make_mut(&mut puzzle.setting).labels[number as usize].exit = Some(Arc::clone(exit));
    }
    Ok(())
}

fn exit(puzzle: &Finite, label: &Label, cells: &[u32]) -> Arc<Exit> {
    let mut stands = cells.to_vec();
    if let FiniteBoard::Grid(grid) = &puzzle.board {
        let covering = |&cell: &u32| {
            let (x, y) = grid.coordinates(cell);
            let back =
                move |&(dx, dy): &(i32, i32)| grid.cell_at(i64::from(x) - i64::from(dx), i64::from(y) - i64::from(dy));
            label.offsets().iter().filter_map(back)
        };
        stands = cells.iter().flat_map(covering).filter(|&cell| puzzle.board.holds(label, cell)).collect();
    }
    stands.sort_unstable();
    stands.dedup();
    Arc::new(Exit { cells: cells.to_vec(), stands: stands.into() })
}

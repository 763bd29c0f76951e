//! Validates `exit`. It changes how a piece moves, so every goal must give a label the same one.

use std::sync::Arc;

use fewest_base::budget::{Budget, Stop};
use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::goals::find_all;
use super::{Exit, Finite, FiniteBoard, Goal, Label, Setup, blocks};

pub(super) fn assign(setup: &Setup, puzzle: &mut Finite, budget: &Budget) -> Result<(), Error> {
    let mut agreed: Option<FxHashMap<u32, Vec<u32>>> = None;
    for goal in setup.goals() {
        let mut stated = FxHashMap::default();
        for ((label, part), origin) in &goal.parts {
            if let Goal::Exit(cells) = part {
                blocks::admit_zone(&puzzle.setting.labels[*label as usize], cells.len(), *origin)?;
                let name = quoted(puzzle.setting.name(*label));
                let cells = Some(find_all(puzzle, cells, *origin)?).filter(|cells| !cells.is_empty());
                stated.insert(
                    *label,
                    cells.ok_or_else(|| Error::at(*origin, format!("the `exit` of {name} has no cell")))?,
                );
            }
        }
        let first = agreed.get_or_insert_with(|| stated.clone());
        if let Some(&label) =
            first.keys().chain(stated.keys()).filter(|label| first.get(label) != stated.get(label)).min()
        {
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
        let key = (label.shape.clone(), cells);
        let shared = exits.get(&key).cloned().map_or_else(|| exit(puzzle, label, &key.1, budget), Ok)?;
        exits.insert(key, shared.clone());
        Arc::make_mut(&mut puzzle.setting).labels[number as usize].exit = Some(shared);
    }
    Ok(())
}

fn exit(puzzle: &Finite, label: &Label, cells: &[u32], budget: &Budget) -> Result<Arc<Exit>, Stop> {
    let (FiniteBoard::Grid(grid), Some(shape)) = (&puzzle.board, &label.shape) else {
        return Ok(Arc::new(Exit { cells: cells.to_vec(), stands: cells.into() }));
    };
    let mut covering = FxHashSet::default();
    let mut stands = Vec::new();
    let mut ticker = budget.ticker();
    for (x, y) in cells.iter().map(|&cell| grid.coordinates(cell)) {
        ticker.spend(shape.len())?;
        let back = |&(dx, dy): &(i32, i32)| grid.cell_at(i64::from(x) - i64::from(dx), i64::from(y) - i64::from(dy));
        covering.extend(shape.iter().filter_map(back));
    }
    for cell in covering {
        ticker.spend(shape.len())?;
        if puzzle.board.holds(label, cell) {
            stands.push(cell);
        }
    }
    stands.sort_unstable();
    Ok(Arc::new(Exit { cells: cells.to_vec(), stands: stands.into() }))
}

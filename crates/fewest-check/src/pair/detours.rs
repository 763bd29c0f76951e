//! The distance between two cells without each other cell in turn, in one sweep along a shortest path.
//!
//! Only the path's own cells matter. Every cell hangs, by shortest paths from the start, from the earliest
//! cell of the path that it can. A route that avoids the path's cell i first touches what hangs from a
//! later one at some cell, and needs no detour from there. Before that it is among earlier cells, whose
//! distances do not change, and those that hang from i, whose distances are found again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::Stop;

use super::moves::{FAR, Moves};

/// For every slot, the distance from `from` to `to` without it. The two must be connected.
pub(super) fn without_each_cell(moves: &Moves<'_>, from: u32, to: u32) -> Result<Vec<u32>, Stop> {
    let mut ticker = moves.budget.ticker();
    let (from_start, to_goal) = (moves.distances(from, None)?, moves.distances(to, None)?);
    let length = to_goal[from as usize];
    let mut path = vec![from];
    for left in (0..length).rev() {
        ticker.tick()?;
        let mut onward = to;
        moves.around(path[path.len() - 1], |next| onward = if to_goal[next as usize] == left { next } else { onward });
        path.push(onward);
    }

    // `hung[i]` ends the run of `cells` that hang from the path's cell i, which is the first of them.
    let mut hangs_from = vec![FAR; moves.slots()];
    path.iter().zip(0..).for_each(|(&cell, index)| hangs_from[cell as usize] = index);
    let (mut cells, mut hung) = (Vec::new(), Vec::new());
    for (&root, index) in path.iter().zip(0..) {
        let mut done = cells.len();
        cells.push(root);
        while let Some(&cell) = cells.get(done) {
            ticker.tick()?;
            done += 1;
            moves.around(cell, |next| {
                if hangs_from[next as usize] == FAR && from_start[next as usize] == from_start[cell as usize] + 1 {
                    hangs_from[next as usize] = index;
                    cells.push(next);
                }
            });
        }
        hung.push(done as u32);
    }

    let mut without = vec![length; moves.slots()];
    let mut found_again = vec![false; moves.slots()];
    let mut memory = moves.budget.reserve(0)?;
    // Routes that leave a cell hanging before the current one: their length, and where they land.
    let mut bridges: BinaryHeap<Reverse<(u32, u32)>> = BinaryHeap::new();
    let mut queue = BinaryHeap::new();
    let mut first = 0;
    for ((&root, end), index) in path.iter().zip(hung).zip(0..) {
        let own = &cells[std::mem::replace(&mut first, end as usize)..end as usize];
        while bridges.peek().is_some_and(|bridge| bridge.0.1 <= index) {
            ticker.tick()?;
            bridges.pop();
        }
        let mut shortest = bridges.peek().map_or(FAR, |bridge| bridge.0.0);
        let room = bridges.capacity() + queue.capacity();
        for &cell in own {
            ticker.tick()?;
            moves.around(cell, |next| match hangs_from[next as usize] {
                earlier if earlier < index && cell != root => {
                    queue.push(Reverse((from_start[next as usize] + 1, cell)))
                }
                later if later > index + 1 => {
                    bridges.push(Reverse((from_start[cell as usize] + 1 + to_goal[next as usize], later)));
                }
                _ => {}
            });
        }
        while let Some(Reverse((distance, cell))) = queue.pop() {
            ticker.tick()?;
            if !std::mem::replace(&mut found_again[cell as usize], true) {
                moves.around(cell, |next| match hangs_from[next as usize] {
                    later if later > index => shortest = shortest.min(distance + 1 + to_goal[next as usize]),
                    same if same == index && next != root => queue.push(Reverse((distance + 1, next))),
                    _ => {}
                });
            }
        }
        if bridges.capacity() + queue.capacity() > room {
            memory.resize(8 * (bridges.capacity() + queue.capacity()))?;
        }
        without[root as usize] = shortest;
    }
    Ok(without)
}

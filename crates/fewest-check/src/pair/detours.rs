//! The distance between two cells without each other cell in turn, in one sweep along a shortest path.
//!
//! Only the path's own cells matter. Every cell hangs, by shortest paths from the start, from the earliest
//! cell of the path that it can. A route that avoids the path's cell i first touches what hangs from a
//! later one at some cell, and needs no detour from there. Before that it is among earlier cells, whose
//! distances do not change, and those that hang from i, whose distances are found again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fewest_base::budget::{Stop, Ticker};

use super::moves::{FAR, Moves};

/// A shortest path, with the cells that hang from each of its own.
struct Branches {
    /// For each slot, the index in the path of the cell from which it hangs, or `FAR`.
    hangs_from: Vec<u32>,
    /// Branch after branch, each with the path's cell first.
    cells: Vec<u32>,
    /// Where each branch ends in `cells`.
    ends: Vec<u32>,
}

/// For every slot, the distance from `from` to `to` without it. The two must be connected.
pub(super) fn without_each_cell(moves: &Moves<'_>, from: u32, to: u32) -> Result<Vec<u32>, Stop> {
    let mut ticker = moves.budget.ticker();
    let from_start = moves.distances(from, None)?;
    let to_goal = moves.distances(to, None)?;
    let length = to_goal[from as usize];
    let path = shortest_path(moves, from, to, &to_goal, &mut ticker)?;
    let Branches { hangs_from, cells, ends } = branches(moves, &path, &from_start, &mut ticker)?;

    let mut without = vec![length; moves.slots()];
    let mut found_again = vec![false; moves.slots()];
    let mut memory = moves.budget.reserve(0)?;
    // Routes that leave a cell hanging before the current one: their length, and where they land.
    let mut bridges: BinaryHeap<Reverse<(u32, u32)>> = BinaryHeap::new();
    let mut queue = BinaryHeap::new();
    let mut first = 0;
    for ((&root, end), index) in path.iter().zip(ends).zip(0..) {
        let branch = &cells[first..end as usize];
        first = end as usize;
        while bridges.peek().is_some_and(|&Reverse((_, landing))| landing <= index) {
            ticker.tick()?;
            bridges.pop();
        }
        let mut shortest = bridges.peek().map_or(FAR, |&Reverse((length, _))| length);
        let room = bridges.capacity() + queue.capacity();
        for &cell in branch {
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
            if !found_again[cell as usize] {
                found_again[cell as usize] = true;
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

fn shortest_path(
    moves: &Moves<'_>,
    from: u32,
    to: u32,
    to_goal: &[u32],
    ticker: &mut Ticker<'_>,
) -> Result<Vec<u32>, Stop> {
    let mut path = vec![from];
    for left in (0..to_goal[from as usize]).rev() {
        ticker.tick()?;
        let mut onward = to;
        moves.around(path[path.len() - 1], |next| {
            if to_goal[next as usize] == left {
                onward = next;
            }
        });
        path.push(onward);
    }
    Ok(path)
}

fn branches(moves: &Moves<'_>, path: &[u32], from_start: &[u32], ticker: &mut Ticker<'_>) -> Result<Branches, Stop> {
    let mut hangs_from = vec![FAR; moves.slots()];
    for (&cell, index) in path.iter().zip(0..) {
        hangs_from[cell as usize] = index;
    }
    let mut cells = Vec::new();
    let mut ends = Vec::new();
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
        ends.push(done as u32);
    }
    Ok(Branches { hangs_from, cells, ends })
}

//! Amphipod: each creature goes from a room to the hall, and later to its own room. A step costs more for later kinds.

use fewest::Budget;
use fewest::search::Problem;

/// Three bits for each cell: 0 if it is empty, and else the kind, from 1. The rooms come first, each from its door
/// inwards, and then the cells of the hall in which a creature may stop.
pub type Burrow = u128;

pub fn burrow(rooms: &[&str]) -> Burrow {
    rooms.concat().bytes().rev().fold(0, |burrow, kind| burrow << 3 | u128::from(kind - b'A' + 1))
}

/// `costs` has the cost of a step for each kind, and so for each room.
pub fn moves(costs: &[u32], depth: usize, &burrow: &Burrow, next: &mut Vec<(Burrow, u32)>) {
    let rooms = costs.len();
    let kind = |cell: usize| (burrow >> (3 * cell)) as usize & 7;
    let hall = rooms * depth;
    let along_hall = |stop: usize| (2 * stop).saturating_sub(1).min(2 * rooms + 2);
    for room in 0..rooms {
        let cells = room * depth..(room + 1) * depth;
        let empty = cells.clone().take_while(|&cell| kind(cell) == 0).count();
        let has_strangers = cells.clone().any(|cell| kind(cell) != 0 && kind(cell) != room + 1);
        let mut add = |from: usize, to: usize, stop: usize, steps_in_room: usize| {
            let mover = kind(from);
            let steps = steps_in_room + along_hall(stop).abs_diff(2 * room + 2);
            let after = burrow ^ (mover as u128) << (3 * from) ^ (mover as u128) << (3 * to);
            next.push((after, steps as u32 * costs[mover - 1]));
        };
        for stops in [&mut (0..room + 2).rev() as &mut dyn Iterator<Item = usize>, &mut (room + 2..rooms + 3)] {
            for stop in stops {
                match kind(hall + stop) {
                    0 if has_strangers => add(cells.start + empty, hall + stop, stop, empty + 1),
                    0 => {}
                    waiting => {
                        if waiting == room + 1 && !has_strangers {
                            add(hall + stop, cells.start + empty - 1, stop, empty);
                        }
                        break;
                    }
                }
            }
        }
    }
}

pub fn main() {
    let start = burrow(&["BA", "CD", "BC", "DA"]);
    let goal = burrow(&["AA", "BB", "CC", "DD"]);
    let problem = Problem::with_costs(start, |at, next| moves(&[1, 10, 100, 1000], 2, at, next), |&at| at == goal);
    assert_eq!(problem.solve(&Budget::unlimited()).optimum(), Some(12_521));
}

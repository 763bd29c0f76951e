//! How many pushes a box needs if it is alone on the floor: to each target, and from each start.
//!
//! One breadth-first search over the stances for each target and each start. Time and memory O(boxes × cells).

use fewest_base::budget::{Budget, Reservation, Stop};
use smallvec::SmallVec;

use crate::floor::{Cell, Floor, WALL, Way, opposite};
use crate::sides::{Sides, Stance};

/// The distance where there is no way. No sum of true distances comes to an eighth of it.
pub const FAR: u32 = 1 << 30;

type Neighbours = SmallVec<[Stance; 4]>;

pub struct Distances {
    boxes: usize,
    /// By way and stance: a row with a column for each cell at that way's far end.
    ///
    /// The column of a spare box has the distance to the nearest parking.
    rows: [Vec<u32>; 2],
    _memory: Reservation,
}

impl Distances {
    /// The walker starts on any of `starts`.
    pub fn new(floor: &Floor, sides: &Sides, starts: &[Cell], budget: &Budget) -> Result<Distances, Stop> {
        let boxes = floor.boxes.len();
        let memory = budget.reserve(2 * size_of::<u32>() * boxes * sides.len())?;
        let [after_push, after_pull] = links(floor, sides);
        let stances_beside = |cell: Cell, walkers: &[Cell]| -> Neighbours {
            let has_walker =
                |&stance: &Stance| walkers.iter().any(|&walker| walker != cell && sides.stance(cell, walker) == stance);
            sides.stances(cell).filter(has_walker).collect()
        };
        let mut rows = [0, 1].map(|_| vec![FAR; boxes * sides.len()]);
        let mut queue = Vec::with_capacity(sides.len());
        let mut ticker = budget.ticker();
        for (column, &start) in floor.boxes.iter().enumerate() {
            ticker.spend(sides.len())?;
            queue.extend(stances_beside(start, starts));
            spread(&mut queue, &after_push, &mut rows[Way::Pull as usize][column..], boxes);
            match floor.targets.get(column) {
                Some(&target) => queue.extend(stances_beside(target, &floor.ends)),
                None => queue.extend(floor.parking.iter().flat_map(|&cell| sides.stances(cell))),
            }
            spread(&mut queue, &after_pull, &mut rows[Way::Push as usize][column..], boxes);
        }
        Ok(Distances { boxes, rows, _memory: memory })
    }

    #[inline(always)]
    pub fn row(&self, way: Way, stance: Stance) -> &[u32] {
        &self.rows[way as usize][usize::from(stance) * self.boxes..][..self.boxes]
    }

    /// Whether a box can come to this stance from a start, and go on to a target.
    pub fn is_live(&self, stance: Stance) -> bool {
        Way::BOTH.into_iter().all(|way| self.row(way, stance).iter().any(|&distance| distance != FAR))
    }
}

/// By way and stance: the stances that one push or pull leads to.
fn links(floor: &Floor, sides: &Sides) -> [Vec<Neighbours>; 2] {
    let mut links = [0, 1].map(|_| vec![Neighbours::new(); sides.len()]);
    for &from in &floor.cells {
        let around = floor.neighbours(from);
        for direction in 0..4 {
            let to = around[direction];
            let behind = around[opposite(direction)];
            if to != WALL && behind != WALL {
                let before = sides.stance(from, behind);
                let after = sides.stance(to, from);
                links[Way::Push as usize][usize::from(before)].push(after);
                links[Way::Pull as usize][usize::from(after)].push(before);
            }
        }
    }
    links
}

/// Writes each stance's distance from those in `queue`, which it empties. The column's entries lie `stride` apart.
fn spread(queue: &mut Vec<Stance>, links: &[Neighbours], column: &mut [u32], stride: usize) {
    queue.iter().for_each(|&stance| column[usize::from(stance) * stride] = 0);
    let mut done = 0;
    while let Some(&stance) = queue.get(done) {
        done += 1;
        let distance = column[usize::from(stance) * stride] + 1;
        for &next in &links[usize::from(stance)] {
            if column[usize::from(next) * stride] == FAR {
                column[usize::from(next) * stride] = distance;
                queue.push(next);
            }
        }
    }
    queue.clear();
}

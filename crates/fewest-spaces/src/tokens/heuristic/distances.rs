//! The sum-of-distances heuristic: how far each piece is from its goal if the other pieces only ever help.
//!
//! A real move is always a relaxed move, and each move or run belongs to one piece. So the sum of these
//! distances, under the best matching of a class's pieces to its targets, is a lower bound.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::UNREACHED;
use fewest_base::work::{Meter, Work};

use crate::tokens::space::StateSpace;

/// Larger classes send each piece to its nearest target, since a matching would cost too much.
const MOST_MATCHED: usize = 64;

pub struct Distances {
    /// By class and cell: to the nearest cell that admits it. Empty for a free class.
    pub nearest: Vec<Vec<u32>>,
    /// By class: for each cell in turn, the distance to each piece's target. Empty where `nearest` must do.
    pub targets: Vec<Vec<u32>>,
    pub work: Work,
    _memory: Reservation,
}

impl Distances {
    pub fn new(space: &StateSpace, budget: &Budget) -> Result<Distances, Stop> {
        let mut meter = Meter::new(budget);
        let mut memory = budget.reserve(4 * space.len())?;
        let mut nearest = Vec::new();
        let mut targets = Vec::new();
        for class in &space.classes {
            let count = class.pieces.len();
            let loose = space.loose_cells(class);
            let is_matched = (2..=MOST_MATCHED).contains(&count) && !class.fixed.is_empty();
            let mut to = |cells: &[u32]| distances_to(space, class.rule, cells, &mut meter);
            let columns = if is_matched { count } else { 0 };
            memory.grow(4 * space.len() * (usize::from(!class.is_free()) + columns))?;
            let admitting = [class.fixed.as_slice(), &loose].concat();
            nearest.push(if class.is_free() { Vec::new() } else { to(&admitting)? });
            let mut table = vec![0; columns * space.len()];
            for column in 0..columns {
                let distances = to(class.fixed.get(column..=column).unwrap_or(&loose))?;
                table.chunks_mut(count).zip(distances).for_each(|(row, distance)| row[column] = distance);
            }
            targets.push(table);
        }
        Ok(Distances { nearest, targets, work: meter.total, _memory: memory })
    }
}

/// The cost from each cell to the nearest of `goals`, in the state space's unit. Linear in the cells, for riders too.
fn distances_to(space: &StateSpace, rule: u32, goals: &[u32], meter: &mut Meter<'_>) -> Result<Vec<u32>, Stop> {
    let mut distances = vec![UNREACHED; space.len()];
    goals.iter().for_each(|&goal| distances[goal as usize] = 0);
    let mut queue = goals.to_vec();
    let mut done = 0;
    while let Some(&cell) = queue.get(done) {
        meter.spend(20)?;
        let further = distances[cell as usize] + 1;
        space.moves.relaxed_sources(
            rule,
            cell,
            |_| true,
            |source| {
                if distances[source as usize] == UNREACHED {
                    distances[source as usize] = further;
                    queue.push(source);
                }
                // A cell that is no further than this one follows the rest of the line itself.
                distances[source as usize] == further
            },
        );
        done += 1;
    }
    if space.runs {
        distances
            .iter_mut()
            .filter(|distance| **distance != UNREACHED)
            .for_each(|distance| *distance = 1.min(*distance));
    }
    Ok(distances)
}

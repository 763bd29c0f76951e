//! Counts the moves that bring one piece, the robot, to its one goal on a tree. All others are obstacles.
//!
//! A *side* is what hangs off a cell of the robot's path. The number of obstacles ahead of the robot falls only as it
//! passes a side that holds some, or after an *event*: it steps out of a side, or passes one backwards. Behind the start
//! only stepping back onto a fork is one. For each edge of the path, take the robot's first crossing after the last
//! event behind that edge, and three counts of the obstacles beyond the edge: the most until then, those then, and the
//! fewest from then on. Obstacles cross the edge at least (most − at the start) + (most − fewest) times.
//!
//! The counts of two edges in a row differ by at most what the side and the cell between them hold at those three times.
//! A side pays for the changes among its own three counts, and for bringing the holes of its fullest time to the path.
//! If the last event was at this side, the next edge has instead at least the last one's fewest, less the side's count:
//!
//! - A robot that enters the side before it goes on makes 2 more moves, and needs room there beside the obstacles.
//! - One that goes on first needs room ahead, and gains nothing unless it makes 6 more moves, or 4 while an obstacle
//!   leaves the side. That is charged as 5, which pays for reckoning one more hole behind it than it may need.

use fewest_base::budget::{Budget, Stop};
use fewest_base::graph::{Adjacency, Graph, UNREACHED};
use fewest_base::words::counted;
use rustc_hash::FxHashMap;

use crate::finding::{Doubt, require};

const MOST_STATES: usize = 1 << 21;

struct Side {
    size: i64,
    obstacles: i64,
    /// The depths of its holes, rising.
    holes: Vec<i64>,
    /// The moves that an event here takes beyond those of a sidestep, if there can be one.
    surcharge: Option<i64>,
    is_first: bool,
    /// Beyond the next edge.
    room: i64,
    ahead: i64,
}

/// Least values of an edge's most obstacles, its most pieces, its obstacles at the crossing, and its fewest.
type Floors = [i64; 4];

pub(super) fn rule_out(
    graph: &Graph,
    start: u32,
    is_empty: &[bool],
    to_goal: &[u32],
    bound: u64,
    budget: &Budget,
) -> Result<(), Doubt> {
    let cells: Vec<u32> = graph.vertices().filter(|&cell| to_goal[cell as usize] != UNREACHED).collect();
    let arcs: usize = cells.iter().map(|&cell| graph.adjacent(cell).len()).sum();
    let goals = cells.iter().filter(|&&cell| to_goal[cell as usize] == 0).count();
    let is_tree = goals == 1 && arcs == 2 * (cells.len() - 1) && to_goal[start as usize] != UNREACHED;
    require(is_tree, || "the piece has not one goal on a tree".to_owned())?;

    let obstacles = cells.iter().filter(|&&cell| !is_empty[cell as usize]).count() as i64 - 1;
    let sides = sides(graph, start, is_empty, to_goal, cells.len() as i64, obstacles, budget)?;
    let bound = bound.min(1 << 60) as i64;
    let mut memory = budget.reserve(0)?;
    let mut edge = FxHashMap::from_iter([([obstacles; 4], sides.len() as i64 - 1)]);
    let mut ticker = budget.ticker();
    let mut least = bound;
    for side in &sides {
        let mut floors = FxHashMap::default();
        for (counts, cost) in std::mem::take(&mut edge) {
            let uses = side.uses(counts, bound - cost, &mut |next, price| keep(&mut floors, next, cost + price));
            ticker.spend(uses)?;
            memory.resize(256 * floors.len())?;
            if floors.len() > MOST_STATES {
                return Err(Doubt::Unchecked("the count of the crossings is too large to repeat".to_owned()));
            }
        }
        for ([most, pieces, crossing, fewest], cost) in floors {
            if side.room == 0 && crossing == 0 {
                least = least.min(cost);
            }
            // A higher count would add more to the most than it saves.
            for fewest in fewest..=most.max(crossing).max(fewest) {
                ticker.tick()?;
                let most = most.max(crossing).max(fewest);
                let crossing = crossing.max(fewest);
                let cost = cost + (most - side.ahead) + (most - fewest);
                if crossing < side.room && cost < bound {
                    keep(&mut edge, [most, pieces.max(most), crossing, fewest], cost);
                }
            }
        }
    }
    require(least == bound, || format!("the crossings come to only {}", counted(least as u64, "move")))
}

fn keep(costs: &mut FxHashMap<Floors, i64>, floors: Floors, cost: i64) {
    costs.entry(floors).and_modify(|known| *known = cost.min(*known)).or_insert(cost);
}

impl Side {
    /// Gives the next edge's floors for each use of the side whose price is below `left`. Returns how many it tried.
    fn uses(&self, [_, pieces, crossing, fewest]: Floors, left: i64, give: &mut dyn FnMut(Floors, i64)) -> usize {
        let at_start = self.obstacles;
        let mut tried = 1;
        let to_bring_holes =
            |count: i64| self.holes[..(count - at_start).max(0) as usize].iter().map(|depth| depth - 1).sum::<i64>();
        // To hold fewer never helps, but that one obstacle may make way for the robot.
        let counts_from =
            |least: i64| (least..=self.size).take_while(move |&count| count - at_start + to_bring_holes(count) < left);
        let is_possible = |count: &i64| *count == at_start || !self.is_first;
        // The side's three counts: at the time of the most, at the crossing, and at the time of the fewest.
        for early in counts_from(at_start)
            .take_while(|&early| early == at_start || pieces - early > self.ahead)
            .filter(is_possible)
        {
            for met in counts_from((at_start - 1).max(0)).filter(is_possible) {
                let ahead = (crossing - met).max(0);
                let most = self.ahead.max(pieces - early - 1).max(ahead);
                if most > self.room {
                    continue;
                }
                for late in counts_from(met) {
                    tried += 1;
                    let changes = (early - at_start) + (met - early).abs() + (late - met);
                    let mut offer = |moves: i64, fullest: i64, pieces: i64, crossing: i64| {
                        let price = changes + moves + to_bring_holes(fullest.max(early).max(late).min(self.size));
                        if fullest <= self.size && price < left {
                            give([most, pieces.max(most), crossing.max(0), (fewest - late - 1).max(0)], price);
                        }
                    };
                    offer(0, 0, 0, ahead);
                    let Some(surcharge) = self.surcharge else { continue };
                    for beside in [late, met.max(late - 1)] {
                        offer(surcharge + 2, beside + 1, 0, fewest - beside);
                    }
                    if ahead < self.room && late > 0 {
                        offer(surcharge + 5, 0, ahead + 1, fewest - late + 1);
                    }
                }
            }
        }
        tried
    }
}

/// The sides of the robot's path, in order. The tree has `room` cells, and `ahead` obstacles.
fn sides(
    graph: &Graph,
    start: u32,
    is_empty: &[bool],
    to_goal: &[u32],
    mut room: i64,
    mut ahead: i64,
    budget: &Budget,
) -> Result<Vec<Side>, Stop> {
    let mut sides = Vec::new();
    let mut before = None;
    let mut here = Some(start);
    let mut ticker = budget.ticker();
    while let Some(root) = here {
        here = graph.neighbours(root).find(|&next| to_goal[next as usize] < to_goal[root as usize]);
        // Each cell with its parent and its depth, nearest first.
        let branches = graph.neighbours(root).filter(|&cell| Some(cell) != before && Some(cell) != here);
        let mut cells: Vec<(u32, u32, i64)> = branches.map(|cell| (cell, root, 1)).collect();
        let mut fork = (cells.len() > 1).then_some(0);
        let mut done = 0;
        while let Some(&(cell, parent, depth)) = cells.get(done) {
            ticker.tick()?;
            cells.extend(graph.neighbours(cell).filter(|&next| next != parent).map(|next| (next, cell, depth + 1)));
            if fork.is_none() && graph.is_junction(cell) {
                fork = Some(depth);
            }
            done += 1;
        }
        let holes: Vec<i64> =
            cells.iter().filter(|&&(cell, ..)| is_empty[cell as usize]).map(|&(.., depth)| depth).collect();
        let size = cells.len() as i64;
        let obstacles = (cells.len() - holes.len()) as i64;
        let is_first = before.is_none();
        room -= size + 1;
        ahead -= obstacles + i64::from(!is_empty[root as usize] && !is_first);
        let surcharge = if is_first { fork.map(|depth| 2 * depth) } else { here.map(|_| 0) };
        sides.push(Side { size, obstacles, holes, surcharge, is_first, room, ahead });
        before = Some(root);
    }
    Ok(sides)
}

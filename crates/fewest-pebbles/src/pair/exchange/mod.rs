//! The cost of an exchange on a grid, from one shortest-path search that works on words of cells.
//!
//! A grid has no odd cycle, so with D the distance between the two, the general formula comes to:
//! 1. two shortest paths or more: 2D;
//! 2. else a junction strictly inside the path: 2D + 2;
//! 3. else the path is a corridor. The optimum is the smaller of D + L, where L is the shortest route that
//!    avoids it, and 2D + 4k + 4, where k is the distance from the nearer end to a junction.

mod corridors;
mod flood;
mod heading;
pub(super) mod plan;
mod query;
#[cfg(test)]
mod tests;

use fewest_base::budget::{Budget, Stop};
use fewest_model::puzzle::Grid;

use super::figures::Figures;
use corridors::Corridors;
use heading::{Exits, Heading, Point};
use query::{Arm, Ending, Query, Shortest};

pub(super) fn figures(grid: &Grid, cells: [u32; 2], budget: &Budget) -> Result<Figures, Stop> {
    let [a, b] = cells.map(|cell| Point::from(grid.coordinates(cell)));
    let mut maze = Maze::new(grid, budget);
    let solved = |distance, extra, at_junction| Figures::Solved { distances: [distance; 2], extra, at_junction };
    let past_junction = |route: Shortest| solved(route.length, if route.is_unique { 2 } else { 0 }, false);

    let mut a_arms = maze.arms(a, b, &[])?;
    let mut b_arms = maze.arms(b, a, &a_arms)?;
    let from_a = take_direct(&mut a_arms);
    let from_b = take_direct(&mut b_arms);
    let Some(distance) = from_a.and(from_b) else {
        let route = maze.shortest(a, &a_arms, b, &b_arms, u64::MAX)?;
        return Ok(route.map_or(Figures::Apart { piece: 0 }, past_junction));
    };

    let to_junction = |arms: &[Arm]| match arms {
        [] => None,
        [arm] => (arm.ending == Ending::Junction).then_some(arm.length),
        _ => Some(0),
    };
    let passing = to_junction(&a_arms).into_iter().chain(to_junction(&b_arms)).min().map(|steps| 4 * steps + 4);
    let limit = passing.map_or(u64::MAX, |extra| distance + extra - 1);
    Ok(match (maze.shortest(a, &a_arms, b, &b_arms, limit)?, passing) {
        (Some(route), _) if route.length < distance => past_junction(route),
        (Some(route), _) => solved(distance, route.length - distance, false),
        (None, Some(extra)) => solved(distance, extra, true),
        (None, None) => {
            let beyond: u64 = a_arms.iter().chain(&b_arms).map(|arm| arm.length).sum();
            Figures::Corridor { distances: [distance; 2], cells: distance + 1 + beyond }
        }
    })
}

/// Removes the shortest arm that leads straight to the other piece, and returns its length.
fn take_direct(arms: &mut Vec<Arm>) -> Option<u64> {
    let direct = (0..arms.len()).filter(|&arm| arms[arm].is_direct());
    Some(arms.remove(direct.min_by_key(|&arm| arms[arm].length)?).length)
}

/// A grid, laid out for long walks once one is needed.
struct Maze<'a> {
    grid: &'a Grid,
    budget: &'a Budget,
    corridors: Option<Corridors>,
    /// The steps that an arm is followed cell by cell. Most end long before laying the grid out would pay.
    steps_by_cell: u64,
}

impl<'a> Maze<'a> {
    fn new(grid: &'a Grid, budget: &'a Budget) -> Maze<'a> {
        // Even the smallest grid is laid out as 64 by 64 cells.
        Maze { grid, budget, corridors: None, steps_by_cell: (u64::from(grid.width() * grid.height()) / 4096).max(16) }
    }

    /// The arms of the piece on `from`. Those that the other piece has walked are not walked again.
    fn arms(&mut self, from: Point, other: Point, walked: &[Arm]) -> Result<Vec<Arm>, Stop> {
        let exits = Exits::at(self.grid, from);
        let arm = |heading: Heading| match walked.iter().find(|arm| arm.ending == Ending::OtherPiece(heading)) {
            Some(known) => Ok(Arm { heading, length: known.length, ending: Ending::OtherPiece(known.heading) }),
            None => self.arm(from, heading, other),
        };
        exits.iter().map(arm).collect()
    }

    fn arm(&mut self, from: Point, heading: Heading, other: Point) -> Result<Arm, Stop> {
        let mut here = from;
        let mut onward = heading;
        for length in 1..=self.steps_by_cell {
            here = onward.step(here);
            let exits = Exits::at(self.grid, here).without(onward.back());
            onward = match exits.iter().next() {
                _ if here == other => return Ok(Arm { heading, length, ending: Ending::OtherPiece(onward.back()) }),
                _ if here == from => return Ok(Arm { heading, length, ending: Ending::Itself }),
                None => return Ok(Arm { heading, length, ending: Ending::DeadEnd }),
                Some(only) if exits.without(only).is_empty() => only,
                Some(_) => return Ok(Arm { heading, length, ending: Ending::Junction }),
            };
        }
        let corridors = self.take_corridors()?;
        self.corridors.insert(corridors).arm(from, heading, other, self.budget)
    }

    fn take_corridors(&mut self) -> Result<Corridors, Stop> {
        self.corridors.take().map_or_else(|| Corridors::new(self.grid, self.budget), Ok)
    }

    /// The shortest route of at most `limit` steps that begins with one of `arms` and ends with one of `last_arms`.
    fn shortest(
        &mut self,
        from: Point,
        arms: &[Arm],
        to: Point,
        last_arms: &[Arm],
        limit: u64,
    ) -> Result<Option<Shortest>, Stop> {
        let branches = |arms: &[Arm]| arms.iter().any(|arm| arm.ending == Ending::Junction);
        if !(branches(arms) && branches(last_arms)) {
            let direct = arms.iter().filter(|arm| arm.is_direct()).map(|arm| arm.length);
            let length = direct.clone().min().filter(|&length| length <= limit);
            let is_unique = |length: u64| direct.filter(|&other| other == length).count() == 1;
            return Ok(length.map(|length| Shortest { length, is_unique: is_unique(length) }));
        }
        let query = Query { from, exits: Exits(arms.iter().map(|arm| 1 << arm.heading.0).sum()), to, limit };
        let sample = Sample::of(self.grid);
        // A junction costs `corridors` about as much as three cells of a corridor cost `flood`.
        if 4 * sample.junctions > sample.cells {
            return flood::shortest(self.grid, query, self.budget);
        }
        let mut corridors = self.take_corridors()?;
        let has_many_dead_ends = 128 * sample.dead_ends > sample.cells;
        if has_many_dead_ends {
            corridors.fill_dead_ends([from, to], self.budget)?;
        }
        corridors.shortest(query, self.budget)
    }
}

/// Counts of cells in some of a grid's rows.
#[derive(Default)]
struct Sample {
    cells: u32,
    junctions: u32,
    dead_ends: u32,
}

impl Sample {
    fn of(grid: &Grid) -> Sample {
        let mut sample = Sample::default();
        // The odd step meets both the even and the odd rows of a maze.
        for y in (0..grid.height()).step_by((grid.height() as usize / 32) | 1) {
            for x in (0..grid.width()).step_by(64 * (1 + grid.width() as usize / 4096)) {
                let row = grid.row_bits(x, y);
                // The bits at the ends lack a neighbour.
                let cells = row & u64::MAX >> 2 << 1;
                let left = row << 1;
                let right = row >> 1;
                let up = grid.row_bits(x, y.wrapping_sub(1));
                let down = grid.row_bits(x, y + 1);
                let either_way = (left | right) & (up | down);
                let both_ways = left & right | up & down;
                sample.cells += cells.count_ones();
                sample.junctions += (cells & either_way & both_ways).count_ones();
                sample.dead_ends += (cells & !(either_way | both_ways)).count_ones();
            }
        }
        sample
    }
}

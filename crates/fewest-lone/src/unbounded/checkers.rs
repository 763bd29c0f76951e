//! Three `mirror` pieces on the line, in one division for each run of jumps.
//!
//! Only one jump narrows a position, so positions form trees, rooted where the two gaps are equal.
//! The fewest moves is the distance in that tree. A walk in a tree that comes back undoes itself, so the
//! one path also decides where each label ends.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::int::Int;
use fewest_model::answer::evidence::lone::Mirror;
use fewest_model::puzzle::{Named, Open, OpenPlan, Point, Space, Step};
use fewest_portfolio::{Draft, Incumbent};

/// Cells from left to right, with their labels.
#[derive(Clone)]
struct Position {
    cells: [Int; 3],
    labels: [u32; 3],
}

/// The pair on one side jumps inwards, over each other in turn, `jumps` times.
struct Run {
    is_left: bool,
    jumps: Int,
}

/// Settles `incumbent` if the puzzle is three such pieces with fixed goals, on the line or on a single row.
pub(super) fn solve(puzzle: &Open, with_plan: bool, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let Some([start, goal]) = positions(puzzle) else { return Ok(()) };
    let mut memory = budget.reserve(0)?;
    let (mut up, start_root) = start.way_to_root(budget)?;
    let (mut down, goal_root) = goal.way_to_root(budget)?;
    if start_root.cells != goal_root.cells {
        incumbent
            .prove_impossible("mirror", Mirror::Roots { start: start_root.cells.into(), goal: goal_root.cells.into() });
        return Ok(());
    }
    if start_root.labels != goal_root.labels {
        incumbent.prove_impossible("mirror", Mirror::Labels);
        return Ok(());
    }
    // The runs that both ways share, from the root on, are not walked.
    while let (Some(one), Some(other)) = (up.last_mut(), down.last_mut())
        && one.is_left == other.is_left
    {
        let shared = (&one.jumps).min(&other.jumps).clone();
        for way in [&mut up, &mut down] {
            if let Some(run) = way.last_mut() {
                run.jumps = &run.jumps - &shared;
            }
            way.pop_if(|run| run.jumps == 0);
        }
    }
    let distance = up.iter().chain(&down).fold(Int::ZERO, |sum, run| sum + &run.jumps);
    *incumbent = Incumbent::with_bound("mirror", puzzle.setting.count, distance.clone(), Mirror::Path);
    incumbent.plan_exists = true;
    let mut plan = None;
    if with_plan {
        let mut route = start.route(&up, budget, &mut memory)?;
        route.undo(goal.route(&down, budget, &mut memory)?);
        plan = Some(Draft::Open(route));
    }
    incumbent.offer("mirror", distance, plan);
    Ok(())
}

fn positions(puzzle: &Open) -> Option<[Position; 2]> {
    let setting = &puzzle.setting;
    // Every position on the path is narrower than the start or the goal, so the ends of a row are never met.
    let is_row =
        matches!(&puzzle.space, Space::Rectangle { height, .. } if *height == 1) || puzzle.space == Space::Line;
    let is_mirror = matches!(&setting.rules[..], [rule] if rule.name() == Some(Named::Mirror));
    let [a, b, c] = &puzzle.pieces[..] else { return None };
    if !(is_row && is_mirror) {
        return None;
    }
    let position = |cells: [&Point; 3]| {
        let mut pieces = [(&cells[0].x, a.label), (&cells[1].x, b.label), (&cells[2].x, c.label)];
        pieces.sort_unstable();
        Position { cells: pieces.map(|(cell, _)| cell.clone()), labels: pieces.map(|(_, label)| label) }
    };
    Some([position([&a.start, &b.start, &c.start]), position([a.goal.fixed()?, b.goal.fixed()?, c.goal.fixed()?])])
}

impl Position {
    /// Euclid's algorithm on the two gaps.
    fn way_to_root(&self, budget: &Budget) -> Result<(Vec<Run>, Position), Stop> {
        let [mut first, middle, last] = self.cells.clone();
        let mut left = &middle - &first;
        let mut right = last - middle;
        let mut runs = Vec::new();
        let mut labels = self.labels;
        let mut ticker = budget.ticker();
        while left != right {
            ticker.spend(1 + left.heap_bytes() / 16)?;
            let is_left = left < right;
            let (narrow, wide) = if is_left { (&left, &mut right) } else { (&right, &mut left) };
            // Runs of one jump are the commonest, and a subtraction is much cheaper than a division.
            let mut jumps = Int::ONE;
            let mut rest = &*wide - narrow;
            if rest > *narrow {
                (jumps, rest) = match wide.div_mod(narrow) {
                    (quotient, rest) if rest == 0 => (quotient - 1, narrow.clone()),
                    divided => divided,
                };
            }
            if is_left {
                first = first + (&*wide - &rest);
            }
            *wide = rest;
            if jumps.is_odd() {
                labels.swap(if is_left { 0 } else { 2 }, 1);
            }
            runs.push(Run { is_left, jumps });
        }
        let middle = &first + left;
        let last = &middle + right;
        Ok((runs, Position { cells: [first, middle, last], labels }))
    }

    fn route(mut self, runs: &[Run], budget: &Budget, memory: &mut Reservation) -> Result<OpenPlan, Stop> {
        let mut route = OpenPlan::default();
        let mut ticker = budget.ticker();
        for Run { is_left, jumps } in runs {
            let outer = if *is_left { 0 } else { 2 };
            let entries_before = route.entries.len();
            let gap = &self.cells[1] - &self.cells[outer];
            let shift = Point::new(&gap * 2, 0);
            let jump = |index: usize| {
                let from = Point::new(self.cells[index].clone(), 0);
                Step { label: self.labels[index], to: from.plus(&shift), from }
            };
            let (rounds, single) = jumps.div_mod(&2.into());
            let last = jump(outer).shifted(&shift.times(&rounds));
            route.repeat(rounds, shift.clone(), vec![jump(outer), jump(1)]);
            if single == 1 {
                route.step(last);
                self.labels.swap(outer, 1);
            }
            self.cells[outer] = &self.cells[outer] + &gap * jumps;
            self.cells[1] = &self.cells[outer] + gap;
            let bytes = (route.entries.len() - entries_before + 1) * (250 + 3 * self.cells[1].heap_bytes());
            memory.grow(bytes)?;
            ticker.spend(bytes / 64)?;
        }
        Ok(route)
    }
}

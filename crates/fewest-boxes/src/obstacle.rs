//! Why a level has no plan, where a person could see it without a search.

use fewest_base::budget::{Budget, Stop};
use fewest_model::answer::evidence::boxes::Boxes;
use fewest_model::puzzle::Cell;

use crate::distances::{Distances, FAR};
use crate::floor::{Floor, Way, walkable};
use crate::level::Level;
use crate::sides::Sides;

/// The plainest obstacle, if there is one.
pub fn find(level: &Level, budget: &Budget) -> Result<Option<Boxes>, Stop> {
    let name = |&cell: &u32| Cell::from(level.grid.coordinates(cell));
    let is_live = live_cells(level);
    if let Some(cell) = level.boxes.iter().find(|&&cell| !is_live[cell as usize]) {
        return Ok(Some(Boxes::StrandedBox { piece: name(cell) }));
    }
    let frozen = level.frozen_boxes(|cell| is_live[cell as usize]);
    if let Some(&cell) = frozen.iter().find(|&&cell| !level.is_goal(cell)) {
        return Ok(Some(Boxes::FrozenBoxes { pieces: touching(level, &frozen, cell).iter().map(name).collect() }));
    }
    let floor = Floor::within(level, &walkable(level));
    if floor.ends.is_empty() {
        return Ok(Some(Boxes::WalkerShutIn { piece: name(&level.walker) }));
    }
    let reaches = reaches(level, &floor, budget)?;
    if let Some(index) = reaches.iter().position(|cells| cells.is_empty()) {
        return Ok(Some(Boxes::StrandedBox { piece: name(&level.boxes[index]) }));
    }
    Ok(short_of_boxes(level, &reaches, budget)?.map(|targets| Boxes::ShortOfBoxes {
        boxes: targets.len() as u64 - 1,
        targets: targets.iter().map(name).collect(),
    }))
}

/// By place: whether the walls let a box go from there to a goal, wherever the walker is.
fn live_cells(level: &Level) -> Vec<bool> {
    let places = 0..level.grid.slots() as u32;
    let mut is_live: Vec<bool> = places.clone().map(|cell| level.grid.contains(cell) && level.is_goal(cell)).collect();
    let mut waiting: Vec<u32> = places.filter(|&cell| is_live[cell as usize]).collect();
    while let Some(cell) = waiting.pop() {
        for (direction, from) in level.around(cell).into_iter().enumerate() {
            if level.grid.contains(from)
                && level.grid.contains(level.around(from)[direction])
                && !is_live[from as usize]
            {
                is_live[from as usize] = true;
                waiting.push(from);
            }
        }
    }
    is_live
}

/// The boxes that are joined to the `first` by others of them, sorted.
fn touching(level: &Level, boxes: &[u32], first: u32) -> Vec<u32> {
    let mut group = vec![first];
    let mut done = 0;
    while let Some(&cell) = group.get(done) {
        for next in level.around(cell) {
            if boxes.binary_search(&next).is_ok() && !group.contains(&next) {
                group.push(next);
            }
        }
        done += 1;
    }
    group.sort_unstable();
    group
}

/// By box of the level: the goals that it can reach on its own, sorted.
fn reaches(level: &Level, floor: &Floor, budget: &Budget) -> Result<Vec<Vec<u32>>, Stop> {
    let sides = Sides::of(floor, budget)?;
    let distances = Distances::new(floor, &sides, &[floor.walker], budget)?;
    let reach = |&start: &u32| {
        let Some(column) = floor.boxes.iter().position(|&cell| floor.in_level(cell) == start) else {
            return if level.is_goal(start) { vec![start] } else { Vec::new() };
        };
        let is_reached = |&cell: &_| sides.stances(cell).any(|stance| distances.row(Way::Pull, stance)[column] != FAR);
        let cells = floor.cells.iter().copied().filter(is_reached).map(|cell| floor.in_level(cell));
        let mut goals: Vec<u32> = cells.filter(|&cell| level.is_goal(cell)).collect();
        goals.sort_unstable();
        goals
    };
    level.boxes.iter().map(|start| budget.check().map(|()| reach(start))).collect()
}

/// Targets that one box fewer can reach than they are, sorted. By Hall's theorem there are such, unless all can be filled.
fn short_of_boxes(level: &Level, reaches: &[Vec<u32>], budget: &Budget) -> Result<Option<Vec<u32>>, Stop> {
    let suppliers =
        |target: u32| (0..reaches.len()).filter(move |&index| reaches[index].binary_search(&target).is_ok());
    if let Some(&target) = level.targets.iter().find(|&&target| suppliers(target).next().is_none()) {
        return Ok(Some(vec![target]));
    }
    let mut target_of: Vec<Option<u32>> = vec![None; reaches.len()];
    let mut ticker = budget.ticker();
    'targets: for &first in &level.targets {
        // Each target that is drawn in, with the box that it would give up and the index of the target that wants that.
        let mut tree: Vec<(u32, Option<(usize, usize)>)> = vec![(first, None)];
        let mut is_drawn_in = vec![false; reaches.len()];
        let mut done = 0;
        while let Some(&(target, _)) = tree.get(done) {
            ticker.spend(reaches.len())?;
            for supplier in suppliers(target) {
                match target_of[supplier] {
                    _ if is_drawn_in[supplier] => {}
                    Some(rival) => tree.push((rival, Some((supplier, done)))),
                    None => {
                        for (supplier, index) in
                            std::iter::successors(Some((supplier, done)), |&(_, index)| tree[index].1)
                        {
                            target_of[supplier] = Some(tree[index].0);
                        }
                        continue 'targets;
                    }
                }
                is_drawn_in[supplier] = true;
            }
            done += 1;
        }
        let mut targets: Vec<u32> = tree.into_iter().map(|(target, _)| target).collect();
        targets.sort_unstable();
        return Ok(Some(targets));
    }
    Ok(None)
}

//! From the places of the boxes after each push to the walker's every step.

use crate::floor::{Cell, Floor, WALL, opposite};
use crate::symmetry::Symmetry;

const UNSEEN: u32 = u32::MAX;

/// A position that the start leads to.
struct Stage {
    /// Sorted.
    boxes: Vec<Cell>,
    walker: Cell,
    moves: u32,
    /// The stage before the last push, and the cell from which the walker made it.
    parent: usize,
    stand: Cell,
}

/// The walker's cells from its start to its end, on a shortest way that makes these pushes.
///
/// `layouts` has the boxes after each push, each as any of its images. Some plan must go through them.
pub fn route(floor: &Floor, symmetries: &[Symmetry], layouts: &[Vec<Cell>]) -> Vec<Cell> {
    let mut walks = Walks::new(floor);
    let mut stages = vec![Stage { boxes: floor.boxes.clone(), walker: floor.walker, moves: 0, parent: 0, stand: WALL }];
    let mut last = 0..1;
    for layout in layouts {
        for parent in last.clone() {
            for image in symmetries {
                let mut boxes: Vec<Cell> = layout.iter().map(|&cell| image[usize::from(cell)]).collect();
                boxes.sort_unstable();
                let Some(stage) = pushed(&mut walks, &stages, parent, boxes) else { continue };
                let is_same = |known: &&mut Stage| known.walker == stage.walker && known.boxes == stage.boxes;
                match stages[last.end..].iter_mut().find(is_same) {
                    Some(known) if known.moves > stage.moves => *known = stage,
                    Some(_) => {}
                    None => stages.push(stage),
                }
            }
        }
        last = last.end..stages.len();
    }

    let is_end = |cell: Cell| floor.ends.binary_search(&cell).is_ok();
    let total = |index: usize| Some((stages[index].moves + walks.nearest(&stages[index], is_end)?.1, index));
    let (_, mut index) = last.filter_map(total).min().expect("the layouts are those of a plan");
    let mut route = Vec::with_capacity(stages[index].moves as usize + 1);
    walks.add_backwards(&stages[index], is_end, &mut route);
    while index > 0 {
        let Stage { parent, stand, .. } = stages[index];
        walks.add_backwards(&stages[parent], |cell| cell == stand, &mut route);
        index = parent;
    }
    route.reverse();
    route
}

/// The stage with these boxes, if one push leads there.
fn pushed(walks: &mut Walks<'_>, stages: &[Stage], parent: usize, boxes: Vec<Cell>) -> Option<Stage> {
    let before = &stages[parent];
    let only_in = |one: &[Cell], other: &[Cell]| {
        let mut cells = one.iter().filter(|cell| other.binary_search(cell).is_err());
        cells.next().copied().filter(|_| cells.next().is_none())
    };
    let from = only_in(&before.boxes, &boxes)?;
    let to = only_in(&boxes, &before.boxes)?;
    let around = walks.floor.neighbours(from);
    let stand = around[opposite(around.iter().position(|&next| next == to)?)];
    let (_, steps) = walks.nearest(before, |cell| cell == stand)?;
    Some(Stage { boxes, walker: from, moves: before.moves + steps + 1, parent, stand })
}

/// Breadth-first search for the walker.
struct Walks<'a> {
    floor: &'a Floor,
    /// By place: the steps to it. A box's cell has one less than [`UNSEEN`].
    steps: Vec<u32>,
    queue: Vec<Cell>,
}

impl Walks<'_> {
    fn new(floor: &Floor) -> Walks<'_> {
        Walks { floor, steps: vec![UNSEEN; floor.places()], queue: Vec::with_capacity(floor.cells.len()) }
    }

    /// The nearest cell that is wanted, and the steps to it.
    fn nearest(&mut self, stage: &Stage, is_wanted: impl Fn(Cell) -> bool) -> Option<(Cell, u32)> {
        self.steps.fill(UNSEEN);
        stage.boxes.iter().for_each(|&cell| self.steps[usize::from(cell)] = UNSEEN - 1);
        self.steps[usize::from(stage.walker)] = 0;
        self.queue.clear();
        self.queue.push(stage.walker);
        let mut done = 0;
        loop {
            let cell = *self.queue.get(done)?;
            let steps = self.steps[usize::from(cell)];
            if is_wanted(cell) {
                return Some((cell, steps));
            }
            for next in self.floor.neighbours(cell) {
                if self.steps.get(usize::from(next)) == Some(&UNSEEN) {
                    self.steps[usize::from(next)] = steps + 1;
                    self.queue.push(next);
                }
            }
            done += 1;
        }
    }

    /// Adds the cells of the walk to the nearest wanted cell, from that to the walker's own.
    fn add_backwards(&mut self, stage: &Stage, is_wanted: impl Fn(Cell) -> bool, route: &mut Vec<Cell>) {
        let (mut cell, steps) = self.nearest(stage, is_wanted).expect("the walk was found before");
        route.push(cell);
        for earlier in (0..steps).rev() {
            let is_earlier = |&next: &Cell| self.steps.get(usize::from(next)) == Some(&earlier);
            cell = self.floor.neighbours(cell).into_iter().find(is_earlier).expect("a walk comes from somewhere");
            route.push(cell);
        }
    }
}

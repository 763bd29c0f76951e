//! The part of a level on which anything can happen, with its cells numbered row by row in the smallest rectangle.
//!
//! Boxes that can never move count as walls, and whatever the walker then cannot reach is left out.

use crate::level::Level;

/// A place in the floor's rectangle.
pub type Cell = u16;
/// In place of a neighbour that is a wall.
pub const WALL: Cell = Cell::MAX;

/// 0 and 1 go along a row, and 2 and 3 across the rows. The even ones go to higher cells.
pub type Direction = usize;

#[inline(always)]
pub fn opposite(direction: Direction) -> Direction {
    direction ^ 1
}

/// Whether a search pushes boxes from the start, or pulls them from the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Push,
    Pull,
}

impl Way {
    pub const BOTH: [Way; 2] = [Way::Push, Way::Pull];

    #[inline(always)]
    pub fn other(self) -> Way {
        if self == Way::Push { Way::Pull } else { Way::Push }
    }
}

/// All lists of cells are sorted.
pub struct Floor {
    /// The length of a row, which is below 64.
    pub width: usize,
    pub height: usize,
    pub cells: Vec<Cell>,
    /// By place and direction.
    neighbours: Vec<[Cell; 4]>,
    /// By place: the level's number for it, or 0 for a wall.
    in_level: Vec<u32>,
    pub walker: Cell,
    /// The cells on which the walker may end.
    pub ends: Vec<Cell>,
    pub boxes: Vec<Cell>,
    pub targets: Vec<Cell>,
    /// The cells on which spare boxes may end. Empty if there is no spare box.
    pub parking: Vec<Cell>,
}

impl Floor {
    /// `None` if what is left out does not meet the goal, so that there is no plan.
    pub fn of(level: &Level) -> Option<Floor> {
        let reached = walkable(level);
        let floor = Floor::within(level, &reached);
        let is_left_out = |cell: &&u32| reached.binary_search(cell).is_err();
        let are_filled = level.targets.iter().filter(is_left_out).all(|cell| level.boxes.binary_search(cell).is_ok());
        let are_placed = level.boxes.iter().filter(is_left_out).all(|&cell| level.is_goal(cell));
        (are_filled && are_placed && floor.boxes.len() >= floor.targets.len() && !floor.ends.is_empty())
            .then_some(floor)
    }

    /// These cells of the level, which are [walkable], and whatever is on them.
    pub fn within(level: &Level, cells: &[u32]) -> Floor {
        let floor = Floor::laid_out(level, cells);
        let cells_where = |holds: &dyn Fn(u32) -> bool| -> Vec<Cell> {
            floor.cells.iter().copied().filter(|&cell| holds(floor.in_level(cell))).collect()
        };
        let walker = cells_where(&|cell| cell == level.walker)[0];
        let ends = cells_where(&|cell| level.is_end(cell));
        let boxes = cells_where(&|cell| level.boxes.binary_search(&cell).is_ok());
        let targets = cells_where(&|cell| level.is_target(cell));
        let parking =
            if boxes.len() > targets.len() { cells_where(&|cell| level.is_parking(cell)) } else { Vec::new() };
        Floor { walker, ends, boxes, targets, parking, ..floor }
    }

    /// These cells of the level, with nothing on them. The shorter side of their rectangle makes the rows.
    fn laid_out(level: &Level, cells: &[u32]) -> Floor {
        let mut points: Vec<[u32; 2]> = cells.iter().map(|&cell| level.grid.coordinates(cell).into()).collect();
        let mut sizes = [0, 1].map(|axis| {
            let least = points.iter().map(|point| point[axis]).min().unwrap_or(0);
            points.iter_mut().for_each(|point| point[axis] -= least);
            points.iter().map(|point| point[axis] as usize + 1).max().unwrap_or(1)
        });
        if sizes[0] > sizes[1] {
            sizes.reverse();
            points.iter_mut().for_each(|point| point.reverse());
        }
        let [width, height] = sizes;
        let mut in_level = vec![0; width * height];
        let mut neighbours = vec![[WALL; 4]; width * height];
        for (&[x, y], &cell) in points.iter().zip(cells) {
            in_level[y as usize * width + x as usize] = cell;
        }
        for &[x, y] in &points {
            let place = y as usize * width + x as usize;
            for (direction, is_inside, before) in
                [(0, x > 0, place.wrapping_sub(1)), (2, y > 0, place.wrapping_sub(width))]
            {
                if is_inside && in_level[before] != 0 {
                    neighbours[before][direction] = place as Cell;
                    neighbours[place][opposite(direction)] = before as Cell;
                }
            }
        }
        let cells = (0..in_level.len() as Cell).filter(|&place| in_level[usize::from(place)] != 0).collect();
        let (walker, ends, boxes, targets, parking) = Default::default();
        Floor { width, height, cells, neighbours, in_level, walker, ends, boxes, targets, parking }
    }

    /// The number of places, walls included.
    pub fn places(&self) -> usize {
        self.in_level.len()
    }

    pub fn in_level(&self, cell: Cell) -> u32 {
        self.in_level[usize::from(cell)]
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: Cell) -> [Cell; 4] {
        self.neighbours[usize::from(cell)]
    }

    /// The neighbour in one direction. That of a [`WALL`] is a wall.
    #[inline(always)]
    pub fn next(&self, cell: Cell, direction: Direction) -> Cell {
        self.neighbours.get(usize::from(cell)).map_or(WALL, |around| around[direction])
    }

    pub fn spare_boxes(&self) -> usize {
        self.boxes.len() - self.targets.len()
    }

    /// The ways in which a search can go. With spare boxes there are too many goals to begin from.
    pub fn ways(&self) -> &'static [Way] {
        if self.spare_boxes() == 0 { &Way::BOTH } else { &[Way::Push] }
    }

    /// Where the boxes stand when a search in this way begins.
    pub fn origin(&self, way: Way) -> &[Cell] {
        if way == Way::Push { &self.boxes } else { &self.targets }
    }
}

/// The cells that the walker could reach if only the frozen boxes were in its way, sorted.
pub fn walkable(level: &Level) -> Vec<u32> {
    let mut is_closed = vec![false; level.grid.slots()];
    level.frozen_boxes(|_| true).into_iter().for_each(|cell| is_closed[cell as usize] = true);
    let mut reached = Vec::with_capacity(level.grid.cell_count());
    let mut waiting = vec![level.walker];
    is_closed[level.walker as usize] = true;
    while let Some(cell) = waiting.pop() {
        reached.push(cell);
        for next in level.around(cell) {
            if level.grid.contains(next) && !is_closed[next as usize] {
                is_closed[next as usize] = true;
                waiting.push(next);
            }
        }
    }
    reached.sort_unstable();
    reached
}

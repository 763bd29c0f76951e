//! A board with blocks or thin walls in box-drawing characters, for a terminal.

use std::collections::BTreeSet;

use anstyle::Style;
use fewest_model::puzzle::Grid;
use unicode_width::UnicodeWidthStr;

use super::stage::Lattice;

/// By the sides that a line leaves through: 1 up, 2 right, 4 down, 8 left.
const ROUND: [char; 16] = [' ', '│', '─', '╰', '│', '│', '╭', '├', '─', '╯', '─', '┴', '╮', '┤', '┬', '┼'];
const HEAVY: [char; 16] = [' ', '╹', '╺', '┗', '╻', '┃', '┏', '┣', '╸', '┛', '━', '┻', '┓', '┫', '┳', '╋'];
const SIDES: [(i64, i64); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
/// A taller board of blocks gets two lines for a row, not three.
const TALLEST_ROOMY: u32 = 7;

/// Characters with their styles. The columns that a wide character covers are empty.
pub(super) struct Sheet {
    pub(super) lines: Vec<Vec<(String, Style)>>,
    /// In columns and in lines.
    cell_width: i64,
    cell_height: i64,
    /// The columns and the lines between two cells.
    gap: i64,
}

impl Sheet {
    /// An empty board whose cells hold labels of `size` columns.
    pub(super) fn new(lattice: &Lattice, size: usize, has_blocks: bool) -> Sheet {
        let padded = size as i64 + 2;
        let (cell_width, cell_height) = if !has_blocks {
            (padded, 1)
        } else if lattice.height() <= TALLEST_ROOMY {
            (padded.max(5), 3)
        } else {
            (padded.max(4), 2)
        };
        let walled = lattice.walls.as_ref().filter(|grid| grid.has_thin_walls());
        let gap = i64::from(walled.is_some());
        let columns = i64::from(lattice.width()) * (cell_width + gap) + gap;
        let rows = i64::from(lattice.height()) * (cell_height + gap) + gap;
        let blank_line = vec![(" ".to_owned(), Style::new()); columns as usize];
        let mut sheet = Sheet { lines: vec![blank_line; rows as usize], cell_width, cell_height, gap };
        if let Some(grid) = walled {
            sheet.draw_thin_walls(grid);
        }
        sheet
    }

    /// Draws each corner between cells, with the walls that go right and down from it. The board's edge is a wall too.
    fn draw_thin_walls(&mut self, grid: &Grid) {
        let width = i64::from(grid.width());
        let height = i64::from(grid.height());
        let cell = |(x, y): (i64, i64)| {
            let is_inside = (0..width).contains(&x) && (0..height).contains(&y);
            is_inside.then(|| grid.index(x as u32, y as u32))
        };
        let is_parted = |one: Option<u32>, other: Option<u32>| match (one, other) {
            (Some(one), Some(other)) => grid.is_parted(one, other),
            _ => one.is_some() != other.is_some(),
        };
        for (x, y) in (0..=height).flat_map(|y| (0..=width).map(move |x| (x, y))) {
            let around = [(x - 1, y - 1), (x, y - 1), (x, y), (x - 1, y)].map(cell);
            let arms = [0, 1, 2, 3].map(|side| is_parted(around[side], around[(side + 1) % 4]));
            let [_, goes_right, goes_down, _] = arms;
            let left = x * (self.cell_width + 1);
            let top = y * (self.cell_height + 1);
            self.set((left, top), HEAVY[mask(arms)], Style::new());
            if goes_right {
                for step in 1..=self.cell_width {
                    self.set((left + step, top), '━', Style::new());
                }
            }
            if goes_down {
                for step in 1..=self.cell_height {
                    self.set((left, top + step), '┃', Style::new());
                }
            }
        }
    }

    /// The column and the line of a point, which is given in hundredths of a cell from the middle of the first.
    pub(super) fn spot(&self, [x, y]: [i64; 2]) -> (i64, i64) {
        let along = |at: i64, size: i64| self.gap + (at * (size + self.gap) + 50 * (size - 1)) / 100;
        (along(x, self.cell_width), along(y, self.cell_height))
    }

    fn set(&mut self, (x, y): (i64, i64), character: char, style: Style) {
        self.lines[y as usize][x as usize] = (character.into(), style);
    }

    /// Writes text around a point.
    pub(super) fn write(&mut self, point: [i64; 2], text: &str, style: Style) {
        let (x, y) = self.spot(point);
        let line = &mut self.lines[y as usize];
        let first = (x as usize).saturating_sub(text.width().saturating_sub(1) / 2);
        for (index, column) in line.iter_mut().skip(first).take(text.width()).enumerate() {
            *column = (if index == 0 { text.to_owned() } else { String::new() }, style);
        }
    }

    /// The characters of some cells, and of the gaps between them.
    fn area(&self, cells: &[(i64, i64)]) -> BTreeSet<(i64, i64)> {
        let pitch_x = self.cell_width + self.gap;
        let pitch_y = self.cell_height + self.gap;
        let mut area = BTreeSet::new();
        for &(x, y) in cells {
            for (dx, dy) in (0..pitch_x).flat_map(|dx| (0..pitch_y).map(move |dy| (dx, dy))) {
                // A gap belongs to the area if the cells on its far side do.
                let next_x = x + dx / self.cell_width;
                let next_y = y + dy / self.cell_height;
                if [(next_x, y), (x, next_y), (next_x, next_y)].iter().all(|cell| cells.contains(cell)) {
                    area.insert((self.gap + x * pitch_x + dx, self.gap + y * pitch_y + dy));
                }
            }
        }
        area
    }

    pub(super) fn fill(&mut self, cell: (i64, i64), character: char, style: Style) {
        for spot in self.area(&[cell]) {
            self.set(spot, character, style);
        }
    }

    /// Draws one round outline for all these cells.
    pub(super) fn block(&mut self, cells: &[(i64, i64)], style: Style) {
        let area = self.area(cells);
        for &(x, y) in &area {
            // A line joins two neighbours that have the outside along them.
            let arms = SIDES.map(|(dx, dy)| {
                let flanks =
                    [(x + dy, y + dx), (x - dy, y - dx), (x + dx + dy, y + dy + dx), (x + dx - dy, y + dy - dx)];
                area.contains(&(x + dx, y + dy)) && flanks.iter().any(|flank| !area.contains(flank))
            });
            self.set((x, y), ROUND[mask(arms)], style);
        }
    }
}

fn mask(arms: [bool; 4]) -> usize {
    arms.iter().rev().fold(0, |mask, &arm| 2 * mask + usize::from(arm))
}

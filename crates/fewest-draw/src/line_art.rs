//! A board with blocks or thin walls in box-drawing characters, for a terminal.

use anstyle::Style;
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
    /// A cell's columns and lines, and those between two cells.
    cell: (i64, i64),
    gap: i64,
}

impl Sheet {
    /// An empty board whose cells hold labels of `size` columns.
    pub(super) fn new(lattice: &Lattice, size: usize, has_blocks: bool) -> Sheet {
        let grid = lattice.walls.as_ref().filter(|grid| grid.has_thin_walls());
        let cell = match has_blocks {
            true if lattice.height() <= TALLEST_ROOMY => ((size as i64 + 2).max(5), 3),
            true => ((size as i64 + 2).max(4), 2),
            false => (size as i64 + 2, 1),
        };
        let (gap, width, height) = (i64::from(grid.is_some()), i64::from(lattice.width()), i64::from(lattice.height()));
        let line = vec![(" ".to_owned(), Style::new()); (width * (cell.0 + gap) + gap) as usize];
        let mut sheet = Sheet { lines: vec![line; (height * (cell.1 + gap) + gap) as usize], cell, gap };
        let Some(grid) = grid else { return sheet };

        let is_inside = |(x, y): (i64, i64)| (0..width).contains(&x) && (0..height).contains(&y);
        let is_parted = |one: (i64, i64), other: (i64, i64)| match (is_inside(one), is_inside(other)) {
            (true, true) => {
                grid.is_parted(grid.index(one.0 as u32, one.1 as u32), grid.index(other.0 as u32, other.1 as u32))
            }
            (one, other) => one != other,
        };
        for (x, y) in (0..=height).flat_map(|y| (0..=width).map(move |x| (x, y))) {
            let around = [(x - 1, y - 1), (x, y - 1), (x, y), (x - 1, y)];
            let arms = [0, 1, 2, 3].map(|side| is_parted(around[side], around[(side + 1) % 4]));
            let (left, top) = (x * (cell.0 + 1), y * (cell.1 + 1));
            sheet.set((left, top), HEAVY[mask(arms)], Style::new());
            (1..=cell.0).filter(|_| arms[1]).for_each(|step| sheet.set((left + step, top), '━', Style::new()));
            (1..=cell.1).filter(|_| arms[2]).for_each(|step| sheet.set((left, top + step), '┃', Style::new()));
        }
        sheet
    }

    /// The column and the line of a point, which is given in hundredths of a cell from the middle of the first.
    pub(super) fn spot(&self, [x, y]: [i64; 2]) -> (i64, i64) {
        let along = |at: i64, size: i64| self.gap + (at * (size + self.gap) + 50 * (size - 1)) / 100;
        (along(x, self.cell.0), along(y, self.cell.1))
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
    fn area(&self, cells: &[(i64, i64)]) -> std::collections::BTreeSet<(i64, i64)> {
        let ((width, height), gap) = (self.cell, self.gap);
        let of_cell = |&(x, y): &(i64, i64)| {
            let all = (0..width + gap).flat_map(move |dx| (0..height + gap).map(move |dy| (dx, dy)));
            let is_own = move |&(dx, dy): &(i64, i64)| {
                let (next_x, next_y) = (x + dx / width, y + dy / height);
                [(next_x, y), (x, next_y), (next_x, next_y)].iter().all(|cell| cells.contains(cell))
            };
            all.filter(is_own).map(move |(dx, dy)| (gap + x * (width + gap) + dx, gap + y * (height + gap) + dy))
        };
        cells.iter().flat_map(of_cell).collect()
    }

    pub(super) fn fill(&mut self, cell: (i64, i64), character: char, style: Style) {
        self.area(&[cell]).into_iter().for_each(|spot| self.set(spot, character, style));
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

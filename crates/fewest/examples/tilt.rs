//! Tilt: tip the board, and all sliders slide. The green ones must fall through the hole, and no blue one may.

use fewest::Budget;
use fewest::search::Problem;

/// A set of cells has a bit for each character of the drawing, which has a wall all round.
pub type Cells = u128;

pub fn cells(drawing: &str, marks: &str) -> Cells {
    drawing.chars().enumerate().filter(|&(_, mark)| marks.contains(mark)).map(|(place, _)| 1 << place).sum()
}

pub struct Board {
    floor: Cells,
    hole: Cells,
    row: u32,
}

impl Board {
    pub fn new(drawing: &str) -> Board {
        let row = drawing.find('\n').unwrap() as u32 + 1;
        Board { floor: cells(drawing, ".gbO"), hole: cells(drawing, "O"), row }
    }

    /// A state is the cells of the green sliders, and those of the blue ones.
    pub fn moves(&self, &start: &(Cells, Cells), next: &mut Vec<(Cells, Cells)>) {
        for way in [1, self.row, Cells::BITS - 1, Cells::BITS - self.row] {
            let (mut green, mut blue) = start;
            while blue & self.hole == 0 {
                let has_room = (self.floor & !green & !blue).rotate_right(way);
                if has_room & (green | blue) == 0 {
                    next.push((green, blue));
                    break;
                }
                let slide = |sliders: Cells| sliders & !has_room | (sliders & has_room).rotate_left(way);
                green = slide(green) & !self.hole;
                blue = slide(blue);
            }
        }
    }
}

pub fn main() {
    let drawing = "#######\n#g.#.b#\n#.....#\n##.O..#\n#...#.#\n#b..g.#\n#######";
    let board = Board::new(drawing);
    let start = (cells(drawing, "g"), cells(drawing, "b"));
    let problem = Problem::new(start, |state, next| board.moves(state, next), |&(green, _)| green == 0);
    assert_eq!(problem.solve(&Budget::unlimited()).optimum(), Some(6));
}

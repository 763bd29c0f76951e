//! Bloxorz: roll a block of two cubes until it stands on the goal. It may lie on weak tiles (`w`), but not stand on one.

use fewest::Budget;
use fewest::search::Problem;

/// The place in the drawing of the block's first cube, and how the block lies.
pub type Block = (u32, u8);
pub const STANDING: u8 = 0;
const ALONG_ROW: u8 = 1;
const ALONG_COLUMN: u8 = 2;

/// `#` is a tile. The rows must be equally long, and end in a `.` or a newline.
pub struct Stage<'a> {
    tiles: &'a [u8],
    row: i32,
}

impl Stage<'_> {
    pub fn new(drawing: &str) -> Stage<'_> {
        Stage { tiles: drawing.as_bytes(), row: drawing.find('\n').unwrap() as i32 + 1 }
    }

    fn bears(&self, place: i32, marks: &[u8]) -> bool {
        self.tiles.get(place as usize).is_some_and(|tile| marks.contains(tile))
    }

    pub fn moves(&self, &(place, lie): &Block, next: &mut Vec<Block>) {
        let row = self.row;
        let rolls = match lie {
            STANDING => [(-2, ALONG_ROW), (1, ALONG_ROW), (-2 * row, ALONG_COLUMN), (row, ALONG_COLUMN)],
            ALONG_ROW => [(-1, STANDING), (2, STANDING), (-row, ALONG_ROW), (row, ALONG_ROW)],
            _ => [(-row, STANDING), (2 * row, STANDING), (-1, ALONG_COLUMN), (1, ALONG_COLUMN)],
        };
        for (offset, lie) in rolls {
            let first = place as i32 + offset;
            let second = first + [0, 1, row][usize::from(lie)];
            let tiles: &[u8] = if lie == STANDING { b"#SG" } else { b"#SGw" };
            if self.bears(first, tiles) && self.bears(second, tiles) {
                next.push((first as u32, lie));
            }
        }
    }
}

pub fn main() {
    let drawing = "S###......\n####ww##..\n.###ww###.\n.....##G##\n......####";
    let stage = Stage::new(drawing);
    let [start, goal] = ['S', 'G'].map(|mark| (drawing.find(mark).unwrap() as u32, STANDING));
    let problem = Problem::new(start, |block, next| stage.moves(block, next), |&block| block == goal).reversible();
    assert_eq!(problem.solve(&Budget::unlimited()).optimum(), Some(8));
}

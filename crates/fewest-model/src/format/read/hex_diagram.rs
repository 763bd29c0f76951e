//! Diagrams of a hexagonal board, which are drawn as they look. Errors carry offsets into the diagram's own text.

use fewest_base::budget::Budget;
use fewest_base::error::Error;
use fewest_base::words::quoted;
use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::diagram::{Mark, OTHER_EMPTY_MARKS, Picture, Spot, mark, same_wall};
use super::text::offset_in;
use crate::puzzle::{Board, Grid};

/// What a token and its spot take together.
const BYTES_PER_PLACE: usize = 100;

/// A character that is no space, with its column and its row.
struct Token<'a> {
    text: &'a str,
    x: usize,
    y: usize,
}

pub(super) struct HexDiagram<'a> {
    text: &'a str,
    /// In reading order, and not empty. The leftmost is in column 0.
    tokens: Vec<Token<'a>>,
}

impl<'a> HexDiagram<'a> {
    pub(super) fn new(text: &'a str, budget: &Budget) -> Result<HexDiagram<'a>, Error> {
        let _memory = budget.reserve(text.len() * BYTES_PER_PLACE / 2)?;
        let mut ticker = budget.ticker();
        let mut tokens: Vec<Token<'a>> = Vec::new();
        for (y, row) in text.split(['\n', '\r', '/']).filter(|row| !row.trim().is_empty()).enumerate() {
            for (x, character) in row.trim_end().graphemes(true).enumerate() {
                ticker.tick()?;
                let token = Token { text: character, x, y };
                if let Some(why) = token.misfit(&tokens) {
                    return Err(Error::at(offset_in(text, character), why));
                } else if !token.is_blank() {
                    tokens.push(token);
                }
            }
        }
        let left = tokens.iter().map(|token| token.x).min().ok_or_else(|| Error::at(0, "the diagram is empty"))?;
        tokens.iter_mut().for_each(|token| token.x -= left);
        Ok(HexDiagram { text, tokens })
    }

    /// The mark that means an empty cell, besides `.`, in this start and in its goal.
    pub(super) fn empty_mark(&self) -> &'static str {
        let has = |mark: &&str| self.tokens.iter().any(|token| token.text == *mark);
        ["."].into_iter().chain(OTHER_EMPTY_MARKS).find(has).unwrap_or(".")
    }

    /// Reads the cells. If they must match a `board`, the error points at one that does not.
    pub(super) fn read(&self, empty_mark: &str, board: Option<&Grid>, budget: &Budget) -> Result<Picture<'a>, Error> {
        let mut spots = self.spots(empty_mark)?;
        let cells: FxHashSet<_> = spots.iter().filter(|spot| spot.mark != Mark::Wall).map(Spot::place).collect();
        let grid = match board {
            Some(board) => {
                spots.iter().try_for_each(|spot| same_wall(spot, board))?;
                let mut places = board.cells().map(|cell| board.coordinates(cell));
                if let Some((x, y)) = places.find(|&(x, y)| !cells.contains(&(x as usize, y as usize))) {
                    let at = spots.iter().rfind(|spot| spot.y <= y as usize).map_or(0, |spot| spot.at);
                    let message =
                        format!("the diagrams disagree: [{x}, {y}] is a cell of the board, and is missing here");
                    return Err(Error::at(at, message));
                }
                board.clone()
            }
            None if cells.is_empty() => return Err(Error::at(0, "a hexagonal board needs a cell")),
            None => {
                let [width, height] = self.size(1, budget)?;
                Grid::from_fn(width, height, |x, y| cells.contains(&(x, y))).into_hex()
            }
        };
        spots.retain(|spot| matches!(spot.mark, Mark::Free | Mark::Piece(_)));
        Ok(Picture { grid, spots })
    }

    /// Reads a goal that may stand anywhere. It says nothing of the places that it leaves blank, as if they had a `?`.
    pub(super) fn read_pattern(&self, empty_mark: &str, budget: &Budget) -> Result<Picture<'a>, Error> {
        let [width, height] = self.size(8 * BYTES_PER_PLACE, budget)?;
        let drawn = self.spots(empty_mark)?;
        let first_x = drawn[0].x;
        let mut drawn = drawn.into_iter().peekable();
        let mut spots = Vec::new();
        let grid = Grid::from_fn(width, height, |x, y| {
            let blank = Spot { mark: Mark::Free, x, y, at: 0 };
            let spot = drawn.next_if(|spot| spot.place() == (x, y)).unwrap_or(blank);
            let is_cell = (x + y) % 2 == first_x % 2 && spot.mark != Mark::Wall;
            if is_cell && spot.mark != Mark::Empty {
                spots.push(spot);
            }
            is_cell
        });
        Ok(Picture { grid: grid.into_hex(), spots })
    }

    fn spots(&self, empty_mark: &str) -> Result<Vec<Spot<'a>>, Error> {
        let spot = |&Token { text, x, y }: &Token<'a>| {
            let at = offset_in(self.text, text);
            Ok(Spot { mark: mark(text, empty_mark).map_err(|error| error.or_at(at))?, x, y, at })
        };
        self.tokens.iter().map(spot).collect()
    }

    /// The width and the height, if there is room for so many bits in each place.
    fn size(&self, bits: usize, budget: &Budget) -> Result<[usize; 2], Error> {
        let width = self.tokens.iter().map(|token| token.x + 1).max().unwrap_or(0);
        let height = self.tokens.last().map_or(0, |token| token.y + 1);
        Board::check_size(width, height).map_err(|error| error.or_at(0))?;
        budget.reserve((width * height / 8).saturating_mul(bits))?;
        Ok([width, height])
    }
}

impl Token<'_> {
    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Why it cannot stand where it does, after the `earlier` ones.
    fn misfit(&self, earlier: &[Token<'_>]) -> Option<String> {
        if self.text == "\t" {
            return Some("a tab has no width in a hexagonal diagram; use spaces".to_owned());
        }
        let last = earlier.last().filter(|last| !self.is_blank() && (last.x + last.y + self.x + self.y) % 2 == 1)?;
        let row = self.y + 1;
        Some(if last.y < self.y {
            format!(
                "row {row} does not fit: in a hexagonal diagram each row is half a cell, which is one character, off the last"
            )
        } else if last.x + 1 == self.x {
            format!(
                "{} follows {} at once: a hexagonal diagram has a space between cells, and labels of one character",
                quoted(self.text),
                quoted(last.text)
            )
        } else {
            format!("row {row} does not fit: in a hexagonal diagram the cells of a row are two characters apart")
        })
    }
}

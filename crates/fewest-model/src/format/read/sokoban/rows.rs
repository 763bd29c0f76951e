//! A board's marks in a rectangle, and the part of it in which the pusher can be.

use fewest_base::error::Error;
use fewest_base::words::quoted;

use super::super::text::offset_in;
use super::run_length::{self, MOST_PER_BYTE, Mark};
use super::sections::{content, is_floor};

#[derive(Clone, Copy, Default)]
pub(super) struct Square {
    pub(super) is_wall: bool,
    pub(super) is_goal: bool,
    pub(super) has_box: bool,
    pub(super) has_pusher: bool,
    /// The offset of its mark, or of its row's end.
    pub(super) at: usize,
}

/// The squares in reading order. Columns count from the first that has more than floor.
pub(super) struct Rows {
    pub(super) width: usize,
    pub(super) squares: Vec<Square>,
}

impl Rows {
    /// Errors carry offsets into `board`.
    pub(super) fn read(board: &str) -> Result<Rows, Error> {
        let most = MOST_PER_BYTE * board.len();
        let mut marks: Vec<Mark> = Vec::with_capacity(board.len() + 1);
        for line in board.lines().map(content) {
            let start = offset_in(board, line);
            run_length::expand(line.char_indices().map(|(at, mark)| (mark, start + at)), &mut marks, most)?;
            if marks.last().is_none_or(|&(mark, _)| mark != '|') {
                marks.push(('|', start + line.len()));
            }
        }
        // Each row ends with its `|`.
        let rows = || marks.split_inclusive(|&(mark, _)| mark == '|');
        let is_filled = |&(mark, _): &Mark| !is_floor(mark) && mark != '|';
        let first = rows().filter_map(|row| row.iter().position(is_filled)).min().unwrap_or(0);
        let width = rows().filter_map(|row| row.iter().rposition(is_filled)).max().unwrap_or(0) + 1 - first;
        if width.saturating_mul(rows().count()) > most {
            let why = format!(
                "the board is too large: it may have at most {MOST_PER_BYTE} squares for each byte of its text"
            );
            return Err(Error::at(0, why));
        }
        let mut squares = Vec::with_capacity(width * rows().count());
        for row in rows() {
            for column in first..first + width {
                squares.push(square(row[column.min(row.len() - 1)])?);
            }
        }
        Ok(Rows { width, squares })
    }

    pub(super) fn height(&self) -> usize {
        self.squares.len() / self.width
    }

    pub(super) fn coordinates(&self, place: usize) -> (usize, usize) {
        (place % self.width, place / self.width)
    }

    /// Left, right, up and down. `None` is beyond the rectangle.
    fn around(&self, place: usize) -> [Option<usize>; 4] {
        let column = place % self.width;
        [
            (column > 0).then(|| place - 1),
            (column + 1 < self.width).then_some(place + 1),
            place.checked_sub(self.width),
            Some(place + self.width).filter(|&below| below < self.squares.len()),
        ]
    }

    /// By place: the one before it on a shortest way from any of `starts`, through squares that are `open`.
    fn flood(&self, starts: impl Iterator<Item = usize>, is_open: impl Fn(&Square) -> bool) -> Vec<Option<usize>> {
        let mut earlier = vec![None; self.squares.len()];
        let mut queue: Vec<usize> = starts.collect();
        queue.iter().for_each(|&place| earlier[place] = Some(place));
        let mut done = 0;
        while let Some(&place) = queue.get(done) {
            for next in self.around(place).into_iter().flatten() {
                if earlier[next].is_none() && is_open(&self.squares[next]) {
                    earlier[next] = Some(place);
                    queue.push(next);
                }
            }
            done += 1;
        }
        earlier
    }

    /// By place: whether no wall parts it from the pusher. Fails if the outer wall has a gap.
    pub(super) fn inside(&self, pusher: usize) -> Result<Vec<bool>, Error> {
        let inside: Vec<bool> =
            self.flood([pusher].into_iter(), |square| !square.is_wall).iter().map(Option::is_some).collect();
        // The format lets a box on a goal stand in the outer wall.
        let is_open = |square: &Square| !(square.is_wall || square.has_box && square.is_goal);
        let places = 0..self.squares.len();
        let is_exit =
            |&place: &usize| inside[place] && is_open(&self.squares[place]) && self.around(place).contains(&None);
        let mut exits = places.clone().filter(is_exit).peekable();
        if exits.peek().is_none() {
            return Ok(inside);
        }
        let outwards = self.flood(exits, is_open);
        let is_in_play = |&place: &usize| self.squares[place].has_box || self.squares[place].is_goal;
        let mut in_play = [pusher].into_iter().chain(places.filter(is_in_play));
        let Some(exposed) = in_play.find(|&place| outwards[place].is_some()) else { return Ok(inside) };
        let way_out = std::iter::successors(Some(exposed), |&place| outwards[place].filter(|&next| next != place));
        let gap = way_out.max_by_key(|&place| self.walls_beside(place)).unwrap_or(exposed);
        let (x, y) = self.coordinates(gap);
        Err(Error::at(self.squares[gap].at, format!("the outer wall has a gap at [{x}, {y}]")))
    }

    /// 2 for walls on opposite sides, and else 1 for any.
    fn walls_beside(&self, place: usize) -> usize {
        let walls = self.around(place).map(|next| usize::from(next.is_some_and(|next| self.squares[next].is_wall)));
        (walls[0] + walls[1]).max(walls[2] + walls[3])
    }
}

fn square((mark, at): Mark) -> Result<Square, Error> {
    let floor = Square { at, ..Square::default() };
    Ok(match mark {
        '#' => Square { is_wall: true, ..floor },
        '@' | 'p' => Square { has_pusher: true, ..floor },
        '+' | 'P' => Square { has_pusher: true, is_goal: true, ..floor },
        '$' | 'b' => Square { has_box: true, ..floor },
        '*' | 'B' => Square { has_box: true, is_goal: true, ..floor },
        '.' => Square { is_goal: true, ..floor },
        _ if is_floor(mark) || mark == '|' => floor,
        '\t' => return Err(Error::at(at, "a tab has no known width; write the floor as spaces")),
        _ => {
            let mark = quoted(&mark.to_string());
            return Err(Error::at(
                at,
                format!("{mark} is no mark of a Sokoban board; those are `#@+$*.`, `pPbB`, and `-`, `_` or a space"),
            ));
        }
    })
}

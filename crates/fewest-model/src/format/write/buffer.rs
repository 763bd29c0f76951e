//! Writes a plan's labels and cells quickly, since a plan may have millions of moves.

use std::io::{self, Write};

use crate::puzzle::{Finite, FiniteBoard, Grid, Step};

/// Output is handed on in pieces of about this size, which fit the cache and a pipe.
const CHUNK: usize = 1 << 16;

pub(super) struct Buffer<'a> {
    pub(super) bytes: Vec<u8>,
    out: &'a mut dyn Write,
}

impl<'a> Buffer<'a> {
    pub(super) fn new(out: &'a mut dyn Write) -> Buffer<'a> {
        Buffer { bytes: Vec::new(), out }
    }

    pub(super) fn push(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// Writes each item, in at most `longest` bytes.
    #[inline]
    pub(super) fn push_each<T>(
        &mut self,
        items: &[T],
        longest: usize,
        mut write: impl FnMut(&mut Cursor<'_>, &T),
    ) -> io::Result<()> {
        for batch in items.chunks((CHUNK / 8 / longest).max(1)) {
            let len = self.bytes.len();
            self.bytes.resize(len + batch.len() * longest + size_of::<Short>(), 0);
            let mut cursor = Cursor { room: &mut self.bytes, len };
            for item in batch {
                write(&mut cursor, item);
            }
            let len = cursor.len;
            self.bytes.truncate(len);
            self.spill()?;
        }
        Ok(())
    }

    pub(super) fn spill(&mut self) -> io::Result<()> {
        if self.bytes.len() >= CHUNK { self.finish() } else { Ok(()) }
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        self.out.write_all(&self.bytes)?;
        self.bytes.clear();
        Ok(())
    }
}

/// The end of the output. Unlike a vector's length it stays in a register, which doubles the speed.
pub(super) struct Cursor<'a> {
    room: &'a mut [u8],
    len: usize,
}

impl Cursor<'_> {
    #[inline(always)]
    pub(super) fn push(&mut self, text: impl AsRef<[u8]>) {
        let bytes = text.as_ref();
        self.room[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }

    /// A copy of fixed length is two instructions, where one of varying length is a call.
    #[inline(always)]
    pub(super) fn push_short(&mut self, short: &Short) {
        self.room[self.len..][..short.bytes.len()].copy_from_slice(&short.bytes);
        self.len += usize::from(short.len);
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Short {
    bytes: [u8; 16],
    len: u8,
}

impl Short {
    /// `None` if the text is too long.
    pub(super) fn new(text: &str) -> Option<Short> {
        let mut bytes = [0; 16];
        bytes.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        Some(Short { bytes, len: text.len() as u8 })
    }

    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..usize::from(self.len)]
    }
}

#[derive(Clone)]
enum Text {
    Short(Short),
    Long(Box<str>),
}

/// How a format writes cells and labels.
pub(super) struct Style<'a> {
    /// A grid's cell is written as its column's text, then its row's. Each is [`Short`].
    pub(super) column: &'a dyn Fn(u32) -> String,
    pub(super) row: &'a dyn Fn(u32) -> String,
    /// It adds at most two quotes, and five bytes for each byte.
    pub(super) name: &'a dyn Fn(&str) -> String,
}

/// The texts of a finite puzzle's labels and cells, each made when it is first needed.
pub(super) struct Names<'a> {
    puzzle: &'a Finite,
    style: Style<'a>,
    labels: Vec<Option<Text>>,
    /// The cells of a graph.
    cells: Vec<Option<Text>>,
    /// Columns and rows, each in the slot of its number modulo the table's length.
    parts: [Vec<(u32, Short)>; 2],
    /// The cell of a grid that was written last, and its place. A move mostly starts where the last one ended.
    last: (u32, (u32, u32)),
    /// No label and two cells take more bytes than this.
    pub(super) longest_move: usize,
    has_exits: bool,
}

impl<'a> Names<'a> {
    pub(super) fn new(puzzle: &'a Finite, style: Style<'a>) -> Names<'a> {
        let table = |len: u32| vec![(u32::MAX, Short::default()); len.min(1 << 14).next_power_of_two() as usize];
        let (cells, parts) = match &puzzle.board {
            FiniteBoard::Grid(grid) => (0, [table(grid.width()), table(grid.height())]),
            FiniteBoard::Network(network) => (network.names.len(), Default::default()),
        };
        let labels = vec![None; puzzle.setting.labels.len()];
        let escaped = |len: Option<usize>| 2 + 6 * len.unwrap_or(0);
        let cell = match &puzzle.board {
            FiniteBoard::Grid(grid) => (style.column)(grid.width() - 1).len() + (style.row)(grid.height()).len() + 1,
            FiniteBoard::Network(network) => escaped(network.names.iter().map(|name| name.len()).max()),
        };
        let longest_move = escaped(puzzle.setting.labels.iter().map(|label| label.name.len()).max()) + 2 * cell;
        let last = (u32::MAX, (0, 0));
        let has_exits = puzzle.setting.has_exits();
        Names { puzzle, style, labels, cells: vec![None; cells], parts, last, longest_move, has_exits }
    }

    /// Whether the move takes its piece off the board.
    #[inline(always)]
    pub(super) fn leaves(&self, step: &Step) -> bool {
        self.has_exits && self.puzzle.setting.labels[step.label as usize].leaves_at(step.to)
    }

    #[inline(always)]
    pub(super) fn label(&mut self, label: u32, cursor: &mut Cursor<'_>) {
        push_name(&mut self.labels[label as usize], || (self.style.name)(self.puzzle.setting.name(label)), cursor);
    }

    #[inline(always)]
    pub(super) fn cell(&mut self, cell: u32, cursor: &mut Cursor<'_>) {
        match &self.puzzle.board {
            FiniteBoard::Grid(grid) => self.point(grid, cell, cursor),
            FiniteBoard::Network(network) => {
                push_name(&mut self.cells[cell as usize], || (self.style.name)(&network.names[cell as usize]), cursor);
            }
        }
    }

    #[inline(always)]
    fn point(&mut self, grid: &Grid, cell: u32, cursor: &mut Cursor<'_>) {
        if cell != self.last.0 {
            self.last = (cell, grid.coordinates(cell));
        }
        let ([columns, rows], (x, y)) = (&mut self.parts, self.last.1);
        cursor.push_short(part(columns, x, self.style.column));
        cursor.push_short(part(rows, y, self.style.row));
    }
}

#[inline(always)]
fn push_name(known: &mut Option<Text>, make: impl FnOnce() -> String, cursor: &mut Cursor<'_>) {
    let text = |text: String| Short::new(&text).map_or_else(|| Text::Long(text.into()), Text::Short);
    match known.get_or_insert_with(|| text(make())) {
        Text::Short(short) => cursor.push_short(short),
        Text::Long(long) => cursor.push(&**long),
    }
}

#[inline(always)]
fn part<'a>(table: &'a mut [(u32, Short)], number: u32, text: &dyn Fn(u32) -> String) -> &'a Short {
    let slot = &mut table[number as usize & (table.len() - 1)];
    if slot.0 != number {
        *slot = (number, Short::new(&text(number)).expect("a coordinate has at most ten digits"));
    }
    &slot.1
}
